//! How many games an experiment plays, and which metrics it counts in them.

use std::ops::Range;

use super::totals::Totals;
use crate::engine::{Design, Part, RowSink, Runner, Sample, Scope};
use crate::error::{Error, Result};
use crate::model::{Estimates, Metric, TableConfig, unless_cancelled};
use crate::scenario::{MAX_GAMES, Scenario};
use crate::stats::{Margin, Tally, Z95};

/// How many games each cell plays if the user names no number. This many give a 95% interval of
/// about ±0.3 percentage points on a rate.
pub(crate) const USUAL_GAMES_EACH: u64 = 100_000;
/// A search's last check that is unclear is repeated with this many times the games, which halves
/// its intervals.
pub(crate) const REPEATED_CHECK_GAMES_MULTIPLE: u64 = 4;
/// The default number of games at a table where some strategy decides by search. Such a game is
/// about a thousand times slower than usual.
const DEFAULT_GAMES_WITH_SEARCHING_PLAYER: u64 = 1000;

/// The number of games to play: the scenario's own number if it has one, else
/// `DEFAULT_GAMES_WITH_SEARCHING_PLAYER` if a player at one of `tables` decides by search, else
/// `usual`.
pub(crate) fn games_to_play<'a>(
    scenario: &Scenario,
    tables: impl IntoIterator<Item = &'a TableConfig>,
    usual: u64,
) -> u64 {
    scenario
        .games
        .unwrap_or(if tables.into_iter().any(TableConfig::uses_play_outs) {
            DEFAULT_GAMES_WITH_SEARCHING_PLAYER
        } else {
            usual
        })
}

/// Derives from `seed` a different seed for `purpose`. A search chooses on games of the derived
/// seed, so that the games of `seed` itself can judge the choice without bias.
pub(crate) fn other_seed(seed: u64, purpose: &str) -> u64 {
    // The random generator scrambles its seed, so a plain XOR is enough here. The result only has
    // to differ from the seeds that people pick.
    seed ^ purpose
        .bytes()
        .fold(1, |word, byte| word << 8 | u64::from(byte))
}

/// Derives seed number `number` in a series for `purpose`. Multiplying by 2^64 over the golden
/// ratio keeps the series of `seed` and of `seed + 1` from overlapping.
pub(crate) fn nth_seed(seed: u64, purpose: &str, number: u64) -> u64 {
    other_seed(seed, purpose)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .wrapping_add(number)
}

/// Which metrics to measure. Counting fewer metrics is quicker, and does not change their values.
#[derive(Clone)]
pub(crate) enum WantedMetrics {
    All,
    /// The metrics with these names, wherever a table has them.
    Named(Vec<String>),
}

impl WantedMetrics {
    pub fn named(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Named(names.into_iter().map(Into::into).collect())
    }

    pub fn track(&self, design: &mut Design) {
        design.track_custom_metrics(|row_schema| {
            row_schema
                .metrics
                .iter()
                .filter(|metric| self.has(metric))
                .cloned()
                .collect()
        });
    }

    fn has(&self, metric: &Metric) -> bool {
        match self {
            Self::All => true,
            Self::Named(names) => names.contains(&metric.name),
        }
    }
}

/// How long each cell plays: a number of games, or until its rates are known this precisely.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Effort {
    Games(u64),
    Precision(f64),
}

impl Effort {
    /// Play until the scenario's precision is reached if it sets one, and otherwise play `games`.
    pub fn new(games: u64, scenario: &Scenario) -> Result<Self> {
        let finest = Z95 / 2.0 / (MAX_GAMES as f64).sqrt();
        match scenario.precision {
            None => Ok(Self::Games(games)),
            Some(precision) if (finest..=0.5).contains(&precision) => {
                Ok(Self::Precision(precision))
            }
            Some(precision) => Err(Error::input(format!(
                "the precision is from 0.000001, which takes about 10^12 games, to 0.5, not \
                 {precision}"
            ))
            .help("it is a fraction: 0.001 is a tenth of a percentage point")),
        }
    }

    /// About how many games one cell will play. For a target precision, the estimate assumes that
    /// the rate being measured is 25%.
    pub fn likely_games(self) -> u64 {
        match self {
            Self::Games(games) => games,
            Self::Precision(precision) => (3.0 / 16.0 * (Z95 / precision).powi(2)) as u64 + 1,
        }
    }

