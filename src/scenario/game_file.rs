//! Loads a game file with the sheets and strategies that it names: from the disk, from memory, or
//! from the copies in a JSON result.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::input::read_input;
use super::loader::Loader;
use super::strategy::StrategyFile;
use crate::error::{Error, Result, Source};
use crate::model::{AnyGame, GameFile, NamedFile, ReadBeside, Registry};

const GAME_FILE_EXTENSION: &str = "py";
/// The file that `new` writes beside a game, with the names that the game can import.
const MODULE_FOR_EDITORS: &str = "evenodds.py";

/// A game file as a JSON result holds it.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct GameFileText {
    text: String,
    /// The text of each sheet and strategy that it names, by the path that it gives.
    files: BTreeMap<String, String>,
}

impl GameFileText {
    pub fn of(file: &GameFile) -> Self {
        let mut files = BTreeMap::new();
        for named in &file.named {
            files.insert(named.path.clone(), named.source.text.clone());
        }
        Self {
            text: file.source.text.clone(),
            files,
        }
    }

    /// Loads these texts as the game file called `name`.
    pub fn load(&self, name: &str, games: &Registry) -> Result<Arc<GameFile>> {
        let source = Source::new(name, &self.text);
        load_checked(
            games,
            &source,
            &mut |path, place| match self.files.get(path) {
                Some(text) => Ok(Source::new(path, text)),
                None => Err(Error::input(format!("the result lacks `{path}`")).at(place)),
            },
        )
    }
}

pub(crate) fn is_game_file(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(GAME_FILE_EXTENSION))
}

impl Loader {
    /// The built-in game of this name, or the game file at this path relative to `directory`.
    pub(super) fn game(&self, name_or_path: &Path, directory: &Path) -> Result<Arc<dyn AnyGame>> {
        let path = directory.join(name_or_path);
        if is_game_file(&path) {
            let file = self.read_game_file(&path)?;
            self.set_game_file(&file);
            return Ok(file.game.clone());
        }
        let found = self.games.find(&name_or_path.to_string_lossy());
        found.cloned().map_err(|error| {
            let file = name_or_path.with_extension(GAME_FILE_EXTENSION);
            if self.has_file(&directory.join(&file)) {
                error.help(format!("did you mean the file `{}`?", file.display()))
            } else {
                error.command_help("`evenodds new DIR` starts a game of your own")
            }
        })
    }

    fn read_game_file(&self, path: &Path) -> Result<Arc<GameFile>> {
        if path.file_name() == Some(MODULE_FOR_EDITORS.as_ref()) {
            let message = format!("`{}` is for your editor, and is not a game", path.display());
            return Err(Error::input(message).help("name the game file that imports from it"));
        }
        let source = self.read(path, read_input)?;
        let directory = path.parent().unwrap_or(Path::new(""));
        load_checked(&self.games, &source, &mut |named, place| {
            check_is_beside(named)
                .and_then(|()| self.read(&directory.join(named), read_input))
                .map_err(|error| error.at(place))
        })
    }
}

/// Refuses a path that leads out of the game file's folder, on any system. A game file from someone
/// else thus cannot copy other files into its results, and the folder is all that the game needs.
fn check_is_beside(path: &str) -> Result<()> {
    let is_absolute = path.starts_with(['/', '\\']) || path.contains(':');
    if is_absolute || path.split(['/', '\\']).any(|part| part == "..") {
        let error = Error::input(format!("`{path}` is outside the game file's folder"));
        return Err(error.help("move it beside the game file, or into a folder there"));
    }
    if path.contains('\\') {
        let error = Error::input(format!("the path `{path}` would work only on Windows"));
        return Err(error.help("write `/` between its parts"));
    }
    Ok(())
}

/// Loads a game file, and checks each strategy that it names, even one that has no seat.
fn load_checked(
    games: &Registry,
    source: &Arc<Source>,
    read: ReadBeside<'_>,
) -> Result<Arc<GameFile>> {
    let file = games.load_file(source, read)?;
    let schema = file.game.schema();
    for (name, _) in &schema.strategies {
        let Some(named) = named_strategy(&file, name) else {
            continue;
        };
        let find_base = |base: &str| parse_bundled_base(games, &file, base);
        StrategyFile::parse(games, schema, name, named.source.clone(), Some(&find_base))?;
    }
    Ok(file)
}

/// The strategy that is the `base` of a search, in a strategy that the game file names.
fn parse_bundled_base(games: &Registry, file: &GameFile, base: &str) -> Result<Arc<StrategyFile>> {
    let schema = file.game.schema();
    let Some(text) = schema.bundled_strategy_text(base) else {
        let message = format!(
            "a strategy that `{}` names can search only with another of its strategies",
            file.name()
        );
        let names = schema.strategies.iter().map(|(name, _)| name);
        return Err(Error::input(message).suggest(base, names));
    };
    StrategyFile::parse(games, schema, base, Source::new(base, text), None)
}

/// The file of the strategy `name`, if the game file names one.
fn named_strategy<'a>(file: &'a GameFile, name: &str) -> Option<&'a NamedFile> {
    let text = file.game.schema().bundled_strategy_text(name)?;
    file.named.iter().find(|named| {
        Path::new(&named.path).file_stem() == Some(name.as_ref()) && named.source.text == text
    })
}
