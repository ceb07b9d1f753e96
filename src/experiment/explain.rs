//! `--explain`: how often each rule of each strategy decided.

use super::{Runner, Sampler, counted};
use crate::document::{Block, Column, Section, Table, Unit};
use crate::error::Result;
use crate::games::{Mind, Resolved, RuleCounts};

const GAMES: u64 = 10_000;

/// Counts over the first games of a run of `deals` deals.
pub(super) fn section(runner: &Runner, sampler: &Sampler, table: &Resolved, deals: u64) -> Result<Section> {
    let deals = deals.min(sampler.deals_for(GAMES));
    let counts = count(runner, sampler, deals)?;
    let mut columns = ["strategy", "decision", "rule"].map(|name| Column::plain(name, name)).to_vec();
    columns.extend([Column::plain("count", "decided"), Column::exact("share", "share", Unit::Rate)]);
    let (mut rules, mut idle) = (Table::new("explain", "", columns), Vec::new());

    for name in table.strategy_names() {
        let Some(Mind::Script { script, .. }) =
            table.players.iter().find(|player| player.name == name).map(|player| &player.mind)
        else {
            continue;
        };
        for (decision, (kind, program)) in
            table.game.schema().vocabulary.decisions.iter().zip(&script.programs).enumerate()
        {
            let of_seat = |rule: usize| {
                counts.iter().filter(|(seat, _)| *seat == name).map(move |(_, counts)| counts[decision][rule])
            };
            let decided: Vec<u64> = (0..=program.rules.len()).map(|rule| of_seat(rule).sum()).collect();
            let total: u64 = decided.iter().sum();
            let texts =
                program.rules.iter().map(|rule| rule.text.clone()).chain([format!("(default: {})", kind.default)]);
            for (rule, (text, &count)) in texts.zip(&decided).enumerate() {
                let is_default = rule == program.rules.len();
                // The `no` that follows a condition is not a rule that the user wrote.
                if count == 0 && !is_default && !(kind.is_yes_no() && rule > 0) {
                    idle.push(Block::Text(format!(
                        "In `{name}`, this rule for `{}` never decided: `{text}`",
                        kind.name
                    )));
                }
                if count > 0 || !is_default {
                    rules.rows.push(vec![
                        name.into(),
                        kind.name.into(),
                        text.into(),
                        count.into(),
                        (count as f64 / total as f64).into(),
                    ]);
                }
            }
        }
    }
    rules.title = format!("In the first {}, wherever there was a choice", counted(sampler.games_in(deals), "game"));
    Ok(Section::new("Which rules decided", [Block::Table(rules)].into_iter().chain(idle).collect()))
}

/// A seat's strategy, and its counts by decision and rule.
type SeatCounts<'a> = (&'a str, Vec<Vec<u64>>);

/// One for each seat of each part of the games.
fn count<'a>(runner: &Runner, sampler: &'a Sampler, deals: u64) -> Result<Vec<SeatCounts<'a>>> {
    let size = deals.div_ceil(64).max(1);
    let parts: Vec<_> =
        (0..deals).step_by(size as usize).flat_map(|start| sampler.games(start..deals.min(start + size))).collect();
    let counts: Result<Vec<RuleCounts>> =
        runner.each(parts.len(), |part| parts[part].0.explain(&parts[part].1, &runner.stop)).into_iter().collect();
    let seats = parts.iter().flat_map(|(simulation, _)| simulation.layout().seats.iter().map(String::as_str));
    Ok(seats.zip(counts?.into_iter().flatten()).collect())
}
