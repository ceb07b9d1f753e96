//! What a game's rows hold, and the metrics that follow from them.

use std::sync::Arc;

use super::schema::{MetricKind, Schema};
use crate::stats::{
    Estimate, ExampleGameQuery, Ratio, Rows, Signal, SignalGroups, Statistic, Unit, Wide,
};
use crate::vector::members;

// `ROUNDS`, `WINNER` and `UNFINISHED` are the indexes of the first three columns of every game's
// row.
pub(crate) const ROUNDS: usize = 0;
/// The column that holds the lowest winning seat, counted from 1, or 0 if nobody won. A win may be
/// shared, so `win_rate` does not read this column, but per-seat ones.
pub(crate) const WINNER: usize = 1;
pub(crate) const UNFINISHED: usize = 2;

/// Fills in the columns that every game has. `winners` is a bit set of seats.
#[inline(always)]
pub(crate) fn write_ending(
    rows: &mut Rows,
    row: usize,
    rounds: u32,
    winners: u8,
    is_unfinished: bool,
) {
    rows.set(ROUNDS, row, rounds);
    rows.set(
        WINNER,
        row,
        members(winners).next().map_or(0, |seat| seat as u32 + 1),
    );
    rows.set(UNFINISHED, row, is_unfinished.into());
}

/// The columns of a game's row and the metrics over them, for one seating. All seatings of a table
/// have the same columns and the same metrics, in the same order.
#[derive(Clone)]
pub(crate) struct RowSchema {
    pub columns: Vec<RowColumn>,
    /// The number of extra columns at the end of a row that record how the game was set up. No
    /// metric reads them, so an engine writes them only on request.
    pub set_up_width: usize,
    /// The strategy in each seat.
    pub seats: Vec<String>,
    /// The distinct strategies at the table, in their seat order before any rotation.
    pub strategies: Vec<String>,
    /// The win rate that each player would have in a fair game that always has a winner.
    pub fair_share: f64,
    pub metrics: Vec<Metric>,
    /// Further metrics, which only the tables and charts of `run` use.
    pub details: Vec<Metric>,
    /// Groupings of the players that are counted as the games are played, so that the `run` command
    /// can print a rate for each group.
    pub groupings: Vec<SignalGroups>,
    pub examples: Vec<ExampleGameQuery>,
    /// The rates, such as `win_rate`, that are measured for each seat (`NAME.seatN`) and each
    /// strategy (`NAME.STRATEGY`). Each is a name and its column heading.
    pub families: Vec<(String, String)>,
    /// The names of the scores whose average is measured for each seat (`NAME.seatN`) and each
    /// strategy (`NAME.STRATEGY`). Players can be ranked by them.
    pub scores: Vec<String>,
    pub schema: Arc<Schema>,
}

#[derive(Debug, Clone)]
pub(crate) struct RowColumn {
    pub name: String,
    /// If the column holds a category: the word for each number, so that 0 means `labels[0]`.
    pub labels: Option<Vec<String>>,
    /// If the column holds the low half of a wide number: how to read that number. The next column
    /// holds the high half, and has no name.
    pub wide: Option<Wide>,
}

impl RowColumn {
    pub fn number(name: &str) -> Self {
        Self {
            name: name.into(),
            labels: None,
            wide: None,
        }
    }

    /// The two columns of a number that may be negative, large or a fraction. [`Rows::set_wide`]
    /// fills them.
    pub fn wide_pair(name: &str, wide: Wide) -> [Self; 2] {
        let low = Self {
            wide: Some(wide),
            ..Self::number(name)
        };
        [low, Self::number("")]
    }

    pub fn words<W: ToString>(name: &str, labels: impl IntoIterator<Item = W>) -> Self {
        Self {
            name: name.into(),
            labels: Some(labels.into_iter().map(|label| label.to_string()).collect()),
            wide: None,
        }
    }
}

/// A column of the per-game log that says how each game was set up, such as which map it used.
pub(crate) struct SetUpColumn {
    /// The column's name and labels. If the name is empty, the log gets no new column: the label is
    /// appended to the text of the previous one.
    pub column: RowColumn,
    /// The index of the row's column that holds this value. If there is none, deal N gets label N
    /// of `column`, cycling through the labels.
    pub source: Option<usize>,
}

#[derive(Debug, Clone)]
pub(crate) struct Metric {
    pub name: String,
    pub kind: Arc<MetricKind>,
    pub statistic: Statistic,
}

impl Metric {
    /// Makes a metric that only feeds a game's own table or chart, and so has no description.
    pub fn undescribed(pattern: &str, name: String, statistic: Statistic) -> Self {
        let kind = MetricKind {
            pattern: pattern.into(),
            ..MetricKind::default()
        };
        Self {
            name,
            kind: Arc::new(kind),
            statistic,
        }
    }

    /// Whether the metric is a rate, or a gap between rates, that counts how games end, such as a
    /// win rate. Rates of turns and `unfinished_rate` are not.
    pub fn counts_outcomes(&self) -> bool {
        self.unit().is_fraction() && self.name != "unfinished_rate" && !self.kind.counts_turns
    }

