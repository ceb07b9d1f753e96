//! A column's word as the bytes to write. A board has dozens for each game, so short ones are
//! copied without a call.

const SHORT: usize = 8;

pub(super) struct Label {
    /// Filled up to at least [`SHORT`].
    bytes: Vec<u8>,
    len: usize,
}

impl Label {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        let len = bytes.len();
        bytes.resize(len.max(SHORT), 0);
        Self { bytes, len }
    }

    #[inline(always)]
    pub fn write(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.len;
        if self.len <= SHORT {
            out.extend_from_slice(&self.bytes[..SHORT]);
            out.truncate(end);
        } else {
            out.extend_from_slice(&self.bytes);
        }
    }
}
