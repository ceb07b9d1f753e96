//! All that is known of a game before it has rules: its keys, decisions, metrics and strategies.

use std::sync::{Arc, LazyLock};

use super::key::{Key, ListBy};
use super::rule_values::RuleValues;
use super::rulebook::Rulebook;
use crate::script::{KeyKind, Vocabulary};

/// It owns all of its texts, so a game that is loaded at run time can make one and have it freed.
pub(crate) struct Schema {
    pub name: String,
    pub about: String,
    pub keys: Vec<Key>,
    /// The keys that designers try first. The workbench shows them at the top.
    pub most_used: Vec<String>,
    /// Writes the rules for the players.
    pub rulebook: Box<dyn Fn(&mut Rulebook<'_>) + Send + Sync>,
    pub vocabulary: Arc<Vocabulary>,
    pub aftermath: Option<Aftermath>,
    /// The metrics that the game adds to those of every game.
    pub metrics: Vec<Arc<MetricKind>>,
    /// The bundled strategies, as `(name, text)`.
    pub strategies: Vec<(String, String)>,
    /// The default table has this strategy in each of `default_players` seats.
    pub default_strategy: String,
    pub default_players: usize,
    /// Starter files for the keys that name files, as `(name, text)`.
    pub samples: Vec<(String, String)>,
}

/// The part of a game that goes on after it is won. Winning cannot say how to play that part, so
/// training leaves it alone.
pub(crate) struct Aftermath {
    /// When it begins, in words: `once someone has passed`.
    pub when: String,
    /// The feature that is 0 until it begins, and 1 just after.
    pub feature: usize,
    /// The yes/no decisions that set how long it lasts.
    pub decisions: Vec<usize>,
    /// The decisions that come up only after it has begun.
    pub own_decisions: Vec<usize>,
}

/// A metric as `list` shows it, or a set of metrics with one meaning, such as `win_rate.seatN`.
#[derive(Debug, Default)]
pub(crate) struct MetricKind {
    /// The metric's name. A part in capitals stands for many.
    pub pattern: String,
    pub meaning: Arc<str>,
    pub lower_is_better: bool,
    /// It is a rate of turns. Other rates count how games end, which an unfinished game leaves
    /// open.
    pub counts_turns: bool,
}

impl MetricKind {
    pub fn new(pattern: &str, meaning: &str) -> Self {
        Self {
            pattern: pattern.into(),
            meaning: meaning.into(),
            ..Self::default()
        }
    }

    pub fn lower_is_better(self) -> Self {
        Self {
            lower_is_better: true,
            ..self
        }
    }

    pub fn counting_turns(self) -> Self {
        Self {
            counts_turns: true,
            ..self
        }
    }

    /// The list that a schema holds.
    pub fn shared(kinds: impl IntoIterator<Item = Self>) -> Vec<Arc<Self>> {
        kinds.into_iter().map(Arc::new).collect()
    }
}

static COMMON_METRICS: LazyLock<Vec<Arc<MetricKind>>> = LazyLock::new(|| {
    MetricKind::shared([
        MetricKind::new("rounds", "the mean length of a game").lower_is_better(),
        MetricKind::new(
            "rounds.p10",
            "the length that a tenth of the games do not exceed",
        ),
        MetricKind::new("rounds.p50", "the length that half the games do not exceed"),
        MetricKind::new(
            "rounds.p90",
            "the length that nine games in ten do not exceed",
        ),
        MetricKind::new(
            "rounds.p99",
            "the length that 99 games in 100 do not exceed",
        ),
        MetricKind::new("unfinished_rate", "games stopped at `max_rounds`").lower_is_better(),
        MetricKind::new("win_rate.seatN", "games won by that seat"),
        MetricKind::new(
            "win_rate.STRATEGY",
            "games won, per seat that the strategy holds",
        ),
        MetricKind::new("seat_gap", "the best seat's win rate less the worst's").lower_is_better(),
    ])
});

impl Schema {
    /// The metrics of every game, and then this game's own.
    pub fn all_metrics(&self) -> impl Iterator<Item = &Arc<MetricKind>> {
        COMMON_METRICS.iter().chain(&self.metrics)
    }

    pub fn metric(&self, pattern: &str) -> Option<&Arc<MetricKind>> {
        self.all_metrics().find(|kind| kind.pattern == pattern)
    }

    /// Whether a ranking by `metric` puts the lowest first. `rounds.p90` ranks as `rounds` does.
    pub fn is_better_low(&self, metric: &str) -> bool {
        let stem = metric.split('.').next().unwrap_or(metric);
        self.metric(stem).is_some_and(|kind| kind.lower_is_better)
    }

    /// The text of the bundled strategy with this name.
    pub fn strategy(&self, name: &str) -> Option<&str> {
        let (_, text) = self
            .strategies
            .iter()
            .find(|(bundled, _)| bundled == name)?;
        Some(text)
    }

    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    /// For `KEY.seatN`: the list that it is an entry of, and N, which may be out of range.
    pub fn seat_entry(&self, name: &str) -> Option<(&Key, usize)> {
        let (list, digits) = name.rsplit_once(".seat")?;
        let key = self.key(list)?;
        let seat: usize = digits.parse().ok()?;
        let is_by_seat = matches!(key.list, Some(ListBy::Seat | ListBy::SeatOr(_)));
        (is_by_seat && seat.to_string() == digits).then_some((key, seat))
    }

    /// The key that setting `name` changes: itself, or the list that it is an entry of.
    pub fn key_behind(&self, name: &str) -> Option<&Key> {
        self.key(name).or_else(|| Some(self.seat_entry(name)?.0))
    }

    /// What strategies can read of each key.
    pub fn key_kinds(&self) -> Vec<KeyKind<'_>> {
        self.keys
            .iter()
            .map(|key| (key.name.as_str(), key.script_type()))
            .collect()
    }

    /// The rules of the game as written.
    pub fn usual_rules(&self) -> RuleValues {
        let defaults = self
            .keys
            .iter()
            .map(|key| (key.name.clone(), key.default.clone()));
        RuleValues::new(defaults.collect())
    }
}

/// Embeds files of `strategies/GAME/`. Their texts are the same whatever line endings the checkout
/// has.
macro_rules! bundled {
    ($game:literal: $($name:literal),* $(,)?) => {
        vec![$((
            $name.into(),
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/strategies/", $game, "/", $name,
                ".toml"))
                .replace("\r\n", "\n"),
        )),*]
    };
}
pub(crate) use bundled;
