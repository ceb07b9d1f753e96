//! Evaluates signals (formulas over the columns of a game's row) for a range of consecutive deals,
//! with SIMD.

use std::ops::Range;

use fearless_simd::Simd;

use super::lanes::{Lane, Line, highest};
use super::rows::{ColumnValues, Rows};
use super::signal::{ColumnTransform, Factor, Signal};
use crate::vector::{SLOTS, apart};

pub(super) struct DealWindow<'a> {
    /// One `Rows` for each game of a deal, such as each seating. Each has one row for each deal of
    /// the batch.
    pub games: &'a [Rows],
    /// The range of rows to evaluate formulas on. It must start at a multiple of 64.
    pub rows: Range<usize>,
}

impl ColumnValues<'_> {
    #[inline(always)]
    pub(super) fn highest(self, rows: Range<usize>) -> u32 {
        match self {
            Self::Bytes(bytes) => highest(&bytes[rows]).into(),
            Self::Wide(values) => highest(&values[rows]),
        }
    }
}

impl DealWindow<'_> {
    /// An upper bound on the value of every formula in `signals`, over the rows of this window. The
    /// caller uses it to pick the narrowest integer type that holds the values.
    #[inline(always)]
    pub fn upper_bound<'s>(&self, signals: impl Iterator<Item = &'s Signal>) -> u64 {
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
                    let ColumnTransform::Capped(cap) = reading else {
                        continue;
                    };
                    let known = &mut highest[game * columns + column];
                    if known.is_none() {
                        *known = Some(
                            self.games[game]
                                .column_values(column)
                                .highest(self.rows.clone()),
                        );
                    }
                    product *= u64::from(known.unwrap_or(cap).min(cap));
                }
                sum += product;
            }
            bound = bound.max(sum);
        }
        bound
    }

    /// Writes the value of the formula `signal` in each row to `values`, and pads with 0 after the
    /// last row. Partial sums may wrap around, which is harmless since the final value fits in `T`.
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
                        ([only], 1, 1..) => self.combine_factor_into(only, values, T::plus),
                        (factors, weight, 0) => self.write_product(factors, weight, values),
                        (factors, weight, _) => {
                            self.write_product(factors, weight, spare);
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
    fn write_product<T: Lane>(&self, factors: &[Factor], weight: i32, product: &mut [Line<T>]) {
        // Multiplying by a factor that is 0 or 1 needs only a bit mask. So the product starts from
        // a factor that can exceed 1, if there is one, and is then multiplied by the others.
        let is_count = |factor: &Factor| matches!(factor.reading, ColumnTransform::Capped(_));
        let first = (weight == 1 && !factors.is_empty())
            .then(|| factors.iter().position(is_count).unwrap_or(0));
        match first {
            Some(first) => self.combine_factor_into(&factors[first], product, |_, value| value),
            None => product.fill(Line([T::of(weight as u32); SLOTS])),
        }
        for (_, factor) in factors
            .iter()
            .enumerate()
            .filter(|(index, _)| Some(*index) != first)
        {
            self.combine_factor_into(factor, product, T::times);
        }
    }

    #[inline(always)]
    fn combine_factor_into<T: Lane>(
        &self,
        factor: &Factor,
        values: &mut [Line<T>],
        join: impl Fn(T, T) -> T,
    ) {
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
        match (
            self.games[factor.game].column_values(factor.column),
            factor.reading,
        ) {
            (ColumnValues::Bytes(cells), ColumnTransform::Capped(cap)) => {
                each_cell!(cells, |cell| cell.min(byte(cap)))
            }
            (ColumnValues::Bytes(cells), ColumnTransform::Between(256.., _)) => {
                each_cell!(cells, |_cell| false)
            }
            (ColumnValues::Bytes(cells), ColumnTransform::Between(low, high)) => {
                each_cell!(cells, |cell| (cell.wrapping_sub(byte(low))
                    <= byte(high) - byte(low)));
            }
            (ColumnValues::Wide(cells), ColumnTransform::Capped(cap)) => {
                each_cell!(cells, |cell| cell.min(cap))
            }
            (ColumnValues::Wide(cells), ColumnTransform::Between(low, high)) => {
                each_cell!(cells, |cell| (cell.wrapping_sub(low) <= high - low));
            }
            (_, ColumnTransform::Wide(_)) => unreachable!("wide numbers are counted apart"),
        }
    }
}
