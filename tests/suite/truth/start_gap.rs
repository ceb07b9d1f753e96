//! The interval of `start_gap` holds the true gap at any number of games.

use evenodds::{Estimate, Job, Scenario};

use super::{run, table};
use crate::sandbox::Sandbox;

/// On the starter map with `sight=1`, from 30 million games. There the two ways to pick quarters
/// agree to 0.0001.
const STARTER_GAP: f64 = 0.0485;

/// The starter map, or several that differ by being shifted sideways.
fn on_maps(sandbox: &Sandbox, count: usize) -> Scenario {
    sandbox.output("init raptor");
    let text = sandbox.read("map.txt");
    let rows = text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut rows: Vec<Vec<&str>> = rows.map(|row| row.split_whitespace().collect()).collect();
    let mut paths = Vec::new();
    for index in 0..count {
        let name = format!("map{index}.txt");
        sandbox.write(
            &name,
            Vec::from_iter(rows.iter().map(|row| row.join(" "))).join("\n"),
        );
        paths.push(format!("'{}'", sandbox.path(&name).display()));
        rows.iter_mut().for_each(|row| row.rotate_left(2));
    }
    table(
        "raptor",
        &["balanced*4"],
        &format!("sight=1; map.files=[{}]", paths.join(",")),
    )
}

fn gaps(scenario: &Scenario, games: u64, seeds: u64) -> Vec<Estimate> {
    (1..=seeds)
        .map(|seed| {
            run(&scenario.clone().seed(seed), games)
                .metric("start_gap")
                .unwrap()
        })
        .collect()
}

fn covering(gaps: &[Estimate], truth: f64) -> usize {
    gaps.iter()
        .filter(|gap| (gap.low..=gap.high).contains(&truth))
        .count()
}

#[test]
fn coverage_holds_from_few_games_to_many() {
    let sandbox = Sandbox::new();
    let scenario = on_maps(&sandbox, 1);
    // An interval from 0 to 1 would cover too.
    for (games, widest) in [(1000, 0.3), (5000, 0.12), (100_000, 0.025)] {
        let gaps = gaps(&scenario, games, 100);
        assert!(
            covering(&gaps, STARTER_GAP) >= 93,
            "{} of 100 at {games} games",
            covering(&gaps, STARTER_GAP)
        );
        assert!(
            gaps.iter().all(|gap| gap.high - gap.low < widest),
            "{:?} at {games} games",
            gaps[0]
        );
    }
}

#[test]
fn coverage_holds_on_ten_maps_and_with_rotation() {
    let sandbox = Sandbox::new();
    let scenario = on_maps(&sandbox, 10);
    let truth = run(&scenario.clone().seed(0), 4_000_000)
        .metric("start_gap")
        .unwrap();
    for (scenario, games) in [(scenario.clone(), 100_000), (scenario.rotate(true), 20_000)] {
        assert!(
            covering(&gaps(&scenario, games, 30), truth.value) >= 28,
            "{truth:?}, {games} games"
        );
    }
}

#[test]
fn a_goal_below_the_true_gap_is_never_met() {
    let sandbox = Sandbox::new();
    let scenario = on_maps(&sandbox, 1).games(10_000).unwrap();
    for seed in 1..=20 {
        let result = Job::run(&scenario.clone().seed(seed))
            .goals(&["start_gap < 4%"])
            .unwrap()
            .execute()
            .unwrap();
        assert!(
            result
                .goals()
                .all(|(_, verdict)| verdict != evenodds::Verdict::Met),
            "seed {seed}"
        );
    }
}
