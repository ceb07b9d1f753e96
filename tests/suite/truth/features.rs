//! Each feature's value in small positions, worked by hand. `solvers` checks `turns_left`.

use evenodds::Decision;

use super::spy::Notes;
use super::{assert_agrees, map, replay, run, strategy, table, value};
use crate::sandbox::Sandbox;

/// Both players have 3 spades, 2 hearts, 1 club and no diamonds. A two needs 6, a three 7 and a
/// four 8.
const BOARD: &str = "board=['2S 3S 4S AS', '2H 3H 4H AH', '2C 3C 4C AD', '2D 3D 4D AC']; \
                     difficulty.ace=12; characters=['3B 2R 1G', '3B 2R 1G']";

fn down_lane_four(decision: &Decision<'_>) -> &'static str {
    ["lane4", "forward", "step"]
        .into_iter()
        .find(|option| decision.options().contains(option))
        .unwrap()
}

#[test]
fn irps_features_when_choosing_a_path() {
    let notes = Notes::take("irps", 2, BOARD, 1, down_lane_four);
    let player = [
        ("round", 1.0),
        ("players", 2.0),
        ("position", 1.0),
        ("forward_chance", 0.0),
        ("lead", 0.0),
    ];
    notes.expect("path", &[], &player);
    notes.expect(
        "path",
        &[],
        &[
            ("lane4.chance", 26.0 / 36.0),
            ("lane3.chance", 206.0 / 216.0),
        ],
    );
    notes.expect(
        "path",
        &[],
        &[(
            "lane4.lane_chance",
            ((26.0 + 21.0 + 15.0) / 36.0 + 81.0 / 216.0) / 4.0,
        )],
    );
    notes.expect(
        "path",
        &[],
        &[
            ("lane1.pips", 3.0),
            ("lane3.pips", 1.0),
            ("lane3.ace_pips", 0.0),
        ],
    );
    notes.expect(
        "path",
        &[],
        &[
            ("lane4.ace_pips", 1.0),
            ("lane2.difficulty", 6.0),
            ("lane2.distance", 0.0),
        ],
    );
    notes.expect(
        "path",
        &[("seat", 1)],
        &[("lane1.rivals", 0.0), ("lane4.rivals", 0.0)],
    );
    notes.expect(
        "path",
        &[("seat", 2)],
        &[("lane1.rivals", 0.0), ("lane4.rivals", 1.0)],
    );
}

#[test]
fn irps_features_in_play() {
    let notes = Notes::take("irps", 2, BOARD, 200, down_lane_four);
    let first = notes.expect(
        "attempt",
        &[("position", 1), ("streak", 0)],
        &[("forward_chance", 26.0 / 36.0)],
    );
    assert_eq!(first.options, ["forward", "left", "right"]);
    // The retry die is for the card that was failed. To the right of lane 4 is lane 1.
    let retry = [
        ("forward.chance", 196.0 / 216.0),
        ("left.chance", 196.0 / 216.0),
        ("right.chance", 1.0 - 6.0 / 7776.0),
    ];
    notes.expect("attempt", &[("position", 2), ("streak", 1)], &retry);
    notes.expect(
        "attempt",
        &[("position", 2), ("streak", 1)],
        &[("forward_chance", 196.0 / 216.0)],
    );
    notes.expect(
        "attempt",
        &[("position", 3)],
        &[("forward.lane_chance", (15.0 / 36.0 + 81.0 / 216.0) / 2.0)],
    );
    notes.expect(
        "attempt",
        &[("position", 4)],
        &[
            ("left.difficulty", 12.0),
            ("left.pips", 0.0),
            ("left.distance", 0.0),
        ],
    );
    notes.expect(
        "attempt",
        &[("seat", 1), ("position", 1), ("seat2.position", 3)],
        &[("lead", -2.0)],
    );
    notes.expect(
        "attempt",
        &[("seat", 2), ("position", 2), ("seat1.position", 1)],
        &[("lead", 1.0)],
    );
    notes.expect(
        "attempt",
        &[("seat", 1), ("round", 1)],
        &[("forward.rivals", 1.0), ("left.rivals", 0.0)],
    );

    let leap = [("position", 1), ("leap.distance", 2)];
    notes.expect(
        "advance",
        &leap,
        &[
            ("step.distance", 1.0),
            ("step.difficulty", 7.0),
            ("leap.difficulty", 8.0),
        ],
    );
    notes.expect(
        "advance",
        &leap,
        &[("step.chance", 21.0 / 36.0), ("leap.chance", 15.0 / 36.0)],
    );
    let onto_rival = [("seat", 2), ("position", 1), ("seat1.position", 2)];
    notes.expect(
        "advance",
        &onto_rival,
        &[("step.rivals", 1.0), ("leap.rivals", 0.0)],
    );
}

#[test]
fn irps_chances_count_the_gm_s_dice_and_team_mates_are_no_rivals() {
    let notes = Notes::take(
        "irps",
        2,
        &format!("{BOARD}; gm.flair_chance=[0.5, 0]; teams=all"),
        10,
        down_lane_four,
    );
    notes.expect(
        "path",
        &[("seat", 1)],
        &[("lane4.chance", (26.0 / 36.0 + 206.0 / 216.0) / 2.0)],
    );
    notes.expect(
        "path",
        &[("seat", 2)],
        &[("lane4.chance", 26.0 / 36.0), ("lane4.rivals", 0.0)],
    );
    notes.expect("attempt", &[], &[("lead", 0.0)]);
}

#[test]
fn pools_reach_24_as_often_as_counting_says() {
    let published = [
        (4, 1.0 / 1296.0),
        (5, 457.0 / 7776.0),
        (6, 13035.0 / 46656.0),
        (7, 163_985.0 / 279_936.0),
    ];
    for (dice, chance) in published {
        let notes = Notes::take(
            "irps",
            2,
            &format!("{BOARD}; difficulty.2=24; base_dice={dice}"),
            1,
            down_lane_four,
        );
        notes.expect("path", &[], &[("lane4.chance", chance)]);
    }
}

/// Seat 1 collects and rolls once it has a point; seat 2 stays where it is.
fn one_gatherer(decision: &Decision<'_>) -> &'static str {
    let is_gatherer = decision.seat() == 1;
    match decision.name() {
        "action" if is_gatherer && decision.options().contains(&"collect") => "collect",
        "action" => "wait",
        "roll" if is_gatherer && decision.feature("points").unwrap() > 0.0 => "yes",
        "take" => "yes",
        _ => "no",
    }
}

#[test]
fn raptor_features() {
    let sandbox = Sandbox::new();
    let rules = format!(
        "{}; sight=2; squares=2; max_rounds=5",
        map(&sandbox, "map.txt", "....V/...../...../..*..")
    );
    let notes = Notes::take("raptor", 2, &rules, 60, one_gatherer);
    let start = [("seat", 1), ("round", 1)];
    let distances = [
        ("collect.distance", 2.0),
        ("visit.distance", 4.0),
        ("explore.distance", 3.0),
    ];
    notes.expect("action", &start, &distances);
    notes.expect(
        "action",
        &start,
        &[
            ("wander.distance", 1.0),
            ("wait.distance", 0.0),
            ("unrevealed", 11.0),
        ],
    );
    // Two squares: 20 rolls pass at once, and 60 leave one more roll.
    notes.expect(
        "action",
        &start,
        &[
            ("death_chance", 0.2),
            ("points_to_safer", 1.0),
            ("pass_chance", 0.2 + 0.6 * 0.8),
        ],
    );
    notes.expect(
        "action",
        &start,
        &[
            ("square", 1.0),
            ("rivals_left", 1.0),
            ("passed", 0.0),
            ("exhausted", 0.0),
        ],
    );
    notes.expect("roll", &start, &[("unrevealed", 8.0)]);
    notes.expect(
        "take",
        &[],
        &[("round", 2.0), ("points", 0.0), ("unrevealed", 5.0)],
    );
    let holding = [("seat", 1), ("points", 1), ("square", 1)];
    notes.expect(
        "roll",
        &holding,
        &[
            ("death_chance", 0.1),
            ("points_to_safer", 1.0),
            ("pass_chance", 0.2 + 0.7 * 0.9),
        ],
    );

    let behind = [("seat", 2), ("seat1.square", 2), ("seat1.playing", 1)];
    let leader = [
        ("leader_square", 2.0),
        ("leader_points", 1.0),
        ("leader_pass_chance", 0.9),
    ];
    assert_eq!(
        notes.expect("action", &behind, &leader).options,
        ["visit", "explore", "wander", "wait"]
    );
    let alone = [
        ("leader_square", 0.0),
        ("leader_points", 0.0),
        ("leader_pass_chance", 0.0),
        ("rivals_left", 0.0),
    ];
    notes.expect("action", &[("seat1.playing", 0)], &alone);
    notes.expect("concede", &[], &[("passed", 1.0), ("seat", 2.0)]);

    let crosswise = Notes::take(
        "raptor",
        2,
        &format!("{rules}; diagonal=false; tier1.better=0"),
        1,
        one_gatherer,
    );
    crosswise.expect(
        "action",
        &start,
        &[
            ("visit.distance", 7.0),
            ("unrevealed", 14.0),
            ("points_to_safer", 2.0),
        ],
    );
}

#[test]
fn a_known_map_is_exhausted_with_its_last_point() {
    let sandbox = Sandbox::new();
    let rules = format!(
        "{}; map.known=true; tier1.best=1; max_rounds=1",
        map(&sandbox, "map.txt", "../.+")
    );
    let notes = Notes::take("raptor", 2, &rules, 1, one_gatherer);
    notes.expect(
        "roll",
        &[("seat", 1)],
        &[
            ("exhausted", 1.0),
            ("points_to_safer", 0.0),
            ("death_chance", 0.02),
        ],
    );
    notes.expect(
        "roll",
        &[("seat", 2)],
        &[("exhausted", 0.0), ("unrevealed", 0.0)],
    );
}

#[test]
fn each_random_in_a_file_is_uniform_and_its_own() {
    let sandbox = Sandbox::new();
    let fickle = strategy(
        &sandbox,
        "fickle",
        "raptor",
        "roll = 'random < 0.6 and random < 0.5'",
    );
    assert_agrees(
        &run(
            &table("raptor", &[&fickle; 2].map(String::as_str), "max_rounds=1"),
            3_000,
        ),
        "roll_rate",
        0.3,
        "",
    );
}

#[test]
fn temper_is_uniform_and_one_player_s_for_a_whole_game() {
    let sandbox = Sandbox::new();
    let moody = strategy(&sandbox, "moody", "raptor", "roll = 'temper < 0.3'");
    let pair = table(
        "raptor",
        &[&moody; 2].map(String::as_str),
        "squares=1; odds.base=100; odds.better=100; odds.best=100; max_rounds=9",
    );
    // Whoever would roll passes at once, and whoever would not never does.
    let result = run(&pair, 6_000);
    assert_agrees(&result, "pass_rate", 0.3, "");
    assert_agrees(&result, "win_rate.seat2", 0.7 * 0.3, "");
}

#[test]
fn a_stored_parameter_named_temper_keeps_its_meaning() {
    let sandbox = Sandbox::new();
    let own = strategy(
        &sandbox,
        "own",
        "raptor",
        "roll = 'temper > 1'\n[params]\ntemper = 2",
    );
    assert_eq!(
        value(&run(&table("raptor", &[&own], ""), 50), "roll_rate"),
        1.0
    );
}

#[test]
fn strategies_read_the_rules_as_they_are_played() {
    let sandbox = Sandbox::new();
    let on_a_file = map(&sandbox, "map.txt", "*../..*");
    for (condition, rules, rolling) in [
        (
            "rules.squares == 9 and rules.diagonal and rules.last_rounds > 1e9",
            "",
            1.0,
        ),
        (
            "rules.tier1.best + rules.site.reward == 3.25 and not rules.map.known",
            "tier1.best=3; site.reward=0.25",
            1.0,
        ),
        ("rules.start_points == 2", "start_points=[0, 2]", 0.5),
        (
            "rules.map.width == 3 and rules.map.caches == 2",
            &on_a_file,
            1.0,
        ),
        ("rules.lives > 1", "", 0.0),
    ] {
        let reader = strategy(
            &sandbox,
            "reader",
            "raptor",
            &format!("roll = '{condition}'"),
        );
        let pair = table(
            "raptor",
            &[&reader; 2].map(String::as_str),
            &format!("{rules}; max_rounds=1"),
        );
        assert_eq!(value(&run(&pair, 10), "roll_rate"), rolling, "{condition}");
    }
    sandbox.write(
        "gambler.toml",
        "game = 'raptor'\n[decide]\nroll = 'rules.odds.base > 1'",
    );
    sandbox.refuses(
        "run raptor --players gambler.toml --set squares=2 --set odds.base=[80,70]",
        &["a list by square"],
    );
    sandbox.write(
        "kings.toml",
        "game = 'irps'\n[decide]\nattempt = 'left if rules.difficulty.king != 17 or \
         rules.path_length != 12'",
    );
    let sidesteps = |flags: &str| {
        sandbox.json(&format!("run irps --players kings.toml --games 5 {flags}"))["metrics"]
            ["sidesteps"]["value"]
            .take()
    };
    assert!(
        sidesteps("") == 0.0 && sidesteps("--set difficulty.offset=3 --set max_rounds=20") != 0.0
    );
}

/// Seat 1 walks the south row to the site, so seat 2 reveals more by the rows above. At its second
/// step north-east ties with east, and comes first; at its third the usual step wins the tie.
#[test]
fn a_scout_takes_the_equally_short_step_that_reveals_more() {
    let sandbox = Sandbox::new();
    let rules = format!(
        "{}; max_rounds=4",
        map(&sandbox, "map.txt", "...../...../....V")
    );
    let first = strategy(
        &sandbox,
        "first",
        "raptor",
        "action = 'visit'\nroll = false",
    );
    for (scouts, expected) in [
        (false, [[2, 1], [3, 1], [4, 1], [5, 1]]),
        (true, [[2, 2], [3, 3], [4, 2], [5, 1]]),
    ] {
        let second = strategy(
            &sandbox,
            "second",
            "raptor",
            &format!("action = 'visit'\nroll = false\nscout = {scouts}"),
        );
        let game = replay(&table("raptor", &[&first, &second], &rules), 0);
        // The first says where it starts.
        let steps = game["events"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|event| event["seat"] == 2 && event["x"].is_number());
        assert_eq!(
            steps
                .skip(1)
                .map(|step| ["x", "y"].map(|axis| step[axis].as_u64().unwrap()))
                .collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn a_strategy_in_rust_is_asked_whether_to_scout() {
    struct Scout;
    impl evenodds::Strategy for Scout {
        fn choose(&self, decision: &evenodds::Decision<'_>) -> evenodds::Result<&'static str> {
            Ok(match decision.name() {
                "scout" => "yes",
                "action" if decision.options().contains(&"visit") => "visit",
                "action" => "wait",
                _ => "no",
            })
        }
    }
    let sandbox = Sandbox::new();
    let rules = format!(
        "{}; max_rounds=4",
        map(&sandbox, "map.txt", "...../...../....V")
    );
    let first = strategy(
        &sandbox,
        "first",
        "raptor",
        "action = 'visit'\nroll = false",
    );
    let second = strategy(
        &sandbox,
        "second",
        "raptor",
        "action = 'visit'\nroll = false\nscout = true",
    );
    let in_a_file = table("raptor", &[&first, &second], &rules);
    let in_rust = in_a_file
        .clone()
        .strategy("own", Scout)
        .unwrap()
        .players([&first, "own"])
        .unwrap();
    let steps = |game: serde_json::Value| {
        Vec::from_iter(
            game["events"]
                .as_array()
                .unwrap()
                .iter()
                .map(|event| [event["x"].clone(), event["y"].clone()]),
        )
    };
    assert_eq!(steps(replay(&in_rust, 0)), steps(replay(&in_a_file, 0)));
}

#[test]
fn a_parameter_may_hide_any_feature() {
    let sandbox = Sandbox::new();
    for name in ["points", "round", "death_chance", "random"] {
        let body = format!("roll = '{name} == 77'\n[params]\n{name} = 77");
        let hider = strategy(&sandbox, "hider", "raptor", &body);
        assert_eq!(
            value(&run(&table("raptor", &[&hider], ""), 50), "roll_rate"),
            1.0,
            "{name}"
        );
    }
}
