//! Self-play for one parameter that is confined to a few listed values.
//!
//! Listed values cannot be averaged, and best replies often form a cycle, as in rock, paper,
//! scissors. So all players take one value, the best reply to it is found, and all switch to that
//! reply, until a value repeats. The result is the value against which the best reply gained least.

use super::learner::{Learner, ParamValues};
use super::tryout::SeededGames;
use crate::engine::{Runner, Scope};
use crate::error::Result;
use crate::model::MAX_PLAYERS;
use crate::search::best_of;
use crate::stats::Estimate;

/// One training searches for the best reply to at most this many of the parameter's listed values.
/// We chose four by judgement: enough to enter a cycle of three best replies and go round it once.
const MOST_BEST_REPLY_STEPS: usize = 4;
/// In the race for a best reply, the budget per candidate value is the games that will measure the
/// trained players, divided by this. We chose this value by judgement, and did not measure it.
const GAMES_PER_REPLY_DIVISOR: u64 = 16;
/// The race for a best reply has at least this many games per candidate value, unless the trained
/// players are measured on fewer. That tells apart win rates about five percentage points apart.
const FEWEST_REPLY_GAMES: u64 = 500;

/// The race for a best reply drops rounds so that a candidate plays at least this many deals at a
/// time. This is the runner's smallest batch: in a shorter one, many of a kernel's 64 slots would
/// idle while the last games finish.
const FEWEST_DEALS_PER_LOOK: u64 = 512;

/// The result of one training: the parameter values that it ended with, and the games it played.
pub(super) struct TrainingResult {
    pub values: ParamValues,
    /// For a parameter with listed values, a runner-up that did within noise of the chosen value.
    pub close_second: Option<f64>,
    pub games: u64,
}

/// The result of a race for the best reply to opponents who all set the parameter to `value`.
struct BestReplyResult {
    value: f64,
    /// The parameter value that did best against opponents who use `value`. It equals `value` if no
    /// other value did better.
    reply: f64,
    gain: Estimate,
    /// The best of the parameter values that scored below `value`, if it is within noise of
    /// `value`. It is `None` whenever some other value won the race.
    close_reply: Option<f64>,
    games: u64,
}

/// An upper bound on the games that [`train_listed_param`] plays to choose among `count` listed
/// values, when the trained players are to be measured over `games` games.
pub(super) fn most_games_to_train_listed(count: usize, games: u64) -> u64 {
    let replies = count.min(1 + 2 * growing_index_distances(count).len());
    (MOST_BEST_REPLY_STEPS * replies) as u64 * (games_per_reply(games) + MAX_PLAYERS as u64)
}

/// Trains the learner's one parameter from the listed value nearest to `start`.
pub(super) fn train_listed_param(
    learner: &Learner,
    start: f64,
    measurement: SeededGames,
    runner: &Runner,
) -> Result<TrainingResult> {
    let mut visits: Vec<BestReplyResult> = Vec::new();
    let mut value = learner.round_to_allowed(&learner.ranges[0], start);
    while visits.len() < MOST_BEST_REPLY_STEPS && visits.iter().all(|visit| visit.value != value) {
        let each =
            measurement.for_substep("table", visits.len(), games_per_reply(measurement.games));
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
        .filter(|next| !next.gain.minus_independent(&steadiest.gain).excludes(0.0));
    Ok(TrainingResult {
        values: vec![steadiest.value],
        close_second: as_steady.map(|next| next.value).or(steadiest.close_reply),
        games: visits.iter().map(|visit| visit.games).sum(),
    })
}

/// Races listed values of the parameter to find the best reply to opponents who all use `value`.
/// The race's budget is `each.games` games per candidate value, and is counted in deals.
fn race_replies(
    learner: &Learner,
    value: f64,
    each: SeededGames,
    runner: &Runner,
) -> Result<BestReplyResult> {
    let replies = candidate_replies_to(value, &learner.ranges[0].listed_values());
    let players = learner.players() as u64;
    let budget = replies.len() as u64 * each.games.div_ceil(players);
    let mut games = 0;
    let (best, gains) = best_of(
        replies.len(),
        budget,
        FEWEST_DEALS_PER_LOOK,
        |field, deals| {
            let candidates: Vec<ParamValues> =
                field.iter().map(|&reply| vec![replies[reply]]).collect();
            let fresh = each.for_substep(
                "race",
                deals.start as usize,
                (deals.end - deals.start) * players,
            );
            games += fresh.games * field.len() as u64;
            learner.gains_over_first_candidate(
                &candidates,
                fresh,
                &runner.within(Scope::Round(deals.start as usize)),
            )
        },
    )?;
    let worse = (1..replies.len()).filter(|&reply| gains[reply].value < 0.0);
    let least_worse = worse.max_by(|&a, &b| gains[a].value.total_cmp(&gains[b].value));
    let close_reply = least_worse
        .filter(|&reply| best == 0 && gains[reply].high > 0.0)
        .map(|reply| replies[reply]);
    Ok(BestReplyResult {
        value,
        reply: replies[best],
        gain: gains[best],
        close_reply,
        games,
    })
}

/// The candidate replies to opponents who use `value`: first `value` itself, then entries of the
/// sorted `listed` at growing distances on both sides of it, out to the ends of the list.
fn candidate_replies_to(value: f64, listed: &[f64]) -> Vec<f64> {
    let own = listed.partition_point(|&other| other < value);
    let mut replies = vec![value];
    for distance in growing_index_distances(listed.len()) {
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

/// Distances between list indexes that grow by half each time (1, 2, 3, 5, 8, 12 and so on), up to
/// the first that spans a list of `count` values.
fn growing_index_distances(count: usize) -> Vec<usize> {
    let mut distance: usize = 1;
    let mut distances = vec![distance];
    while distance + 1 < count {
        distance += distance.div_ceil(2);
        distances.push(distance);
    }
    distances
}

fn games_per_reply(measured_games: u64) -> u64 {
    (measured_games / GAMES_PER_REPLY_DIVISOR)
        .max(FEWEST_REPLY_GAMES)
        .min(measured_games)
}
