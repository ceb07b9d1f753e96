//! Heat maps, from a few match-ups to a large sweep or a map.

use std::collections::{BTreeMap, BTreeSet};

use super::axes::mark_keys;
use super::canvas::Canvas;
use super::categories::{Categories, stride, thinned};
use super::font::Font;
use super::geometry::{Align, Area, Spot};
use super::legend::{self, Key, Swatch};
use super::numbers::cell;
use super::shades::Shades;
use super::theme::{GRID, INK, MARGIN, PAPER, Pen, ink_on};
use super::ticks;
use crate::document::{Axis, Chart, Scale};
use crate::stats::Estimate;

const SMALLEST_NUMBERS: f64 = 10.0;
const TALLEST: f64 = 640.0;

pub(super) struct HeatMap<'a> {
    pub chart: &'a Chart,
    pub columns: &'a [String],
    pub rows: &'a [String],
    pub cells: &'a [Vec<Estimate>],
    pub value: &'a Axis,
    pub scale: Scale,
    pub outlined: Option<&'a (String, Vec<(usize, usize)>)>,
    pub symbols: &'a [(usize, usize, char)],
}

/// Where the cells lie.
struct Grid {
    area: Area,
    width: f64,
    height: f64,
}

impl Grid {
    fn corner(&self, row: usize, column: usize) -> Spot {
        (self.area.left + column as f64 * self.width, self.area.top + row as f64 * self.height)
    }

    fn middle(&self, row: usize, column: usize) -> Spot {
        Area::between(self.corner(row, column), self.corner(row + 1, column + 1)).centre()
    }
}

