//! A check is a goal that we set for a game, with the words to ask about it and to report on it.

use super::lab::Lab;
use super::played::{Needs, Played};
use super::quantity::NamedQuantity;
use crate::error::Result;
use crate::present::CommandLine;
use crate::scenario::{Goal, Scenario};

pub(crate) struct Check {
    /// The check's name in JSON, such as `seats`.
    pub topic: &'static str,
    /// The question, worded so that "yes" means a fault.
    pub question: &'static str,
    /// The clause that starts a finding, such as `The seats are not equal`.
    pub fault: &'static str,
    pub area: Area,
    pub quantity: NamedQuantity,
    /// Makes the goal from the quantity's metric and the bar: `Goal::at_most` or `Goal::at_least`.
    pub goal: fn(&str, f64) -> Goal,
    /// Gives the bar for these players, or `None` if the question does not arise for them.
    pub bar: fn(&Played) -> Option<f64>,
    /// States the figures in a clause that can follow "among casual players,".
    pub words: fn(&Played) -> String,
    pub needs: Needs,
    /// Gives the table that the figure is read from. That is the players' own table, unless the
    /// check needs further games. It returns `None` if the rules do not allow those games.
    pub experiment: fn(&Lab, &Played) -> Result<Option<Played>>,
    /// Gives the command that reproduces the figure, from its table and the user's scenario.
    pub command: fn(&Played, &Scenario) -> CommandLine,
    pub excuse: Option<Excuse>,
}

/// Each area is one line of the verdict at the top of the page.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Area {
    Seats,
    SetUp,
    Length,
    Danger,
    Skill,
}

/// Another way to play that the rules allow. If players who play that way meet the goal, a missed
/// goal is the players' own choice and not a fault of the rules.
pub(crate) struct Excuse {
    /// Names those players, such as `players who wait for the best odds`.
    pub players: &'static str,
    /// Changes a table so that everyone plays that way. It returns `None` if that is impossible.
    pub table: fn(&Scenario) -> Option<Scenario>,
}
