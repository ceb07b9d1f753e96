//! Runs a compiled game, and answers its calls: it keeps what the game reports, and has its
//! decisions made.

use std::collections::BTreeMap;

use super::calls::Call;
use super::constants::{Calculator, Constants};
use super::fields::Holds;
use super::follower::{Follower, Turn};
use super::narrator::Narrator;
use super::outline::Outline;
use super::play_outs::{Branch, Searcher};
use super::programs::{END_GAME, PLAY_GAME, luck_keys};
use super::question::{Offers, Question};
use super::row::{Ending, FieldValue};
use crate::engine::Agents;
use crate::error::{Error, Result};
use crate::model::{CancelToken, RuleCounts};
use crate::python::{Halt, Host, HostCall, Machine, Scalar};
use crate::random::GameId;
use crate::stats::Wide;

/// A person is shown this many characters of a field such as a list.
const MAX_FIELD_CHARACTERS: usize = 400;

pub(super) struct GameHost<'a> {
    outline: &'a Outline,
    agents: &'a Agents,
    /// For each seat, its search if its strategy searches.
    searchers: &'a [Option<Searcher>],
    /// The position of the option taken in each decision of this game, for play-outs to repeat.
    choices: Vec<usize>,
    /// The steps of all the games that have been played.
    pub steps: u64,
    calculator: Calculator<'a>,
    cancel: &'a CancelToken,
    id: GameId,
    offers: Offers,
    /// Every field of each seat in turn.
    pub values: Vec<FieldValue>,
    /// The round after which features are reported, and those reports, as `(seat, feature, value)`.
    pub observed_round: u32,
    pub observed: Vec<(usize, usize, f64)>,
    pub counts: Option<RuleCounts>,
    pub narrator: Option<Narrator<'a>>,
    pub follower: Option<Follower<'a>>,
    /// An error that is not the game file's: that of a strategy in Rust, or of a person's choice.
    pub player_error: Option<Error>,
}

impl<'a> GameHost<'a> {
    pub fn new(
        outline: &'a Outline,
        constants: &'a Constants,
        agents: &'a Agents,
        searchers: &'a [Option<Searcher>],
        cancel: &'a CancelToken,
    ) -> Self {
        Self {
            outline,
            agents,
            searchers,
            choices: Vec::new(),
            steps: 0,
            calculator: Calculator::new(constants, cancel),
            cancel,
            id: GameId::default(),
            offers: Offers::default(),
            values: vec![FieldValue::None; constants.seats * outline.fields.len()],
            observed_round: 0,
            observed: Vec::new(),
            counts: None,
            narrator: None,
            follower: None,
            player_error: None,
        }
    }

    /// Runs the top level of the game file.
    pub fn start(&mut self, machine: &mut Machine<'_>) -> Result<()> {
        machine.start(self).map_err(halt_to_error)
    }

    /// Plays one game on a machine that has been started.
    pub fn play(&mut self, machine: &mut Machine<'_>, id: GameId) -> Result<Ending> {
        self.id = id;
        self.observed.clear();
        self.choices.clear();
        self.offers.names.clear();
        machine.reset();
        let keys = luck_keys(id);
        let (result, is_unfinished) = match machine.call(PLAY_GAME, &keys, self) {
            Err(Halt::Stopped) => (machine.call(END_GAME, &[], self), true),
            result => (result, false),
        };
        let result = result.map_err(halt_to_error)?;
        self.steps += machine.steps_taken();
        Ok(Ending {
            rounds: (result >> u8::BITS) as u32,
            winners: result as u8,
            is_unfinished,
        })
    }

    /// If a person follows the game: notes what they can see now.
    pub fn add_step(&mut self) {
        if let (Some(follower), Some(narrator)) = (&mut self.follower, &mut self.narrator) {
            narrator.end_lines();
            follower.add_step(narrator.story.events.len(), narrator.players(&self.values));
        }
    }

    /// Keeps the value of the field that the first two arguments name.
    fn report(&mut self, call: &HostCall<'_>, function: Call) -> Result<()> {
        let seat = call.whole(0) as usize;
        let field = call.whole(1) as usize;
        let label = |number: Option<usize>| number.map(|number| FieldValue::Whole(number as i64));
        let value = match (function, &self.outline.fields[field].holds) {
            (Call::ReportWhole, Holds::Number(Wide::Float)) => {
                Some(FieldValue::Float(call.whole(2) as f64))
            }
            (Call::ReportWhole, _) => Some(FieldValue::Whole(call.whole(2))),
            (Call::ReportFloat, Holds::Number(Wide::Float)) => {
                Some(FieldValue::Float(call.float(2)))
            }
            (Call::ReportWord, Holds::Word(labels)) => label(labels.number_of(call.word(2))),
            (Call::ReportNone, Holds::Word(labels) | Holds::Member(labels)) => label(labels.none),
            (Call::ReportNone, _) => Some(FieldValue::None),
            _ => None,
        };
        let Some(value) = value else {
            let name = &self.outline.fields[field].name;
            return Err(Error::failure(format!(
                "`{name}` holds a value that loading did not foresee"
            )));
        };
        self.values[seat * self.outline.fields.len() + field] = value;
        Ok(())
    }

