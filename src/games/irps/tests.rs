use super::odds::Odds;
use super::rules::{Favour, Rules};
use super::schema::SCHEMA;
use super::state::IrpsState;
use super::tables::Tables;
use crate::games::prelude::*;

fn rules() -> Rules {
    Rules::new(&RuleValues::new(&SCHEMA), 4, &mut Vec::new()).unwrap()
}

/// The share of all throws of `dice` that reach `total`, counted one by one.
fn counted(dice: u32, total: usize) -> f64 {
    let sum = |throw: usize| (0..dice).map(|die| 1 + throw / 6_usize.pow(die) % 6).sum::<usize>();
    (0..6_usize.pow(dice)).filter(|&throw| sum(throw) >= total).count() as f64 / 6_f64.powi(dice as i32)
}

#[test]
fn each_total_is_reached_by_its_share_of_the_draws() {
    for flair in [0.0, 0.25] {
        let odds = Odds::new(&rules(), Favour { attribute: 0.0, flair });
        for (dice, total) in (0..=4).flat_map(|dice| (0..=31).map(move |total| (dice, total))) {
            let chance = (1.0 - flair) * counted(dice, total) + flair * counted(dice + 1, total);
            let edge = chance * 2_f64.powi(32);
            assert!(chance == 0.0 || odds.total(dice as usize, (edge - 1.5) as u32) >= total, "{dice} dice, {total}");
            assert!(chance == 1.0 || odds.total(dice as usize, (edge + 0.5) as u32) < total, "{dice} dice, {total}");
        }
    }
}

#[test]
fn a_play_out_is_the_same_whatever_dice_were_to_come() {
    let (tables, id) = (Tables::new(rules()), |seed| GameId { seed, deal: 0, game: 0 });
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
        other.dice = Stream::new(id(2), Purpose::Play);
        assert_ne!(rest(game.clone()), rest(other.clone()));
        assert_eq!(rest(game.determinize(id(3))), rest(other.determinize(id(3))));
        game.apply(game.default_option(), &mut |_| {});
    }
}
