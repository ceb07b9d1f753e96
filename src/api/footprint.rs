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
use crate::model::{CancelToken, LEARNER};
use crate::render::{FileOptions, RESULT_FILE};
use crate::request::{Command, MapRequest, Request, TrainRequest, TuneRequest};
use crate::scenario::Scenario;

/// The most games for a scenario in the short trial run that finds out which files a job writes.
/// Some grids and charts appear only once an event has happened often enough, and this many games
/// are enough for those.
const MAX_TRIAL_RUN_GAMES: u64 = 400;
/// The time limit of the short trial run that finds out which files a job writes. A run that is
/// stopped at the limit gives the file names that it has so far.
const TRIAL_RUN_TIME_LIMIT: Duration = Duration::from_secs(2);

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

    /// Whether the job's first scenario equals the scenario that is stored in the file `result`.
    pub fn repeats(&self, result: &Path) -> bool {
        super::Scenario::load(result)
            .is_ok_and(|stored| self.request.scenarios.first() == Some(&stored.0))
    }

    /// Predicts the paths of the files that the job will write. It runs the same job on a few games
    /// and takes that run's file names, so that we need not maintain a list for each command.
    pub fn predict_output_paths(&self, options: FileOptions) -> BTreeSet<String> {
        let mut names = BTreeSet::from([RESULT_FILE.to_owned()]);
        names.extend(self.proposed_scenario_file_names());
        names.extend(self.file_names_from_trial_run(options).unwrap_or_default());
        names
    }

    /// The paths of the TOML file that a search proposes, and of the copied
    /// files that it refers to. They are listed here because a short trial run may propose nothing.
    fn proposed_scenario_file_names(&self) -> Vec<String> {
        let Some(AnswerFile { stem, .. }) = AnswerFile::of(self.command()) else {
            return Vec::new();
        };
        if let Command::Train(_) = self.request.command {
            return vec![format!("{stem}.toml")];
        }
        if let (Command::Map(_), [scenario]) = (&self.request.command, &self.request.scenarios[..])
        {
            let files = scenario.to_flat_toml(stem);
            return files.into_iter().map(|(name, _)| name).collect();
        }
        self.request
            .tables()
            .iter()
            .flat_map(|table| table.to_toml(stem))
            .map(|(name, _)| name)
            .collect()
    }

    fn file_names_from_trial_run(&self, options: FileOptions) -> Result<Vec<String>> {
        let mut request = self.request.clone();
        request.options.precision = None;
        if let Command::Tune(TuneRequest { budget, .. })
        | Command::Map(MapRequest { budget, .. })
        | Command::Train(TrainRequest { budget, .. }) = &mut request.command
        {
            *budget = None;
        }
        for scenario in &mut request.scenarios {
            let games = scenario
                .games
                .map_or(MAX_TRIAL_RUN_GAMES, |games| games.min(MAX_TRIAL_RUN_GAMES));
            *scenario = scenario.with_games(games);
            if scenario.is_stand_in(LEARNER) {
                *scenario = scenario.with_lessons(games)?;
            }
        }
        let cancel = CancelToken::new();
        let runner = self.runner.apart(cancel.clone());
        let (playing, ended) = mpsc::channel::<()>();
        std::thread::spawn(move || {
            // The wait ends before the time limit if the trial run finishes, because that drops the
            // channel's sender, `playing`.
            _ = ended.recv_timeout(TRIAL_RUN_TIME_LIMIT);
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
