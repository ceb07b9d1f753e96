//! Writes what the edition costs: every figure that it changes beside those that it aims at.

use super::edition::{EditionPage, furthest_from_goal, unmet_sentence};
use crate::report::prelude::*;

impl EditionPage<'_> {
    /// A table of the other figures that clearly move, and a sentence for each check that was met
    /// and is now a close call at some table.
    pub(super) fn cost_blocks(&self) -> Vec<Block> {
        let EditionPage {
            survey, edition, ..
        } = self;
        let pairs = [
            (&survey.casual, &edition.casual),
            (&survey.strong, &edition.strong),
        ];
        let mut moved: Vec<NamedQuantity> = Vec::new();
        for (before, after) in pairs {
            for change in survey.significant_changes(before, after) {
                let aimed_at = self.checks.iter().map(|check| &check.quantity);
                let is_new = aimed_at
                    .chain(&moved)
                    .all(|it| it.metric != change.quantity.metric);
                if is_new && change.is_noticeable() {
                    moved.push(change.quantity);
                }
            }
        }
        let columns = ["figure", "casual", "strong"].map(Column::named);
        let mut table = Table::new("edition_costs", "", columns.into());
        for quantity in moved {
            let mut row = vec![quantity.name.into()];
            for (before, after) in pairs {
                let change = before.change_to(after, quantity);
                let words = change.map(|it| quantity.describe_change("goes", it.before, it.after));
                row.push(words.map_or(Cell::Empty, Cell::from));
            }
            table.rows.push(row);
        }

        let mut blocks = vec![if table.rows.is_empty() {
            Block::Text("No other figure clearly moves by a tenth or more.".into())
        } else {
            Block::Table(table)
        }];
        for check in survey.definition.checks_of_rules() {
            let after = furthest_from_goal(edition.answers.iter(), &check);
            let Some(after) = after.filter(|it| it.verdict == Verdict::Unclear && it.is_judged())
            else {
                continue;
            };
            let before = survey.answer(check.topic, after.role());
            if before.is_some_and(Answer::is_met_without_excuse) {
                blocks.push(Block::Text(unmet_sentence(after)));
            }
        }
        blocks
    }
}
