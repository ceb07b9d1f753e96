//! `evenodds report`.

use std::fs;
use std::path::{Path, PathBuf};

use super::deliver::FormatFlag;
use super::flags::{PartFlags, TableFlags};
use super::folder::Folder;
use super::session::{Session, SpeedFlags, Status};
use super::staging::{Staging, remove_file};
use super::terminal;
use crate::api::{
    Document, Error, ErrorKind, FileOptions, Footprint, Format, Job, Result, Scenario,
    index_links_to, is_index_page, printable, reported_games,
};

const INDEX: &str = "index.html";

const EXAMPLES: &str = "\
--games sets the main table's games, 1M by default, and scales the other experiments and the \
                        training with it.

Examples:
  evenodds report
  evenodds report raptor --keep sight --across players=2..4
  evenodds report irps --set finish=round --games 100k --out my-reports";

/// Is my game balanced, and what should I change?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ReportFlags {
    /// Games' names, game files, scenario files, or JSON results of earlier runs [default: irps and
    /// raptor]
    #[arg(value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,

    /// A key or a group of keys that no proposal may change, beside those that the scenario keeps
    #[arg(long, value_name = "KEY")]
    keep: Vec<String>,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    format: FormatFlag,

    /// Write each report to a folder in this one, named after its game
    #[arg(
        long,
        value_name = "DIR",
        default_value = "reports",
        help_heading = "Output"
    )]
    out: PathBuf,

    /// Write the tables as Parquet too
    #[arg(long, help_heading = "Output")]
    parquet: bool,

    /// Write the charts as PNG too
    #[arg(long, help_heading = "Output")]
    png: bool,

    #[command(flatten)]
    speed: SpeedFlags,
    #[command(flatten)]
    parts: PartFlags,
}

impl ReportFlags {
    pub fn execute(self) -> Result<Status> {
        self.parts.check_for("report")?;
        let named = self.load()?;
        if named.len() > 1 && self.format.format == Format::Csv {
            let help = "name one, as in `evenodds report irps`; each report's folder holds its \
                        tables as CSV";
            return Err(
                Error::input("`--format csv` prints one table, so it takes one scenario")
                    .help(help),
            );
        }
        let mut session = Session::start(&self.speed);
        let jobs: Vec<Job> = named
            .iter()
            .map(|(_, scenario)| self.job(scenario))
            .collect::<Result<_>>()?;
        let footprints = jobs
            .iter()
            .map(|job| Ok(session.attach(job.clone()).prepare()?.footprint()));
        let footprints: Vec<Footprint> = footprints.collect::<Result<_>>()?;
        let names = folder_names(&named, |name| {
            footprints
                .iter()
                .any(|one| one.reads_within(&self.out.join(name)))
        });
        let claim = |(name, footprint): (&String, _)| {
            Folder::claim(
                &self.out.join(name),
                self.out.join(format!("{name}-incomplete")),
                self.options(),
                footprint,
                &[],
            )
        };
        let folders: Vec<Folder> = names
            .iter()
            .zip(footprints)
            .map(claim)
            .collect::<Result<_>>()?;

        let (mut reports, mut written, mut printed, mut status) =
            (Vec::new(), Vec::new(), Ok(()), Status::Done);
        for (index, (job, folder)) in jobs.into_iter().zip(&folders).enumerate() {
            if named.len() > 1 && !session.was_cancelled() {
                terminal::note(&format!(
                    "Playing report {} of {}: {}",
                    index + 1,
                    named.len(),
                    named[index].0.display()
                ));
            }
            let prints_table = self.format.format == Format::Table;
            let mut has_shown_findings = false;
            let prepared = session.attach(job).prepare()?;
            let checks_goals = prepared.checks_goals();
            let played = if session.was_cancelled() {
                Err(Error::interrupted())
            } else {
                // If printing fails here, it is tried again at the end, which reports the error.
                prepared.execute_report(&mut |findings| {
                    let print = || print_findings(findings, index == 0);
                    has_shown_findings = prints_table && session.without_bar(print).is_ok();
                })
            };
            if played
                .as_ref()
                .is_err_and(|error| error.kind() == ErrorKind::Interrupted)
            {
                status = Status::Interrupted;
                break;
            }
            let document = played?;
            session.finish(&document);
            status = status.max(session.status(&document, checks_goals));
            let place = folder
                .write(&document, Staging::default())
                .map(|(folder, _)| folder);
            if prints_table && !has_shown_findings {
                printed = printed.and_then(|()| print_findings(&document, index == 0));
            }
            printed = printed.and_then(|()| self.print(&document, place.as_ref().ok().copied()));
            written.push(place);
            reports.push(document);
        }
        if self.format.format == Format::Json {
            printed = terminal::print_with(|out| {
                Document::write_reports(&reports, named.len() > 1, self.options(), out)
            });
        }
        if reports.len() < named.len() {
            terminal::warn(&format!(
                "the job was interrupted, so it is incomplete: {} of {} reports were begun",
                reports.len(),
                named.len()
            ));
        }
        let written: Vec<&Path> = written.into_iter().collect::<Result<_>>()?;
        let is_whole = named.len() > 1 && status != Status::Interrupted;
        let index = is_whole
            .then(|| Document::index_page(reports.iter().zip(names.iter().map(String::as_str))));
        self.renew_index(index, &written)?;
        // A terminal that has closed takes no result.
        if status == Status::Interrupted {
            Ok(status)
        } else {
            printed.map(|()| status)
        }
    }

