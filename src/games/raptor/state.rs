//! The reference engine: one game of raptor, played as the rulebook tells it.

use super::explorer::{Counts, Explorer, Fate};
use super::map::{MAX_SIDE, Map, Square, Thing};
use super::rules::{Maps, Rules, Talk};
use super::schema::{
    ACTION, COLLECT, CONCEDE, DEFAULTS, EXPLORE, ROLL, SCOUT, TAKE, VISIT, WAIT, WANDER,
};
use super::track::Means;
use crate::games::prelude::*;

#[derive(Clone)]
pub(super) struct RaptorState<'a> {
    pub rules: &'a Rules,
    pub id: GameId,
    pub map: Map,
    /// For each of the map's things: the seats that it has nothing more for, as a bit set.
    pub spent: Vec<u8>,
    /// Bit `x` of row `y`.
    pub revealed: [u64; MAX_SIDE],
    pub explorers: Vec<Explorer>,
    pub round: u32,
    pub seat: usize,
    pub phase: Phase,
    /// Settles ties and wandering.
    pub moves: Stream,
    pub talks: Stream,
    /// Settles whether a monster catches.
    pub attacks: Stream,
    pub counts: Counts,
    had_free_move: bool,
}

/// In `Opening` nothing of the turn has happened yet; it holds the turn's first decision.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Opening(usize),
    Action,
    Scout {
        action: usize,
        usual: Square,
        revealing: Square,
    },
    Take {
        thing: usize,
    },
    Roll,
    Over,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Event {
    pub round: u32,
    pub seat: usize,
    pub what: What,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum What {
    Step {
        action: usize,
        to: Square,
        onto: Option<Thing>,
    },
    Wait,
    Delayed,
    Offer {
        thing: Thing,
        taken: bool,
        points: u32,
    },
    Interaction {
        talk: Talk,
        points: u32,
    },
    Roll {
        roll: u32,
        limit: u32,
        from: u32,
        to: u32,
    },
    Attack,
    OutOfTime,
    Survival {
        has_paid: bool,
        left: Means,
        falls_to: Option<u32>,
    },
    Leave {
        fate: Fate,
        place: u32,
    },
}

impl<'a> RaptorState<'a> {
    pub fn new(rules: &'a Rules, id: GameId) -> Self {
        let mut map = Map::default();
        rules.lay_out(id, &mut map);
        let dice = id.luck(Purpose::Seats);
        let mut game = Self {
            rules,
            id,
            spent: vec![0; map.things.len()],
            map,
            revealed: [if rules.known { u64::MAX } else { 0 }; MAX_SIDE],
            explorers: rules
                .starts(id)
                .enumerate()
                .map(|(seat, start)| Explorer::new(rules, dice, seat, start))
                .collect(),
            round: 1,
            seat: 0,
            phase: Phase::Over,
            moves: id.luck(Purpose::Play).stream(),
            talks: id.luck(Purpose::Talk).stream(),
            attacks: attacks(id),
            counts: Counts::default(),
            had_free_move: false,
        };
        rules.starts(id).for_each(|start| game.reveal_around(start));
        game.begin_turn(&mut |_| {});
        game
    }

    fn begin_turn(&mut self, tell: &mut impl FnMut(Event)) {
        self.had_free_move = false;
        if self.counts.passed > 0 {
            self.phase = Phase::Opening(CONCEDE);
        } else if !self.rules.move_and_roll {
            self.phase = Phase::Opening(ROLL);
        } else if self.explorers[self.seat].delay == 0 {
            self.phase = Phase::Opening(ACTION);
        } else {
            self.begin_action(tell);
        }
    }

    fn concede(&mut self, concedes: bool, tell: &mut impl FnMut(Event)) {
        if concedes {
            self.leave(Fate::Conceded, tell);
            self.end_turn(tell);
        } else if self.rules.move_and_roll {
            self.begin_action(tell);
        } else {
            self.phase = Phase::Roll;
        }
    }

    fn begin_action(&mut self, tell: &mut impl FnMut(Event)) {
        let explorer = &mut self.explorers[self.seat];
        if explorer.delay == 0 {
            self.phase = Phase::Action;
        } else {
            explorer.delay -= 1;
            tell(self.event(What::Delayed));
            self.end_action(tell);
        }
    }

    fn act(&mut self, action: usize, tell: &mut impl FnMut(Event)) {
        if action == WAIT {
            tell(self.event(What::Wait));
            return self.end_action(tell);
        }
        let (from, targets) = (self.explorers[self.seat].at, self.nearest(action));
        let target = targets[self.moves.below(targets.len())];
        let usual = self.rules.geometry.step(from, target);
        match self.most_revealing_step(target, usual) {
            revealing if revealing != usual => {
                self.phase = Phase::Scout {
                    action,
                    usual,
                    revealing,
                }
            }
            _ => self.step(action, usual, tell),
        }
    }

    /// Of the steps that bring the mover nearer to `target`. Ties go to the `usual` one, then to
    /// the first in drawing order.
    fn most_revealing_step(&self, target: Square, usual: Square) -> Square {
        let (geometry, from) = (self.rules.geometry, self.explorers[self.seat].at);
        let is_nearer =
            |step: &Square| geometry.distance(*step, target) < geometry.distance(from, target);
        let steps = geometry
            .neighbours(from)
            .filter(|step| self.map.has(*step))
            .filter(is_nearer);
        let reveals = |step: Square| self.hidden_in_sight(step).count();
        steps.fold(usual, |best, step| {
            if step != best && reveals(step) > reveals(best) {
                step
            } else {
                best
            }
        })
    }

    fn step(&mut self, action: usize, to: Square, tell: &mut impl FnMut(Event)) {
        let from = self.explorers[self.seat].at;
        self.reveal_around(to);
        let thing = self.map.things.iter().position(|&(square, _)| square == to);
        if to != from {
            let is_gone =
                |&thing: &usize| self.map.things[thing].1 == Thing::Cache && self.spent[thing] != 0;
            let onto = thing
                .filter(|thing| !is_gone(thing))
                .map(|thing| self.map.things[thing].1);
            self.explorers[self.seat].at = to;
            tell(self.event(What::Step { action, to, onto }));
        }
        match thing.map(|thing| (thing, self.map.things[thing].1)) {
            Some((site, Thing::Site)) if to == from => return self.interact(site, tell),
            Some((_, Thing::Monster)) => {
                if self
                    .rules
                    .monster_kills
                    .is_some_and(|chance| chance.covers(self.attacks.draw()))
                {
                    tell(self.event(What::Attack));
                    if !self.survives_catch(false, tell) {
                        return self.end_turn(tell);
                    }
                }
                self.explorers[self.seat].delay = self.rules.monster_delay;
            }
            Some((thing, kind)) if kind.is_resource() && self.is_fresh(thing) => {
                return self.phase = Phase::Take { thing };
            }
            _ => {}
        }
        self.end_action(tell);
    }

    fn take(&mut self, thing: usize, taken: bool, tell: &mut impl FnMut(Event)) {
        let kind = self.map.things[thing].1;
        if taken {
            self.spent[thing] |= if kind == Thing::Cache {
                u8::MAX
            } else {
                1 << self.seat
            };
            self.explorers[self.seat].points += 1;
            self.counts.spring_points += u32::from(kind == Thing::Spring);
        }
        tell(self.event(What::Offer {
            thing: kind,
            taken,
            points: self.explorers[self.seat].points,
        }));
        self.end_action(tell);
    }

    fn interact(&mut self, site: usize, tell: &mut impl FnMut(Event)) {
        let mut talk = self.rules.talk(&mut self.talks);
        talk.free_move &= !self.had_free_move;
        self.explorers[self.seat].points += u32::from(talk.rewarded);
        self.counts.site_points += u32::from(talk.rewarded);
        self.spent[site] |= u8::from(talk.finished) << self.seat;
        tell(self.event(What::Interaction {
            talk,
            points: self.explorers[self.seat].points,
        }));
        if talk.free_move {
            (self.had_free_move, self.phase) = (true, Phase::Action);
        } else {
            self.end_action(tell);
        }
    }

    fn end_action(&mut self, tell: &mut impl FnMut(Event)) {
        if self.rules.move_and_roll {
            self.phase = Phase::Roll
        } else {
            self.end_turn(tell)
        }
    }

    fn roll(&mut self, rolls: bool, tell: &mut impl FnMut(Event)) {
        if !rolls {
            return if self.rules.move_and_roll {
                self.end_turn(tell)
            } else {
                self.begin_action(tell)
            };
        }
        let (track, explorer) = (&self.rules.track, &mut self.explorers[self.seat]);
        if !self.rules.move_and_roll {
            explorer.delay = explorer.delay.saturating_sub(1);
        }
        let (roll, from) = (explorer.roll(), explorer.square);
        let limit = track.limit(from, explorer.points);
        let to = if roll <= limit {
            from + track.stride(roll)
        } else {
            from
        };
        explorer.square = to;
        tell(self.event(What::Roll {
            roll,
            limit,
            from,
            to,
        }));
        if roll > limit {
            self.survives_catch(true, tell);
        } else if to > track.squares {
            self.explorers[self.seat].place = self.counts.note_pass(self.round);
            self.leave(Fate::Passed, tell);
        }
        self.end_turn(tell);
    }

    /// The player to move is caught, by a failed roll or by a monster.
    fn survives_catch(&mut self, has_rolled: bool, tell: &mut impl FnMut(Event)) -> bool {
        let explorer = &mut self.explorers[self.seat];
        let (has_paid, from) = (explorer.lives == 1, explorer.square);
        if !explorer.survives_catch(&self.rules.track, has_rolled) {
            self.leave(Fate::Eaten, tell);
            return false;
        }
        let (left, falls_to) = (
            explorer.means(),
            (explorer.square < from).then_some(explorer.square),
        );
        tell(self.event(What::Survival {
            has_paid,
            left,
            falls_to,
        }));
        true
    }

    fn leave(&mut self, fate: Fate, tell: &mut impl FnMut(Event)) {
        let explorer = &mut self.explorers[self.seat];
        (explorer.fate, explorer.last_round) = (fate, self.round);
        let place = explorer.place;
        tell(self.event(What::Leave { fate, place }));
    }

    fn end_turn(&mut self, tell: &mut impl FnMut(Event)) {
        let playing_from = |first: usize| {
            (first..self.rules.players).find(|&seat| self.explorers[seat].fate == Fate::Playing)
        };
        match (playing_from(self.seat + 1), playing_from(0)) {
            (Some(seat), _) => self.seat = seat,
            (None, Some(_)) if self.rounds_left() == Some(0) => return self.end_early(tell),
            (None, Some(seat)) if self.round < self.rules.max_rounds => {
                (self.round, self.seat) = (self.round + 1, seat)
            }
            _ => return self.phase = Phase::Over,
        }
        self.begin_turn(tell);
    }

    /// The last rounds have run out.
    fn end_early(&mut self, tell: &mut impl FnMut(Event)) {
        while let Some(seat) = self
            .explorers
            .iter()
            .position(|explorer| explorer.fate == Fate::Playing)
        {
            self.seat = seat;
            tell(self.event(What::OutOfTime));
            self.leave(Fate::Conceded, tell);
        }
        self.phase = Phase::Over;
    }

    pub fn rounds_left(&self) -> Option<u32> {
        self.rules
            .rounds_left(self.round, self.counts.first_pass_round)
    }

    fn reveal_around(&mut self, centre: Square) {
        for square in self.hidden_in_sight(centre).collect::<Vec<_>>() {
            self.revealed[usize::from(square.y)] |= 1 << square.x;
            // Finds are listed in the order that they are made, which all players know.
            if let Some(found) = self
                .map
                .things
                .iter()
                .position(|&(at, thing)| at == square && thing.is_resource())
            {
                self.map.things[found..].rotate_left(1);
                self.spent[found..].rotate_left(1);
            }
        }
    }

    fn hidden_in_sight(&self, centre: Square) -> impl Iterator<Item = Square> {
        let Rules {
            geometry, sight, ..
        } = *self.rules;
        let is_in_sight = move |square: &Square| geometry.distance(centre, *square) <= sight;
        self.map
            .around(centre, sight)
            .filter(is_in_sight)
            .filter(|&square| !self.is_revealed(square))
    }

    pub fn is_revealed(&self, square: Square) -> bool {
        self.revealed[usize::from(square.y)] >> square.x & 1 == 1
    }

    /// Whether a thing still has something for the player to move.
    pub fn is_fresh(&self, thing: usize) -> bool {
        self.spent[thing] >> self.seat & 1 == 0
    }

    /// The things that `collect` or `visit` could head for.
    fn wanted(&self, action: usize) -> impl Iterator<Item = Square> {
        let is_wanted = move |square: Square, kind: Thing| match action {
            COLLECT => kind.is_resource() && self.is_revealed(square),
            _ => kind == Thing::Site,
        };
        let things = self
            .map
            .things
            .iter()
            .enumerate()
            .filter(|&(thing, _)| self.is_fresh(thing));
        things.filter_map(move |(_, &(square, kind))| is_wanted(square, kind).then_some(square))
    }

    /// An action's nearest targets, in the order that a draw picks from; none if it is not offered.
    pub fn nearest(&self, action: usize) -> Vec<Square> {
        let from = self.explorers[self.seat].at;
        let distance = |square: &Square| self.rules.geometry.distance(from, *square);
        let ring = |reach| {
            self.map
                .around(from, reach)
                .filter(move |square| distance(square) == reach)
        };
        match action {
            COLLECT | VISIT => {
                let least = self.wanted(action).map(|square| distance(&square)).min();
                self.wanted(action)
                    .filter(|square| Some(distance(square)) == least)
                    .collect()
            }
            EXPLORE => {
                let hidden = |reach| {
                    ring(reach)
                        .filter(|&square| !self.is_revealed(square))
                        .collect::<Vec<_>>()
                };
                let mut rings = (1..2 * MAX_SIDE as u8).map(hidden);
                self.rules.geometry.in_drawing_order(
                    from,
                    rings.find(|ring| !ring.is_empty()).unwrap_or_default(),
                )
            }
            WANDER => self
                .rules
                .geometry
                .in_drawing_order(from, ring(1).collect()),
            _ => vec![from],
        }
    }

    pub fn unrevealed(&self) -> u32 {
        let row = u64::MAX >> (MAX_SIDE - self.map.width);
        self.revealed[..self.map.height]
            .iter()
            .map(|revealed| (row & !revealed).count_ones())
            .sum()
    }

    /// The actions on offer, as a bit set.
    pub fn actions(&self) -> u8 {
        let is_wanted = |action: usize| u8::from(self.wanted(action).next().is_some()) << action;
        is_wanted(COLLECT)
            | is_wanted(VISIT)
            | u8::from(self.unrevealed() > 0) << EXPLORE
            | 1 << WANDER
            | 1 << WAIT
    }

    fn decision(&self) -> Option<usize> {
        match self.phase {
            Phase::Opening(decision) => Some(decision),
            Phase::Action => Some(ACTION),
            Phase::Scout { .. } => Some(SCOUT),
            Phase::Take { .. } => Some(TAKE),
            Phase::Roll => Some(ROLL),
            Phase::Over => None,
        }
    }

    fn with_dice_of(&self, id: GameId) -> Self {
        let [moves, talks] =
            [Purpose::Play, Purpose::Talk].map(|purpose| id.luck(purpose).stream());
        let mut sampled = Self {
            id,
            moves,
            talks,
            attacks: attacks(id),
            ..self.clone()
        };
        for (seat, explorer) in sampled.explorers.iter_mut().enumerate() {
            explorer.dice = id.luck(Purpose::Seats).fork(seat as u32);
        }
        sampled
    }

    fn event(&self, what: What) -> Event {
        Event {
            round: self.round,
            seat: self.seat,
            what,
        }
    }
}

/// The draws for [`RaptorState::attacks`].
#[inline(always)]
pub(super) fn attacks(id: GameId) -> Stream {
    id.luck(Purpose::Talk).fork(0).stream()
}

/// By decision: its step in the turn, and its step in a free move, which repeats the action.
pub(super) const STEPS: [[u8; 2]; 5] = [[0, 4], [1, 1], [2, 2], [3, 3], [5, 6]];

impl State for RaptorState<'_> {
    type Event = Event;

    fn decision_point(&self) -> Option<DecisionPoint> {
        let (decision, seat, round) = (self.decision()?, self.seat, self.round);
        let offered = OptionSet::from_bits(if decision == ACTION {
            self.actions()
        } else {
            1 << YES | 1 << NO
        });
        let step = STEPS[decision][usize::from(self.had_free_move)].into();
        Some(DecisionPoint {
            decision,
            seat,
            round,
            moment: decision_id(round, seat, step),
            offered,
        })
    }

    fn default_option(&self) -> usize {
        self.decision().map_or(WAIT, |decision| DEFAULTS[decision])
    }

    fn apply(&mut self, option: usize, tell: &mut impl FnMut(Event)) {
        match (self.phase, self.decision()) {
            (
                Phase::Scout {
                    action,
                    usual,
                    revealing,
                },
                _,
            ) => {
                self.step(action, if option == YES { revealing } else { usual }, tell);
            }
            (Phase::Take { thing }, _) => self.take(thing, option == YES, tell),
            (_, Some(ACTION)) => self.act(option, tell),
            (_, Some(ROLL)) => self.roll(option == YES, tell),
            (_, Some(_)) => self.concede(option == YES, tell),
            (_, None) => {}
        }
    }

    /// Players know how many of each thing the map holds, but not where the unrevealed ones are.
    fn determinize(&self, id: GameId) -> Self {
        let mut sampled = self.with_dice_of(id);
        let (mut hidden, mut taken) = ([0; 4], self.revealed);
        sampled.map.things.clear();
        sampled.spent.clear();
        for (thing, &(square, kind)) in self.map.things.iter().enumerate() {
            if kind != Thing::Site && !self.is_revealed(square) {
                hidden[kind as usize] += 1;
                continue;
            }
            if self.phase == (Phase::Take { thing }) {
                sampled.phase = Phase::Take {
                    thing: sampled.spent.len(),
                };
            }
            sampled.map.things.push((square, kind));
            sampled.spent.push(self.spent[thing]);
            taken[usize::from(square.y)] |= 1 << square.x;
        }
        sampled.map.scatter(hidden, taken, id.luck(Purpose::Board));
        sampled.spent.resize(self.spent.len(), 0);
        sampled
    }

    fn resample(&self, id: GameId) -> Self {
        if matches!(self.rules.maps, Maps::Files(_)) {
            self.with_dice_of(id)
        } else {
            self.determinize(id)
        }
    }

    fn playing(&self) -> u8 {
        (0..)
            .zip(&self.explorers)
            .map(|(seat, explorer)| u8::from(explorer.fate == Fate::Playing) << seat)
            .sum()
    }

    fn set_observing_seat_and_round(&mut self, seat: usize, round: u32) {
        (self.seat, self.round) = (seat, round);
    }

    fn is_between_turns(&self) -> bool {
        matches!(self.phase, Phase::Opening(_))
    }

    fn winners(&self) -> u8 {
        self.explorers
            .iter()
            .position(|explorer| explorer.place == 1)
            .map_or(0, |seat| 1 << seat)
    }
}
