//! An experiment's design: one or more tables, called variants, that play the same deals, and the
//! metrics to count in their games.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::error::{Error, Result};
use crate::model::{
    GameBatch, Metric, PlayerRow, ROUNDS, RowSchema, RuleValues, Simulation, TableConfig,
};
use crate::random::GameId;
use crate::scenario::{Goal, Scenario};
use crate::stats::{
    GroupBy, Midgame, Plan, Ratio, Rows, SignalGroups, Statistic, Tally, TallyNames,
};
use crate::stats::{GroupTally, KeyBins, MAX_GROUP_KEYS};
use crate::vector::Engine;

/// Tables that play the same deals, with the metrics to count. The tables are called variants, and
/// are numbered from 0. For a metric of a later variant, the design also counts what is needed for
/// its paired difference from variant 0.
pub(crate) struct Design {
    pub seed: u64,
    /// How many designs, including this one, are being played at once and share the threads. The
    /// number only sizes the batches, and changes no result.
    pub side_by_side: usize,
    /// If a seat is given, only the wins of one player are counted correctly: the player who has
    /// that seat before the seats rotate. A game may then end as soon as that player has won or
    /// lost.
    pub only_wins_of: Option<usize>,
    /// If set, each game also records some of the values that strategies can read, as they stand at
    /// the end of one round.
    pub midgame: Option<Midgame>,
    pub(super) variants: Vec<Variant>,
    pub(super) plan: Plan,
    /// Whether any player searches ahead, which makes the games far slower.
    pub(super) searches: bool,
    /// The measured speed in deals per second on one thread, or 0 before the first batch. The speed
    /// only sizes the batches, and changes no result.
    pub(super) pace: AtomicU64,
}

/// One of the tables that play a design's deals.
pub(super) struct Variant {
    /// A simulation for each rotation of the seats.
    pub seatings: Arc<[Box<dyn Simulation>]>,
    /// The row schema of the first of `seatings`, and their number. Both outlast the simulations.
    row_schema: Arc<RowSchema>,
    seating_count: usize,
    /// If the game can fail in play: the table, and the rotation of the seats in the first of
    /// `seatings`.
    table: Option<(TableConfig, usize)>,
    /// The table's rules, for goals that read them.
    pub rules: Option<RuleValues>,
    /// The index of this table's first game among all the games that the design plays on one deal.
    offset: usize,
    /// The metrics that are counted for this table, each pooled over all the rotations of the
    /// seats.
    pub metrics: Vec<Metric>,
    /// The index among the tally's histograms of this table's game lengths, or `None` if the
    /// lengths are not counted.
    pub lengths: Option<usize>,
    /// Whether this table's players were trained several times over, with results that can differ.
    /// If so, its intervals also allow for the variation between those trainings.
    pub has_spread: bool,
}

