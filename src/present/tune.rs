//! What `tune` found, as findings, tables, charts and JSON.

use serde_json::{Value as Json, json};

use super::across;
use super::adapted::training_text;
use super::command_line::{ADAPT_FLAG, BUDGET_FLAG, CommandLine, GAMES_FLAG, set_flags};
use super::diff::{change_chart, change_table};
use super::habit;
use super::parts::{
    findings, goal_mark, headed, measured, measured_name, overrides_json, players_note, rotation_and_seed,
};
use super::rules::{change_blocks, changes};
use crate::document::{Axis, Block, Cell, Chart, Column, Document, Kind, Plot, Section, Table};
use crate::error::Result;
use crate::experiment::tune::{Candidate, KeyEffect, OtherTable, Standing};
use crate::experiment::{Change, Differences, Tune, Tuned};
use crate::scenario::{Goal, SaidChange};
use crate::stats::{Unit, Verdict};
use crate::study::grid::overrides_text;
use crate::text::{counted, listed, listed_names};

/// It is not `scenario`, since that could overwrite the designer's own file.
pub(crate) const TUNED_STEM: &str = "tuned";
const AT_THE_WORST: &str = "Each figure is from the table where it is worst.";
const NEAREST_MISS: &str = "# The nearest that `tune` came. It was not shown to meet every goal.\n";

pub(crate) fn tune_document(tuned: &Tuned) -> Result<Document> {
    let Tune { scenario, space, budget, .. } = &tuned.tune;
    let command = CommandLine::run(&tuned.changed_scenario()?, &scenario.goals, tuned.checked_games());
    let sections = [
        Some(tuned.answer()?),
        tuned.at_each_table(),
        tuned.runners_up_section(),
        tuned.side_effects(),
        tuned.keys(),
        tuned.other_players(),
    ];
    let (document, players) = (headed("tune", scenario, &tuned.summary), players_note(scenario.adapt.as_ref()));
    let left_out = scenario.across.iter().map(|across| &across.values);
    let mut table = scenario.summary_without(&Vec::from_iter(left_out));
    let mut remarks = vec![("change", tuned.headline())];
    if !scenario.across.is_empty() {
        table += &format!("; {}", across::tables_text(&tuned.check.plan));
        remarks.extend((tuned.checked_games() > 0).then(|| across::verdict_remark(&tuned.check)));
    }
    let mut found = findings(remarks, command);
    let fragile = tuned.best.iter().chain(&tuned.passed_over);
    for candidate in fragile.clone() {
        found.extend(habit::finding(tuned, candidate)?);
    }
    let runner_up = |one: &Candidate| {
        let set = overrides_json(&space.overrides(&one.offsets));
        json!({"set": set, "verdict": one.verdict().word(), "games": one.games})
    };
    Ok(Document {
        subtitle: format!(
            "{table}; {}{}; {players}",
            counted(tuned.summary.games, "game"),
            rotation_and_seed(scenario)
        ),
        attachments: tuned_files(tuned)?,
        findings: found,
        sections: sections.into_iter().flatten().collect(),
        fields: json!({
            "strategies": players,
            "vary": space.dimensions.iter().map(|dimension| dimension.values.to_string()).collect::<Json>(),
            "best": tuned.best_json()?,
            "runners_up": tuned.runners_up.iter().map(runner_up).collect::<Json>(),
            "habits": fragile.filter_map(|candidate| habit::json(tuned, candidate)).collect::<Json>(),
            "idle_keys": tuned.idle_keys(),
            "search": {"budget": budget, "games": tuned.search_games, "tried": tuned.tried, "thorough": tuned.is_thorough},
        }),
        ..document
    })
}

/// The scenario with the best change, then the files that it names.
fn tuned_files(tuned: &Tuned) -> Result<Vec<(String, String)>> {
    if !tuned.has_answer() {
        return Ok(Vec::new());
    }
    let mut files = tuned.scenario()?.to_toml(TUNED_STEM);
    if tuned.verdict() != Verdict::Met {
        files[0].1.insert_str(0, NEAREST_MISS);
    }
    Ok(files)
}

