//! What may be trained in a strategy, and the strategy's file afterwards.

use super::definition::{Adapt, Scenario};
use super::overrides::split_key;
use super::ranges::ParamRange;
use super::strategy::StrategyFile;
use crate::error::{Error, Phrase, Place, Result, Source};
use crate::model::{LEARNER, RANDOM_STRATEGY};
use crate::text::shell_join;

impl Scenario {
    /// The ranges of the strategy's `[train]` section. Each `PARAM=LOW..HIGH` in `vary` adds a
    /// range, or replaces the file's.
    pub fn ranges_of(&self, strategy: &str, vary: &[String]) -> Result<Vec<ParamRange>> {
        let Some(file) = self.strategies[strategy].file() else {
            return Err(Error::input(format!(
                "`{strategy}` is a strategy in Rust, which has no parameters to train"
            )));
        };
        let mut ranges = Vec::new();
        for text in vary {
            ranges.push(parse_range_argument(file, text, &ranges)?);
        }
        ranges.extend_from_slice(&file.ranges);
        // The sort is stable, so if `vary` and the file both give a parameter a range, `vary` wins.
        ranges.sort_by_key(|range| range.index);
        ranges.dedup_by_key(|range| range.index);
        Ok(ranges)
    }

    /// The ranges within which the strategy of `adapt` is retrained. That strategy must have a
    /// seat.
    pub fn adapted_ranges(&self, adapt: &Adapt) -> Result<Vec<ParamRange>> {
        let Some(values) = &adapt.values else {
            return self.ranges_of(&adapt.strategy, &[]);
        };
        for value in values.values_to_validate() {
            self.with(&value)?.check_params()?;
        }
        if let Some(file) = self.strategies[&adapt.strategy].file()
            && let Some((_, name)) = values.key().rsplit_once('.')
            && let Some(index) = file.script_param_index(name)
        {
            return Ok(vec![ParamRange::of_list(name, index, values)]);
        }
        let error = Error::input(format!(
            "`{}` is not among the strategy's `[params]`",
            values.key()
        ));
        Err(error
            .in_argument("adapt", adapt)
            .help("players can adapt only those; try a sweep of it"))
    }

    /// The error for a strategy that has no training ranges. If the strategy has a numeric
    /// parameter, `add_example` is called with the error and that parameter's name, to add an
    /// example.
    pub fn nothing_to_train(
        &self,
        strategy: &str,
        add_example: impl Fn(Error, &str) -> Error,
    ) -> Error {
        let error = Error::input(format!("`{strategy}` does not say what may be trained"));
        if self.game_file().is_some() && strategy == RANDOM_STRATEGY {
            let train = shell_join(["evenodds", "train", self.game_argument(), LEARNER]);
            return error
                .help("train a strategy file that has `[params]` and `[train]`")
                .command_help(format!("`{train}` trains a player from nothing"));
        }
        let Some(param) = self.strategies[strategy]
            .params()
            .iter()
            .find(|param| param.value.is_number())
        else {
            return error.help(
                "name the numbers of its rules under `[params]`, and give each a range under \
                 `[train]`: `PARAM = \"LOW..HIGH\"`",
            );
        };
        let help = format!(
            "add a section `[train]` to its file, with a line such as `{} = \"LOW..HIGH\"`, or \
             vary one parameter",
            param.name
        );
        add_example(error.help(help), &param.name)
    }

    /// Exports a strategy as `(file name, text)` pairs: `STEM.toml`, with this scenario's values
    /// for its parameters, and then the `base` strategy of its `[search]` unless that is bundled.
    pub fn strategy_files(&self, strategy: &str, stem: &str) -> Vec<(String, String)> {
        let Some(file) = self.strategies[strategy].file() else {
            return Vec::new();
        };
        let values: Vec<_> = file
            .params
            .iter()
            .map(|param| self.value(&file.key_of(param)))
            .collect();
        self.export_strategy_files(file, stem, &values)
    }
}

/// Parses a training range, `PARAM=LOW..HIGH` or `STRATEGY.PARAM=LOW..HIGH`. Fails if `earlier`
/// already has a range for that parameter.
fn parse_range_argument(
    file: &StrategyFile,
    text: &str,
    earlier: &[ParamRange],
) -> Result<ParamRange> {
    let source = Source::argument("vary", text);
    let (key, equals) = split_key(&source, "PARAM=LOW..HIGH")?;
    let name = key.strip_prefix(&format!("{}.", file.name)).unwrap_or(&key);
    let key_place = Place::new(&source, 0..equals);
    if earlier.iter().any(|range| range.name == name) {
        return Err(Error::input(format!("`{name}` is varied twice")).at(&key_place));
    }
    let phrase = Phrase {
        text: text[equals + 1..].into(),
        place: Place::new(&source, equals + 1..text.len()),
    };
    ParamRange::parse(&file.script.params, name, &phrase).map_err(|error| error.at(&key_place))
}
