//! The parts of a one-table run's document that are the same for every game: seats, strategies,
//! game lengths, and example games to replay.

use super::command_line::{CommandLine, ROTATE_FLAG};
use crate::document::{Axis, Block, Cell, Chart, Column, Mark, Plot, Section, Series, Table, Tone};
use crate::engine::Sample;
use crate::model::{Estimates, Remark, Simulation, SizedRemark};
use crate::scenario::Scenario;
use crate::stats::{Estimate, Unit};

/// The most bars in the histogram of game lengths. More would be too thin to read.
const MOST_BARS: usize = 60;
/// The fewest games for which a run remarks on game length. The remark says how long "eight in ten"
/// games last, which fewer than ten games cannot show.
const FEWEST_GAMES_FOR_LENGTH_REMARK: u64 = 10;

/// A seat or a strategy, as one line of a table of rates.
struct PlayerRatesRow {
    /// The last part of the names of this player's metrics, such as `seat1` in `win_rate.seat1`.
    suffix: String,
    chart_label: String,
    first_cells: Vec<Cell>,
}

/// The remarks about one table: clear gaps in win rate between seats and between strategies, the
/// game's own remarks, and how long a game lasts. The largest gap comes first.
pub(super) fn remarks(
    sample: &Sample<'_>,
    simulation: &dyn Simulation,
    is_rotated: bool,
) -> Vec<Remark> {
    let mut remarks = Vec::from_iter(seat_remark(sample, is_rotated));
    remarks.extend(strategy_remark(sample, is_rotated));
    remarks.extend(simulation.remarks(sample));
    remarks.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let by_size = remarks.into_iter().map(|(_, remark)| remark);
    by_size.chain(length_remark(sample)).collect()
}

fn win_rate_of(sample: &Sample<'_>, player: &str) -> Estimate {
    sample.get(&format!("win_rate.{player}"))
}

fn seat_remark(sample: &Sample<'_>, is_rotated: bool) -> Option<SizedRemark> {
    let row_schema = sample.row_schema();
    // If different strategies keep fixed seats, a gap between the seats' win rates may be due to
    // the strategies, so no remark is made about the seats.
    let is_about_seats = is_rotated || row_schema.strategies.len() == 1;
    let seats = (1..=row_schema.seats.len())
        .map(|seat| (seat, win_rate_of(sample, &format!("seat{seat}"))));
    let (best, most) = seats
        .clone()
        .rev()
        .max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
    let (worst, least) = seats.min_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
    let [most, least] = [most, least].map(|rate| Unit::Rate.format_value(&rate));
    let text = format!("Seat {best} wins {most} of games and seat {worst} wins {least}.");
    let gap = sample.get("seat_gap");
    (is_about_seats && gap.low > 0.0).then_some((gap.value, ("seats", text)))
}

fn strategy_remark(sample: &Sample<'_>, is_rotated: bool) -> Option<SizedRemark> {
    let mut ranked = Vec::from_iter(
        sample
            .row_schema()
            .strategies
            .iter()
            .map(|name| (name, win_rate_of(sample, name))),
    );
    ranked.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    let (best, most) = ranked.first()?;
    let (worst, least) = ranked.last()?;
    let is_clear = most.low > least.high;
    let gap = most.value - least.value;
    let [most, least] = [most, least].map(|rate| Unit::Rate.format_value(rate));
    let mut text = format!("`{best}` wins {most} of its games and `{worst}` wins {least}");
    if !is_rotated {
        text += &format!(", in these seats (`{ROTATE_FLAG}` evens out the seats)");
    }
    is_clear.then_some((gap, ("strategies", text + ".")))
}

