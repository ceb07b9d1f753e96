//! The root of the SVG, which holds all that plotters cannot write: a title, fallback fonts and a style sheet.

use maud::html;
use plotters::style::{Color, RGBAColor, RGBColor};

use super::font::drawable;
use super::geometry::SUBPIXELS;

const FONTS: &str = "system-ui,'Segoe UI',Roboto,Helvetica,Arial,'DejaVu Sans',sans-serif";
/// Plotters repeats these on every shape, where the root or SVG's defaults will do.
const REDUNDANT: [&str; 5] = [
    r#" font-family="DejaVu Sans""#,
    r#" fill="none""#,
    r#" opacity="1""#,
    r#" stroke="none""#,
    r#" text-anchor="start""#,
];

/// A rule of the style sheet. Plotters writes no classes, so a shape selects it by an opacity just below 1.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    opacity: f64,
    css: &'static str,
}

/// A white edge that keeps lines from running through letters.
pub(super) const HALO: Effect = Effect { opacity: 0.99, css: "stroke:#FFF;stroke-width:30px;paint-order:stroke" };
/// Shapes that touch show no seam.
pub(super) const SEAMLESS: Effect = Effect { opacity: 0.98, css: "shape-rendering:crispEdges" };
/// In subpixels. `DashedLineSeries` writes an element for each dash, so that one guide would double a file.
pub(super) const DASHES: [Effect; 4] = [
    Effect { opacity: 0.97, css: "stroke-dasharray:60 40;stroke-linecap:butt" },
    Effect { opacity: 0.96, css: "stroke-dasharray:15 30;stroke-linecap:butt" },
    Effect { opacity: 0.95, css: "stroke-dasharray:110 35 20 35;stroke-linecap:butt" },
    Effect { opacity: 0.94, css: "stroke-dasharray:160 50;stroke-linecap:butt" },
];

impl Effect {
    pub fn on(self, colour: RGBColor) -> RGBAColor {
        colour.mix(self.opacity)
    }
}

/// Replaces the root's opening tag, which plotters wrote before the height was known.
pub(super) fn with_root(drawn: &str, title: &str, width: f64, height: f64) -> String {
    let (_, shapes) = drawn.split_once('\n').expect("the root's tag is the first line");
    let shapes = REDUNDANT.iter().fold(shapes.to_owned(), |shapes, attribute| shapes.replace(attribute, ""));
    // Plotters' arithmetic misses a size of 12 pixels by one bit.
    let shapes = shapes.replace("\"120.00000000000001\"", "\"120\"");
    let rule = |Effect { opacity, css }| {
        let attribute = format!("opacity=\"{opacity}\"");
        shapes.contains(&attribute).then(|| format!("[{attribute}]{{opacity:1;{css}}}"))
    };
    let rules: String = [HALO, SEAMLESS].into_iter().chain(DASHES).filter_map(rule).collect();
    let title = html! { title { (drawable(title)) } }.into_string();
    let (across, down) = (width * SUBPIXELS, height * SUBPIXELS);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {across} {down}\" role=\"img\" font-family=\"{FONTS}\" fill=\"none\" \
         stroke-linejoin=\"round\" stroke-linecap=\"round\">\n{title}\n<style>{rules}</style>\n\
         <rect width=\"{across}\" height=\"{down}\" fill=\"#FFF\"/>\n{shapes}"
    )
}
