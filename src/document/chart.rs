//! What a chart shows. `render` decides how it looks.

use super::table::Kind;
use crate::stats::{Estimate, Unit};

#[derive(Debug, Clone)]
pub(crate) struct Chart {
    /// Its file's stem; unique among a document's charts.
    pub name: String,
    /// The one question that it answers.
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub plot: Plot,
    pub marks: Vec<Mark>,
}

impl Chart {
    pub fn new(name: impl Into<String>, title: impl Into<String>, x: Axis, y: Axis, plot: Plot) -> Self {
        Self { name: name.into(), title: title.into(), x, y, plot, marks: Vec::new() }
    }

    /// A heat map of harm to players, which gets that colour.
    pub fn of_harm(mut self) -> Self {
        if let Plot::HeatMap(map) = &mut self.plot {
            map.is_harm = true;
        }
        self
    }

    pub fn marked(mut self, mark: Mark) -> Self {
        self.marks.push(mark);
        self
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Axis {
    pub label: String,
    pub unit: Unit,
    /// That of its column in the chart's table, if the values may not show it.
    pub kind: Option<Kind>,
}

impl Axis {
    pub fn new(label: impl Into<String>, unit: Unit) -> Self {
        Self { label: label.into(), unit, kind: None }
    }

    pub fn rate(label: impl Into<String>) -> Self {
        Self::new(label, Unit::Rate)
    }

    pub fn plain(label: impl Into<String>) -> Self {
        Self::new(label, Unit::Number)
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Plot {
    /// Upright bars with intervals, grouped by category; each series has a value for each category.
    Bars {
        categories: Vec<String>,
        series: Vec<Series>,
    },
    /// Lying bars with intervals, first at the top, for long labels. `y` names the categories.
    Ranking {
        categories: Vec<String>,
        values: Vec<Estimate>,
    },
    /// Lines with bands; each series has a value for each `x`. An undefined value leaves a gap.
    Lines {
        x: Vec<f64>,
        series: Vec<Series>,
    },
    /// Touching bars: bar `i` covers `width` whole numbers, from `first + i * width`.
    Histogram {
        first: u32,
        width: u32,
        values: Vec<Estimate>,
        tone: Option<Tone>,
    },
    /// Shares stacked on each other; each series has a value for each `x`.
    Stack {
        x: Vec<f64>,
        series: Vec<Series>,
    },
    /// Labelled points with intervals on both axes.
    Scatter(Vec<Point>),
    HeatMap(HeatMap),
}

impl Plot {
    pub fn bars(categories: impl IntoIterator<Item = impl ToString>, series: Vec<Series>) -> Self {
        Self::Bars { categories: categories.into_iter().map(|category| category.to_string()).collect(), series }
    }

    pub fn ranking(bars: impl IntoIterator<Item = (impl ToString, Estimate)>) -> Self {
        let (categories, values) = bars.into_iter().map(|(label, value)| (label.to_string(), value)).unzip();
        Self::Ranking { categories, values }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct HeatMap {
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    /// `cells[row][column]`, first row at the top. An undefined cell is blank.
    pub cells: Vec<Vec<Estimate>>,
    pub value: Axis,
    /// The value at which two hues meet, such as a fair share. Without one there is one hue, rising.
    pub centre: Option<f64>,
    /// Its one hue is then that of [`Tone::Harm`].
    pub is_harm: bool,
    /// `(row, column)` of cells to outline, with the outline's meaning.
    pub outlined: Option<(String, Vec<(usize, usize)>)>,
    /// `(row, column, symbol)` drawn in place of a cell's number, for maps.
    pub symbols: Vec<(usize, usize, char)>,
}

impl HeatMap {
    /// `cell` takes a row and a column.
    pub fn new(rows: Vec<String>, columns: Vec<String>, value: Axis, cell: impl Fn(usize, usize) -> Estimate) -> Self {
        let cells = (0..rows.len()).map(|row| (0..columns.len()).map(|column| cell(row, column)).collect()).collect();
        Self { columns, rows, cells, value, centre: None, is_harm: false, outlined: None, symbols: Vec::new() }
    }

    /// Each cell's row and column, row by row.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.rows.len()).flat_map(|row| (0..self.columns.len()).map(move |column| (row, column)))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Series {
    /// For the legend, which a lone series does without.
    pub name: String,
    pub values: Vec<Estimate>,
    /// Without one, its colour follows from its place among the series.
    pub tone: Option<Tone>,
}

/// What a colour means, in every chart that has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tone {
    Casual,
    Strong,
    /// The user's own players.
    Own,
    Good,
    Harm,
    Neutral,
    Faint,
}

impl Series {
    pub fn new(name: impl Into<String>, values: impl IntoIterator<Item = Estimate>) -> Self {
        Self { name: name.into(), values: values.into_iter().collect(), tone: None }
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self { tone: Some(tone), ..self }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Point {
    pub label: String,
    pub x: Estimate,
    pub y: Estimate,
    /// Points on the frontier are joined by a line.
    pub on_frontier: bool,
}

/// A labelled guide: "fair", a goal, the rules as written.
#[derive(Debug, Clone)]
pub(crate) enum Mark {
    /// A line across the axis of values.
    Level { label: String, value: f64 },
    /// A band across the axis of values.
    Band { label: String, low: f64, high: f64 },
    /// An upright line at this `x` of lines, a stack or a histogram.
    At { label: String, x: f64 },
}

impl Mark {
    pub fn fair(value: f64) -> Self {
        Self::Level { label: "fair".into(), value }
    }
}
