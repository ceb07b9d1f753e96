//! The row that a game of irps leaves, and the metrics and tables that follow from it.

use super::board::{LANES, Spot};
use super::cards::{Character, SHAPES};
use super::rules::Rules;
use super::state::IrpsState;
use crate::games::prelude::*;

/// The first of the four counts: duels, sidesteps, leaps and free steps.
pub(super) const COUNTS: usize = 3;
pub(super) const COMEBACK: usize = 7;
const PER_GAME: [&str; 5] = ["duels", "sidesteps", "leaps", "auto_advances", "comeback"];

/// The columns that each seat has.
#[derive(Clone, Copy)]
pub(super) enum SeatColumn {
    Won,
    /// 1 for a winner; the others by how far they got, sharing a place when level.
    Place,
    Character,
    Shape,
    StartLane,
    /// One past the ace for a player who finished.
    Position,
}

impl SeatColumn {
    #[inline(always)]
    pub fn of(self, seat: usize) -> usize {
        COMEBACK + 1 + 6 * seat + self as usize
    }
}

/// The column of a card of the board. These come after the last seat's.
#[inline(always)]
pub(super) fn card_column(players: usize, spot: Spot) -> usize {
    SeatColumn::Won.of(players) + spot.position * LANES + spot.lane
}

/// Every card's place, lane by lane.
pub(super) fn spots(rules: &Rules) -> impl Iterator<Item = Spot> {
    (0..LANES).flat_map(|lane| (0..=rules.ace).map(move |position| Spot { lane, position }))
}

pub(super) fn write(game: &IrpsState<'_>, rows: &mut Rows, row: usize) {
    let (rules, counts) = (&game.tables.rules, game.counts);
    let winner = members(game.winners).next();
    write_ending(rows, row, game.round, game.winners, winner.is_none());
    for (column, count) in (COUNTS..).zip([
        counts.duels,
        counts.sidesteps,
        counts.leaps,
        counts.auto_advances,
    ]) {
        rows.set(column, row, count);
    }
    rows.set(
        COMEBACK,
        row,
        winner
            .is_some_and(|seat| game.first_on_ace != Some(rules.side(seat)))
            .into(),
    );

    let won = |seat: usize| game.winners >> seat & 1 == 1;
    let position =
        |seat: usize| game.racers[seat].spot.position + 1 + usize::from(game.racers[seat].finished);
    let progress = |seat: usize| {
        if won(seat) {
            usize::MAX
        } else {
            position(seat)
        }
    };
    for (seat, racer) in game.racers[..rules.players].iter().enumerate() {
        let mut set =
            |column: SeatColumn, value: usize| rows.set(column.of(seat), row, value as u32);
        set(SeatColumn::Won, won(seat).into());
        set(
            SeatColumn::Place,
            1 + (0..rules.players)
                .filter(|&other| progress(other) > progress(seat))
                .count(),
        );
        set(SeatColumn::Character, racer.character.0.into());
        set(SeatColumn::Shape, racer.character.shape());
        set(SeatColumn::StartLane, racer.start + 1);
        set(SeatColumn::Position, position(seat));
    }
    if rows.is_wanted(card_column(rules.players, Spot::default())) {
        spots(rules).for_each(|spot| {
            rows.set(
                card_column(rules.players, spot),
                row,
                game.board.card(spot).0.into(),
            )
        });
    }
}

