//! One rule that a scenario can set: its values, its default and its sentence for the players.

use std::sync::Arc;

use super::rule_file::FileKind;
use super::rule_value::RuleValue;
use super::rule_values::RuleValues;
use super::sheet_cell::KeyCell;
use super::usual_range::UsualRange;
use super::wording::Wording;
use crate::script::Type;
use crate::text::{listed_names, strings};

/// The name of the key that stops a game which goes on too long.
pub(crate) const MAX_ROUNDS: &str = "max_rounds";

#[derive(Clone)]
pub(crate) struct Key {
    pub name: String,
    pub origin: DefaultOrigin,
    pub domain: Domain,
    /// If the rule also accepts a list of values: whether the list has one for each seat or square.
    pub list: Option<ListBy>,
    pub default: RuleValue,
    /// For a key without a default: what happens when it is left out.
    pub if_unset: String,
    pub meaning: String,
    /// Every key that holds a number has one.
    pub usual: Option<UsualRange>,
    pub loss: Option<Loss>,
    /// For a number of a game file's sheet: its cell, if a new value can be written there.
    pub cell: Option<KeyCell>,
    says: Arc<dyn SentenceWriter>,
}

/// A part of the game that some values of a key take away. `tune` never chooses those by itself.
#[derive(Clone)]
pub(crate) struct Loss {
    /// The part, such as `duels`.
    pub part: &'static str,
    /// If this is empty, every value other than the key's default takes the part away.
    pub values: Vec<RuleValue>,
}

/// A function that describes a rule's current value in one sentence, for the printed rulebook.
pub(crate) trait SentenceWriter: Fn(&Wording<'_>) -> String + Send + Sync + 'static {}

impl<F: Fn(&Wording<'_>) -> String + Send + Sync + 'static> SentenceWriter for F {}

/// Whether a rule's list of values has an entry for each seat or for each square of the board.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum ListBy {
    Seat,
    /// The rule's value is always a list of strings, one for each seat. A seat without an entry
    /// gets the string held here.
    SeatOr(String),
    Square,
}

/// Where a key's default comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DefaultOrigin {
    /// The game's published rules state the default.
    Rule,
    /// The game's published rules are unclear, and the default is our interpretation of them.
    Ruling,
    /// The game's published rules leave the value to the game master.
    Gm,
    /// A house rule: it is not in the game's published rules, and its default leaves them
    /// unchanged.
    House,
}

/// The type and range of the values that a rule accepts. Each value is checked against this as a
/// scenario is read. Conflicts between rules are checked later, by the game.
#[derive(Debug, Clone)]
pub(crate) enum Domain {
    Bool,
    /// A whole number from the first field to the second, both included. `i64::MIN` and `i64::MAX`
    /// mean that there is no bound on that side.
    Integer(i64, i64),
    /// A whole number from the first field to the second, both included, or the word `none`.
    IntegerOrNone(i64, i64),
    /// A finite number from the first field to the second, both included. An infinite field means
    /// that there is no bound on that side.
    Number(f64, f64),
    /// A number from 0 to 1.
    Chance,
    /// One of these words.
    Word(Vec<String>),
    /// A list of texts that the game parses. The string is an example, in TOML.
    Texts(String),
    /// One of these words, or a list of texts that the game parses.
    WordOrTexts(Vec<String>),
    /// A list of files, such as maps. The game must use file `i % files.len()` for deal `i`.
    Files(FileKind),
}

impl Key {
    /// A key without a default. `if_unset` says what happens when it is left out.
    pub fn without_default(
        name: &str,
        origin: DefaultOrigin,
        domain: Domain,
        if_unset: &str,
        meaning: &str,
        says: impl SentenceWriter,
    ) -> Self {
        Self {
            name: name.into(),
            origin,
            domain,
            list: None,
            default: RuleValue::Unset,
            if_unset: if_unset.into(),
            meaning: meaning.into(),
            usual: None,
            loss: None,
            cell: None,
            says: Arc::new(says),
        }
    }

    pub fn flag(
        name: &str,
        origin: DefaultOrigin,
        default: bool,
        meaning: &str,
        says: impl SentenceWriter,
    ) -> Self {
        Self::without_default(name, origin, Domain::Bool, "", meaning, says).with_default(default)
    }

