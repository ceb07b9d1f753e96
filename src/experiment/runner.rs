//! Plays a sampler's deals on all threads, and folds the batches in game order.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use fearless_simd::Level;
use rayon::prelude::*;

use super::Sampler;
use crate::error::{Error, ErrorKind, Result};
use crate::games::Stop;
use crate::stats::{Rows, Tally};
use crate::vector::Engine;

pub(crate) const MAX_THREADS: usize = 1024;

/// The deals of a batch, at most: its rows then stay in the second-level cache.
const LARGEST_BATCH: u64 = 4096;
/// With fewer, too many of a kernel's slots would idle while the last games finish.
const SMALLEST_BATCH: u64 = 512;
/// Slow games get smaller batches, of about this many a second, so that Ctrl-C loses little.
const BATCHES_PER_SECOND: u64 = 10;
/// The threads meet after each wave of batches, about this many times a second.
const WAVES_PER_SECOND: u64 = 4;
/// The games of a wave whose rows are kept, at most.
const KEPT_GAMES: u64 = 1 << 15;

/// Hears how far a job is. Any thread may call it.
pub(crate) trait Progress: Send + Sync {
    /// The job will play about this many games in all, counting those already played.
    fn expect(&self, games: u64);
    fn advance(&self, games: u64);
}

/// Receives the rows of successive batches: the first deal, and the rows of each game of the unit.
pub(crate) type RowSink<'a> = dyn FnMut(u64, &[Rows]) -> Result<()> + Send + 'a;

/// The threads and the engine of one job.
pub(crate) struct Runner {
    pub engine: Engine,
    pub stop: Stop,
    pool: rayon::ThreadPool,
    progress: Option<Arc<dyn Progress>>,
    /// The instructions for counting rows.
    level: Level,
    expected: AtomicU64,
    played: AtomicU64,
    playouts: AtomicU64,
    engine_used: OnceLock<Engine>,
}

