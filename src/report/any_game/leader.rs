//! Measures how often the player who leads at half way wins, in a game that has a score.
//!
//! The score is whichever of the player's numbers most often has the winner at one end when a game
//! is over.

use crate::model::GameBatch;
use crate::report::prelude::*;
use crate::script::{NameScope, Type};
use crate::stats::{Midgame, Rows};

/// It is a fault if the leader at half way wins a fair share plus more than this fraction of the
/// rest. With two players that is 90%.
const MAX_LEADER_ADVANTAGE: f64 = 0.8;
/// A number counts as the score if its best holder wins at least this share of the games.
const LEAST_SCORE_AGREEMENT: f64 = 0.9;
/// The games are played in this many parts, which the threads share.
const PARTS: u64 = 8;

pub(super) const LEADER_WINS: NamedQuantity = NamedQuantity::rate(
    "report.leader_wins",
    "share of games won by the leader at half way",
);

pub(super) const CHECK: Check = Check {
    topic: "runaway",
    title: "Comebacks",
    question: "Is the game decided by half way?",
    fault: "The second half hardly matters",
    area: BalanceArea::Danger,
    quantity: LEADER_WINS,
    bar: |played| {
        let fair = played.fair_share_times(1.0)?;
        Some(fair + (1.0 - fair) * MAX_LEADER_ADVANTAGE)
    },
    words: |played, wins| {
        format!(
            "the player who leads at half way wins {} of games",
            played.value_in_words(wins)
        )
    },
    experiment: |lab, played| {
        let leader = Leader::measure(lab, played)?;
        Ok(leader.map(|leader| played.with_figure(LEADER_WINS.metric, leader.wins)))
    },
    command: |_, scenario| CommandLine::report(scenario),
    is_searchable: false,
    ..SEAT_FAIRNESS_CHECK
};

pub(super) struct Leader {
    /// The name of the score.
    pub score: String,
    /// The round after which the lead is taken: half of the median game.
    pub round: u32,
    /// Among the games that go on and have a sole leader then.
    pub wins: Estimate,
}

/// The games with a sole leader by one number, and those that the leader won.
#[derive(Clone, Copy, Default)]
struct Leads {
    games: u64,
    won: u64,
}

impl Leader {
    /// It is `None` if the game has no score, or is too short to have a half way.
    pub fn measure(lab: &Lab, played: &PlayedTable) -> Result<Option<Self>> {
        let round = (played.get("rounds.p50").value / 2.0) as u32;
        let table = played.table.resolve()?.table;
        let simulation = table.game.prepare(&table, 0, lab.runner.engine)?;
        let facts = simulation.facts();
        let mut numbers = Vec::new();
        for (index, feature) in played.table.schema().vocabulary.features.iter().enumerate() {
            let is_number = feature.scope == NameScope::Player && feature.kind == Type::Number;
            let fact = facts
                .iter()
                .find(|fact| is_number && fact.name == feature.name);
            numbers.extend(
                fact.filter(|fact| fact.name != "seat")
                    .map(|fact| (index, fact)),
            );
        }
        if round == 0 || numbers.is_empty() {
            return Ok(None);
        }

        let seats = played.players();
        let features = Vec::from_iter(numbers.iter().map(|&(feature, _)| feature));
        let each = lab
            .games_at(&played.table, SampleSize::Half)?
            .div_ceil(PARTS);
        let runner = &lab.runner;
        let seed = played.table.seed;
        let parts = runner.try_each(PARTS as usize, |part| {
            let first = part as u64 * each;
            let games = GameBatch::of_deals(seed, first..first + each);
            let mut rows = Rows::default();
            rows.midgame = Some(Midgame::new(round, features.clone(), seats));
            runner.play_rows(simulation.as_ref(), &games, &mut rows)?;
            Ok((games, rows))
        })?;

        let wins = simulation.row_schema().wins_by_seat();
        let mut best: Option<(f64, Self)> = None;
        // A low score wins in some games, so each number is tried both ways.
        for (&(feature, fact), sign) in numbers.iter().flat_map(|one| [(one, 1.0), (one, -1.0)]) {
            let mut at_end = Leads::default();
            let mut half_way = Leads::default();
            for (games, rows) in &parts {
                let midgame = rows.midgame.as_ref().expect("the rows were given one");
                for row in 0..rows.len() {
                    let has_won = |seat: usize| wins[seat].value(rows, row) == 1;
                    let id = games.id(row);
                    let last = |seat| {
                        sign * fact.value_for(&PlayerRow {
                            rows,
                            row,
                            seat,
                            id,
                        })
                    };
                    at_end.add(sole_leader(seats, last).map(has_won));
                    if midgame.is_playing(row, 0) {
                        let then = |seat| sign * midgame.get(row, seat, feature);
                        half_way.add(sole_leader(seats, then).map(has_won));
                    }
                }
            }
            let agreement = at_end.won as f64 / at_end.games as f64;
            let is_best = best.as_ref().is_none_or(|(most, _)| agreement > *most);
            // A number that is set only at the end has no leader in most games before that.
            let is_running = 2 * half_way.games > each * PARTS / 2;
            if agreement >= LEAST_SCORE_AGREEMENT && is_best && is_running {
                let leader = Self {
                    score: fact.name.clone(),
                    round,
                    wins: share_of(half_way.won, half_way.games, half_way.games),
                };
                best = Some((agreement, leader));
            }
        }
        Ok(best.map(|(_, leader)| leader))
    }
}

impl Leads {
    /// Counts a game by whether its leader won. A game without a sole leader has `None`.
    fn add(&mut self, leader_won: Option<bool>) {
        self.games += u64::from(leader_won.is_some());
        self.won += u64::from(leader_won == Some(true));
    }
}

/// The seat with the highest `score`, unless another is level with it.
fn sole_leader(seats: usize, score: impl Fn(usize) -> f64) -> Option<usize> {
    let leader = (0..seats).max_by(|&a, &b| score(a).total_cmp(&score(b)))?;
    let is_alone = (0..seats).all(|seat| seat == leader || score(seat) < score(leader));
    is_alone.then_some(leader)
}
