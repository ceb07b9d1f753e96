//! `evenodds init`: files to start from.

use std::path::PathBuf;

use super::staging::{self, Staging};
use super::{Status, list, terminal};
use crate::error::{Error, Result, printable};
use crate::games::{Domain, Key, Preset, Schema};
use crate::scenario::{self, StrategyFile, shell_join};
use crate::script::Common;

const SCENARIO: &str = "scenario.toml";
const STRATEGY: &str = "my-bot.toml";

/// Write a scenario and a strategy to edit; it overwrites nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evenodds init raptor my-game")]
pub(super) struct Args {
    /// `irps` or `raptor`
    game: String,

    /// Where to write them
    #[arg(default_value = ".")]
    dir: PathBuf,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let schema = scenario::game(&self.game)?.schema();
        let (scenario, strategy) = (scenario_text(schema), strategy_text(schema)?);
        let own = [(SCENARIO, scenario.as_str()), (STRATEGY, strategy.as_str())];
        let files: Vec<_> = own.iter().chain(schema.samples).map(|(name, text)| (self.dir.join(name), text)).collect();
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            let error = Error::input(format!("`{}` exists already, so nothing was written", path.display()));
            return Err(error.help(format!("name another directory: `evenodds init {} DIR`", schema.name)));
        }
        staging::prepare_directory(&self.dir)?;
        let mut staging = Staging::default();
        files.iter().try_for_each(|(path, text)| staging.add(path, text.as_bytes()))?;
        staging.commit_new()?;

        let paths: Vec<String> = files.iter().map(|(path, _)| path.display().to_string()).collect();
        let wrote: String = paths.iter().map(|path| format!("Wrote {}\n", printable(path))).collect();
        terminal::print(format!("{wrote}\nEdit them, then:\n  {}\n", shell_join(["evenodds", "run", &paths[0]])))?;
        Ok(Status::Done)
    }
}

fn scenario_text(schema: &Schema) -> String {
    let Schema { name, about, default_strategy: rival, .. } = schema;
    let rules: String = schema.keys.iter().map(|key| rule_text(schema, key)).collect();
    format!(
        r#"# A table of {name}: {about}.
# Play it with `evenodds run {SCENARIO}`. Only `game` is required, and flags override the rest.
game = "{name}"

# By seat: a bundled strategy's name, or a file beside this one. `evenodds list {name}` shows the names.
players = ["{STRATEGY}", "{rival}", "{rival}", "{rival}"]

# games = "1M"
seed = 1
rotate = false   # true plays each deal with the strategies in every seat
# goals = ["seat_gap < 0.02", "rounds.p90 <= 25"]

[params]
# STRATEGY.PARAMETER = VALUE changes a strategy, and seatN.PARAMETER = VALUE one seat.

[rules]
{rules}"#
    )
}

/// A key with its default, or an example in a comment if it has none.
fn rule_text(schema: &Schema, key: &Key) -> String {
    let Key { name, meaning, domain, .. } = key;
    let line = match key.default {
        Preset::Bool(value) => format!("{name} = {value}"),
        Preset::Integer(value) => format!("{name} = {value}"),
        Preset::Number(value) => format!("{name} = {value}"),
        Preset::Word(word) => format!("{name} = \"{word}\""),
        Preset::Unset(instead) => format!("# {name} = {}   # if left out: {instead}", example(schema, *domain)),
    };
    format!("\n# {meaning} ({})\n{line}\n", list::values(*domain))
}

fn example(schema: &Schema, domain: Domain) -> String {
    match domain {
        Domain::Texts(example) => example.into(),
        Domain::Word(words) | Domain::WordOrTexts(words) => format!("{:?}", words[words.len() - 1]),
        Domain::Files => format!("{:?}", schema.samples.iter().map(|(name, _)| name).collect::<Vec<_>>()),
        Domain::Integer(low, high) => 10.clamp(low, high).to_string(),
        Domain::Chance | Domain::ChanceBySeat => "0.5".into(),
        Domain::Bool => "true".into(),
    }
}

/// A bundled strategy that has something to edit, with the language at hand.
fn strategy_text(schema: &Schema) -> Result<String> {
    let names = [schema.default_strategy].into_iter().chain(schema.strategies.iter().map(|(name, _)| *name));
    let files: Vec<_> = names.filter_map(|name| StrategyFile::bundled(schema, name)).collect::<Result<_>>()?;
    let model = files.iter().find(|file| !file.params().is_empty()).unwrap_or(&files[0]);
    let mut text = format!("# A copy of `{}` to edit. A strategy's name is its file's name.\n", model.name);
    text += &model.source.text;
    text += "\n# A choice is a rule or a list of them, read from the top: OPTION [with highest|lowest EXPR] [if EXPR]\n\
        # `any` is every option. A yes/no decision is one condition.\n#\n# Decisions:\n";
    for decision in schema.vocabulary.decisions {
        text += &format!("#   {:<20}{}: {}\n", decision.name, decision.meaning, decision.options.join(", "));
    }
    text += "#\n# Expressions have + - * / < <= > >= == != and or not min() max() abs() if(c, a, b), and:\n";
    for feature in schema.vocabulary.features.iter().chain(Common::KINDS) {
        text += &format!("#   {:<20}{}\n", feature.name, feature.meaning);
    }
    Ok(text)
}
