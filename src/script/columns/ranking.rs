//! Picks, among a rule's eligible options, the first that ties for the best score.

use super::coded::{Coded, Ranks};
use super::compile::{Compiler, Value};
use super::ops::{Contender, Op};
use super::registers::{Register, ZERO};
use super::sums::{Ruler, Sum};
use super::truth::Truth;
use crate::script::Binary;

/// Each option of a rule, and where it meets the rule's condition.
type Eligible = [(usize, Truth)];

impl Compiler<'_> {
    pub(super) fn take_best(&mut self, eligible: &Eligible, scores: &[Value]) {
        let by_number = self
            .by_rank(eligible, scores)
            .or_else(|| self.by_sum(eligible, scores));
        let take = by_number.unwrap_or_else(|| self.by_float(eligible, scores));
        self.steps.add(take, []);
    }

    /// By the place of each score among all that the options can have.
    fn by_rank(&mut self, eligible: &Eligible, scores: &[Value]) -> Option<Op> {
        let scores: Vec<Coded> = scores
            .iter()
            .map(|score| self.coded(score))
            .collect::<Option<_>>()?;
        let ranks = Ranks::of(scores.iter().flat_map(|score| score.values.iter().copied()));
        if ranks.values.len() > 256 || scores.iter().any(Coded::has_nan) {
            return None;
        }
        if ranks.values.len() == 1 {
            return Some(Op::TakeFirst(contenders(eligible, |_| [ZERO; 2])));
        }
        let rank = if ranks.ties_are_groups() {
            Ranks::highest_tie
        } else {
            Ranks::exact
        };
        // Going backwards, nothing is compared with the first option's score, and the last ties
        // with all before it.
        Some(Op::TakeHighestCode(contenders(eligible, |index| {
            [(rank, 0), (Ranks::highest_tie, scores.len() - 1)].map(|(rank, unread)| {
                match index == unread {
                    true => ZERO,
                    false => self
                        .steps
                        .look_up(&scores[index], |score| rank(&ranks, score)),
                }
            })
        })))
    }

    fn by_sum(&mut self, eligible: &Eligible, scores: &[Value]) -> Option<Op> {
        let sums: Vec<Sum> = scores
            .iter()
            .map(|score| self.sum(score))
            .collect::<Option<_>>()?;
        let ruler = Ruler::fit(&sums)?;
        let contenders = contenders(eligible, |index| {
            [self.steps.measure(&sums[index], &ruler, None), ZERO]
        });
        Some(Op::TakeHighestSum {
            contenders,
            margin: ruler.margin(),
        })
    }

    /// NaN ties with nothing.
    fn by_float(&mut self, eligible: &Eligible, scores: &[Value]) -> Op {
        let floats: Vec<Register> = scores.iter().map(|score| self.float(score)).collect();
        let mut best = self.steps.add(Op::Fill(f64::NEG_INFINITY.to_bits()), []);
        for ((option, condition), &score) in eligible.iter().zip(&floats) {
            best = self
                .steps
                .add(Op::RaiseFloat(condition.clone(), *option), [best, score]);
        }
        let mut contenders = contenders(eligible, |_| [ZERO; 2]);
        for (Contender { condition, .. }, &score) in contenders.iter_mut().zip(&floats) {
            let ties = Truth::stored_in(self.steps.add(Op::Compare(Binary::AtMost), [best, score]));
            *condition = self.steps.and([condition.clone(), ties]);
        }
        Op::TakeFirst(contenders)
    }
}

/// `scores` gives the score and the highest tie of each, by its place in the rule.
fn contenders(
    eligible: &Eligible,
    mut scores: impl FnMut(usize) -> [Register; 2],
) -> Vec<Contender> {
    let contender = |(index, (option, condition))| {
        let [score, highest_tie] = scores(index);
        Contender {
            option,
            condition,
            score,
            highest_tie,
        }
    };
    eligible
        .iter()
        .cloned()
        .enumerate()
        .map(contender)
        .collect()
}
