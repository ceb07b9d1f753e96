//! Reads estimates out of a design's tally.

use std::ops::Range;

use super::design::{Design, Variant};
use crate::model::{Estimates, Metric, RowSchema, UNFINISHED};
use crate::scenario::Goal;
use crate::stats::{
    Estimate, Figure, Figures, JudgedGoal, Leeway, Moments, Ratio, Signal, Statistic, Tally, Unit, mean_of, share_of,
};

impl Design {
    /// `tally` must have been counted for this design.
    pub fn sample<'a>(&'a self, tally: &'a Tally, variant: usize) -> Sample<'a> {
        Sample { design: self, moments: Moments { plan: &self.plan, tally }, variant: &self.variants[variant] }
    }

    /// The sample of each variant.
    pub fn samples<'a>(&'a self, tally: &'a Tally) -> impl Iterator<Item = Sample<'a>> {
        (0..self.variants.len()).map(move |variant| self.sample(tally, variant))
    }

    /// A metric over all the variants equally.
    pub fn average(&self, tally: &Tally, name: &str) -> Estimate {
        let first = self.sample(tally, 0);
        match (self.pooled(name), first.unit(name)) {
            (Some(pooled), Unit::Rate) => first.moments.rate(&pooled),
            (Some(pooled), _) => first.moments.mean(&pooled),
            // Averaging the ends assumes that the errors move together, which errs on the wide side.
            (None, _) => {
                let mean = |end: fn(Estimate) -> f64| {
                    self.samples(tally).map(|sample| end(sample.get(name))).sum::<f64>() / self.variants.len() as f64
                };
                Estimate::new(mean(|one| one.value), mean(|one| one.low), mean(|one| one.high))
            }
        }
    }
}

/// The estimates of one variant. A metric that is not tracked in it is undefined.
#[derive(Clone, Copy)]
pub(crate) struct Sample<'a> {
    design: &'a Design,
    moments: Moments<'a>,
    variant: &'a Variant,
}

