//! Ways to play games that give more detail than a tally: counting which strategy rules decided,
//! collecting each game's events, and playing one deal many times.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::design::Design;
use super::runner::Runner;
use super::simulator::Simulator;
use crate::error::Result;
use crate::model::{Game, GameBatch, PackedEvents, Simulation, TableConfig};
use crate::random::GameId;
use crate::scenario::Scenario;
use crate::stats::Rows;

/// When each deal is played many times, a thread takes at most this many deals at once. That is
/// enough to keep a kernel's 64 lanes busy.
const REPEATED_DEALS_PER_TASK: u64 = 256;
/// To count how often each strategy rule decides, the deals are split into about this many ranges
/// for the threads to share.
const RULE_COUNTING_TASKS: u64 = 64;
/// Games are replayed in sets that have about this many events in all. That bounds the memory taken
/// by events that have yet to be passed to the `EventSink`.
const BUFFERED_EVENTS_TARGET: u64 = 1 << 15;
/// The games that measure how slow a game file is.
const SLOWNESS_PILOT_GAMES: u64 = 16;
/// A game with this many steps takes about three microseconds, like one of the example `market.py`.
const STEPS_IN_A_QUICK_GAME: u64 = 6000;

/// Receives each game's number and events.
pub(crate) type EventSink<'a> = dyn FnMut(u64, &PackedEvents) -> Result<()> + Send + 'a;

