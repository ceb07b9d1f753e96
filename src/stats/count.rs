//! Folds rows into a tally, a few thousand deals at a time, in the narrowest integers that their
//! values allow.

use std::collections::BTreeSet;
use std::ops::Range;

use fearless_simd::{Level, Simd};

use super::groups::{Cycle, GroupBy, GroupTally};
use super::lanes::{Lane, Line, highest, lowest};
use super::plan::Plan;
use super::rows::{ColumnValues, Rows};
use super::signal::Signal;
use super::tally::Tally;
use super::window::DealWindow;
use crate::vector::{CacheLine, SLOTS, with_simd};

/// A signal (a whole number computed from each deal's rows) is evaluated in chunks of this many
/// bytes, so that the chunks of a few signals fit the CPU's first-level cache together.
const CHUNK_BYTES: usize = 2048;
/// A group's players are counted in this many `Line`s (arrays of 64 deals) at once, which is few
/// enough for the counts to stay in registers.
const LINES_AT_ONCE: usize = 4;
/// If no value in a list exceeds this limit, making one pass for each possible value is quicker
/// than first finding out which values occur.
const MAX_VALUE_FOR_PASS_PER_VALUE: u32 = 32;

impl Tally {
    /// Builds the tally of a batch of consecutive deals, the first of which is number `first_deal`.
    /// `games` has one `Rows` for each game of a deal, with a row for each deal.
    pub fn from_rows(plan: &Plan, games: &[Rows], first_deal: u64, level: Level) -> Self {
        let mut whole = Self::new(plan);
        if plan.strata <= 1 {
            whole.count_signals(
                plan,
                games,
                RowToDeal {
                    first: first_deal,
                    step: 1,
                },
                level,
            );
        } else {
            let step = plan.strata as u64;
            for stratum in 0..step {
                let start = (stratum + step - first_deal % step) % step;
                let own: Vec<Rows> = games
                    .iter()
                    .map(|rows| rows.every_nth_row(start as usize, plan.strata))
                    .collect();
                let mut tally = Self::new(plan);
                tally.count_signals(
                    plan,
                    &own,
                    RowToDeal {
                        first: first_deal + start,
                        step,
                    },
                    level,
                );
                whole.merge(&tally);
                whole.strata.push(tally);
            }
        }
        // A `GroupBy::Function` grouping is counted only in the overall tally, and not in the
        // sub-tallies in `strata`.
        for (tally, grouping) in whole.groupings.iter_mut().zip(&plan.groupings) {
            if let GroupBy::Function {
                games: own, count, ..
            } = grouping
            {
                *tally = count(first_deal, &games[own.clone()]);
            }
        }
        whole
    }

    fn count_signals(&mut self, plan: &Plan, games: &[Rows], numbering: RowToDeal, level: Level) {
        self.deals = games[0].len() as u64;
        if self.deals > 0 {
            with_simd!(level, simd => self.count(simd, plan, games, numbering));
            self.count_wide(plan, games);
        }
    }

    #[inline(always)]
    fn count<S: Simd>(&mut self, simd: S, plan: &Plan, games: &[Rows], numbering: RowToDeal) {
        // Most signals are summed and then forgotten. A signal's values stay in scratch memory only
        // if the plan also needs its product with a signal, for a variance or covariance.
        let mut kept_at = vec![None; plan.signals.len()];
        let mut kept = 0;
        let mut is_wide = vec![false; plan.signals.len()];
        for (signal, &index) in &plan.signals {
            is_wide[index] = signal.is_wide();
        }
        for signal in plan.products.keys().flat_map(|&(a, b)| [a, b]) {
            if kept_at[signal].is_none() && !is_wide[signal] {
                kept_at[signal] = Some(kept);
                kept += 1;
            }
        }
        let most_players = plan
            .groupings
            .iter()
            .map(|grouping| grouping.signals().len())
            .max()
            .unwrap_or(0);
        let mut memory =
            vec![CacheLine([0; SLOTS]); (2 + kept.max(most_players)) * CHUNK_BYTES / SLOTS];
        let in_cycles = vec![CycleCounts::default(); plan.groupings.len()];
        let mut counter = BatchCounter {
            simd,
            tally: self,
            plan,
            kept_at,
            numbering,
            in_cycles,
        };
        for start in (0..games[0].len()).step_by(CHUNK_BYTES) {
            let rows = start..games[0].len().min(start + CHUNK_BYTES);
            match (DealWindow {
                games,
                rows: rows.clone(),
            })
            .upper_bound(plan.all_signals().filter(|signal| !signal.is_wide()))
            {
                most if most <= u8::MAX_SAFE_VALUE => counter.count::<u8>(games, rows, &mut memory),
                most if most <= i16::MAX_SAFE_VALUE => {
                    counter.count::<i16>(games, rows, &mut memory)
                }
                _ => counter.count::<i32>(games, rows, &mut memory),
            }
        }
        counter.add_cycles_to_tally();
        for (counts, (column, among)) in self.histograms.iter_mut().zip(&plan.histograms) {
            for rows in &games[among.clone()] {
                add_column_to_histogram(rows, *column, counts);
            }
        }
    }
}

