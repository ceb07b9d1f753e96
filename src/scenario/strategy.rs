//! A strategy file, parsed and checked.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::node::{Entry, Node, parse_file};
use super::ranges::ParamRange;
use crate::error::{Error, Phrase, Place, Result, Source};
use crate::model::{Policy, Registry, RuleValue, Schema, Search};
use crate::script::{DecisionKind, Param, Parser, Program, Script, Type, check_param_name};

const PLAYOUTS_ALLOWED: RangeInclusive<u32> = 1..=10_000;
const MAX_PARAMS: usize = 1024;
/// `[search]`'s key, which can be set as if it were a parameter.
const PLAYOUTS: &str = "playouts";

pub(crate) struct StrategyFile {
    pub name: String,
    pub about: String,
    pub source: Arc<Source>,
    pub(super) script: Script,
    /// Where each parameter has its value.
    value_places: Vec<Place>,
    /// Those of `[train]`.
    pub ranges: Vec<ParamRange>,
    pub(super) search: Option<SearchSection>,
}

pub(super) struct SearchSection {
    playouts: u32,
    pub base: Arc<StrategyFile>,
    playouts_place: Place,
    /// Where the file names its base.
    pub base_place: Place,
}

/// Finds the base that a `[search]` names.
pub(super) type FindBase<'a> = &'a dyn Fn(&str) -> Result<Arc<StrategyFile>>;

impl StrategyFile {
    /// Without `find_base` the file is itself a base, and may not search.
    pub(super) fn parse(
        games: &Registry,
        schema: &Schema,
        name: &str,
        source: Arc<Source>,
        find_base: Option<FindBase<'_>>,
    ) -> Result<Arc<Self>> {
        let entries = parse_file(&source)?;
        let get = |key: &str| entries.iter().find(|entry| entry.key == key);
        if let Some(game) = get("game") {
            check_game(games, schema, name, &game.node)?;
        }
        entries.iter().try_for_each(|entry| check_top_key(schema, entry))?;
        if get("game").is_none() {
            let error = Error::input(format!("`{}` does not say which game it plays", source.name));
            return Err(error.help(format!("start it with `game = \"{}\"`", schema.name)));
        }
        let section = |key: &str| get(key).map_or(Ok(Vec::new()), |entry| entry.node.flattened(key));
        let search = get("search").map(|entry| search(name, entry, find_base)).transpose()?;
        let (values, keys) = (section("params")?, schema.key_kinds());
        let value_places = values.iter().map(|entry| entry.node.place.clone()).collect();
        let params = params(schema, values, search.is_some())?;
        let ranges = section("train")?.iter().map(|entry| range(&params, entry)).collect::<Result<_>>()?;
        let parser = Parser::new(&schema.vocabulary, &keys, &params, search.is_some());
        let programs = programs(schema, &section("decide")?, parser)?;
        let about = get("about").map_or(Ok(""), |entry| entry.node.text("about"))?.into();
        Ok(Arc::new(Self {
            name: name.into(),
            about,
            script: Script { programs, params },
            value_places,
            ranges,
            search,
            source,
        }))
    }

    pub fn searches(&self) -> bool {
        self.search.is_some()
    }

    /// Whether it is, word for word, the bundled strategy of its name.
    pub(super) fn is_bundled(&self, schema: &Schema) -> bool {
        schema.strategy(&self.name).is_some_and(|text| text == self.source.text)
            && self.search.as_ref().is_none_or(|search| search.base.is_bundled(schema))
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        let [base, other_base] = [self, other].map(|file| file.search.as_ref().map(|search| &search.base.source.text));
        self.source.text == other.source.text && base == other_base
    }

    /// Everything that can be set, with the file's values.
    pub fn params(&self) -> Vec<(&str, RuleValue)> {
        let own = self.script.params.iter().map(|param| match param.kind {
            Type::Number => (param.name.as_str(), RuleValue::from(param.value)),
            Type::Truth => (param.name.as_str(), (param.value != 0.0).into()),
        });
        own.chain(self.search.as_ref().map(|search| (PLAYOUTS, search.playouts.into()))).collect()
    }

