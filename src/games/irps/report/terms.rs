//! What several sections of this report share.

use crate::report::prelude::*;
use serde_json::Value as Json;

pub(super) const CHARACTER_GAP: Headline = Headline::new("character_gap", "the gap between characters", "");
pub(super) const COMEBACKS: Headline = Headline::new("comeback_rate", "the share of games won from behind", "");
pub(super) const DUELS: Headline = Headline::new("duels", "the fighting in a game", " duels");

/// `table` for another number of players, if its teams allow that. New seats get nothing special.
pub(super) fn resized(table: &Scenario, players: usize) -> Option<Scenario> {
    let mut overrides = vec![("players", players.to_string())];
    for (key, usual) in
        [("characters", Json::from("random")), ("gm.attribute_chance", 0.into()), ("gm.flair_chance", 0.into())]
    {
        if let Json::Array(mut by_seat) = table.value(key) {
            by_seat.resize(players, usual);
            overrides.push((key, toml_text(&by_seat.into())));
        }
    }
    changed(table, overrides)
}

/// Splits `games` into deals and an even number of repeats. Past `most_deals`, only the repeats grow.
pub(super) fn deals_and_repeats(games: u64, most_deals: u64) -> [u64; 2] {
    let deals = (games.isqrt() * 4).min(games / 2).clamp(1, most_deals);
    [deals, (games / deals / 2).max(1) * 2]
}
