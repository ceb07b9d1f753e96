//! Runs the real binary in an empty directory of its own.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use tempfile::TempDir;

pub struct Sandbox(TempDir);

/// What one command did.
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in `directory`, sorted.
    pub fn list(&self, directory: &str) -> Vec<String> {
        let entries = self.path(directory).read_dir().unwrap();
        let mut names: Vec<String> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Every file under `directory`, by its path from there.
    pub fn contents(&self, directory: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for name in self.list(directory) {
            let path = format!("{directory}/{name}");
            match std::fs::read(self.path(&path)) {
                Ok(bytes) => drop(files.insert(name, bytes)),
                Err(_) => files.extend(
                    self.contents(&path)
                        .into_iter()
                        .map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
                ),
            }
        }
        files
    }

    /// `line` holds the arguments, split at spaces outside quotes. The kind of quote that comes
    /// first is the one that counts.
    pub fn command(&self, line: &str) -> Command {
        let parts = line
            .split(
                line.chars()
                    .find(|c| ['\'', '"'].contains(c))
                    .unwrap_or('\''),
            )
            .zip([false, true].into_iter().cycle());
        let words = parts.flat_map(|(part, is_quoted)| {
            if is_quoted {
                vec![part]
            } else {
                part.split_whitespace().collect()
            }
        });
        let mut command = Command::new(env!("CARGO_BIN_EXE_evenodds"));
        command.args(words).current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.command(line).output().unwrap().into()
    }

    /// Starts a long job and lets it play a little. Its `--out` appears once it listens for Ctrl-C.
    pub fn start(&self, line: &str, out: &str) -> Child {
        let mut child = self
            .command(line)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        loop {
            let has_begun = self.path(out).exists();
            std::thread::sleep(std::time::Duration::from_millis(100));
            if has_begun || child.try_wait().unwrap().is_some() {
                return child;
            }
        }
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn output(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.status, Some(0), "{line}\n{}", outcome.stderr);
        outcome.stdout
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.output(&format!("{line} --format json"))).unwrap()
    }

    /// The exit status and the JSON of a command that may miss its goals.
    pub fn status_and_json(&self, line: &str) -> (Option<i32>, serde_json::Value) {
        let Outcome {
            status,
            stdout,
            stderr,
        } = self.run(&format!("{line} --format json"));
        (
            status,
            serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("{line}\n{stderr}")),
        )
    }

    /// Asserts that a command is bad input, prints no result, and says all of `expected`.
    #[track_caller]
    pub fn refuses(&self, line: &str, expected: &[&str]) {
        let Outcome {
            status,
            stdout,
            stderr,
        } = self.run(line);
        assert_eq!((status, stdout.as_str()), (Some(2), ""), "{line}\n{stderr}");
        assert!(
            expected.iter().all(|part| stderr.contains(part)),
            "{line}\n{stderr}"
        );
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

#[track_caller]
pub fn number(value: &serde_json::Value) -> f64 {
    value.as_f64().unwrap()
}