    pub fn integer(
        name: &str,
        origin: DefaultOrigin,
        default: i64,
        range: [i64; 2],
        meaning: &str,
        says: impl SentenceWriter,
    ) -> Self {
        Self::without_default(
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
        origin: DefaultOrigin,
        default: f64,
        meaning: &str,
        says: impl SentenceWriter,
    ) -> Self {
        Self::without_default(name, origin, Domain::Chance, "", meaning, says).with_default(default)
    }

    /// A rule whose value is one of `words`. The first word is the default.
    pub fn one_of_words(
        name: &str,
        origin: DefaultOrigin,
        words: &[&str],
        meaning: &str,
        says: impl SentenceWriter,
    ) -> Self {
        Self::without_default(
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
            MAX_ROUNDS,
            DefaultOrigin::House,
            1000,
            [1, 100_000],
            meaning,
            |it| {
                format!(
                    "A game that is still going after {} stops unfinished.",
                    it.value_with_noun("round")
                )
            },
        )
        .usually_in_steps(200, 2000, 100)
    }

    /// Gives the key its usual range, with a step of 1.
    pub fn usually(self, low: i32, high: i32) -> Self {
        self.usually_in_steps(low, high, 1)
    }

    pub fn usually_in_steps<N: Into<f64>>(self, low: N, high: N, step: N) -> Self {
        let usual = UsualRange {
            low: low.into(),
            high: high.into(),
            step: step.into(),
        };
        Self {
            usual: Some(usual),
            ..self
        }
    }

    /// Says that `value` takes `part` of the game away.
    pub fn losing_at(self, value: impl Into<RuleValue>, part: &'static str) -> Self {
        let values = vec![value.into()];
        Self {
            loss: Some(Loss { part, values }),
            ..self
        }
    }

    /// Says that every value other than the default takes `part` of the game away.
    pub fn losing_if_changed(self, part: &'static str) -> Self {
        let values = Vec::new();
        Self {
            loss: Some(Loss { part, values }),
            ..self
        }
    }

    /// The part of the game that `value` takes away, if any.
    pub fn part_lost_at(&self, value: &RuleValue) -> Option<&'static str> {
        let Loss { part, values } = self.loss.as_ref()?;
        let is_lost = if values.is_empty() {
            *value != self.default
        } else {
            values.contains(value)
        };
        is_lost.then_some(part)
    }

    pub fn with_default(self, default: impl Into<RuleValue>) -> Self {
        Self {
            default: default.into(),
            ..self
        }
    }

    pub fn with_value_per(self, by: ListBy) -> Self {
        Self {
            list: Some(by),
            ..self
        }
    }

    /// The entry with which to extend this rule's per-seat list when a seat is added. It is `None`
    /// if the rule takes no such list.
    pub fn new_seat_entry(&self) -> Option<RuleValue> {
        match self.list.as_ref()? {
            ListBy::Seat => Some(self.default.clone()),
            ListBy::SeatOr(word) => Some(word.as_str().into()),
            ListBy::Square => None,
        }
    }

    /// The type that `rules.KEY` has in a strategy. `None` if strategies cannot read the key.
    pub fn script_type(&self) -> Option<Type> {
        match self.domain {
            Domain::Bool => Some(Type::Truth),
            Domain::Integer(..)
            | Domain::IntegerOrNone(..)
            | Domain::Number(..)
            | Domain::Chance => Some(Type::Number),
            _ => None,
        }
    }

    /// The rulebook's sentence for this key's value in `rules`, for up to `seats` players.
    pub fn rulebook_sentence(&self, rules: &RuleValues, seats: usize) -> String {
        (self.says)(&Wording {
            rules,
            key: &self.name,
            seats,
        })
    }

    /// Text such as ", or a list by seat", to append to the description of the rule's allowed
    /// values. It is empty if the rule has no optional list form.
    pub fn list_note(&self) -> &'static str {
        match self.list {
            Some(ListBy::Seat) => ", or a list by seat",
            Some(ListBy::Square) => ", or a list by square",
            Some(ListBy::SeatOr(_)) | None => "",
        }
    }
}

impl Domain {
    /// Describes the allowed values, in words that complete "KEY must be ..." in an error.
    pub fn describe(&self) -> String {
        match self {
            Self::Bool => "true or false".into(),
            Self::Integer(..) => self.describe_within_bounds("a whole number"),
            Self::Number(..) => self.describe_within_bounds("a number"),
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

    /// The lowest and the highest number that is allowed. Each is `None` if there is no such bound.
    pub fn bounds(&self) -> [Option<RuleValue>; 2] {
        match *self {
            Self::Integer(low, high) | Self::IntegerOrNone(low, high) => [
                (low != i64::MIN).then(|| low.into()),
                (high != i64::MAX).then(|| high.into()),
            ],
            Self::Number(low, high) => [low, high].map(|end| end.is_finite().then(|| end.into())),
            Self::Chance => [Some(0.into()), Some(1.into())],
            _ => [None, None],
        }
    }

    /// [`Self::bounds`] as floats.
    pub fn limits(&self) -> [Option<f64>; 2] {
        self.bounds().map(|end| end?.as_f64())
    }

    fn describe_within_bounds(&self, noun: &str) -> String {
        match self.bounds() {
            [Some(low), Some(high)] => format!("{noun} from {low} to {high}"),
            [Some(low), None] => format!("{noun} of at least {low}"),
            [None, Some(high)] => format!("{noun} of at most {high}"),
            [None, None] => noun.into(),
        }
    }
}
