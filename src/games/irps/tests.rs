use super::cards::ACE;
use super::odds::Odds;
use super::rules::{Favour, Rules};
use super::schema::SCHEMA;
use super::state::IrpsState;
use super::tables::Tables;
use crate::games::prelude::*;

fn rules() -> Rules {
    Rules::new(&SCHEMA.usual_rules(), 4, &mut Vec::new()).unwrap()
}

/// The share of all throws of `dice` that reach `total`, counted one by one.
fn counted(dice: u32, total: usize) -> f64 {
    let sum = |throw: usize| {
        (0..dice)
            .map(|die| 1 + throw / 6_usize.pow(die) % 6)
            .sum::<usize>()
    };
    (0..6_usize.pow(dice))
        .filter(|&throw| sum(throw) >= total)
        .count() as f64
        / 6_f64.powi(dice as i32)
}

#[test]
fn each_total_is_reached_by_its_share_of_the_draws() {
    for flair in [0.0, 0.25] {
        let odds = Odds::new(
            &rules(),
            Favour {
                attribute: 0.0,
                flair,
            },
        );
        for (dice, total) in (0..=4).flat_map(|dice| (0..=31).map(move |total| (dice, total))) {
            let chance = (1.0 - flair) * counted(dice, total) + flair * counted(dice + 1, total);
            let edge = chance * 2_f64.powi(32);
            assert!(
                chance == 0.0 || odds.total(dice as usize, (edge - 1.5) as u32) >= total,
                "{dice} dice, {total}"
            );
            assert!(
                chance == 1.0 || odds.total(dice as usize, (edge + 0.5) as u32) < total,
                "{dice} dice, {total}"
            );
        }
    }
}

#[test]
fn a_play_out_is_the_same_whatever_dice_were_to_come() {
    let (tables, id) = (Tables::new(rules()), |seed| GameId {
        seed,
        deal: 0,
        game: 0,
    });
    let rest = |mut game: IrpsState<'_>| {
        let mut events = Vec::new();
        while game.decision_point().is_some() {
            game.apply(game.default_option(), &mut |event| events.push(event));
        }
        format!("{events:?}")
    };
    let mut game = IrpsState::new(&tables, id(1));
    for _ in 0..30 {
        let mut other = game.clone();
        other.dice = id(2).luck(Purpose::Play);
        assert_ne!(rest(game.clone()), rest(other.clone()));
        assert_eq!(
            rest(game.determinize(id(3))),
            rest(other.determinize(id(3)))
        );
        game.apply(game.default_option(), &mut |_| {});
    }
}

/// The bound that docs/strategies.md gives.
#[test]
fn rounded_turns_left_stays_close_to_the_exact_value() {
    let (mut stream, mut rounded_rules) = (GameId::default().luck(Purpose::Story).stream(), 0);
    for seed in 0..1500 {
        let (mut rules, mut one_of) = (rules(), |values: &[u8]| values[stream.below(values.len())]);
        (rules.base_dice, rules.retry_dice) =
            (one_of(&[0, 1, 2, 2, 3, 6, 12]), one_of(&[0, 1, 1, 2, 3, 8]));
        let offset = one_of(&[0, 1, 3, 5, 5, 9, 14]);
        rules.difficulty = std::array::from_fn(|rank| rank as u8 + 1 + offset);
        (rules.difficulty[ACE], rules.auto_advance) =
            (one_of(&[3, 12, 24, 35]), one_of(&[0, 1, 2, 3, 3, 7]));
        [
            rules.forbid_blocked_leap,
            rules.sideways_retry,
            rules.ace_sideways,
        ] = [(); 3].map(|()| one_of(&[0, 1]) == 1);
        rules.favour[0].attribute = f64::from(one_of(&[0, 0, 3, 10])) / 10.0;
        let tables = Tables::new(rules);
        rounded_rules += usize::from(tables.rounded_solver(0).is_some());
        for deal in 0..50 {
            let game = IrpsState::new(
                &tables,
                GameId {
                    seed,
                    deal,
                    game: deal,
                },
            );
            let [exact, seen] = [game.solve(0), *game.turns_left(0)]
                .map(|solution| solution.rows.concat().concat());
            // A sidestep that is not offered has no value.
            for (exact, seen) in exact
                .into_iter()
                .zip(seen)
                .filter(|(exact, _)| exact.is_finite())
            {
                assert!(
                    (seen - exact).abs() < 0.05,
                    "{seen}, not {exact}, in deal {deal} of {:?}",
                    tables.rules
                );
            }
        }
    }
    assert!((750..1400).contains(&rounded_rules), "{rounded_rules}");
}
