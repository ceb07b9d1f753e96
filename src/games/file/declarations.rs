//! Reads what a game file declares with `game`, `rule` and `sheet`.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;

use super::arguments::Arguments;
use super::names::check_key_name;
use super::sheet::{self, Sheet, key_word};
use crate::error::{Error, Place, Result};
use crate::model::{
    DefaultOrigin, Domain, Key, KeyCell, LEARNER, ListBy, MAX_PLAYERS, RANDOM_STRATEGY, ReadBeside,
    RuleValue, SEARCHER, UsualRange, Wording,
};
use crate::python::{Declaration, Literal, Module};
use crate::text::listed;

// What `game(...)` says if it is left out.
const DEFAULT_SEATS: usize = 2;
const DEFAULT_FEWEST: usize = 2;

pub(super) struct Declarations {
    pub seats: usize,
    pub player_counts: RangeInclusive<usize>,
    /// Where the file says `hidden=False`, if it does.
    pub said_nothing_is_hidden: Option<Place>,
    /// The strategies that the file names, as `(name, text)`.
    pub strategies: Vec<(String, String)>,
    /// The file's own keys. Compiled code asks for a value by its index here.
    pub keys: Vec<Key>,
    /// What each declaration stands for, in the order of the file.
    pub values: Vec<Declared>,
    key_places: HashMap<String, Place>,
}

pub(super) enum Declared {
    Game,
    /// A `rule`, with the index of its key.
    Rule(usize),
    Sheet(DeclaredSheet),
}

pub(super) struct DeclaredSheet {
    /// The first part of the names of its keys.
    pub name: String,
    pub class: String,
    pub fields: Vec<String>,
    pub sheet: Sheet,
    /// The index of its first key. The others follow in the order of the rows and the fields.
    pub first_key: usize,
}

impl Declarations {
    pub fn read(module: &Module, read: ReadBeside<'_>) -> Result<Self> {
        let mut declared = Self {
            seats: DEFAULT_SEATS,
            player_counts: DEFAULT_FEWEST..=MAX_PLAYERS,
            said_nothing_is_hidden: None,
            strategies: Vec::new(),
            keys: Vec::new(),
            values: Vec::new(),
            key_places: HashMap::new(),
        };
        let mut game_place = None;
        for declaration in module.declarations() {
            let value = match declaration.function {
                "rule" => declared.read_rule(declaration)?,
                "sheet" => declared.read_sheet(declaration, module, read)?,
                _ => {
                    if let Some(first) = game_place.replace(&declaration.place) {
                        return Err(Error::input("`game` can be called only once")
                            .at(&declaration.place)
                            .also_at(first, "the first call")
                            .help("put all the arguments in one call"));
                    }
                    declared.read_game(declaration, read)?
                }
            };
            declared.values.push(value);
        }
        declared.forget_shared_cells();
        Ok(declared)
    }

    /// If two sheets are read from one file, a cell gives two keys their defaults, so neither's new
    /// value can be written there.
    fn forget_shared_cells(&mut self) {
        let position = |cell: &KeyCell| (cell.place.source.name.clone(), cell.place.span.start);
        let mut uses: HashMap<_, usize> = HashMap::new();
        for cell in self.keys.iter().flat_map(|key| &key.cell) {
            *uses.entry(position(cell)).or_default() += 1;
        }
        for key in &mut self.keys {
            key.cell.take_if(|cell| uses[&position(cell)] > 1);
        }
    }

    fn read_game(&mut self, declaration: &Declaration, read: ReadBeside<'_>) -> Result<Declared> {
        if declaration.target.is_some() {
            return Err(Error::input("`game(...)` gives no value to keep")
                .at(&declaration.place)
                .help("write it on a line of its own; `len(players)` is the number of players"));
        }
        let arguments = Arguments::bind(
            declaration,
            &["seats", "fewest", "most", "hidden", "strategies"],
            "game(seats=4, fewest=2, most=6, strategies=[\"greedy.toml\"])",
        )?;
        self.read_seats(&arguments)?;
        if arguments.truth("hidden")? == Some(false) {
            self.said_nothing_is_hidden = Some(arguments.place("hidden").clone());
        }
        for path in arguments.words("strategies")?.unwrap_or_default() {
            let place = arguments.place("strategies").within(&path, 0..path.len());
            self.read_strategy(&path, &place, read)?;
        }
        Ok(Declared::Game)
    }

    /// Each of `seats`, `fewest` and `most` that is left out gives way to those that are given.
    fn read_seats(&mut self, arguments: &Arguments<'_>) -> Result<()> {
        let given_seats = seat_count(arguments, "seats")?;
        let given_fewest = seat_count(arguments, "fewest")?;
        let most = seat_count(arguments, "most")?.unwrap_or(MAX_PLAYERS);
        let fewest =
            given_fewest.unwrap_or(DEFAULT_FEWEST.min(given_seats.unwrap_or(most)).min(most));
        if fewest > most {
            let message = format!("`fewest` is {fewest}, but `most` is only {most}");
            return Err(arguments.error("fewest", message));
        }
        self.seats = given_seats.unwrap_or(DEFAULT_SEATS.clamp(fewest, most));
        self.player_counts = fewest..=most;
        if !self.player_counts.contains(&self.seats) {
            let expected = format!("from `fewest` to `most`, which is from {fewest} to {most}");
            return Err(arguments.must_be("seats", &expected));
        }
        Ok(())
    }

