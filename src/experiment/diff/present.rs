//! A diff's findings, tables and charts.

use serde_json::{Value as Json, json};

use super::{Change, Diff, Difference, Differences, Side};
use crate::document::{
    Axis, Block, Cell, Chart, Column, Document, Figure, Finding, JudgedGoal, Mark, Plot, Section, Table, Unit,
    figures_json,
};
use crate::experiment::adapt::players_note;
use crate::experiment::{command_line, counted, headed};
use crate::scenario::Scenario;
use crate::stats::Estimate;

const MOST_FINDINGS: usize = 3;
const MOST_BARS: usize = 16;

impl Diff {
    /// The document of the first variant.
    pub fn document(&self, differences: &Differences) -> Document {
        let (before, difference) = (&differences.baseline, &differences.variants[0]);
        let shared = difference.changes.iter().filter(|change| {
            [before, &difference.side].iter().all(|side| side.figures.iter().any(|figure| figure.name == change.name))
        });
        let figure = |Change { name, meaning, unit, change, .. }: &Change| Figure {
            name: name.clone(),
            meaning: meaning.clone(),
            unit: unit.change(),
            estimate: *change,
        };
        let command = self.command(0);
        let finding = |text| Finding::new("change", text, command.clone());
        let sections =
            [self.adaptation(before, &difference.side), Some(changes(difference)), goals(before, difference)];
        let mut document = Document {
            metrics: shared.map(figure).collect(),
            goals: difference.side.goals.clone(),
            findings: remarks(difference).into_iter().map(finding).collect(),
            warnings: differences.warnings.clone(),
            sections: sections.into_iter().flatten().collect(),
            incomplete: !differences.is_complete,
            ..Document::default()
        };
        let players = players_note(self.options.adapt.as_ref());
        document.extra.extend([
            ("strategies".into(), json!(players)),
            ("changed".into(), json!(difference.changes.iter().any(|change| change.is_real))),
            ("before".into(), side_json(before)),
            ("after".into(), side_json(&difference.side)),
            ("other_scenario".into(), self.scenarios[1].to_json()),
        ]);
        let [first, second] = [0, 1].map(|index| &self.scenarios[index]);
        // Rotated, a deal is one game for each seat.
        let games = match differences.variants[0].side.games {
            after if after == before.games => format!("{} each", counted(after, "game")),
            after => format!("{} and {}", counted(before.games, "game"), counted(after, "game")),
        };
        let subtitle = format!(
            "from {} to {}; {games} on the same deals{}, seed {}; {players}",
            first.summary(),
            second.summary(),
            if first.rotate { ", seats rotated" } else { "" },
            first.seed
        );
        Document { subtitle, ..headed(document, "diff", first, differences.games) }
    }

