//! A lone player's exact expected turns, beside the simulated ones.

use super::repeats::{mean, replay_deals, split};
use super::resized;
use crate::document::{Block, Cell, Column, Table, Unit};
use crate::error::Result;
use crate::experiment::counted;
use crate::games::{ROUNDS, UNFINISHED};
use crate::random::GameId;
use crate::report::study::{Study, changed};
use crate::report::words::rescaled;
use crate::stats::Rows;

const MOST_DEALS: u64 = 400;

pub(super) fn blocks(study: &Study<'_>) -> Result<Vec<Block>> {
    let alone = changed(&study.table_of("planner")?, &[("teams", "none")]).and_then(|table| resized(&table, 1));
    let Some(table) = alone else { return Ok(Vec::new()) };
    let size @ [deals, repeats] = split(study.lab.games(80_000, &[&table], 1)?, MOST_DEALS);
    let add = |(rounds, unfinished): &mut (u64, u32), _, rows: &Rows, row: usize| {
        *rounds += u64::from(rows.column(ROUNDS)[row]);
        *unfinished |= rows.column(UNFINISHED)[row];
    };
    let played = replay_deals(study.lab, &table, size, add)?;

    let (runner, resolved, seed) = (study.lab.runner, table.resolve()?.table, table.seed);
    let solve = |deal: usize| {
        runner.stop.check()?;
        let solved = resolved.game.solve(&resolved, 0, GameId { seed, deal: deal as u64, game: deal as u64 })?;
        let lanes = |family: &str| -> Vec<f64> {
            let figures = solved.metrics.iter().filter(|figure| figure.name.starts_with(family));
            figures.map(|figure| figure.estimate.value).collect()
        };
        let (planned, straight) = (lanes("turns."), lanes("straight_turns."));
        let least = |turns: &[f64]| turns.iter().copied().fold(f64::INFINITY, f64::min);
        Ok([least(&planned), planned.iter().copied().fold(0.0, f64::max), least(&straight)])
    };
    let exact: Vec<[f64; 3]> = runner.each(deals as usize, solve).into_iter().collect::<Result<_>>()?;
    if played.iter().any(|(_, unfinished)| *unfinished > 0) || exact.iter().any(|turns| !turns[0].is_finite()) {
        return Ok(vec![Block::Text(
            "A lone player does not always finish, so exact turns cannot be set beside simulated ones.".into(),
        )]);
    }

    let average = |case: usize| exact.iter().map(|turns| turns[case]).sum::<f64>() / deals as f64;
    // Only the dice make the two differ, so the interval comes from each deal's own difference.
    let errors: Vec<f64> =
        played.iter().zip(&exact).map(|((rounds, _), turns)| *rounds as f64 / repeats as f64 - turns[0]).collect();
    let simulated = rescaled(mean(&errors), 1.0, average(0));
    let columns = vec![
        Column::plain("play", "a lone player who"),
        Column::exact("exact", "exact", Unit::Number),
        Column::estimate("simulated", "simulated", Unit::Number),
    ];
    let exact_cell = |case| Cell::Number(average(case));
    let rows = [
        vec!["starts in the best lane and plays perfectly".into(), exact_cell(0), simulated.into()],
        vec!["starts in the worst lane and plays perfectly".into(), exact_cell(1), Cell::Empty],
        vec!["starts in the best lane for going straight, and does".into(), exact_cell(2), Cell::Empty],
    ];
    let title = format!("Turns to finish, on average over the first {}", counted(deals, "deal"));
    Ok(vec![Block::Table(Table::new("alone", title, columns).with_rows(rows))])
}
