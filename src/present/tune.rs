//! What `tune` found, as findings, tables, charts and JSON.

use serde::Serialize;
use serde_json::Value as Json;

use super::adapted::training_text;
use super::changes::{change_cell, change_chart, change_table};
use super::command_line::{ADAPT_FLAG, BUDGET_FLAG, CommandLine, GAMES_FLAG, set_flags};
use super::habit::{self, HabitJson};
use super::parts::{
    findings, goal_mark, goal_metric_label, measured_value_cell, overrides_json, players_note,
    rotation_and_seed, some_keys, start_document, to_json,
};
use super::rules::{change_blocks, changes};
use super::side_by_side::Row;
use super::tables::{self, TablesJson};
use super::trade_off::TradeOffJson;
use crate::document::{
    AnswerFile, Axis, Block, Cell, Chart, Column, Document, Kind, Plot, Section, Table,
};
use crate::error::Result;
use crate::experiment::tune::{OtherTable, SearchRecord, Tuned};
use crate::scenario::{DescribedChange, Goal};
use crate::stats::{Figures, Unit, Verdict};
use crate::study::{Change, StudyCell, overrides_text};
use crate::text::{counted, listed, listed_names};

const WORST_TABLE_NOTE: &str = "Each figure is from the table where it is worst.";
const NEAREST_MISS_FILE_HEADER: &str =
    "# The nearest that `tune` came. It was not shown to meet every goal.\n";

#[derive(Serialize)]
struct TuneJson<'a> {
    strategies: String,
    vary: Vec<String>,
    best: BestJson<'a>,
    runners_up: Vec<RunnerUpJson>,
    habits: Vec<HabitJson<'a>>,
    idle_keys: Vec<&'a str>,
    search: &'a SearchRecord,
    #[serde(skip_serializing_if = "Option::is_none")]
    trade_off: Option<TradeOffJson<'a>>,
}

#[derive(Serialize)]
struct BestJson<'a> {
    set: Json,
    verdict: &'static str,
    flags: String,
    games: u64,
    rules: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    adapted: Option<Json>,
    metrics: &'a Figures,
    #[serde(flatten)]
    tables: Option<TablesJson<Row<'a>>>,
}

#[derive(Serialize)]
struct RunnerUpJson {
    set: Json,
    verdict: &'static str,
    games: u64,
}

pub(crate) fn tune_document(tuned: &Tuned) -> Result<Document> {
    let scenario = &tuned.tune.scenario;
    let study = &tuned.check.study;
    let mut remarks = vec![("change", tuned.headline())];
    if tuned.checked_games() > 0 {
        remarks.extend(tables::verdict_remark(&tuned.check));
    }
    let command = CommandLine::run(
        &tuned.changed_scenario()?,
        &scenario.goals,
        tuned.checked_games(),
    );
    let mut findings = findings(remarks, command);
    for habit in &tuned.habits {
        findings.extend(habit::finding(tuned, habit)?);
    }
    findings.extend(tuned.trade_off_findings()?);
    let sections = [
        Some(tuned.answer_section()?),
        tuned.trade_off_section(),
        tuned.each_table_section(),
        tuned.runners_up_section(),
        tuned.side_effects_section(),
        tuned.keys_section(),
        tuned.other_strategies_section(),
    ];
    let mut table = tables::describe_version(study, scenario);
    if study.has_several_tables() {
        table += &format!("; {}", tables::tables_text(study));
    }
    let games = counted(tuned.summary.games, "game");
    let players = players_note(scenario.adapt.as_ref());
    let mut attachments = Vec::new();
    if tuned.has_answer() {
        // The first attachment is the tuned scenario. The others are files that the scenario refers
        // to.
        attachments = tuned.scenario()?.to_toml(AnswerFile::TUNED.stem);
        if tuned.verdict() != Verdict::Met {
            attachments[0].1.insert_str(0, NEAREST_MISS_FILE_HEADER);
        }
    }
    Ok(Document {
        subtitle: format!("{table}; {games}{}; {players}", rotation_and_seed(scenario)),
        attachments,
        findings,
        sections: sections.into_iter().flatten().collect(),
        fields: to_json(&tuned.json()?),
        ..start_document("tune", scenario, &tuned.summary)
    })
}

