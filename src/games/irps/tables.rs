//! The rules with the tables that follow from them, which both engines share.

use std::sync::OnceLock;

use super::board::{Board, Spot};
use super::cards::Character;
use super::exact::{Solution, Solver};
use super::odds::Odds;
use super::rounded::RoundedSolver;
use super::rules::Rules;

/// `lane_chance` is a whole number of these.
pub(super) const LANE_CHANCE_UNIT: f64 = 1.0 / 2048.0;

pub(super) struct Tables {
    pub rules: Rules,
    /// One for each different favour of the GM.
    pub roll_models: Vec<RollModel>,
    /// By seat: an index into `roll_models`.
    pub roll_model_of: Vec<usize>,
}

pub(super) struct RollModel {
    pub odds: Odds,
    solver: OnceLock<Solver>,
    rounded: OnceLock<Option<RoundedSolver>>,
}

impl Tables {
    pub fn new(rules: Rules) -> Self {
        let (mut roll_models, mut roll_model_of) = (Vec::new(), Vec::new());
        for (seat, favour) in rules.favour.iter().enumerate() {
            match rules.favour[..seat].iter().position(|earlier| earlier == favour) {
                Some(earlier) => roll_model_of.push(roll_model_of[earlier]),
                None => {
                    roll_model_of.push(roll_models.len());
                    let odds = Odds::new(&rules, *favour);
                    roll_models.push(RollModel { odds, solver: OnceLock::new(), rounded: OnceLock::new() });
                }
            }
        }
        Self { rules, roll_models, roll_model_of }
    }

    #[inline(always)]
    pub fn odds(&self, seat: usize) -> &Odds {
        &self.roll_models[self.roll_model_of[seat]].odds
    }

    pub fn solver(&self, seat: usize) -> &Solver {
        let model = &self.roll_models[self.roll_model_of[seat]];
        model.solver.get_or_init(|| Solver::new(&self.rules, &model.odds))
    }

    pub fn rounded_solver(&self, seat: usize) -> Option<&RoundedSolver> {
        let model = &self.roll_models[self.roll_model_of[seat]];
        model.rounded.get_or_init(|| RoundedSolver::new(&self.rules, self.solver(seat))).as_ref()
    }

    /// What `turns_left` reads.
    pub fn turns_left(&self, seat: usize, board: &Board, character: Character) -> Solution {
        match self.rounded_solver(seat) {
            Some(rounded) => rounded.solve(&self.rules, board, character),
            None => self.solver(seat).solve(&self.rules, board, character),
        }
    }

    /// The chance of a first try, in 4,096ths, so that a lane's sum fits sixteen bits.
    pub fn first_try(&self, seat: usize, pips: u8, rank: usize) -> u16 {
        (self.odds(seat).success(usize::from(self.rules.base_dice + pips), rank) * 4096.0).round() as u16
    }

    pub fn lane_chance(&self, seat: usize, character: Character, board: &Board, from: Spot) -> f64 {
        let cards = (from.position..self.rules.ace + 1).map(|position| board.card(from.at(position)));
        let share = share_in_a_mean(cards.len());
        let sum: u16 =
            cards.map(|card| self.first_try(seat, self.rules.pips(character, card.suit()), card.rank())).sum();
        f64::from((u32::from(sum) * u32::from(share)) >> 16) * LANE_CHANCE_UNIT
    }
}

/// In 65,536ths: what turns a sum of first tries on so many cards into their `lane_chance`.
pub(super) const fn share_in_a_mean(cards: usize) -> u16 {
    32768_u16.div_ceil(cards as u16)
}
