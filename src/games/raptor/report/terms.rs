//! What several sections of this report share.

use crate::games::raptor::exact::rusher_figures;
use crate::games::raptor::rules::Rules;
use crate::report::prelude::*;

pub(super) const DEATHS: Headline = Headline::new("death_rate", "the share of players eaten", "");
pub(super) const PASSES: Headline = Headline::new("pass_rate", "the share of players who pass", "");
pub(super) const NO_WINNER: Headline = Headline::new("no_winner_rate", "the share of games with no winner", "");
pub(super) const WATCHING: Headline = Headline::new("rounds_out", "a player's time spent watching", " rounds");
pub(super) const ROLLS: Headline = Headline::new("roll_rate", "the share of turns with a roll", "");
pub(super) const RUSHER: &str = "rusher";

/// `table` with everyone waiting for the best odds.
pub(super) fn careful(table: &Scenario) -> Option<Scenario> {
    table.without_seat_params().all_playing("cautious").ok()
}

/// `table` with the others conceding in the round after the first pass. The house rule does that for any strategy.
pub(super) fn conceding(table: &Scenario) -> Option<Scenario> {
    let plays_on = table.value("last_rounds").as_i64().is_none_or(|rounds| rounds > 1);
    changed(table, [("last_rounds", 1)]).filter(|_| plays_on && table.player_names().len() > 1)
}

/// A rusher's chances to pass and to come first, scaled so that the first is exact, where rivals cannot change it.
/// That takes its own dice out of both, and keeps them from contradicting the exact tables.
pub(super) fn without_own_luck(
    runner: &ReportRunner,
    table: &Scenario,
    [passes, wins]: [Estimate; 2],
) -> Result<[Estimate; 2]> {
    let exact = rusher_figures(&rules_of(table)?, &runner.base.cancel)?.get("pass_rate");
    let applies = table.value("last_rounds").as_i64().is_none() && passes.value > 0.0;
    Ok(if applies { [exact, wins.map(|rate| (rate * exact.value / passes.value).min(1.0))] } else { [passes, wins] })
}

/// The same for one rusher among `kind`, with that table.
pub(super) fn lone_rusher(runner: &ReportRunner, kind: &PlayerKind) -> Result<(PlayerKind, [Estimate; 2])> {
    let table = runner.match_up(RUSHER, kind)?;
    let rates = ["pass_rate", "win_rate"].map(|rate| table.get(&format!("{rate}.{RUSHER}")));
    let rates = without_own_luck(runner, &table.table, rates)?;
    Ok((table, rates))
}

/// The keys of the points that buy better odds, tier by tier. The fourth counts only if the track reaches it.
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
    &ALL[..if table.integer("tier4.from") <= table.integer("squares") { 8 } else { 6 }]
}

pub(super) fn rules_of(table: &Scenario) -> Result<Rules> {
    Rules::new(&table.resolve()?.table.rules, table.player_names().len(), &mut Vec::new())
}
