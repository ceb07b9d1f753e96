//! The programs, built and ready to be timed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;

use crate::Result;
use crate::measure::{Cost, Player, Stopwatch};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Bench {
    pub stopwatch: Stopwatch,
    pub cores: usize,
    /// Under `target`; every program runs in it.
    pub scratch: PathBuf,
    product: PathBuf,
    engine: String,
}

impl Bench {
    pub fn new() -> Result<Self> {
        let stopwatch = Stopwatch {
            seconds: setting("BENCH_SECONDS", 0.6)?,
            repeats: setting("BENCH_REPEATS", 5)?,
        };
        let product =
            std::env::var_os("EVENODDS").unwrap_or_else(|| env!("CARGO_BIN_EXE_evenodds").into());
        let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
        std::fs::create_dir_all(&scratch)?;
        let source = format!("{ROOT}/benches/yardstick/yardstick.c");
        Cost::of(
            Command::new("cc")
                .args(["-O3", "-march=native", &source, "-o"])
                .arg(scratch.join("yardstick")),
            0,
        )?;
        for strategy in ["sidler.toml", "forager.toml", "settled.toml"] {
            std::fs::copy(
                format!("{ROOT}/benches/peers/{strategy}"),
                scratch.join(strategy),
            )?;
        }
        let engine = std::env::var("BENCH_ENGINE").unwrap_or_else(|_| "auto".into());
        let cores = std::thread::available_parallelism()?.get();
        Ok(Self {
            stopwatch,
            cores,
            scratch,
            product: std::path::absolute(product)?,
            engine,
        })
    }

    pub fn machine(&self) -> Result<String> {
        let cpu_info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = cpu_info
            .lines()
            .find_map(|line| line.strip_prefix("model name")?.split_once(": "));
        let processor = model.map_or(std::env::consts::ARCH, |(_, name)| name);
        let speed = self.product("irps", 1)(1)?.stderr;
        let engine = speed
            .split_once(" engine")
            .and_then(|(before, _)| before.rsplit(' ').next())
            .unwrap_or("unknown");
        let Stopwatch { seconds, repeats } = self.stopwatch;
        Ok(format!(
            "Processor: {processor}, {} threads\nInstruction set: {engine}\nMedians of {repeats} \
             runs of about {seconds} s",
            self.cores
        ))
    }

    /// `evenodds run` with the arguments in `line`.
    pub fn product(&self, line: &str, threads: usize) -> Player<'_> {
        self.command(&format!("run {line}"), threads)
    }

    /// `evenodds` with the arguments in `line`, which may name their own engine.
    pub fn command(&self, line: &str, threads: usize) -> Player<'_> {
        let engine = if line.contains("--engine") {
            String::new()
        } else {
            format!("--engine {}", self.engine)
        };
        let line = format!("{line} {engine} --threads {threads} --format json --games");
        Box::new(move |games| {
            let mut command = Command::new(&self.product);
            Cost::of(
                command
                    .args(line.split_whitespace())
                    .arg(games.to_string())
                    .current_dir(&self.scratch),
                games,
            )
        })
    }

    /// The yardstick has one thread, so its games are shared among processes.
    pub fn yardstick(
        &self,
        game: &'static str,
        strategy: &'static str,
        processes: usize,
    ) -> Player<'_> {
        Box::new(move |games| {
            let share = games.div_ceil(processes as u64);
            let play = |seed: usize| {
                let mut command = Command::new(self.scratch.join("yardstick"));
                command.args([game, strategy, &share.to_string(), &seed.to_string()]);
                Cost::of(&mut command, share).map_err(|error| error.to_string())
            };
            let started = std::time::Instant::now();
            let costs = std::thread::scope(|scope| {
                let running: Vec<_> = (1..=processes)
                    .map(|seed| scope.spawn(move || play(seed)))
                    .collect();
                running
                    .into_iter()
                    .map(|thread| thread.join().expect("timing does not panic"))
                    .collect::<Vec<_>>()
            });
            let wall = started.elapsed().as_secs_f64();
            let costs = costs
                .into_iter()
                .collect::<std::result::Result<Vec<_>, _>>()?;
            let cpu = costs.iter().map(|cost| cost.cpu).sum();
            Ok(Cost {
                games: share * processes as u64,
                cpu,
                wall,
                ..costs[0].clone()
            })
        })
    }

    /// Installs Numba in a virtual environment of its own.
    pub fn install_numba(&self) -> Result<()> {
        eprintln!("Installing and compiling the Numba peer");
        let venv = self.scratch.join("venv");
        if !venv.join("bin/pip").exists() {
            Cost::of(Command::new("python3").args(["-m", "venv"]).arg(&venv), 0)?;
        }
        let requirements = format!("{ROOT}/benches/numba/requirements.txt");
        Cost::of(
            Command::new(venv.join("bin/pip")).args(["install", "--quiet", "-r", &requirements]),
            0,
        )
        .map(drop)
    }

    /// Fails unless Numba plays the same games as the product.
    pub fn check_numba(&self) -> Result<String> {
        Ok(Cost::of(self.peer().arg("check").arg(&self.product), 0)?.stdout)
    }

    /// It times itself, which leaves out starting Python and compiling.
    pub fn numba(&self, game: &'static str, strategy: &'static str, threads: usize) -> Player<'_> {
        Box::new(move |games| {
            let cost = Cost::of(
                self.peer().args([
                    "play",
                    game,
                    strategy,
                    &games.to_string(),
                    &threads.to_string(),
                ]),
                games,
            )?;
            with_own_times(cost)
        })
    }

    /// A game file on CPython, with random players. It times itself too.
    pub fn cpython(&self, file: &str) -> Player<'_> {
        let path = self.scratch.join(file);
        Box::new(move |games| {
            let mut command = Command::new("python3");
            command.args(["-B", &format!("{ROOT}/benches/cpython/play.py")]);
            command.arg(&path).arg(games.to_string());
            command.env("PYTHONPATH", format!("{ROOT}/games"));
            with_own_times(Cost::of(&mut command, games)?)
        })
    }

    /// Copies the files of a folder under `games` to where the programs run.
    pub fn copy_game_files(&self, folder: &str) -> Result<()> {
        for entry in std::fs::read_dir(format!("{ROOT}/games/{folder}"))? {
            let entry = entry?;
            if entry.file_type()?.is_file() {
                std::fs::copy(entry.path(), self.scratch.join(entry.file_name()))?;
            }
        }
        Ok(())
    }

    fn peer(&self) -> Command {
        let mut command = Command::new(self.scratch.join("venv/bin/python"));
        command.args(["-B", &format!("{ROOT}/benches/numba/peer.py")]);
        command.env("NUMBA_CACHE_DIR", self.scratch.join("numba-cache"));
        command
    }
}

/// The cost with the seconds that the program printed, in place of those of its whole process.
fn with_own_times(cost: Cost) -> Result<Cost> {
    let told: serde_json::Value = serde_json::from_str(&cost.stdout)?;
    let cpu = told["cpu_seconds"].as_f64();
    let wall = told["wall_seconds"].as_f64();
    let (Some(cpu), Some(wall)) = (cpu, wall) else {
        return Err("a peer did not tell its time".into());
    };
    Ok(Cost { cpu, wall, ..cost })
}

fn setting<T: FromStr + Default + PartialOrd>(name: &str, default: T) -> Result<T> {
    let Ok(text) = std::env::var(name) else {
        return Ok(default);
    };
    let value = text.parse().ok().filter(|value| *value > T::default());
    Ok(value.ok_or_else(|| format!("{name} must be a number above 0, not `{text}`"))?)
}