impl Tuned {
    fn json(&self) -> Result<TuneJson<'_>> {
        let space = &self.tune.space;
        let best = BestJson {
            set: overrides_json(&self.best_change()),
            verdict: self.verdict().word(),
            flags: set_flags(&self.overrides()),
            games: self.checked_games(),
            rules: self
                .changes_in_words()?
                .into_iter()
                .map(|change| change.after)
                .collect(),
            adapted: self
                .at_worst_table()
                .adapted
                .as_ref()
                .map(|adapted| overrides_json(&adapted.changes)),
            metrics: &self.summary.metrics,
            tables: tables::tables_json(&self.check, self.table_rows()),
        };
        let mut runners_up = Vec::new();
        for candidate in &self.runners_up {
            let set = overrides_json(&space.overrides(&candidate.offsets));
            runners_up.push(RunnerUpJson {
                set,
                verdict: Verdict::of_all(&candidate.goals).word(),
                games: candidate.games,
            });
        }
        Ok(TuneJson {
            strategies: players_note(self.tune.scenario.adapt.as_ref()),
            vary: space
                .dimensions
                .iter()
                .map(|dimension| dimension.values.to_string())
                .collect(),
            best,
            runners_up,
            habits: self
                .habits
                .iter()
                .map(|habit| habit::json(self, habit))
                .collect(),
            idle_keys: self.keys_without_effect(),
            search: &self.search,
            trade_off: self.trade_off_json(),
        })
    }

    /// Whether the best candidate met the goals in the search's own games, before the final check.
    fn met_in_the_search(&self) -> bool {
        self.best
            .as_ref()
            .is_some_and(|best| best.verdict == Verdict::Met)
    }

    /// The best change's results on fresh games, at the table where it fares worst against the
    /// goals.
    fn at_worst_table(&self) -> &StudyCell {
        self.cells_after_change()[self.check.worst_table()]
    }

    /// A row for each table, with the best change's results on fresh games.
    fn table_rows(&self) -> Vec<Row<'_>> {
        self.cells_after_change()
            .into_iter()
            .map(|cell| Row::with_settings(&self.check.study, cell))
            .collect()
    }

    fn headline(&self) -> String {
        let overrides = self.best_change();
        let change = if overrides.is_empty() {
            "the game as it is".into()
        } else {
            format!("`{}`", overrides_text(&overrides))
        };
        let games = self.checked_games();
        let each = if self.check.study.has_several_tables() {
            " at each table"
        } else {
            ""
        };
        let fresh = counted(games, "fresh game") + each;
        match self.verdict() {
            _ if games == 0 => {
                format!("The best so far, not yet checked on fresh games, is {change}.")
            }
            Verdict::Met if overrides.is_empty() => {
                format!("The game meets every goal as it is, on {fresh}.")
            }
            Verdict::Met => {
                format!("The smallest change found is {change}. It meets every goal on {fresh}.")
            }
            Verdict::Unclear if self.hangs_on_a_habit() => format!(
                "It is unclear whether any change meets the goals. {change} does, but only \
                 through a habit of these players. Vary other keys, or let the players respond \
                 with `{ADAPT_FLAG}`."
            ),
            Verdict::Unclear
                if self
                    .summary
                    .goals
                    .iter()
                    .any(|goal| goal.hangs_on_unfinished) =>
            {
                format!(
                    "The nearest is {change}, but too many games are unfinished to tell if it \
                     meets the goals."
                )
            }
            Verdict::Unclear => format!(
                "The nearest is {change}, but {fresh} cannot tell if it meets the goals: try a \
                 larger `{BUDGET_FLAG}`."
            ),
            Verdict::Missed if self.met_in_the_search() => {
                format!("The search chose {change}, but it misses on {fresh}.")
            }
            Verdict::Missed => {
                format!("Nothing that was tried meets every goal. The nearest miss is {change}.")
            }
        }
    }

    fn changes_in_words(&self) -> Result<Vec<DescribedChange>> {
        let after = self.tune.scenario.with_all(&self.best_change())?;
        Ok(changes(
            &self.tune.scenario,
            &after,
            after.most_seats(&after.across),
        ))
    }

    fn answer_section(&self) -> Result<Section> {
        let mut blocks = change_blocks(&self.changes_in_words()?);
        let flags = set_flags(&self.overrides());
        if !flags.is_empty() {
            blocks.push(Block::Command(flags));
        }
        if let (Some(adapt), Some(adapted)) =
            (&self.tune.scenario.adapt, &self.at_worst_table().adapted)
        {
            blocks.push(Block::Text(training_text(adapt, [adapted])));
        }
        let survived_nudges = self
            .best
            .as_ref()
            .is_some_and(|best| best.was_nudged && best.habit.is_none());
        if survived_nudges && !self.summary.is_partial {
            let text = "It was also played with each of the players' parameters a fifth higher \
                        and lower, and none of those clearly took half of its effect away.";
            blocks.push(Block::Text(text.into()));
        }
        blocks.push(Block::Text(self.search_coverage_text()));
        Ok(Section::new(
            if self.verdict() == Verdict::Met {
                "The change"
            } else {
                "The nearest"
            },
            blocks,
        ))
    }

    /// A paragraph on how many combinations of values the search tried, and whether it may have
    /// missed a better one.
    fn search_coverage_text(&self) -> String {
        let size = self.tune.space.combination_count();
        let all = if size < 1e15 {
            counted(size as u64, "combination")
        } else {
            format!("{size:.1e} combinations")
        };
        let has_close_call = self
            .runners_up
            .iter()
            .any(|one| one.verdict == Verdict::Unclear);
        let coverage = match self.verdict() {
            _ if self.summary.is_partial => " It was interrupted.",
            _ if !self.search.thorough => &format!(
                " It could not rule out all the others: a larger `{BUDGET_FLAG}` may do better."
            ),
            Verdict::Met if has_close_call => {
                " Every smaller change misses, or is too close to call."
            }
            Verdict::Met if self.best_change().is_empty() => "",
            Verdict::Met => " It ruled out every smaller change.",
            _ if self.met_in_the_search() => " It did not try every larger change.",
            _ => " It left out no valid one that could do better.",
        };
        let spent = counted(self.search.games, "game");
        let budget = counted(self.tune.budget, "game");
        let mut text = format!(
            "The search tried {} of {all} in {spent}, with a budget of {budget}.{coverage}",
            self.search.tried
        );
        if self.search.keys_left_out > 0 {
            let searched = self.tune.space.dimensions.len();
            let others = counted(self.search.keys_left_out as u64, "other");
            text += &format!(
                " It varied the {searched} keys with the largest effects, and left {others} alone."
            );
        }
        text
    }

    fn each_table_section(&self) -> Option<Section> {
        self.tune.scenario.across.first()?;
        let rows = self.table_rows();
        let mut section = tables::at_each_table(&self.check.study, &rows, &[]);
        let mut settled = Vec::new();
        for row in &rows {
            if let Some(adapted) = row.adapted {
                settled.push(format!(
                    "`{}` at `{}`",
                    overrides_text(&adapted.changes),
                    row.label()
                ));
            }
        }
        let is_one_parameter = self
            .tune
            .scenario
            .adapt
            .as_ref()
            .is_some_and(|adapt| adapt.values.is_some());
        if is_one_parameter && !settled.is_empty() {
            section.blocks.push(Block::Text(format!(
                "The players settle on {}.",
                listed(&settled, "and")
            )));
        }
        Some(section)
    }

    fn runners_up_section(&self) -> Option<Section> {
        self.runners_up.first()?;
        let mut table = self.empty_table_with_goal_columns(
            "runners_up",
            Column::plain("set", "change"),
            "in the search",
        );
        for one in &self.runners_up {
            let overrides = self.tune.space.overrides(&one.offsets);
            let change = if overrides.is_empty() {
                "none".into()
            } else {
                overrides_text(&overrides)
            };
            let mut row = vec![change.into(), Verdict::of_all(&one.goals).word().into()];
            row.extend(one.goals.iter().map(measured_value_cell));
            table.rows.push(row);
        }
        let mut text =
            String::from("These figures are from the search's own games, so they may flatter.");
        let has_narrow_pass = self
            .runners_up
            .iter()
            .any(|one| one.verdict != Verdict::Met && Verdict::of_all(&one.goals) == Verdict::Met);
        if has_narrow_pass {
            text += " A smaller change that is met here has too little room to be sure of on fresh \
                     games.";
        }
        if self.check.study.has_several_tables() {
            text += &format!(" {WORST_TABLE_NOTE}");
        }
        Some(Section::new(
            "Runners-up",
            vec![Block::Table(table), Block::Text(text)],
        ))
    }

    fn side_effects_section(&self) -> Option<Section> {
        let after = self.at_worst_table();
        if after.key.version == 0 || after.games == 0 {
            return None;
        }
        let goal_metrics: Vec<&String> = self
            .tune
            .scenario
            .goals
            .iter()
            .flat_map(Goal::metrics)
            .collect();
        let essential = after.significant_changes_without_submetrics();
        let (aimed_at, others): (Vec<&Change>, Vec<&Change>) = essential
            .iter()
            .partition(|change| goal_metrics.contains(&&change.name));
        let mut blocks = vec![Block::Data(change_table(
            "changes",
            "",
            &after.changes_by_size(),
            true,
        ))];
        if !aimed_at.is_empty() {
            blocks.push(Block::Table(change_table(
                "effects",
                "What the goals measure",
                &aimed_at,
                false,
            )));
        }
        if others.is_empty() {
            blocks.push(Block::Text("Nothing else changed beyond noise.".into()));
        } else {
            blocks.push(Block::Table(change_table(
                "side_effects",
                "What else changes, largest first",
                &others,
                false,
            )));
        }
        let rates: Vec<&Change> = essential
            .into_iter()
            .filter(|change| change.unit.is_fraction())
            .collect();
        blocks.extend(change_chart("changes", "How do the rates change?", &rates));
        let mut section = Section::new("Effects and side effects", blocks);
        tables::add_table_label_to_headings(
            &self.check.study,
            after.key.table,
            std::slice::from_mut(&mut section),
        );
        Some(section)
    }

    fn keys_section(&self) -> Option<Section> {
        // The `now` and `at` columns are text, because their rows hold values of different keys,
        // which may be numbers, words or lists.
        let mut columns = ["key", "now", "at"]
            .map(|name| Column::of_kind(name, Kind::Text))
            .to_vec();
        columns.extend([
            Column::plain("metric", "moves"),
            Column::estimate("change", "by", Unit::NumberChange),
        ]);
        let mut table = Table::new(
            "keys",
            "The largest effect of each key alone, at an end of its range",
            columns,
        );
        for effect in &self.effects {
            let Some((end, change)) = &effect.largest else {
                continue;
            };
            let now = effect.today.clone();
            let metric = change.name.as_str();
            table.rows.push(vec![
                end.key().into(),
                now.into(),
                end.value().into(),
                metric.into(),
                change_cell(change),
            ]);
        }
        let mut blocks = Vec::new();
        if !table.rows.is_empty() {
            blocks.push(Block::Table(table));
        }
        let idle = some_keys(&self.keys_without_effect(), "and");
        if !idle.is_empty() {
            blocks.push(Block::Text(format!(
                "Changed alone, {idle} had no clear effect on the goals."
            )));
        }
        if self.effects.is_empty() && !self.summary.is_partial {
            let why =
                format!("none can change alone, or `{GAMES_FLAG}` or `{BUDGET_FLAG}` is too small");
            blocks.push(Block::Text(format!("No key was tried alone: {why}.")));
        }
        (!blocks.is_empty()).then(|| Section::new(self.fixed_players_heading("Keys"), blocks))
    }

    /// The varied keys that moved no goal's metric when changed alone, and that the best change
    /// leaves unchanged.
    fn keys_without_effect(&self) -> Vec<&str> {
        let changed = self.best_change();
        let mut idle = Vec::new();
        for effect in &self.effects {
            if effect.largest.is_none() && changed.iter().all(|set| set.key() != effect.key) {
                idle.push(effect.key.as_str());
            }
        }
        idle
    }

    fn other_strategies_section(&self) -> Option<Section> {
        self.other_tables.first()?;
        let mut table = self.empty_table_with_goal_columns(
            "other_strategies",
            Column::plain("strategy", "a table of"),
            "goals",
        );
        let mut met = Vec::new();
        let mut are_all_missed = true;
        for OtherTable { strategy, goals } in &self.other_tables {
            let verdict = Verdict::of_all(goals.iter().flatten());
            let mut row = vec![strategy.as_str().into(), verdict.word().into()];
            row.extend(
                goals
                    .iter()
                    .map(|goal| goal.as_ref().map_or(Cell::Empty, measured_value_cell)),
            );
            table.rows.push(row);
            are_all_missed &= verdict == Verdict::Missed;
            if verdict == Verdict::Met {
                met.push(strategy);
            }
        }
        let text = if met.len() == self.other_tables.len() {
            "The goals are met at a table of any other bundled strategy.".into()
        } else if are_all_missed {
            "The goals are missed at a table of any other bundled strategy.".into()
        } else if met.is_empty() {
            "The goals are surely met at no table of another bundled strategy.".into()
        } else {
            format!(
                "The goals are met at a table of {}, but not surely at the others.",
                listed_names(met, "or")
            )
        };
        let mut blocks = vec![Block::Text(text), Block::Table(table)];
        if self.check.study.has_several_tables() {
            blocks.push(Block::Text(WORST_TABLE_NOTE.into()));
        }
        blocks.extend(
            (0..self.tune.scenario.goals.len()).map(|goal| Block::Chart(self.goal_chart(goal))),
        );
        Some(Section::new(
            self.fixed_players_heading("Other strategies"),
            blocks,
        ))
    }

    /// A bar for one goal's figure before the change, after it, and at each other strategy's table.
    fn goal_chart(&self, index: usize) -> Chart {
        let goal = &self.tune.scenario.goals[index];
        let before = &self.check.at_table(self.check.worst_table_for(index))[0].goals[index];
        let after = &self.summary.goals[index];
        let mut bars = vec![
            ("your table, before".into(), before.estimate),
            ("your table, after".into(), after.estimate),
        ];
        for table in &self.other_tables {
            if let Some(judged) = &table.goals[index] {
                bars.push((format!("all {}, after", table.strategy), judged.estimate));
            }
        }
        let title = format!("At which tables is {}?", goal.text);
        let x = Axis::new(goal_metric_label(goal), after.unit);
        let chart = Chart::new(
            format!("goal{}", index + 1),
            title,
            x,
            Axis::plain("table"),
            Plot::ranking(bars),
        );
        chart.marked(goal_mark(goal))
    }

    /// An empty table whose columns are `first`, a verdict, and each goal's figure.
    fn empty_table_with_goal_columns(
        &self,
        name: &str,
        first: Column,
        verdict_heading: &str,
    ) -> Table {
        let mut columns = vec![first, Column::plain("verdict", verdict_heading)];
        for name in self.tune.scenario.goals.iter().map(goal_metric_label) {
            columns.push(Column::number(&name, &name).with_named_bounds());
        }
        Table::new(name, "", columns)
    }

    /// `heading`, for a section whose games did not retrain the players. If the search did retrain
    /// them, a note in brackets says that here they are held fixed.
    fn fixed_players_heading(&self, heading: &str) -> String {
        if self.tune.adapts() {
            format!("{heading} ({})", players_note(None))
        } else {
            heading.into()
        }
    }
}
