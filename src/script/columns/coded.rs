//! A value that is one of a few numbers. Each game holds a code, and what each code stands for is
//! worked out when compiling, by the plain evaluator's own operators.

use std::sync::Arc;

use super::ops::Op;
use super::registers::{Register, ZERO};
use super::steps::Steps;
use super::truth::Truth;
use crate::script::Binary;
use crate::vector::ByteTable;

/// A table this short takes a single shuffle.
const FEW: usize = 16;

#[derive(Clone)]
pub(super) struct Coded {
    pub code: Register,
    pub values: Arc<[f64]>,
}

impl Coded {
    pub fn new(code: Register, values: impl IntoIterator<Item = f64>) -> Self {
        let values: Arc<[f64]> = values.into_iter().collect();
        let varies = values
            .iter()
            .any(|value| value.to_bits() != values[0].to_bits());
        if varies {
            Self { code, values }
        } else {
            Self::constant(values[0])
        }
    }

    pub fn constant(value: f64) -> Self {
        Self {
            code: ZERO,
            values: [value].into(),
        }
    }

    pub fn as_constant(&self) -> Option<f64> {
        (self.code == ZERO).then(|| self.values[0])
    }

    pub fn has_nan(&self) -> bool {
        self.values.iter().any(|value| value.is_nan())
    }

    pub fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        Self::new(self.code, self.values.iter().copied().map(change))
    }

    /// A function of several values, if no two of them depend on different codes. It takes no step.
    pub fn zip<const N: usize>(parts: [&Self; N], join: impl Fn([f64; N]) -> f64) -> Option<Self> {
        let widest = parts.into_iter().max_by_key(|part| part.values.len())?;
        let value = |code: usize| {
            join(parts.map(|part| part.as_constant().unwrap_or_else(|| part.values[code])))
        };
        let share_a_code = parts
            .iter()
            .all(|part| [ZERO, widest.code].contains(&part.code));
        share_a_code.then(|| Self::new(widest.code, (0..widest.values.len()).map(value)))
    }
}

/// Some numbers in rising order, each once.
pub(super) struct Ranks {
    pub values: Vec<f64>,
}

impl Ranks {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        values.dedup_by_key(|value| value.to_bits());
        Self { values }
    }

    pub fn exact(&self, value: f64) -> usize {
        self.values
            .partition_point(|lower| lower.total_cmp(&value).is_lt())
    }

    /// The rank of the highest number that is within the tolerance of this one.
    pub fn highest_tie(&self, value: f64) -> usize {
        self.values
            .partition_point(|&other| Binary::AtMost.apply(other, value) != 0.0)
            - 1
    }

    /// Whether two numbers that tie with a third always tie with each other.
    pub fn ties_are_groups(&self) -> bool {
        let mut highest_ties = self.values.iter().map(|&value| self.highest_tie(value));
        highest_ties.all(|rank| self.highest_tie(self.values[rank]) == rank)
    }
}

impl Steps {
    /// The byte that `byte` gives for each game's value.
    pub fn look_up(&mut self, coded: &Coded, byte: impl Fn(f64) -> usize) -> Register {
        let bytes: Vec<u8> = coded
            .values
            .iter()
            .map(|&value| byte(value) as u8)
            .collect();
        let is_the_code = bytes
            .iter()
            .enumerate()
            .all(|(code, &byte)| usize::from(byte) == code);
        if is_the_code {
            coded.code
        } else {
            self.add(Op::LookUp(ByteTable::new(bytes).into()), [coded.code])
        }
    }

    /// The same value, with one code for each number.
    fn compact(&mut self, coded: &Coded) -> Coded {
        let ranks = Ranks::of(coded.values.iter().copied());
        if ranks.values.len() == coded.values.len() {
            return coded.clone();
        }
        Coded::new(
            self.look_up(coded, |value| ranks.exact(value)),
            ranks.values,
        )
    }

    /// Arithmetic on two values with different codes, if one code can hold the result.
    pub fn join(&mut self, operator: Binary, a: &Coded, b: &Coded) -> Option<Coded> {
        self.join_codes(operator, a, b, FEW).or_else(|| {
            let (a, b) = (self.compact(a), self.compact(b));
            self.join_codes(operator, &a, &b, ByteTable::MOST)
        })
    }

