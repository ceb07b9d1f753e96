//! Follows one game of a game file step by step, for a person who watches it or takes a seat in it.

use serde_json::{Value as Json, json};

use super::features::{Reading, features_in};
use super::outline::Outline;
use super::question::Question;
use crate::engine::{MOST_DECISIONS, json_patch, luck_after_takeover};
use crate::error::Result;
use crate::model::{
    Observation, OfferedOption, Playthrough, PlaythroughStep, StopReason, Story, Takeover,
};
use crate::random::{GameId, Purpose};
use crate::script::YES_NO;
use crate::text::strings;

pub(super) struct Follower<'a> {
    outline: &'a Outline,
    id: GameId,
    takeover: Option<Takeover>,
    /// The features that the person is not shown, because reading them fails.
    unreadable: Vec<usize>,
    /// How many of the takeover's choices have been made.
    choices_used: usize,
    options: Vec<usize>,
    /// Each of these has the whole scene.
    steps: Vec<PlaythroughStep>,
    /// Why the game was stopped before its end, if it was.
    pub stop: Option<StopReason>,
    /// A feature that failed while it was read for the person, and not for a strategy.
    pub failed_feature: Option<usize>,
}

/// Who settles a decision of a game that is followed.
pub(super) enum Turn {
    Strategy,
    Person(usize),
    /// The playthrough goes no further.
    Stop,
}

impl<'a> Follower<'a> {
    pub fn new(
        outline: &'a Outline,
        id: GameId,
        takeover: Option<Takeover>,
        unreadable: Vec<usize>,
    ) -> Self {
        Self {
            outline,
            id,
            takeover,
            unreadable,
            choices_used: 0,
            options: Vec::new(),
            steps: Vec::new(),
            stop: None,
            failed_feature: None,
        }
    }

    /// Notes what can be seen once the story has so many `events`. With no new event to tell, the
    /// last step is brought up to date instead.
    pub fn add_step(&mut self, events: usize, players: Json) {
        self.steps.pop_if(|last| last.events == events);
        self.steps.push(PlaythroughStep {
            decisions: self.options.len(),
            events,
            scene: json!({"players": players, "board": null}),
        });
    }

    pub fn turn(&mut self, question: &Question<'_, '_, '_>) -> Result<Turn> {
        if self.options.len() == MOST_DECISIONS {
            self.stop = Some(StopReason::Cut);
            return Ok(Turn::Stop);
        }
        let point = &question.point;
        let is_asked = |own: &&Takeover| self.options.len() >= own.after && point.seat == own.seat;
        let Some(takeover) = self.takeover.as_ref().filter(is_asked) else {
            return Ok(Turn::Strategy);
        };
        self.choices_used += 1;
        match takeover.choices.get(self.choices_used - 1) {
            Some(Some(name)) => {
                let kind = &self.outline.vocabulary.decisions[point.decision];
                kind.find_label(&self.labels(question), name)
                    .map(Turn::Person)
            }
            None if !takeover.has_left => {
                self.stop = Some(StopReason::Asked {
                    point: point.clone(),
                    options: self.offered_options(question),
                });
                self.failed_feature = question.failed_feature();
                Ok(Turn::Stop)
            }
            _ => Ok(Turn::Strategy),
        }
    }

    pub fn note_taken(&mut self, option: usize) {
        self.options.push(option);
    }

    /// If the last decision was the first since the person took a seat: the key of the random
    /// numbers from then on, so that having watched the game gives no advantage.
    pub fn new_luck(&self) -> Option<u64> {
        let takeover = self.takeover.as_ref()?;
        let luck = luck_after_takeover(self.id, takeover).luck(Purpose::Play);
        (takeover.after == self.options.len() - 1).then_some(luck.key())
    }

    fn labels(&self, question: &Question<'_, '_, '_>) -> Vec<String> {
        let kind = &self.outline.vocabulary.decisions[question.point.decision];
        if kind.is_yes_no() {
            strings(YES_NO)
        } else {
            kind.labels(&question.offers.names)
        }
    }

    fn offered_options(&self, question: &Question<'_, '_, '_>) -> Vec<OfferedOption> {
        // A reading that has two names, as `NAME` and `my_NAME`, is shown under the first.
        let readings = &self.outline.readings;
        let mut seen = Vec::new();
        let mut features = Vec::new();
        for feature in features_in(&self.outline.vocabulary, question.point.decision) {
            let is_name = matches!(readings[feature], Reading::Name(_));
            let is_repeat = is_name || seen.contains(&&readings[feature]);
            if !is_repeat && !self.unreadable.contains(&feature) {
                features.push(feature);
            }
            seen.push(&readings[feature]);
        }
        let mut options = Vec::new();
        for (index, name) in self.labels(question).into_iter().enumerate() {
            let values = features
                .iter()
                .map(|&feature| (feature, question.feature(feature, index)));
            let description = question.offers.descriptions.get(index).unwrap_or(&name);
            options.push(OfferedOption {
                index,
                features: values.collect(),
                details: json!({"description": description}),
                name,
            });
        }
        options
    }

    pub fn into_playthrough(self, story: Story) -> Playthrough {
        let mut steps = self.steps;
        for index in (1..steps.len()).rev() {
            steps[index].scene = json_patch(&steps[index - 1].scene, &steps[index].scene);
        }
        Playthrough {
            id: self.id,
            takeover: self.takeover,
            story,
            options: self.options,
            steps,
            stop: self.stop.unwrap_or(StopReason::Over),
        }
    }
}
