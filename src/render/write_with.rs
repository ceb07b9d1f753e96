//! A writer made of a closure, for hashing or escaping bytes on their way to another writer.

use std::io::{self, Write};

/// Passes each write to the closure. It holds no bytes itself, and whoever owns the final writer
/// flushes that.
pub(super) struct WriteWith<F>(pub F);

impl<F: FnMut(&[u8]) -> io::Result<()>> Write for WriteWith<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
