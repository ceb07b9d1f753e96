//! One game's random numbers. Each is a hash of the seed, the game's number and a place, so none
//! depends on another.

/// Names one game. Games that share a `deal` have the same set-up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct GameId {
    pub seed: u64,
    pub deal: u64,
    pub game: u64,
}

/// What random numbers are for. Keeping them apart lets two variants of a game share as much luck
/// as they can.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Purpose {
    /// Set-up: the board or map.
    Board,
    /// Set-up: characters and starting places.
    Players,
    Play,
    /// What the GM makes of the players' words.
    Talk,
    /// The seats' own dice, with a [fork](Luck::fork) for each.
    Seats,
    /// The `random` and `temper` features, and the seeds of play-outs.
    Strategies,
    /// The faces of the dice that a replay shows.
    Story,
}

pub(super) const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
/// From one place to the next. It is odd, so no two places meet.
pub(super) const STRIDE: u32 = 0x9e37_79b9;

pub(super) const MIXERS: [u64; 2] = [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

/// SplitMix64's finaliser: a one-to-one scramble.
#[inline(always)]
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(MIXERS[0]);
    bits = (bits ^ (bits >> 27)).wrapping_mul(MIXERS[1]);
    bits ^ (bits >> 31)
}

/// The multipliers of a 32-bit scramble, from the low-bias hashes that the Hash Prospector project
/// found.
pub(super) const MULTIPLIERS: [u32; 2] = [0x21f0_aaad, 0x735a_2d97];

impl GameId {
    /// For one seed it is one-to-one in the number and the purpose.
    #[inline(always)]
    pub fn luck(self, purpose: Purpose) -> Luck {
        let key = mix(self.label(purpose).wrapping_mul(GOLDEN) ^ self.salt());
        Luck {
            start: key as u32,
            mask: (key >> 32) as u32,
        }
    }

    #[inline(always)]
    pub(super) fn label(self, purpose: Purpose) -> u64 {
        (purpose as u64) << 56
            | if matches!(purpose, Purpose::Board | Purpose::Players) {
                self.deal
            } else {
                self.game
            }
    }

    #[inline(always)]
    pub(super) fn salt(self) -> u64 {
        mix(self.seed.wrapping_add(GOLDEN))
    }

    /// The `random` feature, from 0 up to 1. `usage` tells apart its uses in one strategy.
    pub fn random(self, moment: u32, usage: u32, option: usize) -> f64 {
        self.luck(Purpose::Strategies)
            .fork(random_fork(usage, option))
            .fraction(moment)
    }

    /// The `temper` feature, from 0 up to 1.
    pub fn temper(self, seat: usize) -> f64 {
        self.luck(Purpose::Strategies)
            .fork(TEMPER_FORK)
            .fraction(seat as u32)
    }

    /// The game that stands for play-out `index` of the decision at `moment`, whichever option it
    /// tries.
    pub fn play_out(self, moment: u32, index: u32) -> Self {
        let key = self.luck(Purpose::Strategies).key();
        let seed = mix(key).wrapping_add(mix(moment.into()));
        Self {
            seed,
            deal: index.into(),
            game: index.into(),
        }
    }
}

/// So many options of a decision each have random numbers of their own.
pub(crate) const OPTIONS_WITH_OWN_LUCK: usize = 1 << (u32::BITS - USAGE_BITS - 3);

/// Enough to number the uses of `random` in a strategy file of the largest size, 1 MiB.
const USAGE_BITS: u32 = 18;

/// The fork of [`Purpose::Strategies`] that one use of `random` reads for an option.
///
/// The low three bits hold the option if it is one of the first seven. For a later option they are
/// all set, and the option goes above the usage, which keeps the fork apart from [`TEMPER_FORK`].
#[inline(always)]
pub(super) fn random_fork(usage: u32, option: usize) -> u32 {
    match option as u32 {
        option @ ..TEMPER_FORK => usage << 3 | option,
        option => (option << USAGE_BITS | usage) << 3 | TEMPER_FORK,
    }
}

/// The fork of [`Purpose::Strategies`] that `temper` reads.
pub(super) const TEMPER_FORK: u32 = 7;

