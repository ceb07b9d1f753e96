//! The quantities and the tables that several parts of the report on raptor use.

use crate::games::raptor::exact::rusher_figures;
use crate::games::raptor::rules::Rules;
use crate::report::prelude::*;

pub(super) const DEATHS: NamedQuantity =
    NamedQuantity::rate("death_rate", "share of players eaten");
pub(super) const PASS_RATE: NamedQuantity =
    NamedQuantity::rate("pass_rate", "share of players who pass");
pub(super) const NO_WINNER: NamedQuantity =
    NamedQuantity::rate("no_winner_rate", "share of games with no winner");
pub(super) const ROLL_RATE: NamedQuantity =
    NamedQuantity::rate("roll_rate", "share of turns with a roll");
pub(super) const ROUNDS_SPENT_WATCHING: NamedQuantity = NamedQuantity {
    article: "",
    ..NamedQuantity::count("rounds_out", "a player's time spent watching", "round")
};
pub(super) const RUSHER_WINS: NamedQuantity =
    NamedQuantity::rate("win_rate.rusher", "share of first places without exploring");
pub(super) const RUSHER_PASSES: &str = "pass_rate.rusher";
pub(super) const RUSHER: &str = "rusher";
/// The strategy that stands for strong play.
pub(super) const EXPERT: &str = "expert";

/// Returns `table` with everyone playing `cautious`, the strategy that gathers points for the best
/// odds before it rolls.
pub(super) fn with_cautious_players(table: &Scenario) -> Option<Scenario> {
    table.without_seat_params().all_playing("cautious").ok()
}

/// Returns `table` with a house rule that ends the game one round after the first player finishes
/// the track, as if the others conceded. Returns `None` in a solo game, or if the rules already end
/// the game that soon.
pub(super) fn with_concession_rule(table: &Scenario) -> Option<Scenario> {
    let plays_on = table
        .value("last_rounds")
        .as_i64()
        .is_none_or(|rounds| rounds > 1);
    with_rules_if_allowed(table, [("last_rounds", 1)])
        .filter(|_| plays_on && table.player_names().len() > 1)
}

/// Removes dice noise from the figures of a rusher, a player who rolls from the first turn. It sets
/// `passes` to the exact chance to finish the track, and scales `wins` by the same factor, so that
/// neither contradicts the page's exact tables. Nothing is replaced if opponents can end the game
/// before the rusher finishes.
pub(super) fn correct_with_exact_pass_rate(
    lab: &Lab,
    table: &Scenario,
    passes: &mut Estimate,
    wins: &mut Estimate,
) -> Result<()> {
    if table.value("last_rounds").as_i64().is_none() && passes.value > 0.0 {
        let exact = rusher_figures(&rules_of(table)?, &lab.runner.cancel)?.get("pass_rate");
        *wins = wins.map(|rate| (rate * exact.value / passes.value).min(1.0));
        *passes = exact;
    }
    Ok(())
}

/// Plays one rusher (a player who never explores) among `players`, and corrects its pass and win
/// rates with its exactly computed chance to pass.
pub(super) fn play_one_rusher_among(lab: &Lab, players: &PlayedTable) -> Result<PlayedTable> {
    let played = lab.match_up(RUSHER, players)?;
    let mut passes = played.get(RUSHER_PASSES);
    let mut wins = played.get(RUSHER_WINS.metric);
    correct_with_exact_pass_rate(lab, &played.table, &mut passes, &mut wins)?;
    Ok(played
        .with_figure(RUSHER_PASSES, passes)
        .with_figure(RUSHER_WINS.metric, wins))
}

/// Lists the rule keys that say how many points earn better odds, two for each tier (stretch of the
/// track). The fourth tier is listed only if the track is long enough to reach it.
pub(super) fn threshold_keys(table: &Scenario) -> &'static [&'static str] {
    const ALL: [&str; 8] = [
        "tier1.better",
        "tier1.best",
        "tier2.better",
        "tier2.best",
        "tier3.better",
        "tier3.best",
        "tier4.better",
        "tier4.best",
    ];
    if table.integer("tier4.from") <= table.integer("squares") {
        &ALL
    } else {
        &ALL[..6]
    }
}

pub(super) fn has_map_files(table: &Scenario) -> bool {
    !table.value("map.files").is_unset()
}

pub(super) fn rules_of(table: &Scenario) -> Result<Rules> {
    Rules::new(
        &table.resolve()?.table.rules,
        table.player_names().len(),
        &mut Vec::new(),
    )
}
