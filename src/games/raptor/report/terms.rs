//! The quantities and the tables that several parts of the report on raptor use.

use crate::games::raptor::exact::rusher_figures;
use crate::games::raptor::rules::Rules;
use crate::report::prelude::*;

pub(super) const DEATHS: NamedQuantity =
    NamedQuantity::rate("death_rate", "share of players eaten");
pub(super) const PASSES: NamedQuantity =
    NamedQuantity::rate("pass_rate", "share of players who pass");
pub(super) const NO_WINNER: NamedQuantity =
    NamedQuantity::rate("no_winner_rate", "share of games with no winner");
pub(super) const ROLLS: NamedQuantity =
    NamedQuantity::rate("roll_rate", "share of turns with a roll");
pub(super) const WATCHING: NamedQuantity = NamedQuantity {
    article: "",
    ..NamedQuantity::count("rounds_out", "a player's time spent watching", "round")
};
pub(super) const RUSHER_WINS: NamedQuantity =
    NamedQuantity::rate("win_rate.rusher", "share of first places without exploring");
pub(super) const RUSHER_PASSES: &str = "pass_rate.rusher";
pub(super) const RUSHER: &str = "rusher";

/// Changes the table so that everyone waits for the best odds.
pub(super) fn careful(table: &Scenario) -> Option<Scenario> {
    table.without_seat_params().all_playing("cautious").ok()
}

/// Changes the table so that the others concede in the round after the first pass. A house rule
/// does that for any strategy.
pub(super) fn conceding(table: &Scenario) -> Option<Scenario> {
    let plays_on = table
        .value("last_rounds")
        .as_i64()
        .is_none_or(|rounds| rounds > 1);
    changed(table, [("last_rounds", 1)]).filter(|_| plays_on && table.player_names().len() > 1)
}

/// Replaces a rusher's simulated chance to pass by the exact one, and scales its chance to come
/// first to match. That takes its own dice out of both, so that they cannot contradict the exact
/// tables. Nothing is replaced if rivals can end the game before the rusher passes.
pub(super) fn remove_own_luck(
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

/// Plays one rusher among these players, and takes the rusher's own luck out of its figures.
pub(super) fn lone_rusher(lab: &Lab, players: &Played) -> Result<Played> {
    let played = lab.match_up(RUSHER, players)?;
    let mut passes = played.get(RUSHER_PASSES);
    let mut wins = played.get(RUSHER_WINS.metric);
    remove_own_luck(lab, &played.table, &mut passes, &mut wins)?;
    Ok(played
        .with_figure(RUSHER_PASSES, passes)
        .with_figure(RUSHER_WINS.metric, wins))
}

/// Lists the keys that say how many points buy better odds, two for each tier. The fourth tier
/// counts only if the track reaches it.
pub(super) fn thresholds(table: &Scenario) -> &'static [&'static str] {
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
