//! Standard output, which holds results only, and standard error, which holds the rest.

use std::io::{self, BufWriter, Write};

use crate::api::{Error, Result, printable};

pub(super) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    print_with(|out| out.write_all(text.as_ref()))
}

pub(super) fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    written(write(&mut out).and_then(|()| out.flush()))
}

/// A closed pipe is no failure: the reader has all that it wants.
pub(super) fn written(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::failure(format!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}

/// Writes lines that are already safe to show to standard error.
pub(super) fn tell(text: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{text}");
}

/// One line on standard error, which may hold a user's text.
pub(super) fn note(line: &str) {
    tell(&printable(line));
}

pub(super) fn warn(warning: &str) {
    note(&format!("warning: {warning}"));
}

/// `None` if standard output is not a terminal.
pub(super) fn width() -> Option<u16> {
    terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0)
}
