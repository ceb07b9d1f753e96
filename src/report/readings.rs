//! What our readings of the rules are worth: every ruling and GM key, moved to its other values.

use serde_json::Value as Json;

use super::fixes::Fix;
use super::guide::{Headline, NOTICEABLE, relative_size, yardstick};
use super::study::{Study, value};
use super::words::{self, listed, negated, rescaled};
use crate::document::{Axis, Block, Cell, Chart, Column, Plot, Section, Table, Unit};
use crate::error::Result;
use crate::experiment::{Change, Difference, Wanted};
use crate::games::{Domain, Key, Origin};
use crate::scenario::Scenario;

/// Another value of one key, and the headline that it moves furthest.
struct Reading<'a> {
    key: &'static Key,
    fix: &'a Fix,
    difference: &'a Difference,
    furthest: Option<(Headline, &'a Change)>,
}

pub(super) fn section(study: &Study<'_>) -> Result<Section> {
    let table = &study.focus.table;
    let is_open = |key: &&Key| matches!(key.origin, Origin::Ruling | Origin::Gm) && table.overrider(key.name).is_none();
    let keys = || table.schema().keys.iter().filter(is_open);
    let (mut moves, mut tables): (Vec<(&Key, Fix)>, Vec<Scenario>) = Default::default();
    for key in keys() {
        for other in other_values(key, &value(table, key.name)) {
            let says = (study.guide.reading)(key.name, &other).unwrap_or_else(|| key.meaning.into());
            let fix = Fix::new(says, [(key.name, other)]);
            if let Some(moved) = fix.applied_to(table) {
                moves.push((key, fix));
                tables.push(moved);
            }
        }
    }
    let paired = study.lab.diff(table, &tables, Wanted::named(study.guide.metrics()), study.guide.change_games / 2)?;
    let mut readings: Vec<Reading<'_>> = (moves.iter().zip(&paired.results.variants))
        .map(|((key, fix), difference)| Reading::new(study, key, fix, difference))
        .collect();
    readings.sort_by(|a, b| b.size().total_cmp(&a.size()));
    let (weighty, slight): (Vec<_>, Vec<_>) = readings.iter().partition(|reading| reading.furthest.is_some());

    let mut blocks = vec![Block::Text(
        "Where the rules are unclear, or leave something to the GM, the simulator had to choose. Here each choice \
         is changed alone. The higher it stands, the more this report depends on it. An unclear rule is worth \
         settling; what is up to the GM is meant to vary."
            .into(),
    )];
    if !weighty.is_empty() {
        blocks.extend([Block::Chart(chart(&weighty)), Block::Table(ranking(&weighty))]);
    }
    let slight: Vec<String> = slight.iter().map(|reading| format!("`{}`", reading.setting())).collect();
    let unmoved = keys().filter(|key| moves.iter().all(|(moved, _)| moved.name != key.name));
    let unmoved: Vec<String> = unmoved.map(|key| format!("`{}`", key.name)).collect();
    for (start, names) in [("No clear effect here", slight), ("Not changed, for want of another value to try", unmoved)]
    {
        blocks.extend((!names.is_empty()).then(|| Block::Text(format!("{start}: {}.", listed(&names)))));
    }
    blocks.push(Block::Data(all_changes(study, &readings)));
    Ok(Section { question: "What our readings are worth".into(), heading: heading(&weighty), blocks })
}

