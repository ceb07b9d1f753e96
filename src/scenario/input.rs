//! The one place that reads a user's files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result, Source};

// The largest files that are read, in bytes: 1 MiB for a scenario, strategy or map, and 1 GiB for a
// JSON result. We chose both by judgement, to bound the memory used.
const MAX_INPUT_FILE_BYTES: u64 = 1 << 20;
const MAX_RESULT_FILE_BYTES: u64 = 1 << 30;

/// Reads a strategy or a map. The text is decoded, and has `\n` for every line break.
pub(super) fn read_input(path: &Path) -> Result<Arc<Source>> {
    read_with_size_limit(path, |_| false)
}

/// Like [`read_input`], but a file that starts with `{` is taken for a JSON result, and may be as
/// large as `MAX_RESULT_FILE_BYTES`.
pub(crate) fn read_scenario_or_result(path: &Path) -> Result<Arc<Source>> {
    read_with_size_limit(path, is_json)
}

fn read_with_size_limit(path: &Path, is_result: impl Fn(&[u8]) -> bool) -> Result<Arc<Source>> {
    let name = path.display().to_string();
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => no_such_file(path),
        _ if path.is_dir() => Error::input(format!("`{name}` is a directory, not a file")),
        _ => Error::input(format!("cannot read `{name}`: {error}")),
    };
    let file = File::open(path).map_err(unreadable)?;
    let mut bytes = Vec::new();
    (&file)
        .take(MAX_INPUT_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.len() as u64 > MAX_INPUT_FILE_BYTES {
        if !is_result(&bytes) {
            return Err(Error::input(format!(
                "`{name}` is larger than 1 MiB, the limit for an input file"
            )));
        }
        // A pipe does not report its length, so the size limit is also enforced while reading.
        let fits = file.metadata().map_err(unreadable)?.len() <= MAX_RESULT_FILE_BYTES;
        let most = MAX_RESULT_FILE_BYTES - MAX_INPUT_FILE_BYTES;
        if !fits
            || (&file)
                .take(most)
                .read_to_end(&mut bytes)
                .map_err(unreadable)? as u64
                == most
        {
            return Err(Error::input(format!(
                "`{name}` is larger than 1 GiB, the limit for a result or shard"
            )));
        }
    }
    decode_to_source(name, bytes)
}

/// Reads a file that was handed over in memory, with the same limits and decoding as on the disk.
pub(crate) fn read_memory(name: &str, bytes: &[u8]) -> Result<Arc<Source>> {
    if bytes.len() as u64
        > if is_json(bytes) {
            MAX_RESULT_FILE_BYTES
        } else {
            MAX_INPUT_FILE_BYTES
        }
    {
        return Err(Error::input(format!(
            "`{name}` is larger than the limit: 1 MiB, or 1 GiB for a result"
        )));
    }
    decode_to_source(name.into(), bytes.into())
}

fn decode_to_source(name: String, bytes: Vec<u8>) -> Result<Arc<Source>> {
    let text = decode(bytes).ok_or_else(|| {
        Error::input(format!("`{name}` is not a text file"))
            .help("save it as plain text, or a spreadsheet as CSV")
    })?;
    Ok(Source::new(name, text))
}

/// Whether a file starts with a brace, after any byte-order mark or zero bytes of UTF-16.
fn is_json(head: &[u8]) -> bool {
    head.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'{')
}

/// The error for a file that does not exist. It suggests a similar name from the same directory.
fn no_such_file(path: &Path) -> Error {
    let error = Error::input(format!("there is no file `{}`", path.display()));
    let directory = path.parent().unwrap_or(Path::new(""));
    let wanted = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let mut distances = Vec::new();
    for entry in directory
        .join(".")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .take(1000)
    {
        let name = entry.file_name().to_string_lossy().into_owned();
        let lower_case = name.to_lowercase();
        for spelling in [&lower_case, lower_case.trim_end_matches(".txt")] {
            distances.push((strsim::damerau_levenshtein(&wanted, spelling), name.clone()));
        }
    }
    match distances.iter().min() {
        Some((0..=2, name)) => error.help(format!(
            "did you mean `{}`?",
            directory.join(name).display()
        )),
        _ => error,
    }
}

/// Decodes UTF-8, UTF-16 or Windows-1252. It gives `None` if the bytes are not text.
fn decode(bytes: Vec<u8>) -> Option<String> {
    let mut text =
        match Encoding::for_bom(&bytes).or_else(|| Some((detect_utf16_without_bom(&bytes)?, 0))) {
            Some((encoding, mark)) => encoding
                .decode_without_bom_handling_and_without_replacement(&bytes[mark..])?
                .into(),
            None => String::from_utf8(bytes).unwrap_or_else(|error| {
                WINDOWS_1252
                    .decode_without_bom_handling(error.as_bytes())
                    .0
                    .into_owned()
            }),
        };
    if text.contains(['\r', '\u{feff}', '\u{1a}']) {
        // A file that was converted twice has its byte-order mark or its carriage returns doubled.
        // DOS ends a file with Ctrl-Z.
        let trimmed = text
            .trim_start_matches('\u{feff}')
            .trim_end_matches('\u{1a}');
        text = trimmed
            .replace("\r\r\n", "\n")
            .replace("\r\n", "\n")
            .replace('\r', "\n");
    }
    (!text.contains('\0')).then_some(text)
}

/// Detects UTF-16 without a byte-order mark. Our files are mostly ASCII, so in UTF-16 most of their
/// even or their odd bytes are zero.
fn detect_utf16_without_bom(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(4096)];
    let [even, odd] = [0, 1].map(|first| {
        head.iter()
            .skip(first)
            .step_by(2)
            .filter(|&&byte| byte == 0)
            .count()
    });
    (even.max(odd) * 8 > head.len()).then_some(if odd > even { UTF_16LE } else { UTF_16BE })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let (clean, saved) = ("é – a\nb\nc\n", "é – a\r\nb\rc\n");
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
        };
        let marked = format!("\u{feff}{saved}");
        let files = [
            marked.clone().into_bytes(),
            WINDOWS_1252.encode(saved).0.into_owned(),
            wide(saved, u16::to_le_bytes),
            wide(saved, u16::to_be_bytes),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
        ];
        for bytes in files {
            assert_eq!(decode(bytes).as_deref(), Some(clean));
        }
        assert_eq!(decode(b"PK\x03\x04\x14\0\0\0\x08\0".to_vec()), None);
    }
}
