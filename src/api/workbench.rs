//! What only the workbench asks: controls, results as views, and one game step by step.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{Document, Job, Scenario};
use crate::engine::Runner;
use crate::error::{Error, Result};
use crate::experiment::{Followed, RunPlan};
use crate::games::{GAMES, REGISTRY};
use crate::model::{CancelToken, Domain, Takeover};
use crate::present::{self, GameControls};
use crate::render::{self, Detail};
use crate::scenario::{Override, read_memory};
use crate::stats::Unit;
use crate::vector::Engine;

#[derive(Serialize)]
struct CatalogueEntry<'a> {
    #[serde(flatten)]
    controls: GameControls<'a>,
    has_report: bool,
    has_page: bool,
}

/// What the workbench needs to know about every game.
pub(crate) fn catalogue() -> Result<Json> {
    let mut games = Vec::new();
    for entry in GAMES.iter() {
        let controls = GameControls::new(entry.game.schema())?;
        games.push(CatalogueEntry {
            controls,
            has_report: entry.report.is_some(),
            has_page: !entry.page.is_empty(),
        });
    }
    Ok(json!(games))
}

/// The files with which games draw their own boards, as paths from `src/` and texts.
pub(crate) fn game_page_files() -> impl Iterator<Item = (String, &'static str)> {
    GAMES.iter().flat_map(|entry| {
        entry.page.iter().map(|(name, text)| {
            (
                format!("games/{}/page/{name}", entry.game.schema().name),
                *text,
            )
        })
    })
}

/// A file's text, as it would be read from the disk.
pub(crate) fn text_of(name: &str, bytes: &[u8]) -> Result<String> {
    read_memory(name, bytes).map(|source| source.text.clone())
}

/// What a game makes of one file for the key `key`, such as a map, whatever the other settings are.
pub(crate) fn read_rule_file(game: &str, key: &str, name: &str, text: &str) -> Result<Json> {
    let domain = REGISTRY
        .find(game)?
        .schema()
        .key(key)
        .map(|key| &key.domain);
    let Some(Domain::Files(kind)) = domain else {
        return Err(Error::input(format!(
            "`{key}` is not a key that names files"
        )));
    };
    let reading = (kind.read)(&read_memory(name, text.as_bytes())?)?;
    Ok(json!({
        "plain_text": reading.plain_text,
        "description": reading.description,
        "warnings": reading.warnings,
    }))
}

impl Scenario {
    /// Sets these keys together, each to a value as it would be typed.
    pub(crate) fn with_values(&self, values: &BTreeMap<String, String>) -> Result<Self> {
        let changes = values
            .iter()
            .map(|(key, value)| Override::new("set", key, value));
        self.0
            .with_typed(&changes.collect::<Result<Vec<_>>>()?)
            .map(Self)
    }

    /// Fails if a run would refuse the scenario. It plays no game.
    pub(crate) fn checked(&self) -> Result<&Self> {
        Job::run(self)
            .threads(1)
            .engine(Engine::Reference)
            .prepare()
            .map(|_| self)
    }

    /// The scenario's values, its files and the command that plays it.
    pub(crate) fn outline(&self) -> Result<Json> {
        present::outline_json(&self.checked()?.0)
    }

    /// The scenario's differences from the game as written, as the page's controls hold them.
    pub(crate) fn settings(&self) -> Json {
        self.0.to_settings()
    }

    pub(crate) fn with_across(&self, tables: &[String]) -> Result<Self> {
        self.0.with_across(tables).map(Self)
    }

    pub(crate) fn with_adapt(&self, adapt: &str) -> Result<Self> {
        self.0.with_adapt(adapt).map(Self)
    }

    /// A run that counts which rules decide, and plays no more games than that needs.
    pub(crate) fn explanation(&self) -> Result<Job> {
        let planned = RunPlan::planned_games(&self.0, &self.0.resolve()?.table);
        Ok(Job::run(&self.clone().games(planned.min(RunPlan::EXPLAINED_GAMES))?).explain())
    }

    /// `game` is a number, or a way to pick one.
    pub(crate) fn follow(
        &self,
        game: &str,
        takeover: Option<Takeover>,
        cancel: &CancelToken,
    ) -> Result<FollowedGame> {
        let runner = Runner::new(None, Engine::Auto, cancel.clone(), None)?;
        Followed::new(&self.0.own_table(), game, takeover, runner).map(FollowedGame)
    }
}

/// A result as the workbench receives it.
#[derive(Serialize)]
struct ResultView {
    #[serde(flatten)]
    view: Option<Json>,
    /// The keys and values that `tune` or `train` found.
    best_change: Json,
}

impl Document {
    pub(crate) fn view(&self, detail: Detail) -> Json {
        let view = self
            .document
            .as_ref()
            .map(|document| render::view(document, detail));
        json!(ResultView {
            view,
            best_change: self.best_change().collect()
        })
    }
}

/// One game, played to its end or to a person's next decision.
pub(crate) struct FollowedGame(Followed);

impl FollowedGame {
    pub fn steps(&self) -> Json {
        present::playthrough_json(&self.0)
    }

    /// A chart of each seat's chance to win, step by step.
    pub fn chances(&self, playouts: u32) -> Result<Json> {
        Ok(render::view(
            &present::chances_document(&self.0, &self.0.chances(playouts)?),
            Detail::Charts,
        ))
    }

    /// Each seat's chance to win after one step, which that chart may have skipped.
    pub fn chances_at(&self, step: usize, playouts: u32) -> Result<Json> {
        let chances = self.0.chances_at(&[step], playouts)?;
        Ok(json!(chances[0].by_seat))
    }

    /// The person's chance to win after each option on offer.
    pub fn odds(&self, playouts: u32) -> Result<Json> {
        Ok(self
            .0
            .odds(playouts)?
            .iter()
            .map(|chance| render::reading(chance, Unit::Rate))
            .collect())
    }
}
