//! What `effects` found, as findings, tables and charts.

use serde::Serialize;

use super::changes::{MOST_BARS, change_cell};
use super::command_line::CommandLine;
use super::habit::loss_of_effect_text;
use super::parts::{findings, players_note, rotation_and_seed, some_keys, start_document, to_json};
use super::tables::{at_each_table_phrase, describe_version};
use crate::document::{
    Axis, Block, Cell, Chart, Column, Document, Finding, Kind, MainTable, Plot, Section, Series,
    Table,
};
use crate::error::Result;
use crate::experiment::effects::{Effect, Effects, KeyEffects, NoEffect, StepEffects};
use crate::model::Fields;
use crate::scenario::{Direction, Override};
use crate::stats::{Estimate, Unit};
use crate::study::overrides_text;
use crate::text::{counted, listed, listed_names};

/// The most steps that a metric's finding names. We judge that a reader takes in about this many.
const MOST_STEPS_IN_SENTENCE: usize = 3;
/// The most steps in a metric's printed table. The table `effects` has them all.
const MOST_PRINTED_STEPS: usize = 10;

#[derive(Serialize)]
struct EffectsJson<'a> {
    strategies: String,
    games_per_step: Option<u64>,
    idle_keys: Vec<&'a str>,
    /// For each key that matters only under another: the changes after which it does.
    dependent_keys: Fields<Vec<String>>,
    untried_keys: Vec<&'a str>,
}

/// A step with its largest effect on one metric.
type RankedStep<'a> = (&'a StepEffects, &'a Effect);

pub(crate) fn effects_document(effects: &Effects) -> Result<Document> {
    let scenario = &effects.scenario;
    let study = &effects.baseline.study;
    let mut all_findings = Vec::new();
    let mut sections = Vec::new();
    for metric in &effects.metrics {
        let ranked = effects.ranked_steps(metric);
        all_findings.extend(effects.metric_finding(metric, &ranked));
        sections.extend(effects.metric_section(metric, &ranked));
    }
    all_findings.extend(effects.habit_findings()?);
    let command = CommandLine::effects(scenario, &effects.metrics);
    all_findings.extend(findings(effects.idle_remarks(), command));
    sections.push(effects.closing_section());

    let steps: usize = effects.keys.iter().map(|key| key.steps.len()).sum();
    let subtitle = format!(
        "{}; {} of {} each{}{}; {}",
        describe_version(study, scenario),
        counted(steps as u64, "step"),
        counted(scenario.games.unwrap_or(0), "game"),
        at_each_table_phrase(study),
        rotation_and_seed(scenario),
        players_note(scenario.adapt.as_ref())
    );
    Ok(Document {
        subtitle,
        findings: all_findings,
        sections,
        fields: to_json(&effects.json()),
        main_table: MainTable::Named("effects"),
        ..start_document("effects", scenario, &effects.summary)
    })
}

impl Effects {
    fn steps(&self) -> impl Iterator<Item = &StepEffects> {
        self.keys.iter().flat_map(|key| &key.steps)
    }

