//! Rule changes aimed at one fault, each played on the same deals as the rules that it changes.

use super::answer::{Answer, Status};
use super::check::Area;
use super::context::Context;
use super::fix::{Fix, undoings, usable};
use super::headline::{NOTICEABLE, relative_size};
use super::kind::{Effort, PlayerKind, Role};
use super::panel::Fit;
use super::words::{self, capitalised};
use crate::document::{Block, Card, Cell, Column, Table};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::stats::{Estimate, is_significant};
use crate::text::{counted, listed};

/// The fixes that get a card, for each finding.
const MOST_SHOWN: usize = 3;
/// A fix needs more games if its gain could exceed this share of the way to the bar, which counts as at least half a bar.
const WORTHWHILE: f64 = 0.5;
/// Another fault that grows this many times is worth a warning.
const CLEARLY_WORSE: f64 = 1.25;

pub(super) struct Trials<'a> {
    fault: &'a Answer,
    /// The best first.
    all: Vec<Trial>,
    /// The best one among strong players, retrained for it, if the fault was first found among casual ones.
    pub for_strong: Option<Answer>,
    /// The other faults that the best one brings, or makes worse.
    harm: Vec<Answer>,
}

/// One fix, played by those who have the fault.
pub(super) struct Trial {
    pub fix: Fix,
    pub kind: PlayerKind,
    /// `None` if the question no longer arises.
    pub after: Option<Answer>,
    outcome: Outcome,
    /// The figure as a multiple of its bar, for casual or strong players, whichever is worse.
    size: f64,
    /// The fault is gone for every kind of player that played the fix.
    clears: bool,
}

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Helps,
    TooFew,
    NoEffect,
    Worse,
    /// Games stop ending. That is no help, although it narrows every gap by leaving games without a winner.
    Stalls,
}

/// The changes that may help against these answers, under the rules in hand.
pub(super) fn aimed_at<'a>(context: &Context<'_>, answers: impl IntoIterator<Item = &'a Answer>) -> Result<Vec<Fix>> {
    let (definition, rules) = (context.definition, context.rules());
    let answers: Vec<&Answer> = answers.into_iter().collect();
    let own =
        |answer: &&Answer| [answer.measured.fixes.clone(), (definition.fixes)(answer.check.topic, rules)].concat();
    // The designer's own map or board is given up only for a fault of the set-up.
    let is_of_set_up = answers.iter().any(|answer| answer.check.area == Area::SetUp);
    let undoings = undoings(rules, definition.side_keys)?.into_iter().filter(|fix| is_of_set_up || fix.loss.is_none());
    Ok(usable(answers.iter().flat_map(own).chain(undoings), rules))
}

impl<'a> Trials<'a> {
    pub fn against(context: &Context<'_>, fault: &'a Answer) -> Result<Self> {
        let (panel, check) = (&context.panel, fault.check);
        let is_casual = fault.role == Role::Casual;
        let strong_too = is_casual
            && context.answers_to(check.topic).any(|one| one.role == Role::Strong && one.status == Status::Fault);
        let play = |rules: &Scenario| match is_casual {
            true => panel.casual(rules, Effort::Full),
            false => panel.strong(rules, Effort::Full, Fit::Retrained),
        };
        let fixes = if fault.role.judges_rules() { aimed_at(context, [fault])? } else { Vec::new() };
        let mut all = Vec::new();
        for (rules, fix) in fixes.into_iter().filter_map(|fix| Some((fix.applied_to(context.rules())?, fix))) {
            let kind = play(&rules)?;
            let after = check.ask(context.runner, &kind)?;
            let strong =
                strong_too.then(|| check.ask(context.runner, &panel.strong(&rules, Effort::Glance, Fit::Unchanged)?));
            let size =
                after.iter().chain(&strong.transpose()?.flatten()).map(|one| one.measured.size()).fold(0.0, f64::max);
            let clears = size < 1.0 && after.iter().all(Answer::is_cleared);
            all.push(Trial { outcome: outcome(fault, after.as_ref()), fix, kind, after, size, clears });
        }
        all.sort_by(|a, b| {
            (a.outcome, a.fix.loss.is_some()).cmp(&(b.outcome, b.fix.loss.is_some())).then(a.size.total_cmp(&b.size))
        });
        let mut trials = Self { fault, all, for_strong: None, harm: Vec::new() };
        if let Some(rules) = trials.best().filter(|_| is_casual).and_then(|best| best.fix.applied_to(context.rules())) {
            let strong = panel.strong(&rules, Effort::Full, Fit::Retrained)?;
            trials.for_strong = check.ask(context.runner, &strong)?.filter(Answer::is_judged);
            trials.all[0].clears &= trials.for_strong.iter().all(Answer::is_cleared);
        }
        if let Some(best) = trials.best() {
            let is_worse = |after: &Answer| {
                let before = context.answer(after.check.topic, after.role);
                let least = before.map_or(0.0, |before| CLEARLY_WORSE * before.measured.size());
                after.status == Status::Fault && after.measured.size() > least && before.is_none_or(Answer::is_judged)
            };
            let others = panel.survey(&best.kind, |topic| topic != check.topic)?;
            trials.harm = others.into_iter().filter(is_worse).collect();
        }
        Ok(trials)
    }

    pub fn best(&self) -> Option<&Trial> {
        self.all.first().filter(|trial| trial.outcome == Outcome::Helps)
    }

