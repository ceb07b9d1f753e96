//! `run`: what happens at one table.

use super::runner::RowSink;
use super::{Runner, Sample, Sampler, explain, summary};
use super::{games_to_play, headed, judge, track_goals, unfinished_warning, unless_interrupted};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::games::{Figures, LogColumn};
use crate::scenario::{Checked, MAX_GAMES, Scenario};
use crate::stats::{Rows, Tally, Z95};

const USUAL_GAMES: u64 = 1_000_000;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct RunOptions {
    /// Play until the headline rates are known to within this, whatever the scenario's `games`.
    pub precision: Option<f64>,
    pub explain: bool,
}

/// Receives every game's row in game order: the first game's number, and a slice for each column.
pub(crate) type GameLog<'a> = dyn FnMut(u64, &[&[u32]]) -> Result<()> + Send + 'a;

/// A run whose input has all been checked.
pub(crate) struct Run {
    scenario: Scenario,
    checked: Checked,
    options: RunOptions,
    sampler: Sampler,
}

impl Run {
    pub fn prepare(scenario: &Scenario, options: RunOptions, runner: &Runner) -> Result<Self> {
        let finest = Z95 / 2.0 / (MAX_GAMES as f64).sqrt();
        if let Some(precision) = options.precision.filter(|precision| !(finest..=0.5).contains(precision)) {
            let message =
                format!("the precision is from 0.000001, which takes about 10^12 games, to 0.5, not {precision}");
            return Err(Error::input(message).help("it is a fraction: 0.001 is a tenth of a percentage point"));
        }
        let checked = scenario.resolve()?;
        let mut sampler = Sampler::new(&[&checked.table], scenario.seed, scenario.rotate, runner.engine)?;
        sampler.track_details();
        track_goals(&mut sampler, &scenario.goals)?;
        Ok(Self { scenario: scenario.clone(), checked, options, sampler })
    }

    /// The columns that a [`GameLog`] receives.
    pub fn log_columns(&self) -> Vec<LogColumn> {
        let layout = self.sampler.layout(0);
        let strategy = |seat: usize| LogColumn::words(&format!("seat{seat}_strategy"), &layout.strategies);
        layout.columns.iter().cloned().chain((1..=layout.seats.len()).map(strategy)).collect()
    }

    /// Plays the games. After Ctrl-C the document and the log hold the games from 0 that were finished.
    pub fn play(&self, runner: &Runner, log: Option<&mut GameLog<'_>>) -> Result<Document> {
        let mut tally = self.sampler.empty_tally();
        let mut sink = log.map(|log| self.in_game_order(log));
        let played =
            unless_interrupted(self.fill(runner, &mut tally, sink.as_mut().map(|sink| sink as &mut RowSink<'_>)))?;
        let sample = self.sampler.sample(&tally, 0);

        // The stored scenario names the games that were really played, so that it gives this result again.
        let mut scenario = self.scenario.clone();
        scenario.games = Some(sample.games().max(1));
        let mut document = summary::document(&self.sampler, &sample, &scenario);
        document.goals = scenario.goals.iter().map(|goal| judge(&sample, goal)).collect();
        document.warnings = self.checked.warnings.iter().cloned().chain(unfinished_warning(&sample)).collect();
        document.incomplete = played.is_none();
        if self.options.explain && !document.incomplete {
            match unless_interrupted(explain::section(runner, &self.sampler, &self.checked.table, tally.units))? {
                Some(section) => document.sections.push(section),
                None => document.incomplete = true,
            }
        }
        Ok(headed(document, "run", &scenario, sample.games()))
    }

    fn fill(&self, runner: &Runner, tally: &mut Tally, mut sink: Option<&mut RowSink<'_>>) -> Result<()> {
        let Some(precision) = self.options.precision else {
            let deals = self.sampler.deals_for(games_to_play(&self.scenario, &self.checked.table, USUAL_GAMES));
            runner.expect(self.sampler.games_in(deals));
            return runner.extend(&self.sampler, 0..deals, tally, sink);
        };
        // Fixed checkpoints keep the result independent of threads and timing.
        let checkpoints = std::iter::successors(Some(100u64), |&games| {
            (games < MAX_GAMES).then(|| (games + games / 8).min(MAX_GAMES))
        });
        for games in checkpoints {
            runner.extend(&self.sampler, tally.units..self.sampler.deals_for(games), tally, sink.as_deref_mut())?;
            let margin = widest_margin(&self.sampler.sample(tally, 0));
            if margin <= precision {
                break;
            }
            runner.expect((games as f64 * ((margin / precision).powi(2) - 1.0)).min(MAX_GAMES as f64) as u64);
        }
        Ok(())
    }

    /// Interleaves the seatings of each deal, and adds who sat where.
    fn in_game_order<'a>(&'a self, log: &'a mut GameLog<'_>) -> impl FnMut(u64, &[Rows]) -> Result<()> + Send + 'a {
        let strategies = &self.sampler.layout(0).strategies;
        let seatings = &self.sampler.variants[0].seatings;
        let sitting = |seat: usize| -> Vec<u32> {
            let index = |name: &String| strategies.iter().position(|strategy| strategy == name).unwrap_or(0) as u32;
            seatings.iter().map(|seating| index(&seating.layout().seats[seat])).collect()
        };
        let by_seat: Vec<Vec<u32>> = (0..self.sampler.layout(0).seats.len()).map(sitting).collect();
        move |first_deal, rows| {
            let deals = rows[0].len();
            let interleave = |column: usize| {
                (0..deals).flat_map(|deal| rows.iter().map(move |rows| rows.column(column)[deal])).collect()
            };
            let interleaved: Vec<Vec<u32>> =
                if rows.len() > 1 { (0..rows[0].columns().count()).map(interleave).collect() } else { Vec::new() };
            let names: Vec<Vec<u32>> = by_seat.iter().map(|names| names.repeat(deals)).collect();
            let mut columns: Vec<&[u32]> = if rows.len() > 1 {
                interleaved.iter().map(Vec::as_slice).collect()
            } else {
                rows[0].columns().collect()
            };
            columns.extend(names.iter().map(Vec::as_slice));
            log(self.sampler.games_in(first_deal), &columns)
        }
    }
}

/// Of the rates that `--precision` watches: each seat's wins, and the overall rate of each family.
fn widest_margin(sample: &Sample<'_>) -> f64 {
    let layout = sample.layout();
    let seats = (1..=layout.seats.len()).map(|seat| format!("win_rate.seat{seat}"));
    let overall = layout.families.iter().map(|(family, _)| (*family).to_owned());
    seats.chain(overall).map(|name| sample.get(&name).margin()).fold(0.0, f64::max)
}
