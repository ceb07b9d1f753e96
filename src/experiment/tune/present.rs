//! What `tune` found, as findings, tables, charts and JSON.

use serde_json::{Value as Json, json};

use super::checks::{KeyEffect, OtherTable};
use super::trial::{Candidate, Standing};
use super::{Tune, Tuned};
use crate::document::{
    Axis, Block, Cell, Chart, Column, Document, Finding, JudgedGoal, Plot, Section, Table, Unit, Verdict, figures_json,
};
use crate::error::Result;
use crate::experiment::adapt::players_note;
use crate::experiment::sweep::goal_mark;
use crate::experiment::{Change, change_chart, change_table};
use crate::experiment::{command_line, counted, headed, listed, settings_json, settings_text};
use crate::scenario::{Goal, Override, shell_join};
use crate::stats::Estimate;

impl Tuned {
    /// Whether the search, before the final check, took its best to meet the goals.
    fn looked_met(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.standing == Standing::Meets)
    }
}

impl Tune {
    pub fn document(&self, tuned: &Tuned) -> Result<Document> {
        let mut words: Vec<String> =
            self.scenario.goals.iter().flat_map(|goal| ["--goal".into(), goal.text.clone()]).collect();
        words.extend(["--games".into(), tuned.side().games.max(1).to_string()]);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let command = command_line("run", &self.tuned_scenario(tuned)?, &words);
        let sections = [
            Some(self.answer(tuned)),
            self.runners_up(tuned),
            self.side_effects(tuned),
            self.keys(tuned),
            self.other_players(tuned),
        ];
        let mut document = Document {
            metrics: tuned.side().figures.clone(),
            goals: tuned.side().goals.clone(),
            findings: vec![Finding::new("change", self.headline(tuned), command)],
            warnings: tuned.check.warnings.clone(),
            sections: sections.into_iter().flatten().collect(),
            incomplete: !tuned.is_complete,
            ..Document::default()
        };
        let players = players_note(self.options.adapt.as_ref());
        let search = json!({
            "budget": self.budget, "games": tuned.search_games, "tried": tuned.tried, "thorough": tuned.is_thorough,
        });
        document.extra.extend([
            ("strategies".into(), json!(players)),
            ("vary".into(), self.space.knobs.iter().map(|knob| knob.values.to_string()).collect()),
            ("best".into(), self.best_json(tuned)),
            ("runners_up".into(), tuned.runners_up.iter().map(|one| self.runner_up_json(one)).collect()),
            ("idle_keys".into(), json!(self.idle_keys(tuned))),
            ("search".into(), search),
        ]);
        let document = headed(document, "tune", &self.scenario, tuned.games);
        Ok(Document { subtitle: format!("{}; {players}", document.subtitle), ..document })
    }

    fn headline(&self, tuned: &Tuned) -> String {
        let settings = self.best_settings(tuned);
        let change = if settings.is_empty() { "the game as it is".into() } else { settings_text(&settings) };
        let fresh = counted(tuned.side().games, "fresh game");
        match tuned.verdict() {
            _ if tuned.side().games == 0 => format!("The best so far, not yet checked on fresh games, is {change}."),
            Verdict::Met if settings.is_empty() => format!("The game meets every goal as it is, on {fresh}."),
            Verdict::Met => format!("The smallest change found is {change}. It meets every goal on {fresh}."),
            Verdict::Unclear => {
                format!("The nearest is {change}, but {fresh} cannot tell if it meets the goals: try more `--games`.")
            }
            Verdict::Missed if tuned.looked_met() => format!("The search chose {change}, but it misses on {fresh}."),
            Verdict::Missed => format!("Nothing that was tried meets every goal. The nearest miss is {change}."),
        }
    }

    fn answer(&self, tuned: &Tuned) -> Section {
        let mut blocks = Vec::new();
        let flags = set_flags(&self.all_settings(tuned));
        blocks.extend((!flags.is_empty()).then_some(Block::Command(flags)));
        if let (Some(before), Some(after)) = (&tuned.check.baseline.adapted, &tuned.side().adapted) {
            let (before, gain) = (&before.setting, Unit::Gap.value(&after.gain));
            blocks.push(Block::Text(format!(
                "The players settle on `{}` (before the change, on {}). One who deviates gains {gain} at best.",
                after.setting,
                before.value_text()
            )));
        }
        let size = self.space.size();
        let all = if size < 1e15 { counted(size as u64, "combination") } else { format!("{size:.1e} combinations") };
        let outcome = match (tuned.is_thorough, tuned.verdict()) {
            _ if !tuned.is_complete => "It was interrupted.",
            (true, Verdict::Met) if tuned.runners_up.iter().any(|one| one.standing == Standing::TooClose) => {
                "Every smaller change misses, or is too close to call."
            }
            (true, Verdict::Met) if tuned.best.as_ref().is_some_and(|best| best.cost.keys == 0) => "",
            (true, Verdict::Met) => "It ruled out every smaller change.",
            (true, _) if tuned.looked_met() => "It did not try every larger change.",
            (true, _) => "It left out no valid one that could do better.",
            (false, _) => "It could not rule out all the others: a larger `--budget` may do better.",
        };
        let (spent, budget) = (counted(tuned.search_games, "game"), counted(self.budget, "game"));
        let text =
            format!("The search tried {} of {all} in {spent}, with a budget of {budget}. {outcome}", tuned.tried);
        blocks.push(Block::Text(text.trim_end().into()));
        Section::new(if tuned.verdict() == Verdict::Met { "The change" } else { "The nearest" }, blocks)
    }