    fn report_text(&mut self, call: &HostCall<'_>) {
        if let Some(narrator) = &mut self.narrator {
            let mut text = call.word(2).to_owned();
            // An object prints all its fields, as in `Card(_rank=3, _suit=1)`, even private ones.
            let is_public = !self.outline.fields[call.whole(1) as usize].is_private();
            if is_public && (text.contains("(_") || text.contains(", _")) {
                text = "partly private".into();
            }
            if let Some((end, _)) = text.char_indices().nth(MAX_FIELD_CHARACTERS) {
                text.replace_range(end.., "...");
            }
            narrator
                .field_texts
                .insert((call.whole(0) as usize, call.whole(1) as usize), text);
        }
    }

    fn offer(&mut self, call: &HostCall<'_>, function: Call) {
        let names = &self.outline.decisions[call.whole(0) as usize].names;
        let (name, description) = match function {
            Call::OfferNamed => (names.of_word(call.word(1)), Some(call.word(1))),
            Call::OfferPass => (names.pass.unwrap_or(names.unnamed()), Some("pass")),
            _ => (names.unnamed(), None),
        };
        self.offers.names.push(name);
        if self.narrator.is_some() {
            let position = self.offers.names.len();
            let description =
                description.map_or_else(|| format!("option {position}"), String::from);
            self.offers.descriptions.push(description);
        }
    }

    fn decide(&mut self, call: &mut HostCall<'_>) -> Result<usize> {
        self.cancel.check()?;
        self.add_step();
        let question = Question::new(call, &self.offers, &mut self.calculator);
        let turn = match &mut self.follower {
            Some(follower) => follower.turn(&question),
            None => Ok(Turn::Strategy),
        };
        let chosen = match turn {
            // The follower knows that the game was stopped on purpose, so this error is not shown.
            Ok(Turn::Stop) => return Err(Error::interrupted()),
            Ok(Turn::Person(option)) => Ok(Some(option)),
            Ok(Turn::Strategy) => {
                let counts = self.counts.as_mut();
                let seat = question.point.seat;
                let mut chances = BTreeMap::new();
                let mut failure = Ok(());
                let mut win_chance = |option: usize| {
                    *chances.entry(option).or_insert_with(|| {
                        let searcher = self.searchers[seat].as_ref();
                        let searcher = searcher.expect("`win_chance` needs a search to load");
                        let branch = Branch {
                            id: self.id,
                            seat,
                            choices: &[&self.choices[..], &[option]].concat(),
                        };
                        let chance = searcher.win_chance(self.outline, &branch, self.cancel);
                        chance.unwrap_or_else(|error| {
                            failure = Err(error);
                            f64::NAN
                        })
                    })
                };
                let point = &question.point;
                let chosen = self
                    .agents
                    .decide(&question, self.id, point, counts, &mut win_chance);
                failure.and(chosen)
            }
            Err(error) => Err(error),
        };
        if question.failed_feature().is_some() {
            // The game ends with the feature's own error, whatever is returned here.
            return Ok(0);
        }
        let chosen = chosen.inspect_err(|error| self.player_error = Some(error.clone()))?;
        // If no rule applies, the default is a yes or the first option.
        let chosen = chosen.unwrap_or(0);
        self.choices.push(chosen);
        if let Some(narrator) = &mut self.narrator {
            narrator.tell_decision(&question, chosen);
        }
        if let Some(follower) = &mut self.follower {
            follower.note_taken(chosen);
        }
        self.offers.names.clear();
        self.offers.descriptions.clear();
        Ok(chosen)
    }
}

impl Host for GameHost<'_> {
    fn call(&mut self, index: usize, call: &mut HostCall<'_>) -> Result<Scalar> {
        let function = Call::ALL[index];
        match function {
            Call::ReportWhole | Call::ReportFloat | Call::ReportWord | Call::ReportNone => {
                self.report(call, function)?
            }
            Call::ReportText => self.report_text(call),
            Call::ReportFeature => {
                self.observed.push((
                    call.whole(0) as usize,
                    call.whole(1) as usize,
                    call.float(2),
                ));
            }
            Call::ReportPrint => {
                if let Some(narrator) = &mut self.narrator {
                    let reader = usize::try_from(call.whole(2)).ok();
                    narrator.print(call.word(0), call.whole(1) as u32, reader)?;
                }
            }
            Call::OfferNamed | Call::OfferPass | Call::OfferUnnamed => self.offer(call, function),
            Call::DescribeOffer => {
                if let Some(last) = self.offers.descriptions.last_mut() {
                    *last = call.word(0).into();
                }
            }
            Call::Decide => return Ok(Scalar::Whole(self.decide(call)? as i64)),
            Call::ObservedRound => return Ok(Scalar::Whole(self.observed_round.into())),
            Call::NewLuck => {
                let key = self.follower.as_ref().and_then(Follower::new_luck);
                return Ok(Scalar::Whole(key.unwrap_or(0).cast_signed()));
            }
            _ => return self.calculator.call(index, call),
        }
        Ok(Scalar::Whole(0))
    }
}

fn halt_to_error(halt: Halt) -> Error {
    match halt {
        Halt::Failed(error) => error,
        Halt::Stopped => unreachable!("only `rounds` stops, and only `play` can reach it"),
    }
}
