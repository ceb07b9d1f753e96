//! A strategy file, parsed and checked.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::node::{Entry, parse_file};
use super::ranges::ParamRange;
use crate::error::{Error, Phrase, Place, Result, Source};
use crate::model::{PlayoutSearch, Policy, Registry, RuleValue, Schema};
use crate::script::{Param, Parser, Program, Script, Type, Vocabulary, check_param_name};

// The allowed number of play-outs for each option, and the most parameters in a strategy file. We
// chose both by judgement, far above what a strategy needs, to bound time and memory.
const PLAYOUT_COUNT_RANGE: RangeInclusive<u32> = 1..=10_000;
const MAX_PARAMS: usize = 1024;

/// The key of `[search]` that can be set as if it were a parameter.
const PLAYOUTS_KEY: &str = "playouts";
const MISPLACED_DECISION_HELP: &str = "decisions go under `[decide]`";

pub(crate) struct StrategyFile {
    pub name: String,
    pub about: String,
    pub source: Arc<Source>,
    /// The game that the file says it plays.
    pub(super) game: String,
    /// Whether it is a bundled strategy of the game that it was compiled for.
    pub(super) came_with_its_game: bool,
    /// The decisions and features that `script` refers to by number.
    vocabulary: Arc<Vocabulary>,
    /// The parameters that a scenario can override: the entries of the file's `[params]`, and then
    /// `playouts` if the file has a `[search]` section.
    pub params: Vec<FileParam>,
    /// The range within which training may set each parameter, from the file's `[train]` section.
    pub ranges: Vec<ParamRange>,
    pub(super) script: Script,
    search: Option<SearchSection>,
}

/// A parameter with the value that its strategy file gives it.
pub(crate) struct FileParam {
    pub name: String,
    pub value: RuleValue,
    /// The position of the value in the strategy file's text, so that the value can be rewritten.
    place: Place,
}

struct SearchSection {
    playouts: u32,
    playouts_place: Place,
    base: Arc<StrategyFile>,
    base_place: Place,
}

/// Finds the strategy that a `[search]` section names as its `base`.
pub(super) type FindBase<'a> = &'a dyn Fn(&str) -> Result<Arc<StrategyFile>>;

impl StrategyFile {
    /// Parses and checks a strategy file. `find_base` loads the strategy that its `[search]` names
    /// as `base`. Pass `None` when parsing such a base, which may not have a `[search]` itself.
    pub(super) fn parse(
        games: &Registry,
        schema: &Schema,
        name: &str,
        source: Arc<Source>,
        find_base: Option<FindBase<'_>>,
    ) -> Result<Arc<Self>> {
        let entries = parse_file(&source)?;
        let parsed = || Self::from_entries(schema, name, source.clone(), &entries, find_base);
        let Some(Entry { node, .. }) = find(&entries, "game") else {
            return parsed();
        };
        let played = node.to_str("game")?;
        if played == schema.name {
            return parsed();
        }
        // Two versions of a game file have different names, so a strategy for another game is
        // refused there only if it does not fit.
        if !games.is_built_in(schema) {
            let label = format!("it was written for this game, and not for {}", schema.name);
            return parsed().map_err(|error| error.also_at(&node.place, label));
        }
        let message = format!(
            "`{name}` is a strategy for {played}, but the game is {}",
            schema.name
        );
        let error = games.find(played).err();
        Err(error.unwrap_or(Error::input(message)).at(&node.place))
    }

