//! Exact results for players who roll every turn and gather no points.

use super::rules::Rules;
use super::schema::SCHEMA;
use super::track::{Means, Track};
use crate::games::prelude::*;

/// A chance below this changes no digit of a result, so it is not followed further.
const NEGLIGIBLE: f64 = 1e-20;

/// What a player who starts with these points has before its first catch, and after each that it
/// survives.
fn stages(track: &Track, points: u32) -> impl Iterator<Item = Means> {
    std::iter::successors(Some(track.with_full_lives(points)), |&means| {
        track.after_a_catch(means)
    })
}

/// By square, from the first: the chance that one who starts with these points is eaten there.
pub(super) fn deaths_by_square(track: &Track, points: u32) -> Vec<f64> {
    let (mut caught, mut arriving) = (Vec::new(), vec![0.0; track.squares as usize + 4]);
    arriving[1] = 1.0;
    for Means { points, .. } in stages(track, points) {
        let mut standing = std::mem::replace(&mut arriving, vec![0.0; track.squares as usize + 4]);
        caught.clear();
        for square in 1..=track.squares {
            let chance = standing[square as usize];
            let ahead = standing[square as usize + 1..]
                .iter_mut()
                .zip(track.move_chances(square, points));
            ahead.for_each(|(ahead, moves)| *ahead += chance * moves);
            caught.push(chance * track.death_chance(square, points));
            arriving[track.knocked_back(square) as usize] += caught[square as usize - 1];
        }
    }
    caught
}

/// How one such player's game goes if nothing ends it early.
#[derive(Clone)]
struct LoneRun {
    /// By round, from 0: the chance of having passed by its end, and that of having been eaten.
    outcomes: Vec<[f64; 2]>,
}

impl LoneRun {
    fn new(track: &Track, points: u32, max_rounds: u32, cancel: &CancelToken) -> Result<Self> {
        let (stages, squares) = (
            Vec::from_iter(stages(track, points)),
            track.squares as usize,
        );
        // By stage, then by square.
        let mut standing = vec![vec![0.0; squares + 1]; stages.len()];
        standing[0][1] = 1.0;
        let (mut outcomes, [mut passed, mut eaten]) = (vec![[0.0; 2]], [0.0; 2]);
        // The stages that the player may be in. Of a thousand, only a few dozen are at any one
        // time.
        let mut possible_stages = 0..1;
        while !possible_stages.is_empty() && outcomes.len() <= max_rounds as usize {
            cancel.check()?;
            // A roll leads only to a later stage or square, so going backwards moves nobody twice.
            for stage in std::mem::take(&mut possible_stages).rev() {
                let points = &stages[stage].points;
                for square in (1..=squares).rev() {
                    let chance = std::mem::take(&mut standing[stage][square]);
                    if chance < NEGLIGIBLE {
                        continue;
                    }
                    possible_stages = stage..possible_stages.end.max(stage + 2).min(stages.len());
                    for (to, moves) in
                        (square + 1..).zip(track.move_chances(square as u32, *points))
                    {
                        *standing[stage].get_mut(to).unwrap_or(&mut passed) += chance * moves;
                    }
                    let back = track.knocked_back(square as u32) as usize;
                    *standing
                        .get_mut(stage + 1)
                        .map_or(&mut eaten, |next| &mut next[back]) +=
                        chance * track.death_chance(square as u32, *points);
                }
            }
            outcomes.push([passed, eaten]);
        }
        Ok(Self { outcomes })
    }

    fn by(&self, round: i64) -> [f64; 2] {
        self.outcomes[round.clamp(0, self.outcomes.len() as i64 - 1) as usize]
    }

    fn passed_by(&self, round: i64) -> f64 {
        self.by(round)[0]
    }

    fn playing_after(&self, round: i64) -> f64 {
        let rest = 1.0 - self.by(round)[0] - self.by(round)[1];
        if rest < 1e-14 { 0.0 } else { rest }
    }
}

