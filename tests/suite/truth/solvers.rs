//! Both solvers, against a plain one and against play.

use evenodds::{Decision, Job};

use super::lone_runner::{ATTEMPTS, Puzzle};
use super::spy::{Notes, assert_feature};
use super::{assert_agrees, assert_close, run, table, value};

/// Returns the turns of the best lane.
fn check_solution(puzzle: &Puzzle) -> f64 {
    let (settings, best) = (puzzle.settings(), puzzle.solve(false));
    let solved = Job::solve(&table("irps", &["planner"], &settings), 0)
        .execute()
        .unwrap();
    for (family, solution) in [("turns", &best), ("straight_turns", &puzzle.solve(true))] {
        for lane in 0..4 {
            let metric = format!("{family}.seat1.lane{}", lane + 1);
            assert_close(
                value(&solved, &metric),
                solution.turns(lane, 0),
                &format!("{metric} of {settings}"),
            );
        }
    }
    for seen in Notes::take(
        "irps",
        1,
        &format!("{settings}; max_rounds=25"),
        2,
        at_random,
    )
    .0
    {
        let [lane, position] = ["seat1.lane", "position"].map(|name| seen.values[name] as usize);
        for (index, option) in seen.options.iter().enumerate() {
            let read = |feature: &str| seen.values[&format!("{option}.{feature}")];
            let expected = match seen.decision {
                "path" => best.turns(index, 0),
                "attempt" => best.after(
                    lane - 1,
                    position - 1,
                    ATTEMPTS.iter().position(|a| a == option).unwrap(),
                ),
                _ => best.turns(lane - 1, position - 1 + read("distance") as usize),
            };
            let place = format!("of {option} at {lane}, {position} of {settings}");
            assert_feature("turns_left", read("turns_left"), expected, &place);
        }
    }
    (0..4)
        .map(|lane| best.turns(lane, 0))
        .fold(f64::INFINITY, f64::min)
}

fn at_random(decision: &Decision<'_>) -> &'static str {
    let options = decision.options();
    if decision.random(0) < 0.4 {
        options[0]
    } else {
        options[(decision.random(1) * options.len() as f64) as usize]
    }
}

#[test]
fn irps_is_solved_on_random_boards_and_rules() {
    let turns: Vec<f64> = (0..150)
        .map(|seed| check_solution(&Puzzle::random(seed)))
        .collect();
    assert!(
        turns.iter().any(|turns| turns.is_infinite()),
        "some boards cannot be finished"
    );
}

#[test]
fn an_ace_may_be_impossible_or_nearly_so() {
    let with_ace = |seed: u64, ace: usize| {
        let mut puzzle = Puzzle::random(seed);
        (puzzle.ace, puzzle.base_dice, puzzle.retry_dice, puzzle.gm) = (ace, 25, 0, [0.0; 2]);
        check_solution(&puzzle)
    };
    // With three pips, that takes 28 sixes.
    let turns: Vec<f64> = (0..12).map(|seed| with_ace(seed, 168)).collect();
    assert!(
        turns.iter().any(|turns| (1e21..1e22).contains(turns)),
        "{turns:?}"
    );
    assert_eq!(with_ace(0, 200), f64::INFINITY);
}

#[test]
fn no_rounding_error_gets_past_a_card_that_cannot_be_beaten() {
    // 26 dice show at most 156, and every card needs more.
    for dice in 15..=23 {
        let sets = format!(
            "retry_dice=0; auto_advance=200; base_dice={dice}; difficulty.offset=187; \
             difficulty.ace=200; characters=[\"3B 2B 1B\"]"
        );
        let solved = Job::solve(&table("irps", &["planner"], &sets), 0)
            .execute()
            .unwrap();
        assert_eq!(
            value(&solved, "turns.seat1.lane1"),
            f64::INFINITY,
            "{dice} dice"
        );
    }
}

#[test]
fn a_lone_planner_takes_the_turns_that_the_solver_expects() {
    let puzzles = (200..).map(Puzzle::random).map(|puzzle| {
        let solution = puzzle.solve(false);
        (
            puzzle.settings(),
            (0..4)
                .map(|lane| solution.turns(lane, 0))
                .fold(f64::INFINITY, f64::min),
        )
    });
    for (seed, (settings, turns)) in puzzles
        .filter(|(_, turns)| *turns < 30.0)
        .take(20)
        .enumerate()
    {
        let result = run(
            &table("irps", &["planner"], &settings).seed(seed as u64),
            1_500,
        );
        assert_agrees(&result, "rounds", turns, &settings);
    }
}

#[test]
fn rushers_play_as_solved_under_changed_rules() {
    for (players, sets) in [
        ("rusher*4", "max_rounds=6"),
        (
            "rusher*2",
            "max_rounds=1; squares=2; odds.triple=15; odds.double=40",
        ),
        (
            "rusher",
            "squares=20; odds.base=95; odds.better=96; odds.triple=20",
        ),
        (
            "rusher*8",
            "squares=5; tier1.better=0; tier2.from=2; tier3.from=4; tier3.better=0; tier3.best=0",
        ),
        (
            "rusher*3",
            "tier2.from=3; tier3.from=3; tier3.better=0; odds.base=50; move_and_roll=false; \
             max_rounds=8",
        ),
    ] {
        let scenario = table("raptor", &[players], sets);
        let (solved, played) = (
            Job::solve(&scenario, 0).execute().unwrap(),
            run(&scenario, 6_000),
        );
        let shared: Vec<_> = solved
            .metrics()
            .filter(|(name, _)| !name.starts_with("pass_chance"))
            .collect();
        assert!(shared.len() >= 7);
        shared
            .into_iter()
            .for_each(|(metric, exact)| assert_agrees(&played, metric, exact.value, sets));
    }
}
