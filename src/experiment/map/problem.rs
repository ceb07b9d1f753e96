//! Checks the input of `map`: its maps, its goals and its budget of games.

use std::sync::Arc;

use crate::engine::Runner;
use crate::error::{Error, Result, Source};
use crate::experiment::train::check_budget;
use crate::model::{Domain, FileKind, MapMaker, RuleFile};
use crate::random::GameId;
use crate::request::{MapRequest, parse_budget};
use crate::scenario::{Goal, Scenario};
use crate::study::{Axes, Study, other_seed};

/// The games of the last check of each map, unless the user names a number. They give the gap
/// between start squares to within about a fifth of a point.
const USUAL_GAMES: u64 = 1_000_000;
/// The default budget for each map at each table is this many times the games of the last check. A
/// move takes about three times those games to find.
const DEFAULT_BUDGET_IN_CHECKS: u64 = 40;
/// The rulebook asks a GM to prepare two maps.
const USUAL_COUNT: u64 = 2;
/// The most maps that one job draws. A run reports each map separately only up to this many.
const MOST_NEW_MAPS: u64 = 100;

/// A `map` job whose input has all been checked.
pub(crate) struct MapPlan {
    /// The scenario, with the game's goal for a fair map if it had none on that metric.
    pub scenario: Scenario,
    pub request: MapRequest,
    pub maker: &'static dyn MapMaker,
    /// The metric that compares the start squares.
    pub metric: String,
    /// The key that names the maps.
    pub(super) key: String,
    kind: FileKind,
    /// The scenario's maps. If there are none, new ones are drawn.
    pub files: Vec<Arc<RuleFile>>,
    /// How many maps there are to make fair, or to draw.
    pub count: usize,
    /// The games of the last check of a map, at each table.
    pub(super) games: u64,
    pub(super) tables: u64,
    /// For all the maps together.
    pub budget: u64,
}

impl MapPlan {
    pub fn new(scenario: &Scenario, request: &MapRequest, runner: &Runner) -> Result<Self> {
        let schema = scenario.schema();
        let files_key = schema.keys.iter().find_map(|key| match &key.domain {
            Domain::Files(kind) => Some((&key.name, kind)),
            _ => None,
        });
        let Some((maker, (key, kind))) = schema.map_maker.zip(files_key) else {
            let error = Error::input(format!("{} has no maps", scenario.game_name()));
            return Err(error.help("`tune` finds rules that make any game fair"));
        };
        check_maps_may_change(scenario, key)?;
        scenario.check_tables()?;
        let files = Vec::from_iter(scenario.value(key).files().cloned());

        let usual_goal = Goal::parse(maker.usual_goal())?;
        let metric = usual_goal.metric.clone();
        let mut scenario = scenario.clone();
        if !scenario
            .goals
            .iter()
            .flat_map(Goal::metrics)
            .any(|name| *name == metric)
        {
            scenario.goals.insert(0, usual_goal);
        }
        let mut plan = Self {
            scenario,
            request: request.clone(),
            maker,
            metric,
            key: key.clone(),
            kind: kind.clone(),
            count: count_of_maps(request, key, files.len())?,
            files,
            games: 0,
            tables: 0,
            budget: 0,
        };

        let first = match plan.files.first() {
            Some(file) => file.clone(),
            None => plan.scattered(0, 0)?,
        };
        let study = Study::new(Axes::of(&plan.scenario_on(&first)), USUAL_GAMES, runner)?;
        plan.games = study.fewest_games_per_cell();
        plan.tables = study.tables.len() as u64;
        let all_checks = plan.games * plan.tables * plan.count as u64;
        let usual = all_checks.saturating_mul(DEFAULT_BUDGET_IN_CHECKS);
        let asked = parse_budget(&request.budget)?;
        plan.budget = check_budget("this search", asked, usual, 4 * all_checks)?;
        Ok(plan)
    }

    /// The scenario with `file` as its only map.
    pub(super) fn scenario_on(&self, file: &Arc<RuleFile>) -> Scenario {
        self.scenario.with_files(&self.key, [file.clone()])
    }

    /// The seed of the search's games. The last check uses the scenario's, so its games are fresh.
    pub(super) fn search_seed(&self) -> u64 {
        other_seed(self.scenario.seed, "map")
    }

    /// Draws scattering number `draw` for the new map with this `index`.
    pub(super) fn scattered(&self, index: usize, draw: u64) -> Result<Arc<RuleFile>> {
        let id = GameId {
            seed: other_seed(self.scenario.seed, "scatter"),
            deal: draw * MOST_NEW_MAPS + index as u64,
            game: 0,
        };
        let rules = self.scenario.table_scenarios()?[0].rules_in_play()?;
        let name = format!("{}-{}.txt", self.kind.noun, index + 1);
        Ok(self.file_of(&name, self.maker.scatter(&rules, id)?))
    }

    pub(super) fn file_of(&self, name: &str, text: String) -> Arc<RuleFile> {
        Arc::new(RuleFile::new(&self.kind, Source::new(name, text)))
    }
}

/// Refuses a scenario that keeps its maps, or whose tables differ in what is on them.
fn check_maps_may_change(scenario: &Scenario, key: &str) -> Result<()> {
    if let Some(kept) = scenario.keeper_of(key).filter(|kept| *kept == key) {
        let error = Error::input(format!("the scenario keeps `{key}`, so no map may change"));
        return Err(error.help(format!("take `{kept}` out of `keep`")));
    }
    let with_maps = scenario.with_files(key, []);
    for across in &scenario.across {
        let other = across.values.key();
        if other == key || with_maps.overriding_rule(other).is_some() {
            let error = Error::input(format!(
                "one map must serve all tables, but they differ in `{other}`"
            ));
            let help = format!("name every map in `{key}`, and each is made fair by itself");
            return Err(error.in_argument("across", &across.values).help(help));
        }
    }
    Ok(())
}

fn count_of_maps(request: &MapRequest, key: &str, files: usize) -> Result<usize> {
    match request.count {
        None if files > 0 => Ok(files),
        None => Ok(USUAL_COUNT as usize),
        Some(count) if files > 0 => {
            let error = Error::input("the scenario has its maps, so none is drawn");
            Err(error
                .in_argument("count", count)
                .help("to draw new ones, leave those out")
                .example("set", format!("{key}=[]")))
        }
        Some(count @ 1..=MOST_NEW_MAPS) => Ok(count as usize),
        Some(count) => {
            let error = Error::input(format!("`map` draws 1 to {MOST_NEW_MAPS} maps"));
            Err(error.in_argument("count", count))
        }
    }
}
