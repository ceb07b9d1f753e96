//! `compare` and `train` seat the players themselves, so they leave out what a scenario says about
//! who sits where.

use crate::scenario::{Scenario, seat_number};

/// The scenario without the parameters of single seats, and without the keys of `across` that only
/// say who plays or set such a parameter. Also returns a warning for each thing that is left out.
pub(super) fn without_seating(scenario: &Scenario, command: &str) -> (Scenario, Vec<String>) {
    let mut plain = scenario.without_seat_params();
    let mut left_out = Vec::new();
    for key in scenario.seat_params() {
        left_out.push(format!("`{key}` is left out"));
    }
    plain.across.retain(|across| {
        let key = across.values.key();
        let owner = key.split('.').next().unwrap_or(key);
        let is_for_one_seat = scenario.is_param_key(key) && seat_number(owner).is_some();
        if is_for_one_seat || (across.seats_strategies() && key != "players") {
            left_out.push(format!("`{}` is left out of `across`", across.values));
            return false;
        }
        if across.seats_strategies() {
            left_out.push(format!("only the sizes of `{}` count", across.values));
        }
        true
    });
    let warnings = left_out
        .iter()
        .map(|what| format!("{what}: `{command}` seats the players itself"));
    (plain, warnings.collect())
}
