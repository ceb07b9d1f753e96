//! Rules and metrics that `tests/cases` does not reach, in games small enough to work by hand.

use evenodds::Scenario;

use super::{assert_agrees, assert_close, map, replay, run, strategy, table, value};
use crate::sandbox::Sandbox;

/// Every roll moves one square.
const SAFE_TRACK: &str =
    "odds.triple=0; odds.double=0; odds.base=100; odds.better=100; odds.best=100";

/// A table where everyone decides by `body`, from (1, 1) of a known map.
fn on_map(rows: &str, players: usize, body: &str, sets: &str) -> (Scenario, Sandbox) {
    let sandbox = Sandbox::new();
    let (player, map) = (
        strategy(&sandbox, "player", "raptor", body),
        map(&sandbox, "map.txt", rows),
    );
    (
        table(
            "raptor",
            &vec![player.as_str(); players],
            &format!("{map}; map.known=true; {SAFE_TRACK}; {sets}"),
        ),
        sandbox,
    )
}

/// The events after the start, with `|` between turns.
fn story(scenario: &Scenario) -> String {
    let replay = replay(scenario, 0);
    let turns = replay["events"]
        .as_array()
        .unwrap()
        .chunk_by(|a, b| (&a["round"], &a["seat"]) == (&b["round"], &b["seat"]));
    let turns = turns.filter(|turn| turn[0]["round"] != 0);
    let told = turns.map(|turn| {
        turn.iter()
            .map(|event| event["event"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    });
    told.collect::<Vec<_>>().join(" | ")
}

#[test]
fn a_cache_has_one_point_and_a_spring_one_each() {
    let taking = |take: &str, rounds: u32| {
        let body = format!("action = 'collect'\nroll = 'false'\ntake = '{take}'");
        on_map(".../.*+", 2, &body, &format!("max_rounds={rounds}"))
    };
    let eager = taking("true", 3).0;
    assert_eq!(
        story(&eager),
        "collect take | collect | collect take | collect take | wait | wait"
    );
    assert_close(value(&run(&eager, 5), "points"), 1.5, "points");
    // A point that was left is offered again to whoever stays on it.
    let late = taking("round == 2", 2).0;
    assert_eq!(
        story(&late),
        "collect decline | collect decline | take | collect take"
    );
    assert_close(value(&run(&late, 5), "points"), 1.0, "points");
    assert_close(
        value(&run(&taking("false", 5).0, 5), "points"),
        0.0,
        "points",
    );
}

#[test]
fn conceding_waits_for_a_pass_and_takes_a_turn() {
    let sandbox = Sandbox::new();
    let quitter = strategy(
        &sandbox,
        "quitter",
        "raptor",
        "roll = 'false'\nconcede = 'true'",
    );
    for (players, rounds, turns) in [
        (["rusher", &quitter], 3.0, 6.0),
        ([&quitter, "rusher"], 4.0, 7.0),
    ] {
        let result = run(
            &table("raptor", &players, &format!("{SAFE_TRACK}; squares=3")),
            5,
        );
        for (metric, expected) in [
            ("rounds", rounds),
            ("first_pass_round", 3.0),
            ("concede_rate", 0.5),
            ("concede_rate.quitter", 1.0),
            ("win_rate.rusher", 1.0),
            ("death_rate", 0.0),
            ("walkover_rate", 0.0),
            ("roll_rate", 3.0 / turns),
            ("rounds_out", rounds - turns / 2.0),
        ] {
            assert_close(value(&result, metric), expected, metric);
        }
    }
}

#[test]
fn an_unfinished_game_keeps_its_first_passer_and_never_counts_as_unwon() {
    let sandbox = Sandbox::new();
    let idler = strategy(&sandbox, "idler", "raptor", "roll = 'false'");
    let result = run(
        &table("raptor", &[&idler, "rusher"], "squares=1; max_rounds=4"),
        2_000,
    );
    for (metric, expected) in [
        ("unfinished_rate", 1.0),
        ("no_winner_rate", 0.0),
        ("rounds", 4.0),
        ("roll_rate", 0.2),
    ] {
        assert_close(value(&result, metric), expected, metric);
    }
    assert_agrees(&result, "win_rate.seat2", 0.8, "");
}

#[test]
fn wandering_is_uniform_over_the_neighbours_on_the_map() {
    for (rows, sets, chance) in [
        (".../.*./...", "max_rounds=1", 1.0 / 3.0),
        (".../.../.*.", "max_rounds=1; diagonal=false", 1.0 / 2.0),
        (".../.*./...", "max_rounds=2; diagonal=false", 1.0 / 3.0),
        // To the middle and on, or to an edge and on.
        (
            ".../.../..*",
            "max_rounds=2",
            1.0 / 3.0 / 8.0 + 1.0 / 3.0 / 5.0,
        ),
    ] {
        let (scenario, _files) = on_map(rows, 1, "action = 'wander'\nroll = 'false'", sets);
        assert_agrees(&run(&scenario, 4_000), "points", chance, sets);
    }
}

#[test]
fn a_delay_wears_off_whether_or_not_the_player_rolls() {
    for (sets, expected) in [
        (
            "move_and_roll=true",
            "collect | delayed roll | delayed | collect take",
        ),
        (
            "move_and_roll=false",
            "collect | roll | delayed | collect take",
        ),
    ] {
        let rules = |rounds: u32| format!("{sets}; monster_delay=2; max_rounds={rounds}");
        let play = |rounds| {
            on_map(
                ".../.M*",
                1,
                "action = 'collect'\nroll = 'round == 2'",
                &rules(rounds),
            )
            .0
        };
        assert_eq!(story(&play(4)), expected);
        assert_eq!(
            [3, 4].map(|rounds| value(&run(&play(rounds), 5), "points")),
            [0.0, 1.0],
            "{sets}"
        );
    }
}

#[test]
fn a_monster_delays_every_step_onto_it_but_not_a_start() {
    let (scenario, _files) = on_map(
        "MM/MM",
        1,
        "action = 'wander'\nroll = 'false'",
        "max_rounds=5",
    );
    assert_eq!(
        story(&scenario),
        "wander | delayed | wander | delayed | wander"
    );
}

#[test]
fn a_site_is_reached_first_and_gives_one_free_move_at_most() {
    let visiting = |sets: &str| on_map(".../.V.", 1, "action = 'visit'\nroll = 'false'", sets).0;
    let endless = visiting("site.reward=0; site.continues=1; site.free_move=1; max_rounds=3");
    assert_eq!(
        story(&endless),
        "visit | interact interact | interact interact"
    );
    assert_agrees(
        &run(&visiting("max_rounds=2; site.free_move=0.5"), 3_000),
        "points",
        0.3 + 0.3 * 0.5 * 0.3,
        "",
    );
    assert_agrees(
        &run(&visiting("max_rounds=15"), 2_000),
        "points",
        0.3 / 0.7,
        "",
    );
}

#[test]
fn a_walkover_needs_every_rival_eaten_before_the_pass() {
    let result = run(
        &table("raptor", &["rusher*3"], "squares=1; odds.base=50"),
        4_000,
    );
    assert_agrees(&result, "walkover_rate", 0.125, "only seat 3 can have one");
}

/// Seat 1 is always first on an ace, and then each has 21 chances in 36 a turn.
#[test]
fn a_comeback_is_a_win_by_a_side_that_was_not_first_on_an_ace() {
    let rules = "board=['2D AD', '2D AD', '2D AD', '2D AD']; characters=['3B 2B 1B', '3B 2B 1B']; \
                 difficulty.2=1; difficulty.ace=7; retry_dice=0; duels=false";
    let miss = 15.0 / 36.0;
    for (sets, expected) in [
        ("", miss / (1.0 + miss)),
        ("max_rounds=2", miss * (1.0 - miss)),
        ("teams=all", 0.0),
    ] {
        let result = run(
            &table("irps", &["straight*2"], &format!("{rules}; {sets}")),
            4_000,
        );
        assert_agrees(&result, "comeback_rate", expected, sets);
    }
}
