//! The manual's commands exit as the manual says, and its links lead somewhere.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::sandbox::{Outcome, Sandbox};

/// The commands that always take `--games`.
const PLAY_GAMES: [&str; 10] = [
    "report",
    "run",
    "compare",
    "diff",
    "sweep",
    "effects",
    "tune",
    "map",
    "train",
    "breakdown",
];

/// The README, and every page directly in `docs`.
fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages = vec![root.join("README.md")];
    for entry in root.join("docs").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
    pages
}

/// Runs the `evenodds` commands of a page's `sh` blocks in order, and returns how many there were.
///
/// A `toml` block is saved as a file if its first line is a comment with the file's name. So is any
/// block if the text after it begins with "Save it as" and the name. A `diff` block is applied.
fn follow(page: &Path) -> usize {
    let sandbox = Sandbox::new();
    let text = std::fs::read_to_string(page).unwrap();
    let parts: Vec<&str> = text.split("```").skip(1).collect();
    let mut commands = 0;
    for pair in parts.chunks(2) {
        let (language, block) = pair[0].split_once('\n').unwrap_or_default();
        if let ("toml", Some(rest)) = (language, block.strip_prefix("# ")) {
            sandbox.write(rest.lines().next().unwrap(), block);
        } else if let Some(rest) = pair[1].trim_start().strip_prefix("Save it as `") {
            sandbox.write(rest.split('`').next().unwrap(), block);
        } else if language == "diff" {
            apply_diff(&sandbox, block);
        } else if language == "sh" {
            let script = block.replace("\\\n", "");
            for line in script
                .lines()
                .filter_map(|line| line.strip_prefix("evenodds "))
            {
                assert_exits_as_documented(&sandbox, page, line);
                commands += 1;
            }
        }
    }
    commands
}

/// Writes the file named after `+++`: the one named after `---`, with the one change that follows.
fn apply_diff(sandbox: &Sandbox, diff: &str) {
    let mut lines = diff.split_inclusive('\n');
    let old_name = lines.next().unwrap().strip_prefix("--- ").unwrap();
    let new_name = lines.next().unwrap().strip_prefix("+++ ").unwrap();
    let mut before = String::new();
    let mut after = String::new();
    for line in lines {
        if !line.starts_with('+') {
            before.push_str(&line[1..]);
        }
        if !line.starts_with('-') {
            after.push_str(&line[1..]);
        }
    }
    let text = sandbox.read(old_name.trim_end());
    assert_eq!(text.matches(&before).count(), 1, "{diff}");
    sandbox.write(new_name.trim_end(), text.replace(&before, &after));
}

/// A command must exit with 0, unless its comment says `exits with N`.
///
/// If `EVENODDS` names a release binary, the command runs as written. If not, it plays few games.
fn assert_exits_as_documented(sandbox: &Sandbox, page: &Path, line: &str) {
    let (arguments, comment) = line.split_once(" # ").unwrap_or((line, ""));
    let expected = comment
        .strip_prefix("exits with ")
        .map_or(0, |status| status.parse().unwrap());
    let mut outcome: Outcome;
    if let Some(binary) = std::env::var_os("EVENODDS") {
        let mut command = Command::new(std::path::absolute(binary).unwrap());
        command
            .args(sandbox.command(arguments).get_args())
            .current_dir(sandbox.path(""));
        outcome = command.output().unwrap().into();
    } else {
        outcome = sandbox.run(&with_few_games(arguments, expected));
        if outcome.status == Some(1) && expected == 0 {
            // Few games may leave a goal unclear, so the command as written decides. The longest
            // searches are left to the release binary.
            if is_long_search(arguments) {
                return;
            }
            outcome = sandbox.run(arguments);
        }
    }
    let Outcome {
        status,
        stdout,
        stderr,
    } = outcome;
    assert_eq!(
        status,
        Some(expected),
        "{}: {line}\n{stdout}{stderr}",
        page.display()
    );
}

fn is_long_search(arguments: &str) -> bool {
    arguments.starts_with("map ")
        || (arguments.starts_with("tune ") && !arguments.contains("--vary"))
}

/// The arguments with `--games` set to about the fewest games that give the `expected` status.
fn with_few_games(arguments: &str, expected: i32) -> String {
    let mut words: Vec<&str> = arguments.split(' ').collect();
    if let Some(flag) = words.iter().position(|word| *word == "--games") {
        words.drain(flag..flag + 2);
    }
    let picks_a_game = words
        .iter()
        .any(|word| ["shortest", "median", "longest"].contains(word));
    if words[0] == "replay" && words.contains(&"--where") {
        // The games must include a player who meets the condition.
        words.push("--games 5000");
    } else if words[0] == "tune" && words.contains(&"--adapt") {
        // Players who adapt widen the intervals, and a goal is met only by a whole interval.
        words.push("--games 2000");
    } else if expected == 1 {
        words.push("--games 50");
    } else if picks_a_game || PLAY_GAMES.contains(&words[0]) {
        words.push("--games 100");
    }
    words.join(" ")
}

#[test]
fn every_page_s_commands_exit_as_it_says() {
    let commands: usize = std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for page in pages() {
            threads.push(scope.spawn(move || follow(&page)));
        }
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .sum()
    });
    assert!(
        commands >= 40,
        "only {commands} of the manual's commands were found"
    );
}

#[test]
fn links_lead_to_files_and_headings() {
    for from in pages() {
        let text = std::fs::read_to_string(&from).unwrap();
        let links = text.split("](").skip(1).chain(text.split("src=\"").skip(1));
        for link in links
            .filter_map(|rest| rest.split([')', '"']).next())
            .filter(|link| !link.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                from.clone()
            } else {
                from.with_file_name(file)
            };
            assert!(target.exists(), "{} links to {link}", from.display());
            if !anchor.is_empty() {
                let text = std::fs::read_to_string(target)
                    .unwrap()
                    .to_lowercase()
                    .replace('\'', "")
                    .replace(' ', "-");
                assert!(text.contains(&format!("#-{anchor}\n")), "{link}");
            }
        }
    }
}
