//! What a process costs, and medians over interleaved runs.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

/// One run, or the medians of several.
#[derive(Clone)]
pub struct Cost {
    pub games: u64,
    /// Seconds, user and system together.
    pub cpu: f64,
    pub wall: f64,
    pub peak_mib: f64,
    pub stdout: String,
    pub stderr: String,
}

impl Cost {
    pub fn of(command: &mut Command, games: u64) -> Result<Self> {
        let started = Instant::now();
        let child = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut child = child.map_err(|error| format!("cannot start {command:?}: {error}"))?;
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let (stdout, stderr) = std::thread::scope(|scope| {
            let stderr = scope.spawn(|| text(stderr));
            (text(stdout), stderr.join().unwrap_or_default())
        });
        let ended = child.wait4()?;
        let wall = started.elapsed().as_secs_f64();
        if !ended.status.success() {
            return Err(format!("{command:?} failed\n{stderr}").into());
        }
        let cpu = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
        Ok(Self {
            games,
            cpu,
            wall,
            peak_mib: ended.rusage.maxrss as f64 / f64::from(1 << 20),
            stdout,
            stderr,
        })
    }

    pub fn per_cpu_second(&self) -> f64 {
        self.games as f64 / self.cpu
    }

    pub fn per_wall_second(&self) -> f64 {
        self.games as f64 / self.wall
    }
}

fn text(pipe: Option<impl Read>) -> String {
    pipe.and_then(|pipe| std::io::read_to_string(pipe).ok())
        .unwrap_or_default()
}

/// Plays the given number of games.
pub type Player<'a> = Box<dyn Fn(u64) -> Result<Cost> + 'a>;

pub struct Stopwatch {
    pub seconds: f64,
    pub repeats: usize,
}

impl Stopwatch {
    /// Gives each player enough games to fill one run, and times them in turn.
    pub fn race(&self, players: &[Player<'_>]) -> Result<Vec<Cost>> {
        let entries = players
            .iter()
            .map(|player| Ok((player, self.games_for(player)?)));
        self.medians(&entries.collect::<Result<Vec<_>>>()?)
    }

    pub fn games_for(&self, player: &Player<'_>) -> Result<u64> {
        let mut games = 4;
        loop {
            let wall = player(games)?.wall;
            let enough = games as f64 * self.seconds / wall;
            if wall > self.seconds / 4.0 {
                return Ok(enough.ceil() as u64);
            }
            games = (enough / 2.0).ceil() as u64;
        }
    }

    /// Taking turns spreads a busy spell of the machine over all entries.
    pub fn medians(&self, entries: &[(&Player<'_>, u64)]) -> Result<Vec<Cost>> {
        let mut runs = vec![Vec::new(); entries.len()];
        for _ in 0..self.repeats {
            for (runs, (player, games)) in runs.iter_mut().zip(entries) {
                runs.push(player(*games)?);
            }
        }
        Ok(runs.iter().map(|runs| median(runs)).collect())
    }
}

fn median(runs: &[Cost]) -> Cost {
    let middle = |field: fn(&Cost) -> f64| {
        let mut sorted: Vec<&Cost> = runs.iter().collect();
        sorted.sort_by(|a, b| field(a).total_cmp(&field(b)));
        sorted[sorted.len() / 2]
    };
    let (cpu, peak_mib) = (
        middle(|run| run.cpu).cpu,
        middle(|run| run.peak_mib).peak_mib,
    );
    Cost {
        cpu,
        peak_mib,
        ..middle(|run| run.wall).clone()
    }
}
