//! Reads and writes scenario files.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value as Json;

use super::node::{self, Data, Entry, Node};
use super::shelf::Shelf;
use super::{Goal, Scenario, StrategyFile, game, game_names, parse_games, toml_text};
use crate::error::{Error, Result, Source};
use crate::games::Value;

const KEYS: [&str; 9] = ["game", "about", "players", "games", "seed", "rotate", "goals", "rules", "params"];

impl Scenario {
    /// `STEM.toml`, ready to use and with only what differs from the defaults, then the strategies and
    /// maps that it names. Those go in `STEM-files/`, away from the user's own. Each is a path and a text.
    pub fn to_toml(&self, stem: &str) -> Vec<(String, String)> {
        let mut folder = Folder { name: format!("{stem}-files"), files: Vec::new() };
        let players: Json = self.seats.iter().map(|name| self.export_strategy(name, &mut folder)).collect();
        let goals: Vec<&str> = self.goals.iter().map(|goal| goal.text.as_str()).collect();
        let top = [
            ("game", Some(self.schema().name.into())),
            ("players", Some(players).filter(|players| *players != Json::from([self.schema().default_strategy; 4]))),
            ("games", self.games.map(Json::from)),
            ("seed", (self.seed != 1).then(|| self.seed.into())),
            ("rotate", self.rotate.then_some(true.into())),
            ("goals", (!goals.is_empty()).then(|| goals.into())),
        ];
        let mut text = section("", top.into_iter().filter_map(|(key, value)| Some((key, value?))));
        let rules =
            self.changed_rules().map(|(key, value)| (key, folder.add_maps(&self.rules[key].value).unwrap_or(value)));
        text += &section("\n[rules]\n", rules);
        text += &section("\n[params]\n", self.changed_params().filter(|(key, _)| self.is_seated_param(key)));
        let companions = folder.files.iter().map(|(name, text)| (folder.path(name), text.clone()));
        [(format!("{stem}.toml"), text)].into_iter().chain(companions).collect()
    }

    /// Paths in the file are relative to `directory`.
    pub(super) fn from_toml(source: &Arc<Source>, directory: &Path, shelf: Arc<Shelf>) -> Result<Self> {
        let entries = node::parse_file(source)?;
        let Some(Entry { node, .. }) = entries.iter().find(|entry| entry.key == "game") else {
            return Err(no_game(source, &entries));
        };
        let mut scenario = Self::as_written(game(node.text("game")?).map_err(|error| error.at(&node.place))?, shelf)?;
        if let Some(entry) = entries.iter().find(|entry| matches!(entry.key.as_str(), "decide" | "search")) {
            return Err(Error::input("this is a strategy, not a scenario").at(&entry.key_place).help(format!(
                "play it with `evenodds run {} --players {}`",
                scenario.schema().name,
                super::shell_join([format!("{}*4", source.name)])
            )));
        }
        // The players come first, since parameters name them.
        let (players, others): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.key == "players");
        players.into_iter().chain(others).try_for_each(|entry| scenario.read_entry(entry, directory))?;
        Ok(scenario)
    }

    /// Reads `games`, `seed`, `rotate` or `goals`.
    pub(super) fn read_option(&mut self, key: &str, node: &Node) -> Result<()> {
        match key {
            "games" => self.games = Some(games(node)?),
            "seed" => {
                let seed = node.integer().and_then(|seed| seed.try_into().ok());
                self.seed =
                    seed.ok_or_else(|| node.mismatch(key, &format!("a whole number from 0 to {}", u64::MAX)))?;
            }
            "rotate" => self.rotate = node.flag(key)?,
            _ => {
                let goals = node.items().iter().map(|goal| Goal::parse_at(goal.text(key)?, goal.place.clone()));
                self.goals = goals.collect::<Result<_>>()?;
            }
        }
        Ok(())
    }

    fn read_entry(&mut self, Entry { key, key_place, node }: &Entry, directory: &Path) -> Result<()> {
        match key.as_str() {
            "game" | "about" => node.text(key).map(drop),
            "players" => self.set_players(node, directory),
            "games" | "seed" | "rotate" | "goals" => self.read_option(key, node),
            "rules" | "params" => {
                node.flattened(key)?.into_iter().try_for_each(|entry| match self.section_of(&entry.key) {
                    Some(home) if home != key => Err(misplaced(&entry.key, home).at(&entry.key_place)),
                    None if key == "params" && !self.is_param_key(&entry.key) => {
                        Err(self.unknown_key(&entry.key).at(&entry.key_place))
                    }
                    _ if key == "params" => {
                        self.set_param(entry);
                        Ok(())
                    }
                    _ => self.set_rule(&entry, directory),
                })
            }
            _ => {
                let inner = node.flattened(key).ok().and_then(|entries| entries.into_iter().next());
                let full = inner.map_or_else(|| key.clone(), |inner| format!("{key}.{}", inner.key));
                let unknown = || Error::input(format!("a scenario has no key `{key}`")).suggest(key, KEYS);
                Err(self.section_of(&full).map_or_else(unknown, |home| misplaced(&full, home)).at(key_place))
            }
        }
    }

    /// The section where `key` belongs, if it is known; the top of the file is "".
    fn section_of(&self, key: &str) -> Option<&'static str> {
        if KEYS.contains(&key) {
            Some("")
        } else if self.schema().key(key).is_some() {
            Some("rules")
        } else {
            self.is_seated_param(key).then_some("params")
        }
    }

    /// What the exported file calls a seat's strategy.
    fn export_strategy(&self, name: &str, folder: &mut Folder) -> String {
        let is_own = |file: &&Arc<StrategyFile>| !file.is_bundled(self.schema());
        let Some(file) = self.known[name].file().filter(is_own) else { return name.into() };
        let mut text = file.source.text.clone();
        if let Some(search) = &file.search {
            let base = match Some(&search.base).filter(is_own) {
                Some(base) => folder.add(&format!("{}-base.toml", file.name), &base.source.text),
                None => search.base.name.clone(),
            };
            text.replace_range(search.base_place.span.clone(), &toml_text(&base.into()));
        }
        let added = folder.add(&format!("{name}.toml"), &text);
        folder.path(&added)
    }
}

