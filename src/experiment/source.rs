//! Where a job's tallies come from, and how many games go into each.

use super::runner::RowSink;
use super::{Runner, Sample, Sampler, unless_interrupted};
use crate::error::{Error, Result};
use crate::games::Figures;
use crate::scenario::MAX_GAMES;
use crate::stats::{Tally, Z95};

/// A [`Runner`] plays every game. A shard plays its share, and `merge` reads what shards have played.
pub(crate) trait Source: Sync {
    fn runner(&self) -> &Runner;

    /// Adds to an empty `tally` what it has of the first `deals` deals. A job numbers its samplers as `part`s.
    fn count(&self, part: Part<'_>, deals: u64, tally: &mut Tally, sink: Option<&mut RowSink<'_>>) -> Result<()>;

    /// Announces that the job needs `games` more.
    fn expect(&self, games: u64) {
        self.runner().expect(games);
    }
}

impl Source for Runner {
    fn runner(&self) -> &Runner {
        self
    }

    fn count(&self, part: Part<'_>, deals: u64, tally: &mut Tally, sink: Option<&mut RowSink<'_>>) -> Result<()> {
        self.extend(part.sampler, 0..deals, tally, sink)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub number: usize,
    pub sampler: &'a Sampler,
}

/// How long each part plays.
#[derive(Debug, Clone, Copy)]
pub(super) enum Effort {
    Games(u64),
    Precision(f64),
}

pub(super) struct Counted {
    pub tally: Tally,
    /// No game is missing.
    pub is_complete: bool,
    pub was_interrupted: bool,
}

impl Effort {
    /// A precision, if there is one, takes the place of `games`.
    pub fn new(games: u64, precision: Option<f64>) -> Result<Self> {
        let finest = Z95 / 2.0 / (MAX_GAMES as f64).sqrt();
        match precision {
            None => Ok(Self::Games(games)),
            Some(precision) if (finest..=0.5).contains(&precision) => Ok(Self::Precision(precision)),
            Some(precision) => Err(Error::input(format!(
                "the precision is from 0.000001, which takes about 10^12 games, to 0.5, not {precision}"
            ))
            .help("it is a fraction: 0.001 is a tenth of a percentage point")),
        }
    }

    /// The games of one part; for a precision, those that a rate of a quarter needs.
    pub fn likely_games(self) -> u64 {
        match self {
            Self::Games(games) => games,
            Self::Precision(precision) => (3.0 / 16.0 * (Z95 / precision).powi(2)) as u64 + 1,
        }
    }

    /// `margin` is the widest of the intervals that a precision watches.
    pub fn spend(
        self,
        source: &dyn Source,
        part: Part<'_>,
        margin: impl Fn(&Tally) -> f64,
        sink: Option<&mut RowSink<'_>>,
    ) -> Result<Counted> {
        let mut tally = part.sampler.empty_tally();
        let (played, deals) = match self {
            Self::Games(games) => {
                let deals = part.sampler.deals_for(games);
                (source.count(part, deals, &mut tally, sink), deals)
            }
            Self::Precision(wanted) => (refine(source.runner(), part.sampler, &mut tally, wanted, margin, sink), 0),
        };
        let was_interrupted = unless_interrupted(played)?.is_none();
        Ok(Counted { is_complete: !was_interrupted && tally.units >= deals, was_interrupted, tally })
    }

    /// The flag that asks for this effort.
    pub fn arguments(self) -> [String; 2] {
        match self {
            Self::Games(games) => ["--games".into(), games.to_string()],
            Self::Precision(precision) => ["--precision".into(), precision.to_string()],
        }
    }
}

fn refine(
    runner: &Runner,
    sampler: &Sampler,
    tally: &mut Tally,
    precision: f64,
    margin: impl Fn(&Tally) -> f64,
    mut sink: Option<&mut RowSink<'_>>,
) -> Result<()> {
    // Fixed checkpoints keep the result independent of threads and timing.
    let checkpoints =
        std::iter::successors(Some(100u64), |&games| (games < MAX_GAMES).then(|| (games + games / 8).min(MAX_GAMES)));
    for games in checkpoints {
        runner.extend(sampler, tally.units..sampler.deals_for(games), tally, sink.as_deref_mut())?;
        let margin = margin(tally);
        if margin <= precision {
            break;
        }
        let played = (tally.units * sampler.games_per_deal()) as f64;
        runner.expect((played * ((margin / precision).powi(2) - 1.0)).min(MAX_GAMES as f64) as u64);
    }
    Ok(())
}

/// The rates that `--precision` watches: each seat's wins, and the overall rate of each family.
pub(super) fn watched_rates(sample: &Sample<'_>) -> Vec<String> {
    let layout = sample.layout();
    let seats = (1..=layout.seats.len()).map(|seat| format!("win_rate.seat{seat}"));
    seats.chain(layout.families.iter().map(|(family, _)| (*family).to_owned())).collect()
}

pub(super) fn widest_margin(sample: &Sample<'_>) -> f64 {
    watched_rates(sample).iter().map(|name| sample.get(name).margin()).fold(0.0, f64::max)
}
