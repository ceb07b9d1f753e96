//! A table of up to 128 bytes that 64 games look into at once.

use fearless_simd::prelude::SimdBase;
use fearless_simd::{Simd, u8x16};

use super::bytes::Bytes;
use super::native::{can_shuffle, is_avx2, load_each};

const ROW: usize = 16;

/// An index past the end finds some byte, and does no harm.
#[derive(Clone, PartialEq, Eq, Hash)]
#[repr(C, align(64))]
pub(crate) struct ByteTable {
    entries: [[u8; 64]; 2],
    /// Each row of sixteen, XOR the row before. AVX2 shuffles one row at a time and gives 0 for a negative index, so
    /// the rows up to that of an index add up to its entry.
    changes: [[u8; ROW]; Self::MOST / ROW],
    rows: usize,
}

impl ByteTable {
    pub const MOST: usize = 128;

    pub fn new(values: impl IntoIterator<Item = u8>) -> Self {
        let mut table = Self { entries: [[0; 64]; 2], changes: [[0; ROW]; Self::MOST / ROW], rows: 1 };
        let entries = table.entries.as_flattened_mut();
        for (index, value) in values.into_iter().enumerate() {
            (entries[index], table.rows) = (value, index / ROW + 1);
        }
        for (index, change) in table.changes.as_flattened_mut().iter_mut().enumerate() {
            *change = entries[index] ^ index.checked_sub(ROW).map_or(0, |above| entries[above]);
        }
        table
    }

    #[inline(always)]
    pub fn look_up<S: Simd>(&self, indexes: Bytes<S>) -> Bytes<S> {
        Self::look_up_rows([self], indexes, self.rows)[0]
    }

    /// Looks into several tables of one length, which share the work on the indexes.
    #[inline(always)]
    pub fn look_up_all<S: Simd, const N: usize>(tables: &[Self; N], indexes: Bytes<S>) -> [Bytes<S>; N] {
        Self::look_up_rows(tables.each_ref(), indexes, tables[0].rows)
    }

    #[inline(always)]
    fn look_up_rows<S: Simd, const N: usize>(tables: [&Self; N], mut indexes: Bytes<S>, rows: usize) -> [Bytes<S>; N] {
        let simd = indexes.simd;
        let mut found = [Bytes::splat(simd, 0); N];
        if is_avx2(simd) {
            for row in 0..rows.min(Self::MOST / ROW) {
                for (found, table) in found.iter_mut().zip(tables) {
                    let changes = Bytes::block_splat(u8x16::load_array_ref(simd, &table.changes[row]));
                    *found ^= changes.swizzle_dyn_within_blocks(indexes);
                }
                indexes -= ROW as u8;
            }
            return found;
        }
        for (found, Self { entries: entries @ [low, high], .. }) in found.iter_mut().zip(tables) {
            *found = match can_shuffle(simd) {
                true => Bytes::load_array_ref(simd, low).concat_swizzle_dyn(Bytes::load_array_ref(simd, high), indexes),
                false => Bytes::load_array(simd, load_each::<128>(bytemuck::cast_ref(entries), indexes.as_array())),
            };
        }
        found
    }
}
