//! A table's maps, for drawing.

use super::map::{Map, Thing};
use super::rules::{Maps, Rules};
use crate::error::Result;
use crate::games::{Resolved, Setting, Value};

pub(crate) struct MapSketch {
    /// The file's name; `None` for a map that is scattered anew each game.
    pub name: Option<String>,
    pub width: usize,
    pub height: usize,
    /// Each thing's symbol, with its column and row from 0 in the south-west if it has a fixed square.
    pub things: Vec<(Option<[usize; 2]>, char)>,
}

impl MapSketch {
    pub fn count(&self, symbol: char) -> usize {
        self.things.iter().filter(|(_, other)| *other == symbol).count()
    }
}

/// Deal `i` is played on map `i` modulo their number.
pub(crate) fn sketch_maps(table: &Resolved) -> Result<Vec<MapSketch>> {
    let drawn = |(map, file): (&Map, &Setting)| MapSketch {
        name: if let Value::File(source) = &file.value { Some(source.file_name().into()) } else { None },
        width: map.width,
        height: map.height,
        things: map.things.iter().map(|(at, thing)| (Some([at.x.into(), at.y.into()]), thing.symbol())).collect(),
    };
    Ok(match Rules::new(table, &mut Vec::new())?.maps {
        Maps::Files(maps) => maps.iter().zip(table.rules.list("map.files").unwrap_or_default()).map(drawn).collect(),
        Maps::Scattered { width, height, counts } => {
            let things =
                Thing::ALL.into_iter().zip(counts).flat_map(|(thing, count)| vec![(None, thing.symbol()); count]);
            vec![MapSketch { name: None, width, height, things: things.collect() }]
        }
    })
}
