//! Plays a design's deals in batches on all threads, and merges the batches' tallies in the order
//! of the deals.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Instant;

use fearless_simd::Level;
use rayon::prelude::*;

use super::design::Design;
use super::monitor::{Monitor, Usage};
use super::part::{Part, PartKey, Scope};
use crate::error::{Error, Result};
use crate::model::{CancelToken, Simulation};
use crate::request::Observer;
use crate::scenario::Scenario;
use crate::stats::{Figures, Rows, Tally};
use crate::vector::{Engine, SLOTS};

pub(crate) const MAX_THREADS: usize = 1024;

/// The most deals in a batch. The rows of this many deals still fit in the CPU's second-level
/// cache.
const MAX_DEALS_PER_BATCH: u64 = 8192;
/// The usual least number of deals in a batch. A kernel plays 64 games side by side, and with fewer
/// deals too many of its 64 lanes would idle while the last games finish.
const MIN_DEALS_PER_BATCH: u64 = 512;
/// Batches are sized so that a thread plays about this many of them each second. Slow games thus
/// get smaller batches, and cancelling a job loses little work.
const BATCHES_PER_SECOND: u64 = 10;
/// Batches are played in waves: all threads finish one set of batches before the next set starts.
/// Waves are sized so that there are about this many each second.
const WAVES_PER_SECOND: u64 = 4;
/// The most batches that one thread plays in a wave (a set of batches that are played in parallel).
/// The batches' tallies wait in memory until the whole wave is done.
const MAX_BATCHES_PER_THREAD_PER_WAVE: u64 = 64;
/// The most games in a wave (a set of batches that are played in parallel) if the games' rows are
/// kept, as for a log. This bounds the memory that the rows take.
const MAX_GAMES_WITH_ROWS_IN_MEMORY: u64 = 1 << 15;

/// A callback that receives each batch in order: the number of the batch's first deal, and the rows
/// of each game of a deal.
pub(crate) type RowSink<'a> = dyn FnMut(u64, &[Rows]) -> Result<()> + Send + 'a;

/// A source of tallies whose games need not be played again. A `Recording` has the tallies of an
/// earlier run of the job, and a `Merge` has those of the job's shards.
pub(crate) trait TallyStore: Send + Sync {
    /// Brings `tally` up to the first `deals` deals of `part`, using the tallies that are stored
    /// under `runner.key` where it can. [`Runner::count`] calls this.
    fn count(
        &self,
        runner: &Runner,
        part: Part<'_>,
        deals: u64,
        tally: &mut Tally,
        sink: Option<&mut RowSink<'_>>,
    ) -> Result<()>;

