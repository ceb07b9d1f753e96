//! A game that would never end is stopped, with its line.

use std::time::{Duration, Instant};

use evenodds::{CancelToken, Job, Result, Scenario};

use super::errors::{marked_line, playing};
use super::play::{IMPORTS, game};

#[test]
fn an_endless_game_ends_at_its_line() {
    for (body, expected) in [
        (
            "while True:\n    ask(me, 'again')  # here",
            "1,000,000 decisions",
        ),
        (
            "while True:\n    print('x' + 'y', end='', sep='')  # here",
            "printed too much",
        ),
        ("roll(10**15)  # here", "steps"),
        (
            "deck = Deck([1])\nwhile True:\n    deck.add(1)  # here",
            "memory",
        ),
    ] {
        let code = playing(body);
        let line = "run g.py --threads 1";
        game(&code).refuses(line, &[&marked_line(&code), expected, "--game 0"]);
    }
}

#[test]
fn each_game_has_the_whole_limit_to_itself() {
    let sandbox = game(&playing(
        "for _ in range(1_000_000):\n    me.score += ask(me, 'again')",
    ));
    let score = &sandbox.json("run g.py --games 3 --threads 1")["metrics"]["score.seat1"]["value"];
    assert!(
        (score.as_f64().unwrap() - 500_000.0).abs() < 1_500.0,
        "{score}"
    );
}

#[test]
fn a_cancel_stops_slow_games_at_once() -> Result<()> {
    let slow = "for _ in range(100_000_000):\n    me.score += roll()";
    let scenario =
        Scenario::from_memory("g.py", [("g.py", format!("{IMPORTS}{}", playing(slow)))])?;
    let token = CancelToken::new();
    let job = Job::run(&scenario.games(100_000)?).cancel_with(&token);
    let playing = std::thread::spawn(move || job.execute()?.metric("score"));
    std::thread::sleep(Duration::from_millis(500));
    let cancelled = Instant::now();
    token.cancel();
    assert!(
        playing.join().unwrap()?.value.is_nan(),
        "no batch of games was finished"
    );
    assert!(cancelled.elapsed() < Duration::from_secs(10));
    Ok(())
}
