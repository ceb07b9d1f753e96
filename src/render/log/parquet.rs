//! The game log as Parquet. Pages are encoded here and polars only frames them, because its own
//! writer is too slow: docs/architecture.md has the measurement.
//!
//! A column's dictionary is its labels, or every number up to its largest. So a value is its own
//! index, and encoding is no more than packing bits.

use std::io::{self, BufWriter, Write};
use std::iter::once;
use std::mem::take;
use std::ops::Range;

use polars_parquet::parquet::CowBuffer;
use polars_parquet::parquet::compression::CompressionOptions::Uncompressed;
use polars_parquet::parquet::encoding::Encoding;
use polars_parquet::parquet::error::ParquetError;
use polars_parquet::parquet::metadata::{Descriptor, SchemaDescriptor};
use polars_parquet::parquet::page::{DataPage, DataPageHeader, DataPageHeaderV1, DictPage, Page};
use polars_parquet::parquet::schema::Repetition;
use polars_parquet::parquet::schema::types::{
    ParquetType, PhysicalType, PrimitiveConvertedType, PrimitiveLogicalType, PrimitiveType,
};
use polars_parquet::parquet::statistics::ParquetStatistics;
use polars_parquet::parquet::write::{
    Compressor, DynIter, DynStreamingIterator, FileWriter, Version, WriteOptions,
};

use super::label::Label;
use crate::model::RowColumn;
use crate::stats::Wide;

const PAGE_ROWS: usize = 1 << 15;
/// A row group is held in memory until its pages reach this size.
const GROUP_BYTES: usize = if cfg!(test) { 1 << 19 } else { 1 << 23 };
/// A column with a larger number is written plain for the rest of its row group.
const LARGEST_INDEX: u32 = u16::MAX as u32;

pub(crate) struct ParquetLog {
    file: FileWriter<BufWriter<Box<dyn Write + Send>>>,
    game: LogColumn,
    columns: Vec<LogColumn>,
    /// The game after the last one appended.
    next_game: u64,
    waiting_rows: usize,
    group_rows: u64,
}

impl ParquetLog {
    pub fn new(writer: Box<dyn Write + Send>, columns: &[RowColumn]) -> Self {
        let columns: Vec<&[RowColumn]> = columns.chunk_by(|_, next| next.name.is_empty()).collect();
        let fields = columns.iter().map(|parts| field(&parts[0]));
        let schema = SchemaDescriptor::new(
            "log".into(),
            [field(&RowColumn::number("game"))]
                .into_iter()
                .chain(fields)
                .collect(),
        );
        let column =
            |index: usize, parts| LogColumn::new(schema.columns()[index].descriptor.clone(), parts);
        let game = column(0, &[]);
        let columns = columns
            .iter()
            .zip(1..)
            .map(|(parts, index)| column(index, parts))
            .collect();
        let options = WriteOptions {
            write_statistics: false,
            version: Version::V2,
        };
        let created_by = concat!("evenodds version ", env!("CARGO_PKG_VERSION"));
        let file = FileWriter::new(
            BufWriter::new(writer),
            schema,
            options,
            Some(created_by.into()),
        );
        Self {
            file,
            game,
            columns,
            next_game: 0,
            waiting_rows: 0,
            group_rows: 0,
        }
    }

    fn end_page(&mut self) -> io::Result<()> {
        let rows = take(&mut self.waiting_rows);
        if rows > 0 {
            self.game.push(
                Encoding::DeltaBinaryPacked,
                counting_from(self.next_game - rows as u64, rows),
                rows,
            );
            self.columns
                .iter_mut()
                .for_each(|column| column.end_page(rows));
            self.group_rows += rows as u64;
        }
        let bytes: usize = self.columns.iter().map(|column| column.bytes).sum();
        if bytes >= GROUP_BYTES {
            self.end_group()
        } else {
            Ok(())
        }
    }

    fn end_group(&mut self) -> io::Result<()> {
        if self.group_rows == 0 {
            return Ok(());
        }
        let framed = once(&mut self.game).chain(&mut self.columns).map(|column| {
            let pages = column.end_group().into_iter().map(Ok);
            Ok::<_, ParquetError>(DynStreamingIterator::new(Compressor::new(
                pages,
                Uncompressed,
                Vec::new(),
            )))
        });
        self.file
            .write(take(&mut self.group_rows), DynIter::new(framed))
            .map_err(cause)
    }

