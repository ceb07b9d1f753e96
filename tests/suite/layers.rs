//! Imports run down the list of layers, and the large dependencies stay where they belong.

use std::path::Path;

/// `conformance` is tests only.
const LAYERS: [&str; 14] = [
    "conformance",
    "cli",
    "api",
    "render",
    "report",
    "experiment",
    "scenario",
    "games",
    "script",
    "document",
    "stats",
    "random",
    "vector",
    "error",
];
const HOMES: [(&str, &str); 4] =
    [("polars", "render"), ("plotters", "render"), ("rayon", "experiment"), ("clap", "cli")];

/// One source file, without its comments.
struct Source {
    path: String,
    layer: String,
    code: String,
}

fn sources(directory: &Path) -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = Vec::new();
    for path in root.join(directory).read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let inside = path.strip_prefix(&root).unwrap();
        let layer = inside.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if path.is_dir() {
            found.extend(sources(inside));
        } else if path.extension().is_some_and(|extension| extension == "rs") && !["lib", "main"].contains(&layer) {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
            found.push(Source { path: inside.display().to_string(), layer: layer.into(), code });
        }
    }
    found
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

#[test]
fn imports_run_down_the_layers() {
    let depth = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    let (sources, mut faults) = (sources(Path::new("")), Vec::new());
    assert!(sources.len() > LAYERS.len());
    for Source { path, layer, code } in &sources {
        let own = depth(layer).unwrap_or_else(|| panic!("{path} is in no layer"));
        // Enough `super`s reach the root too. An inline test module needs one more than its file.
        let to_root = "super::".repeat(path.trim_end_matches("/mod.rs").split('/').count());
        let before_tests = code.split("mod tests {").next().unwrap();
        for after in code.split("crate::").skip(1).chain(before_tests.split(&to_root).skip(1)) {
            let name = after.split(|letter| !is_word(letter)).next().unwrap();
            // What the root re-exports, or a group in braces, would hide its layer.
            if depth(name).is_none_or(|used| used < own) && own > 0 {
                faults.push(format!("{path} uses crate::{}", after.lines().next().unwrap()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn large_dependencies_stay_in_their_modules() {
    let sources = sources(Path::new(""));
    for (dependency, home) in HOMES {
        let is_used = |code: &str| {
            let mut roots = code.split("::").filter_map(|before| before.rsplit(|letter| !is_word(letter)).next());
            roots.any(|root| root.split('_').next() == Some(dependency))
        };
        let users: Vec<&Source> = sources.iter().filter(|source| is_used(&source.code)).collect();
        let strays: Vec<&str> = users.iter().filter(|user| user.layer != home).map(|user| user.path.as_str()).collect();
        assert!(!users.is_empty() && strays.is_empty(), "{dependency} belongs in {home}, not {strays:?}");
    }
}
