//! The rules with the tables that follow from them, which both engines share.

use std::sync::OnceLock;

use super::board::{Board, Spot};
use super::cards::{Card, Character};
use super::exact::Solver;
use super::odds::Odds;
use super::rules::Rules;

pub(super) struct Tables {
    pub rules: Rules,
    /// One for each different favour of the GM.
    pub lucks: Vec<Luck>,
    /// By seat: an index into `lucks`.
    pub luck_of: Vec<usize>,
}

pub(super) struct Luck {
    pub odds: Odds,
    solver: OnceLock<Solver>,
}

impl Tables {
    pub fn new(rules: Rules) -> Self {
        let (mut lucks, mut luck_of) = (Vec::new(), Vec::new());
        for (seat, favour) in rules.favour.iter().enumerate() {
            match rules.favour[..seat].iter().position(|earlier| earlier == favour) {
                Some(earlier) => luck_of.push(luck_of[earlier]),
                None => {
                    luck_of.push(lucks.len());
                    lucks.push(Luck { odds: Odds::new(&rules, *favour), solver: OnceLock::new() });
                }
            }
        }
        Self { rules, lucks, luck_of }
    }

    #[inline(always)]
    pub fn odds(&self, seat: usize) -> &Odds {
        &self.lucks[self.luck_of[seat]].odds
    }

    pub fn solver(&self, seat: usize) -> &Solver {
        let luck = &self.lucks[self.luck_of[seat]];
        luck.solver.get_or_init(|| Solver::new(&self.rules, &luck.odds))
    }

    fn first_try(&self, seat: usize, character: Character, card: Card) -> f64 {
        self.odds(seat).success(usize::from(self.rules.base_dice + character.pips(card.suit())), card.rank())
    }

    /// Summed from the ace down, as the kernel does it, so that the two agree to the last bit.
    pub fn lane_chance(&self, seat: usize, character: Character, board: &Board, from: Spot) -> f64 {
        let positions = from.position..self.rules.ace + 1;
        let chance = |position| self.first_try(seat, character, board.card(from.at(position)));
        positions.clone().rev().fold(0.0, |sum, position| sum + chance(position)) / positions.len() as f64
    }
}