impl Tuned {
    /// Whether the best candidate met the goals in the search's own games, before the final check.
    fn looked_met(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.standing == Standing::Meets)
    }

    fn headline(&self) -> String {
        let overrides = self.change();
        let change =
            if overrides.is_empty() { "the game as it is".into() } else { format!("`{}`", overrides_text(&overrides)) };
        let games = self.checked_games();
        let each = if self.tune.scenario.across.is_empty() { "" } else { " at each table" };
        let (fresh, advice) = (counted(games, "fresh game") + each, format!("try a larger `{BUDGET_FLAG}`"));
        match self.verdict() {
            _ if games == 0 => format!("The best so far, not yet checked on fresh games, is {change}."),
            Verdict::Met if overrides.is_empty() => format!("The game meets every goal as it is, on {fresh}."),
            Verdict::Met => format!("The smallest change found is {change}. It meets every goal on {fresh}."),
            Verdict::Unclear if self.hangs_on_a_habit() => format!(
                "It is unclear whether any change meets the goals. {change} does, but only through a habit of these \
                 players. Vary other keys, or let the players respond with `{ADAPT_FLAG}`."
            ),
            Verdict::Unclear if self.summary.goals.iter().any(|goal| goal.hangs_on_unfinished) => {
                format!("The nearest is {change}, but too many games are unfinished to tell if it meets the goals.")
            }
            Verdict::Unclear => {
                format!("The nearest is {change}, but {fresh} cannot tell if it meets the goals: {advice}.")
            }
            Verdict::Missed if self.looked_met() => format!("The search chose {change}, but it misses on {fresh}."),
            Verdict::Missed => format!("Nothing that was tried meets every goal. The nearest miss is {change}."),
        }
    }

    fn said_changes(&self) -> Result<Vec<SaidChange>> {
        let (before, after) = (&self.tune.scenario, self.tune.scenario.with_all(&self.change())?);
        Ok(changes(before, &after, after.most_seats(&after.across)))
    }

    /// The best change at each table.
    fn table_rows(&self) -> Vec<across::Row<'_>> {
        let sides = self.check.outcomes.iter().map(Differences::last_side);
        across::rows(&self.check.plan, sides.map(|side| (&side.metrics, &side.goals[..])))
    }

    fn at_each_table(&self) -> Option<Section> {
        self.tune.scenario.across.first()?;
        let mut section = across::section(&self.check.plan, &self.table_rows(), &[]);
        let settled = self.table_rows().into_iter().zip(&self.check.outcomes).filter_map(|(row, table)| {
            Some(format!("`{}` at `{}`", overrides_text(&table.last_side().adapted.as_ref()?.changes), row.label))
        });
        let settled: Vec<String> = settled.collect();
        let is_one_parameter = self.tune.scenario.adapt.as_ref().is_some_and(|adapt| adapt.values.is_some());
        if is_one_parameter && !settled.is_empty() {
            section.blocks.push(Block::Text(format!("The players settle on {}.", listed(&settled, "and"))));
        }
        Some(section)
    }

    fn answer(&self) -> Result<Section> {
        let mut blocks = change_blocks(&self.said_changes()?);
        let flags = set_flags(&self.overrides());
        blocks.extend((!flags.is_empty()).then_some(Block::Command(flags)));
        if let (Some(adapt), Some(adapted)) = (&self.tune.scenario.adapt, &self.after().adapted) {
            blocks.push(Block::Text(training_text(adapt, [adapted])));
        }
        if !self.summary.is_partial && self.best.as_ref().is_some_and(|best| best.was_nudged && best.fragile.is_none())
        {
            let text = "It was also played with each of the players' parameters a fifth higher and lower, and none \
                        of those clearly took half of its effect away.";
            blocks.push(Block::Text(text.into()));
        }
        let size = self.tune.space.size();
        let all = if size < 1e15 { counted(size as u64, "combination") } else { format!("{size:.1e} combinations") };
        let outcome = match (self.is_thorough, self.verdict()) {
            _ if self.summary.is_partial => "It was interrupted.",
            (true, Verdict::Met) if self.runners_up.iter().any(|one| one.standing == Standing::TooClose) => {
                "Every smaller change misses, or is too close to call."
            }
            (true, Verdict::Met) if self.best.as_ref().is_some_and(|best| best.cost.keys == 0) => "",
            (true, Verdict::Met) => "It ruled out every smaller change.",
            (true, _) if self.looked_met() => "It did not try every larger change.",
            (true, _) => "It left out no valid one that could do better.",
            (false, _) => &format!("It could not rule out all the others: a larger `{BUDGET_FLAG}` may do better."),
        };
        let (spent, budget) = (counted(self.search_games, "game"), counted(self.tune.budget, "game"));
        let text = format!("The search tried {} of {all} in {spent}, with a budget of {budget}. {outcome}", self.tried);
        blocks.push(Block::Text(text.trim_end().into()));
        Ok(Section::new(if self.verdict() == Verdict::Met { "The change" } else { "The nearest" }, blocks))
    }

    fn runners_up_section(&self) -> Option<Section> {
        let mut columns = vec![Column::plain("set", "change"), Column::plain("verdict", "in the search")];
        columns.extend(self.goal_columns());
        let row = |one: &Candidate| {
            let overrides = self.tune.space.overrides(&one.offsets);
            let change: String = if one.cost.keys == 0 { "none".into() } else { overrides_text(&overrides) };
            [change.into(), one.verdict().word().into()].into_iter().chain(one.goals.iter().map(measured)).collect()
        };
        let table = Table::new("runners_up", "", columns).with_rows(self.runners_up.iter().map(row));
        let worst = self.tune.scenario.across.first().map_or(String::new(), |_| format!(" {AT_THE_WORST}"));
        let text = Block::Text(format!("These figures are from the search's own games, so they may flatter.{worst}"));
        (!table.rows.is_empty()).then(|| Section::new("Runners-up", vec![Block::Table(table), text]))
    }

    fn side_effects(&self) -> Option<Section> {
        let difference = self.check.at_worst().variants.first().filter(|variant| variant.side.games > 0)?;
        let is_aimed_at =
            |change: &Change| self.tune.scenario.goals.iter().flat_map(Goal::metrics).any(|name| *name == change.name);
        let essential = difference.essential();
        let (aimed, others): (Vec<&Change>, Vec<&Change>) = essential.iter().partition(|one| is_aimed_at(one));
        let mut blocks = vec![Block::Data(change_table("changes", "", &difference.largest_first(), true))];
        if !aimed.is_empty() {
            blocks.push(Block::Table(change_table("effects", "What the goals measure", &aimed, false)));
        }
        blocks.push(match others[..] {
            [] => Block::Text("Nothing else changed beyond noise.".into()),
            _ => Block::Table(change_table("side_effects", "What else changes, largest first", &others, false)),
        });
        let rates: Vec<&Change> = essential.into_iter().filter(|change| change.unit.is_fraction()).collect();
        blocks.extend(change_chart("changes", "How do the rates change?", &rates));
        Some(match &self.check.plan.sets[self.check.worst][..] {
            [] => Section::new("Effects and side effects", blocks),
            set => Section::new(format!("Effects and side effects at {}", overrides_text(set)), blocks),
        })
    }

    fn keys(&self) -> Option<Section> {
        // One column holds the values of several keys, of any types.
        let mut columns = ["key", "now", "at"].map(|name| Column::of_kind(name, Kind::Text)).to_vec();
        columns.extend([Column::plain("metric", "moves"), Column::estimate("change", "by", Unit::NumberChange)]);
        let row = |KeyEffect { key, largest }: &KeyEffect| {
            let (dimension, (end, change)) = (&self.tune.space.dimensions[*key], largest.as_ref()?);
            let [now, at] = [dimension.today.clone(), end.value()].map(Cell::from);
            let by = Cell::Measure(change.change, change.unit.change());
            Some(vec![dimension.values.key().into(), now, at, change.name.as_str().into(), by])
        };
        let title = "The largest effect of each key alone, at an end of its range";
        let table = Table::new("keys", title, columns).with_rows(self.effects.iter().filter_map(row));
        let mut blocks: Vec<Block> = (!table.rows.is_empty()).then_some(Block::Table(table)).into_iter().collect();
        if let idle @ [_, ..] = &self.idle_keys()[..] {
            let idle = listed_names(idle, "and");
            blocks.push(Block::Text(format!("Changed alone, {idle} had no effect on the goals.")));
        }
        if self.effects.is_empty() && !self.summary.is_partial {
            let why = format!("none can change alone, or `{GAMES_FLAG}` or `{BUDGET_FLAG}` is too small");
            blocks.push(Block::Text(format!("No key was tried alone: {why}.")));
        }
        (!blocks.is_empty()).then(|| Section::new(self.held_fixed("Keys"), blocks))
    }

    /// The heading of a check in which nobody adapts, even if the search did.
    fn held_fixed(&self, heading: &str) -> String {
        if self.tune.adapts() { format!("{heading} ({})", players_note(None)) } else { heading.into() }
    }

    fn idle_keys(&self) -> Vec<&str> {
        let is_unchanged = |key: usize| self.best.as_ref().is_none_or(|best| best.offsets[key] == 0);
        let idle = self.effects.iter().filter(|effect| effect.largest.is_none() && is_unchanged(effect.key));
        idle.map(|effect| self.tune.space.dimensions[effect.key].values.key()).collect()
    }

    fn other_players(&self) -> Option<Section> {
        let tables = Some(&self.other_tables).filter(|tables| !tables.is_empty())?;
        let verdict = |table: &OtherTable| Verdict::of_all(table.goals.iter().flatten());
        let with = |wanted: Verdict| -> Vec<&str> {
            tables.iter().filter(|table| verdict(table) == wanted).map(|table| table.strategy.as_str()).collect()
        };
        let text = match (&with(Verdict::Met)[..], with(Verdict::Unclear).len()) {
            (met, _) if met.len() == tables.len() => {
                "The goals are met at a table of any other bundled strategy.".into()
            }
            ([], 0) => "The goals are missed at a table of any other bundled strategy.".into(),
            ([], _) => "The goals are surely met at no table of another bundled strategy.".into(),
            (met, _) => {
                format!("The goals are met at a table of {}, but not surely at the others.", listed_names(met, "or"))
            }
        };
        let mut columns = vec![Column::plain("strategy", "a table of"), Column::plain("verdict", "goals")];
        columns.extend(self.goal_columns());
        let row = |table: &OtherTable| {
            let cells = table.goals.iter().map(|goal| goal.as_ref().map_or(Cell::Empty, measured));
            [table.strategy.as_str().into(), verdict(table).word().into()].into_iter().chain(cells).collect()
        };
        let table = Table::new("other_strategies", "", columns).with_rows(tables.iter().map(row));
        let mut blocks = vec![Block::Text(text), Block::Table(table)];
        blocks.extend(self.tune.scenario.across.first().map(|_| Block::Text(AT_THE_WORST.into())));
        blocks.extend((0..self.tune.scenario.goals.len()).map(|index| Block::Chart(self.goal_chart(index))));
        Some(Section::new(self.held_fixed("Other strategies"), blocks))
    }

    fn goal_chart(&self, index: usize) -> Chart {
        let (goal, after) = (&self.tune.scenario.goals[index], &self.summary.goals[index]);
        let before = &self.check.outcomes[self.check.worst_by_goal[index]].baseline.goals[index];
        let own = [("your table, before".into(), before), ("your table, after".into(), after)];
        let others = self.other_tables.iter().filter_map(|table| {
            table.goals[index].as_ref().map(|judged| (format!("all {}, after", table.strategy), judged))
        });
        let plot = Plot::ranking(own.into_iter().chain(others).map(|(label, judged)| (label, judged.estimate)));
        let (x, y) = (Axis::new(measured_name(goal), after.unit), Axis::plain("table"));
        let title = format!("At which tables is {}?", goal.text);
        Chart::new(format!("goal{}", index + 1), title, x, y, plot).marked(goal_mark(goal))
    }

    fn goal_columns(&self) -> impl Iterator<Item = Column> {
        let names = self.tune.scenario.goals.iter().map(measured_name);
        names.map(|name| Column::number(&name, &name).with_named_bounds())
    }

    fn best_json(&self) -> Result<Json> {
        let mut json = json!({
            "set": overrides_json(&self.change()),
            "verdict": self.verdict().word(),
            "flags": set_flags(&self.overrides()),
            "games": self.checked_games(),
        });
        json["rules"] = self.said_changes()?.into_iter().map(|change| change.after).collect();
        if let Some(adapted) = &self.after().adapted {
            json["adapted"] = overrides_json(&adapted.changes);
        }
        json["metrics"] = json!(self.summary.metrics);
        if !self.tune.scenario.across.is_empty() {
            let mut fields = across::fields(&self.check, &self.table_rows());
            (json["across"], json["worst"]) = (fields["across"].take(), fields["worst"].take());
        }
        Ok(json)
    }
}
