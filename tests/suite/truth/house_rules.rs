//! The house rules: exact values, cases done by hand, and the solver against play.

use evenodds::Job;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;
use serde_json::Value;

use super::spy::Notes;
use super::{
    TOLERANCE, assert_agrees, assert_close, logged, map, replay, run, strategy, table, value,
};
use crate::sandbox::{Sandbox, number};

/// Four lanes of a two, a three, a four and an ace.
const SHORT: &str = "board=['2S 3S 4S AS', '2H 3H 4H AH', '2C 3C 4C AC', '2D 3D 4D AD']";

fn exact() -> Value {
    serde_json::from_str(include_str!("../../cases/house-exact.json")).unwrap()
}

fn events<'a>(story: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    story["events"]
        .as_array()
        .unwrap()
        .iter()
        .filter(move |event| event["event"] == kind)
}

#[test]
fn pass_chances_are_exact() {
    for case in exact()["raptor"].as_array().unwrap() {
        let sets: Vec<String> = case["rules"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(key, to)| format!("{key}={to}"))
            .collect();
        let solved = Job::solve(&table("raptor", &["rusher"], &sets.join(";")), 0)
            .execute()
            .unwrap();
        let chances = case["pass_chance by points"].as_array().unwrap();
        for (points, chance) in chances.iter().enumerate() {
            assert_close(
                value(&solved, &format!("pass_chance.points{points}")),
                number(chance),
                &sets.join(" "),
            );
        }
        assert!(
            solved
                .metric(&format!("pass_chance.points{}", chances.len()))
                .is_err(),
            "{sets:?}"
        );
    }
}

#[test]
fn a_table_of_rushers_plays_as_it_is_solved() {
    let choices: [&[&str]; 8] = [
        &["lives=2", "lives=4"],
        &["knock_back=2", "knock_back=100"],
        &["escape_cost=1", "escape_cost=3"],
        &["start_points=[0,2,7,4,9]", "start_points=300"],
        &["last_rounds=0", "last_rounds=2"],
        &["max_rounds=7", "max_rounds=9"],
        &["odds.base=[90,40,85,70,80,75,88,60,90]"],
        &["tier4.from=8; tier4.better=3; tier4.best=7"],
    ];
    for seed in 0..40 {
        let mut random = Xoshiro128PlusPlus::seed_from_u64(seed);
        let sets = choices
            .map(|line| {
                if random.random_bool(0.5) {
                    *line.choose(&mut random).unwrap()
                } else {
                    ""
                }
            })
            .join(";");
        let scenario = table("raptor", &["rusher*4"], &sets);
        let (solved, played) = (
            Job::solve(&scenario, 0).execute().unwrap(),
            run(&scenario, 20_000),
        );
        for (metric, exact) in solved
            .metrics()
            .filter(|(name, _)| !name.starts_with("pass_chance") && *name != "seat_gap")
        {
            assert_agrees(&played, metric, exact.value, &sets);
        }
    }
}

/// Seat 1 always steps onto seat 2's card in its first turn, and the first duel shows in where the
/// two end the round.
#[test]
fn pips_tilt_a_duel_by_the_exact_odds() {
    let sandbox = Sandbox::new();
    let first = strategy(&sandbox, "first", "irps", "path = 'lane1'");
    let characters = [
        "3R 2R 1R", "3R 2R 1B", "3R 2B 1R", "3B 2R 1R", "3B 2R 1B", "3B 2B 1R", "3B 2B 1B",
    ];
    for (character, chance) in characters.iter().zip(
        exact()["irps"]["duel.pips win chance by pips ahead"]
            .as_array()
            .unwrap(),
    ) {
        let sets = format!(
            "{SHORT}; characters=['{character}', '3R 2R 1R']; head_start=[0,1]; duel.pips=true; \
             difficulty.2=1; difficulty.3=200; leaps=false; max_rounds=1"
        );
        // Seat 2 cannot beat the three. If it has fallen, it steps back onto seat 1's card for a
        // second duel.
        assert_agrees(
            &run(&table("irps", &[&first, &first], &sets), 100_000),
            "duels",
            1.0 + number(chance),
            character,
        );
    }
}