    /// A sum or difference of evenly spaced numbers follows from that of their codes. Otherwise
    /// each pair of codes needs its own, and there may be `most_pairs`.
    fn join_codes(
        &mut self,
        operator: Binary,
        a: &Coded,
        b: &Coded,
        most_pairs: usize,
    ) -> Option<Coded> {
        let (first, second) = (a.values.len(), b.values.len());
        type CodeOfPair<'a> = &'a dyn Fn(usize, usize) -> usize;
        let layouts: [(Op, usize, CodeOfPair<'_>); 3] = [
            (Op::Pair { times: 1 }, ByteTable::MOST, &|i, j| i + j),
            (
                Op::Difference {
                    plus: second as u8 - 1,
                },
                ByteTable::MOST,
                &|i, j| i + second - 1 - j,
            ),
            (
                Op::Pair {
                    times: second as u8,
                },
                most_pairs,
                &|i, j| i * second + j,
            ),
        ];
        layouts.into_iter().find_map(|(op, most, code)| {
            let mut values = vec![None; most];
            for (i, j) in (0..first).flat_map(|i| (0..second).map(move |j| (i, j))) {
                let value = operator.apply(a.values[i], b.values[j]);
                if values.get_mut(code(i, j))?.get_or_insert(value).to_bits() != value.to_bits() {
                    return None;
                }
            }
            Some(Coded::new(
                self.add(op, [a.code, b.code]),
                values.into_iter().flatten(),
            ))
        })
    }

    /// `a` where `truth` holds and `b` elsewhere, if one code can hold both.
    pub fn select(&mut self, truth: &Truth, a: &Coded, b: &Coded) -> Option<Coded> {
        let is_small = a.values.len() + b.values.len() <= FEW;
        let (a, b) = if is_small {
            (a.clone(), b.clone())
        } else {
            (self.compact(a), self.compact(b))
        };
        let values = [&a.values[..], &b.values].concat();
        let code = self.add(
            Op::SelectCode {
                truth: truth.clone(),
                plus: a.values.len() as u8,
            },
            [a.code, b.code],
        );
        (values.len() <= ByteTable::MOST).then(|| Coded::new(code, values))
    }

    /// Where the value is not 0.
    pub fn truth(&mut self, coded: &Coded) -> Truth {
        let holds = |code: usize| coded.values[code] != 0.0;
        let starts: Vec<usize> = (1..coded.values.len())
            .filter(|&code| holds(code) != holds(code - 1))
            .collect();
        // One run of codes, which may wrap around, needs no table.
        let (low, end) = match (holds(0), &starts[..]) {
            (true, []) => return Truth::ALWAYS,
            (false, []) => return Truth::ALWAYS.negated(),
            (true, &[end]) => (0, end),
            (false, &[low]) => (low, ByteTable::MOST),
            (true, &[end, low]) | (false, &[low, end]) => (low, end),
            _ => {
                return Truth::stored_in(
                    self.look_up(coded, |value| if value == 0.0 { 0 } else { 255 }),
                );
            }
        };
        Truth::within(
            coded.code,
            low as u8,
            (end as u8).wrapping_sub(low as u8 + 1),
        )
    }

    /// Where `a > b`, by their ranks. Neither may be NaN.
    pub fn greater(&mut self, a: &Coded, b: &Coded) -> Truth {
        let ranks = Ranks::of(a.values.iter().copied());
        let least = |b: f64| {
            ranks
                .values
                .partition_point(|&a| Binary::Greater.apply(a, b) == 0.0)
        };
        // A rule that ranks options by `a` makes the same look-up, which then serves both.
        let parts_ties =
            |&b: &f64| least(b) > 0 && ranks.highest_tie(ranks.values[least(b) - 1]) >= least(b);
        let rank = if b.values.iter().any(parts_ties) {
            Ranks::exact
        } else {
            Ranks::highest_tie
        };
        Truth::at_least(self.look_up(a, |a| rank(&ranks, a)), self.look_up(b, least))
    }
}
