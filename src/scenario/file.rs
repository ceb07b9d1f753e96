//! Reads and writes scenario files.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::across::Named;
use super::definition::{Adapt, Scenario};
use super::goal::Goal;
use super::loader::Loader;
use super::node::{Entry, Node, parse_file};
use super::strategy::StrategyFile;
use super::syntax::parse_games;
use crate::error::{Error, Result, Source};
use crate::model::{Float, Registry, RuleValue, Schema};
use crate::text::{listed_names, seed_text};

const KEYS: [&str; 11] =
    ["game", "about", "players", "games", "seed", "rotate", "goals", "adapt", "across", "rules", "params"];

/// What differs from the game as written, with copies of the files that it names.
struct Exported<'a> {
    /// Empty for the default table.
    players: Vec<String>,
    across: Vec<String>,
    rules: Vec<(&'a str, RuleValue)>,
    params: Vec<(&'a str, RuleValue)>,
    /// Paths and texts.
    files: Vec<(String, String)>,
}

impl Scenario {
    /// `STEM.toml`, ready to use and with only what differs from the defaults, then the strategies and
    /// maps that it names. Those go in `STEM-files/`, away from the user's own. Each is a path and a text.
    pub fn to_toml(&self, stem: &str) -> Vec<(String, String)> {
        self.toml_files(stem, &format!("{stem}-files/"))
    }

    /// The same in one folder, as a browser saves them.
    pub fn to_flat_toml(&self, stem: &str) -> Vec<(String, String)> {
        self.toml_files(stem, "")
    }

    /// The same as the workbench holds it, with each value as it would be typed.
    pub fn to_settings(&self) -> Json {
        let Exported { players, across, rules, params, files } = self.exported("");
        let typed = |(key, value): (&'_ str, RuleValue)| (key.to_owned(), value.to_argument());
        let mut settings = json!({
            "game": self.schema().name,
            "players": players,
            "set": Json::from_iter(rules.into_iter().chain(params).map(typed)),
            "goals": Json::from_iter(self.goals.iter().map(|goal| goal.text.as_str())),
            "across": across,
            "seed": if self.seed == 1 { String::new() } else { self.seed.to_string() },
            "games": self.games.map_or(String::new(), |games| games.to_string()),
            "rotate": self.rotate,
            "files": Json::from_iter(files),
        });
        if let Some(adapt) = &self.adapt {
            settings["adapt"] = adapt.to_string().into();
        }
        settings
    }

    fn toml_files(&self, stem: &str, folder: &str) -> Vec<(String, String)> {
        let (schema, Exported { players, across, rules, params, mut files }) = (self.schema(), self.exported(folder));
        let goals: Vec<&str> = self.goals.iter().map(|goal| goal.text.as_str()).collect();
        let top = [
            ("game", Some(schema.name.as_str().into())),
            ("players", (!players.is_empty()).then(|| players.into_iter().collect())),
            ("games", self.games.map(RuleValue::from)),
            ("seed", (self.seed != 1).then(|| seed_text(self.seed).map_or(self.seed.into(), RuleValue::from))),
            ("rotate", self.rotate.then_some(true.into())),
            ("goals", (!goals.is_empty()).then(|| goals.into_iter().collect())),
            ("adapt", self.adapt.as_ref().map(|adapt| adapt.to_string().into())),
            ("across", (!across.is_empty()).then(|| across.into_iter().collect())),
        ];
        let mut text = section("", top.into_iter().filter_map(|(key, value)| Some((key, value?))));
        text += &section("\n[rules]\n", rules.into_iter());
        text += &section("\n[params]\n", params.into_iter());
        // A strategy in the same folder may have taken the name.
        add_file(&mut files, &format!("{stem}.toml"), &text);
        files.rotate_right(1);
        files
    }

    /// Each file's path starts with `folder`.
    fn exported(&self, folder: &str) -> Exported<'_> {
        let (path, mut files) = (|name: String| format!("{folder}{name}"), Vec::new());
        let mut export = |named: Named<'_>| match named {
            Named::Strategy(name) => {
                self.export_strategy(name, &mut files, !folder.is_empty()).map_or_else(|| name.into(), path)
            }
            Named::File(file) => path(add_file(&mut files, file.source.file_name(), file.text())),
        };
        let mut players: Vec<String> = self.seats.iter().map(|name| export(Named::Strategy(name))).collect();
        if players == vec![self.schema().default_strategy.as_str(); self.schema().default_players] {
            players.clear();
        }
        let across = self.across.iter().map(|across| across.text_with(&mut export)).collect();
        let rules = self.changed_rules().map(|(key, value)| match value.files().count() {
            1.. => (key, value.files().map(|file| export(Named::File(file))).collect()),
            _ => (key, value),
        });
        let (rules, params) =
            (rules.collect(), self.changed_params().filter(|(key, _)| self.is_played_param(key)).collect());
        Exported {
            players,
            across,
            rules,
            params,
            files: files.into_iter().map(|(name, text)| (path(name), text)).collect(),
        }
    }

    /// Paths in the file are relative to `directory`.
    pub(super) fn from_toml(source: &Arc<Source>, directory: &Path, loader: Arc<Loader>) -> Result<Self> {
        let mut entries = parse_file(source)?;
        let Some(Entry { node, .. }) = entries.iter().find(|entry| entry.key == "game") else {
            return Err(no_game(source, &entries, &loader.games));
        };
        let game = loader.games.find(node.text("game")?).map_err(|error| error.at(&node.place))?.clone();
        let mut scenario = Self::as_written(game.clone(), loader)?;
        if let Some(entry) = entries.iter().find(|entry| matches!(entry.key.as_str(), "decide" | "search" | "train")) {
            let Schema { name, default_players, .. } = &**game.schema();
            return Err(Error::input("this is a strategy, not a scenario")
                .at(&entry.key_place)
                .help(format!("name `{name}` as the scenario, and seat this file"))
                .example("players", format!("{}*{default_players}", source.name)));
        }
        // The players come first, since parameters name them. `adapt` comes last, since it may name those of `across`.
        entries.sort_by_key(|entry| match entry.key.as_str() {
            "players" => 0,
            "adapt" => 2,
            _ => 1,
        });
        for entry in &entries {
            scenario.read_entry(entry, directory)?;
        }
        if let (Some(adapt), Some(entry)) = (&scenario.adapt, entries.last()) {
            let tables = scenario.table_scenarios()?;
            adapt.check_seated(&tables).map_err(|error| error.in_file_at(&entry.node.place))?;
        }
        Ok(scenario)
    }

    /// One entry at the top of a file.
    pub(super) fn read_entry(&mut self, Entry { key, key_place, node }: &Entry, directory: &Path) -> Result<()> {
        let goal = |goal: &Node| Goal::parse_at(goal.text(key)?, goal.place.clone());
        match key.as_str() {
            "game" | "about" => _ = node.text(key)?,
            "players" => self.set_players(node, directory)?,
            "games" => self.games = Some(games(node)?),
            "seed" => self.seed = seed(node)?,
            "rotate" => self.rotate = node.flag(key)?,
            "goals" => self.goals = node.items().iter().map(goal).collect::<Result<_>>()?,
            "adapt" => {
                let adapt = Adapt::parse(node.text(key)?, std::slice::from_ref(self));
                self.adapt = adapt.map_err(|error| error.in_file_at(&node.place))?;
            }
            "across" => {
                let texts: Vec<String> =
                    node.items().iter().map(|item| Ok(item.text(key)?.into())).collect::<Result<_>>()?;
                self.set_across(&texts, directory).map_err(|error| error.in_file_at(&node.place))?;
            }
            "rules" | "params" => {
                let mut entries = node.flattened(key)?;
                // A seat's own entry holds wherever its list stands.
                entries.sort_by_key(|entry| self.schema().seat_entry(&entry.key).is_some());
                for entry in entries {
                    match self.section_of(&entry.key) {
                        _ if key == "params" && self.could_be_param(&entry.key) => self.set_param(entry),
                        Some(home) if home != key => return Err(misplaced(&entry.key, home).at(&entry.key_place)),
                        _ if key == "rules" => self.set_rule(&entry, directory)?,
                        _ => return Err(self.unknown_key(&entry.key).at(&entry.key_place)),
                    }
                }
            }
            _ => {
                let inner = node.flattened(key).ok().and_then(|entries| entries.into_iter().next());
                let full = inner.map_or_else(|| key.clone(), |inner| format!("{key}.{}", inner.key));
                let unknown = || Error::input(format!("a scenario has no key `{key}`")).suggest(key, KEYS);
                return Err(self.section_of(&full).map_or_else(unknown, |home| misplaced(&full, home)).at(key_place));
            }
        }
        Ok(())
    }

    /// The section where `key` belongs, if it is known; the top of the file is "".
    fn section_of(&self, key: &str) -> Option<&'static str> {
        if KEYS.contains(&key) {
            Some("")
        } else if self.schema().key_behind(key).is_some() {
            Some("rules")
        } else {
            self.is_seated_param(key).then_some("params")
        }
    }

    /// Adds a strategy to `files`, and returns its file's path; `None` if it is bundled or in Rust.
    ///
    /// A strategy is called after its file, so the file keeps its name. Many systems take `Bot.toml` and `bot.toml` for
    /// one file, so if it `may_nest`, the second goes into a numbered folder.
    fn export_strategy(&self, name: &str, files: &mut Vec<(String, String)>, may_nest: bool) -> Option<String> {
        let file = self.strategies[name].file().filter(|file| !file.is_bundled(self.schema()))?;
        let own = self.copy_of(file, name, &[]);
        let mut folder = String::new();
        for number in 2.. {
            let clashes = |(name, text): &(String, String)| {
                let path = format!("{folder}{name}");
                files.iter().any(|other| is_same_name(&other.0, &path) && (&other.0, &other.1) != (&path, text))
            };
            if !may_nest || !own.iter().any(clashes) {
                break;
            }
            folder = format!("{number}/");
        }
        for (name, text) in own {
            let path = format!("{folder}{name}");
            if files.iter().all(|(other, _)| *other != path) {
                files.push((path, text));
            }
        }
        Some(format!("{folder}{name}.toml"))
    }

    /// The name and text of a copy of `file` as `STEM.toml`, with these `values` for its parameters. The base of its
    /// search follows, unless that is bundled.
    pub(super) fn copy_of(&self, file: &StrategyFile, stem: &str, values: &[RuleValue]) -> Vec<(String, String)> {
        let mut files = Vec::new();
        let mut base_name = None;
        if let Some(search) = &file.search {
            if search.base.is_bundled(self.schema()) {
                base_name = Some(search.base.name.clone());
            } else {
                let name = format!("{stem}-base.toml");
                files.push((name.clone(), search.base.source.text.clone()));
                base_name = Some(name);
            }
        }
        files.insert(0, (format!("{stem}.toml"), file.text_with(values, base_name)));
        files
    }
}