impl Design {
    /// A design in which all of `tables` play the same deals. It counts only `unfinished_rate`
    /// until other metrics are added with the `track` methods.
    pub fn new<'a>(
        tables: impl IntoIterator<Item = &'a TableConfig>,
        seed: u64,
        rotate: bool,
        engine: Engine,
    ) -> Result<Self> {
        let mut seatings = Vec::new();
        let mut searches = false;
        let tables = Vec::from_iter(tables);
        for table in &tables {
            let rotations = 0..if rotate { table.players.len() } else { 1 };
            let simulations = rotations.map(|rotation| table.game.prepare(table, rotation, engine));
            seatings.push(simulations.collect::<Result<_>>()?);
            searches |= table.uses_play_outs();
        }
        let mut design = Self::of_seatings(seatings, seed, searches)?;
        for (variant, table) in design.variants.iter_mut().zip(tables) {
            variant.keep_table(table, 0);
        }
        Ok(design)
    }

    /// A design for one table, with its seats rotated by `rotation` in every game.
    pub fn of_seating(
        table: &TableConfig,
        rotation: usize,
        seed: u64,
        engine: Engine,
    ) -> Result<Self> {
        let simulation = table.game.prepare(table, rotation, engine)?;
        let seatings = vec![[simulation].into()];
        let mut design = Self::of_seatings(seatings, seed, table.uses_play_outs())?;
        design.variants[0].keep_table(table, rotation);
        Ok(design)
    }

    /// A design for the scenario's one table, with the scenario's seed and its setting for rotating
    /// seats.
    pub fn of(scenario: &Scenario, engine: Engine) -> Result<Self> {
        Self::new(
            [&scenario.resolve()?.table],
            scenario.seed,
            scenario.rotate,
            engine,
        )
    }

    /// A copy of this design that plays the same games, but counts only `unfinished_rate`, as a new
    /// design does.
    pub(super) fn copy_without_metrics(&self) -> Result<Self> {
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
                row_schema: Arc::new(seatings[0].row_schema().clone()),
                seating_count: seatings.len(),
                seatings,
                table: None,
                rules: None,
                offset,
                metrics: Vec::new(),
                lengths: None,
                has_spread: false,
            });
        }
        design.track("unfinished_rate")?;
        Ok(design)
    }

    /// Frees the simulations, whose tables of odds can be large. The design can then still read a
    /// tally, but plays no more games.
    #[cfg(feature = "report")]
    pub fn drop_simulations(&mut self) {
        for variant in &mut self.variants {
            variant.seatings = Arc::new([]);
        }
    }

    /// Records, for each of the design's tables, whether its players differ between independent
    /// trainings. The intervals of such a table then allow for that variation.
    pub fn mark_spread(&mut self, by_variant: &[bool]) {
        for (variant, &has_spread) in self.variants.iter_mut().zip(by_variant) {
            variant.has_spread = has_spread;
        }
    }

    /// A simulation for each rotation of the seats at the design's first table, starting with the
    /// unrotated one.
    pub fn seatings(&self) -> &[Box<dyn Simulation>] {
        &self.variants[0].seatings
    }

    /// The names under which a shard stores the sums of this design's tally.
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

    /// Says which columns of the rows the tally needs, indexed by the game within a deal and then
    /// by column. Engines may skip the other columns.
    pub(super) fn columns_read(&self) -> Vec<Vec<bool>> {
        let mut read = Vec::from_iter(
            self.games(0..0)
                .map(|(seating, _)| vec![false; seating.row_schema().width()]),
        );
        self.plan.mark_columns_read(&mut read);
        read
    }

    /// The row schema of the design's table number `variant`, with its seats not rotated.
    pub fn row_schema(&self, variant: usize) -> &RowSchema {
        self.variants[variant].row_schema()
    }

    pub fn row_schemas(&self) -> impl Iterator<Item = &RowSchema> {
        self.variants.iter().map(Variant::row_schema)
    }

    /// How many deals it takes for the design's first table to play at least `games` games.
    pub fn deals_for(&self, games: u64) -> u64 {
        games.div_ceil(self.variants[0].games_per_deal())
    }

    /// How many games the design's first table plays on `deals` deals.
    pub fn games_in(&self, deals: u64) -> u64 {
        deals * self.variants[0].games_per_deal()
    }

    /// How many games all of the design's tables together play on each deal.
    pub fn games_per_deal(&self) -> u64 {
        self.variants.iter().map(Variant::games_per_deal).sum()
    }

    /// Makes the tally count the game's metric `name`, at each of the design's tables that has that
    /// metric. It is an error if none has.
    pub fn track(&mut self, name: &str) -> Result<()> {
        if self
            .row_schemas()
            .all(|row_schema| row_schema.metric(name).is_none())
        {
            return Err(Error::input(format!("this table has no metric `{name}`")));
        }
        self.track_custom_metrics(|row_schema| {
            row_schema
                .metrics
                .iter()
                .filter(|metric| metric.name == name)
                .cloned()
                .collect()
        });
        Ok(())
    }

    /// Makes the tally count the metrics that `goals` refer to. A goal on a metric that this design
    /// lacks is skipped here, and is later judged as unclear.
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
                    self.plan.add_sums_for(&[first, second]);
                }
            }
        }
    }

    /// Makes the tally count the metric `name` at each of the design's tables, and also what
    /// [`Self::average`] needs to average it over them.
    pub fn track_average(&mut self, name: &str) -> Result<()> {
        self.track(name)?;
        if let Some(pooled) = self.pooled(name) {
            self.plan.add_sums_for(&[&pooled]);
        }
        Ok(())
    }

    /// The metric `name` as one ratio over the games of all the design's tables. Returns `None`
    /// unless the metric is a ratio with the same denominator at every table, so that the tables
    /// weigh the same.
    pub(super) fn pooled(&self, name: &str) -> Option<Ratio> {
        let ratios = self
            .variants
            .iter()
            .map(|variant| variant.ratio(name).cloned());
        let ratios: Vec<Ratio> = ratios.collect::<Option<_>>()?;
        let is_even = ratios.iter().all(|ratio| ratio.per == ratios[0].per);
        is_even.then(|| Ratio::pooled(&ratios))
    }

    /// Makes the tally count the metrics that `define` returns, at each of the design's tables.
    /// `define` is called with the row schema of each rotation of the seats, and must give the same
    /// names in the same order for all rotations of one table.
    pub fn track_custom_metrics(&mut self, define: impl Fn(&RowSchema) -> Vec<Metric>) {
        for variant in 0..self.variants.len() {
            self.track_own_in(variant, &define);
        }
    }

    /// Makes the tally count the metrics that `define` returns, at the design's table number
    /// `variant` only.
    pub fn track_own_in(&mut self, variant: usize, define: impl Fn(&RowSchema) -> Vec<Metric>) {
        for metric in self.variants[variant].metrics_pooled_over_seatings(define) {
            let baseline = self.variants[0].ratio(&metric.name).cloned();
            let variant = &mut self.variants[variant];
            if variant.metric(&metric.name).is_some() {
                continue;
            }
            match &metric.statistic {
                Statistic::Rate(ratio) | Statistic::Mean(ratio) => {
                    self.plan
                        .add_sums_for(&[ratio, baseline.as_ref().unwrap_or(ratio)]);
                }
                Statistic::Gap(rates) => self.plan.add_sums_for(&Vec::from_iter(rates)),
                Statistic::QuarterGap(quarters) => {
                    let groups =
                        quarters.signal_groups(variant.name_with_variant_suffix(&metric.name));
                    self.plan.groupings.push(GroupBy::Signals(groups));
                }
                Statistic::Percentile(_) if variant.lengths.is_none() => {
                    variant.lengths = Some(self.plan.histograms.len());
                    self.plan.histograms.push((ROUNDS, variant.games()));
                }
                // This table's histogram of game lengths is already counted, and serves every
                // percentile.
                Statistic::Percentile(_) => {}
            }
            variant.metrics.push(metric);
        }
    }

    /// Makes the tally count everything that the output of `run` shows. The game's own groupings
    /// and its example games are counted only at the design's first table.
    pub fn track_details(&mut self) {
        self.track_custom_metrics(|row_schema| row_schema.metrics.clone());
        self.track_custom_metrics(|row_schema| row_schema.details.clone());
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
                        .map(|signal| signal.shifted_by_games(game)),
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
                .map(|(game, own)| own.examples[index].signal.shifted_by_games(game));
            self.plan
                .examples
                .push((example.clone(), signals.collect()));
        }
    }

    /// Makes the tally keep sums by group at each of the design's tables, for
    /// [`Sample::groups`](super::Sample::groups) to read. For each player, `read` returns the two
    /// values to group by, and one value to average within the group.
    pub fn track_groups(
        &mut self,
        name: &str,
        read: impl Fn(&PlayerRow<'_>) -> ([u32; MAX_GROUP_KEYS], u32) + Send + Sync + 'static,
    ) {
        self.track_binned_groups(name, 1, Some(KeyBins::default()), move |player, values| {
            let ([first, second], measure) = read(player);
            values.extend([first, second, measure].map(f64::from));
        });
    }

    /// Makes the tally keep sums by group, as [`Self::track_groups`] does, but with `measures`
    /// values to average, and with `bins` as in [`GroupTally::with_bins`]. `read` appends to a list
    /// a player's values to group by and then the values to average, or nothing if the player is to
    /// be left out.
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
                name: variant.name_with_variant_suffix(name),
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

    /// Makes the tally also keep `count` sub-tallies, with deal N counted in sub-tally `N % count`.
    pub fn track_strata(&mut self, count: usize) {
        self.plan.strata = count;
    }

    pub fn empty_tally(&self) -> Tally {
        Tally::new(&self.plan)
    }

    /// Every player of every game in a batch that the design's first table played, ordered by game
    /// and then by seat.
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

    /// A scenario whose run has the same games as the table that plays game number `game` of each
    /// deal, counting the games of all the design's tables. See [`Scenario::of_table`].
    pub(super) fn scenario_of_game(&self, game: usize) -> Option<Scenario> {
        let mut variants = self.variants.iter();
        let variant = variants.find(|variant| variant.games().contains(&game))?;
        let (table, rotation) = variant.table.as_ref()?;
        let mut scenario = Scenario::of_table(table, *rotation)?;
        scenario.seed = self.seed;
        scenario.rotate = variant.seatings.len() > 1;
        Some(scenario)
    }

    /// The simulation of each rotation of the seats at each of the design's tables, with the games
    /// that this simulation plays on `deals`.
    pub(super) fn games(
        &self,
        deals: Range<u64>,
    ) -> impl Iterator<Item = (&dyn Simulation, GameBatch)> {
        let mut all = Vec::new();
        for variant in &self.variants {
            let per_deal = variant.games_per_deal();
            for (repeat, seating) in (0..).zip(variant.seatings.iter()) {
                all.push((
                    seating.as_ref(),
                    GameBatch {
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
    fn keep_table(&mut self, table: &TableConfig, rotation: usize) {
        self.rules = Some(table.rules.clone());
        if table.origin.is_some() {
            self.table = Some((table.clone(), rotation));
        }
    }

    /// The indexes of this table's games among all the games that the design plays on one deal.
    pub fn games(&self) -> Range<usize> {
        self.offset..self.offset + self.seating_count
    }

    pub fn games_per_deal(&self) -> u64 {
        self.seating_count as u64
    }

    pub fn row_schema(&self) -> &RowSchema {
        &self.row_schema
    }

    /// `name` with a suffix such as `@4` that is unique to this table, so that the design's tables
    /// can each have a grouping of that name.
    pub fn name_with_variant_suffix(&self, name: &str) -> String {
        format!("{name}@{}", self.offset)
    }

    pub fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    /// The numerator and denominator of the metric `name`. Returns `None` unless the metric is
    /// counted at this table, and is a rate or a mean.
    pub fn ratio(&self, name: &str) -> Option<&Ratio> {
        match &self.metric(name)?.statistic {
            Statistic::Rate(ratio) | Statistic::Mean(ratio) => Some(ratio),
            _ => None,
        }
    }

    /// Calls `define` for each rotation of the seats, and pools the results into metrics over all
    /// of this table's games in a deal.
    fn metrics_pooled_over_seatings(
        &self,
        define: impl Fn(&RowSchema) -> Vec<Metric>,
    ) -> Vec<Metric> {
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
                    quarters.players.extend(
                        of_one_game
                            .iter()
                            .map(|signal| signal.shifted_by_games(game)),
                    );
                }
            }
            for (part, ratio) in metric.statistic.ratios_mut().iter_mut().enumerate() {
                let mut by_game = Vec::new();
                for (game, own) in self.games().zip(&by_seating) {
                    by_game.push(own[index].statistic.ratios()[part].shifted_by_games(game));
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
