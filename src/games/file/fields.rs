//! The fields of a game file's `Player`, and which of them are facts.

use std::collections::HashMap;

use super::names::check_fact_name;
use crate::error::{Error, Place, Result};
use crate::python::{Attribute, ClassOutline, Kind, Module};
use crate::stats::Wide;

pub(super) const PLAYER: &str = "Player";
/// The field that is filled in with the player's seat.
pub(super) const SEAT: &str = "seat";

pub(super) struct Field {
    pub name: String,
    pub meaning: String,
    pub holds: Holds,
    pub place: Place,
}

pub(super) enum Holds {
    Number(Wide),
    Truth,
    Word(Labels),
    Member(Labels),
    /// Anything else, such as a list. It is no fact, and only a person at the table sees it.
    Other,
}

/// The words that a field can be, by the numbers that rows hold.
pub(super) struct Labels {
    pub words: Vec<String>,
    /// The number of `None`, which comes last, if the field can be that.
    pub none: Option<usize>,
    numbers: HashMap<String, usize>,
}

impl Labels {
    fn new(mut words: Vec<String>, can_be_none: bool) -> Self {
        let numbers: HashMap<String, usize> = words.iter().cloned().zip(0..).collect();
        let none = can_be_none.then_some(words.len());
        if can_be_none {
            let is_taken = numbers.contains_key("none");
            words.push(if is_taken { "(none)" } else { "none" }.into());
        }
        Self {
            words,
            none,
            numbers,
        }
    }

    pub fn number_of(&self, word: &str) -> Option<usize> {
        self.numbers.get(word).copied()
    }

    /// The words without the one for `None`.
    pub fn real_words(&self) -> &[String] {
        &self.words[..self.none.unwrap_or(self.words.len())]
    }
}

impl Field {
    pub fn is_private(&self) -> bool {
        is_private(&self.name)
    }

    /// Whether rows hold it. Every game has the fact `seat` already.
    pub fn is_fact(&self) -> bool {
        !self.is_private() && self.name != SEAT && !matches!(self.holds, Holds::Other)
    }

    /// The name of the metric that compares the members of an enum.
    pub fn gap_name(&self) -> String {
        format!("{}_gap", self.name)
    }
}

pub(super) fn is_private(name: &str) -> bool {
    name.starts_with('_')
}

/// Checks `class Player` as it is written. `said_nothing_is_hidden` is where the file has
/// `hidden=False`.
pub(super) fn player_class(
    module: &Module,
    said_nothing_is_hidden: Option<&Place>,
) -> Result<ClassOutline> {
    let Some(class) = module.dataclass(PLAYER) else {
        let message = format!("`{}` has no dataclass `Player`", module.source().name);
        return Err(Error::input(message).help(
            "write `@dataclass` and `class Player:`, with a line such as `score: int = 0` for \
             each thing that a player has",
        ));
    };
    for field in &class.fields {
        let name = &field.name;
        if !field.has_default {
            let message = format!("`{name}` needs a default, since every player starts with it");
            return Err(Error::input(message).at(&field.place).help(
                "write one as in `score: int = 0` or \
                 `hand: list[int] = field(default_factory=list)`",
            ));
        }
        if name == SEAT && !matches!(field.kind, Kind::Whole) {
            return Err(
                Error::input("`seat` is filled in with a whole number, from 1")
                    .at(&field.place)
                    .help("write `seat: int = 0`, or give the field another name"),
            );
        }
        if let Some(said) = said_nothing_is_hidden.filter(|_| is_private(name)) {
            return Err(Error::input(format!(
                "the game says that nothing is hidden, but `{name}` is private"
            ))
            .at(said)
            .also_at(&field.place, "a name that starts with `_` is private")
            .help("remove `hidden=False`, or the `_` if every player can see this field"));
        }
    }
    Ok(class)
}

/// The type of an attribute as features and facts see it. The compiler cannot tell that a value is
/// no longer `None`, so only a field's annotation makes a number optional.
pub(super) fn usual_kind<'a>(attribute: &'a Attribute, class: Option<&ClassOutline>) -> &'a Kind {
    let mut fields = class.into_iter().flat_map(|class| &class.fields);
    let is_said_optional =
        fields.any(|field| field.name == attribute.name && matches!(field.kind, Kind::Optional(_)));
    if is_said_optional {
        &attribute.kind
    } else {
        without_none(&attribute.kind)
    }
}

pub(super) fn without_none(kind: &Kind) -> &Kind {
    match kind {
        Kind::Optional(inner) => inner,
        kind => kind,
    }
}

/// The fields among the `attributes` that the compiler found on a player.
pub(super) fn read_fields(attributes: &[Attribute], class: &ClassOutline) -> Result<Vec<Field>> {
    let mut fields = Vec::new();
    for attribute in attributes.iter().filter(|attribute| !attribute.is_property) {
        let name = &attribute.name;
        let meaning = attribute.meaning.clone();
        fields.push(Field {
            name: name.clone(),
            meaning: meaning.unwrap_or_else(|| format!("a player's `{name}` at the end")),
            holds: what_it_holds(attribute, class)?,
            place: attribute.place.clone(),
        });
    }
    for field in fields.iter().filter(|field| field.is_fact()) {
        check_fact_name(&field.name, &field.place)?;
        let is_its_gap = |other: &&Field| other.is_fact() && other.name == field.gap_name();
        if let (Holds::Member(_), Some(other)) = (&field.holds, fields.iter().find(is_its_gap)) {
            return Err(
                Error::input(format!("this would hide the metric `{}`", other.name))
                    .at(&other.place)
                    .also_at(&field.place, "that metric compares the win rates of these")
                    .help("give it another name"),
            );
        }
    }
    Ok(fields)
}

fn what_it_holds(attribute: &Attribute, class: &ClassOutline) -> Result<Holds> {
    let can_be_none = matches!(attribute.kind, Kind::Optional(_));
    Ok(
        match (
            usual_kind(attribute, Some(class)),
            without_none(&attribute.kind),
        ) {
            (Kind::Whole, _) => Holds::Number(Wide::Whole),
            (Kind::Float, _) => Holds::Number(Wide::Float),
            (Kind::Truth, _) => Holds::Truth,
            (_, Kind::Word(words)) => Holds::Word(Labels::new(words.clone(), can_be_none)),
            (_, Kind::Enum(outline)) => {
                let mut words = Vec::new();
                for (member, _) in &outline.members {
                    let word = member.to_lowercase();
                    if words.contains(&word) {
                        let message = format!(
                            "two members of `{}` are both `{word}` in lower case",
                            outline.class
                        );
                        let error = Error::input(message).at(&attribute.place);
                        return Err(error.help("results name them so; give one another name"));
                    }
                    words.push(word);
                }
                Holds::Member(Labels::new(words, can_be_none))
            }
            _ => Holds::Other,
        },
    )
}
