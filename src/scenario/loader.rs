//! Finds the files that a scenario names, on the disk or in memory. Each is read and parsed once.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::input::read_input;
use super::strategy::{FindBase, StrategyFile};
use crate::error::{Error, Result, Source};
use crate::model::{FileKind, GameFile, Registry, RuleFile, Schema};

pub(crate) struct Loader {
    pub(super) games: Registry,
    /// The scenario's game, once it is loaded, unless it is a built-in one.
    game_file: OnceLock<Arc<GameFile>>,
    texts: Cache<Source>,
    strategies: Cache<StrategyFile>,
    rule_files: Cache<RuleFile>,
    /// Whether the files come from a shard (a saved part of a job) written by release 0.1.0. If so,
    /// maps are parsed as that release parsed them.
    pub(super) is_format_1: bool,
    /// Whether files may be read from the disk. If not, only the files in `texts` can be found.
    reads_disk: bool,
}

/// The prefix of the made-up path under which a bundled strategy's text is cached.
const BUNDLED_PATH_PREFIX: &str = "bundled:";

type Cache<T> = Mutex<HashMap<PathBuf, Arc<T>>>;

impl Loader {
    pub fn on_disk(games: &Registry) -> Self {
        Self {
            reads_disk: true,
            ..Self::in_memory(games, [])
        }
    }

    /// A loader that finds only `files` and never reads the disk. Each file's `name` is its path.
    pub fn in_memory(games: &Registry, files: impl IntoIterator<Item = Arc<Source>>) -> Self {
        let loader = Self {
            games: games.clone(),
            game_file: OnceLock::new(),
            texts: Cache::default(),
            strategies: Cache::default(),
            rule_files: Cache::default(),
            is_format_1: false,
            reads_disk: false,
        };
        lock(&loader.texts).extend(
            files
                .into_iter()
                .map(|source| (loader.cache_key(Path::new(&source.name)), source)),
        );
        loader
    }

    pub(super) fn game_file(&self) -> Option<&Arc<GameFile>> {
        self.game_file.get()
    }

    pub(super) fn set_game_file(&self, file: &Arc<GameFile>) {
        self.game_file.get_or_init(|| file.clone());
    }

    /// The text of every file read so far, by its path.
    pub(super) fn texts(&self) -> BTreeMap<String, String> {
        let texts = lock(&self.texts);
        texts
            .iter()
            .map(|(path, source)| (portable_path(&path.to_string_lossy()), source.text.clone()))
            .collect()
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        lock(&self.texts).keys().cloned().collect()
    }

    pub(super) fn has_file(&self, path: &Path) -> bool {
        lock(&self.texts).contains_key(&self.cache_key(path)) || self.reads_disk && path.is_file()
    }

    /// Whether anything is at `path`. Unlike [`Self::has`], this also accepts a directory or a
    /// pipe.
    pub(super) fn exists(&self, path: &Path) -> bool {
        self.has_file(path) || self.reads_disk && path.exists()
    }

    pub(super) fn rule_file(&self, kind: &FileKind, path: &Path) -> Result<Arc<RuleFile>> {
        let parse = if self.is_format_1 {
            RuleFile::from_release_0_1
        } else {
            RuleFile::new
        };
        get_or_load(&self.rule_files, self.cache_key(path), || {
            Ok(Arc::new(parse(kind, self.read(path, read_input)?)))
        })
    }

    pub(super) fn read(
        &self,
        path: &Path,
        from_disk: fn(&Path) -> Result<Arc<Source>>,
    ) -> Result<Arc<Source>> {
        if !self.reads_disk && !self.has_file(path) {
            let name = path.to_string_lossy();
            let given = self
                .texts()
                .into_keys()
                .filter(|path| !path.starts_with(BUNDLED_PATH_PREFIX));
            let error = Error::input(format!("`{name}` is not among the files that were given"));
            return Err(error.for_lack_of(&name).suggest(&name, given));
        }
        get_or_load(&self.texts, self.cache_key(path), || from_disk(path))
    }

    /// Replaces the cached text of the file at `path`. The file on the disk is not changed.
    pub(super) fn replace(&self, path: &Path, text: String) {
        lock(&self.texts).insert(
            self.cache_key(path),
            Source::new(path.to_string_lossy(), text),
        );
    }

