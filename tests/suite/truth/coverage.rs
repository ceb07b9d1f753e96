//! Over many seeds, a 95% interval holds the exact value about 95% of the time, and is no wider
//! than it need be.

use evenodds::{Document, Estimate, Scenario};

use super::{Z95, cases, map, run, strategy, table};
use crate::sandbox::Sandbox;

const SEEDS: u64 = 300;
/// Three standard errors below 95%.
const LEAST_COVERAGE: f64 = 0.912;

struct Runs(Vec<Document>);

impl Runs {
    fn new(scenario: &Scenario, games: u64) -> Self {
        Self(
            (1..=SEEDS)
                .map(|seed| run(&scenario.clone().seed(seed), games))
                .collect(),
        )
    }

    fn mean(&self, metric: &str, of: impl Fn(Estimate) -> f64) -> f64 {
        self.0
            .iter()
            .map(|run| of(run.metric(metric).unwrap()))
            .sum::<f64>()
            / SEEDS as f64
    }

    /// `widest` bounds the mean width, as a multiple of what the scatter between seeds calls for.
    #[track_caller]
    fn cover(&self, metric: &str, exact: f64, widest: f64) {
        let coverage = self.mean(metric, |found| {
            (found.low..=found.high).contains(&exact).into()
        });
        let scatter = self
            .mean(metric, |found| (found.value - exact).powi(2))
            .sqrt();
        let width = self.mean(metric, |found| found.high - found.low) / (2.0 * Z95 * scatter);
        assert!(
            coverage >= LEAST_COVERAGE,
            "{metric} is covered {coverage} of the time"
        );
        assert!(
            width <= widest,
            "the interval of {metric} is {width} times as wide as it need be"
        );
    }
}

#[test]
fn rates_and_means_are_covered() {
    let (runs, exact) = (
        Runs::new(&table("raptor", &["rusher*4"], ""), 200),
        cases::rushers(),
    );
    exact
        .iter()
        .for_each(|(metric, exact)| runs.cover(metric, *exact, 1.15));
    // Only one of four can win, so an interval that took them as independent would be 1.5 times too
    // wide.
    let wins = exact
        .iter()
        .filter(|(metric, _)| metric.starts_with("win_rate"))
        .map(|(_, rate)| rate);
    runs.cover("win_rate.rusher", wins.sum::<f64>() / 4.0, 1.15);
}

/// The start alone decides who reaches the spring and so passes: the games of one deal are copies.
#[test]
fn rotated_runs_are_covered() {
    let sandbox = Sandbox::new();
    let [a, b] = ["a", "b"].map(|name| strategy(&sandbox, name, "raptor", "action = 'collect'"));
    let rules = "start.x=3; map.known=true; squares=1; odds.triple=0; odds.double=0; odds.base=0; \
                 odds.better=100; odds.best=100";
    let scenario = table(
        "raptor",
        &[&a, &b],
        &format!("{}; {rules}", map(&sandbox, "map.txt", ".../..+")),
    );
    let runs = Runs::new(&scenario.rotate(true), 240);
    let exact = [
        ("points", 2.0 / 3.0),
        ("pass_rate", 2.0 / 3.0),
        ("win_rate.seat2", 2.0 / 9.0),
        ("no_winner_rate", 1.0 / 9.0),
    ];
    exact
        .into_iter()
        .for_each(|(metric, exact)| runs.cover(metric, exact, 1.15));
    // It hardly varies, so in 120 deals the term for what was never seen makes its interval 1.15
    // times as wide.
    runs.cover("win_rate.a", 4.0 / 9.0, 1.3);
}

#[test]
fn the_gap_of_a_fair_game_is_covered() {
    let rules = "finish=round; duels=false; path_length=1; difficulty.ace=8";
    let runs = Runs::new(&table("irps", &["straight*4"], rules), 200);
    let coverage = runs.mean("seat_gap", |gap| (gap.low == 0.0).into());
    assert!(
        (LEAST_COVERAGE..0.995).contains(&coverage),
        "0 is covered {coverage} of the time"
    );
    runs.cover("win_rate.seat4", 0.25, 1.15);
}

/// A lone player who rolls one turn in ten and then leaves has a geometric length.
#[test]
fn percentiles_are_covered() {
    let sandbox = Sandbox::new();
    let dawdler = strategy(&sandbox, "dawdler", "raptor", "roll = 'random < 0.1'");
    let runs = Runs::new(&table("raptor", &[&dawdler], "squares=1"), 120);
    runs.cover("rounds", 10.0, 1.15);
    for (metric, share) in [("rounds.p50", 0.5_f64), ("rounds.p90", 0.9)] {
        // Whole rounds and whole ranks both widen an interval from order statistics.
        runs.cover(metric, ((1.0 - share).ln() / 0.9_f64.ln()).ceil(), 1.5);
    }
}
