//! Finds the game to replay: by its length, or by a player in it.

use std::collections::BTreeMap;

use super::query::{DEFAULT_QUERY_GAMES, Query};
use super::single::{OneGame, Picked, Replay};
use crate::engine::{Design, Part, Runner};
use crate::error::{Error, Result};
use crate::model::ROUNDS;
use crate::request::PlayerFilter;
use crate::scenario::Scenario;
use crate::stats::Rows;
use crate::study::games_to_play;
use crate::text::counted;

const WAYS_TO_PICK_A_GAME: [&str; 4] = ["first", "shortest", "median", "longest"];
/// The search for the first matching game starts with this many deals, as many as a kernel plays
/// side by side. Each later batch of deals is twice as large as the one before.
const FIRST_SEARCH_BATCH_DEALS: u64 = 64;

/// A search for a game to replay, with all of its input checked.
pub(crate) struct ReplaySearch {
    scenario: Scenario,
    filter: PlayerFilter,
    /// Which of the matching games to replay: `first`, `shortest`, `median` or `longest`.
    which: String,
    design: Design,
    /// The most deals to search.
    deals: u64,
    query: Query,
}

/// The games that lasted one particular number of rounds, and in which some player passes the
/// user's filter.
struct GamesOfLength {
    count: u64,
    first_game: u64,
    /// The seat of the first player in `first_game` who passes the user's filter.
    seat: usize,
}

impl ReplaySearch {
    pub fn prepare(
        scenario: &Scenario,
        which: &str,
        filter: &PlayerFilter,
        runner: &Runner,
    ) -> Result<Self> {
        if !WAYS_TO_PICK_A_GAME.contains(&which) {
            let error = Error::input(format!(
                "`{which}` is not a game's number, or a way to pick one"
            ));
            return Err(error
                .in_argument("game", which)
                .suggest(which, WAYS_TO_PICK_A_GAME));
        }
        let table = scenario.resolve()?.table;
        let mut design = Design::new([&table], scenario.seed, scenario.rotate, runner.engine)?;
        let deals = design.deals_for(games_to_play(scenario, [&table], DEFAULT_QUERY_GAMES));
        let query = Query::new(table, &design, filter)?;
        design.midgame = query.midgame.clone();
        Ok(Self {
            scenario: scenario.clone(),
            filter: filter.clone(),
            which: which.into(),
            design,
            deals,
            query,
        })
    }

    pub fn replay(self, runner: &Runner) -> Result<Replay> {
        let by_length = self.search(runner)?;
        let among = by_length.values().map(|games| games.count).sum();
        let mut lengths = by_length.values();
        let mut games_so_far = 0;
        let found = match self.which.as_str() {
            "first" => lengths.min_by_key(|games| games.first_game),
            "shortest" => lengths.next(),
            "longest" => lengths.next_back(),
            _ => lengths.find(|games| {
                games_so_far += games.count;
                2 * games_so_far >= among
            }),
        };
        let Some(found) = found else {
            let games = self.design.games_in(self.deals);
            let error = Error::input(format!(
                "there is no such player in {}",
                counted(games, "game")
            ));
            return Err(error
                .help("ask for less, or search more games")
                .example("games", (10 * games).to_string()));
        };
        let replay =
            OneGame::prepare(&self.scenario, found.first_game, runner.engine)?.replay(runner)?;
        let picked = Picked {
            which: self.which,
            filter: self.filter,
            among,
            seat: found.seat,
        };
        Ok(Replay {
            picked: Some(picked),
            ..replay
        })
    }

    /// Plays the deals, and returns the games in which some player passes the filter, keyed by
    /// their number of rounds. If only the first such game is wanted, the search stops after the
    /// batch of deals that contains one.
    fn search(&self, runner: &Runner) -> Result<BTreeMap<u32, GamesOfLength>> {
        runner.announce_games(self.design.games_in(self.deals));
        let mut tally = self.design.empty_tally();
        let mut by_length = BTreeMap::new();
        while tally.deals < self.deals && by_length.is_empty() {
            let end = if self.which == "first" {
                FIRST_SEARCH_BATCH_DEALS + 2 * tally.deals
            } else {
                self.deals
            };
            let deals = tally.deals..end.min(self.deals);
            let mut sink = |first_deal, games: &[Rows]| {
                self.add_games(first_deal, games, &mut by_length);
                Ok(())
            };
            runner.extend(Part::of(&self.design), deals, &mut tally, Some(&mut sink))?;
        }
        Ok(by_length)
    }

    fn add_games(
        &self,
        first_deal: u64,
        games: &[Rows],
        by_length: &mut BTreeMap<u32, GamesOfLength>,
    ) {
        let mut last_added = None;
        for player in self.design.players(first_deal, games) {
            let game = player.id.game;
            if last_added != Some(game) && self.query.includes(&player) {
                let none_yet = GamesOfLength {
                    count: 0,
                    first_game: game,
                    seat: player.seat,
                };
                by_length
                    .entry(player.get(ROUNDS))
                    .or_insert(none_yet)
                    .count += 1;
                last_added = Some(game);
            }
        }
    }
}