/// A whole table of such players, in the metrics of a run. Only `last_rounds` ties their runs
/// together.
pub(super) fn rusher_figures(rules: &Rules, cancel: &CancelToken) -> Result<Figures> {
    let mut runs: Vec<LoneRun> = Vec::new();
    for (seat, &points) in rules.start_points.iter().enumerate() {
        let twin = rules.start_points[..seat]
            .iter()
            .position(|&other| other == points);
        runs.push(match twin {
            Some(twin) => runs[twin].clone(),
            None => LoneRun::new(&rules.track, points, rules.max_rounds, cancel)?,
        });
    }
    let (max_rounds, grace) = (
        i64::from(rules.max_rounds),
        rules.last_rounds.map_or(i64::MAX / 2, i64::from),
    );
    // A round is played unless everybody has left, or somebody passed more than `last_rounds`
    // rounds before it.
    let is_played = |round: i64| {
        let in_time = |run: &LoneRun| 1.0 - run.passed_by(round - grace - 1);
        let all_left = runs
            .iter()
            .map(|run| in_time(run) - run.playing_after(round - 1));
        runs.iter().map(in_time).product::<f64>() - all_left.product::<f64>()
    };
    let (mut win_rates, [mut passed, mut eaten, mut conceded], mut rounds) =
        (vec![0.0; rules.players], [0.0; 3], 0.0);
    for round in 1..=runs
        .iter()
        .map(|run| run.outcomes.len() as i64 - 1)
        .max()
        .unwrap_or(0)
    {
        rounds += is_played(round);
        for (seat, run) in runs.iter().enumerate() {
            let no_rival_by = |round: &dyn Fn(usize) -> i64| -> f64 {
                let rivals = runs.iter().enumerate().filter(|(rival, _)| *rival != seat);
                rivals
                    .map(|(rival, other)| 1.0 - other.passed_by(round(rival)))
                    .product()
            };
            let [passes, dies] = [0, 1].map(|fate| run.by(round)[fate] - run.by(round - 1)[fate]);
            // Earlier seats have had this round's turn already, and later ones have not.
            win_rates[seat] += passes * no_rival_by(&|rival| round - i64::from(rival > seat));
            let [is_reached, goes_on] =
                [1, 0].map(|earlier| no_rival_by(&|_| round - grace - earlier));
            (passed, eaten) = (passed + passes * is_reached, eaten + dies * is_reached);
            conceded += run.playing_after(round) * (is_reached - goes_on);
        }
    }
    let figure = |pattern, name, unit, value| Figure {
        name,
        meaning: SCHEMA
            .metric(pattern)
            .expect("the schema lists every metric")
            .meaning
            .clone(),
        unit,
        estimate: Estimate::exact(value),
    };
    let win_rate = |(seat, &rate)| {
        figure(
            "win_rate.seatN",
            format!("win_rate.seat{seat}"),
            Unit::Rate,
            rate,
        )
    };
    let [least, most] =
        [f64::min, f64::max].map(|pick| win_rates.iter().copied().fold(win_rates[0], pick));
    let players = rules.players as f64;
    let others = [
        ("seat_gap", Unit::Gap, most - least),
        (
            "no_winner_rate",
            Unit::Rate,
            runs.iter().map(|run| run.by(max_rounds)[1]).product(),
        ),
        ("death_rate", Unit::Rate, eaten / players),
        ("pass_rate", Unit::Rate, passed / players),
        ("unfinished_rate", Unit::Rate, is_played(max_rounds + 1)),
        ("rounds", Unit::Number, rounds),
    ];
    let others = others.into_iter().chain(
        rules
            .last_rounds
            .map(|_| ("concede_rate", Unit::Rate, conceded / players)),
    );
    let others = others.map(|(name, unit, value)| figure(name, name.into(), unit, value));
    Ok((1..).zip(&win_rates).map(win_rate).chain(others).collect())
}
