//! A game that a person watches or plays, as a page draws it.

use serde_json::{Value as Json, json};

use super::command_line::CommandLine;
use super::parts::headed;
use crate::document::{Axis, Block, Chart, Document, Plot, Section, Series};
use crate::experiment::{Chances, Followed};
use crate::model::{OfferedOption, Step, Stop, StoryEvent};
use crate::script::{DecisionKind, Vocabulary};
use crate::stats::Summary;

/// It holds only what every player could see. The story's set-up, which shows more, stays out.
pub(crate) fn playthrough_json(Followed { game, played, picked_among, .. }: &Followed) -> Json {
    let story = &played.story;
    let event = |event: &StoryEvent| {
        let details = story.details.iter().map(|(name, _)| *name).zip(event.deed.values());
        let details: Json = details.filter(|(_, value)| !value.is_null()).collect();
        json!({"round": event.round, "seat": event.seat, "kind": event.deed.kind, "text": story.sentence(event), "details": details})
    };
    let step =
        |Step { decisions, events, scene }: &Step| json!({"decisions": decisions, "events": events, "scene": scene});
    let (ending, asked) = match &played.stop {
        Stop::Over => (Some(story.ending.as_str()), Json::Null),
        Stop::Cut => (Some("The game goes on, but it is too long to show further."), Json::Null),
        Stop::Asked { point, options } => {
            let vocabulary = &game.scenario.schema().vocabulary;
            let kind = &vocabulary.decisions[point.decision];
            let options: Json = options.iter().map(|option| option_json(vocabulary, kind, option)).collect();
            (None, json!({"decision": kind.name, "meaning": kind.meaning, "seat": point.seat, "options": options}))
        }
    };
    json!({
        "game": game.id.game,
        "seats": story.seats,
        "events": Json::from_iter(story.events.iter().map(event)),
        "steps": Json::from_iter(played.steps.iter().map(step)),
        "ending": ending,
        "winners": story.winners,
        "is_cut_short": matches!(played.stop, Stop::Cut) || story.is_unfinished,
        "picked_among": picked_among,
        "asked": asked,
        "command": CommandLine::replay(&game.scenario, game.id.game).to_string(),
    })
}

fn option_json(
    vocabulary: &Vocabulary,
    kind: &DecisionKind,
    OfferedOption { index, features, details }: &OfferedOption,
) -> Json {
    let features: Json =
        features.iter().map(|(feature, value)| (&vocabulary.features[*feature].name, *value)).collect();
    json!({"name": kind.options[*index], "features": features, "details": details})
}

pub(crate) fn chances_document(followed: &Followed, chances: &[Chances]) -> Document {
    let story = &followed.played.story;
    let series = |seat: usize| Series::new(story.who(seat), chances.iter().map(|chances| chances.by_seat[seat]));
    let x = chances.iter().map(|chances| chances.step as f64).collect();
    let plot = Plot::Lines { x, series: (0..story.seats.len()).map(series).collect() };
    let chart = Chart::new("chances", "Who is likely to win?", Axis::plain("step"), Axis::rate("chance to win"), plot);
    let by_step = chances.iter().map(|Chances { step, by_seat }| json!({"step": step, "by_seat": by_seat}));
    Document {
        sections: vec![Section::new("", vec![Block::Chart(chart)])],
        fields: json!({"chances": Json::from_iter(by_step)}),
        ..headed("replay", &followed.game.scenario, &Summary::default())
    }
}