    fn read_strategy(&mut self, path: &str, place: &Place, read: ReadBeside<'_>) -> Result<()> {
        let path = format!("{}.toml", path.trim_end_matches(".toml"));
        let stem = Path::new(&path).file_stem().unwrap_or_default();
        let name = stem.to_string_lossy().into_owned();
        if [RANDOM_STRATEGY, LEARNER, SEARCHER].contains(&name.as_str()) {
            return Err(
                Error::input(format!("every game file already has a strategy `{name}`"))
                    .at(place)
                    .help("leave it out of the list, or give your file another name"),
            );
        }
        if self.strategies.iter().any(|(known, _)| *known == name) {
            return Err(Error::input(format!("two strategies are named `{name}`"))
                .at(place)
                .help("a strategy's name is its file's name, so each file needs its own"));
        }
        let source = read(&path, place)?;
        self.strategies.push((name, source.text.clone()));
        Ok(())
    }

    fn read_rule(&mut self, declaration: &Declaration) -> Result<Declared> {
        let example = "goal = rule(100, \"the points needed to win\", low=1, high=500)";
        let name = target_of(declaration, example)?;
        let parameters = ["default", "meaning", "low", "high", "choices", "by_seat"];
        let arguments = Arguments::bind(declaration, &parameters, example)?;
        let (domain, default) = domain_and_default(&arguments)?;
        let meaning = arguments.word("meaning")?;
        let mut key = new_key(name, domain, default, &meaning);
        if arguments.truth("by_seat")? == Some(true) {
            key = key.with_value_per(ListBy::Seat);
        }
        self.claim_name(name, &declaration.place)?;
        self.keys.push(key);
        Ok(Declared::Rule(self.keys.len() - 1))
    }

    fn read_sheet(
        &mut self,
        declaration: &Declaration,
        module: &Module,
        read: ReadBeside<'_>,
    ) -> Result<Declared> {
        let example = "cards = sheet(\"cards.csv\", Card)";
        let name = key_word(target_of(declaration, example)?);
        self.claim_name(&name, &declaration.place)?;
        let arguments = Arguments::bind(declaration, &["file", "kind"], example)?;
        let path = arguments.word("file")?;
        let class = match &arguments.required("kind")?.value {
            Literal::Class(class) => module.dataclass(class).map(|outline| (class, outline)),
            _ => None,
        };
        let Some((class, mut outline)) = class else {
            let message = "the second argument of `sheet` must be a dataclass of this file";
            return Err(arguments.error("kind", message.into()));
        };
        outline.fields.retain(|field| field.is_parameter);
        let sheet = sheet::read(&read(&path, arguments.place("file"))?, class, &outline)?;
        let fields: Vec<String> = outline.fields.into_iter().map(|field| field.name).collect();
        let first_key = self.keys.len();
        for row in &sheet.rows {
            for (cell, field) in row.cells.iter().zip(&fields) {
                let Some(key) = &cell.key else {
                    continue;
                };
                let key = format!("{name}.{key}");
                let (domain, default) = match cell.value {
                    Some(Literal::Whole(whole)) => {
                        (Domain::Integer(i64::MIN, i64::MAX), whole.into())
                    }
                    Some(Literal::Float(float)) => {
                        (Domain::Number(-f64::INFINITY, f64::INFINITY), float.into())
                    }
                    _ => unreachable!("only a number has a key"),
                };
                self.claim_name(&key, &cell.place)?;
                let meaning = format!("the {} of {}", field.replace('_', " "), row.title);
                let mut key = new_key(&key, domain, default, &meaning);
                key.cell = cell.writable.clone();
                self.keys.push(key);
            }
        }
        Ok(Declared::Sheet(DeclaredSheet {
            name,
            class: class.clone(),
            fields,
            sheet,
            first_key,
        }))
    }

    /// Fails if the name of a key or a sheet is taken.
    fn claim_name(&mut self, name: &str, place: &Place) -> Result<()> {
        check_key_name(name, place)?;
        match self.key_places.insert(name.into(), place.clone()) {
            Some(first) => Err(Error::input(format!("two keys are named `{name}`"))
                .at(place)
                .also_at(&first, "the first")
                .help("give one of them another name")),
            None => Ok(()),
        }
    }
}

fn seat_count(arguments: &Arguments<'_>, parameter: &str) -> Result<Option<usize>> {
    match arguments.whole(parameter)? {
        Some(count) if !(1..=MAX_PLAYERS as i64).contains(&count) => {
            Err(arguments.must_be(parameter, &format!("from 1 to {MAX_PLAYERS}")))
        }
        count => Ok(count.map(|count| count as usize)),
    }
}

