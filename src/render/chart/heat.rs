//! Heat maps, from a few match-ups to a large sweep or a map.

use std::collections::{BTreeMap, BTreeSet};

use plotters::prelude::{Color, PathElement, RGBColor, Rectangle};
use plotters::style::text_anchor::HPos;

use super::axes::{Categories, stride, thinned};
use super::canvas::Canvas;
use super::font::Font;
use super::frame::{Direction, Frame};
use super::geometry::Area;
use super::legend::{self, Swatch, mark_keys};
use super::marks::{bands, marked_values};
use super::patches::patches;
use super::theme::{BAND, GRID, INK, MARGIN, PAPER, Size, blend, ink_on, pen, rgb};
use super::ticks::{self, Ticks, is_drawable};
use crate::document::{Chart, HeatMap, Unit};

const SMALLEST_NUMBERS: f64 = 10.0;
const TALLEST: f64 = 640.0;
/// How many shades there are: few enough that neighbouring cells merge in the file, and enough to look smooth.
const LEVELS: u32 = 40;
/// Past this many cells, the borders between shades fill most of the file, so there are a fifth fewer shades.
const MANY_CELLS: usize = 200 * 200;
/// Darker all the way, so that it also reads in grey.
const RISING: [u32; 5] = [0xFBF6D5, 0xADDCB8, 0x48AEC0, 0x1E68A8, 0x182A66];
/// The same for harm, which must not look green.
const HARM: [u32; 5] = [0xFDF1E6, 0xF6BE98, 0xE37A50, 0xB8321A, 0x5E1208];
/// Orange below the centre, and blue above it.
const AROUND: [u32; 5] = [0xB34F06, 0xF2B162, 0xF2F1ED, 0x7DB7DC, 0x0F5899];

/// A cell's row and column.
type Place = (usize, usize);

impl HeatMap {
    pub(super) fn draw(&self, canvas: &mut Canvas, chart: &Chart) {
        let (size, font, rows, columns) = (canvas.size, canvas.size.font(), self.rows.len(), self.columns.len());
        let values: Vec<f64> = self.cells.iter().flatten().map(|cell| cell.value).collect();
        let shades =
            Shades::new(chart, &values, self.value.unit, self.centre, if self.is_harm { HARM } else { RISING });
        if values.into_iter().any(is_drawable) {
            canvas.paragraph(&ticks::title(&self.value), size.muted_font());
            shades.draw_bar(canvas, chart);
        }
        let outlined = self.outlined.as_ref().filter(|(_, cells)| !cells.is_empty());
        let key = outlined.map(|(meaning, _)| (meaning.clone(), Swatch::Outline(pen(INK, 2.0))));
        legend::draw(canvas, key.into_iter().chain(mark_keys(chart, false)));
        canvas.paragraph(&chart.y.label, size.muted_font());

        let name_room = font.widest(&self.rows).min(size.width() * 0.27).ceil();
        let (left, top) = (MARGIN + name_room + 8.0, canvas.cursor + 7.0);
        let (width, height) = self.cell_size(size, canvas.right() - left);
        let area = Area { left, top, right: left + columns as f64 * width, bottom: top + rows as f64 * height };
        canvas.draw(Rectangle::new([(left - 0.5, top - 0.5), (area.right + 0.5, area.bottom + 0.5)], GRID.filled()));
        let (x, y) = (Ticks::blank(0.0, columns as f64), Ticks::blank(rows as f64, 0.0));
        let mut frame = Frame::new(canvas, area, x, y, Direction::Up);
        frame.draw(patches(self.cells.iter().map(|row| row.iter().map(|cell| shades.colour(cell.value)).collect())));
        if let Some((_, cells)) = outlined {
            self.draw_outline(&mut frame, cells, (width.min(height) / 6.0).clamp(1.0, 2.0));
        }

        let middle = |(row, column): Place| frame.spot(column as f64 + 0.5, row as f64 + 0.5);
        for (place, (text, font)) in self.contents(font, width, height) {
            let colour = ink_on(shades.colour(self.value_at(place))).into();
            canvas.text(&text, middle(place), HPos::Center, Font { colour, ..font });
        }
        let every = if height > font.size { 1 } else { stride(font.line_height() + 4.0, height) };
        for (row, name) in thinned(&self.rows, every) {
            let lines = font.wrapped(name, name_room, ((height / font.line_height()) as usize).clamp(1, 2));
            canvas.lines(&lines, (left - 8.0, middle((row, 0)).1 - font.height(&lines) / 2.0), HPos::Right, font);
        }
        Categories::new(&self.columns, width, font).draw(canvas, &frame);
        canvas.caption(&chart.x.label, area);
    }

    fn holds(&self, &(row, column): &Place) -> bool {
        row < self.rows.len() && column < self.columns.len()
    }

    fn value_at(&self, (row, column): Place) -> f64 {
        self.cells[row][column].value
    }

    /// A cell's width and height, when a row has this much room.
    fn cell_size(&self, size: Size, room: f64) -> (f64, f64) {
        let rows = self.rows.len() as f64;
        let width = (room / self.columns.len() as f64).min(120.0);
        if !self.symbols.is_empty() {
            // A map's squares are square.
            let side = width.min(48.0).min(TALLEST / rows);
            return (side, side);
        }
        let height = width.max(180.0 / rows).min(size.pick(38.0, 32.0)).min(TALLEST / rows);
        (width, if width >= 24.0 { height.min((400.0 / rows).max(22.0)) } else { height })
    }

