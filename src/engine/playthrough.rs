//! Plays one game step by step on the reference engine, and simulates the rest of it from any point
//! to estimate the chances to win.

use std::ops::Range;

use fearless_simd::Level;
use serde_json::{Value as Json, json};

use super::referee::Referee;
use crate::error::Result;
use crate::model::{
    BranchPoint, CancelToken, DecisionPoint, Game, Observation, OfferedOption, Playthrough,
};
use crate::model::{
    PlaythroughStep, ROUNDS, RowSchema, State, StopReason, Story, Takeover, UNFINISHED, members,
};
use crate::random::GameId;
use crate::script::{NameScope, Vocabulary};
use crate::stats::Rows;

/// A playthrough stops after this many decisions. That is several times a long game of eight
/// players, and each decision costs some kilobytes on its way to the page.
pub(crate) const MOST_DECISIONS: usize = 10_000;
/// Stands in for the moment (a decision's position in the game) when the random numbers are derived
/// for simulating the rest of a playthrough. Every position and option that is compared thus gets
/// the same random numbers. No real decision has this value.
const PLAYOUT_SEED_MOMENT: u32 = u32::MAX;

/// Borrows the parts of a `Simulator` that are needed to replay one game or to step through it.
pub(super) struct Narrator<'a, G: Game> {
    pub game: &'a G,
    pub referee: &'a Referee<G>,
    pub row_schema: &'a RowSchema,
}

impl<G: Game> Narrator<'_, G> {
    /// Describes a game for people, as a `Story`, from the `events` that led from the set-up to
    /// `state`. If a person plays, `person` is their seat, which is then called "you".
    pub fn story(
        &self,
        id: GameId,
        state: &G::State<'_>,
        events: &[G::Event],
        person: Option<usize>,
    ) -> Story {
        let mut rows = Rows::default();
        rows.resize(self.row_schema.width(), 1);
        G::write_row(state, &mut rows, 0);
        let mut seats = self.row_schema.seats.clone();
        if let Some(seat) = person {
            seats[seat] = "you".into();
        }
        let winners = members(state.winners()).collect();
        let mut story = Story::new(
            seats,
            rows.get(ROUNDS, 0),
            winners,
            rows.get(UNFINISHED, 0) == 1,
        );
        G::tell(&self.game.deal(id), events, &mut story);
        story
    }

    pub fn playthrough(
        &self,
        id: GameId,
        takeover: Option<Takeover>,
        cancel: &CancelToken,
    ) -> Result<Playthrough> {
        let mut state = self.game.deal(id);
        let mut events = Vec::new();
        let mut options = Vec::new();
        let vocabulary = &self.row_schema.schema.vocabulary;
        let viewer = takeover.as_ref().map(|takeover| takeover.seat);
        let mut scene = self.scene(&state, viewer);
        let mut steps = vec![PlaythroughStep {
            decisions: 0,
            events: 0,
            scene: scene.clone(),
        }];
        let mut choices = takeover.iter().flat_map(|takeover| &takeover.choices);
        let has_left = takeover.as_ref().is_some_and(|takeover| takeover.has_left);
        let stop = loop {
            cancel.check()?;
            resample_if_taken_over(&mut state, id, takeover.as_ref(), options.len());
            let Some(point) = state.decision_point() else {
                break StopReason::Over;
            };
            if options.len() == MOST_DECISIONS {
                break StopReason::Cut;
            }
            let is_asked = takeover
                .as_ref()
                .is_some_and(|own| options.len() >= own.after && point.seat == own.seat)
                && point.offered.single().is_none();
            let option = match is_asked.then(|| choices.next()) {
                Some(None) if !has_left => {
                    break StopReason::Asked {
                        options: offered_options::<G>(vocabulary, &state, &point),
                        point,
                    };
                }
                Some(Some(Some(name))) => {
                    vocabulary.decisions[point.decision].find_offered(&point.offered, name)?
                }
                _ => self
                    .referee
                    .decide(self.game, &state, id, &point, None, cancel)?,
            };
            let told = events.len();
            state.apply(option, &mut |event| events.push(event));
            options.push(option);
            if events.len() > told {
                let before = std::mem::replace(&mut scene, self.scene(&state, viewer));
                steps.push(PlaythroughStep {
                    decisions: options.len(),
                    events: events.len(),
                    scene: json_patch(&before, &scene),
                });
            }
        };
        let story = self.story(id, &state, &events, viewer);
        let of_set_up = story.events.len() - events.len();
        steps.iter_mut().for_each(|step| step.events += of_set_up);
        Ok(Playthrough {
            id,
            takeover,
            story,
            options,
            steps,
            stop,
        })
    }

    /// From each of `branches` (a position in `played`, perhaps with an option to take there),
    /// simulates the rest of the game `playouts` times. Returns the wins by branch and then by
    /// seat.
    pub fn wins(
        &self,
        played: &Playthrough,
        branches: &[BranchPoint],
        playouts: u32,
        level: Option<Level>,
        cancel: &CancelToken,
    ) -> Result<Vec<Vec<usize>>> {
        let id = played.id;
        let takeover = played.takeover.as_ref();
        let searcher = self.referee.as_searcher(self.game, playouts, level);
        let mut wins = Vec::new();
        for &BranchPoint { decisions, option } in branches {
            let mut state = self.game.deal(id);
            for (made, &option) in played.options[..decisions].iter().enumerate() {
                resample_if_taken_over(&mut state, id, takeover, made);
                state.apply(option, &mut |_| {});
            }
            let start = |index| {
                let id = id.play_out(PLAYOUT_SEED_MOMENT, index);
                // If a person is playing, whatever is hidden from them is drawn afresh, even on a
                // fixed board, so that the odds that they are shown give nothing away.
                let mut play_out = if takeover.is_some() {
                    state.determinize(id)
                } else {
                    state.resample(id)
                };
                if let Some(option) = option {
                    play_out.apply(option, &mut |_| {});
                }
                (play_out, id)
            };
            wins.push(match state.winners() {
                0 => searcher.wins(self.game, None, start, cancel)?,
                winners => self
                    .seats()
                    .map(|seat| usize::from(winners >> seat & 1) * playouts as usize)
                    .collect(),
            });
        }
        Ok(wins)
    }

    fn seats(&self) -> Range<usize> {
        0..self.row_schema.seats.len()
    }

    /// What the browser page draws of `state`: each player's facts, and the board. `viewer` is the
    /// seat of the person who plays, if any.
    fn scene(&self, state: &G::State<'_>, viewer: Option<usize>) -> Json {
        let players: Json = self
            .seats()
            .map(|seat| Json::from_iter(state.facts(seat)))
            .collect();
        json!({"players": players, "board": G::scene(state, viewer)})
    }
}

