//! The author's claims, each with its verdict.

use super::words::{Trend, listed};
use crate::document::{Block, Card, Column, Section, Table};

pub(super) struct Claim {
    /// In our words.
    pub says: &'static str,
    pub ruling: Ruling,
    pub evidence: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ruling {
    Holds,
    Partly,
    Fails,
    Unclear,
    /// The scenario has nothing to test it on.
    Untested,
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

    fn word(self) -> &'static str {
        match self {
            Self::Holds => "true",
            Self::Partly => "partly true",
            Self::Fails => "not so",
            Self::Unclear => "unclear",
            Self::Untested => "not tested",
        }
    }
}

pub(super) fn section(claims: Vec<Claim>) -> Option<Section> {
    let tally = |(ruling, [one, many]): (Ruling, [&str; 2])| {
        let count = claims.iter().filter(|claim| claim.ruling == ruling).count();
        (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { many }))
    };
    let phrases = [
        (Ruling::Holds, ["holds", "hold"]),
        (Ruling::Partly, ["holds in part", "hold in part"]),
        (Ruling::Fails, ["does not hold", "do not hold"]),
        (Ruling::Unclear, ["needs more games", "need more games"]),
        (Ruling::Untested, ["does not apply", "do not apply"]),
    ];
    let tallies: Vec<String> = phrases.into_iter().filter_map(tally).collect();
    let columns = ["claim", "verdict", "evidence"].map(|name| Column::plain(name, name));
    let row = |claim: &Claim| vec![claim.says.into(), claim.ruling.word().into(), claim.evidence.as_str().into()];
    let table = Table::new("claims", "", columns.into()).with_rows(claims.iter().map(row));
    let card = |claim: &Claim| {
        Block::Card(Card {
            title: claim.says.into(),
            verdict: claim.ruling.word(),
            is_good: [(Ruling::Holds, true), (Ruling::Fails, false)]
                .iter()
                .find_map(|&(ruling, is_good)| (ruling == claim.ruling).then_some(is_good)),
            text: claim.evidence.clone(),
            command: String::new(),
        })
    };
    (!claims.is_empty()).then(|| Section {
        question: "Does the game do what its rules say?".into(),
        heading: format!("Of the author's claims, {}.", listed(&tallies)),
        blocks: claims.iter().map(card).chain([Block::Data(table)]).collect(),
    })
}
