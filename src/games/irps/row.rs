//! The row that a game of irps leaves, and the metrics and tables that follow from it.

use super::cards::{Character, SHAPES};
use super::play::Game;
use super::rules::Rules;
use super::schema::SCHEMA;
use crate::document::{Axis, Block, Chart, Column, Mark, Plot, Section, Series, Table, Unit};
use crate::games::layout::Seating;
use crate::games::{Figures, Layout, LogColumn, Metric, ROUNDS, UNFINISHED, WINNER, members};
use crate::stats::{Ratio, Rows, Signal, Statistic};

/// The first of the four counts: duels, sidesteps, leaps and free steps.
pub(super) const COUNTS: usize = 3;
pub(super) const COMEBACK: usize = 7;
const PER_GAME: [&str; 5] = ["duels", "sidesteps", "leaps", "auto_advances", "comeback"];

/// The columns that each seat has.
#[derive(Clone, Copy)]
pub(super) enum Seat {
    Won,
    /// 1 for a winner; the others by how far they got, sharing a place when level.
    Place,
    Character,
    Shape,
    StartLane,
    /// One past the ace for a player who finished.
    Position,
}

impl Seat {
    #[inline(always)]
    pub fn of(self, seat: usize) -> usize {
        COMEBACK + 1 + 6 * seat + self as usize
    }
}

pub(super) fn write(game: &Game<'_>, rows: &mut Rows, row: usize) {
    let (rules, counts) = (&game.tables.rules, game.counts);
    let winner = members(game.winners).next();
    rows.set(ROUNDS, row, game.round);
    rows.set(WINNER, row, winner.map_or(0, |seat| seat as u32 + 1));
    rows.set(UNFINISHED, row, winner.is_none().into());
    for (column, count) in (COUNTS..).zip([counts.duels, counts.sidesteps, counts.leaps, counts.auto_advances]) {
        rows.set(column, row, count);
    }
    rows.set(COMEBACK, row, winner.is_some_and(|seat| game.first_on_ace != Some(rules.side(seat))).into());

    let won = |seat: usize| game.winners >> seat & 1 == 1;
    let position = |seat: usize| game.runners[seat].spot.position + 1 + usize::from(game.runners[seat].finished);
    let progress = |seat: usize| if won(seat) { usize::MAX } else { position(seat) };
    for (seat, runner) in game.runners[..rules.players].iter().enumerate() {
        let mut set = |column: Seat, value: usize| rows.set(column.of(seat), row, value as u32);
        set(Seat::Won, won(seat).into());
        set(Seat::Place, 1 + (0..rules.players).filter(|&other| progress(other) > progress(seat)).count());
        set(Seat::Character, runner.character.0.into());
        set(Seat::Shape, runner.character.shape());
        set(Seat::StartLane, runner.start + 1);
        set(Seat::Position, position(seat));
    }
}

pub(super) fn layout(rules: &Rules, seating: Seating) -> Layout {
    let per_seat = [
        LogColumn::number("won"),
        LogColumn::number("place"),
        LogColumn::words("character", Character::all()),
        LogColumn::words("shape", SHAPES),
        LogColumn::number("start_lane"),
        LogColumn::number("position"),
    ];
    let won = |seat| Signal::column(Seat::Won.of(seat));
    let mut layout = Layout::new(seating, SCHEMA.metrics, &PER_GAME, &per_seat, won);
    layout.fair_share = 1.0 / rules.sides as f64;

    let mut shape_rates = Vec::new();
    for (index, shape) in SHAPES.iter().enumerate() {
        let has_shape = |seat| Signal::is(Seat::Shape.of(seat), index as u32);
        let holders = Ratio::per_player(0..rules.players, has_shape);
        let rate = Ratio::new((0..rules.players).map(|seat| has_shape(seat) * won(seat)).sum(), holders.count.clone());
        layout.add_as("win_rate.shape.SHAPE", format!("win_rate.shape.{shape}"), Statistic::Rate(rate.clone()));
        layout.details.push(Metric::detail(format!("share.shape.{shape}"), Statistic::Rate(holders)));
        shape_rates.push(rate);
    }
    layout.add("character_gap", Statistic::Gap(shape_rates));
    for (column, name) in (COUNTS..COMEBACK).zip(PER_GAME) {
        layout.add(name, Statistic::Mean(Ratio::per_game(Signal::column(column))));
    }
    layout.add("comeback_rate", Statistic::Rate(Ratio::per_game(Signal::column(COMEBACK))));
    layout.add_places(|seat| Seat::Place.of(seat));
    layout
}

pub(super) fn sections(layout: &Layout, figures: &dyn Figures) -> Vec<Section> {
    let figure = |family: &str, shape: &str| figures.get(&format!("{family}.shape.{shape}"));
    let seen: Vec<&str> = SHAPES.into_iter().filter(|shape| figure("share", shape).value > 0.0).collect();
    let columns = vec![
        Column::plain("shape", "pips by suit"),
        Column::estimate("win_rate", "wins", Unit::Rate),
        Column::estimate("share", "share of players", Unit::Rate),
    ];
    let rows =
        seen.iter().map(|&shape| vec![shape.into(), figure("win_rate", shape).into(), figure("share", shape).into()]);
    let plot = Plot::Bars {
        categories: seen.iter().map(|shape| shape.replace('_', "+")).collect(),
        series: vec![Series::new("wins", seen.iter().map(|shape| figure("win_rate", shape)))],
    };
    let (x, y) = (Axis::plain("pips by suit"), Axis::new("games won", Unit::Rate));
    let chart =
        Chart::new("wins_by_character", "Which characters win?", x, y, plot).marked(Mark::fair(layout.fair_share));
    let table = Table::new("characters", "", columns).with_rows(rows);
    vec![Section::new("Characters", vec![Block::Table(table), Block::Chart(chart)])]
}

pub(super) fn remarks(figures: &dyn Figures) -> Vec<(&'static str, String)> {
    let rates = SHAPES.map(|shape| (shape.replace('_', "+"), figures.get(&format!("win_rate.shape.{shape}"))));
    let mut seen: Vec<_> = rates.into_iter().filter(|(_, rate)| !rate.value.is_nan()).collect();
    seen.sort_by(|(_, a), (_, b)| b.value.total_cmp(&a.value));
    match &seen[..] {
        [(best, most), .., (worst, least)] if figures.get("character_gap").low > 0.0 => {
            let [most, least] = [most, least].map(|rate| Unit::Rate.value(rate));
            vec![(
                "characters",
                format!("A character with pips of {best} wins {most} of its games, and one with {worst} wins {least}."),
            )]
        }
        _ => Vec::new(),
    }
}
