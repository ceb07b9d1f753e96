//! The games in the page's menu: the built-in ones, and each game file that has been opened.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value as Json;

use super::settings::Settings;
use crate::api::{Error, Result, Scenario, catalogue};

/// The most game files that one server keeps open. We chose it by judgement, to bound the memory.
const MOST_GAME_FILES: usize = 100;

pub(super) struct Games {
    built_in: Vec<Json>,
    opened: Mutex<Vec<OpenedGame>>,
}

struct OpenedGame {
    /// What the page calls the game: its file's name, with a number if another game has that name.
    name: String,
    /// The game file and then the files that it names, as `(path, text)`.
    files: Vec<(String, String)>,
    catalogue_entry: Json,
}

impl Games {
    pub fn new() -> Result<Self> {
        Ok(Self {
            built_in: catalogue()?,
            opened: Mutex::default(),
        })
    }

    /// What the page needs to know of each game.
    pub fn catalogue(&self) -> Vec<Json> {
        let mut entries = self.built_in.clone();
        for game in self.opened().iter() {
            entries.push(game.catalogue_entry.clone());
        }
        entries
    }

    /// The page's settings for `scenario`. If its game is a game file, that joins the menu.
    pub fn open(&self, scenario: &Scenario) -> Result<Json> {
        let mut settings = scenario.checked()?.settings();
        if let Some(files) = scenario.game_files() {
            settings["game"] = self.add(files, scenario.catalogue_entry()?)?.into();
        }
        Ok(settings)
    }

    /// If `settings` name an opened game file, gives them its files.
    pub fn add_files_to(&self, settings: &mut Settings) {
        if settings.files.contains_key(&settings.game) {
            return;
        }
        let opened = self.opened();
        if let Some(game) = opened.iter().find(|game| game.name == settings.game) {
            settings.game.clone_from(&game.files[0].0);
            settings.files.extend(game.files.clone());
        }
    }

    /// Adds a game file to the menu unless it is there, and returns its name there.
    fn add(&self, files: Vec<(String, String)>, mut catalogue_entry: Json) -> Result<String> {
        let mut opened = self.opened();
        if let Some(same) = opened.iter().find(|game| game.files == files) {
            return Ok(same.name.clone());
        }
        if opened.len() == MOST_GAME_FILES {
            let message = format!("the workbench has {MOST_GAME_FILES} game files open, its limit");
            return Err(Error::input(message).help("stop it and start it again"));
        }
        let file_name = &files[0].0;
        let namesakes = opened.iter().filter(|game| game.files[0].0 == *file_name);
        let name = match namesakes.count() {
            0 => file_name.clone(),
            earlier => format!("{file_name} ({})", earlier + 1),
        };
        catalogue_entry["name"] = name.as_str().into();
        opened.push(OpenedGame {
            name: name.clone(),
            files,
            catalogue_entry,
        });
        Ok(name)
    }

    fn opened(&self) -> MutexGuard<'_, Vec<OpenedGame>> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