fn games(node: &Node) -> Result<u64> {
    let text = match node.scalar() {
        RuleValue::Text(text) => text.clone(),
        RuleValue::Integer(count) => count.to_string(),
        RuleValue::Float(Float(count)) => count.to_string(),
        _ => return Err(node.mismatch("games", "a number, such as 100000 or \"1M\"")),
    };
    parse_games(&text).map_err(|error| error.at(&node.place))
}

/// It may be quoted, since TOML's whole numbers end at 2^63.
fn seed(node: &Node) -> Result<u64> {
    match node.scalar() {
        RuleValue::Text(digits) if let Ok(seed) = digits.parse() => Ok(seed),
        _ => node.integer_in("seed", 0..=u64::MAX),
    }
}

fn no_game(source: &Source, entries: &[Entry], games: &Registry) -> Error {
    let lines = games.schemas().map(|game| format!("game = \"{}\"", game.name));
    let near =
        entries.iter().find(|entry| entry.key != "games" && strsim::damerau_levenshtein(&entry.key, "game") <= 1);
    Error::input(format!("`{}` does not say which game it is for", source.name))
        .at(near.map(|entry| &entry.key_place))
        .help(format!("start it with {}", listed_names(lines, "or")))
}

fn misplaced(key: &str, home: &str) -> Error {
    Error::input(match home {
        "" => format!("`{key}` belongs at the top of the file, before any `[section]`"),
        _ => format!("`{key}` belongs under `[{home}]`"),
    })
}

/// Nothing, if there are no entries.
fn section<'a>(heading: &str, entries: impl Iterator<Item = (&'a str, RuleValue)>) -> String {
    let line = |(key, value): (&str, RuleValue)| {
        let is_bare =
            |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let key = if key.split('.').all(is_bare) { key.into() } else { RuleValue::from(key).to_string() };
        format!("{key} = {value}\n")
    };
    let lines: String = entries.map(line).collect();
    if lines.is_empty() { lines } else { format!("{heading}{lines}") }
}

/// Adds a file to the names and texts of one folder. Returns its name, which gains a number if another file has it.
pub(super) fn add_file(files: &mut Vec<(String, String)>, wanted: &str, text: &str) -> String {
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while let Some((other, other_text)) = files.iter().find(|(other, _)| is_same_name(other, &name)) {
        if other_text == text {
            return other.clone();
        }
        number += 1;
        name = format!("{number}-{wanted}");
    }
    files.push((name.clone(), text.into()));
    name
}

/// On a system that ignores case.
fn is_same_name(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}
