//! A chart's SVG as a PNG.

use std::io;

use ab_glyph::{Font, FontRef};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};

use super::font::FAMILY;

/// Pixels for each of the SVG's, for sharp text on dense screens.
const DENSITY: f32 = 2.0;
const TALLEST: f32 = 16_000.0;

pub(crate) fn png(svg: &str) -> io::Result<Vec<u8>> {
    let failure = |cause: &dyn std::fmt::Display| io::Error::other(format!("cannot draw a chart as PNG: {cause}"));
    let fonts = FontdbResolver::new(|| {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        fonts.load_font_data(dejavu::sans::bold().to_vec());
        fonts.set_sans_serif_family(FAMILY);
        fonts
    });
    let resolvers = Resolvers { font: &fonts, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).map_err(|error| failure(&error))?;
    let density = DENSITY.min(TALLEST / tree.size().height());
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (side * density).ceil() as u32);
    let mut pixels = Pixmap::new(width, height).ok_or_else(|| failure(&"it has no size"))?;
    resvg::render(&tree, Transform::from_scale(density, density), &mut pixels.as_mut());
    pixels.encode_png().map_err(|error| failure(&error))
}

/// The characters that [`png`] would draw as boxes.
pub(crate) fn missing_glyphs(svg: &str) -> Vec<char> {
    let font = FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is valid");
    svg.chars().filter(|&c| !c.is_ascii() && font.glyph_id(c).0 == 0).collect()
}
