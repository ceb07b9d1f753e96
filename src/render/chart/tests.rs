use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree::{Document as Xml, Node};

use super::canvas::Canvas;
use super::font::Font;
use super::geometry::{Area, SUBPIXELS};
use super::patches::patches;
use super::root::with_root;
use super::samples::{about, each_kind, with_symbols};
use super::theme::{INK, MUTED, PAPER, series_fill};
use super::{Size, png, svg, table_for_programs};
use crate::document::{Axis, Chart, HeatMap, Plot, Series};

const WIN_RATES: [f64; 4] = [0.281, 0.261, 0.241, 0.221];
const LONG: &str =
    "a-strategy-with-a-very-long-name and WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW 長い名前 ";

fn chart(plot: Plot) -> Chart {
    Chart::new("sample", "Does the first seat win more?", Axis::plain("Seat"), Axis::rate("Win rate"), plot)
}

fn counted(count: usize) -> Vec<String> {
    (1..=count).map(|number| number.to_string()).collect()
}

fn seats() -> Chart {
    let series = vec![Series::new("", WIN_RATES.map(|rate| about(rate, 0.008)))];
    chart(Plot::Bars { categories: counted(4), series })
}

/// A length in pixels.
fn length(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse::<f64>().unwrap() / SUBPIXELS
}

/// What a `<text>` covers, less what rounding to subpixels may add.
fn covered(text: Node) -> Area {
    let (x, y, size) = (length(text, "x"), length(text, "y"), length(text, "font-size"));
    let font = Font { size, is_bold: text.has_attribute("font-weight"), ..Size::Wide.font() };
    let width = font.width(text.text().unwrap().trim());
    let along = match text.attribute("text-anchor") {
        Some("middle") => 0.0,
        Some("end") => -width / 2.0,
        _ => width / 2.0,
    };
    // The middle of a line is 0.35 em above its baseline, and half an ex is 0.27 em.
    let down = size * (if text.attribute("dy") == Some("0.76em") { 0.76 } else { 0.27 } - 0.35);
    let area = match text.attribute("transform") {
        Some(_) => Area::around((x + down, y - along), size, width),
        None => Area::around((x + along, y + down), width, size),
    };
    area.grown(-0.05, -0.05)
}

/// Labels lie inside the picture and off each other, and the SVG is well formed.
fn assert_tidy(chart: &Chart) {
    for size in [Size::Wide, Size::Narrow] {
        let svg = svg(chart, size);
        assert!(!svg.contains("NaN") && !svg.contains("width=\"-") && !svg.contains("height=\"-"), "{chart:?}");
        let xml = Xml::parse(&svg).unwrap();
        let paper = xml.descendants().find(|node| node.has_tag_name("rect")).unwrap();
        let picture = Area::between((0.0, 0.0), (size.width(), length(paper, "height")));
        let texts = xml.descendants().filter(|node| node.has_tag_name("text"));
        let labels: Vec<Area> = texts.filter(|text| !text.text().unwrap().trim().is_empty()).map(covered).collect();
        for (index, label) in labels.iter().enumerate() {
            assert!(picture.holds(*label), "{size:?}: {label:?} is clipped in {chart:?}");
            let other = labels[..index].iter().find(|other| other.overlaps(*label));
            assert!(other.is_none(), "{size:?}: {label:?} overlaps {other:?} in {chart:?}");
        }
    }
}

#[test]
fn typical_charts_are_tidy_and_have_their_numbers() {
    let charts = each_kind("seat ", &WIN_RATES, 5, 3);
    charts.iter().for_each(assert_tidy);
    let rows: Vec<usize> = charts.iter().map(|chart| table_for_programs(chart).rows.len()).collect();
    assert_eq!(rows, [5, 5, 5, 5, 5, 5, 15, 15]);
}

#[test]
fn awkward_charts_are_tidy() {
    let odd = [0.0, 0.25, 0.3, 1.0, -0.4, 17.0, 1e-22, 4e12, 1e300, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut pick = |count: usize| random.random_range(0..count);
    for _ in 0..60 {
        let values: Vec<f64> = (0..=pick(4)).map(|_| odd[pick(odd.len())]).collect();
        let text = ["", "seat ", "a few short words ", LONG][pick(4)];
        each_kind(text, &values, [0, 1, 2, 7, 40][pick(5)], [0, 1, 3, 10][pick(4)]).iter().for_each(assert_tidy);
    }
}

#[test]
fn large_charts_make_small_files() {
    let heat = |side: usize| {
        let cell = |row: usize, column: usize| about(((row * column) as f64).sqrt() / side as f64, 0.003);
        HeatMap::new(counted(side), counted(side), Axis::rate("Win rate"), cell)
    };
    let curve = || (0..100_000).map(|index| about((f64::from(index) / 9_000.0).sin() + 1.0, 0.05));
    let lines = Plot::Lines { x: (0..100_000).map(f64::from).collect(), series: vec![Series::new("", curve())] };
    let lengths = Plot::Histogram { first: 1, width: 1, values: curve().collect(), tone: None };
    for chart in [Plot::HeatMap(with_symbols(heat(64), "goal")), Plot::HeatMap(heat(316)), lines, lengths].map(chart) {
        assert_tidy(&chart);
        assert!(svg(&chart, Size::Wide).len() < 160_000);
    }
}

#[test]
fn bars_end_where_the_axis_says() {
    let svg = svg(&seats(), Size::Wide);
    let xml = Xml::parse(&svg).unwrap();
    let mut texts = xml.descendants().filter(|node| node.has_tag_name("text"));
    let mut tick = |label| length(texts.find(|node| node.text().unwrap().trim() == label).unwrap(), "y");
    let fifth = tick("0%") - tick("20%");
    let bars = xml.descendants().filter(|node| node.has_tag_name("rect") && node.has_attribute("x"));
    let values: Vec<f64> = bars.map(|bar| 0.2 * length(bar, "height") / fifth).collect();
    assert_eq!(values.len(), 4);
    for (drawn, given) in values.iter().zip(WIN_RATES) {
        assert!((drawn - given).abs() < 0.001, "{drawn} for {given}");
    }
}

#[test]
fn a_png_has_the_bars_and_the_title() {
    let pixels = Pixmap::decode_png(&png(&svg(&seats(), Size::Narrow)).unwrap()).unwrap();
    let bar = series_fill((0, None)).color;
    let in_bars =
        pixels.pixels().iter().filter(|pixel| (pixel.red(), pixel.green(), pixel.blue()) == (bar.0, bar.1, bar.2));
    assert!(in_bars.count() > 50_000);
    let title = &pixels.pixels()[..pixels.width() as usize * 60];
    assert!(title.iter().filter(|pixel| pixel.red() < 100).count() > 1_000);
}

#[test]
fn each_cell_has_its_own_shade() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut shade = |_| [INK, MUTED, PAPER][random.random_range(0..3)];
    let rows: Vec<Vec<_>> = (0..30).map(|_| (0..30).map(&mut shade).collect()).collect();
    let mut drawn = String::new();
    let canvas = Canvas::new(&mut drawn, Size::Narrow);
    patches(rows.iter().cloned()).for_each(|polygon| canvas.draw(polygon));
    drop(canvas);
    let pixels = Pixmap::decode_png(&png(&with_root(&drawn, "", 30.0, 30.0)).unwrap()).unwrap();
    for (pixel, index) in pixels.pixels().iter().zip(0..) {
        let shade = rows[index / 120][index % 60 / 2];
        assert_eq!((pixel.red(), pixel.green(), pixel.blue()), (shade.0, shade.1, shade.2), "pixel {index}");
    }
}
