//! An experiment's design: variants of a table that play the same deals, and what to count in them.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::error::{Error, Result};
use crate::model::{Games, Metric, PlayerRow, ROUNDS, RowSchema, Simulation, TableConfig};
use crate::random::GameId;
use crate::scenario::{Goal, Scenario};
use crate::stats::{
    GroupBy, Midgame, Plan, Ratio, Rows, SignalGroups, Statistic, Tally, TallyNames,
};
use crate::stats::{GroupTally, KEYS, KeyBins};
use crate::vector::Engine;

/// Variants are numbered from 0. A metric that is tracked in a later variant is also tracked as a
/// paired change from the first.
pub(crate) struct Design {
    pub seed: u64,
    /// How many designs like this one are played at once and share the threads. It changes no
    /// result.
    pub side_by_side: usize,
    /// If set, only the wins of the player who has this seat in the first seating are counted
    /// rightly. A game may then end as soon as that player has won or lost.
    pub only_wins_of: Option<usize>,
    /// If set, the rows also hold the values of some features at the end of one round.
    pub midgame: Option<Midgame>,
    pub(super) variants: Vec<Variant>,
    pub(super) plan: Plan,
    /// Whether any player searches ahead, which makes the games far slower.
    pub(super) searches: bool,
    /// Deals per second on one thread, once known. It sizes the batches and changes no result.
    pub(super) pace: AtomicU64,
}

/// One of the tables that play a design's deals.
pub(super) struct Variant {
    /// A simulation for each rotation of the seats.
    pub seatings: Arc<[Box<dyn Simulation>]>,
    /// How many of a deal's games come before this variant's games.
    offset: usize,
    /// The metrics that are tracked, each summed over the seatings.
    pub metrics: Vec<Metric>,
    /// The index of the histogram of the games' lengths, if it is tracked.
    pub lengths: Option<usize>,
    /// Whether the players differ from training to training. If so, the variant's intervals include
    /// the spread between the trainings.
    pub has_spread: bool,
}

