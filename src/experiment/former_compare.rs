//! `compare`: each strategy as the one newcomer at a table of each.

use super::standings::{Newcomer, Standings};
use crate::engine::{Design, Part, Runner, Sample, Scope};
use crate::error::{Error, Result};
use crate::model::{Estimates, TableConfig};
use crate::request::Options;
use crate::scenario::{Goal, Scenario};
use crate::stats::{Estimate, Figures, Leeway, Margin, Summary, Tally, Unit};
use crate::study::effort::{Effort, USUAL_GAMES_EACH, games_to_play};
use crate::study::goals::Measurable;
use crate::study::measure::{Measure, NEWCOMER};
use crate::study::totals::{Totals, distinct, few_warnings};

const MOST_STRATEGIES: usize = 64;

/// A comparison whose input has all been checked.
pub(crate) struct Compare {
    /// It knows every strategy, by name.
    pub scenario: Scenario,
    /// The names and files that were asked for.
    pub listed: Vec<String>,
    pub against: Option<String>,
    strategies: Vec<String>,
    tables: Vec<String>,
    measures: Vec<Measure>,
    pub effort: Effort,
    pub fair_share: f64,
    warnings: Vec<String>,
}

pub(crate) struct Comparison {
    pub compare: Compare,
    /// Its metrics are the first measure's ranking, named `MEASURE.STRATEGY`.
    pub summary: Summary,
    /// One for each measure.
    pub standings: Vec<Standings>,
}

impl Compare {
    /// With fewer than two strategies, counting the one to play against, the usual ones join: the bundled
    /// strategies that do not search, and the scenario's own.
    pub fn prepare(scenario: &Scenario, listed: &[String], options: &Options, runner: &Runner) -> Result<Self> {
        let (dropped, mut scenario) = (scenario.seat_params(), scenario.without_seat_params());
        scenario.rotate = true;
        let (strategies, against) = invite(&mut scenario, listed, options.against.as_ref())?;
        let checked = scenario.resolve()?;
        let mut warnings = checked.warnings;
        warnings.extend(dropped.iter().map(|key| format!("`{key}` is left out: `compare` seats the players itself")));

        let tables = match (against, checked.table.players.len()) {
            (Some(name), 1) => {
                return Err(Error::input("there are no rivals: the table has one player").in_argument("against", name));
            }
            (None, 1) => Vec::new(),
            (against, _) => against.map_or_else(|| strategies.clone(), |against| vec![against]),
        };
        let alone = |name: &String| seated(&scenario, name, name);
        let own_tables: Vec<TableConfig> = strategies.iter().map(alone).collect::<Result<_>>()?;
        let effort = Effort::new(games_to_play(&scenario, &own_tables, USUAL_GAMES_EACH), &scenario)?;

        let design = Design::new(&own_tables, scenario.seed, false, runner.engine)?;
        let names = if options.by.is_empty() { &["win_rate".to_owned()][..] } else { &options.by };
        let measure = |name: &String| Measure::new(name, design.row_schema(0), &scenario);
        let measures: Vec<Measure> = names.iter().map(measure).collect::<Result<_>>()?;
        // Goals judge the ranking by the first measure.
        let figures = strategies.iter().map(|name| (measures[0].of(name), measures[0].unit)).collect();
        Measurable { figures, lacks: "the ranking has no figure", scenario: &scenario }.check(&scenario.goals)?;
        let (listed, against, fair_share) = (listed.to_vec(), options.against.clone(), design.row_schema(0).fair_share);
        Ok(Self { scenario, listed, against, strategies, tables, measures, effort, fair_share, warnings })
    }

