//! Moves things within the text of a map file, and leaves every other character as it is.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::grammar::MapLines;
use crate::games::prelude::*;

const PLAIN_GROUND: &str = ".";

pub(crate) struct MapText<'a> {
    lines: MapLines<'a>,
}

impl<'a> MapText<'a> {
    pub fn new(source: &'a Arc<Source>) -> Result<Self> {
        let mut lines = MapLines::new(source);
        lines.read()?;
        Ok(Self { lines })
    }

    /// Whether the file has a cell for this square, with neither a thing nor scenery in it.
    pub fn is_free(&self, spot: MapSpot) -> bool {
        ["", PLAIN_GROUND].contains(&self.symbol_at(spot)) && self.span_of(spot).is_some()
    }

    /// The text after `moves`, each to a free square. The two cells of a move change places, with
    /// any quotes that a spreadsheet put around them.
    pub fn after(&self, moves: &[ResourceMove]) -> String {
        let text = &self.lines.source.text;
        let mut edits = Vec::new();
        for one in moves {
            let Some((from, to)) = self.span_of(one.from).zip(self.span_of(one.to)) else {
                unreachable!("a thing and a free square both have cells");
            };
            // A spreadsheet would drop an edge of the map that had nothing left in it.
            let left_behind = if self.symbol_at(one.to).is_empty() && self.is_on_edge(one.from) {
                PLAIN_GROUND
            } else {
                &text[to.clone()]
            };
            edits.push((to, &text[from.clone()]));
            edits.push((from, left_behind));
        }
        edits.sort_by_key(|(span, _)| Reverse(span.start));
        let mut edited = text.clone();
        for (span, cell) in edits {
            edited.replace_range(span, cell);
        }
        edited
    }

    fn symbol_at(&self, spot: MapSpot) -> &'a str {
        self.lines.cell(spot.x, self.lines.rows.len() - 1 - spot.y)
    }

    fn is_on_edge(&self, spot: MapSpot) -> bool {
        [0, self.lines.width - 1].contains(&spot.x)
            || [0, self.lines.rows.len() - 1].contains(&spot.y)
    }

    /// The bytes of the square's cell, without the spaces around it. It is `None` if the row ends
    /// before that square.
    fn span_of(&self, spot: MapSpot) -> Option<Range<usize>> {
        let row = &self.lines.rows[self.lines.rows.len() - 1 - spot.y];
        let symbol = *row.cells.get(spot.x)?;
        let Some(separator) = self.lines.separator else {
            return Some(self.lines.span_of(symbol));
        };
        let address = symbol.as_ptr().addr();
        let mut cells = row.text.split(separator);
        let cell = cells.find(|cell| {
            let start = cell.as_ptr().addr();
            (start..=start + cell.len()).contains(&address)
        })?;
        Some(self.lines.span_of(cell.trim()))
    }
}