    /// Its text, comments and all, with each of `values` for its parameter in [`Self::params`], and `base` as the base of
    /// its search.
    pub(super) fn text_with(&self, values: &[RuleValue], base: Option<String>) -> String {
        let places = self.value_places.iter().chain(self.search.iter().map(|search| &search.playouts_place));
        let changed = places.zip(self.params()).zip(values).filter(|((_, (_, own)), value)| own != *value);
        let mut edits: Vec<(&Place, RuleValue)> = changed.map(|((place, _), value)| (place, value.clone())).collect();
        edits.extend(self.search.as_ref().zip(base).map(|(search, base)| (&search.base_place, base.into())));
        edits.sort_by_key(|(place, _)| std::cmp::Reverse(place.span.start));
        let mut text = self.source.text.clone();
        for (Place { span, .. }, value) in edits {
            let (mut span, mut written) = (span.clone(), value.to_string());
            // A comment stays in its column if there is room.
            let rest = text[span.end..].trim_start_matches(' ');
            if rest.starts_with('#') {
                span.end = text.len() - rest.len();
                written = format!("{written:<0$} ", span.len() - 1);
            }
            text.replace_range(span, &written);
        }
        text
    }

    pub(super) fn has_param(&self, name: &str) -> bool {
        self.script.params.iter().any(|param| param.name == name) || name == PLAYOUTS && self.search.is_some()
    }

    /// The strategy with some of its parameters changed; a later change beats an earlier one.
    pub(super) fn policy<'a>(&self, changes: impl IntoIterator<Item = (&'a str, &'a Entry)>) -> Result<Policy> {
        let mut script = self.script.clone();
        let mut search =
            self.search.as_ref().map(|own| Search { playouts: own.playouts, base: own.base.script.clone() });
        for (name, Entry { key, node, .. }) in changes {
            if let Some(param) = script.params.iter_mut().find(|param| param.name == name) {
                param.value = match param.kind {
                    Type::Number => node.number().ok_or_else(|| node.mismatch(key, "a number"))?,
                    Type::Truth => node.flag(key)?.into(),
                };
            } else if let (PLAYOUTS, Some(search)) = (name, &mut search) {
                search.playouts = node.integer_in(key, PLAYOUTS_ALLOWED)?;
            }
        }
        Ok(Policy::Script { script, search })
    }
}

fn check_game(games: &Registry, schema: &Schema, name: &str, node: &Node) -> Result<()> {
    let game = node.text("game")?;
    if game == schema.name {
        return Ok(());
    }
    let other = || Error::input(format!("`{name}` is a strategy for {game}, but the game is {}", schema.name));
    Err(games.find(game).err().unwrap_or_else(other).at(&node.place))
}

fn check_top_key(schema: &Schema, Entry { key, key_place, .. }: &Entry) -> Result<()> {
    const KEYS: [&str; 6] = ["game", "about", "params", "train", "decide", "search"];
    if KEYS.contains(&key.as_str()) {
        return Ok(());
    }
    let error = Error::input(format!("a strategy has no key `{key}`")).at(key_place);
    Err(match key.as_str() {
        _ if is_decision(schema, key) => error.help("decisions go under `[decide]`"),
        "players" | "rules" | "goals" | "games" => error.help("this looks like a scenario, not a strategy"),
        "name" => error.help("a strategy's name is its file's name"),
        _ => error.suggest(key, KEYS),
    })
}

fn is_decision(schema: &Schema, name: &str) -> bool {
    schema.vocabulary.decisions.iter().any(|decision| decision.name == name)
}

