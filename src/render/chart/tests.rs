use plotters::style::RGBColor;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree::{Document as Xml, Node};

use super::canvas::Canvas;
use super::font::Font;
use super::geometry::{Rect, SUBPIXELS_PER_PIXEL, at};
use super::samples::{each_kind, sample_estimate, with_symbols};
use super::svg::DIGIT_CENTRE_ABOVE_BASELINE_EMS;
use super::theme::{BACKGROUND_COLOUR, FOREGROUND_COLOUR, MARGIN, MUTED_COLOUR, series_fill};
use super::{Size, png, svg, table_for_programs};
use crate::document::{Axis, Chart, HeatMap, Mark, Plot, Series};

const WIN_RATES: [f64; 4] = [0.281, 0.261, 0.241, 0.221];
const OVERLONG_LABEL: &str = "a-strategy-with-a-very-long-name and \
                    WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW 長い名前 ";

fn chart(plot: Plot) -> Chart {
    Chart::new(
        "sample",
        "Does the first seat win more?",
        Axis::plain("Seat"),
        Axis::rate("Win rate"),
        plot,
    )
}

fn labels_from_one(count: usize) -> Vec<String> {
    (1..=count).map(|number| number.to_string()).collect()
}

fn seat_win_rate_chart() -> Chart {
    let series = vec![Series::new(
        "",
        WIN_RATES.map(|rate| sample_estimate(rate, 0.008)),
    )];
    chart(Plot::Bars {
        categories: labels_from_one(4),
        series,
    })
}

/// Reads a numeric attribute of an SVG element, and converts it from subpixels to pixels.
fn attribute_in_pixels(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse::<f64>().unwrap() / SUBPIXELS_PER_PIXEL
}

fn elements<'a>(xml: &'a Xml, tag: &str) -> Vec<Node<'a, 'a>> {
    xml.descendants()
        .filter(|node| node.has_tag_name(tag))
        .collect()
}

/// The rectangle that an SVG `<text>` element covers. It is shrunk by a tenth of a pixel, so that
/// rounding errors do not count as overlaps.
fn covered_area(text: Node) -> Rect {
    let size = attribute_in_pixels(text, "font-size");
    let font = Font {
        is_bold: text.has_attribute("font-weight"),
        ..Font::regular(size, FOREGROUND_COLOUR)
    };
    let width = font.width(text.text().unwrap_or_default());
    let x = attribute_in_pixels(text, "x");
    let y = attribute_in_pixels(text, "y") - DIGIT_CENTRE_ABOVE_BASELINE_EMS * size;
    let area = match text.attribute("text-anchor") {
        // Rotated text ends at its anchor point, so its rectangle extends downwards from there.
        _ if text.has_attribute("transform") => Rect::new(x - size / 2.0, y, size, width),
        Some("middle") => Rect::around(at(x, y), width, size),
        Some("end") => Rect::around(at(x - width / 2.0, y), width, size),
        _ => Rect::around(at(x + width / 2.0, y), width, size),
    };
    area.expanded_by(-0.1, -0.1)
}

/// Asserts that the chart's SVG is well formed, and that its labels lie inside the picture and do
/// not overlap each other, in both the wide and the narrow layout.
fn assert_valid_svg_and_labels_fit(chart: &Chart) {
    for size in [Size::Wide, Size::Narrow] {
        let svg = svg(chart, size);
        for fault in ["NaN", "width=\"-", "height=\"-"] {
            assert!(!svg.contains(fault), "{fault} in {chart:?}");
        }
        let xml = Xml::parse(&svg).unwrap();
        let paper = elements(&xml, "rect")[0];
        let picture = Rect::new(0.0, 0.0, size.width(), attribute_in_pixels(paper, "height"));
        let mut labels: Vec<Rect> = Vec::new();
        for text in elements(&xml, "text")
            .into_iter()
            .filter(Node::has_children)
        {
            let label = covered_area(text);
            assert!(
                picture.contains(label),
                "{size:?}: {label:?} is clipped in {chart:?}"
            );
            let other = labels.iter().find(|other| other.overlaps(label));
            assert!(
                other.is_none(),
                "{size:?}: {label:?} overlaps {other:?} in {chart:?}"
            );
            labels.push(label);
        }
    }
}

#[test]
fn typical_charts_fit_their_labels_and_export_every_data_row() {
    let charts = each_kind("seat ", &WIN_RATES, 5, 3);
    charts.iter().for_each(assert_valid_svg_and_labels_fit);
    let rows: Vec<usize> = charts
        .iter()
        .map(|chart| table_for_programs(chart).rows.len())
        .collect();
    assert_eq!(rows, [5, 5, 5, 5, 5, 5, 15, 15]);
}