pub(super) fn row_schema(rules: &Rules, seating: Seating) -> RowSchema {
    let per_seat = [
        RowColumn::number("won"),
        RowColumn::number("place"),
        RowColumn::words("character", Character::all()),
        RowColumn::words("shape", SHAPES),
        RowColumn::number("start_lane"),
        RowColumn::number("position"),
    ];
    let won = |seat| Signal::column(SeatColumn::Won.of(seat));
    let mut row_schema = RowSchema::new(seating, &PER_GAME, &per_seat, won);
    (row_schema.fair_share, row_schema.set_up_width) =
        (1.0 / rules.sides as f64, spots(rules).count());

    let mut rates = Vec::new();
    for (index, shape) in SHAPES.iter().enumerate() {
        let has_shape = |seat| Signal::column_equals(SeatColumn::Shape.of(seat), index as u32);
        let holders = Ratio::per_player(0..rules.players, has_shape);
        let rate = Ratio::new(
            (0..rules.players)
                .map(|seat| has_shape(seat) * won(seat))
                .sum(),
            holders.count.clone(),
        );
        row_schema.add_as(
            "win_rate.shape.SHAPE",
            format!("win_rate.shape.{shape}"),
            Statistic::Rate(rate.clone()),
        );
        let share = Metric::undescribed(
            "share.shape.SHAPE",
            format!("share.shape.{shape}"),
            Statistic::Rate(holders),
        );
        row_schema.details.push(share);
        rates.push(rate);
    }
    row_schema.add("character_gap", Statistic::Gap(rates));
    for (column, name) in (COUNTS..COMEBACK).zip(PER_GAME) {
        row_schema.add(
            name,
            Statistic::Mean(Ratio::per_game(Signal::column(column))),
        );
    }
    row_schema.add(
        "comeback_rate",
        Statistic::Rate(Ratio::per_game(Signal::column(COMEBACK))),
    );
    row_schema.add_places(|seat| SeatColumn::Place.of(seat));
    row_schema
}

/// The shapes that were drawn, each with its win rate and its share of the players.
pub(super) fn shape_rates(estimates: &dyn Estimates) -> Vec<(&'static str, Estimate, Estimate)> {
    let get = |family: &str, shape: &str| estimates.get(&format!("{family}.shape.{shape}"));
    let of_shape = |shape| (shape, get("win_rate", shape), get("share", shape));
    SHAPES
        .into_iter()
        .map(of_shape)
        .filter(|(_, _, share)| share.value > 0.0)
        .collect()
}

pub(super) fn sections(row_schema: &RowSchema, estimates: &dyn Estimates) -> Vec<Section> {
    let seen = shape_rates(estimates);
    let columns = vec![
        Column::plain("shape", "pips by suit"),
        Column::rate("win_rate", "wins"),
        Column::rate("share", "share of players"),
    ];
    let rows = seen
        .iter()
        .map(|&(shape, wins, share)| vec![shape.into(), wins.into(), share.into()]);
    let wins = Series::new("wins", seen.iter().map(|&(_, wins, _)| wins));
    let plot = Plot::bars(
        seen.iter().map(|(shape, ..)| shape.replace('_', "+")),
        vec![wins],
    );
    let (x, y) = (Axis::plain("pips by suit"), Axis::rate("games won"));
    let chart = Chart::new("wins_by_character", "Which characters win?", x, y, plot)
        .marked(Mark::fair(row_schema.fair_share));
    let table = Table::new("characters", "", columns).with_rows(rows);
    vec![Section::new(
        "Characters",
        vec![Block::Table(table), Block::Chart(chart)],
    )]
}

pub(super) fn remarks(estimates: &dyn Estimates) -> Vec<SizedRemark> {
    let mut seen = shape_rates(estimates);
    seen.sort_by(|(_, a, _), (_, b, _)| b.value.total_cmp(&a.value));
    let [(best, most, _), .., (worst, least, _)] = seen[..] else {
        return Vec::new();
    };
    let [best, worst] = [best, worst].map(|shape| shape.replace('_', "+"));
    let [most, least] = [most, least].map(|rate| Unit::Rate.format_value(&rate));
    let text = format!(
        "A character with pips of {best} wins {most} of its games, and one with {worst} wins \
         {least}."
    );
    let gap = estimates.get("character_gap");
    if gap.low > 0.0 {
        vec![(gap.value, ("characters", text))]
    } else {
        Vec::new()
    }
}