fn target_of<'a>(declaration: &'a Declaration, example: &str) -> Result<&'a str> {
    declaration.target.as_deref().ok_or_else(|| {
        Error::input(format!("this `{}` has no name", declaration.function))
            .at(&declaration.place)
            .help(format!("write it as in `{example}`"))
    })
}

/// The values that a `rule` allows, which follow from the type of its default.
fn domain_and_default(arguments: &Arguments<'_>) -> Result<(Domain, RuleValue)> {
    let default = &arguments.required("default")?.value;
    let unsuited: &[&str] = match default {
        Literal::Whole(_) | Literal::Float(_) => &["choices"],
        Literal::Word(_) => &["low", "high"],
        _ => &["low", "high", "choices"],
    };
    let (domain, value, is_allowed): (Domain, RuleValue, bool) = match default {
        &Literal::Truth(truth) => (Domain::Bool, truth.into(), true),
        &Literal::Whole(whole) => {
            let as_float = |error: Error| {
                error.help(format!(
                    "for a key that takes fractions, write its default as `{whole}.0`"
                ))
            };
            let low = arguments
                .whole("low")
                .map_err(as_float)?
                .unwrap_or(i64::MIN);
            let high = arguments
                .whole("high")
                .map_err(as_float)?
                .unwrap_or(i64::MAX);
            (
                Domain::Integer(low, high),
                whole.into(),
                (low..=high).contains(&whole),
            )
        }
        &Literal::Float(float) if float.is_finite() => {
            let low = arguments.number("low")?.unwrap_or(-f64::INFINITY);
            let high = arguments.number("high")?.unwrap_or(f64::INFINITY);
            (
                Domain::Number(low, high),
                float.into(),
                (low..=high).contains(&float),
            )
        }
        Literal::Word(word) => {
            let choices = read_choices(arguments, word)?;
            let is_allowed = choices.contains(word);
            (Domain::Word(choices), word.as_str().into(), is_allowed)
        }
        Literal::List(_) | Literal::Tuple(_) => {
            let error = arguments.error("default", "a key's default cannot be a list".into());
            return Err(error.help(
                "give each entry a `rule` of its own, or use a `sheet`; with `by_seat=True`, one \
                 default becomes a list with an entry for each player",
            ));
        }
        _ => return Err(arguments.must_be("default", "a finite number, True, False or a word")),
    };
    if let Some(parameter) = unsuited.iter().find(|name| arguments.get(name).is_some()) {
        let message = format!("`{parameter}` does not go with a default of {value}");
        let error = arguments.error(parameter, message);
        return Err(error.help("a number takes `low` and `high`, and a word takes `choices`"));
    }
    if !is_allowed {
        let message = format!(
            "the default is {value}, but the key must be {}",
            domain.describe()
        );
        let error = arguments.error("default", message);
        return Err(error.help("change the default, or the values that the key allows"));
    }
    Ok((domain, value))
}

fn read_choices(arguments: &Arguments<'_>, default: &str) -> Result<Vec<String>> {
    let choices = arguments.words("choices")?.unwrap_or_default();
    if choices.is_empty() {
        let error = arguments.error("choices", "a key that is a word needs `choices`".into());
        return Err(error.help(format!(
            "list its words, as in `choices=[{default:?}, \"other\"]`"
        )));
    }
    for (index, choice) in choices.iter().enumerate() {
        if choices[..index].contains(choice) {
            let error = arguments.error("choices", format!("`choices` has `{choice}` twice"));
            return Err(error.help("remove one of them"));
        }
    }
    Ok(choices)
}

fn new_key(name: &str, domain: Domain, default: RuleValue, meaning: &str) -> Key {
    let mut letters = meaning.trim().trim_end_matches('.').chars();
    let capital = letters.next().into_iter().flat_map(char::to_uppercase);
    let subject: String = capital.chain(letters).collect();
    let says = move |it: &Wording<'_>| format!("{subject}: {}.", value_in_words(it));
    let is_whole = matches!(domain, Domain::Integer(..));
    let limits = domain.limits();
    let mut key = Key::without_default(name, DefaultOrigin::Rule, domain, "", meaning, says);
    if let Some(number) = default.as_f64() {
        key.usual = Some(UsualRange::guess(number, limits, is_whole));
    }
    key.with_default(default)
}

/// A key's value as it stands in the rule text.
pub(super) fn value_in_words(it: &Wording<'_>) -> String {
    let Some(entries) = it.rules.value(it.key).as_list() else {
        return one_value_in_words(it.rules.value(it.key));
    };
    let words: Vec<String> = entries
        .iter()
        .take(it.seats)
        .map(one_value_in_words)
        .collect();
    match words.split_first() {
        Some((first, others)) if others.iter().all(|other| other == first) => first.clone(),
        _ => format!("{} by seat", listed(&words, "and")),
    }
}

fn one_value_in_words(value: &RuleValue) -> String {
    match value {
        RuleValue::Bool(true) => "yes".into(),
        RuleValue::Bool(false) => "no".into(),
        value => value.to_argument(),
    }
}
