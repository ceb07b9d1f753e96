//! Plays each of many deals many times, with new dice.

use crate::error::Result;
use crate::games::Games;
use crate::report::lab::Lab;
use crate::scenario::Scenario;
use crate::stats::{Estimate, Rows, Z95};

const DEALS_AT_ONCE: u64 = 256;

/// A summary of each deal. `add` takes it, the repeat's number, the rows and the deal's row among them.
pub(super) fn replay_deals<T: Clone + Default + Send>(
    lab: &Lab<'_>,
    table: &Scenario,
    [deals, repeats]: [u64; 2],
    add: impl Fn(&mut T, u64, &Rows, usize) + Sync,
) -> Result<Vec<T>> {
    let (runner, resolved, seed) = (lab.runner, table.resolve()?.table, table.seed);
    let simulation = resolved.game.prepare(&resolved, 0, runner.engine)?;
    let play = |batch: usize| {
        let first = batch as u64 * DEALS_AT_ONCE;
        let deals = first..deals.min(first + DEALS_AT_ONCE);
        let (mut summaries, mut rows) = (vec![T::default(); deals.clone().count()], Rows::default());
        for repeat in 0..repeats {
            runner.stop.check()?;
            simulation.play(
                &Games { seed, deals: deals.clone(), per_deal: repeats, repeat },
                &mut rows,
                &runner.stop,
            )?;
            summaries.iter_mut().enumerate().for_each(|(row, summary)| add(summary, repeat, &rows, row));
            runner.note_played(summaries.len() as u64);
        }
        Ok(summaries)
    };
    Ok(runner.each(deals.div_ceil(DEALS_AT_ONCE) as usize, play).into_iter().collect::<Result<Vec<_>>>()?.concat())
}

/// Splits `games` into deals and an even number of repeats. Past a point, only the repeats grow.
pub(super) fn split(games: u64, most_deals: u64) -> [u64; 2] {
    let deals = (games.isqrt() * 4).min(games / 2).clamp(1, most_deals);
    [deals, (games / deals / 2).max(1) * 2]
}

/// The mean of independent values.
pub(super) fn mean(values: &[f64]) -> Estimate {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    let margin = Z95 * (squares / (count - 1.0) / count).sqrt();
    Estimate::new(mean, mean - margin, mean + margin)
}
