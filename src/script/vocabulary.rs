//! The names that a game offers to its strategies.

use super::options::{MOST_OPTIONS, OptionSet};
use crate::error::{Error, Result};
use crate::text::{listed_names, strings};

pub(crate) struct Vocabulary {
    pub decisions: Vec<DecisionKind>,
    /// The game's own features.
    pub features: Vec<FeatureKind>,
    /// The features of every game, in the order of [`Common`].
    pub common: Vec<FeatureKind>,
    /// Whether the game can be played out from the middle, which the chances to win need.
    pub has_playouts: bool,
}

impl Vocabulary {
    pub fn new(decisions: Vec<DecisionKind>, features: Vec<FeatureKind>) -> Self {
        Self {
            decisions,
            features,
            common: Common::kinds(),
            has_playouts: true,
        }
    }

    /// The game's own features, and then those of every game that a strategy can read here.
    pub fn all_features(&self) -> impl Iterator<Item = &FeatureKind> {
        let common = self.common.iter().filter(|common| {
            let mut own = self.features.iter();
            let is_hidden = own.any(|own| own.name == common.name && own.only_in.is_empty());
            let needs_playouts = common.name.starts_with("win_chance");
            !is_hidden && (self.has_playouts || !needs_playouts)
        });
        self.features.iter().chain(common)
    }

    /// The index of the game's own feature that `name` means in `decision`. A feature that lists
    /// the decision hides one of the same name that every decision has.
    pub fn own_feature(&self, name: &str, decision: &DecisionKind) -> Option<usize> {
        let mut of_every_decision = None;
        for (index, feature) in self.features.iter().enumerate() {
            if feature.name != name {
                continue;
            }
            if feature.only_in.contains(&decision.name) {
                return Some(index);
            }
            if feature.only_in.is_empty() {
                of_every_decision = Some(index);
            }
        }
        of_every_decision
    }

    /// For a name that `decision` does not have: fails if it is a feature of other decisions.
    pub fn check_not_elsewhere(&self, name: &str, decision: &DecisionKind) -> Result<()> {
        let namesakes = self.features.iter().filter(|feature| feature.name == name);
        let owners: Vec<&String> = namesakes.flat_map(|feature| &feature.only_in).collect();
        if owners.is_empty() {
            return Ok(());
        }
        let here = &decision.name;
        let message = format!(
            "`{name}` is a feature of {}, but not of `{here}`",
            listed_names(owners, "and")
        );
        Err(Error::input(message).help(format!(
            "to read it here, pass `{name}=...` wherever the game file puts `{here}`"
        )))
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
    /// Whether the game lists the options anew each time, as a game file's `choose` does. An
    /// offered option is then known by its position in that list, which also breaks ties. Several
    /// may have the same name among `options`, and one without a name has the index
    /// `options.len()`.
    pub is_open: bool,
    /// Whether the feature [`OPTION_NAME`] gives the index of an option's name here.
    pub has_name_feature: bool,
    /// What happens when no rule applies, in words.
    pub default: String,
    pub meaning: String,
}

/// The feature that holds the name of an option, as in `option == 'mill'`.
pub(crate) const OPTION_NAME: &str = "option";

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
            is_open: false,
            has_name_feature: false,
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
        !self.is_open && self.options == YES_NO
    }

    /// The names that the group `any` stands for.
    pub fn any(&self) -> OptionSet {
        (0..self.options.len() + usize::from(self.is_open)).collect()
    }

    /// A different label for each option of an open choice, given the index of each one's name. It
    /// is the name, followed by `#` and the option's position if it is shared or missing.
    pub fn labels(&self, names: &[usize]) -> Vec<String> {
        let mut uses = vec![0; self.options.len() + 1];
        for &name in names {
            uses[name] += 1;
        }
        let mut labels = Vec::new();
        for (position, &name) in (1..).zip(names) {
            labels.push(match self.options.get(name) {
                Some(word) if uses[name] == 1 => word.clone(),
                Some(word) => format!("{word}#{position}"),
                None => format!("#{position}"),
            });
        }
        labels
    }

    /// The position of `name` among the labels of the offered options.
    pub fn find_label(&self, labels: &[impl AsRef<str>], name: &str) -> Result<usize> {
        let position = labels.iter().position(|label| label.as_ref() == name);
        position.ok_or_else(|| self.not_offered(name).suggest(name, labels))
    }

    fn not_offered(&self, name: &str) -> Error {
        Error::input(format!("`{name}` is not offered for `{}`", self.name))
    }

    /// The index of the option called `name`, which must be among the `offered`.
    pub fn find_offered(&self, offered: &OptionSet, name: &str) -> Result<usize> {
        offered
            .iter()
            .find(|&option| self.options[option] == name)
            .ok_or_else(|| {
                let names = offered.iter().map(|option| &self.options[option]);
                self.not_offered(name).suggest(name, names)
            })
    }
}

pub(crate) struct FeatureKind {
    pub name: String,
    pub kind: Type,
    pub scope: NameScope,
    /// The names of the decisions that have the feature. If it is empty, `scope` alone says which.
    pub only_in: Vec<String>,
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
    /// In the decisions that the feature lists. It describes the decision, and not an option.
    #[cfg_attr(
        not(feature = "python"),
        expect(dead_code, reason = "only game files have it")
    )]
    Decision,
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
                    only_in: Vec::new(),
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
