//! A game file's decisions, with their named options and keywords, from what the compiler noted at
//! each `ask` and `choose`.

use std::collections::{BTreeMap, HashMap};

use super::fields::{is_private, without_none};
use super::names::strategy_word;
use crate::error::{Error, Place, Result};
use crate::python::{Attribute, Kind, Note};
use crate::script::{DecisionKind, Type, YES_NO};

/// The name of the option `None`.
const PASS: &str = "pass";

pub(super) struct Decision {
    /// Its name in strategy files.
    pub name: String,
    /// The words by which the game file puts it.
    pub spellings: Vec<String>,
    pub options: Options,
    pub keywords: Vec<KeywordFeature>,
    pub names: OptionNames,
    /// Where the file first puts it.
    place: Place,
}

/// What a decision offers, apart from `None`.
pub(super) enum Options {
    YesNo,
    /// The list holds nothing but `None`.
    Nothing,
    Numbers,
    Words,
    Members {
        class: String,
    },
    Objects {
        class: String,
        attributes: Vec<Attribute>,
    },
    /// Tuples, lists and the like, which have no names or features of their own.
    Others {
        description: String,
    },
}

pub(super) struct KeywordFeature {
    pub name: String,
    pub kind: Type,
    /// Whether it is a function of the option, wherever or only somewhere that it is given.
    pub is_function: bool,
    /// Where the file first gives it.
    pub place: Place,
}

/// The names by which a strategy can speak of the options of a choice.
#[derive(Default)]
pub(super) struct OptionNames {
    pub names: Vec<String>,
    /// For each name, the game file's words that have it.
    pub spellings: Vec<Vec<String>>,
    /// The index of `pass`, if `None` can be offered.
    pub pass: Option<usize>,
    by_spelling: HashMap<String, usize>,
    by_name: HashMap<String, usize>,
}

impl OptionNames {
    /// The index of the name of an option that the game file spells `word`.
    pub fn of_word(&self, word: &str) -> usize {
        self.by_spelling
            .get(word)
            .copied()
            .unwrap_or(self.unnamed())
    }

    /// The index that stands for no name.
    pub fn unnamed(&self) -> usize {
        self.names.len()
    }

    /// Adds the names that a word or an enum's member of this kind can give.
    fn add_all(&mut self, kind: &Kind) {
        match without_none(kind) {
            Kind::Word(words) => words.iter().for_each(|word| self.add(word)),
            Kind::Enum(outline) => outline
                .members
                .iter()
                .for_each(|(member, _)| self.add(member)),
            _ => {}
        }
    }

    fn add(&mut self, word: &str) {
        let mut name = strategy_word(word);
        // In a strategy, `any` always means every option.
        if name == "any" {
            name.push('_');
        }
        let index = self.index_of(&name);
        if self.by_spelling.insert(word.into(), index).is_none() {
            self.spellings[index].push(word.into());
        }
    }

    /// The index of `name`, which is added if it is new.
    fn index_of(&mut self, name: &str) -> usize {
        *self.by_name.entry(name.into()).or_insert_with(|| {
            self.names.push(name.into());
            self.spellings.push(Vec::new());
            self.names.len() - 1
        })
    }
}

/// The decisions that the notes tell of, in the order of their names.
pub(super) fn read_decisions(notes: &[Note]) -> Result<Vec<Decision>> {
    let mut decisions: BTreeMap<String, Decision> = BTreeMap::new();
    for note in notes {
        // `support/_players.py` notes a decision's name, its player and, for a choice, an option.
        let ([Kind::Word(words), _, option @ ..], Some(place)) = (&note.values[..], &note.place)
        else {
            continue;
        };
        for word in words {
            let mut decision = Decision::new(word, option.first(), note, place)?;
            if let Some(known) = decisions.remove(&decision.name) {
                decision = known.joined_with(decision)?;
            }
            if let Some(option) = option.first() {
                decision.add_names(option);
            }
            decisions.insert(decision.name.clone(), decision);
        }
    }
    Ok(decisions.into_values().collect())
}

impl Decision {
    fn new(word: &str, option: Option<&Kind>, note: &Note, place: &Place) -> Result<Self> {
        let options = option.map_or(Options::YesNo, Options::of);
        let mut keywords = Vec::new();
        for keyword in &note.keywords {
            let name = &keyword.name;
            if keyword.is_function && option.is_none() {
                return Err(Error::input(format!(
                    "`{name}` is a function of an option, but `ask` has no options"
                ))
                .at(&keyword.place)
                .help(
                    "give the value itself; it is still worked out only if a strategy reads it",
                ));
            }
            let Some(kind) = feature_type(without_none(&keyword.kind)) else {
                let message = format!(
                    "the feature `{name}` must be a number or a truth, but it is {}",
                    describe(&keyword.kind)
                );
                return Err(Error::input(message).at(&keyword.place).help(
                    "strategies read only numbers and truths, so give one such as `len(hand)` or \
                     `suit == \"hearts\"`",
                ));
            };
            keywords.push(KeywordFeature {
                name: name.clone(),
                kind,
                is_function: keyword.is_function,
                place: keyword.place.clone(),
            });
        }
        Ok(Self {
            name: strategy_word(word),
            spellings: vec![word.into()],
            options,
            keywords,
            names: OptionNames::default(),
            place: place.clone(),
        })
    }

