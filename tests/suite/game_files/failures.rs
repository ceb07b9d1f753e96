//! An error in play ends any job with a command that replays the first game that has it.

use evenodds::{Job, Result, Scenario};

use super::fair::printed_command;
use crate::sandbox::Sandbox;

/// It fails, rarely, when seat 1 dares.
const GAME: &str = r#""""Dare, and roll."""
from dataclasses import dataclass
from evenodds import ask, game, roll, rounds, rule

game(seats=3, strategies=["timid.toml", "rash.toml"])
sides = rule(700, "the sides of the die", low=1, high=1000000)

@dataclass
class Player:
    score: int = 0
    unlucky: bool = False

def play(players):
    for _ in rounds(1):
        for me in players:
            face = roll(sides=sides)
            print(me, "rolls", face)
            if ask(me, "dare"):
                me.score += 1
                me.unlucky = face == 1 and me is players[0]
                assert not (me.unlucky and STRICT), "seat 1 rolled a one"
    return max(players, key=lambda player: player.score)
"#;

fn risky() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("risky.py", GAME.replace("STRICT", "True"));
    sandbox.write("lenient.py", GAME.replace("STRICT", "False"));
    for (name, nerve) in [("timid", 0), ("rash", 1)] {
        let text = format!(
            "game = 'risky'\n[params]\nnerve = {nerve}\n[train]\nnerve = '0..1'\n\
             [decide]\ndare = 'nerve > 0.1{nerve}'"
        );
        sandbox.write(&format!("{name}.toml"), text);
    }
    sandbox
}

/// Asserts that `job` fails alike on any threads, and that its command replays the failure. Returns
/// that command.
#[track_caller]
fn replay_of_failure(sandbox: &Sandbox, job: &str) -> String {
    let failed = sandbox.run(&format!("{job} --threads 1"));
    assert_eq!((failed.status, &*failed.stdout), (Some(2), ""), "{job}");
    assert!(failed.stderr.contains("risky.py:21:"), "{}", failed.stderr);
    assert_eq!(
        sandbox.run(&format!("{job} --threads 5")).stderr,
        failed.stderr
    );

    let command = printed_command(&failed.stderr);
    let replay = sandbox.run(command);
    assert_eq!(replay.status, Some(2), "{job}\n{command}");
    assert!(replay.stdout.contains("rolls 1\n"), "{}", replay.stdout);
    assert!(
        replay.stderr.contains("seat 1 rolled a one"),
        "{}",
        replay.stderr
    );
    command.into()
}

#[test]
fn the_command_is_for_the_lowest_game_that_fails() {
    let sandbox = risky();
    for seed in 1..=3 {
        for table in ["rash*3", "rash,timid,rash --rotate"] {
            let flags = format!("--players {table} --seed {seed}");
            let command = replay_of_failure(&sandbox, &format!("run risky.py {flags}"));
            let first = sandbox.json(&format!("replay lenient.py {flags} --where unlucky"));
            let expected = format!("--game {} ", first["game_number"]);
            assert!(
                format!("{command} ").contains(&expected),
                "{command}, not {expected}"
            );
        }
    }
}

#[test]
fn the_command_has_the_rules_and_players_of_the_table_that_failed() {
    let sandbox = risky();
    for job in [
        "diff lenient.py risky.py --players rash*3",
        "diff risky.py --with timid.nerve=1",
        "sweep risky.py --vary timid.nerve=0,1 --vary sides=9..11",
        "run risky.py --across strategy=timid,rash --across players=2,4",
        "compare risky.py timid rash",
        "breakdown risky.py --by seat --players rash*3",
        "tune risky.py --vary timid.nerve=0,1 --set sides=9 --goal 'score > 0.5'",
        "train risky.py timid --set sides=9",
        "train risky.py rash --against timid --set sides=9",
        "run risky.py --adapt timid --set sides=9",
        "replay risky.py --game longest --players rash*3",
        "run risky.py --players rash*3 --shard 2/2 --out shards",
    ] {
        replay_of_failure(&sandbox, job);
    }
}

#[test]
fn the_library_gives_the_replay_with_its_error() -> Result<()> {
    let sandbox = risky();
    let scenario = Scenario::load(sandbox.path("risky.py"))?
        .players(["rash*3"])?
        .set("sides", 1)?;
    let error = Job::run(&scenario).execute().unwrap_err();
    assert!(error.message().starts_with("in game 0, "), "{error}");

    let replay = Job::replay(&scenario, 0).execute()?;
    assert!(!replay.is_complete());
    let error = replay.error_in_play().unwrap();
    assert!(error.message().contains("seat 1 rolled a one"), "{error}");
    Ok(())
}
