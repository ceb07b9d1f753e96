//! The files that a scenario and its variants have read, so that each is read and parsed once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::input;
use super::strategy::{self, FindBase, StrategyFile};
use crate::error::{Result, Source};
use crate::games::Schema;

#[derive(Default)]
pub(super) struct Shelf {
    texts: Cache<Source>,
    files: Cache<StrategyFile>,
    bundled: Cache<StrategyFile>,
}

type Cache<T> = Mutex<HashMap<PathBuf, Arc<T>>>;

impl Shelf {
    pub fn text(&self, path: &Path) -> Result<Arc<Source>> {
        cached(&self.texts, path, || input::read(path))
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
        if is_file(schema, name_or_path, &path) {
            let find_base = |base: &str| self.base(schema, base, path.parent().unwrap_or(directory));
            return cached(&self.files, &path, || self.parse(schema, &path, Some(&find_base)));
        }
        cached(&self.bundled, Path::new(name_or_path), || {
            StrategyFile::bundled(schema, name_or_path).unwrap_or_else(|| {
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
        if is_file(schema, name_or_path, &path) {
            return self.parse(schema, &path, None);
        }
        StrategyFile::embedded(schema, name_or_path, None)
            .unwrap_or_else(|| Err(strategy::unknown(schema, name_or_path, [])))
    }

    fn parse(&self, schema: &Schema, path: &Path, find_base: Option<FindBase<'_>>) -> Result<Arc<StrategyFile>> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        StrategyFile::parse(schema, &name, self.text(path)?, find_base).map(Arc::new)
    }
}

fn is_file(schema: &Schema, name_or_path: &str, path: &Path) -> bool {
    let is_bundled = schema.strategies.iter().any(|(name, _)| *name == name_or_path);
    !is_bundled && (name_or_path.contains(['/', '\\', '.']) || path.is_file())
}

fn cached<T>(cache: &Cache<T>, path: &Path, make: impl FnOnce() -> Result<Arc<T>>) -> Result<Arc<T>> {
    let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
    if !cache.contains_key(path) {
        cache.insert(path.into(), make()?);
    }
    Ok(cache[path].clone())
}
