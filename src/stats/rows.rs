//! What engines emit: one row of whole numbers for each game, stored by column.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Simd;
use fearless_simd::prelude::SimdBase;

use super::midgame::Midgame;
use crate::vector::{Bytes, CacheLine, SLOTS, Words, members};

/// A row for each game of a batch, stored by column. A column is stored as bytes until one of its
/// values exceeds 255, and as `u32`s from then on.
#[derive(Debug, Default, Clone)]
pub(crate) struct Rows {
    len: usize,
    stride: usize,
    lines: Vec<CacheLine>,
    /// For each column: its values as `u32`s if one of them has exceeded 255, or else an empty
    /// list.
    wide: Vec<Vec<u32>>,
    /// Says of each column whether anything will read it; `None` means that every column will be
    /// read. An engine may leave stale values in the columns that will not be read.
    pub wanted: Option<Vec<bool>>,
    /// If a seat is given, the caller will read only whether that seat wins. An engine may then end
    /// a game as soon as that seat has won or lost.
    pub only_wins_of: Option<usize>,
    pub midgame: Option<Midgame>,
}

/// How to read a number of 64 bits. A row holds its low 32 bits in one column, and its high 32 bits
/// in the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wide {
    /// The bits are those of an `i64`.
    Whole,
    /// The bits are those of an `f64`.
    Float,
}

impl Wide {
    pub fn bits(low: u32, high: u32) -> u64 {
        u64::from(high) << 32 | u64::from(low)
    }

    #[inline]
    pub fn decode(self, low: u32, high: u32) -> f64 {
        let bits = Self::bits(low, high);
        match self {
            Self::Whole => bits.cast_signed() as f64,
            Self::Float => f64::from_bits(bits),
        }
    }
}

/// One column, with the padding that makes its length a multiple of [`SLOTS`].
pub(super) enum ColumnValues<'a> {
    Bytes(&'a [u8]),
    Wide(&'a [u32]),
}

impl Rows {
    /// Makes room for `len` rows of `columns` columns. The rows are not cleared, and hold stale
    /// values until an engine writes them.
    pub fn resize(&mut self, columns: usize, len: usize) {
        self.len = len;
        // Each column takes an odd number of cache lines, so that the columns do not all map to the
        // same sets of the CPU's cache.
        self.stride = (len.div_ceil(SLOTS) | 1) * SLOTS;
        self.lines
            .resize(columns * self.stride / SLOTS, CacheLine([0; SLOTS]));
        self.wide.resize(columns, Vec::new());
        self.wide.iter_mut().for_each(Vec::clear);
        self.midgame
            .iter_mut()
            .for_each(|midgame| midgame.resize(len));
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn columns(&self) -> usize {
        self.wide.len()
    }

    pub fn is_wanted(&self, column: usize) -> bool {
        self.wanted
            .as_ref()
            .is_none_or(|wanted| wanted.get(column) == Some(&true))
    }

    #[inline(always)]
    pub fn get(&self, column: usize, row: usize) -> u32 {
        match self.column_values(column) {
            ColumnValues::Bytes(bytes) => bytes[row].into(),
            ColumnValues::Wide(values) => values[row],
        }
    }

    /// A copy of every `step`th row, starting with row `first`.
    pub(super) fn every_nth_row(&self, first: usize, step: usize) -> Self {
        let mut picked = Self::default();
        picked.resize(self.columns(), (first..self.len).step_by(step).len());
        for column in (0..self.columns()).filter(|&column| self.is_wanted(column)) {
            for (row, from) in (first..self.len).step_by(step).enumerate() {
                picked.set(column, row, self.get(column, from));
            }
        }
        picked
    }

    pub fn column(&self, column: usize) -> Vec<u32> {
        match self.column_values(column) {
            ColumnValues::Bytes(bytes) => {
                bytes[..self.len].iter().map(|&byte| byte.into()).collect()
            }
            ColumnValues::Wide(values) => values[..self.len].to_vec(),
        }
    }

    #[inline(always)]
    pub(super) fn column_values(&self, column: usize) -> ColumnValues<'_> {
        match &self.wide[column][..] {
            [] => {
                ColumnValues::Bytes(&cast_slice(&self.lines)[column * self.stride..][..self.stride])
            }
            values => ColumnValues::Wide(values),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, column: usize, row: usize, value: u32) {
        match (self.wide[column].get_mut(row), u8::try_from(value)) {
            (Some(cell), _) => *cell = value,
            (None, Ok(byte)) => cast_slice_mut(&mut self.lines)[column * self.stride + row] = byte,
            (None, Err(_)) => self.widen_column_to_u32(column)[row] = value,
        }
    }

    /// Stores the 64 bits of a [wide](Wide) number in `column` and the next column.
    #[inline]
    pub fn set_wide(&mut self, column: usize, row: usize, bits: u64) {
        self.set(column, row, bits as u32);
        self.set(column + 1, row, (bits >> 32) as u32);
    }

    /// The wide number that starts at `column`.
    #[inline]
    pub fn get_wide(&self, column: usize, row: usize, wide: Wide) -> f64 {
        wide.decode(self.get(column, row), self.get(column + 1, row))
    }

    /// Writes `values` to `column` in the 64 rows that start at row `first`, which must be a
    /// multiple of 64.
    #[inline(always)]
    pub fn set_bytes<S: Simd>(&mut self, column: usize, first: usize, values: Bytes<S>) {
        if self.wide[column].is_empty() {
            values.store_array(&mut self.lines[(column * self.stride + first) / SLOTS].0);
        } else {
            self.set_bytes_in_u32_column(column, first, values.to_array());
        }
    }

    #[inline(never)]
    fn set_bytes_in_u32_column(&mut self, column: usize, first: usize, bytes: [u8; SLOTS]) {
        self.wide[column][first..]
            .iter_mut()
            .zip(bytes)
            .for_each(|(cell, byte)| *cell = byte.into());
    }

    /// For each pair `(slot, row)` in `places`, writes `values[slot]` to that row of `column`.
    #[inline(never)]
    pub fn scatter(&mut self, column: usize, places: &[(u8, usize)], values: &[u8; SLOTS]) {
        let value = |slot: u8| values[usize::from(slot) % SLOTS];
        if !self.wide[column].is_empty() {
            places
                .iter()
                .for_each(|&(slot, row)| self.wide[column][row] = value(slot).into());
        } else if self.is_wanted(column) {
            let bytes = &mut cast_slice_mut(&mut self.lines)[column * self.stride..];
            places
                .iter()
                .for_each(|&(slot, row)| bytes[row] = value(slot));
        }
    }

    /// Writes `values` to `column` in the 64 rows that start at row `first`. Unlike in
    /// [`Self::set_bytes`], the values may exceed 255.
    #[inline(always)]
    pub fn set_words<S: Simd>(&mut self, column: usize, first: usize, values: &Words<S>) {
        if values.any_above(u8::MAX.into()) {
            let cells = &mut self.widen_column_to_u32(column)[first..];
            members(u64::MAX).for_each(|slot| cells[slot] = values.get(slot));
        } else {
            self.set_bytes(column, first, values.narrow());
        }
    }

    #[inline(never)]
    fn widen_column_to_u32(&mut self, column: usize) -> &mut [u32] {
        let values = &mut self.wide[column];
        if values.is_empty() {
            let bytes: &[u8] = &cast_slice(&self.lines)[column * self.stride..][..self.stride];
            values.extend(bytes.iter().map(|&byte| u32::from(byte)));
        }
        values
    }
}
