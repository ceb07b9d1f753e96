//! A replay, and a solver's results.

use serde_json::json;

use super::parts::headed;
use crate::document::{Block, Cell, Column, Document, MainTable, Section, Table};
use crate::experiment::{OneGame, Replay, Solved};
use crate::model::StoryEvent;

pub(crate) fn replay_document(Replay { game, summary, story }: Replay) -> Document {
    let mut lines = Vec::new();
    for events in story.events.chunk_by(|a, b| a.round == b.round) {
        lines.push(if events[0].round == 0 { "Start".into() } else { format!("Round {}", events[0].round) });
        lines.extend(events.iter().map(|event| format!("  {}", event.text)));
    }
    let names = ["round", "seat", "event"].iter().chain(story.details).chain(&["text"]);
    let row = |StoryEvent { round, seat, kind, details, text }: StoryEvent| {
        let detail = |name| details.iter().find(|(own, _)| own == name).map_or(Cell::Empty, |(_, cell)| cell.clone());
        let start = [round.into(), (seat + 1).into(), kind.into()];
        start.into_iter().chain(story.details.iter().map(detail)).chain([text.into()]).collect()
    };
    let events = Table::new("events", "", names.map(|name| Column::named(name)).collect());
    let events = events.with_rows(story.events.into_iter().map(row));
    let play = vec![Block::Drawing(lines), Block::Text(story.ending), Block::Data(events)];
    let winners: Vec<usize> = story.winners.iter().map(|seat| seat + 1).collect();
    Document {
        subtitle: subtitle(&game),
        sections: vec![Section::new("Set-up", story.set_up), Section::new("Play", play)],
        fields: json!({"rounds": story.rounds, "winners": winners, "unfinished": story.is_unfinished, "game_number": game.id.game}),
        main_table: MainTable::Field("events"),
        ..headed("replay", &game.scenario, &summary)
    }
}

pub(crate) fn solve_document(Solved { game, summary, odds }: Solved) -> Document {
    Document {
        subtitle: odds.subject.unwrap_or_else(|| subtitle(&game)),
        sections: odds.sections,
        fields: json!({"game_number": game.id.game}),
        ..headed("solve", &game.scenario, &summary)
    }
}

fn subtitle(OneGame { scenario, id, .. }: &OneGame) -> String {
    format!("{}; game {} of seed {}", scenario.summary(), id.game, id.seed)
}
