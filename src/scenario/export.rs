//! Writes a scenario out for the user to edit: as TOML files, or as the workbench's settings.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::across::StrategyOrFile;
use super::definition::{Adapt, Scenario};
use super::strategy::StrategyFile;
use crate::model::{Fields, KeyCell, RuleValue};
use crate::text::seed_text;

/// A scenario's settings that differ from the game's defaults, with copies of the strategy and map
/// files that it names.
struct Export {
    /// The name of a built-in game, or the path of the game file's copy.
    game: String,
    /// The name or path of each seat's strategy. It is empty if the players are the game's default.
    players: Vec<String>,
    across: Vec<String>,
    /// The changed rules, including those that are written into the copies of sheets.
    rules: Vec<(String, RuleValue)>,
    params: Vec<(String, RuleValue)>,
    files: FileSet,
}

/// A scenario as the form fields of the workbench (the browser interface) hold it, with each value
/// as a user would type it.
#[derive(Serialize)]
struct WorkbenchSettings {
    game: String,
    players: Vec<String>,
    set: Fields<String>,
    goals: Vec<String>,
    across: Vec<String>,
    seed: String,
    games: String,
    rotate: bool,
    files: Fields<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    adapt: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keep: Vec<String>,
}

impl Scenario {
    /// Exports the scenario as `(path, text)` pairs: first `STEM.toml`, without default settings,
    /// and then copies of the files that it names, such as maps. The copies go in `STEM-files/`, so
    /// that they cannot overwrite the user's own files.
    pub fn to_toml(&self, stem: &str) -> Vec<(String, String)> {
        self.toml_files(stem, &format!("{stem}-files/"))
    }

    /// Like [`Self::to_toml`], with all the files in one folder, as a browser saves them.
    pub fn to_flat_toml(&self, stem: &str) -> Vec<(String, String)> {
        self.toml_files(stem, "")
    }

    /// The scenario as JSON for filling in the form fields of the workbench, the browser interface.
    pub fn to_settings(&self) -> Json {
        let Export {
            game,
            players,
            across,
            rules,
            params,
            mut files,
        } = self.export("");
        // A game file and the files that it names are the game, and not among its settings.
        if let Some(file) = self.game_file() {
            files.0.drain(..=file.named.len());
        }
        json!(WorkbenchSettings {
            game,
            players,
            set: rules
                .iter()
                .chain(&params)
                .map(|(key, value)| (key, value.to_argument()))
                .collect(),
            goals: self.goal_texts(),
            across,
            seed: if self.seed == 1 {
                String::new()
            } else {
                self.seed.to_string()
            },
            games: self
                .games
                .map(|games| games.to_string())
                .unwrap_or_default(),
            rotate: self.rotate,
            files: Fields(files.0),
            adapt: self.adapt.as_ref().map(Adapt::to_string),
            keep: self.keep.clone(),
        })
    }

    fn toml_files(&self, stem: &str, folder: &str) -> Vec<(String, String)> {
        let Export {
            game,
            players,
            across,
            mut rules,
            params,
            mut files,
        } = self.export(folder);
        // A rule in the scenario would hide any later edit of its cell.
        rules.retain(|(key, _)| self.cell_of(key).is_none());
        let mut text = toml_line("game", game);
        text += &toml_list("players", players);
        if let Some(games) = self.games {
            text += &toml_line("games", games);
        }
        if let Some(digits) = seed_text(self.seed) {
            text += &toml_line("seed", digits);
        } else if self.seed != 1 {
            text += &toml_line("seed", self.seed);
        }
        if self.rotate {
            text += &toml_line("rotate", true);
        }
        text += &toml_list("goals", self.goal_texts());
        text += &toml_list("keep", self.keep.clone());
        if let Some(adapt) = &self.adapt {
            text += &toml_line("adapt", adapt.to_string());
        }
        text += &toml_list("across", across);
        for (section, entries) in [("rules", rules), ("params", params)] {
            if !entries.is_empty() {
                text += &format!("\n[{section}]\n");
            }
            for (key, value) in entries {
                text += &toml_line(&key, value);
            }
        }
        // The scenario's file is added last, so that on a clash of file names it is renamed and a
        // strategy is not. It is then moved to the front of the list.
        files.add(&format!("{stem}.toml"), &text);
        files.0.rotate_right(1);
        files.0
    }

    /// Collects the settings that differ from the defaults, and copies the files that they name.
    /// The path of each copy starts with `folder`.
    fn export(&self, folder: &str) -> Export {
        let schema = self.schema();
        let mut files = FileSet::default();
        let mut game = schema.name.clone();
        if let Some(file) = self.game_file() {
            let mut new_numbers = Vec::new();
            for (key, value) in self.changed_rules() {
                new_numbers.extend(self.cell_of(&key).map(|cell| (cell, value)));
            }
            files.0 = file.texts_with(&new_numbers);
            game = format!("{folder}{}", file.name());
        }
        let mut export =
            |mention: StrategyOrFile<'_>| self.export_strategy_or_file(mention, folder, &mut files);
        let mut players: Vec<String> = self
            .seats
            .iter()
            .map(|name| export(StrategyOrFile::Strategy(name)))
            .collect();
        if players.len() == schema.default_players
            && players.iter().all(|name| *name == schema.default_strategy)
        {
            players.clear();
        }
        let across = self.across_texts(&mut export);
        let mut rules = self.changed_rules();
        for (_, value) in &mut rules {
            if value.files().next().is_some() {
                *value = value
                    .files()
                    .map(|file| export(StrategyOrFile::File(file)))
                    .collect();
            }
        }
        let mut params = self.changed_params();
        params.retain(|(key, _)| self.is_param_of_any_table(key));
        for (path, _) in &mut files.0 {
            path.insert_str(0, folder);
        }
        Export {
            game,
            players,
            across,
            rules,
            params,
            files,
        }
    }

