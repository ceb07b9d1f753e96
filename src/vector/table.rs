//! A table of up to 128 bytes that 64 games look into at once.

use fearless_simd::prelude::SimdBase;
use fearless_simd::{Simd, u8x16};

use super::bytes::{Bytes, BytesExt};
use super::native::{has_byte_shuffle, is_avx2, load_each};

const ROW: usize = 16;
/// Without shuffles, this many selects are still quicker than a look-up game by game.
const FEW_EDGES: u32 = 6;

/// An index past the end finds some byte, and does no harm.
#[derive(Clone, PartialEq, Eq, Hash)]
#[repr(C, align(64))]
pub(crate) struct ByteTable {
    entries: [[u8; 64]; 2],
    /// Each row of sixteen, XOR the row before. AVX2 shuffles one row at a time and gives 0 for a
    /// negative index, so the rows up to that of an index add up to its entry.
    changes: [[u8; ROW]; Self::MOST / ROW],
    rows: usize,
    /// Bit `i` is set where entry `i` differs from the one before, if few do.
    edges: Option<u128>,
}

impl ByteTable {
    pub const MOST: usize = 128;

    pub fn new(values: impl IntoIterator<Item = u8>) -> Self {
        let mut table = Self {
            entries: [[0; 64]; 2],
            changes: [[0; ROW]; Self::MOST / ROW],
            rows: 1,
            edges: None,
        };
        let (entries, mut edges) = (table.entries.as_flattened_mut(), 0u128);
        for (index, value) in values.into_iter().enumerate() {
            (entries[index], table.rows) = (value, index / ROW + 1);
            edges |= u128::from(value != entries[index.saturating_sub(1)]) << index;
        }
        for (index, change) in table.changes.as_flattened_mut().iter_mut().enumerate() {
            *change = entries[index] ^ index.checked_sub(ROW).map_or(0, |above| entries[above]);
        }
        Self {
            edges: (edges.count_ones() <= FEW_EDGES).then_some(edges),
            ..table
        }
    }

    #[inline(always)]
    pub fn look_up<S: Simd>(&self, indexes: Bytes<S>) -> Bytes<S> {
        Self::look_up_rows([self], indexes, self.rows)[0]
    }

    /// Looks into several tables of one length, which share the work on the indexes.
    #[inline(always)]
    pub fn look_up_all<S: Simd, const N: usize>(
        tables: &[Self; N],
        indexes: Bytes<S>,
    ) -> [Bytes<S>; N] {
        Self::look_up_rows(tables.each_ref(), indexes, tables[0].rows)
    }

    #[inline(always)]
    fn look_up_rows<S: Simd, const N: usize>(
        tables: [&Self; N],
        mut indexes: Bytes<S>,
        rows: usize,
    ) -> [Bytes<S>; N] {
        let simd = indexes.simd;
        let mut found = [Bytes::splat(simd, 0); N];
        if is_avx2(simd) {
            for row in 0..Self::MOST / ROW {
                for (found, table) in found.iter_mut().zip(tables) {
                    let changes =
                        Bytes::block_splat(u8x16::load_array_ref(simd, &table.changes[row]));
                    *found ^= changes.swizzle_dyn_within_blocks(indexes);
                }
                if row + 1 >= rows {
                    break;
                }
                indexes -= ROW as u8;
            }
            return found;
        }
        for (
            found,
            Self {
                entries: entries @ [low, high],
                edges,
                ..
            },
        ) in found.iter_mut().zip(tables)
        {
            let entries: &[u8; Self::MOST] = bytemuck::cast_ref(entries);
            if has_byte_shuffle(simd) {
                *found = Bytes::load_array_ref(simd, low)
                    .concat_swizzle_dyn(Bytes::load_array_ref(simd, high), indexes);
            } else if let &Some(mut edges) = edges {
                *found += entries[0];
                while edges != 0 {
                    let edge = edges.trailing_zeros() as usize;
                    let is_beyond = indexes.exceeds(Bytes::splat(simd, edge as u8 - 1));
                    *found =
                        found.plus_where(is_beyond, entries[edge].wrapping_sub(entries[edge - 1]));
                    edges &= edges - 1;
                }
            } else {
                *found = Bytes::load_array(simd, load_each(entries, indexes.as_array()));
            }
        }
        found
    }
}
