//! A table that has been played: who sat at it, its figures, and what its games can support.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::quantity::{Movement, NamedQuantity, UNFINISHED};
use crate::document::{Mark, Series, Tone};
use crate::engine::Sample;
use crate::model::Estimates;
use crate::scenario::Scenario;
use crate::stats::{Estimate, Unit};
use crate::study::PlayedGroup;

/// If this share of the games was stopped, we judge that those that ended are no fair sample.
const MANY_STOPPED: f64 = 0.05;
/// If under this share of the games has a winner, we judge that they do not show how to win.
const FEW_WON: f64 = 0.05;

#[derive(Clone)]
pub(crate) struct Played {
    pub role: Role,
    /// Names the players in a sentence, such as `casual players`.
    pub name: &'static str,
    pub table: Scenario,
    /// The sample size that experiments on this table are scaled to.
    pub size: SampleSize,
    pub(super) record: Record,
    /// Figures that an experiment has added. They take the place of metrics of the same name.
    added: BTreeMap<&'static str, Estimate>,
}

/// What a study counted, and which of the study's versions of the rules this record is about.
#[derive(Clone)]
pub(super) struct Record {
    pub group: Arc<PlayedGroup>,
    /// A version after the first was played as a paired diff from the first.
    pub version: usize,
}

impl Record {
    pub fn sample(&self) -> Sample<'_> {
        self.group.designs[0].sample(&self.group.tally, self.version)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Casual,
    Strong,
    /// The user's strategies, which take each seat in turn if they differ.
    Own,
    /// The user's strategies, in the seats that the user gave them.
    Seated,
}

/// How many games a table gets, as a multiple of a full sample.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum SampleSize {
    /// The scenario's rules and the edition get four full samples.
    Large,
    Full,
    /// The many tables that show how a figure moves get half a sample.
    Half,
    /// A match-up gets a quarter of a sample.
    Quarter,
    /// An eighth of a sample is enough to rank changes, or to draw a rough picture.
    Eighth,
}

/// How games must have ended for a figure to say anything about the rules.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Needs {
    Nothing,
    /// Few of the games may have been stopped at `max_rounds`.
    Endings,
    /// In addition, some of the games must have a winner.
    SomeWinners,
    /// In addition, most of the games must have a winner, because shares of wins are compared.
    MostWon,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Casual => "casual players",
            Self::Strong => "strong players",
            Self::Own | Self::Seated => "your players",
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::Casual => Tone::Casual,
            Self::Strong => Tone::Strong,
            Self::Own | Self::Seated => Tone::Own,
        }
    }

    /// Whether these players' faults are faults of the rules, and not of the user's strategies.
    pub fn judges_rules(self) -> bool {
        matches!(self, Self::Casual | Self::Strong)
    }
}

impl Played {
    pub(super) fn new(role: Role, table: Scenario, size: SampleSize, record: Record) -> Self {
        Self {
            role,
            name: role.name(),
            table,
            size,
            record,
            added: BTreeMap::new(),
        }
    }

    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub fn with_figure(&self, metric: &'static str, figure: Estimate) -> Self {
        let mut played = self.clone();
        played.added.insert(metric, figure);
        played
    }