    /// The command that gives the changes of this variant, counted from 0.
    pub fn command(&self, variant: usize) -> String {
        let mut words = way_between(&self.scenarios[0], &self.scenarios[variant + 1]);
        words.extend(self.options.adapt.iter().flat_map(|adapt| ["--adapt".into(), adapt.to_string()]));
        words.extend(self.effort.arguments());
        command_line("diff", &self.scenarios[0], &words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn adaptation(&self, before: &Side, after: &Side) -> Option<Section> {
        let key = self.options.adapt.as_ref()?.key();
        let columns = vec![
            Column::plain("side", ""),
            Column::plain(key, key),
            Column::estimate("gain", "a lone deviator gains", Unit::RateChange),
        ];
        let row = |(name, side): (&str, &Side)| {
            let adapted = side.adapted.as_ref()?;
            Some(vec![name.into(), Cell::of_json(&adapted.setting.value()), adapted.gain.into()])
        };
        let rows = [("before", before), ("after", after)].into_iter().filter_map(row);
        Some(Section::new(
            "How the players adapt",
            vec![Block::Table(Table::new("adapted", "", columns).with_rows(rows))],
        ))
    }
}

/// The arguments of `diff` that lead from `first` to `second`.
fn way_between(first: &Scenario, second: &Scenario) -> Vec<String> {
    let settings = |line: &[String]| -> Vec<String> {
        let setting = |pair: &[String]| format!("{}{}", if pair[0] == "--players" { "players=" } else { "" }, pair[1]);
        line[1..].chunks(2).map(setting).collect()
    };
    let (from, to) = (first.command_line(), second.command_line());
    let (old, mut new) = (settings(&from), settings(&to));
    let names_players = |settings: &[String]| settings.first().is_some_and(|first| first.starts_with("players="));
    if names_players(&old) && !names_players(&new) {
        new.insert(0, format!("players={}", crate::scenario::toml_text(&second.player_names().into())));
    }
    new.retain(|setting| !old.contains(setting));
    let other = (from[0] != to[0] || new.is_empty()).then(|| to[0].clone());
    other.into_iter().chain(new.into_iter().flat_map(|setting| ["--with".into(), setting])).collect()
}

fn side_json(side: &Side) -> Json {
    let mut json = json!({"games": side.games, "metrics": figures_json(&side.figures)});
    if let Some(adapted) = &side.adapted {
        json["adapted"] = json!({adapted.setting.key(): adapted.setting.value()});
    }
    json
}

fn remarks(difference: &Difference) -> Vec<String> {
    let real = difference.essential();
    if real.is_empty() && difference.side.games > 0 {
        let rates = difference.changes.iter().filter(|change| change.unit == Unit::Rate && !change.name.contains('.'));
        let seats = difference.changes.iter().filter(|change| change.name.starts_with("win_rate.seat"));
        let reach = |change: &Change| change.change.high.max(-change.change.low);
        let hidden = rates.chain(seats).map(reach).fold(0.0, f64::max);
        return vec![format!(
            "Nothing changed beyond noise. These games could hide a change of up to {} in a rate.",
            Unit::Gap.value(&Estimate::new(hidden, hidden * 0.9, hidden))
        )];
    }
    real.into_iter().take(MOST_FINDINGS).map(Change::sentence).collect()
}

impl Change {
    pub fn sentence(&self) -> String {
        // Both ends take the digits that the change supports, or they could look the same.
        let decimals = if self.unit == Unit::Whole { 0 } else { self.unit.change().decimals(&self.change) };
        let [before, after] = [self.before, self.after].map(|side| self.unit.rounded(side.value, decimals));
        let verb = if self.change.value > 0.0 { "rises" } else { "falls" };
        format!("`{}` {verb} from {before} to {after} ({}).", self.name, self.meaning)
    }
}

fn changes(difference: &Difference) -> Section {
    let all = difference.largest_first();
    let mut drawn = difference.essential();
    let (real, rest): (Vec<&Change>, Vec<&Change>) = all.iter().partition(|change| change.is_real);
    let parts: Vec<&Change> =
        real.into_iter().filter(|part| drawn.iter().all(|whole| whole.name != part.name)).collect();
    let noise = format!("Within noise, allowing for a look at {} metrics at once", all.len());
    let tables = [
        ("real_changes", "Beyond noise, largest first", &drawn),
        ("detailed_changes", "The same in more detail", &parts),
        ("other_metrics", &noise, &rest),
    ];
    let tables = tables.into_iter().filter(|(.., changes)| !changes.is_empty());
    let mut blocks = vec![Block::Data(change_table("changes", "", &all, true))];
    blocks.extend(tables.map(|(name, title, changes)| Block::Table(change_table(name, title, changes, false))));
    drawn.extend(rest.iter().filter(|change| !change.name.contains('.') && change.before.value > 0.0));
    let (rates, others): (Vec<&Change>, Vec<&Change>) = drawn.iter().partition(|change| change.unit.is_fraction());
    let charts = [("changes", "How do the rates change?", rates), ("other_changes", "What else changes?", others)];
    let charts = charts.into_iter().filter(|(.., changes)| !changes.is_empty());
    blocks.extend(charts.map(|(name, title, changes)| Block::Chart(change_chart(name, title, &changes))));
    Section::new("Changes", blocks)
}

/// The change comes first, so that `low` and `high` are its own.
pub(crate) fn change_table(name: &str, title: &str, changes: &[&Change], says_real: bool) -> Table {
    let figure = |name: &str| Column::estimate(name, name, Unit::Number);
    let mut columns = vec![Column::plain("metric", "metric"), figure("change"), figure("before"), figure("after")];
    columns.extend(says_real.then(|| Column::plain("real", "beyond noise")));
    let row = |change: &&Change| {
        let mut cells = vec![change.name.as_str().into(), Cell::Measure(change.change, change.unit.change())];
        cells.extend([change.before, change.after].map(|side| Cell::Measure(side, change.unit)));
        cells.extend(says_real.then_some(change.is_real.into()));
        cells
    };
    Table::new(name, title, columns).with_rows(changes.iter().map(row))
}

/// Lying bars for changes that are all of rates, or all of other figures.
pub(crate) fn change_chart(name: &str, title: &str, changes: &[&Change]) -> Chart {
    let shown = || changes.iter().take(MOST_BARS);
    let plot = Plot::Ranking {
        categories: shown().map(|change| change.name.clone()).collect(),
        values: shown().map(|change| change.change).collect(),
    };
    let unit = changes.first().map_or(Unit::NumberChange, |change| change.unit.change());
    Chart::new(name, title, Axis::new("after less before", unit), Axis::plain("metric"), plot)
        .marked(Mark::Level { label: "no change".into(), value: 0.0 })
}

fn goals(before: &Side, difference: &Difference) -> Option<Section> {
    let columns = ["goal", "before", "after"].map(|name| Column::plain(name, name));
    let row = |(before, after): (&JudgedGoal, &JudgedGoal)| {
        vec![before.goal.as_str().into(), before.verdict.word().into(), after.verdict.word().into()]
    };
    let table =
        Table::new("verdicts", "", columns.into()).with_rows(before.goals.iter().zip(&difference.side.goals).map(row));
    let text = Block::Text("The verdicts at the top are those of the second scenario.".into());
    (!table.rows.is_empty()).then(|| Section::new("Goals", vec![text, Block::Table(table)]))
}
