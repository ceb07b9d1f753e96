use std::collections::BTreeMap;
use std::io::Cursor;

use polars::prelude::{ParquetReader, SerReader};
use resvg::usvg::roxmltree::Document as Xml;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::chart::samples::{self, about};
use super::{FileOptions, Format, files, headlines, text};
use crate::document::{Block, Cell, Column, Document, Figure, Finding, JudgedGoal, Section, Table, Unit, Verdict};
use crate::stats::Estimate;

const HOSTILE: &str = "=1+1|<script>\"'`*\x1b[31m\u{9b}\n../#";
const PAGE: FileOptions = FileOptions { parquet: false, png: false, page: true };

fn seats(strategy: &str) -> Table {
    let columns = vec![
        Column::plain("seat", "Seat"),
        Column::plain("strategy", "Strategy"),
        Column::estimate("win_rate", "Win rate", Unit::Rate),
        Column::estimate("lead", "Lead", Unit::Number),
    ];
    Table::new("seats", "By seat", columns).with_rows([
        vec![1_u32.into(), strategy.into(), Estimate::new(0.2807, 0.2798, 0.2816).into(), about(-1.5, 0.25).into()],
        vec![2_u32.into(), "bully".into(), Estimate::new(0.0912, 0.0906, 0.0918).into(), Estimate::UNDEFINED.into()],
    ])
}

fn document(words: &str, blocks: Vec<Block>) -> Document {
    let estimate = Estimate::new(18.0, 17.5, f64::INFINITY);
    Document {
        command: "run",
        game: "irps",
        title: words.into(),
        subtitle: words.into(),
        seed: u64::MAX,
        games: 1_000,
        scenario: json!({"players": [words]}),
        metrics: vec![Figure { name: words.into(), meaning: words.into(), unit: Unit::Number, estimate }],
        goals: vec![JudgedGoal {
            goal: words.into(),
            verdict: Verdict::Missed,
            estimate: about(0.0625, 0.0078125),
            unit: Unit::Gap,
        }],
        findings: vec![Finding::new("seats", words.into(), format!("evenodds run {words}"))],
        sections: vec![Section { question: words.into(), heading: words.into(), blocks }],
        ..Document::default()
    }
}

fn plain() -> Document {
    let hidden = Table::new("hidden", "Hidden", vec![Column::plain("flag", "Flag")]).with_rows([vec![true.into()]]);
    document(
        "irps",
        vec![Block::Table(seats("greedy")), Block::Data(hidden), Block::Chart(samples::typical().remove(0))],
    )
}

fn hostile() -> Document {
    let mut table = seats(HOSTILE);
    (table.name, table.title) = (HOSTILE.into(), HOSTILE.into());
    table.columns[0] = Column::plain(HOSTILE, HOSTILE);
    let words = [Block::Text(HOSTILE.into()), Block::Table(table)];
    let charts = samples::each_kind(HOSTILE, &[0.1, 0.2, 0.4], 2, 2).into_iter().map(Block::Chart);
    document(HOSTILE, words.into_iter().chain(charts).collect())
}

fn text_files(document: &Document) -> BTreeMap<String, String> {
    files(document, PAGE).unwrap().into_iter().map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
}

