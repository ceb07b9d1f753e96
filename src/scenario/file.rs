//! Reads scenario files.

use std::path::Path;
use std::sync::Arc;

use super::definition::{Adapt, PLAYERS, Scenario};
use super::goal::Goal;
use super::loader::Loader;
use super::node::{Entry, Node, parse_file};
use super::syntax::parse_games;
use crate::error::{Error, Result, Source};
use crate::model::{Float, Registry, RuleValue};
use crate::text::listed_names;

const TOP_LEVEL_KEYS: [&str; 12] = [
    "game", "about", PLAYERS, "games", "seed", "rotate", "goals", "keep", "adapt", "across",
    "rules", "params",
];

/// The sections that only a strategy file has.
const STRATEGY_SECTIONS: [&str; 3] = ["decide", "search", "train"];

impl Scenario {
    /// Parses a scenario file. File paths in it are relative to `directory`.
    pub(super) fn from_toml(
        source: &Arc<Source>,
        directory: &Path,
        loader: Arc<Loader>,
    ) -> Result<Self> {
        let mut entries = parse_file(source)?;
        let Some(Entry { node, .. }) = entries.iter().find(|entry| entry.key == "game") else {
            return Err(missing_game_error(source, &entries, &loader.games));
        };
        let is_strategy = |entry: &&Entry| STRATEGY_SECTIONS.contains(&entry.key.as_str());
        let strategy_section = entries.iter().find(is_strategy);
        let game = loader
            .game(Path::new(node.to_str("game")?), directory)
            .map_err(|error| match strategy_section {
                Some(entry) => entry
                    .error("this is a strategy, not a scenario")
                    .help("name its game as the scenario, and seat this file")
                    .example(PLAYERS, format!("{}*2", source.name)),
                None => error.at(&node.place),
            })?;
        let mut scenario = Self::as_written(&game, loader.clone())?;
        if let Some(entry) = strategy_section {
            return Err(entry
                .error("this is a strategy, not a scenario")
                .help(format!(
                    "name `{}` as the scenario, and seat this file",
                    scenario.game_argument()
                ))
                .example(
                    PLAYERS,
                    format!("{}*{}", source.name, game.schema().default_players),
                ));
        }
        // `players` is read first, since parameter keys start with a player's strategy. `adapt` is
        // read last, since it may name a strategy that has a seat only at a table of `across`.
        entries.sort_by_key(|entry| match entry.key.as_str() {
            PLAYERS => 0,
            "adapt" => 2,
            _ => 1,
        });
        for entry in &entries {
            scenario.read_entry(entry, directory)?;
        }
        if let (Some(adapt), Some(entry)) = (&scenario.adapt, entries.last()) {
            let tables = scenario.table_scenarios()?;
            adapt
                .check_seated(&tables)
                .map_err(|error| error.in_file_at(&entry.node.place))?;
        }
        Ok(scenario)
    }