    fn runners_up(&self, tuned: &Tuned) -> Option<Section> {
        let mut columns = vec![Column::plain("set", "change"), Column::plain("verdict", "in the search")];
        columns.extend(self.goal_columns());
        let row = |one: &Candidate| {
            let settings = self.space.settings(&one.offsets).into_iter().map(|setting| setting.to_string());
            let adapted = one.adapted.iter().map(|adapted| format!("({})", adapted.setting));
            let change = if one.cost.keys == 0 { "none".into() } else { settings.collect::<Vec<_>>().join(" ") };
            let change = [change].into_iter().chain(adapted).collect::<Vec<_>>().join(" ");
            [change.into(), one.verdict().word().into()].into_iter().chain(one.goals.iter().map(measured)).collect()
        };
        let table = Table::new("runners_up", "", columns).with_rows(tuned.runners_up.iter().map(row));
        let text = Block::Text("These figures are from the search's own games, so they may flatter.".into());
        (!table.rows.is_empty()).then(|| Section::new("Runners-up", vec![Block::Table(table), text]))
    }

    fn side_effects(&self, tuned: &Tuned) -> Option<Section> {
        let difference = tuned.check.variants.first().filter(|variant| variant.side.games > 0)?;
        let is_aimed_at =
            |change: &Change| self.scenario.goals.iter().flat_map(Goal::metrics).any(|name| *name == change.name);
        let (aimed, others): (Vec<&Change>, Vec<&Change>) =
            difference.essential().into_iter().partition(|one| is_aimed_at(one));
        let mut blocks = vec![Block::Data(change_table("changes", "", &difference.largest_first(), true))];
        if !aimed.is_empty() {
            blocks.push(Block::Table(change_table("effects", "What the goals measure", &aimed, false)));
        }
        blocks.push(match others[..] {
            [] => Block::Text("Nothing else changed beyond noise.".into()),
            _ => Block::Table(change_table("side_effects", "What else changes, largest first", &others, false)),
        });
        let rates: Vec<&Change> =
            difference.essential().into_iter().filter(|change| change.unit.is_fraction()).collect();
        blocks.extend(
            (!rates.is_empty()).then(|| Block::Chart(change_chart("changes", "How do the rates change?", &rates))),
        );
        Some(Section::new("Effects and side effects", blocks))
    }

    fn keys(&self, tuned: &Tuned) -> Option<Section> {
        let columns = vec![
            Column::plain("key", "key"),
            Column::plain("now", "now"),
            Column::plain("at", "at"),
            Column::plain("metric", "moves"),
            Column::estimate("change", "by", Unit::NumberChange),
        ];
        let row = |KeyEffect { key, largest }: &KeyEffect| {
            let (knob, (setting, change)) = (&self.space.knobs[*key], largest.as_ref()?);
            let [now, at] = [&knob.today, &setting.value()].map(Cell::of_json);
            let by = Cell::Measure(change.change, change.unit.change());
            Some(vec![knob.values.key().into(), now, at, change.name.as_str().into(), by])
        };
        let title = "The largest effect of each key alone, at an end of its range";
        let table = Table::new("keys", title, columns).with_rows(tuned.effects.iter().filter_map(row));
        let mut blocks: Vec<Block> = (!table.rows.is_empty()).then_some(Block::Table(table)).into_iter().collect();
        if let idle @ [_, ..] = &self.idle_keys(tuned)[..] {
            blocks.push(Block::Text(format!("Changed alone, {} had no effect on the goals.", listed(idle, "and"))));
        }
        if tuned.effects.is_empty() && tuned.is_complete {
            let why = "No key was tried alone: none can change alone, or `--games` or `--budget` is too small.";
            blocks.push(Block::Text(why.into()));
        }
        (!blocks.is_empty()).then(|| Section::new(self.held_fixed("Keys"), blocks))
    }

    /// The heading of a check in which nobody adapts, even if the search did.
    fn held_fixed(&self, heading: &str) -> String {
        if self.options.adapt.is_some() { format!("{heading} ({})", players_note(None)) } else { heading.into() }
    }

