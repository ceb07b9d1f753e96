//! A user's text stays text in every output.

use crate::sandbox::Sandbox;

const HOSTILE: &str = "=1+1 <script>alert(\"x\")</script> a|b 'q' \\u001b[31m";

#[test]
fn names_and_descriptions_stay_text_everywhere() {
    let sandbox = Sandbox::new();
    let quoted = HOSTILE.replace('"', "\\\"");
    let name = if cfg!(unix) {
        "=1+1<script>|\u{1b}[31m"
    } else {
        "=1+1"
    };
    sandbox.write(
        &format!("{name}.toml"),
        format!("game = 'irps'\nabout = \"{quoted}\"\n[decide]\nadvance = 'step'"),
    );
    let player = name.replace('\u{1b}', "\\u001b");
    let scenario = format!(
        "game = 'irps'\nplayers = [\"{player}.toml\", 'greedy']\n[rules]\nsetting = \
         [\"{quoted}\", 'b', 'c', 'd']"
    );
    sandbox.write("scenario.toml", scenario);

    let mut outputs: Vec<(String, String)> = Vec::new();
    for command in [
        "run --games 50 --explain --log out/log.csv",
        "replay --game 0",
        "solve",
        "diff --with duels=false --games 50",
    ] {
        for (format, kind) in [("table", "txt"), ("markdown", "md"), ("csv", "csv")] {
            outputs.push((
                kind.into(),
                sandbox.output(&format!(
                    "{command} scenario.toml --format {format} --out out"
                )),
            ));
        }
    }
    outputs.push((
        "txt".into(),
        sandbox.output("report scenario.toml --games 200 --out out"),
    ));
    for folder in ["out", "out/irps"] {
        for file in sandbox.list(folder) {
            let Some((_, kind)) = file.rsplit_once('.') else {
                continue;
            };
            outputs.push((kind.into(), sandbox.read(&format!("{folder}/{file}"))));
        }
    }

    for kind in ["txt", "md", "csv", "svg", "html"] {
        assert!(
            outputs
                .iter()
                .any(|(other, text)| other == kind && text.contains("1+1")),
            "no {kind} shows the text"
        );
    }
    for (kind, text) in &outputs {
        assert!(
            !text.contains('\u{1b}'),
            "an escape code in {kind}:\n{text}"
        );
        let is_safe = match kind.as_str() {
            "html" | "svg" => !text.contains("<script"),
            // Within backticks, Markdown shows text as it is.
            "md" => text
                .split('`')
                .step_by(2)
                .all(|prose| !prose.replace("\\<", "").contains("<script")),
            "csv" => text
                .split([',', '\n'])
                .all(|cell| !cell.trim_start_matches('"').starts_with('=')),
            _ => true,
        };
        assert!(is_safe, "in {kind}:\n{text}");
    }
}

#[test]
fn an_excerpt_holds_no_control_character() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.toml", "game = 'irps'\nseed = '\u{9b}2J\u{202e}'");
    let stderr = sandbox.run("run odd.toml").stderr;
    assert!(
        stderr.contains("seed = '") && !stderr.contains(['\u{9b}', '\u{202e}']),
        "{stderr:?}"
    );
}
