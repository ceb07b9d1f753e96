//! The report on a game that has none of its own: a game file, or a plain built-in game.

mod checks;
mod factions;
mod leader;
mod length;
mod seats;
mod skill;

use std::borrow::Cow;

use self::checks::{SHARED_WINS, TIES};
use super::prelude::*;
use crate::engine::{Design, Runner};
use crate::text::intern;

pub(super) const CHAPTERS: &[ChapterPlan] = &[
    chapter::<seats::Seats>("Who wins?", RequiredEndings::Endings),
    chapter::<factions::SetUp>("Is the set-up fair?", RequiredEndings::Endings),
    chapter::<length::Length>("Length and tension", RequiredEndings::Endings),
    chapter::<skill::Skill>("How much does skill count?", RequiredEndings::Endings),
];

/// The questions for the game of `rules`. It plays a few games, to tell factions from outcomes.
pub(super) fn definition(rules: &Scenario, runner: &Runner) -> Result<ReportDefinition> {
    let design = Design::of(rules, runner.engine)?;
    let row_schema = design.row_schema(0);
    let factions = factions::checks(rules, row_schema, runner)?;
    let mut headlines = vec![LENGTH, SEAT_GAP];
    headlines.extend(factions.iter().map(|check| check.quantity));
    headlines.extend([SHARED_WINS, TIES, UNFINISHED]);
    let mut details = Vec::new();
    for metric in &row_schema.metrics {
        let name = &metric.name;
        let is_new = !name.contains('.') && headlines.iter().all(|it| it.metric != name);
        if is_new && metric.unit() != Unit::Gap {
            details.push(NamedQuantity {
                unit: metric.unit(),
                ..NamedQuantity::count(intern(name), intern(&format!("mean `{name}`")), "")
            });
        }
    }
    Ok(ReportDefinition {
        players: None,
        glossary: "",
        headlines: Cow::Owned(headlines),
        details: Cow::Owned(details),
        parts: &[],
        checks: Cow::Owned([&[SEAT_FAIRNESS_CHECK], &factions[..], checks::OTHERS].concat()),
        causes: &[&["seats", "set_up", "runaway"], &["unfinished", "tail"]],
        fixes: |_, _, _| Vec::new(),
        describe_rule_value: |_, _| None,
        seats_differ: |_| false,
        team_keys: &[],
        workload: Workload {
            usual_turns: 40.0,
            sample_games: 25_000,
            samples: 60,
            search_samples: 24,
            search_candidates: 600,
            metrics: checks::metrics,
        },
    })
}
