//! The experiments behind the commands. This layer knows no game, and all threads start here.

mod explain;
mod goals;
mod run;
mod runner;
mod sampler;
mod single;
mod summary;

pub(crate) use goals::{judge, track_goals};
pub(crate) use run::{GameLog, Run, RunOptions};
pub(crate) use runner::{MAX_THREADS, Progress, Runner, unless_interrupted};
pub(crate) use sampler::{Sample, Sampler};
pub(crate) use single::{replay, solve};
pub(crate) use summary::length_chart;

use crate::document::Document;
use crate::games::Resolved;
use crate::scenario::{Scenario, shell_join};

/// The games to play when the user names no number: `usual`, or far fewer for a table that searches.
pub(crate) fn games_to_play(scenario: &Scenario, table: &Resolved, usual: u64) -> u64 {
    scenario.games.unwrap_or(if table.searches() { 1000 } else { usual })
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
    if scenario.rotate && command != "compare" {
        words.push("--rotate".into());
    }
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
pub(crate) fn unfinished_warning(sample: &Sample<'_>) -> Option<String> {
    let unfinished = sample.unfinished();
    (unfinished > 0).then(|| {
        format!(
            "{unfinished} of {} reached `max_rounds` unfinished; they count with that length",
            counted(sample.games(), "game")
        )
    })
}
