//! A command with its scenarios and options.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::shard::Shard;
use crate::error::{Error, Result};
use crate::model::{Registry, RuleFile};
use crate::scenario::{Adapt, Scenario, StoredScenario, Vary};
use crate::text::listed_names;

/// The commands that play each of a scenario's tables.
const PLAY_ACROSS: &[&str] = &["run", "diff", "tune", "train", "breakdown"];
/// The commands whose players can adapt.
const LET_ADAPT: &[&str] = &["run", "diff", "sweep", "tune", "breakdown"];
/// The commands that can play to a precision.
const TAKE_PRECISION: &[&str] = &["run", "compare", "diff", "sweep", "tune"];
/// The commands that give figures for many games. They warn if they leave out a part of their scenario.
const MEASURE: &[&str] = &["run", "compare", "diff", "sweep", "tune", "train", "breakdown", "report"];

/// With [`StoredScenario`]s it can be written and read back, and needs no other file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Request<S = Scenario> {
    pub command: Command,
    /// Two or more for `diff`, none for a command that plays nothing, and otherwise one. The first gives the games, seed and goals.
    pub scenarios: Vec<S>,
    pub options: Options,
}

pub(crate) type StoredRequest = Request<StoredScenario>;

/// Arguments are held as they were typed, and checked when the request is prepared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Command {
    Run,
    Compare { strategies: Vec<String> },
    Diff,
    Sweep { vary: Vec<String> },
    Tune { vary: Vec<String> },
    Train { strategy: String, vary: Vec<String> },
    Breakdown,
    Report,
    Replay { game: u64 },
    Pick { game: String },
    Solve { game: u64 },
    Rules,
    List { game: Option<String> },
    Init { game: String },
    Merge { files: Vec<PathBuf> },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Options {
    /// Play until the headline rates are known to within this, whatever the scenario's `games`.
    pub precision: Option<f64>,
    /// `STRATEGY`, `STRATEGY.PARAM=VALUES` or `none`, in place of the scenarios' own.
    pub adapt: Option<String>,
    /// Each `KEY=VALUES` of the tables to play, in place of the scenarios' own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub across: Option<Vec<String>>,
    /// Count which strategy rules decide.
    pub explain: bool,
    /// The only table that a comparison or a training plays against.
    pub against: Option<String>,
    /// The metrics that a comparison ranks by, or the one that a training aims at; `win_rate` if there is none.
    /// For a breakdown, lists of the facts to group by.
    pub by: Vec<String>,
    /// The metrics that a sweep prints and draws, or what a breakdown measures, in place of the usual ones.
    pub show: Vec<String>,
    /// The round at whose end a breakdown, or the search for a game to replay, looks at the players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<u64>,
    /// The condition that those players meet.
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub only_where: Option<String>,
    /// The most games that a search or a training plays.
    pub budget: Option<u64>,
    /// The bundled strategy that the starter files copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// Play only this part of the games.
    pub shard: Option<Shard>,
    /// A goal that is not met is a failure. A shard keeps this for the merge.
    pub check: bool,
}

impl Command {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Compare { .. } => "compare",
            Self::Diff => "diff",
            Self::Sweep { .. } => "sweep",
            Self::Tune { .. } => "tune",
            Self::Train { .. } => "train",
            Self::Breakdown => "breakdown",
            Self::Report => "report",
            Self::Replay { .. } | Self::Pick { .. } => "replay",
            Self::Solve { .. } => "solve",
            Self::Rules => "rules",
            Self::List { .. } => "list",
            Self::Init { .. } => "init",
            Self::Merge { .. } => "merge",
        }
    }
}

