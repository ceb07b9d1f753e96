//! The results of a table that has been played: who sat at it, its figures, and whether enough of
//! its games ended to draw conclusions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::quantity::{NamedQuantity, QuantityChange, UNFINISHED};
use crate::document::{Mark, Series, Tone};
use crate::engine::Sample;
use crate::model::Estimates;
use crate::scenario::Scenario;
use crate::stats::{Estimate, Unit};
use crate::study::PlayedGroup;

/// If at least this share of a table's games hit the round limit, we judge that the games that
/// ended are a biased sample, and draw no conclusion from them.
const MAX_TRUSTED_UNFINISHED_RATE: f64 = 0.05;
/// If less than this share of a table's games has a winner, we judge that its games cannot show
/// what makes a player win.
const MIN_SHARE_OF_GAMES_WON: f64 = 0.05;

/// In a game for teams, less than this share of games has a single winner.
const MAX_LONE_WINS_IN_TEAM_GAME: f64 = 0.01;

// Two metrics that the report counts for a game in which wins can be shared.
/// The share of games that all the players won, or that none did.
pub(super) const ALL_OR_NONE_RATE: &str = "report.all_or_none";
pub(super) const ONE_WINNER_RATE: &str = "report.one_winner";

#[derive(Clone)]
pub(crate) struct PlayedTable {
    pub role: Role,
    /// Names the players in a sentence, such as `casual players`.
    pub name: &'static str,
    pub table: Scenario,
    /// The sample size from which follow-up experiments on this table, such as variations of its
    /// rules, derive their own numbers of games.
    pub size: SampleSize,
    pub(super) record: StudyRecord,
    /// Figures that were computed outside the table's tally, by metric name. `get` prefers them to
    /// the tally's metric of the same name.
    added: BTreeMap<&'static str, Estimate>,
}

/// What a study counted, and which of the study's versions of the rules this record is about.
#[derive(Clone)]
pub(super) struct StudyRecord {
    pub group: Arc<PlayedGroup>,
    /// The index of this record's version of the rules in the study. Version 0 is the baseline, and
    /// later versions were played on the same deals.
    pub version: usize,
}

impl StudyRecord {
    pub fn sample(&self) -> Sample<'_> {
        self.group.designs[0].sample(&self.group.tally, self.version)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Casual,
    Strong,
    /// The user's strategies, which take each seat in turn if they differ.
    Own,
    /// The user's strategies, in the seats that the user gave them.
    Seated,
}

/// How many games a table gets, relative to `Full`, the ordinary number that
/// `Workload::sample_games` sets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum SampleSize {
    /// Four times the ordinary number of games. It is used for the scenario's own rules and for the
    /// edition.
    Large,
    Full,
    /// Half the ordinary number of games. It is used for the many variations of the rules that the
    /// chapters chart.
    Half,
    /// A quarter of the ordinary number of games. It is used for one strategy playing against
    /// another.
    Quarter,
    /// An eighth of the ordinary number of games, which is enough to rank fixes or to draw a rough
    /// chart.
    Eighth,
}

/// How games must have ended for a figure to say anything about the rules.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RequiredEndings {
    Nothing,
    /// Nearly all games must have ended by themselves, and not been stopped at `max_rounds`.
    Endings,
    /// Nearly all games must have ended by themselves, and at least 5% must have a winner.
    SomeWinners,
    /// Nearly all games must have ended by themselves, and at least half must have a winner,
    /// because win rates are compared.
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

    /// Whether a fault among this kind of player is blamed on the rules. That is so for casual and
    /// strong players, but not for the user's own strategies.
    pub fn faults_count_against_rules(self) -> bool {
        matches!(self, Self::Casual | Self::Strong)
    }
}