fn heading(readings: &[&Reading<'_>]) -> String {
    // A figure that drops to nothing, like the duels of a single team, does so by definition.
    let is_news = |reading: &Reading<'_>| reading.furthest.is_some_and(|(_, change)| change.after.value > 0.0);
    let weighty = || readings.iter().filter(|reading| reading.size() >= NOTICEABLE && is_news(reading));
    // An unclear sentence is the author's to rewrite; what is left to the GM is meant to vary.
    let first = weighty().find(|reading| reading.key.origin == Origin::Ruling).or_else(|| weighty().next());
    match first.and_then(|reading| Some((reading, reading.furthest?))) {
        Some((reading, (headline, change))) => {
            format!("Settle `{}` first: if {}, {}.", reading.key.name, reading.fix.says, headline.moves(change))
        }
        None => "No other reading clearly changes the picture.".into(),
    }
}

/// The values to try in place of `now`, as `--set` takes them.
fn other_values(key: &Key, now: &Json) -> Vec<String> {
    let texts = |values: [f64; 2]| values.map(|value| value.to_string()).into();
    match (key.domain, now.as_f64()) {
        (Domain::Bool, _) => vec![(now != true).to_string()],
        (Domain::Word(words), _) => words.iter().map(|&word| word.into()).collect(),
        (Domain::Integer(..), Some(0.0)) => texts([1.0, 2.0]),
        (Domain::Integer(..), Some(few @ ..=3.0)) => texts([0.0, 2.0 * few]),
        (Domain::Integer(..), Some(many)) => texts([(many / 2.0).floor(), 2.0 * many]),
        (Domain::Chance | Domain::ChanceBySeat, Some(0.0)) => texts([0.25, 0.5]),
        (Domain::Chance | Domain::ChanceBySeat, Some(chance)) => texts([0.0, (2.0 * chance).min(1.0)]),
        (Domain::Chance | Domain::ChanceBySeat, None) => vec!["0".into()],
        _ => vec!["none".into()],
    }
}

impl<'a> Reading<'a> {
    fn new(study: &Study<'_>, key: &'static Key, fix: &'a Fix, difference: &'a Difference) -> Self {
        // With other sides a fair share of the wins is another, so only what is not about winning compares.
        let compares = |(headline, _): &(Headline, &Change)| key.name != "teams" || !headline.counts.is_empty();
        Self { key, fix, difference, furthest: study.guide.moved(difference).into_iter().find(compares) }
    }

    fn size(&self) -> f64 {
        self.furthest.map_or(0.0, |(_, change)| relative_size(change))
    }

    fn setting(&self) -> String {
        format!("{}={}", self.key.name, self.fix.settings[0].1)
    }
}

fn chart(readings: &[&Reading<'_>]) -> Chart {
    let size = |(_, change): (Headline, &Change)| {
        let upward = if change.change.value < 0.0 { negated(change.change) } else { change.change };
        rescaled(upward, 1.0 / yardstick(change), 0.0)
    };
    let plot = Plot::Ranking {
        categories: readings.iter().map(|reading| reading.setting()).collect(),
        values: readings.iter().filter_map(|reading| reading.furthest).map(size).collect(),
    };
    let (x, y) = (Axis::new("change in the figure that moves most", Unit::Rate), Axis::plain("other reading"));
    Chart::new("readings", "Which of our choices matter most?", x, y, plot)
}

fn ranking(readings: &[&Reading<'_>]) -> Table {
    let columns = vec![Column::plain("reading", "if instead"), Column::plain("effect", "then, above all")];
    let row = |reading: &&Reading<'_>| {
        let (headline, change) = reading.furthest?;
        let source = if reading.key.origin == Origin::Ruling { "unclear in the rules" } else { "up to the GM" };
        let reading = format!("{} ({}; {source})", words::capitalised(&reading.fix.says), reading.setting());
        Some(vec![reading.into(), headline.moves(change).into()])
    };
    Table::new("readings_ranked", "", columns).with_rows(readings.iter().filter_map(row))
}

fn all_changes(study: &Study<'_>, readings: &[Reading<'_>]) -> Table {
    let mut columns = vec![Column::plain("set", "set")];
    columns.extend(study.guide.metrics().map(|name| Column::estimate(name, name, Unit::Number).with_named_bounds()));
    let row = |reading: &Reading<'_>| {
        let changes = study.guide.metrics().map(|name| reading.difference.change(name));
        let cells = changes.map(|change| change.map_or(Cell::Empty, |change| change.change.into()));
        [reading.setting().into()].into_iter().chain(cells).collect()
    };
    Table::new("readings", "", columns).with_rows(readings.iter().map(row))
}
