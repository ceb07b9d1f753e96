use std::array::from_fn;
use std::fs::File;
use std::io::Cursor;

use polars::prelude::{DataFrame, ParquetReader, SerReader};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Log, LogFormat};
use crate::model::RowColumn;

const FIRST_GAME: u64 = 999_999_000_000;
const LABELS: [&str; 3] = ["plain", "a, \"b\"", "=1+1"];

fn columns() -> Vec<RowColumn> {
    let numbers = ["zero", "small", "wide", "spike", "huge"].map(RowColumn::number);
    let labelled = RowColumn::words("label", LABELS);
    numbers.into_iter().chain([labelled]).collect()
}

/// `spike` outgrows its dictionary in the middle of a row group.
fn values(rows: usize) -> Vec<Vec<u32>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut below = |limit: u32| (0..rows).map(|_| random.next_u32() % limit).collect();
    let spike = (0..rows)
        .map(|row| {
            if row == 40_000 {
                1 << 20
            } else {
                row as u32 / 9_000
            }
        })
        .collect();
    vec![
        below(1),
        below(12),
        below(5_000),
        spike,
        below(u32::MAX),
        below(3),
    ]
}

fn written(format: LogFormat, values: &[Vec<u32>], rows_per_call: usize) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut log = Log::new(Box::new(File::create(&file).unwrap()), format, &columns()).unwrap();
    for start in (0..values[0].len()).step_by(rows_per_call) {
        let end = values[0].len().min(start + rows_per_call);
        let slices: Vec<&[u32]> = values.iter().map(|column| &column[start..end]).collect();
        log.append(FIRST_GAME + start as u64, &slices).unwrap();
    }
    log.finish().unwrap();
    std::fs::read(file).unwrap()
}

fn assert_holds(frame: &DataFrame, values: &[Vec<u32>]) {
    let numbers = |name: &str| {
        frame[name]
            .i64()
            .unwrap()
            .into_no_null_iter()
            .collect::<Vec<_>>()
    };
    assert!(
        numbers("game")
            .into_iter()
            .eq((FIRST_GAME as i64..).take(values[0].len()))
    );
    for (column, values) in columns().iter().zip(&values[..5]) {
        assert!(
            numbers(&column.name)
                .into_iter()
                .eq(values.iter().map(|&value| i64::from(value))),
            "{}",
            column.name
        );
    }
    assert!(
        frame["label"]
            .str()
            .unwrap()
            .iter()
            .eq(values[5].iter().map(|&index| Some(LABELS[index as usize])))
    );
}

#[test]
fn polars_reads_the_parquet_log() {
    for rows in [0, 1, 2, 129, 130, 100_003] {
        let values = values(rows);
        let frame = ParquetReader::new(Cursor::new(written(LogFormat::Parquet, &values, 7_001)))
            .finish()
            .unwrap();
        assert_holds(&frame, &values);
    }
}

#[test]
fn the_csv_log_holds_every_value_and_no_formula() {
    let values = values(12_000);
    let bytes = written(LogFormat::Csv, &values, 7_001);
    let rows: Vec<(u64, [u32; 5], String)> = ::csv::Reader::from_reader(&bytes[..])
        .deserialize()
        .flatten()
        .collect();
    let labels = ["plain", "a, \"b\"", "'=1+1"];
    let row = |row: usize| {
        (
            FIRST_GAME + row as u64,
            from_fn(|column| values[column][row]),
            labels[values[5][row] as usize].into(),
        )
    };
    assert!(rows.into_iter().eq((0..12_000).map(row)));
}

#[test]
fn bytes_do_not_depend_on_the_calls() {
    let values = values(100_003);
    for format in [LogFormat::Csv, LogFormat::Parquet] {
        assert!(written(format, &values, 999) == written(format, &values, 65_536));
    }
}

#[test]
fn a_full_disk_is_an_error() {
    for format in [LogFormat::Csv, LogFormat::Parquet] {
        let mut log = Log::new(Box::new(Cursor::new([0; 16])), format, &columns()).unwrap();
        assert!(
            log.append(0, &[&[0][..]; 6])
                .and_then(|()| log.finish())
                .is_err()
        );
    }
}
