//! One or more variants of a table, ready to be played on the same deals, and what to measure in them.

use std::ops::Range;
use std::sync::atomic::AtomicU64;

use crate::document::{Figure, Unit};
use crate::error::{Error, Result};
use crate::games::{Figures, Games, Layout, Metric, ROUNDS, Resolved, Simulation, UNFINISHED};
use crate::stats::{Breakdown, Estimate, Moments, Plan, Ratio, Signal, Statistic, Tally};
use crate::vector::Engine;

/// Variants are numbered from 0. What is tracked in a later one is also tracked as a paired change from the first.
pub(crate) struct Sampler {
    pub seed: u64,
    pub(super) variants: Vec<Variant>,
    pub(super) plan: Plan,
    pub(super) searches: bool,
    /// Deals per second on one thread, once known; it sizes the batches and changes no result.
    pub(super) pace: AtomicU64,
}

pub(super) struct Variant {
    /// One for each rotation.
    pub seatings: Vec<Box<dyn Simulation>>,
    /// How many games of the unit come before this variant's.
    offset: usize,
    /// Summed over the seatings.
    metrics: Vec<Metric>,
    /// The histogram of lengths, if it is tracked.
    lengths: Option<usize>,
}

impl Sampler {
    /// Tracks only the share of unfinished games, until told more.
    pub fn new(tables: &[&Resolved], seed: u64, rotate: bool, engine: Engine) -> Result<Self> {
        let (mut variants, mut offset) = (Vec::new(), 0);
        for table in tables {
            let rotations = if rotate { table.players.len() } else { 1 };
            let seatings =
                (0..rotations).map(|rotation| table.game.prepare(table, rotation, engine)).collect::<Result<_>>()?;
            variants.push(Variant { seatings, offset, metrics: Vec::new(), lengths: None });
            offset += rotations;
        }
        let searches = tables.iter().any(|table| table.searches());
        let mut sampler = Self { seed, variants, plan: Plan::default(), searches, pace: AtomicU64::new(0) };
        sampler.track("unfinished_rate")?;
        Ok(sampler)
    }

    /// The layout of the unrotated table.
    pub fn layout(&self, variant: usize) -> &Layout {
        self.variants[variant].seatings[0].layout()
    }

    pub fn layouts(&self) -> impl Iterator<Item = &Layout> {
        (0..self.variants.len()).map(|variant| self.layout(variant))
    }

    /// How many deals it takes for the first variant to play at least `games` games.
    pub fn deals_for(&self, games: u64) -> u64 {
        games.div_ceil(self.variants[0].seatings.len() as u64)
    }

    /// The games that the first variant plays on `deals` deals.
    pub fn games_in(&self, deals: u64) -> u64 {
        deals * self.variants[0].seatings.len() as u64
    }

    /// The games that all variants together play on each deal.
    pub fn games_per_deal(&self) -> u64 {
        self.variants.iter().map(|variant| variant.seatings.len() as u64).sum()
    }

    /// Tracks every metric of the game.
    pub fn track_all(&mut self) {
        self.track_own(|layout| layout.metrics.clone());
    }

    /// Tracks one metric of the game, in every variant that has it.
    pub fn track(&mut self, name: &str) -> Result<()> {
        let known = || self.layouts().flat_map(|layout| &layout.metrics).map(|metric| &metric.name);
        if !known().any(|known| known == name) {
            return Err(Error::input(format!("this table has no metric `{name}`")).suggest(name, known()));
        }
        self.track_own(|layout| layout.metrics.iter().filter(|metric| metric.name == name).cloned().collect());
        Ok(())
    }

    /// Tracks two metrics, and the first less the second.
    pub fn track_difference(&mut self, first: &str, second: &str) -> Result<()> {
        self.track(first)?;
        self.track(second)?;
        for variant in &self.variants {
            if let (Some(first), Some(second)) = (variant.ratio(first), variant.ratio(second)) {
                self.plan.track(&[first, second]);
            }
        }
        Ok(())
    }

    /// Tracks a metric that every variant has, for [`Self::average`].
    pub fn track_average(&mut self, name: &str) -> Result<()> {
        self.track(name)?;
        if let Some(pooled) = self.pooled(name) {
            self.plan.track(&[&pooled]);
        }
        Ok(())
    }

