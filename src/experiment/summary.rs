//! The findings, tables and charts of one run.

use super::{Sample, Sampler, command_line};
use crate::document::{Axis, Block, Cell, Chart, Column, Document, Finding, Mark, Plot, Section, Series, Table, Unit};
use crate::games::Figures;
use crate::scenario::Scenario;

const MOST_BARS: usize = 60;

pub(super) fn document(sampler: &Sampler, sample: &Sample<'_>, scenario: &Scenario) -> Document {
    let simulation = &sampler.variants[0].seatings[0];
    let metrics = sample.figures();
    // A name with a dot has a table of its own.
    let overall = Table::of_figures("overview", metrics.iter().filter(|figure| !figure.name.contains('.')));
    let mut sections =
        vec![Section::new("Overview", vec![Block::Table(overall)]), seats(sample, scenario.rotate), strategies(sample)];
    sections.extend(simulation.sections(sample));
    sections.extend([lengths(sample), examples(sampler, sample, scenario)]);

    let command = command_line("run", scenario, &["--games", &sample.games().max(1).to_string()]);
    let remarks =
        [seat_remark(sample, scenario.rotate), strategy_remark(sample, scenario.rotate)].into_iter().flatten();
    let remarks = remarks.chain(simulation.remarks(sample)).chain(length_remark(sample));
    let findings = remarks.map(|(topic, text)| Finding::new(topic, text, command.clone())).collect();
    Document { metrics, findings, sections, ..Document::default() }
}

