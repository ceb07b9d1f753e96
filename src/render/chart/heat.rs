//! Heat maps, from a few match-ups to a large sweep or a game's map.

use std::collections::BTreeSet;

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::font::Font;
use super::frame::{Frame, LABEL_GAP, PlotAxes, ValueAxis};
use super::geometry::Rect;
use super::legend;
use super::marks::marked_values;
use super::scale::Scale;
use super::theme::{GRID, INK, MARGIN, PAPER, Pen, Size, blend, rgb, text_colour_on};
use super::values::{axis_title, decimals, is_drawable, number};
use crate::document::{Chart, HeatMap};

const MAX_HEIGHT: f64 = 640.0;
/// Few shades let neighbouring cells merge in the file, and this many still look smooth.
const SHADE_COUNT: u32 = 40;
/// These colours get darker all the way, so that the map also reads in grey.
const RISING: [u32; 5] = [0xFBF6D5, 0xADDCB8, 0x48AEC0, 0x1E68A8, 0x182A66];
/// The rising colours for harm to players, which must not look green.
const HARM: [u32; 5] = [0xFDF1E6, 0xF6BE98, 0xE37A50, 0xB8321A, 0x5E1208];
/// These colours are orange below the map's centre value, and blue above it.
const DIVERGING: [u32; 5] = [0xB34F06, 0xF2B162, 0xF2F1ED, 0x7DB7DC, 0x0F5899];

pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, map: &HeatMap) {
    let size = canvas.size;
    let shades = Shades::new(chart, map, size);
    if drawable_values(map).next().is_some() {
        canvas.paragraph(&axis_title(&map.value), size.muted_font());
        shades.draw_bar(canvas, chart);
    }
    legend::draw(canvas, chart, Vec::new());
    canvas.paragraph(&chart.y.label, size.muted_font());

    let name_room = size
        .font()
        .widest(&map.rows)
        .min(size.width() * 0.27)
        .ceil();
    let left = MARGIN + name_room + LABEL_GAP;
    let (width, height) = cell_size(map, size, canvas.right() - left);
    let x = Scale::columns(&map.columns, width, size.font());
    let y = Scale::rows(&map.rows, height, name_room, size.font());
    let area = Rect::new(left, canvas.cursor + 7.0, x.end * width, y.start * height);
    canvas.fill(area.grown(0.5, 0.5), GRID);
    let axes = PlotAxes {
        area,
        x,
        y,
        x_title: chart.x.label.clone(),
        value_axis: ValueAxis::Colour,
    };
    let frame = Frame::new(canvas, chart, axes);
    let mut colours = Vec::new();
    for row in &map.cells {
        colours.push(Vec::from_iter(
            row.iter().map(|cell| shades.colour(cell.value)),
        ));
    }
    canvas.cells(area, &colours);
    draw_outline(
        canvas,
        &frame,
        map,
        (width.min(height) / 6.0).clamp(1.0, 2.0),
    );

    let numbers = number_style(map, size.font(), width, height);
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
                (number(map.value.unit, value, decimals), font)
            }
            _ => continue,
        };
        let middle = frame.position(column as f64 + 0.5, row as f64 + 0.5);
        let colour = text_colour_on(colours[row][column]);
        canvas.text(&label, middle, HPos::Center, Font { colour, ..font });
    }
}

/// A cell's width and height, when a row may be `room` wide.
fn cell_size(map: &HeatMap, size: Size, room: f64) -> (f64, f64) {
    let rows = map.rows.len() as f64;
    let width = (room / map.columns.len() as f64).min(120.0);
    if !map.symbols.is_empty() {
        // Only a game's map has symbols, and its cells are square.
        let side = width.min(48.0).min(MAX_HEIGHT / rows);
        return (side, side);
    }
    let mut height = width
        .max(180.0 / rows)
        .min(size.pick(38.0, 32.0))
        .min(MAX_HEIGHT / rows);
    if width >= 24.0 {
        // Many rows of wide cells are drawn lower, but stay high enough for a number.
        height = height.min((400.0 / rows).max(22.0));
    }
    (width, height)
}

/// Draws where outlined cells border on others, with a pale edge that shows on dark colours.
fn draw_outline(canvas: &Canvas, frame: &Frame, map: &HeatMap, width: f64) {
    let Some((_, cells)) = &map.outlined else {
        return;
    };
    // Each edge is given by its two corners. An edge that two of the cells share cancels out.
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
    for pen in [Pen::solid(PAPER, 2.0 * width), Pen::solid(INK, width)] {
        for edge in &edges {
            frame.line(canvas, edge.map(|(x, y)| (x as f64, y as f64)), pen);
        }
    }
}

/// The decimals and the font of the cells' numbers: the most digits, and then the largest font,
/// that fit every cell. `None` if the cells are too small for numbers.
fn number_style(map: &HeatMap, font: Font, width: f64, height: f64) -> Option<(usize, Font)> {
    for (digits, min_font_size, padding) in [(3.0, 12.0, 10.0), (2.0, 10.0, 4.0)] {
        let max_font_size = font.size.min(height - 4.0);
        if max_font_size < min_font_size {
            continue;
        }
        let decimals = decimals(map.cells.iter().flatten(), map.value.unit, digits);
        let widest =
            font.widest(drawable_values(map).map(|value| number(map.value.unit, value, decimals)));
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

/// The cells' colours, and the bar that explains them.
struct Shades {
    scale: Scale,
    /// The value at which two hues meet, if there are two.
    centre: Option<f64>,
    /// The colours to blend between, evenly spaced from the lowest value to the highest.
    stops: [u32; 5],
}

impl Shades {
    fn new(chart: &Chart, map: &HeatMap, size: Size) -> Self {
        let centre = map.centre.filter(|&centre| is_drawable(centre));
        let values = drawable_values(map)
            .chain(centre)
            .chain(marked_values(chart));
        let scale = Scale::tight(values, map.value.unit, 5.0, size.muted_font()).ending_on_ticks();
        let stops = match centre {
            Some(_) => DIVERGING,
            None if map.is_harm => HARM,
            None => RISING,
        };
        Self {
            scale,
            centre,
            stops,
        }
    }

    fn colour(&self, value: f64) -> RGBColor {
        if !is_drawable(value) {
            return PAPER;
        }
        let mut share = self.scale.share(value);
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

    /// Draws the bar at the cursor, with the chart's marks on it.
    fn draw_bar(&self, canvas: &mut Canvas, chart: &Chart) {
        let inset = self.scale.label_width() / 2.0;
        let right = (MARGIN + 340.0).min(canvas.right() - inset);
        let top = canvas.cursor + 1.0;
        let area = Rect {
            left: MARGIN + inset,
            top,
            right,
            bottom: top + 16.0,
        };
        let x = self.scale.clone();
        let y = Scale::blank(0.0, 1.0, x.font);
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
        // The colours leave a strip at the top, in which the frame's bands show.
        canvas.cells(
            Rect {
                top: top + 5.0,
                ..area
            },
            &[colours],
        );
        frame.draw_guides(canvas, chart);
    }
}
