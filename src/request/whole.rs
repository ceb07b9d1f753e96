//! A whole request: a command with its scenarios and the shared options.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::command::{Command, SweepRequest, TuneRequest};
use super::options::{StudyOptions, refusal_reason};
use crate::error::{Error, Result};
use crate::model::{Registry, RuleFile};
use crate::scenario::{Adapt, Scenario, StoredScenario, Vary, parse_number};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Request<S = Scenario> {
    pub command: Command,
    /// The scenarios to play: two or more for `diff`, none for `list`, `init` and `merge`, and
    /// otherwise one. The first scenario gives the number of games, the seed and the goals.
    pub scenarios: Vec<S>,
    pub options: StudyOptions,
}

/// A request that can be written and read back. It holds every file that it needs.
pub(crate) type StoredRequest = Request<StoredScenario>;

impl Request {
    /// Checks the shared options and writes them into the scenarios, so that a stored result
    /// records the tables, players and precision that were really played. Returns a warning for
    /// each setting of a scenario (`across` or `adapt`) that the command ignores.
    pub fn apply_options(&mut self) -> Result<Vec<String>> {
        self.options.check_for(self.command.name())?;
        self.check_has_goals()?;
        let mut left_out = Vec::from_iter(self.apply_across()?);
        left_out.extend(self.apply_adapt()?);
        self.apply_precision()?;
        for scenario in &mut self.scenarios {
            *scenario = scenario.with_kept(&self.options.keep)?;
        }
        self.check_can_be_sharded()?;

        // `replay`, `solve` and `rules` also ignore a scenario's `across` or `adapt`, but no user
        // expects otherwise, so these commands give no warning.
        if matches!(
            self.command,
            Command::Replay(_) | Command::Solve(_) | Command::Rules
        ) {
            left_out.clear();
        }
        Ok(left_out)
    }

    /// Whether the learner must be trained before the command's own games. `report`, and `train`
    /// for the learner itself, see to that by themselves.
    pub fn needs_trained_learner(&self) -> bool {
        let Some(first) = self.scenarios.first() else {
            return false;
        };
        let mut named: Vec<&str> = Vec::new();
        match &self.command {
            Command::Report | Command::Rules => return false,
            Command::Train(train) => {
                let mut against = train.against.iter();
                return against.any(|name| first.is_stand_in(name));
            }
            Command::Compare(compare) => {
                let strategies = compare.strategies.iter().chain(&compare.against);
                named.extend(strategies.map(String::as_str));
            }
            Command::Sweep(SweepRequest { vary, .. }) | Command::Tune(TuneRequest { vary, .. }) => {
                let seatings = vary.iter().filter_map(|text| text.strip_prefix("players="));
                named.extend(seatings.flat_map(|text| text.split(['[', ']', ',', '*', '"', ' '])));
            }
            _ => {}
        }
        named.iter().any(|name| first.is_stand_in(name))
            || self.scenarios.iter().any(Scenario::seats_stand_in)
    }

    fn check_has_goals(&self) -> Result<()> {
        // `map` has a goal of its own.
        if !self.options.check
            || matches!(self.command, Command::Map(_))
            || self
                .scenarios
                .first()
                .is_some_and(|first| !first.goals.is_empty())
        {
            return Ok(());
        }
        let error = Error::input("there is no goal to check");
        Err(match self.command {
            Command::Compare(_) => error
                .help("a scenario's goals do not apply here; add one")
                .example("goal", "win_rate.NAME > 0.25"),
            _ => error
                .help("list `goals` in the scenario, or add one")
                .example("goal", "seat_gap < 0.02"),
        })
    }

    fn check_can_be_sharded(&self) -> Result<()> {
        let (Some(_), Some(first)) = (self.options.shard, self.scenarios.first()) else {
            return Ok(());
        };
        let adapt = self
            .scenarios
            .iter()
            .find_map(|scenario| scenario.adapt.as_ref());
        let error = match (adapt, first.precision) {
            (Some(adapt), _) => Error::input("a job with shards cannot let its players adapt")
                .in_argument("adapt", adapt),
            (_, Some(precision)) => Error::input("a job with shards cannot play to a precision")
                .in_argument("precision", precision),
            _ => return Ok(()),
        };
        Err(error.help("that takes all the games of a point, and a shard has only some"))
    }

    /// Writes the `across` option into every scenario. Without that option, if the command does not
    /// support `across`, removes each scenario's own `across` and returns a warning.
    fn apply_across(&mut self) -> Result<Option<String>> {
        let command = self.command.name();
        let mut warning = None;
        for scenario in &mut self.scenarios {
            if !self.options.across.is_empty() {
                *scenario = scenario.with_across(&self.options.across)?;
            } else if let Some(reason) =
                refusal_reason(command, "across").filter(|_| !scenario.across.is_empty())
            {
                *scenario = scenario.without_across();
                warning = Some(format!(
                    "`{command}` does not follow the scenario's `across`: {reason}"
                ));
            }
        }
        Ok(warning)
    }

