//! Times the command beside the same games in C and in Numba, as whole processes.
//!
//!     cargo bench --bench peers [-- PART...]
//!
//! The parts are `peers` (the default), `files`, `general`, `engines`, `scaling`, `sweeps`, `log`,
//! `breakdown`, `search` and `all`. `EVENODDS` names another binary, `BENCH_ENGINE` an engine
//! (`auto`), `BENCH_SECONDS` the length of one run (0.6) and `BENCH_REPEATS` how many runs each
//! median is taken over (5).

mod game_files;
mod measure;
mod parts;
mod programs;

use std::process::ExitCode;

use programs::Bench;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Part = fn(&Bench) -> Result<()>;

const PARTS: [(&str, Part); 9] = [
    ("peers", parts::peers),
    ("files", game_files::game_files),
    ("general", parts::general),
    ("engines", parts::engines),
    ("scaling", parts::scaling),
    ("sweeps", parts::sweeps),
    ("log", parts::log),
    ("breakdown", parts::breakdown),
    ("search", parts::search),
];

fn main() -> ExitCode {
    let (flags, names): (Vec<String>, _) = std::env::args()
        .skip(1)
        .partition(|word| word.starts_with('-'));
    // `cargo test --all-targets` starts this too, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    run(&names).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(names: &[String]) -> Result<()> {
    let known = PARTS.map(|(name, _)| name);
    if let Some(name) = names
        .iter()
        .find(|name| *name != "all" && !known.contains(&name.as_str()))
    {
        return Err(format!(
            "there is no part `{name}`; there are {} and all",
            known.join(", ")
        )
        .into());
    }
    let is_chosen = |part| {
        names.iter().any(|name| name == part || name == "all")
            || names.is_empty() && part == "peers"
    };
    let bench = Bench::new()?;
    println!("{}", bench.machine()?);
    PARTS
        .iter()
        .filter(|(name, _)| is_chosen(*name))
        .try_for_each(|(_, part)| part(&bench))
}
