//! All that loading finds out about a game file.

use std::sync::Arc;

use super::decisions::{Decision, read_decisions};
use super::declarations::Declarations;
use super::declared_code::declared_modules;
use super::features::{Reading, vocabulary};
use super::fields::{Field, SEAT, player_class, read_fields};
use super::programs::{DIALECT, Programs};
use crate::error::{Error, Place, Result, Source};
use crate::model::ReadBeside;
use crate::python::{Kind, Module};
use crate::script::Vocabulary;

pub(super) struct Outline {
    pub declared: Declarations,
    /// In the order of `vocabulary.decisions`.
    pub decisions: Vec<Decision>,
    pub vocabulary: Arc<Vocabulary>,
    /// Where each of `vocabulary.features` comes from.
    pub readings: Vec<Reading>,
    pub fields: Vec<Field>,
    /// Whether `play` can return a list of winners.
    pub can_share_wins: bool,
    /// Where `play` is. An error about its players or its result has no other line to point at.
    pub play_place: Place,
    pub programs: Programs,
}

impl Outline {
    /// Reads and checks a game file. It makes no native code.
    pub fn read(source: &Arc<Source>, read: ReadBeside<'_>) -> Result<Self> {
        let module = Module::parse(source, DIALECT)?;
        let declared = Declarations::read(&module, read)?;
        let class = player_class(&module, declared.said_nothing_is_hidden.as_ref())?;
        let play_place = find_play(&module)?;
        let seat_field = class.fields.iter().find(|field| field.name == SEAT);
        let programs = Programs::new(
            module,
            declared_modules(&declared, seat_field, &source.text),
        );
        let notes = programs.check().map_err(|error| error.at(&play_place))?;
        let of_player = notes.iter().find_map(|note| match &note.values[..] {
            [Kind::Object { attributes, .. }] => Some(&attributes[..]),
            _ => None,
        });
        let of_player = of_player.unwrap_or_default();
        let fields = read_fields(of_player, &class)?;
        let can_share_wins = notes
            .iter()
            .any(|note| matches!(note.values[..], [Kind::Truth]));
        let decisions = read_decisions(&notes)?;
        let hides_nothing = declared.said_nothing_is_hidden.is_some();
        let (vocabulary, readings) =
            vocabulary(&programs.module, &decisions, of_player, hides_nothing)?;
        Ok(Self {
            declared,
            decisions,
            vocabulary: Arc::new(vocabulary),
            readings,
            fields,
            can_share_wins,
            play_place,
            programs,
        })
    }

    /// The fields that rows hold, each with its index among all the fields.
    pub fn facts(&self) -> impl Iterator<Item = (usize, &Field)> {
        self.fields
            .iter()
            .enumerate()
            .filter(|(_, field)| field.is_fact())
    }
}

fn find_play(module: &Module) -> Result<Place> {
    let help = "`def play(players):` plays one game, and returns the winner";
    match module.function("play") {
        Some((1, place)) => Ok(place),
        Some((_, place)) => {
            let error = Error::input("`play` must have one parameter, for the list of players");
            Err(error.at(&place).help(help))
        }
        None => {
            let message = format!("`{}` has no function `play`", module.source().name);
            Err(Error::input(message).help(help))
        }
    }
}
