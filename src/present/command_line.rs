//! Builds the shell commands that documents print. Apart from `cli` and the help on the requests'
//! fields, only this file spells out flags.

use std::fmt;
use std::path::Path;

use crate::experiment::{CompareResult, SweepResult};
use crate::model::RuleValue;
use crate::request::{MapRequest, TrainRequest, refusal_reason};
use crate::scenario::{Goal, Lineage, Override, Scenario, is_game_file};
use crate::study::Effort;
use crate::text::shell_join;

/// An `evenodds` shell command that reproduces a result.
pub(crate) struct CommandLine {
    words: Vec<String>,
    /// The arguments that are printed last: the flags for seat rotation and the seed, and any goals
    /// added by `with_goal`.
    ending: Vec<String>,
}

impl CommandLine {
    pub fn run(scenario: &Scenario, goals: &[Goal], games: u64) -> Self {
        Self::run_with(scenario, goals, Effort::Games(games.max(1)))
    }

    pub(super) fn run_with(scenario: &Scenario, goals: &[Goal], effort: Effort) -> Self {
        Self::new("run", scenario).goals(goals).effort(effort)
    }

    pub(super) fn train(scenario: &Scenario, request: &TrainRequest) -> Self {
        let mut line = Self::new("train", scenario);
        // The strategy goes right after the scenario, before any flag.
        line.words.insert(3, positional_argument(&request.strategy));
        line.flag("--set", scenario.lineage().guest_changes)
            .flag("--vary", &request.vary)
            .flag("--against", &request.against)
            .flag("--by", request.by.first().filter(|by| *by != "win_rate"))
            .flag("--budget", &request.budget)
            .flag("--games", scenario.games)
    }

    pub fn replay(scenario: &Scenario, game: u64) -> Self {
        Self::new("replay", scenario).flag("--game", [game])
    }

    #[cfg(feature = "breakdown")]
    pub(super) fn breakdown(
        scenario: &Scenario,
        request: &crate::request::BreakdownRequest,
    ) -> Self {
        Self::new("breakdown", scenario)
            .flag("--at", request.players.at)
            .flag("--where", &request.players.conditions)
            .flag("--by", &request.by)
            .flag("--show", &request.show)
            .flag("--games", scenario.games)
    }

    /// A breakdown that shows how often a condition holds for a player.
    pub fn share_of(scenario: &Scenario, condition: &str) -> Self {
        Self::new("breakdown", scenario)
            .flag("--by", ["strategy"])
            .flag("--show", [condition])
            .flag("--games", scenario.games)
    }

    pub fn report(scenario: &Scenario) -> Self {
        Self::new("report", scenario)
            .flag("--games", scenario.games)
            .goals(&scenario.goals)
            .flag("--keep", &scenario.keep)
    }

    /// The command that draws fair maps for `scenario`, or mends those that it has.
    pub fn fair_maps(scenario: &Scenario) -> Self {
        Self::new("map", scenario)
    }

    pub(super) fn compare(CompareResult { cells, request, .. }: &CompareResult) -> Self {
        let scenario = cells.study.baseline();
        let mut line = Self::new("compare", scenario);
        line.words.extend_from_slice(&request.strategies);
        line.flag("--set", scenario.lineage().guest_changes)
            .flag("--against", &request.against)
            .flag("--by", request.by.first().filter(|by| *by != "win_rate"))
            .goals(&scenario.goals)
            .effort(cells.study.tables[0].effort)
    }

    /// The `diff` command that compares `first` with the `later` scenarios. The `--with` overrides
    /// are taken from `later[0]` alone, because that flag applies to all later scenarios alike.
    pub(super) fn diff_of(first: &Scenario, later: &[Scenario], effort: Effort) -> Self {
        let from = first.lineage();
        let to = later[0].lineage();
        let mut changes = Vec::new();
        if from.players != to.players {
            let players = match &to.players {
                Some(players) => players_argument(players),
                None => RuleValue::from_iter(later[0].player_names().to_vec()).to_string(),
            };
            changes.push(format!("players={players}"));
        }
        let shared: Vec<String> = from.changes.iter().map(ToString::to_string).collect();
        changes.extend(
            to.changes
                .iter()
                .map(ToString::to_string)
                .filter(|change| !shared.contains(change)),
        );

        let mut line = Self::new("diff", first);
        if from.start != to.start || changes.is_empty() || later.len() > 1 {
            line.words.extend(
                later
                    .iter()
                    .map(|scenario| positional_argument(scenario.lineage().start)),
            );
        }
        // `--adapt` applies to all the scenarios. If the first scenario's file already has the same
        // setting, that scenario has no record of the flag, so look in the later scenarios.
        let later_adapt = later.iter().find_map(|scenario| scenario.lineage().adapt);
        line.flag("--with", changes)
            .flag(ADAPT_FLAG, later_adapt.filter(|_| from.adapt.is_none()))
            .effort(effort)
    }

    pub(super) fn sweep(
        SweepResult {
            cells,
            scenario,
            request,
            ..
        }: &SweepResult,
    ) -> Self {
        Self::new("sweep", scenario)
            .flag("--vary", &request.vary)
            .goals(&scenario.goals)
            .flag("--show", &request.show)
            .effort(cells.study.tables[0].effort)
    }

