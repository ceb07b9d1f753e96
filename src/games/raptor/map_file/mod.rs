//! Reads a map file, as a text editor or a spreadsheet saves it.

mod doubts;
mod edit;
mod format_1;
mod grammar;
mod line;

use std::sync::Arc;

pub(super) use self::edit::MapText;
use self::grammar::MapLines;
use super::map::{Map, Thing};
use crate::games::prelude::*;
use crate::text::{counted, listed};

pub(super) fn map_file_kind() -> FileKind {
    FileKind {
        noun: "map".into(),
        read,
        read_format_1: format_1::plain_text,
    }
}

fn read(source: &Arc<Source>) -> Result<ParsedFile> {
    let mut lines = MapLines::new(source);
    lines.check_comments()?;
    let map = lines.read()?;
    let things = [Thing::Cache, Thing::Spring, Thing::Site, Thing::Monster]
        .map(|thing| (thing.name(), map.count(thing)));
    let counts = things.map(|(name, count)| counted(count as u64, name));
    let sides = [("width".into(), map.width), ("height".into(), map.height)];
    Ok(ParsedFile {
        warnings: lines.doubts()?,
        description: format!(
            "{} by {}, with {}",
            map.width,
            map.height,
            listed(&counts, "and")
        ),
        figures: sides
            .into_iter()
            .chain(things.map(|(name, count)| (format!("{name}s"), count)))
            .collect(),
        plain_text: plain_text(&map),
        contents: Box::new(map),
    })
}

fn plain_text(map: &Map) -> String {
    map.symbols()
        .iter()
        .rev()
        .flat_map(|row| row.iter().chain(&['\n']))
        .collect()
}

/// The map with a space between its squares, which makes it look square in an editor.
pub(super) fn spaced_text(map: &Map) -> String {
    let mut text = String::new();
    for row in map.symbols().iter().rev() {
        let symbols = Vec::from_iter(row.iter().map(char::to_string));
        text += &symbols.join(" ");
        text.push('\n');
    }
    text
}
