//! Errors that point at the user's text and say what to do about it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::text::{printable, shell_join, steers_terminal};

/// The result of anything that reads input or plays games.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job did not finish. Printing it shows the offending text and a hint.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
    /// Words to show under the text at `place`.
    label: Option<String>,
    /// Further places that bear on the error, each with the words to show under it.
    related: Vec<(Place, String)>,
    help: Option<String>,
    /// An argument of the request that would put it right, with its value.
    example: Option<(&'static str, String)>,
    /// Advice to run a command, which a client without a terminal leaves out.
    command_help: Option<String>,
    /// The path of a file that was needed, and was not among those given in memory.
    missing_file: Option<String>,
    /// For an error in play: the number of the game that met it.
    failed_game: Option<u64>,
}

/// What sort of error this is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, flag or strategy is wrong. The command exits with 2.
    BadInput,
    /// Something else failed, such as a write. The command exits with 3.
    Failure,
    /// The job was stopped before it had anything to report. The command exits with 130.
    Interrupted,
}

impl Error {
    /// What sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, in one line, without the excerpt or the hint.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// For a [`Strategy`](crate::Strategy) that cannot choose: it ends the job as
    /// [`ErrorKind::BadInput`].
    pub fn from_strategy(message: impl fmt::Display) -> Self {
        Self::input(message.to_string())
    }

    fn new(kind: ErrorKind, message: String) -> Self {
        let details = Details {
            kind,
            message,
            place: None,
            label: None,
            related: Vec::new(),
            help: None,
            example: None,
            command_help: None,
            missing_file: None,
            failed_game: None,
        };
        Self(Box::new(details))
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message.into())
    }

    pub(crate) fn failure(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failure, message.into())
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted".into())
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The hint, without any advice about commands or their arguments.
    #[cfg(feature = "cli")]
    pub(crate) fn plain_help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn missing_file(&self) -> Option<&str> {
        self.0.missing_file.as_deref()
    }

    /// For an error in play: the number of the game that met it.
    pub(crate) fn failed_game(&self) -> Option<u64> {
        self.0.failed_game
    }

    /// Notes that the error was met in play, in the game with this number.
    #[cfg(feature = "python")]
    pub(crate) fn in_game(mut self, game: u64) -> Self {
        self.0.failed_game = Some(game);
        self
    }

    /// Notes that the cause is a file which was not among those given in memory.
    pub(crate) fn for_lack_of(mut self, path: &str) -> Self {
        self.0.missing_file = Some(path.into());
        self
    }

    /// Points at `place`, unless the error already points somewhere more precise.
    pub(crate) fn at<'a>(mut self, place: impl Into<Option<&'a Place>>) -> Self {
        if self.0.place.is_none() {
            self.0.place = place.into().cloned();
        }
        self
    }

    /// Sets the words that are shown under the text that the error points at.
    pub(crate) fn label(mut self, label: impl Into<String>) -> Self {
        self.0.label = Some(label.into());
        self
    }

    /// Shows a further place, with `label` under it.
    pub(crate) fn also_at(mut self, place: &Place, label: impl Into<String>) -> Self {
        self.0.related.push((place.clone(), label.into()));
        self
    }

    /// For text from a file that was read as if it were an argument.
    pub(crate) fn in_file_at(mut self, place: &Place) -> Self {
        self.0.place.take_if(|own| own.source.is_argument);
        self.at(place)
    }

    /// Starts the message with where it applies.
    pub(crate) fn within(mut self, context: &str) -> Self {
        self.0.message = format!("{context}, {}", self.0.message);
        self
    }

    /// Points at the value of one of the request's arguments, such as `goal`.
    pub(crate) fn in_argument(self, name: &str, value: impl fmt::Display) -> Self {
        self.at(&Place::whole(&Source::argument(name, value.to_string())))
    }

    /// Ends the hint with an argument to add. Each client spells arguments in its own way.
    pub(crate) fn example(mut self, argument: &'static str, value: impl Into<String>) -> Self {
        self.0.example = Some((argument, value.into()));
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self.0.command_help = None;
        self
    }

    /// Ends the hint with advice to run a command.
    pub(crate) fn command_help(mut self, advice: impl Into<String>) -> Self {
        self.0.command_help = Some(advice.into());
        self
    }

    /// Suggests the known name nearest to `unknown`. If none is near, the hint stays as it is.
    pub(crate) fn suggest_if_near<N: AsRef<str>>(
        self,
        unknown: &str,
        known: impl IntoIterator<Item = N>,
    ) -> Self {
        let known = known.into_iter().map(|name| name.as_ref().to_owned());
        match nearest(unknown, &Vec::from_iter(known)) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// Suggests the known name nearest to `unknown`, or lists the names if none is near.
    pub(crate) fn suggest<N: AsRef<str>>(
        mut self,
        unknown: &str,
        known: impl IntoIterator<Item = N>,
    ) -> Self {
        const MOST_LISTED: usize = 12;
        let known: Vec<String> = known
            .into_iter()
            .map(|name| name.as_ref().to_owned())
            .collect();
        match nearest(unknown, &known) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None if known.is_empty() => self,
            None if known.len() <= MOST_LISTED => {
                self.help(format!("expected one of `{}`", known.join("`, `")))
            }
            None => {
                // Like the other suggestions, it takes the place of an earlier hint.
                self.0.help = None;
                self.command_help("`evenodds list GAME` shows every name")
            }
        }
    }
}

