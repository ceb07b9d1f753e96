//! Plays a design's deals on all threads, and folds the batches in game order.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use fearless_simd::Level;
use rayon::prelude::*;

use super::design::Design;
use super::monitor::{Monitor, Usage};
use super::part::{Part, PartKey, Scope};
use crate::error::{Error, Result};
use crate::model::{CancelToken, Simulation};
use crate::request::Observer;
use crate::stats::{Figures, Rows, Tally};
use crate::vector::{Engine, SLOTS};

pub(crate) const MAX_THREADS: usize = 1024;

/// The most deals in a batch. With these, a batch's rows stay in the second-level cache.
const LARGEST_BATCH: u64 = 8192;
/// The fewest deals in a batch. With fewer, too many of a kernel's slots would idle while the
/// last games finish.
const SMALLEST_BATCH: u64 = 512;
/// Slow games get smaller batches, of about this many a second, so that cancelling loses little.
const BATCHES_PER_SECOND: u64 = 10;
/// The threads meet after each wave of batches, about this many times a second.
const WAVES_PER_SECOND: u64 = 4;
/// The most batches that one thread plays in a wave. Their tallies wait in memory until it ends.
const LONGEST_WAVE: u64 = 64;
/// The most games in a wave, if their rows are kept for a log. This bounds the memory.
const KEPT_GAMES: u64 = 1 << 15;

/// Receives the rows of successive batches: the first deal, and the rows of each seating.
pub(crate) type RowSink<'a> = dyn FnMut(u64, &[Rows]) -> Result<()> + Send + 'a;

/// Holds tallies that need not be played again: a recording has those of an earlier attempt, and a
/// merge has those of its shards.
pub(crate) trait TallyStore: Send + Sync {
    /// Does the work of [`Runner::count`] for the part that `runner.key` names.
    fn count(
        &self,
        runner: &Runner,
        part: Part<'_>,
        deals: u64,
        tally: &mut Tally,
        sink: Option<&mut RowSink<'_>>,
    ) -> Result<()>;

    /// How many of a job's `games` are played on this machine.
    fn own_share(&self, games: u64) -> u64;
}

/// The threads and the engine of one job.
#[derive(Clone)]
pub(crate) struct Runner {
    pub engine: Engine,
    pub cancel: CancelToken,
    pub(super) pool: Arc<rayon::ThreadPool>,
    monitor: Arc<Monitor>,
    /// The vector instructions that rows are counted with.
    level: Level,
    /// Whether the runner plays a side experiment of the job. If so, the observer hears neither
    /// its estimates nor how many games it plans.
    is_quiet: bool,
    store: Option<Arc<dyn TallyStore>>,
    /// Names the part that [`Self::count`] plays, in the store.
    pub(super) key: PartKey,
}

