//! The parts of the API that only the workbench (the web page) uses: each game's controls, results
//! as JSON for display, and one game played step by step.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{Document, Job, Scenario};
use crate::engine::Runner;
use crate::error::{Error, Result};
use crate::experiment::{FollowedPlaythrough, RunPlan};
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
    has_page: bool,
    /// Whether a game can be played out from its middle, to give each seat's chance to win.
    has_chances: bool,
}

/// Describes each built-in game to the web page, as JSON: the controls for its settings, and
/// whether it has its own code to draw its board.
pub(crate) fn catalogue() -> Result<Vec<Json>> {
    let mut games = Vec::new();
    for entry in GAMES.iter() {
        let controls = GameControls::new(entry.game.schema())?;
        games.push(json!(CatalogueEntry {
            controls,
            has_page: !entry.page.is_empty(),
            has_chances: true,
        }));
    }
    Ok(games)
}

/// The web page's files with which each game draws its own board. Each item is a file's path,
/// relative to `src/`, and the file's text.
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

/// Decodes the bytes of an uploaded file to text, in the same way as for a file on the disk.
pub(crate) fn text_of(name: &str, bytes: &[u8]) -> Result<String> {
    read_memory(name, bytes).map(|source| source.text.clone())
}

/// Parses one file, such as a map, as `game` would parse a value of its rule `key`, without regard
/// to any other setting. Returns the file's plain text, a description and any warnings, as JSON.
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
    /// If the game comes from a game file: that file and those that it names, as `(path, text)`.
    pub(crate) fn game_files(&self) -> Option<Vec<(String, String)>> {
        Some(self.0.game_file()?.texts_with(&[]))
    }

    /// Describes the scenario's game file to the web page, as [`catalogue`] does a built-in game.
    pub(crate) fn catalogue_entry(&self) -> Result<Json> {
        Ok(json!(CatalogueEntry {
            controls: GameControls::new(self.0.schema())?,
            has_page: false,
            has_chances: false,
        }))
    }

    /// Returns a copy of the scenario with all the keys in `values` set at once. Each value is
    /// text, as a user would type it on the command line.
    pub(crate) fn with_values(&self, values: &BTreeMap<String, String>) -> Result<Self> {
        let changes = values
            .iter()
            .map(|(key, value)| Override::new("set", key, value));
        self.0
            .with_typed(&changes.collect::<Result<Vec<_>>>()?)
            .map(Self)
    }

    /// Returns the scenario if a `run` job would accept it, and otherwise the error that the job
    /// would give. No game is played.
    pub(crate) fn checked(&self) -> Result<&Self> {
        Job::run(self)
            .threads(1)
            .engine(Engine::Reference)
            .prepare()
            .map(|_| self)
    }

    /// Describes the scenario to the web page, as JSON: its settings' values, its files, and the
    /// shell command that plays it.
    pub(crate) fn outline(&self) -> Result<Json> {
        present::outline_json(&self.checked()?.0)
    }

    /// The settings in which the scenario differs from the game's defaults, as JSON in the form
    /// that the web page's controls use.
    pub(crate) fn settings(&self) -> Json {
        self.0.to_settings()
    }

    pub(crate) fn with_across(&self, tables: &[String]) -> Result<Self> {
        self.0.with_across(tables).map(Self)
    }

    pub(crate) fn with_kept(&self, names: &[String]) -> Result<Self> {
        self.0.with_kept(names).map(Self)
    }

    pub(crate) fn with_adapt(&self, adapt: &str) -> Result<Self> {
        self.0.with_adapt(adapt).map(Self)
    }

    /// A `run` job that counts how often each rule of a strategy makes a decision. Only the first
    /// `RunPlan::EXPLAINED_GAMES` games are counted, so the job plays no more than that.
    pub(crate) fn explanation(&self) -> Result<Job> {
        let planned = RunPlan::planned_games(&self.0, &self.0.resolve()?.table);
        Ok(Job::run(&self.clone().games(planned.min(RunPlan::EXPLAINED_GAMES))?).explain())
    }

    /// Plays one game of the scenario for the web page to show step by step. `game` is the game's
    /// number, or a word that picks a game, such as `longest`.
    pub(crate) fn follow(
        &self,
        game: &str,
        takeover: Option<Takeover>,
        cancel: &CancelToken,
    ) -> Result<FollowedGame> {
        let runner = Runner::new(None, Engine::Auto, cancel.clone(), None)?;
        FollowedPlaythrough::new(&self.0.own_table(), game, takeover, runner).map(FollowedGame)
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

/// One game that the web page shows step by step. It has been played to its end or, if a person has
/// taken over a seat, to that person's next decision.
pub(crate) struct FollowedGame(FollowedPlaythrough);

impl FollowedGame {
    pub fn steps(&self) -> Json {
        present::playthrough_json(&self.0)
    }

    /// False for a game file, whose games cannot be played out from their middle.
    pub fn has_chances(&self) -> bool {
        self.0.game.scenario.game_file().is_none()
    }

    /// A chart of each seat's chance to win, step by step.
    pub fn chances(&self, playouts: u32) -> Result<Json> {
        Ok(render::view(
            &present::chances_document(&self.0, &self.0.win_chances_by_step(playouts)?),
            Detail::Charts,
        ))
    }

    /// Each seat's chance to win after step number `step`, estimated from `playouts` games. The
    /// chart from [`Self::chances`] may skip steps, so the web page asks for single steps here.
    pub fn chances_at(&self, step: usize, playouts: u32) -> Result<Json> {
        let chances = self.0.chances_at(&[step], playouts)?;
        Ok(json!(chances[0].by_seat))
    }

    /// For the person who has taken over a seat: the chance to win after each choice that is open
    /// at the current decision, estimated from `playouts` games.
    pub fn odds(&self, playouts: u32) -> Result<Json> {
        Ok(self
            .0
            .win_chances_by_option(playouts)?
            .iter()
            .map(|chance| render::reading(chance, Unit::Rate))
            .collect())
    }
}
