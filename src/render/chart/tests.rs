use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree::{Document as Xml, Node};

use super::geometry::Area;
use super::theme::{MARGIN, fill_colour};
use super::{Size, draw, png, samples, svg, table_for_programs};
use crate::document::Chart;

const LONG: &str =
    "a-strategy-with-a-very-long-name and WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW 長い名前 ";

/// Labels lie inside the picture and off each other, and the SVG is well formed.
fn assert_tidy(chart: &Chart) {
    for size in [Size::Wide, Size::Narrow] {
        let canvas = draw(chart, size);
        let picture = Area::between((0.0, 0.0), (size.width(), canvas.cursor + MARGIN));
        for (index, label) in canvas.labels.iter().enumerate() {
            assert!(picture.holds(*label), "{size:?}: {label:?} is clipped in {chart:?}");
            let other = canvas.labels[..index].iter().find(|other| other.overlaps(*label));
            assert!(other.is_none(), "{size:?}: {label:?} overlaps {other:?} in {chart:?}");
        }
        let svg = canvas.finish(&chart.title);
        assert!(!svg.contains("NaN"), "{chart:?}");
        Xml::parse(&svg).unwrap();
    }
}

#[test]
fn typical_charts_are_tidy() {
    samples::typical().iter().for_each(assert_tidy);
}

#[test]
fn awkward_charts_are_tidy() {
    let odd = [0.0, 0.25, 0.3, 1.0, -0.4, 17.0, 1e-22, 4e12, 1e300, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut pick = |count: usize| random.random_range(0..count);
    for _ in 0..60 {
        let values: Vec<f64> = (0..=pick(4)).map(|_| odd[pick(odd.len())]).collect();
        let text = ["", "seat ", "a few short words ", LONG][pick(4)];
        samples::each_kind(text, &values, [0, 1, 2, 7, 40][pick(5)], [0, 1, 3, 10][pick(4)])
            .iter()
            .for_each(assert_tidy);
    }
}

#[test]
fn large_charts_make_small_files() {
    for chart in samples::large() {
        assert_tidy(&chart);
        assert!(svg(&chart, Size::Wide).len() < 160_000);
    }
}

#[test]
fn bars_end_where_the_axis_says() {
    let svg = svg(&samples::typical()[0], Size::Wide);
    let xml = Xml::parse(&svg).unwrap();
    let number = |node: Node, name| node.attribute(name).unwrap().parse::<f64>().unwrap();
    let tick =
        |label| number(xml.descendants().find(|node| node.is_element() && node.text() == Some(label)).unwrap(), "y");
    let bars = xml.descendants().filter(|node| node.has_tag_name("rect") && node.has_attribute("x"));
    let values: Vec<f64> = bars.map(|bar| 0.2 * number(bar, "height") / (tick("0%") - tick("20%"))).collect();
    assert_eq!(values.len(), 4);
    for (drawn, given) in values.iter().zip([0.281, 0.261, 0.241, 0.221]) {
        assert!((drawn - given).abs() < 0.001, "{drawn} for {given}");
    }
}

#[test]
fn a_png_has_the_bars_and_the_title() {
    let pixels = Pixmap::decode_png(&png(&svg(&samples::typical()[0], Size::Narrow)).unwrap()).unwrap();
    let bar = fill_colour(0);
    let in_bars =
        pixels.pixels().iter().filter(|pixel| (pixel.red(), pixel.green(), pixel.blue()) == (bar.0, bar.1, bar.2));
    assert!(in_bars.count() > 50_000);
    let title = &pixels.pixels()[..pixels.width() as usize * 60];
    assert!(title.iter().filter(|pixel| pixel.red() < 100).count() > 1_000);
}

#[test]
fn each_chart_has_its_numbers() {
    let rows: Vec<usize> = samples::typical().iter().map(|chart| table_for_programs(chart).rows.len()).collect();
    assert_eq!(rows, [4, 5, 4, 13, 44, 60, 10, 49, 144]);
}
