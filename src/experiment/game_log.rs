//! Turns the rows of a run into the columns of its log, with one entry for each game, in order.

use std::iter::repeat_n;

use crate::engine::Design;
use crate::error::Result;
use crate::model::{RowColumn, SetUpColumn, Simulation};
use crate::stats::Rows;

/// A callback that receives a batch of games for the log. Its arguments are the number of the
/// batch's first game, and a slice of values for each of the log's columns.
pub(super) type GameLog<'a> = dyn FnMut(u64, &[&[u32]]) -> Result<()> + Send + 'a;

/// The columns of the game log, in order: the columns of the game's rows, the strategy in each
/// seat, and the values that describe each game's set-up.
pub(super) fn columns(simulation: &dyn Simulation) -> Vec<RowColumn> {
    let row_schema = simulation.row_schema();
    let mut columns = row_schema.columns.clone();
    for seat in 1..=row_schema.seats.len() {
        columns.push(RowColumn::words(
            &format!("seat{seat}_strategy"),
            &row_schema.strategies,
        ));
    }
    columns.extend(
        simulation
            .set_up_columns()
            .into_iter()
            .map(|set_up| set_up.column),
    );
    columns
}

/// Passes the games of a batch of deals to `log`. `by_seating` holds one set of rows for each
/// rotation of the seats.
pub(super) fn append(
    log: &mut GameLog<'_>,
    design: &Design,
    set_up_columns: &[SetUpColumn],
    first_deal: u64,
    by_seating: &[Rows],
) -> Result<()> {
    let row_schema = design.row_schema(0);
    let seatings = design.seatings();
    let deals = by_seating[0].len();
    let mut columns: Vec<Vec<u32>> = (0..row_schema.columns.len())
        .map(|index| column_in_game_order(by_seating, index))
        .collect();
    for seat in 0..row_schema.seats.len() {
        let in_one_deal: Vec<u32> = seatings
            .iter()
            .map(|seating| seating.row_schema().seat_strategies()[seat])
            .collect();
        columns.push(in_one_deal.repeat(deals));
    }
    for set_up in set_up_columns {
        if let Some(index) = set_up.source {
            columns.push(column_in_game_order(by_seating, index));
            continue;
        }
        // The rows have no column for this set-up value, because it follows from the deal's number:
        // deal N uses the column's label N, cycling through the labels.
        let words = set_up.column.labels.as_ref().map_or(1, Vec::len) as u64;
        let by_deal = (first_deal..).take(deals).map(|deal| (deal % words) as u32);
        columns.push(
            by_deal
                .flat_map(|word| repeat_n(word, by_seating.len()))
                .collect(),
        );
    }
    let slices: Vec<&[u32]> = columns.iter().map(Vec::as_slice).collect();
    log(design.games_in(first_deal), &slices)
}

/// One column's values in the order of the games: all the seatings of a deal, then the next deal.
fn column_in_game_order(by_seating: &[Rows], column: usize) -> Vec<u32> {
    if let [only] = by_seating {
        return only.column(column);
    }
    let mut values = Vec::with_capacity(by_seating[0].len() * by_seating.len());
    for deal in 0..by_seating[0].len() {
        values.extend(by_seating.iter().map(|rows| rows.get(column, deal)));
    }
    values
}
