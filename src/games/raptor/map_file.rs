//! Reads a map file.

use std::sync::Arc;

use super::map::{MAX_SIDE, Map, Square, Thing};
use crate::error::{Error, Result, Source};

pub(super) fn read(source: &Arc<Source>) -> Result<Map> {
    let rows: Vec<&str> = source.text.split_whitespace().collect();
    let (width, height) = (rows.first().map_or(0, |row| row.len()), rows.len());
    if ![width, height].iter().all(|side| (2..=MAX_SIDE).contains(side)) || rows.iter().any(|row| row.len() != width) {
        return Err(Error::input(format!("{} is not a grid with sides of 2 to {MAX_SIDE}", source.name)));
    }
    let mut map = Map { width, height, things: Vec::new() };
    for Square { x, y } in map.squares() {
        let symbol = char::from(rows[height - 1 - usize::from(y)].as_bytes()[usize::from(x)]);
        map.things.extend(
            Thing::ALL.into_iter().find(|thing| thing.symbol() == symbol).map(|thing| (Square { x, y }, thing)),
        );
    }
    Ok(map)
}
