//! `replay` and `solve`: the commands about one game of a run.

use super::headed;
use crate::document::Document;
use crate::error::{Error, Result};
use crate::games::{Resolved, Stop};
use crate::random::GameId;
use crate::scenario::{MAX_GAMES, Scenario};
use crate::vector::Engine;

/// Tells game number `game`, from 0, of the scenario's run.
pub(crate) fn replay(scenario: &Scenario, game: u64, engine: Engine, stop: &Stop) -> Result<Document> {
    let checked = scenario.resolve()?;
    let (id, rotation) = locate(scenario, &checked.table, game)?;
    let story = scenario.game.prepare(&checked.table, rotation, engine)?.replay(id, stop)?;
    let (events, warnings) = (Some("events"), checked.warnings);
    Ok(Document {
        games: 1,
        warnings,
        csv_table: events,
        top_table: events,
        ..about_game(story, "replay", scenario, game)
    })
}

/// The exact odds; where they depend on the deal, for that of game number `game`.
pub(crate) fn solve(scenario: &Scenario, game: u64) -> Result<Document> {
    let checked = scenario.resolve()?;
    let (id, rotation) = locate(scenario, &checked.table, game)?;
    let solved = scenario.game.solve(&checked.table, rotation, id)?;
    Ok(Document { warnings: checked.warnings, ..about_game(solved, "solve", scenario, game) })
}

fn locate(scenario: &Scenario, table: &Resolved, game: u64) -> Result<(GameId, usize)> {
    if game >= MAX_GAMES {
        return Err(Error::input(format!(
            "games are numbered from 0 and there are at most 10^12, so there is no game {game}"
        )));
    }
    let per_deal = if scenario.rotate { table.players.len() as u64 } else { 1 };
    Ok((GameId { seed: scenario.seed, deal: game / per_deal, game }, (game % per_deal) as usize))
}

fn about_game(document: Document, command: &'static str, scenario: &Scenario, game: u64) -> Document {
    let subtitle = match document.subtitle.as_str() {
        "" => format!("{}; game {game} of seed {}", scenario.summary(), scenario.seed),
        own => own.to_owned(),
    };
    let mut document = Document { subtitle, ..headed(document, command, scenario, 0) };
    document.extra.insert("game_number".into(), game.into());
    document
}
