//! Draws heat maps: grids of coloured cells, such as the results of strategies against each other,
//! of a sweep over two rules, or of each square of a game's map.

use std::collections::BTreeSet;

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::font::Font;
use super::frame::{AXIS_LABEL_GAP, Frame, PlotAxes, ValueAxis};
use super::geometry::Rect;
use super::legend;
use super::marks::reference_mark_values;
use super::scale::Scale;
use super::theme::{
    BACKGROUND_COLOUR, FOREGROUND_COLOUR, GRID_COLOUR, MARGIN, Pen, Size, blend, rgb,
    text_colour_on,
};
use super::values::{axis_title, format_number, is_drawable, label_decimal_places};
use crate::document::{Chart, HeatMap};
use crate::stats::{Estimate, is_significant};

const MAX_HEIGHT: f64 = 640.0;
/// The number of colour steps in a heat map. With few steps, neighbouring cells often share a
/// colour and merge into one shape, which keeps the SVG small. This many still look smooth.
const SHADE_COUNT: u32 = 40;
/// A heat map's default colours, from the lowest value to the highest. Each is darker than the one
/// before, so that the map can also be read in greyscale.
const SEQUENTIAL_COLOURS: [u32; 5] = [0xFBF6D5, 0xADDCB8, 0x48AEC0, 0x1E68A8, 0x182A66];
/// The colours, from low to high, for a heat map of something that harms players, such as deaths.
/// They are reds, because the greens of the default colours would suggest something good.
const HARM_COLOURS: [u32; 5] = [0xFDF1E6, 0xF6BE98, 0xE37A50, 0xB8321A, 0x5E1208];
/// The colours for a heat map that has a neutral centre value, such as a fair win rate: brown
/// below that value, and violet above it. Orange and blue would look like two kinds of player.
const DIVERGING_COLOURS: [u32; 5] = [0x7A4A12, 0xCFAE7C, 0xF2F1ED, 0xB2ABD2, 0x542788];

pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, map: &HeatMap) {
    let size = canvas.size;
    let shades = ColourScale::new(chart, map, size);
    if drawable_values(map).next().is_some() {
        canvas.draw_paragraph(&axis_title(&map.value), size.muted_font());
        shades.draw_colour_bar(canvas, chart);
    }
    legend::draw(canvas, chart, Vec::new());
    canvas.draw_paragraph(&chart.y.label, size.muted_font());

    let name_room = size
        .font()
        .max_text_width(&map.rows)
        .min(size.width() * 0.27)
        .ceil();
    let left = MARGIN + name_room + AXIS_LABEL_GAP;
    let (width, height) = cell_size(map, size, canvas.right_margin_x() - left);
    let x = Scale::columns(&map.columns, width, size.font());
    let y = Scale::rows(&map.rows, height, name_room, size.font());
    let area = Rect::new(left, canvas.cursor + 7.0, x.end * width, y.start * height);
    canvas.fill(area.expanded_by(0.5, 0.5), GRID_COLOUR);
    let axes = PlotAxes {
        area,
        x,
        y,
        x_title: chart.x.label.clone(),
        value_axis: ValueAxis::Colour,
    };
    let frame = Frame::new(canvas, chart, axes);
    let mut colours = Vec::new();
    let cell_count = drawable_values(map).count();
    for row in &map.cells {
        colours.push(Vec::from_iter(
            row.iter()
                .map(|cell| shades.colour_beyond_noise(cell, cell_count)),
        ));
    }
    canvas.fill_cell_grid(area, &colours);
    draw_outline(
        canvas,
        &frame,
        map,
        (width.min(height) / 6.0).clamp(1.0, 2.0),
    );

    let numbers = cell_number_decimals_and_font(map, size.font(), width, height);
    let symbols = map.symbols_by_place();
    let symbol_font = Font {
        size: (height * 0.8).floor().min(15.0),
        ..size.title_font()
    };
    for (row, column) in map.places() {
        let value = map.cells[row][column].value;
        let (label, font) = match (symbols.get(&(row, column)), numbers) {
            (Some(symbol), _) => (symbol.to_string(), symbol_font),
            (None, Some((decimals, font))) if is_drawable(value) => {
                (format_number(map.value.unit, value, decimals), font)
            }
            _ => continue,
        };
        let middle = frame.pixel_position(column as f64 + 0.5, row as f64 + 0.5);
        let colour = text_colour_on(colours[row][column]);
        canvas.text(&label, middle, HPos::Center, Font { colour, ..font });
    }
}

