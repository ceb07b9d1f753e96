use std::collections::{BTreeMap, BTreeSet};

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdMask};
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::{Chance, GameId, Luck, Lucks, Purpose, scaled, scaled_each};
use crate::vector::{Bytes, Engine, Mask, SLOTS, with_simd};

fn id(seed: u64, game: u64) -> GameId {
    GameId {
        seed,
        deal: game,
        game,
    }
}

fn luck(game: u64) -> Luck {
    id(1, game).luck(Purpose::Play)
}

/// Pearson's test, which fails a spread that is too even as well.
#[track_caller]
fn assert_even(counts: &[f64]) {
    let each = counts.iter().sum::<f64>() / counts.len() as f64;
    let misfit: f64 = counts
        .iter()
        .map(|count| (count - each) * (count - each) / each)
        .sum();
    let rank = ChiSquared::new(counts.len() as f64 - 1.0)
        .unwrap()
        .cdf(misfit);
    assert!(
        (1e-6..1.0 - 1e-6).contains(&rank),
        "a misfit of {misfit} over {} outcomes",
        counts.len()
    );
}

#[track_caller]
fn assert_uniform<T: Ord>(outcomes: usize, sample: impl Fn(u64) -> T) {
    let mut counts = BTreeMap::new();
    (0..outcomes as u64 * 100).for_each(|game| *counts.entry(sample(game)).or_insert(0.0) += 1.0);
    assert_eq!(counts.len(), outcomes);
    assert_even(&counts.into_values().collect::<Vec<_>>());
}

#[test]
fn each_number_has_its_share_of_the_draws_to_within_one() {
    for count in [1, 2, 3, 6, 48, 100, 4096] {
        for number in 0..count {
            let [first, end] =
                [number, number + 1].map(|number| ((number as u64) << 32).div_ceil(count as u64));
            assert_eq!(
                [first, end - 1].map(|draw| scaled(draw as u32, count)),
                [number; 2]
            );
        }
    }
}

#[test]
fn a_draw_from_half_a_word_is_that_of_all_32_bits() {
    let mut refined = 0;
    for (luck, index, count) in
        (0..200_000).map(|game| (luck(game), game as u32 % 7, 1 + game as usize % 255))
    {
        let top = luck.word(index / 2) >> (index % 2 * 16) << 16;
        assert_eq!(
            luck.below(index, count),
            scaled(top | luck.word(!index) >> 16, count)
        );
        refined += usize::from(luck.below(index, count) != scaled(top, count));
    }
    assert!(refined > 100, "the low bits mattered only {refined} times");
}

#[test]
fn a_chance_covers_its_share_of_the_draws() {
    assert!(!Chance::new(0.0).covers(0) && Chance::new(1.0).covers(u32::MAX));
    for (chance, draws) in [
        (0.5, 1 << 31),
        (0.3, 1_288_490_189),
        (1.0 / 1296.0, 3_314_018),
    ] {
        assert!(
            Chance::new(chance).covers(draws - 1) && !Chance::new(chance).covers(draws),
            "{chance}"
        );
    }
}

#[test]
fn every_order_is_equally_likely() {
    fn shuffled<const N: usize>(game: u64) -> [u8; N] {
        let mut order = [0; N];
        luck(game).shuffle(0, &mut order);
        assert_eq!(BTreeSet::from(order), (0..N as u8).collect());
        order
    }
    assert_uniform(120, shuffled::<5>);
    assert_uniform(48, |game| shuffled::<48>(game)[0]);
    assert_uniform(48, |game| shuffled::<48>(game)[47]);
}

/// Each byte of one word against each of the other, since the games use words byte by byte.
#[track_caller]
fn assert_unrelated(words: impl Fn(u64) -> [u32; 2]) {
    let pairs: Vec<[u32; 2]> = (0..1 << 19).map(words).collect();
    for (first, second) in (0..4).flat_map(|first| (0..4).map(move |second| (first, second))) {
        let mut counts = vec![0.0; 1 << 16];
        for [a, b] in &pairs {
            counts[usize::from(u16::from_le_bytes([
                a.to_le_bytes()[first],
                b.to_le_bytes()[second],
            ]))] += 1.0;
        }
        assert_even(&counts);
    }
}

#[test]
fn neighbouring_words_are_unrelated() {
    for apart in [1, 2, 4, 64, 1 << 20, u32::MAX] {
        assert_unrelated(|game| [0, apart].map(|place| luck(game).word(place)));
    }
    assert_unrelated(|place| [0, 1].map(|next| luck(0).word(2 * place as u32 + next)));
    assert_unrelated(|game| [2 * game, 2 * game + 1].map(|game| luck(game).word(0)));
    assert_unrelated(|game| [1, 2].map(|seed| id(seed, game).luck(Purpose::Play).word(0)));
    assert_unrelated(|seed| {
        [Purpose::Board, Purpose::Play].map(|purpose| id(seed, 0).luck(purpose).word(0))
    });
    assert_unrelated(|game| [0, 1].map(|seat| luck(game).fork(seat).word(0)));
    assert_unrelated(|game| [luck(game).word(0), luck(game).fork(0).word(0)]);
    assert_unrelated(|game| {
        [8, 9].map(|moment| id(1, game).play_out(moment, 0).luck(Purpose::Play).word(0))
    });
    assert_uniform(100, |game| {
        [0, 1].map(|option| (id(1, game).random(9, 0, option) * 10.0) as u8)
    });
}

#[test]
fn columns_draw_what_single_games_do() {
    for engine in [Engine::Portable, Engine::Avx2, Engine::Avx512] {
        match engine.detect() {
            Ok((_, Some(level))) => with_simd!(level, simd => check_columns(simd)),
            _ => println!("this processor has no {}", engine.name()),
        }
    }
}

fn check_columns<S: Simd>(simd: S) {
    let own = |slot: usize| luck(1_000 + 3 * slot as u64).fork(3);
    let lucks = Lucks::new(simd, [id(1, 1_000), id(1, 1_003)], Purpose::Play).fork(3);
    for count in 1..=255 {
        let (words, first) = (lucks.words(count), 2 * count);
        let picks = scaled_each(&words, Bytes::splat(simd, count as u8));
        let [low, high] = lucks.below_twice(first, [count as u16, 100], Mask::splat(simd, true));
        for slot in 0..SLOTS {
            assert_eq!(words.get(slot), own(slot).word(count));
            let expected = [
                scaled(words.get(slot), count as usize),
                own(slot).below(first, count as usize),
                own(slot).below(first + 1, 100),
            ];
            assert_eq!(
                [picks[slot], low[slot], high[slot]].map(usize::from),
                expected
            );
        }
    }

    let mut orders = [Bytes::splat(simd, 0); 48];
    lucks.shuffle(8, &mut orders);
    for slot in 0..SLOTS {
        let mut order = [0; 48];
        own(slot).shuffle(8, &mut order);
        assert_eq!(orders.map(|cards| cards[slot]), order);
    }
}

#[test]
fn each_option_of_a_decision_has_its_own_random_numbers() {
    let mut forks = std::collections::HashSet::from([super::luck::TEMPER_FORK]);
    for usage in [0, 1, 7, 8, 150_000] {
        for option in 0..super::OPTIONS_WITH_OWN_LUCK {
            assert!(
                forks.insert(super::luck::random_fork(usage, option)),
                "use {usage}, option {option}"
            );
        }
    }
}