fn search(name: &str, section: &Entry, find_base: Option<FindBase<'_>>) -> Result<SearchSection> {
    const KEYS: [&str; 2] = [PLAYOUTS, "base"];
    let find_base = find_base.ok_or_else(|| {
        Error::input(format!("`{name}` searches, so it cannot be the base of a search"))
            .help("name a strategy that has no `[search]`")
    })?;
    let entries = section.node.flattened("search")?;
    if let Some(Entry { key, key_place, .. }) = entries.iter().find(|entry| !KEYS.contains(&entry.key.as_str())) {
        return Err(Error::input(format!("`[search]` has no key `{key}`")).at(key_place).suggest(key, KEYS));
    }
    let get = |key: &str| {
        let missing = || Error::input(format!("`[search]` needs `{key}`")).at(&section.key_place);
        let help = "`playouts` is how often each option is played out, and `base` the strategy that plays";
        entries.iter().find(|entry| entry.key == key).map(|entry| &entry.node).ok_or_else(|| missing().help(help))
    };
    let (playouts, playouts_place) =
        (get(PLAYOUTS)?.integer_in(PLAYOUTS, PLAYOUTS_ALLOWED)?, get(PLAYOUTS)?.place.clone());
    let node = get("base")?;
    let base = find_base(node.text("base")?).map_err(|error| error.at(&node.place))?;
    Ok(SearchSection { playouts, base, playouts_place, base_place: node.place.clone() })
}

fn params(schema: &Schema, entries: Vec<Entry>, searches: bool) -> Result<Vec<Param>> {
    if let Some(extra) = entries.get(MAX_PARAMS) {
        let message = format!("the strategy has more than {MAX_PARAMS} parameters, which is the limit");
        return Err(Error::input(message).at(&extra.key_place));
    }
    entries.into_iter().map(|entry| param(schema, entry, searches)).collect()
}

fn param(schema: &Schema, Entry { key, key_place, node }: Entry, searches: bool) -> Result<Param> {
    check_param_name(&key).map_err(|error| error.at(&key_place))?;
    if searches && key == PLAYOUTS {
        let error = Error::input("`playouts` is already a key of `[search]`").at(&key_place);
        return Err(error.help("give the parameter another name"));
    }
    match (node.scalar(), node.number()) {
        (RuleValue::Bool(value), _) => Ok(Param { name: key, kind: Type::Truth, value: f64::from(*value) }),
        (_, Some(value)) => Ok(Param { name: key, kind: Type::Number, value }),
        _ => {
            let error = node.mismatch(&key, "a number, true or false");
            Err(if is_decision(schema, &key) { error.help("decisions go under `[decide]`") } else { error })
        }
    }
}

fn range(params: &[Param], Entry { key, key_place, node }: &Entry) -> Result<ParamRange> {
    let phrase = node.phrase().ok_or_else(|| node.mismatch(key, "a range in quotes, such as \"0..1.5\""))?;
    ParamRange::parse(params, key, &phrase).map_err(|error| error.at(key_place))
}

fn programs(schema: &Schema, entries: &[Entry], mut parser: Parser<'_>) -> Result<Vec<Program>> {
    let decisions = &schema.vocabulary.decisions;
    if let Some(Entry { key, key_place, .. }) = entries.iter().find(|entry| !is_decision(schema, &entry.key)) {
        let error = Error::input(format!("{} has no decision `{key}`", schema.name)).at(key_place);
        return Err(error.suggest(key, decisions.iter().map(|decision| &decision.name)));
    }
    let programs = decisions.iter().map(|decision| match entries.iter().find(|entry| entry.key == decision.name) {
        Some(entry) => program(&mut parser, decision, &entry.node),
        None => Ok(Program::default()),
    });
    programs.collect()
}

fn program(parser: &mut Parser<'_>, decision: &DecisionKind, node: &Node) -> Result<Program> {
    if decision.is_yes_no() {
        let mismatch = || node.mismatch(&decision.name, "one condition in quotes");
        let phrase = match node.scalar() {
            RuleValue::Bool(value) => Phrase { text: value.to_string(), place: node.place.clone() },
            _ => node.phrase().ok_or_else(|| mismatch().help("join conditions with `and` or `or`"))?,
        };
        return parser.condition(decision, &phrase);
    }
    let rules = node.items().iter().map(|item| match item.phrase() {
        Some(phrase) => parser.rule(decision, &phrase),
        None => Err(item.mismatch(&decision.name, "a rule in quotes, or a list of them")),
    });
    Ok(Program { rules: rules.collect::<Result<_>>()? })
}