impl<'a> Sample<'a> {
    pub fn row_schema(&self) -> &'a RowSchema {
        self.variant.seatings[0].row_schema()
    }

    pub fn games(&self) -> u64 {
        self.moments.tally.units * self.variant.seatings.len() as u64
    }

    pub fn unit(&self, name: &str) -> Unit {
        self.variant.metric(name).map_or(Unit::Number, Metric::unit)
    }

    /// The game's metrics that are tracked, in the game's order.
    pub fn figures(&self) -> Figures {
        let figure = |Metric { name, kind, .. }: &Metric| {
            let unit = self.variant.metric(name)?.unit();
            Some(Figure { name: name.clone(), meaning: kind.meaning.clone(), unit, estimate: self.get(name) })
        };
        self.row_schema().metrics.iter().filter_map(figure).collect()
    }

    pub fn judge_all(&self, goals: &[Goal]) -> Vec<JudgedGoal> {
        goals.iter().map(|goal| self.judge(goal)).collect()
    }

    pub fn judge(&self, goal: &Goal) -> JudgedGoal {
        let estimate =
            goal.minus.as_ref().map_or_else(|| self.get(&goal.metric), |minus| self.less(&goal.metric, self, minus));
        goal.judge(estimate, self.unit(&goal.metric), |name| self.leeway(name))
    }

    /// Only rates and gaps of outcomes have any. What has happened stays, so a rate can only rise.
    pub fn leeway(&self, name: &str) -> Leeway {
        let metric = self.variant.metric(name).filter(|metric| metric.counts_outcomes());
        let Some(metric) = metric.filter(|_| self.unfinished() > 0) else { return Leeway::default() };
        let (unfinished, Estimate { low, high, .. }) = (self.get("unfinished_rate").high, self.get(name));
        let share_open = |rate: &Ratio| match (rate.per.as_constant(), self.moments.sum(&rate.per)) {
            // A rate among some of the players: they could hold every seat of the unfinished games.
            (None, players @ 1.0..) => {
                unfinished * (self.games() as f64 * self.row_schema().seats.len() as f64) / players
            }
            _ => unfinished,
        };
        let open = match &metric.statistic {
            Statistic::QuarterGap(_) => 4.0 * unfinished,
            statistic => statistic.ratios().iter().map(share_open).fold(0.0, f64::max),
        };
        Leeway { down: if metric.unit() == Unit::Gap { open.min(low.max(0.0)) } else { 0.0 }, up: open.min(1.0 - high) }
    }

    /// The share of the games that have one of these lengths.
    pub fn share(&self, lengths: Range<usize>) -> Estimate {
        self.with_spread(Unit::Rate, |one| {
            let games = one.lengths().iter().take(lengths.end).skip(lengths.start).sum();
            share_of(games, one.games(), one.moments.tally.units)
        })
    }

    /// The two rates whose distance a gap between quarters is, the best first.
    pub fn quarters(&self, name: &str) -> Option<[Estimate; 2]> {
        self.moments.quarters(&self.variant.own(name), self.variant.seatings.len() as u64)
    }

    /// The games worth replaying that came up, as `(name, game)`.
    pub fn examples(&self) -> Vec<(&'static str, u64)> {
        self.moments.tally.examples(self.moments.plan).collect()
    }

    /// This variant's value less the first variant's. Means and rates are paired deal by deal.
    pub fn change(&self, name: &str) -> Estimate {
        self.less(name, &self.design.sample(self.moments.tally, 0), name)
    }

    /// By length: how many games had it. Empty unless a percentile is tracked.
    pub fn lengths(&self) -> &'a [u64] {
        self.variant.lengths.map_or(&[], |lengths| self.moments.tally.histogram(lengths))
    }

    pub fn unfinished(&self) -> u64 {
        self.moments.sum(&self.variant.games().map(|game| Signal::column(UNFINISHED).shifted(game)).sum()) as u64
    }

    fn less(&self, name: &str, other: &Self, other_name: &str) -> Estimate {
        let has_spread = self.variant.has_spread || other.variant.has_spread;
        self.with_spread_if(has_spread, self.unit(name).change(), |one| {
            match (one.variant.ratio(name), other.variant.ratio(other_name)) {
                (Some(a), Some(b)) if one.unit(name) == Unit::Rate && other.unit(other_name) == Unit::Rate => {
                    one.moments.rate_difference(a, b)
                }
                (Some(a), Some(b)) => one.moments.mean_difference(a, b),
                _ => one.counted(name).less(&Self { variant: other.variant, ..one }.counted(other_name)),
            }
        })
    }

    /// Where several trainings played, the interval is at least Student's for the mean of their own values.
    fn with_spread(&self, unit: Unit, estimate: impl Fn(Self) -> Estimate) -> Estimate {
        self.with_spread_if(self.variant.has_spread, unit, estimate)
    }

    fn with_spread_if(&self, has_spread: bool, unit: Unit, estimate: impl Fn(Self) -> Estimate) -> Estimate {
        let (pooled, trainings) = (estimate(*self), &self.moments.tally.trainings);
        if !has_spread || trainings.is_empty() {
            return pooled;
        }
        let own = |tally| estimate(Self { moments: Moments { tally, ..self.moments }, ..*self }).value;
        unit.widen(pooled, mean_of(trainings.iter().map(own).filter(|value| value.is_finite())).margin())
    }

    /// With the interval of the games' own luck.
    fn counted(&self, name: &str) -> Estimate {
        match (self.variant.metric(name).map(|metric| &metric.statistic), self.variant.lengths) {
            (Some(Statistic::Rate(ratio)), _) => self.moments.rate(ratio),
            (Some(Statistic::Mean(ratio)), _) => self.moments.mean(ratio),
            (Some(Statistic::Gap(rates)), _) => self.moments.gap(rates),
            (Some(Statistic::QuarterGap(_)), _) => {
                self.moments.quarter_gap(&self.variant.own(name), self.variant.seatings.len() as u64)
            }
            (Some(Statistic::Percentile(percent)), Some(lengths)) => {
                self.moments.percentile(lengths, *percent, self.unfinished())
            }
            _ => Estimate::UNDEFINED,
        }
    }
}

impl Estimates for Sample<'_> {
    fn get(&self, name: &str) -> Estimate {
        self.with_spread(self.unit(name), |one| one.counted(name))
    }

    fn cell(&self, crosstab: &str, cell: u32) -> Estimate {
        self.with_spread(Unit::Rate, |one| one.moments.cell(crosstab, cell))
    }

    fn group(&self, gap: &str, board: usize, group: usize) -> Estimate {
        let (name, repeats) = (self.variant.own(gap), self.variant.seatings.len() as u64);
        self.with_spread(Unit::Rate, |one| one.moments.group(&name, [board, group], repeats))
    }
}
