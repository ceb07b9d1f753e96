//! `compare`: each strategy as the one newcomer at a table of each.

mod present;

use super::goals::check_scale;
use super::noise::stands_out;
use super::source::{Effort, Part};
use super::{Runner, Sampler, Source, USUAL_GAMES_EACH, Warnings, games_to_play};
use crate::document::Unit;
use crate::error::{Error, Result};
use crate::games::{Figures, Layout, Metric, Resolved};
use crate::scenario::Scenario;
use crate::stats::{Estimate, Tally};

/// The newcomer's name at the table. No file's name has a slash, so it differs even from its own table's.
const NEWCOMER: &str = "the/newcomer";
const MOST_STRATEGIES: usize = 64;

#[derive(Debug, Clone, Default)]
pub(crate) struct CompareOptions {
    /// Names or files. With none, or one and no `against`, the usual ones join: the bundled strategies
    /// that do not search, and the scenario's own.
    pub strategies: Vec<String>,
    /// The only table to play against.
    pub against: Option<String>,
    /// The metrics to measure, each giving one [`Standings`]; `win_rate` if there is none.
    pub by: Vec<String>,
    pub precision: Option<f64>,
}

/// A comparison whose input has all been checked.
pub(crate) struct Compare {
    /// It knows every strategy, by name.
    scenario: Scenario,
    options: CompareOptions,
    strategies: Vec<String>,
    tables: Vec<String>,
    measures: Vec<Measure>,
    effort: Effort,
    fair_share: f64,
    warnings: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Measure {
    pub name: String,
    pub unit: Unit,
    pub lower_is_better: bool,
    /// It is the newcomer's own rate, and not a figure of the whole table.
    pub is_own: bool,
}

pub(crate) struct Comparison {
    /// One for each measure.
    pub standings: Vec<Standings>,
    pub games: u64,
    pub is_complete: bool,
    pub warnings: Vec<String>,
}

pub(crate) struct Standings {
    pub measure: Measure,
    /// The strategies that made up the tables; none in a game for one player.
    pub tables: Vec<String>,
    /// Best first. After Ctrl-C, only those that played.
    pub newcomers: Vec<Newcomer>,
    /// What an even game gives each player, if the measure is `win_rate`.
    pub fair_share: Option<f64>,
}

pub(crate) struct Newcomer {
    pub name: String,
    /// Against all the tables, equally.
    pub overall: Estimate,
    /// By table.
    pub against: Vec<Estimate>,
    /// The games of each match-up.
    pub games: u64,
}

/// What one newcomer's games showed.
struct Row {
    /// By measure.
    results: Vec<Newcomer>,
    games: u64,
    unfinished: u64,
    is_complete: bool,
}

impl Compare {
    pub fn prepare(scenario: &Scenario, options: CompareOptions, runner: &Runner) -> Result<Self> {
        let (mut scenario, dropped) = scenario.without_seat_params();
        scenario.rotate = true;
        let (strategies, against) = invite(&mut scenario, &options)?;
        let checked = scenario.resolve()?;
        let mut warnings = checked.warnings;
        warnings.extend(dropped.iter().map(|key| format!("`{key}` is left out: `compare` seats the players itself")));

        let tables = match (against, checked.table.players.len()) {
            (Some(_), 1) => return Err(Error::input("`--against` needs rivals, but the table has one player")),
            (None, 1) => Vec::new(),
            (against, _) => against.map_or_else(|| strategies.clone(), |against| vec![against]),
        };
        let alone = |name: &String| seated(&scenario, name, name);
        let own_tables: Vec<Resolved> = strategies.iter().map(alone).collect::<Result<_>>()?;
        let slowest = own_tables.iter().find(|table| table.searches()).unwrap_or(&own_tables[0]);
        let effort = Effort::new(games_to_play(&scenario, slowest, USUAL_GAMES_EACH), options.precision)?;

        let sampler = Sampler::new(&own_tables.iter().collect::<Vec<_>>(), scenario.seed, false, runner.engine)?;
        let names = if options.by.is_empty() { &["win_rate".to_owned()][..] } else { &options.by };
        let measures = names.iter().map(|name| Measure::new(name, sampler.layout(0), &scenario));
        let (measures, fair_share) = (measures.collect::<Result<_>>()?, sampler.layout(0).fair_share);
        let compare = Self { scenario, options, strategies, tables, measures, effort, fair_share, warnings };
        compare.check_goals().map(|()| compare)
    }

