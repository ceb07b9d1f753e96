//! Folds rows into a tally, a few thousand units at a time, in the narrowest lanes that their values allow.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fearless_simd::{Level, Simd};

use super::lanes::{Lane, Line, highest, lowest};
use super::plan::Plan;
use super::rows::{Cells, Rows};
use super::signal::{Groups, Signal};
use super::tally::Tally;
use super::window::Window;
use crate::vector::{CacheLine, SLOTS, with_simd};

/// The bytes of one signal's values at a time. Those of a few signals then fit the first-level cache.
const CHUNK: usize = 2048;
/// The lines whose counts stay in registers while each player's cells go by.
const TOGETHER: usize = 4;
/// Up to this many values, trying each is quicker than finding out which came up.
const FEW_VALUES: u32 = 32;

impl Tally {
    /// Counts the units from `first_unit` on. `games` holds the rows of each game of the unit.
    pub fn of(plan: &Plan, games: &[Rows], first_unit: u64, level: Level) -> Self {
        if plan.strata <= 1 {
            return Self::of_units(plan, games, Numbering { first: first_unit, step: 1 }, level);
        }
        let (mut whole, step) = (Self::new(plan), plan.strata as u64);
        for stratum in 0..step {
            let start = (stratum + step - first_unit % step) % step;
            let own: Vec<Rows> = games.iter().map(|rows| rows.every(start as usize, plan.strata)).collect();
            let tally = Self::of_units(plan, &own, Numbering { first: first_unit + start, step }, level);
            whole.merge(&tally);
            whole.strata.push(tally);
        }
        whole
    }

    fn of_units(plan: &Plan, games: &[Rows], numbering: Numbering, level: Level) -> Self {
        let mut tally = Self::new(plan);
        tally.units = games[0].len() as u64;
        if tally.units > 0 {
            with_simd!(level, simd => tally.count(simd, plan, games, numbering));
        }
        tally
    }

    #[inline(always)]
    fn count<S: Simd>(&mut self, simd: S, plan: &Plan, games: &[Rows], numbering: Numbering) {
        // Only a signal that is in a product has to be kept, each in a place of its own.
        let (mut kept_at, mut kept) = (vec![None; plan.signals.len()], 0..);
        for &(a, b) in plan.products.keys() {
            [a, b].into_iter().for_each(|signal| kept_at[signal] = kept_at[signal].or_else(|| kept.next()));
        }
        let most_cells = plan.crosstabs.iter().map(|crosstab| crosstab.cells.len()).max().unwrap_or(0);
        let mut memory = vec![CacheLine([0; SLOTS]); (2 + kept.start.max(most_cells)) * CHUNK / SLOTS];
        let mut counter = Counter { simd, tally: self, plan, kept_at: &kept_at, numbering };
        for start in (0..games[0].len()).step_by(CHUNK) {
            let units = start..games[0].len().min(start + CHUNK);
            match (Window { games, units: units.clone() }).bound(plan.all_signals()) {
                most if most <= u8::MOST => counter.count::<u8>(games, units, &mut memory),
                most if most <= i16::MOST => counter.count::<i16>(games, units, &mut memory),
                _ => counter.count::<i32>(games, units, &mut memory),
            }
        }
        for (counts, (column, among)) in self.histograms.iter_mut().zip(&plan.histograms) {
            for rows in &games[among.clone()] {
                count_values(rows, *column, counts);
            }
        }
    }
}

struct Counter<'a, S: Simd> {
    simd: S,
    tally: &'a mut Tally,
    plan: &'a Plan,
    /// By signal: where its values are kept, if they are.
    kept_at: &'a [Option<usize>],
    numbering: Numbering,
}

/// The unit of the first row, and how many units further each next one is.
#[derive(Clone, Copy)]
struct Numbering {
    first: u64,
    step: u64,
}

impl Numbering {
    fn unit(self, row: usize) -> u64 {
        self.first + row as u64 * self.step
    }
}

