//! Checks goals against the metrics that there are, and says how far one is from being met.

use crate::error::{Error, Result};
use crate::model::RowSchema;
use crate::scenario::{Goal, Scenario, seat_number};
use crate::script::KEY_PREFIX;
use crate::stats::{Estimate, JudgedGoal, Leeway, Unit};

/// A search goes on pulling a figure inwards until it is inside its goal by this many of the last
/// check's margins of error, because a goal that is barely met cannot be shown to be. We chose this
/// value by judgement.
const MARGINS_OF_ROOM_TO_SEEK: f64 = 1.2;
/// The least and the most that this room may be, as a fraction of the goal's bound.
const ROOM_TO_SEEK: [f64; 2] = [0.01, 0.25];

/// The figures that a job's goals may name.
pub(crate) struct MeasurableFigures<'a> {
    pub figures: Vec<(String, Unit)>,
    /// The start of the error message for a name that is not in `figures`, such as
    /// `no table has a metric`.
    pub lacks: &'static str,
    pub scenario: &'a Scenario,
}

impl<'a> MeasurableFigures<'a> {
    /// Collects every metric in `row_schemas`, which describe the tables of `scenario`.
    pub fn of<'r>(
        scenario: &'a Scenario,
        row_schemas: impl IntoIterator<Item = &'r RowSchema>,
        lacks: &'static str,
    ) -> Self {
        let metrics = row_schemas
            .into_iter()
            .flat_map(|row_schema| &row_schema.metrics);
        Self {
            figures: metrics
                .map(|metric| (metric.name.clone(), metric.unit()))
                .collect(),
            lacks,
            scenario,
        }
    }

    /// The unit of the figure `name`, or an error that says why there is no such figure.
    pub fn unit(&self, name: &str) -> Result<Unit> {
        if let Some((_, unit)) = self.figures.iter().find(|(known, _)| known == name) {
            return Ok(*unit);
        }
        let error = Error::input(format!("{} `{name}`", self.lacks));
        Err(match self.explain_missing_metric(name) {
            Some(reason) => error.help(reason),
            None => error.suggest(name, self.figures.iter().map(|(known, _)| known)),
        })
    }

    /// Says why `name` is missing here, if it is a metric that other tables of this game have.
    fn explain_missing_metric(&self, name: &str) -> Option<String> {
        let has_seats = self
            .figures
            .iter()
            .any(|(known, _)| known == "win_rate.seat1");
        match name.split_once('.') {
            Some((family, player))
                if self.has_metric_with_prefix(family) && self.scenario.knows_strategy(player) =>
            {
                Some(format!(
                    "`{player}` has no seat here, and a goal can name only those who play \
                     wherever it is judged"
                ))
            }
            Some((family, player)) if self.has_metric_with_prefix(family) && has_seats => {
                seat_number(player).map(|seat| format!("there is no seat {seat} here"))
            }
            None if has_seats => {
                let meaning = &self.scenario.schema().metric(name)?.meaning;
                Some(format!("only some tables have it: {meaning}"))
            }
            _ => None,
        }
    }

    fn has_metric_with_prefix(&self, family: &str) -> bool {
        self.figures
            .iter()
            .any(|(known, _)| known.starts_with(&format!("{family}.")))
    }

    /// Refuses a goal that names a missing figure, or has a bound that a rate cannot reach.
    pub fn check(&self, goals: &[Goal]) -> Result<()> {
        for goal in goals {
            let mut units = Vec::new();
            for name in goal.names() {
                let unit = match name.strip_prefix(KEY_PREFIX) {
                    Some(key) => self
                        .scenario
                        .check_goal_can_read(key)
                        .map(|()| Unit::Number),
                    None => self.unit(name),
                };
                units.push(unit.map_err(|error| error.at(&goal.place_of(name)))?);
            }
            // Without this, `death_rate < 40` would be met by any game.
            let too_large = [goal.low, goal.high]
                .into_iter()
                .find(|bound| bound.is_finite() && *bound > 1.0);
            if let Some(bound) = too_large
                && units[0].is_fraction()
            {
                let error = Error::input(format!(
                    "`{}` runs from 0 to 1, so it cannot reach {bound}",
                    goal.metric
                ));
                return Err(error
                    .at(&goal.place)
                    .help(format!("for {bound} per cent or points, write `{bound}%`")));
            }
        }
        Ok(())
    }
}

