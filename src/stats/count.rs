//! Folds rows into a tally, a few hundred units at a time.
//!
//! The loops run over arrays of a fixed size so that the compiler vectorises them, in 16-bit lanes
//! whenever the values allow.

use std::collections::BTreeSet;

use fearless_simd::Level;

use super::plan::Plan;
use super::rows::Rows;
use super::signal::{Factor, Reading, Signal};
use super::tally::Tally;
use crate::vector::with_simd;

const CHUNK: usize = 512;
/// A chunk's sum of products of values up to this fits 31 bits.
const NARROW: u64 = 2047;
/// Up to this many cells, trying each is quicker than finding out which came up.
const FEW_CELLS: u32 = 32;

impl Tally {
    /// Counts the units from `first_unit` on. `games` holds the rows of each game of the unit.
    pub fn of(plan: &Plan, games: &[Rows], first_unit: u64, level: Level) -> Self {
        let mut tally = Self::new(plan);
        tally.units = games[0].len() as u64;
        with_simd!(level, _simd => tally.count(plan, games, first_unit));
        tally
    }

    #[inline(always)]
    fn count(&mut self, plan: &Plan, games: &[Rows], first_unit: u64) {
        let columns = Columns::new(plan, games);
        if plan.all_signals().all(|signal| columns.bound(signal) <= NARROW) {
            self.count_in::<i16>(plan, &columns, first_unit);
        } else {
            self.count_in::<i32>(plan, &columns, first_unit);
        }
        for (counts, (column, among)) in self.histograms.iter_mut().zip(&plan.histograms) {
            for values in games[among.clone()].iter().map(|rows| rows.column(*column)) {
                counts.resize(counts.len().max(highest(values) as usize + 1), 0);
                values.iter().for_each(|&value| counts[value as usize] += 1);
            }
        }
    }

