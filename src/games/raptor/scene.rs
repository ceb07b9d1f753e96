//! What all players can see of the map and the track, for a page to draw.

use serde_json::{Value as Json, json};

use super::explorer::{Explorer, Fate};
use super::map::{Square, Thing};
use super::state::RaptorState;

const FOG: char = '?';
/// A site shows through the fog.
const SITE_IN_FOG: char = 'S';
const SPENT_SITE: char = 'v';
const SPENT_SPRING: char = '-';

/// A spring or site is spent if it has nothing more for the `viewer`, or without one, for anybody.
pub(super) fn scene(game: &RaptorState<'_>, viewer: Option<usize>) -> Json {
    let (map, track) = (&game.map, &game.rules.track);
    let seats = viewer.map_or(u8::MAX >> (8 - game.rules.players), |seat| 1 << seat);
    let mut rows = vec![vec![FOG; map.width]; map.height];
    let mut draw =
        |square: Square, symbol| rows[usize::from(square.y)][usize::from(square.x)] = symbol;
    map.squares()
        .filter(|&square| game.is_revealed(square))
        .for_each(|square| draw(square, '.'));
    for (&(square, thing), spent) in map.things.iter().zip(&game.spent) {
        match (thing, game.is_revealed(square), spent & seats == seats) {
            (Thing::Site, false, _) => draw(square, SITE_IN_FOG),
            (_, false, _) | (Thing::Cache, _, true) => {}
            (Thing::Site, _, true) => draw(square, SPENT_SITE),
            (Thing::Spring, _, true) => draw(square, SPENT_SPRING),
            _ => draw(square, thing.symbol()),
        }
    }
    let explorer = |explorer: &Explorer| {
        json!({
            "fate": Fate::NAMES[explorer.fate as usize],
            "limit": track.limit(explorer.square, explorer.points),
        })
    };
    json!({
        "rows": Json::from_iter(rows.iter().rev().map(String::from_iter)),
        "squares": track.squares,
        "explorers": Json::from_iter(game.explorers.iter().map(explorer)),
    })
}
