//! Sums the numbers that may be negative, large or fractions, such as a game file's scores.

use std::collections::BTreeMap;

use super::groups::ExactSum;
use super::plan::Plan;
use super::rows::{ColumnValues, Rows, Wide};
use super::signal::{ColumnTransform, Factor, Signal};
use super::tally::Tally;

impl Tally {
    /// Makes the sums and the sums of products that involve a signal with a wide number in it.
    pub(super) fn count_wide(&mut self, plan: &Plan, games: &[Rows]) {
        if !plan.signals.keys().any(Signal::is_wide) {
            return;
        }
        let mut signals: Vec<&Signal> = plan.signals.keys().collect();
        signals.sort_by_key(|&signal| plan.signals[signal]);
        self.wide_sums = vec![ExactSum::default(); plan.signals.len()];
        self.wide_products = vec![ExactSum::default(); plan.products.len()];
        // A wide signal's product with itself is always in the plan, so this loop meets each one.
        let mut values = BTreeMap::new();
        for (&(a, b), &index) in &plan.products {
            if !signals[a].is_wide() && !signals[b].is_wide() {
                continue;
            }
            for signal in [a, b] {
                values
                    .entry(signal)
                    .or_insert_with(|| values_by_deal(signals[signal], games));
            }
            let products = values[&a].iter().zip(&values[&b]).map(|(a, b)| a * b);
            self.wide_products[index].add_all(products);
            if a == b {
                self.wide_sums[a].add_all(values[&a].iter().copied());
            }
        }
    }
}

fn values_by_deal(signal: &Signal, games: &[Rows]) -> Vec<f64> {
    let deals = games[0].len();
    let mut sums = vec![0.0; deals];
    let mut products = vec![0.0; deals];
    for term in &signal.terms {
        products.fill(term.weight.into());
        for factor in &term.factors {
            multiply_by(factor, &games[factor.game], &mut products);
        }
        for (sum, product) in sums.iter_mut().zip(&products) {
            *sum += product;
        }
    }
    sums
}

fn multiply_by(factor: &Factor, rows: &Rows, products: &mut [f64]) {
    // Most whole numbers are small and not negative, and a loop over bytes alone is vectorised.
    if factor.reading == ColumnTransform::Wide(Wide::Whole)
        && let ColumnValues::Bytes(low) = rows.column_values(factor.column)
        && rows.column_values(factor.column + 1).highest(0..rows.len()) == 0
    {
        for (product, &value) in products.iter_mut().zip(low) {
            *product *= f64::from(value);
        }
        return;
    }
    for (row, product) in products.iter_mut().enumerate() {
        *product *= factor.value(rows, row);
    }
}
