//! A lone player's exact expected turns, beside the simulated ones.

use crate::games::irps::board::LANES;
use crate::games::irps::rules::Rules;
use crate::games::irps::state::IrpsState;
use crate::games::irps::tables::Tables;
use crate::model::{ROUNDS, UNFINISHED};
use crate::random::GameId;
use crate::report::prelude::*;

const MOST_DEALS: u64 = 400;

pub(super) fn block(context: &Context<'_>) -> Result<Option<Block>> {
    // The solver leaves out opening dice.
    let alone = changed(&context.table_of("planner")?, [("teams", "none"), ("opening_dice", "0")])
        .and_then(|table| resized(&table, 1));
    let Some(table) = alone else { return Ok(None) };
    let size @ [deals, repeats] =
        deals_and_repeats(context.runner.affordable(context.runner.games(Effort::Full), &[&table])?);
    let add = |(rounds, unfinished): &mut (u64, u32), _, rows: &Rows, row: usize| {
        *rounds += u64::from(rows.get(ROUNDS, row));
        *unfinished |= rows.get(UNFINISHED, row);
    };
    let (runner, seed) = (&context.runner.base, table.seed);
    let played = runner.repeat_deals(&table, size, add)?;
    let game = Tables::new(Rules::new(&table.resolve()?.table.rules, 1, &mut Vec::new())?);
    let solve = |deal: usize| {
        let dealt = IrpsState::new(&game, GameId { seed, deal: deal as u64, game: deal as u64 });
        let solution = dealt.solve(0);
        let planned = (0..LANES).map(|lane| solution.turns(dealt.start_card(0, lane)));
        let straight = (0..LANES).map(|lane| dealt.straight_turns(0, lane)).fold(f64::INFINITY, f64::min);
        [planned.clone().fold(f64::INFINITY, f64::min), planned.fold(0.0, f64::max), straight]
    };
    let exact: Vec<[f64; 3]> = runner.each(deals as usize, solve);
    if played.iter().any(|(_, unfinished)| *unfinished > 0) || exact.iter().any(|turns| !turns[0].is_finite()) {
        let text = "A lone player does not always finish, so exact turns cannot be set beside simulated ones.";
        return Ok(Some(Block::Text(text.into())));
    }

    let average = |case: usize| exact.iter().map(|turns| turns[case]).sum::<f64>() / deals as f64;
    // Only the dice make the two differ, so the interval comes from each deal's own difference.
    let errors = played.iter().zip(&exact).map(|((rounds, _), turns)| *rounds as f64 / repeats as f64 - turns[0]);
    let simulated = mean_of(errors).rescaled(1.0, average(0));
    let columns = vec![
        Column::plain("play", "a lone player who"),
        Column::exact("exact", "exact", Unit::Number),
        Column::number("simulated", "simulated"),
    ];
    let exact_cell = |case| Cell::Number(average(case));
    let rows = [
        vec!["starts in the best lane and plays perfectly".into(), exact_cell(0), simulated.into()],
        vec!["starts in the worst lane and plays perfectly".into(), exact_cell(1), Cell::Empty],
        vec!["starts in the best lane for going straight, and does".into(), exact_cell(2), Cell::Empty],
    ];
    let title = format!("Turns to finish, on average over the first {}", counted(deals, "deal"));
    Ok(Some(Block::Table(Table::new("alone", title, columns).with_rows(rows))))
}

/// Past [`MOST_DEALS`], only the repeats grow.
fn deals_and_repeats(games: u64) -> [u64; 2] {
    let deals = (games.isqrt() * 4).min(games / 2).clamp(1, MOST_DEALS);
    [deals, (games / deals).max(2)]
}
