//! What engines emit: one row of whole numbers for each game, stored by column.

#[derive(Debug, Default, Clone)]
pub(crate) struct Rows {
    len: usize,
    stride: usize,
    cells: Vec<u32>,
}

impl Rows {
    /// Columns are padded to a multiple of this, so that kernels can store whole vectors.
    pub const PADDING: usize = 64;

    /// Makes room for `len` games. The cells keep stale values until an engine writes them.
    pub fn resize(&mut self, columns: usize, len: usize) {
        self.len = len;
        // An odd multiple keeps the columns from all landing in the same sets of the cache.
        self.stride = (len.div_ceil(Self::PADDING) | 1) * Self::PADDING;
        self.cells.resize(columns * self.stride, 0);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn columns(&self) -> impl Iterator<Item = &[u32]> {
        self.cells.chunks(self.stride).map(|column| &column[..self.len])
    }

    #[inline(always)]
    pub fn column(&self, column: usize) -> &[u32] {
        &self.cells[column * self.stride..][..self.len]
    }

    #[inline(always)]
    pub fn set(&mut self, column: usize, row: usize, value: u32) {
        self.cells[column * self.stride + row] = value;
    }

    /// The cells of `column` from `row` on, padding included.
    #[inline(always)]
    pub fn tail_mut(&mut self, column: usize, row: usize) -> &mut [u32] {
        &mut self.cells[column * self.stride..][row..self.stride]
    }
}

impl PartialEq for Rows {
    fn eq(&self, other: &Self) -> bool {
        self.columns().eq(other.columns())
    }
}