    #[inline(always)]
    fn count_in<T: Lane>(&mut self, plan: &Plan, columns: &Columns<'_>, first_unit: u64) {
        let most_cells = plan.breakdowns.iter().map(|breakdown| breakdown.cells.len()).max().unwrap_or(0);
        let mut values = vec![Chunk::<T>::ZERO; plan.signals.len().max(most_cells).max(1)];
        let units = self.units as usize;
        for start in (0..units).step_by(CHUNK) {
            let window = Window { columns, start, len: CHUNK.min(units - start) };
            for (signal, &place) in &plan.signals {
                window.evaluate(signal, &mut values[place]);
                self.sums[place] += u128::from(T::sum(&values[place]));
            }
            for (&(a, b), &place) in &plan.products {
                self.products[place] += u128::from(T::dot(&values[a], &values[b]));
            }
            for (index, breakdown) in plan.breakdowns.iter().enumerate() {
                let players = &mut values[..breakdown.cells.len()];
                for (signal, cells) in breakdown.cells.iter().zip(players.iter_mut()) {
                    window.evaluate(signal, cells);
                }
                self.count_cells(index, players);
            }
            for (index, (example, signals)) in plan.examples.iter().enumerate() {
                for (repeat, signal) in signals.iter().enumerate() {
                    window.evaluate(signal, &mut values[0]);
                    let seen = &values[0].0[..window.len];
                    let best = if example.lowest { lowest(seen) } else { highest(seen) };
                    let score = i64::from(best.get()) * if example.lowest { -1 } else { 1 };
                    if score != 0 && self.examples[index].is_none_or(|(known, _)| score >= known) {
                        let unit =
                            first_unit + (start + seen.iter().position(|&value| value == best).unwrap_or(0)) as u64;
                        self.offer_example(index, score, unit * signals.len() as u64 + repeat as u64);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn count_cells<T: Lane>(&mut self, breakdown: usize, players: &[Chunk<T>]) {
        let mut last = 0;
        for cells in players {
            last = last.max(highest(&cells.0).get());
        }
        let cells: Vec<u32> = if last <= FEW_CELLS {
            (1..=last).collect()
        } else {
            let seen = players.iter().flat_map(|cells| cells.0).map(T::get).filter(|&cell| cell != 0);
            if last <= 8 * FEW_CELLS {
                distinct(seen, last)
            } else {
                seen.collect::<BTreeSet<_>>().into_iter().collect()
            }
        };
        for cell in cells {
            let mut counts = Chunk::<T>::ZERO;
            for cells in players {
                counts.update(cells, |count, value| count.plus(T::of((value == T::of(cell)).into())));
            }
            let sum = T::sum(&counts);
            if sum > 0 {
                let sums = self.breakdowns[breakdown].entry(cell).or_default();
                *sums = [sums[0] + u128::from(sum), sums[1] + u128::from(T::dot(&counts, &counts))];
            }
        }
    }
}

fn distinct(values: impl Iterator<Item = u32>, last: u32) -> Vec<u32> {
    let mut is_seen = vec![false; last as usize + 1];
    values.for_each(|value| is_seen[value as usize] = true);
    (1..=last).filter(|&value| is_seen[value as usize]).collect()
}

impl Plan {
    fn all_signals(&self) -> impl Iterator<Item = &Signal> {
        let cells = self.breakdowns.iter().flat_map(|breakdown| &breakdown.cells);
        self.signals.keys().chain(cells).chain(self.examples.iter().flat_map(|(_, signals)| signals))
    }
}

/// The rows of a batch, with the highest value of each column that is read as a number.
struct Columns<'a> {
    games: &'a [Rows],
    highest: Vec<Vec<Option<u32>>>,
}

impl<'a> Columns<'a> {
    #[inline(always)]
    fn new(plan: &Plan, games: &'a [Rows]) -> Self {
        let mut known: Vec<Vec<Option<u32>>> = games.iter().map(|rows| vec![None; rows.columns().count()]).collect();
        let factors: Vec<&Factor> =
            plan.all_signals().flat_map(|signal| &signal.terms).flat_map(|term| &term.factors).collect();
        for &Factor { game, column, reading } in factors {
            if matches!(reading, Reading::Capped(_)) && known[game][column].is_none() {
                known[game][column] = Some(highest(games[game].column(column)));
            }
        }
        Self { games, highest: known }
    }

    /// No unit of the batch has a higher value of `signal`.
    fn bound(&self, signal: &Signal) -> u64 {
        let bound = |factor: &Factor| match factor.reading {
            Reading::Capped(cap) => {
                self.highest[factor.game][factor.column].map_or(cap, |highest| highest.min(cap)).into()
            }
            Reading::Between(..) => 1u64,
        };
        signal
            .terms
            .iter()
            .map(|term| term.weight.max(0) as u64 * term.factors.iter().map(bound).product::<u64>())
            .sum()
    }
}

/// The units of one chunk.
struct Window<'a> {
    columns: &'a Columns<'a>,
    start: usize,
    len: usize,
}

impl Window<'_> {
    /// Sums may wrap on the way, since the result is known to fit. Lanes past the last unit are 0.
    #[inline(always)]
    fn evaluate<T: Lane>(&self, signal: &Signal, values: &mut Chunk<T>) {
        if signal.terms.is_empty() || self.len < CHUNK {
            *values = Chunk::ZERO;
        }
        for (index, term) in signal.terms.iter().enumerate() {
            let weight = T::of(term.weight as u32);
            match (&term.factors[..], index) {
                ([only], 0) => self.read(only, values, |_, value| value.times(weight)),
                ([only], _) => self.read(only, values, |sum, value| sum.plus(value.times(weight))),
                (factors, _) => {
                    let mut product = Chunk([weight; CHUNK]);
                    product.0[self.len..].fill(T::ZERO);
                    for factor in factors {
                        self.read(factor, &mut product, T::times);
                    }
                    values.update(&product, |sum, value| if index == 0 { value } else { sum.plus(value) });
                }
            }
        }
    }

    #[inline(always)]
    fn read<T: Lane>(&self, factor: &Factor, values: &mut Chunk<T>, join: impl Fn(T, T) -> T) {
        let column = &self.columns.games[factor.game].column(factor.column)[self.start..][..self.len];
        let cells = values.0.iter_mut().zip(column);
        match factor.reading {
            Reading::Capped(cap) => cells.for_each(|(value, &cell)| *value = join(*value, T::of(cell.min(cap)))),
            Reading::Between(low, high) => {
                cells.for_each(|(value, &cell)| {
                    *value = join(*value, T::of((cell.wrapping_sub(low) <= high - low).into()))
                });
            }
        }
    }
}

#[derive(Clone)]
#[repr(align(64))]
struct Chunk<T>([T; CHUNK]);

impl<T: Lane> Chunk<T> {
    const ZERO: Self = Self([T::ZERO; CHUNK]);

    #[inline(always)]
    fn update(&mut self, other: &Self, join: impl Fn(T, T) -> T) {
        self.0.iter_mut().zip(&other.0).for_each(|(value, &other)| *value = join(*value, other));
    }
}

#[inline(always)]
fn highest<T: Copy + Ord>(values: &[T]) -> T {
    values.iter().fold(values[0], |highest, &value| highest.max(value))
}

#[inline(always)]
fn lowest<T: Copy + Ord>(values: &[T]) -> T {
    values.iter().fold(values[0], |lowest, &value| lowest.min(value))
}

trait Lane: Copy + Ord {
    const ZERO: Self;
    fn of(value: u32) -> Self;
    fn get(self) -> u32;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn sum(values: &Chunk<Self>) -> u64;
    fn dot(a: &Chunk<Self>, b: &Chunk<Self>) -> u64;
}

macro_rules! lane {
    ($lane:ty, $wide:ty) => {
        impl Lane for $lane {
            const ZERO: Self = 0;

            #[inline(always)]
            fn of(value: u32) -> Self {
                value as Self
            }

            #[inline(always)]
            fn get(self) -> u32 {
                self as u32
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            #[inline(always)]
            fn sum(values: &Chunk<Self>) -> u64 {
                values.0.iter().fold(0, |sum: $wide, &value| sum.wrapping_add(value.into())) as u64
            }

            #[inline(always)]
            fn dot(a: &Chunk<Self>, b: &Chunk<Self>) -> u64 {
                a.0.iter()
                    .zip(&b.0)
                    .fold(0, |sum: $wide, (&a, &b)| sum.wrapping_add(<$wide>::from(a) * <$wide>::from(b)))
                    as u64
            }
        }
    };
}

lane!(i16, i32);
lane!(i32, i64);
