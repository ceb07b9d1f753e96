//! The state of 64 games, and how a game gets into a slot.

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdMask};

use super::fog::Fog;
use super::places::Places;
use super::policies::{RaptorKernel, Standing, Standings};
use super::targets::Targets;
use crate::games::raptor::explorer::{Counts, Explorer, Fate};
use crate::games::raptor::map::{Map, Square, Thing};
use crate::games::raptor::rules::Rules;
use crate::games::raptor::state::{RaptorState, attacks};
use crate::games::raptor::track::Means;
use crate::model::MAX_PLAYERS;
use crate::random::{GameId, Luck, Lucks, Purpose, Stream};
use crate::script::MAX_OPTIONS;
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, Shorts, Words, mask};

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
    pub free_move: Mask<S>,
    pub passed: Bytes<S>,
    pub resources: Targets<S>,
    pub sites: Targets<S>,
    pub monsters: Targets<S>,
    /// Each stands at the last word that its game has drawn.
    pub moves: Lucks<S>,
    pub strategies: Lucks<S>,
    pub round: Words<S>,
    pub unrevealed: Shorts<S>,
    /// The games with a square still unrevealed.
    pub foggy: Mask<S>,
    /// What a yes/no decision offers.
    pub both_answers: [Mask<S>; MAX_OPTIONS],
    pub fog: Fog,
    pub games: Box<[Slot; SLOTS]>,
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
    /// Features that change seldom, kept ready to read.
    pub codes: [Bytes<S>; 7],
}

/// What one game keeps to itself.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Slot {
    pub talks: Stream,
    pub attacks: Stream,
    pub counts: Counts,
    /// Their places and delays are in the columns instead.
    pub explorers: [Explorer; MAX_PLAYERS],
}

