//! `run`: what happens at one table.

use super::runner::RowSink;
use super::source::{Counted, Effort, Part, widest_margin};
use super::{Runner, Sampler, Source, explain, summary};
use super::{games_to_play, headed, judge, track_goals, unfinished_warning, unless_interrupted};
use crate::document::Document;
use crate::error::Result;
use crate::games::LogColumn;
use crate::scenario::{Checked, Scenario};
use crate::stats::{Rows, Tally};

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
    effort: Effort,
    sampler: Sampler,
}

impl Run {
    pub fn prepare(scenario: &Scenario, options: RunOptions, runner: &Runner) -> Result<Self> {
        let checked = scenario.resolve()?;
        let effort = Effort::new(games_to_play(scenario, &checked.table, USUAL_GAMES), options.precision)?;
        let mut sampler = Sampler::new(&[&checked.table], scenario.seed, scenario.rotate, runner.engine)?;
        sampler.track_details();
        track_goals(&mut sampler, &scenario.goals)?;
        Ok(Self { scenario: scenario.clone(), checked, options, effort, sampler })
    }

    /// The columns that a [`GameLog`] receives.
    pub fn log_columns(&self) -> Vec<LogColumn> {
        let layout = self.sampler.layout(0);
        let strategy = |seat: usize| LogColumn::words(&format!("seat{seat}_strategy"), &layout.strategies);
        layout.columns.iter().cloned().chain((1..=layout.seats.len()).map(strategy)).collect()
    }

    /// Plays the games. After Ctrl-C the document and the log hold the games from 0 that were finished.
    pub fn play(&self, source: &dyn Source, log: Option<&mut GameLog<'_>>) -> Result<Document> {
        let (runner, Counted { tally, is_complete, .. }) = (source.runner(), self.count(source, log)?);
        let sample = self.sampler.sample(&tally, 0);

        // The stored scenario names the games that were really played, so that it gives this result again.
        let mut scenario = self.scenario.clone();
        scenario.games = Some(sample.games().max(1));
        let mut document = summary::document(&self.sampler, &sample, &scenario);
        document.goals = scenario.goals.iter().map(|goal| judge(&sample, goal)).collect();
        document.warnings = self.checked.warnings.iter().cloned().chain(unfinished_warning(&sample)).collect();
        document.incomplete = !is_complete;
        if self.options.explain && !document.incomplete {
            match unless_interrupted(explain::section(runner, &self.sampler, &self.checked.table, tally.units))? {
                Some(section) => document.sections.push(section),
                None => document.incomplete = true,
            }
        }
        Ok(headed(document, "run", &scenario, sample.games()))
    }

    pub(super) fn count(&self, source: &dyn Source, log: Option<&mut GameLog<'_>>) -> Result<Counted> {
        if let Effort::Games(games) = self.effort {
            source.expect(self.sampler.games_in(self.sampler.deals_for(games)));
        }
        let part = Part { number: 0, sampler: &self.sampler };
        let margin = |tally: &Tally| widest_margin(&self.sampler.sample(tally, 0));
        let mut sink = log.map(|log| self.in_game_order(log));
        self.effort.spend(source, part, margin, sink.as_mut().map(|sink| sink as &mut RowSink<'_>))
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