    pub fn advice(&self) -> String {
        let changes = counted(self.all.len() as u64, "rule change");
        match self.best() {
            _ if !self.fault.role.judges_rules() => "Change who plays, or what each seat is given.".into(),
            Some(best) => {
                let harm = self.harm.iter().map(|one| format!("{} to {}", one.check.headline.label, one.figure()));
                let harm = (!self.harm.is_empty())
                    .then(|| format!(" On its own, though, it takes {}.", listed(&Vec::from_iter(harm), "and")));
                format!(
                    "{}: {}.{}{}",
                    best.fix.says,
                    best.effect(self.fault),
                    self.among_strong(),
                    harm.unwrap_or_default()
                )
            }
            None if self.all.is_empty() => "No rule change was tried against this.".into(),
            None if self.all[0].outcome == Outcome::TooFew => {
                format!("Too few games were played to tell what helps, of the {changes} tried.")
            }
            None => format!("Nothing clearly helps, of the {changes} tried."),
        }
    }

    pub fn cards(&self, context: &Context<'_>) -> Vec<Block> {
        let card = |(index, trial): (usize, &Trial)| {
            let (verdict, is_good) = trial.verdict();
            let strong = if index == 0 { self.among_strong() } else { String::new() };
            let before = if self.fault.role == Role::Casual { &context.casual } else { &context.strong };
            let is_side_effect =
                |change: &_| relative_size(change) >= NOTICEABLE && change.name != self.fault.check.headline.metric;
            let side_effects = context.definition.effect([before, &trial.kind], is_side_effect);
            let side_effects = side_effects.map_or(String::new(), |effects| format!(" Besides, {effects}."));
            let loss = trial.fix.loss.map_or(String::new(), |loss| format!(" {loss}"));
            let text =
                format!("With `{}`, {}.{side_effects}{strong}{loss}", trial.fix.flags(), trial.effect(self.fault));
            let command = context.run_command(&trial.kind.table, trial.kind.games());
            Block::Card(Card { title: capitalised(&trial.fix.says), verdict, is_good, text, command })
        };
        let brief = |trial: &Trial| {
            let figure =
                trial.after.as_ref().filter(|after| after.is_judged()).map(|after| format!(": {}", after.figure()));
            format!("“{}” ({}{})", trial.fix.says, trial.verdict().0, figure.unwrap_or_default())
        };
        let rest: Vec<String> = self.all.iter().skip(MOST_SHOWN).map(brief).collect();
        let rest = (!rest.is_empty()).then(|| Block::Text(format!("Also tried: {}.", listed(&rest, "and"))));
        self.all.iter().take(MOST_SHOWN).enumerate().map(card).chain(rest).collect()
    }

    /// For programs.
    pub fn table<'b>(all: impl Iterator<Item = &'b Trials<'b>>) -> Table {
        let mut columns = Vec::from(["topic", "fix", "set", "metric", "helps"].map(Column::named));
        columns.extend(["change", "before", "after"].map(|name| Column::number(name, name)));
        columns.push(Column::named("clears"));
        let row = |Answer { check, measured, .. }: &Answer, trial: &Trial| -> Vec<Cell> {
            let after = trial.after.as_ref().filter(|after| after.is_judged());
            let after = after.map_or(Estimate::UNDEFINED, |after| after.measured.figure);
            let words = [check.topic, &trial.fix.says, &trial.fix.flags(), check.headline.metric].map(Cell::from);
            let figures = [after.less(&measured.figure), measured.figure, after].map(Cell::from);
            let [helps, clears] = [trial.outcome == Outcome::Helps, trial.clears].map(Cell::from);
            words.into_iter().chain([helps]).chain(figures).chain([clears]).collect()
        };
        let rows = all.flat_map(|trials| trials.all.iter().map(move |trial| row(trials.fault, trial)));
        Table::new("fixes", "", columns).with_rows(rows)
    }

    fn among_strong(&self) -> String {
        let says = |strong: &Answer| {
            format!(" Among strong players, retrained for it, it is {}, {}.", strong.figure(), strong.standing())
        };
        self.for_strong.as_ref().map_or(String::new(), says)
    }
}

impl Trial {
    fn verdict(&self) -> (&'static str, Option<bool>) {
        match self.outcome {
            Outcome::Helps if self.clears => ("clears it", Some(true)),
            Outcome::Helps => ("helps", Some(true)),
            Outcome::TooFew => ("too few games", None),
            Outcome::NoEffect => ("no clear effect", None),
            Outcome::Worse => ("worse", Some(false)),
            Outcome::Stalls => ("stalls the game", Some(false)),
        }
    }

    fn effect(&self, fault: &Answer) -> String {
        match &self.after {
            None => "the question no longer arises".into(),
            Some(Answer { status: Status::Unjudged(why), .. }) => why.clone(),
            Some(after) => {
                let (name, label) = (after.measured.source.name, fault.check.headline.label);
                let before = words::amount(fault.measured.unit, fault.measured.figure);
                let before = words::without_unit(&before);
                format!("among {name}, {label} goes from {before} to {}, {}", after.figure(), after.standing())
            }
        }
    }
}

fn outcome(fault: &Answer, after: Option<&Answer>) -> Outcome {
    let Some(after) = after else { return Outcome::Helps };
    let threshold = fault.measured.threshold;
    let gain = threshold.excess(fault.measured.figure).less(&threshold.excess(after.measured.figure));
    let needed = (fault.measured.figure.value - threshold.bar()).abs();
    match after.status {
        Status::Unjudged(_) => Outcome::Stalls,
        Status::Clear | Status::Chosen => Outcome::Helps,
        _ if is_significant(&gain, MOST_SHOWN) && gain.value > 0.0 => Outcome::Helps,
        _ if is_significant(&gain, MOST_SHOWN) => Outcome::Worse,
        _ if gain.value != 0.0 && gain.high > WORTHWHILE * needed.max(threshold.bar() / 2.0) => Outcome::TooFew,
        _ => Outcome::NoEffect,
    }
}