    fn from_entries(
        schema: &Schema,
        name: &str,
        source: Arc<Source>,
        entries: &[Entry],
        find_base: Option<FindBase<'_>>,
    ) -> Result<Arc<Self>> {
        for entry in entries {
            check_top_level_key(schema, entry)?;
        }
        let Some(game) = find(entries, "game") else {
            let error = Error::input(format!(
                "`{}` does not say which game it plays",
                source.name
            ));
            return Err(error.help(format!("start it with `game = \"{}\"`", schema.name)));
        };
        let search = find(entries, "search")
            .map(|entry| read_search(name, entry, find_base))
            .transpose()?;

        let mut params = read_params(
            schema,
            section_entries(entries, "params")?,
            search.is_some(),
        )?;
        let mut script_params = Vec::new();
        for FileParam { name, value, .. } in &params {
            let kind = if value.is_number() {
                Type::Number
            } else {
                Type::Truth
            };
            script_params.push(Param {
                name: name.clone(),
                kind,
                value: value.as_f64().unwrap_or(f64::from(*value == true)),
            });
        }
        if let Some(search) = &search {
            let place = search.playouts_place.clone();
            params.push(FileParam {
                name: PLAYOUTS_KEY.into(),
                value: search.playouts.into(),
                place,
            });
        }
        let mut ranges = Vec::new();
        for Entry {
            key,
            key_place,
            node,
        } in section_entries(entries, "train")?
        {
            let phrase = node.to_phrase(&key, "a range in quotes, such as \"0..1.5\"")?;
            ranges.push(
                ParamRange::parse(&script_params, &key, &phrase)
                    .map_err(|error| error.at(&key_place))?,
            );
        }
        let keys = schema.key_kinds();
        let parser = Parser::new(&schema.vocabulary, &keys, &script_params, search.is_some());
        let programs = read_programs(schema, &section_entries(entries, "decide")?, parser)?;
        let script = Script {
            programs,
            params: script_params,
        };
        let about = find(entries, "about").map_or(Ok(""), |entry| entry.node.to_str("about"))?;
        Ok(Arc::new(Self {
            name: name.into(),
            about: about.into(),
            game: game.node.to_str("game")?.into(),
            came_with_its_game: schema.bundled_strategy_text(name) == Some(&source.text),
            vocabulary: schema.vocabulary.clone(),
            source,
            params,
            ranges,
            script,
            search,
        }))
    }

    pub(super) fn is_compiled_for(&self, schema: &Schema) -> bool {
        Arc::ptr_eq(&self.vocabulary, &schema.vocabulary)
    }

    /// The same text, compiled for the game of `schema`.
    pub(super) fn compiled_for(&self, games: &Registry, schema: &Schema) -> Result<Arc<Self>> {
        let find_base = |_: &str| {
            let base = self.play_out_strategy().expect("the text names a base");
            base.compiled_for(games, schema)
        };
        let source = self.source.clone();
        Self::parse(games, schema, &self.name, source, Some(&find_base))
    }

    pub fn uses_play_outs(&self) -> bool {
        self.search.is_some()
    }

    /// If this strategy has a `[search]`: the strategy that every seat follows in its play-outs.
    pub(super) fn play_out_strategy(&self) -> Option<&Self> {
        Some(&self.search.as_ref()?.base)
    }

    /// Whether the file is, word for word, the bundled strategy of its name.
    pub(super) fn is_bundled(&self, schema: &Schema) -> bool {
        schema.bundled_strategy_text(&self.name) == Some(&self.source.text)
            && self
                .play_out_strategy()
                .is_none_or(|base| base.is_bundled(schema))
    }

