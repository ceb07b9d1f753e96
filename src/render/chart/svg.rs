//! A drawing backend for the plotters library that writes SVG. Its coordinates are in subpixels,
//! which are tenths of a pixel.
//!
//! Plotters' own SVG backend needs the picture's height in advance, and cannot write a title,
//! fallback fonts, dashed lines, text of several lines, or a halo around text.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fmt::Write;

use maud::Render;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontTransform, RGBColor};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

use super::font::{Font, sanitised_text};
use super::geometry::{Rect, SUBPIXELS_PER_PIXEL, subpixels};
use super::theme::Pen;

const FONTS: &str = "system-ui,'Segoe UI',Roboto,Helvetica,Arial,'DejaVu Sans',sans-serif";
/// The middle of a digit is about this many ems above the baseline, in each font that the SVG
/// names. Text is moved down by this much to centre it vertically.
pub(super) const DIGIT_CENTRE_ABOVE_BASELINE_EMS: f64 = 0.35;

type DrawResult = Result<(), DrawingErrorKind<Infallible>>;

#[derive(Default)]
pub(super) struct SvgBackend {
    /// The markup of the SVG elements that have been drawn so far, with one element on each line.
    elements: String,
}

impl SvgBackend {
    /// Returns the complete SVG file: a white background, and every element drawn so far.
    pub fn to_svg(&self, title: &str, width: f64, height: f64) -> String {
        let title = sanitised_text(title).render().0;
        let right = subpixels(width);
        let bottom = subpixels(height);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {right} {bottom}\" role=\"img\" font-family=\"{FONTS}\" fill=\"none\" \
             stroke-linejoin=\"round\">\n<title>{title}</title>\n<rect width=\"{right}\" \
             height=\"{bottom}\" fill=\"#FFF\"/>\n{}</svg>\n",
            self.elements
        )
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = BackendCoord>, pen: Pen) {
        let points = point_list(points);
        let stroke = colour_attributes("stroke", pen.colour.color());
        let width = subpixels(pen.width);
        let pattern = match pen.dashes {
            Some(dashes) => format!(r#"stroke-dasharray="{dashes}""#),
            None => r#"stroke-linecap="round""#.into(),
        };
        self.add(format!(
            r#"<polyline points="{points}" {stroke} stroke-width="{width}" {pattern}/>"#
        ));
    }

    /// Writes each line of `text`. `anchor` says which part of the whole text lies at `position`.
    /// Rotated text ignores the anchor: it reads upwards and ends at `position`.
    pub fn text(&mut self, text: &str, position: BackendCoord, anchor: Pos, font: Font) {
        let (x, y) = position;
        let mut style = format!(r#"font-size="{}" "#, subpixels(font.size));
        style += &colour_attributes("fill", font.colour.color());
        style += match anchor.h_pos {
            _ if font.is_rotated => r#" text-anchor="end""#,
            HPos::Left => "",
            HPos::Center => r#" text-anchor="middle""#,
            HPos::Right => r#" text-anchor="end""#,
        };
        if font.is_bold {
            style += r#" font-weight="bold""#;
        }
        if font.has_halo {
            style += r##" stroke="#FFF" stroke-width="30" paint-order="stroke""##;
        }
        if font.is_rotated {
            style += &format!(r#" transform="rotate(-90 {x} {y})""#);
        }
        let top = match anchor.v_pos {
            VPos::Top if !font.is_rotated => 0.0,
            VPos::Bottom => -font.height(text),
            _ => -font.height(text) / 2.0,
        };
        let mut baseline = y + subpixels(
            top + font.line_height() / 2.0 + DIGIT_CENTRE_ABOVE_BASELINE_EMS * font.size,
        );
        for line in text.lines() {
            let line = sanitised_text(line).render().0;
            self.add(format!(
                r#"<text x="{x}" y="{baseline}" {style}>{line}</text>"#
            ));
            baseline += subpixels(font.line_height());
        }
    }

    /// Fills `area` with a grid of coloured cells, given row by row from the top.
    ///
    /// A rectangle for each cell would take megabytes in a large heat map. So all cells of one
    /// colour form one SVG path, whose coordinates count cells. The path has a horizontal stroke,
    /// as thick as a row, through each run of neighbouring cells of that colour.
    pub fn fill_cell_grid(&mut self, area: Rect, rows: &[Vec<RGBColor>]) {
        let mut paths: BTreeMap<_, String> = BTreeMap::new();
        for (row, cells) in rows.iter().enumerate() {
            let mut column = 0;
            for run in cells.chunk_by(PartialEq::eq) {
                let path = paths.entry(run[0].color().rgb).or_default();
                let _ = write!(path, "M{column} {row}h{}", run.len());
                column += run.len();
            }
        }
        let width = area.width() * SUBPIXELS_PER_PIXEL / rows[0].len() as f64;
        let height = area.height() * SUBPIXELS_PER_PIXEL / rows.len() as f64;
        let left = subpixels(area.left);
        let top = area.top * SUBPIXELS_PER_PIXEL + height / 2.0;
        let transform = format!("translate({left} {top:.1}) scale({width:.4} {height:.4})");
        self.add(format!(
            r#"<g transform="{transform}" shape-rendering="crispEdges">"#
        ));
        for (rgb, path) in paths {
            let stroke = colour_attributes("stroke", BackendColor { rgb, alpha: 1.0 });
            self.add(format!(r#"<path d="{path}" {stroke}/>"#));
        }
        self.add("</g>".into());
    }

    /// Adds a filled shape to the SVG. `shape` is the element's name and geometry, such as
    /// `circle cx="1" cy="2" r="3"`.
    fn fill(&mut self, shape: String, style: &impl BackendStyle) -> DrawResult {
        self.add(format!(
            "<{shape} {}/>",
            colour_attributes("fill", style.color())
        ));
        Ok(())
    }

    fn add(&mut self, element: String) {
        self.elements += &element;
        self.elements.push('\n');
    }
}

/// Every rectangle and circle of these charts is filled, so the backend draws no outlines.
impl DrawingBackend for SvgBackend {
    type ErrorType = Infallible;

    /// The picture's height is known only at the end, so plotters is told that it has no bounds.
    fn get_size(&self) -> (u32, u32) {
        (i32::MAX as u32, i32::MAX as u32)
    }

    fn ensure_prepared(&mut self) -> DrawResult {
        Ok(())
    }

    fn present(&mut self) -> DrawResult {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, colour: BackendColor) -> DrawResult {
        self.draw_circle(point, 1, &colour, true)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> DrawResult {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> DrawResult {
        if style.color().alpha > 0.0 {
            let width = f64::from(style.stroke_width()) / SUBPIXELS_PER_PIXEL;
            self.line(path, Pen::solid(opaque(style.color()), width));
        }
        Ok(())
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        top_left: BackendCoord,
        bottom_right: BackendCoord,
        style: &S,
        _is_filled: bool,
    ) -> DrawResult {
        let (x, y) = top_left;
        let width = bottom_right.0 - x;
        let height = bottom_right.1 - y;
        self.fill(
            format!(r#"rect x="{x}" y="{y}" width="{width}" height="{height}""#),
            style,
        )
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: BackendCoord,
        radius: u32,
        style: &S,
        _is_filled: bool,
    ) -> DrawResult {
        let (x, y) = centre;
        self.fill(format!(r#"circle cx="{x}" cy="{y}" r="{radius}""#), style)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> DrawResult {
        self.fill(
            format!(r#"polygon points="{}""#, point_list(corners)),
            style,
        )
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        position: BackendCoord,
    ) -> DrawResult {
        let font = Font {
            is_rotated: matches!(style.transform(), FontTransform::Rotate270),
            ..Font::regular(style.size(), opaque(style.color()))
        };
        self.text(text, position, style.anchor(), font);
        Ok(())
    }
}

fn opaque(colour: BackendColor) -> RGBColor {
    let (red, green, blue) = colour.rgb;
    RGBColor(red, green, blue)
}

/// The SVG attributes that set `property`, which is `fill` or `stroke`, to `colour`, with an
/// opacity if the colour is translucent.
fn colour_attributes(property: &str, colour: BackendColor) -> String {
    let (red, green, blue) = colour.rgb;
    let mut attributes = format!(r##"{property}="#{red:02X}{green:02X}{blue:02X}""##);
    if colour.alpha < 1.0 {
        attributes += &format!(r#" {property}-opacity="{}""#, colour.alpha);
    }
    attributes
}

fn point_list(points: impl IntoIterator<Item = BackendCoord>) -> String {
    let mut list = String::new();
    for (x, y) in points {
        let _ = write!(list, "{x},{y} ");
    }
    list
}
