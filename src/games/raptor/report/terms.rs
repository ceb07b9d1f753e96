//! What several sections of this report share.

use crate::games::raptor::rules::Rules;
use crate::report::prelude::*;

pub(super) const DEATHS: Headline = Headline::new("death_rate", "the share of players eaten", "");
pub(super) const NO_WINNER: Headline = Headline::new("no_winner_rate", "the share of games with no winner", "");
pub(super) const WATCHING: Headline = Headline::new("rounds_out", "a player's time spent watching", " rounds");
pub(super) const ROLLS: Headline = Headline::new("roll_rate", "the share of turns with a roll", "");

/// The keys of the points that buy better odds, tier by tier.
pub(super) const THRESHOLDS: [&str; 6] =
    ["tier1.better", "tier1.best", "tier2.better", "tier2.best", "tier3.better", "tier3.best"];

pub(super) fn rules_of(table: &Scenario) -> Result<Rules> {
    Rules::new(&table.resolve()?.table.rules, table.player_names().len(), &mut Vec::new())
}