    /// Applies one top-level key or section of a scenario file to this scenario.
    pub(super) fn read_entry(&mut self, entry: &Entry, directory: &Path) -> Result<()> {
        let Entry { key, node, .. } = entry;
        match key.as_str() {
            "game" | "about" => _ = node.to_str(key)?,
            PLAYERS => self.set_players(node, directory)?,
            "games" => self.games = Some(read_game_count(node)?),
            // A seed may be in quotes, since TOML's whole numbers end at 2^63.
            "seed" if let Some(Ok(seed)) = node.as_scalar().as_str().map(str::parse) => {
                self.seed = seed
            }
            "seed" => self.seed = node.integer_in(key, 0..=u64::MAX)?,
            "rotate" => self.rotate = node.to_bool(key)?,
            "goals" => {
                for item in node.items() {
                    self.goals
                        .push(Goal::parse_at(item.to_str(key)?, item.place.clone())?);
                }
            }
            "keep" => {
                for item in node.items() {
                    self.add_kept(item.to_str(key)?)
                        .map_err(|error| error.at(&item.place))?;
                }
            }
            "adapt" => {
                let adapt = Adapt::parse(node.to_str(key)?, std::slice::from_ref(self));
                self.adapt = adapt.map_err(|error| error.in_file_at(&node.place))?;
            }
            "across" => {
                let mut texts = Vec::new();
                for item in node.items() {
                    texts.push(item.to_str(key)?.into());
                }
                self.set_across(&texts, directory)
                    .map_err(|error| error.in_file_at(&node.place))?;
            }
            "rules" | "params" => self.read_section(key, node, directory)?,
            _ => {
                // The key is unknown. TOML parses `odds.base = 85` as a section called `odds`, so
                // the dotted key is rebuilt for the error message.
                let dotted = match node.flattened_entries(key).unwrap_or_default().first() {
                    Some(inner) => format!("{key}.{}", inner.key),
                    None => key.clone(),
                };
                return Err(match self.section_of(&dotted) {
                    Some(home) => entry.error(wrong_section_message(&dotted, home)),
                    None => entry
                        .error(format!("a scenario has no key `{key}`"))
                        .suggest(key, TOP_LEVEL_KEYS),
                });
            }
        }
        Ok(())
    }

    /// Reads `[rules]` or `[params]`.
    fn read_section(&mut self, section: &str, node: &Node, directory: &Path) -> Result<()> {
        let mut entries = node.flattened_entries(section)?;
        // `KEY.seatN` is set after `KEY`, whichever of the two is written first.
        entries.sort_by_key(|entry| self.schema().seat_entry(&entry.key).is_some());
        for entry in entries {
            match self.section_of(&entry.key) {
                _ if section == "params" && self.has_param_key_form(&entry.key) => {
                    self.set_param(entry)
                }
                Some(home) if home != section => {
                    return Err(entry.error(wrong_section_message(&entry.key, home)));
                }
                _ if section == "rules" => self.set_rule(&entry, directory)?,
                _ => return Err(self.unknown_key(&entry.key).at(&entry.key_place)),
            }
        }
        Ok(())
    }

    /// The section of a scenario file where `key` belongs: "rules", "params", or "" for the top
    /// level. It is `None` for an unknown key.
    fn section_of(&self, key: &str) -> Option<&'static str> {
        if TOP_LEVEL_KEYS.contains(&key) {
            Some("")
        } else if self.schema().rule_set_by(key).is_some() {
            Some("rules")
        } else {
            self.is_seated_param(key).then_some("params")
        }
    }
}

fn read_game_count(node: &Node) -> Result<u64> {
    let text = match node.as_scalar() {
        RuleValue::Text(text) => text.clone(),
        RuleValue::Integer(count) => count.to_string(),
        RuleValue::Float(Float(count)) => count.to_string(),
        _ => return Err(node.wrong_type_error("games", "a number, such as 100000 or \"1M\"")),
    };
    parse_games(&text).map_err(|error| error.at(&node.place))
}

fn missing_game_error(source: &Source, entries: &[Entry], games: &Registry) -> Error {
    let lines = games
        .schemas()
        .map(|game| game.name.as_str())
        .chain(["FILE.py"])
        .map(|game| format!("game = \"{game}\""));
    let misspelt = entries
        .iter()
        .find(|entry| entry.key != "games" && strsim::damerau_levenshtein(&entry.key, "game") <= 1);
    Error::input(format!(
        "`{}` does not say which game it is for",
        source.name
    ))
    .at(misspelt.map(|entry| &entry.key_place))
    .help(format!("start it with {}", listed_names(lines, "or")))
}

fn wrong_section_message(key: &str, section: &str) -> String {
    match section {
        "" => format!("`{key}` belongs at the top of the file, before any `[section]`"),
        _ => format!("`{key}` belongs under `[{section}]`"),
    }
}
