//! Tests the race and the evolution strategy on formulas with known optima and seeded noise.

use std::ops::Range;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::evolution::draw_standard_normal;
use super::{Evolution, Gene, Race, best_of};
use crate::error::Error;
use crate::stats::Estimate;

/// Candidates with known scores. Each trial adds noise with a standard deviation of 1.
struct NoisyCandidates {
    truths: Vec<f64>,
    trials: Vec<u64>,
    random: Xoshiro256PlusPlus,
}

impl NoisyCandidates {
    fn new(truths: Vec<f64>, seed: u64) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            trials: vec![0; truths.len()],
            truths,
            random,
        }
    }

    fn scores(&mut self, field: &[usize], trials: Range<u64>) -> Vec<Estimate> {
        let error = 1.0 / ((trials.end - trials.start) as f64).sqrt();
        let mut scores = Vec::new();
        for &candidate in field {
            assert_eq!(self.trials[candidate], trials.start);
            self.trials[candidate] = trials.end;
            let score = self.truths[candidate] + error * draw_standard_normal(&mut self.random);
            scores.push(Estimate::new(
                score,
                score - 2.0 * error,
                score + 2.0 * error,
            ));
        }
        scores
    }

    fn race_winner(&mut self, budget: u64) -> usize {
        best_of(self.truths.len(), budget, 1, |field, trials| {
            Ok(self.scores(field, trials))
        })
        .unwrap()
        .0
    }
}

#[test]
fn a_race_finds_the_best_more_often_than_equal_shares_of_its_budget_do() {
    let truths: Vec<f64> = (0..32).map(|index| f64::from(index) * 0.02).collect();
    let everyone: Vec<usize> = (0..32).collect();
    let mut found_by_race = 0;
    let mut found_by_equal_shares = 0;
    for seed in 0..300 {
        found_by_race +=
            u32::from(NoisyCandidates::new(truths.clone(), seed).race_winner(64_000) == 31);
        let scores = NoisyCandidates::new(truths.clone(), seed).scores(&everyone, 0..2000);
        found_by_equal_shares +=
            u32::from(scores.iter().all(|score| score.value <= scores[31].value));
    }
    assert!(found_by_race >= 255, "{found_by_race}");
    assert!(
        found_by_race >= found_by_equal_shares + 30,
        "{found_by_equal_shares}"
    );
}

#[test]
fn a_race_of_any_size_keeps_to_its_budget_and_ends_with_the_incumbent_and_one_other() {
    for count in 2..70 {
        for budget in [0, 7, 1000, 123_457] {
            let mut noisy =
                NoisyCandidates::new((0..count).map(|index| f64::from(index) * 9.0).collect(), 1);
            let winner = noisy.race_winner(budget);
            let spent: u64 = noisy.trials.iter().sum();
            assert!(spent <= budget);
            if budget > 1000 {
                assert!(spent > budget / 100 * 99);
                assert_eq!(winner, count as usize - 1);
                let finalists = noisy
                    .trials
                    .iter()
                    .filter(|&&trials| trials >= noisy.trials[0]);
                assert_eq!(finalists.count(), 2);
            }
        }
    }
}

#[test]
fn the_incumbent_wins_a_tie_and_an_undefined_score_loses() {
    for (scores, winner) in [([-0.0, 0.0, 0.0], 0), ([f64::NAN, -5.0, f64::NAN], 1)] {
        let best = best_of(3, 100, 1, |field, _| {
            Ok(field
                .iter()
                .map(|&one| Estimate::exact(scores[one]))
                .collect())
        });
        assert_eq!(best.unwrap().0, winner);
    }
    assert_eq!(best_of(1, 100, 1, |_, _| unreachable!()).unwrap().0, 0);
    assert_eq!(best_of(5, 4, 1, |_, _| unreachable!()).unwrap().0, 0);
}

#[test]
fn a_race_has_fewer_rounds_rather_than_short_looks_and_pools_its_rounds() {
    for (shortest_look, trials) in [
        (1, [400, 100, 100, 200, 400]),
        (150, [300, 150, 150, 300, 300]),
        (999, [240; 5]),
    ] {
        let mut noisy = NoisyCandidates::new(vec![0.0, 1.0, 2.0, 3.0, 4.0], 1);
        let (winner, scores) = best_of(5, 1200, shortest_look, |field, trials| {
            Ok(noisy.scores(field, trials))
        })
        .unwrap();
        assert_eq!(noisy.trials, trials);
        assert!(winner == 4 && (scores[4].margin() - 2.0 / (trials[4] as f64).sqrt()).abs() < 1e-9);
    }
}

