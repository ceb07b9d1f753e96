//! Puts what the learner has learned in the place of the bundled stand-ins.

use std::sync::Arc;

use super::definition::{NamedStrategy, Scenario, StrategySource};
use super::strategy::StrategyFile;
use super::syntax::MAX_GAMES;
use crate::error::{Result, Source};
use crate::model::{LEARNER, SEARCHER};

const LESSONS_KEY: &str = "learner.lessons";

/// The strategy files that a training of the learner gives.
pub(crate) struct LearnedTexts {
    pub learner: String,
    /// It is `None` if the game cannot be played out.
    pub searcher: Option<String>,
}

impl Scenario {
    /// Whether any table has a player who needs the learner to be trained first.
    pub fn seats_stand_in(&self) -> bool {
        let of_across = self.across.iter().flat_map(|key| key.strategy_names());
        let mut names = self.seats.iter().chain(of_across);
        names.any(|name| self.is_stand_in(name))
    }

    /// Whether `name` means the untrained learner here, or a strategy that searches on top of it.
    pub fn is_stand_in(&self, name: &str) -> bool {
        let Some(named) = self.strategies.get(name) else {
            return self.schema().is_stand_in(name);
        };
        named
            .file()
            .is_some_and(|file| self.is_untrained_learner(file.play_out_strategy().unwrap_or(file)))
    }

    /// The games that the learner's parameter `lessons` asks for.
    pub fn lessons(&self) -> Result<u64> {
        let known = self.with_strategy_named(LEARNER)?;
        let lessons = known.value(LESSONS_KEY).as_f64();
        Ok(lessons.unwrap_or(0.0).min(MAX_GAMES as f64) as u64)
    }

    pub fn with_lessons(&self, games: u64) -> Result<Self> {
        self.with_strategy_named(LEARNER)?
            .with_set(LESSONS_KEY, games)
    }

    #[cfg(feature = "report")]
    pub fn sets_lessons(&self) -> bool {
        self.params.contains_key(LESSONS_KEY)
    }

    /// A copy in which `learner` is the stand-in again, if it has been trained.
    #[cfg(feature = "report")]
    pub fn without_learned(&self) -> Result<Self> {
        let mut next = self.clone();
        if self.is_learned(LEARNER) {
            let folder = std::path::Path::new("");
            next.replace_strategy(self.loader.strategy(self.schema(), LEARNER, folder, &[])?);
        }
        Ok(next)
    }

    /// A copy in which `learner` and `searcher` mean `texts`, and in which every other search on
    /// top of the untrained learner has the trained one as its base.
    pub fn with_learned(&self, texts: &LearnedTexts) -> Result<Self> {
        let learner = self.parse_learned(LEARNER, Source::new(LEARNER, &*texts.learner), None)?;
        let mut files = vec![learner.clone()];
        if let Some(text) = &texts.searcher {
            let source = Source::new(SEARCHER, &**text);
            files.push(self.parse_learned(SEARCHER, source, Some(&learner))?);
        }
        for (name, named) in &self.strategies {
            if let Some(file) = named.file().filter(|file| !file.came_with_its_game) {
                // A user's own strategy stays, even under one of the two names.
                files.retain(|learned| learned.name != *name || self.is_learned(name));
                if self.is_stand_in(name) {
                    files.push(self.parse_learned(name, file.source.clone(), Some(&learner))?);
                }
            }
        }

        let mut next = self.clone();
        for file in files {
            next.replace_strategy(file);
        }
        Ok(next)
    }

    /// Whether the strategy `name` was made by an earlier call of [`Self::with_learned`].
    fn is_learned(&self, name: &str) -> bool {
        let file = self.strategies.get(name).and_then(NamedStrategy::file);
        file.is_some_and(|file| file.source.name == name)
    }

    fn is_untrained_learner(&self, file: &StrategyFile) -> bool {
        file.name == LEARNER && file.is_bundled(self.schema())
    }

    fn parse_learned(
        &self,
        name: &str,
        source: Arc<Source>,
        base: Option<&Arc<StrategyFile>>,
    ) -> Result<Arc<StrategyFile>> {
        let games = &self.loader.games;
        match base {
            Some(base) => {
                let find_base = |_: &str| Ok(base.clone());
                StrategyFile::parse(games, self.schema(), name, source, Some(&find_base))
            }
            None => StrategyFile::parse(games, self.schema(), name, source, None),
        }
    }

    /// Makes the name of `file` mean that file, in the seats and in `across`.
    fn replace_strategy(&mut self, file: Arc<StrategyFile>) {
        let name = file.name.clone();
        let source = StrategySource::File(file);
        let unseated = NamedStrategy {
            is_guest: false,
            ..NamedStrategy::guest(&name, source.clone())
        };
        let own = self.strategies.entry(name.clone()).or_insert(unseated);
        let values = self.across.iter_mut().flat_map(|key| &mut key.resolved);
        let of_across = values.flat_map(|value| &mut value.strategies);
        for named in of_across.chain([own]).filter(|named| named.name == name) {
            named.source = source.clone();
        }
    }
}