    /// The `diff` command that gives the effects of one change to `scenario`.
    pub(super) fn diff_with(scenario: &Scenario, change: &Override) -> Self {
        Self::new("diff", scenario)
            .flag("--with", [change])
            .flag("--games", scenario.games)
    }

    pub(super) fn effects(scenario: &Scenario, metrics: &[String]) -> Self {
        Self::new("effects", scenario)
            .flag("--show", metrics)
            .flag("--games", scenario.games)
    }

    pub(super) fn map(scenario: &Scenario, request: &MapRequest) -> Self {
        Self::new("map", scenario)
            .goals(&scenario.goals)
            .flag("--count", request.count)
            .flag("--budget", &request.budget)
            .flag("--games", scenario.games)
    }

    /// Adds a goal. Goals on a command line take the place of the scenario's.
    pub fn with_goal(mut self, goal: &str) -> Self {
        self.ending.extend(["--goal", goal].map(String::from));
        self
    }

    fn new(command: &str, scenario: &Scenario) -> Self {
        let Lineage {
            start,
            start_rotates,
            players,
            changes,
            across,
            adapt,
            ..
        } = scenario.lineage();
        // `compare` always rotates, so it needs neither flag.
        let rotation = if scenario.rotate {
            Some("--rotate")
        } else {
            start_rotates.then_some("--no-rotate")
        };
        let mut ending =
            Vec::from_iter(rotation.filter(|_| command != "compare").map(String::from));
        // The default seed of 1 can be left out for a game. A scenario file or a result may set its
        // own seed, so a command that starts from one always gives `--seed`.
        let starts_from_game = start == scenario.game_name() || is_game_file(Path::new(start));
        if scenario.seed != 1 || !starts_from_game {
            ending.extend(["--seed".into(), scenario.seed.to_string()]);
        }
        let line = Self {
            words: vec![
                "evenodds".into(),
                command.into(),
                positional_argument(start),
            ],
            ending,
        };
        let across = across
            .into_iter()
            .filter(|_| refusal_reason(command, "across").is_none());
        let adapt = adapt.filter(|_| refusal_reason(command, "adapt").is_none());
        let line = line
            .flag("--players", players.as_deref().map(players_argument))
            .flag("--set", changes);
        line.flag("--across", across).flag(ADAPT_FLAG, adapt)
    }

    /// Adds the flag once for each value.
    fn flag(mut self, flag: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        self.words.extend(
            values
                .into_iter()
                .flat_map(|value| [flag.into(), value.to_string()]),
        );
        self
    }

    fn goals(self, goals: &[Goal]) -> Self {
        self.flag("--goal", goals.iter().map(|goal| &goal.text))
    }

    fn effort(self, effort: Effort) -> Self {
        match effort {
            Effort::Games(games) => self.flag("--games", [games]),
            Effort::Precision(precision) => self.flag("--precision", [precision]),
        }
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shell_join(self.words.iter().chain(&self.ending)))
    }
}

// The spellings of the flags that documents mention in their sentences.
pub(crate) const ADAPT_FLAG: &str = "--adapt";
pub(crate) const AT_FLAG: &str = "--at";
pub(crate) const BUDGET_FLAG: &str = "--budget";
pub(crate) const BY_FLAG: &str = "--by";
pub(crate) const FORMAT_FLAG: &str = "--format";
pub(crate) const GAMES_FLAG: &str = "--games";
pub(crate) const PLAYERS_FLAG: &str = "--players";
pub(crate) const PRECISION_FLAG: &str = "--precision";
pub(crate) const ROTATE_FLAG: &str = "--rotate";
pub(crate) const SET_FLAG: &str = "--set";
pub(crate) const VARY_FLAG: &str = "--vary";

pub(crate) fn replay_command(scenario: &Scenario, game: u64) -> String {
    CommandLine::replay(scenario, game).to_string()
}

/// Writes the overrides as shell arguments, such as `--set a=1 --set b=2`.
pub(crate) fn set_flags(overrides: &[Override]) -> String {
    shell_join(
        overrides
            .iter()
            .flat_map(|change| [SET_FLAG.into(), change.to_string()]),
    )
}

/// Keeps a path that starts with a dash from being read as a flag.
fn positional_argument(name_or_path: &str) -> String {
    if name_or_path.starts_with('-') {
        format!("./{name_or_path}")
    } else {
        name_or_path.into()
    }
}

/// The value of `--players` for these players, such as `greedy,planner*3`. It is written as a TOML
/// list if some name would be misread without quotes.
fn players_argument(players: &[String]) -> String {
    let mut entries = Vec::new();
    for same in players.chunk_by(|a, b| a == b) {
        entries.push(if same.len() > 1 {
            format!("{}*{}", same[0], same.len())
        } else {
            same[0].clone()
        });
    }
    let needs_no_quotes = players.iter().all(|name| {
        name.starts_with(|c: char| c.is_alphabetic() || "./".contains(c))
            && !name.contains(',')
            && name.trim() == name
    });
    if needs_no_quotes {
        entries.join(",")
    } else {
        RuleValue::from_iter(entries).to_string()
    }
}
