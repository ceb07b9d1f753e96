//! What a strategy can read in each decision of a game file, and where each value comes from.

use super::decisions::{Decision, KeywordFeature, Options, feature_type};
use super::fields::{PLAYER, is_private, usual_kind};
use crate::error::{Error, Place, Result};
use crate::python::{Attribute, Module};
use crate::script::{DecisionKind, FeatureKind, NameScope, OPTION_NAME, Type, Vocabulary};

/// A keyword's meaning quotes at most this many characters of the game file.
const MAX_QUOTED_CHARACTERS: usize = 70;

/// Where the value of a feature comes from.
#[derive(Clone, PartialEq)]
pub(super) enum Reading {
    Keyword {
        name: String,
        is_function: bool,
    },
    /// The option itself, which is a number.
    Value,
    /// The index of the option's name, in the decision with this index.
    Name(usize),
    OfOption {
        name: String,
        is_property: bool,
    },
    OfPlayer {
        name: String,
        is_property: bool,
    },
}

impl Reading {
    pub fn depends_on_option(&self) -> bool {
        match self {
            Self::Keyword { is_function, .. } => *is_function,
            Self::Value | Self::Name(_) | Self::OfOption { .. } => true,
            Self::OfPlayer { .. } => false,
        }
    }

    /// Whether reading it runs code that may be slow, such as the game file's own.
    pub fn is_computed(&self) -> bool {
        match self {
            Self::Keyword { .. } | Self::Name(_) => true,
            Self::Value => false,
            Self::OfOption { is_property, .. } | Self::OfPlayer { is_property, .. } => *is_property,
        }
    }
}

/// The features that are found so far. The two lists are parallel.
#[derive(Default)]
struct Features {
    kinds: Vec<FeatureKind>,
    readings: Vec<Reading>,
}

/// The names that strategies can use, and the reading of each of its features. A game can be
/// played out from the middle only if it `hides_nothing`, or the play-outs would see what no player
/// can.
pub(super) fn vocabulary(
    module: &Module,
    decisions: &[Decision],
    of_player: &[Attribute],
    hides_nothing: bool,
) -> Result<(Vocabulary, Vec<Reading>)> {
    let mut features = Features::default();
    let mut kinds = Vec::new();
    for (index, decision) in decisions.iter().enumerate() {
        features.add_decision(module, decision)?;
        kinds.push(DecisionKind {
            has_name_feature: features.add_option_name(index, decision),
            ..decision.kind()
        });
    }
    features.add_player(module, of_player)?;
    let vocabulary = Vocabulary {
        has_playouts: hides_nothing,
        ..Vocabulary::new(kinds, features.kinds)
    };
    Ok((vocabulary, features.readings))
}

/// The features that a strategy can read in one decision, as indexes.
pub(super) fn features_in(vocabulary: &Vocabulary, decision: usize) -> Vec<usize> {
    let decision = &vocabulary.decisions[decision];
    let mut indexes = Vec::new();
    for (index, feature) in vocabulary.features.iter().enumerate() {
        if vocabulary.own_feature(&feature.name, decision) == Some(index) {
            indexes.push(index);
        }
    }
    indexes
}