    /// A metric over all the variants equally.
    pub fn average(&self, tally: &Tally, name: &str) -> Estimate {
        let first = self.sample(tally, 0);
        match (self.pooled(name), first.unit(name)) {
            (Some(pooled), Unit::Rate) => first.moments.rate(&pooled),
            (Some(pooled), _) => first.moments.mean(&pooled),
            // Averaging the ends takes the errors to move together, which errs on the wide side.
            (None, _) => {
                let mean = |end: fn(Estimate) -> f64| {
                    self.samples(tally).map(|sample| end(sample.get(name))).sum::<f64>() / self.variants.len() as f64
                };
                Estimate::new(mean(|one| one.value), mean(|one| one.low), mean(|one| one.high))
            }
        }
    }

    /// One ratio over the games of all variants, if their denominators are fixed and so weigh the same.
    fn pooled(&self, name: &str) -> Option<Ratio> {
        let ratios: Vec<&Ratio> = self.variants.iter().map(|variant| variant.ratio(name)).collect::<Option<_>>()?;
        let total = |part: fn(&Ratio) -> &Signal| ratios.iter().map(|ratio| part(ratio).clone()).sum();
        let is_even = ratios.iter().all(|ratio| ratio.per == ratios[0].per);
        is_even.then(|| Ratio::new(total(|ratio| &ratio.count), total(|ratio| &ratio.per)))
    }

    /// Tracks metrics of the caller's own. `define` is asked for each seating, and must give the same
    /// names in the same order for all seatings of one variant.
    pub fn track_own(&mut self, define: impl Fn(&Layout) -> Vec<Metric>) {
        for index in 0..self.variants.len() {
            for metric in self.variants[index].summed(&define) {
                if self.variants[index].metric(&metric.name).is_none() {
                    self.add(index, metric);
                }
            }
        }
    }

    /// Tracks everything that the tables of `run` show, in the first variant.
    pub fn track_details(&mut self) {
        self.track_all();
        self.track_own(|layout| layout.details.clone());
        let layouts = || self.variants[0].seatings.iter().map(|seating| seating.layout()).enumerate();
        let first = self.variants[0].seatings[0].layout();
        for (index, breakdown) in first.breakdowns.iter().enumerate() {
            let cells = layouts().flat_map(|(game, layout)| {
                layout.breakdowns[index].cells.iter().map(move |cell| cell.clone().shifted(game))
            });
            self.plan.track_breakdown(Breakdown { name: breakdown.name, cells: cells.collect() });
        }
        for (index, example) in first.examples.iter().enumerate() {
            let signals = layouts().map(|(game, layout)| layout.examples[index].signal.clone().shifted(game));
            self.plan.track_example(example.clone(), signals.collect());
        }
    }

    /// Reads a tally that was counted for this sampler.
    pub fn sample<'a>(&'a self, tally: &'a Tally, variant: usize) -> Sample<'a> {
        Sample { sampler: self, moments: Moments { plan: &self.plan, tally }, variant: &self.variants[variant] }
    }

    /// The sample of each variant.
    pub fn samples<'a>(&'a self, tally: &'a Tally) -> impl Iterator<Item = Sample<'a>> {
        (0..self.variants.len()).map(move |variant| self.sample(tally, variant))
    }

    pub fn empty_tally(&self) -> Tally {
        Tally::new(&self.plan)
    }

    /// Each simulation of the unit, with its games on `deals`.
    pub(super) fn games(&self, deals: Range<u64>) -> impl Iterator<Item = (&dyn Simulation, Games)> {
        self.variants.iter().flat_map(move |variant| {
            let (deals, per_deal) = (deals.clone(), variant.seatings.len() as u64);
            let games = move |repeat| Games { seed: self.seed, deals: deals.clone(), per_deal, repeat };
            (0..).zip(&variant.seatings).map(move |(repeat, seating)| (seating.as_ref(), games(repeat)))
        })
    }

    fn add(&mut self, index: usize, metric: Metric) {
        match &metric.statistic {
            Statistic::Rate(ratio) | Statistic::Mean(ratio) => {
                self.plan.track(&[ratio, self.variants[0].ratio(&metric.name).unwrap_or(ratio)]);
            }
            Statistic::Gap(rates) => self.plan.track(&rates.iter().collect::<Vec<_>>()),
            Statistic::Percentile(_) => {
                let variant = &mut self.variants[index];
                variant.lengths = Some(self.plan.track_histogram(ROUNDS, variant.games()));
            }
        }
        self.variants[index].metrics.push(metric);
    }
}

impl Variant {
    fn games(&self) -> Range<usize> {
        self.offset..self.offset + self.seatings.len()
    }

    fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    fn ratio(&self, name: &str) -> Option<&Ratio> {
        match &self.metric(name)?.statistic {
            Statistic::Rate(ratio) | Statistic::Mean(ratio) => Some(ratio),
            Statistic::Gap(_) | Statistic::Percentile(_) => None,
        }
    }

