//! What a strategy can read in a game of raptor.

use super::explorer::{Explorer, Fate};
use super::map::{Square, Thing};
use super::schema::{COLLECT, EXPLORE, Feature, VISIT};
use super::state::RaptorState;
use super::track::{Means, Track};
use crate::games::prelude::*;

/// A feature that follows from the squares and means of those `playing` alone. `standing` gives
/// them by seat.
#[inline(always)]
pub(super) fn of_track(
    feature: Feature,
    track: &Track,
    (seat, playing): (usize, u8),
    standing: impl Fn(usize) -> (u32, Means),
) -> f64 {
    let (square, means @ Means { lives, points }) = standing(seat);
    let rivals = members(playing & !(1 << seat)).map(standing);
    match feature {
        Feature::Square => square.into(),
        Feature::Points => points.into(),
        Feature::DeathChance => track.death_chance(square, points),
        Feature::PointsToSafer => track.points_to_safer(square, points).into(),
        Feature::PassChance => track.pass_chance(square, means),
        Feature::Lives => lives.into(),
        Feature::LeaderSquare => rivals.map(|(square, _)| square).max().unwrap_or(0).into(),
        Feature::LeaderPoints => rivals
            .map(|(_, means)| means.points)
            .max()
            .unwrap_or(0)
            .into(),
        Feature::LeaderPassChance => rivals
            .map(|(square, means)| track.pass_chance(square, means))
            .fold(0.0, f64::max),
        Feature::RivalsLeft => rivals.count() as f64,
        _ => unreachable!("{feature:?} needs more than the track"),
    }
}

impl Observation for RaptorState<'_> {
    fn feature(&self, feature: usize, option: usize) -> f64 {
        match Feature::ALL[feature] {
            Feature::Passed => self.counts.passed.into(),
            Feature::RoundsLeft => self.rounds_left().map_or(f64::INFINITY, f64::from),
            Feature::Unrevealed => self.unrevealed().into(),
            Feature::Exhausted => {
                (self.actions() & (1 << COLLECT | 1 << VISIT | 1 << EXPLORE) == 0).into()
            }
            Feature::Distance => self
                .rules
                .geometry
                .distance(self.explorers[self.seat].at, self.nearest(option)[0])
                .into(),
            feature => of_track(
                feature,
                &self.rules.track,
                (self.seat, self.playing()),
                |seat| (self.explorers[seat].square, self.explorers[seat].means()),
            ),
        }
    }

    fn facts(&self, seat: usize) -> Vec<(&str, u32)> {
        let Explorer {
            at,
            square,
            points,
            lives,
            delay,
            fate,
            ..
        } = self.explorers[seat];
        let mut facts = vec![("x", u32::from(at.x) + 1), ("y", u32::from(at.y) + 1)];
        facts.extend([("square", square), ("points", points), ("delay", delay)]);
        facts.extend([
            ("playing", (fate == Fate::Playing).into()),
            ("passed", (fate == Fate::Passed).into()),
        ]);
        facts.push(("lives", lives));
        facts
    }

    fn board_size(&self) -> (usize, usize) {
        (self.map.width, self.map.height)
    }

    fn square(&self, x: usize, y: usize) -> Option<String> {
        let square = Square {
            x: x as u8,
            y: y as u8,
        };
        let thing = self
            .map
            .things
            .iter()
            .position(|&(other, _)| other == square);
        let is_seen = self.is_revealed(square)
            || thing.is_some_and(|thing| self.map.things[thing].1 == Thing::Site);
        let name = thing
            .filter(|&thing| self.is_fresh(thing))
            .map_or("empty", |thing| self.map.things[thing].1.name());
        is_seen.then(|| name.into())
    }
}