/// A random word at each of 2^32 places.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Luck {
    pub(super) start: u32,
    pub(super) mask: u32,
}

impl Luck {
    /// The 64 bits that all of its words follow from.
    pub fn key(self) -> u64 {
        u64::from(self.mask) << 32 | u64::from(self.start)
    }

    /// Other words, unrelated to these and to those of other forks. Forks of forks may coincide.
    #[inline(always)]
    pub fn fork(self, number: u32) -> Self {
        let shift = mix((u64::from(number) + 1).wrapping_mul(GOLDEN));
        Self {
            start: self.start.wrapping_add(shift as u32),
            mask: self.mask ^ (shift >> 32) as u32,
        }
    }

    #[inline(always)]
    pub fn word(self, place: u32) -> u32 {
        let mut bits = self.start.wrapping_add(place.wrapping_mul(STRIDE)) ^ self.mask;
        bits = (bits ^ bits >> 16).wrapping_mul(MULTIPLIERS[0]);
        bits = (bits ^ bits >> 15).wrapping_mul(MULTIPLIERS[1]);
        bits ^ bits >> 15
    }

    #[inline(always)]
    pub(super) fn fraction(self, place: u32) -> f64 {
        f64::from(self.word(place)) / (1u64 << 32) as f64
    }

    /// Draw number `index`, from 0 up to a `count` below 2^16. Its top sixteen bits are half of a
    /// word that two draws share. The rest come from the far end of the places, and are looked up
    /// only when they can change the answer.
    #[inline(always)]
    pub fn below(self, index: u32, count: usize) -> usize {
        let top = self.word(index / 2) >> (index % 2 * 16) << 16;
        let product = u64::from(top) * count as u64;
        if (product as u32).checked_add((count as u32) << 16).is_some() {
            return (product >> 32) as usize;
        }
        std::hint::cold_path();
        scaled(top | self.word(!index) >> 16, count)
    }

    /// The numbers 0 up to `order.len()`, shuffled: each takes a random rank among those before it.
    /// It uses a draw for each, from `first` on.
    pub fn shuffle(self, first: u32, order: &mut [u8]) {
        for next in 0..order.len() {
            let rank = self.below(first + next as u32, next + 1) as u8;
            for earlier in &mut order[..next] {
                *earlier += u8::from(*earlier >= rank);
            }
            order[next] = rank;
        }
    }

    #[inline(always)]
    pub fn stream(self) -> Stream {
        Stream(self)
    }
}

/// The number from 0 up to `count` that a uniform `draw` stands for.
#[inline(always)]
pub(crate) fn scaled(draw: u32, count: usize) -> usize {
    ((u64::from(draw) * count as u64) >> 32) as usize
}

/// The words of a [`Luck`], one after another from place 1.
#[derive(Debug, Clone, Default)]
pub(crate) struct Stream(Luck);

impl Stream {
    #[inline(always)]
    pub fn draw(&mut self) -> u32 {
        self.0.start = self.0.start.wrapping_add(STRIDE);
        self.0.word(0)
    }

    /// The same stream, so many draws later.
    #[inline(always)]
    pub fn moved(&self, draws: i32) -> Self {
        Self(Luck {
            start: self
                .0
                .start
                .wrapping_add(draws.cast_unsigned().wrapping_mul(STRIDE)),
            ..self.0
        })
    }

    /// Its words, with the last one drawn at place 0.
    pub fn last(&self) -> Luck {
        self.0
    }

    /// A number from 0 up to `count`, from exactly one word.
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        scaled(self.draw(), count)
    }
}

/// A probability, as the number of 32-bit draws that count as a hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Chance(pub(super) u64);

impl Chance {
    pub fn new(probability: f64) -> Self {
        Self((probability.clamp(0.0, 1.0) * (1u64 << 32) as f64 + 0.5) as u64)
    }

    /// A draw whose top byte is lower than this is a hit, and one whose top byte is higher is not.
    pub fn top_byte(self) -> u8 {
        (self.0 >> 24).min(255) as u8
    }

    #[inline(always)]
    pub fn covers(self, draw: u32) -> bool {
        u64::from(draw) < self.0
    }
}
