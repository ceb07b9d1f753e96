//! An experiment's design: variants of a table that play the same deals, and what to measure in them.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::error::{Error, Result};
use crate::model::{Games, Metric, PlayerRow, ROUNDS, RowSchema, Simulation, TableConfig};
use crate::random::GameId;
use crate::scenario::{Goal, Scenario};
use crate::stats::{Crosstab, Groups, Midgame, Plan, Ratio, Rows, Statistic, Tally, TallyNames};
use crate::vector::Engine;

/// Variants are numbered from 0. What is tracked in a later one is also tracked as a paired change from the first.
pub(crate) struct Design {
    pub seed: u64,
    /// How many designs like it are played at once, and so share the threads. It changes no result.
    pub side_by_side: usize,
    /// If set, only the wins of the player in this seat of the first seating are right, and games may end sooner.
    pub only_wins_of: Option<usize>,
    /// What the rows also hold of one round, if anything.
    pub midgame: Option<Midgame>,
    pub(super) variants: Vec<Variant>,
    pub(super) plan: Plan,
    pub(super) searches: bool,
    /// Deals per second on one thread, once known; it sizes the batches and changes no result.
    pub(super) pace: AtomicU64,
}

pub(super) struct Variant {
    /// One for each rotation.
    pub seatings: Arc<[Box<dyn Simulation>]>,
    /// How many games of the unit come before this variant's.
    offset: usize,
    /// Summed over the seatings.
    pub metrics: Vec<Metric>,
    /// The histogram of lengths, if it is tracked.
    pub lengths: Option<usize>,
    /// Its players differ from training to training, so its intervals include the spread between those.
    pub has_spread: bool,
}

