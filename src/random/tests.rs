use std::collections::{BTreeMap, BTreeSet};

use fearless_simd::Simd;
use fearless_simd::prelude::SimdBase;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::{Chance, GameId, Purpose, Stream, Streams, scaled};
use crate::vector::{Bytes, Engine, SLOTS, with_simd};

fn id(seed: u64, game: u64) -> GameId {
    GameId { seed, deal: game, game }
}

/// Pearson's test, which fails a spread that is too even as well.
#[track_caller]
fn assert_uniform<T: Ord>(outcomes: usize, sample: impl Fn(u64) -> T) {
    const EACH: f64 = 100.0;
    let mut counts = BTreeMap::new();
    (0..outcomes as u64 * EACH as u64).for_each(|game| *counts.entry(sample(game)).or_insert(0.0) += 1.0);
    assert_eq!(counts.len(), outcomes);
    let misfit: f64 = counts.values().map(|count| (count - EACH) * (count - EACH) / EACH).sum();
    let rank = ChiSquared::new(outcomes as f64 - 1.0).unwrap().cdf(misfit);
    assert!((1e-5..1.0 - 1e-5).contains(&rank), "a misfit of {misfit} over {outcomes} outcomes");
}

#[test]
fn each_number_has_its_share_of_the_draws_to_within_one() {
    for count in [1, 2, 3, 6, 48, 100, 4096] {
        for number in 0..count {
            let [first, end] = [number, number + 1].map(|number| ((number as u64) << 32).div_ceil(count as u64));
            assert_eq!([first, end - 1].map(|draw| scaled(draw as u32, count)), [number; 2]);
        }
    }
}

#[test]
fn a_chance_covers_its_share_of_the_draws() {
    assert!(!Chance::new(0.0).covers(0) && Chance::new(1.0).covers(u32::MAX));
    for (chance, draws) in [(0.5, 1 << 31), (0.3, 1_288_490_189), (1.0 / 1296.0, 3_314_018)] {
        assert!(Chance::new(chance).covers(draws - 1) && !Chance::new(chance).covers(draws), "{chance}");
    }
}

#[test]
fn every_order_is_equally_likely() {
    fn shuffled<const N: usize>(game: u64) -> [u8; N] {
        let mut order = [0; N];
        Stream::new(id(1, game), Purpose::Board).shuffle(&mut order);
        assert_eq!(BTreeSet::from(order), (0..N as u8).collect());
        order
    }
    assert_uniform(120, shuffled::<5>);
    assert_uniform(48, |game| shuffled::<48>(game)[0]);
    assert_uniform(48, |game| shuffled::<48>(game)[47]);
}

#[test]
fn neighbouring_streams_are_unrelated_from_their_first_draw() {
    let die = |seed, game, purpose| Stream::new(id(seed, game), purpose).below(10);
    assert_uniform(100, |game| [2 * game, 2 * game + 1].map(|game| die(1, game, Purpose::Play)));
    assert_uniform(100, |game| [1, 2].map(|seed| die(seed, game, Purpose::Play)));
    assert_uniform(100, |seed| [Purpose::Board, Purpose::Play].map(|purpose| die(seed, 0, purpose)));
    assert_uniform(100, |game| [0, 1].map(|seat| die(0, game, Purpose::Seat(seat))));
    assert_uniform(100, |game| [0, 1].map(|option| (id(1, game).keyed_rng().random(9, 0, option) * 10.0) as u8));
}

#[test]
fn vector_streams_draw_what_rand_xoshiro_does() {
    for engine in [Engine::Portable, Engine::Avx2, Engine::Avx512] {
        match engine.detect() {
            Ok((_, Some(level))) => with_simd!(level, simd => check_streams(simd)),
            _ => println!("this processor has no {}", engine.name()),
        }
    }
}

fn check_streams<S: Simd>(simd: S) {
    let game = |slot: usize| id(7, 1_000 + slot as u64);
    let mut streams = Streams::new(simd, Purpose::Play, game);
    let mut twins: [_; SLOTS] = std::array::from_fn(|slot| {
        let state = game(slot).state(Purpose::Play).map(u64::to_le_bytes);
        Xoshiro128PlusPlus::from_seed(state.as_flattened().try_into().unwrap())
    });
    for count in 1..=256 {
        assert_eq!(streams.draw().to_array(), twins.each_mut().map(|twin| twin.next_u32()));
        assert_eq!(streams.below(count).as_slice(), twins.each_mut().map(|twin| scaled(twin.next_u32(), count) as u8));
    }

    let (mut streams, mut orders) = (Streams::new(simd, Purpose::Board, game), [Bytes::splat(simd, 0); 48]);
    streams.shuffle(&mut orders);
    for slot in 0..SLOTS {
        let mut order = [0; 48];
        Stream::new(game(slot), Purpose::Board).shuffle(&mut order);
        assert_eq!(orders.map(|cards| cards[slot]), order);
    }
}
