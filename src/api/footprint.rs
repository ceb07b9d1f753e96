//! Which files a job reads, and which it will write.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use super::executor::Prepared;
use crate::document::AnswerFile;
use crate::engine::Runner;
use crate::error::Result;
use crate::model::CancelToken;
use crate::render::{FileOptions, RESULT_FILE};
use crate::request::{Command, Request, TrainRequest, TuneRequest};
use crate::scenario::Scenario;

/// Enough for the tables and charts that appear only once something has happened often enough.
const REHEARSED_GAMES: u64 = 400;
/// A slower rehearsal is stopped, and gives the names of the files that it has so far.
const LONGEST_REHEARSAL: Duration = Duration::from_secs(2);

pub(crate) struct Footprint {
    request: Request,
    runner: Runner,
    inputs: BTreeSet<PathBuf>,
}

impl Prepared {
    pub fn footprint(&self) -> Footprint {
        let inputs = self
            .request
            .scenarios
            .iter()
            .flat_map(Scenario::paths_read)
            .flat_map(fs::canonicalize)
            .collect();
        Footprint {
            request: self.request.clone(),
            runner: self.runner.clone(),
            inputs,
        }
    }
}

impl Footprint {
    pub fn command(&self) -> &'static str {
        self.request.command.name()
    }

    pub fn reads(&self, path: &Path) -> bool {
        path.canonicalize()
            .is_ok_and(|path| self.inputs.contains(&path))
    }

    pub fn reads_within(&self, folder: &Path) -> bool {
        folder
            .canonicalize()
            .is_ok_and(|folder| self.inputs.iter().any(|input| input.starts_with(&folder)))
    }

    /// Whether the job's scenario is that of the `result` file, unchanged.
    pub fn repeats(&self, result: &Path) -> bool {
        super::Scenario::load(result)
            .is_ok_and(|stored| self.request.scenarios.first() == Some(&stored.0))
    }

    /// The paths of the files that the job should write. They are those of the same job on a few
    /// games, so that no list of names has to be kept.
    pub fn foresee(&self, options: FileOptions) -> BTreeSet<String> {
        let mut names = BTreeSet::from([RESULT_FILE.to_owned()]);
        names.extend(self.answer_files());
        names.extend(self.rehearse(options).unwrap_or_default());
        names
    }

    /// The answer of a search, with the copies that go with it. A rehearsal may find no answer.
    fn answer_files(&self) -> Vec<String> {
        let Some(AnswerFile { stem, .. }) = AnswerFile::of(self.command()) else {
            return Vec::new();
        };
        if let Command::Train(_) = self.request.command {
            return vec![format!("{stem}.toml")];
        }
        self.request
            .tables()
            .iter()
            .flat_map(|table| table.to_toml(stem))
            .map(|(name, _)| name)
            .collect()
    }

    fn rehearse(&self, options: FileOptions) -> Result<Vec<String>> {
        let mut request = self.request.clone();
        request.options.precision = None;
        if let Command::Tune(TuneRequest { budget, .. })
        | Command::Train(TrainRequest { budget, .. }) = &mut request.command
        {
            *budget = None;
        }
        for scenario in &mut request.scenarios {
            let games = scenario
                .games
                .map_or(REHEARSED_GAMES, |games| games.min(REHEARSED_GAMES));
            *scenario = scenario.with_games(games);
        }
        let cancel = CancelToken::new();
        let runner = self.runner.apart(cancel.clone());
        let (playing, ended) = mpsc::channel::<()>();
        std::thread::spawn(move || {
            // This returns early when `playing` is dropped.
            _ = ended.recv_timeout(LONGEST_REHEARSAL);
            cancel.cancel();
        });
        let document = Prepared::new(&request, runner)?.execute()?;
        drop(playing);
        Ok(document
            .lazy_files(options)
            .into_iter()
            .map(|(name, _)| name)
            .collect())
    }
}
