//! What several sections of this report share.

use crate::model::ListBy;
use crate::report::prelude::*;
use serde_json::Value as Json;

pub(super) const CHARACTER_GAP: Headline = Headline::new("character_gap", "the gap between characters", "");
pub(super) const COMEBACKS: Headline = Headline::new("comeback_rate", "the share of games won from behind", "");
pub(super) const DUELS: Headline = Headline::new("duels", "the fighting in a game", " duels");

/// `table` for another number of players, if its teams allow that. New seats get nothing special.
pub(super) fn resized(table: &Scenario, players: usize) -> Option<Scenario> {
    let mut overrides = vec![("players", players.to_string())];
    for key in table.schema().keys {
        if let (Json::Array(mut by_seat), Some(list)) = (table.value(key.name), key.list) {
            let usual = if let ListBy::SeatOr(word) = list { word.into() } else { 0.into() };
            by_seat.resize(players.max(by_seat.len()), usual);
            overrides.push((key.name, toml_text(&by_seat.into())));
        }
    }
    changed(table, overrides)
}

/// Splits `games` into deals and an even number of repeats. Past `most_deals`, only the repeats grow.
pub(super) fn deals_and_repeats(games: u64, most_deals: u64) -> [u64; 2] {
    let deals = (games.isqrt() * 4).min(games / 2).clamp(1, most_deals);
    [deals, (games / deals / 2).max(1) * 2]
}