    pub fn measure(&self, source: &dyn Source) -> Result<Comparison> {
        let matchups = (self.strategies.len() * self.tables.len().max(1)) as u64;
        source.expect(self.effort.likely_games().saturating_mul(matchups));
        let rows = source.runner().each(self.strategies.len(), |index| self.row(index, source));
        let mut rows: Vec<Row> = rows.into_iter().collect::<Result<_>>()?;
        let (games, is_complete) = (rows.iter().map(|row| row.games).sum(), rows.iter().all(|row| row.is_complete));
        let mut warnings = Warnings::of(self.warnings.clone());
        warnings.count_games(games, rows.iter().map(|row| row.unfinished).sum());

        rows.retain(|row| row.games > 0);
        let standings = |measure: &Measure| {
            let mut newcomers: Vec<Newcomer> = rows.iter_mut().map(|row| row.results.remove(0)).collect();
            newcomers.sort_by(|a, b| measure.merit(&b.overall).total_cmp(&measure.merit(&a.overall)));
            let fair_share = (measure.name == "win_rate").then_some(self.fair_share);
            Standings { measure: measure.clone(), tables: self.tables.clone(), newcomers, fair_share }
        };
        let standings = self.measures.iter().map(standings).collect();
        Ok(Comparison { standings, games, is_complete, warnings: warnings.into_lines() })
    }

    /// One sampler holds all of a newcomer's tables, so that its average allows for the shared deals.
    fn row(&self, number: usize, source: &dyn Source) -> Result<Row> {
        let name = &self.strategies[number];
        let rivals = if self.tables.is_empty() { std::slice::from_ref(name) } else { &self.tables };
        let tables: Vec<Resolved> =
            rivals.iter().map(|rival| seated(&self.scenario, name, rival)).collect::<Result<_>>()?;
        let engine = source.runner().engine;
        let mut sampler = Sampler::new(&tables.iter().collect::<Vec<_>>(), self.scenario.seed, true, engine)?;
        let metrics: Vec<String> = self.measures.iter().map(Measure::metric).collect();
        let own_wins = format!("win_rate.{NEWCOMER}");
        sampler.track(&own_wins)?;
        metrics.iter().try_for_each(|metric| sampler.track_average(metric))?;

        let watched = metrics.iter().zip(&self.measures).filter(|(_, measure)| measure.unit == Unit::Rate);
        let watched: Vec<&String> = watched.map(|(metric, _)| metric).chain([&own_wins]).collect();
        let margin = |tally: &Tally| {
            let estimates = sampler.samples(tally).flat_map(|sample| watched.iter().map(move |name| sample.get(name)));
            estimates.map(|estimate| estimate.margin()).fold(0.0, f64::max)
        };
        let counted = self.effort.spend(source, Part { number, sampler: &sampler }, margin, None)?;
        let samples = || sampler.samples(&counted.tally);
        let result = |metric: &String| Newcomer {
            name: name.clone(),
            overall: sampler.average(&counted.tally, metric),
            against: samples().map(|sample| sample.get(metric)).collect(),
            games: sampler.games_in(counted.tally.units),
        };
        Ok(Row {
            results: metrics.iter().map(result).collect(),
            games: samples().map(|sample| sample.games()).sum(),
            unfinished: samples().map(|sample| sample.unfinished()).sum(),
            is_complete: counted.is_complete,
        })
    }

