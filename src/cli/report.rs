//! `evenodds report`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::flags::{GamesFlag, GoalFlags, TableFlags};
use super::output::FormatFlag;
use super::session::SpeedFlags;
use super::staging::{self, Staging};
use super::{Status, terminal};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::experiment::unless_interrupted;
use crate::render::{self, FileOptions, Format};
use crate::report::Report;
use crate::scenario::{GAMES, Scenario};

const EXAMPLES: &str = "\
--games sets the main table's games, 1M by default, and scales the other experiments with it.

Examples:
  evenodds report
  evenodds report irps --set finish=round --games 100k --out my-reports";

const RESULT: &str = "result.json";

/// Is my game balanced, and what should I change?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// `irps`, `raptor`, scenario files, or JSON results of earlier runs [default: both games]
    #[arg(value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    games: GamesFlag,

    #[command(flatten)]
    goals: GoalFlags,

    #[command(flatten)]
    format: FormatFlag,

    /// Write each report to a folder in this one, named after its game
    #[arg(long, value_name = "DIR", default_value = "reports", help_heading = "Output")]
    out: PathBuf,

    /// Write the tables as Parquet too
    #[arg(long, help_heading = "Output")]
    parquet: bool,

    /// Write the charts as PNG too
    #[arg(long, help_heading = "Output")]
    png: bool,

    #[command(flatten)]
    speed: SpeedFlags,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let named = self.load()?;
        if named.len() > 1 && self.format.format == Format::Csv {
            let help = "name one, as in `evenodds report irps`; each report's folder holds its tables as CSV";
            return Err(Error::input("`--format csv` prints one table, so it takes one scenario").help(help));
        }
        let session = self.speed.start()?;
        let runner = &session.runner;
        let reports: Vec<Report> =
            named.iter().map(|(_, scenario)| Report::prepare(scenario, runner)).collect::<Result<_>>()?;
        let folders: Vec<PathBuf> = folder_names(&named).iter().map(|name| self.out.join(name)).collect();
        for folder in &folders {
            staging::prepare_directory(folder)?;
            staging::scratch_file(&folder.join(RESULT))?;
        }

        runner.expect(reports.iter().map(|report| report.games(runner)).sum::<Result<u64>>()?);
        let (mut written, mut status) = (Vec::new(), Ok(Status::Done));
        for (report, folder) in reports.iter().zip(&folders) {
            let Some(mut document) = unless_interrupted(runner.stop.check().and_then(|()| report.play(runner)))? else {
                status = Ok(Status::Interrupted);
                break;
            };
            let page = self.write(&mut document, folder);
            match (&page, self.goals.status(&document)) {
                (Err(_), _) | (_, Status::Done) => {}
                (_, other) => status = Ok(other),
            }
            written.push((document, page));
        }
        let _speed = session.finish();
        let is_one_object = named.len() > 1 && self.format.format == Format::Json;
        if is_one_object {
            terminal::print(render::reports_json(written.iter().map(|(document, _)| document)))?;
        }
        for (index, (document, page)) in written.into_iter().enumerate() {
            self.show(&document, page.as_deref().ok(), index == 0, is_one_object)?;
            status = page.and(status);
        }
        status
    }

    /// Each scenario, with what named it.
    fn load(&self) -> Result<Vec<(PathBuf, Scenario)>> {
        let all = || GAMES.iter().map(|game| game.schema().name.into()).collect();
        let load = |argument: PathBuf| {
            let mut scenario = self.table.load(&argument)?;
            self.games.apply(&mut scenario)?;
            self.goals.apply(&mut scenario)?;
            Ok((argument, scenario))
        };
        (if self.scenarios.is_empty() { all() } else { self.scenarios.clone() }).into_iter().map(load).collect()
    }

    /// Returns where the page is. A report that was stopped early goes beside a complete one, never over it.
    fn write(&self, document: &mut Document, folder: &Path) -> Result<PathBuf> {
        let mut aside = folder.as_os_str().to_owned();
        aside.push("-incomplete");
        let aside = PathBuf::from(aside);
        let is_kept = document.incomplete && Earlier::in_folder(folder).is_some_and(|earlier| earlier.is_complete);
        if is_kept {
            staging::prepare_directory(&aside)?;
        }
        let target = if is_kept { &aside } else { folder };
        let earlier = Earlier::in_folder(target);

        let mut files = render::files(document, FileOptions { parquet: self.parquet, png: self.png, page: true })?;
        files.retain(|(name, _)| name != RESULT);
        let names: Vec<String> = files.iter().map(|(name, _)| name.clone()).chain([RESULT.into()]).collect();
        document.extra.insert("files".into(), names.clone().into());
        files.push((RESULT.into(), render::text(document, Format::Json, None)?.into_bytes()));
        let mut staging = Staging::default();
        files.iter().try_for_each(|(name, bytes)| staging.add(&target.join(name), bytes.as_slice()))?;
        staging.commit()?;

        earlier.iter().try_for_each(|earlier| earlier.remove_all_but(&names))?;
        if is_kept {
            document.warnings.push(format!("the complete report in `{}` is kept as it was", folder.display()));
        } else if let Some(stopped) =
            Earlier::in_folder(&aside).filter(|earlier| !earlier.is_complete && !document.incomplete)
        {
            stopped.remove_all_but(&[])?;
            // It stays if someone else has put a file in it.
            let _ = fs::remove_dir(&aside);
        }
        Ok(target.join("index.html"))
    }

    fn show(&self, document: &Document, page: Option<&Path>, is_first: bool, is_printed: bool) -> Result<()> {
        let place =
            page.map(|page| format!("The whole report: {}", crate::error::printable(&page.display().to_string())));
        if self.format.format != Format::Table {
            match is_printed {
                true => document.warnings.iter().for_each(|warning| terminal::warn(warning)),
                false => self.format.print(document)?,
            }
            place.iter().for_each(|place| terminal::note(place));
            return Ok(());
        }
        let headlines = render::headlines(document, terminal::width());
        let place = place.map_or(String::new(), |place| format!("\n{place}\n"));
        terminal::print(format!("{}{headlines}{place}", if is_first { "" } else { "\n" }))?;
        document.warnings.iter().for_each(|warning| terminal::warn(warning));
        Ok(())
    }
}

