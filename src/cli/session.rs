//! What surrounds the games: threads, the progress bar, Ctrl-C, and the speed at the end.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::flags::one_of;
use super::{Status, terminal};
use crate::error::Result;
use crate::experiment::{MAX_THREADS, Progress, Runner, counted};
use crate::games::Stop;
use crate::vector::Engine;

#[derive(Args)]
#[command(next_help_heading = "Speed (the result stays the same)")]
pub(super) struct SpeedFlags {
    /// How many threads play, up to 1024 [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = thread_count)]
    threads: Option<usize>,

    /// `auto` is the fastest that this processor can run
    #[arg(long, default_value = "auto", value_parser = one_of(Engine::ALL.map(|engine| (engine.name(), engine))))]
    engine: Engine,
}

fn thread_count(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MAX_THREADS).contains(count));
    count.ok_or_else(|| format!("expected a whole number from 1 to the limit of {MAX_THREADS}"))
}

/// One job's runner. A process starts only one, since it takes over Ctrl-C.
pub(super) struct Session {
    pub runner: Runner,
    bar: Option<Arc<Bar>>,
    started: Instant,
}

impl SpeedFlags {
    pub fn start(&self) -> Result<Session> {
        let bar = io::stderr().is_terminal().then(|| Arc::new(Bar::new()));
        let progress = bar.clone().map(|bar| bar as Arc<dyn Progress>);
        let runner = Runner::new(self.threads, self.engine, stop_on_ctrl_c(), progress)?;
        Ok(Session { runner, bar, started: Instant::now() })
    }
}

impl Session {
    /// Clears the bar. Call it before printing anything; dropping what it returns tells the speed.
    pub fn finish(self) -> Speed {
        if let Some(bar) = &self.bar {
            bar.bar.finish_and_clear();
        }
        Speed(speed(&self.runner, self.started.elapsed()))
    }
}

/// The closing lines on standard error, held back until the result has been printed.
pub(super) struct Speed(Vec<String>);

impl Drop for Speed {
    fn drop(&mut self) {
        self.0.iter().for_each(|line| terminal::note(line));
    }
}

fn speed(runner: &Runner, time: Duration) -> Vec<String> {
    let Some(engine) = runner.engine_used() else { return Vec::new() };
    let (games, seconds) = (runner.played(), time.as_secs_f64());
    let rate = match games as f64 / seconds {
        rate @ 1e6.. => format!("{:.1}M", rate / 1e6),
        rate @ 1e4.. => format!("{:.0}k", rate / 1e3),
        rate => format!("{rate:.0}"),
    };
    let (games, threads) = (counted(games, "game"), counted(runner.threads() as u64, "thread"));
    let mut lines = vec![format!("{games} in {seconds:.2} s ({rate} a second) on {threads}, {} engine", engine.name())];
    lines.extend(
        (runner.playouts() > 0).then(|| format!("Their players ran {}", counted(runner.playouts(), "play-out"))),
    );
    lines.extend(match (runner.engine, engine) {
        (Engine::Auto, Engine::Reference) => Some("`auto` fell back to it: the kernel cannot play this table".into()),
        (Engine::Auto, Engine::Portable) => Some("`auto` fell back to it: this processor has no AVX2".into()),
        _ => None,
    });
    lines
}

/// The first Ctrl-C asks the games to stop, and the second leaves at once.
fn stop_on_ctrl_c() -> Stop {
    let stop = Stop::default();
    let shared = stop.clone();
    let installed = ctrlc::set_handler(move || {
        if shared.is_requested() {
            std::process::exit(Status::Interrupted as i32);
        }
        shared.request();
    });
    if let Err(error) = installed {
        terminal::warn(&format!("Ctrl-C will end the job without a result: {error}"));
    }
    stop
}

struct Bar {
    bar: ProgressBar,
    shown: Once,
}

impl Bar {
    /// A job quicker than this shows no bar.
    const DELAY: Duration = Duration::from_millis(200);

    fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {human_pos} games, {eta} left ");
        let style = style.expect("the template is valid").progress_chars("━╸─");
        Self { bar: ProgressBar::hidden().with_style(style).with_finish(ProgressFinish::AndClear), shown: Once::new() }
    }
}

impl Progress for Bar {
    fn expect(&self, games: u64) {
        self.bar.set_length(games);
    }

    fn advance(&self, games: u64) {
        if self.bar.elapsed() > Self::DELAY {
            self.shown.call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr_with_hz(10)));
        }
        self.bar.inc(games);
    }
}
