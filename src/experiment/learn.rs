//! `train` for the strategy `learner`: trains it from nothing, and puts it to challengers.

use super::seating::without_seating;
use super::train::check_budget;
use crate::engine::{Design, Runner};
use crate::error::{Error, Result};
use crate::model::{Estimates, LEARNER, Player, SEARCHER, TableConfig};
use crate::request::{TrainRequest, parse_budget};
use crate::scenario::Scenario;
use crate::stats::{Estimate, Figure, Leeway, Summary, Unit};
use crate::study::{
    Axes, Course, Learned, NEWCOMER, Study, USUAL_GAMES_EACH, WIN_RATE, WantedMetrics, other_seed,
};

/// The search for a best reply plays the games of the training divided by this. It starts from what
/// the learner knows, so it needs fewer.
const REPLY_GAMES_DIVISOR: u64 = 4;
/// Each challenger plays the games of the training divided by this, unless the scenario says how
/// many. With the usual training, that measures a gain to within half a percentage point.
const CHECK_GAMES_DIVISOR: u64 = 40;
/// The training itself gets this percentage of a budget that the user gives. The best reply and the
/// checks share the rest.
const TRAINING_BUDGET_PERCENT: u64 = 70;
/// The smallest budget that leaves every part some games.
const LEAST_BUDGET: u64 = 2000;

/// A training of the learner whose input has all been checked.
pub(crate) struct LearnPlan {
    pub scenario: Scenario,
    pub request: TrainRequest,
    /// The name of the strategy to find a reply to, if there is one.
    pub rival: Option<String>,
    budget: Option<u64>,
    warnings: Vec<String>,
}

pub(crate) struct LearnResult {
    pub plan: LearnPlan,
    /// The scenario with the trained learner in every seat.
    pub trained: Scenario,
    pub lessons: u64,
    /// Its first metric is `exploitability` or `gain`.
    pub summary: Summary,
    /// The strongest first. They sat at the first table, among learners or among the rivals.
    pub newcomers: Vec<Newcomer>,
}

/// How one player did in the seat of one of a table's own.
#[derive(Clone)]
pub(crate) struct Newcomer {
    pub name: String,
    pub win_rate: Estimate,
    /// Its win rate less that of the player whose seat it took, in the same deals.
    pub gain: Estimate,
}

impl LearnPlan {
    pub fn new(asked: &Scenario, request: &TrainRequest, runner: &Runner) -> Result<Self> {
        if let Some(vary) = request.vary.first() {
            let error = Error::input("`learner` finds its own numbers, so none can be varied");
            return Err(error.in_argument("vary", vary));
        }
        if let Some(by) = request.by.iter().find(|by| *by != WIN_RATE) {
            return Err(Error::input("`learner` can only be trained to win").in_argument("by", by));
        }
        let (mut scenario, warnings) = without_seating(asked, "train");
        scenario = scenario.with_strategy_named(LEARNER)?;
        let mut rival = None;
        if let Some(against) = &request.against {
            let name;
            (scenario, name) = scenario.with_strategy(against)?;
            if scenario.is_stand_in(&name) {
                let error = Error::input("`learner` cannot be trained against its untrained self");
                return Err(error.in_argument("against", against));
            }
            rival = Some(name);
        }
        let mut budget = parse_budget(&request.budget)?;
        if budget.is_some() {
            budget = Some(check_budget("a training", budget, 0, LEAST_BUDGET)?);
        }
        let plan = Self {
            scenario,
            request: request.clone(),
            rival,
            budget,
            warnings,
        };
        plan.study_of_goals(&plan.scenario, runner)?;
        Ok(plan)
    }

