//! Every engine that this processor has gives the reference engine's rows.

use std::io::Write;

use super::generate::Generator;
use crate::engine::Design;
use crate::games::{REGISTRY, load};
use crate::model::{CancelToken, GameBatch, Schema};
use crate::scenario::Scenario;
use crate::script::NameScope;
use crate::stats::{Midgame, Rows};
use crate::vector::Engine;

/// `EVENODDS_CASES=5000 cargo test engines` tries more.
fn cases(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("EVENODDS_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

fn kernels() -> Vec<Engine> {
    [Engine::Portable, Engine::Avx2, Engine::Avx512]
        .into_iter()
        .filter(|engine| engine.detect().is_ok())
        .collect()
}

fn with_kernels() -> Vec<&'static Schema> {
    let has_kernel =
        |schema: &&Schema| Design::of(&load(&schema.name).unwrap(), Engine::Portable).is_ok();
    let games: Vec<&Schema> = REGISTRY
        .schemas()
        .map(AsRef::as_ref)
        .filter(has_kernel)
        .collect();
    assert!(games.len() >= 2);
    games
}

/// `case` picks the round after which the players' features are compared.
fn assert_engines_agree(
    scenario: &Scenario,
    rotation: usize,
    deals: std::ops::Range<u64>,
    case: u64,
) -> Rows {
    let table = scenario.resolve().unwrap().table;
    let (seats, round) = (table.players.len(), [1, 2, 5, 20][case as usize % 4]);
    let games = GameBatch {
        seed: scenario.seed,
        deals,
        per_deal: seats as u64,
        repeat: rotation as u64,
    };
    let kinds = &table.game.schema().vocabulary.features;
    let features: Vec<usize> = (0..kinds.len())
        .filter(|&feature| kinds[feature].scope == NameScope::Player)
        .collect();
    let play = |engine: Engine, observes: bool| {
        let (simulation, mut rows) = (
            table.game.prepare(&table, rotation, engine).unwrap(),
            Rows::default(),
        );
        assert_eq!(simulation.engine(), engine);
        rows.midgame = observes.then(|| Midgame::new(round, features.clone(), seats));
        simulation
            .play(&games, &mut rows, &CancelToken::default())
            .unwrap();
        (simulation, rows)
    };
    let (reference, expected) = play(Engine::Reference, true);
    let row_schema = reference.row_schema();
    let place = |row: usize| format!("game {} of {}", games.id(row).game, scenario.to_json());
    // Most runs observe no round, so a kernel has to agree both ways.
    for (engine, observes) in kernels()
        .into_iter()
        .flat_map(|engine| [(engine, false), (engine, true)])
    {
        let (_, rows) = play(engine, observes);
        for index in 0..row_schema.width() {
            let (expected, found) = (expected.column(index), rows.column(index));
            if let Some(row) = (0..games.len()).find(|&row| expected[row] != found[row]) {
                let column = row_schema.columns.get(index);
                let name = column.map_or(format!("set-up column {index}"), |column| {
                    column.name.to_string()
                });
                panic!(
                    "{engine:?} has {name} = {}, not {}, in {}",
                    found[row],
                    expected[row],
                    place(row)
                );
            }
        }
        let (Some(found), Some(wanted)) = (&rows.midgame, &expected.midgame) else {
            continue;
        };
        for (row, seat) in (0..games.len()).flat_map(|row| (0..seats).map(move |seat| (row, seat)))
        {
            let at = || format!("seat {} after round {round}, in {}", seat + 1, place(row));
            assert_eq!(
                found.is_playing(row, seat),
                wanted.is_playing(row, seat),
                "{engine:?}: is playing, {}",
                at()
            );
            for &feature in &features {
                let (found, wanted) = (
                    found.get(row, seat, feature),
                    wanted.get(row, seat, feature),
                );
                assert_eq!(
                    found,
                    wanted,
                    "{engine:?}: {} of {}",
                    kinds[feature].name,
                    at()
                );
            }
        }
    }
    expected
}

#[test]
fn engines_agree_on_random_scenarios() {
    // Past the test harness, so that it shows when the test passes too.
    writeln!(
        std::io::stderr(),
        "comparing the reference engine with {:?}",
        kernels()
    )
    .unwrap();
    for schema in with_kernels() {
        for seed in cases(250) {
            let mut generator = Generator::new(schema, seed);
            let scenario = generator.scenario(false);
            let (rotation, first) = (
                generator.below(scenario.player_names().len()),
                generator.below(1 << 30) as u64 * 100,
            );
            let count = [1, 20, 65, 70, 260][generator.below(5)];
            assert_engines_agree(&scenario, rotation, first..first + count, seed);
        }
    }
}

#[test]
fn engines_agree_on_play_outs() {
    for schema in with_kernels() {
        for seed in cases(60) {
            assert_engines_agree(&Generator::new(schema, seed).scenario(true), 0, 0..2, seed);
        }
    }
}

#[test]
fn engines_agree_on_bundled_strategies() {
    for schema in with_kernels() {
        for (case, (name, text)) in (0..).zip(&schema.strategies) {
            let scenario = load(&schema.name)
                .unwrap()
                .with_players(&[name.as_str(); 4])
                .unwrap();
            assert_engines_agree(
                &scenario,
                0,
                0..if text.contains("[search]") { 1 } else { 700 },
                case,
            );
        }
    }
}

/// `players` may be `patient`, who sidesteps only after 300 failures.
fn irps(players: &str, rules: &[(&str, &str)]) -> Scenario {
    let patient = "game = 'irps'\n[decide]\nattempt = 'left if streak > 299'";
    let scenario = load("irps")
        .unwrap()
        .with_strategy_text("patient", patient.into())
        .unwrap();
    let scenario = scenario.with_players(&[players]).unwrap();
    rules.iter().fold(scenario, |scenario, (key, value)| {
        scenario.with_set(key, value).unwrap()
    })
}

/// Eight players in one lane make chains of more duels than one draw settles, and meet pairs on a
/// card.
#[test]
fn engines_agree_on_long_chains_of_duels() {
    let board = "['2S 3S 4S 5S 6S 7S 8S 9S 2H 3H 4H 5H AS', 'KS KS KS KS KS KS KS KS KS KS KS KS \
                 AC', 'KH KH KH KH KH KH KH KH KH KH KH KH AH', 'KD KD KD KD KD KD KD KD KD KD KD \
                 KD AD']";
    for (case, teams) in [(2, "none"), (3, "pairs")] {
        let rules = [
            ("board", board),
            ("teams", teams),
            ("difficulty.ace", "90"),
            ("max_rounds", "150"),
        ];
        assert_engines_agree(&irps("greedy*8", &rules), 0, 0..300, case);
    }
}

#[test]
fn engines_agree_on_streaks_that_outgrow_a_byte() {
    let rules = [
        ("retry_dice", "0"),
        ("auto_advance", "0"),
        ("max_rounds", "900"),
        ("difficulty.ace", "12"),
    ];
    let rows = assert_engines_agree(&irps("patient", &rules), 0, 0..200, 3);
    assert!(
        rows.column(4).iter().any(|&sidesteps| sidesteps > 0),
        "no streak got that long"
    );
}

#[test]
fn engines_agree_on_face_cards_that_nobody_can_pass() {
    for (case, pips) in (0..).zip(["6", "7", "20", "50"]) {
        assert_engines_agree(
            &irps("greedy*2", &[("face_pips.jack", pips), ("base_dice", "6")]),
            0,
            0..300,
            case,
        );
    }
}

/// With these weights, neighbouring scores tie and those two apart do not.
#[test]
fn engines_agree_on_chains_of_ties() {
    let text = "game = 'irps'\n[decide]\npath = 'any with highest pips * 0.0000000006'\nattempt = \
                'any with lowest difficulty * 0.0000000006 if chance > forward_chance - 0.3'";
    let scenario = load("irps")
        .unwrap()
        .with_strategy_text("fussy", text.into())
        .unwrap();
    assert_engines_agree(&scenario.with_players(&["fussy*3"]).unwrap(), 0, 0..300, 1);
}

#[test]
fn engines_agree_on_points_that_outgrow_a_byte() {
    let tiers = [
        ("tier1", 254, 256),
        ("tier2", 257, 258),
        ("tier3", 259, 512),
    ];
    let mut scenario = load("raptor")
        .unwrap()
        .with_players(&["balanced", "expert", "racer"])
        .unwrap();
    for (tier, better, best) in tiers {
        scenario = scenario.with_set(&format!("{tier}.best"), best).unwrap();
        scenario = scenario
            .with_set(&format!("{tier}.better"), better)
            .unwrap();
    }
    for (case, escape_cost) in [(2, 0), (3, 3)] {
        let scenario = scenario.clone().with_set("start_points", 253).unwrap();
        assert_engines_agree(
            &scenario.with_set("escape_cost", escape_cost).unwrap(),
            0,
            0..200,
            case,
        );
    }
}

#[test]
fn engines_agree_on_talks_that_are_certain_or_never_end() {
    for (case, chances) in (0..).zip([
        [1.0, 0.0, 0.0],
        [0.0, 1.0, 1.0],
        [0.0, 0.0, 0.5],
        [0.05, 0.95, 0.0],
    ]) {
        let mut scenario = load("raptor").unwrap().with_set("max_rounds", 120).unwrap();
        for key in ["site.reward", "site.continues"] {
            scenario = scenario.with_set(key, 0.0).unwrap();
        }
        for (key, chance) in ["site.reward", "site.continues", "site.free_move"]
            .into_iter()
            .zip(chances)
        {
            scenario = scenario.with_set(key, chance).unwrap();
        }
        assert_engines_agree(&scenario, 0, 0..100, case);
    }
}

/// The fog is packed by the map's size, and its searches look beyond the edges.
#[test]
fn engines_agree_on_maps_of_every_shape() {
    for (case, (width, height, sight)) in (0..).zip([
        (64, 2, 0),
        (2, 64, 0),
        (32, 33, 0),
        (33, 9, 0),
        (57, 3, 1),
        (2, 64, 3),
        (9, 20, 4),
        (64, 64, 8),
    ]) {
        let sizes = [
            ("map.width", width),
            ("map.height", height),
            ("sight", sight),
            ("start.x", 2),
            ("start.y", 2),
        ];
        let scenario = load("raptor")
            .unwrap()
            .with_players(&["cautious*2"])
            .unwrap();
        let scenario = sizes.iter().fold(scenario, |scenario, (key, size)| {
            scenario.with_set(key, size).unwrap()
        });
        for diagonal in ["true", "false"] {
            assert_engines_agree(
                &scenario.clone().with_set("diagonal", diagonal).unwrap(),
                0,
                0..70,
                case,
            );
        }
    }
}