    pub fn sample(&self) -> Sample<'_> {
        self.record.sample()
    }

    /// Gives a metric's figure, which is undefined if this table has no such metric.
    pub fn get(&self, metric: &str) -> Estimate {
        self.added
            .get(metric)
            .copied()
            .unwrap_or_else(|| self.sample().get(metric))
    }

    /// Gives a metric's figure, or an undefined one if many of the games were stopped.
    pub fn get_if_ended(&self, metric: &str) -> Estimate {
        let is_known = metric == UNFINISHED.metric || self.meets(Needs::Endings);
        if is_known {
            self.get(metric)
        } else {
            Estimate::UNDEFINED
        }
    }

    /// Writes a quantity's value at this table, such as `131 rounds`.
    pub fn says(&self, quantity: NamedQuantity) -> String {
        quantity.in_full(self.get(quantity.metric))
    }

    pub fn games(&self) -> u64 {
        self.sample().games()
    }

    pub fn players(&self) -> usize {
        self.table.player_names().len()
    }

    /// The share of wins that an even game gives each player. It is 1 if nobody has a rival.
    pub fn fair_share(&self) -> f64 {
        self.sample().row_schema().fair_share
    }

    pub fn has_rivals(&self) -> bool {
        self.fair_share() < 1.0
    }

    /// Gives a bar of this many fair shares of the wins, or `None` if nobody has a rival.
    pub fn fair_shares(&self, shares: f64) -> Option<f64> {
        self.has_rivals().then(|| shares * self.fair_share())
    }

    /// Lists each seat's share of wins.
    pub fn seat_rates(&self) -> impl Iterator<Item = Estimate> {
        (1..=self.players()).map(|seat| self.get(&format!("win_rate.seat{seat}")))
    }

    /// Makes a chart's series with the name and the colour of these players.
    pub fn series(&self, values: impl IntoIterator<Item = Estimate>) -> Series {
        Series::new(self.name, values).toned(self.role.tone())
    }

    /// Marks where bars of wins would stand in an even game. That is below a fair share if some
    /// games have no winner.
    pub fn fair_mark(&self) -> Mark {
        if self.mean_win_rate() > 0.99 * self.fair_share() {
            return Mark::fair(self.fair_share());
        }
        Mark::Level {
            label: format!("even for {}", self.name),
            value: self.mean_win_rate(),
        }
    }

    fn mean_win_rate(&self) -> f64 {
        self.seat_rates().map(|rate| rate.value).sum::<f64>() / self.players() as f64
    }

    pub fn meets(&self, needs: Needs) -> bool {
        self.lacks(needs).is_none()
    }

    /// Says why these games do not meet `needs`, or returns `None` if they do.
    pub fn lacks(&self, needs: Needs) -> Option<String> {
        let name = self.name;
        let least_won = match needs {
            Needs::Nothing => return None,
            _ if self.get(UNFINISHED.metric).value >= MANY_STOPPED => {
                let round = self.table.integer("max_rounds");
                return Some(format!(
                    "among {name}, {} of games were stopped at round {round}",
                    self.says(UNFINISHED)
                ));
            }
            Needs::Endings => return None,
            Needs::SomeWinners => FEW_WON,
            Needs::MostWon => 0.5,
        };
        let won = self.mean_win_rate() / self.fair_share();
        let games = match won {
            0.0 => "no game",
            ..FEW_WON => "hardly a game",
            _ => "less than half of the games",
        };
        (won < least_won).then(|| format!("among {name}, {games} had a winner"))
    }

    /// Compares a quantity at two tables, or returns `None` unless both know its figure. The
    /// interval takes the tables as independent although they share their deals, so it errs wide.
    pub fn movement_to(&self, other: &Self, quantity: NamedQuantity) -> Option<Movement> {
        let before = self.get_if_ended(quantity.metric);
        let after = other.get_if_ended(quantity.metric);
        let change = after.less(&before);
        change.value.is_finite().then_some(Movement {
            quantity,
            before,
            after,
            change,
        })
    }

    /// Gives the change from the baseline of the diff that this table was played in, paired deal by
    /// deal. It is `None` for a table that was played alone, and for a figure that no single deal
    /// has, such as a gap or a percentile.
    pub(super) fn paired_change(&self, quantity: NamedQuantity) -> Option<Estimate> {
        let can_pair =
            self.record.version > 0 && matches!(quantity.unit, Unit::Rate | Unit::Number);
        can_pair
            .then(|| self.sample().change(quantity.metric))
            .filter(|change| change.value.is_finite())
    }
}

/// Whether the seats do not all play alike.
pub(crate) fn is_mixed(table: &Scenario) -> bool {
    table
        .player_names()
        .windows(2)
        .any(|pair| pair[0] != pair[1])
        || !table.seat_params().is_empty()
}
