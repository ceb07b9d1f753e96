//! One rule that a scenario can set: its values, its default and its sentence for the players.

use std::sync::Arc;

use super::rule_file::FileKind;
use super::rule_value::RuleValue;
use super::rule_values::RuleValues;
use super::wording::Wording;
use crate::script::Type;
use crate::text::{listed_names, strings};

#[derive(Clone)]
pub(crate) struct Key {
    pub name: String,
    pub origin: Origin,
    pub domain: Domain,
    /// Set if the key also takes a list of values from its domain.
    pub list: Option<ListBy>,
    pub default: RuleValue,
    /// For a key without a default: what happens when it is left out.
    pub if_unset: String,
    pub meaning: String,
    says: Arc<dyn Says>,
}

/// Puts any value of a key into one sentence for the players.
pub(crate) trait Says: Fn(&Wording<'_>) -> String + Send + Sync + 'static {}

impl<F: Fn(&Wording<'_>) -> String + Send + Sync + 'static> Says for F {}

/// What the entries of a key's list belong to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum ListBy {
    Seat,
    /// The key is always a list of texts by seat. A seat without an entry gets this text.
    SeatOr(String),
    Square,
}

/// Where a key's default comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The author's text states it.
    Rule,
    /// The author's text is unclear, and the default is our reading.
    Ruling,
    /// The author's text leaves it to the game master.
    Gm,
    /// The rule is not in the author's text, and the default leaves the game as written.
    House,
}

/// The values that a key takes. The scenario checks these, and the game checks how keys fit
/// together.
#[derive(Debug, Clone)]
pub(crate) enum Domain {
    Bool,
    /// A whole number between these two, both included.
    Integer(i64, i64),
    /// A whole number between these two, or the word `none`.
    IntegerOrNone(i64, i64),
    /// A number from 0 to 1.
    Chance,
    /// One of these words.
    Word(Vec<String>),
    /// A list of texts that the game parses. The string is an example, in TOML.
    Texts(String),
    /// One of these words, or a list of texts that the game parses.
    WordOrTexts(Vec<String>),
    /// A list of files. The game must give deal `i` the file `i` modulo their number.
    Files(FileKind),
}

impl Key {
    /// A key without a default. `if_unset` says what happens when it is left out.
    pub fn unset(
        name: &str,
        origin: Origin,
        domain: Domain,
        if_unset: &str,
        meaning: &str,
        says: impl Says,
    ) -> Self {
        Self {
            name: name.into(),
            origin,
            domain,
            list: None,
            default: RuleValue::Unset,
            if_unset: if_unset.into(),
            meaning: meaning.into(),
            says: Arc::new(says),
        }
    }

    pub fn flag(name: &str, origin: Origin, default: bool, meaning: &str, says: impl Says) -> Self {
        Self::unset(name, origin, Domain::Bool, "", meaning, says).with_default(default)
    }

    pub fn integer(
        name: &str,
        origin: Origin,
        default: i64,
        range: [i64; 2],
        meaning: &str,
        says: impl Says,
    ) -> Self {
        Self::unset(
            name,
            origin,
            Domain::Integer(range[0], range[1]),
            "",
            meaning,
            says,
        )
        .with_default(default)
    }

    pub fn chance(
        name: &str,
        origin: Origin,
        default: f64,
        meaning: &str,
        says: impl Says,
    ) -> Self {
        Self::unset(name, origin, Domain::Chance, "", meaning, says).with_default(default)
    }

    /// The first of `words` is the default.
    pub fn word(
        name: &str,
        origin: Origin,
        words: &[&str],
        meaning: &str,
        says: impl Says,
    ) -> Self {
        Self::unset(
            name,
            origin,
            Domain::Word(strings(words)),
            "",
            meaning,
            says,
        )
        .with_default(words[0])
    }

    /// The key `max_rounds`, which every game needs.
    pub fn max_rounds() -> Self {
        let meaning = "a game stops after this many rounds and counts as unfinished";
        Self::integer(
            "max_rounds",
            Origin::House,
            1000,
            [1, 100_000],
            meaning,
            |it| {
                format!(
                    "A game that is still going after {} stops unfinished.",
                    it.count("round")
                )
            },
        )
    }

    pub fn with_default(self, default: impl Into<RuleValue>) -> Self {
        Self {
            default: default.into(),
            ..self
        }
    }

    pub fn listed(self, by: ListBy) -> Self {
        Self {
            list: Some(by),
            ..self
        }
    }

    /// If the key takes a list by seat: the entry that gives a new seat nothing special.
    pub fn new_seat_entry(&self) -> Option<RuleValue> {
        match self.list.as_ref()? {
            ListBy::Seat => Some(0.into()),
            ListBy::SeatOr(word) => Some(word.as_str().into()),
            ListBy::Square => None,
        }
    }

    /// The type that `rules.KEY` has in a strategy. `None` if strategies cannot read the key.
    pub fn script_type(&self) -> Option<Type> {
        match self.domain {
            Domain::Bool => Some(Type::Truth),
            Domain::Integer(..) | Domain::IntegerOrNone(..) | Domain::Chance => Some(Type::Number),
            _ => None,
        }
    }

    /// What the key says under these rules, at a table of up to `seats` players.
    pub fn sentence(&self, rules: &RuleValues, seats: usize) -> String {
        (self.says)(&Wording {
            rules,
            key: &self.name,
            seats,
        })
    }

    /// The words that follow the description of one value, if the key also takes a list.
    pub fn list_note(&self) -> &'static str {
        match self.list {
            Some(ListBy::Seat) => ", or a list by seat",
            Some(ListBy::Square) => ", or a list by square",
            Some(ListBy::SeatOr(_)) | None => "",
        }
    }
}

impl Domain {
    /// The values in words, to follow "must be".
    pub fn describe(&self) -> String {
        match self {
            Self::Bool => "true or false".into(),
            Self::Integer(low, high) => format!("a whole number from {low} to {high}"),
            Self::IntegerOrNone(low, high) => {
                format!("`none` or a whole number from {low} to {high}")
            }
            Self::Chance => "a chance from 0 to 1".into(),
            Self::Word(words) => listed_names(words, "or"),
            Self::Texts(_) => "a list of strings".into(),
            Self::WordOrTexts(words) => format!("`{}` or a list of strings", words.join("`, `")),
            Self::Files(_) => "a list of files".into(),
        }
    }
}