    /// Takes in another place that puts the same decision, which must put it in the same way.
    fn joined_with(mut self, other: Self) -> Result<Self> {
        let name = &self.name;
        let rename = "if they are different decisions, give them different names";
        if !self.options.goes_with(&other.options) {
            let message = format!("`{name}` must have the same type of option wherever it is put");
            return Err(Error::input(message)
                .at(&other.place)
                .label(format!("here it offers {}", other.options.describe()))
                .also_at(
                    &self.place,
                    format!("here it offers {}", self.options.describe()),
                )
                .help(rename));
        }
        for (with, without) in [(&self, &other), (&other, &self)] {
            let mut keywords = with.keywords.iter();
            if let Some(lone) = keywords.find(|keyword| without.keyword(&keyword.name).is_none()) {
                let message = format!("`{name}` must have the same keywords wherever it is put");
                return Err(Error::input(message)
                    .at(&without.place)
                    .label(format!("`{}` is missing here", lone.name))
                    .also_at(&lone.place, "it is given here")
                    .help(format!("add `{}=...`; {rename}", lone.name)));
            }
        }
        for own in &mut self.keywords {
            if let Some(theirs) = other.keyword(&own.name) {
                own.is_function |= theirs.is_function;
                if theirs.kind == Type::Number {
                    own.kind = Type::Number;
                }
            }
        }
        if matches!(self.options, Options::Nothing) {
            self.options = other.options;
        }
        if !self.spellings.contains(&other.spellings[0]) {
            self.spellings.extend(other.spellings);
        }
        Ok(self)
    }

    fn add_names(&mut self, option: &Kind) {
        match without_none(option) {
            Kind::Object { attributes, .. } => {
                if let Some(name) = name_attribute(attributes) {
                    self.names.add_all(&name.kind);
                }
            }
            kind => self.names.add_all(kind),
        }
        if matches!(option, Kind::None | Kind::Optional(_)) {
            self.names.pass = Some(self.names.index_of(PASS));
        }
    }

    pub fn keyword(&self, name: &str) -> Option<&KeywordFeature> {
        self.keywords.iter().find(|keyword| keyword.name == name)
    }

    pub fn is_yes_no(&self) -> bool {
        matches!(self.options, Options::YesNo)
    }

    /// The decision as strategy files know it.
    pub fn kind(&self) -> DecisionKind {
        let line = line_of(&self.place);
        if self.is_yes_no() {
            let meaning = format!("yes or no, asked on line {line}");
            return DecisionKind::new(&self.name, YES_NO, "yes", &meaning);
        }
        let meaning = format!(
            "a choice among {}, offered on line {line}",
            self.options.describe()
        );
        DecisionKind {
            options: self.names.names.clone(),
            is_open: true,
            ..DecisionKind::new(&self.name, &[], "the first option", &meaning)
        }
    }
}

impl Options {
    fn of(kind: &Kind) -> Self {
        match kind {
            Kind::Optional(inner) => Self::of(inner),
            Kind::None => Self::Nothing,
            Kind::Truth | Kind::Whole | Kind::Float => Self::Numbers,
            Kind::Word(_) => Self::Words,
            Kind::Enum(outline) => Self::Members {
                class: outline.class.clone(),
            },
            Kind::Object { class, attributes } => {
                let mut attributes = attributes.clone();
                attributes.retain(|attribute| !is_private(&attribute.name));
                Self::Objects {
                    class: class.clone(),
                    attributes,
                }
            }
            Kind::Other(description) => Self::Others {
                description: description.clone(),
            },
        }
    }

    fn goes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::YesNo, Self::YesNo) => true,
            (Self::YesNo, _) | (_, Self::YesNo) => false,
            (Self::Nothing, _) | (_, Self::Nothing) => true,
            (Self::Numbers, Self::Numbers)
            | (Self::Words, Self::Words)
            | (Self::Others { .. }, Self::Others { .. }) => true,
            (Self::Members { class }, Self::Members { class: other })
            | (Self::Objects { class, .. }, Self::Objects { class: other, .. }) => class == other,
            _ => false,
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::YesNo => "a yes or a no".into(),
            Self::Nothing => "passes".into(),
            Self::Numbers => "numbers".into(),
            Self::Words => "words".into(),
            Self::Members { class } => format!("members of `{class}`"),
            Self::Objects { class, .. } => format!("`{class}` objects"),
            Self::Others { description } => format!("options that are each {description}"),
        }
    }
}

/// The attribute `name` of an object, if it is a word or an enum's member.
pub(super) fn name_attribute(attributes: &[Attribute]) -> Option<&Attribute> {
    let name = attributes
        .iter()
        .find(|attribute| attribute.name == "name")?;
    matches!(without_none(&name.kind), Kind::Word(_) | Kind::Enum(_)).then_some(name)
}

/// The type that a value of this kind has in a strategy, if a strategy can read it.
pub(super) fn feature_type(kind: &Kind) -> Option<Type> {
    match kind {
        Kind::Whole | Kind::Float => Some(Type::Number),
        Kind::Truth => Some(Type::Truth),
        _ => None,
    }
}

fn describe(kind: &Kind) -> String {
    match kind {
        Kind::None => "None".into(),
        Kind::Truth => "a truth".into(),
        Kind::Whole | Kind::Float => "a number".into(),
        Kind::Word(_) => "a word".into(),
        Kind::Enum(outline) => format!("a member of `{}`", outline.class),
        Kind::Object { class, .. } => format!("a `{class}`"),
        Kind::Optional(inner) => describe(inner),
        Kind::Other(description) => description.clone(),
    }
}

fn line_of(place: &Place) -> usize {
    place.source.text[..place.span.start].matches('\n').count() + 1
}