/// The width and height in pixels of one heat map cell, when a whole row of cells may be at most
/// `room` pixels wide.
fn cell_size(map: &HeatMap, size: Size, room: f64) -> (f64, f64) {
    let rows = map.rows.len() as f64;
    let width = (room / map.columns.len() as f64).min(120.0);
    if !map.symbols.is_empty() {
        // A heat map has symbols in its cells only if it shows a game's board, whose cells must be
        // square.
        let side = width.min(48.0).min(MAX_HEIGHT / rows);
        return (side, side);
    }
    let mut height = width
        .max(180.0 / rows)
        .min(size.wide_or_narrow(38.0, 32.0))
        .min(MAX_HEIGHT / rows);
    if width >= 24.0 {
        // If the cells are wide and there are many rows, make the rows shorter so that the map is
        // about 400 pixels high. A row needs 22 pixels to hold a number, so go no shorter.
        height = height.min((400.0 / rows).max(22.0));
    }
    (width, height)
}

/// Draws a border around the region that the cells in `map.outlined` form. The dark border has a
/// white edge, so that it also shows against dark cells.
fn draw_outline(canvas: &Canvas, frame: &Frame, map: &HeatMap, width: f64) {
    let Some((_, cells)) = &map.outlined else {
        return;
    };
    // Collect the four edges of every outlined cell, each as its two corners. An edge that two
    // outlined cells share is removed, which leaves only the region's boundary.
    let mut edges = BTreeSet::new();
    let outlined = BTreeSet::from_iter(cells);
    for (y, x) in map.places().filter(|place| outlined.contains(place)) {
        let top = [(x, y), (x + 1, y)];
        let bottom = [(x, y + 1), (x + 1, y + 1)];
        for edge in [top, bottom, [top[0], bottom[0]], [top[1], bottom[1]]] {
            if !edges.remove(&edge) {
                edges.insert(edge);
            }
        }
    }
    for pen in [
        Pen::solid(BACKGROUND_COLOUR, 2.0 * width),
        Pen::solid(FOREGROUND_COLOUR, width),
    ] {
        for edge in &edges {
            frame.line(canvas, edge.map(|(x, y)| (x as f64, y as f64)), pen);
        }
    }
}

/// Chooses the decimal places and the font for the numbers in a heat map's cells, so that every
/// number fits its cell. More digits are preferred to a larger font. Returns `None` if the cells
/// are too small for numbers.
fn cell_number_decimals_and_font(
    map: &HeatMap,
    font: Font,
    width: f64,
    height: f64,
) -> Option<(usize, Font)> {
    for (digits, min_font_size, padding) in [(3.0, 12.0, 10.0), (2.0, 10.0, 4.0)] {
        let max_font_size = font.size.min(height - 4.0);
        if max_font_size < min_font_size {
            continue;
        }
        let decimals = label_decimal_places(map.cells.iter().flatten(), map.value.unit, digits);
        let widest = font.max_text_width(
            drawable_values(map).map(|value| format_number(map.value.unit, value, decimals)),
        );
        let size = (font.size * (width - padding) / widest)
            .min(max_font_size)
            .floor();
        if size >= min_font_size {
            return Some((decimals, Font { size, ..font }));
        }
    }
    None
}

