//! `evenodds report`.

use std::fs;
use std::path::{Path, PathBuf};

use super::deliver::FormatFlag;
use super::flags::{GamesFlag, GoalFlags, TableFlags};
use super::session::{Session, SpeedFlags, Status};
use super::staging::{Staging, prepare_file};
use super::terminal;
use crate::api::{
    Document, Error, ErrorKind, FileOptions, Format, Job, RESULT_FILE, Result, Scenario, printable, reported_games,
};

const EXAMPLES: &str = "\
--games sets the main table's games, 1M by default, and scales the other experiments with it.

Examples:
  evenodds report
  evenodds report irps --set finish=round --games 100k --out my-reports";

/// Is my game balanced, and what should I change?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Report {
    /// Games' names, scenario files, or JSON results of earlier runs [default: each game that has a report]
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

impl Report {
    pub fn execute(self) -> Result<Status> {
        let named = self.load()?;
        if named.len() > 1 && self.format.format == Format::Csv {
            let help = "name one, as in `evenodds report irps`; each report's folder holds its tables as CSV";
            return Err(Error::input("`--format csv` prints one table, so it takes one scenario").help(help));
        }
        let mut session = Session::start(&self.speed);
        let jobs: Vec<Job> =
            named.iter().map(|(_, scenario)| self.goals.apply(Job::report(scenario))).collect::<Result<_>>()?;
        jobs.iter().try_for_each(|job| session.attach(job.clone()).prepare().map(drop))?;
        let folders: Vec<PathBuf> = folder_names(&named).iter().map(|name| self.out.join(name)).collect();
        folders.iter().try_for_each(|folder| prepare_file(folder, RESULT_FILE))?;

        let (mut reports, mut pages, mut status) = (Vec::new(), Vec::new(), Status::Done);
        for (job, folder) in jobs.into_iter().zip(&folders) {
            let prepared = session.attach(job).prepare()?;
            let checks_goals = prepared.checks_goals();
            let played = if session.was_cancelled() { Err(Error::interrupted()) } else { prepared.execute() };
            if played.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {
                status = Status::Interrupted;
                break;
            }
            let document = played?;
            session.finish(&document);
            status = status.max(session.status(&document, checks_goals));
            let files = document.files(FileOptions { parquet: self.parquet, png: self.png })?;
            let names: Vec<String> = files.iter().map(|(name, _)| name.clone()).collect();
            pages.push(write(&files, &names, document.is_complete(), folder));
            reports.push((document, names));
        }
        if self.format.format == Format::Json {
            terminal::print(Document::reports_json(&reports, named.len() > 1)?)?;
        }
        for (index, ((document, _), page)) in reports.iter().zip(&pages).enumerate() {
            self.print(document, page.as_deref().ok(), index == 0)?;
        }
        pages.into_iter().try_for_each(|page| page.map(drop)).map(|()| status)
    }

    /// Each scenario, with what named it.
    fn load(&self) -> Result<Vec<(PathBuf, Scenario)>> {
        let every_game: Vec<PathBuf> = reported_games().map(PathBuf::from).collect();
        let names = if self.scenarios.is_empty() { &every_game } else { &self.scenarios };
        names.iter().map(|name| Ok((name.clone(), self.games.apply(self.table.load(name)?)?))).collect()
    }

    /// All but JSON, which is one object for all the reports.
    fn print(&self, document: &Document, page: Option<&Path>, is_first: bool) -> Result<()> {
        let mut place = page.map(|page| format!("The whole report: {}", printable(&page.to_string_lossy())));
        match self.format.format {
            Format::Table => {
                let gap = if is_first { "" } else { "\n" };
                let place = place.take().map_or(String::new(), |place| format!("\n{place}\n"));
                terminal::print(format!("{gap}{}{place}", document.headlines(terminal::width())))?;
            }
            Format::Json => {}
            format => terminal::print(document.render(format)?)?,
        }
        document.warnings().for_each(terminal::warn);
        place.iter().for_each(|place| terminal::note(place));
        Ok(())
    }
}

/// Returns where the page is. A report that was stopped early goes beside a complete one, never over it.
fn write(files: &[(String, Vec<u8>)], names: &[String], is_complete: bool, folder: &Path) -> Result<PathBuf> {
    let mut aside = folder.to_owned();
    aside.as_mut_os_string().push("-incomplete");
    let is_kept = !is_complete && Earlier::in_folder(folder).is_some_and(|earlier| earlier.complete);
    let target = if is_kept { &aside } else { folder };
    let earlier = Earlier::in_folder(target);
    Staging::default().with_files(target, files)?.commit()?;
    earlier.iter().try_for_each(|earlier| earlier.remove_all_but(names, target))?;
    if is_kept {
        terminal::warn(&format!("the complete report in `{}` is kept as it was", folder.display()));
    } else if let Some(stopped) = Earlier::in_folder(&aside).filter(|earlier| !earlier.complete && is_complete) {
        stopped.remove_all_but(&[], &aside)?;
        // It stays if someone else has put a file in it.
        let _ = fs::remove_dir(&aside);
    }
    Ok(target.join("index.html"))
}

/// The game's name. Files that share a game with another scenario add their own, and then a number.
fn folder_names(named: &[(PathBuf, Scenario)]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (argument, scenario) in named {
        let game = scenario.game();
        let is_shared = named.iter().filter(|(_, other)| other.game() == game).count() > 1;
        let stem = argument.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let stem: String = stem.chars().take(60).map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
        let wanted = if is_shared && argument != Path::new(game) { format!("{game}-{stem}") } else { game.into() };
        let mut numbered = (1..).map(|number| if number == 1 { wanted.clone() } else { format!("{wanted}-{number}") });
        names.extend(numbered.find(|name| !names.contains(name) && !name.ends_with("-incomplete")));
    }
    names
}

/// The result that a folder holds already.
#[derive(serde::Deserialize)]
struct Earlier {
    command: String,
    complete: bool,
    files: Vec<String>,
}

impl Earlier {
    /// `None` unless it is a report.
    fn in_folder(folder: &Path) -> Option<Self> {
        let earlier: Self = serde_json::from_slice(&fs::read(folder.join(RESULT_FILE)).ok()?).ok()?;
        (earlier.command == "report").then_some(earlier)
    }

    fn remove_all_but(&self, kept: &[String], folder: &Path) -> Result<()> {
        // A report's files all lie in its own folder, so a name with a directory is ignored.
        let own = self.files.iter().filter(|name| Path::new(name).file_name() == Some(name.as_ref()));
        for path in own.filter(|name| !kept.contains(name)).map(|name| folder.join(name)).filter(|path| path.is_file())
        {
            let failure = |error| Error::failure(format!("cannot remove `{}`: {error}", path.display()));
            fs::remove_file(&path).map_err(failure)?;
        }
        Ok(())
    }
}
