//! Who adapts, and in which of the two ways.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::adapted::Adapted;
use super::choice::{Choice, Race};
use super::retrain::{BUDGET, TRAININGS, learner, retrain};
use crate::engine::TallySource;
use crate::error::{Error, Result};
use crate::experiment::effort::nth_seed;
use crate::request::Options;
use crate::scenario::{Scenario, Vary};

/// With fewer games than this at a point, each training moves the players little from where they began.
const FEW_GAMES: u64 = 10_000;

#[derive(Debug, Clone)]
pub(crate) struct Adapt {
    text: String,
    strategy: String,
    /// Without one, the strategy is trained within its file's ranges.
    choice: Option<Arc<Choice>>,
}

impl Adapt {
    /// Reads the option's `STRATEGY` or `STRATEGY.PARAM=VALUES`, if it is set. A strategy may be named by the path that
    /// brought it to one of `scenarios`.
    pub fn of(options: &Options, scenarios: &[Scenario]) -> Result<Option<Self>> {
        let Some(text) = options.adapt.clone() else { return Ok(None) };
        if text.contains('=') {
            let choice = Choice::parse(&text)?;
            return Ok(Some(Self { text, strategy: choice.strategy.clone(), choice: Some(choice.into()) }));
        }
        if let Some(precision) = options.precision {
            let error = Error::input("players who are trained cannot be played to a precision")
                .in_argument("precision", precision);
            return Err(error
                .help("their intervals include the spread between trainings; give a number of games")
                .example("games", "100k"));
        }
        let strategy = scenarios.iter().find_map(|scenario| scenario.name_of_path(&text)).unwrap_or(&text).into();
        Ok(Some(Self { strategy, text, choice: None }))
    }

    /// The one parameter, or else the strategy.
    pub fn key(&self) -> &str {
        self.values().map_or(&self.strategy, Vary::key)
    }

    /// Those to choose among, unless the players are trained.
    pub fn values(&self) -> Option<&Vary> {
        self.choice.as_ref().map(|choice| &choice.values)
    }

    pub fn trains(&self) -> bool {
        self.choice.is_none()
    }

    /// Whether someone at this table adapts.
    pub fn applies_to(&self, scenario: &Scenario) -> bool {
        scenario.player_names().contains(&self.strategy)
    }

    /// Checks what adapts, at those of `scenarios` that seat the strategy.
    pub fn check(&self, scenarios: &[Scenario], varied: &[Vary]) -> Result<()> {
        let mut seating = scenarios.iter().filter(|scenario| self.applies_to(scenario)).peekable();
        let Some(&first) = seating.peek() else {
            let seated: BTreeSet<&String> = scenarios.iter().flat_map(Scenario::player_names).collect();
            let error =
                Error::input(format!("only a strategy at the table can adapt, and `{}` is none", self.strategy));
            let error = error.in_argument("adapt", self);
            return Err(match self.strategy.rsplit_once('.') {
                Some((owner, _)) if seated.contains(&owner.to_owned()) => {
                    error.help(format!("write `{owner}` to train it, or `{self}=VALUES`"))
                }
                _ => error.suggest(&self.strategy, seated),
            });
        };
        let mut keys = vec![self.key().to_owned()];
        if let Some(choice) = &self.choice {
            choice.check(first)?;
        } else {
            for scenario in seating {
                let learner = learner(scenario, &self.strategy)?;
                keys.extend(learner.ranges.iter().chain(&learner.held).map(|range| learner.key(range)));
            }
        }
        // Training would undo a difference that was typed on purpose.
        let is_set_apart = |key: &str| {
            let seated = || scenarios.iter().filter(|scenario| self.applies_to(scenario));
            seated().any(|one| one.reverted(key).is_some()) && seated().any(|one| one.value(key) != first.value(key))
        };
        let both = keys
            .iter()
            .find(|key| varied.iter().any(|varied| varied.key() == *key) || self.trains() && is_set_apart(key));
        both.map_or(Ok(()), |key| Err(Error::input(format!("`{key}` cannot both vary and adapt"))))
    }

    /// If points of `games` games leave too few to train on.
    pub fn warning(&self, games: u64) -> Option<String> {
        let (strategy, each) = (&self.strategy, BUDGET * games);
        (self.trains() && games < FEW_GAMES)
            .then(|| format!("each training of `{strategy}` has {each} games, too few to adapt it fully"))
    }

    /// What [`Self::settle`] plays: a guess for a choice, and the most for trainings.
    pub fn likely_games(&self, games: u64) -> u64 {
        self.choice.as_ref().map_or(TRAININGS as u64 * BUDGET * games, |choice| choice.likely_games(games))
    }

    /// Likewise for `points` points, and their [`Self::warm_up`].
    pub fn likely_games_at(&self, points: u64, games: u64) -> u64 {
        self.likely_games(games).saturating_mul(points + u64::from(self.trains()))
    }

    /// A first training, for the first point to start from. Without it, later points would differ by being better trained.
    pub fn warm_up(
        &self,
        (scenario, point): (&Scenario, usize),
        games: u64,
        source: &dyn TallySource,
    ) -> Result<Option<Adapted>> {
        if !self.trains() || !self.applies_to(scenario) {
            return Ok(None);
        }
        let seed = nth_seed(scenario.seed, "warm-up", games);
        retrain(&learner(scenario, &self.strategy)?, None, (games, seed), (source, 2 * point)).map(Some)
    }

    /// Settles on values for a point of `games` games; `None` if nobody at this table adapts.
    pub fn settle(
        &self,
        (scenario, point): (&Scenario, usize),
        games: u64,
        neighbour: Option<&Adapted>,
        source: &dyn TallySource,
    ) -> Result<Option<Adapted>> {
        if !self.applies_to(scenario) {
            return Ok(None);
        }
        let Some(mut race) = self.race(scenario, games) else {
            let seed = nth_seed(scenario.seed, "adapt", games);
            return retrain(&learner(scenario, &self.strategy)?, neighbour, (games, seed), (source, 2 * point + 1))
                .map(Some);
        };
        race.point = point;
        race.advance(scenario, games, source)
    }

    /// The same for each of a few scenarios, all from one warm-up. Also returns the games that it took.
    pub fn settle_each(
        &self,
        scenarios: &[Scenario],
        games: u64,
        source: &dyn TallySource,
    ) -> Result<(Vec<Option<Adapted>>, u64)> {
        let first = scenarios.iter().find(|scenario| self.applies_to(scenario)).unwrap_or(&scenarios[0]);
        let start = self.warm_up((first, 0), games, source)?;
        let settle = |(point, scenario)| self.settle((scenario, point), games, start.as_ref(), source);
        let settled: Vec<Option<Adapted>> = scenarios.iter().enumerate().map(settle).collect::<Result<_>>()?;
        let games = settled.iter().flatten().chain(&start).map(|adapted| adapted.games).sum();
        Ok((settled, games))
    }

    /// What a search plays, at most, to adapt a new candidate for a `look` of that many games, out of a point's `games`.
    pub(in crate::experiment) fn most_games_at_first(&self, games: u64, look: u64) -> u64 {
        self.choice.as_ref().map_or_else(|| self.likely_games(look), |choice| choice.most_games_at_first(games, look))
    }

    /// For a point of `games` games, if its players choose among values.
    pub(in crate::experiment) fn race(&self, scenario: &Scenario, games: u64) -> Option<Race> {
        self.choice.as_ref().filter(|_| self.applies_to(scenario)).map(|choice| choice.race(scenario, games))
    }
}

impl std::fmt::Display for Adapt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}
