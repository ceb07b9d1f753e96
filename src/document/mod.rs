//! What every command returns: tables, charts and findings as plain data.

mod chart;
mod json;
mod table;
mod unit;

pub(crate) use chart::{Axis, Chart, Mark, Plot, Point, Scale, Series};
pub(crate) use json::{Listing, estimate_json, figures_json};
pub(crate) use table::{Cell, Column, Table};
pub(crate) use unit::Unit;

use crate::stats::Estimate;

/// The result of one command. Each output format renders this same document.
#[derive(Debug, Clone, Default)]
pub(crate) struct Document {
    pub command: &'static str,
    pub game: &'static str,
    pub title: String,
    /// One line under the title: who played, how many games, which changes.
    pub subtitle: String,
    pub seed: u64,
    /// The games really played.
    pub games: u64,
    /// The job was stopped early, or a shard is missing.
    pub incomplete: bool,
    /// Every rule, strategy and map, resolved: enough to run it again.
    pub scenario: serde_json::Value,
    pub metrics: Vec<Figure>,
    pub goals: Vec<JudgedGoal>,
    pub findings: Vec<Finding>,
    /// For standard error, and for the JSON's `warnings`.
    pub warnings: Vec<String>,
    /// What people read, after the findings and the goals.
    pub sections: Vec<Section>,
    /// The command's own JSON fields, such as a sweep's `points`.
    pub extra: serde_json::Map<String, serde_json::Value>,
    /// One more such field, too long to hold as JSON. A table of its name is left out of `tables`.
    pub listing: Option<Listing>,
    /// The table that `--format csv` prints, if not the metrics.
    pub csv_table: Option<&'static str>,
    /// A table that JSON has as a field of its own, and not under `tables`.
    pub top_table: Option<&'static str>,
}

impl Document {
    pub fn metric(&self, name: &str) -> Option<&Figure> {
        self.metrics.iter().find(|figure| figure.name == name)
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.sections.iter().flat_map(|section| &section.blocks)
    }

    /// Every table, whether for people or for programs.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.blocks().filter_map(|block| match block {
            Block::Table(table) | Block::Data(table) => Some(table),
            _ => None,
        })
    }

    pub fn charts(&self) -> impl Iterator<Item = &Chart> {
        self.blocks().filter_map(|block| match block {
            Block::Chart(chart) => Some(chart),
            _ => None,
        })
    }
}

/// A metric's value in one result.
#[derive(Debug, Clone)]
pub(crate) struct Figure {
    pub name: String,
    pub meaning: String,
    pub unit: Unit,
    pub estimate: Estimate,
}

#[derive(Debug, Clone)]
pub(crate) struct JudgedGoal {
    pub goal: String,
    pub verdict: Verdict,
    /// What was measured: the goal's metric, or the difference of its two.
    pub estimate: Estimate,
    pub unit: Unit,
}

/// How a goal fared, judged from the whole interval.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The whole interval meets the goal.
    Met,
    /// No part of the interval does.
    Missed,
    /// More games are needed to tell.
    Unclear,
}

impl Verdict {
    /// The worst of them; met if there are none.
    pub(crate) fn of_all(verdicts: impl IntoIterator<Item = Self>) -> Self {
        verdicts.into_iter().max_by_key(|verdict| verdict.severity()).unwrap_or(Self::Met)
    }

    pub(crate) fn severity(self) -> u8 {
        match self {
            Self::Met => 0,
            Self::Unclear => 1,
            Self::Missed => 2,
        }
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Missed => "missed",
            Self::Unclear => "unclear",
        }
    }
}

/// One plain sentence with its number.
#[derive(Debug, Clone)]
pub(crate) struct Finding {
    /// A fixed word such as `seats`, `characters`, `length` or `deaths`.
    pub topic: &'static str,
    pub text: String,
    /// The command that reproduces the number.
    pub command: String,
    /// What else to know, as `(label, sentence)`.
    pub notes: Vec<(&'static str, String)>,
}

impl Finding {
    pub fn new(topic: &'static str, text: String, command: String) -> Self {
        Self { topic, text, command, notes: Vec::new() }
    }
}

/// Something that was tested, and how it fared.
#[derive(Debug, Clone)]
pub(crate) struct Card {
    pub title: String,
    pub verdict: &'static str,
    /// `None` for a verdict that is neither good nor bad.
    pub is_good: Option<bool>,
    pub text: String,
    /// May be empty.
    pub command: String,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Section {
    /// The question that the section answers, shown small above the heading. May be empty.
    pub question: String,
    pub heading: String,
    pub blocks: Vec<Block>,
}

impl Section {
    pub fn new(heading: impl Into<String>, blocks: Vec<Block>) -> Self {
        Self { question: String::new(), heading: heading.into(), blocks }
    }

    /// A question whose answer takes one line.
    pub fn answer(question: &str, answer: impl Into<String>) -> Self {
        Self { question: question.into(), heading: answer.into(), blocks: Vec::new() }
    }
}

#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "a document has only a few dozen blocks")]
pub(crate) enum Block {
    /// A paragraph. A stretch between backticks is a name, shown as code.
    Text(String),
    /// Heads a part of a section.
    Heading(String),
    Card(Card),
    /// A shell command to copy.
    Command(String),
    /// Lines whose spacing matters, such as a board or a game's story.
    Drawing(Vec<String>),
    Table(Table),
    /// A table for programs: in JSON and under `--out`, but not printed for people.
    Data(Table),
    /// Shown in pages and written under `--out`, each with its own numbers as a table.
    Chart(Chart),
}