    fn idle_keys(&self, tuned: &Tuned) -> Vec<&str> {
        let is_unchanged = |key: usize| tuned.best.as_ref().is_none_or(|best| best.offsets[key] == 0);
        let idle = tuned.effects.iter().filter(|effect| effect.largest.is_none() && is_unchanged(effect.key));
        idle.map(|effect| self.space.knobs[effect.key].values.key()).collect()
    }

    fn other_players(&self, tuned: &Tuned) -> Option<Section> {
        let tables = Some(&tuned.other_tables).filter(|tables| !tables.is_empty())?;
        let verdict = |table: &OtherTable| Verdict::of_all(table.goals.iter().flatten().map(|goal| goal.verdict));
        let with = |wanted: Verdict| -> Vec<&str> {
            tables.iter().filter(|table| verdict(table) == wanted).map(|table| table.strategy.as_str()).collect()
        };
        let text = match (&with(Verdict::Met)[..], with(Verdict::Unclear).len()) {
            (met, _) if met.len() == tables.len() => {
                "The goals are met at a table of any other bundled strategy.".into()
            }
            ([], 0) => "The goals are missed at a table of any other bundled strategy.".into(),
            ([], _) => "The goals are surely met at no table of another bundled strategy.".into(),
            (met, _) => format!("The goals are met at a table of {}, but not surely at the others.", listed(met, "or")),
        };
        let mut columns = vec![Column::plain("strategy", "a table of"), Column::plain("verdict", "goals")];
        columns.extend(self.goal_columns());
        let row = |table: &OtherTable| {
            let cells = table.goals.iter().map(|goal| goal.as_ref().map_or(Cell::Empty, measured));
            [table.strategy.as_str().into(), verdict(table).word().into()].into_iter().chain(cells).collect()
        };
        let table = Table::new("other_strategies", "", columns).with_rows(tables.iter().map(row));
        let charts = (0..self.scenario.goals.len()).map(|index| Block::Chart(self.goal_chart(tuned, index)));
        Some(Section::new(
            self.held_fixed("Other strategies"),
            [Block::Text(text), Block::Table(table)].into_iter().chain(charts).collect(),
        ))
    }

    fn goal_chart(&self, tuned: &Tuned, index: usize) -> Chart {
        let (goal, after) = (&self.scenario.goals[index], &tuned.side().goals[index]);
        let own =
            [("your table, before".into(), &tuned.check.baseline.goals[index]), ("your table, after".into(), after)];
        let others = tuned.other_tables.iter().filter_map(|table| {
            table.goals[index].as_ref().map(|judged| (format!("all {}, after", table.strategy), judged))
        });
        let (categories, values): (Vec<String>, Vec<Estimate>) =
            own.into_iter().chain(others).map(|(label, judged)| (label, judged.estimate)).unzip();
        let (x, y) = (Axis::new(measured_name(goal), after.unit), Axis::plain("table"));
        let title = format!("At which tables is {}?", goal.text);
        Chart::new(format!("goal{}", index + 1), title, x, y, Plot::Ranking { categories, values })
            .marked(goal_mark(goal))
    }

    fn goal_columns(&self) -> impl Iterator<Item = Column> {
        let names = self.scenario.goals.iter().map(measured_name);
        names.map(|name| Column::estimate(&name, &name, Unit::Number).with_named_bounds())
    }

    /// The best change, then what its players settled on.
    fn all_settings(&self, tuned: &Tuned) -> Vec<Override> {
        self.best_settings(tuned)
            .into_iter()
            .chain(tuned.side().adapted.iter().map(|one| one.setting.clone()))
            .collect()
    }

    fn best_json(&self, tuned: &Tuned) -> Json {
        let mut json = json!({
            "set": settings_json(&self.best_settings(tuned)),
            "verdict": tuned.verdict().word(),
            "flags": set_flags(&self.all_settings(tuned)),
            "games": tuned.side().games,
        });
        if let Some(adapted) = &tuned.side().adapted {
            json["adapted"] = settings_json(std::slice::from_ref(&adapted.setting));
        }
        json["metrics"] = figures_json(&tuned.side().figures);
        json
    }

    fn runner_up_json(&self, one: &Candidate) -> Json {
        let set = settings_json(&self.space.settings(&one.offsets));
        json!({"set": set, "verdict": one.verdict().word(), "games": one.games})
    }
}

impl Candidate {
    fn verdict(&self) -> Verdict {
        match self.standing {
            Standing::Meets => Verdict::Met,
            Standing::InDoubt | Standing::TooClose => Verdict::Unclear,
            Standing::Misses => Verdict::Missed,
        }
    }
}

fn measured(goal: &JudgedGoal) -> Cell {
    Cell::Measure(goal.estimate, goal.unit)
}

fn measured_name(goal: &Goal) -> String {
    goal.metrics().map(String::as_str).collect::<Vec<_>>().join(" - ")
}

fn set_flags(settings: &[Override]) -> String {
    shell_join(settings.iter().flat_map(|setting| ["--set".into(), setting.to_string()]))
}