impl<'a, S: Simd> Slots<'a, S> {
    pub fn new(simd: S, rules: &'a Rules, kernel: &'a RaptorKernel) -> Self {
        let (zero, none, no_luck) = (Bytes::splat(simd, 0), Mask::splat(simd, false), Lucks::blank(simd));
        let piece = Piece { at: Places { x: zero, y: zero }, delay: zero, clear: zero };
        let slot = Slot {
            explorers: std::array::from_fn(|_| Explorer::new(rules, Luck::default(), 0, Square::default())),
            talks: Stream::default(),
            attacks: Stream::default(),
            counts: Counts::default(),
        };
        let most =
            |things: &[Thing]| rules.maps.most(|_, _, counts| things.iter().map(|&thing| counts[thing as usize]).sum());
        Self {
            simd,
            rules,
            kernel,
            seats: (0..rules.players).map(|_| SeatState { piece, codes: [zero; 7] }).collect(),
            playing: zero,
            mover: zero,
            piece,
            free_move: none,
            passed: zero,
            resources: Targets::new(simd, most(&[Thing::Spring, Thing::Cache])),
            sites: Targets::new(simd, most(&[Thing::Site])),
            monsters: Targets::new(simd, most(&[Thing::Monster])),
            moves: no_luck,
            strategies: no_luck,
            round: Words::splat(simd, 0),
            unrevealed: Shorts::splat(simd, 0),
            foggy: none,
            both_answers: [!none; MAX_OPTIONS],
            games: vec![slot; SLOTS].try_into().unwrap_or_else(|_| unreachable!("there is one for each slot")),
            fog: Fog::of_this_thread(rules),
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
        let (rules, game, dice) = (self.rules, &mut self.games[slot], id.luck(Purpose::Seats));
        let mut map = std::mem::take(&mut self.map);
        rules.lay_out(id, &mut map);
        self.resources.fill(slot, open_to_all(&map, Thing::is_resource, if rules.known { usize::MAX } else { 0 }));
        self.sites.fill(slot, open_to_all(&map, |thing| thing == Thing::Site, self.sites.most()));
        let mut unrevealed = self.fog.cover(slot, &map, rules.known);
        for (seat, start) in rules.starts(id).enumerate() {
            game.explorers[seat] = Explorer::new(rules, dice, seat, start);
            unrevealed -= self
                .fog
                .reveal_around(slot, rules.geometry, start, rules.sight, |found| self.resources.push(slot, found));
        }
        (game.talks, game.attacks, game.counts) = (id.luck(Purpose::Talk).stream(), attacks(id), Counts::default());
        self.moves.set(slot, id.luck(Purpose::Play));
        self.fill_columns(slot, id, &map, unrevealed, (1, 0));
        self.map = map;
    }

    /// Takes over a game that stands between two turns.
    #[inline(always)]
    pub fn resume(&mut self, slot: usize, from: &RaptorState<'_>) {
        let game = &mut self.games[slot];
        let unrevealed = self.fog.cover_except(slot, &from.map, &from.revealed);
        let things = from.map.things.iter().zip(&from.spent).filter(|(_, spent)| **spent != u8::MAX);
        let found = things.clone().filter(|((square, thing), _)| thing.is_resource() && from.is_revealed(*square));
        let target = |(&(square, _), &spent): (&(Square, Thing), &u8)| (square, !spent);
        self.resources.fill(slot, found.map(target));
        self.sites.fill(slot, things.filter(|((_, thing), _)| *thing == Thing::Site).map(target));
        game.explorers[..self.rules.players].clone_from_slice(&from.explorers);
        (game.talks, game.attacks, game.counts) = (from.talks.clone(), from.attacks.clone(), from.counts);
        self.moves.set(slot, from.moves.last());
        self.fill_columns(slot, from.id, &from.map, unrevealed, (from.round, from.seat));
    }

    #[inline(always)]
    fn fill_columns(&mut self, slot: usize, id: GameId, map: &Map, unrevealed: u16, (round, mover): (u32, usize)) {
        let (slot, game) = (slot % SLOTS, &mut self.games[slot]);
        self.monsters.fill(slot, open_to_all(map, |thing| thing == Thing::Monster, self.monsters.most()));
        self.strategies.set(slot, id.luck(Purpose::Strategies));
        self.round.set(slot, round);
        self.unrevealed.set(slot, unrevealed);
        (self.mover[slot], self.playing[slot], self.passed[slot]) = (1 << mover, 0, game.counts.passed as u8);
        for (number, (seat, explorer)) in self.seats.iter_mut().zip(&game.explorers).enumerate() {
            seat.piece.at.set(slot, explorer.at);
            (seat.piece.delay[slot], seat.piece.clear[slot]) = (explorer.delay as u8, 0);
            self.playing[slot] |= u8::from(explorer.fate == Fate::Playing) << number;
            seat.restate(&self.kernel.standings, slot, explorer);
        }
    }

    /// Empties the slots that are not `in_use`.
    #[inline(always)]
    pub fn keep_only(&mut self, in_use: u64) {
        let is_kept = mask(self.simd, in_use);
        (self.playing, self.mover) = (self.playing.only(is_kept), self.mover.only(is_kept));
        self.free_move &= is_kept;
    }
}

/// The search ends once it has the `most` that there can be.
#[inline(always)]
fn open_to_all(map: &Map, is_listed: impl Fn(Thing) -> bool, most: usize) -> impl Iterator<Item = (Square, u8)> {
    map.things.iter().filter(move |(_, thing)| is_listed(*thing)).map(|&(square, _)| (square, u8::MAX)).take(most)
}

impl<S: Simd> SeatState<S> {
    pub const SQUARE: usize = 0;
    pub const POINTS: usize = 1;
    pub const RISK: usize = 2;
    pub const PASS_CHANCE: usize = 3;
    pub const POINTS_TO_SAFER: usize = 4;
    pub const LIVES: usize = 5;
    pub const PASS_CHANCE_HIGH: usize = 6;

    /// Renews the features that follow from a player's square, points and lives.
    #[inline(always)]
    pub fn restate(&mut self, standings: &Standings, slot: usize, &Explorer { square, points, lives, .. }: &Explorer) {
        let Standing { risk, pass_chance: [low, high], points_to_safer } =
            standings.of(square, Means { lives, points });
        let codes = [square as u8, points as u8, risk, low, points_to_safer, lives as u8, high];
        self.codes.iter_mut().zip(codes).for_each(|(column, code)| column[slot % SLOTS] = code);
    }
}