type Remark = (&'static str, String);

fn seat_remark(sample: &Sample<'_>, is_rotated: bool) -> Option<Remark> {
    let layout = sample.layout();
    let rate = |seat: usize| sample.get(&format!("win_rate.seat{seat}"));
    let by_rate = |a: &usize, b: &usize| rate(*a).value.total_cmp(&rate(*b).value);
    let (best, worst) = ((1..=layout.seats.len()).rev().max_by(by_rate)?, (1..=layout.seats.len()).min_by(by_rate)?);
    let text = format!(
        "Seat {best} wins {} of games and seat {worst} wins {}.",
        Unit::Rate.value(&rate(best)),
        Unit::Rate.value(&rate(worst))
    );
    // With mixed strategies in fixed seats, a gap says nothing about the seats themselves.
    (sample.get("seat_gap").low > 0.0 && (is_rotated || layout.strategies.len() == 1)).then_some(("seats", text))
}

fn strategy_remark(sample: &Sample<'_>, is_rotated: bool) -> Option<Remark> {
    let rate = |name: &String| sample.get(&format!("win_rate.{name}"));
    let mut ranked = sample.layout().strategies.clone();
    ranked.sort_by(|a, b| rate(b).value.total_cmp(&rate(a).value));
    let (best, worst) = (ranked.first()?, ranked.last()?);
    let caveat = if is_rotated { "" } else { ", in these seats (`--rotate` evens out the seats)" };
    let text = format!(
        "`{best}` wins {} of its games and `{worst}` wins {}{caveat}.",
        Unit::Rate.value(&rate(best)),
        Unit::Rate.value(&rate(worst))
    );
    (rate(best).low > rate(worst).high).then_some(("strategies", text))
}

fn length_remark(sample: &Sample<'_>) -> Option<Remark> {
    let [short, long] = ["rounds.p10", "rounds.p90"].map(|name| Unit::Whole.value(&sample.get(name)));
    let text = format!(
        "A game lasts {} rounds on average; eight in ten last from {short} to {long}.",
        Unit::Number.value(&sample.get("rounds"))
    );
    (sample.games() >= 10).then_some(("length", text))
}

/// A table with a row for each of `members` and a column for each family, and a chart for each family that occurs.
fn by_family(
    sample: &Sample<'_>,
    subject: [&str; 2],
    mut columns: Vec<Column>,
    members: Vec<(String, String, Vec<Cell>)>,
) -> Vec<Block> {
    let ([one, many], layout) = (subject, sample.layout());
    let rates =
        |family: &str| members.iter().map(|(suffix, ..)| sample.get(&format!("{family}.{suffix}"))).collect::<Vec<_>>();
    columns.extend(layout.families.iter().map(|(family, heading)| Column::estimate(*family, *heading, Unit::Rate)));
    let row = |(suffix, _, cells): &(String, String, Vec<Cell>)| {
        cells
            .iter()
            .cloned()
            .chain(layout.families.iter().map(|(family, _)| sample.get(&format!("{family}.{suffix}")).into()))
            .collect()
    };
    let chart = |&(family, heading): &(&str, &str)| {
        let plot = Plot::Bars {
            categories: members.iter().map(|(_, label, _)| label.clone()).collect(),
            series: vec![Series::new(heading, rates(family))],
        };
        let verb = if heading.ends_with('s') { heading.to_owned() } else { format!("is {heading}") };
        let (x, y) = (Axis::plain(one), Axis::new("share of games", Unit::Rate));
        let chart = Chart::new(format!("{family}_by_{one}"), format!("Which {one} {verb}?"), x, y, plot);
        let mean = (1..=layout.seats.len()).map(|seat| sample.get(&format!("{family}.seat{seat}")).value).sum::<f64>()
            / layout.seats.len() as f64;
        (mean > 0.0).then(|| Block::Chart(chart.marked(Mark::fair(mean))))
    };
    let table = Table::new(many, "", columns).with_rows(members.iter().map(row));
    [Block::Table(table)].into_iter().chain(layout.families.iter().filter_map(chart)).collect()
}

fn seats(sample: &Sample<'_>, is_rotated: bool) -> Section {
    let layout = sample.layout();
    let member = |(seat, name): (usize, &String)| {
        let name = if is_rotated && layout.strategies.len() > 1 { "each in turn" } else { name };
        (format!("seat{seat}"), seat.to_string(), vec![seat.into(), name.into()])
    };
    let columns = vec![Column::plain("seat", "seat"), Column::plain("strategy", "strategy")];
    let mut blocks = by_family(sample, ["seat", "seats"], columns, (1..).zip(&layout.seats).map(member).collect());

    let count = layout.seats.len();
    let columns = vec![
        Column::plain("seat", "seat"),
        Column::plain("place", "place"),
        Column::estimate("rate", "games", Unit::Rate),
    ];
    let places = (1..=count).flat_map(|seat| (1..=count).map(move |place| (seat, place)));
    let rows = places
        .map(|(seat, place)| vec![seat.into(), place.into(), sample.get(&format!("place{place}.seat{seat}")).into()]);
    blocks.push(Block::Data(Table::new("places", "", columns).with_rows(rows)));
    Section::new("Seats", blocks)
}

fn strategies(sample: &Sample<'_>) -> Section {
    let layout = sample.layout();
    let member =
        |name: &String| (name.clone(), name.clone(), vec![name.as_str().into(), layout.seats_of(name).count().into()]);
    let columns = vec![Column::plain("strategy", "strategy"), Column::plain("seats", "seats")];
    Section::new(
        "Strategies",
        by_family(sample, ["strategy", "strategies"], columns, layout.strategies.iter().map(member).collect()),
    )
}

fn lengths(sample: &Sample<'_>) -> Section {
    let percentiles = [10, 50, 90, 99]
        .map(|percent| vec![format!("{percent}%").into(), sample.get(&format!("rounds.p{percent}")).into()]);
    let columns = vec![
        Column::plain("share", "this share of games"),
        Column::estimate("rounds", "is over by round", Unit::Whole),
    ];
    let percentiles = Table::new("percentiles", "", columns).with_rows(percentiles);

    let columns = vec![
        Column::plain("rounds", "rounds"),
        Column::plain("games", "games"),
        Column::estimate("share", "share", Unit::Rate),
    ];
    let seen = sample.lengths().iter().enumerate().filter(|(_, games)| **games > 0);
    let rows = seen
        .map(|(rounds, &games)| vec![rounds.into(), games.into(), sample.moments.share(games, sample.games()).into()]);
    let table = Table::new("lengths", "", columns).with_rows(rows);
    Section::new("Length", vec![Block::Table(percentiles), Block::Data(table), Block::Chart(length_chart(sample))])
}

/// The histogram of lengths, without the longest game in a thousand.
fn length_chart(sample: &Sample<'_>) -> Chart {
    let counts = sample.lengths();
    let mut longer = sample.games();
    let last = counts.iter().position(|games| {
        longer -= games;
        longer <= sample.games() / 1000
    });
    let (first, end) = (counts.iter().position(|&games| games > 0).unwrap_or(0), last.map_or(0, |last| last + 1));
    let width = (end - first).div_ceil(MOST_BARS).max(1);
    let bars = counts[first..].chunks(width).take((end - first).div_ceil(width));
    let values = bars.map(|games| sample.moments.share(games.iter().sum(), sample.games())).collect();
    let plot = Plot::Histogram { first: first as u32, width: width as u32, values };
    Chart::new(
        "length",
        "How long does a game last?",
        Axis::plain("rounds"),
        Axis::new("share of games", Unit::Rate),
        plot,
    )
    .marked(Mark::At { label: "average".into(), x: sample.get("rounds").value })
}

fn examples(sampler: &Sampler, sample: &Sample<'_>, scenario: &Scenario) -> Section {
    let found: Vec<_> = sample.moments.tally.examples(&sampler.plan).collect();
    let table = Table::new("examples", "", vec![Column::plain("example", "example"), Column::plain("game", "game")])
        .with_rows(found.iter().map(|&(name, game)| vec![name.into(), game.into()]));
    let command =
        found.first().map(|(_, game)| Block::Command(command_line("replay", scenario, &["--game", &game.to_string()])));
    Section::new("Games to replay", [Block::Table(table)].into_iter().chain(command).collect())
}