    /// Without a new page, an earlier one goes if it sums up a report that has now been replaced.
    fn renew_index(&self, page: Option<String>, written: &[&Path]) -> Result<()> {
        let path = self.out.join(INDEX);
        let earlier = path
            .is_file()
            .then(|| fs::read_to_string(&path).ok())
            .flatten()
            .filter(|text| is_index_page(text));
        let mut names = written
            .iter()
            .filter_map(|folder| folder.file_name()?.to_str());
        match (page, earlier) {
            (Some(_), None) if path.exists() => terminal::warn(&format!(
                "no index page is written, since `{}` is not ours to replace",
                path.display()
            )),
            (Some(page), _) => {
                let mut staging = Staging::default();
                staging.add(&path, |out| out.write_all(page.as_bytes()))?;
                staging.commit()?;
                terminal::note(&format!("The reports side by side: {}", path.display()));
            }
            (None, Some(earlier)) if names.any(|name| index_links_to(&earlier, name)) => {
                remove_file(&path)?;
                terminal::note(&format!(
                    "Removed {}, which summed up the earlier report",
                    path.display()
                ));
            }
            (None, _) => {}
        }
        Ok(())
    }

    fn job(&self, scenario: &Scenario) -> Result<Job> {
        let job = self.table.apply(Job::report(scenario))?;
        Ok(self.keep.iter().fold(job, |job, key| job.keep(key)))
    }

    fn options(&self) -> FileOptions {
        FileOptions {
            parquet: self.parquet,
            png: self.png,
        }
    }

    /// Each scenario, with what named it.
    fn load(&self) -> Result<Vec<(PathBuf, Scenario)>> {
        let every_game: Vec<PathBuf> = reported_games().map(PathBuf::from).collect();
        let names = if self.scenarios.is_empty() {
            &every_game
        } else {
            &self.scenarios
        };
        names
            .iter()
            .map(|name| Ok((name.clone(), self.table.load(name)?)))
            .collect()
    }

    /// A terminal has the findings already, and gets only the conclusions. JSON waits, since it is
    /// one object for all the reports.
    fn print(&self, document: &Document, folder: Option<&Path>) -> Result<()> {
        let files = [("The whole report", INDEX)]
            .into_iter()
            .chain(document.answer_file());
        let place = |(what, file)| {
            Some(format!(
                "{what}: {}",
                printable(&folder?.join(file).to_string_lossy())
            ))
        };
        let mut places: Vec<String> = files.filter_map(place).collect();
        terminal::print_with(|out| match self.format.format {
            Format::Table => {
                document.write_conclusions(terminal::width(), out)?;
                write!(out, "{}", if places.is_empty() { "" } else { "\n" })?;
                places
                    .drain(..)
                    .try_for_each(|place| writeln!(out, "{place}"))
            }
            Format::Json => Ok(()),
            format => document.write_text(format, (None, self.options()), out),
        })?;
        self.format.tell_the_rest(document);
        places.iter().for_each(|place| terminal::note(place));
        Ok(())
    }
}

fn print_findings(document: &Document, is_first: bool) -> Result<()> {
    terminal::print_with(|out| {
        write!(out, "{}", if is_first { "" } else { "\n" })?;
        document.write_findings(terminal::width(), out)
    })
}

/// The game's name. A file adds its own if it shares its game with another scenario, or if that
/// folder `holds_input`. A number settles any clash that is left.
fn folder_names(named: &[(PathBuf, Scenario)], holds_input: impl Fn(&str) -> bool) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (argument, scenario) in named {
        let game = scenario.game();
        let is_taken = named
            .iter()
            .filter(|(_, other)| other.game() == game)
            .count()
            > 1
            || holds_input(game);
        let stem = argument
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let stem: String = stem
            .chars()
            .take(60)
            .map(|c| if c.is_alphanumeric() { c } else { '_' })
            .collect();
        let wanted = if is_taken && argument != Path::new(game) {
            format!("{game}-{stem}")
        } else {
            game.into()
        };
        let mut numbered = (1..).map(|number| {
            if number == 1 {
                wanted.clone()
            } else {
                format!("{wanted}-{number}")
            }
        });
        names.extend(numbered.find(|name| {
            !names.contains(name) && !name.ends_with("-incomplete") && !holds_input(name)
        }));
    }
    names
}
