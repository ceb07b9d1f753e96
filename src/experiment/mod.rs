//! The experiments behind the commands. This layer knows no game, and all threads start here.

mod adapt;
mod compare;
mod diff;
mod explain;
mod goals;
mod job;
mod noise;
mod options;
mod run;
mod runner;
mod sampler;
mod shard;
mod single;
mod source;
mod summary;
mod sweep;
mod tune;
mod warnings;

pub(crate) use adapt::Adapt;
pub(crate) use compare::{Compare, CompareOptions, Comparison, Standings};
pub(crate) use diff::{Change, Diff, Difference, Differences};
pub(crate) use job::{Job, Prepared, Question};
pub(crate) use noise::beyond_noise;
pub(crate) use options::{Options, Wanted};
pub(crate) use run::{Run, RunOptions};
pub(crate) use runner::{MAX_THREADS, Progress, Runner, unless_interrupted};
pub(crate) use sampler::{Sample, Sampler};
pub(crate) use shard::{Merge, Shard};
pub(crate) use single::{replay, solve};
pub(crate) use source::Source;

pub(crate) use sweep::{Sweep, Swept};
pub(crate) use tune::Tune;

use crate::document::Document;
use crate::error::Result;
use crate::games::{Layout, Resolved};
use crate::scenario::{Override, Scenario, shell_join};
use adapt::Adapted;
use diff::{change_chart, change_table};
use goals::{judge, track_goals};
use warnings::Warnings;

/// For each point or match-up.
const USUAL_GAMES_EACH: u64 = 100_000;

/// The games to play when the user names no number: `usual`, or far fewer for a table that searches.
pub(crate) fn games_to_play(scenario: &Scenario, table: &Resolved, usual: u64) -> u64 {
    scenario.games.unwrap_or(if table.searches() { 1000 } else { usual })
}

/// The games to play at each of `tables`, which the slowest decides, and their layouts.
fn survey(tables: &[Scenario], runner: &Runner) -> Result<(u64, Vec<Layout>)> {
    let (mut games, mut layouts) = (u64::MAX, Vec::new());
    for scenario in tables {
        let table = scenario.resolve()?.table;
        games = games.min(games_to_play(scenario, &table, USUAL_GAMES_EACH));
        layouts.push(table.game.prepare(&table, 0, runner.engine)?.layout().clone());
    }
    Ok((games, layouts))
}

/// `document` with the fields that say what it is about. `games` were really played.
pub(crate) fn headed(document: Document, command: &'static str, scenario: &Scenario, games: u64) -> Document {
    let rotated = if scenario.rotate { ", seats rotated" } else { "" };
    Document {
        command,
        game: scenario.schema().name,
        title: format!("{} {command}", scenario.schema().name),
        subtitle: format!("{}; {}{rotated}, seed {}", scenario.summary(), counted(games, "game"), scenario.seed),
        seed: scenario.seed,
        games,
        scenario: scenario.to_json(),
        ..document
    }
}

/// The shell command for `command` on this scenario, with its seed and rotation, then `arguments`.
pub(crate) fn command_line(command: &str, scenario: &Scenario, arguments: &[&str]) -> String {
    let mut words = vec!["evenodds".to_owned(), command.to_owned()];
    words.extend(scenario.command_line());
    words.extend(arguments.iter().map(|&argument| argument.to_owned()));
    words.extend(scenario.rotation_flag().filter(|_| command != "compare").map(String::from));
    // A file may name a seed of its own.
    if scenario.seed != 1 || words[2] != scenario.schema().name {
        words.extend(["--seed".into(), scenario.seed.to_string()]);
    }
    shell_join(&words)
}

/// `1 game`, `250,000 games`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} {noun}{}", groups.join(","), if count == 1 { "" } else { "s" })
}

/// What to tell the user if some games did not finish.
fn unfinished_warning(sample: &Sample<'_>) -> Option<String> {
    warnings::unfinished(sample.unfinished(), sample.games())
}

/// The seed of games that a choice is made on, so that `seed`'s own can judge that choice.
fn other_seed(seed: u64, purpose: &str) -> u64 {
    // Streams mix their seed, so this only has to differ from the seeds that people pick.
    seed ^ purpose.bytes().fold(1, |word, byte| word << 8 | u64::from(byte))
}

/// `` `a`, `b` and `c` ``.
fn listed(names: &[&str], conjunction: &str) -> String {
    match names {
        [first @ .., last] if !first.is_empty() => format!("`{}` {conjunction} `{last}`", first.join("`, `")),
        _ => format!("`{}`", names.concat()),
    }
}

/// `{KEY: VALUE}`.
fn settings_json(settings: &[Override]) -> serde_json::Value {
    settings.iter().map(|setting| (setting.key(), setting.value())).collect()
}

/// For a sentence.
fn settings_text(settings: &[Override]) -> String {
    format!("`{}`", settings.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))
}
