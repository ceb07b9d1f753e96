//! `init`: the files that a user starts from.

use super::list::{domain_text, option_names};
use crate::error::{Error, Result};
use crate::model::{Domain, Key, RuleValue, Schema};
use crate::scenario::{Scenario, bundled_strategies, toml_line};
use crate::script::KEY_PREFIX;
use crate::text::{listed, printable, shell_join};

const SCENARIO: &str = "scenario.toml";
const STRATEGY: &str = "my-bot.toml";

/// The name and text of each file that `init` writes: a scenario, a strategy, and then the game's
/// sample files. The strategy is a copy of the bundled strategy `from`, or of a default one.
/// `game` is what the scenario calls the game: its name, or the path from there to its file.
pub(crate) fn starter_files(
    as_written: &Scenario,
    game: &str,
    from: Option<&str>,
) -> Result<Vec<(String, String)>> {
    let schema = as_written.schema();
    let own = [
        (SCENARIO.into(), scenario_text(as_written, game)),
        (STRATEGY.into(), strategy_text(schema, from)?),
    ];
    Ok(own
        .into_iter()
        .chain(schema.samples.iter().cloned())
        .collect())
}

fn scenario_text(as_written: &Scenario, game: &str) -> String {
    let schema = &**as_written.schema();
    let Schema {
        name,
        about,
        default_strategy: rival,
        ..
    } = schema;
    let rival = RuleValue::from(rival.as_str());
    let rivals = format!(", {rival}").repeat(schema.default_players - 1);
    let rules: String = schema
        .keys
        .iter()
        .map(|key| rule_text(as_written, key))
        .collect();
    let game_line = toml_line("game", game);
    let list_command = shell_join(["evenodds", "list", game]);
    let about = about.trim_end_matches('.');
    format!(
        r#"# A table of {name}: {about}.
# Play it with `evenodds run {SCENARIO}`. Only `game` is required, and flags override the rest.
{game_line}
# By seat: a bundled strategy's name, or a file beside this one. `{list_command}` shows the names.
players = ["{STRATEGY}"{rivals}]

# games = "1M"
seed = 1
rotate = false   # true plays each deal with the strategies in every seat
# goals = ["seat_gap < 0.02", "rounds.p90 <= 25"]
# keep = ["max_rounds"]   # keys, or groups of them, that `tune` must leave alone
# across = ["players=2..4"]   # `run`, `diff` and `tune` then hold the goals to each of these tables

[params]
# STRATEGY.PARAMETER = VALUE changes a strategy, and seatN.PARAMETER = VALUE one seat.

[rules]
{rules}"#
    )
}

/// The lines of the starter scenario file for one rule key: a comment with the key's meaning, and
/// then its default value, or a commented-out example if it has no default. A game file's
/// default is commented out too, so that a later edit of that file takes effect.
fn rule_text(as_written: &Scenario, key: &Key) -> String {
    let schema = as_written.schema();
    let Key {
        name,
        meaning,
        domain,
        ..
    } = key;
    let line = match &key.default {
        RuleValue::Unset => format!(
            "# {name} = {}   # if left out: {}",
            example_value_text(schema, domain),
            key.if_unset
        ),
        default if as_written.game_file().is_some() => {
            format!("# {}", toml_line(name, default.clone()).trim_end())
        }
        default => format!("{name} = {default}"),
    };
    let comment = printable(&format!("{meaning} ({})", domain_text(key)));
    format!("\n# {comment}\n{line}\n")
}

fn example_value_text(schema: &Schema, domain: &Domain) -> String {
    match domain {
        Domain::Texts(example) => example.into(),
        Domain::Word(words) | Domain::WordOrTexts(words) => format!("{:?}", words[words.len() - 1]),
        Domain::Files(_) => format!(
            "{:?}",
            schema
                .samples
                .iter()
                .map(|(name, _)| name)
                .collect::<Vec<_>>()
        ),
        Domain::Integer(low, high) | Domain::IntegerOrNone(low, high) => {
            10.clamp(*low, *high).to_string()
        }
        Domain::Number(low, high) => 0.5_f64.clamp(*low, *high).to_string(),
        Domain::Chance => "0.5".into(),
        Domain::Bool => "true".into(),
    }
}

/// The text of the starter strategy file: a copy of the bundled strategy `from`, followed by
/// comments that sum up the strategy language. Without `from`, it copies a bundled strategy that
/// has parameters to edit.
fn strategy_text(schema: &Schema, from: Option<&str>) -> Result<String> {
    let mut files = bundled_strategies(schema)?;
    files.retain(|file| !schema.is_stand_in(&file.name));
    files.sort_by_key(|file| file.name != schema.default_strategy);
    let model = match from {
        Some(name) => files.iter().find(|file| file.name == name).ok_or_else(|| {
            let error = Error::input(format!("{} has no bundled strategy `{name}`", schema.name));
            error
                .in_argument("from", name)
                .suggest(name, files.iter().map(|file| &file.name))
        })?,
        None => files
            .iter()
            .find(|file| !file.params.is_empty())
            .unwrap_or(&files[0]),
    };
    let mut text = format!(
        "# A copy of `{}` to edit. A strategy's name is its file's name.\n",
        model.name
    );
    text += &model.source.text;
    text += "\n# A choice is a rule or a list of them, read from the top: OPTION [with \
             highest|lowest EXPR] [if EXPR]\n# `any` is every option. A yes/no decision is one \
             condition.\n#\n# Decisions:\n";
    for decision in &schema.vocabulary.decisions {
        text += &format!(
            "#   {:<20}{}: {}\n",
            decision.name,
            decision.meaning,
            option_names(decision)
        );
    }
    text += "#\n# Expressions have + - * / < <= > >= == != and or not min() max() abs() if(c, a, \
             b), and:\n";
    for feature in schema.vocabulary.all_features() {
        let mut meaning = printable(&feature.meaning);
        if !feature.only_in.is_empty() {
            meaning += &format!(" (in {})", listed(&feature.only_in, "and"));
        }
        text += &format!("#   {:<19} {meaning}\n", feature.name);
    }
    text += &format!(
        "#   {:<20}the value of a key that is a number, true or false\n",
        format!("{KEY_PREFIX}KEY")
    );
    if model.ranges.is_empty() {
        text += "#\n# For `evenodds train`, add a section [train] with a line PARAM = \
                 \"LOW..HIGH\" for each number that it may change.\n";
    }
    Ok(text)
}