    /// Loads a bundled strategy by name, or a strategy file by a path relative to `directory`. If
    /// there is none, the error may suggest a similar name from `known`.
    pub(super) fn strategy(
        &self,
        schema: &Schema,
        name_or_path: &str,
        directory: &Path,
        known: &[&str],
    ) -> Result<Arc<StrategyFile>> {
        let Some(path) = self.locate(schema, name_or_path, directory) else {
            let error = self.unknown_strategy(schema, name_or_path, known);
            let file = format!("{name_or_path}.toml");
            let help = format!("did you mean the file `{file}`?");
            return Err(if self.has_file(&directory.join(&file)) {
                error.help(help)
            } else {
                error
            });
        };
        let find_base =
            |base: &str| match self.locate(schema, base, path.parent().unwrap_or(directory)) {
                Some(path) => self.parse_strategy(schema, base, &path, None),
                None => Err(self.unknown_strategy(schema, base, &[])),
            };
        get_or_load(&self.strategies, self.cache_key(&path), || {
            self.parse_strategy(schema, name_or_path, &path, Some(&find_base))
        })
    }

    fn parse_strategy(
        &self,
        schema: &Schema,
        name_or_path: &str,
        path: &Path,
        find_base: Option<FindBase<'_>>,
    ) -> Result<Arc<StrategyFile>> {
        let name = Path::new(name_or_path)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        StrategyFile::parse(
            &self.games,
            schema,
            &name,
            self.read(path, read_input)?,
            find_base,
        )
    }

    /// The path from which to read a strategy. It is `None` if `name_or_path` does not look like a
    /// path and is neither a bundled strategy nor an existing file.
    fn locate(&self, schema: &Schema, name_or_path: &str, directory: &Path) -> Option<PathBuf> {
        let Some(text) = schema.bundled_strategy_text(name_or_path) else {
            let path = directory.join(name_or_path);
            return (name_or_path.contains(['/', '\\', '.']) || self.has_file(&path))
                .then_some(path);
        };
        // A bundled strategy's text is cached like a file that was read, so that stored jobs
        // include it and play the same even if a later release changes that strategy.
        let path = PathBuf::from(format!("{BUNDLED_PATH_PREFIX}{name_or_path}"));
        let name = match self.game_file() {
            Some(file) => format!("{} (strategy {name_or_path})", file.name()),
            None => format!("strategies/{}/{name_or_path}.toml", schema.name),
        };
        lock(&self.texts)
            .entry(path.clone())
            .or_insert_with(|| Source::new(name, text));
        Some(path)
    }

    /// Normalises `path` for use as a cache key, so that `./map.txt` and `map.txt` are one file.
    /// For in-memory files `\` also becomes `/`, since the path may have been typed on Windows.
    fn cache_key(&self, path: &Path) -> PathBuf {
        let path = if self.reads_disk {
            path.into()
        } else {
            PathBuf::from(path.to_string_lossy().replace('\\', "/"))
        };
        path.strip_prefix(".").unwrap_or(&path).into()
    }

    /// The error for an unknown strategy. It suggests a similar bundled name, or one from `known`.
    fn unknown_strategy(&self, schema: &Schema, name: &str, known: &[&str]) -> Error {
        let game = self.game_file().map_or(&*schema.name, |file| file.name());
        let error = Error::input(format!("{game} has no strategy `{name}`"));
        if self.game_file().is_none()
            && let Some(other) = self
                .games
                .schemas()
                .find(|other| other.bundled_strategy_text(name).is_some())
        {
            let error = error.help(format!("`{name}` plays {}", other.name));
            return error.command_help(format!("`evenodds list {game}` shows this game's"));
        }
        let bundled = schema.strategies.iter().map(|(name, _)| name.as_str());
        error.suggest(
            name,
            bundled.chain(
                known
                    .iter()
                    .copied()
                    .filter(|other| schema.bundled_strategy_text(other).is_none()),
            ),
        )
    }
}

fn lock<T>(cache: &Cache<T>) -> MutexGuard<'_, HashMap<PathBuf, Arc<T>>> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What `cache` holds under `key`. If it holds nothing yet, `make` is called to fill it.
fn get_or_load<T>(
    cache: &Cache<T>,
    key: PathBuf,
    make: impl FnOnce() -> Result<Arc<T>>,
) -> Result<Arc<T>> {
    let mut cache = lock(cache);
    if !cache.contains_key(&key) {
        cache.insert(key.clone(), make()?);
    }
    Ok(cache[&key].clone())
}

/// `path` with `/` between its parts, so that a stored job is the same on every system.
pub(super) fn portable_path(path: &str) -> String {
    path.replace(std::path::MAIN_SEPARATOR, "/")
}

/// The strategies that come with a game, in its schema's order.
pub(crate) fn bundled_strategies(schema: &Schema) -> Result<Vec<Arc<StrategyFile>>> {
    let loader = Loader::in_memory(&Registry::default(), []);
    schema
        .strategies
        .iter()
        .map(|(name, _)| loader.strategy(schema, name, Path::new(""), &[]))
        .collect()
}