impl HeatMap<'_> {
    pub fn draw(&self, canvas: &mut Canvas) {
        let (chart, muted) = (self.chart, canvas.size.muted_font());
        let shades = Shades::new(chart, self.places().map(|place| self.value_at(place)), self.value.unit, self.scale);
        if self.places().any(|place| ticks::is_drawable(self.value_at(place))) {
            canvas.paragraph(&ticks::title(self.value), muted);
            shades.draw_bar(canvas, chart);
            canvas.cursor += 6.0;
        }
        let outlined = self.outlined.filter(|(_, cells)| !cells.is_empty());
        let key = outlined.map(|(meaning, _)| Key { label: meaning.clone(), swatch: Swatch::Outline });
        legend::draw(canvas, &key.into_iter().chain(mark_keys(chart, false)).collect::<Vec<_>>());
        canvas.paragraph(&chart.y.label, muted);

        let name_room = canvas.size.font().widest(self.rows).min(canvas.size.width() * 0.27).ceil();
        let grid = self.grid(canvas, MARGIN + name_room + 8.0);
        self.draw_cells(canvas, &grid, &shades);
        self.draw_row_names(canvas, &grid, name_room);
        if let Some((_, cells)) = outlined {
            self.draw_outline(canvas, &grid, cells);
        }
        self.draw_contents(canvas, &grid, &shades);
        canvas.cursor = grid.area.bottom + 7.0;
        Categories::new(self.columns, grid.width, canvas.size.font()).draw(canvas, grid.area.left);
        canvas.caption(&chart.x.label, grid.area);
    }

    fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.rows.len()).flat_map(|row| (0..self.columns.len()).map(move |column| (row, column)))
    }

    fn holds(&self, row: usize, column: usize) -> bool {
        row < self.rows.len() && column < self.columns.len()
    }

    fn value_at(&self, (row, column): (usize, usize)) -> f64 {
        cell(self.cells, row, column).value
    }

    fn grid(&self, canvas: &Canvas, left: f64) -> Grid {
        let (columns, rows) = (self.columns.len() as f64, self.rows.len() as f64);
        let mut width = ((canvas.right() - left) / columns).min(120.0);
        let mut height = width.max(180.0 / rows).min(canvas.size.pick(38.0, 32.0)).min(TALLEST / rows);
        if !self.symbols.is_empty() {
            // A map's squares are square.
            height = width.min(48.0).min(TALLEST / rows);
            width = height;
        } else if width >= 24.0 {
            height = height.min((400.0 / rows).max(22.0));
        }
        let top = canvas.cursor + 7.0;
        Grid { area: Area::between((left, top), (left + columns * width, top + rows * height)), width, height }
    }

    fn draw_cells(&self, canvas: &mut Canvas, grid: &Grid, shades: &Shades) {
        let (rows, columns) = (self.rows.len(), self.columns.len());
        canvas.rectangle(grid.area.grown(0.5, 0.5), GRID);
        let colour = |row, column| shades.colour(self.value_at((row, column)));
        let colours: Vec<Vec<_>> =
            (0..rows).map(|row| (0..columns).map(|column| colour(row, column)).collect()).collect();
        canvas.tiles(grid.area, &colours);
    }

    fn draw_row_names(&self, canvas: &mut Canvas, grid: &Grid, room: f64) {
        let font = canvas.size.font();
        let most_lines = ((grid.height / font.line_height()) as usize).clamp(1, 2);
        let every = if grid.height > font.size { 1 } else { stride(font.line_height() + 4.0, grid.height) };
        for (row, name) in thinned(self.rows, every) {
            let spot = (grid.area.left - 8.0, grid.middle(row, 0).1);
            canvas.lines(&font.wrapped(name, room, most_lines), spot, Align::Right, font);
        }
    }

    /// Outlines each patch of cells, with a pale edge that shows on dark colours.
    fn draw_outline(&self, canvas: &mut Canvas, grid: &Grid, cells: &[(usize, usize)]) {
        let cells: BTreeSet<_> = cells.iter().copied().filter(|&(row, column)| self.holds(row, column)).collect();
        let mut edges = Vec::new();
        for &(row, column) in &cells {
            let sides = [
                ((row.wrapping_sub(1), column), [(0, 0), (0, 1)]),
                ((row + 1, column), [(1, 0), (1, 1)]),
                ((row, column.wrapping_sub(1)), [(0, 0), (1, 0)]),
                ((row, column + 1), [(0, 1), (1, 1)]),
            ];
            let open = sides.into_iter().filter(|(neighbour, _)| !cells.contains(neighbour));
            edges.extend(open.map(|(_, ends)| ends.map(|(down, across)| grid.corner(row + down, column + across))));
        }
        let width = (grid.width.min(grid.height) / 6.0).clamp(1.0, 2.0);
        canvas.strokes(&edges, Pen::solid(PAPER, 2.0 * width));
        canvas.strokes(&edges, Pen::solid(INK, width));
    }

    fn draw_contents(&self, canvas: &mut Canvas, grid: &Grid, shades: &Shades) {
        let inked = |font, place| Font { colour: ink_on(shades.colour(self.value_at(place))), ..font };
        let on_map = self.symbols.iter().filter(|&&(row, column, _)| self.holds(row, column));
        let symbols: BTreeMap<_, _> = on_map.map(|&(row, column, symbol)| ((row, column), symbol)).collect();
        let symbol_font = Font { size: (grid.height * 0.8).floor().min(15.0), is_bold: true, ..canvas.size.font() };
        for (&place, symbol) in &symbols {
            canvas.text(&symbol.to_string(), grid.middle(place.0, place.1), Align::Centre, inked(symbol_font, place));
        }
        let Some((font, decimals)) = self.number_style(canvas.size.font(), grid) else { return };
        for place in self.places().filter(|place| !symbols.contains_key(place)) {
            if let Some(number) = self.number(place, decimals) {
                canvas.text(&number, grid.middle(place.0, place.1), Align::Centre, inked(font, place));
            }
        }
    }

    fn number(&self, place: (usize, usize), decimals: usize) -> Option<String> {
        let value = self.value_at(place);
        ticks::is_drawable(value).then(|| ticks::number(self.value.unit, value, decimals))
    }

    /// The most digits and then the largest font that fit every cell, if any do.
    fn number_style(&self, font: Font, grid: &Grid) -> Option<(Font, usize)> {
        if grid.height < SMALLEST_NUMBERS + 4.0 {
            return None;
        }
        [(3.0, 12.0, 10.0), (2.0, SMALLEST_NUMBERS, 4.0)].into_iter().find_map(|(digits, smallest, gap)| {
            let decimals = ticks::decimals(self.cells.iter().flatten(), self.value.unit, digits);
            let widest = font.widest(self.places().filter_map(|place| self.number(place, decimals)));
            let size = (font.size * (grid.width - gap) / widest).min(font.size).min(grid.height - 4.0).floor();
            (size >= smallest).then_some((Font { size, ..font }, decimals))
        })
    }
}
