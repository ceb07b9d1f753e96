//! Finds the step of the weights that gains the most wins for a given change in how the learner
//! plays. This is the *natural policy gradient*.
//!
//! A plain gradient crawls here, since inputs such as the score and the round go together. In
//! trials on pig it won 47% to 52% against `hold20`, where this wins 52% to 54%.

use super::scores::{Scorer, dot};

/// Added to each weight's effect on play, so that a weight with hardly any cannot run away.
const DAMPING: f64 = 2e-3;
/// The passes that solve for the step. An exact solution did no better in trials on pig.
const SOLVING_PASSES: usize = 100;

/// What some games say about the weights of one decision.
pub(super) struct Evidence {
    /// For each weight, the sum of its slope times what the player won beyond the usual.
    gains: Vec<f64>,
    outcomes: f64,
    /// For each pair of weights, the sum of the products of their slopes. Only the half below the
    /// diagonal is filled in, with the diagonal.
    overlaps: Vec<f64>,
    players: f64,
}

impl Evidence {
    pub fn new(scorer: &Scorer) -> Self {
        let size = scorer.weights.len();
        Self {
            gains: vec![0.0; size],
            outcomes: 0.0,
            overlaps: vec![0.0; size * size],
            players: 0.0,
        }
    }

    /// Counts a player whose choices had these `slopes`, and who won `surplus` more than usual.
    pub fn add_outcome(&mut self, slopes: &[f64], surplus: f64) {
        self.outcomes += 1.0;
        add_times(&mut self.gains, slopes, surplus);
    }

    /// Counts how far the weights moved one player's choices in the same way.
    pub fn add_overlap(&mut self, slopes: &[f64]) {
        self.players += 1.0;
        for (weight, &slope) in slopes.iter().enumerate() {
            let row = &mut self.overlaps[weight * slopes.len()..][..=weight];
            add_times(row, slopes, slope);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        add_times(&mut self.gains, &other.gains, 1.0);
        add_times(&mut self.overlaps, &other.overlaps, 1.0);
        self.outcomes += other.outcomes;
        self.players += other.players;
    }

    /// The direction in which to move the weights, and the wins that a whole such step should gain.
    /// It solves `overlaps * direction = gains` by the method of Gauss and Seidel.
    pub fn direction(&self) -> (Vec<f64>, f64) {
        let size = self.gains.len();
        let gains = Vec::from_iter(self.gains.iter().map(|gain| gain / self.outcomes));
        let mut matrix = vec![0.0; size * size];
        for row in 0..size {
            for column in 0..=row {
                let overlap = self.overlaps[row * size + column] / self.players;
                matrix[row * size + column] = overlap;
                matrix[column * size + row] = overlap;
            }
            matrix[row * size + row] += DAMPING;
        }
        let mut direction = vec![0.0; size];
        let mut lacking = gains.clone();
        for weight in (0..size).cycle().take(size * SOLVING_PASSES) {
            let row = &matrix[weight * size..][..size];
            let change = lacking[weight] / row[weight];
            direction[weight] += change;
            add_times(&mut lacking, row, -change);
        }
        let gain = dot(&direction, &gains);
        (direction, gain)
    }
}

/// Adds `times` each of `values` to `sums`.
pub(super) fn add_times(sums: &mut [f64], values: &[f64], times: f64) {
    if times != 0.0 {
        for (sum, value) in sums.iter_mut().zip(values) {
            *sum += times * value;
        }
    }
}
