use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};

use polars::prelude::{ParquetReader, SerReader};
use resvg::usvg::roxmltree::Document as Xml;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::chart::samples::{each_kind, sample_estimate};
use super::csv::spreadsheet_text;
use super::{FileOptions, Format, files, write_findings, write_text};
use crate::document::{Block, Cell, Column, Document, Finding, Section, Table};
use crate::stats::{Estimate, Figure, Figures, JudgedGoal, Leeway, Summary, Unit, Verdict};

const HOSTILE: &str = "=1+1|<script>\"'`*\x1b[31m\u{9b}\n../#";

fn seats(strategy: &str) -> Table {
    let columns = vec![
        Column::plain("seat", "Seat"),
        Column::plain("strategy", "Strategy"),
        Column::estimate("win_rate", "Win rate", Unit::Rate),
        Column::estimate("lead", "Lead", Unit::Number),
    ];
    Table::new("seats", "By seat", columns).with_rows([
        vec![
            1_u32.into(),
            strategy.into(),
            Estimate::new(0.2807, 0.2798, 0.2816).into(),
            sample_estimate(-1.5, 0.25).into(),
        ],
        vec![
            2_u32.into(),
            "bully".into(),
            Estimate::new(0.0912, 0.0906, 0.0918).into(),
            Estimate::UNDEFINED.into(),
        ],
    ])
}

fn document(words: &str, blocks: Vec<Block>) -> Document {
    let (estimate, unit) = (Estimate::new(18.0, 17.5, f64::INFINITY), Unit::Number);
    let metrics = Figures(vec![Figure {
        name: words.into(),
        meaning: "".into(),
        unit,
        estimate,
    }]);
    let goals = vec![JudgedGoal {
        goal: words.into(),
        verdict: Verdict::Missed,
        estimate,
        unit,
        leeway: Leeway::default(),
        hangs_on_unfinished: false,
    }];
    let command = format!("evenodds run {words}");
    Document {
        title: words.into(),
        subtitle: words.into(),
        summary: Summary {
            metrics,
            goals,
            ..Summary::default()
        },
        findings: vec![Finding {
            topic: "seats",
            text: words.into(),
            command,
            ..Finding::default()
        }],
        sections: vec![Section::answer(words, words, blocks)],
        has_page: true,
        ..Document::default()
    }
}

fn written(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    bytes
}

fn render_files(document: &Document, options: FileOptions) -> Vec<(String, Vec<u8>)> {
    files(document, options)
        .into_iter()
        .map(|(name, write)| (name, written(write)))
        .collect()
}

fn render_text(document: &Document, format: Format, width: Option<u16>) -> String {
    String::from_utf8(written(|out| {
        write_text(document, format, (width, FileOptions::default()), out)
    }))
    .unwrap()
}

fn text_files(document: &Document) -> BTreeMap<String, String> {
    let files = render_files(document, FileOptions::default());
    files
        .into_iter()
        .map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap()))
        .collect()
}

#[test]
fn spreadsheets_get_no_formulas() {
    for formula in ["=1+1", "+A1", "-1+1", "@SUM(A1)", " =1", "-inf"] {
        assert_eq!(spreadsheet_text(formula), format!("'{formula}"));
    }
    assert_eq!(spreadsheet_text("-0.5"), "-0.5");
}

#[test]
fn a_wide_table_fits_the_terminal_and_loses_nothing() {
    let columns = (0..9)
        .map(|index| Column::estimate(format!("c{index}"), "A heading of some length", Unit::Rate));
    let cells =
        (0..9).map(|index| Cell::from(sample_estimate(0.11 + f64::from(index) / 10.0, 0.002)));
    let table = Table::new(
        "wide",
        "",
        [Column::plain("name", "Name")]
            .into_iter()
            .chain(columns)
            .collect(),
    );
    let row = ["a name that goes on for a good many words".into()]
        .into_iter()
        .chain(cells)
        .collect();
    let document = document("irps", vec![Block::Table(table.with_rows([row]))]);
    for width in [50, 80, 120] {
        let printed = render_text(&document, Format::Table, Some(width));
        assert!(
            printed.lines().all(|line| line.width() <= width.into()),
            "{printed}"
        );
        assert!(
            (1..=9).all(|tens| printed.contains(&format!("({tens}0.8 to {tens}1.2)"))),
            "{printed}"
        );
    }
}