/// The game's name. Files that share a game with another scenario add their own, and then a number.
fn folder_names(named: &[(PathBuf, Scenario)]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (argument, scenario) in named {
        let game = scenario.schema().name;
        let is_shared = named.iter().filter(|(_, other)| other.schema().name == game).count() > 1;
        let stem = argument.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let stem: String = stem.chars().take(60).map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
        let wanted = if is_shared && argument != Path::new(game) { format!("{game}-{stem}") } else { game.into() };
        let numbered = (1..).map(|number| if number == 1 { wanted.clone() } else { format!("{wanted}-{number}") });
        let free = numbered.into_iter().find(|name| !names.contains(name) && !name.ends_with("-incomplete"));
        names.extend(free);
    }
    names
}

/// The report that a folder holds already.
struct Earlier {
    folder: PathBuf,
    is_complete: bool,
    files: Vec<String>,
}

impl Earlier {
    fn in_folder(folder: &Path) -> Option<Self> {
        let result: Json = serde_json::from_slice(&fs::read(folder.join(RESULT)).ok()?).ok()?;
        let names = result["files"].as_array()?.iter().filter_map(Json::as_str);
        // A report's files all lie in its own folder.
        let files = names
            .filter(|name| Path::new(name).file_name().is_some_and(|own| own == *name))
            .map(String::from)
            .collect();
        (result["command"] == "report").then(|| Self {
            folder: folder.into(),
            is_complete: result["complete"] == true,
            files,
        })
    }

    fn remove_all_but(&self, kept: &[String]) -> Result<()> {
        let stale = self.files.iter().filter(|name| !kept.contains(name)).map(|name| self.folder.join(name));
        stale.filter(|path| path.is_file()).try_for_each(|path| {
            fs::remove_file(&path)
                .map_err(|error| Error::failure(format!("cannot remove `{}`: {error}", path.display())))
        })
    }
}
