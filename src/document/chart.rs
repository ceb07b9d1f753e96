//! What a chart shows. `render` decides how it looks.

use std::collections::BTreeMap;

use super::table::Kind;
use crate::stats::{Estimate, Unit};

#[derive(Debug, Clone)]
pub(crate) struct Chart {
    /// The stem of the chart's file name, which is unique among a document's charts.
    pub name: String,
    /// The one question that the chart answers.
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub plot: Plot,
    pub marks: Vec<Mark>,
}

impl Chart {
    pub fn new(
        name: impl Into<String>,
        title: impl Into<String>,
        x: Axis,
        y: Axis,
        plot: Plot,
    ) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            x,
            y,
            plot,
            marks: Vec::new(),
        }
    }

    /// Gives a heat map the colours of [`Tone::Harm`], for values that are bad for the players.
    pub fn of_harm(mut self) -> Self {
        if let Plot::HeatMap(map) = &mut self.plot {
            map.is_harm = true;
        }
        self
    }

    /// Outlines some `squares` of a heat map, each given as its column and its row from the bottom.
    pub fn outlining(mut self, meaning: &str, squares: impl Iterator<Item = [usize; 2]>) -> Self {
        if let Plot::HeatMap(map) = &mut self.plot {
            let cells = squares.map(|[column, row]| (map.rows.len() - 1 - row, column));
            map.outlined = Some((meaning.into(), cells.collect()));
        }
        self
    }

    /// Stretches a heat map's scale of colours over `values` too, so that two maps can share one.
    pub fn with_colours_covering(mut self, values: &[f64]) -> Self {
        if let Plot::HeatMap(map) = &mut self.plot {
            map.also_covers = values.to_vec();
        }
        self
    }

    /// The axis that has the categories of a chart of bars, and then the axis of their values.
    pub fn bar_axes(&self) -> (&Axis, &Axis) {
        if let Plot::Ranking { .. } = self.plot {
            (&self.y, &self.x)
        } else {
            (&self.x, &self.y)
        }
    }

    /// Gives a tone to each series that has none. A page that gives colours a meaning needs this,
    /// since the usual palette has the same colours.
    pub fn avoiding_toned_colours(mut self) -> Self {
        if let Plot::Bars { series, .. }
        | Plot::Ranking { series, .. }
        | Plot::Lines { series, .. }
        | Plot::Stack { series, .. } = &mut self.plot
        {
            let untoned = series.iter_mut().filter(|series| series.tone.is_none());
            for (number, series) in untoned.enumerate() {
                series.tone = Some(Tone::Other(number));
            }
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
    /// The type of the axis' column in the chart's table. If none, the values decide it.
    pub kind: Option<Kind>,
}

impl Axis {
    pub fn new(label: impl Into<String>, unit: Unit) -> Self {
        Self {
            label: label.into(),
            unit,
            kind: None,
        }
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
    /// Vertical bars with intervals, grouped by category. Each series has a value per category.
    Bars {
        categories: Vec<String>,
        series: Vec<Series>,
    },
    /// Like `Bars`, but horizontal, with the first at the top. The `y` axis names the categories.
    Ranking {
        categories: Vec<String>,
        series: Vec<Series>,
    },
    /// Lines with intervals. Each series has a value per `x`, and an undefined one leaves a gap.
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
        Self::Bars {
            categories: categories
                .into_iter()
                .map(|category| category.to_string())
                .collect(),
            series,
        }
    }

    pub fn ranking(bars: impl IntoIterator<Item = (impl ToString, Estimate)>) -> Self {
        let (categories, values) = bars
            .into_iter()
            .map(|(label, value)| (label.to_string(), value))
            .unzip();
        Self::Ranking {
            categories,
            series: vec![Series {
                name: String::new(),
                values,
                tone: None,
            }],
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct HeatMap {
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    /// `cells[row][column]`, first row at the top. An undefined cell is blank.
    pub cells: Vec<Vec<Estimate>>,
    pub value: Axis,
    /// The value at which two hues meet, such as a fair share. If none, higher values are darker.
    pub centre: Option<f64>,
    /// Further values that the scale of colours must cover.
    pub also_covers: Vec<f64>,
    /// Whether a map without a centre has the colours of [`Tone::Harm`].
    pub is_harm: bool,
    /// What an outline means, and the `(row, column)` of each cell that has one.
    pub outlined: Option<(String, Vec<(usize, usize)>)>,
    /// On a game's map, each `(row, column, symbol)` that is drawn in place of a cell's number.
    pub symbols: Vec<(usize, usize, char)>,
}

impl HeatMap {
    /// `cell` gives the estimate for a row and a column.
    pub fn new(
        rows: Vec<String>,
        columns: Vec<String>,
        value: Axis,
        cell: impl Fn(usize, usize) -> Estimate,
    ) -> Self {
        let cells = (0..rows.len())
            .map(|row| (0..columns.len()).map(|column| cell(row, column)).collect())
            .collect();
        Self {
            columns,
            rows,
            cells,
            value,
            centre: None,
            also_covers: Vec::new(),
            is_harm: false,
            outlined: None,
            symbols: Vec::new(),
        }
    }

    pub fn symbols_by_place(&self) -> BTreeMap<(usize, usize), char> {
        self.symbols
            .iter()
            .map(|&(row, column, symbol)| ((row, column), symbol))
            .collect()
    }

    /// Each cell's row and column, row by row.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.rows.len())
            .flat_map(|row| (0..self.columns.len()).map(move |column| (row, column)))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Series {
    /// The name in the legend. A lone series has no legend.
    pub name: String,
    pub values: Vec<Estimate>,
    /// The meaning of the series' colour. If none, the colour follows from the series' index.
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
    /// One of several things that are none of the above, by its number.
    Other(usize),
}

impl Series {
    pub fn new(name: impl Into<String>, values: impl IntoIterator<Item = Estimate>) -> Self {
        Self {
            name: name.into(),
            values: values.into_iter().collect(),
            tone: None,
        }
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self {
            tone: Some(tone),
            ..self
        }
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
    /// A vertical line at this `x`, on a plot whose `x` axis has numbers.
    At { label: String, x: f64 },
}

impl Mark {
    pub fn fair(value: f64) -> Self {
        Self::Level {
            label: "fair".into(),
            value,
        }
    }
}