struct BatchCounter<'a, S: Simd> {
    simd: S,
    tally: &'a mut Tally,
    plan: &'a Plan,
    /// For each signal of the plan: the slot of scratch memory that holds its values, or `None` if
    /// the values are not needed after they have been summed.
    kept_at: Vec<Option<usize>>,
    numbering: RowToDeal,
    /// The counts so far of each grouping that counts deals apart by their position in a repeating
    /// `Cycle`. `add_cycles_to_tally` moves these counts into the tally at the end.
    in_cycles: Vec<CycleCounts>,
}

/// Converts a row's index in a batch to the number of the deal that the row holds.
#[derive(Clone, Copy)]
struct RowToDeal {
    /// The number of the deal that row 0 holds.
    first: u64,
    /// The difference between the deal numbers of two neighbouring rows.
    step: u64,
}

impl RowToDeal {
    fn deal(self, row: usize) -> u64 {
        self.first + row as u64 * self.step
    }
}

impl<S: Simd> BatchCounter<'_, S> {
    #[inline(always)]
    fn count<T: Lane>(&mut self, games: &[Rows], rows: Range<usize>, memory: &mut [CacheLine]) {
        let Self { simd, plan, .. } = *self;
        let length = CHUNK_BYTES / size_of::<T>();
        for start in rows.clone().step_by(length) {
            let window = DealWindow {
                games,
                rows: start..rows.end.min(start + length),
            };
            let lines = window
                .rows
                .len()
                .div_ceil(SLOTS)
                .next_multiple_of(LINES_AT_ONCE);
            let (spare, memory) =
                bytemuck::cast_slice_mut::<_, Line<T>>(memory).split_at_mut(lines);
            let (passing, kept) = memory.split_at_mut(lines);
            for (signal, &index) in &plan.signals {
                if signal.is_wide() {
                    continue;
                }
                let values = self.kept_at[index]
                    .map_or(&mut *passing, |at| &mut kept[at * lines..][..lines]);
                window.evaluate(simd, signal, values, spare);
                self.tally.sums[index] += u128::from(T::sum(simd, values));
            }
            for (&(a, b), &index) in &plan.products {
                // A signal with a wide number is not kept, since `count_wide` counts its products.
                let (Some(a), Some(b)) = (self.kept_at[a], self.kept_at[b]) else {
                    continue;
                };
                let [a, b] = [a, b].map(|at| &kept[at * lines..][..lines]);
                self.tally.products[index] += u128::from(T::dot(simd, a, b));
            }
            for (index, grouping) in plan.groupings.iter().enumerate() {
                let GroupBy::Signals(groups) = grouping else {
                    continue;
                };
                let players = &mut kept[..groups.players.len() * lines];
                for (signal, numbers) in groups.players.iter().zip(players.chunks_mut(lines)) {
                    window.evaluate(simd, signal, numbers, spare);
                    if let Some(cycle) = groups.cycle {
                        let numbers = &bytemuck::cast_slice::<_, T>(numbers)[..window.rows.len()];
                        let numbering = RowToDeal {
                            first: self.numbering.deal(start),
                            ..self.numbering
                        };
                        self.in_cycles[index].add(cycle, numbering, numbers);
                    }
                }
                if groups.cycle.is_none() {
                    self.count_groups(index, players, spare);
                }
            }
            for (index, (_, signals)) in plan.examples.iter().enumerate() {
                self.find_example(index, signals, &window, passing, spare);
            }
        }
    }

    /// Counts the players in each group of one grouping, and adds them to the tally. `players`
    /// holds every deal's group number for the first player, then for the second, and so on.
    /// `counts` is scratch space, as long as one player's share of `players`.
    #[inline(always)]
    fn count_groups<T: Lane>(
        &mut self,
        grouping: usize,
        players: &[Line<T>],
        counts: &mut [Line<T>],
    ) {
        let blocks_per_player = counts.len() / LINES_AT_ONCE;
        for group in group_numbers_to_count::<T>(bytemuck::cast_slice(players)) {
            for (block, counts) in counts
                .as_chunks_mut::<LINES_AT_ONCE>()
                .0
                .iter_mut()
                .enumerate()
            {
                let mut held = [Line::ZERO; LINES_AT_ONCE];
                let mut next = block;
                while let Some(numbers) = players.as_chunks::<LINES_AT_ONCE>().0.get(next) {
                    for (count, numbers) in held.iter_mut().zip(numbers) {
                        count.update(&numbers.0, |count: T, number| {
                            count.plus(T::of((number == T::of(group)).into()))
                        });
                    }
                    next += blocks_per_player;
                }
                *counts = held;
            }
            let members = T::sum(self.simd, counts);
            if members > 0 {
                let squared = T::dot(self.simd, counts, counts);
                self.tally.groupings[grouping].add_count(group as usize, members, squared);
            }
        }
    }

    fn add_cycles_to_tally(self) {
        for (tally, counts) in self.tally.groupings.iter_mut().zip(self.in_cycles) {
            if !counts.0.is_empty() {
                *tally = counts.to_tally();
            }
        }
    }

    /// Looks among the deals of `window` for a better example game (such as the longest) than the
    /// tally has at `index`. `signals` has the quantity that ranks games, for each game of a deal.
    #[inline(always)]
    fn find_example<T: Lane>(
        &mut self,
        index: usize,
        signals: &[Signal],
        window: &DealWindow<'_>,
        values: &mut [Line<T>],
        spare: &mut [Line<T>],
    ) {
        let wants_lowest = self.plan.examples[index].0.lowest;
        let games_per_deal = signals.len() as u64;
        for (seating, signal) in (0..).zip(signals) {
            window.evaluate(self.simd, signal, values, spare);
            let seen: &[T] = &bytemuck::cast_slice(values)[..window.rows.len()];
            let best = if wants_lowest {
                lowest(seen)
            } else {
                highest(seen)
            };
            let score = i64::from(best.get()) * if wants_lowest { -1 } else { 1 };
            let first_game = self.numbering.deal(window.rows.start) * games_per_deal + seating;
            if score != 0 && self.tally.is_better_example(index, score, first_game) {
                let row = seen.iter().position(|&value| value == best).unwrap_or(0);
                let game = self.numbering.deal(window.rows.start + row) * games_per_deal + seating;
                self.tally.offer_example(index, score, game);
            }
        }
    }
}

