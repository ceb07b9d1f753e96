//! What surrounds the games: threads, the progress bar, signals, and the speed and exit status at
//! the end.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::flags::one_of;
use super::signals::cancel_on_signals;
use super::terminal;
use crate::api::{
    CancelToken, Document, Engine, Job, MAX_THREADS, Result, Usage, Verdict, counted,
};

/// A job quicker than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(200);

/// How the program ends, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Done = 0,
    GoalNotMet = 1,
    BadInput = 2,
    Failure = 3,
    Interrupted = 130,
}

#[derive(Args)]
#[command(next_help_heading = "Speed (the result stays the same)")]
pub(super) struct SpeedFlags {
    /// How many threads play, up to 1024 [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = thread_count)]
    threads: Option<usize>,

    /// `auto` is the fastest that this processor can run
    #[arg(
        long,
        default_value = "auto",
        value_parser = one_of(Engine::ALL.map(|engine| (engine.name(), engine))),
    )]
    engine: Engine,
}

fn thread_count(text: &str) -> Result<usize, String> {
    let count = text
        .parse()
        .ok()
        .filter(|count| (1..=MAX_THREADS).contains(count));
    count.ok_or_else(|| format!("expected a whole number from 1 to the limit of {MAX_THREADS}"))
}

/// A process starts only one, since it takes over the signals. Dropping it tells the speed, after
/// all other output.
pub(super) struct Session<'a> {
    flags: &'a SpeedFlags,
    cancel: CancelToken,
    /// That of the latest job.
    bar: Option<ProgressBar>,
    started: Instant,
    /// The time and the cost of the finished jobs.
    spent: (Duration, Usage),
}

impl<'a> Session<'a> {
    pub fn start(flags: &'a SpeedFlags) -> Self {
        let cancel = CancelToken::new();
        if let Err(error) = cancel_on_signals(&cancel, Status::Interrupted as i32) {
            terminal::warn(&format!(
                "Ctrl-C will end the job without a result: {error}"
            ));
        }
        Self {
            flags,
            cancel,
            bar: None,
            started: Instant::now(),
            spent: Default::default(),
        }
    }

    /// Gives `job` the threads, the engine, Ctrl-C and a progress bar.
    pub fn attach(&mut self, job: Job) -> Job {
        let job = self.flags.threads.into_iter().fold(job, Job::threads);
        let job = job.engine(self.flags.engine).cancel_with(&self.cancel);
        self.bar = io::stderr().is_terminal().then(progress_bar);
        let Some(bar) = self.bar.clone() else {
            return job;
        };
        job.observe(move |progress| {
            if bar.is_hidden() && bar.elapsed() > BAR_DELAY {
                bar.set_draw_target(ProgressDrawTarget::stderr_with_hz(10));
            }
            bar.set_length(progress.expected());
            bar.set_position(progress.played());
        })
    }

    /// Runs `print` while the bar is out of the way.
    pub fn without_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        let bar = self.bar.clone().unwrap_or_else(ProgressBar::hidden);
        bar.suspend(print)
    }

    /// Clears the bar. Call it before printing anything.
    pub fn finish(&mut self, document: &Document) {
        self.bar
            .take()
            .iter()
            .for_each(ProgressBar::finish_and_clear);
        let (before, usage) = (self.spent.1, document.usage);
        let (games, playouts) = (before.games + usage.games, before.playouts + usage.playouts);
        self.spent = (
            self.started.elapsed(),
            Usage {
                games,
                playouts,
                engine: before.engine.or(usage.engine),
                ..usage
            },
        );
    }

    /// A result that is incomplete without having been interrupted is a merge that lacks a shard.
    pub fn status(&self, document: &Document, checks_goals: bool) -> Status {
        let meets_goals = document.goals().all(|(_, verdict)| verdict == Verdict::Met);
        if self.was_cancelled() && !document.is_complete() {
            Status::Interrupted
        } else if checks_goals && !(document.is_complete() && meets_goals) {
            Status::GoalNotMet
        } else if !document.is_complete() {
            Status::Failure
        } else {
            Status::Done
        }
    }

    pub fn was_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        let (
            time,
            Usage {
                games,
                playouts,
                threads,
                engine,
                plays_game_file,
            },
        ) = self.spent;
        let Some(engine) = engine else { return };
        let seconds = time.as_secs_f64();
        let rate = match games as f64 / seconds {
            rate @ 1e6.. => format!("{:.1}M", rate / 1e6),
            rate @ 1e4.. => format!("{:.0}k", rate / 1e3),
            rate => format!("{rate:.0}"),
        };
        let (games, threads) = (counted(games, "game"), counted(threads as u64, "thread"));
        let played_by = if plays_game_file {
            "compiled from Python".into()
        } else {
            format!("{} engine", engine.name())
        };
        terminal::note(&format!(
            "{games} in {seconds:.2} s ({rate} a second) on {threads}, {played_by}"
        ));
        if playouts > 0 {
            terminal::note(&format!(
                "Their players ran {}",
                counted(playouts, "play-out")
            ));
        }
        let reason = match (self.flags.engine, engine) {
            _ if plays_game_file => return,
            (Engine::Auto, Engine::Reference) => "no kernel can play this table",
            // Elsewhere the portable engine has the best instructions that there are, such as NEON.
            (Engine::Auto, Engine::Portable)
                if cfg!(any(target_arch = "x86", target_arch = "x86_64")) =>
            {
                "this processor has no AVX2"
            }
            _ => return,
        };
        terminal::note(&format!("`auto` fell back to it: {reason}"));
    }
}

fn progress_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {percent:>3}%  {human_pos} games, {eta} left ");
    ProgressBar::hidden().with_style(style.expect("the template is valid").progress_chars("━╸─"))
}
