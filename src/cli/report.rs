//! `evenodds report`.

use std::path::{Path, PathBuf};

use super::deliver::FormatFlag;
use super::flags::{GamesFlag, GoalFlags, TableFlags};
use super::folder::Folder;
use super::session::{Session, SpeedFlags, Status};
use super::staging::Staging;
use super::terminal;
use crate::api::{Document, Error, ErrorKind, FileOptions, Format, Job, Result, Scenario, printable, reported_games};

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
        let footprints = jobs.iter().map(|job| Ok(session.attach(job.clone()).prepare()?.footprint()));
        let footprints: Vec<_> = footprints.collect::<Result<_>>()?;
        let claim = |(name, footprint): (String, _)| {
            Folder::claim(&self.out.join(&name), self.out.join(name + "-incomplete"), self.options(), footprint)
        };
        let folders: Vec<Folder> =
            folder_names(&named).into_iter().zip(footprints).map(claim).collect::<Result<_>>()?;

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
            pages.push(folder.write(&document, Staging::default()).map(|(folder, _)| folder.join("index.html")));
            reports.push(document);
        }
        let printed = self.print(&reports, &pages, named.len() > 1);
        if reports.len() < named.len() {
            terminal::warn(&format!(
                "the job was interrupted, so it is incomplete: {} of {} reports were begun",
                reports.len(),
                named.len()
            ));
        }
        pages.into_iter().try_for_each(|page| page.map(drop))?;
        // A terminal that has closed takes no result.
        if status == Status::Interrupted { Ok(status) } else { printed.map(|()| status) }
    }

    fn options(&self) -> FileOptions {
        FileOptions { parquet: self.parquet, png: self.png }
    }

    /// Each scenario, with what named it.
    fn load(&self) -> Result<Vec<(PathBuf, Scenario)>> {
        let every_game: Vec<PathBuf> = reported_games().map(PathBuf::from).collect();
        let names = if self.scenarios.is_empty() { &every_game } else { &self.scenarios };
        names.iter().map(|name| Ok((name.clone(), self.games.apply(self.table.load(name)?)?))).collect()
    }

    /// A terminal gets only each report's headlines, and JSON is one object for all of them.
    fn print(&self, reports: &[Document], pages: &[Result<PathBuf>], are_several: bool) -> Result<()> {
        let format = self.format.format;
        if format == Format::Json {
            terminal::print_with(|out| Document::write_reports(reports, are_several, self.options(), out))?;
        }
        for (index, (document, page)) in reports.iter().zip(pages).enumerate() {
            let mut place =
                page.as_ref().ok().map(|page| format!("The whole report: {}", printable(&page.to_string_lossy())));
            terminal::print_with(|out| match format {
                Format::Table => {
                    write!(out, "{}", if index == 0 { "" } else { "\n" })?;
                    document.write_headlines(terminal::width(), out)?;
                    place.take().iter().try_for_each(|place| writeln!(out, "\n{place}"))
                }
                Format::Json => Ok(()),
                _ => document.write_text(format, (None, self.options()), out),
            })?;
            self.format.tell_the_rest(document);
            place.iter().for_each(|place| terminal::note(place));
        }
        Ok(())
    }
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
