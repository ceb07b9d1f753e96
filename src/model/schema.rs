//! All that is known of a game before it has rules: its keys, decisions, metrics and strategies.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use super::key::{Key, ListBy};
use super::map_maker::MapMaker;
use super::players_for_any_game::{LEARNER, RANDOM_STRATEGY, SEARCHER};
use super::rule_values::RuleValues;
use super::rulebook::Rulebook;
use crate::script::{KeyKind, Vocabulary};
use crate::text::counted;

/// Describes a game: its rules' keys, decisions, metrics and bundled strategies. It owns its
/// strings, so a game that is loaded at run time can build one and later free it.
pub(crate) struct Schema {
    pub name: String,
    pub about: String,
    pub keys: Vec<Key>,
    /// The rules that designers try changing first. The browser interface lists them at the top.
    pub most_used: Vec<String>,
    /// Goals on the rules alone that any sensible edition meets. `tune` keeps to them when it
    /// chooses the ranges itself.
    pub rule_goals: Vec<String>,
    /// Writes the rules for the players.
    pub rulebook: Box<dyn Fn(&mut Rulebook<'_>) + Send + Sync>,
    pub vocabulary: Arc<Vocabulary>,
    pub aftermath: Option<PostWinPhase>,
    /// The metrics specific to this game, in addition to those that every game has.
    pub metrics: Vec<Arc<MetricKind>>,
    /// The bundled strategies, as `(name, text)`.
    pub strategies: Vec<(String, String)>,
    /// The default table has this strategy in each of `default_players` seats.
    pub default_strategy: String,
    pub default_players: usize,
    /// The fewest and the most players that a table may have.
    pub player_counts: RangeInclusive<usize>,
    /// Example files, such as maps, for users to copy and edit, as `(file name, text)`.
    pub samples: Vec<(String, String)>,
    /// For a game whose one key of files names maps.
    pub map_maker: Option<&'static dyn MapMaker>,
}

/// The phase of a game that is played after the winner is known. Choices in that phase cannot
/// change who wins, so training, which maximises wins, leaves them alone.
pub(crate) struct PostWinPhase {
    /// When the phase after the win begins, in words, such as `once someone has passed`.
    pub when: String,
    /// The index of the strategy-readable feature that is 0 until the game is won, and 1 just
    /// after.
    pub feature: usize,
    /// The yes/no decisions, such as whether to concede, that affect how long a game continues once
    /// its winner is known. Each is an index into `Vocabulary::decisions`.
    pub decisions: Vec<usize>,
    /// The indexes of the decisions that come up only after the game has been won.
    pub own_decisions: Vec<usize>,
}

/// The description of one metric, or of a set of metrics such as `win_rate.seatN`, as the `list`
/// command shows it.
#[derive(Debug, Default)]
pub(crate) struct MetricKind {
    /// The metric's name, in which capitals are placeholders, as in `win_rate.STRATEGY`.
    pub pattern: String,
    pub meaning: Arc<str>,
    pub lower_is_better: bool,
    /// Whether the metric is a share of turns. Other rates count how games end, so unfinished games
    /// make them uncertain.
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

    /// Wraps each metric description in an `Arc`, as [`Schema::metrics`] needs.
    pub fn wrap_each_in_arc(kinds: impl IntoIterator<Item = Self>) -> Vec<Arc<Self>> {
        kinds.into_iter().map(Arc::new).collect()
    }
}

static COMMON_METRICS: LazyLock<Vec<Arc<MetricKind>>> = LazyLock::new(|| {
    MetricKind::wrap_each_in_arc([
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
    /// The metrics that all games have, and then those specific to this game.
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

    /// How many may play, as in `2 to 5 players`.
    pub fn player_counts_text(&self) -> String {
        let fewest = *self.player_counts.start();
        let most = *self.player_counts.end();
        if fewest == most {
            counted(most as u64, "player")
        } else {
            format!("{fewest} to {most} players")
        }
    }

    /// Whether the default players choose at random, as they do in a game file that names no
    /// strategies.
    pub fn lacks_strategies(&self) -> bool {
        self.default_strategy == RANDOM_STRATEGY
    }

    /// Whether the game has the strategy `learner`, which is trained from nothing.
    pub fn has_learner(&self) -> bool {
        self.bundled_strategy_text(LEARNER).is_some()
    }

    /// Whether the bundled strategy `name` only stands in for one that has to be trained first.
    pub fn is_stand_in(&self, name: &str) -> bool {
        self.has_learner() && [LEARNER, SEARCHER].contains(&name)
    }

    /// The text of the bundled strategy with this name.
    pub fn bundled_strategy_text(&self, name: &str) -> Option<&str> {
        let (_, text) = self
            .strategies
            .iter()
            .find(|(bundled, _)| bundled == name)?;
        Some(text)
    }

    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    /// Parses `name` as `KEY.seatN`, and returns the per-seat rule KEY and the number N. N is not
    /// checked against the number of seats.
    pub fn seat_entry(&self, name: &str) -> Option<(&Key, usize)> {
        let (list, digits) = name.rsplit_once(".seat")?;
        let key = self.key(list)?;
        let seat: usize = digits.parse().ok()?;
        let is_by_seat = matches!(key.list, Some(ListBy::Seat | ListBy::SeatOr(_)));
        (is_by_seat && seat.to_string() == digits).then_some((key, seat))
    }

    /// The rule that setting `name` changes: the rule called `name`, or KEY if `name` is
    /// `KEY.seatN`.
    pub fn rule_set_by(&self, name: &str) -> Option<&Key> {
        self.key(name).or_else(|| Some(self.seat_entry(name)?.0))
    }

    /// Each rule's name, with the type that strategies read it as, or `None` if they cannot read
    /// it.
    pub fn key_kinds(&self) -> Vec<KeyKind<'_>> {
        self.keys
            .iter()
            .map(|key| (key.name.as_str(), key.script_type()))
            .collect()
    }

    /// The game's rules with every key at its default.
    pub fn usual_rules(&self) -> RuleValues {
        let defaults = self
            .keys
            .iter()
            .map(|key| (key.name.clone(), key.default.clone()));
        RuleValues::new(defaults.collect())
    }
}

/// Embeds the named strategy files of `strategies/GAME/` in the program, as `(name, text)` pairs.
/// CRLF becomes LF, so that a Windows checkout builds the same texts.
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
