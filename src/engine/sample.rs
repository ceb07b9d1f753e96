//! Reads estimates out of a design's tally.

use std::ops::Range;

use super::design::{Design, Variant};
use crate::error::Result;
use crate::model::{Estimates, Metric, RowSchema, UNFINISHED};
use crate::scenario::Goal;
use crate::script::KEY_PREFIX;
use crate::stats::{
    BestAndWorstQuarters, Estimate, Figure, Figures, GroupTally, JudgedGoal, Leeway, Moments,
};
#[cfg(feature = "breakdown")]
use crate::stats::{Group, GroupList, KeyBins};
use crate::stats::{Signal, Statistic, Tally, Unit, mean_of, share_of};

impl Design {
    /// A view of `tally` that gives the estimates of the design's table number `variant`. `tally`
    /// must have been counted for this design.
    pub fn sample<'a>(&'a self, tally: &'a Tally, variant: usize) -> Sample<'a> {
        Sample {
            design: self,
            moments: Moments {
                plan: &self.plan,
                tally,
            },
            variant: &self.variants[variant],
        }
    }

    /// For each of the design's tables, a view of `tally` that gives that table's estimates.
    pub fn samples<'a>(&'a self, tally: &'a Tally) -> impl Iterator<Item = Sample<'a>> {
        (0..self.variants.len()).map(move |variant| self.sample(tally, variant))
    }

    /// The average of the metric `name` over the design's tables, which all weigh the same.
    pub fn average(&self, tally: &Tally, name: &str) -> Estimate {
        let first = self.sample(tally, 0);
        if let Some(pooled) = self.pooled(name) {
            let is_rate = first.unit(name) == Unit::Rate;
            return if is_rate {
                first.moments.rate(&pooled)
            } else {
                first.moments.mean(&pooled)
            };
        }
        // The tables' intervals are averaged end by end. That treats their errors as perfectly
        // correlated, which can only widen the result.
        let mut sum = Estimate::new(0.0, 0.0, 0.0);
        for sample in self.samples(tally) {
            let own = sample.get(name);
            sum = Estimate::new(
                sum.value + own.value,
                sum.low + own.low,
                sum.high + own.high,
            );
        }
        sum.map(|sum| sum / self.variants.len() as f64)
    }
}

/// A view of a design's tally that gives the estimates of one of the design's tables. A metric that
/// was not counted at that table is undefined.
#[derive(Clone, Copy)]
pub(crate) struct Sample<'a> {
    design: &'a Design,
    moments: Moments<'a>,
    variant: &'a Variant,
}

