//! The rules with the tables that follow from them, which both engines share.

use std::sync::OnceLock;

use super::board::{Board, Spot};
use super::cards::Character;
use super::exact::{Solution, Solver};
use super::odds::Odds;
use super::rounded::RoundedSolver;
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
    rounded: OnceLock<Option<RoundedSolver>>,
}

impl Tables {
    pub fn new(rules: Rules) -> Self {
        let (mut roll_models, mut roll_model_of) = (Vec::new(), Vec::new());
        for (seat, favour) in rules.favour.iter().enumerate() {
            match rules.favour[..seat]
                .iter()
                .position(|earlier| earlier == favour)
            {
                Some(earlier) => roll_model_of.push(roll_model_of[earlier]),
                None => {
                    roll_model_of.push(roll_models.len());
                    let odds = Odds::new(&rules, *favour);
                    roll_models.push(RollModel {
                        odds,
                        solver: OnceLock::new(),
                        rounded: OnceLock::new(),
                    });
                }
            }
        }
        Self {
            rules,
            roll_models,
            roll_model_of,
        }
    }

    #[inline(always)]
    pub fn odds(&self, seat: usize) -> &Odds {
        &self.roll_models[self.roll_model_of[seat]].odds
    }

    pub fn solver(&self, seat: usize) -> &Solver {
        let model = &self.roll_models[self.roll_model_of[seat]];
        model
            .solver
            .get_or_init(|| Solver::new(&self.rules, &model.odds))
    }

    pub fn rounded_solver(&self, seat: usize) -> Option<&RoundedSolver> {
        let model = &self.roll_models[self.roll_model_of[seat]];
        model
            .rounded
            .get_or_init(|| RoundedSolver::new(&self.rules, self.solver(seat)))
            .as_ref()
    }

    /// What `turns_left` reads.
    pub fn turns_left(&self, seat: usize, board: &Board, character: Character) -> Solution {
        match self.rounded_solver(seat) {
            Some(rounded) => rounded.solve(&self.rules, board, character),
            None => self.solver(seat).solve(&self.rules, board, character),
        }
    }

    /// The chance of a first try at a card.
    #[inline(always)]
    pub fn first_try(&self, seat: usize, pips: u8, rank: usize) -> f64 {
        self.odds(seat)
            .success(usize::from(self.rules.base_dice + pips), rank)
    }

    /// The mean of `first_try`, by position, over the cards from one to its lane's ace.
    #[inline(always)]
    pub fn lane_chance(&self, from: Spot, first_try: impl Fn(usize) -> f64) -> f64 {
        let positions = from.position..self.rules.ace + 1;
        let cards = positions.len();
        positions.map(first_try).sum::<f64>() / cards as f64
    }
}
