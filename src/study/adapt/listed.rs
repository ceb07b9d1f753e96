//! Self-play for one parameter that is confined to a few listed values.
//!
//! No mean can lie between two of those, and best replies often run in a circle, as in rock,
//! paper, scissors. So the table follows its best reply until it comes to a value again, and keeps
//! the value at which a reply gained least.

use super::learner::{Learner, ParamValues};
use super::tryout::SeededGames;
use crate::engine::{Runner, Scope};
use crate::error::Result;
use crate::model::MAX_PLAYERS;
use crate::search::best_of;
use crate::stats::Estimate;

/// The most values that the table takes in one training. It is a judgement: enough to go once
/// round a circle of three from outside it.
const MOST_VISITS: usize = 4;
/// A race has the games of the measurement that it is for, divided by this, for each value in it.
/// A judgement.
const REPLY_DIVISOR: u64 = 16;
/// A race has at least so many games for each value, unless the measurement has fewer. They tell
/// apart gains that differ by about five points.
const FEWEST_REPLY_GAMES: u64 = 500;

/// A race has fewer rounds rather than looks of fewer deals than this. It is the runner's smallest
/// batch: in a shorter one, many of a kernel's slots idle while the last games finish.
const SHORTEST_LOOK: u64 = 512;

/// Where one training ended.
pub(super) struct Ending {
    pub values: ParamValues,
    /// Another listed value at which it could well have ended.
    pub close_second: Option<f64>,
    pub games: u64,
}

/// What a race found at a table where everybody played `value`.
struct Visit {
    value: f64,
    /// The best reply, which is `value` itself if no other beats it.
    reply: f64,
    gain: Estimate,
    /// Set only if no reply beats `value`. It is the best of the replies that scored worse, if that
    /// one is within noise of `value`.
    close_reply: Option<f64>,
    games: u64,
}

/// The most games that [`pick_listed`] plays among `count` values, for a measurement of `games`.
pub(super) fn most_games_to_pick(count: usize, games: u64) -> u64 {
    let replies = count.min(1 + 2 * distances(count).len());
    (MOST_VISITS * replies) as u64 * (games_per_reply(games) + MAX_PLAYERS as u64)
}

/// Trains the learner's one parameter from the listed value nearest to `start`.
pub(super) fn pick_listed(
    learner: &Learner,
    start: f64,
    measurement: SeededGames,
    runner: &Runner,
) -> Result<Ending> {
    let mut visits: Vec<Visit> = Vec::new();
    let mut value = learner.nearest(&learner.ranges[0], start);
    while visits.len() < MOST_VISITS && visits.iter().all(|visit| visit.value != value) {
        let each = measurement.step("table", visits.len(), games_per_reply(measurement.games));
        let visit = race_replies(
            learner,
            value,
            each,
            &runner.within(Scope::Ladder(visits.len())),
        )?;
        value = visit.reply;
        visits.push(visit);
    }
    visits.sort_by(|a, b| a.gain.value.total_cmp(&b.gain.value));
    let steadiest = &visits[0];
    let as_steady = visits
        .get(1)
        .filter(|next| !next.gain.less(&steadiest.gain).excludes(0.0));
    Ok(Ending {
        values: vec![steadiest.value],
        close_second: as_steady.map(|next| next.value).or(steadiest.close_reply),
        games: visits.iter().map(|visit| visit.games).sum(),
    })
}

/// Races the replies to a table of `value`. The race has the games of `each` for every reply, and
/// one of its trials is a deal.
fn race_replies(
    learner: &Learner,
    value: f64,
    each: SeededGames,
    runner: &Runner,
) -> Result<Visit> {
    let replies = replies_to(value, &learner.ranges[0].listed_values());
    let players = learner.players() as u64;
    let budget = replies.len() as u64 * each.games.div_ceil(players);
    let mut games = 0;
    let (best, gains) = best_of(replies.len(), budget, SHORTEST_LOOK, |field, deals| {
        let candidates: Vec<ParamValues> =
            field.iter().map(|&reply| vec![replies[reply]]).collect();
        let fresh = each.step(
            "race",
            deals.start as usize,
            (deals.end - deals.start) * players,
        );
        games += fresh.games * field.len() as u64;
        learner.gains(
            &candidates,
            fresh,
            &runner.within(Scope::Round(deals.start as usize)),
        )
    })?;
    let worse = (1..replies.len()).filter(|&reply| gains[reply].value < 0.0);
    let least_worse = worse.max_by(|&a, &b| gains[a].value.total_cmp(&gains[b].value));
    let close_reply = least_worse
        .filter(|&reply| best == 0 && gains[reply].high > 0.0)
        .map(|reply| replies[reply]);
    Ok(Visit {
        value,
        reply: replies[best],
        gain: gains[best],
        close_reply,
        games,
    })
}

/// `value` itself, then other listed values at growing distances on both sides, out to the ends.
fn replies_to(value: f64, listed: &[f64]) -> Vec<f64> {
    let own = listed.partition_point(|&other| other < value);
    let mut replies = vec![value];
    for distance in distances(listed.len()) {
        for index in [
            own.saturating_sub(distance),
            (own + distance).min(listed.len() - 1),
        ] {
            if !replies.contains(&listed[index]) {
                replies.push(listed[index]);
            }
        }
    }
    replies
}

/// 1, 2, 3, 5, 8, 12 and so on, until one reaches across a list of `count` values.
fn distances(count: usize) -> Vec<usize> {
    let mut distance: usize = 1;
    let mut distances = vec![distance];
    while distance + 1 < count {
        distance += distance.div_ceil(2);
        distances.push(distance);
    }
    distances
}

fn games_per_reply(measured_games: u64) -> u64 {
    (measured_games / REPLY_DIVISOR)
        .max(FEWEST_REPLY_GAMES)
        .min(measured_games)
}
