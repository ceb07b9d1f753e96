//! What a game lets a designer change, each thing defined once.

use super::rule_file::FileKind;
use crate::script::Vocabulary;

pub(crate) struct Schema {
    pub name: &'static str,
    pub about: &'static str,
    pub keys: &'static [Key],
    pub vocabulary: Vocabulary,
    /// The game's own metrics, as `(name, meaning)`; a part in capitals stands for many.
    pub metrics: &'static [(&'static str, &'static str)],
    /// Those of its metrics of which less is better.
    pub better_low: &'static [&'static str],
    /// Those of its rates that count turns. The others count how games end, which an unfinished game leaves open.
    pub rates_of_turns: &'static [&'static str],
    /// The files of `strategies/GAME/`, as `(name, text)`.
    pub strategies: &'static [(&'static str, &'static str)],
    /// The default table is `default_players` of this one.
    pub default_strategy: &'static str,
    pub default_players: usize,
    /// Starter files for the keys of [`Domain::Files`], as `(name, text)`.
    pub samples: &'static [(&'static str, &'static str)],
    /// The tables and charts that its own sections, solver and report add.
    pub outputs: &'static [Outputs],
}

/// The names that a command's tables and charts can have, so that a user's file in their way is seen before the first
/// game. Spaces divide them. In a name, `METRIC` stands for any metric and `N` for a number.
pub(crate) struct Outputs {
    pub command: &'static str,
    pub tables: &'static str,
    pub charts: &'static str,
}

/// The metrics of every game.
const COMMON_METRICS: &[(&str, &str)] = &[
    ("rounds", "the mean length of a game"),
    ("rounds.p10", "the length that a tenth of the games do not exceed"),
    ("rounds.p50", "the length that half the games do not exceed"),
    ("rounds.p90", "the length that nine games in ten do not exceed"),
    ("rounds.p99", "the length that 99 games in 100 do not exceed"),
    ("unfinished_rate", "games stopped at `max_rounds`"),
    ("win_rate.seatN", "games won by that seat"),
    ("win_rate.STRATEGY", "games won, per seat that the strategy holds"),
    ("seat_gap", "the best seat's win rate less the worst's"),
];

impl Schema {
    /// Every metric, as `(name, meaning)`.
    pub fn all_metrics(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        COMMON_METRICS.iter().chain(self.metrics).copied()
    }

    /// Panics on a name that the schema does not list, which is a bug in a game.
    pub fn metric(&self, pattern: &str) -> (&'static str, &'static str) {
        self.all_metrics().find(|(name, _)| *name == pattern).expect("the schema lists every metric")
    }

    /// Whether a ranking by `metric` puts the lowest first.
    pub fn is_better_low(&self, metric: &str) -> bool {
        let whole = metric.split('.').next().unwrap_or(metric);
        ["rounds", "unfinished_rate", "seat_gap"].contains(&whole) || self.better_low.contains(&whole)
    }

    /// The text of the bundled strategy with this name. It is the same whatever line endings the checkout had.
    pub fn strategy(&self, name: &str) -> Option<String> {
        self.strategies.iter().find(|(bundled, _)| *bundled == name).map(|(_, text)| text.replace("\r\n", "\n"))
    }

    pub fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys.iter().find(|key| key.name == name)
    }
}

/// A rule that a scenario can set.
pub(crate) struct Key {
    pub name: &'static str,
    pub origin: Origin,
    pub domain: Domain,
    pub default: Preset,
    pub meaning: &'static str,
}

/// Where a key's default comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The author's text states it.
    Rule,
    /// The text is unclear; the default is our reading.
    Ruling,
    /// The text leaves it to the game master.
    Gm,
    /// Not in the text; the default leaves the game as written.
    House,
}

/// The values that a key takes. The scenario checks these; the game checks how keys fit together.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Domain {
    Bool,
    Integer(i64, i64),
    /// From 0 to 1.
    Chance,
    /// One chance, or a list with one for each seat.
    ChanceBySeat,
    Word(&'static [&'static str]),
    /// A list of strings that the game parses; the text is an example, in TOML.
    Texts(&'static str),
    /// One of these words, or a list of strings that the game parses.
    WordOrTexts(&'static [&'static str]),
    /// A list of paths, read into [`Value::Files`](super::Value::Files).
    Files(&'static FileKind),
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Preset {
    Bool(bool),
    Integer(i64),
    Number(f64),
    Word(&'static str),
    /// No value; the text says what happens instead.
    Unset(&'static str),
}

impl Key {
    pub const fn flag(name: &'static str, origin: Origin, default: bool, meaning: &'static str) -> Self {
        Self { name, origin, domain: Domain::Bool, default: Preset::Bool(default), meaning }
    }

    pub const fn integer(
        name: &'static str,
        origin: Origin,
        default: i64,
        range: [i64; 2],
        meaning: &'static str,
    ) -> Self {
        Self { name, origin, domain: Domain::Integer(range[0], range[1]), default: Preset::Integer(default), meaning }
    }

    /// The first of `words` is the default.
    pub const fn word(
        name: &'static str,
        origin: Origin,
        words: &'static [&'static str],
        meaning: &'static str,
    ) -> Self {
        Self { name, origin, domain: Domain::Word(words), default: Preset::Word(words[0]), meaning }
    }

    pub const MAX_ROUNDS: Self = Self::integer(
        "max_rounds",
        Origin::House,
        1000,
        [1, 100_000],
        "a game stops after this many rounds and counts as unfinished",
    );
}

/// The embedded files of `strategies/GAME/`.
macro_rules! bundled {
    ($game:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/strategies/", $game, "/", $name, ".toml")))),*]
    };
}
pub(crate) use bundled;
