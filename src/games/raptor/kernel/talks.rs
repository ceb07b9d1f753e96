//! The results of the next few talks in each of 64 games. Drawn together, they fill a vector.

use fearless_simd::prelude::{SimdBase, SimdMask};
use fearless_simd::{Simd, u32x16};

use crate::games::raptor::rules::Rules;
use crate::random::Stream;
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, apart, members};

const AHEAD: u8 = 8;
/// When one game runs out, all that have used this many draw again, so that most turns draw none.
const WORTH_DRAWING: u8 = 5;

pub(super) struct Talks<S: Simd> {
    /// Each stands before the first talk that is drawn ahead.
    streams: [Stream; SLOTS],
    /// A bit for each talk: whether it rewards, finishes the site, and allows a free move.
    results: [Bytes<S>; 3],
    /// How many of them the game has used.
    used: Bytes<S>,
}

impl<S: Simd> Talks<S> {
    pub fn new(simd: S) -> Self {
        let zero = Bytes::splat(simd, 0);
        Self {
            streams: std::array::from_fn(|_| Stream::default()),
            results: [zero; 3],
            used: zero,
        }
    }

    /// One game's talks go on from `stream`. None is drawn until one is needed.
    #[inline(always)]
    pub fn set(&mut self, slot: usize, stream: &Stream) {
        (self.streams[slot % SLOTS], self.used[slot % SLOTS]) =
            (stream.moved(-2 * i32::from(AHEAD)), AHEAD);
    }

    /// The twin of [`Rules::talk`], in each of `games`.
    #[inline(always)]
    pub fn next(&mut self, rules: &Rules, games: Mask<S>) -> [Mask<S>; 3] {
        let used = self.used;
        if (games & used.simd_eq(AHEAD)).any_true() {
            let due = used.simd_ge(WORTH_DRAWING);
            apart(
                used.simd,
                #[inline(always)]
                || self.draw(rules, due.to_bitmask()),
            );
            self.used = used.only(!due);
        }
        let bit = self.used.to_bit().only(games);
        self.used = self.used.plus_where(games, 1);
        let [rewarded, finished, free_move] = self.results;
        [
            rewarded.shares(bit),
            finished.shares(bit),
            free_move.shares(bit),
        ]
    }

    #[inline(always)]
    fn draw(&mut self, rules: &Rules, games: u64) {
        // A talk takes two draws: its result is in the low half of the vector, and its free move in
        // the high one.
        let places = u32x16::from_fn(self.used.simd, |lane| {
            1 + 2 * (lane as u32 % 8) + lane as u32 / 8
        });
        for slot in members(games).map(|slot| slot % SLOTS) {
            self.streams[slot] = self.streams[slot].moved(2 * i32::from(self.used[slot]));
            let (draws, [rewarded, finished, free_move]) =
                (self.streams[slot].last().words(places), &mut self.results);
            let rewards = rules.site_reward.covers_each(draws);
            rewarded[slot] = rewards as u8;
            finished[slot] = (rewards | !rules.site_reward_or_talk.covers_each(draws)) as u8;
            free_move[slot] = (rules.free_move.covers_each(draws) >> AHEAD) as u8;
        }
    }
}
