//! A play-out knows what the players know, and no more.

use evenodds::Scenario;

use super::{assert_agrees, logged, map, replay, run, strategy, table, value};
use crate::sandbox::Sandbox;

const SEEDS: std::ops::Range<u64> = 0..30;
/// Only a point makes a roll safe, and `balanced` rolls only then.
const POINT_DECIDES: &str =
    "squares=1; odds.triple=0; odds.double=0; odds.base=0; odds.better=100; odds.best=100";

fn searcher(sandbox: &Sandbox, game: &str, playouts: u32, base: &str, body: &str) -> String {
    strategy(
        sandbox,
        "thinker",
        game,
        &format!("{body}\n[search]\nplayouts = {playouts}\nbase = '{base}'"),
    )
}

/// For each seed, whether the player rolled in `round`. The answers must vary, or they would show
/// nothing.
fn rolls(scenario: &Scenario, round: u32) -> Vec<bool> {
    let rolled = |seed| {
        let replay = replay(&scenario.clone().seed(seed), 0);
        replay["events"]
            .as_array()
            .unwrap()
            .iter()
            .any(|event| event["event"] == "roll" && event["round"] == round)
    };
    let rolls: Vec<bool> = SEEDS.map(rolled).collect();
    assert!(rolls.contains(&true) && rolls.contains(&false), "{rolls:?}");
    rolls
}

#[test]
fn unrevealed_things_do_not_change_a_decision() {
    let sandbox = Sandbox::new();
    let thinker = searcher(
        &sandbox,
        "raptor",
        3,
        "balanced",
        "roll = 'round == 1 and win_chance_no > 0.5'",
    );
    let on = |rows: &str, sets: &str| {
        let map = map(&sandbox, "map.txt", rows);
        table(
            "raptor",
            &[&thinker],
            &format!("{map}; {POINT_DECIDES}; move_and_roll=false; max_rounds=5; {sets}"),
        )
    };
    let (near, far) = ("......M/+....../.*.....", ".....*+/......./.M.....");
    assert_eq!(
        rolls(&on(near, "tier1.best=1"), 1),
        rolls(&on(far, "tier1.best=1"), 1)
    );
    // Once it is seen, the difference settles the matter.
    assert_eq!(
        [near, far].map(|rows| value(&run(&on(rows, "map.known=true"), 10), "death_rate")),
        [1.0, 0.0]
    );
}

/// Staying on a spring and leaving its point draws from the game's dice, and waiting does not.
/// Either leaves the same position, in which a site may give the one point that can still be had in
/// time.
#[test]
fn other_coming_dice_do_not_change_a_decision() {
    let sandbox = Sandbox::new();
    let base = strategy(
        &sandbox,
        "visitor",
        "raptor",
        "action = 'visit'\nroll = 'points > 0'",
    );
    let [waited, drew] = ["wait", "collect"].map(|first| {
        let body = format!(
            "action = '{first}'\ntake = 'false'\nroll = 'round == 2 and win_chance_no > 0.5'"
        );
        let thinker = searcher(&sandbox, "raptor", 1, &base, &body);
        let map = map(&sandbox, "map.txt", "../+V");
        rolls(
            &table(
                "raptor",
                &[&thinker],
                &format!("{map}; {POINT_DECIDES}; site.reward=0.5; max_rounds=4"),
            ),
            2,
        )
    });
    assert_eq!(waited, drew);
}

/// One play-out that saw the real dice would always be right. A blind one is a coin of its own.
#[test]
fn a_play_out_does_not_foretell_the_roll() {
    let sandbox = Sandbox::new();
    let thinker = searcher(
        &sandbox,
        "raptor",
        1,
        "rusher",
        "roll = 'win_chance_yes > 0.5'",
    );
    let result = run(
        &table(
            "raptor",
            &[&thinker],
            "squares=1; odds.base=50; max_rounds=1",
        ),
        1_000,
    );
    assert_agrees(&result, "death_rate", 0.25, "raptor");
    assert_agrees(&result, "pass_rate", 0.25, "raptor");

    // It has to dare the sure two, dare the ace, and then beat it.
    let thinker = searcher(
        &sandbox,
        "irps",
        1,
        "straight",
        "attempt = ['forward if win_chance > 0.5', 'left']",
    );
    let rules = "board=['2D AD', '2D AD', '2D AD', '2D AD']; characters=['3B 2B 1B']; \
                 difficulty.2=1; difficulty.ace=7; max_rounds=2";
    assert_agrees(
        &run(&table("irps", &[&thinker], rules), 1_000),
        "win_rate.seat1",
        (21.0_f64 / 36.0).powi(3),
        "irps",
    );
}

/// With the same random numbers, options that come to the same thing tie exactly, and a tie goes to
/// the first.
#[test]
fn the_options_of_a_decision_share_their_luck() {
    let sandbox = Sandbox::new();
    searcher(
        &sandbox,
        "irps",
        8,
        "straight",
        "path = 'any with highest win_chance'",
    );
    let lanes_taken = |last_lane: &str| {
        let board = format!("board=[\"5D AD\", \"5D AD\", \"5D AD\", \"{last_lane}\"]");
        let line = format!(
            "irps --players thinker.toml,straight --set '{board}' --set duels=false --games 40"
        );
        logged(&sandbox, &line)
            .1
            .iter()
            .map(|row| row.number("seat1_start_lane"))
            .fold(0.0, f64::max)
    };
    assert_eq!([lanes_taken("5D AD"), lanes_taken("5S AS")], [1.0, 4.0]);

    // No tier cares for one point here, so taking it changes nothing.
    let points = |take: &str| {
        let thinker = searcher(
            &sandbox,
            "raptor",
            8,
            "rusher",
            &format!("action = 'collect'\ntake = '{take}'"),
        );
        let rules = format!(
            "{}; squares=1; odds.base=50; tier1.better=2",
            map(&sandbox, "map.txt", "../+.")
        );
        value(&run(&table("raptor", &[&thinker], &rules), 40), "points")
    };
    assert_eq!(points("win_chance_yes == win_chance_no"), 1.0);
    assert!((0.1..0.9).contains(&points("win_chance_yes > 0.5")));
}
