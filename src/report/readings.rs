//! What our readings of the rules are worth: every ruling and GM key, moved to its other values.

use super::context::Context;
use super::fix::Fix;
use super::headline::{Headline, NOTICEABLE, relative_size, yardstick};
use super::kind::{Needs, PlayerKind};
use super::words;
use crate::document::{Axis, Block, Cell, Chart, Column, Plot, Section, Table};
use crate::error::Result;
use crate::experiment::Change;
use crate::model::{Domain, Key, Origin, RuleValue};
use crate::study::grid::overrides_text;
use crate::text::listed;

const QUESTION: &str = "What our readings are worth";

/// Another value of one key, and the headline that it moves furthest.
struct Reading {
    key: Key,
    fix: Fix,
    kind: PlayerKind,
    furthest: Option<(Headline, Change)>,
}

pub(super) fn section(context: &Context<'_>) -> Result<Section> {
    let (focus, definition) = (&context.focus, context.definition);
    if let Some(why) = focus.lacks(Needs::SomeWinners) {
        return Ok(Section::answer(QUESTION, words::unjudged(&why), vec![]));
    }
    let table = &focus.table;
    let is_open =
        |key: &&Key| matches!(key.origin, Origin::Ruling | Origin::Gm) && table.overrider(&key.name).is_none();
    let keys = || table.schema().keys.iter().filter(is_open);
    let mut readings = Vec::new();
    for key in keys() {
        for other in other_values(key, &table.value(&key.name)) {
            let says = (definition.reading)(&key.name, &other).unwrap_or_else(|| key.meaning.clone());
            let fix = Fix::new(says, [(key.name.as_str(), other)]);
            let Some(moved) = fix.applied_to(table) else { continue };
            let kind = context.runner.sketch(focus, moved)?;
            // Changing the sides changes a fair share of the wins, so only counts such as the length can be compared.
            let compares =
                |headline: &Headline| !definition.side_keys.contains(&key.name.as_str()) || !headline.counts.is_empty();
            let furthest = definition.moved(focus, &kind).into_iter().find(|(headline, _)| compares(headline));
            readings.push(Reading { key: key.clone(), fix, kind, furthest });
        }
    }
    readings.sort_by(|a, b| b.size().total_cmp(&a.size()));
    let (weighty, slight): (Vec<_>, Vec<_>) = readings.iter().partition(|reading| reading.furthest.is_some());

    let mut blocks = vec![Block::Text(
        "Where the rules are unclear, or leave something to the GM, the simulator had to choose. Here each choice \
         is changed alone. The higher it stands, the more this report depends on it. An unclear rule is worth \
         settling; what is up to the GM is meant to vary."
            .into(),
    )];
    if !weighty.is_empty() {
        blocks.extend([Block::Chart(chart(&weighty)), Block::Table(ranked_table(&weighty))]);
    }
    let slight: Vec<String> = slight.iter().map(|reading| format!("`{}`", reading.set())).collect();
    let unmoved = keys().filter(|key| readings.iter().all(|reading| reading.key.name != key.name));
    let unmoved: Vec<String> = unmoved.map(|key| format!("`{}`", key.name)).collect();
    for (start, names) in
        [("No clear effect in these games", slight), ("Not changed, for want of another value to try", unmoved)]
    {
        blocks.extend((!names.is_empty()).then(|| Block::Text(format!("{start}: {}.", listed(&names, "and")))));
    }
    blocks.push(Block::Data(all_changes(context, &readings)));
    Ok(Section::answer(QUESTION, heading(&weighty, definition.side_keys), blocks))
}

fn heading(readings: &[&Reading], side_keys: &[&str]) -> String {
    // What other sides change, or a figure that drops to 0, usually follows by definition.
    let is_news = |reading: &Reading| {
        !side_keys.contains(&reading.key.name.as_str())
            && reading.furthest.as_ref().is_some_and(|(_, change)| change.after.value > 0.0)
    };
    let weighty = || readings.iter().filter(|reading| reading.size() >= NOTICEABLE && is_news(reading));
    // An unclear sentence is the author's to rewrite; what is left to the GM is meant to vary.
    let first = weighty().find(|reading| reading.key.origin == Origin::Ruling).or_else(|| weighty().next());
    let Some(Reading { key, fix, furthest: Some((headline, change)), .. }) = first else {
        return "No other reading clearly changes the picture.".into();
    };
    format!("Settle `{}` first: if {}, {}.", key.name, fix.says, headline.moves(change))
}

/// The values to try in place of `now`, as an override spells them.
fn other_values(key: &Key, now: &RuleValue) -> Vec<String> {
    let texts = |values: [f64; 2]| values.map(|value| value.to_string()).into();
    match (&key.domain, now.as_f64()) {
        (Domain::Bool, _) => vec![(*now != true).to_string()],
        (Domain::Word(words), _) => words.clone(),
        (Domain::Integer(..), Some(0.0)) => texts([1.0, 2.0]),
        (Domain::Integer(..), Some(few @ ..=3.0)) => texts([0.0, 2.0 * few]),
        (Domain::Integer(..), Some(many)) => texts([(many / 2.0).floor(), 2.0 * many]),
        (Domain::Chance, Some(0.0)) => texts([0.25, 0.5]),
        (Domain::Chance, Some(chance)) => texts([0.0, (2.0 * chance).min(1.0)]),
        (Domain::Chance, None) => vec!["0".into()],
        _ => vec!["none".into()],
    }
}

impl Reading {
    fn size(&self) -> f64 {
        self.furthest.as_ref().map_or(0.0, |(_, change)| relative_size(change))
    }

    fn set(&self) -> String {
        overrides_text(&self.fix.overrides)
    }
}

fn chart(readings: &[&Reading]) -> Chart {
    let bar = |reading: &&Reading| {
        let (_, change) = reading.furthest.as_ref()?;
        let upward = if change.change.value < 0.0 { change.change.negated() } else { change.change };
        Some((format!("{} ({})", reading.set(), change.name), upward.rescaled(1.0 / yardstick(change), 0.0)))
    };
    let (x, y) = (Axis::rate("change in the figure that moves most"), Axis::plain("other reading, and that figure"));
    Chart::new("readings", "Which of our choices matter most?", x, y, Plot::ranking(readings.iter().filter_map(bar)))
}

fn ranked_table(readings: &[&Reading]) -> Table {
    let columns = vec![Column::plain("reading", "if instead"), Column::plain("effect", "then, above all")];
    let row = |reading: &&Reading| {
        let (headline, change) = reading.furthest.as_ref()?;
        let source = if reading.key.origin == Origin::Ruling { "unclear in the rules" } else { "up to the GM" };
        let reading = format!("{} ({}; {source})", words::capitalised(&reading.fix.says), reading.set());
        Some(vec![reading.into(), headline.moves(change).into()])
    };
    Table::new("readings_ranked", "", columns).with_rows(readings.iter().filter_map(row))
}

fn all_changes(context: &Context<'_>, readings: &[Reading]) -> Table {
    let mut columns = vec![Column::named("set")];
    let metrics = || context.definition.headlines.iter().map(|headline| headline.metric);
    columns.extend(metrics().map(|name| Column::number(name, name).with_named_bounds()));
    let row = |reading: &Reading| {
        let changes = metrics().map(|name| context.focus.change_to(&reading.kind, name));
        let cells = changes.map(|change| change.map_or(Cell::Empty, |change| change.change.into()));
        [reading.set().into()].into_iter().chain(cells).collect()
    };
    Table::new("readings", "", columns).with_rows(readings.iter().map(row))
}
