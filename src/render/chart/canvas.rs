//! A drawing that grows downwards. Plotters writes each shape; its defaults are then stripped, to keep files small.

use std::collections::BTreeMap;

use maud::html;
use plotters::backend::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontTransform, RGBColor};

use super::font::{self, FAMILY, Font, drawable};
use super::geometry::{Align, Area, Spot};
use super::theme::{MARGIN, Pen, Size};

/// Plotters takes whole coordinates, so it draws in tenths of a pixel.
const FINE: f64 = 10.0;
const FONTS: &str = "system-ui,'Segoe UI',Roboto,Helvetica,Arial,'DejaVu Sans',sans-serif";
const HALO: &str = r##" stroke="#FFF" stroke-width="30" paint-order="stroke""##;
const DEFAULTS: [&str; 5] = [
    r#" opacity="1""#,
    r#" stroke="none""#,
    r#" text-anchor="start""#,
    r#" dy="0.5ex""#,
    r#" font-family="DejaVu Sans""#,
];

pub(super) struct Canvas {
    pub size: Size,
    /// Where the unused part begins.
    pub cursor: f64,
    /// What each piece of text covers.
    pub labels: Vec<Area>,
    shapes: String,
}

impl Canvas {
    pub fn new(size: Size) -> Self {
        font::register();
        Self { size, cursor: MARGIN, labels: Vec::new(), shapes: String::new() }
    }

    /// The right edge, inside the margin.
    pub fn right(&self) -> f64 {
        self.size.width() - MARGIN
    }