    /// Draws where `cells` border on others, with a pale edge that shows on dark colours.
    fn draw_outline(&self, frame: &mut Frame, cells: &[Place], width: f64) {
        let cells: BTreeSet<Place> = cells.iter().copied().filter(|place| self.holds(place)).collect();
        let mut edges = Vec::new();
        for &(row, column) in &cells {
            let (x, y) = (column as f64, row as f64);
            let sides = [
                ((row.wrapping_sub(1), column), [(x, y), (x + 1.0, y)]),
                ((row + 1, column), [(x, y + 1.0), (x + 1.0, y + 1.0)]),
                ((row, column.wrapping_sub(1)), [(x, y), (x, y + 1.0)]),
                ((row, column + 1), [(x + 1.0, y), (x + 1.0, y + 1.0)]),
            ];
            edges.extend(sides.into_iter().filter(|(neighbour, _)| !cells.contains(neighbour)).map(|side| side.1));
        }
        for pen in [pen(PAPER, 2.0 * width), pen(INK, width)] {
            frame.draw(edges.iter().map(|&ends| PathElement::new(ends, pen)));
        }
    }

    /// What is written in cells of this size: symbols, and in the other cells numbers if they fit.
    fn contents(&self, font: Font, width: f64, height: f64) -> BTreeMap<Place, (String, Font)> {
        // The most digits and then the largest font that fit every cell.
        let numbers = |(digits, smallest, gap): (f64, f64, f64)| {
            let decimals = ticks::decimals(self.cells.iter().flatten(), self.value.unit, digits);
            let number = |place| ticks::number(self.value.unit, self.value_at(place), decimals);
            let defined = || self.places().filter(|&place| is_drawable(self.value_at(place)));
            let fitting = font.size * (width - gap) / font.widest(defined().map(number));
            let font = Font { size: fitting.min(font.size).min(height - 4.0).floor(), ..font };
            (font.size >= smallest).then(|| defined().map(|place| (place, (number(place), font))).collect())
        };
        let styles = [(3.0, 12.0, 10.0), (2.0, SMALLEST_NUMBERS, 4.0)];
        let mut styles = styles.into_iter().filter(|_| height >= SMALLEST_NUMBERS + 4.0);
        let mut contents: BTreeMap<_, _> = styles.find_map(numbers).unwrap_or_default();
        let bold = Font { size: (height * 0.8).floor().min(15.0), is_bold: true, ..font };
        let symbols = self.symbols.iter().map(|&(row, column, symbol)| ((row, column), (symbol.to_string(), bold)));
        contents.extend(symbols.filter(|(place, _)| self.holds(place)));
        contents
    }
}

/// The cells' colours, and the bar that explains them.
struct Shades {
    ticks: Ticks,
    /// Where two hues meet, if there are two.
    centre: Option<f64>,
    rising: [u32; 5],
    levels: u32,
}

impl Shades {
    fn new(chart: &Chart, values: &[f64], unit: Unit, centre: Option<f64>, rising: [u32; 5]) -> Self {
        let centre = centre.filter(|&centre| is_drawable(centre));
        let ticks = Ticks::round(values.iter().copied().chain(centre).chain(marked_values(chart)), unit, 5.0);
        Self { ticks, centre, rising, levels: if values.len() > MANY_CELLS { LEVELS * 4 / 5 } else { LEVELS } }
    }

    /// An undefined value is blank.
    fn colour(&self, value: f64) -> RGBColor {
        let (stops, share) = match self.centre {
            None => (self.rising, self.ticks.share(value)),
            Some(centre) => {
                let reach = (self.ticks.high - centre).max(centre - self.ticks.low);
                (AROUND, (0.5 + (value - centre) / reach / 2.0).clamp(0.0, 1.0))
            }
        };
        let place = (share * f64::from(self.levels)).round() / f64::from(self.levels) * (stops.len() - 1) as f64;
        let below = (place as usize).min(stops.len() - 2);
        if is_drawable(value) { blend(rgb(stops[below]), rgb(stops[below + 1]), place - below as f64) } else { PAPER }
    }

    /// Draws the bar at the cursor, with the chart's marks on it.
    fn draw_bar(&self, canvas: &mut Canvas, chart: &Chart) {
        let inset = canvas.size.muted_font().widest(self.ticks.texts()) / 2.0;
        let (top, right) = (canvas.cursor + 1.0, (MARGIN + 340.0).min(canvas.right() - inset));
        let area = Area { left: MARGIN + inset, top, right, bottom: top + 16.0 };
        // In pixels from the top: the bands, and under them the colours.
        let mut frame = Frame::new(canvas, area, self.ticks.clone(), Ticks::blank(16.0, 0.0), Direction::Right);
        frame.draw(bands(chart).map(|(_, [low, high])| Rectangle::new([(low, 0.0), (high, 4.0)], BAND.filled())));
        let steps = 2 * self.levels;
        let value = |step: f64| self.ticks.low + (self.ticks.high - self.ticks.low) * step / f64::from(steps);
        let shade = |step: f64| (value(step), self.colour(value(step + 0.5)));
        let mut shades: Vec<_> = (0..steps).map(f64::from).map(shade).collect();
        shades.dedup_by_key(|(_, colour)| *colour);
        // Each shade reaches to the end, and the next one covers the rest of it. That leaves no seams.
        frame.draw(shades.iter().map(|(from, shade)| Rectangle::new([(*from, 5.0), (f64::MAX, 16.0)], shade.filled())));
        frame.draw_guides(chart);
        canvas.cursor += 4.0;
    }
}
