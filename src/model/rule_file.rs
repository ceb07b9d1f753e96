//! A file that a key names, such as a map. It is read once, however many tables use it.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::error::{Error, Result, Source};

/// How a game reads the files of one key.
#[derive(Debug, Clone)]
pub(crate) struct FileKind {
    pub noun: String,
    pub read: fn(&Arc<Source>) -> Result<Reading>,
    /// The [`Reading::plain_text`] of what release 0.1.0 made of a text; `None` if it refused it.
    pub read_format_1: fn(&str) -> Option<String>,
}

/// What a game made of a file.
pub(crate) struct Reading {
    pub contents: Box<dyn Any + Send + Sync>,
    /// The simplest file that reads the same.
    pub plain_text: String,
    /// Its size and what is in it, for people.
    pub description: String,
    /// The same for programs.
    pub figures: Vec<(String, usize)>,
    pub warnings: Vec<String>,
}

pub(crate) struct RuleFile {
    /// What the game calls such a file, such as `map`.
    pub noun: String,
    pub source: Arc<Source>,
    /// An error waits until a table uses the file, since a later change may replace it.
    pub reading: Result<Reading>,
    /// Release 0.1.0 stored it, and it keeps that release's reading, which is not today's.
    pub is_format_1: bool,
}

impl RuleFile {
    pub fn new(kind: &FileKind, source: Arc<Source>) -> Self {
        Self { noun: kind.noun.clone(), reading: (kind.read)(&source), source, is_format_1: false }
    }

    /// A file in a result or shard of release 0.1.0. It keeps the meaning that its games were played with.
    pub fn of_format_1(kind: &FileKind, source: Arc<Source>) -> Self {
        let today = Self::new(kind, source);
        let noun = &kind.noun;
        let name = today.source.file_name();
        let reading = match ((kind.read_format_1)(&today.source.text), &today.reading) {
            (Some(then), Ok(now)) if then == now.plain_text => return today,
            (None, Err(_)) => return today,
            (None, Ok(_)) => Err(Error::input(format!("release 0.1.0, which stored `{name}`, could not read it"))),
            (Some(then), now) => {
                let now = match now {
                    Ok(now) => format!("be read as {}", now.description),
                    Err(error) => format!("be refused: {}", error.message()),
                };
                let warning =
                    format!("the {noun} `{name}` is kept as release 0.1.0 read it, but its file would now {now}");
                (kind.read)(&Source::new(name, then)).map(|then| Reading { warnings: vec![warning], ..then })
            }
        };
        Self { reading, is_format_1: true, ..today }
    }

    /// Panics on another type than its kind reads, which is a bug in a game.
    pub fn contents<T: Any>(&self) -> Result<&T> {
        let reading = self.reading.as_ref().map_err(Error::clone)?;
        Ok(reading.contents.downcast_ref().expect("a game asks for the type that it read"))
    }

    /// What to write for a copy that reads the same.
    pub fn text(&self) -> &str {
        self.reading.as_ref().ok().filter(|_| self.is_format_1).map_or(&self.source.text, |kept| &kept.plain_text)
    }
}

/// Files are equal if they have the same name and read the same, whatever directories they are in.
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