    pub fn finish(self, title: &str) -> String {
        let (width, height) = (self.size.width(), (self.cursor + MARGIN).ceil());
        let title = html! { title { (drawable(title)) } }.into_string();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"{FONTS}\" stroke-linejoin=\"round\">\n{title}\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#FFF\"/>\n<g transform=\"scale({})\">\n{}</g>\n</svg>\n",
            1.0 / FINE,
            self.shapes
        )
    }

    /// Wrapped text across the whole width, at the cursor.
    pub fn paragraph(&mut self, text: &str, font: Font) {
        for line in font.wrapped(text, self.right() - MARGIN, 4) {
            self.text(&line, (MARGIN, self.cursor + font.line_height() / 2.0), Align::Left, font);
            self.cursor += font.line_height();
        }
    }

    /// Wrapped text at the cursor, as nearly centred under `area` as the margins allow.
    pub fn caption(&mut self, text: &str, area: Area) {
        let font = self.size.muted_font();
        let lines = font.wrapped(text, self.right() - MARGIN, 4);
        let (half, height) = (font.widest(&lines) / 2.0, lines.len() as f64 * font.line_height());
        let x = area.centre().0.max(MARGIN + half).min(self.right() - half);
        self.lines(&lines, (x, self.cursor + 4.0 + height / 2.0), Align::Centre, font);
        self.cursor += 4.0 + height;
    }

    /// Lines of text whose middle is at the height of `(x, y)`.
    pub fn lines(&mut self, lines: &[String], (x, y): Spot, align: Align, font: Font) {
        for (index, line) in lines.iter().enumerate() {
            let below_middle = index as f64 - (lines.len() - 1) as f64 / 2.0;
            self.text(line, (x, y + below_middle * font.line_height()), align, font);
        }
    }

    pub fn text(&mut self, text: &str, (x, y): Spot, align: Align, font: Font) {
        self.labels.push(font.area(text, (x, y), align));
        self.letters(text, (x, y + 0.35 * font.size), align, font, FontTransform::None);
    }

    /// Centred text, unless it would touch other text or the edge.
    pub fn text_if_free(&mut self, text: &str, at: Spot, font: Font) {
        if self.is_free(font.area(text, at, Align::Centre)) {
            self.text(text, at, Align::Centre, font);
        }
    }

    pub fn is_free(&self, area: Area) -> bool {
        let area = area.grown(2.0, 0.0);
        area.left >= 0.0 && area.right <= self.size.width() && !self.labels.iter().any(|label| label.overlaps(area))
    }

    /// Text that reads upwards and ends at `(x, y)`.
    pub fn hanging_text(&mut self, text: &str, (x, y): Spot, font: Font) {
        self.labels.push(Area::between((x - font.size / 2.0, y), (x + font.size / 2.0, y + font.width(text))));
        self.letters(text, (x + 0.35 * font.size, y), Align::Right, font, FontTransform::Rotate270);
    }

    fn letters(&mut self, text: &str, baseline: Spot, align: Align, font: Font, turn: FontTransform) {
        /// Plotters divides a font's size by this.
        const SHRINK: f64 = 1.24;
        let anchor = match align {
            Align::Left => HPos::Left,
            Align::Centre => HPos::Center,
            Align::Right => HPos::Right,
        };
        let size = font.size * FINE * SHRINK;
        let face = FontDesc::new(FAMILY.into(), size, font.style()).transform(turn);
        let style = face.color(&font.colour).pos(Pos::new(anchor, VPos::Center));
        let element = element(|svg| svg.draw_text(&drawable(text), &style, fine(baseline)));
        let tidy_size = format!("font-size=\"{}\"{}", font.size * FINE, if font.has_halo { HALO } else { "" });
        self.push(&element.replace(&format!("font-size=\"{}\"", size / SHRINK), &tidy_size));
    }

    pub fn line(&mut self, path: &[Spot], pen: Pen) {
        let style = pen.colour.stroke_width((pen.width * FINE).round() as u32);
        let element = element(|svg| svg.draw_path(path.iter().copied().map(fine), &style));
        match pen.dashes {
            "" => self.push(&element),
            dashes => self.push(&element.replace("/>", &format!(" stroke-dasharray=\"{dashes}\"/>"))),
        }
    }

    pub fn rectangle(&mut self, area: Area, colour: RGBColor) {
        let (from, to) = (fine((area.left, area.top)), fine((area.right, area.bottom)));
        self.push(&element(|svg| svg.draw_rect(from, to, &colour.filled(), true)));
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Spot>, colour: impl Color) {
        self.push(&element(|svg| svg.fill_polygon(corners.into_iter().map(fine), &colour.filled())));
    }

    pub fn dot(&mut self, centre: Spot, radius: f64, colour: RGBColor) {
        self.push(&element(|svg| svg.draw_circle(fine(centre), (radius * FINE) as u32, &colour.filled(), true)));
    }

    /// Fills `area` with equal rows of cells, without seams. A rectangle for each would take megabytes in a
    /// large sweep, so each colour is one path made of runs of cells.
    pub fn tiles(&mut self, area: Area, rows: &[Vec<RGBColor>]) {
        let mut paths: BTreeMap<(u8, u8, u8), String> = BTreeMap::new();
        for (row, cells) in rows.iter().enumerate() {
            let mut column = 0;
            for run in cells.chunk_by(|a, b| a == b) {
                *paths.entry(run[0].rgb()).or_default() += &format!("M{column} {row}h{}v1H{column}", run.len());
                column += run.len();
            }
        }
        let (left, top) = fine((area.left, area.top));
        let across = area.width() * FINE / rows.first().map_or(1, Vec::len) as f64;
        let down = area.height() * FINE / rows.len() as f64;
        let place = format!("translate({left} {top}) scale({across:.3} {down:.3})");
        self.push(&format!("<g transform=\"{place}\" shape-rendering=\"crispEdges\">"));
        for ((red, green, blue), path) in paths {
            self.push(&format!("<path fill=\"#{red:02X}{green:02X}{blue:02X}\" d=\"{path}\"/>"));
        }
        self.push("</g>");
    }

    /// Many separate strokes as one shape.
    pub fn strokes(&mut self, strokes: &[[Spot; 2]], pen: Pen) {
        let stroke = |ends: &[Spot; 2]| {
            let [(x0, y0), (x1, y1)] = ends.map(fine);
            format!("M{x0} {y0}l{} {}", x1 - x0, y1 - y0)
        };
        let (path, RGBColor(red, green, blue)) = (strokes.iter().map(stroke).collect::<String>(), pen.colour);
        if !path.is_empty() {
            let paint = format!("stroke=\"#{red:02X}{green:02X}{blue:02X}\" stroke-width=\"{:.0}\"", pen.width * FINE);
            self.push(&format!("<path {paint} stroke-linecap=\"round\" d=\"{path}\"/>"));
        }
    }

    fn push(&mut self, element: &str) {
        self.shapes.push_str(element);
        self.shapes.push('\n');
    }
}

fn fine((x, y): Spot) -> (i32, i32) {
    ((x * FINE).round() as i32, (y * FINE).round() as i32)
}

/// The one element that `draw` writes, without the document around it.
fn element<E: std::fmt::Debug>(draw: impl FnOnce(&mut SVGBackend) -> Result<(), E>) -> String {
    let mut document = String::new();
    draw(&mut SVGBackend::with_string(&mut document, (0, 0))).expect("drawing into a string cannot fail");
    let lines: Vec<&str> = document.lines().collect();
    DEFAULTS.iter().fold(lines[1..lines.len() - 1].concat(), |element, default| element.replace(default, ""))
}