impl Request {
    /// Checks the options, and gives the scenarios the tables, the players and the precision that will be played, so
    /// that a result holds them. Returns a warning for each part of a scenario that the command leaves out.
    pub fn settle(&mut self) -> Result<Vec<String>> {
        self.check_options()?;
        let warnings = [self.settle_across()?, self.settle_adapt()?];
        self.settle_precision();
        self.check_shard()?;
        let measures = MEASURE.contains(&self.command.name());
        Ok(warnings.into_iter().flatten().filter(|_| measures).collect())
    }

    /// Refuses options that the command would ignore, or that exclude each other.
    fn check_options(&self) -> Result<()> {
        let Options {
            precision,
            adapt,
            across,
            explain,
            against,
            by,
            show,
            at,
            only_where,
            budget,
            from,
            shard,
            check,
        } = &self.options;
        if *check && self.scenarios.iter().take(1).all(|scenario| scenario.goals.is_empty()) {
            let (help, goal) = match self.command {
                Command::Compare { .. } => ("a scenario's goals do not apply here; add one", "win_rate.NAME > 0.25"),
                _ => ("list `goals` in the scenario, or add one", "seat_gap < 0.02"),
            };
            return Err(Error::input("there is no goal to check").help(help).example("goal", goal));
        }
        let options: [(&str, bool, &[&str]); 12] = [
            ("precision", precision.is_some(), TAKE_PRECISION),
            ("adapt", adapt.is_some(), LET_ADAPT),
            ("across", across.is_some(), PLAY_ACROSS),
            ("explain", *explain, &["run"]),
            ("against", against.is_some(), &["compare", "train"]),
            ("by", !by.is_empty(), &["compare", "train", "breakdown"]),
            ("show", !show.is_empty(), &["sweep", "breakdown"]),
            ("at", at.is_some(), &["breakdown", "replay"]),
            ("where", only_where.is_some(), &["breakdown", "replay"]),
            ("budget", budget.is_some(), &["tune", "train"]),
            ("from", from.is_some(), &["init"]),
            ("shard", shard.is_some(), &["run", "compare", "diff", "sweep", "breakdown"]),
        ];
        let command = self.command.name();
        if let Some((option, _, commands)) =
            options.iter().find(|(_, is_set, commands)| *is_set && !commands.contains(&command))
        {
            let error = Error::input(format!("`{command}` has no option `{option}`"));
            return Err(error.help(format!("it is for {}", listed_names(*commands, "and"))));
        }
        if let (Command::Replay { game }, true) = (&self.command, at.is_some() || only_where.is_some()) {
            let error = Error::input("a game with a number needs no search for a player").in_argument("game", game);
            return Err(error.help("leave the number out, to replay the first game that has such a player"));
        }
        Ok(())
    }

    fn check_shard(&self) -> Result<()> {
        let (Some(_), Some(first)) = (self.options.shard, self.scenarios.first()) else { return Ok(()) };
        let error = |what: &str| {
            Error::input(format!("a job with shards cannot {what}"))
                .help("that takes all the games of a point, and a shard has only some")
        };
        let adapt = self.scenarios.iter().find_map(|scenario| scenario.adapt.as_ref());
        match (adapt, first.precision) {
            (Some(adapt), _) => Err(error("let its players adapt").in_argument("adapt", adapt)),
            (_, Some(precision)) => Err(error("play to a precision").in_argument("precision", precision)),
            _ => Ok(()),
        }
    }

    fn settle_across(&mut self) -> Result<Option<String>> {
        let (command, mut warning) = (self.command.name(), None);
        for scenario in &mut self.scenarios {
            if let Some(texts) = &self.options.across {
                *scenario = scenario.with_across(texts)?;
            } else if !scenario.across.is_empty() && !PLAY_ACROSS.contains(&command) && self.command != Command::Rules {
                *scenario = scenario.without_across();
                let others = listed_names(PLAY_ACROSS, "and");
                warning =
                    Some(format!("`{command}` plays the scenario's own table; only {others} follow its `across`"));
            }
        }
        Ok(warning)
    }