fn length_remark(sample: &Sample<'_>) -> Option<Remark> {
    let [short, long] =
        ["rounds.p10", "rounds.p90"].map(|name| Unit::Whole.format_value(&sample.get(name)));
    let mean = Unit::Number.format_value(&sample.get("rounds"));
    let rounds = if mean == "1" { "round" } else { "rounds" };
    let text = if has_one_length(sample) {
        format!("Every game lasts {mean} {rounds}.")
    } else {
        format!(
            "A game lasts {mean} {rounds} on average; eight in ten last from {short} to {long}."
        )
    };
    // A game file that never calls `rounds()` has no length.
    let has_rounds = sample.get("rounds").value != 0.0;
    let is_known = sample.games() >= FEWEST_GAMES_FOR_LENGTH_REMARK && has_rounds;
    is_known.then_some(("length", text))
}

/// Whether all the games lasted the same number of rounds.
pub(super) fn has_one_length(sample: &Sample<'_>) -> bool {
    sample.lengths().iter().filter(|&&games| games > 0).count() == 1
}

pub(super) fn seats_section(sample: &Sample<'_>, is_rotated: bool) -> Section {
    let row_schema = sample.row_schema();
    let columns = vec![
        Column::named("seat"),
        Column::named("place"),
        Column::rate("rate", "games"),
    ];
    let mut places = Table::new("places", "", columns);
    let mut players = Vec::new();
    for (seat, strategy) in (1_usize..).zip(&row_schema.seats) {
        let strategy = if is_rotated && row_schema.strategies.len() > 1 {
            "each in turn"
        } else {
            strategy
        };
        let first_cells = vec![seat.into(), strategy.into()];
        players.push(PlayerRatesRow {
            suffix: format!("seat{seat}"),
            chart_label: seat.to_string(),
            first_cells,
        });
        for place in 1..=row_schema.seats.len() {
            let rate = sample.get(&format!("place{place}.seat{seat}"));
            places
                .rows
                .push(vec![seat.into(), place.into(), rate.into()]);
        }
    }
    let table = Table::new(
        "seats",
        "",
        vec![Column::named("seat"), Column::named("strategy")],
    );
    let mut blocks = rates_by_player(sample, "seat", table, &players);
    // A game file names its winners, and gives the other players no places.
    let mut details = row_schema.details.iter();
    if details.any(|metric| metric.name == "place1.seat1") {
        blocks.push(Block::Data(places));
    }
    Section::new("Seats", blocks)
}

pub(super) fn strategies_section(sample: &Sample<'_>) -> Section {
    let row_schema = sample.row_schema();
    let mut players = Vec::new();
    for name in &row_schema.strategies {
        let first_cells = vec![
            name.as_str().into(),
            row_schema.seats_of(name).count().into(),
        ];
        players.push(PlayerRatesRow {
            suffix: name.clone(),
            chart_label: name.clone(),
            first_cells,
        });
    }
    let table = Table::new(
        "strategies",
        "",
        vec![Column::named("strategy"), Column::named("seats")],
    );
    Section::new(
        "Strategies",
        rates_by_player(sample, "strategy", table, &players),
    )
}

/// Fills `table` with the players, and gives it a column for each rate that a player has, such as
/// wins and deaths. A chart follows for each of those rates that is not 0 throughout.
fn rates_by_player(
    sample: &Sample<'_>,
    noun: &str,
    mut table: Table,
    players: &[PlayerRatesRow],
) -> Vec<Block> {
    let seats = sample.row_schema().seats.len();
    table.rows = players
        .iter()
        .map(|player| player.first_cells.clone())
        .collect();
    let mut charts = Vec::new();
    for (family, heading) in &sample.row_schema().families {
        let heading = heading.to_string();
        let rates: Vec<Estimate> = players
            .iter()
            .map(|player| sample.get(&format!("{family}.{}", player.suffix)))
            .collect();
        table
            .columns
            .push(Column::rate(family.to_string(), &heading));
        for (row, &rate) in table.rows.iter_mut().zip(&rates) {
            row.push(rate.into());
        }
        let total: f64 = (1..=seats)
            .map(|seat| sample.get(&format!("{family}.seat{seat}")).value)
            .sum();
        if total > 0.0 {
            // The rate's column heading becomes the verb of the chart's title: "wins" gives "Which
            // seat wins?", and a participle such as "eaten" gives "Which seat is eaten?".
            let verb = if heading.ends_with('s') {
                heading.clone()
            } else {
                format!("is {heading}")
            };
            let plot = Plot::bars(
                players.iter().map(|player| &player.chart_label),
                vec![Series::new(heading, rates)],
            );
            let name = format!("{family}_by_{noun}");
            let title = format!("Which {noun} {verb}?");
            let chart = Chart::new(
                name,
                title,
                Axis::plain(noun),
                Axis::rate("share of games"),
                plot,
            );
            charts.push(Block::Chart(chart.marked(Mark::fair(total / seats as f64))));
        }
    }
    [vec![Block::Table(table)], charts].concat()
}

