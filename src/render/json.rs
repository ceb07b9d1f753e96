//! A document as one JSON object.

use serde_json::{Value, json};

use super::names::Names;
use super::records::Records;
use crate::document::{Document, Finding, JudgedGoal, Listing, figures_json};
use crate::error::steers_terminal;

/// Rises when a reader of older results would misread a new one.
const FORMAT: u32 = 1;
const LONGEST_INLINE: usize = 110;

/// Several reports as one object.
pub(crate) fn reports_json<'a>(reports: impl Iterator<Item = &'a Document>) -> String {
    let reports = reports.map(|report| text(report).trim_end().replace('\n', "\n    "));
    let reports = reports.collect::<Vec<_>>().join(",\n    ");
    format!("{{\n  \"format\": {FORMAT},\n  \"command\": \"report\",\n  \"reports\": [\n    {reports}\n  ]\n}}\n")
}

pub(super) fn text(document: &Document) -> String {
    let mut names = Names::default();
    let is_listed = |name: &str| document.listing.as_ref().is_some_and(|listing| listing.name == name);
    let tables = document.tables().filter(|table| !is_listed(&table.name));
    let tables = tables.map(|table| (names.claim(&table.name), Records::of_table(table).into_json()));
    let (top, tables): (Vec<_>, Vec<_>) = tables.partition(|(name, _)| document.top_table == Some(name));
    let fields: [(&str, Value); 13] = [
        ("format", FORMAT.into()),
        ("version", env!("CARGO_PKG_VERSION").into()),
        ("command", document.command.into()),
        ("game", document.game.into()),
        ("seed", document.seed.into()),
        ("games", document.games.into()),
        ("complete", (!document.incomplete).into()),
        ("scenario", document.scenario.clone()),
        ("metrics", figures_json(&document.metrics)),
        ("goals", document.goals.iter().map(goal).collect()),
        ("findings", document.findings.iter().map(finding).collect()),
        ("warnings", document.warnings.as_slice().into()),
        ("tables", tables.into_iter().collect()),
    ];
    let own = fields.iter().map(|(name, value)| (*name, value));
    let extra = document.extra.iter().filter(|(name, _)| fields.iter().all(|(taken, _)| taken != name));
    let members =
        own.chain(extra.chain(top.iter().map(|(name, rows)| (name, rows))).map(|(name, value)| (name.as_str(), value)));
    let mut out = String::new();
    write_spread(&mut out, ['{', '}'], members.map(|(name, value)| (Some(name), value)).collect(), 0);
    if let Some(listing) = &document.listing {
        append_listing(&mut out, listing);
    }
    out + "\n"
}

/// Adds a last member to the finished object, an item a line.
fn append_listing(out: &mut String, listing: &Listing) {
    out.truncate(out.len() - "\n}".len());
    out.push_str(&format!(",\n  {}: [", quoted(listing.name)));
    for (index, item) in listing.items().enumerate() {
        out.push_str(if index == 0 { "\n    " } else { ",\n    " });
        out.push_str(&defused(item.to_string()));
    }
    out.push_str("\n  ]\n}");
}

fn goal(JudgedGoal { goal, verdict, estimate, .. }: &JudgedGoal) -> Value {
    json!({
        "goal": goal, "verdict": verdict.word(),
        "value": estimate.value, "low": estimate.low, "high": estimate.high,
    })
}

fn finding(Finding { topic, text, command, notes }: &Finding) -> Value {
    let mut finding = json!({"topic": topic, "text": text, "command": command});
    for (label, note) in notes {
        finding[label.to_lowercase().replace(' ', "_")] = note.as_str().into();
    }
    finding
}

/// Writes a member a line. An estimate or a table's row is one member, and keeps to one line.
fn write_spread(out: &mut String, [open, close]: [char; 2], members: Vec<(Option<&str>, &Value)>, depth: usize) {
    out.push(open);
    for (index, (name, value)) in members.into_iter().enumerate() {
        out.push_str(if index == 0 { "\n" } else { ",\n" });
        out.push_str(&"  ".repeat(depth + 1));
        if let Some(name) = name {
            out.push_str(&quoted(name));
            out.push_str(": ");
        }
        match (inline(value).filter(|line| name.is_none() || line.len() <= LONGEST_INLINE), value) {
            (Some(line), _) => out.push_str(&line),
            (None, Value::Array(items)) => {
                write_spread(out, ['[', ']'], items.iter().map(|item| (None, item)).collect(), depth + 1);
            }
            (None, Value::Object(map)) => {
                write_spread(
                    out,
                    ['{', '}'],
                    map.iter().map(|(key, item)| (Some(key.as_str()), item)).collect(),
                    depth + 1,
                );
            }
            (None, _) => out.extend(scalar(value)),
        }
    }
    out.push('\n');
    out.push_str(&"  ".repeat(depth));
    out.push(close);
}

/// `value` on one line, unless it holds lists or objects.
fn inline(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) => Some(format!("[{}]", items.iter().map(scalar).collect::<Option<Vec<_>>>()?.join(", "))),
        Value::Object(map) => {
            let members = map.iter().map(|(key, item)| Some(format!("{}: {}", quoted(key), scalar(item)?)));
            Some(format!("{{{}}}", members.collect::<Option<Vec<_>>>()?.join(", ")))
        }
        _ => scalar(value),
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::Array(_) | Value::Object(_) => None,
        Value::String(text) => Some(quoted(text)),
        _ => Some(value.to_string()),
    }
}

fn quoted(text: &str) -> String {
    defused(Value::from(text).to_string())
}

/// JSON allows some control characters unescaped, but a terminal would obey them.
fn defused(json: String) -> String {
    if !json.contains(steers_terminal) {
        return json;
    }
    let escaped = |c| if steers_terminal(c) { format!("\\u{:04x}", c as u32) } else { c.into() };
    json.chars().map(escaped).collect()
}