    pub fn measure(self, runner: &Runner) -> Result<Comparison> {
        let matchups = (self.strategies.len() * self.tables.len().max(1)) as u64;
        runner.announce_games(self.effort.likely_games().saturating_mul(matchups));
        let (mut rows, mut totals) = (Vec::new(), Totals::default());
        for row in runner.each(self.strategies.len(), |index| self.row(index, runner)) {
            let (results, part) = row?;
            rows.extend((part.games > 0).then_some(results));
            totals.add(part);
        }
        let standings = |measure: &Measure| {
            let mut newcomers: Vec<Newcomer> = rows.iter_mut().map(|row| row.remove(0)).collect();
            newcomers.sort_by(|a, b| measure.merit(&b.overall).total_cmp(&measure.merit(&a.overall)));
            let fair_share = (measure.name == "win_rate").then_some(self.fair_share);
            Standings { measure: measure.clone(), tables: self.tables.clone(), newcomers, fair_share }
        };
        let standings: Vec<Standings> = self.measures.iter().map(standings).collect();
        let Standings { measure, newcomers, .. } = &standings[0];
        let metrics: Figures =
            newcomers.iter().map(|newcomer| measure.figure(&newcomer.name, newcomer.overall)).collect();
        let judge = |goal: &Goal| {
            let first = metrics.get(&goal.metric);
            let newcomer = |name: &str| newcomers.iter().find(|newcomer| measure.of(&newcomer.name) == name);
            let leeway = |name: &str| newcomer(name).map_or(Leeway::default(), |newcomer| newcomer.leeway);
            goal.judge(goal.minus.as_ref().map_or(first, |minus| first.less(&metrics.get(minus))), measure.unit, leeway)
        };
        let goals = self.scenario.goals.iter().map(judge).collect();
        let summary = Summary { metrics, goals, ..totals.summary(few_warnings(self.warnings.clone())) };
        Ok(Comparison { compare: self, summary, standings })
    }

    /// One newcomer's results, by measure. One design holds all its tables, so that its average allows for the
    /// shared deals.
    fn row(&self, number: usize, runner: &Runner) -> Result<(Vec<Newcomer>, Totals)> {
        let name = &self.strategies[number];
        let rivals = if self.tables.is_empty() { std::slice::from_ref(name) } else { &self.tables };
        let tables: Vec<TableConfig> =
            rivals.iter().map(|rival| seated(&self.scenario, name, rival)).collect::<Result<_>>()?;
        let mut design = Design::new(&tables, self.scenario.seed, true, runner.engine)?;
        let metrics: Vec<String> = self.measures.iter().map(Measure::metric).collect();
        let own_wins = format!("win_rate.{NEWCOMER}");
        design.track(&own_wins)?;
        metrics.iter().try_for_each(|metric| design.track_average(metric))?;

        let watched = metrics.iter().zip(&self.measures).filter(|(_, measure)| measure.unit == Unit::Rate);
        let watched: Vec<&String> = watched.map(|(metric, _)| metric).chain([&own_wins]).collect();
        let margins = |tally: &Tally| {
            let of = |metric: &str| format!("`{}` in one match-up", metric.replace(NEWCOMER, name));
            let margin = |sample: Sample<'_>, metric: &str| Margin::new(of(metric), sample.get(metric));
            design.samples(tally).flat_map(|sample| watched.iter().map(move |metric| margin(sample, metric))).collect()
        };
        let estimates =
            |tally: &Tally| Figures(vec![self.measures[0].figure(name, design.average(tally, &metrics[0]))]);
        let part = Part { estimates: Some(&estimates), ..Part::of(&design) };
        let (tally, totals) = self.effort.spend(&runner.within(Scope::Group(number)), part, margins, None)?;
        let result = |metric: &String| Newcomer {
            name: name.clone(),
            overall: design.average(&tally, metric),
            against: design.samples(&tally).map(|sample| sample.get(metric)).collect(),
            games: design.games_in(tally.units),
            leeway: Leeway::mean(design.samples(&tally).map(|sample| sample.leeway(metric))),
        };
        Ok((metrics.iter().map(result).collect(), totals))
    }
}

/// Makes the strategies known to `scenario`. Returns their names, each once, and that of `against`.
fn invite(
    scenario: &mut Scenario,
    asked: &[String],
    against: Option<&String>,
) -> Result<(Vec<String>, Option<String>)> {
    let mut listed = Vec::new();
    for argument in asked.iter().chain(against) {
        let (next, name) = scenario.with_strategy(argument)?;
        *scenario = next;
        listed.push(name);
    }
    let is_short = listed.len() < 2;
    let against = listed.pop_if(|_| against.is_some());
    if is_short {
        for name in [scenario.plain_bundled_strategies()?, scenario.player_names().to_vec()].concat() {
            *scenario = scenario.with_strategy_named(&name)?;
            listed.push(name);
        }
    }
    let names = distinct(listed.into_iter().chain(against.clone()));
    if names.len() > MOST_STRATEGIES {
        return Err(Error::input(format!("`compare` takes {MOST_STRATEGIES} strategies at most, not {}", names.len())));
    }
    Ok((names, against))
}

/// `newcomer` in the first seat, and `rival` in all the others.
fn seated(scenario: &Scenario, newcomer: &str, rival: &str) -> Result<TableConfig> {
    let mut table = scenario.match_up(newcomer, rival)?.resolve()?.table;
    table.players[0].name = NEWCOMER.into();
    Ok(table)
}
