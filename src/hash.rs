//! A short fingerprint of some bytes, to notice that a file has been damaged or edited.

use std::io::{self, Write};

/// FNV-1a in 64 bits, of all that is written to it. Stored files hold these hashes, so the method
/// cannot change.
pub(crate) struct Hasher(u64);

impl Hasher {
    pub fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub fn add(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    /// Sixteen hexadecimal digits.
    pub fn text(&self) -> String {
        format!("{:016x}", self.0)
    }
}

impl Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The hash of `bytes`, as a number.
#[cfg(feature = "python")]
pub(crate) fn fnv1a(bytes: &[u8]) -> u64 {
    let mut hasher = Hasher::new();
    hasher.add(bytes);
    hasher.0
}

/// The hash of all that `write` writes.
pub(crate) fn hash_of(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<String> {
    let mut hasher = Hasher::new();
    write(&mut hasher)?;
    Ok(hasher.text())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_published_value() {
        assert_eq!(
            hash_of(|out| out.write_all(b"foobar")).unwrap(),
            "85944171f73967e8"
        );
    }
}
