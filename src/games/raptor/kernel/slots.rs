//! The state of 64 games, and how a game gets into a slot.

use fearless_simd::Simd;
use fearless_simd::prelude::SimdBase;

use super::fog::Fog;
use super::targets::{Places, Targets};
use crate::games::MAX_PLAYERS;
use crate::games::raptor::map::{MAX_SIDE, Map, Square, Thing};
use crate::games::raptor::play::{Counts, Explorer, Fate, Game};
use crate::games::raptor::rules::Rules;
use crate::random::{GameId, Purpose, Stream, Streams, Whims};
use crate::script::Numbers;
use crate::vector::{Bytes, SLOTS, put_bit};

/// A `u64` here is a bit set of slots.
pub(super) struct Slots<'a, S: Simd> {
    pub simd: S,
    pub rules: &'a Rules,
    pub seats: Vec<Seat<S>>,
    pub resources: Targets<S>,
    pub sites: Targets<S>,
    pub monsters: Vec<Places<S>>,
    pub moves: Streams<S>,
    pub round: [u32; SLOTS],
    pub whims: [Whims; SLOTS],
    pub someone_passed: u64,
    /// The games with a square still unrevealed.
    pub foggy: u64,
    pub games: Vec<Slot>,
    /// The map being dealt, kept for its memory.
    map: Map,
}

/// One seat in all 64 games.
pub(super) struct Seat<S: Simd> {
    pub at: Places<S>,
    pub delay: Bytes<S>,
    /// No unrevealed square is nearer than this.
    pub clear: Bytes<S>,
    pub playing: u64,
    /// Play-outs that began after this seat's turn in the round.
    pub has_moved: u64,
    // Features that change seldom, kept ready to read.
    pub square: Numbers,
    pub points: Numbers,
    pub death_chance: Numbers,
    pub pass_chance: Numbers,
}

/// What one game keeps to itself.
#[repr(align(64))]
pub(super) struct Slot {
    pub fog: Fog,
    /// Their places and delays are in the columns instead.
    pub explorers: [Explorer; MAX_PLAYERS],
    pub talks: Stream,
    pub counts: Counts,
    pub size: [usize; 2],
}

impl<'a, S: Simd> Slots<'a, S> {
    pub fn new(simd: S, rules: &'a Rules, slots: usize) -> Self {
        let (id, zero) = (GameId::default(), Bytes::splat(simd, 0));
        let seat = |_| Seat {
            at: Places { x: zero, y: zero },
            delay: zero,
            clear: zero,
            playing: 0,
            has_moved: 0,
            square: Numbers::ZERO,
            points: Numbers::ZERO,
            death_chance: Numbers::ZERO,
            pass_chance: Numbers::ZERO,
        };
        let slot = |_| Slot {
            fog: Fog::new(),
            explorers: std::array::from_fn(|seat| Explorer::new(id, seat, Square::default())),
            talks: Stream::new(id, Purpose::Talk),
            counts: Counts::default(),
            size: [0; 2],
        };
        let most =
            |things: &[Thing]| rules.most(|_, _, counts| things.iter().map(|&thing| counts[thing as usize]).sum());
        Self {
            simd,
            rules,
            seats: (0..rules.players).map(seat).collect(),
            resources: Targets::new(simd, most(&[Thing::Spring, Thing::Cache]), rules.players),
            sites: Targets::new(simd, most(&[Thing::Site]), rules.players),
            monsters: vec![Places { x: zero, y: zero }; most(&[Thing::Monster])],
            moves: Streams::idle(simd),
            round: [0; SLOTS],
            whims: [Whims::default(); SLOTS],
            someone_passed: 0,
            foggy: 0,
            games: (0..slots).map(slot).collect(),
            map: Map::default(),
        }
    }

