//! A game that a person watches or plays, as a page draws it.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::command_line::CommandLine;
use super::parts::headed;
use crate::document::{Axis, Block, Chart, Document, Plot, Section, Series};
use crate::experiment::{Chances, Followed};
use crate::model::{DecisionPoint, Fields, OfferedOption, Stop, Story, StoryEvent};
use crate::script::Vocabulary;
use crate::stats::Summary;

#[derive(Serialize)]
struct ShownEvent {
    round: u32,
    seat: usize,
    kind: &'static str,
    text: String,
    details: Fields<Json>,
}

/// It holds only what every player could see. The story's set-up shows more, so it is left out.
pub(crate) fn playthrough_json(Followed { game, played, picked_among, .. }: &Followed) -> Json {
    let story = &played.story;
    let mut ending = None;
    let mut asked = None;
    match &played.stop {
        Stop::Over => ending = Some(story.ending.as_str()),
        Stop::Cut => ending = Some("The game goes on, but it is too long to show further."),
        Stop::Asked { point, options } => {
            asked = Some(decision_json(&game.scenario.schema().vocabulary, point, options))
        }
    }
    json!({
        "game": game.id.game,
        "seats": story.seats,
        "events": Vec::from_iter(story.events.iter().map(|event| shown_event(story, event))),
        "steps": played.steps,
        "ending": ending,
        "winners": story.winners,
        "is_cut_short": matches!(played.stop, Stop::Cut) || story.is_unfinished,
        "picked_among": picked_among,
        "asked": asked,
        "command": CommandLine::replay(&game.scenario, game.id.game).to_string(),
    })
}

fn shown_event(story: &Story, event: &StoryEvent) -> ShownEvent {
    let details = story.details.iter().map(|(name, _)| *name).zip(event.deed.values());
    ShownEvent {
        round: event.round,
        seat: event.seat,
        kind: event.deed.kind,
        text: story.sentence(event),
        details: details.filter(|(_, value)| !value.is_null()).collect(),
    }
}

fn decision_json(vocabulary: &Vocabulary, point: &DecisionPoint, offered: &[OfferedOption]) -> Json {
    let kind = &vocabulary.decisions[point.decision];
    let mut options = Vec::new();
    for OfferedOption { index, features, details } in offered {
        let features = features.iter().map(|&(feature, value)| (&vocabulary.features[feature].name, value));
        options
            .push(json!({"name": kind.options[*index], "features": Fields::from_iter(features), "details": details}));
    }
    json!({"decision": kind.name, "meaning": kind.meaning, "seat": point.seat, "options": options})
}

/// A chart of each seat's chance to win, step by step.
pub(crate) fn chances_document(followed: &Followed, chances: &[Chances]) -> Document {
    let story = &followed.played.story;
    let mut series = Vec::new();
    for seat in 0..story.seats.len() {
        series.push(Series::new(story.who(seat), chances.iter().map(|chances| chances.by_seat[seat])));
    }
    let plot = Plot::Lines { x: chances.iter().map(|chances| chances.step as f64).collect(), series };
    let chart = Chart::new("chances", "Who is likely to win?", Axis::plain("step"), Axis::rate("chance to win"), plot);
    Document {
        sections: vec![Section::new("", vec![Block::Chart(chart)])],
        fields: json!({"chances": chances}),
        ..headed("replay", &followed.game.scenario, &Summary::default())
    }
}