#[test]
fn charts_with_extreme_values_and_long_names_fit_their_labels() {
    let odd = [
        0.0,
        0.25,
        0.3,
        1.0,
        -0.4,
        17.0,
        1e-22,
        4e12,
        1e300,
        f64::NAN,
        f64::INFINITY,
        f64::NEG_INFINITY,
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..60 {
        let count = random.random_range(1..=4);
        let values = Vec::from_iter((0..count).map(|_| *odd.choose(&mut random).unwrap()));
        let text = ["", "seat ", "a few short words ", OVERLONG_LABEL]
            .choose(&mut random)
            .unwrap();
        let places = [0, 1, 2, 7, 40].choose(&mut random).unwrap();
        let series = [0, 1, 3, 10].choose(&mut random).unwrap();
        each_kind(text, &values, *places, *series)
            .iter()
            .for_each(assert_valid_svg_and_labels_fit);
    }
}

/// A square heat map whose values rise smoothly from one corner to the other.
fn gradient_heat_map(side: usize) -> HeatMap {
    HeatMap::new(
        labels_from_one(side),
        labels_from_one(side),
        Axis::rate("Win rate"),
        |row, column| sample_estimate(((row * column) as f64).sqrt() / side as f64, 0.003),
    )
}

#[test]
fn large_charts_make_small_files() {
    let x = Vec::from_iter((0..100_000).map(f64::from));
    let values = Vec::from_iter(
        x.iter()
            .map(|x| sample_estimate((x / 9_000.0).sin() + 1.0, 0.05)),
    );
    let plots = [
        Plot::HeatMap(with_symbols(gradient_heat_map(64), "goal")),
        Plot::HeatMap(gradient_heat_map(316)),
        Plot::Lines {
            x,
            series: vec![Series::new("", values.clone())],
        },
        Plot::Histogram {
            first: 1,
            width: 1,
            values,
            tone: None,
        },
    ];
    for chart in plots.map(chart) {
        assert_valid_svg_and_labels_fit(&chart);
        assert!(svg(&chart, Size::Wide).len() < 160_000);
    }
}

#[test]
fn bars_end_where_the_axis_says() {
    let svg = svg(&seat_win_rate_chart(), Size::Wide);
    let xml = Xml::parse(&svg).unwrap();
    let texts = elements(&xml, "text");
    let [zero, fifth] = ["0%", "20%"].map(|label| {
        attribute_in_pixels(
            *texts
                .iter()
                .find(|text| text.text() == Some(label))
                .unwrap(),
            "y",
        )
    });
    // Skip the SVG's first rectangle, which is the white background and not a bar.
    let bars = &elements(&xml, "rect")[1..];
    assert_eq!(bars.len(), 4);
    for (bar, given) in bars.iter().zip(WIN_RATES) {
        let drawn = 0.2 * attribute_in_pixels(*bar, "height") / (zero - fifth);
        assert!((drawn - given).abs() < 0.001, "{drawn} for {given}");
    }
}

#[test]
fn a_reference_line_is_dashed_and_bar_labels_have_a_white_outline() {
    let svg = svg(&seat_win_rate_chart().marked(Mark::fair(0.25)), Size::Wide);
    let xml = Xml::parse(&svg).unwrap();
    let lines = elements(&xml, "polyline");
    let dashed = lines
        .iter()
        .filter(|line| line.has_attribute("stroke-dasharray"));
    assert_eq!(dashed.count(), 2, "the guide, and its swatch in the legend");
    let mut texts = elements(&xml, "text");
    texts.retain(|text| text.has_attribute("paint-order"));
    let numbers = Vec::from_iter(texts.iter().filter_map(Node::text));
    assert_eq!(numbers, ["28.1%", "26.1%", "24.1%", "22.1%"]);
}

fn pixel_colours(svg: &str) -> Vec<RGBColor> {
    let pixels = Pixmap::decode_png(&png(svg).unwrap()).unwrap();
    pixels
        .pixels()
        .iter()
        .map(|pixel| RGBColor(pixel.red(), pixel.green(), pixel.blue()))
        .collect()
}

/// The width in pixels of the PNG of a chart in the narrow (phone) layout.
const PNG_WIDTH: usize = 680;

#[test]
fn a_png_has_the_bars_and_the_title() {
    let colours = pixel_colours(&svg(&seat_win_rate_chart(), Size::Narrow));
    assert!(
        colours
            .iter()
            .filter(|&&colour| colour == series_fill(0, None))
            .count()
            > 50_000
    );
    let title = &colours[..PNG_WIDTH * 60];
    assert!(title.iter().filter(|colour| colour.0 < 100).count() > 1_000);
}

#[test]
fn each_cell_has_its_own_shade() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut rows = vec![vec![BACKGROUND_COLOUR; 34]; 12];
    for cell in rows.iter_mut().flatten() {
        *cell = *[FOREGROUND_COLOUR, MUTED_COLOUR, BACKGROUND_COLOUR]
            .choose(&mut random)
            .unwrap();
    }
    // The grid of cells covers the whole picture, so each cell is 20 by 4 pixels in the PNG.
    let canvas = Canvas::new(Size::Narrow);
    canvas.fill_cell_grid(
        Rect::new(0.0, 0.0, Size::Narrow.width(), 2.0 * MARGIN),
        &rows,
    );
    for (index, colour) in pixel_colours(&canvas.to_svg("")).into_iter().enumerate() {
        assert_eq!(
            colour,
            rows[index / PNG_WIDTH / 4][index % PNG_WIDTH / 20],
            "pixel {index}"
        );
    }
}
