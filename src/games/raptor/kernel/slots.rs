//! The state of 64 games, and how a game gets into a slot.

use fearless_simd::Simd;
use fearless_simd::prelude::SimdBase;

use super::fog::Fog;
use super::places::{NOWHERE, Places};
use super::policies::RaptorKernel;
use super::targets::Targets;
use crate::games::raptor::map::{Map, Square, Thing};
use crate::games::raptor::rules::Rules;
use crate::games::raptor::state::{Counts, Explorer, Fate, RaptorState};
use crate::model::MAX_PLAYERS;
use crate::random::{GameId, KeyedRng, Purpose, Stream, Streams};
use crate::script::Numbers;
use crate::vector::{Bytes, BytesExt, SLOTS, mask, put_bit};

/// A `u64` here is a bit set of slots.
pub(super) struct Slots<'a, S: Simd> {
    pub simd: S,
    pub rules: &'a Rules,
    pub kernel: &'a RaptorKernel,
    pub seats: Vec<SeatState<S>>,
    /// The seats still in each game, as a bit set.
    pub playing: Bytes<S>,
    /// The bit of the seat to move; 0 in an empty slot.
    pub mover: Bytes<S>,
    /// During a turn, the mover's piece. Between turns it is back with its seat.
    pub piece: Piece<S>,
    /// The games whose mover is about to take a free action.
    pub free_move: u64,
    pub passed: Bytes<S>,
    pub resources: Targets<S>,
    pub sites: Targets<S>,
    pub monsters: Vec<Places<S>>,
    pub moves: Streams<S>,
    pub round: [u32; SLOTS],
    pub keyed_rng: [KeyedRng; SLOTS],
    /// The games with a square still unrevealed.
    pub foggy: u64,
    pub games: Vec<Slot>,
    /// The map being dealt, kept for its memory.
    map: Map,
}

/// One player's piece on the map, in all 64 games.
#[derive(Clone, Copy)]
pub(super) struct Piece<S: Simd> {
    pub at: Places<S>,
    pub delay: Bytes<S>,
    /// No unrevealed square is nearer than this.
    pub clear: Bytes<S>,
}

/// One seat in all 64 games.
pub(super) struct SeatState<S: Simd> {
    pub piece: Piece<S>,
    // Features that change seldom, kept ready to read.
    pub square: Bytes<S>,
    /// The chance of being eaten, in per cent.
    pub risk: Bytes<S>,
    pub points: Numbers,
    pub pass_chance: Numbers,
}

/// What one game keeps to itself.
#[repr(C, align(64))]
pub(super) struct Slot {
    pub fog: Fog,
    /// Their places and delays are in the columns instead.
    pub explorers: [Explorer; MAX_PLAYERS],
    pub talks: Stream,
    pub counts: Counts,
    pub size: [usize; 2],
}

impl<'a, S: Simd> Slots<'a, S> {
    pub fn new(simd: S, rules: &'a Rules, kernel: &'a RaptorKernel, slots: usize) -> Self {
        let (id, zero) = (GameId::default(), Bytes::splat(simd, 0));
        let piece = Piece { at: Places { x: zero, y: zero }, delay: zero, clear: zero };
        let seat = |_| SeatState { piece, square: zero, risk: zero, points: Numbers::ZERO, pass_chance: Numbers::ZERO };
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
            kernel,
            seats: (0..rules.players).map(seat).collect(),
            playing: zero,
            mover: zero,
            piece,
            free_move: 0,
            passed: zero,
            resources: Targets::new(simd, most(&[Thing::Spring, Thing::Cache])),
            sites: Targets::new(simd, most(&[Thing::Site])),
            monsters: vec![piece.at; most(&[Thing::Monster])],
            moves: Streams::idle(simd),
            round: [0; SLOTS],
            keyed_rng: [KeyedRng::default(); SLOTS],
            foggy: 0,
            games: (0..slots).map(slot).collect(),
            map: Map::default(),
        }
    }

    /// The seat to move in one game.
    #[inline(always)]
    pub fn seat_in(&self, slot: usize) -> usize {
        self.mover[slot % SLOTS].trailing_zeros() as usize % MAX_PLAYERS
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
        self.fill_columns(slot, id, 0, &map, &[]);
        self.map = map;
    }

    /// Takes over a game that stands between two turns.
    #[inline(always)]
    pub fn resume(&mut self, slot: usize, from: &RaptorState<'_>) {
        let game = &mut self.games[slot];
        game.fog.cover_except(from.map.width, from.map.height, &from.revealed);
        game.explorers[..self.rules.players].clone_from_slice(&from.explorers);
        (game.talks, game.counts, self.round[slot]) = (from.talks.clone(), from.counts, from.round);
        self.moves.resume(slot, &from.moves);
        self.fill_columns(slot, from.id, from.seat, &from.map, &from.spent);
    }

    /// `spent` is as in the reference engine, or empty for a new game.
    #[inline(always)]
    fn fill_columns(&mut self, slot: usize, id: GameId, mover: usize, map: &Map, spent: &[u8]) {
        let (slot, game) = (slot % SLOTS, &mut self.games[slot]);
        let (mut sites, mut resources, mut monsters) = (0, 0, self.monsters.iter_mut());
        for (number, &thing @ (square, kind)) in map.things.iter().enumerate() {
            let (targets, count) = match kind {
                Thing::Site => (&mut self.sites, &mut sites),
                Thing::Spring | Thing::Cache => (&mut self.resources, &mut resources),
                Thing::Monster => {
                    monsters.next().into_iter().for_each(|places| places.set(slot, square));
                    continue;
                }
            };
            let fresh = !spent.get(number).unwrap_or(&0);
            targets.place(*count, slot, thing, fresh, kind == Thing::Site || !game.fog.hides(square));
            *count += 1;
        }
        self.sites.clear_from(sites, slot);
        self.resources.clear_from(resources, slot);
        monsters.for_each(|places| places.set(slot, NOWHERE));

        (game.size, self.keyed_rng[slot]) = ([map.width, map.height], id.keyed_rng());
        put_bit(&mut self.foggy, slot, game.fog.count > 0);
        (self.mover[slot], self.playing[slot], self.passed[slot]) = (1 << mover, 0, game.counts.passed as u8);
        for (number, (seat, explorer)) in self.seats.iter_mut().zip(&game.explorers).enumerate() {
            seat.piece.at.set(slot, explorer.at);
            (seat.piece.delay[slot], seat.piece.clear[slot]) = (explorer.delay as u8, 0);
            self.playing[slot] |= u8::from(explorer.fate == Fate::Playing) << number;
            seat.restate(self.rules, slot, explorer);
        }
    }

    /// Empties the slots that are not `in_use`.
    #[inline(always)]
    pub fn keep_only(&mut self, in_use: u64) {
        let is_kept = mask(self.simd, in_use);
        (self.playing, self.mover) = (self.playing.only(is_kept), self.mover.only(is_kept));
        self.free_move &= in_use;
    }
}

impl<S: Simd> SeatState<S> {
    /// Renews the features that follow from a player's square and points.
    #[inline(always)]
    pub fn restate(&mut self, rules: &Rules, slot: usize, &Explorer { square, points, .. }: &Explorer) {
        let slot = slot % SLOTS;
        (self.square[slot], self.points.0[slot]) = (square as u8, points.into());
        (self.risk[slot], self.pass_chance.0[slot]) =
            (rules.track.risk(square, points), rules.track.pass_chance(square, points));
    }
}
