//! The state of 64 games, and how a game gets into a slot.

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdMask};

use super::fog::Fog;
use super::places::Places;
use super::policies::RaptorKernel;
use super::seats::{Piece, SeatState};
use super::talks::Talks;
use super::targets::Targets;
use super::token::{Stretch, Token};
use crate::games::raptor::explorer::{Counts, Explorer, Fate};
use crate::games::raptor::map::{Map, Square, Thing};
use crate::games::raptor::rules::Rules;
use crate::games::raptor::state::{RaptorState, attacks};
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
    /// Of the square that the mover began its turn on.
    pub stretch: Stretch<S>,
    /// The games whose mover is about to take a free action.
    pub free_move: Mask<S>,
    pub passed: Bytes<S>,
    pub resources: Targets<S>,
    pub sites: Targets<S>,
    pub monsters: Targets<S>,
    /// Found or not.
    pub springs: Targets<S>,
    pub spring_points: Shorts<S>,
    pub site_points: Shorts<S>,
    pub talks: Talks<S>,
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

/// What one game keeps to itself.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Slot {
    pub attacks: Stream,
    /// Here and in `explorers`, what the columns hold is stale.
    pub counts: Counts,
    pub explorers: [Explorer; MAX_PLAYERS],
}

impl<'a, S: Simd> Slots<'a, S> {
    pub fn new(simd: S, rules: &'a Rules, kernel: &'a RaptorKernel) -> Self {
        let (zero, none, no_luck) = (
            Bytes::splat(simd, 0),
            Mask::splat(simd, false),
            Lucks::blank(simd),
        );
        let token = Token {
            square: zero,
            points: [zero; 2],
        };
        let piece = Piece {
            at: Places { x: zero, y: zero },
            delay: zero,
            clear: zero,
            token,
        };
        let slot = Slot {
            explorers: std::array::from_fn(|_| {
                Explorer::new(rules, Luck::default(), 0, Square::default())
            }),
            attacks: Stream::default(),
            counts: Counts::default(),
        };
        let most = |things: &[Thing]| {
            rules
                .maps
                .most(|_, _, counts| things.iter().map(|&thing| counts[thing as usize]).sum())
        };
        Self {
            simd,
            rules,
            kernel,
            seats: (0..rules.players)
                .map(|_| SeatState {
                    piece,
                    is_mover: none,
                    next_roll: zero,
                    lives: zero,
                    pass_chance: [zero; 2],
                    temper: [zero; 2],
                })
                .collect(),
            playing: zero,
            mover: zero,
            piece,
            stretch: kernel.stretches.of(&token),
            free_move: none,
            passed: zero,
            resources: Targets::new(simd, most(&[Thing::Spring, Thing::Cache])),
            sites: Targets::new(simd, most(&[Thing::Site])),
            monsters: Targets::new(simd, most(&[Thing::Monster])),
            springs: Targets::new(simd, most(&[Thing::Spring])),
            spring_points: Shorts::splat(simd, 0),
            site_points: Shorts::splat(simd, 0),
            talks: Talks::new(simd),
            moves: no_luck,
            strategies: no_luck,
            round: Words::splat(simd, 0),
            unrevealed: Shorts::splat(simd, 0),
            foggy: none,
            both_answers: [!none; MAX_OPTIONS],
            games: vec![slot; SLOTS]
                .try_into()
                .unwrap_or_else(|_| unreachable!("there is one for each slot")),
            fog: Fog::of_this_thread(rules),
            map: Map::default(),
        }
    }

    #[inline(always)]
    pub fn deal(&mut self, slot: usize, id: GameId) {
        let (rules, game, dice) = (self.rules, &mut self.games[slot], id.luck(Purpose::Seats));
        let mut map = std::mem::take(&mut self.map);
        rules.lay_out(id, &mut map);
        self.resources.fill(
            slot,
            open_to_all(
                &map,
                Thing::is_resource,
                if rules.known { usize::MAX } else { 0 },
            ),
        );
        self.sites.fill(
            slot,
            open_to_all(&map, |thing| thing == Thing::Site, self.sites.most()),
        );
        let mut unrevealed = self.fog.cover(slot, &map, rules.known);
        for (seat, start) in rules.starts(id).enumerate() {
            game.explorers[seat] = Explorer::new(rules, dice, seat, start);
            let found = |square| self.resources.push(slot, square);
            unrevealed -= match &self.kernel.sight {
                Some(sight) => self.fog.reveal_around(self.simd, slot, sight, start, found),
                None => self.fog.reveal_square(slot, start, found),
            };
        }
        (game.attacks, game.counts) = (attacks(id), Counts::default());
        self.talks.set(slot, &id.luck(Purpose::Talk).stream());
        self.moves.set(slot, id.luck(Purpose::Play));
        self.fill_columns(slot, id, &map, unrevealed, (1, 0));
        self.map = map;
    }