    /// Unless the option is given, each scenario of a diff keeps its own, and so has the figures of a run of it.
    fn settle_adapt(&mut self) -> Result<Option<String>> {
        if self.options.adapt.is_none() && self.scenarios.iter().all(|scenario| scenario.adapt.is_none()) {
            return Ok(None);
        }
        let seatings = self.seatings()?;
        if let Some(text) = &self.options.adapt {
            let adapt = Adapt::parse(text, &seatings)?;
            adapt.iter().try_for_each(|adapt| adapt.check_seated(&seatings))?;
            self.scenarios.iter_mut().for_each(|scenario| scenario.adapt.clone_from(&adapt));
            return Ok(None);
        }
        let command = self.command.name();
        let mut warning = None;
        for scenario in &mut self.scenarios {
            // Like its parameters, a strategy's `adapt` is idle once others have taken its seats.
            scenario.adapt.take_if(|adapt| !seatings.iter().any(|table| adapt.applies_to(table)));
            if scenario.adapt.take_if(|_| !LET_ADAPT.contains(&command)).is_some() {
                let others = listed_names(LET_ADAPT, "and");
                warning =
                    Some(format!("`{command}` holds the players fixed; only {others} follow the scenario's `adapt`"));
            }
        }
        Ok(warning)
    }

    /// A precision that is asked for takes the place of the games. A result's own holds only until games are given.
    fn settle_precision(&mut self) {
        let Some(first) = self.scenarios.first_mut() else { return };
        if self.options.precision.is_some() {
            first.precision = self.options.precision;
            first.games = None;
        } else if first.games.is_some() || !TAKE_PRECISION.contains(&self.command.name()) {
            first.precision = None;
        }
    }

    /// Enough scenarios to hold every list of players that it plays.
    fn seatings(&self) -> Result<Vec<Scenario>> {
        let mut seatings = Vec::new();
        for scenario in self.tables() {
            seatings.extend(scenario.table_scenarios()?);
        }
        Ok(seatings)
    }

    /// Enough scenarios to name every file that it plays with: its own, and one for each word or list among the
    /// varied values. A sweep never plays its scenario's own value of a varied key.
    pub fn tables(&self) -> Vec<Scenario> {
        let (Command::Sweep { vary } | Command::Tune { vary }, [first]) = (&self.command, &self.scenarios[..]) else {
            return self.scenarios.clone();
        };
        let keys: Vec<Vary> = vary.iter().flat_map(|text| Vary::parse_for_search(text)).collect();
        let firsts = keys.iter().map(|key| key.get(0)).filter(|_| matches!(self.command, Command::Sweep { .. }));
        let start = firsts.fold(first.clone(), |start, value| start.with(&value).unwrap_or(start));
        let values = keys.iter().flat_map(Vary::landmarks).filter(|value| !value.value().is_number());
        [start.clone()].into_iter().chain(values.flat_map(|value| start.with(&value))).collect()
    }

    /// Each different map, or other file of the rules, that it names.
    pub fn rule_files(&self) -> Vec<Arc<RuleFile>> {
        let (tables, mut seen) = (self.tables(), HashSet::new());
        let files = tables.iter().flat_map(Scenario::rule_files);
        files.filter(|file| seen.insert((file.source.file_name(), file.text()))).cloned().collect()
    }

    /// It holds the files that have been read so far, so prepare the request first.
    pub fn stored(&self) -> Result<StoredRequest> {
        let scenarios = self.scenarios.iter().map(Scenario::stored).collect::<Result<_>>()?;
        Ok(Request { command: self.command.clone(), scenarios, options: self.options.clone() })
    }
}

impl StoredRequest {
    pub fn load(&self, games: &Registry, is_format_1: bool) -> Result<Request> {
        let scenarios =
            self.scenarios.iter().map(|scenario| scenario.load(games, is_format_1)).collect::<Result<_>>()?;
        Ok(Request { command: self.command.clone(), scenarios, options: self.options.clone() })
    }
}