#[test]
fn a_round_looks_at_every_new_candidate_and_doubles_the_best_that_it_can_afford() {
    let mut race = Race {
        budget: 115,
        round_budget: 15,
        first_look: 10,
        last_look: 30,
    };
    let mut trials = [0; 5];
    let rounds = [
        ([0, 1, 2, 3], [10, 10, 10, 10, 0]),
        ([2, 1, 0, 4], [10, 20, 20, 10, 10]),
        ([0, 1, 2, 3], [20, 30, 20, 10, 10]),
        ([0, 1, 2, 3], [30, 30, 30, 10, 10]),
        ([0, 1, 2, 3], [30, 30, 30, 10, 10]),
    ];
    for (ranking, expected) in rounds {
        for look in race.plan_round(
            &ranking,
            |one| trials[one],
            |look| look.trials - trials[look.candidate],
        ) {
            trials[look.candidate] = look.trials;
        }
        assert_eq!(trials, expected);
    }
    assert_eq!(race.budget, 5);
}

fn continuous_gene_from(start: f64) -> Gene {
    Gene {
        start,
        least_std_dev: 0.0,
        scale: 1.0,
    }
}

/// Runs an evolution that maximises the function `height`. Each trial adds noise with a standard
/// deviation of 1.
fn evolve_on_noisy_function(
    genes: Vec<Gene>,
    budget: u64,
    seed: u64,
    height: impl Fn(&[f64]) -> f64,
) -> Evolution {
    let mut evolution = Evolution::new(genes, seed);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(!seed);
    let mut asked = 0;
    let spent = evolution.run(budget, |generation| {
        let mut scores = Vec::new();
        for candidate in generation.candidates {
            scores.push(
                height(candidate)
                    + draw_standard_normal(&mut random) / (generation.trials as f64).sqrt(),
            );
            asked += generation.trials;
        }
        Ok(scores)
    });
    assert!(spent.unwrap() == asked && asked <= budget);
    evolution
}

#[test]
fn an_evolution_climbs_a_noisy_hill_whose_sides_differ_in_steepness() {
    fn height(at: &[f64]) -> f64 {
        let top = [0.8, 0.1, 0.5, 1.0];
        let steepness = [30.0, 3.0, 1.0, 1.0];
        -(0..4)
            .map(|gene| steepness[gene] * (at[gene] - top[gene]).powi(2))
            .sum::<f64>()
    }
    for seed in 0..20 {
        let evolution =
            evolve_on_noisy_function(vec![continuous_gene_from(0.4); 4], 2_200_000, seed, height);
        assert_eq!(evolution.favourites.len(), 60);
        assert!(height(evolution.mean()) > -0.02, "{:?}", evolution.mean());
    }
}

#[test]
fn an_evolution_crosses_coarse_steps_and_finds_a_peak_at_a_small_scale() {
    fn height(at: &[f64]) -> f64 {
        at[0].round().min(1.0) - (1000.0 * (at[1] - 0.003)).abs()
    }
    for seed in 0..20 {
        let genes = vec![
            Gene {
                least_std_dev: 0.5,
                ..continuous_gene_from(0.0)
            },
            Gene {
                scale: 0.004,
                ..continuous_gene_from(0.002)
            },
        ];
        let evolution = evolve_on_noisy_function(genes, 1_000_000, seed, height);
        assert!(height(evolution.mean()) > 0.8, "{:?}", evolution.mean());
    }
}

#[test]
fn equal_scores_move_nothing_and_an_error_keeps_the_generations_so_far() {
    let mut evolution = Evolution::new(vec![continuous_gene_from(0.3)], 1);
    let result = evolution.run(1_000_000, |generation| match generation.number {
        0 => Ok(vec![0.25; generation.candidates.len()]),
        1 => Ok(vec![f64::NAN; generation.candidates.len()]),
        _ => Err(Error::input("stop")),
    });
    assert!(result.is_err());
    assert_eq!(evolution.means, [[0.3]; 3]);
}