    fn cell_of(&self, key: &str) -> Option<&KeyCell> {
        self.schema().key(key)?.cell.as_ref()
    }

    /// Adds a copy of a strategy or rule file to `files`, and returns the path by which the
    /// exported scenario refers to it. A bundled strategy, or one written in Rust, is not copied:
    /// its name is returned.
    fn export_strategy_or_file(
        &self,
        mention: StrategyOrFile<'_>,
        folder: &str,
        files: &mut FileSet,
    ) -> String {
        let path = match mention {
            StrategyOrFile::File(file) => files.add(file.source.file_name(), file.text()),
            StrategyOrFile::Strategy(name) => match self.strategies[name].file() {
                Some(file) if !file.is_bundled(self.schema()) => files.add_keeping_names(
                    &self.export_strategy_files(file, name, &[]),
                    !folder.is_empty(),
                ),
                _ => return name.into(),
            },
        };
        format!("{folder}{path}")
    }

    /// Copies a strategy's `file` as `STEM.toml`, with `values` for its parameters, and returns
    /// `(file name, text)` pairs. If its `[search]` names a `base` strategy that is not bundled, a
    /// copy of that strategy comes second.
    pub(super) fn export_strategy_files(
        &self,
        file: &StrategyFile,
        stem: &str,
        values: &[RuleValue],
    ) -> Vec<(String, String)> {
        let name = format!("{stem}.toml");
        match file.play_out_strategy() {
            Some(base) if !base.is_bundled(self.schema()) => {
                let base_name = format!("{stem}-base.toml");
                vec![
                    (name, file.text_with(values, Some(&base_name))),
                    (base_name, base.source.text.clone()),
                ]
            }
            base => vec![(
                name,
                file.text_with(values, base.map(|base| base.name.as_str())),
            )],
        }
    }
}

/// Files to be saved together, as `(path, text)` pairs. Many file systems ignore case, so two paths
/// that differ only in case are treated as one path.
#[derive(Default)]
pub(super) struct FileSet(pub Vec<(String, String)>);

impl FileSet {
    /// Adds a file and returns its name. If a different file is already called `wanted`, a number
    /// is put in front, as in `2-map.txt`.
    pub fn add(&mut self, wanted: &str, text: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;
        while let Some((other_name, other_text)) = self.find(&name) {
            if other_text == text {
                return other_name.clone();
            }
            number += 1;
            name = format!("{number}-{wanted}");
        }
        self.0.push((name.clone(), text.into()));
        name
    }

    /// Adds a strategy's files without renaming them, since a strategy is named after its file, and
    /// returns the path of `files[0]`. If a name is taken and `may_nest` is set, the files go into
    /// a numbered folder.
    fn add_keeping_names(&mut self, files: &[(String, String)], may_nest: bool) -> String {
        let mut folder = String::new();
        let mut number = 1;
        while may_nest
            && files
                .iter()
                .any(|(name, text)| self.would_overwrite(&format!("{folder}{name}"), text))
        {
            number += 1;
            folder = format!("{number}/");
        }
        for (name, text) in files {
            let path = format!("{folder}{name}");
            if self.0.iter().all(|(other, _)| *other != path) {
                self.0.push((path, text.clone()));
            }
        }
        format!("{folder}{}", files[0].0)
    }

    /// Whether saving `text` at `path` would overwrite a different file of this set.
    fn would_overwrite(&self, path: &str, text: &str) -> bool {
        self.find(path)
            .is_some_and(|(other_path, other_text)| other_path != path || other_text != text)
    }

    fn find(&self, path: &str) -> Option<&(String, String)> {
        self.0
            .iter()
            .find(|(other, _)| other.to_lowercase() == path.to_lowercase())
    }
}

pub(crate) fn toml_line(key: &str, value: impl Into<RuleValue>) -> String {
    let key = if key.split('.').all(is_bare_key) {
        key.into()
    } else {
        RuleValue::from(key).to_string()
    };
    format!("{key} = {}\n", value.into())
}

/// Writes the TOML line `key = [items]`, or an empty string if there are no items.
fn toml_list(key: &str, items: Vec<String>) -> String {
    if items.is_empty() {
        String::new()
    } else {
        toml_line(key, RuleValue::from_iter(items))
    }
}

/// Whether TOML takes this part of a dotted key without quotes.
fn is_bare_key(part: &str) -> bool {
    !part.is_empty()
        && part
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}
