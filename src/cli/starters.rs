//! `init` and `new`: the commands that write files to start from. They overwrite nothing.

use std::path::{Component, Path, PathBuf};

use super::examples::Example;
use super::flags::one_of;
use super::staging::Staging;
use super::terminal;
use crate::api::{
    Command, Error, FileOptions, InitRequest, Job, Result, WriteFile, is_game_file, printable,
    shell_join,
};

const NEW_HELP: &str = "\
It writes a game in Python with a strategy, and evenodds.py, which tells your editor the names that \
                        a game may use.

Examples:
  evenodds new my-game
  evenodds new my-game --like cards";

/// Write a game of your own to edit, ready to run; it overwrites nothing
#[derive(clap::Args)]
#[command(after_help = NEW_HELP)]
pub(super) struct NewFlags {
    /// Where to write it
    dir: PathBuf,

    /// The example to start from
    #[arg(
        long,
        value_name = "EXAMPLE",
        default_value = "dice",
        value_parser = one_of(Example::ALL.map(|example| (example.name, example))),
    )]
    like: Example,
}

impl NewFlags {
    pub fn execute(&self) -> Result<()> {
        let mut files: Vec<(String, WriteFile<'_>)> = Vec::new();
        for (name, text) in self.like.texts() {
            let write = move |out: &mut dyn std::io::Write| out.write_all(text.as_bytes());
            files.push((name.into(), Box::new(write)));
        }
        let again = format!("evenodds new DIR --like {}", self.like.name);
        let paths = write_new_files(&self.dir, &files, &again)?;
        let game = shell_join([as_argument(&paths[0])]);
        terminal::print(format!(
            "\nThe rules are in {game}. Play them, see what you can change, and follow one game:\n  \
             evenodds run {game}\n  evenodds list {game}\n  evenodds replay {game} --game 0\n"
        ))
    }
}

pub(super) fn init(mut request: InitRequest, directory: &Path) -> Result<()> {
    let game = Path::new(&request.game);
    if is_game_file(game) {
        request.path_to_game = path_from(directory, game);
    }
    let again = shell_join(["evenodds", "init", &request.game, "DIR"]);
    let starter = Job::new(Command::Init(request), &[]).execute()?;
    let files = starter.lazy_files(FileOptions::default());
    let paths = write_new_files(directory, &files, &again)?;
    let run = shell_join(["evenodds", "run", &as_argument(&paths[0])]);
    terminal::print(format!("\nEdit them, then:\n  {run}\n"))
}

/// Writes `files` into `directory`, says so, and returns their paths. If one of them exists,
/// nothing is written, and the error suggests the command `again`.
fn write_new_files(
    directory: &Path,
    files: &[(String, WriteFile<'_>)],
    again: &str,
) -> Result<Vec<PathBuf>> {
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| directory.join(name)).collect();
    if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        let error = Error::input(format!(
            "`{}` exists already, so nothing was written",
            path.display()
        ));
        return Err(error.help(format!("name another directory: `{again}`")));
    }
    let mut staging = Staging::default();
    staging.add_all(directory, files)?;
    staging.commit_new()?;
    for path in &paths {
        terminal::print(format!("Wrote {}\n", printable(&path.to_string_lossy())))?;
    }
    Ok(paths)
}

/// `path` as a command's argument, which must not start with a dash.
fn as_argument(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') {
        format!("./{text}")
    } else {
        text.into()
    }
}

/// The path that leads from `directory`, which need not exist yet, to `file`, with `/` between its
/// parts. It is `None` if the current folder cannot be found.
fn path_from(directory: &Path, file: &Path) -> Option<String> {
    let start = resolved(directory)?;
    let end = resolved(file.parent()?)?.join(file.file_name()?);
    let pairs = start.components().zip(end.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    // On Windows, two drives have nothing in common.
    if shared == 0 {
        return Some(end.to_string_lossy().into());
    }
    let up = start.components().skip(shared).map(|_| "..".into());
    let down = end.iter().skip(shared).map(|part| part.to_string_lossy());
    Some(up.chain(down).collect::<Vec<_>>().join("/"))
}

/// The absolute path of `directory`, with links followed as far as it exists.
fn resolved(directory: &Path) -> Option<PathBuf> {
    let mut path = Path::new(".").canonicalize().ok()?;
    for part in directory.components() {
        if part == Component::ParentDir {
            path.pop();
        } else {
            path.push(part);
        }
        path = path.canonicalize().unwrap_or(path);
    }
    Some(path)
}