fn nearest<'a>(unknown: &str, known: &'a [String]) -> Option<&'a String> {
    // Comparing is quadratic, and no name is anywhere near this long.
    let unknown: String = unknown
        .chars()
        .take(80)
        .flat_map(char::to_lowercase)
        .collect();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let is_part = name.split(['.', '_']).any(|part| part == unknown);
        let is_last = name.rsplit('.').next() == Some(&unknown);
        strsim::normalized_damerau_levenshtein(&unknown, &name)
            + 0.5 * f64::from(is_part)
            + 0.2 * f64::from(is_last)
    };
    let scored = known.iter().rev().map(|name| (likeness(name), name));
    let (score, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= 0.5).then_some(name)
}

impl Error {
    /// The message, the excerpt and the hint. `prefix` goes before the name of each argument.
    pub(crate) fn render(&self, prefix: &str) -> String {
        use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

        let Details {
            message,
            place,
            label,
            related,
            help,
            example,
            command_help,
            ..
        } = &*self.0;
        let mut group = Group::with_title(Level::ERROR.primary_title(printable(message)));
        let mut marks: Vec<(&Place, AnnotationKind, Option<&String>)> = Vec::new();
        if let Some(place) = place {
            marks.push((place, AnnotationKind::Primary, label.as_ref()));
        }
        for (place, label) in related {
            marks.push((place, AnnotationKind::Context, Some(label)));
        }
        for same_source in marks.chunk_by(|a, b| a.0.source == b.0.source) {
            let source = &same_source[0].0.source;
            let prefix = if source.is_argument { prefix } else { "" };
            let name = format!("{prefix}{}", printable(&source.name));
            let mut snippet = Snippet::source(excerptable(&source.text)).path(name);
            for &(place, kind, label) in same_source {
                let label = label.map(|label| printable(label).to_string());
                snippet = snippet.annotation(kind.span(place.span.clone()).label(label));
            }
            group = group.element(snippet);
        }
        let hints: Vec<&str> = help
            .iter()
            .chain(command_help)
            .map(String::as_str)
            .collect();
        if !hints.is_empty() {
            let mut hint = hints.join("; ");
            if let Some((name, value)) = example {
                hint += &format!(", as in `{prefix}{name} {}`", shell_join([value]));
            }
            group = group.element(Level::HELP.message(printable(&hint)));
        }
        Renderer::plain().render(&[group])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(""))
    }
}

/// The same as `Display`, so that `unwrap` and a failing `main` show the hint too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Excerpts show ASCII controls as pictures. The others get a stand-in of their length, so that
/// spans still fit.
fn excerptable(text: &str) -> String {
    let stand_in = |c: char| match c.len_utf8() {
        2 if steers_terminal(c) => '¿',
        3 if steers_terminal(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(stand_in).collect()
}

/// Text that a user wrote: a file, or the value of an argument.
#[derive(Debug, PartialEq)]
pub(crate) struct Source {
    /// A path, or the name of an argument, such as `set`.
    pub name: String,
    pub text: String,
    pub is_argument: bool,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            is_argument: false,
        })
    }

    pub fn argument(name: &str, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            is_argument: true,
        })
    }

    /// The name without its directory, which is all that a result may hold.
    pub fn file_name(&self) -> &str {
        self.name
            .rsplit(std::path::is_separator)
            .next()
            .unwrap_or(&self.name)
    }
}

/// A stretch of a [`Source`], in bytes.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Place {
    pub fn new(source: &Arc<Source>, span: Range<usize>) -> Self {
        let boundary = |index| source.text.floor_char_boundary(index);
        Self {
            source: source.clone(),
            span: boundary(span.start)..boundary(span.end.max(span.start)),
        }
    }

    pub fn whole(source: &Arc<Source>) -> Self {
        Self::new(source, 0..source.text.len())
    }

    /// The place of `part` of `value`, a string that was read from here. A string written with
    /// escapes keeps the whole place.
    pub fn within(&self, value: &str, part: Range<usize>) -> Self {
        match self.source.text[self.span.clone()].find(value) {
            Some(offset) => {
                let start = self.span.start + offset;
                Self::new(&self.source, start + part.start..start + part.end)
            }
            None => self.clone(),
        }
    }
}

/// A string that a user wrote, and where.
#[derive(Debug, Clone)]
pub(crate) struct Phrase {
    pub text: String,
    pub place: Place,
}

impl Phrase {
    /// The value of one of the request's arguments.
    pub fn argument(name: &str, text: &str) -> Self {
        Self {
            text: text.into(),
            place: Place::whole(&Source::argument(name, text)),
        }
    }

    /// An error about a part of the text.
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        Error::input(message).at(&self.place.within(&self.text, span))
    }
}
