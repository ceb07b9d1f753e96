//! The `compare` command. Each strategy in turn takes one seat (as the "newcomer"), while each
//! opposing strategy in turn (the "rival") fills all the other seats.

use super::seating::without_seating;
use super::standings::{Newcomer, Standings};
use crate::engine::{Design, Runner};
use crate::error::{Error, Result};
use crate::model::Estimates;
use crate::request::CompareRequest;
use crate::scenario::{Goal, Scenario};
use crate::stats::{Figures, JudgedGoal, Leeway, Margin, Summary, Tally, Unit};
use crate::study::{
    Axes, CellKey, Cells, MatchUps, MeasurableFigures, Measure, NEWCOMER, PlayedGroup, Probe,
    Study, USUAL_GAMES_EACH, WIN_RATE, at_table, without_duplicates,
};

/// The most strategies that `compare` accepts. 64 strategies make 4,096 pairs to play, which is
/// already more than a heat map can show.
const MOST_STRATEGIES: usize = 64;

/// A comparison whose input has all been checked.
pub(crate) struct ComparePlan {
    study: Study,
    probe: NewcomerProbe,
    rivals: Vec<String>,
    request: CompareRequest,
    warnings: Vec<String>,
}

pub(crate) struct CompareResult {
    /// The study's results. In each table's summary, the metrics are each strategy's overall value
    /// of the first metric in `request.by` (or `win_rate`), best first, named as in
    /// `win_rate.greedy`.
    pub cells: Cells,
    pub summary: Summary,
    /// The rankings of the strategies, indexed by table and then by the metric that ranks them.
    pub standings: Vec<Vec<Standings>>,
    pub request: CompareRequest,
}

/// The probe of `compare`. It measures each strategy under test against each opposing strategy, and
/// averages its results over all the opponents.
struct NewcomerProbe {
    newcomers: Vec<String>,
    measures: Vec<Measure>,
}

impl ComparePlan {
    pub fn new(scenario: &Scenario, request: &CompareRequest, runner: &Runner) -> Result<Self> {
        let (mut scenario, warnings) = without_seating(scenario, "compare");
        scenario.rotate = true;
        let match_ups = load_strategies_to_compare(&mut scenario, request)?;
        let newcomers = match_ups.newcomers.clone();
        let rivals = match_ups.rivals.clone();
        let axes = Axes {
            match_ups: Some(match_ups),
            ..Axes::of(&scenario)
        };
        let study = Study::new(axes, USUAL_GAMES_EACH, runner)?;

        let names = if request.by.is_empty() {
            vec![WIN_RATE.into()]
        } else {
            request.by.clone()
        };
        let mut measures = Vec::new();
        for table in &study.tables {
            let row_schema = table.simulations[0].row_schema();
            if let (Some(against), 1) = (&request.against, row_schema.seats.len()) {
                let error = Error::input("there are no rivals: the table has one player");
                return Err(at_table(error.in_argument("against", against), &table.set));
            }
            // Every table yields the same list of ranking metrics. The list is built for each table
            // anyway, to refuse a metric that some table lacks.
            let here: Result<Vec<Measure>> = names
                .iter()
                .map(|name| Measure::new(name, row_schema, &scenario))
                .collect();
            measures = here.map_err(|error| at_table(error, &table.set))?;
        }
        // Goals may name only a strategy's value of the first ranking metric, as in
        // `win_rate.greedy`.
        let figures = newcomers
            .iter()
            .map(|name| (measures[0].name_for_strategy(name), measures[0].unit))
            .collect();
        let mut goals = scenario.goals.iter();
        if let Some(goal) = goals.find(|goal| goal.metrics().ne(goal.names())) {
            let error = Error::input("a goal of `compare` judges the ranking, and not the rules");
            return Err(error.at(&goal.place));
        }
        MeasurableFigures {
            figures,
            lacks: "the ranking has no figure",
            scenario: &scenario,
        }
        .check(&scenario.goals)?;
        Ok(Self {
            study,
            probe: NewcomerProbe {
                newcomers,
                measures,
            },
            rivals,
            request: request.clone(),
            warnings,
        })
    }

    pub fn measure(self, runner: &Runner) -> Result<CompareResult> {
        let (mut cells, readings) = self.study.play(&self.probe, runner)?;
        let mut standings: Vec<Vec<Standings>> = Vec::new();
        for table in &cells.study.tables {
            let row_schema = table.simulations[0].row_schema();
            let by_measure = self.probe.measures.iter().map(|measure| Standings {
                measure: measure.clone(),
                tables: if row_schema.seats.len() > 1 {
                    self.rivals.clone()
                } else {
                    Vec::new()
                },
                newcomers: Vec::new(),
                fair_share: row_schema
                    .known_fair_share()
                    .filter(|_| measure.name == WIN_RATE),
            });
            standings.push(by_measure.collect());
        }
        for (table, by_measure) in readings {
            for (standings, newcomer) in standings[table].iter_mut().zip(by_measure) {
                standings.newcomers.push(newcomer);
            }
        }
        for Standings {
            measure, newcomers, ..
        } in standings.iter_mut().flatten()
        {
            newcomers.sort_by(|a, b| {
                measure
                    .sort_key(&b.overall)
                    .total_cmp(&measure.sort_key(&a.overall))
            });
        }
        for (summary, by_measure) in cells.summaries.iter_mut().zip(&standings) {
            let Standings {
                measure, newcomers, ..
            } = &by_measure[0];
            summary.metrics = newcomers
                .iter()
                .map(|newcomer| measure.figure(&newcomer.name, newcomer.overall))
                .collect();
            let goals = cells.study.baseline().goals.iter();
            summary.goals = goals
                .map(|goal| judge(goal, &summary.metrics, &by_measure[0]))
                .collect();
        }
        let mut summary = cells.summary();
        summary.warnings.extend(self.warnings);
        Ok(CompareResult {
            cells,
            summary,
            standings,
            request: self.request,
        })
    }
}

