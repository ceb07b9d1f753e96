//! What a name in an expression stands for.

use super::lexer::{KEY_PREFIX, is_name};
use super::{
    Common, DecisionKind, Expr, FeatureKind, Input, NameScope, OPTION_NAME, Param, Type, Vocabulary,
};
use crate::error::{Error, Result};

pub(super) const FUNCTIONS: [&str; 4] = ["min", "max", "abs", "if"];
pub(super) const KEYWORDS: [&str; 9] = [
    "true", "false", "and", "or", "not", "if", "with", "highest", "lowest",
];

/// A key of the game, with its type if it holds a number or a truth.
pub(crate) type KeyKind<'a> = (&'a str, Option<Type>);

/// Where the names of an expression come from.
pub(super) trait Lookup {
    fn look_up(&mut self, name: &str) -> Result<(Expr, Type)>;

    /// Whether any name is a word, so that quotes have a meaning.
    fn has_words(&self) -> bool {
        false
    }

    /// If `name` is a word: those that it can be.
    fn words(&self, _name: &str) -> Option<&[String]> {
        None
    }
}

impl Lookup for (&mut Names<'_>, &DecisionKind) {
    fn look_up(&mut self, name: &str) -> Result<(Expr, Type)> {
        self.0.look_up(name, self.1)
    }

    fn has_words(&self) -> bool {
        self.1.has_name_feature
    }

    fn words(&self, name: &str) -> Option<&[String]> {
        let is_hidden = self.0.params.iter().any(|param| param.name == name);
        (name == OPTION_NAME && self.has_words() && !is_hidden).then_some(&self.1.options)
    }
}

/// The names that one strategy file may use.
pub(super) struct Names<'a> {
    vocabulary: &'a Vocabulary,
    keys: &'a [KeyKind<'a>],
    params: &'a [Param],
    may_search: bool,
    uses_of_random: u32,
}

impl<'a> Names<'a> {
    pub fn new(
        vocabulary: &'a Vocabulary,
        keys: &'a [KeyKind<'a>],
        params: &'a [Param],
        may_search: bool,
    ) -> Self {
        Self {
            vocabulary,
            keys,
            params,
            may_search,
            uses_of_random: 0,
        }
    }

    fn look_up(&mut self, name: &str, decision: &DecisionKind) -> Result<(Expr, Type)> {
        if let Some(index) = self.params.iter().position(|param| param.name == name) {
            return Ok((Expr::Param(index), self.params[index].kind));
        }
        if let Some(key) = name.strip_prefix(KEY_PREFIX) {
            return self.key(key);
        }
        let Some((feature, input)) = self.vocabulary.input(name, decision) else {
            self.vocabulary.check_not_elsewhere(name, decision)?;
            return Err(self.unknown(name, decision));
        };
        check_scope(feature, decision)?;
        let input = match input {
            Input::Common(Common::Random) => {
                self.uses_of_random += 1;
                Input::Random(self.uses_of_random - 1)
            }
            Input::Common(Common::Temper) => Input::Temper,
            Input::Common(Common::WinChance | Common::WinChanceYes | Common::WinChanceNo)
                if !self.may_search =>
            {
                return Err(Error::input(format!(
                    "`{name}` needs play-outs, but the file has no `[search]`"
                ))
                .help(
                    "add `[search]` with `playouts = 100` and `base = \"NAME\"`, the strategy \
                     that plays them",
                ));
            }
            input => input,
        };
        Ok((Expr::Read(input), feature.kind))
    }

    fn key(&self, name: &str) -> Result<(Expr, Type)> {
        match self.keys.iter().find(|(key, _)| *key == name) {
            Some(&(key, Some(kind))) => Ok((Expr::Key(key.into()), kind)),
            Some(_) => Err(Error::input(format!(
                "`{name}` is not a number, true or false, so no strategy can read it"
            ))),
            None => {
                let readable = self.keys.iter().filter(|(_, kind)| kind.is_some());
                let names = readable.map(|(key, _)| format!("{KEY_PREFIX}{key}"));
                Err(Error::input(format!("the game has no key `{name}`"))
                    .suggest(&format!("{KEY_PREFIX}{name}"), names))
            }
        }
    }

    fn unknown(&self, name: &str, decision: &DecisionKind) -> Error {
        let error = Error::input(format!("`{name}` is not a feature or a parameter"));
        match name.to_lowercase().as_str() {
            "yes" | "always" => error.help("write `true`"),
            "no" | "never" => error.help("write `false`"),
            _ if self.key(name).is_ok() => {
                error.help(format!("for the rule's value, write `{KEY_PREFIX}{name}`"))
            }
            _ if FUNCTIONS.contains(&name) => {
                error.help(format!("`{name}` is a function: write `{name}(...)`"))
            }
            _ => {
                let params = self.params.iter().map(|param| param.name.as_str());
                let features = self
                    .vocabulary
                    .all_features()
                    .map(|feature| feature.name.as_str())
                    .filter(|name| self.vocabulary.input(name, decision).is_some());
                error.suggest(name, params.chain(features).chain(["true", "false"]))
            }
        }
    }
}

fn check_scope(feature: &FeatureKind, decision: &DecisionKind) -> Result<()> {
    let name = &feature.name;
    let here = &decision.name;
    let (error, other) = match (feature.scope, decision.is_yes_no()) {
        (NameScope::Option, true) => (
            Error::input(format!(
                "`{name}` describes an option, but `{here}` is a yes/no decision"
            )),
            "compare `win_chance_yes` with `win_chance_no`",
        ),
        (NameScope::YesNo, false) => (
            Error::input(format!(
                "`{name}` is for yes/no decisions, but `{here}` is a choice"
            )),
            "rank the options by `win_chance`",
        ),
        _ => return Ok(()),
    };
    Err(if name.starts_with("win_chance") {
        error.help(other)
    } else {
        error
    })
}

/// Checks that expressions could read a parameter of this name. It may be a feature's name, and
/// then hides the feature, so that a new feature breaks no strategy.
pub(crate) fn check_param_name(name: &str) -> Result<()> {
    if !is_name(name) {
        let error = Error::input(format!("`{name}` cannot name a parameter"));
        Err(error.help("use letters, digits and `_`, and start with a letter"))
    } else if KEYWORDS.contains(&name) || FUNCTIONS.contains(&name) {
        let error = Error::input(format!("`{name}` is a word of the strategy language"));
        Err(error.help("give the parameter another name"))
    } else {
        Ok(())
    }
}

impl Vocabulary {
    /// The feature that `name` means in `decision`. The game's own features hide those of every
    /// game.
    fn input(&self, name: &str, decision: &DecisionKind) -> Option<(&FeatureKind, Input)> {
        if let Some(index) = self.own_feature(name, decision) {
            return Some((&self.features[index], Input::Feature(index)));
        }
        let index = self.common.iter().position(|common| common.name == name)?;
        Some((&self.common[index], Input::Common(Common::ALL[index])))
    }
}
