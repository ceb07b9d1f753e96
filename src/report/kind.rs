//! A table of one kind of player, its results, and what they can support.

use std::rc::Rc;

use super::words::percent;
use crate::document::{Mark, Series, Tone};
use crate::experiment::{Change, RunOutcome};
use crate::model::Estimates;
use crate::scenario::Scenario;
use crate::stats::{Estimate, Unit, is_significant};

/// With this share of games stopped before their end, those that ended are no fair sample.
const MANY_STOPPED: f64 = 0.05;
/// About as many figures are looked at for each change to the rules.
const FIGURES_COMPARED: usize = 8;

#[derive(Clone)]
pub(crate) struct PlayerKind {
    pub role: Role,
    /// `casual players`.
    pub name: &'static str,
    pub table: Scenario,
    pub effort: Effort,
    pub outcome: Rc<RunOutcome>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Casual,
    Strong,
    /// The scenario's own strategies, each in every seat in turn.
    Own,
    /// The scenario's own players, in their own seats.
    Seated,
}

/// How many games a table gets, from the most to the fewest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Effort {
    /// For the rules in hand and the edition, and for a figure that the usual games leave too close to call.
    Closer,
    Full,
    /// For the many tables that show how a figure moves.
    Sketch,
    /// For one newcomer at a table of others.
    MatchUp,
    /// Enough to rank changes, or for a rough picture.
    Glance,
}

/// How games must have ended for a figure to say anything about the rules.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Needs {
    Nothing,
    Endings,
    SomeWinners,
    /// Shares of the wins are compared, so most games must have one.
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

    /// Whether its faults are those of the rules, and not of the user's strategies.
    pub fn judges_rules(self) -> bool {
        matches!(self, Self::Casual | Self::Strong)
    }
}

impl PlayerKind {
    /// A metric of the game, or of its report.
    pub fn get(&self, metric: &str) -> Estimate {
        self.outcome.sample().get(metric)
    }

    /// The same, but undefined if many games were stopped.
    pub fn get_if_ended(&self, metric: &str) -> Estimate {
        let is_known = metric == "unfinished_rate" || self.lacks(Needs::Endings).is_none();
        if is_known { self.get(metric) } else { Estimate::UNDEFINED }
    }

    pub fn unit(&self, metric: &str) -> Unit {
        self.outcome.sample().unit(metric)
    }

    pub fn games(&self) -> u64 {
        self.outcome.summary.games
    }

    pub fn players(&self) -> usize {
        self.table.player_names().len()
    }

    /// What an even game gives each player; 1 if nobody has a rival.
    pub fn fair_share(&self) -> f64 {
        self.outcome.sample().row_schema().fair_share
    }

    pub fn has_rivals(&self) -> bool {
        self.fair_share() < 1.0
    }

    pub fn seat_rates(&self) -> impl Iterator<Item = Estimate> {
        (1..=self.players()).map(|seat| self.get(&format!("win_rate.seat{seat}")))
    }

    /// In this kind's colour.
    pub fn series(&self, values: impl IntoIterator<Item = Estimate>) -> Series {
        Series::new(self.name, values).toned(self.role.tone())
    }

    /// Where bars of wins would stand in an even game: lower than a fair share, if some games have no winner.
    pub fn fair_mark(&self) -> Mark {
        match self.even_share() {
            share if share > 0.99 * self.fair_share() => Mark::fair(self.fair_share()),
            share => Mark::Level { label: format!("even for {}", self.name), value: share },
        }
    }

    fn even_share(&self) -> f64 {
        self.seat_rates().map(|rate| rate.value).sum::<f64>() / self.players() as f64
    }

    /// Why these games support no conclusion, if they do not.
    pub fn lacks(&self, needs: Needs) -> Option<String> {
        let (name, stopped) = (self.name, self.get("unfinished_rate"));
        let won = self.even_share() / self.fair_share();
        let least_won = match needs {
            Needs::Nothing => return None,
            _ if stopped.value >= MANY_STOPPED => {
                let round = self.table.integer("max_rounds");
                return Some(format!("among {name}, {} of games were stopped at round {round}", percent(stopped)));
            }
            Needs::Endings => 0.0,
            Needs::SomeWinners => 0.05,
            Needs::MostWon => 0.5,
        };
        let games = match won {
            0.0 => "no game",
            ..0.05 => "hardly a game",
            _ => "less than half of the games",
        };
        (won < least_won).then(|| format!("among {name}, {games} had a winner"))
    }

    /// From this table to `after`; `None` unless both know the figure. They share their deals, but the interval takes
    /// them as independent, which errs on the wide side.
    pub fn change_to(&self, after: &Self, metric: &str) -> Option<Change> {
        let (unit, before, after) = (self.unit(metric), self.get_if_ended(metric), after.get_if_ended(metric));
        let change = after.less(&before);
        let is_real = is_significant(&change, FIGURES_COMPARED);
        change.value.is_finite().then(|| Change {
            name: metric.into(),
            meaning: Default::default(),
            unit,
            before,
            after,
            change,
            is_real,
        })
    }
}

/// Whether the seats do not all play alike.
pub(crate) fn is_mixed(table: &Scenario) -> bool {
    table.player_names().windows(2).any(|pair| pair[0] != pair[1]) || !table.seat_params().is_empty()
}