impl Runner {
    /// Plays the scenario's first `games` games, and calls `read` with each game's starting state
    /// and its events. Returns the results in the order of the games.
    pub fn events<G: Game<Definition = ()>, T: Send>(
        &self,
        scenario: &Scenario,
        games: u64,
        read: impl Fn(&G::State<'_>, &[G::Event]) -> T + Sync + Send,
    ) -> Result<Vec<T>> {
        let simulator = Simulator::<G>::new(&(), &scenario.resolve()?.table, 0, self.engine)?;
        let watch = |game: usize| {
            let id = GameId {
                seed: scenario.seed,
                deal: game as u64,
                game: game as u64,
            };
            let mut events = Vec::new();
            simulator.play_one(id, None, &mut |event| events.push(event), &self.cancel)?;
            self.note_played(&simulator, 1);
            Ok(read(&simulator.game.deal(id), &events))
        };
        self.each(games as usize, watch).into_iter().collect()
    }

    /// Replays these games of a design, and gives their events to `sink` in order.
    pub fn tell(
        &self,
        design: &Design,
        mut games: Range<u64>,
        sink: &mut EventSink<'_>,
    ) -> Result<()> {
        let seatings = design.seatings();
        let threads = self.pool.current_num_threads() as u64;
        let replay = |game: u64| {
            let id = GameId {
                seed: design.seed,
                deal: game / seatings.len() as u64,
                game,
            };
            let story = seatings[game as usize % seatings.len()].replay(id, &self.cancel)?;
            if let Some(failure) = story.failure {
                return Err(failure);
            }
            Ok((game, PackedEvents::of(&story)))
        };
        let mut hand_over = |told: Vec<Result<_>>| {
            for result in told {
                let (game, events) = result?;
                sink(game, &events)?;
                self.skip(1);
            }
            Ok(())
        };
        self.pool.install(|| {
            let mut told = Vec::new();
            let mut count = threads;
            while !games.is_empty() {
                let wave = games.start..games.end.min(games.start + count);
                games.start = wave.end;
                // The previous set of games is passed to `sink` while this set is replayed.
                let (handed, next) = rayon::join(
                    || hand_over(told),
                    || wave.into_par_iter().map(replay).collect(),
                );
                handed?;
                told = next;
                let events: u64 = told
                    .iter()
                    .flatten()
                    .map(|(_, events)| events.count() as u64)
                    .sum();
                count = (count * BUFFERED_EVENTS_TARGET / events.max(1))
                    .min(2 * count)
                    .max(threads);
            }
            hand_over(told)
        })
    }

    /// Plays each of the first `deals` deals `repeats` times with new dice, and returns a summary
    /// of each deal. After each game, `add` is called with the deal's summary, the repeat's number,
    /// the batch's rows, and the index of this game's row.
    pub fn repeat_deals<T: Clone + Default + Send>(
        &self,
        scenario: &Scenario,
        [deals, repeats]: [u64; 2],
        add: impl Fn(&mut T, u64, &Rows, usize) + Sync,
    ) -> Result<Vec<T>> {
        let simulation = scenario
            .game
            .prepare(&scenario.resolve()?.table, 0, self.engine)?;
        let batches = deals
            .div_ceil(REPEATED_DEALS_PER_TASK)
            .next_multiple_of(self.pool.current_num_threads() as u64)
            .min(deals);
        let play = |batch: usize| {
            let deals = deals * batch as u64 / batches..deals * (batch as u64 + 1) / batches;
            let mut summaries = vec![T::default(); deals.clone().count()];
            let mut rows = Rows::default();
            for repeat in 0..repeats {
                self.cancel.check()?;
                let games = GameBatch {
                    seed: scenario.seed,
                    deals: deals.clone(),
                    per_deal: repeats,
                    repeat,
                };
                simulation.play(&games, &mut rows, &self.cancel)?;
                for (row, summary) in summaries.iter_mut().enumerate() {
                    add(summary, repeat, &rows, row);
                }
                self.note_played(simulation.as_ref(), summaries.len() as u64);
            }
            Ok(summaries)
        };
        Ok(self
            .each(batches as usize, play)
            .into_iter()
            .collect::<Result<Vec<_>>>()?
            .concat())
    }

    /// Plays `games` on this thread, and writes a row for each. No checkpoint stores them.
    pub fn play_rows(
        &self,
        simulation: &dyn Simulation,
        games: &GameBatch,
        rows: &mut Rows,
    ) -> Result<()> {
        self.cancel.check()?;
        simulation.play(games, rows, &self.cancel)?;
        self.note_played(simulation, games.len() as u64);
        Ok(())
    }

    /// How many times as much work a game of a game file is as a quick one, and at least 1. It goes
    /// by steps and not by time, so it is the same on any machine. It is `None` for a built-in
    /// game.
    pub fn slowness(&self, table: &TableConfig, seed: u64) -> Result<Option<f64>> {
        let design = Design::new([table], seed, false, self.engine)?;
        let games = GameBatch::of_deals(seed, 0..SLOWNESS_PILOT_GAMES);
        let steps = design.seatings()[0].count_steps(&games, &self.cancel);
        let steps = steps.map_err(|error| self.explain_failure(error, &design, 0))?;
        let quick = (SLOWNESS_PILOT_GAMES * STEPS_IN_A_QUICK_GAME) as f64;
        Ok(steps.map(|steps| (steps as f64 / quick).max(1.0)))
    }

    /// Counts how often each rule of each strategy made a decision in the first `deals` deals. The
    /// counts are indexed by strategy name, kind of decision and rule. A last entry counts the
    /// decisions in which no rule applied.
    pub fn count_rules(
        &self,
        design: &Design,
        deals: u64,
    ) -> Result<BTreeMap<String, Vec<Vec<u64>>>> {
        let size = deals.div_ceil(RULE_COUNTING_TASKS).max(1);
        let starts = (0..deals).step_by(size as usize);
        let parts: Vec<_> = starts
            .flat_map(|start| design.games(start..deals.min(start + size)))
            .collect();
        let counted = self.each(parts.len(), |part| {
            parts[part].0.explain(&parts[part].1, &self.cancel)
        });
        let mut totals: BTreeMap<String, Vec<Vec<u64>>> = BTreeMap::new();
        for ((simulation, _), by_seat) in parts.iter().zip(counted) {
            for (strategy, counts) in simulation.row_schema().seats.iter().zip(by_seat?) {
                if let Some(total) = totals.get_mut(strategy) {
                    for (total, count) in total.iter_mut().flatten().zip(counts.concat()) {
                        *total += count;
                    }
                } else {
                    totals.insert(strategy.clone(), counts);
                }
            }
        }
        Ok(totals)
    }
}
