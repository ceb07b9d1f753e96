//! What engines emit: one row of whole numbers for each game, stored by column.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Simd;
use fearless_simd::prelude::SimdBase;

use super::midgame::Midgame;
use crate::vector::{Bytes, CacheLine, SLOTS, Words, members};

/// A row for each game of a batch. A column is kept in bytes until one of its values is too large.
#[derive(Debug, Default, Clone)]
pub(crate) struct Rows {
    len: usize,
    stride: usize,
    lines: Vec<CacheLine>,
    /// For each column: its values if they have outgrown bytes, or else an empty list.
    wide: Vec<Vec<u32>>,
    /// Says of each column whether it will be read; `None` means that all will. An engine may leave
    /// stale values in the others.
    pub wanted: Option<Vec<bool>>,
    /// If set, all that will be read is whether this seat wins. An engine may end a game as soon as
    /// that is settled.
    pub only_wins_of: Option<usize>,
    pub midgame: Option<Midgame>,
}

/// One column, with the padding that makes its length a multiple of [`SLOTS`].
pub(super) enum Cells<'a> {
    Bytes(&'a [u8]),
    Wide(&'a [u32]),
}

impl Rows {
    /// Makes room for `len` games. The cells keep stale values until an engine writes them.
    pub fn resize(&mut self, columns: usize, len: usize) {
        self.len = len;
        // An odd multiple keeps the columns from all landing in the same sets of the cache.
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
        match self.cells(column) {
            Cells::Bytes(bytes) => bytes[row].into(),
            Cells::Wide(values) => values[row],
        }
    }

    /// The rows from `first` on, `step` apart.
    pub(super) fn every(&self, first: usize, step: usize) -> Self {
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
        match self.cells(column) {
            Cells::Bytes(bytes) => bytes[..self.len].iter().map(|&byte| byte.into()).collect(),
            Cells::Wide(values) => values[..self.len].to_vec(),
        }
    }

    #[inline(always)]
    pub(super) fn cells(&self, column: usize) -> Cells<'_> {
        match &self.wide[column][..] {
            [] => Cells::Bytes(&cast_slice(&self.lines)[column * self.stride..][..self.stride]),
            values => Cells::Wide(values),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, column: usize, row: usize, value: u32) {
        match (self.wide[column].get_mut(row), u8::try_from(value)) {
            (Some(cell), _) => *cell = value,
            (None, Ok(byte)) => cast_slice_mut(&mut self.lines)[column * self.stride + row] = byte,
            (None, Err(_)) => self.widened(column)[row] = value,
        }
    }

    /// Sets the two columns of a signed number: how far it is above 0, and then how far below.
    #[cfg_attr(
        not(test),
        expect(dead_code, reason = "no built-in game has a signed score")
    )]
    pub fn set_signed(&mut self, first_column: usize, row: usize, value: i32) {
        self.set(first_column, row, value.max(0).unsigned_abs());
        self.set(first_column + 1, row, value.min(0).unsigned_abs());
    }

    /// Sets the rows of 64 games from `first` on, which is a multiple of 64.
    #[inline(always)]
    pub fn set_bytes<S: Simd>(&mut self, column: usize, first: usize, values: Bytes<S>) {
        if self.wide[column].is_empty() {
            values.store_array(&mut self.lines[(column * self.stride + first) / SLOTS].0);
        } else {
            self.set_wide(column, first, values.to_array());
        }
    }

    #[inline(never)]
    fn set_wide(&mut self, column: usize, first: usize, bytes: [u8; SLOTS]) {
        self.wide[column][first..]
            .iter_mut()
            .zip(bytes)
            .for_each(|(cell, byte)| *cell = byte.into());
    }

    /// Sets one row for each of `places`, which are a slot of `values` and its row.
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

    /// Like [`Self::set_bytes`], for numbers of any size.
    #[inline(always)]
    pub fn set_words<S: Simd>(&mut self, column: usize, first: usize, values: &Words<S>) {
        if values.any_above(u8::MAX.into()) {
            let cells = &mut self.widened(column)[first..];
            members(u64::MAX).for_each(|slot| cells[slot] = values.get(slot));
        } else {
            self.set_bytes(column, first, values.narrow());
        }
    }

    #[inline(never)]
    fn widened(&mut self, column: usize) -> &mut [u32] {
        let values = &mut self.wide[column];
        if values.is_empty() {
            let bytes: &[u8] = &cast_slice(&self.lines)[column * self.stride..][..self.stride];
            values.extend(bytes.iter().map(|&byte| u32::from(byte)));
        }
        values
    }
}
