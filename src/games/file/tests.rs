//! What a person sees who watches a game file's game, or takes a seat in it.

use serde_json::json;

use crate::error::{Result, Source};
use crate::games::REGISTRY;
use crate::model::{CancelToken, Playthrough, StopReason, Takeover};
use crate::random::GameId;
use crate::scenario::{Loader, Scenario};
use crate::vector::Engine;

const GAME: &str = "
from dataclasses import dataclass, field
from evenodds import choose, roll, rounds

@dataclass
class Card:
    _rank: int = 5

@dataclass
class Player:
    score: int = 0
    laid: Card = field(default_factory=Card)
    _hand: list[int] = field(default_factory=list)

    @property
    def ratio(self):
        return 1 / self.score

def play(players):
    for seat, me in enumerate(players):
        me._hand = [10 + seat, 20 + seat]
        print('you hold', me._hand, file=me)
    for _ in rounds(2):
        for me in players:
            me.score += choose(me, 'bid', me._hand)
            face = roll(sides=1_000_000)
            print(me, 'rolls', face)
    return players[0]
";

fn follow(takeover: Option<Takeover>) -> Result<Playthrough> {
    let loader = Loader::in_memory(&REGISTRY, [Source::new("g.py", GAME)]);
    let table = Scenario::load("g.py", loader)?.resolve()?.table;
    let simulation = table.game.prepare(&table, 0, Engine::Auto)?;
    simulation.follow(GameId::default(), takeover, &CancelToken::new())
}

fn second_seat(choices: &[&str]) -> Option<Takeover> {
    Some(Takeover {
        seat: 1,
        after: 1,
        luck: 5,
        choices: choices.iter().map(|&name| Some(name.into())).collect(),
        has_left: false,
    })
}

fn sentences(played: &Playthrough) -> Vec<String> {
    let story = &played.story;
    story
        .events
        .iter()
        .map(|event| story.sentence(event))
        .collect()
}

#[test]
fn an_onlooker_sees_every_choice_and_nothing_private() -> Result<()> {
    let played = follow(None)?;
    assert!(matches!(played.stop, StopReason::Over));
    let told = sentences(&played).join("\n");
    assert_eq!(told.matches("decides bid").count(), 4, "{told}");
    assert!(!told.contains("you hold"), "{told}");
    assert_eq!(
        played.steps[0].scene["players"],
        json!([{"score": 0, "laid": "partly private"}, {"score": 0, "laid": "partly private"}])
    );
    let decisions = Vec::from_iter(played.steps.iter().map(|step| step.decisions));
    assert_eq!(decisions, [0, 1, 2, 3, 4]);
    Ok(())
}

#[test]
fn a_person_sees_their_own_secrets_and_no_other_choice() -> Result<()> {
    let played = follow(second_seat(&[]))?;
    let told = sentences(&played);
    assert_eq!(told[0], "seat 2 (you) alone sees: you hold [11, 21]");
    assert!(
        told.len() == 2 && told[1].starts_with("seat 1 rolls"),
        "{told:?}"
    );
    assert_eq!(
        played.steps[0].scene["players"],
        json!([
            {"score": 0, "laid": "partly private"},
            {"score": 0, "laid": "partly private", "_hand": "[11, 21]"},
        ])
    );

    // `ratio` divides by zero here, so it is left out.
    let StopReason::Asked { options, .. } = &played.stop else {
        panic!("the person is not asked");
    };
    let values = Vec::from_iter(options[1].features.iter().map(|&(_, value)| value));
    assert_eq!((options[1].name.as_str(), values), ("#2", vec![21.0, 0.0]));
    Ok(())
}

#[test]
fn a_person_plays_on_with_new_dice() -> Result<()> {
    let watched = sentences(&follow(None)?);
    let played = follow(second_seat(&["#2", "#1"]))?;
    let told = sentences(&played);
    assert!(
        told.contains(&"seat 2 (you) ends with score 32".into()),
        "{told:?}"
    );
    let rolls = told.iter().filter(|line| line.contains("rolls"));
    let is_as_watched = Vec::from_iter(rolls.map(|line| watched.contains(line)));
    assert_eq!(is_as_watched, [true, false, false, false]);
    assert!(follow(second_seat(&["#3"])).is_err());
    Ok(())
}
