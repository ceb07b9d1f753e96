//! One game of pig, played as its rules tell it.

use super::schema::{Feature, HOLD};
use crate::games::prelude::*;

/// The rules of one table, typed.
pub(super) struct Rules {
    pub players: usize,
    pub goal: u32,
    pub max_rounds: u32,
}

#[derive(Clone)]
pub(super) struct PigState<'a> {
    rules: &'a Rules,
    pub scores: Vec<u32>,
    /// A stream for each seat, so that a change to one player leaves the others' rolls as they
    /// were.
    dice: Vec<Stream>,
    pub round: u32,
    seat: usize,
    turn_total: u32,
    pub winner: Option<usize>,
    is_over: bool,
    pub turns: u32,
    pub busts: u32,
    /// How many have been made, which gives each its own `moment`.
    decisions: u32,
}

pub(super) struct Event {
    pub round: u32,
    pub seat: usize,
    /// `None` for a hold.
    pub roll: Option<u32>,
    pub turn_total: u32,
    pub score: u32,
}

impl<'a> PigState<'a> {
    pub fn new(rules: &'a Rules, id: GameId) -> Self {
        Self {
            rules,
            scores: vec![0; rules.players],
            dice: (0..rules.players)
                .map(|seat| id.luck(Purpose::Seats).fork(seat as u32).stream())
                .collect(),
            round: 1,
            seat: 0,
            turn_total: 0,
            winner: None,
            is_over: false,
            turns: 0,
            busts: 0,
            decisions: 0,
        }
    }

    fn roll(&mut self, tell: &mut impl FnMut(Event)) {
        let roll = self.dice[self.seat].below(6) as u32 + 1;
        self.turn_total = if roll == 1 { 0 } else { self.turn_total + roll };
        tell(self.event(Some(roll)));
        if roll == 1 {
            self.busts += 1;
            self.end_turn();
        }
    }

    fn hold(&mut self, tell: &mut impl FnMut(Event)) {
        self.scores[self.seat] += self.turn_total;
        self.winner = (self.scores[self.seat] >= self.rules.goal).then_some(self.seat);
        tell(self.event(None));
        self.end_turn();
    }

    fn end_turn(&mut self) {
        let is_round_over = self.seat + 1 == self.rules.players;
        (self.turns, self.turn_total) = (self.turns + 1, 0);
        self.is_over =
            self.winner.is_some() || (is_round_over && self.round == self.rules.max_rounds);
        if !self.is_over {
            (self.round, self.seat) = if is_round_over {
                (self.round + 1, 0)
            } else {
                (self.round, self.seat + 1)
            };
        }
    }

    fn event(&self, roll: Option<u32>) -> Event {
        Event {
            round: self.round,
            seat: self.seat,
            roll,
            turn_total: self.turn_total,
            score: self.scores[self.seat],
        }
    }
}

impl State for PigState<'_> {
    type Event = Event;

    fn decision_point(&self) -> Option<DecisionPoint> {
        // A turn starts with a roll. With one option on offer, no strategy is asked.
        let offered = OptionSet::from_bits(if self.turn_total == 0 {
            1u8 << NO
        } else {
            1 << YES | 1 << NO
        });
        let &Self {
            seat,
            round,
            decisions,
            ..
        } = self;
        (!self.is_over).then_some(DecisionPoint {
            decision: HOLD,
            seat,
            round,
            moment: decisions,
            offered,
        })
    }

    fn default_option(&self) -> usize {
        YES
    }

    fn apply(&mut self, option: usize, tell: &mut impl FnMut(Event)) {
        self.decisions += 1;
        if option == YES {
            self.hold(tell)
        } else {
            self.roll(tell)
        }
    }

    /// Nothing is hidden but the dice to come.
    fn determinize(&self, id: GameId) -> Self {
        Self {
            dice: Self::new(self.rules, id).dice,
            ..self.clone()
        }
    }

    fn playing(&self) -> u8 {
        u8::MAX >> (MAX_PLAYERS - self.rules.players)
    }

    fn set_observing_seat_and_round(&mut self, seat: usize, round: u32) {
        (self.seat, self.round) = (seat, round);
    }

    fn winners(&self) -> u8 {
        self.winner.map_or(0, |seat| 1 << seat)
    }
}

impl Observation for PigState<'_> {
    fn feature(&self, feature: usize, _option: usize) -> f64 {
        let score = f64::from(self.scores[self.seat]);
        let rivals = (0..self.rules.players)
            .filter(|&seat| seat != self.seat)
            .map(|seat| self.scores[seat]);
        match Feature::ALL[feature] {
            Feature::TurnTotal => self.turn_total.into(),
            Feature::Score => score,
            Feature::Needed => f64::from(self.rules.goal) - score,
            Feature::Lead => rivals.max().map_or(0.0, |best| score - f64::from(best)),
        }
    }

    fn facts(&self, seat: usize) -> Vec<(&str, u32)> {
        vec![("score", self.scores[seat])]
    }
}
