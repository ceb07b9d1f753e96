//! The names that a game offers to its strategies.

use super::options::{MOST_OPTIONS, OptionSet};
use crate::error::{Error, Result};
use crate::text::strings;

pub(crate) struct Vocabulary {
    pub decisions: Vec<DecisionKind>,
    /// The game's own features.
    pub features: Vec<FeatureKind>,
    /// The features of every game, in the order of [`Common`].
    pub common: Vec<FeatureKind>,
}

impl Vocabulary {
    pub fn new(decisions: Vec<DecisionKind>, features: Vec<FeatureKind>) -> Self {
        Self {
            decisions,
            features,
            common: Common::kinds(),
        }
    }

    /// The game's own features, and then those of every game.
    pub fn all_features(&self) -> impl Iterator<Item = &FeatureKind> {
        self.features.iter().chain(&self.common)
    }

    /// Refuses a decision with more options than the engines can tell apart.
    pub fn check(&self) -> Result<()> {
        for DecisionKind { name, options, .. } in &self.decisions {
            let count = options.len();
            if count > MOST_OPTIONS {
                return Err(Error::input(format!(
                    "`{name}` has {count} options, and the limit is {MOST_OPTIONS}"
                )));
            }
        }
        Ok(())
    }
}

pub(crate) struct DecisionKind {
    pub name: String,
    /// In the order that breaks ties. A yes/no decision has [`YES_NO`].
    pub options: Vec<String>,
    /// Names for several options at once. The group `any` is always known, and is not listed here.
    pub groups: Vec<(String, OptionSet)>,
    /// What happens when no rule applies, in words.
    pub default: String,
    pub meaning: String,
}

pub(crate) const YES_NO: &[&str] = &["yes", "no"];
pub(crate) const YES: usize = 0;
pub(crate) const NO: usize = 1;

impl DecisionKind {
    pub fn new(name: &str, options: &[&str], default: &str, meaning: &str) -> Self {
        let options = strings(options);
        Self {
            name: name.into(),
            options,
            groups: Vec::new(),
            default: default.into(),
            meaning: meaning.into(),
        }
    }

    pub fn with_group(mut self, name: &str, options: &[usize]) -> Self {
        self.groups
            .push((name.into(), options.iter().copied().collect()));
        self
    }

    pub fn is_yes_no(&self) -> bool {
        self.options == YES_NO
    }

    /// The index of the option called `name`, which must be among the `offered`.
    pub fn find_offered(&self, offered: &OptionSet, name: &str) -> Result<usize> {
        offered
            .iter()
            .find(|&option| self.options[option] == name)
            .ok_or_else(|| {
                let error = Error::input(format!("`{name}` is not offered for `{}`", self.name));
                error.suggest(name, offered.iter().map(|option| &self.options[option]))
            })
    }
}

pub(crate) struct FeatureKind {
    pub name: String,
    pub kind: Type,
    pub scope: NameScope,
    pub meaning: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    Truth,
}

/// Where a feature may be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NameScope {
    /// In any decision.
    Player,
    /// In a choice, where it describes each option in turn.
    Option,
    /// In a yes/no decision.
    YesNo,
}

/// Defines an enum of features and its table, `kinds`, in the same order.
macro_rules! features {
    ($(#[$doc:meta])* $enum:ident { $($variant:ident $name:literal $kind:ident $scope:ident $meaning:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) enum $enum { $($variant),* }

        impl $enum {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn kinds() -> Vec<$crate::script::FeatureKind> {
                vec![$($crate::script::FeatureKind {
                    name: $name.into(),
                    kind: $crate::script::Type::$kind,
                    scope: $crate::script::NameScope::$scope,
                    meaning: $meaning.into(),
                }),*]
            }
        }
    };
}
pub(crate) use features;

features! {
    /// The features of every game.
    Common {
        Seat "seat" Number Player "the player's seat, from 1",
        Round "round" Number Player "the round being played, from 1",
        Players "players" Number Player "how many players the game began with",
        Random "random" Number Player "uniform from 0 up to 1, anew for each decision, option \
            and use in the file",
        Temper "temper" Number Player "uniform from 0 up to 1, and the same for one player \
            throughout one game",
        WinChance "win_chance" Number Option "the share of play-outs won after this option; \
            needs `[search]`",
        WinChanceYes "win_chance_yes" Number YesNo "the share of play-outs won after a yes; \
            needs `[search]`",
        WinChanceNo "win_chance_no" Number YesNo "the share of play-outs won after a no; needs \
            `[search]`",
    }
}