    pub fn measure(self, runner: &Runner) -> Result<LearnResult> {
        let mut course = Course::of(&self.scenario, runner)?;
        if let Some(budget) = self.budget {
            course.games = budget / 100 * TRAINING_BUDGET_PERCENT;
        }
        if let Some(rival) = &self.rival {
            course.is_against_tables = true;
            course.tables.clear();
            for table in self.scenario.table_scenarios()? {
                course
                    .tables
                    .push(table.all_playing(rival)?.resolve()?.table);
            }
        }
        runner.announce_games(course.games * 100 / TRAINING_BUDGET_PERCENT);
        let learned = course.teach(None, runner)?;
        let texts = learned.texts(self.scenario.schema());
        let mut trained = self.scenario.with_learned(&texts)?.all_playing(LEARNER)?;
        if texts.searcher.is_some() {
            trained = trained.with_strategy_named(SEARCHER)?;
        }

        let games = self
            .scenario
            .games
            .unwrap_or(course.games / CHECK_GAMES_DIVISOR)
            .max(1);
        let first = trained.table_scenarios()?[0].all_playing(LEARNER)?;
        let learners = first.resolve()?.table;
        let mut newcomers = if self.rival.is_some() {
            seat_newcomers(
                &course.tables[0],
                &learners.players[..1],
                first.seed,
                games,
                runner,
            )?
        } else {
            let mut challengers = first.plain_bundled_players()?;
            challengers.push(best_reply(&first, &learned, runner)?);
            seat_newcomers(&learners, &challengers, first.seed, games, runner)?
        };
        newcomers.sort_by(|a, b| b.gain.value.total_cmp(&a.gain.value));

        let study = self.study_of_goals(&trained.with_games(games), runner)?;
        let mut summary = study.measure(&WantedMetrics::All, runner)?.summary();
        runner.cancel.check()?;
        let strength = self.strength(newcomers[0].gain);
        for (index, goal) in self.scenario.goals.iter().enumerate() {
            if goal.metric == strength.name {
                let judged = goal.judge(strength.estimate, strength.unit, |_| Leeway::default());
                summary.goals.insert(index, judged);
            }
        }
        summary.metrics.0.insert(0, strength);
        summary.games = runner.usage().games;
        summary.warnings.extend_from_slice(&self.warnings);
        Ok(LearnResult {
            plan: self,
            trained,
            lessons: learned.games,
            summary,
            newcomers,
        })
    }

    /// The tables of `scenario` with the learner in every seat, or as a newcomer among the rivals.
    /// They judge every goal but those on the learner's strength.
    fn study_of_goals(&self, scenario: &Scenario, runner: &Runner) -> Result<Study> {
        let mut tables = match &self.rival {
            Some(rival) => scenario.match_up(LEARNER, rival)?,
            None => scenario.all_playing(LEARNER)?,
        };
        let strength = self.strength(Estimate::UNDEFINED).name;
        tables.goals.retain(|goal| goal.metric != strength);
        Study::new(Axes::of(&tables), USUAL_GAMES_EACH, runner)
    }

    fn strength(&self, gain: Estimate) -> Figure {
        let (name, meaning, estimate) = match self.rival {
            Some(_) => (
                "gain",
                "what the learner gains over the table's own share",
                gain,
            ),
            None => (
                "exploitability",
                "at least this is gained by the best challenger, over the table's own share",
                gain.map(|gain| gain.max(0.0)),
            ),
        };
        Figure {
            name: name.into(),
            meaning: meaning.into(),
            unit: Unit::Gap,
            estimate,
        }
    }
}

/// A learner that goes on from `learned`, and is trained only to beat the players of `table`.
pub(crate) fn best_reply(table: &Scenario, learned: &Learned, runner: &Runner) -> Result<Player> {
    let course = Course {
        tables: vec![table.resolve()?.table],
        is_against_tables: true,
        games: learned.games / REPLY_GAMES_DIVISOR,
        seed: other_seed(table.seed, "reply"),
    };
    let texts = course.teach(Some(learned), runner)?.texts(table.schema());
    let replying = table.with_learned(&texts)?.all_playing(LEARNER)?;
    Ok(Player {
        name: "a separate best reply".into(),
        ..replying.resolve()?.table.players.remove(0)
    })
}

/// Has each of `newcomers` take every seat of `table` in turn, for `games` games on the same deals.
pub(crate) fn seat_newcomers(
    table: &TableConfig,
    newcomers: &[Player],
    seed: u64,
    games: u64,
    runner: &Runner,
) -> Result<Vec<Newcomer>> {
    // A batch holds rows for every table of a design, so this bounds the memory.
    const MOST_AT_ONCE: usize = 16;
    let metric = format!("{WIN_RATE}.{NEWCOMER}");
    let mut results = Vec::new();
    for some in newcomers.chunks(MOST_AT_ONCE) {
        let mut tables = Vec::new();
        for player in table.players[..1].iter().chain(some) {
            tables.push_mut(table.clone()).players[0] = Player {
                name: NEWCOMER.into(),
                ..player.clone()
            };
        }
        let mut design = Design::new(&tables, seed, true, runner.engine)?;
        design.only_wins_of = Some(0);
        design.track(&metric)?;
        let tally = runner.tally(&design, games, None)?;
        runner.cancel.check()?;
        for (player, sample) in some.iter().zip(design.samples(&tally).skip(1)) {
            results.push(Newcomer {
                name: player.name.clone(),
                win_rate: sample.get(&metric),
                gain: sample.change(&metric),
            });
        }
    }
    Ok(results)
}
