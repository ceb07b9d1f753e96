//! The rules with the tables that follow from them, which both engines share.

use std::sync::OnceLock;

use super::board::{Board, Spot};
use super::cards::Character;
use super::exact::Solver;
use super::odds::Odds;
use super::rules::Rules;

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
}

impl Tables {
    pub fn new(rules: Rules) -> Self {
        let (mut roll_models, mut roll_model_of) = (Vec::new(), Vec::new());
        for (seat, favour) in rules.favour.iter().enumerate() {
            match rules.favour[..seat].iter().position(|earlier| earlier == favour) {
                Some(earlier) => roll_model_of.push(roll_model_of[earlier]),
                None => {
                    roll_model_of.push(roll_models.len());
                    roll_models.push(RollModel { odds: Odds::new(&rules, *favour), solver: OnceLock::new() });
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

    /// Summed from the ace down, as the kernel does it, so that the two agree to the last bit.
    pub fn lane_chance(&self, seat: usize, character: Character, board: &Board, from: Spot) -> f64 {
        let positions = from.position..self.rules.ace + 1;
        let first_try = |position| {
            let card = board.card(from.at(position));
            self.odds(seat).success(usize::from(self.rules.base_dice + character.pips(card.suit())), card.rank())
        };
        positions.clone().rev().fold(0.0, |sum, position| sum + first_try(position)) / positions.len() as f64
    }
}
