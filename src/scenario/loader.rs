//! Finds the files that a scenario names, on the disk or in memory, and reads and parses each once.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::input::read_input;
use super::strategy::{FindBase, StrategyFile};
use crate::error::{Error, Result, Source};
use crate::model::{FileKind, Registry, RuleFile, Schema};

pub(crate) struct Loader {
    pub(super) games: Registry,
    texts: Cache<Source>,
    strategies: Cache<StrategyFile>,
    rule_files: Cache<RuleFile>,
    /// Its files are from a shard of release 0.1.0.
    pub(super) is_format_1: bool,
    /// If false, `texts` holds the only files that there are.
    reads_disk: bool,
}

/// Starts the path under which a bundled strategy's text is kept.
const BUNDLED: &str = "bundled:";

type Cache<T> = Mutex<HashMap<PathBuf, Arc<T>>>;

impl Loader {
    pub fn on_disk(games: &Registry) -> Self {
        Self { reads_disk: true, ..Self::in_memory(games, []) }
    }

    /// Each source's name is its path. A path may have been typed on Windows, so `\` also finds a file with `/`.
    pub fn in_memory(games: &Registry, files: impl IntoIterator<Item = Arc<Source>>) -> Self {
        let (texts, strategies, rule_files) = Default::default();
        let loader =
            Self { games: games.clone(), texts, strategies, rule_files, is_format_1: false, reads_disk: false };
        lock(&loader.texts).extend(files.into_iter().map(|source| (loader.key(Path::new(&source.name)), source)));
        loader
    }

    /// Every file read so far, by path.
    pub(super) fn texts(&self) -> BTreeMap<String, String> {
        lock(&self.texts)
            .iter()
            .map(|(path, source)| (portable(&path.to_string_lossy()), source.text.clone()))
            .collect()
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        lock(&self.texts).keys().cloned().collect()
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        lock(&self.texts).contains_key(&self.key(path)) || self.reads_disk && path.is_file()
    }

    /// Also true of a directory or a pipe.
    pub(super) fn exists(&self, path: &Path) -> bool {
        self.has(path) || self.reads_disk && path.exists()
    }

    pub(super) fn rule_file(&self, kind: &FileKind, path: &Path) -> Result<Arc<RuleFile>> {
        let parse = if self.is_format_1 { RuleFile::of_format_1 } else { RuleFile::new };
        cached(&self.rule_files, self.key(path), || Ok(Arc::new(parse(kind, self.read(path, read_input)?))))
    }

    pub(super) fn read(&self, path: &Path, from_disk: fn(&Path) -> Result<Arc<Source>>) -> Result<Arc<Source>> {
        if !self.reads_disk && !self.has(path) {
            let name = path.to_string_lossy();
            let given = self.texts().into_keys().filter(|path| !path.starts_with(BUNDLED));
            let error = Error::input(format!("`{name}` is not among the files that were given"));
            return Err(error.for_lack_of(&name).suggest(&name, given));
        }
        cached(&self.texts, self.key(path), || from_disk(path))
    }

    /// Replaces the text that is kept of a file.
    pub(super) fn replace(&self, path: &Path, text: String) {
        lock(&self.texts).insert(self.key(path), Source::new(path.to_string_lossy(), text));
    }

    /// A bundled strategy, or a file relative to `directory`. An error may suggest one of `others`.
    pub(super) fn strategy(
        &self,
        schema: &Schema,
        name_or_path: &str,
        directory: &Path,
        others: &[&str],
    ) -> Result<Arc<StrategyFile>> {
        let Some(path) = self.locate(schema, name_or_path, directory) else {
            let (error, file) = (self.unknown(schema, name_or_path, others), format!("{name_or_path}.toml"));
            let help = format!("did you mean the file `{file}`?");
            return Err(if self.has(&directory.join(&file)) { error.help(help) } else { error });
        };
        let parse = |name_or_path: &str, path: &Path, find_base: Option<FindBase<'_>>| {
            let name = Path::new(name_or_path).file_stem().unwrap_or_default().to_string_lossy();
            StrategyFile::parse(&self.games, schema, &name, self.read(path, read_input)?, find_base)
        };
        let find_base = |base: &str| match self.locate(schema, base, path.parent().unwrap_or(directory)) {
            Some(path) => parse(base, &path, None),
            None => Err(self.unknown(schema, base, &[])),
        };
        cached(&self.strategies, self.key(&path), || parse(name_or_path, &path, Some(&find_base)))
    }

    /// The path of a strategy's text; `None` for a bare name that is neither bundled nor a file.
    fn locate(&self, schema: &Schema, name_or_path: &str, directory: &Path) -> Option<PathBuf> {
        let Some(text) = schema.strategy(name_or_path) else {
            let path = directory.join(name_or_path);
            return (name_or_path.contains(['/', '\\', '.']) || self.has(&path)).then_some(path);
        };
        // Bundled text joins the files read, so a shard keeps its meaning when a later release retunes the strategy.
        let path = PathBuf::from(format!("{BUNDLED}{name_or_path}"));
        let source = || Source::new(format!("strategies/{}/{name_or_path}.toml", schema.name), text);
        lock(&self.texts).entry(path.clone()).or_insert_with(source);
        Some(path)
    }

    /// `./map.txt` and `map.txt` are one file.
    fn key(&self, path: &Path) -> PathBuf {
        let path = if self.reads_disk { path.into() } else { PathBuf::from(path.to_string_lossy().replace('\\', "/")) };
        path.strip_prefix(".").unwrap_or(&path).into()
    }

    /// The error for a name that is neither bundled nor among `others`.
    fn unknown(&self, schema: &Schema, name: &str, others: &[&str]) -> Error {
        let (game, error) = (&schema.name, Error::input(format!("{} has no strategy `{name}`", schema.name)));
        if let Some(other) = self.games.schemas().find(|other| other.strategy(name).is_some()) {
            let error = error.help(format!("`{name}` plays {}", other.name));
            return error.command_help(format!("`evenodds list {game}` shows this game's"));
        }
        let bundled = schema.strategies.iter().map(|(name, _)| name.as_str());
        error.suggest(name, bundled.chain(others.iter().copied().filter(|other| schema.strategy(other).is_none())))
    }
}

fn lock<T>(cache: &Cache<T>) -> MutexGuard<'_, HashMap<PathBuf, Arc<T>>> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

fn cached<T>(cache: &Cache<T>, key: PathBuf, make: impl FnOnce() -> Result<Arc<T>>) -> Result<Arc<T>> {
    let mut cache = lock(cache);
    if !cache.contains_key(&key) {
        cache.insert(key.clone(), make()?);
    }
    Ok(cache[&key].clone())
}

/// With `/` between its parts, so that a stored job is the same on every system.
pub(super) fn portable(path: &str) -> String {
    path.replace(std::path::MAIN_SEPARATOR, "/")
}

/// A game's own strategies, in its schema's order.
pub(crate) fn bundled_strategies(schema: &Schema) -> Result<Vec<Arc<StrategyFile>>> {
    let loader = Loader::in_memory(&Registry::default(), []);
    schema.strategies.iter().map(|(name, _)| loader.strategy(schema, name, Path::new(""), &[])).collect()
}
