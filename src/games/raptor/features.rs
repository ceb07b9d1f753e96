//! What a strategy can read in a game of raptor.

use super::explorer::{Explorer, Fate};
use super::map::{Square, Thing};
use super::schema::{COLLECT, EXPLORE, Feature, VISIT};
use super::state::RaptorState;
use super::track::Track;
use crate::games::prelude::*;

/// A feature that follows from the players' squares, points and lives alone.
#[inline(always)]
pub(super) fn of_track(feature: Feature, track: &Track, explorers: &[Explorer], seat: usize) -> f64 {
    let Explorer { square, points, lives, .. } = explorers[seat];
    let is_rival = |(other, explorer): &(usize, &Explorer)| *other != seat && explorer.fate == Fate::Playing;
    let rivals = explorers.iter().enumerate().filter(is_rival).map(|(_, rival)| rival);
    match feature {
        Feature::Square => square.into(),
        Feature::Points => points.into(),
        Feature::DeathChance => track.death_chance(square, points),
        Feature::PointsToSafer => track.points_to_safer(square, points).into(),
        Feature::PassChance => track.pass_chance(square, explorers[seat].means()),
        Feature::Lives => lives.into(),
        Feature::LeaderSquare => rivals.map(|rival| rival.square).max().unwrap_or(0).into(),
        Feature::LeaderPoints => rivals.map(|rival| rival.points).max().unwrap_or(0).into(),
        Feature::LeaderPassChance => {
            rivals.map(|rival| track.pass_chance(rival.square, rival.means())).fold(0.0, f64::max)
        }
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
            Feature::Exhausted => (self.actions() & (1 << COLLECT | 1 << VISIT | 1 << EXPLORE) == 0).into(),
            Feature::Distance => {
                self.rules.geometry.distance(self.explorers[self.seat].at, self.nearest(option)[0]).into()
            }
            feature => of_track(feature, &self.rules.track, &self.explorers, self.seat),
        }
    }

    fn facts(&self, seat: usize) -> Vec<(&'static str, u32)> {
        let Explorer { at, square, points, lives, delay, fate, .. } = self.explorers[seat];
        let mut facts = vec![("x", u32::from(at.x) + 1), ("y", u32::from(at.y) + 1)];
        facts.extend([("square", square), ("points", points), ("delay", delay)]);
        facts.extend([("playing", (fate == Fate::Playing).into()), ("passed", (fate == Fate::Passed).into())]);
        facts.push(("lives", lives));
        facts
    }

    fn board_size(&self) -> (usize, usize) {
        (self.map.width, self.map.height)
    }

    fn square(&self, x: usize, y: usize) -> Option<String> {
        let square = Square { x: x as u8, y: y as u8 };
        let thing = self.map.things.iter().position(|&(other, _)| other == square);
        let is_seen = self.is_revealed(square) || thing.is_some_and(|thing| self.map.things[thing].1 == Thing::Site);
        let name = thing.filter(|&thing| self.is_fresh(thing)).map_or("empty", |thing| self.map.things[thing].1.name());
        is_seen.then(|| name.into())
    }
}