    /// The steps that move `metric` beyond noise, the furthest first.
    fn ranked_steps(&self, metric: &str) -> Vec<RankedStep<'_>> {
        let mut ranked = Vec::new();
        for step in self.steps() {
            let effect = step.largest_effect_on(metric);
            if let Some(effect) = effect.filter(|effect| effect.change.is_real) {
                ranked.push((step, effect));
            }
        }
        ranked.sort_by(|(_, a), (_, b)| b.magnitude().total_cmp(&a.magnitude()));
        ranked
    }

    /// Names the steps that move `metric` most, apart from those that work through a habit or take
    /// a part of the game away.
    fn metric_finding(&self, metric: &str, ranked: &[RankedStep<'_>]) -> Vec<Finding> {
        let mut sound = Vec::from_iter(ranked);
        sound.retain(|(step, effect)| note(step, effect).is_empty() && effect.magnitude() > 0.0);
        sound.truncate(MOST_STEPS_IN_SENTENCE);
        let among_largest = &ranked[..ranked.len().min(MOST_STEPS_IN_SENTENCE)];
        let passes_over = among_largest
            .iter()
            .any(|(step, effect)| !note(step, effect).is_empty());
        let proviso = if passes_over {
            ", short of taking a part away or tipping a habit"
        } else {
            ""
        };
        let Some((first, _)) = sound.first() else {
            let text = format!("No step of a rule moves `{metric}` beyond noise{proviso}.");
            let command = CommandLine::effects(&self.scenario, &self.metrics);
            return findings([("effects", text)], command);
        };
        let mut parts = Vec::new();
        for (step, effect) in &sound {
            let unit = effect.change.unit.difference_unit();
            let change = unit.format_value(&effect.change.change);
            parts.push(format!(
                "`{}` ({change}{})",
                step.set,
                self.place_of(effect)
            ));
        }
        let text = format!(
            "`{metric}` moves most with {}{proviso}.",
            listed(&parts, "and")
        );
        let command = CommandLine::diff_with(&self.scenario, &first.set);
        findings([("effects", text)], command)
    }

    /// ` at TABLE`, if there are several tables.
    fn place_of(&self, effect: &Effect) -> String {
        let study = &self.baseline.study;
        if study.has_several_tables() {
            format!(" at `{}`", study.table_label(effect.table))
        } else {
            String::new()
        }
    }

    /// A finding for each step that works through a habit, about its largest such effect.
    fn habit_findings(&self) -> Result<Vec<Finding>> {
        let mut all = Vec::new();
        for step in self.steps() {
            let by_habit = step.effects.iter().filter(|effect| effect.habit.is_some());
            let largest = by_habit.max_by(|a, b| a.change.size().total_cmp(&b.change.size()));
            let Some(Effect {
                change,
                habit: Some(habit),
                ..
            }) = largest
            else {
                continue;
            };
            let text = format!(
                "`{}` tips the players over a threshold of their own. {}",
                step.set,
                loss_of_effect_text(habit, &change.name, change.unit)
            );
            let nudged = self.scenario.with_all(&habit.nudge)?;
            all.extend(findings(
                [("habit", text)],
                CommandLine::diff_with(&nudged, &step.set),
            ));
        }
        Ok(all)
    }

    /// Sentences on the keys that do nothing, and on those that matter only under another.
    fn idle_remarks(&self) -> Vec<(&'static str, String)> {
        let mut nil = Vec::new();
        let mut slight = Vec::new();
        let mut dependent = Vec::new();
        for key in &self.keys {
            let name = key.name.as_str();
            match &key.no_effect {
                Some(NoEffect::Idle) if key.is_nil() => nil.push(name),
                Some(NoEffect::Idle) => slight.push(name),
                Some(NoEffect::Needs(others)) => {
                    let others = &others[..others.len().min(MOST_STEPS_IN_SENTENCE)];
                    let others = listed_names(others.iter().map(Override::to_string), "or");
                    dependent.push(format!(
                        "`{name}` matters only under another rule, as with {others}."
                    ));
                }
                _ => {}
            }
        }
        let mut remarks = Vec::new();
        if !nil.is_empty() {
            let text = format!("A step of {} changes nothing here.", some_keys(&nil, "or"));
            remarks.push(("idle", text));
        }
        if !slight.is_empty() {
            let names = some_keys(&slight, "or");
            remarks.push((
                "idle",
                format!("A step of {names} changes nothing beyond noise."),
            ));
        }
        if !dependent.is_empty() {
            remarks.push(("dependent", dependent.join(" ")));
        }
        remarks
    }

    fn metric_section(&self, metric: &str, ranked: &[RankedStep<'_>]) -> Option<Section> {
        let (_, largest) = ranked.first()?;
        let has_tables = self.baseline.study.has_several_tables();
        let mut columns = vec![Column::named("step")];
        columns.extend(has_tables.then(|| Column::plain("table", "largest at")));
        columns.extend(["change", "after"].map(|name| Column::number(name, name)));
        let shown = &ranked[..ranked.len().min(MOST_PRINTED_STEPS)];
        let has_notes = shown
            .iter()
            .any(|(step, effect)| !note(step, effect).is_empty());
        columns.extend(has_notes.then(|| Column::named("note")));
        let mut table = Table::new(format!("largest_{metric}"), "", columns);
        for (step, effect) in shown {
            let mut row = vec![step.set.to_string().into()];
            row.extend(has_tables.then(|| self.baseline.study.table_label(effect.table).into()));
            row.push(change_cell(&effect.change));
            row.push(Cell::Measure(effect.change.after, effect.change.unit));
            row.extend(has_notes.then(|| note(step, effect).into()));
            table.rows.push(row);
        }

        let change = &largest.change;
        let mut text = format!("`{metric}`: {}.", change.meaning);
        if !has_tables {
            text += &format!(" It is now {}.", change.unit.format_value(&change.before));
        }
        if ranked.len() > shown.len() {
            text += &format!(
                " These are the largest of {} effects beyond noise.",
                ranked.len()
            );
        }
        let chart = self.chart(metric, change.unit, ranked);
        let blocks = vec![Block::Text(text), Block::Table(table), Block::Chart(chart)];
        Some(Section::new(format!("What moves {metric}"), blocks))
    }

    /// A row for each key, with a bar for its step down and one for its step up. Each other word of
    /// a key has a row of its own.
    fn chart(&self, metric: &str, unit: Unit, ranked: &[RankedStep<'_>]) -> Chart {
        let mut rows: Vec<ChartRow> = Vec::new();
        for (step, _) in ranked.iter().filter(|(_, effect)| effect.magnitude() > 0.0) {
            let key = self.keys.iter().find(|key| key.name == step.set.key());
            let row = key.map(|key| ChartRow::new(key, step, metric));
            rows.extend(row.filter(|row| rows.iter().all(|other| other.label != row.label)));
        }
        rows.truncate(MOST_BARS);
        let series = vec![
            Series::new("a step down", rows.iter().map(|row| row.down)),
            Series::new(
                "a step up, or another setting",
                rows.iter().map(|row| row.up),
            ),
        ];
        let plot = Plot::Ranking {
            categories: rows.into_iter().map(|row| row.label).collect(),
            series,
        };
        Chart::new(
            format!("effects_{metric}"),
            format!("Which rules move {metric} most?"),
            Axis::new(format!("change in {metric}"), unit.difference_unit()),
            Axis::plain("rule"),
            plot,
        )
    }

    /// Says which steps were not played, and holds the table of all effects.
    fn closing_section(&self) -> Section {
        let mut sentences = Vec::new();
        let untried = self.keys_where(|reason| matches!(reason, NoEffect::Untried));
        if !untried.is_empty() {
            sentences.push(format!(
                "No step was played of {}.",
                some_keys(&untried, "or")
            ));
        }
        for key in &self.keys {
            if let Some(NoEffect::OverriddenBy(other)) = &key.no_effect {
                sentences.push(format!("`{}` is ignored while `{other}` is set.", key.name));
            }
        }
        for step in self.steps() {
            if let Some(failure) = &step.failure {
                sentences.push(format!("With `{}` the game fails: {failure}.", step.set));
            }
        }
        let mut blocks = vec![Block::Data(self.table_of_all_effects())];
        blocks.extend((!sentences.is_empty()).then(|| Block::Text(sentences.join(" "))));
        Section::new("Left out", blocks)
    }

    fn table_of_all_effects(&self) -> Table {
        let study = &self.baseline.study;
        let mut columns =
            Vec::from(["key", "value", "metric"].map(|name| Column::of_kind(name, Kind::Text)));
        columns.extend(["change", "before", "after"].map(|name| Column::number(name, name)));
        columns.push(Column::of_kind("real", Kind::Bool));
        columns.extend(["habit", "takes_away"].map(|name| Column::of_kind(name, Kind::Text)));
        columns.extend(study.has_several_tables().then(|| Column::named("table")));
        let mut table = Table::new("effects", "", columns);
        for step in self.steps() {
            for Effect {
                table: index,
                change,
                habit,
            } in &step.effects
            {
                let nudge = habit.as_ref().map(|habit| overrides_text(&habit.nudge));
                let mut row = vec![
                    step.set.key().into(),
                    step.set.value().into(),
                    change.name.as_str().into(),
                    change_cell(change),
                    Cell::Measure(change.before, change.unit),
                    Cell::Measure(change.after, change.unit),
                    change.is_real.into(),
                    nudge.map_or(Cell::Empty, Cell::from),
                    step.loss.map_or(Cell::Empty, Cell::from),
                ];
                row.extend(
                    study
                        .has_several_tables()
                        .then(|| study.table_label(*index).into()),
                );
                table.rows.push(row);
            }
        }
        table
    }

    fn keys_where(&self, is_wanted: impl Fn(&NoEffect) -> bool) -> Vec<&str> {
        let keys = self.keys.iter();
        keys.filter(|key| key.no_effect.as_ref().is_some_and(&is_wanted))
            .map(|key| key.name.as_str())
            .collect()
    }

    fn json(&self) -> EffectsJson<'_> {
        let mut dependent_keys = Vec::new();
        for key in &self.keys {
            if let Some(NoEffect::Needs(others)) = &key.no_effect {
                let others = others.iter().map(Override::to_string).collect();
                dependent_keys.push((key.name.clone(), others));
            }
        }
        EffectsJson {
            strategies: players_note(self.scenario.adapt.as_ref()),
            games_per_step: self.scenario.games,
            idle_keys: self.keys_where(|reason| matches!(reason, NoEffect::Idle)),
            dependent_keys: Fields(dependent_keys),
            untried_keys: self.keys_where(|reason| {
                matches!(reason, NoEffect::Untried | NoEffect::OverriddenBy(_))
            }),
        }
    }
}

struct ChartRow {
    label: String,
    down: Estimate,
    up: Estimate,
}

impl ChartRow {
    /// The row that shows `step` of `key`. A step down and a step up share one.
    fn new(key: &KeyEffects, step: &StepEffects, metric: &str) -> Self {
        let mut steps = vec![step];
        if step.direction != Direction::Aside {
            steps = Vec::from_iter(&key.steps);
            steps.retain(|step| step.direction != Direction::Aside);
        }
        let mut values = Vec::new();
        let mut down = Estimate::UNDEFINED;
        let mut up = Estimate::UNDEFINED;
        for step in steps {
            let Some(effect) = step.largest_effect_on(metric) else {
                continue;
            };
            let mark = if effect.habit.is_some() {
                " (a habit)"
            } else {
                ""
            };
            values.push(format!("{}{mark}", step.set.value_text()));
            match step.direction {
                Direction::Down => down = effect.change.change,
                Direction::Up | Direction::Aside => up = effect.change.change,
            }
        }
        Self {
            label: format!("{}: {}", key.name, listed(&values, "or")),
            down,
            up,
        }
    }
}

/// What a reader should know before trusting an effect. It may be empty.
fn note(step: &StepEffects, effect: &Effect) -> String {
    match (&effect.habit, step.loss) {
        (Some(_), _) => "only a habit of these players".into(),
        (None, Some(part)) => format!("takes away {part}"),
        (None, None) => String::new(),
    }
}
