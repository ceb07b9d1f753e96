//! What a strategy can read in a game of raptor.

use super::map::{Square, Thing};
use super::play::{Explorer, Fate, Game};
use super::schema::{COLLECT, EXPLORE, Feature, VISIT};
use super::track::Track;
use crate::games::bot::Visible;

/// The actions that head for something.
pub(super) const ERRANDS: u8 = 1 << COLLECT | 1 << VISIT | 1 << EXPLORE;

/// What features are worked out from. Both engines provide it.
pub(super) trait Scene {
    fn track(&self) -> &Track;
    fn explorers(&self) -> &[Explorer];
    fn seat(&self) -> usize;
    fn passed(&self) -> u32;
    fn unrevealed(&self) -> u32;
    /// The actions on offer, as a bit set.
    fn actions(&self) -> u8;
    /// To the nearest target of an offered action.
    fn distance(&self, action: usize) -> u8;

    #[inline(always)]
    fn rivals(&self) -> impl Iterator<Item = &Explorer> {
        let is_rival = |(seat, explorer): &(usize, &Explorer)| *seat != self.seat() && explorer.fate == Fate::Playing;
        self.explorers().iter().enumerate().filter(is_rival).map(|(_, explorer)| explorer)
    }

    fn value(&self, feature: Feature, option: usize) -> f64 {
        let (track, Explorer { square, points, .. }) = (self.track(), self.explorers()[self.seat()].clone());
        let leader = |measure: &dyn Fn(&Explorer) -> f64| self.rivals().map(measure).fold(0.0, f64::max);
        match feature {
            Feature::Square => square.into(),
            Feature::Points => points.into(),
            Feature::DeathChance => track.death_chance(square, points),
            Feature::PointsToSafer => track.points_to_safer(square, points).into(),
            Feature::PassChance => track.pass_chance(square, points),
            Feature::LeaderSquare => leader(&|rival| rival.square.into()),
            Feature::LeaderPoints => leader(&|rival| rival.points.into()),
            Feature::LeaderPassChance => leader(&|rival| track.pass_chance(rival.square, rival.points)),
            Feature::RivalsLeft => self.rivals().count() as f64,
            Feature::Passed => self.passed().into(),
            Feature::Unrevealed => self.unrevealed().into(),
            Feature::Exhausted => (self.actions() & ERRANDS == 0).into(),
            Feature::Distance => self.distance(option).into(),
        }
    }
}

impl Scene for Game<'_> {
    fn track(&self) -> &Track {
        &self.rules.track
    }

    fn explorers(&self) -> &[Explorer] {
        &self.explorers
    }

    fn seat(&self) -> usize {
        self.seat
    }

    fn passed(&self) -> u32 {
        self.counts.passed
    }

    fn unrevealed(&self) -> u32 {
        Game::unrevealed(self)
    }

    fn actions(&self) -> u8 {
        Game::actions(self)
    }

    fn distance(&self, action: usize) -> u8 {
        self.rules.geometry.distance(self.explorers[self.seat].at, self.nearest(action)[0])
    }
}

impl Visible for Game<'_> {
    fn feature(&self, feature: usize, option: usize) -> f64 {
        self.value(Feature::ALL[feature], option)
    }

    fn players(&self) -> usize {
        self.rules.players
    }

    fn size(&self) -> (usize, usize) {
        (self.map.width, self.map.height)
    }

    fn square(&self, x: usize, y: usize) -> Option<String> {
        let square = Square { x: x as u8, y: y as u8 };
        let thing = self.map.things.iter().position(|&(other, _)| other == square);
        let is_seen = self.is_revealed(square) || thing.is_some_and(|thing| self.map.things[thing].1 == Thing::Site);
        is_seen.then(|| {
            thing.filter(|&thing| self.is_fresh(thing)).map_or("empty", |thing| self.map.things[thing].1.name()).into()
        })
    }

    fn fact_names(&self) -> &'static [&'static str] {
        &["x", "y", "square", "points", "delay", "playing", "passed"]
    }

    fn facts(&self, seat: usize) -> Vec<u32> {
        let Explorer { at, square, points, delay, fate, .. } = self.explorers[seat];
        vec![
            u32::from(at.x) + 1,
            u32::from(at.y) + 1,
            square,
            points,
            delay,
            (fate == Fate::Playing).into(),
            (fate == Fate::Passed).into(),
        ]
    }
}