fn drawable_values(map: &HeatMap) -> impl Iterator<Item = f64> {
    map.cells
        .iter()
        .flatten()
        .map(|cell| cell.value)
        .filter(|&value| is_drawable(value))
}

/// Maps a heat map's values to colours, and draws the colour bar that serves as its legend.
struct ColourScale {
    scale: Scale,
    /// For a diverging colour scale, the neutral value at which brown changes to violet. It is
    /// `None` for a scale that only runs from light to dark.
    centre: Option<f64>,
    /// The colours to blend between, evenly spaced from the lowest value to the highest.
    stops: [u32; 5],
}

impl ColourScale {
    fn new(chart: &Chart, map: &HeatMap, size: Size) -> Self {
        let centre = map.centre.filter(|&centre| is_drawable(centre));
        let values = drawable_values(map)
            .chain(centre)
            .chain(map.also_covers.iter().copied())
            .chain(reference_mark_values(chart));
        let scale = Scale::fitted_to_values(values, map.value.unit, 5.0, size.muted_font())
            .ending_on_ticks();
        let stops = match centre {
            Some(_) => DIVERGING_COLOURS,
            None if map.is_harm => HARM_COLOURS,
            None => SEQUENTIAL_COLOURS,
        };
        Self {
            scale,
            centre,
            stops,
        }
    }

    /// The colour of one `cell` `among` so many. If it differs from the centre only by noise, it
    /// gets the centre's colour.
    fn colour_beyond_noise(&self, cell: &Estimate, among: usize) -> RGBColor {
        let is_sampled = is_drawable(cell.value) && cell.margin() > 0.0;
        match self.centre.filter(|_| is_sampled) {
            Some(centre) if !is_significant(&cell.rescaled(1.0, -centre), among) => {
                self.colour(centre)
            }
            _ => self.colour(cell.value),
        }
    }

    fn colour(&self, value: f64) -> RGBColor {
        if !is_drawable(value) {
            return BACKGROUND_COLOUR;
        }
        let mut share = self.scale.fraction_along_axis(value);
        if let Some(centre) = self.centre {
            let radius = (self.scale.end - centre).max(centre - self.scale.start);
            share = 0.5 + (value - centre) / radius / 2.0;
        }
        let shades = f64::from(SHADE_COUNT);
        let stop = (share * shades).round() / shades * (self.stops.len() - 1) as f64;
        let below = (stop as usize).min(self.stops.len() - 2);
        blend(
            rgb(self.stops[below]),
            rgb(self.stops[below + 1]),
            stop - below as f64,
        )
    }

    /// Draws the heat map's colour bar below everything drawn so far, with the chart's reference
    /// lines and shaded bands on the bar.
    fn draw_colour_bar(&self, canvas: &mut Canvas, chart: &Chart) {
        let inset = self.scale.label_width() / 2.0;
        let right = (MARGIN + 340.0).min(canvas.right_margin_x() - inset);
        let top = canvas.cursor + 1.0;
        let area = Rect {
            left: MARGIN + inset,
            top,
            right,
            bottom: top + 16.0,
        };
        let x = self.scale.clone();
        let y = Scale::without_ticks(0.0, 1.0, x.font);
        let axes = PlotAxes {
            area,
            x,
            y,
            x_title: String::new(),
            value_axis: ValueAxis::X,
        };
        let frame = Frame::new(canvas, chart, axes);
        let steps = 2 * SHADE_COUNT;
        let step = (self.scale.end - self.scale.start) / f64::from(steps);
        let values = (0..steps).map(|index| self.scale.start + (f64::from(index) + 0.5) * step);
        let colours = values.map(|value| self.colour(value)).collect();
        // The colour bar leaves the top 5 pixels of its area uncovered, so that the chart's shaded
        // bands, which were drawn first, show there.
        canvas.fill_cell_grid(
            Rect {
                top: top + 5.0,
                ..area
            },
            &[colours],
        );
        frame.draw_reference_lines(canvas, chart);
    }
}
