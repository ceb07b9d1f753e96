//! What a game lets a designer change, each thing defined once.

use super::rule_file::FileKind;
use super::rule_values::{RuleValues, Value};
use super::rulebook::Rulebook;
use super::wording::Wording;
use crate::document::Section;
use crate::script::{KeyKind, Type, Vocabulary};

pub(crate) struct Schema {
    pub name: &'static str,
    pub about: &'static str,
    pub keys: &'static [Key],
    /// The keys that designers try first. The workbench shows them at the top.
    pub most_used: &'static [&'static str],
    /// Writes its rules for the players.
    pub rulebook: fn(&mut Rulebook<'_>),
    pub vocabulary: Vocabulary,
    pub aftermath: Option<Aftermath>,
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
}

/// The part of a game that goes on after it is won. Winning cannot say how to play it, so training leaves it alone.
pub(crate) struct Aftermath {
    /// In words: `once someone has passed`.
    pub when: &'static str,
    /// It is 0 before that, and 1 just after.
    pub feature: usize,
    /// The yes/no decisions that set how long it lasts.
    pub decisions: &'static [usize],
    /// Those that come up only then.
    pub own_decisions: &'static [usize],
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

    /// What strategies can read of each key.
    pub fn key_kinds(&self) -> Vec<KeyKind> {
        let kind = |key: &Key| match key.domain {
            Domain::Bool => Some(Type::Truth),
            Domain::Integer(..) | Domain::IntegerOrNone(..) | Domain::Chance => Some(Type::Number),
            _ => None,
        };
        self.keys.iter().map(|key| (key.name, kind(key))).collect()
    }

    /// The game as written.
    pub fn usual_rules(&self) -> RuleValues {
        let preset = |key: &Key| match key.default {
            Preset::Bool(value) => Some((key.name, Value::Bool(value))),
            Preset::Integer(value) => Some((key.name, Value::Integer(value))),
            Preset::Number(value) => Some((key.name, Value::Number(value))),
            Preset::Word(word) => Some((key.name, Value::Word(word.into()))),
            Preset::Unset(_) => None,
        };
        RuleValues::new(self.keys.iter().filter_map(preset).collect())
    }

    /// For a table of up to `seats` players.
    pub fn write_rulebook(&self, rules: &RuleValues, seats: usize) -> Vec<Section> {
        let say =
            |key: &str, rules: &RuleValues| self.key(key).expect("a rulebook names only keys").sentence(rules, seats);
        let mut book = Rulebook::new(rules, &say);
        (self.rulebook)(&mut book);
        book.finish()
    }

    /// The list that `KEY.seatN` is an entry of, and N, which may be out of range.
    pub fn seat_entry(&self, name: &str) -> Option<(&'static Key, usize)> {
        let (list, seat) = name.rsplit_once(".seat")?;
        let key = self.key(list).filter(|key| matches!(key.list, Some(ListBy::Seat | ListBy::SeatOr(_))))?;
        Some((key, seat.parse().ok().filter(|number: &usize| number.to_string() == seat)?))
    }

    /// The key that setting `name` changes: itself, or the list that it is an entry of.
    pub fn key_behind(&self, name: &str) -> Option<&'static Key> {
        self.key(name).or_else(|| Some(self.seat_entry(name)?.0))
    }
}

/// A rule that a scenario can set.
pub(crate) struct Key {
    pub name: &'static str,
    pub origin: Origin,
    pub domain: Domain,
    /// Set if it also takes a list of such values.
    pub list: Option<ListBy>,
    pub default: Preset,
    pub meaning: &'static str,
    pub says: Says,
}

/// Puts any value of a key into one sentence for the players.
pub(crate) type Says = fn(&Wording<'_>) -> String;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ListBy {
    Seat,
    /// For a key that is always a list of strings: the entry of a seat that has none.
    SeatOr(&'static str),
    Square,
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
    /// The same, or the word `none`.
    IntegerOrNone(i64, i64),
    /// From 0 to 1.
    Chance,
    Word(&'static [&'static str]),
    /// A list of strings that the game parses; the text is an example, in TOML.
    Texts(&'static str),
    /// One of these words, or a list of strings that the game parses.
    WordOrTexts(&'static [&'static str]),
    /// A list of paths, read into [`Value::Files`](super::Value::Files). Deal `i` must use file `i` modulo their number.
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
    /// If it takes a list by seat: the entry that gives a new seat nothing special.
    pub fn new_seat_entry(&self) -> Option<serde_json::Value> {
        match self.list? {
            ListBy::Seat => Some(0.into()),
            ListBy::SeatOr(word) => Some(word.into()),
            ListBy::Square => None,
        }
    }

    pub const fn flag(name: &'static str, origin: Origin, default: bool, meaning: &'static str, says: Says) -> Self {
        Self { name, origin, domain: Domain::Bool, list: None, default: Preset::Bool(default), meaning, says }
    }

    pub const fn integer(
        name: &'static str,
        origin: Origin,
        default: i64,
        [low, high]: [i64; 2],
        meaning: &'static str,
        says: Says,
    ) -> Self {
        let (domain, default) = (Domain::Integer(low, high), Preset::Integer(default));
        Self { name, origin, domain, list: None, default, meaning, says }
    }

    pub const fn chance(name: &'static str, origin: Origin, default: f64, meaning: &'static str, says: Says) -> Self {
        Self { name, origin, domain: Domain::Chance, list: None, default: Preset::Number(default), meaning, says }
    }

    /// The first of `words` is the default.
    pub const fn word(
        name: &'static str,
        origin: Origin,
        words: &'static [&'static str],
        meaning: &'static str,
        says: Says,
    ) -> Self {
        Self { name, origin, domain: Domain::Word(words), list: None, default: Preset::Word(words[0]), meaning, says }
    }

    /// A key with no default. `instead` says what happens without it.
    pub const fn unset(
        name: &'static str,
        origin: Origin,
        domain: Domain,
        instead: &'static str,
        meaning: &'static str,
        says: Says,
    ) -> Self {
        Self { name, origin, domain, list: None, default: Preset::Unset(instead), meaning, says }
    }

    pub const fn listed(self, by: ListBy) -> Self {
        Self { list: Some(by), ..self }
    }

    pub const MAX_ROUNDS: Self = Self::integer(
        "max_rounds",
        Origin::House,
        1000,
        [1, 100_000],
        "a game stops after this many rounds and counts as unfinished",
        |it| format!("A game that is still going after {} stops unfinished.", it.count("round")),
    );

    /// What it says under these rules, at a table of up to `seats` players.
    pub fn sentence(&self, rules: &RuleValues, seats: usize) -> String {
        (self.says)(&Wording { rules, key: self.name, seats })
    }
}

/// The embedded files of `strategies/GAME/`.
macro_rules! bundled {
    ($game:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/strategies/", $game, "/", $name, ".toml")))),*]
    };
}
pub(crate) use bundled;