    /// How many of a job's `games` are played on this machine.
    fn games_played_here(&self, games: u64) -> u64;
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
    /// Whether the runner plays an auxiliary experiment within the job. If so, it reports neither
    /// its estimates nor its planned number of games to the progress callback.
    is_quiet: bool,
    store: Option<Arc<dyn TallyStore>>,
    /// The key under which a shard or checkpoint stores the part that [`Self::count`] plays.
    pub(super) key: PartKey,
    /// How many times [`Self::next_round`] has been called under `key`.
    rounds: Arc<AtomicUsize>,
    /// See [`Self::games_counted`].
    games_counted: Arc<AtomicU64>,
    /// Writes the command that replays one game of a scenario, for the hint of an error in play.
    pub replay_command: Option<fn(&Scenario, u64) -> String>,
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
            rounds: Arc::default(),
            games_counted: Arc::default(),
            replay_command: None,
        })
    }

    /// A copy of this runner that gets and keeps its tallies through `store`, for a job that is a
    /// shard, keeps a checkpoint or merges shards.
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
            .is_some_and(|store| store.games_played_here(u64::MAX) == 0)
    }

    /// A copy of this runner with `scope` appended to the key under which its tallies are stored.
    /// Each part of a job needs a different key.
    pub fn within(&self, scope: Scope) -> Self {
        let mut inner = self.clone();
        inner.key.push(scope);
        inner.rounds = Arc::default();
        inner
    }

    /// A copy of this runner with a key that no earlier call has given, for the next games of a
    /// search. A resumed search makes the same calls in the same order, and so finds its tallies.
    /// Work that runs in parallel must go through [`Self::try_each_in_round`].
    pub fn next_round(&self) -> Self {
        let number = self.rounds.fetch_add(1, Ordering::Relaxed);
        let mut round = self.within(Scope::Round(number));
        if self.cancel.is_cancelled() {
            // A cancelled search skips ahead, so this number may hold the tally of other games.
            round.store = None;
        }
        round
    }

    /// A copy of this runner for an auxiliary experiment within the job. The copy reports neither
    /// its estimates nor its planned number of games to the progress callback.
    pub fn quiet(&self) -> Self {
        Self {
            is_quiet: true,
            ..self.clone()
        }
    }

    /// A runner that shares this one's threads and engine, for games that are no part of the job.
    /// Those games are not reported as progress, counted in the job's cost, or stored.
    pub fn apart(&self, cancel: CancelToken) -> Self {
        let monitor = Arc::new(Monitor::new(None, self.pool.current_num_threads()));
        Self {
            cancel,
            monitor,
            store: None,
            rounds: Arc::default(),
            games_counted: Arc::default(),
            ..self.clone()
        }
    }

    /// What all the experiments of the job have cost so far.
    pub fn usage(&self) -> Usage {
        self.monitor.usage()
    }

    /// The games that [`Self::count`] has added to tallies. Unlike [`Self::usage`], this includes
    /// those from a checkpoint, and leaves out a part that met an error in play. So it is the same
    /// on any threads and after resuming, and a search can budget by it.
    pub fn games_counted(&self) -> u64 {
        self.games_counted.load(Ordering::Relaxed)
    }

    /// Tells the job's progress callback to expect `games` more games from now on.
    pub fn announce_games(&self, games: u64) {
        if self.is_quiet {
            return;
        }
        let own = self
            .store
            .as_ref()
            .map_or(games, |store| store.games_played_here(games));
        // The expected total is never lowered, since an enclosing experiment may already have
        // announced more games.
        self.monitor.update(|progress, _| {
            progress.expected = progress.expected.max(progress.played.saturating_add(own))
        });
    }

    /// Adds `games` to the job's progress, but not to its count of games played. It is for games
    /// that were restored from a checkpoint, or that are being replayed.
    pub fn skip(&self, games: u64) {
        self.monitor.update(|progress, _| progress.played += games);
    }

    /// Sends the progress callback a label for what is being measured, and the estimates so far.
    /// `estimates` makes both, and is called only if they will be reported.
    pub fn publish(&self, estimates: impl FnOnce() -> (String, Figures)) {
        if self.monitor.observer.is_none() || self.is_quiet {
            return;
        }
        let (subject, figures) = estimates();
        self.monitor.update(|progress, _| {
            // Several parts of a job can report figures under the same label, `subject`. Earlier
            // figures under that label are kept, unless a new figure has the same name.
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

    /// Like [`Self::each`], but fails with the error of the lowest index that has one.
    pub fn try_each<T: Send>(
        &self,
        count: usize,
        job: impl Fn(usize) -> Result<T> + Sync + Send,
    ) -> Result<Vec<T>> {
        self.each_until_error(count, job).into_iter().collect()
    }

    /// Like [`Self::try_each`], as one [round](Self::next_round) of a search. Each job gets a
    /// runner with a key of its own.
    pub fn try_each_in_round<T: Send>(
        &self,
        count: usize,
        job: impl Fn(usize, &Self) -> Result<T> + Sync + Send,
    ) -> Result<Vec<T>> {
        let round = self.next_round();
        self.try_each(count, |index| {
            job(index, &round.within(Scope::Candidate(index)))
        })
    }

    /// Like [`Self::each`], but once a job has failed, none with a higher index is begun. The
    /// results up to the first error are thus the same on any threads.
    fn each_until_error<T: Send>(
        &self,
        count: usize,
        job: impl Fn(usize) -> Result<T> + Sync + Send,
    ) -> Vec<Result<T>> {
        let first_failed = AtomicUsize::new(usize::MAX);
        let results = self.each(count, |index| {
            if index > first_failed.load(Ordering::Relaxed) {
                return None;
            }
            let result = job(index);
            if result.is_err() {
                first_failed.fetch_min(index, Ordering::Relaxed);
            }
            Some(result)
        });
        results.into_iter().map_while(|result| result).collect()
    }

    /// Plays the design until its first table has played `games` games, and returns the tally. If
    /// an `earlier` tally is given, play continues after that tally's deals.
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

    /// Brings `tally` up to the part's first `deals` deals, by taking them from a shard or
    /// checkpoint or by playing them. After a job is resumed, the tally may hold more than `deals`
    /// deals.
    pub fn count(
        &self,
        part: Part<'_>,
        deals: u64,
        tally: &mut Tally,
        sink: Option<&mut RowSink<'_>>,
    ) -> Result<()> {
        let deals_before = tally.deals;
        let outcome = match &self.store {
            Some(store) => store.count(self, part, deals, tally, sink),
            None => self.extend(part, tally.deals..deals, tally, sink),
        };
        if outcome.is_ok() || self.cancel.is_cancelled() {
            let games = (tally.deals - deals_before) * part.design.games_per_deal();
            self.games_counted.fetch_add(games, Ordering::Relaxed);
        }
        outcome
    }

    /// Like [`Self::tally`], for a search that can be resumed: the games are a round of their own,
    /// which a checkpoint stores.
    pub fn tally_round(
        &self,
        design: &Design,
        games: u64,
        earlier: Option<Tally>,
    ) -> Result<Tally> {
        let mut tally = earlier.unwrap_or_else(|| design.empty_tally());
        let deals = design.deals_for(games);
        self.next_round()
            .count(Part::of(design), deals, &mut tally, None)?;
        Ok(tally)
    }

    /// Plays `deals`, adds them to `tally`, and passes their rows to `sink` in order. If play is
    /// interrupted, `tally` and `sink` have received the same deals, with no gaps.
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
                let wave = self.take_next_batches(design, &mut deals, keeps_rows);
                // The previous set of batches is merged into the tally while this set is played.
                let (folded, next) = rayon::join(
                    || fold(played),
                    || {
                        self.each_until_error(wave.len(), |batch| {
                            self.play(design, wave[batch].clone(), wanted.as_deref())
                        })
                    },
                );
                folded?;
                played = next;
                if played.iter().any(Result::is_err) {
                    break;
                }
            }
            fold(played)
        })
    }

    /// Removes the next wave from the front of `deals`, and returns it. A wave is a set of batches,
    /// each a range of deals, that the threads play in parallel.
    fn take_next_batches(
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
        let mut size = if design.searches {
            1
        } else {
            MIN_DEALS_PER_BATCH
        };
        if pace > 0 {
            let largest = max_deals_per_batch(per_deal) / if keeps_rows { 2 } else { 1 };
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
            (pace / WAVES_PER_SECOND / size).clamp(4, MAX_BATCHES_PER_THREAD_PER_WAVE)
        };
        let mut count = threads * per_thread;
        if keeps_rows {
            count = count
                .min(MAX_GAMES_WITH_ROWS_IN_MEMORY / (size * per_deal))
                .max(1);
        }
        let taken = deals.start..deals.end.min(deals.start + count * size);
        deals.start = taken.end;
        taken
            .step_by(size as usize)
            .map(|start| start..deals.end.min(start + size))
            .collect()
    }

    /// Plays one batch of deals, and tallies it. If `wanted` is given, it says which columns the
    /// tally reads in each game of a deal; only those columns are filled, and the rows are not
    /// returned.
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
        let mut failure: Option<Failure> = None;
        for (game, ((simulation, mut games), rows)) in
            design.games(deals.clone()).zip(&mut rows).enumerate()
        {
            // After an error in play, the other tables and seatings play only the earlier deals, in
            // case one of those fails too. So the size of a batch does not decide which is told.
            if let Some(failure) = &failure {
                games.deals.end = failure.deal;
            }
            if games.deals.is_empty() {
                break;
            }
            rows.wanted = wanted.map(|wanted| wanted[game].clone());
            rows.midgame = design.midgame.clone();
            rows.only_wins_of = design
                .only_wins_of
                .map(|seat| (seat + games.repeat as usize) % simulation.row_schema().seats.len());
            match simulation.play(&games, rows, &self.cancel) {
                Ok(()) => self.note_played(simulation, games.len() as u64),
                Err(error) => {
                    let Some(number) = error.failed_game() else {
                        return Err(error);
                    };
                    failure = Some(Failure {
                        deal: number / games.per_deal,
                        error: self.explain_failure(error, design, game),
                    });
                }
            }
        }
        if let Some(failure) = failure {
            return Err(failure.error);
        }
        let tally = Tally::from_rows(&design.plan, &rows, deals.start, self.level);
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

    /// If `error` is an error in play, adds the game's number and the command that replays it.
    /// `game` says which of the games that the design plays on each deal met it.
    pub(super) fn explain_failure(&self, error: Error, design: &Design, game: usize) -> Error {
        let Some(number) = error.failed_game() else {
            return error;
        };
        let error = error.within(&format!("in game {number}"));
        match self.replay_command.zip(design.scenario_of_game(game)) {
            Some((command, scenario)) => error.command_help(format!(
                "to see the game up to here: {}",
                command(&scenario, number)
            )),
            None => error,
        }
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

/// The most deals in a batch. The more games each deal has, the fewer deals are allowed, so that
/// the rows fit the CPU's cache. Where memory allows, there are still enough deals to keep a
/// kernel's 64 lanes busy.
fn max_deals_per_batch(games_per_deal: u64) -> u64 {
    let fills_lanes = (MAX_GAMES_WITH_ROWS_IN_MEMORY / games_per_deal).clamp(1, 1024);
    (2 * MAX_DEALS_PER_BATCH / games_per_deal).clamp(fills_lanes, MAX_DEALS_PER_BATCH)
}

struct Batch {
    first_deal: u64,
    tally: Tally,
    rows: Vec<Rows>,
}

/// An error in play, and the deal whose game met it.
struct Failure {
    deal: u64,
    error: Error,
}
