//! Rule changes aimed at the findings, each played on the same deals as the rules that it changes.

use serde_json::Value as Json;

use super::context::Context;
use super::fix::{Fix, FixTarget};
use super::headline::{NOTICEABLE, relative_size};
use super::questions::Answer;
use super::words::{capitalised, from_to};
use crate::document::{Block, Card, Cell, Column, Section, Table};
use crate::error::Result;
use crate::experiment::{Change, Difference};
use crate::model::{Key, Origin};
use crate::present::{CommandLine, SET_FLAG};
use crate::scenario::{Scenario, toml_text};
use crate::text::listed;

const QUESTION: &str = "Fixes tried";
/// Of the scenario's own changes to the rules, this many are each tried undone.
const MOST_UNDONE: usize = 8;
/// The fixes that get a card, for each finding.
const MOST_SHOWN: usize = 3;

/// One fix, played.
struct Trial {
    fix: Fix,
    effect: Change,
    helps: bool,
    /// More games never end. That is no help, although it narrows every gap by leaving games without a winner.
    stalls: bool,
    side_effects: Vec<String>,
    command: String,
}

/// Also adds a line of advice for each fault, in order.
pub(crate) fn section(context: &Context<'_>, faults: &[&Answer], advice: &mut Vec<String>) -> Result<Section> {
    if faults.is_empty() {
        return Ok(Section::answer(QUESTION, "There is no finding to fix.", vec![]));
    }
    let mut columns = Vec::from(["topic", "fix", "set", "metric", "helps"].map(Column::named));
    columns.extend(["change", "before", "after"].map(|name| Column::number(name, name)));
    let (mut table, mut helped) = (Table::new("fixes", "", columns), 0);
    let mut blocks = vec![Block::Text(format!(
        "Each change was played on the same deals as the rules that it changes, one change at a time. Strategies are \
         held fixed: real players may find new ways to play. To keep a change, add its `{SET_FLAG}` words to any \
         command, such as `evenodds report`."
    ))];
    for (fault, number) in faults.iter().zip(1..) {
        let Some(target) = &fault.target else {
            advice.push(no_help(0));
            continue;
        };
        let trials = try_fixes(context, fault.check.topic, target)?;
        let best = trials.first().filter(|trial| trial.helps);
        let for_experts = best.map(|best| check_with_experts(context, target, &best.fix)).transpose()?.flatten();
        advice.push(best.map_or_else(|| no_help(trials.len()), |best| best.advice(target, for_experts.as_ref())));
        helped += usize::from(best.is_some());

        blocks.push(Block::Heading(format!("Finding {number}: {}", target.headline.label)));
        let card = |(index, trial): (usize, &Trial)| trial.card(target, for_experts.as_ref().filter(|_| index == 0));
        blocks.extend(trials.iter().take(MOST_SHOWN).enumerate().map(card));
        blocks.extend(also_tried(&trials, target));
        table.rows.extend(trials.iter().map(|trial| trial.row(fault.check.topic)));
    }
    let heading = match (helped, faults.len()) {
        (0, _) => "No rule change that was tried clearly helps.".into(),
        (1, 1) => "A rule change helps with the finding.".into(),
        (helped, all) if helped == all => "For each finding there is a rule change that helps.".into(),
        (helped, all) => format!("Rule changes help with {helped} of the {all} findings."),
    };
    blocks.push(Block::Data(table));
    Ok(Section::answer(QUESTION, heading, blocks))
}

/// The most helpful first.
fn try_fixes(context: &Context<'_>, topic: &str, target: &FixTarget) -> Result<Vec<Trial>> {
    let definition = context.definition;
    let usual = (definition.fixes)(topic, &target.table);
    let (mut fixes, mut tables): (Vec<Fix>, Vec<Scenario>) = Default::default();
    for fix in [target.fixes.clone(), usual, undoings(&target.table, definition.side_keys)?].concat() {
        let is_new = fixes.iter().all(|other| other.flags() != fix.flags());
        if is_new && let Some(table) = fix.applied_to(&target.table) {
            fixes.push(fix);
            tables.push(table);
        }
    }
    let metrics = definition.metrics().chain([target.headline.metric]);
    let paired = context.runner.diff(&target.table, &tables, metrics, definition.change_games)?;
    let trial = |(index, (fix, difference)): (usize, (Fix, &Difference))| {
        let effect = difference.change(target.headline.metric)?.clone();
        let others = definition.moved(difference).into_iter();
        let others = others.filter(|(_, change)| change.name != effect.name && relative_size(change) >= NOTICEABLE);
        let stalls = difference.change("unfinished_rate").is_some_and(|rate| rate.is_real && rate.change.value > 0.01);
        Some(Trial {
            helps: effect.is_real && target.gain(&effect) > 0.0 && !stalls,
            stalls,
            side_effects: others.map(|(headline, change)| headline.moves(change)).collect(),
            command: context.with_fitting_goal(&target.table, CommandLine::diff(&paired.diff, index)),
            fix,
            effect,
        })
    };
    let mut trials: Vec<Trial> = fixes.into_iter().zip(&paired.variants).enumerate().filter_map(trial).collect();
    trials.sort_by(|a, b| b.helps.cmp(&a.helps).then(target.gain(&b.effect).total_cmp(&target.gain(&a.effect))));
    Ok(trials)
}

