//! What a game lets a designer change, each thing defined once.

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
    /// The files of `strategies/GAME/`, as `(name, text)`.
    pub strategies: &'static [(&'static str, &'static str)],
    /// The default table is four of this one.
    pub default_strategy: &'static str,
    /// Files for `init` to write, which keys of [`Domain::Files`] take, as `(name, text)`.
    pub samples: &'static [(&'static str, &'static str)],
}

impl Schema {
    /// Whether a ranking by `metric` puts the lowest first.
    pub fn is_better_low(&self, metric: &str) -> bool {
        let whole = metric.split('.').next().unwrap_or(metric);
        ["rounds", "unfinished_rate", "seat_gap"].contains(&whole) || self.better_low.contains(&whole)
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
    /// A list of paths, read into [`Value::File`](super::Value::File)s.
    Files,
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
    pub const fn new(
        name: &'static str,
        origin: Origin,
        domain: Domain,
        default: Preset,
        meaning: &'static str,
    ) -> Self {
        Self { name, origin, domain, default, meaning }
    }

    pub const fn flag(name: &'static str, origin: Origin, default: bool, meaning: &'static str) -> Self {
        Self::new(name, origin, Domain::Bool, Preset::Bool(default), meaning)
    }

    pub const fn integer(
        name: &'static str,
        origin: Origin,
        default: i64,
        range: [i64; 2],
        meaning: &'static str,
    ) -> Self {
        Self::new(name, origin, Domain::Integer(range[0], range[1]), Preset::Integer(default), meaning)
    }

    /// The first of `words` is the default.
    pub const fn word(
        name: &'static str,
        origin: Origin,
        words: &'static [&'static str],
        meaning: &'static str,
    ) -> Self {
        Self::new(name, origin, Domain::Word(words), Preset::Word(words[0]), meaning)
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
