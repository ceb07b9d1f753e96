//! A heat map's cells as one polygon for each colour. A rectangle for each would take megabytes in a large sweep.

use std::collections::BTreeMap;
use std::ops::Range;

use plotters::prelude::{Color, Polygon, RGBColor};

use super::root::SEAMLESS;

/// Cells of one colour: a run of columns in each row from `top` down.
struct Patch {
    colour: RGBColor,
    top: usize,
    runs: Vec<Range<usize>>,
}

/// A cell's top left corner is at `(column, row)`.
pub(super) fn patches(rows: impl Iterator<Item = Vec<RGBColor>>) -> impl Iterator<Item = Polygon<(f64, f64)>> {
    let (mut finished, mut growing) = (Vec::new(), Vec::<Patch>::new());
    for (row, cells) in rows.enumerate() {
        let (mut above, mut column) = (std::mem::take(&mut growing), 0);
        for run in cells.chunk_by(|a, b| a == b) {
            let (colour, run) = (run[0], column..column + run.len());
            let touches = |last: &Range<usize>| last.start <= run.end && run.start <= last.end;
            let joined =
                above.iter().position(|patch| patch.colour == colour && patch.runs.last().is_some_and(touches));
            let mut patch = joined.map_or(Patch { colour, top: row, runs: Vec::new() }, |index| above.remove(index));
            column = run.end;
            patch.runs.push(run);
            growing.push(patch);
        }
        finished.extend(above);
    }
    // Each patch is reached from the left edge and back, along lines that enclose nothing.
    let mut outlines: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for patch in finished.into_iter().chain(growing) {
        let (left, right) = (patch.side(|run| run.start), patch.side(|run| run.end));
        let path = [(0, patch.top)].into_iter().chain(left).chain(right.into_iter().rev()).chain([(0, patch.top)]);
        outlines.entry(patch.colour.rgb()).or_default().extend(path.map(|(x, y)| (x as f64, y as f64)));
    }
    outlines.into_iter().map(|((red, green, blue), path)| Polygon::new(path, SEAMLESS.on(RGBColor(red, green, blue))))
}

impl Patch {
    /// The corners down one side, as `(column, row)`.
    fn side(&self, edge: fn(&Range<usize>) -> usize) -> Vec<(usize, usize)> {
        let mut row = self.top;
        let ends = |straight: &[Range<usize>]| {
            row += straight.len();
            [(edge(&straight[0]), row - straight.len()), (edge(&straight[0]), row)]
        };
        self.runs.chunk_by(|a, b| edge(a) == edge(b)).flat_map(ends).collect()
    }
}
