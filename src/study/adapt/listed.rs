//! Self-play for one parameter that is confined to a few listed values.
//!
//! No mean can lie between two of those, and best replies often run in a circle, as in rock, paper, scissors. So the table
//! follows its best reply until it comes to a value again, and keeps the one at which a reply gained least.

use super::ladder::Ladder;
use super::learner::{Ending, Learner};
use crate::engine::{Runner, Scope};
use crate::error::Result;
use crate::model::MAX_PLAYERS;
use crate::stats::Estimate;
use crate::study::effort::nth_seed;

/// The most tables that one training visits.
const MOST_TABLES: usize = 4;
/// Each reply plays the games of the point that it is for, divided by this.
const REPLY_DIVISOR: u64 = 16;
/// A reply plays at least so many games, which tell gains apart that differ by about five points. It never plays more
/// than the point that it is for.
const FEWEST_REPLY_GAMES: u64 = 500;

/// A table at which everybody played `value`.
struct Visit {
    value: f64,
    /// That of the best reply there; exactly 0 if none beats the value itself.
    gain: Estimate,
    /// Where none beats it: a reply that plays otherwise and is not clearly worse.
    close_reply: Option<f64>,
}

/// The most games that [`Learner::pick`] plays among `count` values, for a point of `games` games.
pub(crate) fn most_games_to_pick(count: usize, games: u64) -> u64 {
    (MOST_TABLES * Ladder::most_in_list(count)) as u64 * (reply_games(games) + MAX_PLAYERS as u64)
}

fn reply_games(games: u64) -> u64 {
    (games / REPLY_DIVISOR).max(FEWEST_REPLY_GAMES).min(games)
}

impl Learner {
    /// Trains its one parameter from the listed value nearest to `start`, for a point of `games` games.
    pub fn pick(&self, start: f64, (games, seed): (u64, u64), runner: &Runner) -> Result<Ending> {
        let range = &self.ranges[0];
        let listed = range.listed_values();
        let deals = reply_games(games).div_ceil(self.players() as u64);
        let mut visits: Vec<Visit> = Vec::new();
        let mut played = 0;
        let mut value = self.nearest(range, start);
        while visits.len() < MOST_TABLES && visits.iter().all(|visit| visit.value != value) {
            let ladder = Ladder::in_list(&listed, listed.partition_point(|&other| other < value));
            let values = vec![value];
            let effort = (nth_seed(seed, "table", visits.len() as u64), deals);
            let gains = ladder.try_out(
                self,
                (&self.table(&values)?, &values),
                effort,
                &runner.within(Scope::Round(visits.len())),
            )?;
            played += deals * ladder.games_per_deal(self);
            let best = ladder.best(&gains);
            let close_reply = close_reply(&ladder, &gains).filter(|_| ladder.rungs[best] == value);
            visits.push(Visit { value, gain: gains[best], close_reply });
            value = ladder.rungs[best];
        }
        visits.sort_by(|a, b| a.gain.value.total_cmp(&b.gain.value));
        let steadiest = &visits[0];
        let runner_up = visits.get(1).filter(|next| !next.gain.less(&steadiest.gain).excludes(0.0));
        Ok(Ending {
            values: vec![steadiest.value],
            rival: runner_up.map(|next| next.value).or(steadiest.close_reply),
            games: played,
        })
    }
}

/// The best of the replies that seem worse than the table's own value, if it may yet be better.
fn close_reply(ladder: &Ladder, gains: &[Estimate]) -> Option<f64> {
    let close = ladder.rungs.iter().zip(gains).filter(|(_, gain)| gain.value < 0.0 && gain.high > 0.0);
    close.max_by(|a, b| a.1.value.total_cmp(&b.1.value)).map(|(&rung, _)| rung)
}
