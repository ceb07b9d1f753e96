//! Picks, among a rule's eligible options, the first that ties for the best score.

use super::coded::{Coded, distinct};
use super::compile::{Compiler, Value};
use super::steps::{Contender, Op, Register, TRUE, ZERO};
use super::sums::{Ruler, Sum};
use crate::script::Binary;

/// Each option of a rule, and where it meets the rule's condition.
type Eligible = [(usize, Register)];

impl Compiler<'_> {
    pub(super) fn take_best(&mut self, eligible: &Eligible, scores: &[Value]) {
        let by_rank = self.by_rank(eligible, scores);
        if by_rank.is_some() || self.take_by_sum(eligible, scores).is_none() {
            let ties = by_rank.unwrap_or_else(|| self.by_float(eligible, scores));
            for (&(option, condition), ties) in eligible.iter().zip(ties) {
                self.steps.add(Op::Take(option), [condition, ties]);
            }
        }
    }

    /// Where each option ties for the best, by the place of its score among all that the options can have.
    fn by_rank(&mut self, eligible: &Eligible, scores: &[Value]) -> Option<Vec<Register>> {
        let scores: Vec<Coded> = scores.iter().map(|score| self.coded(score)).collect::<Option<_>>()?;
        let all = distinct(scores.iter().flat_map(|score| score.values.iter().copied()));
        if all.len() > 256 || scores.iter().any(Coded::has_nan) {
            return None;
        }
        if all.len() == 1 {
            return Some(vec![TRUE; scores.len()]);
        }
        let rank = |score: f64| all.partition_point(|lower| lower.total_cmp(&score).is_lt());
        let ranks: Vec<Register> = scores.iter().map(|score| self.steps.look_up(score, rank)).collect();
        let best = self.highest(Op::RaiseCode, ZERO, eligible, &ranks);
        let highest_tie = |score: f64| all.partition_point(|&other| Binary::AtMost.apply(other, score) != 0.0) - 1;
        // Some option ties for the best, so the last needs no test.
        let ties = scores[..scores.len() - 1].iter().map(|score| {
            let reach = self.steps.look_up(score, highest_tie);
            self.steps.add(Op::AtLeast { is_negated: false }, [reach, best])
        });
        Some(ties.chain([TRUE]).collect())
    }

    fn take_by_sum(&mut self, eligible: &Eligible, scores: &[Value]) -> Option<Register> {
        let sums: Vec<Sum> = scores.iter().map(|score| self.sum(score)).collect::<Option<_>>()?;
        let ruler = Ruler::fit(&sums)?;
        let contender =
            |(&(option, condition), sum)| Contender { option, condition, sum: self.steps.measure(sum, &ruler) };
        let contenders = eligible.iter().zip(&sums).map(contender).collect();
        Some(self.steps.add(Op::TakeHighest { contenders, margin: ruler.margin() }, []))
    }

    /// NaN ties with nothing.
    fn by_float(&mut self, eligible: &Eligible, scores: &[Value]) -> Vec<Register> {
        let floats: Vec<Register> = scores.iter().map(|score| self.float(score)).collect();
        let lowest = self.steps.add(Op::Fill(f64::NEG_INFINITY.to_bits()), []);
        let best = self.highest(Op::RaiseFloat, lowest, eligible, &floats);
        floats.iter().map(|&score| self.steps.add(Op::Compare(Binary::AtMost), [best, score])).collect()
    }

    fn highest(
        &mut self,
        raise: fn(usize) -> Op,
        lowest: Register,
        eligible: &Eligible,
        scores: &[Register],
    ) -> Register {
        let options = eligible.iter().zip(scores);
        options.fold(lowest, |best, (&(option, condition), &score)| {
            self.steps.add(raise(option), [best, score, condition])
        })
    }
}
