use super::odds::{Odds, pools};
use super::play::Game;
use super::rules::{Favour, Rules};
use super::tables::Tables;
use crate::games::referee::Play;
use crate::random::{GameId, Purpose, Stream};

const NO_FAVOUR: Favour = Favour { attribute: 0.0, flair: 0.0 };

fn rules() -> Rules {
    Rules {
        players: 4,
        max_rounds: 100,
        difficulty: [6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 24],
        pips_to_pass: [0; 13],
        base_dice: 2,
        retry_dice: 1,
        ace: 12,
        leaps: true,
        sideways: true,
        duels: true,
        auto_advance: 3,
        forbid_blocked_leap: false,
        sideways_retry: true,
        ace_sideways: true,
        sides: 4,
        whole_side_must_finish: false,
        finish_round: false,
        favour: vec![NO_FAVOUR; 4],
        board: None,
        characters: vec![None; 4],
        labels: None,
    }
}

/// The share of all throws of `dice` that reach `total`, counted one by one.
fn counted(dice: u32, total: usize) -> f64 {
    let sum = |throw: usize| (0..dice).map(|die| 1 + throw / 6_usize.pow(die) % 6).sum::<usize>();
    (0..6_usize.pow(dice)).filter(|&throw| sum(throw) >= total).count() as f64 / 6_f64.powi(dice as i32)
}

#[test]
fn each_total_is_reached_by_its_share_of_the_draws() {
    for flair in [0.0, 0.25] {
        let odds = Odds::new(&rules(), Favour { flair, ..NO_FAVOUR });
        for (dice, total) in (0..=4).flat_map(|dice| (0..=31).map(move |total| (dice, total))) {
            let chance = (1.0 - flair) * counted(dice, total) + flair * counted(dice + 1, total);
            let edge = chance * 2_f64.powi(32);
            assert!(chance == 0.0 || odds.total(dice as usize, (edge - 1.5) as u32) >= total, "{dice} dice, {total}");
            assert!(chance == 1.0 || odds.total(dice as usize, (edge + 0.5) as u32) < total, "{dice} dice, {total}");
        }
    }
}

#[test]
fn two_throws_of_three_dice_tie_as_published() {
    let ties: f64 = pools(vec![1.0]).nth(3).unwrap().iter().map(|chance| chance * chance).sum();
    assert!((ties - 4332.0 / 46656.0).abs() < 1e-15);
}

#[test]
fn a_play_out_is_the_same_whatever_dice_were_to_come() {
    let (tables, id) = (Tables::new(rules()), |seed| GameId { seed, deal: 0, game: 0 });
    let rest = |mut game: Game<'_>| {
        let mut events = Vec::new();
        while game.question().is_some() {
            game.answer(game.default_option(), &mut |event| events.push(event));
        }
        format!("{events:?}")
    };
    let mut game = Game::new(&tables, id(1));
    for _ in 0..30 {
        let mut other = game.clone();
        other.dice = Stream::new(id(2), Purpose::Play);
        assert_ne!(rest(game.clone()), rest(other.clone()));
        assert_eq!(rest(game.imagine(id(3))), rest(other.imagine(id(3))));
        game.answer(game.default_option(), &mut |_| {});
    }
}
