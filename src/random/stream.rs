//! One game's random numbers, which depend on the seed and the game's number alone.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

/// Names one game. Games that share a `deal` have the same set-up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct GameId {
    pub seed: u64,
    pub deal: u64,
    pub game: u64,
}

/// What a stream is for. Separate streams let two variants of a game share as much luck as they can.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Purpose {
    /// Set-up: the board or map.
    Board,
    /// Set-up: characters and starting places.
    Players,
    Play,
    /// What the GM makes of the players' words.
    Talk,
    /// One seat's own dice.
    Seat(usize),
    /// The `random` feature, and the seeds of play-outs.
    Keyed,
    /// The faces of the dice that a replay shows.
    Story,
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's finaliser: a one-to-one scramble.
#[inline(always)]
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl GameId {
    /// The 128 bits that start a stream: one-to-one in seed, number and purpose, and never all zero.
    #[inline(always)]
    pub(super) fn state(self, purpose: Purpose) -> [u64; 2] {
        let (tag, number) = match purpose {
            Purpose::Board => (1, self.deal),
            Purpose::Players => (2, self.deal),
            Purpose::Play => (3, self.game),
            Purpose::Keyed => (4, self.game),
            Purpose::Story => (5, self.game),
            Purpose::Talk => (6, self.game),
            Purpose::Seat(seat) => (8 + seat as u64, self.game),
        };
        let key = mix(self.seed.wrapping_add(GOLDEN));
        let high = mix((tag << 56 | number).wrapping_mul(GOLDEN) ^ key);
        [mix(high.wrapping_add(key)), high]
    }

    #[inline(always)]
    pub fn keyed_rng(self) -> KeyedRng {
        KeyedRng(self.state(Purpose::Keyed))
    }
}

/// A game's random numbers that are looked up by name, and so draw nothing from its dice.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct KeyedRng([u64; 2]);

impl KeyedRng {
    /// The `random` feature, from 0 up to 1.
    #[inline(always)]
    pub fn random(self, moment: u32, place: u32, option: usize) -> f64 {
        (self.hash(moment, (place + 1) << 3 | option as u32) >> 11) as i64 as f64 / (1u64 << 53) as f64
    }

    /// The game that stands for play-out `index` of the decision at `moment`, whichever option it tries.
    pub fn play_out(self, moment: u32, index: u32) -> GameId {
        GameId { seed: self.hash(moment, 0), deal: index.into(), game: index.into() }
    }

    #[inline(always)]
    fn hash(self, moment: u32, detail: u32) -> u64 {
        let Self([low, high]) = self;
        mix(mix((u64::from(moment) << 32 | u64::from(detail)).wrapping_mul(GOLDEN) ^ low).wrapping_add(high))
    }
}

/// The number from 0 up to `count` that a uniform `draw` stands for.
#[inline(always)]
pub(crate) fn scaled(draw: u32, count: usize) -> usize {
    ((u64::from(draw) * count as u64) >> 32) as usize
}

#[derive(Debug, Clone)]
pub(crate) struct Stream(Xoshiro128PlusPlus);

impl Stream {
    #[inline(always)]
    pub fn new(id: GameId, purpose: Purpose) -> Self {
        let [low, high] = id.state(purpose);
        Self(Xoshiro128PlusPlus::from_seed((u128::from(high) << 64 | u128::from(low)).to_le_bytes()))
    }

    #[inline(always)]
    pub fn draw(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// A number from 0 up to `count`, from exactly one draw.
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        scaled(self.draw(), count)
    }

    #[inline(always)]
    pub(super) fn words(&self) -> [u32; 4] {
        let state = u128::from_le_bytes(self.0.state());
        [0, 32, 64, 96].map(|shift| (state >> shift) as u32)
    }

    /// The numbers 0 up to `order.len()`, shuffled: each new one takes a random rank among those before it.
    pub fn shuffle(&mut self, order: &mut [u8]) {
        order[0] = 0;
        for next in 1..order.len() {
            let rank = self.below(next + 1) as u8;
            for earlier in &mut order[..next] {
                *earlier += u8::from(*earlier >= rank);
            }
            order[next] = rank;
        }
    }
}

/// A probability, as the number of 32-bit draws that count as a hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Chance(u64);

impl Chance {
    pub fn new(probability: f64) -> Self {
        Self((probability.clamp(0.0, 1.0) * (1u64 << 32) as f64).round() as u64)
    }

    /// The draws below this are hits.
    pub fn bound(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub fn covers(self, draw: u32) -> bool {
        u64::from(draw) < self.0
    }
}