impl Features {
    fn add_decision(&mut self, module: &Module, decision: &Decision) -> Result<()> {
        for keyword in &decision.keywords {
            check_name(&keyword.name, &keyword.place)?;
            let reading = Reading::Keyword {
                name: keyword.name.clone(),
                is_function: keyword.is_function,
            };
            self.add_to(
                decision,
                &keyword.name,
                keyword.kind,
                quote(keyword),
                reading,
            );
        }
        match &decision.options {
            Options::Numbers if decision.keyword("value").is_none() => {
                let meaning = "the number that the option is".into();
                self.add_to(decision, "value", Type::Number, meaning, Reading::Value);
            }
            Options::Objects { class, attributes } => {
                for (attribute, kind) in readable(module, class, attributes) {
                    let name = &attribute.name;
                    if decision.keyword(name).is_some() {
                        continue;
                    }
                    check_name(name, &attribute.place)?;
                    let reading = Reading::OfOption {
                        name: name.clone(),
                        is_property: attribute.is_property,
                    };
                    self.add_to(
                        decision,
                        name,
                        kind,
                        meaning_of(attribute, "option"),
                        reading,
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives a decision with named options the feature `option`, unless the file uses that name.
    /// Returns whether it did.
    fn add_option_name(&mut self, index: usize, decision: &Decision) -> bool {
        let mut known = self.kinds.iter();
        let is_taken =
            known.any(|kind| kind.name == OPTION_NAME && kind.only_in.contains(&decision.name));
        let Some(example) = decision.names.names.first().filter(|_| !is_taken) else {
            return false;
        };
        let meaning = format!("the option's name, to compare as in `{OPTION_NAME} == '{example}'`");
        let reading = Reading::Name(index);
        self.add_to(decision, OPTION_NAME, Type::Number, meaning, reading);
        true
    }

    /// Gives a decision a feature. Decisions that have the very same one share it.
    fn add_to(
        &mut self,
        decision: &Decision,
        name: &str,
        kind: Type,
        meaning: String,
        reading: Reading,
    ) {
        for (known, known_reading) in self.kinds.iter_mut().zip(&self.readings) {
            if *known_reading == reading && known.kind == kind && known.meaning == meaning {
                known.only_in.push(decision.name.clone());
                return;
            }
        }
        self.kinds.push(FeatureKind {
            name: name.into(),
            kind,
            scope: if reading.depends_on_option() {
                NameScope::Option
            } else {
                NameScope::Decision
            },
            only_in: vec![decision.name.clone()],
            meaning,
        });
        self.readings.push(reading);
    }

    /// Adds each of the player's numbers and truths as `NAME`, and then each as `my_NAME`.
    fn add_player(&mut self, module: &Module, attributes: &[Attribute]) -> Result<()> {
        let own = readable(module, PLAYER, attributes);
        for &(attribute, kind) in &own {
            check_name(&attribute.name, &attribute.place)?;
            self.add_of_player(
                attribute.name.clone(),
                attribute,
                kind,
                meaning_of(attribute, "player"),
            );
        }
        for &(attribute, kind) in &own {
            let name = format!("my_{}", attribute.name);
            if own.iter().all(|(other, _)| other.name != name) {
                let meaning = format!(
                    "the player's `{}`, even where the option or a keyword has that name",
                    attribute.name
                );
                self.add_of_player(name, attribute, kind, meaning);
            }
        }
        Ok(())
    }

    fn add_of_player(&mut self, name: String, attribute: &Attribute, kind: Type, meaning: String) {
        self.kinds.push(FeatureKind {
            name,
            kind,
            scope: NameScope::Player,
            only_in: Vec::new(),
            meaning,
        });
        self.readings.push(Reading::OfPlayer {
            name: attribute.name.clone(),
            is_property: attribute.is_property,
        });
    }
}

/// The public fields and properties of a class that are numbers or truths.
fn readable<'a>(
    module: &Module,
    class: &str,
    attributes: &'a [Attribute],
) -> Vec<(&'a Attribute, Type)> {
    let outline = module.dataclass(class);
    let mut found = Vec::new();
    for attribute in attributes {
        if !is_private(&attribute.name)
            && let Some(kind) = feature_type(usual_kind(attribute, outline.as_ref()))
        {
            found.push((attribute, kind));
        }
    }
    found
}

fn meaning_of(attribute: &Attribute, owner: &str) -> String {
    let meaning = attribute.meaning.clone();
    meaning.unwrap_or_else(|| format!("the {owner}'s `{}`", attribute.name))
}

/// A keyword's meaning, which is the game file's own text for it.
fn quote(keyword: &KeywordFeature) -> String {
    let Place { source, span } = &keyword.place;
    let words: Vec<&str> = source.text[span.clone()].split_whitespace().collect();
    let mut text = words.join(" ");
    if let Some((end, _)) = text.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        text.replace_range(end.., "...");
    }
    format!("the game file's `{text}`")
}

/// A file's features may hide those of every game, except the one that the bundled strategy reads.
fn check_name(name: &str, place: &Place) -> Result<()> {
    if name != "random" {
        return Ok(());
    }
    Err(
        Error::input("a feature `random` would hide the number by which `random` players choose")
            .at(place)
            .help("give it another name"),
    )
}