/// How far the measured value, plus `offset`, is from meeting `goal`, if the unfinished games were
/// to end in the least favourable way. The distance is a fraction of the bound that is missed, so
/// that the distances of several goals can be added up.
pub(crate) fn shortfall(goal: &Goal, judged: &JudgedGoal, offset: f64) -> f64 {
    /// The distance from its goal that is given to a figure with no defined value. The number is
    /// arbitrary: it only has to exceed any real distance.
    const UNDEFINED: f64 = 1e6;
    let value = judged.estimate.value + offset;
    let mut worst: f64 = 0.0;
    for end in [value - judged.leeway.down, value + judged.leeway.up] {
        let nearest = end.clamp(goal.low, goal.high);
        worst = worst.max(
            ((end - nearest).abs() / miss_distance_divisor(nearest, judged.unit)).min(UNDEFINED),
        );
    }
    worst
}

/// What a search minimises on its way to a goal, given for each table the goal there, its figure
/// and an offset to add to that. The figures come from `share_of_check` times the games of the
/// search's last check.
///
/// This is the [`shortfall`], but it goes on falling ever more gently inside the goal. The tables
/// are combined by their fourth powers, so that the worst counts most, and a gain at another is
/// still a gain.
pub(crate) fn strain<'a>(
    share_of_check: f64,
    by_table: impl Iterator<Item = (&'a Goal, &'a JudgedGoal, f64)>,
) -> f64 {
    let [least_room, most_room] = ROOM_TO_SEEK;
    let mut fourth_powers = 0.0;
    let mut tables = 0.0;
    for (goal, judged, offset) in by_table {
        let margin_of_check = judged.estimate.margin() * share_of_check.sqrt();
        let bound = judged.estimate.value.clamp(goal.low, goal.high);
        let relative_margin = margin_of_check / miss_distance_divisor(bound, judged.unit);
        let wanted_room = (MARGINS_OF_ROOM_TO_SEEK * relative_margin).max(least_room);
        let room = wanted_room.min(most_room);
        let mut strain = shortfall(goal, judged, offset);
        if strain > 0.0 {
            strain += room / 2.0;
        } else {
            let lacking = (room + relative_overshoot(goal, judged, offset)).max(0.0);
            strain = lacking * lacking / (2.0 * room);
        }
        fourth_powers += (strain * strain) * (strain * strain);
        tables += 1.0;
    }
    f64::sqrt(fourth_powers / tables).sqrt()
}

/// How far the measured value, plus `offset`, lies beyond the goal's nearer bound, as a fraction of
/// that bound. The result is negative if the value is inside the goal's bounds.
pub(crate) fn relative_overshoot(goal: &Goal, judged: &JudgedGoal, offset: f64) -> f64 {
    let value = judged.estimate.value + offset;
    let nearer_bound = if goal.low - value > value - goal.high {
        goal.low
    } else {
        goal.high
    };
    goal.distance_past_bound(value) / miss_distance_divisor(nearer_bound, judged.unit)
}

/// The divisor that turns a distance from a goal's `bound` into a fraction. It is the bound's own
/// size, but at least 0.05 for a rate and 1 for any other figure, since a bound near 0 would make
/// any miss look huge. We chose both minimums by judgement.
fn miss_distance_divisor(bound: f64, unit: Unit) -> f64 {
    bound.abs().max(if unit.is_fraction() { 0.05 } else { 1.0 })
}

/// The index of the result in `all` that fares worst against `goal`: by verdict, and then by
/// distance beyond the goal's bounds. A tie goes to the earliest result.
pub(crate) fn index_of_worst_result<'a>(
    goal: &Goal,
    all: impl IntoIterator<Item = &'a JudgedGoal>,
) -> Option<usize> {
    let badness = all.into_iter().map(|judged| {
        (
            judged.verdict.severity(),
            goal.distance_past_bound(judged.estimate.value),
        )
    });
    let (index, _) = badness
        .enumerate()
        .reduce(|worst, next| if next.1 > worst.1 { next } else { worst })?;
    Some(index)
}

/// For each goal, picks the worst verdict on it among `results`. Each item of `results` holds one
/// cell's verdicts on all the goals, in the order of `goals`.
pub(crate) fn worst_verdicts<'a>(
    goals: &[Goal],
    results: impl Iterator<Item = &'a [JudgedGoal]>,
) -> Vec<JudgedGoal> {
    let results: Vec<&[JudgedGoal]> = results.collect();
    let mut verdicts = Vec::new();
    for (index, goal) in goals.iter().enumerate() {
        verdicts.push(
            match index_of_worst_result(goal, results.iter().map(|judged| &judged[index])) {
                Some(worst) => results[worst][index].clone(),
                None => goal.judge(Estimate::UNDEFINED, Unit::Number, |_| Leeway::default()),
            },
        );
    }
    verdicts
}
