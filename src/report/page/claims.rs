//! Writes the section that judges what the game's author claims about the game.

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
        let [verdict, ..] = ruling_wordings(ruling);
        let is_good = matches!(ruling, ClaimRuling::Holds | ClaimRuling::Fails)
            .then_some(ruling == ClaimRuling::Holds);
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
        let [_, singular, plural] = ruling_wordings(ruling);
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

/// Gives three wordings of our judgement of an author's claim: its label, the verb phrase for one
/// such claim, and the verb phrase for several.
fn ruling_wordings(ruling: ClaimRuling) -> [&'static str; 3] {
    match ruling {
        ClaimRuling::Holds => ["true", "holds", "hold"],
        ClaimRuling::Partly => ["partly true", "holds in part", "hold in part"],
        ClaimRuling::Fails => ["not so", "does not hold", "do not hold"],
        ClaimRuling::NotShown => ["not shown", "was not shown", "were not shown"],
        ClaimRuling::Taste => [
            "a matter of taste",
            "is a matter of taste",
            "are matters of taste",
        ],
        ClaimRuling::Unclear => ["unclear", "needs more games", "need more games"],
        ClaimRuling::Untested => ["not tested", "could not be tested", "could not be tested"],
    }
}