    pub fn unit(&self) -> Unit {
        match self.statistic {
            Statistic::Rate(_) => Unit::Rate,
            Statistic::Mean(_) => Unit::Number,
            Statistic::Gap(_) | Statistic::QuarterGap(_) => Unit::Gap,
            Statistic::Percentile(_) => Unit::Whole,
        }
    }
}

/// Measured values, for a game to lay out in its tables.
pub(crate) trait Estimates {
    /// The estimate of the metric `name`, from a row schema's `metrics` or `details`. An unknown
    /// name gives an undefined estimate.
    fn get(&self, name: &str) -> Estimate;

    /// The share of players in one group of a grouping.
    fn share_in_group(&self, grouping: &str, group: u32) -> Estimate;

    /// The rate of one `group` on one `board`, such as of one start square on one map. `gap` names
    /// the metric that compares the best and the worst quarter of those groups.
    fn group(&self, gap: &str, board: usize, group: usize) -> Estimate;
}

/// A game's schema, with the name of the strategy in each seat.
pub(crate) struct Seating {
    pub schema: Arc<Schema>,
    pub seats: Vec<String>,
    pub strategies: Vec<String>,
}

impl RowSchema {
    /// Makes a row schema with the metrics that every game has. Its columns are `rounds`, `winner`
    /// and `unfinished`, then `per_game`, then `per_seat` for each seat in turn. `won(seat)` must
    /// give an expression over the row that is 1 if that seat won.
    pub fn new(
        seating: Seating,
        per_game: &[&str],
        per_seat: &[RowColumn],
        won: impl Fn(usize) -> Signal,
    ) -> Self {
        let Seating {
            schema,
            seats,
            strategies,
        } = seating;
        let names = ["rounds", "winner", "unfinished"].iter().chain(per_game);
        let mut columns: Vec<RowColumn> = names.map(|name| RowColumn::number(name)).collect();
        for seat in 1..=seats.len() {
            for column in per_seat {
                let mut column = column.clone();
                if !column.name.is_empty() {
                    column.name.insert_str(0, &format!("seat{seat}_"));
                }
                columns.push(column);
            }
        }
        let rounds = Signal::column(ROUNDS);
        let examples = vec![
            ExampleGameQuery {
                name: "shortest",
                signal: rounds.clone(),
                lowest: true,
            },
            ExampleGameQuery {
                name: "longest",
                signal: rounds.clone(),
                lowest: false,
            },
            ExampleGameQuery {
                name: "unfinished",
                signal: Signal::column(UNFINISHED),
                lowest: false,
            },
        ];
        let players = seats.len();
        let mut row_schema = Self {
            columns,
            set_up_width: 0,
            seats,
            strategies,
            fair_share: 1.0 / players as f64,
            metrics: Vec::new(),
            details: Vec::new(),
            groupings: Vec::new(),
            examples,
            families: Vec::new(),
            scores: Vec::new(),
            schema,
        };
        row_schema.add("rounds", Statistic::Mean(Ratio::per_game(rounds)));
        for percent in [10, 50, 90, 99] {
            row_schema.add(
                &format!("rounds.p{percent}"),
                Statistic::Percentile(percent),
            );
        }
        row_schema.add(
            "unfinished_rate",
            Statistic::Rate(Ratio::per_game(Signal::column(UNFINISHED))),
        );
        row_schema.add_family("win_rate", "wins", &won);
        row_schema.add(
            "seat_gap",
            Statistic::Gap(
                (0..players)
                    .map(|seat| Ratio::per_game(won(seat)))
                    .collect(),
            ),
        );
        row_schema
    }

    /// The number of columns in a row, including the extra ones that record the game's set-up.
    pub fn width(&self) -> usize {
        self.columns.len() + self.set_up_width
    }

    /// For each seat, the index of its strategy in `strategies`.
    pub fn seat_strategies(&self) -> Vec<u32> {
        let indexes = self
            .seats
            .iter()
            .filter_map(|name| self.strategies.iter().position(|known| known == name));
        indexes.map(|index| index as u32).collect()
    }

