//! The author's claims, each with its verdict.

use std::collections::BTreeMap;

use super::words::Trend;
use crate::document::{Block, Card, Chart, Column, Section, Table};
use crate::error::Result;
use crate::text::listed;

/// What the sections share.
pub(crate) struct Notes {
    /// The topics whose pictures stand with their findings, and so not in a section.
    pub pictured: Vec<&'static str>,
    pub claims: Vec<Claim>,
}

pub(crate) struct Claim {
    /// The claim, paraphrased.
    pub says: &'static str,
    pub ruling: Ruling,
    pub evidence: String,
}

/// In the order in which the heading counts them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ruling {
    Holds,
    Partly,
    Fails,
    /// What was tested does not bear it out, but cannot refute it.
    NotShown,
    /// The figures are known, and what they are worth is the author's to say.
    Taste,
    Unclear,
    /// The scenario has nothing to test it on.
    Untested,
}

impl Notes {
    /// The picture of a topic, unless its finding has it.
    pub fn picture(&self, topic: &str, draw: impl FnOnce() -> Result<Chart>) -> Result<Option<Block>> {
        if self.pictured.contains(&topic) { Ok(None) } else { draw().map(|chart| Some(Block::Chart(chart))) }
    }
}

impl Claim {
    pub fn untested(says: &'static str, why: impl Into<String>) -> Self {
        Self { says, ruling: Ruling::Untested, evidence: why.into() }
    }
}

impl Ruling {
    /// For a claim that something makes a difference upwards.
    pub fn of(trend: Trend) -> Self {
        match trend {
            Trend::Up => Self::Holds,
            Trend::Down | Trend::Level => Self::Fails,
            Trend::Unclear => Self::Unclear,
        }
    }

    /// The verdict on one claim, and what the heading says of one such claim and of several.
    fn words(self) -> (&'static str, [&'static str; 2]) {
        match self {
            Self::Holds => ("true", ["holds", "hold"]),
            Self::Partly => ("partly true", ["holds in part", "hold in part"]),
            Self::Fails => ("not so", ["does not hold", "do not hold"]),
            Self::NotShown => ("not shown", ["was not shown", "were not shown"]),
            Self::Taste => ("a matter of taste", ["is a matter of taste", "are matters of taste"]),
            Self::Unclear => ("unclear", ["needs more games", "need more games"]),
            Self::Untested => ("not tested", ["could not be tested", "could not be tested"]),
        }
    }
}

pub(super) fn section(claims: Vec<Claim>) -> Option<Section> {
    let mut table = Table::new("claims", "", ["claim", "verdict", "evidence"].map(Column::named).into());
    let (mut blocks, mut counts) = (Vec::new(), BTreeMap::new());
    for Claim { says, ruling, evidence: text } in claims {
        let (verdict, _) = ruling.words();
        let is_good = matches!(ruling, Ruling::Holds | Ruling::Fails).then_some(ruling == Ruling::Holds);
        table.rows.push(vec![says.into(), verdict.into(), text.as_str().into()]);
        blocks.push(Block::Card(Card { title: says.into(), verdict, is_good, text, command: String::new() }));
        *counts.entry(ruling).or_insert(0) += 1;
    }
    blocks.push(Block::Data(table));
    let tally = |(ruling, count): (Ruling, u32)| format!("{count} {}", ruling.words().1[usize::from(count > 1)]);
    let tallies: Vec<String> = counts.into_iter().map(tally).collect();
    let heading = format!("Of the author's claims, {}.", listed(&tallies, "and"));
    (!tallies.is_empty()).then(|| Section::answer("Does the game do what its rules say?", heading, blocks))
}
