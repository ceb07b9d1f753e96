//! Writes the section on the author's claims.

use std::collections::BTreeMap;

use crate::document::Card;
use crate::report::chapter::Claim;
use crate::report::prelude::*;

pub(super) fn section(claims: Vec<Claim>) -> Option<Section> {
    if claims.is_empty() {
        return None;
    }
    let mut table = Table::new(
        "claims",
        "",
        ["claim", "verdict", "evidence"].map(Column::named).into(),
    );
    let mut blocks = Vec::new();
    let mut counts = BTreeMap::new();
    for Claim {
        says,
        ruling,
        evidence,
    } in claims
    {
        let [verdict, ..] = words(ruling);
        let is_good =
            matches!(ruling, Ruling::Holds | Ruling::Fails).then_some(ruling == Ruling::Holds);
        table
            .rows
            .push(vec![says.into(), verdict.into(), evidence.as_str().into()]);
        blocks.push(Block::Card(Card {
            title: says.into(),
            verdict,
            is_good,
            text: evidence,
            command: String::new(),
        }));
        *counts.entry(ruling).or_insert(0) += 1;
    }
    blocks.push(Block::Data(table));
    let mut clauses = Vec::new();
    for (ruling, count) in counts {
        let [_, singular, plural] = words(ruling);
        clauses.push(format!(
            "{count} {}",
            if count == 1 { singular } else { plural }
        ));
    }
    let heading = format!("Of the author's claims, {}.", listed(&clauses, "and"));
    Some(Section::answer(
        "Does the game do what its rules say?",
        heading,
        blocks,
    ))
}

/// Gives a ruling's label, and then what the heading says of one such claim and of several.
fn words(ruling: Ruling) -> [&'static str; 3] {
    match ruling {
        Ruling::Holds => ["true", "holds", "hold"],
        Ruling::Partly => ["partly true", "holds in part", "hold in part"],
        Ruling::Fails => ["not so", "does not hold", "do not hold"],
        Ruling::NotShown => ["not shown", "was not shown", "were not shown"],
        Ruling::Taste => [
            "a matter of taste",
            "is a matter of taste",
            "are matters of taste",
        ],
        Ruling::Unclear => ["unclear", "needs more games", "need more games"],
        Ruling::Untested => ["not tested", "could not be tested", "could not be tested"],
    }
}
