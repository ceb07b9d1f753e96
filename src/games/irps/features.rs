//! What a strategy can read in a game of irps.

use super::board::{LANES, Spot};
use super::exact::Solution;
use super::play::{Game, Phase};
use super::schema::{FORWARD, Feature, LEAP};
use crate::games::bot::Visible;

impl Game<'_> {
    /// The card that an option is about: a lane's first, the one attempted or the one landed on.
    fn spot_of(&self, option: usize) -> Spot {
        let own = self.runners[self.seat].spot;
        match self.phase {
            Phase::Path => Spot { lane: option, position: 0 },
            Phase::Advance { landing } => own.at(if option == LEAP { landing } else { own.position + 1 }),
            Phase::Attempt | Phase::Over => own.beside(option),
        }
    }

    fn chance(&self, spot: Spot, option: usize) -> f64 {
        let card = self.board.card(spot);
        let dice = self.pool(card, (self.phase == Phase::Attempt).then_some(option));
        self.tables.odds(self.seat).success(dice, card.rank())
    }

    pub fn solution(&self, seat: usize) -> &Solution {
        self.solutions[seat].get_or_init(|| {
            self.tables.solver(seat).solve(&self.tables.rules, &self.board, self.runners[seat].character)
        })
    }
}

impl Visible for Game<'_> {
    fn feature(&self, feature: usize, option: usize) -> f64 {
        let (rules, runner, spot) = (&self.tables.rules, &self.runners[self.seat], self.spot_of(option));
        let pips_at = |spot: Spot| f64::from(runner.character.pips(self.board.card(spot).suit()));
        let rival_spots = || self.rivals(self.seat).map(|rival| self.runners[rival].spot);
        match Feature::ALL[feature] {
            Feature::Position => runner.spot.position as f64 + 1.0,
            Feature::Streak => runner.streak.into(),
            Feature::Lead => rival_spots()
                .map(|rival| rival.position)
                .max()
                .map_or(0.0, |best| runner.spot.position as f64 - best as f64),
            Feature::ForwardChance if self.phase == Phase::Path => 0.0,
            Feature::ForwardChance => self.chance(runner.spot, FORWARD),
            Feature::Chance => self.chance(spot, option),
            Feature::Difficulty => rules.difficulty[self.board.card(spot).rank()].into(),
            Feature::Pips => pips_at(spot),
            Feature::Rivals => rival_spots().filter(|&rival| rival == spot).count() as f64,
            Feature::Distance => (spot.position - runner.spot.position) as f64,
            Feature::LaneChance => self.tables.lane_chance(self.seat, runner.character, &self.board, spot),
            Feature::AcePips => pips_at(spot.at(rules.ace)),
            Feature::TurnsLeft if self.phase == Phase::Attempt => self.solution(self.seat).after(runner.spot, option),
            Feature::TurnsLeft => self.solution(self.seat).turns(spot),
        }
    }

    fn players(&self) -> usize {
        self.tables.rules.players
    }

    fn size(&self) -> (usize, usize) {
        (LANES, self.tables.rules.ace + 1)
    }

    fn square(&self, lane: usize, position: usize) -> Option<String> {
        Some(self.board.card(Spot { lane, position }).to_string())
    }

    fn fact_names(&self) -> &'static [&'static str] {
        &["lane", "position", "streak", "side", "playing", "spades", "clubs", "hearts", "diamonds"]
    }

    fn facts(&self, seat: usize) -> Vec<u32> {
        let runner = &self.runners[seat];
        let lane = if runner.on_board || runner.finished { runner.spot.lane as u32 + 1 } else { 0 };
        let side = self.tables.rules.side(seat) as u32 + 1;
        let pips = (0..4).map(|suit| runner.character.pips(suit).into());
        [lane, runner.spot.position as u32 + 1, runner.streak, side, (!runner.finished).into()]
            .into_iter()
            .chain(pips)
            .collect()
    }
}