#[test]
fn an_incomplete_result_says_so_everywhere() {
    let mut document = document("irps", Vec::new());
    document.summary.is_partial = true;
    let files = text_files(&document);
    assert!(files["result.json"].contains("\"complete\": false"));
    let headlines = String::from_utf8(written(|out| write_findings(&document, None, out))).unwrap();
    for shown in [&files["index.html"], &files["README.md"], &headlines] {
        assert!(shown.contains("Incomplete"));
    }
}

#[test]
fn polars_reads_a_table_and_its_gaps() {
    let document = document("irps", vec![Block::Data(seats("greedy"))]);
    let files = BTreeMap::from_iter(render_files(
        &document,
        FileOptions {
            parquet: true,
            png: false,
        },
    ));
    let seats = ParquetReader::new(Cursor::new(&files["seats.parquet"]))
        .finish()
        .unwrap();
    assert_eq!(
        seats["lead"].f64().unwrap().iter().collect::<Vec<_>>(),
        [Some(-1.5), None]
    );
}

#[test]
fn the_page_is_self_contained() {
    let document = document(
        "irps",
        each_kind("seat ", &[0.3, 0.2], 4, 2)
            .into_iter()
            .map(Block::Chart)
            .collect(),
    );
    let page = &text_files(&document)["index.html"];
    assert!(
        ["<script", "src=", "url(", "@import"]
            .iter()
            .all(|request| !page.contains(request))
    );
    assert_eq!(
        page.matches("<summary>The numbers").count(),
        document.charts().count()
    );
}

#[test]
fn text_stays_text() {
    let mut table = Table {
        name: HOSTILE.into(),
        title: HOSTILE.into(),
        ..seats(HOSTILE)
    };
    table.columns[0] = Column::named(HOSTILE);
    let charts = each_kind(HOSTILE, &[0.1, 0.2, 0.4], 2, 2)
        .into_iter()
        .map(Block::Chart);
    let document = document(
        HOSTILE,
        charts
            .chain([Block::Text(HOSTILE.into()), Block::Table(table)])
            .collect(),
    );
    let mut outputs = text_files(&document);
    assert_eq!(
        outputs.len(),
        3 + 2 + 2 * document.charts().count(),
        "no file takes another's name"
    );
    outputs.insert(
        "terminal".into(),
        render_text(&document, Format::Table, Some(80)),
    );
    for (name, output) in &outputs {
        let is_harmless = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        assert!(
            !name.starts_with('.') && name.chars().all(is_harmless),
            "{name}"
        );
        assert!(
            output.chars().all(|c| c == '\n' || !c.is_control()),
            "{name}"
        );
        match name.rsplit('.').next().unwrap() {
            "svg" => {
                let xml = Xml::parse(output).unwrap();
                assert!(
                    xml.descendants()
                        .any(|node| node.text().is_some_and(|text| text.contains("<script>")))
                );
                assert!(!xml.descendants().any(|node| node.has_tag_name("script")));
            }
            "html" => assert!(!output.contains("<script") && output.contains("&lt;script&gt;")),
            "csv" => assert!(
                output
                    .split([',', '\n'])
                    .all(|field| !field.trim_start_matches('"').starts_with('='))
            ),
            "json" => assert_eq!(
                serde_json::from_str::<Value>(output).unwrap()["findings"][0]["text"],
                HOSTILE
            ),
            "md" => {
                assert!(
                    output.lines().all(
                        |line| !line.contains("<script") || line.starts_with("   evenodds run")
                    )
                );
                let row = r#"| 1 | =1+1\|&lt;script&gt;"'\`\*\\u{1b}\[31m\\u{9b}\\n../\# |"#;
                assert!(output.contains(row), "{output}");
            }
            _ => assert!(output.contains(r"\u{1b}[31m")),
        }
    }
}

#[test]
fn backticks_cannot_end_a_code_block() {
    let printed = render_text(
        &document("irps", vec![Block::Drawing(vec!["```".into()].into())]),
        Format::Markdown,
        None,
    );
    assert!(printed.contains("````text\n```\n````"));
}
