//! What may be trained in a strategy, and its file afterwards.

use super::definition::{Adapt, Scenario};
use super::overrides::split_key;
use super::ranges::ParamRange;
use crate::error::{Error, Phrase, Place, Result, Source};
use crate::script::Param;

impl Scenario {
    /// Those of the file's `[train]`, with each `PARAM=LOW..HIGH` of `vary` added or put in its place.
    pub fn ranges_of(&self, strategy: &str, vary: &[String]) -> Result<Vec<ParamRange>> {
        let in_rust = || Error::input(format!("`{strategy}` is a strategy in Rust, which has no parameters to train"));
        let file = self.strategies[strategy].file().ok_or_else(in_rust)?;
        let mut typed: Vec<ParamRange> = Vec::new();
        for text in vary {
            let source = Source::argument("vary", text);
            let (key, equals) = split_key(&source, "PARAM=LOW..HIGH")?;
            let (name, key_place) =
                (key.strip_prefix(&format!("{strategy}.")).unwrap_or(&key), Place::new(&source, 0..equals));
            let phrase = Phrase { text: text[equals + 1..].into(), place: Place::new(&source, equals + 1..text.len()) };
            if typed.iter().any(|earlier| earlier.name == name) {
                return Err(Error::input(format!("`{name}` is varied twice")).at(&key_place));
            }
            typed.push(ParamRange::parse(&file.script.params, name, &phrase).map_err(|error| error.at(&key_place))?);
        }
        let mut ranges = file.ranges.clone();
        ranges.retain(|own| typed.iter().all(|range| range.index != own.index));
        ranges.extend(typed);
        ranges.sort_by_key(|range| range.index);
        Ok(ranges)
    }

    /// Those within which the players of `adapt` learn. The strategy must have a seat.
    pub fn adapted_ranges(&self, adapt: &Adapt) -> Result<Vec<ParamRange>> {
        let Some(values) = &adapt.values else { return self.ranges_of(&adapt.strategy, &[]) };
        for value in values.landmarks() {
            self.with(&value)?.check_params()?;
        }
        let params = self.strategies[&adapt.strategy].file().map_or(&[][..], |file| &file.script.params);
        let is_adapted = |param: &Param| values.key() == format!("{}.{}", adapt.strategy, param.name);
        match params.iter().position(is_adapted) {
            Some(index) => Ok(vec![ParamRange::of_list(params, index, values)]),
            None => {
                let error = Error::input(format!("`{}` is not among the strategy's `[params]`", values.key()));
                Err(error.in_argument("adapt", adapt).help("players can adapt only those; try a sweep of it"))
            }
        }
    }

    /// The error for a strategy that has no ranges. Its hint goes on with an example, if the strategy has a number.
    pub fn nothing_to_train(&self, strategy: &str, example: impl Fn(Error, &str) -> Error) -> Error {
        let error = Error::input(format!("`{strategy}` does not say what may be trained"));
        let params = self.strategies[strategy].file().map(|file| file.params()).unwrap_or_default();
        match params.iter().find(|(_, value)| value.is_number()) {
            Some((name, _)) => example(
                error.help(format!("add a section `[train]` to its file, with a line such as `{name} = \"LOW..HIGH\"`, or vary one parameter")),
                name,
            ),
            None => error.help("name the numbers of its rules under `[params]`, and give each a range under `[train]`: `PARAM = \"LOW..HIGH\"`"),
        }
    }

    /// A strategy's file as `STEM.toml`, with the values that this scenario gives it, then any file that it names.
    pub fn strategy_files(&self, strategy: &str, stem: &str) -> Vec<(String, String)> {
        let Some(file) = self.strategies[strategy].file() else { return Vec::new() };
        let values: Vec<_> = file.params().iter().map(|(name, _)| self.value(&format!("{strategy}.{name}"))).collect();
        self.copy_of(file, stem, &values)
    }
}
