//! A game file as a game: its keys, features, facts and calls.
//!
//! Loading reads the file into an [`Outline`], and makes no native code. For play, the file is
//! compiled with the Python in `support/`, which has the functions that it imports, and with Python
//! that is generated for its declarations and its players. Compiled code plays a whole game in one
//! call, so this module implements [`AnyGame`] and [`Simulation`] itself, and has no `State`.

mod arguments;
mod calls;
mod chances;
mod code;
mod constants;
mod decisions;
mod declarations;
mod declared_code;
mod features;
mod fields;
mod follower;
mod game_host;
mod names;
mod narrator;
mod outline;
mod play_outs;
mod players_code;
mod programs;
mod question;
mod row;
mod rule_text;
mod sheet;
mod simulation;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use self::declarations::Declared;
use self::outline::Outline;
use self::rule_text::RuleText;
use self::simulation::FileSimulation;
use crate::error::{Result, Source};
use crate::model::{
    AnyGame, Key, MetricKind, RANDOM_STRATEGY, ReadBeside, RuleValues, Schema, Simulation,
    TableConfig, learning_strategies, random_strategy,
};
use crate::vector::Engine;

struct GameFile {
    schema: Arc<Schema>,
    outline: Arc<Outline>,
}

/// Makes a game of a game file. `read` gives the text of a sheet or a strategy that the file names.
pub(crate) fn load(source: &Arc<Source>, read: ReadBeside<'_>) -> Result<Arc<dyn AnyGame>> {
    let outline = Outline::read(source, read)?;
    let stem = Path::new(source.file_name())
        .file_stem()
        .unwrap_or_default();
    Ok(Arc::new(GameFile {
        schema: Arc::new(schema(&stem.to_string_lossy(), &outline)?),
        outline: Arc::new(outline),
    }))
}

fn schema(name: &str, outline: &Outline) -> Result<Schema> {
    let declared = &outline.declared;
    let mut keys = declared.keys.clone();
    keys.push(Key::max_rounds());
    let mut most_used = Vec::new();
    for value in &declared.values {
        if let Declared::Rule(key) = value {
            most_used.push(keys[*key].name.clone());
        }
    }
    let mut strategies = declared.strategies.clone();
    strategies.push((
        RANDOM_STRATEGY.into(),
        random_strategy(name, &outline.vocabulary),
    ));
    strategies.extend(learning_strategies(name, &outline.vocabulary));
    let rule_text = Arc::new(RuleText::new(&outline.programs.module, declared, &keys)?);
    let writer = rule_text.clone();
    let mut schema = Schema {
        name: name.into(),
        about: String::new(),
        keys,
        most_used,
        map_maker: None,
        rule_goals: Vec::new(),
        rulebook: Box::new(move |book| writer.write(book)),
        vocabulary: outline.vocabulary.clone(),
        aftermath: None,
        metrics: MetricKind::wrap_each_in_arc(row::metric_kinds(outline)),
        default_strategy: strategies[0].0.clone(),
        strategies,
        default_players: declared.seats,
        player_counts: declared.player_counts.clone(),
        samples: Vec::new(),
    };
    schema.about = rule_text.about(&schema.usual_rules());
    Ok(schema)
}

impl AnyGame for GameFile {
    fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// Any values within their keys' ranges go together.
    fn check(&self, _rules: &mut RuleValues, _players: usize) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn overrider(&self, _rules: &RuleValues, _key: &str) -> Option<String> {
        None
    }

    fn prepare(
        &self,
        table: &TableConfig,
        rotation: usize,
        engine: Engine,
    ) -> Result<Box<dyn Simulation>> {
        Ok(Box::new(FileSimulation::new(
            &self.outline,
            table,
            rotation,
            engine,
        )?))
    }
}