impl Design {
    /// Tracks only the share of unfinished games, until told more.
    pub fn new<'a>(
        tables: impl IntoIterator<Item = &'a TableConfig>,
        seed: u64,
        rotate: bool,
        engine: Engine,
    ) -> Result<Self> {
        let (mut seatings, mut searches) = (Vec::new(), false);
        for table in tables {
            let rotations = 0..if rotate { table.players.len() } else { 1 };
            let prepare = |rotation| table.game.prepare(table, rotation, engine);
            seatings.push(rotations.map(prepare).collect::<Result<_>>()?);
            searches |= table.searches();
        }
        Self::of_seatings(seatings, seed, searches)
    }

    /// For one table in one of its rotations.
    pub fn of_seating(table: &TableConfig, rotation: usize, seed: u64, engine: Engine) -> Result<Self> {
        Self::of_seatings(vec![[table.game.prepare(table, rotation, engine)?].into()], seed, table.searches())
    }

    /// For one scenario, with its seed and rotation.
    pub fn of(scenario: &Scenario, engine: Engine) -> Result<Self> {
        Self::new([&scenario.resolve()?.table], scenario.seed, scenario.rotate, engine)
    }

    /// The same games, with nothing tracked yet.
    pub(super) fn untracked(&self) -> Result<Self> {
        let seatings = self.variants.iter().map(|variant| variant.seatings.clone());
        Self::of_seatings(seatings.collect(), self.seed, self.searches)
    }

    fn of_seatings(all: Vec<Arc<[Box<dyn Simulation>]>>, seed: u64, searches: bool) -> Result<Self> {
        let mut design = Self {
            seed,
            side_by_side: 1,
            only_wins_of: None,
            midgame: None,
            variants: Vec::new(),
            plan: Plan::default(),
            searches,
            pace: AtomicU64::new(0),
        };
        for seatings in all {
            let offset = design.games_per_deal() as usize;
            design.variants.push(Variant { seatings, offset, metrics: Vec::new(), lengths: None, has_spread: false });
        }
        design.track("unfinished_rate").map(|()| design)
    }

    /// Says of each variant whether its players differ from training to training.
    pub fn mark_spread(&mut self, by_variant: &[bool]) {
        for (variant, &has_spread) in self.variants.iter_mut().zip(by_variant) {
            variant.has_spread = has_spread;
        }
    }

    /// The seatings of the first variant, the unrotated one first.
    pub fn seatings(&self) -> &[Box<dyn Simulation>] {
        &self.variants[0].seatings
    }

    /// What a shard calls each count of the tally.
    pub(super) fn names(&self) -> TallyNames {
        let row_schemas: Vec<&RowSchema> = self.games(0..0).map(|(simulation, _)| simulation.row_schema()).collect();
        self.plan.names(|game, column| &row_schemas[game].columns[column].name)
    }

    /// The row schema of a variant's unrotated seating.
    pub fn row_schema(&self, variant: usize) -> &RowSchema {
        self.variants[variant].seatings[0].row_schema()
    }

    pub fn row_schemas(&self) -> impl Iterator<Item = &RowSchema> {
        (0..self.variants.len()).map(|variant| self.row_schema(variant))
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

    /// Tracks one metric of the game, in every variant that has it.
    pub fn track(&mut self, name: &str) -> Result<()> {
        if self.row_schemas().all(|row_schema| row_schema.metric(name).is_none()) {
            return Err(Error::input(format!("this table has no metric `{name}`")));
        }
        self.track_own(|row_schema| row_schema.metrics.iter().filter(|metric| metric.name == name).cloned().collect());
        Ok(())
    }

    /// Tracks what the goals need. One whose metric this table lacks, though another table has it, stays unclear.
    pub fn track_goals(&mut self, goals: &[Goal]) {
        for goal in goals {
            let is_known = goal.metrics().all(|name| self.track(name).is_ok());
            let Some(minus) = goal.minus.as_ref().filter(|_| is_known) else { continue };
            for variant in &self.variants {
                if let (Some(first), Some(second)) = (variant.ratio(&goal.metric), variant.ratio(minus)) {
                    self.plan.track(&[first, second]);
                }
            }
        }
    }

    /// Tracks a metric that every variant has, for [`Self::average`].
    pub fn track_average(&mut self, name: &str) -> Result<()> {
        self.track(name)?;
        if let Some(pooled) = self.pooled(name) {
            self.plan.track(&[&pooled]);
        }
        Ok(())
    }

    /// One ratio over the games of all variants, if their denominators are fixed and so weigh the same.
    pub(super) fn pooled(&self, name: &str) -> Option<Ratio> {
        let ratios = self.variants.iter().map(|variant| variant.ratio(name).cloned());
        let ratios: Vec<Ratio> = ratios.collect::<Option<_>>()?;
        let is_even = ratios.iter().all(|ratio| ratio.per == ratios[0].per);
        is_even.then(|| Ratio::pooled(&ratios))
    }

    /// Tracks the metrics that `define` picks or makes. `define` is asked for each seating, and must give the same
    /// names in the same order for all seatings of one variant.
    pub fn track_own(&mut self, define: impl Fn(&RowSchema) -> Vec<Metric>) {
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
        self.track_own(|row_schema| row_schema.metrics.clone());
        self.track_own(|row_schema| row_schema.details.clone());
        let row_schemas = || self.variants[0].seatings.iter().map(|seating| seating.row_schema()).enumerate();
        let first = self.variants[0].seatings[0].row_schema();
        for (index, crosstab) in first.crosstabs.iter().enumerate() {
            let cells = row_schemas().flat_map(|(game, row_schema)| {
                row_schema.crosstabs[index].cells.iter().map(move |cell| cell.clone().shifted(game))
            });
            self.plan.track_crosstab(Crosstab { name: crosstab.name, cells: cells.collect() });
        }
        for (index, example) in first.examples.iter().enumerate() {
            let signals =
                row_schemas().map(|(game, row_schema)| row_schema.examples[index].signal.clone().shifted(game));
            self.plan.track_example(example.clone(), signals.collect());
        }
    }

    /// Also keeps a tally for the deals of each remainder by `count`.
    pub fn track_strata(&mut self, count: usize) {
        self.plan.strata = count;
    }

    pub fn empty_tally(&self) -> Tally {
        Tally::new(&self.plan)
    }

    /// The players in a batch of a one-variant design's rows: by deal, then by game, then by seat.
    pub fn players_by_deal<'a>(
        &self,
        first_deal: u64,
        by_seating: &'a [Rows],
    ) -> impl Iterator<Item = impl Iterator<Item = impl Iterator<Item = PlayerRow<'a>> + Clone>> {
        let (seed, seats) = (self.seed, self.row_schema(0).seats.len());
        (0..by_seating[0].len()).zip(first_deal..).map(move |(row, deal)| {
            by_seating.iter().zip(deal * by_seating.len() as u64..).map(move |(rows, game)| {
                (0..seats).map(move |seat| PlayerRow { rows, row, seat, id: GameId { seed, deal, game } })
            })
        })
    }

    /// Each simulation of the unit, with its games on `deals`.
    pub(super) fn games(&self, deals: Range<u64>) -> impl Iterator<Item = (&dyn Simulation, Games)> {
        self.variants.iter().flat_map(move |variant| {
            let (deals, per_deal) = (deals.clone(), variant.seatings.len() as u64);
            let games = move |repeat| Games { seed: self.seed, deals: deals.clone(), per_deal, repeat };
            (0..).zip(variant.seatings.iter()).map(move |(repeat, seating)| (seating.as_ref(), games(repeat)))
        })
    }

    fn add(&mut self, index: usize, metric: Metric) {
        match &metric.statistic {
            Statistic::Rate(ratio) | Statistic::Mean(ratio) => {
                self.plan.track(&[ratio, self.variants[0].ratio(&metric.name).unwrap_or(ratio)]);
            }
            Statistic::Gap(rates) => self.plan.track(&rates.iter().collect::<Vec<_>>()),
            Statistic::QuarterGap(groups) => {
                self.plan.track_groups(self.variants[index].own(&metric.name), groups.clone())
            }
            Statistic::Percentile(_) => {
                let variant = &mut self.variants[index];
                variant.lengths = Some(self.plan.track_histogram(ROUNDS, variant.games()));
            }
        }
        self.variants[index].metrics.push(metric);
    }
}

