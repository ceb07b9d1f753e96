//! Turns a playthrough that a person watches or plays into the JSON and the chart that the web page
//! draws.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::command_line::CommandLine;
use super::parts::{start_document, to_json};
use crate::document::{Axis, Block, Chart, Document, Plot, Section, Series};
use crate::experiment::{FollowedPlaythrough, WinChances};
use crate::model::{
    DecisionPoint, Fields, OfferedOption, PlaythroughStep, StopReason, Story, StoryEvent,
};
use crate::script::Vocabulary;
use crate::stats::Summary;

/// The JSON of a playthrough for the web page. It holds only what every player could see, so it
/// leaves out the game's set-up, which includes hidden information.
#[derive(Serialize)]
struct ShownGame<'a> {
    game: u64,
    seats: &'a [String],
    events: Vec<ShownEvent>,
    steps: &'a [PlaythroughStep],
    ending: Option<&'a str>,
    winners: &'a [usize],
    is_cut_short: bool,
    picked_among: Option<u64>,
    asked: Option<ShownDecision<'a>>,
    command: String,
}

#[derive(Serialize)]
struct ShownEvent {
    round: u32,
    seat: Option<usize>,
    kind: &'static str,
    text: String,
    details: Fields<Json>,
}

#[derive(Serialize)]
struct ShownDecision<'a> {
    decision: &'a str,
    meaning: &'a str,
    seat: usize,
    options: Vec<ShownOption<'a>>,
}

#[derive(Serialize)]
struct ShownOption<'a> {
    name: &'a str,
    features: Fields<f64>,
    details: &'a Json,
}

pub(crate) fn playthrough_json(
    FollowedPlaythrough {
        game,
        played,
        picked_among,
        ..
    }: &FollowedPlaythrough,
) -> Json {
    let story = &played.story;
    let (ending, asked) = match &played.stop {
        StopReason::Over => (Some(story.ending.as_str()), None),
        StopReason::Cut => (
            Some("The game goes on, but it is too long to show further."),
            None,
        ),
        StopReason::Asked { point, options } => (
            None,
            Some(shown_decision(
                &game.scenario.schema().vocabulary,
                point,
                options,
            )),
        ),
    };
    to_json(&ShownGame {
        game: game.id.game,
        seats: &story.seats,
        events: story
            .events
            .iter()
            .map(|event| shown_event(story, event))
            .collect(),
        steps: &played.steps,
        ending,
        winners: &story.winners,
        is_cut_short: matches!(played.stop, StopReason::Cut) || story.is_unfinished,
        picked_among: *picked_among,
        asked,
        command: CommandLine::replay(&game.scenario, game.id.game).to_string(),
    })
}

fn shown_event(story: &Story, event: &StoryEvent) -> ShownEvent {
    let details = story
        .details
        .iter()
        .map(|(name, _)| *name)
        .zip(event.deed.values());
    ShownEvent {
        round: event.round,
        seat: event.seat,
        kind: event.deed.kind,
        text: story.sentence(event),
        details: details.filter(|(_, value)| !value.is_null()).collect(),
    }
}

fn shown_decision<'a>(
    vocabulary: &'a Vocabulary,
    point: &DecisionPoint,
    offered: &'a [OfferedOption],
) -> ShownDecision<'a> {
    let kind = &vocabulary.decisions[point.decision];
    let mut options = Vec::new();
    for OfferedOption {
        name,
        features,
        details,
        ..
    } in offered
    {
        let features = features
            .iter()
            .map(|&(feature, value)| (&vocabulary.features[feature].name, value));
        options.push(ShownOption {
            name,
            features: features.collect(),
            details,
        });
    }
    ShownDecision {
        decision: &kind.name,
        meaning: &kind.meaning,
        seat: point.seat,
        options,
    }
}

/// A chart of each seat's chance to win, step by step.
pub(crate) fn chances_document(followed: &FollowedPlaythrough, chances: &[WinChances]) -> Document {
    let story = &followed.played.story;
    let mut series = Vec::new();
    for seat in 0..story.seats.len() {
        series.push(Series::new(
            story.player_name(seat),
            chances.iter().map(|chances| chances.by_seat[seat]),
        ));
    }
    let plot = Plot::Lines {
        x: chances.iter().map(|chances| chances.step as f64).collect(),
        series,
    };
    let chart = Chart::new(
        "chances",
        "Who is likely to win?",
        Axis::plain("step"),
        Axis::rate("chance to win"),
        plot,
    );
    Document {
        sections: vec![Section::new("", vec![Block::Chart(chart)])],
        fields: json!({"chances": chances}),
        ..start_document("replay", &followed.game.scenario, &Summary::default())
    }
}
