//! Finds the game to replay: by its length, or by a player in it.

use std::collections::BTreeMap;

use super::query::Query;
use super::single::{OneGame, Picked, Replay};
use crate::engine::Runner;
use crate::error::{Error, Result};
use crate::model::ROUNDS;
use crate::request::Options;
use crate::scenario::Scenario;
use crate::text::counted;

const PICKS: [&str; 4] = ["first", "shortest", "median", "longest"];
/// The search for a first game starts with so many deals, and then doubles them.
const FIRST_DEALS: u64 = 64;

/// A search whose input has all been checked.
pub(crate) struct Pick {
    scenario: Scenario,
    options: Options,
    which: String,
    query: Query,
}

/// The games of one length that count.
struct Alike {
    games: u64,
    first: u64,
    seat: usize,
}

impl Pick {
    pub fn prepare(scenario: &Scenario, which: &str, options: &Options, runner: &Runner) -> Result<Self> {
        if !PICKS.contains(&which) {
            let error = Error::input(format!("`{which}` is not a game's number, or a way to pick one"));
            return Err(error.in_argument("game", which).suggest(which, PICKS));
        }
        let query = Query::prepare(scenario, options, runner)?;
        Ok(Self { scenario: scenario.clone(), options: options.clone(), which: which.into(), query })
    }

    pub fn replay(self, runner: &Runner) -> Result<Replay> {
        let Self { scenario, options, which, query } = self;
        let (mut tally, mut by_length) = (query.design.empty_tally(), BTreeMap::new());
        runner.announce_games(query.design.games_in(query.deals));
        while tally.units < query.deals && by_length.is_empty() {
            let end = if which == "first" { query.deals.min(FIRST_DEALS + 2 * tally.units) } else { query.deals };
            query.play(runner, (tally.units..end, &mut tally), |players| {
                for row in players.chunk_by(|a, b| a.row.id.game == b.row.id.game).map(|game| game[0].row) {
                    let new = Alike { games: 0, first: row.id.game, seat: row.seat };
                    by_length.entry(row.get(ROUNDS)).or_insert(new).games += 1;
                }
                Ok(())
            })?;
        }
        let (totals, mut lengths) = (query.totals(&tally), by_length.values());
        let (among, mut below): (u64, u64) = (lengths.clone().map(|alike| alike.games).sum(), 0);
        let found = match which.as_str() {
            "first" => lengths.min_by_key(|alike| alike.first),
            "shortest" => lengths.next(),
            "longest" => lengths.next_back(),
            _ => lengths.find(|alike| {
                below += alike.games;
                2 * below >= among
            }),
        };
        let Some(&Alike { first, seat, .. }) = found else {
            let error = Error::input(format!("there is no such player in {}", counted(totals.games, "game")));
            return Err(error
                .help("ask for less, or search more games")
                .example("games", (10 * totals.games).to_string()));
        };
        let replay = OneGame::prepare(&scenario, first, runner.engine)?.replay(runner)?;
        Ok(Replay { picked: Some(Picked { which, options, among, seat }), ..replay })
    }
}
