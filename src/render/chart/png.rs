//! A chart's SVG as a PNG.

use std::io;

use ab_glyph::Font;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};

use super::font::REGULAR_TYPEFACE;

/// The PNG has this many pixels for each SVG pixel, in width and in height, so that text is sharp
/// on high-resolution screens.
const PNG_PIXELS_PER_SVG_PIXEL: f32 = 2.0;
/// The greatest height of a PNG, in pixels. A chart that would be taller is drawn at a lower
/// resolution.
const MAX_HEIGHT: f32 = 16_000.0;

pub(crate) fn png(svg: &str) -> io::Result<Vec<u8>> {
    let fonts = FontdbResolver::new(|| {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        fonts.load_font_data(dejavu::sans::bold().to_vec());
        fonts.set_sans_serif_family("DejaVu Sans");
        fonts
    });
    let resolvers = Resolvers {
        font: &fonts,
        ..Resolvers::default()
    };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).map_err(png_error)?;
    let density = PNG_PIXELS_PER_SVG_PIXEL.min(MAX_HEIGHT / tree.size().height());
    let width = (tree.size().width() * density).ceil() as u32;
    let height = (tree.size().height() * density).ceil() as u32;
    let mut pixels = Pixmap::new(width, height).ok_or_else(|| png_error("it has no size"))?;
    resvg::render(
        &tree,
        Transform::from_scale(density, density),
        &mut pixels.as_mut(),
    );
    pixels.encode_png().map_err(png_error)
}

fn png_error(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("cannot draw a chart as PNG: {cause}"))
}

/// The characters in `svg` that the embedded font lacks. [`png`] would draw them as empty boxes.
pub(crate) fn missing_glyphs(svg: &str) -> Vec<char> {
    svg.chars()
        .filter(|&c| !c.is_ascii() && REGULAR_TYPEFACE.glyphs.glyph_id(c).0 == 0)
        .collect()
}