pub(super) fn lengths_section(sample: &Sample<'_>) -> Section {
    let columns = vec![
        Column::plain("share", "this share of games"),
        Column::estimate("rounds", "is over by round", Unit::Whole),
    ];
    let mut percentiles = Table::new("percentiles", "", columns);
    for percent in [10, 50, 90, 99] {
        percentiles.rows.push(vec![
            format!("{percent}%").into(),
            sample.get(&format!("rounds.p{percent}")).into(),
        ]);
    }
    let columns = vec![
        Column::named("rounds"),
        Column::named("games"),
        Column::rate("share", "share"),
    ];
    let mut lengths = Table::new("lengths", "", columns);
    for (rounds, &games) in sample.lengths().iter().enumerate() {
        if games > 0 {
            lengths.rows.push(vec![
                rounds.into(),
                games.into(),
                sample.share(rounds..rounds + 1).into(),
            ]);
        }
    }
    let chart = length_chart(sample, None);
    Section::new(
        "Length",
        vec![
            Block::Table(percentiles),
            Block::Data(lengths),
            Block::Chart(chart),
        ],
    )
}

/// A histogram of game lengths in rounds. It leaves out the longest 0.1% of the games.
pub(crate) fn length_chart(sample: &Sample<'_>, tone: Option<Tone>) -> Chart {
    let games_by_length = sample.lengths();
    let first = games_by_length
        .iter()
        .position(|&games| games > 0)
        .unwrap_or(0);
    let mut longer_games = sample.games();
    let mut end = 0;
    for games in games_by_length {
        longer_games -= games;
        end += 1;
        if longer_games <= sample.games() / 1000 {
            break;
        }
    }
    let width = (end - first).div_ceil(MOST_BARS).max(1);
    let values = (first..end)
        .step_by(width)
        .map(|shortest| sample.share(shortest..shortest + width))
        .collect();
    let plot = Plot::Histogram {
        first: first as u32,
        width: width as u32,
        values,
        tone,
    };
    Chart::new(
        "length",
        "How long does a game last?",
        Axis::plain("rounds"),
        Axis::rate("share of games"),
        plot,
    )
    .marked(Mark::At {
        label: "average".into(),
        x: sample.get("rounds").value,
    })
}

pub(super) fn examples_section(sample: &Sample<'_>, scenario: &Scenario) -> Section {
    let mut blocks = vec![Block::Table(examples_table(sample))];
    if let Some(&(_, game)) = sample.examples().first() {
        blocks.push(Block::Command(
            CommandLine::replay(scenario, game).to_string(),
        ));
    }
    Section::new("Games to replay", blocks)
}

pub(crate) fn examples_table(sample: &Sample<'_>) -> Table {
    Table::new(
        "examples",
        "",
        vec![Column::named("example"), Column::named("game")],
    )
    .with_rows(
        sample
            .examples()
            .into_iter()
            .map(|(name, game)| vec![name.into(), game.into()]),
    )
}