    /// Takes over a game that stands between two turns.
    #[inline(always)]
    pub fn resume(&mut self, slot: usize, from: &RaptorState<'_>) {
        let game = &mut self.games[slot];
        let unrevealed = self
            .fog
            .cover_except(self.simd, slot, &from.map, &from.revealed);
        let things = from
            .map
            .things
            .iter()
            .zip(&from.spent)
            .filter(|(_, spent)| **spent != u8::MAX);
        let found = things
            .clone()
            .filter(|((square, thing), _)| thing.is_resource() && from.is_revealed(*square));
        let target = |(&(square, _), &spent): (&(Square, Thing), &u8)| (square, !spent);
        self.resources.fill(slot, found.map(target));
        self.sites.fill(
            slot,
            things
                .filter(|((_, thing), _)| *thing == Thing::Site)
                .map(target),
        );
        game.explorers[..self.rules.players].clone_from_slice(&from.explorers);
        (game.attacks, game.counts) = (from.attacks.clone(), from.counts);
        self.talks.set(slot, &from.talks);
        self.moves.set(slot, from.moves.last());
        self.fill_columns(
            slot,
            from.id,
            &from.map,
            unrevealed,
            (from.round, from.seat),
        );
    }

    #[inline(always)]
    fn fill_columns(
        &mut self,
        slot: usize,
        id: GameId,
        map: &Map,
        unrevealed: u16,
        (round, mover): (u32, usize),
    ) {
        let (slot, game) = (slot % SLOTS, &mut self.games[slot]);
        self.monsters.fill(
            slot,
            open_to_all(map, |thing| thing == Thing::Monster, self.monsters.most()),
        );
        self.springs.fill(
            slot,
            open_to_all(map, |thing| thing == Thing::Spring, self.springs.most()),
        );
        self.spring_points
            .set(slot, game.counts.spring_points as u16);
        self.site_points.set(slot, game.counts.site_points as u16);
        self.strategies.set(slot, id.luck(Purpose::Strategies));
        self.round.set(slot, round);
        self.unrevealed.set(slot, unrevealed);
        (self.mover[slot], self.playing[slot], self.passed[slot]) =
            (1 << mover, 0, game.counts.passed as u8);
        for (number, (seat, explorer)) in self.seats.iter_mut().zip(&game.explorers).enumerate() {
            seat.piece.at.set(slot, explorer.at);
            (seat.piece.delay[slot], seat.piece.clear[slot]) = (explorer.delay as u8, 0);
            self.playing[slot] |= u8::from(explorer.fate == Fate::Playing) << number;
            seat.piece.token.set(slot, explorer.square, explorer.points);
            (seat.next_roll[slot], seat.lives[slot]) =
                (explorer.next_roll() as u8, explorer.lives as u8);
            if self.kernel.reads_temper {
                let ([low, high], temper) =
                    (&mut seat.temper, self.strategies.temper_in(slot, number));
                [low[slot], high[slot]] = ((temper * 65536.0) as u16).to_le_bytes();
            }
            seat.restate_pass_chance(self.kernel, slot, (explorer.square, explorer.means()));
        }
    }

    /// A game that has ended, with what the columns held for it.
    #[inline(always)]
    pub fn finished(&mut self, slot: usize) -> &Slot {
        let game = &mut self.games[slot];
        game.counts.spring_points = self.spring_points.get(slot).into();
        game.counts.site_points = self.site_points.get(slot).into();
        for (explorer, seat) in game.explorers.iter_mut().zip(&self.seats) {
            (explorer.square, explorer.points) = seat.piece.token.get(slot);
        }
        game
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
fn open_to_all(
    map: &Map,
    is_listed: impl Fn(Thing) -> bool,
    most: usize,
) -> impl Iterator<Item = (Square, u8)> {
    map.things
        .iter()
        .filter(move |(_, thing)| is_listed(*thing))
        .map(|&(square, _)| (square, u8::MAX))
        .take(most)
}