impl Variant {
    pub fn games(&self) -> Range<usize> {
        self.offset..self.offset + self.seatings.len()
    }

    /// A name that no other variant has.
    pub fn own(&self, name: &str) -> String {
        format!("{name}@{}", self.offset)
    }

    pub fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    pub fn ratio(&self, name: &str) -> Option<&Ratio> {
        match &self.metric(name)?.statistic {
            Statistic::Rate(ratio) | Statistic::Mean(ratio) => Some(ratio),
            Statistic::Gap(_) | Statistic::QuarterGap(_) | Statistic::Percentile(_) => None,
        }
    }

    /// The metrics of a whole deal: each ratio summed over the seatings.
    fn summed(&self, define: impl Fn(&RowSchema) -> Vec<Metric>) -> Vec<Metric> {
        let by_seating: Vec<Vec<Metric>> = self.seatings.iter().map(|seating| define(seating.row_schema())).collect();
        let mut metrics = by_seating[0].clone();
        for (index, metric) in metrics.iter_mut().enumerate() {
            if let Statistic::QuarterGap(Groups { players, .. }) = &mut metric.statistic {
                *players =
                    self.games().flat_map(|game| players.iter().map(move |own| own.clone().shifted(game))).collect();
            }
            for (part, ratio) in metric.statistic.ratios_mut().iter_mut().enumerate() {
                let by_game = self.games().zip(&by_seating);
                let parts = by_game.map(|(game, own)| own[index].statistic.ratios()[part].clone().shifted(game));
                *ratio = Ratio::pooled(&Vec::from_iter(parts));
            }
        }
        metrics
    }
}