#[test]
fn a_path_is_picked_from_the_start_card() {
    let sets = format!(
        "{SHORT}; characters=['3B 2B 1B','3B 2B 1B','3B 2B 1B']; head_start=[2,0,2]; \
         path_order=reverse; max_pips=1"
    );
    let notes = Notes::take("irps", 3, &sets, 1, |decision| decision.options()[0]);
    let seats: Vec<f64> = notes
        .0
        .iter()
        .take(4)
        .map(|seen| seen.values["seat"])
        .collect();
    assert_eq!(seats, [3.0, 2.0, 1.0, 1.0]);
    notes.expect(
        "path",
        &[("seat", 3)],
        &[
            ("position", 3.0),
            ("lead", 0.0),
            ("lane1.rivals", 0.0),
            ("lane1.pips", 1.0),
        ],
    );
    notes.expect(
        "path",
        &[("seat", 2)],
        &[("position", 1.0), ("lead", -2.0), ("lane1.rivals", 0.0)],
    );
    // Three dice reach the four's 8 in 181 throws of 216.
    let own = [
        ("lane1.rivals", 1.0),
        ("lane1.distance", 0.0),
        ("lane1.difficulty", 8.0),
        ("lane1.chance", 181.0 / 216.0),
    ];
    notes.expect("path", &[("seat", 1)], &own);
}

#[test]
fn opening_dice_count_once_and_in_no_feature() {
    let sets = format!("{SHORT}; characters=['3G 2G 1G']; opening_dice=5; leaps=false");
    Notes::take("irps", 1, &sets, 1, |decision| decision.options()[0]).expect(
        "attempt",
        &[("round", 1)],
        &[("forward_chance", 26.0 / 36.0)],
    );
    let sandbox = Sandbox::new();
    let story = replay(
        &table(
            "irps",
            &[&strategy(&sandbox, "first", "irps", "path = 'lane1'")],
            &sets,
        ),
        0,
    );
    let dice = events(&story, "roll").map(|roll| roll["dice"].as_str().unwrap().split(' ').count());
    assert_eq!(dice.take(2).collect::<Vec<_>>(), [7, 2]);
}

#[test]
fn lives_go_first_then_points_and_then_the_player() {
    let doomed = "odds.triple=0; odds.double=0; odds.base=[100,100,0]; odds.better=[100,100,0]; \
                  odds.best=[100,100,0]; squares=3";
    let scenario = table(
        "raptor",
        &["rusher"],
        &format!("{doomed}; lives=2; escape_cost=2; start_points=5; knock_back=1"),
    );
    let story = replay(&scenario, 0);
    let kinds = story["events"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|event| event["event"].as_str());
    let catches: Vec<&str> = kinds
        .filter(|kind| !["start", "wait", "roll"].contains(kind))
        .collect();
    assert_eq!(catches, ["lose_life", "escape", "escape", "eaten"]);
    let played = run(&scenario, 100);
    assert_eq!(
        ["rounds", "points", "death_rate"].map(|metric| value(&played, metric)),
        [9.0, 1.0, 1.0]
    );
}

#[test]
fn a_monster_eats_before_the_roll_and_leaves_the_token() {
    let sandbox = Sandbox::new();
    let walker = strategy(&sandbox, "walker", "raptor", "action = 'wander'");
    let safe = "odds.triple=0; odds.double=0; odds.base=100; odds.better=100; odds.best=100; \
                knock_back=5; monster_delay=0";
    let sets = format!(
        "{}; {safe}; monster_kills=1; lives=3",
        map(&sandbox, "lair.txt", "MM/MM")
    );
    let played = run(&table("raptor", &[&walker], &sets), 100);
    assert_eq!(
        ["rounds", "death_rate", "roll_rate"].map(|metric| value(&played, metric)),
        [3.0, 1.0, 2.0 / 3.0]
    );
    assert_eq!(
        events(&replay(&table("raptor", &[&walker], &sets), 0), "roll")
            .last()
            .unwrap()["square"],
        3
    );
}

