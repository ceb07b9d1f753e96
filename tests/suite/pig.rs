//! The game without a kernel, a solver, a board or a report.

use evenodds::{Decision, Job, Result, Scenario, Strategy};

use crate::sandbox::{Sandbox, number};

/// By turn: the chance that a lone player reaches `goal` in it, holding at `target` or on reaching
/// the goal.
fn finishes(goal: usize, target: usize) -> Vec<f64> {
    // By banked score: the chance of each total that a turn adds, 0 for a bust.
    let turn = |score: usize| {
        let enough = target.min(goal - score);
        let (mut reached, mut added) = (vec![0.0; enough + 6], vec![0.0; enough + 6]);
        reached[0] = 1.0;
        for total in 0..enough {
            added[0] += reached[total] / 6.0;
            (2..=6).for_each(|roll| reached[total + roll] += reached[total] / 6.0);
        }
        added[enough..].copy_from_slice(&reached[enough..]);
        added
    };
    let (mut scores, mut by_turn) = (vec![0.0; goal], Vec::new());
    scores[0] = 1.0;
    while scores.iter().sum::<f64>() > 1e-13 {
        let mut next = vec![0.0; goal + 6];
        for (score, chance) in scores.iter().enumerate() {
            turn(score)
                .iter()
                .enumerate()
                .for_each(|(added, share)| next[score + added] += chance * share);
        }
        by_turn.push(next.drain(goal..).sum());
        scores = next;
    }
    by_turn
}

/// The chance that the first of two players wins. Neither looks at the other, so each needs its own
/// number of turns, and the first seat wins a tie.
fn exact_first_seat(goal: usize, [first, second]: [usize; 2]) -> f64 {
    let rival = finishes(goal, second);
    finishes(goal, first)
        .iter()
        .enumerate()
        .map(|(turn, chance)| chance * rival.iter().skip(turn).sum::<f64>())
        .sum()
}

#[test]
fn training_passes_a_false_peak_to_the_exact_best_reply() {
    let wins = |target| {
        (exact_first_seat(100, [target, 20]) + 1.0 - exact_first_seat(100, [20, target])) / 2.0
    };
    assert_eq!(
        (2..=100).max_by(|&a, &b| wins(a).total_cmp(&wins(b))),
        Some(25)
    );
    assert!((wins(25) - 0.512).abs() < 0.0005 && wins(20) > wins(19).max(wins(21)));
    let result = Sandbox::new().json("train pig hold20 --vary target=10..40 --against hold20");
    assert_eq!(result["after"]["target"], 25.0);
    let gain = &result["metrics"]["gain"];
    assert!(
        (number(&gain["value"]) - (wins(25) - 0.5)).abs()
            < number(&gain["high"]) - number(&gain["low"]),
        "{gain}"
    );
}

#[test]
fn the_first_seat_wins_as_often_as_it_should() {
    assert!((exact_first_seat(100, [20; 2]) - 0.534_698_326_2).abs() < 1e-10);
    for (flags, exact) in [
        ("--games 300k", 0.534_698_326_2),
        (
            "--games 100k --set goal=30 --set hold20.target=9",
            exact_first_seat(30, [9; 2]),
        ),
    ] {
        let wins = &Sandbox::new().json(&format!("run pig {flags}"))["metrics"]["win_rate.seat1"];
        let width = number(&wins["high"]) - number(&wins["low"]);
        assert!(
            (number(&wins["value"]) - exact).abs() < width,
            "{flags}: {wins}, not {exact}"
        );
    }
}

#[test]
fn every_command_works_or_says_what_the_game_lacks() {
    let sandbox = Sandbox::new();
    sandbox.output("init pig mine");
    for line in [
        "run mine/scenario.toml --games 200 --explain --rotate --log log.csv --out run",
        "run run/result.json --set players=5 --set max_rounds=3",
        "compare pig mine/my-bot.toml --games 200",
        "diff pig --with goal=50 --adapt hold20.target=15,20,25 --games 200",
        "sweep pig --vary seat1.target=15..25:5 --vary players=1..3 --games 200",
        "tune pig --vary goal=20..100:20 --goal 'rounds < 6' --games 200",
        "breakdown pig --by seat --at 2 --games 200",
        "replay pig --game longest --games 200",
        "replay pig --game 3 --format csv",
        "list pig",
    ] {
        assert!(!sandbox.output(line).is_empty(), "{line}");
    }
    sandbox.refuses("solve pig", &["no solver"]);
    sandbox.refuses("run pig --engine portable", &["no kernel"]);
    let report = sandbox.json("report pig --set goal=20 --games 20k");
    assert_eq!(report["findings"][0]["topic"], "seats");
}

#[test]
fn a_search_plays_out_without_a_kernel() -> Result<()> {
    let thinker = "game = 'pig'\n[search]\nplayouts = 40\nbase = 'hold20'\n[decide]\nhold = \
                   'win_chance_yes >= win_chance_no'";
    let files = [("thinker.toml", thinker), ("timid.toml", "game = 'pig'")];
    let table = Scenario::from_memory("pig", files)?
        .players(["thinker.toml", "timid.toml"])?
        .set("goal", 30)?;
    assert!(
        Job::run(&table.games(200)?.rotate(true))
            .execute()?
            .metric("win_rate.thinker")?
            .low
            > 0.6
    );
    Ok(())
}

#[test]
fn a_rust_twin_of_hold20_plays_its_games() -> Result<()> {
    struct Twin;
    impl Strategy for Twin {
        fn choose(&self, decision: &Decision<'_>) -> Result<&'static str> {
            assert_eq!(
                (decision.view().size(), decision.view().square(1, 1)),
                ((0, 0), None)
            );
            let (total, score) = (
                decision.feature("turn_total")?,
                decision.view().player(decision.seat(), "score")?,
            );
            Ok(if total >= 20.0 || total + f64::from(score) >= 100.0 {
                "yes"
            } else {
                "no"
            })
        }
    }
    let table = Scenario::load("pig")?.games(500)?;
    let twins = table.clone().strategy("twin", Twin)?.players(["twin*2"])?;
    assert_eq!(
        Job::run(&twins).execute()?.metric("score")?,
        Job::run(&table).execute()?.metric("score")?
    );
    Ok(())
}
