//! A file that a key names, such as a map. It is read once, however many tables use it.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::error::{Error, Result, Source};

/// How a game parses the files that one of its rules names, such as maps.
#[derive(Debug, Clone)]
pub(crate) struct FileKind {
    /// What the game calls such a file, such as `map`.
    pub noun: String,
    pub read: fn(&Arc<Source>) -> Result<ParsedFile>,
    /// Parses a file's text as release 0.1.0 did, and rewrites it as the simplest text that means
    /// the same today. It gives `None` for a text that release 0.1.0 refused.
    pub read_format_1: fn(&str) -> Option<String>,
}

/// A file that a rule names, such as a map, after the game has parsed it.
pub(crate) struct ParsedFile {
    pub contents: Box<dyn Any + Send + Sync>,
    /// The file's contents written out again in their simplest form, which parses to the same
    /// thing.
    pub plain_text: String,
    /// The file's size and what is in it, in words.
    pub description: String,
    /// The numbers that `description` mentions, each with a name, for machine-readable output.
    pub figures: Vec<(String, usize)>,
    pub warnings: Vec<String>,
}

pub(crate) struct RuleFile {
    /// What the game calls such a file, such as `map`.
    pub noun: String,
    pub source: Arc<Source>,
    /// The parsed file, or the parse error. The error is not raised until a table uses the file,
    /// since a later override may replace the file.
    pub reading: Result<ParsedFile>,
    /// Whether the file was stored by release 0.1.0, which parsed it differently from this release.
    /// If so, `reading` holds what 0.1.0 made of it.
    pub is_format_1: bool,
}

impl RuleFile {
    pub fn new(kind: &FileKind, source: Arc<Source>) -> Self {
        Self {
            noun: kind.noun.clone(),
            reading: (kind.read)(&source),
            source,
            is_format_1: false,
        }
    }

    /// Parses a file stored by release 0.1.0 as that release did, so that its games can be
    /// repeated.
    pub fn from_release_0_1(kind: &FileKind, source: Arc<Source>) -> Self {
        let today = Self::new(kind, source);
        let noun = &kind.noun;
        let name = today.source.file_name();
        let reading = match ((kind.read_format_1)(&today.source.text), &today.reading) {
            (Some(then), Ok(now)) if then == now.plain_text => return today,
            (None, Err(_)) => return today,
            (None, Ok(_)) => Err(Error::input(format!(
                "release 0.1.0, which stored `{name}`, could not read it"
            ))),
            (Some(then), now) => {
                let now = match now {
                    Ok(now) => format!("be read as {}", now.description),
                    Err(error) => format!("be refused: {}", error.message()),
                };
                let warning = format!(
                    "the {noun} `{name}` is kept as release 0.1.0 read it, but its file would now \
                     {now}"
                );
                (kind.read)(&Source::new(name, then)).map(|then| ParsedFile {
                    warnings: vec![warning],
                    ..then
                })
            }
        };
        Self {
            reading,
            is_format_1: true,
            ..today
        }
    }

    /// The parsed contents of the file. Panics if `T` is not the type that [`FileKind::read`] made.
    pub fn contents<T: Any>(&self) -> Result<&T> {
        let reading = self.reading.as_ref().map_err(Error::clone)?;
        Ok(reading
            .contents
            .downcast_ref()
            .expect("a game asks for the type that it read"))
    }

    /// The text to write when the file is exported. A file that release 0.1.0 parsed differently is
    /// rewritten, so that it keeps its meaning in this release.
    pub fn text(&self) -> &str {
        match &self.reading {
            Ok(reading) if self.is_format_1 => &reading.plain_text,
            _ => &self.source.text,
        }
    }
}

/// Two files are equal if their names, texts and syntax versions are, whatever their directories.
impl PartialEq for RuleFile {
    fn eq(&self, other: &Self) -> bool {
        self.source.file_name() == other.source.file_name()
            && self.source.text == other.source.text
            && self.is_format_1 == other.is_format_1
    }
}

impl Eq for RuleFile {}

impl Hash for RuleFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.source.text.hash(state);
    }
}

impl fmt::Debug for RuleFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source.name)
    }
}