    /// Whether both strategy files have the same text, as do the `base` strategies of their
    /// `[search]`.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.source.text == other.source.text
            && self
                .play_out_strategy()
                .zip(other.play_out_strategy())
                .is_none_or(|(a, b)| a.is_same(b))
    }

    /// The key by which a scenario overrides `param`: `STRATEGY.PARAM`.
    pub fn key_of(&self, param: &FileParam) -> String {
        format!("{}.{}", self.name, param.name)
    }

    /// The index of the parameter called `name` among those that the strategy's rules can read.
    pub(super) fn script_param_index(&self, name: &str) -> Option<usize> {
        self.script
            .params
            .iter()
            .position(|param| param.name == name)
    }

    /// The strategy file's text, comments included, with the parameters' values replaced by
    /// `values`, in order. If `base` is given, it replaces the `base` of the `[search]` section.
    pub(super) fn text_with(&self, values: &[RuleValue], base: Option<&str>) -> String {
        let mut edits = Vec::new();
        for (param, value) in self.params.iter().zip(values) {
            if param.value != *value {
                edits.push((param.place.span.clone(), value.to_string()));
            }
        }
        if let (Some(search), Some(base)) = (&self.search, base) {
            edits.push((
                search.base_place.span.clone(),
                RuleValue::from(base).to_string(),
            ));
        }
        // Edit from the end of the text backwards, so that the remaining edits' offsets stay valid.
        edits.sort_by_key(|(span, _)| Reverse(span.start));
        let mut text = self.source.text.clone();
        for (mut span, mut written) in edits {
            // A comment after the value stays in its column if there is room.
            let rest = text[span.end..].trim_start_matches(' ');
            if rest.starts_with('#') {
                span.end = text.len() - rest.len();
                written = format!("{written:<0$} ", span.len() - 1);
            }
            text.replace_range(span, &written);
        }
        text
    }

    /// The strategy with some parameters changed, each by an entry `OWNER.PARAM = VALUE`. If two
    /// entries set one parameter, the later wins.
    pub(super) fn policy<'a>(
        &self,
        changes: impl IntoIterator<Item = &'a Entry>,
    ) -> Result<Policy> {
        let mut script = self.script.clone();
        let mut search = self.search.as_ref().map(|own| PlayoutSearch {
            playouts: own.playouts,
            base: own.base.script.clone(),
        });
        for Entry { key, node, .. } in changes {
            let name = key.rsplit('.').next().unwrap_or(key);
            if let Some(index) = self.script_param_index(name) {
                let param = &mut script.params[index];
                param.value = match param.kind {
                    Type::Number => node
                        .to_number()
                        .ok_or_else(|| node.wrong_type_error(key, "a number"))?,
                    Type::Truth => node.to_bool(key)?.into(),
                };
            } else if let (PLAYOUTS_KEY, Some(search)) = (name, &mut search) {
                search.playouts = node.integer_in(key, PLAYOUT_COUNT_RANGE)?;
            }
        }
        Ok(Policy::Script { script, search })
    }
}

fn find<'a>(entries: &'a [Entry], key: &str) -> Option<&'a Entry> {
    entries.iter().find(|entry| entry.key == key)
}

/// The entries of the section `[name]`, or none if the file lacks it.
fn section_entries(entries: &[Entry], name: &str) -> Result<Vec<Entry>> {
    find(entries, name).map_or(Ok(Vec::new()), |entry| entry.node.flattened_entries(name))
}

fn check_top_level_key(schema: &Schema, entry: &Entry) -> Result<()> {
    const KEYS: [&str; 6] = ["game", "about", "params", "train", "decide", "search"];
    let key = entry.key.as_str();
    let error = entry.error(format!("a strategy has no key `{key}`"));
    Err(match key {
        _ if KEYS.contains(&key) => return Ok(()),
        _ if is_decision(schema, key) => error.help(MISPLACED_DECISION_HELP),
        "players" | "rules" | "goals" | "games" => {
            error.help("this looks like a scenario, not a strategy")
        }
        "name" => error.help("a strategy's name is its file's name"),
        _ => error.suggest(key, KEYS),
    })
}

fn is_decision(schema: &Schema, name: &str) -> bool {
    schema
        .vocabulary
        .decisions
        .iter()
        .any(|decision| decision.name == name)
}