impl<S: Simd> Counter<'_, S> {
    #[inline(always)]
    fn count<T: Lane>(&mut self, games: &[Rows], units: Range<usize>, memory: &mut [CacheLine]) {
        let (simd, plan, length) = (self.simd, self.plan, CHUNK / size_of::<T>());
        for start in units.clone().step_by(length) {
            let window = Window { games, units: start..units.end.min(start + length) };
            let lines = window.units.len().div_ceil(SLOTS).next_multiple_of(TOGETHER);
            let (spare, memory) = bytemuck::cast_slice_mut::<_, Line<T>>(memory).split_at_mut(lines);
            let (passing, kept) = memory.split_at_mut(lines);
            for (signal, &place) in &plan.signals {
                let values = self.kept_at[place].map_or(&mut *passing, |index| &mut kept[index * lines..][..lines]);
                window.evaluate(simd, signal, values, spare);
                self.tally.sums[place] += u128::from(T::sum(simd, values));
            }
            for (&(a, b), &place) in &plan.products {
                let [a, b] = [a, b].map(|signal| &kept[self.kept_at[signal].unwrap_or(0) * lines..][..lines]);
                self.tally.products[place] += u128::from(T::dot(simd, a, b));
            }
            for (index, crosstab) in plan.crosstabs.iter().enumerate() {
                let players = &mut kept[..crosstab.cells.len() * lines];
                for (signal, cells) in crosstab.cells.iter().zip(players.chunks_mut(lines)) {
                    window.evaluate(simd, signal, cells, spare);
                }
                self.count_cells(index, players, spare);
            }
            for (totals, (_, groups)) in self.tally.groups.iter_mut().zip(&plan.groups) {
                let mut cells = Vec::with_capacity(groups.players.len() * window.units.len());
                for signal in &groups.players {
                    window.evaluate(simd, signal, passing, spare);
                    cells.extend(
                        bytemuck::cast_slice::<_, T>(passing)[..window.units.len()].iter().map(|cell| cell.get()),
                    );
                }
                let first = self.numbering.unit(start);
                count_groups(groups, Numbering { first, ..self.numbering }, &cells, totals);
            }
            for (index, (_, signals)) in plan.examples.iter().enumerate() {
                self.find_example(index, signals, &window, passing, spare);
            }
        }
    }

    /// `players` has each player's cells in turn, each as long as `counts`.
    #[inline(always)]
    fn count_cells<T: Lane>(&mut self, crosstab: usize, players: &[Line<T>], counts: &mut [Line<T>]) {
        let values: &[T] = bytemuck::cast_slice(players);
        let last = highest(values).get();
        let seen = || values.iter().map(|cell| cell.get()).filter(|&cell| cell != 0);
        let cells: Vec<u32> = if last <= FEW_VALUES {
            (1..=last).collect()
        } else if last <= 8 * FEW_VALUES {
            let mut is_seen = vec![false; last as usize + 1];
            values.iter().for_each(|cell| is_seen[cell.get() as usize] = true);
            (1..=last).filter(|&cell| is_seen[cell as usize]).collect()
        } else {
            seen().collect::<BTreeSet<_>>().into_iter().collect()
        };
        for cell in cells {
            let (lines, is_here) = (counts.len(), |value: T| T::of((value == T::of(cell)).into()));
            for (group, counts) in counts.as_chunks_mut::<TOGETHER>().0.iter_mut().enumerate() {
                let (mut held, mut next) = ([Line::ZERO; TOGETHER], group);
                while let Some(cells) = players.as_chunks::<TOGETHER>().0.get(next) {
                    for (count, cells) in held.iter_mut().zip(cells) {
                        count.update(&cells.0, |count: T, value| count.plus(is_here(value)));
                    }
                    next += lines / TOGETHER;
                }
                *counts = held;
            }
            let sum = T::sum(self.simd, counts);
            if sum > 0 {
                let sums = self.tally.crosstabs[crosstab].entry(cell).or_default();
                *sums = [sums[0] + u128::from(sum), sums[1] + u128::from(T::dot(self.simd, counts, counts))];
            }
        }
    }

    #[inline(always)]
    fn find_example<T: Lane>(
        &mut self,
        index: usize,
        signals: &[Signal],
        window: &Window<'_>,
        values: &mut [Line<T>],
        spare: &mut [Line<T>],
    ) {
        let wants_lowest = self.plan.examples[index].0.lowest;
        for (repeat, signal) in signals.iter().enumerate() {
            window.evaluate(self.simd, signal, values, spare);
            let seen: &[T] = &bytemuck::cast_slice(values)[..window.units.len()];
            let best = if wants_lowest { lowest(seen) } else { highest(seen) };
            let score = i64::from(best.get()) * if wants_lowest { -1 } else { 1 };
            let game =
                |row: usize| self.numbering.unit(window.units.start + row) * signals.len() as u64 + repeat as u64;
            if score != 0
                && self.tally.examples[index]
                    .is_none_or(|(known, first)| score > known || score == known && game(0) < first)
            {
                let game = game(seen.iter().position(|&value| value == best).unwrap_or(0));
                self.tally.offer_example(index, score, game);
            }
        }
    }
}

/// `cells` has the values of each of the groups' players in turn.
#[inline(never)]
fn count_groups(groups: &Groups, numbering: Numbering, cells: &[u32], totals: &mut BTreeMap<u32, [u64; 2]>) {
    let (period, units) = (groups.period(), cells.len() / groups.players.len());
    let mut counts = vec![0u64; 2 * groups.count];
    for first in 0..period.min(units) {
        for own in cells.chunks(units) {
            own[first..].iter().step_by(period).for_each(|&cell| counts[cell as usize] += 1);
        }
        let start = (numbering.unit(first) % period as u64) as usize * groups.count;
        for (key, counts) in (start as u32..).zip(counts.as_chunks_mut().0).filter(|(_, counts)| **counts != [0, 0]) {
            let ([misses, hits], total) = (std::mem::take(counts), totals.entry(key).or_default());
            *total = [total[0] + hits, total[1] + hits + misses];
        }
    }
}

/// Adds to `counts`, by value, the rows that have it in `column`.
#[inline(always)]
fn count_values(rows: &Rows, column: usize, counts: &mut Vec<u64>) {
    let last = rows.cells(column).highest(0..rows.len());
    counts.resize(counts.len().max(last as usize + 1), 0);
    match rows.cells(column) {
        Cells::Bytes(bytes) if last <= FEW_VALUES => {
            for (value, count) in (0..=last as u8).zip(counts) {
                // A byte holds the count of so many.
                for part in bytes[..rows.len()].chunks(2 * SLOTS) {
                    *count +=
                        u64::from(part.iter().fold(0u8, |count, &byte| count.wrapping_add((byte == value).into())));
                }
            }
        }
        Cells::Bytes(bytes) => bytes[..rows.len()].iter().for_each(|&value| counts[usize::from(value)] += 1),
        Cells::Wide(values) => values[..rows.len()].iter().for_each(|&value| counts[value as usize] += 1),
    }
}