fn games(node: &Node) -> Result<u64> {
    let text = match &node.data {
        Data::Text(text) => text.clone(),
        Data::Integer(count) => count.to_string(),
        Data::Number(count) => count.to_string(),
        _ => return Err(node.mismatch("games", "a number, such as 100000 or \"1M\"")),
    };
    parse_games(&text).map_err(|error| error.at(&node.place))
}

fn no_game(source: &Source, entries: &[Entry]) -> Error {
    let lines: Vec<String> = game_names().map(|name| format!("`game = \"{name}\"`")).collect();
    let near =
        entries.iter().find(|entry| entry.key != "games" && strsim::damerau_levenshtein(&entry.key, "game") <= 1);
    Error::input(format!("`{}` does not say which game it is for", source.name))
        .at(near.map(|entry| &entry.key_place))
        .help(format!("start it with {}", lines.join(" or ")))
}

fn misplaced(key: &str, home: &str) -> Error {
    Error::input(match home {
        "" => format!("`{key}` belongs at the top of the file, before any `[section]`"),
        _ => format!("`{key}` belongs under `[{home}]`"),
    })
}

/// Nothing, if there are no entries.
fn section<'a>(heading: &str, entries: impl Iterator<Item = (&'a str, Json)>) -> String {
    let line = |(key, value): (&str, Json)| {
        let is_bare =
            |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let key = if key.split('.').all(is_bare) { key.into() } else { toml_text(&key.into()) };
        format!("{key} = {}\n", toml_text(&value))
    };
    let lines: String = entries.map(line).collect();
    if lines.is_empty() { lines } else { format!("{heading}{lines}") }
}

/// Files that will lie side by side, as names and texts.
struct Folder {
    name: String,
    files: Vec<(String, String)>,
}

impl Folder {
    fn path(&self, file: &str) -> String {
        format!("{}/{file}", self.name)
    }

    /// Returns the file's name, which gains a number if another file has it.
    fn add(&mut self, wanted: &str, text: &str) -> String {
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while let Some((other, other_text)) = self.files.iter().find(|(other, _)| other.eq_ignore_ascii_case(&name)) {
            if other_text == text {
                return other.clone();
            }
            number += 1;
            name = format!("{number}-{wanted}");
        }
        self.files.push((name.clone(), text.into()));
        name
    }

    /// The paths of the files in `value`; `None` if it is not a list of files.
    fn add_maps(&mut self, value: &Value) -> Option<Json> {
        let Value::List(items) = value else { return None };
        let names = items.iter().map(|item| match &item.value {
            Value::File(source) => {
                let added = self.add(source.file_name(), &source.text);
                Some(self.path(&added))
            }
            _ => None,
        });
        names.collect()
    }
}