    /// The metrics of a whole deal: each ratio summed over the seatings.
    fn summed(&self, define: impl Fn(&Layout) -> Vec<Metric>) -> Vec<Metric> {
        let by_seating: Vec<Vec<Metric>> = self.seatings.iter().map(|seating| define(seating.layout())).collect();
        let mut metrics = by_seating[0].clone();
        for (index, metric) in metrics.iter_mut().enumerate() {
            for (part, ratio) in metric.statistic.ratios_mut().iter_mut().enumerate() {
                let parts = || {
                    self.games()
                        .zip(&by_seating)
                        .map(|(game, metrics)| (game, &metrics[index].statistic.ratios()[part]))
                };
                ratio.count = parts().map(|(game, ratio)| ratio.count.clone().shifted(game)).sum();
                ratio.per = parts().map(|(game, ratio)| ratio.per.clone().shifted(game)).sum();
            }
        }
        metrics
    }
}

/// The estimates of one variant. A metric that is not tracked in it is undefined.
#[derive(Clone, Copy)]
pub(crate) struct Sample<'a> {
    sampler: &'a Sampler,
    pub moments: Moments<'a>,
    variant: &'a Variant,
}

impl<'a> Sample<'a> {
    pub fn layout(&self) -> &'a Layout {
        self.variant.seatings[0].layout()
    }

    pub fn games(&self) -> u64 {
        self.moments.tally.units * self.variant.seatings.len() as u64
    }

    pub fn unit(&self, name: &str) -> Unit {
        self.variant.metric(name).map_or(Unit::Number, Metric::unit)
    }

    /// The game's metrics that are tracked, in the game's order.
    pub fn figures(&self) -> Vec<Figure> {
        let tracked = self.layout().metrics.iter().filter(|metric| self.variant.metric(&metric.name).is_some());
        tracked.map(|metric| self.figure(metric)).collect()
    }

    /// The same, and then the caller's own.
    pub fn all_figures(&self) -> Vec<Figure> {
        let is_own = |own: &&Metric| self.layout().metrics.iter().all(|metric| metric.name != own.name);
        let own = self.variant.metrics.iter().filter(is_own).map(|metric| self.figure(metric));
        self.figures().into_iter().chain(own).collect()
    }

    fn figure(&self, metric: &Metric) -> Figure {
        let (name, meaning) = (metric.name.clone(), metric.meaning.clone());
        Figure { estimate: self.get(&name), name, meaning, unit: metric.unit() }
    }

    /// This variant's value less the first variant's. Means and rates are paired deal by deal.
    pub fn change(&self, name: &str) -> Estimate {
        self.less(name, &self.sampler.sample(self.moments.tally, 0), name)
    }

    /// One metric less another, as set up by [`Sampler::track_difference`].
    pub fn difference(&self, first: &str, second: &str) -> Estimate {
        self.less(first, self, second)
    }

    /// By length: how many games had it. Empty unless a percentile is tracked.
    pub fn lengths(&self) -> &'a [u64] {
        self.variant.lengths.map_or(&[], |lengths| self.moments.tally.histogram(lengths))
    }

    pub fn unfinished(&self) -> u64 {
        self.moments.sum(&self.variant.games().map(|game| Signal::column(UNFINISHED).shifted(game)).sum()) as u64
    }

    fn less(&self, name: &str, other: &Self, other_name: &str) -> Estimate {
        match (self.variant.ratio(name), other.variant.ratio(other_name)) {
            (Some(a), Some(b)) if self.unit(name) == Unit::Rate && other.unit(other_name) == Unit::Rate => {
                self.moments.rate_difference(a, b)
            }
            (Some(a), Some(b)) => self.moments.mean_difference(a, b),
            _ => self.get(name).less(&other.get(other_name)),
        }
    }
}

impl Figures for Sample<'_> {
    fn get(&self, name: &str) -> Estimate {
        match (self.variant.metric(name).map(|metric| &metric.statistic), self.variant.lengths) {
            (Some(Statistic::Rate(ratio)), _) => self.moments.rate(ratio),
            (Some(Statistic::Mean(ratio)), _) => self.moments.mean(ratio),
            (Some(Statistic::Gap(rates)), _) => self.moments.gap(rates),
            (Some(Statistic::Percentile(percent)), Some(lengths)) => {
                self.moments.percentile(lengths, *percent, self.unfinished())
            }
            _ => Estimate::UNDEFINED,
        }
    }

    fn cell(&self, breakdown: &str, cell: u32) -> Estimate {
        self.moments.cell(breakdown, cell)
    }
}
