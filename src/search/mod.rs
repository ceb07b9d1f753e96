//! Two ways to search when every measurement is noisy: a race among candidates, and an evolution
//! of numbers.
//!
//! Each takes an evaluator and a budget, and knows nothing of what it searches. Budgets are
//! counted in *trials*. A trial is the evaluator's unit of work, such as one game or one deal.

mod evolution;
mod race;
#[cfg(test)]
mod tests;

pub(crate) use evolution::{Evolution, Gene, Generation, POPULATION_SIZE};
pub(crate) use race::{Evaluator, Look, Race, best_of, weighted_mean};
