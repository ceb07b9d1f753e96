//! The documents of two commands about a single game: `replay` and `solve`.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::parts::{player_filter_phrase, start_document, to_json};
use crate::document::{Block, Column, Document, Kind, Lazy, MainTable, Section, Table};
use crate::error::Error;
use crate::experiment::{OneGame, Picked, Replay, Solved};
use crate::model::Story;
use crate::text::counted;

/// The JSON fields that a replay adds to those of every result.
#[derive(Serialize)]
struct ReplayFields<'a> {
    rounds: u32,
    /// The seats that won, counted from 1.
    winners: Vec<usize>,
    unfinished: bool,
    game_number: u64,
    set_up: Deal<'a>,
    /// The message of the error in play that ended the game, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct Deal<'a> {
    players: Vec<DealtPlayer<'a>>,
    #[serde(flatten)]
    board: &'a Json,
}

#[derive(Serialize)]
struct DealtPlayer<'a> {
    seat: usize,
    strategy: &'a str,
    #[serde(flatten)]
    dealt: Option<&'a Json>,
}

pub(crate) fn replay_document(
    Replay {
        game,
        summary,
        story,
        picked,
    }: Replay,
) -> Document {
    let story = Arc::new(story);
    let play = vec![
        Block::Drawing(event_lines(story.clone())),
        Block::Text(story.ending.clone()),
        Block::Data(events_table(story.clone())),
    ];
    let mut players = Vec::new();
    for (seat, strategy) in story.seats.iter().enumerate() {
        players.push(DealtPlayer {
            seat: seat + 1,
            strategy,
            dealt: story.dealt_players.get(seat),
        });
    }
    let fields = ReplayFields {
        rounds: story.rounds,
        winners: story.winners.iter().map(|seat| seat + 1).collect(),
        unfinished: story.is_unfinished,
        game_number: game.id.game,
        error: story.failure.as_ref().map(Error::message),
        set_up: Deal {
            players,
            board: &story.dealt_board,
        },
    };
    Document {
        subtitle: subtitle(&game),
        notes: picked.iter().map(how_picked_note).collect(),
        sections: vec![
            Section::new("Set-up", story.set_up.clone()),
            Section::new("Play", play),
        ],
        fields: to_json(&fields),
        main_table: MainTable::Field("events"),
        ..start_document("replay", &game.scenario, &summary)
    }
}

fn how_picked_note(
    Picked {
        which,
        filter,
        among,
        seat,
    }: &Picked,
) -> String {
    let games = if which == "first" {
        "game".into()
    } else {
        format!("of {}", counted(*among, "game"))
    };
    match player_filter_phrase(filter).as_str() {
        "" => format!("This is the {which} {games}."),
        such => format!(
            "This is the {which} {games} with a player{such}: see seat {}.",
            seat + 1
        ),
    }
}

/// A line for each event, with a heading before the first event of each round.
fn event_lines(story: Arc<Story>) -> Lazy<String> {
    // Each line is the index of an event, and whether the line is the heading before that event.
    let mut lines = Vec::new();
    for (index, event) in story.events.iter().enumerate() {
        if index == 0 || story.events[index - 1].round != event.round {
            lines.push((index, true));
        }
        lines.push((index, false));
    }
    Lazy::new(lines.len(), move |line| {
        match (&story.events[lines[line].0], lines[line].1) {
            (event, true) if event.round == 0 => "Start".into(),
            (event, true) => format!("Round {}", event.round),
            (event, false) => format!("  {}", story.sentence(event)),
        }
    })
}

fn events_table(story: Arc<Story>) -> Table {
    let start = [
        ("round", Kind::Integer),
        ("seat", Kind::Integer),
        ("event", Kind::Text),
    ];
    let columns = start
        .iter()
        .chain(story.details)
        .chain(&[("text", Kind::Text)]);
    let table = Table::new(
        "events",
        "",
        columns
            .map(|&(name, kind)| Column::of_kind(name, kind))
            .collect(),
    );
    let rows = Lazy::new(story.events.len(), move |index| {
        let event = &story.events[index];
        let start = [
            event.round.into(),
            event.seat_cell(),
            event.deed.kind.into(),
        ];
        start
            .into_iter()
            .chain(event.deed.details())
            .chain([story.sentence(event).into()])
            .collect()
    });
    Table {
        lazy_rows: Some(rows),
        ..table
    }
}

pub(crate) fn solve_document(
    Solved {
        game,
        summary,
        odds,
    }: Solved,
) -> Document {
    Document {
        subtitle: odds.subject.unwrap_or_else(|| subtitle(&game)),
        sections: odds.sections,
        fields: json!({"game_number": game.id.game}),
        ..start_document("solve", &game.scenario, &summary)
    }
}

fn subtitle(OneGame { scenario, id, .. }: &OneGame) -> String {
    format!(
        "{}; game {} of seed {}",
        scenario.summary(),
        id.game,
        id.seed
    )
}