#[test]
fn json_has_the_promised_fields() {
    let mut document = plain();
    document.extra.insert("points".into(), json!([{"set": {"a": [1, 2]}}, [], {}]));
    let printed = text(&document, Format::Json, None).unwrap();
    let expected = json!({
        "format": 1, "version": env!("CARGO_PKG_VERSION"), "command": "run", "game": "irps", "seed": u64::MAX,
        "games": 1000, "complete": true, "scenario": {"players": ["irps"]},
        "metrics": {"irps": {"value": 18.0, "low": 17.5, "high": null, "exact": false}},
        "goals": [{"goal": "irps", "verdict": "missed", "value": 0.0625, "low": 0.0546875, "high": 0.0703125}],
        "findings": [{"topic": "seats", "text": "irps", "command": "evenodds run irps"}],
        "warnings": [],
        "tables": {
            "seats": [
                {"seat": 1, "strategy": "greedy", "win_rate": 0.2807, "low": 0.2798, "high": 0.2816,
                 "lead": -1.5, "lead_low": -1.75, "lead_high": -1.25},
                {"seat": 2, "strategy": "bully", "win_rate": 0.0912, "low": 0.0906, "high": 0.0918,
                 "lead": null, "lead_low": null, "lead_high": null},
            ],
            "hidden": [{"flag": true}],
        },
        "points": [{"set": {"a": [1, 2]}}, [], {}],
    });
    assert_eq!(serde_json::from_str::<Value>(&printed).unwrap(), expected);
    assert!(printed.contains(r#""irps": {"value": 18.0, "low": 17.5, "high": null, "exact": false}"#));
}

#[test]
fn csv_is_the_metrics_or_the_named_table() {
    let csv = |csv_table| text(&Document { csv_table, ..plain() }, Format::Csv, None).unwrap();
    assert_eq!(csv(None), "metric,value,low,high,exact\nirps,18.0,17.5,,false\n");
    let expected = "seat,strategy,win_rate,low,high,lead,lead_low,lead_high\n\
                    1,greedy,0.2807,0.2798,0.2816,-1.5,-1.75,-1.25\n2,bully,0.0912,0.0906,0.0918,,,\n";
    assert_eq!(csv(Some("seats")), expected);
}

#[test]
fn spreadsheets_get_no_formulas() {
    for formula in ["=1+1", "+A1", "-1+1", "@SUM(A1)", " =1", "-inf"] {
        assert_eq!(super::frame::spreadsheet_text(formula), format!("'{formula}"));
    }
    assert_eq!(super::frame::spreadsheet_text("-0.5"), "-0.5");
}

#[test]
fn the_terminal_lines_numbers_up() {
    let printed = text(&plain(), Format::Table, Some(80)).unwrap();
    let expected = "\
By seat
┌──────┬──────────┬─────────────────────────┬─────────────────────┐
│ Seat │ Strategy │                Win rate │                Lead │
├──────┼──────────┼─────────────────────────┼─────────────────────┤
│    1 │ greedy   │ 28.07% (27.98 to 28.16) │ -1.5 (-1.8 to -1.2) │
│    2 │ bully    │  9.12% (9.06 to 9.18)   │  n/a                │
└──────┴──────────┴─────────────────────────┴─────────────────────┘";
    assert!(printed.contains(expected), "{printed}");
    assert!(!printed.contains("Hidden") && !printed.contains("Incomplete"));
    let headlines = headlines(&plain(), Some(80));
    assert!(printed.starts_with(&headlines) && headlines.contains("missed") && !headlines.contains("By seat"));
}

#[test]
fn a_wide_table_fits_the_terminal_and_loses_nothing() {
    let columns = (0..9).map(|index| Column::estimate(format!("c{index}"), "A heading of some length", Unit::Rate));
    let cells = (0..9).map(|index| Cell::from(about(0.11 + f64::from(index) / 10.0, 0.002)));
    let table = Table::new("wide", "", [Column::plain("name", "Name")].into_iter().chain(columns).collect());
    let row = ["a name that goes on for a good many words".into()].into_iter().chain(cells).collect();
    let document = document("irps", vec![Block::Table(table.with_rows([row]))]);
    for width in [50, 80, 120] {
        let printed = text(&document, Format::Table, Some(width)).unwrap();
        assert!(printed.lines().all(|line| line.width() <= width.into()), "{printed}");
        assert!((1..=9).all(|tens| printed.contains(&format!("({tens}0.8 to {tens}1.2)"))), "{printed}");
    }
}

#[test]
fn an_incomplete_result_says_so_everywhere() {
    let document = Document { incomplete: true, ..plain() };
    let files = text_files(&document);
    assert!(files["result.json"].contains("\"complete\": false"));
    for shown in [&files["index.html"], &files["README.md"], &headlines(&document, None)] {
        assert!(shown.contains("Incomplete"));
    }
}

#[test]
fn markdown_links_charts_only_beside_their_files() {
    let printed = text(&plain(), Format::Markdown, None).unwrap();
    assert!(printed.contains("| 1 | greedy | 28.07% (27.98 to 28.16) | -1.5 (-1.8 to -1.2) |"), "{printed}");
    assert!(!printed.contains(".svg"));
    let readme = &text_files(&plain())["README.md"];
    assert!(readme.contains("![Does the first seat win more?](seats.svg)") && readme.contains("(seats-chart.csv)"));
}

#[test]
fn files_are_named_after_their_contents() {
    let files: BTreeMap<_, _> = files(&plain(), FileOptions { parquet: true, ..PAGE }).unwrap().into_iter().collect();
    let expected = "README.md hidden.csv hidden.parquet index.html metrics.csv metrics.parquet result.json \
                    seats-chart.csv seats-chart.parquet seats.csv seats.parquet seats.svg";
    assert_eq!(files.keys().cloned().collect::<Vec<_>>().join(" "), expected);
    let seats = ParquetReader::new(Cursor::new(&files["seats.parquet"])).finish().unwrap();
    assert_eq!(seats["lead"].f64().unwrap().iter().collect::<Vec<_>>(), [Some(-1.5), None]);
}

#[test]
fn the_page_is_self_contained_and_repeats() {
    let document = document("irps", samples::typical().into_iter().map(Block::Chart).collect());
    let files = text_files(&document);
    let page = &files["index.html"];
    assert!(["<script", "src=", "url(", "@import"].iter().all(|request| !page.contains(request)));
    assert_eq!(page.matches("<details>").count(), samples::typical().len());
    assert!(files == text_files(&document));
}

#[test]
fn text_stays_text() {
    let document = hostile();
    let mut outputs = text_files(&document);
    assert_eq!(outputs.len(), 3 + 2 + 2 * document.charts().count(), "no file takes another's name");
    outputs.insert("terminal".into(), text(&document, Format::Table, Some(80)).unwrap());
    for (name, output) in &outputs {
        assert!(
            !name.starts_with('.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c)),
            "{name}"
        );
        assert!(output.chars().all(|c| c == '\n' || !c.is_control()), "{name}");
        match name.rsplit('.').next().unwrap() {
            "svg" => {
                let xml = Xml::parse(output).unwrap();
                assert!(xml.descendants().any(|node| node.text().is_some_and(|text| text.contains("<script>"))));
                assert!(!xml.descendants().any(|node| node.has_tag_name("script")));
            }
            "html" => assert!(!output.contains("<script") && output.contains("&lt;script&gt;")),
            "csv" => assert!(output.split([',', '\n']).all(|field| !field.trim_start_matches('"').starts_with('='))),
            "json" => assert_eq!(serde_json::from_str::<Value>(output).unwrap()["findings"][0]["text"], HOSTILE),
            "md" => {
                assert!(output.lines().all(|line| !line.contains("<script") || line.starts_with("   evenodds run")));
                assert!(
                    output.contains(r#"| 1 | =1+1\|&lt;script&gt;"'\`\*\\u{1b}\[31m\\u{9b}\\n../\# |"#),
                    "{output}"
                );
            }
            _ => assert!(output.contains(r"\u{1b}[31m")),
        }
    }
}

#[test]
fn backticks_cannot_end_a_code_block() {
    let printed = text(&document("irps", vec![Block::Drawing(vec!["```".into()])]), Format::Markdown, None).unwrap();
    assert!(printed.contains("````text\n```\n````"));
}
