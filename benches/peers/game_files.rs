//! The speed of game files: beside C and Numba, beside CPython, and to load.

use crate::Result;
use crate::measure::{Cost, Player};
use crate::parts::{millis, short, show, times, verdict};
use crate::programs::Bench;

/// A game, a strategy, and the least multiple of the yardstick.
const COMPILED_TABLES: [(&str, &str, f64); 2] =
    [("irps", "greedy", 0.5), ("raptor", "balanced", 0.4)];
const EXAMPLES: [&str; 3] = ["pig.py", "farkle.py", "market.py"];
const LEAST_TIMES_CPYTHON: f64 = 25.0;
const AIMED_TIMES_CPYTHON: f64 = 100.0;
const MOST_SECONDS_TO_LOAD: f64 = 0.2;

pub fn game_files(bench: &Bench) -> Result<()> {
    for folder in ["irps", "raptor", "examples"] {
        bench.copy_game_files(folder)?;
    }
    beside_compiled_peers(bench)?;
    beside_cpython(bench)?;
    loading(bench)
}

/// Times the command without the cost of starting it and loading the file, as the peers in Python
/// are timed. That cost is the one of a run with a single game.
fn after_loading<'a>(bench: &'a Bench, line: &str) -> Player<'a> {
    let product = bench.product(line, 1);
    Box::new(move |games| {
        let loading = product(1)?;
        let whole = product(games)?;
        // While the number of games is still being found, noise can be larger than their cost.
        let least = 1e-3;
        Ok(Cost {
            cpu: (whole.cpu - loading.cpu).max(least),
            wall: (whole.wall - loading.wall).max(least),
            ..whole
        })
    })
}

fn beside_compiled_peers(bench: &Bench) -> Result<()> {
    let has_numba = bench
        .install_numba()
        .inspect_err(|error| println!("Going on without Numba: {error}"))
        .is_ok();
    let mut rows = Vec::new();
    for (game, strategy, least) in COMPILED_TABLES {
        let mut players = vec![
            after_loading(bench, &format!("{game}.py --players {strategy}*4")),
            bench.yardstick(game, strategy, 1),
        ];
        if has_numba {
            players.push(bench.numba(game, strategy, 1));
        }
        let costs = bench.stopwatch.race(&players)?;
        let file = costs[0].per_cpu_second();
        let yardstick = costs[1].per_cpu_second();
        let numba = costs.get(2).map(Cost::per_cpu_second);
        rows.push(vec![
            format!("{game}.py {strategy}"),
            short(file),
            short(yardstick),
            numba.map_or("-".into(), short),
            times(file / yardstick),
            numba.map_or("-".into(), |numba| times(file / numba)),
            verdict(least, file / yardstick >= least),
        ]);
    }
    let header = [
        "table of four",
        "evenodds",
        "yardstick",
        "Numba",
        "x yardstick",
        "x Numba",
        "at least",
    ];
    let title = "Game files: games per CPU second, one thread";
    show(title, &header, rows);
    Ok(())
}

fn beside_cpython(bench: &Bench) -> Result<()> {
    let mut rows = Vec::new();
    for file in EXAMPLES {
        let players = [after_loading(bench, file), bench.cpython(file)];
        let costs = bench.stopwatch.race(&players)?;
        let compiled = costs[0].per_cpu_second();
        let interpreted = costs[1].per_cpu_second();
        let ratio = compiled / interpreted;
        rows.push(vec![
            file.into(),
            short(compiled),
            short(interpreted),
            format!("{ratio:.0}"),
            verdict(LEAST_TIMES_CPYTHON, ratio >= LEAST_TIMES_CPYTHON),
            verdict(AIMED_TIMES_CPYTHON, ratio >= AIMED_TIMES_CPYTHON),
        ]);
    }
    let header = [
        "random players",
        "evenodds",
        "CPython",
        "x CPython",
        "at least",
        "aim",
    ];
    let title = "The same files on CPython: games per CPU second, one thread";
    show(title, &header, rows);
    Ok(())
}

fn loading(bench: &Bench) -> Result<()> {
    let mut rows = Vec::new();
    for file in EXAMPLES.into_iter().chain(["irps.py", "raptor.py"]) {
        let text = std::fs::read_to_string(bench.scratch.join(file))?;
        let player = bench.product(file, 1);
        let seconds = bench.stopwatch.medians(&[(&player, 1)])?[0].wall;
        rows.push(vec![
            file.into(),
            text.lines().count().to_string(),
            millis(seconds),
            verdict(MOST_SECONDS_TO_LOAD * 1e3, seconds < MOST_SECONDS_TO_LOAD),
        ]);
    }
    let header = ["file", "lines", "milliseconds", "at most"];
    let title = "Starting, loading a file and playing one game";
    show(title, &header, rows);
    Ok(())
}
