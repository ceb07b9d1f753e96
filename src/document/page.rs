//! A document, and the sections and blocks that it is made of.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value as Json;

use super::chart::Chart;
use super::lazy::Lazy;
use super::table::Table;
use crate::stats::Summary;

/// The result of one command. Each output format renders this same document.
#[derive(Debug, Clone, Default)]
pub(crate) struct Document {
    pub command: &'static str,
    pub game: String,
    pub title: String,
    /// One line under the title: who played, how many games, which changes.
    pub subtitle: String,
    /// Sentences under that line, such as how each map was read.
    pub notes: Vec<String>,
    pub seed: u64,
    /// Every rule, strategy and map, resolved: enough to run it again.
    pub scenario: Json,
    pub summary: Summary,
    /// The verdict at a glance.
    pub grades: Vec<Grade>,
    pub findings: Vec<Finding>,
    /// What the last section proposes, in short, to follow the findings. May be empty.
    pub proposal: String,
    /// What people read, after the findings and the goals.
    pub sections: Vec<Section>,
    /// The command's own JSON fields, as an object.
    pub fields: Json,
    /// The files that the rules name, under the JSON field for their kind, such as `maps`.
    pub inputs: BTreeMap<String, Vec<InputFile>>,
    /// After a merge: the release that played the shards, if it is an earlier one.
    pub played_with: Option<String>,
    /// A JSON field that is too long to hold in memory. It takes the place of the table of the same
    /// name.
    pub listing: Option<Listing>,
    pub main_table: MainTable,
    /// Whether its files include `index.html` and `README.md`.
    pub has_page: bool,
    /// Files that go with it, such as a tuned scenario, as paths and texts.
    pub attachments: Vec<(String, String)>,
}

/// A file that the rules name, with figures such as a map's width.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct InputFile {
    pub name: String,
    #[serde(flatten)]
    pub figures: serde_json::Map<String, Json>,
}

/// The table that is printed when the format is CSV.
#[derive(Debug, Clone, Default)]
pub(crate) enum MainTable {
    #[default]
    Metrics,
    Named(&'static str),
    /// A named table that JSON has as a field of its own, instead of under `tables`.
    Field(&'static str),
    /// A table that no other format shows.
    Own(Table),
}

#[derive(Debug, Clone)]
pub(crate) struct Listing {
    pub name: &'static str,
    pub objects: Lazy<Json>,
}

impl Serialize for Listing {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Indented in full, a sweep of 100,000 points would be twice the size, so each object keeps
        // to one line.
        serializer.collect_seq(
            self.objects
                .iter()
                .map(|object| serde_json::value::to_raw_value(&object).ok()),
        )
    }
}

impl Section {
    /// This section, with no colour in its charts that a tone has given another meaning.
    #[cfg(feature = "report")]
    pub fn avoiding_toned_colours(mut self) -> Self {
        for block in &mut self.blocks {
            if let Block::Chart(chart) = block {
                *chart = chart.clone().avoiding_toned_colours();
            }
        }
        self
    }
}

impl Document {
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
        let in_sections = self.blocks().filter_map(|block| match block {
            Block::Chart(chart) => Some(chart),
            _ => None,
        });
        self.findings
            .iter()
            .flat_map(|finding| &finding.chart)
            .chain(in_sections)
    }
}

/// The verdict on one aspect of a game, such as its seats.
#[derive(Debug, Clone)]
pub(crate) struct Grade {
    pub area: &'static str,
    /// What the figure is about, such as `Stalls` in the area `Length`.
    pub title: String,
    pub rating: Rating,
    /// The figure that decided it. May be empty.
    pub figure: String,
    pub reason: String,
    /// That figure as a multiple of the threshold that it is judged against.
    pub size: Option<f64>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Rating {
    Fine,
    Doubtful,
    Off,
    Unjudged,
    Absent,
}

impl Rating {
    pub fn word(self) -> &'static str {
        match self {
            Self::Fine => "fine",
            Self::Doubtful => "doubtful",
            Self::Off => "off",
            Self::Unjudged => "cannot be judged",
            Self::Absent => "does not apply",
        }
    }
}

/// One plain sentence with its number.
#[derive(Debug, Clone, Default)]
pub(crate) struct Finding {
    /// A fixed word such as `seats`, `characters`, `length` or `deaths`.
    pub topic: &'static str,
    pub text: String,
    /// The command that reproduces the number.
    pub command: String,
    /// What else to know, as `(label, sentence)`.
    pub notes: Vec<(&'static str, String)>,
    /// Figures before and after the change that the last note advises.
    pub table: Option<Table>,
    /// Further notes, which a page folds away and a terminal leaves out.
    pub details: Vec<(&'static str, String)>,
    pub chart: Option<Chart>,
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
    /// A page shows only its question and heading, until it is opened.
    pub is_folded: bool,
}

impl Section {
    /// Adds to the heading, and to each chart's title, which of several tables they are about.
    pub fn add_table_label(&mut self, table_label: &str) {
        self.heading += &format!(" at {table_label}");
        for block in &mut self.blocks {
            if let Block::Chart(chart) = block {
                chart.title = format!("At {table_label}: {}", chart.title);
            }
        }
    }

    pub fn new(heading: impl Into<String>, blocks: Vec<Block>) -> Self {
        Self::answer("", heading, blocks)
    }

    /// A question, headed by its answer.
    pub fn answer(question: &str, answer: impl Into<String>, blocks: Vec<Block>) -> Self {
        Self {
            question: question.into(),
            heading: answer.into(),
            blocks,
            is_folded: false,
        }
    }

    pub fn folded(self) -> Self {
        Self {
            is_folded: !self.blocks.is_empty(),
            ..self
        }
    }
}

#[derive(Debug, Clone)]
#[expect(
    clippy::large_enum_variant,
    reason = "a document has only a few dozen blocks"
)]
pub(crate) enum Block {
    /// A paragraph. A stretch between backticks is a name, shown as code.
    Text(String),
    /// Heads a part of a section.
    Heading(String),
    Card(Card),
    /// A shell command to copy.
    Command(String),
    /// Lines whose spacing matters, such as a board or a game's story.
    Drawing(Lazy<String>),
    Table(Table),
    /// A table for programs: in JSON and among the files, but not printed for people.
    Data(Table),
    /// Shown in pages and written among the files, each with its own numbers as a table.
    Chart(Chart),
}
