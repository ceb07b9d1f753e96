//! How the learner scores the options of one decision.
//!
//! A score is made of *sums*, each a constant plus weighted inputs. In a choice, an option's score
//! is the total of each of its own numbers times a sum, which says what that number is worth now.
//! In a yes/no decision, the score for yes is one sum plus several *bends*: sums that count only
//! while they are above 0, and that are added and subtracted in turn.

use crate::model::{DecisionPoint, Observation};

/// The bends of a yes/no decision. In trials on pig, four won 52.7% against `hold20`, and six
/// 53.1%.
const BENDS: usize = 6;
/// What an option's name is worth depends on the state of the game only if that takes at most this
/// many weights. The time of a step of training grows with the square of the weights.
const MOST_WEIGHTS_FOR_NAMES: usize = 100;
/// The numbers of an option are multiplied by each other only if it has at most this many.
const MOST_NUMBERS_TO_MULTIPLY: usize = 5;

/// A number that the learner reads.
#[derive(Clone)]
pub(super) struct Input {
    /// As a strategy file writes it.
    pub name: String,
    /// Its index among the game's features, or `None` for the round.
    pub feature: Option<usize>,
    pub is_truth: bool,
    /// Its mean and standard deviation in the pilot run, by which it is scaled.
    pub mean: f64,
    pub spread: f64,
}

/// What a sum is multiplied by, or how else it counts.
#[derive(Clone, Copy)]
pub(super) enum Factor {
    One,
    /// The sum counts with this sign while it is above 0.
    Bend(f64),
    /// The input with this index, which is a number of the option.
    Number(usize),
    /// 1 if the option has the name with this index, and otherwise 0.
    Name(usize),
}

#[derive(Clone)]
pub(super) struct Sum {
    pub factor: Factor,
    /// It has this many of the first inputs.
    pub inputs: usize,
    /// The index of its constant among the weights. The weights of its inputs follow.
    pub first_weight: usize,
}

#[derive(Clone, Default)]
pub(super) struct Scorer {
    /// First those that describe the state of the game, and then those of an option.
    pub inputs: Vec<Input>,
    pub state_inputs: usize,
    /// There are none if the pilot run never met the decision.
    pub sums: Vec<Sum>,
    pub weights: Vec<f64>,
    /// How many options the decision offered on average.
    pub mean_options: f64,
}

impl Input {
    pub fn read(&self, seen: &dyn Observation, point: &DecisionPoint, option: usize) -> f64 {
        match self.feature {
            Some(feature) => seen.feature(feature, option),
            None => point.round.into(),
        }
    }
}

impl Scorer {
    pub fn for_yes_or_no(inputs: Vec<Input>) -> Self {
        let count = inputs.len();
        let mut scorer = Self {
            inputs,
            state_inputs: count,
            ..Self::default()
        };
        scorer.add_sum(Factor::One, count);
        for bend in (0..BENDS).filter(|_| count > 0) {
            let sign = if bend % 2 == 0 { 1.0 } else { -1.0 };
            scorer.add_sum(Factor::Bend(sign), count);
        }
        scorer
    }

    /// `names` has the indexes of the names that get a worth of their own.
    pub fn for_choice(of_state: Vec<Input>, of_option: Vec<Input>, names: &[usize]) -> Self {
        let state_inputs = of_state.len();
        let multiplies_numbers = of_option.len() <= MOST_NUMBERS_TO_MULTIPLY;
        let mut scorer = Self {
            inputs: [of_state, of_option].concat(),
            state_inputs,
            ..Self::default()
        };
        for input in state_inputs..scorer.inputs.len() {
            let inputs = if multiplies_numbers {
                input + 1
            } else {
                state_inputs
            };
            scorer.add_sum(Factor::Number(input), inputs);
        }
        let are_few = names.len() * (1 + state_inputs) <= MOST_WEIGHTS_FOR_NAMES;
        for &name in names {
            scorer.add_sum(Factor::Name(name), if are_few { state_inputs } else { 0 });
        }
        scorer
    }

    fn add_sum(&mut self, factor: Factor, inputs: usize) {
        let first_weight = self.weights.len();
        self.weights.resize(first_weight + 1 + inputs, 0.0);
        self.sums.push(Sum {
            factor,
            inputs,
            first_weight,
        });
    }

    /// The constant of `sum`, and then the weights of its inputs.
    pub fn weights_of(&self, sum: &Sum) -> &[f64] {
        &self.weights[sum.first_weight..][..=sum.inputs]
    }

    /// The score of an option with the `scaled` inputs and the name with the index `name`. What
    /// each sum was multiplied by is appended to `factors`.
    pub fn score(&self, scaled: &[f64], name: usize, factors: &mut Vec<f64>) -> f64 {
        let mut score = 0.0;
        for sum in &self.sums {
            if matches!(sum.factor, Factor::Name(own) if own != name) {
                factors.push(0.0);
                continue;
            }
            let weights = self.weights_of(sum);
            let mut value = weights[0];
            for (weight, input) in weights[1..].iter().zip(scaled) {
                value += weight * input;
            }
            let factor = match sum.factor {
                Factor::One | Factor::Name(_) => 1.0,
                Factor::Bend(sign) if value > 0.0 => sign,
                Factor::Bend(_) => 0.0,
                Factor::Number(input) => scaled[input],
            };
            factors.push(factor);
            score += factor * value;
        }
        score
    }

    /// Adds `times` the slope of an option's score by each weight to `slopes`. `factors` are those
    /// that [`Self::score`] gave for the `scaled` inputs.
    pub fn add_slopes(&self, scaled: &[f64], factors: &[f64], times: f64, slopes: &mut [f64]) {
        for (sum, &factor) in self.sums.iter().zip(factors) {
            if factor == 0.0 {
                continue;
            }
            let own = &mut slopes[sum.first_weight..][..=sum.inputs];
            own[0] += times * factor;
            for (slope, input) in own[1..].iter_mut().zip(scaled) {
                *slope += times * factor * input;
            }
        }
    }
}

pub(super) fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}
