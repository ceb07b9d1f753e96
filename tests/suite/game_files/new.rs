//! `evenodds new`.

use std::collections::BTreeMap;
use std::path::Path;

use crate::sandbox::Sandbox;

/// The files of one example in `games/`, with the module for editors.
fn files_of(example: &str) -> BTreeMap<String, Vec<u8>> {
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("games");
    let mut paths = vec![games.join("evenodds.py")];
    for entry in games.join(example).read_dir().unwrap() {
        paths.push(entry.unwrap().path());
    }
    let mut files = BTreeMap::new();
    for path in paths.iter().filter(|path| path.is_file()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let text = std::fs::read_to_string(path).unwrap();
        files.insert(name.into(), text.replace("\r\n", "\n").into());
    }
    files
}

#[test]
fn it_writes_each_example_whole_and_its_printed_commands_work() {
    let sandbox = Sandbox::new();
    for (example, flag) in [
        ("dice", ""),
        ("cards", "--like cards"),
        ("irps", "--like irps"),
        ("raptor", "--like raptor"),
    ] {
        let folder = format!("my {example}");
        let printed = sandbox.output(&format!("new '{folder}' {flag}"));
        assert!(sandbox.contents(&folder) == files_of(example), "{example}");

        let commands = printed
            .lines()
            .filter_map(|line| line.strip_prefix("  evenodds "));
        let commands: Vec<&str> = commands.collect();
        assert_eq!(commands.len(), 3, "{printed}");
        for command in commands {
            let games = if command.starts_with("run") {
                "--games 200"
            } else {
                ""
            };
            let outcome = sandbox.run(&format!("{command} {games}"));
            assert_eq!(outcome.status, Some(0), "{command}\n{}", outcome.stderr);
            assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
        }
    }
}

#[test]
fn it_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/careful.toml", "my own");
    sandbox.refuses("new mine", &["careful.toml` exists already"]);
    assert_eq!(sandbox.list("mine"), ["careful.toml"]);
    assert_eq!(sandbox.read("mine/careful.toml"), "my own");
    sandbox.refuses("new other --like chess", &["dice, cards, irps, raptor"]);
}

#[test]
fn the_module_for_editors_is_not_taken_for_a_game() {
    let sandbox = Sandbox::new();
    sandbox.output("new mine");
    sandbox.refuses("run mine/evenodds.py", &["is not a game"]);
}