    /// Goals judge the ranking, whose figures are named `MEASURE.STRATEGY`.
    fn check_goals(&self) -> Result<()> {
        let known: Vec<String> = self.strategies.iter().map(|name| self.measures[0].of(name)).collect();
        for goal in &self.scenario.goals {
            if let Some(name) = goal.metrics().find(|name| !known.contains(name)) {
                let error = Error::input(format!("the ranking has no figure `{name}`")).at(&goal.place_of(name));
                return Err(error.suggest(name, &known));
            }
            check_scale(goal, self.measures[0].unit)?;
        }
        Ok(())
    }
}

/// Makes the strategies known to `scenario`. Returns their names, each once, and that of `against`.
fn invite(scenario: &mut Scenario, options: &CompareOptions) -> Result<(Vec<String>, Option<String>)> {
    let mut listed = Vec::new();
    for argument in options.strategies.iter().chain(&options.against) {
        let (next, name) = scenario.with_strategy(argument)?;
        *scenario = next;
        listed.push(name);
    }
    let is_short = listed.len() < 2;
    let against = listed.pop_if(|_| options.against.is_some());
    if is_short {
        for name in [scenario.plain_bundled_strategies()?, scenario.player_names().to_vec()].concat() {
            *scenario = scenario.with_strategy_named(&name)?;
            listed.push(name);
        }
    }
    let mut names = Vec::new();
    for name in listed.into_iter().chain(against.clone()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    if names.len() > MOST_STRATEGIES {
        return Err(Error::input(format!("`compare` takes {MOST_STRATEGIES} strategies at most, not {}", names.len())));
    }
    Ok((names, against))
}

/// `newcomer` in the first seat, and `rival` in all the others.
fn seated(scenario: &Scenario, newcomer: &str, rival: &str) -> Result<Resolved> {
    let mut players = vec![rival; scenario.player_names().len()];
    players[0] = newcomer;
    let mut table = scenario.with_players(&players)?.resolve()?.table;
    table.players[0].name = NEWCOMER.into();
    Ok(table)
}

impl Measure {
    fn new(name: &str, layout: &Layout, scenario: &Scenario) -> Result<Self> {
        let families = || layout.families.iter().map(|(family, _)| *family);
        let is_own = families().any(|family| family == name);
        let is_of_table = |metric: &&Metric| !families().any(|family| metric.name.starts_with(family));
        let of_table = || layout.metrics.iter().filter(is_of_table);
        let unit = of_table().find(|metric| metric.name == name).map(Metric::unit).or(is_own.then_some(Unit::Rate));
        let unit = unit.ok_or_else(|| {
            let known = families().chain(of_table().map(|metric| metric.name.as_str()));
            Error::input(format!("strategies cannot be ranked by `{name}`")).suggest(name, known)
        })?;
        Ok(Self { name: name.into(), unit, lower_is_better: scenario.schema().is_better_low(name), is_own })
    }

    /// The name of one strategy's place in the ranking.
    pub fn of(&self, strategy: &str) -> String {
        format!("{}.{strategy}", self.name)
    }

    fn metric(&self) -> String {
        if self.is_own { self.of(NEWCOMER) } else { self.name.clone() }
    }

    /// Higher is better, and what is undefined is worst.
    fn merit(&self, estimate: &Estimate) -> f64 {
        (if self.lower_is_better { -estimate.value } else { estimate.value }).max(f64::NEG_INFINITY)
    }

    /// Whether `a` is better than `b` beyond noise, when it is the best of `among` such pairs.
    pub fn is_clearly_better(&self, a: &Estimate, b: &Estimate, among: usize) -> bool {
        self.merit(a) > self.merit(b) && stands_out(&a.less(b), among)
    }
}

impl Standings {
    pub fn newcomer(&self, name: &str) -> Option<&Newcomer> {
        self.newcomers.iter().find(|newcomer| newcomer.name == name)
    }

    /// The newcomers who clearly do better at this table than its own strategy does, best first.
    /// `None` if that one has not played.
    pub fn beaters(&self, table: usize) -> Option<Vec<&Newcomer>> {
        let (own, others) = (&self.newcomer(&self.tables[table])?.against[table], self.newcomers.len() - 1);
        let beats = |newcomer: &&Newcomer| self.measure.is_clearly_better(&newcomer.against[table], own, others);
        let mut beaters: Vec<&Newcomer> = self.newcomers.iter().filter(beats).collect();
        beaters.sort_by(|a, b| self.measure.merit(&b.against[table]).total_cmp(&self.measure.merit(&a.against[table])));
        Some(beaters)
    }

    /// The tables that no newcomer beats.
    pub fn unbeaten(&self) -> Vec<&str> {
        let holds = |&table: &usize| self.newcomers.len() > 1 && self.beaters(table).is_some_and(|all| all.is_empty());
        (0..self.tables.len()).filter(holds).map(|table| self.tables[table].as_str()).collect()
    }
}
