//! Rule changes aimed at the findings, each played on the same deals as the rules that it changes.

use serde_json::Value as Json;

use super::guide::{Headline, NOTICEABLE, relative_size};
use super::questions::Answer;
use super::study::{Study, changed, value};
use super::words::{self, capitalised, listed};
use crate::document::{Block, Card, Cell, Column, Section, Table, Unit};
use crate::error::Result;
use crate::experiment::{Change, Difference, Wanted};
use crate::games::Origin;
use crate::scenario::{Scenario, shell_join, toml_text};

/// Of the scenario's own changes to the rules, this many are each tried undone.
const MOST_UNDONE: usize = 8;
/// For each finding.
const MOST_SHOWN: usize = 3;
/// For the progress bar: about how many tables the fixes take.
const LIKELY_TABLES: usize = 24;

/// What a finding's fixes are meant to move.
pub(super) struct Lever {
    pub table: Scenario,
    pub headline: Headline,
    pub wants_less: bool,
    /// Those that follow from the finding itself; the game's guide adds the usual ones.
    pub fixes: Vec<Fix>,
}

#[derive(Clone)]
pub(super) struct Fix {
    /// An instruction: `Play the last round out`.
    pub says: String,
    pub settings: Vec<(String, String)>,
}

impl Fix {
    pub fn new<K: ToString, V: ToString>(says: impl Into<String>, settings: impl IntoIterator<Item = (K, V)>) -> Self {
        let settings = settings.into_iter().map(|(key, value)| (key.to_string(), value.to_string())).collect();
        Self { says: says.into(), settings }
    }

    /// `None` if the rules do not allow it, or are like that already.
    pub fn applied_to(&self, table: &Scenario) -> Option<Scenario> {
        let fixed = changed(table, &self.settings)?;
        self.settings.iter().any(|(key, _)| value(&fixed, key) != value(table, key)).then_some(fixed)
    }

    pub fn flags(&self) -> String {
        shell_join(self.settings.iter().flat_map(|(key, value)| ["--set".into(), format!("{key}={value}")]))
    }
}

/// One fix, played.
struct Trial {
    fix: Fix,
    effect: Change,
    helps: bool,
    /// More games never end. They have no winner, and so no gap between their seats.
    stalls: bool,
    side_effects: Vec<String>,
    command: String,
}

/// Also adds a line of advice for each fault, in order.
pub(super) fn section(study: &Study<'_>, faults: &[&Answer], advice: &mut Vec<String>) -> Result<Section> {
    let mut section = Section { question: "Fixes tried".into(), ..Section::default() };
    if study.lab.is_rehearsal() {
        return study.lab.reserve(study.guide.change_games, &study.focus.table, LIKELY_TABLES).map(|()| section);
    }
    let (mut table, mut helped) = (fixes_table(), 0);
    for (fault, number) in faults.iter().zip(1..) {
        let Some(lever) = &fault.lever else {
            advice.push("No rule change was tried against this.".into());
            continue;
        };
        let trials = try_fixes(study, fault.topic, lever)?;
        let best = trials.first().filter(|trial| trial.helps);
        let for_experts = best.map(|best| check_with_experts(study, lever, &best.fix)).transpose()?.flatten();
        advice.push(best.map_or_else(|| no_help(trials.len()), |best| best.advice(lever, for_experts.as_ref())));
        helped += usize::from(best.is_some());

        section.blocks.push(Block::Heading(format!("Finding {number}: {}", lever.headline.label)));
        let card = |(index, trial): (usize, &Trial)| trial.card(lever, for_experts.as_ref().filter(|_| index == 0));
        section.blocks.extend(trials.iter().take(MOST_SHOWN).enumerate().map(card));
        section.blocks.extend(also_tried(&trials, lever));
        table.rows.extend(trials.iter().map(|trial| trial.row(fault.topic)));
    }
    section.heading = match (helped, faults.len()) {
        (_, 0) => return Ok(Section { heading: "There is no finding to fix.".into(), ..section }),
        (0, _) => "No rule change that was tried clearly helps.".into(),
        (1, 1) => "A rule change helps with the finding.".into(),
        (helped, all) if helped == all => "For each finding there is a rule change that helps.".into(),
        (helped, all) => format!("Rule changes help with {helped} of the {all} findings."),
    };
    let how = "Each change was played on the same deals as the rules that it changes, one change at a time. \
               Strategies are held fixed: real players may find new ways to play. To keep a change, add its \
               `--set` words to any command, such as `evenodds report`.";
    section.blocks.insert(0, Block::Text(how.into()));
    section.blocks.push(Block::Data(table));
    Ok(section)
}

