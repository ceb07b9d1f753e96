//! Exact results for players who roll every turn with a fixed number of points.

use super::rules::Rules;
use super::schema::SCHEMA;
use crate::games::prelude::*;

/// How one such player's game goes.
pub(super) struct LoneRun {
    /// By round, from the first: the chance of passing in it.
    pub passes: Vec<f64>,
    /// Likewise, of being eaten in it.
    pub deaths: Vec<f64>,
    /// By square, from the first: the chance of being eaten on it.
    pub deaths_by_square: Vec<f64>,
    /// The chance of still playing when the game is stopped.
    pub unfinished: f64,
}

impl LoneRun {
    /// Every roll ends the run or moves the token, so it lasts no more rounds than there are squares.
    pub fn new(rules: &Rules, points: u32, max_rounds: u32) -> Self {
        let (track, squares) = (&rules.track, rules.track.squares as usize);
        let mut run =
            Self { passes: Vec::new(), deaths: Vec::new(), deaths_by_square: vec![0.0; squares], unfinished: 0.0 };
        let mut standing = vec![0.0; squares];
        standing[0] = 1.0;
        for _ in 0..track.squares.min(max_rounds) {
            let (mut next, mut eaten) = (vec![0.0; squares + 3], 0.0);
            for (index, chance) in standing.into_iter().enumerate() {
                let square = index as u32 + 1;
                let death = chance * track.death_chance(square, points);
                run.deaths_by_square[index] += death;
                eaten += death;
                for (ahead, moves) in next[index + 1..].iter_mut().zip(track.move_chances(square, points)) {
                    *ahead += chance * moves;
                }
            }
            run.passes.push(next.drain(squares..).sum());
            run.deaths.push(eaten);
            standing = next;
        }
        run.unfinished = standing.iter().sum();
        run
    }
}

/// A whole table of players who never pick up a point, in the metrics of a run. Their runs are independent.
pub(super) fn rusher_figures(rules: &Rules) -> Figures {
    let (run, players) = (LoneRun::new(rules, 0, rules.max_rounds), rules.players as i32);
    let (mut win_rates, mut rounds) = (vec![0.0; rules.players], 0.0);
    let (mut passed, mut eaten) = (0.0, 0.0);
    for (passes, dies) in run.passes.iter().zip(&run.deaths) {
        rounds += 1.0 - f64::powi(passed + eaten, players);
        for (seat, rate) in (0..).zip(&mut win_rates) {
            // Earlier seats have had this round's turn already, and later ones have not.
            *rate += passes * f64::powi(1.0 - passed - passes, seat) * f64::powi(1.0 - passed, players - 1 - seat);
        }
        (passed, eaten) = (passed + passes, eaten + dies);
    }
    let figure = |pattern, name, unit, value| Figure {
        name,
        meaning: SCHEMA.metric(pattern).1,
        unit,
        estimate: Estimate::exact(value),
    };
    let win_rate = |(seat, &rate)| figure("win_rate.seatN", format!("win_rate.seat{seat}"), Unit::Rate, rate);
    let others = [
        ("seat_gap", Unit::Gap, win_rates[0] - win_rates[rules.players - 1]),
        ("no_winner_rate", Unit::Rate, eaten.powi(players)),
        ("death_rate", Unit::Rate, eaten),
        ("pass_rate", Unit::Rate, passed),
        ("unfinished_rate", Unit::Rate, 1.0 - (1.0 - run.unfinished).powi(players)),
        ("rounds", Unit::Number, rounds),
    ];
    let others = others.map(|(name, unit, value)| figure(name, name.into(), unit, value));
    (1..).zip(&win_rates).map(win_rate).chain(others).collect()
}
