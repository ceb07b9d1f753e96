//! Which files of a folder a job may write, and which an earlier job wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;

use crate::games::REGISTRY;
use crate::model::Schema;
use crate::present::{Output, RULES_FILE, TRAINED_STEM, can_have, edition_names, tuned_names};
use crate::render::{CHART_NUMBERS, FileOptions, PAGE_FILES, RESULT_FILE};
use crate::request::{Command, Request, Shard};
use crate::scenario::Scenario;

/// What a prepared job reads, and may write.
pub(crate) struct Footprint {
    command: &'static str,
    schema: Option<&'static Schema>,
    /// The files that are neither tables nor charts.
    others: Vec<String>,
    inputs: BTreeSet<PathBuf>,
}

/// The result that a folder holds already.
pub(crate) struct EarlierResult {
    pub is_complete: bool,
    /// What its job wrote, as paths within the folder.
    pub files: BTreeSet<String>,
}

#[derive(Deserialize)]
struct StoredResult {
    command: String,
    game: String,
    complete: bool,
    scenario: Json,
    tables: BTreeMap<String, IgnoredAny>,
    #[serde(default)]
    best: Json,
    /// Release 0.1.0 lists them only for a report.
    files: Option<Vec<String>>,
}

impl Footprint {
    pub(super) fn of(request: &Request) -> Self {
        let mut others = vec![RESULT_FILE.to_owned()];
        match request.command {
            Command::Report => {
                others.extend(request.scenarios.iter().flat_map(edition_names).chain(PAGE_FILES.map(String::from)))
            }
            Command::Tune { .. } => {
                others.extend(request.tables().iter().flat_map(tuned_names).chain([RULES_FILE.into()]))
            }
            Command::Train { .. } => others.push(format!("{TRAINED_STEM}.toml")),
            Command::Rules => others.push(RULES_FILE.into()),
            _ => {}
        }
        let inputs = request.scenarios.iter().flat_map(Scenario::paths_read).flat_map(fs::canonicalize).collect();
        Self {
            command: request.command.name(),
            schema: request.scenarios.first().map(Scenario::schema),
            others,
            inputs,
        }
    }

    pub fn reads(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.inputs.contains(&path))
    }

    pub fn reads_within(&self, folder: &Path) -> bool {
        folder.canonicalize().is_ok_and(|folder| self.inputs.iter().any(|input| input.starts_with(&folder)))
    }

    /// The files in `folder` that the job may replace.
    pub fn overlap(&self, folder: &Path, options: FileOptions) -> BTreeSet<String> {
        let may_write = |name: &String| {
            let has = |(kind, stem)| self.schema.is_some_and(|schema| can_have(self.command, schema, kind, stem));
            let is_unwanted = name.ends_with(".parquet") && !options.parquet || name.ends_with(".png") && !options.png;
            !is_unwanted && output_of(name).is_some_and(has)
        };
        let names = names_in(folder).filter(may_write).chain(self.others.iter().cloned());
        names.filter(|name| folder.join(name).is_file()).collect()
    }
}

impl EarlierResult {
    /// `None` unless the folder's `result.json` is one of ours.
    pub fn in_folder(folder: &Path) -> Option<Self> {
        let path = Some(folder.join(RESULT_FILE)).filter(|path| path.is_file())?;
        let mut stored: StoredResult = serde_json::from_reader(BufReader::new(File::open(path).ok()?)).ok()?;
        let mut files = stored.files.take().unwrap_or_else(|| stored.files_of_release_0_1(folder));
        // With most of its files absent, it was printed and saved here, and its job wrote none of them.
        if 2 * files.iter().filter(|name| *name != RESULT_FILE && folder.join(name).is_file()).count() + 1 < files.len()
        {
            files.clear();
        }
        // Whatever the list says, it gives no right to a shard or to a file outside the folder.
        let is_inside = |name: &String| {
            name.split(['/', '\\']).all(|part| !["", ".."].contains(&part)) && Path::new(name).is_relative()
        };
        let files = files.into_iter().filter(|name| is_inside(name) && !Shard::is_file_name(name));
        Some(Self { is_complete: stored.complete, files: files.chain([RESULT_FILE.into()]).collect() })
    }
}

impl StoredResult {
    fn files_of_release_0_1(&self, folder: &Path) -> Vec<String> {
        let Ok(game) = REGISTRY.find(&self.game) else { return Vec::new() };
        let was_written = |name: &String| match output_of(name) {
            Some((Output::Table, stem)) => {
                let is_field = [("sweep", "points"), ("replay", "events")].contains(&(&self.command, stem));
                self.tables.contains_key(stem) || stem == "metrics" || is_field
            }
            Some((Output::Chart, stem)) => can_have(&self.command, game.schema(), Output::Chart, stem),
            None => false,
        };
        let mut files: Vec<String> = names_in(folder).filter(was_written).collect();
        // The result does not say whether these were asked for. If they were, each table or chart has one.
        for (usual, extra) in [(".csv", ".parquet"), (".svg", ".png")] {
            let mut stems = files.iter().filter_map(|name| name.strip_suffix(usual));
            if !stems.all(|stem| files.contains(&format!("{stem}{extra}"))) {
                files.retain(|name| !name.ends_with(extra));
            }
        }
        if self.command == "tune" && self.complete {
            let tuned = fs::read_to_string(folder.join("tuned.toml")).unwrap_or_default();
            let played = format!("{}{}", self.scenario, self.best);
            let is_copy = |name: &String| {
                let stem = name.trim_end_matches(".toml").trim_end_matches("-base");
                played.contains(stem) && tuned.contains(&format!("\"tuned-files/{stem}"))
            };
            files.extend(
                names_in(&folder.join("tuned-files")).filter(is_copy).map(|name| format!("tuned-files/{name}")),
            );
            files.push("tuned.toml".into());
        }
        files
    }
}

/// The table or chart that a file of this name would hold.
fn output_of(name: &str) -> Option<(Output, &str)> {
    match name.rsplit_once('.')? {
        (stem, "csv" | "parquet") => {
            Some(stem.strip_suffix(CHART_NUMBERS).map_or((Output::Table, stem), |chart| (Output::Chart, chart)))
        }
        (stem, "svg" | "png") => Some((Output::Chart, stem)),
        _ => None,
    }
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    folder.read_dir().into_iter().flatten().flatten().flat_map(|entry| entry.file_name().into_string())
}
