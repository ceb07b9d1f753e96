//! A chart's SVG as a PNG.

use std::io;

use ab_glyph::Font;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};

use super::font::REGULAR;

/// The PNG has this many pixels for each of the SVG's, so that text is sharp on dense screens.
const DENSITY: f32 = 2.0;
/// A chart that would be more pixels high than this is drawn less densely.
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
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).map_err(failure)?;
    let density = DENSITY.min(MAX_HEIGHT / tree.size().height());
    let width = (tree.size().width() * density).ceil() as u32;
    let height = (tree.size().height() * density).ceil() as u32;
    let mut pixels = Pixmap::new(width, height).ok_or_else(|| failure("it has no size"))?;
    resvg::render(
        &tree,
        Transform::from_scale(density, density),
        &mut pixels.as_mut(),
    );
    pixels.encode_png().map_err(failure)
}

fn failure(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("cannot draw a chart as PNG: {cause}"))
}

/// The characters that [`png`] would draw as boxes, because its font lacks them.
pub(crate) fn missing_glyphs(svg: &str) -> Vec<char> {
    svg.chars()
        .filter(|&c| !c.is_ascii() && REGULAR.glyphs.glyph_id(c).0 == 0)
        .collect()
}