/// The group numbers that are worth counting: every value in `numbers` except 0. The list may also
/// have a few numbers that do not occur, where that is quicker.
#[inline(always)]
fn group_numbers_to_count<T: Lane>(numbers: &[T]) -> Vec<u32> {
    let last = highest(numbers).get();
    if last <= MAX_VALUE_FOR_PASS_PER_VALUE {
        return (1..=last).collect();
    }
    if last > 8 * MAX_VALUE_FOR_PASS_PER_VALUE {
        let seen: BTreeSet<u32> = numbers
            .iter()
            .map(|number| number.get())
            .filter(|&number| number != 0)
            .collect();
        return Vec::from_iter(seen);
    }
    let mut is_seen = vec![false; last as usize + 1];
    for number in numbers {
        is_seen[number.get() as usize] = true;
    }
    (1..=last)
        .filter(|&number| is_seen[number as usize])
        .collect()
}

/// Counts of players. The outer index is the position of the player's deal in a repeating [`Cycle`]
/// of deals, and the inner index is the number of the player's group.
#[derive(Clone, Default)]
struct CycleCounts(Vec<Vec<u32>>);

impl CycleCounts {
    fn to_tally(&self) -> GroupTally {
        let mut seen = Vec::new();
        for (position, counts) in self.0.iter().enumerate() {
            for (group, &players) in counts.iter().enumerate() {
                if players > 0 {
                    seen.push((position * counts.len() + group, players.into()));
                }
            }
        }
        GroupTally::of_counts(seen)
    }

    /// Counts one player of each deal. `numbers[row]` is that player's group number in the deal
    /// that `numbering` gives for the row.
    #[inline(never)]
    fn add<T: Lane>(&mut self, cycle: Cycle, numbering: RowToDeal, numbers: &[T]) {
        self.0.resize(cycle.deals, Vec::new());
        for row in 0..cycle.deals.min(numbers.len()) {
            let counts = &mut self.0[(numbering.deal(row) % cycle.deals as u64) as usize];
            counts.resize(cycle.groups, 0);
            for number in numbers[row..].iter().step_by(cycle.deals) {
                counts[number.get() as usize] += 1;
            }
        }
    }
}

/// Adds the values of `column` to the histogram `counts`: `counts[v]` grows by the number of rows
/// that hold the value `v`.
#[inline(always)]
fn add_column_to_histogram(rows: &Rows, column: usize, counts: &mut Vec<u64>) {
    let last = rows.column_values(column).highest(0..rows.len());
    counts.resize(counts.len().max(last as usize + 1), 0);
    match rows.column_values(column) {
        ColumnValues::Bytes(bytes) if last <= MAX_VALUE_FOR_PASS_PER_VALUE => {
            for (value, count) in (0..=last as u8).zip(counts) {
                // The column is scanned 128 rows at a time, so that the number of matches fits in a
                // byte.
                for part in bytes[..rows.len()].chunks(2 * SLOTS) {
                    let found = part.iter().fold(0u8, |found, &byte| {
                        found.wrapping_add((byte == value).into())
                    });
                    *count += u64::from(found);
                }
            }
        }
        ColumnValues::Bytes(bytes) => bytes[..rows.len()]
            .iter()
            .for_each(|&value| counts[usize::from(value)] += 1),
        ColumnValues::Wide(values) => values[..rows.len()]
            .iter()
            .for_each(|&value| counts[value as usize] += 1),
    }
}
