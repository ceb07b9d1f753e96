//! A diff's findings, tables and charts.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::adapted::Settled;
use super::command_line::CommandLine;
use super::parts::{findings, headed, overrides_json, players_note, rotation_and_seed};
use super::rules::{self, change_blocks};
use super::{across, adapted, versions};
use crate::document::{Axis, Block, Cell, Chart, Column, Document, MainTable, Mark, Plot, Section, Table};
use crate::experiment::{Change, Difference, Differences, FoundAcross, Side};
use crate::scenario::{Adapt, Scenario, Vary};
use crate::stats::{Estimate, Unit};
use crate::study::grid::overrides_text;
use crate::study::totals::distinct;
use crate::text::{counted, listed};

const MOST_FINDINGS: usize = 3;
const MOST_BARS: usize = 16;

pub(crate) fn diff_document(found: &FoundAcross<Differences>) -> Document {
    let (FoundAcross { plan, summary, outcomes, .. }, shown) = (found, found.at_worst());
    let (scenarios, names, difference) = (&plan.scenarios, versions::names(plan), &shown.variants[0]);
    let seats = scenarios.iter().map(|scenario| scenario.most_seats(&plan.across)).max().unwrap_or(0);
    // Any version may be the one that gives the tables.
    let command = |variant: usize| match plan.across[..] {
        [] => CommandLine::diff_of(&scenarios[0], &scenarios[variant + 1..][..1], shown.diff.effort),
        _ => CommandLine::diff_of(&scenarios[0], &scenarios[1..], shown.diff.effort),
    };
    let at = |text: String| match &plan.sets[found.worst][..] {
        [] => text,
        set => format!("At `{}`: {text}", overrides_text(set)),
    };
    let mut document = Document {
        subtitle: subtitle(found, &names),
        fields: json!({
            "strategies": players_notes(scenarios),
            "changed": outcomes.iter().flat_map(|table| &table.variants).flat_map(|one| &one.changes).any(|change| change.is_real),
            "before": side_json(&shown.baseline),
            "after": side_json(&difference.side),
            "other_scenario": scenarios[1].to_json(),
        }),
        ..headed("diff", &scenarios[0], summary)
    };
    let mut details = adapt_sections(scenarios, &names, shown);
    if let [first, second] = &shown.diff.scenarios[..] {
        document.findings = findings(remarks(difference).into_iter().map(|text| ("change", at(text))), command(0));
        document.sections.push(Section::new("What differs", change_blocks(&rules::changes(first, second, seats))));
        details.extend([Some(changes(difference)), goals(shown)].into_iter().flatten());
    } else {
        for (index, (name, variant)) in names[1..].iter().zip(&shown.variants).enumerate() {
            let largest =
                remarks(variant).into_iter().take(1).map(|text| ("change", at(format!("In `{name}`: {text}"))));
            document.findings.extend(findings(largest, command(index)));
        }
        document.sections.push(versions::differences(&names, &shown.diff.scenarios, seats));
        details.push(versions::side_by_side(&names, shown, &shown.headlines));
        details.extend(versions::goals(&names, shown));
        document.fields["versions"] = versions::json(&names, shown);
        for (index, scenario) in scenarios.iter().enumerate() {
            document.fields["versions"][index]["scenario"] = scenario.to_json();
        }
        document.main_table = MainTable::Named("changes");
    }
    if !plan.across.is_empty() {
        let (section, mut fields) = at_each_table(found, &names);
        document.sections.push(section);
        (document.fields["across"], document.fields["worst"]) = (fields["across"].take(), fields["worst"].take());
        document.main_table = MainTable::Named("across_changes");
        let with_goals = scenarios[0].goals.iter().fold(command(0), |line, goal| line.with_goal(&goal.text));
        document
            .findings
            .splice(..0, findings((!summary.goals.is_empty()).then(|| across::verdict_remark(found)), with_goals));
        details
            .iter_mut()
            .for_each(|section| section.heading += &format!(" at {}", overrides_text(&plan.sets[found.worst])));
    }
    document.sections.extend(details);
    document
}

/// How the players of the versions are described, in their order.
fn players_notes(scenarios: &[Scenario]) -> String {
    let mut notes: Vec<String> = scenarios.iter().map(|scenario| players_note(scenario.adapt.as_ref())).collect();
    notes.dedup();
    notes.join(", then ")
}