    #[inline(always)]
    pub fn deal(&mut self, slot: usize, id: GameId) {
        let (rules, game) = (self.rules, &mut self.games[slot]);
        let mut map = std::mem::take(&mut self.map);
        rules.lay_out(id, &mut map);
        if !rules.known {
            game.fog.cover(map.width, map.height);
        }
        for (seat, start) in rules.starts(id).into_iter().enumerate().take(rules.players) {
            game.explorers[seat] = Explorer::new(id, seat, start);
            game.fog.reveal_around(rules.geometry, start, rules.sight);
        }
        (game.talks, game.counts, self.round[slot]) = (Stream::new(id, Purpose::Talk), Counts::default(), 1);
        self.moves.resume(slot, &Stream::new(id, Purpose::Play));
        self.fill_columns(slot, id, &map, &[]);
        self.map = map;
    }

    /// Takes over a game that stands between two turns.
    #[inline(always)]
    pub fn resume(&mut self, slot: usize, from: &Game<'_>) {
        let game = &mut self.games[slot];
        game.fog.cover_except(from.map.width, from.map.height, &from.revealed);
        game.explorers[..self.rules.players].clone_from_slice(&from.explorers);
        (game.talks, game.counts, self.round[slot]) = (from.talks.clone(), from.counts, from.round);
        self.moves.resume(slot, &from.moves);
        self.fill_columns(slot, from.id, &from.map, &from.spent);
        self.seats[..from.seat].iter_mut().for_each(|seat| seat.has_moved |= 1 << slot);
    }

    /// `spent` is as in the reference engine, or empty for a new game.
    #[inline(always)]
    fn fill_columns(&mut self, slot: usize, id: GameId, map: &Map, spent: &[u8]) {
        const NOWHERE: Square = Square { x: MAX_SIDE as u8, y: 0 };
        let (slot, game) = (slot % SLOTS, &mut self.games[slot]);
        let (mut sites, mut resources, mut monsters) = (0, 0, self.monsters.iter_mut());
        self.sites.clear(slot);
        self.resources.clear(slot);
        for (thing, &(square, kind)) in map.things.iter().enumerate() {
            let (targets, count) = match kind {
                Thing::Site => (&mut self.sites, &mut sites),
                Thing::Spring | Thing::Cache => (&mut self.resources, &mut resources),
                Thing::Monster => {
                    monsters.next().into_iter().for_each(|places| places.set(slot, square));
                    continue;
                }
            };
            targets.place(*count, slot, square, kind, kind == Thing::Site || !game.fog.hides(square));
            spent.get(thing).into_iter().for_each(|&seats| targets.spend(*count, slot, seats));
            *count += 1;
        }
        monsters.for_each(|places| places.set(slot, NOWHERE));

        (game.size, self.whims[slot]) = ([map.width, map.height], id.whims());
        put_bit(&mut self.foggy, slot, game.fog.count > 0);
        put_bit(&mut self.someone_passed, slot, game.counts.passed > 0);
        for (seat, explorer) in self.seats.iter_mut().zip(&game.explorers) {
            seat.at.set(slot, explorer.at);
            (seat.delay[slot], seat.clear[slot]) = (explorer.delay as u8, 0);
            put_bit(&mut seat.playing, slot, explorer.fate == Fate::Playing);
            seat.restate(self.rules, slot, explorer);
        }
    }

    /// Moves the games `in_use` on to their next round, and empties the other slots.
    #[inline(always)]
    pub fn begin_round(&mut self, in_use: u64) {
        self.round.iter_mut().for_each(|round| *round = round.wrapping_add(1));
        self.seats.iter_mut().for_each(|seat| (seat.playing, seat.has_moved) = (seat.playing & in_use, 0));
    }
}

impl<S: Simd> Seat<S> {
    /// Renews the features that follow from a player's square and points.
    #[inline(always)]
    pub fn restate(&mut self, rules: &Rules, slot: usize, &Explorer { square, points, .. }: &Explorer) {
        let slot = slot % SLOTS;
        (self.square.0[slot], self.points.0[slot]) = (square.into(), points.into());
        self.death_chance.0[slot] = rules.track.death_chance(square, points);
        self.pass_chance.0[slot] = rules.track.pass_chance(square, points);
    }
}
