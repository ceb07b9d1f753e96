//! A game's rules for its players, put together from the sentences of its keys.

use super::key::Key;
use super::rule_values::RuleValues;
use crate::document::{Block, Column, Section, Table};

const CHANGED_RULE_MARK: &str = "(changed)";

pub(crate) struct Rulebook<'a> {
    pub rules: &'a RuleValues,
    keys: &'a [Key],
    /// The number of players at the largest table.
    pub seats: usize,
    sections: Vec<Section>,
    /// Each paragraph with its heading, as a table for programs.
    paragraphs: Table,
}

impl<'a> Rulebook<'a> {
    /// The sections that `writer` writes for a table of up to `seats` players.
    pub fn write(
        keys: &'a [Key],
        rules: &'a RuleValues,
        seats: usize,
        writer: impl Fn(&mut Self),
    ) -> Vec<Section> {
        let mut book = Self {
            rules,
            keys,
            seats,
            sections: Vec::new(),
            paragraphs: Table::new(
                "paragraphs",
                "",
                ["section", "text"].map(Column::named).into(),
            ),
        };
        writer(&mut book);
        book.add(Block::Data(book.paragraphs.clone()));
        book.sections
    }

    pub fn heading(&mut self, heading: &str) {
        self.sections.push(Section::new(heading, Vec::new()));
    }

    /// Adds a paragraph. In `template`, `{KEY}` is replaced by the sentence that describes that
    /// rule. `{KEY?}` is too if the rule differs from its default, and is otherwise dropped.
    pub fn paragraph(&mut self, template: &str) {
        let mut parts = Vec::new();
        for (index, part) in template.split(['{', '}']).enumerate() {
            let is_placeholder = index % 2 == 1;
            parts.push(if is_placeholder {
                self.sentence(part)
            } else {
                part.trim().into()
            });
        }
        parts.retain(|part| !part.is_empty());
        if !parts.is_empty() {
            self.text(&parts.join(" "));
        }
    }

    /// Adds a paragraph as it is.
    pub fn text(&mut self, text: &str) {
        let heading = self.sections.last().map_or("", |section| &section.heading);
        self.paragraphs.rows.push(vec![heading.into(), text.into()]);
        self.add(Block::Text(text.into()));
    }

    /// The text for one cell of a rulebook's table, which `cell` computes from the rules. It is
    /// marked "(changed)" if the default rules give a different text.
    pub fn table_cell_text(&self, cell: impl Fn(&RuleValues) -> String) -> String {
        let entry = cell(self.rules);
        if entry == cell(&self.rules.reset_to_defaults()) {
            entry
        } else {
            format!("{entry} {CHANGED_RULE_MARK}")
        }
    }

    pub fn table(&mut self, table: Table) {
        self.add(Block::Table(table));
    }

    fn add(&mut self, block: Block) {
        let section = self
            .sections
            .last_mut()
            .expect("a rulebook starts with a heading");
        section.blocks.push(block);
    }

    /// What [`Self::paragraph`] puts in place of `{placeholder}`.
    pub fn sentence(&self, placeholder: &str) -> String {
        let name = placeholder.trim_end_matches('?');
        let key = self
            .keys
            .iter()
            .find(|key| key.name == name)
            .expect("a rulebook names only keys");
        let sentence = key.rulebook_sentence(self.rules, self.seats);
        let as_written = key.rulebook_sentence(&self.rules.reset_to_defaults(), self.seats);
        if self.rules.user_value(name).is_some() && sentence != as_written {
            format!("{} {CHANGED_RULE_MARK}.", sentence.trim_end_matches('.'))
        } else if placeholder.ends_with('?') {
            String::new()
        } else {
            sentence
        }
    }
}
