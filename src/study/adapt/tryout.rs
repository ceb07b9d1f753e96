//! Scores candidate parameter values by playing games in which one player, the *newcomer*, has the
//! candidate values and the other players keep theirs.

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
    /// Makes an allowance of `games` games for a sub-step of the training. Its seed is derived from
    /// this seed, `purpose` and `number`, so that different sub-steps play different deals.
    pub fn for_substep(self, purpose: &str, number: usize, games: u64) -> Self {
        Self {
            games,
            seed: nth_seed(self.seed, purpose, number as u64),
        }
    }
}

impl Learner {
    /// Builds a design with one variant of `table` for each player in `newcomers`. That player
    /// replaces one of the table's own, and takes every seat in turn. All variants play the same
    /// deals, and count the metric that training optimises (`self.aim`).
    pub fn newcomer_design(
        &self,
        table: &TableConfig,
        newcomers: &[Player],
        seed: u64,
        runner: &Runner,
    ) -> Result<Design> {
        let tables: Vec<TableConfig> = newcomers
            .iter()
            .map(|one| self.table_with_newcomer(table, one))
            .collect();
        self.track_only_trained_metric(Design::new(&tables, seed, true, runner.engine)?, 0)
    }

    /// For each set of parameter values in `candidates`, how much better one player does with it
    /// than with `candidates[0]`, while the opponents use `candidates[0]`. All play the same deals.
    pub(super) fn gains_over_first_candidate(
        &self,
        candidates: &[ParamValues],
        each: SeededGames,
        runner: &Runner,
    ) -> Result<Vec<Estimate>> {
        let table = self.trial_table(&candidates[0])?;
        let players: Vec<Player> = candidates
            .iter()
            .map(|values| self.player(values))
            .collect();
        let design = self.newcomer_design(&table, &players, each.seed, runner)?;
        let tally = play_whole_deals(&design, each.games, runner)?;
        let mut gains = vec![Estimate::exact(0.0)];
        for sample in design.samples(&tally).skip(1) {
            gains.push(self.aim.as_improvement(sample.change(&self.aim.metric())));
        }
        Ok(gains)
    }

    fn table_with_newcomer(&self, table: &TableConfig, newcomer: &Player) -> TableConfig {
        let mut table = table.clone();
        table.players[self.seat] = Player {
            name: NEWCOMER.into(),
            ..newcomer.clone()
        };
        table
    }

    /// Makes `design` count only the metric that training optimises. If that is the win rate, games
    /// can then stop as soon as it is known whether the player under test wins.
    fn track_only_trained_metric(&self, mut design: Design, rotation: usize) -> Result<Design> {
        design.only_wins_of = self
            .aims_to_win()
            .then_some((self.seat + rotation) % self.players());
        design.track(&self.aim.metric())?;
        Ok(design)
    }
}

/// For each set of parameter values in `candidates`, the metric being trained (such as the win
/// rate) of one player who uses it against opponents who use `values`, averaged over the learners'
/// tables. All candidates play the same deals. With a `rotation`, the player sits only in the seat
/// that this rotation gives; otherwise it takes every seat in turn.
pub(crate) fn mean_trained_metric_by_candidate(
    learners: &[Learner],
    values: &[f64],
    candidates: &[ParamValues],
    rotation: Option<usize>,
    each: SeededGames,
    runner: &Runner,
) -> Result<Vec<Estimate>> {
    mean_over_tables(learners, runner, |learner, runner| {
        let table = learner.trial_table(values)?;
        runner.try_each(candidates.len(), |index| {
            let newcomer = learner.player(&candidates[index]);
            let mut design = match rotation.map(|rotation| rotation % learner.players()) {
                None => learner.newcomer_design(&table, &[newcomer], each.seed, runner)?,
                Some(rotation) => {
                    let table = learner.table_with_newcomer(&table, &newcomer);
                    let design = Design::of_seating(&table, rotation, each.seed, runner.engine)?;
                    learner.track_only_trained_metric(design, rotation)?
                }
            };
            design.side_by_side = candidates.len();
            let tally =
                play_whole_deals(&design, each.games, &runner.within(Scope::Candidate(index)))?;
            Ok(design.sample(&tally, 0).get(&learner.aim.metric()))
        })
    })
}

/// Calls `measure` for each learner's table, and averages the results element by element. The
/// intervals are combined as if the tables' results were independent.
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

/// The number of players at the largest of the learners' tables. That many games are enough for one
/// whole deal, in every seating, at any of the tables.
pub(crate) fn most_players(learners: &[Learner]) -> u64 {
    learners.iter().map(Learner::players).max().unwrap_or(1) as u64
}

/// Plays each table of `design` for at most `games` games, rounded down to whole deals.
fn play_whole_deals(design: &Design, games: u64, runner: &Runner) -> Result<Tally> {
    let mut tally = design.empty_tally();
    runner.count(
        Part::of(design),
        games / design.games_in(1),
        &mut tally,
        None,
    )?;
    Ok(tally)
}