impl Probe for NewcomerProbe {
    /// The index of the table, and the tested strategy's results there for each ranking metric.
    type Reading = (usize, Vec<Newcomer>);

    fn track(&self, _: CellKey, design: &mut Design) -> Result<()> {
        design.track(&format!("{WIN_RATE}.{NEWCOMER}"))?;
        for measure in &self.measures {
            design.track_average(&measure.metric())?;
        }
        Ok(())
    }

    fn read(
        &self,
        PlayedGroup {
            key,
            designs,
            tally,
        }: PlayedGroup,
    ) -> Self::Reading {
        let design = &designs[0];
        let mut by_measure = Vec::new();
        for metric in self.measures.iter().map(Measure::metric) {
            by_measure.push(Newcomer {
                name: self.newcomers[key.newcomer].clone(),
                overall: design.average(&tally, &metric),
                against: design
                    .samples(&tally)
                    .map(|sample| sample.get(&metric))
                    .collect(),
                games: design.games_in(tally.deals),
                leeway: Leeway::mean(design.samples(&tally).map(|sample| sample.leeway(&metric))),
            });
        }
        (key.table, by_measure)
    }

    /// The intervals that must reach the target precision: against each opposing strategy, the
    /// tested strategy's win rate and every ranking metric that is a rate.
    fn margins(&self, group: CellKey, design: &Design, tally: &Tally) -> Vec<Margin> {
        let wins = Measure::wins();
        let rates = self
            .measures
            .iter()
            .filter(|measure| measure.unit == Unit::Rate);
        let mut margins = Vec::new();
        for measure in rates.chain([&wins]) {
            let name = if measure.is_own {
                measure.name_for_strategy(&self.newcomers[group.newcomer])
            } else {
                measure.name.clone()
            };
            for sample in design.samples(tally) {
                margins.push(Margin::new(
                    format!("`{name}` in one match-up"),
                    sample.get(&measure.metric()),
                ));
            }
        }
        margins
    }

    fn figures(&self, group: CellKey, design: &Design, tally: &Tally) -> Figures {
        let measure = &self.measures[0];
        let overall = design.average(tally, &measure.metric());
        Figures(vec![
            measure.figure(&self.newcomers[group.newcomer], overall),
        ])
    }
}

/// Judges a goal about the figures of a ranking.
fn judge(
    goal: &Goal,
    ranking: &Figures,
    Standings {
        measure, newcomers, ..
    }: &Standings,
) -> JudgedGoal {
    let mut estimate = ranking.get(&goal.metric);
    if let Some(minus) = &goal.minus {
        estimate = estimate.minus_independent(&ranking.get(minus));
    }
    goal.judge(estimate, measure.unit, |figure| {
        let newcomer = newcomers
            .iter()
            .find(|newcomer| measure.name_for_strategy(&newcomer.name) == figure);
        newcomer.map_or(Leeway::default(), |newcomer| newcomer.leeway)
    })
}

/// Makes the strategies of a request known to `scenario`, and returns their names.
///
/// If fewer than two are asked for, counting the one to play against, then the scenario's own
/// players and the bundled strategies that do not search join in.
fn load_strategies_to_compare(
    scenario: &mut Scenario,
    request: &CompareRequest,
) -> Result<MatchUps> {
    let mut names = Vec::new();
    for name_or_path in request.strategies.iter().chain(&request.against) {
        let (with_guest, name) = scenario.with_strategy(name_or_path)?;
        *scenario = with_guest;
        names.push(name);
    }
    let are_too_few = names.len() < 2;
    let against = names.pop_if(|_| request.against.is_some());
    if are_too_few {
        for name in [
            scenario.plain_bundled_strategies()?,
            scenario.player_names().to_vec(),
        ]
        .concat()
        {
            *scenario = scenario.with_strategy_named(&name)?;
            names.push(name);
        }
    }
    let newcomers = without_duplicates(names.into_iter().chain(against.clone()));
    if newcomers.len() > MOST_STRATEGIES {
        let count = newcomers.len();
        return Err(Error::input(format!(
            "`compare` takes {MOST_STRATEGIES} strategies at most, not {count}"
        )));
    }
    let rivals = against.map_or_else(|| newcomers.clone(), |against| vec![against]);
    Ok(MatchUps { newcomers, rivals })
}