    pub fn append(&mut self, first_game: u64, columns: &[&[u32]]) -> io::Result<()> {
        if first_game != self.next_game {
            self.end_page()?;
            self.next_game = first_game;
        }
        let mut start = 0;
        while start < columns[0].len() {
            let rows = (columns[0].len() - start).min(PAGE_ROWS - self.waiting_rows);
            self.columns.iter_mut().fold(columns, |values, column| {
                column.take(values, start..start + rows)
            });
            start += rows;
            self.waiting_rows += rows;
            self.next_game += rows as u64;
            if self.waiting_rows == PAGE_ROWS {
                self.end_page()?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.end_page()?;
        self.end_group()?;
        self.file.end(None).map_err(cause)?;
        self.file.into_inner().flush()
    }
}

fn field(column: &RowColumn) -> ParquetType {
    let is_text = column.labels.is_some();
    let physical = if is_text {
        PhysicalType::ByteArray
    } else if column.wide == Some(Wide::Float) {
        PhysicalType::Double
    } else {
        PhysicalType::Int64
    };
    let mut field = PrimitiveType::from_physical(column.name.as_str().into(), physical);
    field.field_info.repetition = Repetition::Required;
    field.logical_type = is_text.then_some(PrimitiveLogicalType::String);
    field.converted_type = is_text.then_some(PrimitiveConvertedType::Utf8);
    ParquetType::PrimitiveType(field)
}

/// One column of the current row group.
struct LogColumn {
    descriptor: Descriptor,
    labels: Option<Vec<String>>,
    /// If the column's text is joined from several parts, the labels of each part. Such texts
    /// seldom repeat, so they are written without a dictionary.
    parts: Vec<Vec<Label>>,
    /// Whether the two `parts` are the halves of a wide number, and not texts.
    is_wide: bool,
    /// The values of the unfinished page, if the column has no `parts`.
    waiting: Vec<u32>,
    /// The encoded values of the unfinished page, if the column has `parts`.
    texts: Vec<u8>,
    pages: Vec<Page>,
    /// The size of `pages`.
    bytes: usize,
    /// The largest index in the packed pages, if there are any.
    largest_index: Option<u32>,
    is_plain: bool,
}

impl LogColumn {
    fn new(descriptor: Descriptor, parts: &[RowColumn]) -> Self {
        let (waiting, texts, pages) = Default::default();
        let labels = parts.first().and_then(|first| first.labels.clone());
        let words = |part: &RowColumn| {
            part.labels
                .iter()
                .flatten()
                .cloned()
                .map(Label::new)
                .collect()
        };
        let is_wide = parts.first().is_some_and(|first| first.wide.is_some());
        let parts = if parts.len() > 1 {
            parts.iter().map(words).collect()
        } else {
            Vec::new()
        };
        Self {
            descriptor,
            labels,
            parts,
            is_wide,
            waiting,
            texts,
            pages,
            bytes: 0,
            largest_index: None,
            is_plain: false,
        }
    }

    fn push(&mut self, encoding: Encoding, bytes: Vec<u8>, rows: usize) {
        // Without a count of nulls, fastparquet reads whole numbers as floats.
        let no_nulls = ParquetStatistics::new(None, None, 0, None, None, None, None, None);
        let header = DataPageHeader::V1(DataPageHeaderV1 {
            num_values: rows as i32,
            encoding: encoding.into(),
            definition_level_encoding: Encoding::Rle.into(),
            repetition_level_encoding: Encoding::Rle.into(),
            statistics: Some(no_nulls),
        });
        self.bytes += bytes.len();
        self.pages.push(Page::Data(DataPage::new(
            header,
            CowBuffer::Owned(bytes),
            self.descriptor.clone(),
            rows,
        )));
    }

    /// Adds these `rows` from the slices at the start of `values`, one slice for each part of this
    /// column. Returns the remaining slices, which belong to later columns.
    fn take<'a>(&mut self, values: &'a [&'a [u32]], rows: Range<usize>) -> &'a [&'a [u32]] {
        if self.parts.is_empty() {
            self.waiting.extend_from_slice(&values[0][rows]);
            return &values[1..];
        }
        let mut texts = take(&mut self.texts);
        for row in rows {
            if self.is_wide {
                texts.extend(Wide::bits(values[0][row], values[1][row]).to_le_bytes());
                continue;
            }
            texts.extend([0; 4]);
            let start = texts.len();
            self.parts
                .iter()
                .zip(values)
                .for_each(|(labels, values)| labels[values[row] as usize].write(&mut texts));
            let length = (texts.len() - start) as u32;
            texts[start - 4..start].copy_from_slice(&length.to_le_bytes());
        }
        self.texts = texts;
        &values[self.parts.len()..]
    }

    fn end_page(&mut self, rows: usize) {
        if !self.parts.is_empty() {
            let room = Vec::with_capacity(self.texts.len() + 64);
            let texts = std::mem::replace(&mut self.texts, room);
            return self.push(Encoding::Plain, texts, rows);
        }
        let largest = self.waiting.iter().copied().fold(0, u32::max);
        self.is_plain |= self.labels.is_none() && largest > LARGEST_INDEX;
        if self.is_plain {
            self.push(Encoding::Plain, plain(self.waiting.iter().copied()), rows);
        } else {
            self.largest_index = self.largest_index.max(Some(largest));
            self.push(
                Encoding::RleDictionary,
                packed(&self.waiting, largest),
                rows,
            );
        }
        self.waiting.clear();
    }

    fn end_group(&mut self) -> Vec<Page> {
        self.bytes = 0;
        self.is_plain = false;
        let dictionary = self.largest_index.take().map(|largest| {
            let entry =
                |label: &String| [&(label.len() as u32).to_le_bytes(), label.as_bytes()].concat();
            let (bytes, entries) = match &self.labels {
                Some(labels) => (labels.iter().flat_map(entry).collect(), labels.len()),
                None => (plain(0..=largest), largest as usize + 1),
            };
            Page::Dict(DictPage::new(CowBuffer::Owned(bytes), entries, false))
        });
        dictionary
            .into_iter()
            .chain(take(&mut self.pages))
            .collect()
    }
}

fn plain(values: impl Iterator<Item = u32>) -> Vec<u8> {
    values
        .flat_map(|value| i64::from(value).to_le_bytes())
        .collect()
}

/// The width in bits, then one run of groups of eight indexes, lowest bit first.
fn packed(indexes: &[u32], largest: u32) -> Vec<u8> {
    let width = largest.max(1).ilog2() + 1;
    let groups = indexes.len().div_ceil(8);
    let mut bytes = vec![width as u8];
    push_varint(&mut bytes, (groups as u64) << 1 | 1);
    let end = bytes.len() + groups * width as usize;
    bytes.reserve_exact(groups * width as usize + 4);
    let (mut bits, mut held) = (0_u64, 0);
    for &index in indexes {
        bits |= u64::from(index) << held;
        held += width;
        if held >= 32 {
            bytes.extend_from_slice(&(bits as u32).to_le_bytes());
            bits >>= 32;
            held -= 32;
        }
    }
    bytes.extend_from_slice(&(bits as u32).to_le_bytes());
    bytes.resize(end, 0);
    bytes
}

/// Consecutive numbers in the delta encoding: every block has a least step of 1, and no bits beyond
/// that.
fn counting_from(first: u64, count: usize) -> Vec<u8> {
    const BLOCK: usize = 128;
    const MINIBLOCKS: usize = 4;
    let zigzag = |number: u64| number << 1;
    let mut bytes = Vec::new();
    for number in [BLOCK as u64, MINIBLOCKS as u64, count as u64, zigzag(first)] {
        push_varint(&mut bytes, number);
    }
    for _ in 0..(count - 1).div_ceil(BLOCK) {
        push_varint(&mut bytes, zigzag(1));
        bytes.extend([0; MINIBLOCKS]);
    }
    bytes
}

fn push_varint(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Keeps only the I/O error, since the writer reports even a full disk as a file that is "out of
/// specification".
fn cause(error: impl ToString) -> io::Error {
    io::Error::other(
        error
            .to_string()
            .rsplit("underlying IO error: ")
            .next()
            .unwrap_or_default(),
    )
}