    /// Like [`Self::play_part`], for players who adapt and were trained several times. `designs`
    /// has one design for each training's learned values, and the deals are split evenly among the
    /// designs.
    pub fn spend_across_trainings(
        self,
        runner: &Runner,
        part: Part<'_>,
        designs: &[Design],
        margins: impl Fn(&Tally) -> Vec<Margin>,
        mut sink: Option<&mut RowSink<'_>>,
    ) -> Result<(Tally, Totals)> {
        if designs.len() == 1 {
            return self.play_part(runner, part, margins, sink);
        }
        let mut tallies = Vec::new();
        let mut totals = Totals::default();
        for (index, (design, deals)) in designs.iter().zip(self.split_deals(designs)).enumerate() {
            let own = Part {
                first_deal: deals.start,
                ..Part::of(design)
            };
            let effort = Self::Games(design.games_in(deals.end - deals.start));
            let (tally, played) = effort.play_part(
                &runner.within(Scope::Training(index)),
                own,
                &margins,
                sink.as_deref_mut(),
            )?;
            tallies.push(tally);
            totals.add(played);
        }
        let tally = Tally::of_trainings(tallies);
        if let Self::Precision(_) = self {
            totals.widest = Margin::widest(margins(&tally));
        }
        if let Some(estimates) = part.estimates {
            runner.publish(|| (String::new(), estimates(&tally)));
        }
        Ok((tally, totals))
    }

    /// Splits the deals evenly among `designs`, one range for each. For a target precision the
    /// total is fixed in advance, at what a rate of 50% would need. Playing until the interval is
    /// narrow might never end, since more games do not shrink the differences between trainings.
    pub fn split_deals(self, designs: &[Design]) -> Vec<Range<u64>> {
        let games = match self {
            Self::Games(games) => games,
            // `likely_games` assumes a rate of 25%, and a rate of 50% needs 4/3 as many games.
            // Adding 4 makes up for the integer division, which rounds down.
            Self::Precision(_) => self.likely_games() / 3 * 4 + 4,
        };
        let deals = designs[0].deals_for(games);
        let count = designs.len() as u64;
        (0..count)
            .map(|index| deals * index / count..deals * (index + 1) / count)
            .collect()
    }

    /// Plays one part, for a number of games or until a target precision is reached. `margins`
    /// returns the half-widths of the intervals that must be within that precision. If the job is
    /// cancelled, the games played so far are returned.
    pub fn play_part(
        self,
        runner: &Runner,
        part: Part<'_>,
        margins: impl Fn(&Tally) -> Vec<Margin>,
        sink: Option<&mut RowSink<'_>>,
    ) -> Result<(Tally, Totals)> {
        let mut tally = part.design.empty_tally();
        let (played, deals) = match self {
            Self::Games(games) => {
                let deals = part.design.deals_for(games);
                (runner.count(part, deals, &mut tally, sink), deals)
            }
            Self::Precision(wanted) => (
                play_to_precision(runner, part, &mut tally, wanted, &margins, sink),
                0,
            ),
        };
        let is_partial = unless_cancelled(played)?.is_none() || tally.deals < deals;
        let games = tally.deals * part.design.games_per_deal();
        let unfinished = part
            .design
            .samples(&tally)
            .map(|sample| sample.unfinished())
            .sum();
        let widest = if matches!(self, Self::Precision(_)) {
            Margin::widest(margins(&tally))
        } else {
            None
        };
        Ok((
            tally,
            Totals {
                games,
                unfinished,
                adapting_games: 0,
                is_partial,
                widest,
            },
        ))
    }
}

/// Plays until the widest of the intervals from `margins` is within ±`precision`. The intervals are
/// checked only at fixed numbers of games, so the result does not depend on threads or timing.
fn play_to_precision(
    runner: &Runner,
    part: Part<'_>,
    tally: &mut Tally,
    precision: f64,
    margins: impl Fn(&Tally) -> Vec<Margin>,
    mut sink: Option<&mut RowSink<'_>>,
) -> Result<()> {
    // The game counts at which the precision is checked. Each is an eighth larger than the last, so
    // at most an eighth more games are played than were needed.
    let stops = std::iter::successors(Some(100u64), |&games| {
        (games < MAX_GAMES).then(|| (games + games / 8).min(MAX_GAMES))
    });
    for games in stops {
        let deals = part.design.deals_for(games);
        runner.count(part, deals, tally, sink.as_deref_mut())?;
        if tally.deals > deals {
            // The job was resumed from a checkpoint that already holds more deals than this check
            // is for, so the check is skipped.
            continue;
        }
        let margin = Margin::widest(margins(tally)).map_or(0.0, |widest| widest.size);
        if margin <= precision {
            break;
        }
        let played = (tally.deals * part.design.games_per_deal()) as f64;
        runner.announce_games(
            (played * ((margin / precision).powi(2) - 1.0)).min(MAX_GAMES as f64) as u64,
        );
    }
    Ok(())
}

/// The names of the rates that must reach the target precision before play stops: each seat's win
/// rate, and the all-players value of each per-player rate, such as `death_rate`.
pub(crate) fn precision_target_rates(sample: &Sample<'_>) -> Vec<String> {
    let row_schema = sample.row_schema();
    let seats = (1..=row_schema.seats.len()).map(|seat| format!("win_rate.seat{seat}"));
    seats
        .chain(
            row_schema
                .families
                .iter()
                .map(|(family, _)| (*family).to_owned()),
        )
        .collect()
}

pub fn precision_target_margins(sample: &Sample<'_>) -> Vec<Margin> {
    precision_target_rates(sample)
        .iter()
        .map(|name| Margin::new(format!("`{name}`"), sample.get(name)))
        .collect()
}
