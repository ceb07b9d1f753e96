//! The parts that several documents share.

use serde::Serialize;
use serde_json::Value as Json;

use super::command_line::CommandLine;
use crate::document::{Cell, Document, Finding, Mark};
use crate::model::Remark;
use crate::request::PlayerFilter;
use crate::scenario::{Adapt, Goal, Override, Scenario};
use crate::stats::{JudgedGoal, Summary};
use crate::text::{counted, listed_names};

/// The most keys that a sentence lists. A sheet can have hundreds.
const MOST_LISTED_KEYS: usize = 24;

/// Starts a document: fills in its title, subtitle, scenario and summary, but no findings or
/// sections.
pub(crate) fn start_document(
    command: &'static str,
    scenario: &Scenario,
    summary: &Summary,
) -> Document {
    let games = counted(summary.games, "game");
    Document {
        command,
        game: scenario.schema().name.clone(),
        title: format!("{} {command}", scenario.game_name()),
        subtitle: format!(
            "{}; {games}{}",
            scenario.summary(),
            rotation_and_seed(scenario)
        ),
        seed: scenario.seed,
        scenario: scenario.to_json(),
        summary: summary.clone(),
        ..Document::default()
    }
}

/// The end of a subtitle, which gives the seat rotation and the seed: `, seats rotated, seed 1`.
pub(super) fn rotation_and_seed(scenario: &Scenario) -> String {
    format!(
        "{}, seed {}",
        if scenario.rotate {
            ", seats rotated"
        } else {
            ""
        },
        scenario.seed
    )
}

/// A phrase for a subtitle that says whether the strategies were held fixed or were trained for
/// each set of rules.
pub(super) fn players_note(adapt: Option<&Adapt>) -> String {
    match adapt {
        None => "strategies held fixed".into(),
        Some(adapt) => format!("{} trained for each set of rules", adapt.key()),
    }
}

/// Describes `filter` in words that can follow "players" in a sentence, such as
/// ` still playing after round 5, for whom lead > 0`.
pub(super) fn player_filter_phrase(filter: &PlayerFilter) -> String {
    let mut clauses = Vec::from_iter(
        filter
            .at
            .map(|round| format!(" still playing after round {round}")),
    );
    clauses.extend(
        filter
            .condition()
            .map(|condition| format!(" for whom {}", condition.trim())),
    );
    clauses.join(",")
}

/// Turns each remark into a finding, and attaches the command line that reproduces its numbers.
pub(super) fn findings(
    remarks: impl IntoIterator<Item = Remark>,
    command: CommandLine,
) -> Vec<Finding> {
    let finding = |(topic, text)| Finding {
        topic,
        text,
        command: command.to_string(),
        ..Finding::default()
    };
    remarks.into_iter().map(finding).collect()
}

/// Serializes the fields that one command adds to its JSON result. This cannot fail for the types
/// that the presenters pass, so an error just gives `null`.
pub(crate) fn to_json(fields: &impl Serialize) -> Json {
    serde_json::to_value(fields).unwrap_or_default()
}

/// Turns overrides into a JSON object of the form `{KEY: VALUE}`.
pub(crate) fn overrides_json<'a>(overrides: impl IntoIterator<Item = &'a Override>) -> Json {
    overrides
        .into_iter()
        .map(|change| (change.key(), serde_json::json!(change.value())))
        .collect()
}

pub(super) fn goal_mark(goal: &Goal) -> Mark {
    match (goal.low.is_finite(), goal.high.is_finite()) {
        (true, true) => Mark::Band {
            label: "goal".into(),
            low: goal.low,
            high: goal.high,
        },
        (true, false) => Mark::Level {
            label: "goal: above this".into(),
            value: goal.low,
        },
        (false, _) => Mark::Level {
            label: "goal: below this".into(),
            value: goal.high,
        },
    }
}

pub(super) fn measured_value_cell(goal: &JudgedGoal) -> Cell {
    Cell::Measure(goal.estimate, goal.unit)
}

pub(super) fn goal_metric_label(goal: &Goal) -> String {
    goal.names()
        .map(String::as_str)
        .collect::<Vec<_>>()
        .join(" - ")
}

/// Lists the keys `names`, or the first of them and how many more there are.
pub(super) fn some_keys(names: &[&str], conjunction: &str) -> String {
    if names.len() <= MOST_LISTED_KEYS {
        return listed_names(names, conjunction);
    }
    let first = names[..MOST_LISTED_KEYS].join("`, `");
    let others = counted((names.len() - MOST_LISTED_KEYS) as u64, "other key");
    format!("`{first}` {conjunction} {others}")
}
