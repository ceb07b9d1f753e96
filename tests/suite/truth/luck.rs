//! The luck of whole games: neighbours are unrelated, rare events are as rare as they should be,
//! and variants share it.

use super::{TOLERANCE, Z95, assert_agrees, logged, run, table};
use crate::sandbox::Sandbox;

#[test]
fn neighbouring_games_have_unrelated_outcomes() {
    for line in [
        "irps",
        "raptor --players rusher*4",
        "raptor --set map.width=10 --set map.height=8",
    ] {
        let (_, games) = logged(&Sandbox::new(), &format!("{line} --games 30k"));
        for column in ["rounds", "winner"] {
            let values: Vec<f64> = games.iter().map(|game| game.number(column)).collect();
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            let product = |apart| {
                values
                    .iter()
                    .zip(&values[apart..])
                    .map(|(a, b)| (a - mean) * (b - mean))
                    .sum::<f64>()
            };
            for apart in [1, 2, 3, 4, 7, 8, 16, 32, 64] {
                let correlation = product(apart) / product(0);
                let errors = correlation.abs() * (values.len() as f64).sqrt();
                assert!(
                    errors < TOLERANCE,
                    "{line}: {column} of games {apart} apart correlate by {correlation}"
                );
            }
        }
    }
}

/// A byte of luck cannot settle it, so every one of these wins comes from a refined roll.
#[test]
fn an_ace_on_four_dice_takes_1296_tries() {
    let sets = "board=['2H AH', '2H AH', '2H AH', '2H AH']; characters=['3B 2B 1B']; base_dice=4; \
                retry_dice=0; difficulty.2=4; difficulty.ace=24; auto_advance=200; \
                max_rounds=100000";
    let result = run(&table("irps", &["straight"], sets), 300_000);
    assert_agrees(&result, "rounds", 1.0 + 1296.0, "");
    let rounds = result.metric("rounds").unwrap();
    assert!(
        TOLERANCE * (rounds.high - rounds.value) / Z95 < 0.01 * 1296.0,
        "a bias of 1% would not show"
    );
}

#[test]
fn a_diff_is_far_sharper_than_two_separate_runs() {
    let sandbox = Sandbox::new();
    for (game, change) in [("irps", "difficulty.ace=23"), ("raptor", "odds.better=91")] {
        let width = |figure: &serde_json::Value| {
            figure["high"].as_f64().unwrap() - figure["low"].as_f64().unwrap()
        };
        let alone = width(&sandbox.json(&format!("run {game} --games 10k"))["metrics"]["rounds"]);
        let paired = width(
            &sandbox.json(&format!("diff {game} --with {change} --games 10k"))["metrics"]["rounds"],
        );
        assert!(
            paired < 0.5 * 2_f64.sqrt() * alone,
            "{game}: {paired} against {alone} for one run"
        );
    }
}