impl Design {
    /// A design with a variant for each table. At first it tracks only `unfinished_rate`.
    pub fn new<'a>(
        tables: impl IntoIterator<Item = &'a TableConfig>,
        seed: u64,
        rotate: bool,
        engine: Engine,
    ) -> Result<Self> {
        let mut seatings = Vec::new();
        let mut searches = false;
        for table in tables {
            let rotations = 0..if rotate { table.players.len() } else { 1 };
            let simulations = rotations.map(|rotation| table.game.prepare(table, rotation, engine));
            seatings.push(simulations.collect::<Result<_>>()?);
            searches |= table.searches();
        }
        Self::of_seatings(seatings, seed, searches)
    }

    /// A design for one table in one of its rotations.
    pub fn of_seating(
        table: &TableConfig,
        rotation: usize,
        seed: u64,
        engine: Engine,
    ) -> Result<Self> {
        let simulation = table.game.prepare(table, rotation, engine)?;
        Self::of_seatings(vec![[simulation].into()], seed, table.searches())
    }

    /// A design for one scenario, with its seed and rotation.
    pub fn of(scenario: &Scenario, engine: Engine) -> Result<Self> {
        Self::new(
            [&scenario.resolve()?.table],
            scenario.seed,
            scenario.rotate,
            engine,
        )
    }

    /// A design for the same games that tracks only what a new design does.
    pub(super) fn untracked(&self) -> Result<Self> {
        let seatings = self.variants.iter().map(|variant| variant.seatings.clone());
        Self::of_seatings(seatings.collect(), self.seed, self.searches)
    }

    fn of_seatings(
        by_variant: Vec<Arc<[Box<dyn Simulation>]>>,
        seed: u64,
        searches: bool,
    ) -> Result<Self> {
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
        for seatings in by_variant {
            let offset = design.games_per_deal() as usize;
            design.variants.push(Variant {
                seatings,
                offset,
                metrics: Vec::new(),
                lengths: None,
                has_spread: false,
            });
        }
        design.track("unfinished_rate")?;
        Ok(design)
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
        let mut columns = Vec::new();
        for (simulation, _) in self.games(0..0) {
            columns.push(
                simulation
                    .row_schema()
                    .columns
                    .iter()
                    .map(|column| column.name.as_str())
                    .collect(),
            );
        }
        self.plan.names(&columns)
    }

    /// For each game of a deal, and for each column, whether the tally reads it.
    pub(super) fn columns_read(&self) -> Vec<Vec<bool>> {
        let mut read = Vec::from_iter(
            self.games(0..0)
                .map(|(seating, _)| vec![false; seating.row_schema().width()]),
        );
        self.plan.mark_columns_read(&mut read);
        read
    }

    /// The row schema of a variant's unrotated seating.
    pub fn row_schema(&self, variant: usize) -> &RowSchema {
        self.variants[variant].row_schema()
    }

    pub fn row_schemas(&self) -> impl Iterator<Item = &RowSchema> {
        self.variants.iter().map(Variant::row_schema)
    }

    /// How many deals it takes for the first variant to play at least `games` games.
    pub fn deals_for(&self, games: u64) -> u64 {
        games.div_ceil(self.variants[0].games_per_deal())
    }

    /// The games that the first variant plays on `deals` deals.
    pub fn games_in(&self, deals: u64) -> u64 {
        deals * self.variants[0].games_per_deal()
    }

    /// The games that all variants together play on each deal.
    pub fn games_per_deal(&self) -> u64 {
        self.variants.iter().map(Variant::games_per_deal).sum()
    }

    /// Tracks one metric of the game, in every variant that has it.
    pub fn track(&mut self, name: &str) -> Result<()> {
        if self
            .row_schemas()
            .all(|row_schema| row_schema.metric(name).is_none())
        {
            return Err(Error::input(format!("this table has no metric `{name}`")));
        }
        self.track_own(|row_schema| {
            row_schema
                .metrics
                .iter()
                .filter(|metric| metric.name == name)
                .cloned()
                .collect()
        });
        Ok(())
    }

    /// Tracks what the goals need. A goal on a metric that this design lacks is judged as unclear.
    pub fn track_goals(&mut self, goals: &[Goal]) {
        for goal in goals {
            let is_known = goal.metrics().all(|name| self.track(name).is_ok());
            let Some(minus) = goal.minus.as_ref().filter(|_| is_known) else {
                continue;
            };
            for variant in &self.variants {
                if let (Some(first), Some(second)) =
                    (variant.ratio(&goal.metric), variant.ratio(minus))
                {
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

    /// A metric as one ratio over the games of all variants. Returns `None` unless the variants
    /// have the same denominator, and so weigh the same.
    pub(super) fn pooled(&self, name: &str) -> Option<Ratio> {
        let ratios = self
            .variants
            .iter()
            .map(|variant| variant.ratio(name).cloned());
        let ratios: Vec<Ratio> = ratios.collect::<Option<_>>()?;
        let is_even = ratios.iter().all(|ratio| ratio.per == ratios[0].per);
        is_even.then(|| Ratio::pooled(&ratios))
    }

    /// Tracks the metrics that `define` picks or makes, in every variant. `define` is called for
    /// each seating, and must give the same names in the same order for all seatings of one
    /// variant.
    pub fn track_own(&mut self, define: impl Fn(&RowSchema) -> Vec<Metric>) {
        for variant in 0..self.variants.len() {
            self.track_own_in(variant, &define);
        }
    }

    /// Like [`Self::track_own`], for one variant.
    pub fn track_own_in(&mut self, variant: usize, define: impl Fn(&RowSchema) -> Vec<Metric>) {
        for metric in self.variants[variant].summed(define) {
            let baseline = self.variants[0].ratio(&metric.name).cloned();
            let variant = &mut self.variants[variant];
            if variant.metric(&metric.name).is_some() {
                continue;
            }
            match &metric.statistic {
                Statistic::Rate(ratio) | Statistic::Mean(ratio) => {
                    self.plan
                        .track(&[ratio, baseline.as_ref().unwrap_or(ratio)]);
                }
                Statistic::Gap(rates) => self.plan.track(&Vec::from_iter(rates)),
                Statistic::QuarterGap(quarters) => {
                    let groups = quarters.signal_groups(variant.qualified(&metric.name));
                    self.plan.groupings.push(GroupBy::Signals(groups));
                }
                Statistic::Percentile(_) if variant.lengths.is_none() => {
                    variant.lengths = Some(self.plan.histograms.len());
                    self.plan.histograms.push((ROUNDS, variant.games()));
                }
                // All of a variant's percentiles share one histogram.
                Statistic::Percentile(_) => {}
            }
            variant.metrics.push(metric);
        }
    }

    /// Tracks everything that the output of `run` shows. The game's groups and examples are tracked
    /// only in the first variant.
    pub fn track_details(&mut self) {
        self.track_own(|row_schema| row_schema.metrics.clone());
        self.track_own(|row_schema| row_schema.details.clone());
        let by_game: Vec<&RowSchema> = self.variants[0]
            .seatings
            .iter()
            .map(|seating| seating.row_schema())
            .collect();
        for (index, first) in by_game[0].groupings.iter().enumerate() {
            let mut players = Vec::new();
            for (game, row_schema) in by_game.iter().enumerate() {
                players.extend(
                    row_schema.groupings[index]
                        .players
                        .iter()
                        .map(|signal| signal.shifted(game)),
                );
            }
            self.plan
                .groupings
                .push(GroupBy::Signals(SignalGroups::new(&first.name, players)));
        }
        for (index, example) in by_game[0].examples.iter().enumerate() {
            let signals = by_game
                .iter()
                .enumerate()
                .map(|(game, own)| own.examples[index].signal.shifted(game));
            self.plan
                .examples
                .push((example.clone(), signals.collect()));
        }
    }

    /// Tracks groups of players in every variant, for [`Sample::groups`](super::Sample::groups).
    /// `read` gives a player's keys and its one measure.
    pub fn track_groups(
        &mut self,
        name: &str,
        read: impl Fn(&PlayerRow<'_>) -> ([u32; KEYS], u32) + Send + Sync + 'static,
    ) {
        self.track_binned_groups(name, 1, Some(KeyBins::default()), move |player, values| {
            let ([first, second], measure) = read(player);
            values.extend([first, second, measure].map(f64::from));
        });
    }

    /// Like [`Self::track_groups`], with any number of measures, and with `bins` as in
    /// [`GroupTally::with_bins`]. `read` appends a player's keys and then its measures to a list,
    /// or nothing if the player is to be left out.
    pub fn track_binned_groups(
        &mut self,
        name: &str,
        measures: usize,
        bins: Option<KeyBins>,
        read: impl Fn(&PlayerRow<'_>, &mut Vec<f64>) + Send + Sync + 'static,
    ) {
        let read = Arc::new(read);
        let seed = self.seed;
        for variant in &self.variants {
            let read = read.clone();
            let seats = variant.row_schema().seats.len();
            self.plan.groupings.push(GroupBy::Function {
                name: variant.qualified(name),
                games: variant.games(),
                count: Arc::new(move |first_deal, games| {
                    let mut tally = GroupTally::with_bins(bins);
                    let mut values = Vec::new();
                    for (row, deal) in (0..games[0].len()).zip(first_deal..) {
                        values.clear();
                        players_of_deal(seed, deal, games, row, seats)
                            .for_each(|player| read(&player, &mut values));
                        tally.add_deal(deal, &mut values, measures);
                    }
                    tally
                }),
            });
        }
    }

    /// Also keeps `count` tallies, among which the deals take turns.
    pub fn track_strata(&mut self, count: usize) {
        self.plan.strata = count;
    }

    pub fn empty_tally(&self) -> Tally {
        Tally::new(&self.plan)
    }

    /// The players in a batch of the first variant's games, in the order of the games and the
    /// seats.
    pub fn players<'a>(
        &'a self,
        first_deal: u64,
        games: &'a [Rows],
    ) -> impl Iterator<Item = PlayerRow<'a>> {
        let seats = self.row_schema(0).seats.len();
        (0..games[0].len()).flat_map(move |row| {
            players_of_deal(self.seed, first_deal + row as u64, games, row, seats)
        })
    }

    /// Each seating of each variant, with the games that it plays on `deals`.
    pub(super) fn games(
        &self,
        deals: Range<u64>,
    ) -> impl Iterator<Item = (&dyn Simulation, Games)> {
        let mut all = Vec::new();
        for variant in &self.variants {
            let per_deal = variant.games_per_deal();
            for (repeat, seating) in (0..).zip(variant.seatings.iter()) {
                all.push((
                    seating.as_ref(),
                    Games {
                        seed: self.seed,
                        deals: deals.clone(),
                        per_deal,
                        repeat,
                    },
                ));
            }
        }
        all.into_iter()
    }
}

impl Variant {
    /// Which of a deal's games are this variant's.
    pub fn games(&self) -> Range<usize> {
        self.offset..self.offset + self.seatings.len()
    }

    pub fn games_per_deal(&self) -> u64 {
        self.seatings.len() as u64
    }

    pub fn row_schema(&self) -> &RowSchema {
        self.seatings[0].row_schema()
    }

    /// `name` with an ending that tells this variant from the others.
    pub fn qualified(&self, name: &str) -> String {
        format!("{name}@{}", self.offset)
    }

    pub fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    /// The ratio of a tracked metric that is a rate or a mean.
    pub fn ratio(&self, name: &str) -> Option<&Ratio> {
        match &self.metric(name)?.statistic {
            Statistic::Rate(ratio) | Statistic::Mean(ratio) => Some(ratio),
            _ => None,
        }
    }

    /// The metrics that `define` gives for each seating, joined into metrics of the whole deal.
    fn summed(&self, define: impl Fn(&RowSchema) -> Vec<Metric>) -> Vec<Metric> {
        let by_seating: Vec<Vec<Metric>> = self
            .seatings
            .iter()
            .map(|seating| define(seating.row_schema()))
            .collect();
        let mut metrics = by_seating[0].clone();
        for (index, metric) in metrics.iter_mut().enumerate() {
            if let Statistic::QuarterGap(quarters) = &mut metric.statistic {
                let of_one_game = std::mem::take(&mut quarters.players);
                for game in self.games() {
                    quarters
                        .players
                        .extend(of_one_game.iter().map(|signal| signal.shifted(game)));
                }
            }
            for (part, ratio) in metric.statistic.ratios_mut().iter_mut().enumerate() {
                let mut by_game = Vec::new();
                for (game, own) in self.games().zip(&by_seating) {
                    by_game.push(own[index].statistic.ratios()[part].shifted(game));
                }
                *ratio = Ratio::pooled(&by_game);
            }
        }
        metrics
    }
}

/// The players of one deal. `games` has the rows of each seating, which hold that deal in `row`.
fn players_of_deal(
    seed: u64,
    deal: u64,
    games: &[Rows],
    row: usize,
    seats: usize,
) -> impl Iterator<Item = PlayerRow<'_>> {
    games
        .iter()
        .zip(deal * games.len() as u64..)
        .flat_map(move |(rows, game)| {
            (0..seats).map(move |seat| PlayerRow {
                rows,
                row,
                seat,
                id: GameId { seed, deal, game },
            })
        })
}