/// What `fix` does among experts, unless the finding is about some other table than the focus.
fn check_with_experts(context: &Context<'_>, target: &FixTarget, fix: &Fix) -> Result<Option<Change>> {
    let (expert, metric) = (&context.expert, target.headline.metric);
    let applies = target.table == context.focus.table && !expert.is(&context.focus);
    let Some(fixed) = fix.applied_to(&expert.table).filter(|_| applies) else { return Ok(None) };
    let paired = context.runner.diff(&expert.table, &[fixed], [metric], context.definition.change_games)?;
    Ok(paired.variants[0].change(metric).cloned())
}

/// Each of the scenario's changes to the rules, taken back: one of them may be the cause.
fn undoings(table: &Scenario, side_keys: &[&str]) -> Result<Vec<Fix>> {
    let as_written = table.unchanged()?;
    // Changing the sides or the time limit would change what the figures mean.
    let may_undo = |key: &&Key| !side_keys.contains(&key.name) && key.name != Key::MAX_ROUNDS.name;
    let undo = |key: &Key| {
        let usual = as_written.value(key.name);
        let back = if key.origin == Origin::Rule { "as the rules have it" } else { "to its usual value" };
        (table.value(key.name) != usual)
            .then(|| Fix::new(format!("Put `{}` back {back}", key.name), [(key.name, typed(&usual))]))
    };
    Ok(table.schema().keys.iter().filter(may_undo).filter_map(undo).take(MOST_UNDONE).collect())
}

/// A value as an override spells it.
fn typed(value: &Json) -> String {
    match value {
        Json::Null => "none".into(),
        Json::String(word) => word.clone(),
        _ => toml_text(value),
    }
}

fn no_help(tried: usize) -> String {
    match tried {
        0 => "No rule change was tried against this.".into(),
        1 => "The one rule change that was tried did not clearly help.".into(),
        _ => format!("None of the {tried} rule changes that were tried clearly helps."),
    }
}

fn also_tried(trials: &[Trial], target: &FixTarget) -> Option<Block> {
    let brief = |trial: &Trial| match trial.effect.is_real {
        true => format!("`{}` ({}{})", trial.fix.flags(), from_to(&trial.effect), target.headline.counts),
        false => format!("`{}` (no clear change)", trial.fix.flags()),
    };
    let rest: Vec<String> = trials.iter().skip(MOST_SHOWN).map(brief).collect();
    (!rest.is_empty()).then(|| Block::Text(format!("Also tried: {}.", listed(&rest, "and"))))
}

impl FixTarget {
    fn gain(&self, effect: &Change) -> f64 {
        if self.wants_less { -effect.change.value } else { effect.change.value }
    }
}

impl Trial {
    fn advice(&self, target: &FixTarget, for_experts: Option<&Change>) -> String {
        let mut advice = format!("{}: {}.", self.fix.says, target.headline.moves_to(&self.effect));
        let backfires = for_experts.filter(|change| change.is_real && target.gain(change) < 0.0);
        advice.extend(backfires.map(|change| format!(" Among experts, though, {}.", target.headline.moves(change))));
        advice
    }

    fn card(&self, target: &FixTarget, for_experts: Option<&Change>) -> Block {
        let (verdict, is_good) = match (self.helps, self.effect.is_real) {
            (true, _) => ("helps", Some(true)),
            _ if self.stalls => ("stalls the game", Some(false)),
            (false, true) => ("worse", Some(false)),
            (false, false) => ("no clear effect", None),
        };
        let mut text = match self.effect.is_real {
            true => format!("With `{}`, {}.", self.fix.flags(), target.headline.moves(&self.effect)),
            false => format!("With `{}`, {} does not clearly change.", self.fix.flags(), target.headline.label),
        };
        text.extend(for_experts.map(|change| match change.is_real {
            true => format!(" Among experts, {}.", target.headline.moves(change)),
            false => " Among experts it makes no clear difference.".into(),
        }));
        text += &match self.side_effects.is_empty() {
            true => " No side effect showed.".into(),
            false => format!(" Side effects: {}.", self.side_effects.join("; ")),
        };
        Block::Card(Card { title: capitalised(&self.fix.says), verdict, is_good, text, command: self.command.clone() })
    }

    fn row(&self, topic: &str) -> Vec<Cell> {
        let Change { name, change, before, after, .. } = &self.effect;
        let words = [topic, &self.fix.says, &self.fix.flags(), name].map(Cell::from);
        words.into_iter().chain([self.helps.into()]).chain([*change, *before, *after].map(Cell::from)).collect()
    }
}