/// The most helpful first.
fn try_fixes(study: &Study<'_>, topic: &str, lever: &Lever) -> Result<Vec<Trial>> {
    let all =
        lever.fixes.iter().cloned().chain((study.guide.fixes)(topic, &lever.table)).chain(undoings(&lever.table)?);
    let (mut fixes, mut tables): (Vec<Fix>, Vec<Scenario>) = Default::default();
    for fix in all {
        if let Some(table) =
            fix.applied_to(&lever.table).filter(|_| fixes.iter().all(|other| other.settings != fix.settings))
        {
            fixes.push(fix);
            tables.push(table);
        }
    }
    let wanted = Wanted::named(study.guide.metrics().chain([lever.headline.metric]));
    let paired = study.lab.diff(&lever.table, &tables, wanted, study.guide.change_games)?;
    let trial = |(index, (fix, difference)): (usize, (Fix, &Difference))| {
        let effect = difference.change(lever.headline.metric)?.clone();
        let others = study.guide.moved(difference).into_iter();
        let others = others.filter(|(_, change)| change.name != effect.name && relative_size(change) >= NOTICEABLE);
        let stalls = difference.change("unfinished_rate").is_some_and(|rate| rate.is_real && rate.change.value > 0.01);
        Some(Trial {
            helps: effect.is_real && lever.gain(&effect) > 0.0 && !stalls,
            stalls,
            side_effects: others.map(|(headline, change)| headline.moves(change)).collect(),
            command: study.with_fitting_goal(&lever.table, paired.diff.command(index)),
            fix,
            effect,
        })
    };
    let mut trials: Vec<Trial> =
        fixes.into_iter().zip(&paired.results.variants).enumerate().filter_map(trial).collect();
    trials.sort_by(|a, b| b.helps.cmp(&a.helps).then(lever.gain(&b.effect).total_cmp(&lever.gain(&a.effect))));
    Ok(trials)
}

/// What `fix` does among experts, unless the finding is about some other table than the focus.
fn check_with_experts(study: &Study<'_>, lever: &Lever, fix: &Fix) -> Result<Option<Change>> {
    let expert = &study.expert;
    let applies = lever.table.command_line() == study.focus.table.command_line() && !expert.is(&study.focus);
    let Some(fixed) = fix.applied_to(&expert.table).filter(|_| applies) else { return Ok(None) };
    let paired =
        study.lab.diff(&expert.table, &[fixed], Wanted::named([lever.headline.metric]), study.guide.change_games)?;
    Ok(paired.results.variants[0].change(lever.headline.metric).cloned())
}

/// Each of the scenario's changes to the rules, taken back: one of them may be the cause.
fn undoings(table: &Scenario) -> Result<Vec<Fix>> {
    let as_written = Scenario::load(table.schema().name)?;
    // Changing the sides or the time limit would change what the figures mean.
    let keys = table.schema().keys.iter().filter(|key| !["teams", "max_rounds"].contains(&key.name));
    let undo = |key: &crate::games::Key| {
        let usual = value(&as_written, key.name);
        let back = if key.origin == Origin::Rule { "as the rules have it" } else { "to its usual value" };
        (value(table, key.name) != usual)
            .then(|| Fix::new(format!("Put `{}` back {back}", key.name), [(key.name, typed(&usual))]))
    };
    Ok(keys.filter_map(undo).take(MOST_UNDONE).collect())
}

/// A value as `--set` takes it.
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

fn also_tried(trials: &[Trial], lever: &Lever) -> Option<Block> {
    let brief = |trial: &Trial| match trial.effect.is_real {
        true => format!("`{}` ({}{})", trial.fix.flags(), words::from_to(&trial.effect), lever.headline.counts),
        false => format!("`{}` (no clear change)", trial.fix.flags()),
    };
    let rest: Vec<String> = trials.iter().skip(MOST_SHOWN).map(brief).collect();
    (!rest.is_empty()).then(|| Block::Text(format!("Also tried: {}.", listed(&rest))))
}

fn fixes_table() -> Table {
    let mut columns = Vec::from(["topic", "fix", "set", "metric", "helps"].map(|name| Column::plain(name, name)));
    columns.extend(["change", "before", "after"].map(|name| Column::estimate(name, name, Unit::Number)));
    Table::new("fixes", "", columns)
}

impl Lever {
    fn gain(&self, effect: &Change) -> f64 {
        if self.wants_less { -effect.change.value } else { effect.change.value }
    }
}

impl Trial {
    fn advice(&self, lever: &Lever, for_experts: Option<&Change>) -> String {
        let mut advice = format!("{}: {}.", self.fix.says, lever.headline.moves_to(&self.effect));
        let backfires = for_experts.filter(|change| change.is_real && lever.gain(change) < 0.0);
        advice.extend(backfires.map(|change| format!(" Among experts, though, {}.", lever.headline.moves(change))));
        advice
    }

    fn card(&self, lever: &Lever, for_experts: Option<&Change>) -> Block {
        let (verdict, is_good) = match (self.helps, self.effect.is_real) {
            (true, _) => ("helps", Some(true)),
            _ if self.stalls => ("stalls the game", Some(false)),
            (false, true) => ("worse", Some(false)),
            (false, false) => ("no clear effect", None),
        };
        let mut text = match self.effect.is_real {
            true => format!("With `{}`, {}.", self.fix.flags(), lever.headline.moves(&self.effect)),
            false => format!("With `{}`, {} does not clearly change.", self.fix.flags(), lever.headline.label),
        };
        text.extend(for_experts.map(|change| match change.is_real {
            true => format!(" Among experts, {}.", lever.headline.moves(change)),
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
