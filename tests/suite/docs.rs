//! The manual's commands run, and its links lead somewhere.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::sandbox::{Outcome, Sandbox};

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// Runs a page's `sh` blocks in order, and saves each `toml` block that starts with a file's name in a comment.
///
/// When `EVENODDS` names a release binary the commands run as written, and every goal that they check must be met,
/// unless a comment says otherwise.
fn follow(name: &str) {
    let (sandbox, text) = (Sandbox::new(), std::fs::read_to_string(page(name)).unwrap());
    let mut commands = 0;
    for block in text.split("```").skip(1).step_by(2) {
        if let Some(file) = block.strip_prefix("toml\n# ") {
            sandbox.write(file.lines().next().unwrap(), &block["toml".len()..]);
        }
        let script = block.strip_prefix("sh\n").unwrap_or_default().replace("\\\n", "");
        for line in script.lines().filter_map(|line| line.strip_prefix("evenodds ")) {
            let (line, comment) = line.split_once(" # ").unwrap_or((line, ""));
            let (outcome, allowed): (Outcome, &[i32]) = match std::env::var_os("EVENODDS") {
                Some(binary) => {
                    let mut command = Command::new(std::path::absolute(binary).unwrap());
                    command.args(sandbox.command(line).get_args()).current_dir(sandbox.path(""));
                    (command.output().unwrap().into(), if comment == "exits with 1" { &[1] } else { &[0] })
                }
                None => (sandbox.run(&with_few_games(line)), &[0, 1]),
            };
            assert!(allowed.contains(&outcome.status.unwrap()), "{line}\n{}{}", outcome.stdout, outcome.stderr);
            commands += 1;
        }
    }
    assert!(commands > 0, "{name} shows no command");
}

fn with_few_games(line: &str) -> String {
    let mut words: Vec<&str> = line.split(' ').collect();
    if let Some(flag) = words.iter().position(|word| *word == "--games") {
        words.drain(flag..flag + 2);
    }
    let picks_a_game = words.iter().any(|word| ["shortest", "median", "longest"].contains(word));
    if words[0] == "replay" && words.contains(&"--where") {
        // Enough for the search to find a player.
        words.push("--games 5000");
    } else if picks_a_game
        || ["report", "run", "compare", "diff", "sweep", "tune", "train", "breakdown"].contains(&words[0])
    {
        words.push("--games 200");
    }
    words.join(" ")
}

#[test]
fn the_readme_s_commands_run() {
    follow("README.md");
}

#[test]
fn the_guide_s_commands_run() {
    follow("docs/guide.md");
}

#[test]
fn the_breakdown_page_s_commands_run() {
    follow("docs/breakdown.md");
}

#[test]
fn the_other_pages_commands_run() {
    ["docs/commands.md", "docs/report.md", "docs/training.md", "docs/many-machines.md"].into_iter().for_each(follow);
}

#[test]
fn links_lead_to_files_and_headings() {
    let docs = page("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    for from in docs.chain([page("README.md")]) {
        let text = std::fs::read_to_string(&from).unwrap();
        let links = text.split("](").skip(1).chain(text.split("src=\"").skip(1));
        for link in links.filter_map(|rest| rest.split([')', '"']).next()).filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { from.clone() } else { from.with_file_name(file) };
            assert!(target.exists(), "{} links to {link}", from.display());
            if !anchor.is_empty() {
                let text = std::fs::read_to_string(target).unwrap().to_lowercase().replace(' ', "-");
                assert!(text.contains(&format!("#-{anchor}\n")), "{link}");
            }
        }
    }
}
