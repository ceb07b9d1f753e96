//! Charts for tests: one of each kind as reports have them, and awkward ones.

use crate::document::{Axis, Chart, Mark, Plot, Point, Scale, Series, Unit};
use crate::stats::Estimate;

pub(in crate::render) fn about(value: f64, margin: f64) -> Estimate {
    Estimate::new(value, value - margin, value + margin)
}

fn names(list: &str) -> Vec<String> {
    list.split(',').map(String::from).collect()
}

fn counted(count: usize) -> Vec<String> {
    (1..=count).map(|number| number.to_string()).collect()
}

fn rate(label: &str) -> Axis {
    Axis::new(label, Unit::Rate)
}

fn heat(columns: Vec<String>, rows: Vec<String>, scale: Scale, value: impl Fn(f64, f64) -> f64) -> Plot {
    let cell = |row: usize, column: usize| about(value(row as f64, column as f64), 0.003);
    let cells = (0..rows.len()).map(|row| (0..columns.len()).map(|column| cell(row, column)).collect()).collect();
    Plot::HeatMap { columns, rows, cells, value: rate("Win rate"), scale, outlined: None, symbols: Vec::new() }
}

pub(in crate::render) fn typical() -> Vec<Chart> {
    let series = |list: &str, count: u32, value: fn(f64, f64) -> f64| -> Vec<Series> {
        let values = |which: u32| (0..count).map(move |index| about(value(which.into(), index.into()), 0.008));
        names(list).into_iter().zip(0..).map(|(name, which)| Series::new(name, values(which))).collect()
    };
    let x = |count: u32| (18..18 + count).map(f64::from).collect::<Vec<_>>();
    let seats = Plot::Bars { categories: counted(4), series: series("greedy", 4, |_, seat| 0.281 - 0.02 * seat) };
    let shapes = Plot::Bars {
        categories: names("4-0-0-0,3-1-0-0,2-2-0-0,2-1-1-0,1-1-1-1"),
        series: series("straight,greedy,planner", 5, |who, shape| 0.17 + 0.03 * shape + 0.02 * who * (2.0 - shape)),
    };
    let changes = Plot::Ranking {
        categories: names("finish = round,duels = false,difficulty.ace = 20,the first player skips their first leap"),
        values: [-0.058, -0.012, 0.004, 0.021].map(|value| about(value, 0.004)).into(),
    };
    let lines = Plot::Lines {
        x: x(13),
        series: series("rusher,balanced,cautious", 13, |who, x| 0.6 / (1.0 + who) - x * x / 900.0),
    };
    let bell = |round: f64| (-(round / 12.0).ln().powi(2) * 4.0).exp() / 12.0;
    let lengths = Plot::Histogram {
        first: 5,
        width: 1,
        values: (1..45).map(|round| about(bell(round.into()), bell(round.into()) / 30.0)).collect(),
    };
    let shares = series("playing,eaten,passed", 60, |who, x| {
        let playing = (-x * x / 700.0).exp();
        [playing, 0.35 * (1.0 - playing), 0.65 * (1.0 - playing)][who as usize]
    });
    let point = |(label, index): (String, u32)| {
        let (x, on_frontier) = (10.0 + f64::from(index).powf(1.6), index % 3 != 2);
        Point {
            label,
            x: about(x, 0.8),
            y: about(1.0 - 9.0 / x - if on_frontier { 0.0 } else { 0.1 }, 0.01),
            on_frontier,
        }
    };
    let points = names("rusher,racer,chaser,risk 0.3,risk 0.2,expert,balanced,risk 0.05,timid,cautious")
        .into_iter()
        .zip(0..)
        .map(point);
    let players = || names("random,straight,greedy,planner,bully,pacifist,expert");
    let matchups = heat(players(), players(), Scale::Around(0.25), |row, column| 0.25 + 0.03 * (row - column));
    let (win, rounds) = (|| rate("Win rate"), || Axis::plain("Rounds"));
    vec![
        Chart::new("seats", "Does the first seat win more?", Axis::plain("Seat"), win(), seats)
            .marked(Mark::fair(0.25)),
        Chart::new(
            "shapes",
            "Which characters win, and does it depend on how well they are played?",
            Axis::plain("Shape"),
            win(),
            shapes,
        )
        .marked(Mark::fair(0.25)),
        Chart::new(
            "fixes",
            "Which fix closes the gap?",
            Axis::new("Change in the gap", Unit::RateChange),
            Axis::plain("Fix"),
            changes,
        ),
        Chart::new("sweep", "How do deaths move?", Axis::plain("difficulty.ace"), rate("Eaten"), lines)
            .marked(Mark::Band { label: "goal".into(), low: 0.3, high: 0.4 })
            .marked(Mark::At { label: "as written".into(), x: 24.0 }),
        Chart::new("lengths", "How long is a game?", rounds(), rate("Share of games"), lengths)
            .marked(Mark::At { label: "half".into(), x: 18.0 })
            .marked(Mark::At { label: "nine in ten".into(), x: 27.0 }),
        Chart::new(
            "fates",
            "Who is still playing?",
            rounds(),
            rate("Share of players"),
            Plot::Stack { x: x(60), series: shares },
        ),
        Chart::new(
            "safety",
            "What does safety cost?",
            rounds(),
            rate("Chance to pass"),
            Plot::Scatter(points.collect()),
        ),
        Chart::new("matchups", "Who beats whom?", Axis::plain("Against a table of"), Axis::plain("Newcomer"), matchups)
            .marked(Mark::fair(0.25)),
        map(12),
    ]
}

