//! What a strategy can read in a game of irps.

use super::board::{LANES, Spot};
use super::cards::SUIT_NAMES;
use super::exact::Solution;
use super::schema::{FORWARD, Feature, LEAP};
use super::state::{IrpsState, Phase};
use crate::games::prelude::*;

impl IrpsState<'_> {
    /// The card that an option is about: a lane's start card, the one attempted or the one landed
    /// on.
    fn spot_of(&self, option: usize) -> Spot {
        let own = self.racers[self.seat].spot;
        match self.phase {
            Phase::Path => self.start_card(self.seat, option),
            Phase::Advance { landing } => own.at(if option == LEAP {
                landing
            } else {
                own.position + 1
            }),
            Phase::Attempt | Phase::Over => own.beside(option),
        }
    }

    fn chance(&self, spot: Spot, option: usize) -> f64 {
        self.chance_with(0, spot, option)
    }

    /// The chance of the roll that an option leads to. Unlike the feature `chance`, it counts
    /// opening dice.
    pub fn true_chance(&self, option: usize) -> f64 {
        // The roll on the card that a player advances to is made in a later round.
        let is_first_roll = self.round == 1 && !matches!(self.phase, Phase::Advance { .. });
        let opening_dice = if is_first_roll {
            self.tables.rules.opening_dice[self.seat]
        } else {
            0
        };
        self.chance_with(opening_dice.into(), self.spot_of(option), option)
    }

    fn chance_with(&self, extra_dice: usize, spot: Spot, option: usize) -> f64 {
        let card = self.board.card(spot);
        let dice = self.pool(card, (self.phase == Phase::Attempt).then_some(option));
        self.tables
            .odds(self.seat)
            .success(dice + extra_dice, card.rank())
    }

    fn first_try(&self, spot: Spot) -> f64 {
        let card = self.board.card(spot);
        self.tables
            .first_try(self.seat, self.pips(self.seat, card), card.rank())
    }

    /// The expected turns of `seat` alone, from its start card in `lane`, never sidestepping and
    /// always leaping.
    pub fn straight_turns(&self, seat: usize, lane: usize) -> f64 {
        self.tables.solver(seat).straight(
            &self.tables.rules,
            &self.board,
            self.racers[seat].character,
            self.start_card(seat, lane),
        )
    }

    /// The exact best play of `seat` alone.
    pub fn solve(&self, seat: usize) -> Solution {
        self.tables
            .solver(seat)
            .solve(&self.tables.rules, &self.board, self.racers[seat].character)
    }

    /// The same as strategies see it, which may be rounded.
    pub fn turns_left(&self, seat: usize) -> &Solution {
        self.solutions[seat].get_or_init(|| {
            self.tables
                .turns_left(seat, &self.board, self.racers[seat].character)
        })
    }
}

impl Observation for IrpsState<'_> {
    fn feature(&self, feature: usize, option: usize) -> f64 {
        let (rules, racer, spot) = (
            &self.tables.rules,
            &self.racers[self.seat],
            self.spot_of(option),
        );
        let pips_at = |spot: Spot| f64::from(self.pips(self.seat, self.board.card(spot)));
        let rival_spots = || self.rivals(self.seat).map(|rival| self.racers[rival].spot);
        let best_rival = || rival_spots().map(|rival| rival.position).max();
        match Feature::ALL[feature] {
            Feature::Position => racer.spot.position as f64 + 1.0,
            Feature::Streak => racer.streak.into(),
            Feature::Lead => {
                best_rival().map_or(0.0, |best| racer.spot.position as f64 - best as f64)
            }
            Feature::ForwardChance if self.phase == Phase::Path => 0.0,
            Feature::ForwardChance => self.chance(racer.spot, FORWARD),
            Feature::Chance => self.chance(spot, option),
            Feature::Difficulty => rules.difficulty[self.board.card(spot).rank()].into(),
            Feature::Pips => pips_at(spot),
            Feature::Rivals => rival_spots().filter(|&rival| rival == spot).count() as f64,
            Feature::Distance => (spot.position - racer.spot.position) as f64,
            Feature::LaneChance => self
                .tables
                .lane_chance(spot, |position| self.first_try(spot.at(position))),
            Feature::AcePips => pips_at(spot.at(rules.ace)),
            Feature::TurnsLeft if self.phase == Phase::Attempt => {
                self.turns_left(self.seat).after(racer.spot, option)
            }
            Feature::TurnsLeft => self.turns_left(self.seat).turns(spot),
        }
    }

    fn facts(&self, seat: usize) -> Vec<(&str, u32)> {
        let racer = &self.racers[seat];
        let lane = if racer.on_board || racer.finished {
            racer.spot.lane as u32 + 1
        } else {
            0
        };
        let side = self.tables.rules.side(seat) as u32 + 1;
        let pips = (0..)
            .zip(SUIT_NAMES)
            .map(|(suit, name)| (name, self.tables.rules.pips(racer.character, suit).into()));
        let position = racer.spot.position as u32 + 1;
        let own = [
            ("lane", lane),
            ("position", position),
            ("streak", racer.streak),
            ("side", side),
        ];
        own.into_iter()
            .chain([("playing", (!racer.finished).into())])
            .chain(pips)
            .collect()
    }

    fn board_size(&self) -> (usize, usize) {
        (LANES, self.tables.rules.ace + 1)
    }

    fn square(&self, lane: usize, position: usize) -> Option<String> {
        Some(self.board.card(Spot { lane, position }).to_string())
    }
}
