//! A diff's findings, tables and charts.

use serde_json::{Value as Json, json};

use super::command_line::CommandLine;
use super::parts::{findings, headed, overrides_json, players_note, rotation_and_seed};
use crate::document::{Axis, Block, Cell, Chart, Column, Document, Mark, Plot, Section, Table};
use crate::experiment::{Change, Difference, Differences, Side};
use crate::stats::{Estimate, JudgedGoal, Unit};
use crate::text::counted;

const MOST_FINDINGS: usize = 3;
const MOST_BARS: usize = 16;

/// The document of the first variant.
pub(crate) fn diff_document(Differences { diff, summary, baseline: before, variants }: &Differences) -> Document {
    let (difference, after) = (&variants[0], &variants[0].side);
    let (first, second, players) = (&diff.scenarios[0], &diff.scenarios[1], players_note(diff.adapt.as_ref()));
    let adaptation = diff
        .adapt
        .as_ref()
        .map(|adapt| adaptation(Column::of_kind(adapt.key(), first.kind_of(&adapt.values)), before, after));
    // With rotation a deal is one game for each seat, so tables of two sizes play different numbers of games.
    let games = match after.games {
        games if games == before.games => format!("{} each", counted(games, "game")),
        games => format!("{} and {}", counted(before.games, "game"), counted(games, "game")),
    };
    let adapted = Vec::from_iter(diff.adapt.as_ref().map(|adapt| &adapt.values));
    let (from, to) = (first.summary_without(&adapted), second.summary_without(&adapted));
    Document {
        subtitle: format!("from {from} to {to}; {games} on the same deals{}; {players}", rotation_and_seed(first)),
        findings: findings(remarks(difference).into_iter().map(|text| ("change", text)), CommandLine::diff(diff, 0)),
        sections: [adaptation, Some(changes(difference)), goals(before, difference)].into_iter().flatten().collect(),
        fields: json!({
            "strategies": players,
            "changed": difference.changes.iter().any(|change| change.is_real),
            "before": side_json(before),
            "after": side_json(after),
            "other_scenario": second.to_json(),
        }),
        ..headed("diff", first, summary)
    }
}

fn adaptation(key: Column, before: &Side, after: &Side) -> Section {
    let gain = Column::estimate("gain", "a lone deviator gains", Unit::RateChange);
    let row = |(name, side): (&str, &Side)| {
        let adapted = side.adapted.as_ref()?;
        Some(vec![name.into(), Cell::of_json(&adapted.change.value()), adapted.gain.into()])
    };
    let table = Table::new("adapted", "", vec![Column::plain("side", ""), key, gain]);
    let rows = [("before", before), ("after", after)].into_iter().filter_map(row);
    Section::new("How the players adapt", vec![Block::Table(table.with_rows(rows))])
}

fn side_json(side: &Side) -> Json {
    let mut json = json!({"games": side.games, "metrics": side.metrics});
    if let Some(adapted) = &side.adapted {
        json["adapted"] = overrides_json([&adapted.change]);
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
        let hidden = Unit::Gap.value(&Estimate::new(hidden, hidden * 0.9, hidden));
        return vec![format!(
            "Nothing changed beyond noise. These games could hide a change of up to {hidden} in a rate."
        )];
    }
    real.into_iter().take(MOST_FINDINGS).map(sentence).collect()
}

fn sentence(Change { name, meaning, unit, before, after, change, .. }: &Change) -> String {
    // Both ends get the digits that the change supports. With fewer they could look the same.
    let decimals = if *unit == Unit::Whole { 0 } else { unit.change().decimals(change) };
    let [before, after] = [before, after].map(|side| unit.rounded(side.value, decimals));
    let verb = if change.value > 0.0 { "rises" } else { "falls" };
    format!("`{name}` {verb} from {before} to {after} ({meaning}).")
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
    blocks.extend(change_chart("changes", "How do the rates change?", &rates));
    blocks.extend(change_chart("other_changes", "What else changes?", &others));
    Section::new("Changes", blocks)
}

/// The change comes first, so that `low` and `high` are its own.
pub(super) fn change_table(name: &str, title: &str, changes: &[&Change], says_real: bool) -> Table {
    let figure = |name: &str| Column::number(name, name);
    let mut columns = vec![Column::named("metric"), figure("change"), figure("before"), figure("after")];
    columns.extend(says_real.then(|| Column::plain("real", "beyond noise")));
    let row = |change: &&Change| {
        let mut cells = vec![change.name.as_str().into(), Cell::Measure(change.change, change.unit.change())];
        cells.extend([change.before, change.after].map(|side| Cell::Measure(side, change.unit)));
        cells.extend(says_real.then_some(change.is_real.into()));
        cells
    };
    Table::new(name, title, columns).with_rows(changes.iter().map(row))
}

/// Lying bars for changes that are all of rates, or all of other figures. `None` if there are no changes.
pub(super) fn change_chart(name: &str, title: &str, changes: &[&Change]) -> Option<Block> {
    let x = Axis::new("after less before", changes.first()?.unit.change());
    let plot = Plot::ranking(changes.iter().take(MOST_BARS).map(|change| (change.name.clone(), change.change)));
    let chart = Chart::new(name, title, x, Axis::plain("metric"), plot);
    Some(Block::Chart(chart.marked(Mark::Level { label: "no change".into(), value: 0.0 })))
}

fn goals(before: &Side, difference: &Difference) -> Option<Section> {
    let columns = ["goal", "before", "after"].map(Column::named);
    let row = |(before, after): (&JudgedGoal, &JudgedGoal)| {
        vec![before.goal.as_str().into(), before.verdict.word().into(), after.verdict.word().into()]
    };
    let table =
        Table::new("verdicts", "", columns.into()).with_rows(before.goals.iter().zip(&difference.side.goals).map(row));
    let text = Block::Text("The verdicts at the top are those of the second scenario.".into());
    (!table.rows.is_empty()).then(|| Section::new("Goals", vec![text, Block::Table(table)]))
}