impl<'a> Sample<'a> {
    pub fn row_schema(&self) -> &'a RowSchema {
        self.variant.row_schema()
    }

    pub fn deals(&self) -> u64 {
        self.moments.tally.deals
    }

    pub fn games(&self) -> u64 {
        self.deals() * self.variant.games_per_deal()
    }

    pub fn unit(&self, name: &str) -> Unit {
        self.variant.metric(name).map_or(Unit::Number, Metric::unit)
    }

    /// A figure for each of the game's metrics that was counted at this table, in the order in
    /// which the game lists them.
    pub fn figures(&self) -> Figures {
        let mut figures = Vec::new();
        for Metric { name, kind, .. } in &self.row_schema().metrics {
            if let Some(tracked) = self.variant.metric(name) {
                let meaning = kind.meaning.clone();
                figures.push(Figure {
                    name: name.clone(),
                    meaning,
                    unit: tracked.unit(),
                    estimate: self.get(name),
                });
            }
        }
        Figures(figures)
    }

    pub fn judge_all(&self, goals: &[Goal]) -> Vec<JudgedGoal> {
        goals.iter().map(|goal| self.judge(goal)).collect()
    }

    pub fn judge(&self, goal: &Goal) -> JudgedGoal {
        let estimate = match &goal.minus {
            Some(minus) => self.less(&goal.metric, self, minus),
            None => self.get(&goal.metric),
        };
        goal.judge(estimate, self.unit(&goal.metric), |name| self.leeway(name))
    }

    /// The numbers that a goal's figure is made of: all the rates that a gap compares, or else the
    /// figure itself. They follow the rules more smoothly than a gap does.
    pub fn parts_of(&self, goal: &Goal) -> Vec<f64> {
        let statistic = self
            .variant
            .metric(&goal.metric)
            .map(|metric| &metric.statistic);
        match statistic {
            Some(Statistic::Gap(rates)) if goal.minus.is_none() && rates.len() > 1 => rates
                .iter()
                .map(|rate| self.moments.rate(rate).value)
                .collect(),
            _ => vec![self.judge(goal).estimate.value],
        }
    }

    /// How far the metric `name` could move if the games that were stopped at the round limit were
    /// played to their end. Only a rate of results such as wins, or a gap between such rates, can
    /// move. A rate can only rise, since what has already happened stays counted.
    pub fn leeway(&self, name: &str) -> Leeway {
        let Some(metric) = self.variant.metric(name) else {
            return Leeway::default();
        };
        if !metric.counts_outcomes() || self.unfinished() == 0 {
            return Leeway::default();
        }
        let unfinished = self.get("unfinished_rate").high;
        let all_players = self.games() as f64 * self.row_schema().seats.len() as f64;
        // For a gap between the best and worst quarter of the groups, all the unfinished games
        // could fall in one quarter, and move its rate four times as far.
        let mut undecided = if let Statistic::QuarterGap(_) = metric.statistic {
            4.0 * unfinished
        } else {
            0.0
        };
        for rate in metric.statistic.ratios() {
            // If a rate is measured among only some players, all the seats of the unfinished games
            // could be theirs, which moves the rate further.
            let share = match (rate.per.as_constant(), self.moments.sum(&rate.per)) {
                (None, players @ 1.0..) => unfinished * all_players / players,
                _ => unfinished,
            };
            undecided = undecided.max(share);
        }
        let Estimate { low, high, .. } = self.get(name);
        let down = if metric.unit() == Unit::Gap {
            undecided.min(low.max(0.0))
        } else {
            0.0
        };
        Leeway {
            down,
            up: undecided.min(1.0 - high),
        }
    }

    /// Estimates the share of the games whose number of rounds is in `lengths`.
    pub fn share(&self, lengths: Range<usize>) -> Estimate {
        self.with_training_variation(Unit::Rate, |sample| {
            let games = sample
                .lengths()
                .iter()
                .take(lengths.end)
                .skip(lengths.start)
                .sum();
            share_of(games, sample.games(), sample.deals())
        })
    }

    /// If the metric `name` compares the best and the worst quarter of some groups (such as start
    /// squares), returns the rate in each of those two quarters.
    pub fn quarters(&self, name: &str) -> Option<[Estimate; 2]> {
        self.quarters_of(name)?
            .best_and_worst_rates(self.group_tally(name)?, self.variant.games_per_deal())
    }

    /// The sums of each group in this table's grouping called `name`, or `None` if that grouping
    /// was not counted.
    pub fn group_tally(&self, name: &str) -> Option<&'a GroupTally> {
        Some(
            self.moments
                .grouping(&self.variant.name_with_variant_suffix(name))?
                .1,
        )
    }

    /// The non-empty groups of the grouping `name`, which [`Design::track_groups`] set up, sorted
    /// by the values that they are grouped by.
    #[cfg(feature = "breakdown")]
    pub fn groups(&self, name: &str) -> Result<Vec<Group>> {
        Ok(self.binned_groups(name, KeyBins::default())?.groups)
    }

    /// The groups of the grouping `name`, which [`Design::track_binned_groups`] set up. If the
    /// tally was counted before its bins were chosen, its players are now sorted into `bins`.
    #[cfg(feature = "breakdown")]
    pub fn binned_groups(&self, name: &str, bins: KeyBins) -> Result<GroupList> {
        let mut tallies: Vec<&GroupTally> = self
            .trainings()
            .filter_map(|sample| sample.group_tally(name))
            .collect();
        if tallies.is_empty() || !self.variant.has_spread {
            tallies = Vec::from_iter(self.group_tally(name));
        }
        GroupList::of(&tallies, bins, self.deals())
    }

    /// The example games that are worth replaying, each as a label such as "longest" and the game's
    /// number.
    pub fn examples(&self) -> Vec<(&'static str, u64)> {
        let mut found = Vec::new();
        for ((example, _), best) in self
            .moments
            .plan
            .examples
            .iter()
            .zip(&self.moments.tally.examples)
        {
            if let Some((score, game)) = *best
                && score != 0
            {
                found.push((example.name, game));
            }
        }
        found
    }

    /// The metric `name` at this table, minus the same metric at the design's first table. Means
    /// and rates are paired deal by deal.
    pub fn change(&self, name: &str) -> Estimate {
        self.less(name, &self.design.sample(self.moments.tally, 0), name)
    }

    /// A histogram of game lengths: entry N is how many games lasted N rounds. It is empty unless
    /// the design counts a percentile of length.
    pub fn lengths(&self) -> &'a [u64] {
        self.variant
            .lengths
            .map_or(&[], |lengths| self.moments.tally.histogram(lengths))
    }

    /// How many games were stopped at the round limit without having ended.
    pub fn unfinished(&self) -> u64 {
        let in_each_game = self
            .variant
            .games()
            .map(|game| Signal::column(UNFINISHED).shifted_by_games(game));
        self.moments.sum(&in_each_game.sum()) as u64
    }

    fn quarters_of(&self, name: &str) -> Option<&'a BestAndWorstQuarters> {
        match &self.variant.metric(name)?.statistic {
            Statistic::QuarterGap(quarters) => Some(quarters),
            _ => None,
        }
    }

    /// The metric `name` at this table, minus the metric `other_name` at the table of `other`. Both
    /// samples must be views of one tally.
    fn less(&self, name: &str, other: &Self, other_name: &str) -> Estimate {
        let has_spread = self.variant.has_spread || other.variant.has_spread;
        self.with_training_variation_if(has_spread, self.unit(name).difference_unit(), |own| {
            let other = Self {
                variant: other.variant,
                ..own
            };
            let are_rates = own.unit(name) == Unit::Rate && other.unit(other_name) == Unit::Rate;
            match (own.variant.ratio(name), other.variant.ratio(other_name)) {
                (Some(a), Some(b)) if are_rates => own.moments.rate_difference(a, b),
                (Some(a), Some(b)) => own.moments.mean_difference(a, b),
                _ => own
                    .without_training_variation(name)
                    .minus_independent(&other.without_training_variation(other_name)),
            }
        })
    }

    /// If the players were trained several times over, and each result played a share of the deals,
    /// gives a sample of each share. Otherwise it gives none.
    fn trainings(self) -> impl Iterator<Item = Self> {
        let tallies = self.moments.tally.trainings.iter();
        tallies.map(move |tally| Self {
            moments: Moments {
                tally,
                ..self.moments
            },
            ..self
        })
    }

    /// Applies `estimate` to this sample. If the players were trained several times over, the
    /// interval is widened to at least Student's t interval over the separate trainings' values.
    fn with_training_variation(&self, unit: Unit, estimate: impl Fn(Self) -> Estimate) -> Estimate {
        self.with_training_variation_if(self.variant.has_spread, unit, estimate)
    }

    fn with_training_variation_if(
        &self,
        has_spread: bool,
        unit: Unit,
        estimate: impl Fn(Self) -> Estimate,
    ) -> Estimate {
        let pooled = estimate(*self);
        if !has_spread || self.moments.tally.trainings.is_empty() {
            return pooled;
        }
        let values = self.trainings().map(|training| estimate(training).value);
        unit.widen(
            pooled,
            mean_of(values.filter(|value| value.is_finite())).margin(),
        )
    }

    /// Estimates the metric `name` with an interval that allows only for the luck of the games, and
    /// not for differences between trainings of the players.
    fn without_training_variation(&self, name: &str) -> Estimate {
        if let Some((key, rules)) = name
            .strip_prefix(KEY_PREFIX)
            .zip(self.variant.rules.as_ref())
        {
            return Estimate::exact(rules.number_for_goal(key));
        }
        let Some(metric) = self.variant.metric(name) else {
            return Estimate::UNDEFINED;
        };
        match &metric.statistic {
            Statistic::Rate(ratio) => self.moments.rate(ratio),
            Statistic::Mean(ratio) => self.moments.mean(ratio),
            Statistic::Gap(rates) => self.moments.gap(rates),
            Statistic::QuarterGap(quarters) => {
                quarters.gap(self.group_tally(name), self.variant.games_per_deal())
            }
            Statistic::Percentile(percent) => {
                self.moments
                    .percentile(self.lengths(), *percent, self.unfinished())
            }
        }
    }
}

impl Estimates for Sample<'_> {
    fn get(&self, name: &str) -> Estimate {
        self.with_training_variation(self.unit(name), |sample| {
            sample.without_training_variation(name)
        })
    }

    fn share_in_group(&self, grouping: &str, group: u32) -> Estimate {
        self.with_training_variation(Unit::Rate, |sample| {
            sample.moments.share_in_group(grouping, group)
        })
    }

    fn group(&self, gap: &str, board: usize, group: usize) -> Estimate {
        self.with_training_variation(Unit::Rate, |sample| {
            match (sample.quarters_of(gap), sample.group_tally(gap)) {
                (Some(quarters), Some(tally)) => {
                    quarters.group_rate(tally, board, group, self.variant.games_per_deal())
                }
                _ => Estimate::UNDEFINED,
            }
        })
    }
}
