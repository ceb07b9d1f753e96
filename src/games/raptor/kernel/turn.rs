//! The twin of the reference engine's turn.

use fearless_simd::Simd;

use super::memo::Mind;
use super::world::World;
use crate::error::Result;
use crate::games::raptor::map::{MAX_SIDE, Square, Thing};
use crate::games::raptor::play::{FREE_MOVE, Fate};
use crate::games::raptor::schema::{ACTION, COLLECT, CONCEDE, EXPLORE, ROLL, TAKE, VISIT, WANDER};
use crate::games::{MAX_PLAYERS, Stop, members};
use crate::script::YES;

impl<S: Simd> World<'_, S> {
    /// Plays to the end; or, for a play-out, only until it is known whether the `watched` seat wins.
    #[inline(never)]
    pub fn play(&mut self, watched: Option<usize>, stop: &Stop) -> Result<()> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let minds = &self.kernel.minds[..];
                let mut to_move = self.playing & u8::MAX << self.seat;
                loop {
                    for seat in members(to_move) {
                        self.take_turn(seat % MAX_PLAYERS, &minds[seat]);
                    }
                    let is_known = watched.is_some_and(|seat| self.counts.passed > 0 || self.playing >> seat & 1 == 0);
                    if self.playing == 0 || self.round == self.rules.max_rounds || is_known {
                        return Ok(());
                    }
                    stop.check()?;
                    (self.round, to_move) = (self.round + 1, self.playing);
                }
            },
        )
    }

    #[inline(always)]
    fn take_turn(&mut self, seat: usize, mind: &Mind) {
        self.seat = seat;
        if mind.may_concede && self.counts.passed > 0 && mind.decide(CONCEDE, CONCEDE, seat, self) == YES {
            return self.leave(seat, Fate::Conceded);
        }
        let mut rolls = !self.rules.move_and_roll && mind.decide(ROLL, ROLL, seat, self) == YES;
        if self.explorers[seat].delay > 0 {
            self.explorers[seat].delay -= 1;
        } else if !rolls {
            let mut step = ACTION;
            while self.act(seat, mind, step) {
                step = FREE_MOVE;
            }
        }
        if self.rules.move_and_roll {
            rolls = mind.decide(ROLL, ROLL, seat, self) == YES;
        }
        if rolls {
            self.roll(seat);
        }
    }

    /// Takes one action, and says whether a free one follows.
    #[inline(always)]
    fn act(&mut self, seat: usize, mind: &Mind, step: usize) -> bool {
        let (geometry, from) = (self.rules.geometry, self.explorers[seat].at);
        let action = mind.decide(ACTION, step, seat, self);
        let to = if action == EXPLORE {
            let (draw, steps) = (self.luck.draw(), self.kernel.neighbours.among(self.fog.rows_around(from), from));
            if steps.count > 0 {
                steps.pick(from, draw)
            } else {
                geometry.step(from, self.fog.nearest(geometry, from, (self.rules.sight + 1).max(2), draw).1)
            }
        } else if action == COLLECT {
            let distance = self.resources.distance(geometry, seat, from);
            geometry.step(from, self.resources.pick(geometry, seat, from, distance, self.luck.draw()))
        } else if action == VISIT {
            let (draw, distance) = (self.luck.draw(), self.site_distances[seat]);
            if distance == 0 {
                return self.interact(seat, step);
            }
            geometry.step(from, self.sites.pick(geometry, seat, from, distance, draw))
        } else if action == WANDER {
            let row =
                |y: u8| if usize::from(y) < self.map.height { u64::MAX >> (MAX_SIDE - self.map.width) } else { 0 };
            self.kernel
                .neighbours
                .among([from.y.wrapping_sub(1), from.y, from.y + 1].map(row), from)
                .pick(from, self.luck.draw())
        } else {
            return false;
        };
        self.step(seat, mind, to);
        false
    }

    /// Collecting on the spot comes here too, which reveals nothing new and meets no monster.
    #[inline(always)]
    fn step(&mut self, seat: usize, mind: &Mind, to: Square) {
        self.explorers[seat].at = to;
        self.site_distances[seat] = self.sites.distance(self.rules.geometry, seat, to);
        self.reveal_around(to);
        match self.thing_at(to) {
            None | Some((Thing::Site, _)) => {}
            Some((Thing::Monster, _)) => self.explorers[seat].delay = self.rules.monster_delay,
            Some((kind, index)) => {
                if self.resources.is_open(index.into(), seat) && mind.decide(TAKE, TAKE, seat, self) == YES {
                    self.take(seat, kind, index.into(), to);
                }
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, seat: usize, kind: Thing, index: usize, at: Square) {
        self.explorers[seat].points += 1;
        if kind == Thing::Spring {
            self.counts.spring_points += 1;
            self.resources.close(index, seat);
        } else {
            (0..MAX_PLAYERS).for_each(|seat| self.resources.close(index, seat));
            self.grid[usize::from(at.y) % MAX_SIDE][usize::from(at.x) % MAX_SIDE] = None;
        }
    }

    #[inline(always)]
    fn interact(&mut self, seat: usize, step: usize) -> bool {
        let (rules, at, result) = (self.rules, self.explorers[seat].at, self.luck.draw());
        let rewarded = rules.site_reward.covers(result);
        self.explorers[seat].points += u32::from(rewarded);
        self.counts.site_points += u32::from(rewarded);
        if let Some((_, index)) = self.thing_at(at).filter(|_| rewarded | !rules.site_reward_or_talk.covers(result)) {
            self.sites.close(index.into(), seat);
            self.site_distances[seat] = self.sites.distance(rules.geometry, seat, at);
        }
        step != FREE_MOVE && rules.free_move.covers(self.luck.draw())
    }

    #[inline(always)]
    fn roll(&mut self, seat: usize) {
        let (track, explorer) = (&self.rules.track, &mut self.explorers[seat]);
        let roll = explorer.dice.below(100) as u32 + 1;
        self.counts.rolls += 1;
        if roll > track.limit(explorer.square, explorer.points) {
            return self.leave(seat, Fate::Eaten);
        }
        explorer.square += track.stride(roll);
        if explorer.square > track.squares {
            self.counts.passed += 1;
            explorer.place = self.counts.passed;
            self.leave(seat, Fate::Passed);
        }
    }

    #[inline(always)]
    fn leave(&mut self, seat: usize, fate: Fate) {
        (self.explorers[seat].fate, self.explorers[seat].last_round) = (fate, self.round);
        self.playing &= !(1 << seat);
    }
}