fn read_search(
    name: &str,
    section: &Entry,
    find_base: Option<FindBase<'_>>,
) -> Result<SearchSection> {
    const KEYS: [&str; 2] = [PLAYOUTS_KEY, "base"];
    let Some(find_base) = find_base else {
        let error = Error::input(format!(
            "`{name}` searches, so it cannot be the base of a search"
        ));
        return Err(error.help("name a strategy that has no `[search]`"));
    };
    let entries = section.node.flattened_entries("search")?;
    if let Some(entry) = entries
        .iter()
        .find(|entry| !KEYS.contains(&entry.key.as_str()))
    {
        return Err(entry
            .error(format!("`[search]` has no key `{}`", entry.key))
            .suggest(&entry.key, KEYS));
    }
    let required = |key| match find(&entries, key) {
        Some(entry) => Ok(&entry.node),
        None => Err(section.error(format!("`[search]` needs `{key}`")).help(
            "`playouts` is how often each option is played out, and `base` the strategy that plays",
        )),
    };
    let playouts = required(PLAYOUTS_KEY)?;
    let count = playouts.integer_in(PLAYOUTS_KEY, PLAYOUT_COUNT_RANGE)?;
    let base = required("base")?;
    Ok(SearchSection {
        playouts: count,
        playouts_place: playouts.place.clone(),
        base: find_base(base.to_str("base")?).map_err(|error| error.at(&base.place))?,
        base_place: base.place.clone(),
    })
}

fn read_params(schema: &Schema, entries: Vec<Entry>, searches: bool) -> Result<Vec<FileParam>> {
    if let Some(extra) = entries.get(MAX_PARAMS) {
        return Err(extra.error(format!(
            "the strategy has more than {MAX_PARAMS} parameters, which is the limit"
        )));
    }
    let mut params = Vec::new();
    for Entry {
        key,
        key_place,
        node,
    } in entries
    {
        check_param_name(&key).map_err(|error| error.at(&key_place))?;
        if searches && key == PLAYOUTS_KEY {
            let error = Error::input("`playouts` is already a key of `[search]`").at(&key_place);
            return Err(error.help("give the parameter another name"));
        }
        let value = node.normal_value();
        if !value.is_number() && value.as_bool().is_none() {
            let error = node.wrong_type_error(&key, "a number, true or false");
            return Err(if is_decision(schema, &key) {
                error.help(MISPLACED_DECISION_HELP)
            } else {
                error
            });
        }
        params.push(FileParam {
            name: key,
            value,
            place: node.place,
        });
    }
    Ok(params)
}

/// Compiles the entries of `[decide]` into one program for each of the game's decisions. A decision
/// that the file leaves out gets a program with no rules.
fn read_programs(
    schema: &Schema,
    entries: &[Entry],
    mut parser: Parser<'_>,
) -> Result<Vec<Program>> {
    let decisions = &schema.vocabulary.decisions;
    if let Some(Entry { key, key_place, .. }) = entries
        .iter()
        .find(|entry| !is_decision(schema, &entry.key))
    {
        let error = Error::input(format!("{} has no decision `{key}`", schema.name)).at(key_place);
        return Err(error.suggest(key, decisions.iter().map(|decision| &decision.name)));
    }
    let mut programs = Vec::new();
    for decision in decisions {
        let name = &decision.name;
        let mut program = Program::default();
        match find(entries, name).map(|entry| &entry.node) {
            Some(node) if decision.is_yes_no() => {
                let (RuleValue::Bool(_) | RuleValue::Text(_)) = node.as_scalar() else {
                    return Err(node
                        .wrong_type_error(name, "one condition in quotes")
                        .help("join conditions with `and` or `or`"));
                };
                let condition = Phrase {
                    text: node.as_scalar().to_argument(),
                    place: node.place.clone(),
                };
                program = parser.condition(decision, &condition)?;
            }
            Some(node) => {
                for item in node.items() {
                    let rule = item.to_phrase(name, "a rule in quotes, or a list of them")?;
                    program.rules.push(parser.rule(decision, &rule)?);
                }
            }
            None => {}
        }
        programs.push(program);
    }
    Ok(programs)
}