    /// Writes the `adapt` option, which retrains players for each set of rules, into every
    /// scenario. Without that option each scenario keeps its own `adapt`, so each version in a diff
    /// gets the same figures as a `run` of that version. Returns a warning if the command ignores a
    /// scenario's own `adapt`.
    fn apply_adapt(&mut self) -> Result<Option<String>> {
        if self.options.adapt.is_empty()
            && self
                .scenarios
                .iter()
                .all(|scenario| scenario.adapt.is_none())
        {
            return Ok(None);
        }
        let mut seatings = Vec::new();
        for scenario in self.tables() {
            seatings.extend(scenario.table_scenarios()?);
        }
        if let [_, second, ..] = &self.options.adapt[..] {
            return Err(
                Error::input("players can adapt only one strategy or one parameter")
                    .in_argument("adapt", second),
            );
        }
        if let [text] = &self.options.adapt[..] {
            let adapt = Adapt::parse(text, &seatings)?;
            if let Some(adapt) = &adapt {
                adapt.check_seated(&seatings)?;
            }
            for scenario in &mut self.scenarios {
                scenario.adapt.clone_from(&adapt);
            }
            return Ok(None);
        }
        let command = self.command.name();
        let mut warning = None;
        for scenario in &mut self.scenarios {
            // Drop the scenario's `adapt` if the strategy that it would retrain is no longer seated
            // at any table.
            scenario
                .adapt
                .take_if(|adapt| !seatings.iter().any(|table| adapt.applies_to(table)));
            if let Some(reason) = refusal_reason(command, "adapt")
                && scenario.adapt.take().is_some()
            {
                warning = Some(format!(
                    "`{command}` does not follow the scenario's `adapt`: {reason}"
                ));
            }
        }
        Ok(warning)
    }

    /// If the `precision` option is given, it replaces the first scenario's number of games.
    /// Otherwise a precision that was loaded from an earlier result is kept only if no number of
    /// games is given and the command supports `precision`.
    fn apply_precision(&mut self) -> Result<()> {
        let Some(first) = self.scenarios.first_mut() else {
            return Ok(());
        };
        if let Some(text) = &self.options.precision {
            let Some(precision) = parse_number(text) else {
                let error = Error::input(format!("`{text}` is not a number"))
                    .in_argument("precision", text);
                return Err(error.help("write `0.001` or `0.1%`, with a decimal point"));
            };
            first.precision = Some(precision);
            first.games = None;
        } else if first.games.is_some()
            || refusal_reason(self.command.name(), "precision").is_some()
        {
            first.precision = None;
        }
        Ok(())
    }

    /// Scenarios that between them name every file and every list of players that the request uses.
    /// For most commands these are the request's own scenarios. `sweep` and `tune` add a scenario
    /// for each varied value that is not a number, since it may name a file or a strategy.
    pub fn tables(&self) -> Vec<Scenario> {
        let (
            Command::Sweep(SweepRequest { vary, .. }) | Command::Tune(TuneRequest { vary, .. }),
            [scenario],
        ) = (&self.command, &self.scenarios[..])
        else {
            return self.scenarios.clone();
        };
        // A `vary` argument that cannot be parsed is skipped here. Its error is reported later,
        // when the command is prepared.
        let keys: Vec<Vary> = vary
            .iter()
            .flat_map(|text| Vary::parse_for_search(text))
            .collect();
        let mut start = scenario.clone();
        if let Command::Sweep(_) = self.command {
            // A sweep never plays the scenario's own value of a varied key, so start from the first
            // of the values that the sweep gives that key.
            for key in &keys {
                start = start.with(&key.get(0)).unwrap_or(start);
            }
        }
        let mut tables = vec![start.clone()];
        for value in keys
            .iter()
            .flat_map(Vary::values_to_validate)
            .filter(|value| value.number().is_none())
        {
            tables.extend(start.with(&value));
        }
        tables
    }

    /// The files that the request's rules refer to, such as maps, without duplicates.
    pub fn rule_files(&self) -> Vec<Arc<RuleFile>> {
        let tables = self.tables();
        let mut seen = HashSet::new();
        let files = tables.iter().flat_map(Scenario::rule_files);
        files
            .filter(|file| seen.insert((file.source.file_name(), file.text())))
            .cloned()
            .collect()
    }

    /// Converts the request to a form that can be serialised, with the files that it uses embedded.
    /// Only files that have already been read are embedded, so prepare the job first.
    pub fn to_stored(&self) -> Result<StoredRequest> {
        let scenarios = self
            .scenarios
            .iter()
            .map(Scenario::to_stored)
            .collect::<Result<_>>()?;
        Ok(Request {
            command: self.command.clone(),
            scenarios,
            options: self.options.clone(),
        })
    }
}

impl StoredRequest {
    /// Turns the stored request back into one that can be played. If `is_format_1` is set, the map
    /// files in the request are parsed as release 0.1.0 parsed them.
    pub fn load(&self, games: &Registry, is_format_1: bool) -> Result<Request> {
        let scenarios = self
            .scenarios
            .iter()
            .map(|scenario| scenario.load(games, is_format_1))
            .collect::<Result<_>>()?;
        Ok(Request {
            command: self.command.clone(),
            scenarios,
            options: self.options.clone(),
        })
    }
}
