//! A game's rules for its players, put together from its keys' own sentences.

use super::rule_values::RuleValues;
use crate::document::{Block, Column, Section, Table};

const CHANGED: &str = "(changed)";

pub(crate) struct Rulebook<'a> {
    pub rules: &'a RuleValues,
    /// A key's sentence under any rules.
    say: &'a dyn Fn(&str, &RuleValues) -> String,
    sections: Vec<Section>,
    /// The text again, for programs.
    paragraphs: Table,
}

impl<'a> Rulebook<'a> {
    pub(super) fn new(rules: &'a RuleValues, say: &'a dyn Fn(&str, &RuleValues) -> String) -> Self {
        let paragraphs = Table::new("paragraphs", "", ["section", "text"].map(Column::named).into());
        Self { rules, say, sections: Vec::new(), paragraphs }
    }

    pub(super) fn finish(mut self) -> Vec<Section> {
        self.add(Block::Data(self.paragraphs.clone()));
        self.sections
    }

    pub fn heading(&mut self, heading: &str) {
        self.sections.push(Section::new(heading, Vec::new()));
    }

    /// In `text`, `{KEY}` stands for that key's sentence, and `{KEY?}` for the same only if the key is changed.
    pub fn paragraph(&mut self, text: &str) {
        let part = |(index, part): (usize, &str)| match index % 2 {
            0 => part.trim().into(),
            _ => self.sentence(part),
        };
        let parts: Vec<String> = text.split(['{', '}']).enumerate().map(part).filter(|part| !part.is_empty()).collect();
        if !parts.is_empty() {
            let heading = self.sections.last().map_or("", |section| &section.heading);
            self.paragraphs.rows.push(vec![heading.into(), parts.join(" ").into()]);
            self.add(Block::Text(parts.join(" ")));
        }
    }

    /// `cell` gives an entry under any rules. This is that under the book's, marked if the game as written has another.
    pub fn entry(&self, cell: impl Fn(&RuleValues) -> String) -> String {
        let entry = cell(self.rules);
        if entry == cell(&self.rules.defaults()) { entry } else { format!("{entry} {CHANGED}") }
    }

    pub fn table(&mut self, table: Table) {
        self.add(Block::Table(table));
    }

    fn add(&mut self, block: Block) {
        self.sections.last_mut().expect("a rulebook starts with a heading").blocks.push(block);
    }

    fn sentence(&self, placeholder: &str) -> String {
        let name = placeholder.trim_end_matches('?');
        let [now, as_written] = [self.rules, &self.rules.defaults()].map(|rules| (self.say)(name, rules));
        match (self.rules.given(name).is_some() && now != as_written, name == placeholder) {
            (true, _) => format!("{} {CHANGED}.", now.trim_end_matches('.')),
            (false, true) => now,
            (false, false) => String::new(),
        }
    }
}
