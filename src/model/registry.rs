//! The games that a scenario can name: the built-in ones, and any game file.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::rule_value::RuleValue;
use super::schema::Schema;
use super::sheet_cell::KeyCell;
use super::table::AnyGame;
use crate::error::{Error, Place, Result, Source};

/// How many loaded game files are kept, with their compiled code. We chose enough for the versions
/// of a diff, or for the games in a workbench's tabs.
const KEPT_GAME_FILES: usize = 8;

/// The games that a scenario can name. The `api` module passes this list in, so that the modules
/// below it need not refer to any particular game.
#[derive(Clone, Default)]
pub(crate) struct Registry {
    built_in: Arc<[Arc<dyn AnyGame>]>,
    /// It is `None` if the program was built without the cargo feature `python`.
    load_file: Option<LoadGameFile>,
    /// The game files that were used most recently, the latest last.
    recent: Arc<Mutex<Vec<Arc<GameFile>>>>,
}

/// Makes a game of a game file's text.
type LoadGameFile = fn(&Arc<Source>, ReadBeside<'_>) -> Result<Arc<dyn AnyGame>>;

/// Reads a sheet or a strategy, given its path relative to the game file and the place in the game
/// file that names it.
pub(crate) type ReadBeside<'a> = &'a mut dyn FnMut(&str, &Place) -> Result<Arc<Source>>;

/// A game that was loaded from a file, with all the text that it was made from.
pub(crate) struct GameFile {
    pub game: Arc<dyn AnyGame>,
    pub source: Arc<Source>,
    /// The sheets and strategies that the file names, each once.
    pub named: Vec<NamedFile>,
}

pub(crate) struct NamedFile {
    /// The path as the game file writes it.
    pub path: String,
    pub source: Arc<Source>,
    /// Where the game file names it.
    pub place: Place,
}

impl Registry {
    pub fn new(built_in: Vec<Arc<dyn AnyGame>>, load_file: Option<LoadGameFile>) -> Self {
        Self {
            built_in: built_in.into(),
            load_file,
            recent: Arc::default(),
        }
    }

    /// The built-in game called `name`.
    pub fn find(&self, name: &str) -> Result<&Arc<dyn AnyGame>> {
        self.built_in
            .iter()
            .find(|game| game.schema().name == name)
            .ok_or_else(|| {
                let names = self.schemas().map(|schema| &schema.name);
                Error::input(format!("there is no game `{name}`")).suggest(name, names)
            })
    }

    /// The schemas of the built-in games.
    pub fn schemas(&self) -> impl Iterator<Item = &Arc<Schema>> {
        self.built_in.iter().map(|game| game.schema())
    }

    /// Whether `schema` is that of a built-in game. Its name cannot tell, since a game file may
    /// have any.
    pub fn is_built_in(&self, schema: &Schema) -> bool {
        self.schemas().any(|own| std::ptr::eq(&**own, schema))
    }

    /// Makes a game of the game file `source`. If the same texts were loaded recently, that game is
    /// used again, so that they are compiled only once.
    pub fn load_file(&self, source: &Arc<Source>, read: ReadBeside<'_>) -> Result<Arc<GameFile>> {
        let recent = self.recent().clone();
        let file = match recent
            .into_iter()
            .find(|file| file.is_made_of(source, read))
        {
            Some(file) => file,
            None => Arc::new(self.load_anew(source, read)?),
        };
        let mut recent = self.recent();
        recent.retain(|other| !Arc::ptr_eq(other, &file));
        recent.push(file.clone());
        if recent.len() > KEPT_GAME_FILES {
            recent.remove(0);
        }
        Ok(file)
    }

    fn load_anew(&self, source: &Arc<Source>, read: ReadBeside<'_>) -> Result<GameFile> {
        let Some(load_file) = self.load_file else {
            let message = format!(
                "`{}` is a game file, and this build of evenodds cannot compile one",
                source.name
            );
            return Err(Error::input(message).help("turn on its cargo feature `python`"));
        };
        let mut named: Vec<NamedFile> = Vec::new();
        let game = load_file(source, &mut |path, place| {
            let source = read(path, place)?;
            if named.iter().all(|file| file.path != path) {
                named.push(NamedFile {
                    path: path.into(),
                    source: source.clone(),
                    place: place.clone(),
                });
            }
            Ok(source)
        })?;
        Ok(GameFile {
            game,
            source: source.clone(),
            named,
        })
    }

    fn recent(&self) -> MutexGuard<'_, Vec<Arc<GameFile>>> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl GameFile {
    /// The file's name, without its folder.
    pub fn name(&self) -> &str {
        self.source.file_name()
    }

    /// The game file and then each file that it names, as `(path, text)`. The paths are relative to
    /// the game file's folder. Each of `new_numbers` is written into its cell of a sheet.
    pub fn texts_with(&self, new_numbers: &[(&KeyCell, RuleValue)]) -> Vec<(String, String)> {
        let mut last_first = Vec::from_iter(new_numbers);
        last_first.sort_by_key(|(cell, _)| Reverse(cell.place.span.start));
        let mut texts = vec![(self.name().to_owned(), self.source.text.clone())];
        for file in &self.named {
            let mut text = file.source.text.clone();
            for (cell, number) in &last_first {
                if cell.place.source == file.source {
                    text.replace_range(cell.place.span.clone(), &cell.text_with(number));
                }
            }
            texts.push((file.path.clone(), text));
        }
        texts
    }

    /// Whether loading `source` would give this game: it is the same file, and so is each that it
    /// names.
    fn is_made_of(&self, source: &Source, read: ReadBeside<'_>) -> bool {
        *self.source == *source
            && self
                .named
                .iter()
                .all(|file| read(&file.path, &file.place).is_ok_and(|now| now == file.source))
    }
}
