//! The names that a game offers to its strategies.

pub(crate) struct Vocabulary {
    pub decisions: &'static [DecisionKind],
    pub features: &'static [FeatureKind],
}

pub(crate) struct DecisionKind {
    pub name: &'static str,
    /// In the order that breaks ties. A yes/no decision has [`YES_NO`].
    pub options: &'static [&'static str],
    /// Names for several options at once, as bit sets. `any` is always known.
    pub groups: &'static [(&'static str, u8)],
    /// What happens when no rule applies, in words.
    pub default: &'static str,
    pub meaning: &'static str,
}

pub(crate) const YES_NO: &[&str] = &["yes", "no"];
pub(crate) const YES: usize = 0;
pub(crate) const NO: usize = 1;

impl DecisionKind {
    pub const fn new(
        name: &'static str,
        options: &'static [&'static str],
        default: &'static str,
        meaning: &'static str,
    ) -> Self {
        Self { name, options, groups: &[], default, meaning }
    }

    pub fn is_yes_no(&self) -> bool {
        self.options == YES_NO
    }
}

pub(crate) struct FeatureKind {
    pub name: &'static str,
    pub kind: Type,
    pub scope: Scope,
    pub meaning: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    Truth,
}

/// Where a feature may be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// In any decision.
    Player,
    /// In a choice, where it describes each option in turn.
    Option,
    /// In a yes/no decision.
    YesNo,
}

/// Defines an enum of features and its table, `KINDS`, in the same order.
macro_rules! features {
    ($(#[$doc:meta])* $enum:ident { $($variant:ident $name:literal $kind:ident $scope:ident $meaning:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) enum $enum { $($variant),* }

        impl $enum {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub const KINDS: &[$crate::script::FeatureKind] = &[$($crate::script::FeatureKind {
                name: $name,
                kind: $crate::script::Type::$kind,
                scope: $crate::script::Scope::$scope,
                meaning: $meaning,
            }),*];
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
        Random "random" Number Player "uniform from 0 up to 1, anew for each decision, option and use in the file",
        Temper "temper" Number Player "uniform from 0 up to 1, and the same for one player throughout one game",
        WinChance "win_chance" Number Option "the share of play-outs won after this option; needs `[search]`",
        WinChanceYes "win_chance_yes" Number YesNo "the share of play-outs won after a yes; needs `[search]`",
        WinChanceNo "win_chance_no" Number YesNo "the share of play-outs won after a no; needs `[search]`",
    }
}
