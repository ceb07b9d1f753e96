//! Presents a scenario as a rulebook, and describes changes to the rules in sentences.

use super::parts::start_document;
use crate::document::{Block, Column, Document, MainTable, Section, Table};
use crate::error::Result;
use crate::model::DefaultOrigin;
use crate::scenario::{Across, DescribedChange, Scenario};
use crate::stats::Summary;
use crate::text::counted;

pub(crate) const RULES_FILE: &str = "rules.md";

pub(crate) fn rules_document(scenario: &Scenario, summary: &Summary) -> Result<Document> {
    let schema = scenario.schema();
    let changes = scenario.rule_changes(
        &scenario.with_game_defaults()?,
        scenario.most_seats(&scenario.across),
    );
    let mut blocks = Vec::new();
    for DescribedChange { key, before, after } in &changes {
        let source = match schema.key(key).map(|key| key.origin) {
            Some(DefaultOrigin::Ruling) => "As we read the rules, which leave it open",
            Some(DefaultOrigin::Gm) => "Our guess at what the GM would choose",
            Some(DefaultOrigin::House) => "Without this house rule",
            Some(DefaultOrigin::Rule) | None => "As written",
        };
        blocks.push(Block::Text(format!("{after} {source}: {before}")));
    }
    blocks.push(changes_table(&changes));
    let mut sections = scenario.rulebook();
    sections.push(Section::new("What differs from the usual game", blocks));
    let mut notes = Vec::new();
    for Across { values, .. } in &scenario.across {
        if schema.rule_set_by(values.key()).is_some() {
            notes.push(format!(
                "The game is tested at `{values}`. Below stands the scenario's own value, so \
                 adapt that part."
            ));
        }
    }
    let mut origins = schema.keys.iter().map(|key| key.origin);
    let usual = if origins.any(|origin| origin == DefaultOrigin::Ruling) {
        "as we read it"
    } else {
        "as written"
    };
    Ok(Document {
        title: format!("The rules of {}", schema.name),
        subtitle: match changes.len() as u64 {
            0 => format!("{}; {usual}", schema.about),
            count => format!(
                "{}; with {} to the game {usual}",
                schema.about,
                counted(count, "change")
            ),
        },
        notes,
        sections,
        main_table: MainTable::Named("rule_changes"),
        ..start_document("rules", scenario, summary)
    })
}

/// Describes how `after` differs from `before`: first in the rules, and then in the players.
/// `seats` is the largest number of players at any table that is played.
pub(super) fn changes(before: &Scenario, after: &Scenario, seats: usize) -> Vec<DescribedChange> {
    after
        .rule_changes(before, seats)
        .into_iter()
        .chain(after.player_changes(before))
        .collect()
}

/// Two blocks about changes to the rules: a paragraph with a sentence for each change, and a grid
/// of the same changes for export.
pub(crate) fn change_blocks(changes: &[DescribedChange]) -> Vec<Block> {
    let text = (!changes.is_empty()).then(|| Block::Text(sentences(changes)));
    text.into_iter().chain([changes_table(changes)]).collect()
}

pub(super) fn sentences(changes: &[DescribedChange]) -> String {
    changes
        .iter()
        .map(|change| change.after.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

/// A grid for export that has a row for each changed key, with its rule before and after.
fn changes_table(changes: &[DescribedChange]) -> Block {
    let mut table = Table::new(
        "rule_changes",
        "",
        ["key", "before", "after"].map(Column::named).into(),
    );
    for DescribedChange { key, before, after } in changes {
        table
            .rows
            .push([key, before, after].map(|text| text.as_str().into()).into());
    }
    Block::Data(table)
}
