//! Strategies' parameters, as `STRATEGY.PARAM` and `seatN.PARAM` set them.

use serde_json::Value as Json;

use super::node::Entry;
use super::players::Brain;
use super::values::number_json;
use super::{GAMES, Scenario, StrategyFile};
use crate::error::{Error, Result};
use crate::games::{Mind, Player};

#[derive(Clone)]
pub(super) struct ParamSetting {
    entry: Entry,
    /// It fitted an earlier table, so it is no mistake that it does not fit this one.
    may_idle: bool,
}

impl ParamSetting {
    fn json(&self) -> Json {
        self.entry.node.number().map_or_else(|| self.entry.node.to_json(), number_json)
    }
}

/// The number in `seat3`.
pub(super) fn seat_number(name: &str) -> Option<usize> {
    let digits = name.strip_prefix("seat")?;
    digits.parse().ok().filter(|number: &usize| number.to_string() == digits)
}

impl Scenario {
    /// Whether `key` can only be meant as a parameter; its strategy may still be on its way to the table.
    pub(super) fn is_param_key(&self, key: &str) -> bool {
        key.rsplit_once('.').is_some_and(|(owner, _)| !self.is_rule_group(owner))
    }

    pub(super) fn set_param(&mut self, entry: Entry) {
        self.params.insert(entry.key.clone(), ParamSetting { entry, may_idle: false });
    }

    /// To call before the players change.
    pub(super) fn let_params_idle(&mut self) {
        let fitting: Vec<String> = self.params.keys().filter(|key| self.owner(key).is_some()).cloned().collect();
        self.params.iter_mut().for_each(|(key, setting)| setting.may_idle |= fitting.contains(key));
    }

    /// Each seat's strategy, with that seat's values.
    pub(super) fn players(&self) -> Result<Vec<Player>> {
        for (key, ParamSetting { entry, may_idle }) in &self.params {
            match self.owner(key) {
                // A guest's values are checked too, before it takes a seat.
                Some((file, name)) => drop(file.mind([(name, entry)])?),
                None if *may_idle => {}
                None => return Err(self.ownerless(key).at(&entry.key_place)),
            }
        }
        let player = |(seat, name): (usize, &String)| {
            let mind = match &self.known[name].brain {
                Brain::File(file) => file.mind(self.set_for(name).chain(self.set_for(&format!("seat{seat}"))))?,
                Brain::Rust(strategy) => Mind::Rust(strategy.clone()),
            };
            Ok(Player { name: name.clone(), mind })
        };
        (1..).zip(&self.seats).map(player).collect()
    }

    pub(super) fn param_value(&self, key: &str) -> Result<Json> {
        let (file, name) = self.owner(key).ok_or_else(|| self.ownerless(key))?;
        let set = self.params.get(key).or_else(|| self.params.get(&format!("{}.{name}", file.name)));
        Ok(set.map_or_else(|| file_value(file, name), ParamSetting::json))
    }

    /// `STRATEGY.PARAM` for every parameter of the strategies that are present.
    pub(super) fn param_keys(&self) -> impl Iterator<Item = String> {
        let files = self.present().filter_map(|(_, known)| known.file());
        files.flat_map(|file| file.params().into_iter().map(|(name, _)| format!("{}.{name}", file.name)))
    }

    /// The parameters that are set and not idle, leaving out a strategy's that have its file's value.
    pub(super) fn changed_params(&self) -> impl Iterator<Item = (&str, Json)> {
        self.params.iter().filter_map(|(key, setting)| {
            let (file, name) = self.owner(key)?;
            (is_for_seat(key) || setting.json() != file_value(file, name)).then(|| (key.as_str(), setting.json()))
        })
    }

    /// Whether `key` is a parameter of someone with a seat.
    pub(super) fn is_seated_param(&self, key: &str) -> bool {
        self.owner(key).is_some_and(|(file, _)| self.seats.contains(&file.name))
    }

    fn set_for<'a>(&'a self, owner: &'a str) -> impl Iterator<Item = (&'a str, &'a Entry)> {
        self.params.iter().filter_map(move |(key, setting)| {
            key.rsplit_once('.').filter(|(start, _)| *start == owner).map(|(_, name)| (name, &setting.entry))
        })
    }

    /// The strategy that has the parameter `key`, and the parameter's name.
    fn owner<'k>(&self, key: &'k str) -> Option<(&StrategyFile, &'k str)> {
        let (owner, name) = key.rsplit_once('.')?;
        let strategy = self.strategy_of(owner)?;
        let file = self.known[strategy].file()?;
        file.has_param(name).then_some((file, name))
    }

    /// The name of the present strategy that `owner`, a seat or a name, stands for.
    fn strategy_of(&self, owner: &str) -> Option<&String> {
        match seat_number(owner) {
            Some(seat) => self.seats.get(seat.checked_sub(1)?),
            None => self.present().map(|(name, _)| name).find(|name| *name == owner),
        }
    }

    fn ownerless(&self, key: &str) -> Error {
        let (owner, name) = key.rsplit_once('.').unwrap_or(("", key));
        let is_bundled = self.schema().strategies.iter().any(|(bundled, _)| *bundled == owner);
        if let Some(strategy) = self.strategy_of(owner) {
            let names = self.known[strategy].file().map(|file| file.params()).unwrap_or_default();
            let seat =
                if strategy == owner { String::new() } else { format!(", in {},", owner.replace("seat", "seat ")) };
            let error =
                Error::input(format!("`{strategy}`{seat} has no parameter `{name}`")).help("it has none at all");
            error.suggest(name, names.iter().map(|(name, _)| name))
        } else if let Some(seat) = seat_number(owner) {
            Error::input(format!("there is no seat {seat}: the seats are 1 to {}", self.seats.len()))
        } else if (is_bundled || self.known.contains_key(owner))
            && GAMES.iter().all(|game| game.schema().key(key).is_none())
        {
            Error::input(format!("`{key}` would change nothing: `{owner}` is not at the table"))
                .help(format!("the table is {}; `--players` seats others", self.table_summary()))
        } else {
            self.unknown_key(key)
        }
    }
}

pub(super) fn is_for_seat(key: &str) -> bool {
    key.rsplit_once('.').and_then(|(owner, _)| seat_number(owner)).is_some()
}

fn file_value(file: &StrategyFile, name: &str) -> Json {
    file.params().into_iter().find(|(param, _)| *param == name).map_or(Json::Null, |(_, value)| value)
}
