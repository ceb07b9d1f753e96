//! The games that try other values: one newcomer has them, and the rest of the table does not.

use super::learner::{Learner, ParamValues};
use crate::engine::{Design, Part, Runner, Scope};
use crate::error::Result;
use crate::model::{Estimates, Player, TableConfig};
use crate::search::weighted_mean;
use crate::stats::{Estimate, Tally};
use crate::study::effort::nth_seed;
use crate::study::measure::NEWCOMER;

/// The most games that a step of a training may play at each table, and their seed.
#[derive(Clone, Copy)]
pub(crate) struct SeededGames {
    pub games: u64,
    pub seed: u64,
}

impl SeededGames {
    /// Some games for a step within this one. Each purpose and number has a seed of its own.
    pub fn step(self, purpose: &str, number: usize, games: u64) -> Self {
        Self {
            games,
            seed: nth_seed(self.seed, purpose, number as u64),
        }
    }
}

impl Learner {
    /// Seats each of `newcomers` at `table`, in every seat in turn, on the same deals. The design
    /// has a variant for each, and tracks the newcomer's aim.
    pub fn newcomer_design(
        &self,
        table: &TableConfig,
        newcomers: &[Player],
        seed: u64,
        runner: &Runner,
    ) -> Result<Design> {
        let tables: Vec<TableConfig> = newcomers
            .iter()
            .map(|one| self.seat_at(table, one))
            .collect();
        self.tracking_aim(Design::new(&tables, seed, true, runner.engine)?, 0)
    }

    /// What each of `candidates` gains over the first, among opponents who have the first one's
    /// values. All play the same deals.
    pub(super) fn gains(
        &self,
        candidates: &[ParamValues],
        each: SeededGames,
        runner: &Runner,
    ) -> Result<Vec<Estimate>> {
        let table = self.opponents(&candidates[0])?;
        let players: Vec<Player> = candidates
            .iter()
            .map(|values| self.player(values))
            .collect();
        let design = self.newcomer_design(&table, &players, each.seed, runner)?;
        let tally = count(&design, each.games, runner)?;
        let mut gains = vec![Estimate::exact(0.0)];
        for sample in design.samples(&tally).skip(1) {
            gains.push(self.aim.gain(sample.change(&self.aim.metric())));
        }
        Ok(gains)
    }

    fn seat_at(&self, table: &TableConfig, newcomer: &Player) -> TableConfig {
        let mut table = table.clone();
        table.players[self.seat] = Player {
            name: NEWCOMER.into(),
            ..newcomer.clone()
        };
        table
    }

    /// Has `design` track the newcomer's aim and nothing else, which lets its games end sooner.
    fn tracking_aim(&self, mut design: Design, rotation: usize) -> Result<Design> {
        design.only_wins_of = self
            .aims_to_win()
            .then_some((self.seat + rotation) % self.players());
        design.track(&self.aim.metric())?;
        Ok(design)
    }
}

/// The aim that each of `candidates` reaches among opponents who have `values`, as the mean over
/// the learners' tables. All play the same deals. With a `rotation` they take only that seat, and
/// otherwise every seat in turn.
pub(crate) fn mean_aims(
    learners: &[Learner],
    values: &[f64],
    candidates: &[ParamValues],
    rotation: Option<usize>,
    each: SeededGames,
    runner: &Runner,
) -> Result<Vec<Estimate>> {
    mean_over_tables(learners, runner, |learner, runner| {
        let table = learner.opponents(values)?;
        let aims = runner.each(candidates.len(), |index| {
            let newcomer = learner.player(&candidates[index]);
            let mut design = match rotation.map(|rotation| rotation % learner.players()) {
                None => learner.newcomer_design(&table, &[newcomer], each.seed, runner)?,
                Some(rotation) => {
                    let table = learner.seat_at(&table, &newcomer);
                    let design = Design::of_seating(&table, rotation, each.seed, runner.engine)?;
                    learner.tracking_aim(design, rotation)?
                }
            };
            design.side_by_side = candidates.len();
            let tally = count(&design, each.games, &runner.within(Scope::Candidate(index)))?;
            Ok(design.sample(&tally, 0).get(&learner.aim.metric()))
        });
        aims.into_iter().collect()
    })
}

/// The mean of what `measure` gives at each learner's table. The intervals are joined as if the
/// tables shared no luck.
pub(super) fn mean_over_tables(
    learners: &[Learner],
    runner: &Runner,
    measure: impl Fn(&Learner, &Runner) -> Result<Vec<Estimate>>,
) -> Result<Vec<Estimate>> {
    let mut means = measure(&learners[0], runner)?;
    for (table, learner) in learners.iter().enumerate().skip(1) {
        let estimates = measure(learner, &runner.within(Scope::Table(table)))?;
        for (mean, estimate) in means.iter_mut().zip(estimates) {
            *mean = weighted_mean(*mean, estimate, 1.0 / (table + 1) as f64);
        }
    }
    Ok(means)
}

/// The players at the largest table. So many games make at least one whole deal at every table.
pub(crate) fn most_players(learners: &[Learner]) -> u64 {
    learners.iter().map(Learner::players).max().unwrap_or(1) as u64
}

/// Plays the whole deals that fit into `games` games for each variant.
fn count(design: &Design, games: u64, runner: &Runner) -> Result<Tally> {
    let mut tally = design.empty_tally();
    runner.count(
        Part::of(design),
        games / design.games_in(1),
        &mut tally,
        None,
    )?;
    Ok(tally)
}