impl Runner {
    /// Without `threads` it uses every core.
    pub fn new(
        threads: Option<usize>,
        engine: Engine,
        stop: Stop,
        progress: Option<Arc<dyn Progress>>,
    ) -> Result<Self> {
        let threads = threads
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS)));
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::input(format!("the number of threads is from 1 to {MAX_THREADS}, not {threads}")));
        }
        let level = engine.detect()?.1.unwrap_or(Level::baseline());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build();
        let pool = pool.map_err(|error| Error::failure(format!("cannot start {threads} threads: {error}")))?;
        Ok(Self {
            engine,
            stop,
            pool,
            progress,
            level,
            expected: 0.into(),
            played: 0.into(),
            playouts: 0.into(),
            engine_used: OnceLock::new(),
        })
    }

    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// The games played so far, in all experiments.
    pub fn played(&self) -> u64 {
        self.played.load(Ordering::Relaxed)
    }

    /// The play-outs of those games.
    pub fn playouts(&self) -> u64 {
        self.playouts.load(Ordering::Relaxed)
    }

    /// The engine that played, once any has.
    pub fn engine_used(&self) -> Option<Engine> {
        self.engine_used.get().copied()
    }

    /// Announces that `games` more will be played from now. An outer job's larger estimate stands.
    pub fn expect(&self, games: u64) {
        let total = self.played().saturating_add(games);
        if let Some(progress) = &self.progress
            && self.expected.fetch_max(total, Ordering::Relaxed) < total
        {
            progress.expect(total);
        }
    }

    /// Runs `job` for each index on all threads, and returns the results in order. Jobs may use the runner.
    pub fn each<T: Send>(&self, count: usize, job: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        self.pool.install(|| (0..count).into_par_iter().with_max_len(1).map(job).collect())
    }

    /// Plays all of `deals`, or fails as interrupted.
    pub fn tally(&self, sampler: &Sampler, deals: Range<u64>) -> Result<Tally> {
        let mut tally = sampler.empty_tally();
        self.extend(sampler, deals, &mut tally, None)?;
        Ok(tally)
    }

    /// Plays `deals` into `tally`, and into `sink` in order. When it is interrupted, both hold the
    /// same unbroken run of deals from the first.
    pub fn extend(
        &self,
        sampler: &Sampler,
        mut deals: Range<u64>,
        tally: &mut Tally,
        mut sink: Option<&mut RowSink<'_>>,
    ) -> Result<()> {
        let keeps_rows = sink.is_some();
        let mut fold = |wave: Vec<Result<Batch>>| {
            wave.into_iter().try_for_each(|batch| {
                let batch = batch?;
                tally.merge(&batch.tally);
                sink.as_mut().map_or(Ok(()), |sink| sink(batch.first_deal, &batch.rows))
            })
        };
        self.pool.install(|| {
            let mut played = Vec::new();
            while !deals.is_empty() {
                let wave = self.next_wave(sampler, &mut deals, keeps_rows);
                let play = || {
                    wave.into_par_iter().with_max_len(1).map(|deals| self.play(sampler, deals, keeps_rows)).collect()
                };
                let (folded, next) = rayon::join(|| fold(played), play);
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
    fn next_wave(&self, sampler: &Sampler, deals: &mut Range<u64>, keeps_rows: bool) -> Vec<Range<u64>> {
        let (threads, per_deal) = (self.threads() as u64, sampler.games_per_deal());
        let pace = sampler.pace.load(Ordering::Relaxed);
        let smallest = if sampler.searches { 1 } else { SMALLEST_BATCH };
        let size = match pace {
            0 => smallest,
            _ => (pace / BATCHES_PER_SECOND).max(smallest).min(largest_batch(per_deal)),
        };
        let size = size.min((deals.end - deals.start).div_ceil(threads));
        let size = if size > Rows::PADDING as u64 { size.next_multiple_of(Rows::PADDING as u64) } else { size };
        let per_thread = (pace / WAVES_PER_SECOND / size).clamp(if pace == 0 { 1 } else { 4 }, 256);
        let count =
            if keeps_rows { (threads * per_thread).min(KEPT_GAMES / (size * per_deal)) } else { threads * per_thread };
        let mut take = || {
            let start = deals.start;
            deals.start = deals.end.min(start + size);
            (start < deals.start).then_some(start..deals.start)
        };
        (0..count.max(1)).map_while(|_| take()).collect()
    }

    fn play(&self, sampler: &Sampler, deals: Range<u64>, keeps_rows: bool) -> Result<Batch> {
        thread_local!(static ROWS: RefCell<Vec<Rows>> = const { RefCell::new(Vec::new()) });
        self.stop.check()?;
        let (started, count) = (Instant::now(), deals.end - deals.start);
        let mut rows = ROWS.take();
        rows.resize_with(sampler.games_per_deal() as usize, Rows::default);
        for ((simulation, games), rows) in sampler.games(deals.clone()).zip(&mut rows) {
            self.engine_used.get_or_init(|| simulation.engine());
            simulation.play(&games, rows, &self.stop)?;
            self.playouts.fetch_add(simulation.take_playouts(), Ordering::Relaxed);
        }
        let tally = Tally::of(&sampler.plan, &rows, deals.start, self.level);
        if !keeps_rows {
            ROWS.set(std::mem::take(&mut rows));
        }
        sampler.pace.store(((count as f64 / started.elapsed().as_secs_f64()) as u64).max(1), Ordering::Relaxed);
        self.note_played(count * sampler.games_per_deal());
        Ok(Batch { first_deal: deals.start, tally, rows })
    }

    /// Counts games that were played some other way than through a sampler.
    pub fn note_played(&self, games: u64) {
        self.played.fetch_add(games, Ordering::Relaxed);
        if let Some(progress) = &self.progress {
            progress.advance(games);
        }
    }
}

/// A unit of many games outgrows the cache sooner than it leaves a kernel's lanes idle.
fn largest_batch(games_per_deal: u64) -> u64 {
    let fills_lanes = (KEPT_GAMES / games_per_deal).clamp(1, 1024);
    (2 * LARGEST_BATCH / games_per_deal).clamp(fills_lanes, LARGEST_BATCH)
}

struct Batch {
    first_deal: u64,
    tally: Tally,
    rows: Vec<Rows>,
}

/// `None` in place of the error that Ctrl-C causes, for work that can report what it has.
pub(crate) fn unless_interrupted<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Interrupted => Ok(None),
        result => result.map(Some),
    }
}