impl PlayedTable {
    pub(super) fn new(role: Role, table: Scenario, size: SampleSize, record: StudyRecord) -> Self {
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

    /// Gives a metric's figure, or an undefined one if so many games hit the round limit that the
    /// figure would be biased.
    pub fn get_if_ended(&self, metric: &str) -> Estimate {
        let is_known = metric == UNFINISHED.metric || self.meets(RequiredEndings::Endings);
        if is_known {
            self.get(metric)
        } else {
            Estimate::UNDEFINED
        }
    }

    /// Writes a quantity's value at this table, such as `131 rounds`.
    pub fn value_in_words(&self, quantity: NamedQuantity) -> String {
        quantity.in_full(self.get(quantity.metric))
    }

    pub fn games(&self) -> u64 {
        self.sample().games()
    }

    pub fn players(&self) -> usize {
        self.table.player_names().len()
    }

    /// The share of wins that an even game gives each player. It is 1 if nobody has a rival.
    /// Where wins can be shared, the games show whether players win alone, in teams or all
    /// together.
    pub fn fair_share(&self) -> f64 {
        if self.get(ALL_OR_NONE_RATE).value == 1.0 {
            1.0
        } else if self.is_won_by_teams() {
            self.mean_win_rate()
        } else {
            self.sample().row_schema().fair_share
        }
    }

    /// Whether most games have winners, but hardly any has a single one.
    pub fn is_won_by_teams(&self) -> bool {
        self.get(ONE_WINNER_RATE).value < MAX_LONE_WINS_IN_TEAM_GAME
            && self.mean_win_rate() * self.players() as f64 > 1.0
    }

    pub fn has_rivals(&self) -> bool {
        self.fair_share() < 1.0
    }

    /// Returns `shares` times the win rate that an even game gives each player, for use as a
    /// check's limit. Returns `None` if nobody has an opponent.
    pub fn fair_share_times(&self, shares: f64) -> Option<f64> {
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

    /// Makes a chart's guide line at the win rate that every seat would have in an even game. The
    /// line lies below 1/N for N players if some games have no winner.
    pub fn fair_mark(&self) -> Mark {
        if self.mean_win_rate() > 0.99 * self.fair_share() {
            return Mark::fair(self.fair_share());
        }
        Mark::Level {
            label: format!("even for {}", self.name),
            value: self.mean_win_rate(),
        }
    }

    pub fn mean_win_rate(&self) -> f64 {
        self.seat_rates().map(|rate| rate.value).sum::<f64>() / self.players() as f64
    }

    pub fn meets(&self, needs: RequiredEndings) -> bool {
        self.why_inconclusive(needs).is_none()
    }

    /// Says why this table's games fall short of `needs`, such as that too few had a winner.
    /// Returns `None` if they meet it.
    pub fn why_inconclusive(&self, needs: RequiredEndings) -> Option<String> {
        let name = self.name;
        let least_won = match needs {
            RequiredEndings::Nothing => return None,
            _ if self.get(UNFINISHED.metric).value >= MAX_TRUSTED_UNFINISHED_RATE => {
                let round = self.table.integer("max_rounds");
                return Some(format!(
                    "among {name}, {} of games were stopped at round {round}",
                    self.value_in_words(UNFINISHED)
                ));
            }
            RequiredEndings::Endings => return None,
            RequiredEndings::SomeWinners => MIN_SHARE_OF_GAMES_WON,
            RequiredEndings::MostWon => 0.5,
        };
        let won = self.mean_win_rate() / self.fair_share();
        let games = match won {
            0.0 => "no game",
            ..MIN_SHARE_OF_GAMES_WON => "hardly a game",
            _ => "less than half of the games",
        };
        (won < least_won).then(|| format!("among {name}, {games} had a winner"))
    }

    /// Returns how `quantity` changes from this table to `other`, or `None` if it is undefined at
    /// either. The confidence interval treats the tables as independent although they share their
    /// deals, so it errs on the wide side.
    pub fn change_to(&self, other: &Self, quantity: NamedQuantity) -> Option<QuantityChange> {
        let before = self.get_if_ended(quantity.metric);
        let after = other.get_if_ended(quantity.metric);
        let change = after.minus_independent(&before);
        change.value.is_finite().then_some(QuantityChange {
            quantity,
            before,
            after,
            change,
        })
    }

    /// Gives the change in `quantity` from the baseline rules that this table was played beside,
    /// paired deal by deal. It is `None` for a table that was played alone, and for a figure that
    /// no single deal has, such as a gap or a percentile.
    pub(super) fn paired_change(&self, quantity: NamedQuantity) -> Option<Estimate> {
        let can_pair =
            self.record.version > 0 && matches!(quantity.unit, Unit::Rate | Unit::Number);
        can_pair
            .then(|| self.sample().change(quantity.metric))
            .filter(|change| change.value.is_finite())
    }
}

/// Whether the seats differ in their strategies, or any seat has parameters of its own.
pub(crate) fn has_mixed_strategies(table: &Scenario) -> bool {
    table
        .player_names()
        .windows(2)
        .any(|pair| pair[0] != pair[1])
        || !table.seat_params().is_empty()
}