impl Runner {
    /// If `threads` is `None`, the runner uses every core.
    pub fn new(
        threads: Option<usize>,
        engine: Engine,
        cancel: CancelToken,
        observer: Option<Observer>,
    ) -> Result<Self> {
        let threads = threads.unwrap_or_else(|| {
            std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS))
        });
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::input(format!(
                "the number of threads is from 1 to {MAX_THREADS}, not {threads}"
            )));
        }
        let level = engine.detect()?.1.unwrap_or(Level::baseline());
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(8 << 20)
            .build();
        let pool = pool
            .map_err(|error| Error::failure(format!("cannot start {threads} threads: {error}")))?;
        let monitor = Arc::new(Monitor::new(observer, threads));
        Ok(Self {
            engine,
            cancel,
            pool: Arc::new(pool),
            monitor,
            level,
            is_quiet: false,
            store: None,
            key: Vec::new(),
        })
    }

    /// The same runner, for a job that is a shard, keeps a checkpoint or merges shards.
    pub fn with_store(&self, store: Arc<dyn TallyStore>) -> Self {
        Self {
            store: Some(store),
            ..self.clone()
        }
    }

    /// Whether the job's tallies all come from shards, so that it plays no games.
    pub fn is_merging(&self) -> bool {
        self.store
            .as_ref()
            .is_some_and(|store| store.own_share(u64::MAX) == 0)
    }

    /// The same runner, for the games within `scope`. Parts of one job need different keys.
    pub fn within(&self, scope: Scope) -> Self {
        let mut inner = self.clone();
        inner.key.push(scope);
        inner
    }

    /// The same runner, for an experiment within another.
    pub fn quiet(&self) -> Self {
        Self {
            is_quiet: true,
            ..self.clone()
        }
    }

    /// The same threads and engine, for games that are no part of the job: nobody observes or
    /// counts them.
    pub fn apart(&self, cancel: CancelToken) -> Self {
        let monitor = Arc::new(Monitor::new(None, self.pool.current_num_threads()));
        Self {
            cancel,
            monitor,
            store: None,
            ..self.clone()
        }
    }

    /// What all the experiments of the job have cost so far.
    pub fn usage(&self) -> Usage {
        self.monitor.usage()
    }

    /// Announces that `games` more will be played from now.
    pub fn announce_games(&self, games: u64) {
        if self.is_quiet {
            return;
        }
        let own = self
            .store
            .as_ref()
            .map_or(games, |store| store.own_share(games));
        // If an outer experiment has announced more games, its number stands.
        self.monitor.update(|progress, _| {
            progress.expected = progress.expected.max(progress.played.saturating_add(own))
        });
    }

    /// Adds games to the job's progress but not to its cost. Either an earlier attempt played them,
    /// or they are being played a second time.
    pub fn skip(&self, games: u64) {
        self.monitor.update(|progress, _| progress.played += games);
    }

    /// Tells the observer what is being measured, and its estimates so far. They are worked out
    /// only if there is an observer.
    pub fn publish(&self, estimates: impl FnOnce() -> (String, Figures)) {
        if self.monitor.observer.is_none() || self.is_quiet {
            return;
        }
        let (subject, figures) = estimates();
        self.monitor.update(|progress, _| {
            // Several parts of a job can add to the estimates of one subject.
            let mut all = progress.estimates.0.clone();
            all.retain(|earlier| {
                *progress.subject == subject && figures.find(&earlier.name).is_none()
            });
            all.extend(figures.0);
            progress.subject = subject.into();
            progress.estimates = Arc::new(Figures(all));
        });
    }

    /// Runs `job` for each index on all threads, and returns the results in order. Jobs may use the
    /// runner.
    pub fn each<T: Send>(&self, count: usize, job: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        self.pool.install(|| {
            (0..count)
                .into_par_iter()
                .with_max_len(1)
                .map(job)
                .collect()
        })
    }

    /// Goes on from an `earlier` tally, if any, until the first variant has played `games` games.
    pub fn tally(&self, design: &Design, games: u64, earlier: Option<Tally>) -> Result<Tally> {
        let mut tally = earlier.unwrap_or_else(|| design.empty_tally());
        self.extend(
            Part::of(design),
            tally.deals..design.deals_for(games),
            &mut tally,
            None,
        )?;
        Ok(tally)
    }

    /// Brings `tally` up to the part's first `deals` deals, from the store or by playing them. A
    /// resumed job may already have more than those.
    pub fn count(
        &self,
        part: Part<'_>,
        deals: u64,
        tally: &mut Tally,
        sink: Option<&mut RowSink<'_>>,
    ) -> Result<()> {
        match &self.store {
            Some(store) => store.count(self, part, deals, tally, sink),
            None => self.extend(part, tally.deals..deals, tally, sink),
        }
    }

    /// Plays `deals` into `tally`, and into `sink` in order. When it is interrupted, both hold the
    /// same unbroken run of deals from the first.
    pub fn extend(
        &self,
        part: Part<'_>,
        deals: Range<u64>,
        tally: &mut Tally,
        mut sink: Option<&mut RowSink<'_>>,
    ) -> Result<()> {
        let Part {
            design,
            first_deal,
            estimates,
            keep,
        } = part;
        let mut deals = first_deal + deals.start..first_deal + deals.end;
        let keeps_rows = sink.is_some();
        let wanted = (!keeps_rows).then(|| design.columns_read());
        let mut fold = |wave: Vec<Result<Batch>>| {
            let before = tally.deals;
            let folded = wave.into_iter().try_for_each(|batch| {
                let batch = batch?;
                tally.merge(&batch.tally);
                sink.as_mut()
                    .map_or(Ok(()), |sink| sink(batch.first_deal, &batch.rows))
            });
            if tally.deals > before {
                keep.iter().for_each(|keep| keep(tally));
                estimates
                    .iter()
                    .for_each(|estimates| self.publish(|| (String::new(), estimates(tally))));
            }
            folded
        };
        self.pool.install(|| {
            let mut played = Vec::new();
            while !deals.is_empty() {
                let wave = self.next_wave(design, &mut deals, keeps_rows);
                let batches = wave.into_par_iter().with_max_len(1);
                let batches = batches.map(|deals| self.play(design, deals, wanted.as_deref()));
                // The last wave is folded while this one plays.
                let (folded, next) = rayon::join(|| fold(played), || batches.collect());
                folded?;
                played = next;
                if played.iter().any(Result::is_err) {
                    break;
                }
            }
            fold(played)
        })
    }

    /// Takes the batches of one wave off the front of `deals`.
    fn next_wave(
        &self,
        design: &Design,
        deals: &mut Range<u64>,
        keeps_rows: bool,
    ) -> Vec<Range<u64>> {
        let threads = self
            .pool
            .current_num_threads()
            .div_ceil(design.side_by_side) as u64;
        let per_deal = design.games_per_deal();
        let pace = design.pace.load(Ordering::Relaxed);
        let mut size = if design.searches { 1 } else { SMALLEST_BATCH };
        if pace > 0 {
            let largest = largest_batch(per_deal) / if keeps_rows { 2 } else { 1 };
            size = size.max(pace / BATCHES_PER_SECOND).min(largest).max(1);
        }
        size = size.min((deals.end - deals.start).div_ceil(threads));
        if size > SLOTS as u64 {
            size = size.next_multiple_of(SLOTS as u64);
        }
        // Until the pace is known, each thread plays one batch.
        let per_thread = if pace == 0 {
            1
        } else {
            (pace / WAVES_PER_SECOND / size).clamp(4, LONGEST_WAVE)
        };
        let mut count = threads * per_thread;
        if keeps_rows {
            count = count.min(KEPT_GAMES / (size * per_deal)).max(1);
        }
        let taken = deals.start..deals.end.min(deals.start + count * size);
        deals.start = taken.end;
        taken
            .step_by(size as usize)
            .map(|start| start..deals.end.min(start + size))
            .collect()
    }

    /// Plays one batch. If `wanted` says which columns the tally reads in each seating, only those
    /// are filled and the rows are not kept.
    fn play(
        &self,
        design: &Design,
        deals: Range<u64>,
        wanted: Option<&[Vec<bool>]>,
    ) -> Result<Batch> {
        thread_local!(static ROWS: RefCell<Vec<Rows>> = const { RefCell::new(Vec::new()) });
        self.cancel.check()?;
        let started = Instant::now();
        let count = deals.end - deals.start;
        let mut rows = ROWS.take();
        rows.resize_with(design.games_per_deal() as usize, Rows::default);
        for (game, ((simulation, games), rows)) in
            design.games(deals.clone()).zip(&mut rows).enumerate()
        {
            rows.wanted = wanted.map(|wanted| wanted[game].clone());
            rows.midgame = design.midgame.clone();
            rows.only_wins_of = design
                .only_wins_of
                .map(|seat| (seat + games.repeat as usize) % simulation.row_schema().seats.len());
            simulation.play(&games, rows, &self.cancel)?;
            self.note_played(simulation, count);
        }
        let tally = Tally::of(&design.plan, &rows, deals.start, self.level);
        if wanted.is_some() {
            ROWS.set(std::mem::take(&mut rows));
        }
        design.pace.store(
            ((count as f64 / started.elapsed().as_secs_f64()) as u64).max(1),
            Ordering::Relaxed,
        );

        Ok(Batch {
            first_deal: deals.start,
            tally,
            rows,
        })
    }

    pub(super) fn note_played(&self, simulation: &dyn Simulation, games: u64) {
        self.monitor.update(|progress, usage| {
            progress.played += games;
            usage.games += games;
            usage.playouts += simulation.take_playouts();
            usage.engine.get_or_insert(simulation.engine());
        });
    }
}

/// A deal of many games gets fewer deals to a batch, to fit the cache, but enough to fill a
/// kernel's slots.
fn largest_batch(games_per_deal: u64) -> u64 {
    let fills_lanes = (KEPT_GAMES / games_per_deal).clamp(1, 1024);
    (2 * LARGEST_BATCH / games_per_deal).clamp(fills_lanes, LARGEST_BATCH)
}

struct Batch {
    first_deal: u64,
    tally: Tally,
    rows: Vec<Rows>,
}
