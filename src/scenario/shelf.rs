//! The files that a scenario and its variants have read, so that each is read and parsed once.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::input;
use super::strategy::{self, FindBase, StrategyFile};
use crate::error::{Error, Result, Source};
use crate::games::Schema;

#[derive(Default)]
pub(super) struct Shelf {
    texts: Cache<Source>,
    files: Cache<StrategyFile>,
    bundled: Cache<StrategyFile>,
    /// Its texts are the only files that there are.
    is_sealed: bool,
}

type Cache<T> = Mutex<HashMap<PathBuf, Arc<T>>>;

impl Shelf {
    /// A shelf that never reads the disk, with these texts by path.
    pub fn sealed(texts: &BTreeMap<String, String>) -> Self {
        let texts = texts.iter().map(|(path, text)| (path.into(), Source::new(path, text))).collect();
        Self { texts: Mutex::new(texts), is_sealed: true, ..Self::default() }
    }

    /// Every file read so far, by path.
    pub fn texts(&self) -> BTreeMap<String, String> {
        lock(&self.texts).iter().map(|(path, source)| (path.to_string_lossy().into(), source.text.clone())).collect()
    }

    pub fn has(&self, path: &Path) -> bool {
        lock(&self.texts).contains_key(path) || !self.is_sealed && path.is_file()
    }

    pub fn text(&self, path: &Path) -> Result<Arc<Source>> {
        self.read(path, input::read)
    }

    pub fn read(&self, path: &Path, from_disk: fn(&Path) -> Result<Arc<Source>>) -> Result<Arc<Source>> {
        let absent = || Err(Error::input(format!("the shard lacks the file `{}`", path.display())));
        cached(&self.texts, path, || if self.is_sealed { absent() } else { from_disk(path) })
    }

    /// Keeps only what matters of a large file.
    pub fn replace(&self, path: &Path, text: String) {
        lock(&self.texts).insert(path.into(), Source::new(path.to_string_lossy(), text));
    }

    /// A bundled strategy, or a file relative to `directory`. An error may suggest one of `others`.
    pub fn strategy<'a>(
        &self,
        schema: &Schema,
        name_or_path: &str,
        directory: &Path,
        others: impl IntoIterator<Item = &'a str>,
    ) -> Result<Arc<StrategyFile>> {
        let path = directory.join(name_or_path);
        if self.is_file(schema, name_or_path, &path) {
            let find_base = |base: &str| self.base(schema, base, path.parent().unwrap_or(directory));
            return cached(&self.files, &path, || self.parse(schema, &path, Some(&find_base)));
        }
        cached(&self.bundled, Path::new(name_or_path), || {
            let find_base = |base: &str| self.base(schema, base, directory);
            self.embedded(schema, name_or_path, Some(&find_base)).unwrap_or_else(|| {
                let (error, file) = (strategy::unknown(schema, name_or_path, others), format!("{name_or_path}.toml"));
                Err(if directory.join(&file).is_file() {
                    error.help(format!("did you mean the file `{file}`?"))
                } else {
                    error
                })
            })
        })
    }

    fn base(&self, schema: &Schema, name_or_path: &str, directory: &Path) -> Result<Arc<StrategyFile>> {
        let path = directory.join(name_or_path);
        if self.is_file(schema, name_or_path, &path) {
            return self.parse(schema, &path, None);
        }
        self.embedded(schema, name_or_path, None).unwrap_or_else(|| Err(strategy::unknown(schema, name_or_path, [])))
    }

    /// Its text joins the files read, so a shard keeps its meaning when a later release retunes the strategy.
    fn embedded(
        &self,
        schema: &Schema,
        name: &str,
        find_base: Option<FindBase<'_>>,
    ) -> Option<Result<Arc<StrategyFile>>> {
        let source = strategy::bundled_source(schema, name)?;
        let kept = cached(&self.texts, Path::new(&format!("bundled:{name}")), || Ok(source));
        Some(kept.and_then(|source| StrategyFile::parse(schema, name, source, find_base).map(Arc::new)))
    }

    fn parse(&self, schema: &Schema, path: &Path, find_base: Option<FindBase<'_>>) -> Result<Arc<StrategyFile>> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        StrategyFile::parse(schema, &name, self.text(path)?, find_base).map(Arc::new)
    }

    fn is_file(&self, schema: &Schema, name_or_path: &str, path: &Path) -> bool {
        let is_bundled = schema.strategies.iter().any(|(name, _)| *name == name_or_path);
        !is_bundled && (name_or_path.contains(['/', '\\', '.']) || self.has(path))
    }
}

fn lock<T>(cache: &Cache<T>) -> MutexGuard<'_, HashMap<PathBuf, Arc<T>>> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

fn cached<T>(cache: &Cache<T>, path: &Path, make: impl FnOnce() -> Result<Arc<T>>) -> Result<Arc<T>> {
    let mut cache = lock(cache);
    if !cache.contains_key(path) {
        cache.insert(path.into(), make()?);
    }
    Ok(cache[path].clone())
}