#[test]
fn the_last_rounds_end_the_game_even_at_the_limit() {
    let sandbox = Sandbox::new();
    let idler = strategy(&sandbox, "idler", "raptor", "roll = false");
    let sure = "squares=1; odds.base=100; odds.better=100; odds.best=100; last_rounds=2";
    for (limit, expected) in [
        (3, [3.0, 0.0, 0.5]),
        (1000, [3.0, 0.0, 0.5]),
        (2, [2.0, 1.0, 0.0]),
    ] {
        let played = run(
            &table(
                "raptor",
                &["rusher", &idler],
                &format!("{sure}; max_rounds={limit}"),
            ),
            100,
        );
        assert_eq!(
            ["rounds", "unfinished_rate", "concede_rate"].map(|metric| value(&played, metric)),
            expected
        );
    }
    let counter = strategy(&sandbox, "counter", "raptor", "roll = 'rounds_left == 0'");
    assert_eq!(
        value(
            &run(&table("raptor", &["rusher", &counter], sure), 100),
            "roll_rate"
        ),
        2.0 / 4.0
    );
}

#[test]
fn the_start_gap_is_large_on_a_lopsided_map_and_nothing_where_the_map_plays_no_part() {
    let (sandbox, lopsided) = (Sandbox::new(), include_str!("../../cases/lopsided.txt"));
    sandbox.write("map.txt", lopsided);
    let (result, games) = logged(
        &sandbox,
        "raptor --set map.files=map.txt --set sight=1 --games 30k",
    );
    let mut by_square = [[0.0; 2]; 60];
    for (game, seat) in games
        .iter()
        .flat_map(|game| (1..=4).map(move |seat| (game, seat)))
    {
        let [x, y, place] = ["start_x", "start_y", "place"]
            .map(|column| game.seat(seat, column).parse::<usize>().unwrap());
        let [wins, players] = &mut by_square[10 * (y - 1) + x - 1];
        (*wins, *players) = (*wins + f64::from(place == 1), *players + 1.0);
    }
    let mut rates = by_square.map(|[wins, players]| wins / players);
    rates.sort_by(f64::total_cmp);
    let (plain, gap) = (
        (rates[45..].iter().sum::<f64>() - rates[..15].iter().sum::<f64>()) / 15.0,
        &result["metrics"]["start_gap"],
    );
    assert!(
        plain > 0.25 && (number(&gap["value"]) - plain).abs() < 0.01,
        "{gap}, not {plain}"
    );

    // Picked and measured on the same games, it would be about 5 points here.
    let sets = format!("map.files=['{}']", sandbox.path("map.txt").display());
    let gaps = (0..100).map(|seed| {
        run(&table("raptor", &["rusher*4"], &sets).seed(seed), 5000)
            .metric("start_gap")
            .unwrap()
    });
    let gaps: Vec<_> = gaps.collect();
    let (mean, error) = (
        gaps.iter().map(|gap| gap.value).sum::<f64>() / 100.0,
        (gaps[0].high - gaps[0].value) / 20.0,
    );
    assert!(mean.abs() < TOLERANCE * error, "{mean}");
    assert!(
        gaps.iter()
            .filter(|gap| gap.low > 0.0 || gap.high < 0.0)
            .count()
            <= 5
    );
}

#[test]
fn each_map_has_the_figures_of_its_own_games() {
    let sandbox = Sandbox::new();
    sandbox
        .write("rich.txt", "**********\n".repeat(6))
        .write("bare.txt", "..........\n".repeat(5) + "*.........\n");
    let line = "raptor --set map.files=[rich.txt,bare.txt,rich.txt] --games 4999 --goal \
                'death_rate in 45%..70%'";
    let (result, games) = logged(&sandbox, line);
    for (index, map) in result["by_map"].as_array().unwrap().iter().enumerate() {
        let own: Vec<f64> = games
            .iter()
            .skip(index)
            .step_by(3)
            .map(|game| game.number("rounds"))
            .collect();
        assert_eq!(map["games"], own.len());
        assert_close(
            number(&map["metrics"]["rounds"]["value"]),
            own.iter().sum::<f64>() / own.len() as f64,
            "rounds",
        );
    }
    assert_eq!(result["goals"][0]["verdict"], "met");
    assert!(
        result["warnings"]
            .to_string()
            .contains("met by the maps together, but missed on `rich.txt`"),
        "{}",
        result["warnings"]
    );
}