/// If a person takes over a seat after exactly `decisions` decisions, gives the rest of the game
/// new random numbers. Otherwise it does nothing.
fn resample_if_taken_over<S: State>(
    state: &mut S,
    id: GameId,
    takeover: Option<&Takeover>,
    decisions: usize,
) {
    if let Some(takeover) = takeover.filter(|takeover| takeover.after == decisions) {
        *state = state.resample(luck_after_takeover(id, takeover));
    }
}

/// The game whose random numbers game `id` goes on with, once a person has taken a seat.
pub(crate) fn luck_after_takeover(id: GameId, takeover: &Takeover) -> GameId {
    id.play_out(PLAYOUT_SEED_MOMENT - 1, takeover.luck)
}

fn offered_options<G: Game>(
    vocabulary: &Vocabulary,
    state: &G::State<'_>,
    point: &DecisionPoint,
) -> Vec<OfferedOption> {
    let decision = &vocabulary.decisions[point.decision];
    let is_choice = !decision.is_yes_no();
    let features = || {
        vocabulary
            .features
            .iter()
            .enumerate()
            .filter(|(_, kind)| is_choice || kind.scope != NameScope::Option)
    };
    let option = |index: usize| OfferedOption {
        index,
        name: decision.options[index].clone(),
        features: features()
            .map(|(feature, _)| (feature, state.feature(feature, index)))
            .collect(),
        details: G::option_details(state, index),
    };
    point.offered.iter().map(option).collect()
}

/// A JSON patch that turns `before` into `after`: a nested object with only the members and array
/// items that differ. Array items are keyed by their index.
pub(crate) fn json_patch(before: &Json, after: &Json) -> Json {
    let members: Vec<(String, &Json, &Json)> = match (before, after) {
        (Json::Object(_), Json::Object(new)) => new
            .iter()
            .map(|(key, new)| (key.clone(), &before[key], new))
            .collect(),
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => (0..new.len())
            .map(|index| (index.to_string(), &old[index], &new[index]))
            .collect(),
        _ => return after.clone(),
    };
    let changed = members.into_iter().filter(|(_, old, new)| old != new);
    changed
        .map(|(key, old, new)| (key, json_patch(old, new)))
        .collect()
}