/// One for each strategy or parameter that adapts in some of the versions.
fn adapt_sections(scenarios: &[Scenario], names: &[String], shown: &Differences) -> Vec<Section> {
    let names = if names.len() == 2 { ["before", "after"].map(String::from).into() } else { names.to_vec() };
    let mut by_key: BTreeMap<&str, (&Adapt, Vec<Settled<'_>>)> = BTreeMap::new();
    for ((scenario, name), side) in scenarios.iter().zip(names).zip(shown.all_sides()) {
        if let Some(adapt) = &scenario.adapt {
            let (_, sides) = by_key.entry(adapt.key()).or_insert((adapt, Vec::new()));
            sides.push((name, side.adapted.as_ref()));
        }
    }
    by_key.values().map(|(adapt, sides)| adapted::section(adapt, "side", sides)).collect()
}

fn subtitle(found: &FoundAcross<Differences>, names: &[String]) -> String {
    let (plan, first) = (&found.plan, &found.plan.scenarios[0]);
    // With rotation a deal is one game for each seat, so tables of two sizes play different numbers of games.
    let games = match &distinct(found.at_worst().all_sides().map(|side| counted(side.games, "game")))[..] {
        [same] => format!("{same} each"),
        different => listed(different, "and"),
    };
    let left_out: Vec<&Vary> = plan.across.iter().map(|across| &across.values).collect();
    let to = match &plan.scenarios[1..] {
        [second] => second.summary_without(&left_out),
        _ => listed(&names[1..], "and"),
    };
    let tables =
        if plan.across.is_empty() { String::new() } else { format!(" at each of {}", across::tables_text(plan)) };
    let (from, players) = (first.summary_without(&left_out), players_notes(&plan.scenarios));
    format!("from {from} to {to}; {games} on the same deals{tables}{}; {players}", rotation_and_seed(first))
}

/// The goals, and the changes in the headline figures, at each table.
fn at_each_table(found: &FoundAcross<Differences>, names: &[String]) -> (Section, Json) {
    let (plan, outcomes) = (&found.plan, &found.outcomes);
    let rows = across::rows(plan, outcomes.iter().map(|table| (&table.summary.metrics, &table.summary.goals[..])));
    let mut fields = across::fields(found, &rows);
    for (index, table) in outcomes.iter().enumerate() {
        let own = &mut fields["across"][index];
        (own["before"], own["after"]) = (side_json(&table.baseline), side_json(&table.variants[0].side));
        if names.len() > 2 {
            own["versions"] = versions::json(names, table);
        }
    }

    let headlines = distinct(outcomes.iter().flat_map(|table| table.headlines.clone()));
    let mut columns = vec![Column::named("table")];
    columns.extend((names.len() > 2).then(|| Column::named("version")));
    columns.extend(headlines.iter().map(|name| Column::number(name, name).with_named_bounds()));
    let mut table = Table::new("across_changes", "After less before", columns);
    for (row, outcome) in rows.iter().zip(outcomes) {
        for (name, variant) in names[1..].iter().zip(&outcome.variants) {
            let change = |metric: &String| {
                variant.change(metric).map_or(Cell::Empty, |one| Cell::Measure(one.change, one.unit.change()))
            };
            let start =
                [&row.label].into_iter().chain((names.len() > 2).then_some(name)).map(|text| text.as_str().into());
            table.rows.push(start.chain(headlines.iter().map(change)).collect());
        }
    }
    let goals = (!found.summary.goals.is_empty()).then(|| across::section(plan, &rows, &[]).blocks);
    (Section::new("At each table", goals.into_iter().flatten().chain([Block::Table(table)]).collect()), fields)
}

fn side_json(side: &Side) -> Json {
    let mut json = json!({"games": side.games, "metrics": side.metrics});
    if let Some(adapted) = &side.adapted {
        json["adapted"] = overrides_json(&adapted.changes);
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

fn goals(found: &Differences) -> Option<Section> {
    let remark = "The verdicts at the top are those of the second scenario.";
    versions::verdicts(["before", "after"].map(Column::named), remark, found)
}
