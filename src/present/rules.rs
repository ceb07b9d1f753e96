//! A scenario as a rulebook, and changes as its sentences.

use super::parts::headed;
use crate::document::{Block, Column, Document, MainTable, Section, Table};
use crate::error::Result;
use crate::scenario::{Across, SaidChange, Scenario};
use crate::stats::Summary;
use crate::text::counted;

pub(crate) const RULES_FILE: &str = "rules.md";

pub(crate) fn rules_document(scenario: &Scenario, summary: &Summary) -> Result<Document> {
    let (schema, mut sections) = (scenario.schema(), scenario.rulebook());
    let changes = scenario.rule_changes(&scenario.unchanged()?, scenario.most_seats(&scenario.across));
    let both = |SaidChange { before, after, .. }: &SaidChange| Block::Text(format!("{after} As written: {before}"));
    let blocks = changes.iter().map(both).chain([Block::Data(changes_table(&changes))]).collect();
    sections.push(Section::new("What differs from the game as written", blocks));
    let is_of_rules = |across: &&Across| schema.key_behind(across.values.key()).is_some();
    let varies = |across: &Across| {
        format!("The game is tested at `{}`. Below stands the scenario's own value, so adapt that part.", across.values)
    };
    Ok(Document {
        title: format!("The rules of {}", schema.name),
        subtitle: match changes.len() as u64 {
            0 => format!("{}; as written", schema.about),
            count => format!("{}; with {} to the game as written", schema.about, counted(count, "change")),
        },
        notes: scenario.across.iter().filter(is_of_rules).map(varies).collect(),
        sections,
        main_table: MainTable::Named("rule_changes"),
        ..headed("rules", scenario, summary)
    })
}

/// What is new in `after`, at tables of up to `seats` players: the rules, and then the players.
pub(super) fn changes(before: &Scenario, after: &Scenario, seats: usize) -> Vec<SaidChange> {
    after.rule_changes(before, seats).into_iter().chain(after.player_changes(before)).collect()
}

/// A paragraph of their sentences, and a table for programs.
pub(crate) fn change_blocks(changes: &[SaidChange]) -> Vec<Block> {
    let text = (!changes.is_empty()).then(|| Block::Text(sentences(changes)));
    text.into_iter().chain([Block::Data(changes_table(changes))]).collect()
}

pub(super) fn sentences(changes: &[SaidChange]) -> String {
    changes.iter().map(|change| change.after.as_str()).collect::<Vec<_>>().join(" ")
}

fn changes_table(changes: &[SaidChange]) -> Table {
    let row =
        |SaidChange { key, before, after }: &SaidChange| [key, before, after].map(|text| text.as_str().into()).into();
    Table::new("rule_changes", "", ["key", "before", "after"].map(Column::named).into())
        .with_rows(changes.iter().map(row))
}