fn map(side: usize) -> Chart {
    let wave = |row: f64, column: f64| 0.3 + 0.1 * (row / 5.0).sin() + 0.1 * (column / 7.0).cos();
    let mut plot = heat(counted(side), counted(side), Scale::Rising, |row, column| {
        if row == 3.0 && column > 6.0 { f64::NAN } else { wave(row, column) }
    });
    if let Plot::HeatMap { outlined, symbols, .. } = &mut plot {
        *outlined = Some(("meets the goal".into(), vec![(5, 5), (5, 6), (6, 5), (9, 1), (999, 0)]));
        *symbols = (0..side.min(60)).map(|row| (row, row * 5 % side, ['C', '<', 'W'][row % 3])).collect();
    }
    Chart::new(format!("map{side}"), "Where is it best to start?", Axis::plain("Column"), Axis::plain("Row"), plot)
}

/// One chart of each kind, with `text` wherever text goes and with `values` over and over.
pub(in crate::render) fn each_kind(text: &str, values: &[f64], places: usize, series: usize) -> Vec<Chart> {
    let labels = |count: usize| (0..count).map(|index| format!("{text}{index}")).collect::<Vec<_>>();
    let value = |index: usize| values[index % values.len()];
    let row = |shift: usize| {
        (0..places).map(|index| about(value(index + shift), value(index + shift).abs() / 20.0)).collect::<Vec<_>>()
    };
    let all: Vec<Series> =
        labels(series).into_iter().zip(0..).map(|(name, shift)| Series::new(name, row(shift))).collect();
    let x: Vec<f64> = (0..places).map(|index| index as f64).collect();
    let point =
        |(index, label)| Point { label, x: row(0)[index], y: row(index / 3 + 1)[index], on_frontier: index % 4 == 0 };
    let plots = [
        Plot::Bars { categories: labels(places), series: all.clone() },
        Plot::Ranking { categories: labels(places), values: row(0) },
        Plot::Lines { x: x.clone(), series: all.clone() },
        Plot::Histogram { first: 0, width: 5, values: row(0) },
        Plot::Stack { x, series: all },
        Plot::Scatter(labels(places).into_iter().enumerate().map(point).collect()),
        heat(labels(places), labels(series), Scale::Around(value(0)), |row, column| value((row + column) as usize)),
    ];
    let chart = |plot| {
        Chart::new(text, text, Axis::plain(text), rate(text), plot)
            .marked(Mark::Level { label: text.into(), value: value(0) })
            .marked(Mark::Band { label: text.into(), low: value(1), high: value(2) })
            .marked(Mark::At { label: text.into(), x: value(0) })
    };
    plots.into_iter().map(chart).collect()
}

pub(in crate::render) fn large() -> Vec<Chart> {
    let sweep = heat(counted(316), counted(316), Scale::Rising, |row, column| (row * column).sqrt() / 316.0);
    let curve = || (0..100_000).map(|index| about((f64::from(index) / 9_000.0).sin() + 1.0, 0.05));
    let lines = Plot::Lines { x: (0..100_000).map(f64::from).collect(), series: vec![Series::new("", curve())] };
    let lengths = Plot::Histogram { first: 1, width: 1, values: curve().collect() };
    let chart = |plot| Chart::new("large", "Is it large?", Axis::plain("Across"), Axis::plain("Up"), plot);
    vec![map(64), chart(sweep), chart(lines), chart(lengths)]
}
