//! The reference engine: one game of irps, played as the rulebook tells it.

use std::cell::OnceCell;
use std::rc::Rc;

use super::board::{Board, LANES, Spot};
use super::cards::{Card, Character, SUITS};
use super::dice::TurnDice;
use super::duel;
use super::exact::Solution;
use super::rules::Rules;
use super::schema::{ADVANCE, ATTEMPT, FORWARD, LEAP, PATH};
use super::tables::Tables;
use crate::games::prelude::*;

/// The players' first draws are their lanes. Then each size of piece has this many, for its bag.
pub(super) const DRAWS_PER_SIZE: u32 = MAX_PLAYERS as u32;

#[derive(Clone)]
pub(super) struct IrpsState<'a> {
    pub tables: &'a Tables,
    pub id: GameId,
    pub board: Board,
    pub racers: [Racer; MAX_PLAYERS],
    pub round: u32,
    pub seat: usize,
    pub phase: Phase,
    pub dice: Luck,
    pub counts: Counts,
    /// The side that first stood on an ace.
    pub first_on_ace: Option<usize>,
    pub winners: u8,
    /// What each seat's `turns_left` reads, solved when a strategy first asks.
    pub solutions: Rc<[OnceCell<Solution>]>,
    duels_this_turn: u32,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Racer {
    pub character: Character,
    /// Until its path is chosen, the lane that it takes by default.
    pub start: usize,
    pub spot: Spot,
    /// The option of `attempt` that the streak belongs to.
    pub attempted: usize,
    pub streak: u32,
    pub on_board: bool,
    pub finished: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Path,
    Attempt,
    Advance { landing: usize },
    Over,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Counts {
    pub duels: u32,
    pub sidesteps: u32,
    pub leaps: u32,
    pub auto_advances: u32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Event {
    pub round: u32,
    pub seat: usize,
    pub what: What,
}

/// A roll's `dice` does not count the GM's. A duel's `pips` are what the arriver and its rival add.
#[derive(Debug, Clone, Copy)]
pub(super) enum What {
    Roll {
        option: usize,
        spot: Spot,
        dice: usize,
        total: usize,
    },
    Move {
        how: Move,
        to: Spot,
    },
    Duel {
        rival: usize,
        won: bool,
        pips: [u8; 2],
    },
    Finish,
    Win,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Move {
    Start,
    Step,
    Leap,
    Sidestep,
    AutoAdvance,
    Fall,
}

impl<'a> IrpsState<'a> {
    pub fn new(tables: &'a Tables, id: GameId) -> Self {
        Self {
            tables,
            id,
            board: tables
                .rules
                .board
                .unwrap_or_else(|| Board::deal(tables.rules.ace, id)),
            racers: draw_players(&tables.rules, id),
            round: 1,
            seat: tables.rules.picker(0),
            phase: Phase::Path,
            dice: id.luck(Purpose::Play),
            counts: Counts::default(),
            first_on_ace: None,
            winners: 0,
            solutions: (0..tables.rules.players).map(|_| OnceCell::new()).collect(),
            duels_this_turn: 0,
        }
    }

    fn choose_path(&mut self, lane: usize, tell: &mut impl FnMut(Event)) {
        let (rules, seat) = (&self.tables.rules, self.seat);
        let racer = &mut self.racers[seat];
        (racer.start, racer.spot.lane, racer.on_board) = (lane, lane, true);
        tell(self.event(
            seat,
            What::Move {
                how: Move::Start,
                to: self.racers[seat].spot,
            },
        ));
        match self.racers.iter().filter(|racer| racer.on_board).count() {
            picked if picked < rules.players => self.seat = rules.picker(picked),
            _ => (self.seat, self.phase) = (0, Phase::Attempt),
        }
    }

    fn attempt(&mut self, option: usize, tell: &mut impl FnMut(Event)) {
        let (rules, seat) = (&self.tables.rules, self.seat);
        let spot = self.racers[seat].spot.beside(option);
        let card = self.board.card(spot);
        let dice = self.pool(card, Some(option))
            + usize::from(if self.round == 1 {
                rules.opening_dice[seat]
            } else {
                0
            });
        let total = self.tables.odds(seat).total(dice, self.turn_dice().roll());
        tell(self.event(
            seat,
            What::Roll {
                option,
                spot,
                dice,
                total,
            },
        ));

        let multiple = total / usize::from(rules.difficulty[card.rank()]);
        let (is_forward, is_ace) = (option == FORWARD, spot.position == rules.ace);
        let racer = &mut self.racers[seat];
        racer.streak = if multiple == 0 {
            racer.streak_on(option) + 1
        } else {
            0
        };
        racer.attempted = option;

        if multiple == 0 {
            if is_forward && !is_ace && racer.streak == u32::from(rules.auto_advance) {
                self.counts.auto_advances += 1;
                self.arrive(seat, spot.at(spot.position + 1), Move::AutoAdvance, tell);
            }
        } else if !is_forward {
            self.counts.sidesteps += 1;
            self.arrive(seat, spot, Move::Sidestep, tell);
        } else if is_ace {
            (racer.finished, racer.on_board) = (true, false);
            tell(self.event(seat, What::Finish));
        } else if let Some(landing) = rules.landing(&self.board, racer.character, spot, multiple) {
            self.phase = Phase::Advance { landing };
            return;
        } else {
            self.arrive(seat, spot.at(spot.position + 1), Move::Step, tell);
        }
        self.end_turn(tell);
    }

    fn advance(&mut self, option: usize, landing: usize, tell: &mut impl FnMut(Event)) {
        let spot = self.racers[self.seat].spot;
        if option == LEAP {
            self.counts.leaps += 1;
            self.arrive(self.seat, spot.at(landing), Move::Leap, tell);
        } else {
            self.arrive(self.seat, spot.at(spot.position + 1), Move::Step, tell);
        }
        self.end_turn(tell);
    }

    /// Moves a player, and settles the duels that follow.
    fn arrive(&mut self, seat: usize, to: Spot, how: Move, tell: &mut impl FnMut(Event)) {
        let rules = &self.tables.rules;
        (self.racers[seat].spot, self.racers[seat].streak) = (to, 0);
        tell(self.event(seat, What::Move { how, to }));
        if to.position == rules.ace {
            self.first_on_ace.get_or_insert(rules.side(seat));
        }
        while rules.has_duels_at(to.position) && self.racers[seat].spot == to {
            let Some(rival) = self
                .rivals(seat)
                .find(|&rival| self.racers[rival].spot == to)
            else {
                break;
            };
            let pips = [seat, rival].map(|seat| {
                if rules.duel.pips {
                    self.pips(seat, self.board.card(to))
                } else {
                    0
                }
            });
            let won = match rules.duel.pips {
                true => self
                    .turn_dice()
                    .wins_uneven_duel(self.duels_this_turn, duel::chance(pips[0], pips[1])),
                false => self.turn_dice().wins_duel(self.duels_this_turn),
            };
            (self.duels_this_turn, self.counts.duels) =
                (self.duels_this_turn + 1, self.counts.duels + 1);
            tell(self.event(seat, What::Duel { rival, won, pips }));
            let back = to.at(to.position.saturating_sub(rules.duel.fall_back));
            self.arrive(if won { rival } else { seat }, back, Move::Fall, tell);
        }
    }

    fn end_turn(&mut self, tell: &mut impl FnMut(Event)) {
        let rules = &self.tables.rules;
        (self.phase, self.duels_this_turn) = (Phase::Attempt, 0);
        loop {
            let is_round_over = self.seat + 1 == rules.players;
            let completed = self.completed_sides();
            if completed != 0 && (is_round_over || !rules.finish_round) {
                self.winners = self
                    .turn_dice()
                    .draw_winner(completed)
                    .map_or(0, |side| rules.members_of(side));
                members(self.winners).for_each(|seat| tell(self.event(seat, What::Win)));
            }
            if self.winners != 0 || (is_round_over && self.round == rules.max_rounds) {
                self.phase = Phase::Over;
                return;
            }
            (self.round, self.seat) = if is_round_over {
                (self.round + 1, 0)
            } else {
                (self.round, self.seat + 1)
            };
            if !self.racers[self.seat].finished {
                return;
            }
        }
    }

    /// A bit set of sides.
    pub fn completed_sides(&self) -> u8 {
        let rules = &self.tables.rules;
        let has_completed = |side: &usize| {
            let mut team = self.racers[*side..rules.players]
                .iter()
                .step_by(rules.sides);
            let is_finished = |racer: &Racer| racer.finished;
            if rules.whole_side_must_finish {
                team.all(is_finished)
            } else {
                team.any(is_finished)
            }
        };
        (0..rules.sides)
            .filter(has_completed)
            .map(|side| 1 << side)
            .sum()
    }

    /// The dice of the player to move on `card`, before the GM's. Only an `attempt` can have retry
    /// dice.
    pub fn pool(&self, card: Card, attempt: Option<usize>) -> usize {
        let (rules, racer) = (&self.tables.rules, &self.racers[self.seat]);
        let retried = attempt.filter(|&option| option == FORWARD || rules.sideways_retry);
        let streak = retried.map_or(0, |option| racer.streak_on(option));
        usize::from(rules.base_dice + self.pips(self.seat, card))
            + usize::from(rules.retry_dice) * streak as usize
    }

    /// A player's pips in the suit of `card`.
    pub fn pips(&self, seat: usize, card: Card) -> u8 {
        self.tables
            .rules
            .pips(self.racers[seat].character, card.suit())
    }

    /// The card that a player starts on if it picks this lane.
    pub fn start_card(&self, seat: usize, lane: usize) -> Spot {
        Spot {
            lane,
            position: self.tables.rules.head_start[seat],
        }
    }

    pub fn rivals(&self, seat: usize) -> impl Iterator<Item = usize> {
        let rules = &self.tables.rules;
        (0..rules.players).filter(move |&other| {
            self.racers[other].on_board && rules.side(other) != rules.side(seat)
        })
    }

    fn turn_dice(&self) -> TurnDice {
        TurnDice {
            luck: self.dice,
            round: self.round,
            seat: self.seat,
        }
    }

    #[inline]
    fn event(&self, seat: usize, what: What) -> Event {
        Event {
            round: self.round,
            seat,
            what,
        }
    }
}

/// Draws each seat's character, and the lane that it takes if its strategy names none.
fn draw_players(rules: &Rules, id: GameId) -> [Racer; MAX_PLAYERS] {
    let luck = id.luck(Purpose::Players);
    let mut racers = [Racer::default(); MAX_PLAYERS];
    for size in 1..=3 {
        let bag = &mut [0; MAX_PLAYERS][..rules.pieces_per_size()];
        luck.shuffle(size as u32 * DRAWS_PER_SIZE, bag);
        for (racer, piece) in racers.iter_mut().zip(bag) {
            racer.character = racer
                .character
                .with_piece(size, usize::from(*piece) % SUITS);
        }
    }
    for ((seat, racer), fixed) in (0..).zip(&mut racers).zip(&rules.characters) {
        racer.character = fixed.unwrap_or(racer.character);
        racer.start = luck.below(seat, LANES);
        racer.spot.position = rules.head_start[seat as usize];
    }
    racers
}

impl Racer {
    fn streak_on(&self, option: usize) -> u32 {
        if option == self.attempted {
            self.streak
        } else {
            0
        }
    }
}

impl State for IrpsState<'_> {
    type Event = Event;

    #[inline]
    fn decision_point(&self) -> Option<DecisionPoint> {
        let &Self { seat, round, .. } = self;
        let (decision, offered) = match self.phase {
            Phase::Path => (PATH, 0b1111u8),
            Phase::Attempt
                if self
                    .tables
                    .rules
                    .may_go_sideways(self.racers[seat].spot.position) =>
            {
                (ATTEMPT, 0b111)
            }
            Phase::Attempt => (ATTEMPT, 1 << FORWARD),
            Phase::Advance { .. } => (ADVANCE, 0b11),
            Phase::Over => return None,
        };
        let offered = OptionSet::from_bits(offered);
        Some(DecisionPoint {
            decision,
            seat,
            round,
            moment: decision_id(round, seat, decision),
            offered,
        })
    }

    fn default_option(&self) -> usize {
        match self.phase {
            Phase::Path => self.racers[self.seat].start,
            Phase::Advance { .. } => LEAP,
            Phase::Attempt | Phase::Over => FORWARD,
        }
    }

    fn apply(&mut self, option: usize, tell: &mut impl FnMut(Event)) {
        match self.phase {
            Phase::Path => self.choose_path(option, tell),
            Phase::Attempt => self.attempt(option, tell),
            Phase::Advance { landing } => self.advance(option, landing, tell),
            Phase::Over => {}
        }
    }

    /// The board is open to all, so only the dice and the lanes yet to be drawn are hidden.
    #[inline]
    fn determinize(&self, id: GameId) -> Self {
        let mut sampled = self.clone();
        (sampled.id, sampled.dice) = (id, id.luck(Purpose::Play));
        if self.phase == Phase::Path {
            let drawn = draw_players(&self.tables.rules, id);
            let waiting = sampled
                .racers
                .iter_mut()
                .zip(drawn)
                .filter(|(racer, _)| !racer.on_board);
            waiting.for_each(|(racer, drawn)| racer.start = drawn.start);
        }
        sampled
    }

    fn playing(&self) -> u8 {
        (0..self.tables.rules.players)
            .map(|seat| u8::from(!self.racers[seat].finished) << seat)
            .sum()
    }

    fn set_observing_seat_and_round(&mut self, seat: usize, round: u32) {
        (self.seat, self.round, self.phase) = (seat, round, Phase::Attempt);
    }

    fn is_between_turns(&self) -> bool {
        self.phase == Phase::Attempt
    }

    fn winners(&self) -> u8 {
        self.winners
    }
}
