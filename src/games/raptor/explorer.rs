//! One player, and what a game counts of all of them. Both engines keep these.

use super::map::Square;
use super::rules::Rules;
use super::track::{Means, Track};
use crate::games::prelude::*;

#[derive(Debug, Clone)]
pub(super) struct Explorer {
    pub start: Square,
    pub at: Square,
    /// The token's square on the track, from 1.
    pub square: u32,
    pub points: u32,
    pub lives: u32,
    pub delay: u32,
    pub fate: Fate,
    /// Its rank among those who passed; 0 if it did not.
    pub place: u32,
    /// The round of its last turn, once it has left.
    pub last_round: u32,
    /// How often it has rolled on the track, which numbers its next roll.
    pub rolls: u32,
    pub dice: Luck,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Playing,
    Passed,
    Eaten,
    Conceded,
}

impl Fate {
    pub const NAMES: [&str; 4] = ["playing", "passed", "eaten", "conceded"];
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Counts {
    pub passed: u32,
    /// 0 until somebody has passed.
    pub first_pass_round: u32,
    pub spring_points: u32,
    pub site_points: u32,
}

impl Explorer {
    /// `dice` are those of all the seats.
    #[inline(always)]
    pub fn new(rules: &Rules, dice: Luck, seat: usize, start: Square) -> Self {
        let (dice, fate, points, lives) = (
            dice.fork(seat as u32),
            Fate::Playing,
            rules.start_points[seat],
            rules.track.lives,
        );
        Self {
            start,
            at: start,
            square: 1,
            points,
            lives,
            delay: 0,
            fate,
            place: 0,
            last_round: 0,
            rolls: 0,
            dice,
        }
    }

    /// From 1 to 100.
    #[inline(always)]
    pub fn roll(&mut self) -> u32 {
        let roll = self.next_roll();
        self.rolls += 1;
        roll
    }

    #[inline(always)]
    pub fn next_roll(&self) -> u32 {
        self.dice.below(self.rolls, 100) as u32 + 1
    }

    #[inline(always)]
    pub fn means(&self) -> Means {
        Means {
            lives: self.lives,
            points: self.points,
        }
    }

    /// Loses a life or pays, if it can. Only a failed roll moves the token back.
    #[inline(always)]
    pub fn survives_catch(&mut self, track: &Track, has_rolled: bool) -> bool {
        let Some(Means { lives, points }) = track.after_a_catch(self.means()) else {
            return false;
        };
        (self.lives, self.points) = (lives, points);
        if has_rolled {
            self.square = track.knocked_back(self.square);
        }
        true
    }
}

impl Counts {
    /// Returns the passer's place.
    #[inline(always)]
    pub fn note_pass(&mut self, round: u32) -> u32 {
        if self.passed == 0 {
            self.first_pass_round = round;
        }
        self.passed += 1;
        self.passed
    }
}