    /// The index of the column with this name.
    pub fn column_index(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    /// The index of each seat's column called `name`: for `points`, that of `seat1_points` and so
    /// on.
    pub fn seat_columns(&self, name: &str) -> Vec<usize> {
        (1..=self.seats.len())
            .filter_map(|seat| self.column_index(&format!("seat{seat}_{name}")))
            .collect()
    }

    pub fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    /// For each seat, a formula that is 1 if the seat won.
    pub fn wins_by_seat(&self) -> Vec<Signal> {
        let mut wins = Vec::new();
        for seat in 1..=self.seats.len() {
            let metric = self.metric(&format!("win_rate.seat{seat}"));
            let metric = metric.expect("every game measures each seat's wins");
            wins.push(metric.statistic.ratios()[0].count.clone());
        }
        wins
    }

    /// The names of the rates and scores that are measured for each player, such as `win_rate`.
    pub fn per_player_metric_names(&self) -> impl Iterator<Item = &str> + Clone {
        let rates = self.families.iter().map(|(family, _)| family);
        rates.chain(&self.scores).map(String::as_str)
    }

    /// The seats that `strategy` holds.
    pub fn seats_of<'a>(&'a self, strategy: &'a str) -> impl Iterator<Item = usize> + 'a {
        (0..self.seats.len()).filter(move |&seat| self.seats[seat] == strategy)
    }

    /// The names of the few metrics that sum up a game: its length, its gaps such as `seat_gap`,
    /// its overall rates and scores, and each strategy's win rate if several strategies play.
    pub fn headline_metric_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for metric in &self.metrics {
            let name = &metric.name;
            if name == "rounds"
                || metric.unit() == Unit::Gap
                || self.per_player_metric_names().any(|own| own == name)
            {
                names.push(name.clone());
            }
        }
        let win_rates = self
            .strategies
            .iter()
            .map(|name| format!("win_rate.{name}"));
        names.extend(win_rates.filter(|name| self.is_contested(name)));
        names
    }

    /// `fair_share`, unless the number of winners differs from game to game. Such a game measures
    /// its overall `win_rate`.
    pub fn known_fair_share(&self) -> Option<f64> {
        let is_known = self.seats.len() == 1 || self.metric("win_rate").is_none();
        is_known.then_some(self.fair_share)
    }

    /// Whether `metric` is the win rate of some of the players, and not of all of them.
    pub fn is_contested(&self, metric: &str) -> bool {
        let Some(owner) = metric.strip_prefix("win_rate.") else {
            return false;
        };
        self.seats_of(owner).count() < self.seats.len() && self.metric(metric).is_some()
    }

    pub fn add(&mut self, name: &str, statistic: Statistic) {
        self.add_as(name, name.into(), statistic);
    }

    /// Adds a metric called `name`. Its description is the one that the game's schema lists under
    /// `pattern`, such as `win_rate.seatN` for `win_rate.seat2`.
    pub fn add_as(&mut self, pattern: &str, name: String, statistic: Statistic) {
        let kind = self
            .schema
            .metric(pattern)
            .expect("the schema lists every metric");
        self.metrics.push(Metric {
            name,
            kind: kind.clone(),
            statistic,
        });
    }

    /// Adds the rate of `event` by seat and by strategy. `heading` names the rate in `run`'s
    /// tables.
    pub fn add_family(&mut self, family: &str, heading: &str, event: impl Fn(usize) -> Signal) {
        self.families.push((family.into(), heading.into()));
        self.add_by_player(family, |seats| {
            Statistic::Rate(Ratio::per_player(seats.iter().copied(), &event))
        });
    }

    /// Adds the mean of each seat's [wide](RowColumn::wide_pair) number `name`: over all players,
    /// by seat and by strategy.
    pub fn add_score(&mut self, name: &str) {
        let mut by_seat = Vec::new();
        for column in self.seat_columns(name) {
            let wide = self.columns[column].wide.expect("a score is a wide number");
            by_seat.push(Signal::wide(column, wide));
        }
        let mean = |seats: &[usize]| {
            let seats = seats.iter().copied();
            Statistic::Mean(Ratio::per_player(seats, |seat| by_seat[seat].clone()))
        };
        self.scores.push(name.into());
        self.add(name, mean(&Vec::from_iter(0..self.seats.len())));
        self.add_by_player(name, mean);
    }

    /// Adds `NAME.seatN` for each seat and `NAME.STRATEGY` for each strategy. `of_seats` gives the
    /// statistic of the players in some seats.
    fn add_by_player(&mut self, name: &str, of_seats: impl Fn(&[usize]) -> Statistic) {
        let pattern = format!("{name}.seatN");
        for seat in 0..self.seats.len() {
            self.add_as(
                &pattern,
                format!("{name}.seat{}", seat + 1),
                of_seats(&[seat]),
            );
        }
        let pattern = format!("{name}.STRATEGY");
        for strategy in self.strategies.clone() {
            let seats: Vec<usize> = self.seats_of(&strategy).collect();
            self.add_as(&pattern, format!("{name}.{strategy}"), of_seats(&seats));
        }
    }

    /// Adds to `details` the rates `placeP.seatN`: how often seat N finishes in rank P, where 1 is
    /// first. `column` gives the column that holds a seat's rank.
    pub fn add_places(&mut self, column: impl Fn(usize) -> usize) {
        let kind = Arc::new(MetricKind::new("placeP.seatN", ""));
        for seat in 0..self.seats.len() {
            for place in 1..=self.seats.len() as u32 {
                let rate =
                    Statistic::Rate(Ratio::per_game(Signal::column_equals(column(seat), place)));
                let name = format!("place{place}.seat{}", seat + 1);
                self.details.push(Metric {
                    name,
                    kind: kind.clone(),
                    statistic: rate,
                });
            }
        }
    }
}
