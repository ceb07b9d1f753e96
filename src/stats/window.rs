//! The values of signals over a run of deals.

use std::ops::Range;

use fearless_simd::Simd;

use super::lanes::{Lane, Line, highest};
use super::rows::{Cells, Rows};
use super::signal::{Factor, Reading, Signal};
use crate::vector::{SLOTS, apart};

pub(super) struct Window<'a> {
    /// The rows of each game of a deal.
    pub games: &'a [Rows],
    /// The rows that are worked on. The first is a multiple of 64.
    pub rows: Range<usize>,
}

impl Cells<'_> {
    #[inline(always)]
    pub(super) fn highest(self, rows: Range<usize>) -> u32 {
        match self {
            Self::Bytes(bytes) => highest(&bytes[rows]).into(),
            Self::Wide(values) => highest(&values[rows]),
        }
    }
}

impl Window<'_> {
    /// A number that none of the signals exceeds in any of the rows.
    #[inline(always)]
    pub fn bound<'s>(&self, signals: impl Iterator<Item = &'s Signal>) -> u64 {
        let columns = self.games.iter().map(Rows::columns).max().unwrap_or(0);
        let mut highest = vec![None; self.games.len() * columns];
        let mut bound = 0;
        for signal in signals {
            let mut sum = 0;
            for term in signal.terms.iter().filter(|term| term.weight > 0) {
                let mut product = term.weight as u64;
                for &Factor {
                    game,
                    column,
                    reading,
                } in &term.factors
                {
                    let Reading::Capped(cap) = reading else {
                        continue;
                    };
                    let known = &mut highest[game * columns + column];
                    if known.is_none() {
                        *known = Some(self.games[game].cells(column).highest(self.rows.clone()));
                    }
                    product *= u64::from(known.unwrap_or(cap).min(cap));
                }
                sum += product;
            }
            bound = bound.max(sum);
        }
        bound
    }

    /// Writes the signal's value in each row to `values`, and 0 past the last row. Sums may wrap on
    /// the way, since the result is known to fit.
    #[inline(always)]
    pub fn evaluate<S: Simd, T: Lane>(
        &self,
        simd: S,
        signal: &Signal,
        values: &mut [Line<T>],
        spare: &mut [Line<T>],
    ) {
        apart(
            simd,
            #[inline(always)]
            || {
                if signal.terms.is_empty() {
                    values.fill(Line::ZERO);
                }
                for (index, term) in signal.terms.iter().enumerate() {
                    match (&term.factors[..], term.weight, index) {
                        ([only], 1, 1..) => self.read(only, values, T::plus),
                        (factors, weight, 0) => self.multiply(factors, weight, values),
                        (factors, weight, _) => {
                            self.multiply(factors, weight, spare);
                            values
                                .iter_mut()
                                .zip(&*spare)
                                .for_each(|(sums, term)| sums.update(&term.0, T::plus));
                        }
                    }
                }
                bytemuck::cast_slice_mut(values)[self.rows.len()..].fill(T::ZERO);
            },
        );
    }

    #[inline(always)]
    fn multiply<T: Lane>(&self, factors: &[Factor], weight: i32, product: &mut [Line<T>]) {
        // Multiplying by 0 or 1 takes only a mask, so a factor that can be larger is read first.
        let is_count = |factor: &Factor| matches!(factor.reading, Reading::Capped(_));
        let first = (weight == 1 && !factors.is_empty())
            .then(|| factors.iter().position(is_count).unwrap_or(0));
        match first {
            Some(first) => self.read(&factors[first], product, |_, value| value),
            None => product.fill(Line([T::of(weight as u32); SLOTS])),
        }
        for (_, factor) in factors
            .iter()
            .enumerate()
            .filter(|(index, _)| Some(*index) != first)
        {
            self.read(factor, product, T::times);
        }
    }

    #[inline(always)]
    fn read<T: Lane>(&self, factor: &Factor, values: &mut [Line<T>], join: impl Fn(T, T) -> T) {
        macro_rules! each_cell {
            ($cells:ident, |$cell:ident| $value:expr) => {
                for (line, cells) in values
                    .iter_mut()
                    .zip($cells[self.rows.start..].as_chunks().0)
                {
                    line.update(cells, |own, $cell| join(own, T::of($value.into())));
                }
            };
        }
        let byte = |number: u32| number.min(255) as u8;
        match (self.games[factor.game].cells(factor.column), factor.reading) {
            (Cells::Bytes(cells), Reading::Capped(cap)) => {
                each_cell!(cells, |cell| cell.min(byte(cap)))
            }
            (Cells::Bytes(cells), Reading::Between(256.., _)) => each_cell!(cells, |_cell| false),
            (Cells::Bytes(cells), Reading::Between(low, high)) => {
                each_cell!(cells, |cell| (cell.wrapping_sub(byte(low))
                    <= byte(high) - byte(low)));
            }
            (Cells::Wide(cells), Reading::Capped(cap)) => each_cell!(cells, |cell| cell.min(cap)),
            (Cells::Wide(cells), Reading::Between(low, high)) => {
                each_cell!(cells, |cell| (cell.wrapping_sub(low) <= high - low));
            }
        }
    }
}
