//! `map` makes maps fair, and changes nothing in them but where some resources lie.

use evenodds::{Format, Job, Scenario};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, number};

/// Everything lies in the east, and players start in all four columns of the two southern rows.
const SHORE: [&str; 5] = ["^.T*", "..~+", ".V.*", "...*", "M..+"];
const RULES: &str = "--set start.x=4 --set start.y=2 --set squares=4 --set map.known=true";

fn symbols(text: &str) -> Vec<char> {
    let mut symbols: Vec<char> = text.chars().collect();
    symbols.sort();
    symbols
}

fn moves(result: &Value) -> &Vec<Value> {
    result["tables"]["moves"].as_array().unwrap()
}

/// `SHORE` with the listed moves made by hand.
fn shore_after(moves: &[Value]) -> Vec<Vec<char>> {
    let mut rows = Vec::from_iter(SHORE.map(|row| Vec::from_iter(row.chars())));
    for one in moves {
        let [from_x, from_y, to_x, to_y] =
            ["from_x", "from_y", "to_x", "to_y"].map(|field| number(&one[field]) as usize);
        let thing = std::mem::replace(&mut rows[5 - from_y][from_x - 1], '.');
        assert_eq!(thing, if one["thing"] == "cache" { '*' } else { '+' });
        assert_eq!(std::mem::replace(&mut rows[5 - to_y][to_x - 1], thing), '.');
    }
    rows
}

#[test]
fn a_map_keeps_its_name_and_form_however_it_was_saved() {
    type Form = fn(&[Vec<char>]) -> String;
    fn joined(rows: &[Vec<char>], cell: fn(char) -> String, between: &str) -> Vec<String> {
        let cells = rows
            .iter()
            .map(|row| Vec::from_iter(row.iter().copied().map(cell)));
        cells.map(|cells| cells.join(between) + "\n").collect()
    }
    let forms: [(&str, Form); 4] = [
        ("plain.txt", |rows| joined(rows, String::from, "").concat()),
        ("My shore.txt", |rows| {
            format!(
                "The shore\n\n{}# caches are *\n",
                joined(rows, String::from, " ").concat()
            )
        }),
        ("metrics.csv", |rows| {
            joined(
                rows,
                |square| format!("\"{square}\"").replace('+', "'+"),
                ";",
            )
            .concat()
        }),
        ("numbered.tsv", |rows| {
            let lines = joined(rows, String::from, "\t");
            let numbered = lines
                .iter()
                .zip((1..=5).rev())
                .map(|(line, y)| format!("{y}\t{line}"));
            format!("\tA\tB\tC\tD\n{}", String::from_iter(numbered))
        }),
    ];
    for (name, form) in forms {
        let sandbox = Sandbox::new();
        sandbox.write(name, form(&shore_after(&[])));
        let flags =
            format!("{RULES} --set 'map.files={name}' --goal 'start_gap < 9%' --games 8000");
        let result = sandbox.json(&format!("map raptor {flags} --out out"));
        assert!(!moves(&result).is_empty());
        assert_eq!(
            sandbox.read(&format!("out/{name}")),
            form(&shore_after(moves(&result))),
            "{name}"
        );
        assert_eq!(
            sandbox.json("run out/fair.toml --check")["metrics"],
            result["metrics"]
        );
        assert!(sandbox.path("out/before.svg").exists() && sandbox.path("out/after.svg").exists());
    }
}

#[test]
fn a_sheet_with_empty_cells_keeps_its_size_and_counts() {
    let sandbox = Sandbox::new();
    let sheet = "^,,T,*\n,,~,+\n,V,,*\n,,,*\nM,,,+\n";
    sandbox.write("shore.csv", sheet);
    let flags = format!("{RULES} --set map.files=shore.csv --goal 'start_gap < 9%' --games 8000");
    let result = sandbox.json(&format!("map raptor {flags} --out out"));
    assert_eq!(
        symbols(&sandbox.read("out/shore.csv").replace('.', "")),
        symbols(sheet)
    );
    assert_eq!(
        sandbox.json("run out/fair.toml --check")["maps"],
        result["maps"]
    );
}

#[test]
fn each_map_is_made_fair_at_every_table_and_a_fair_one_is_left_alone() {
    let sandbox = Sandbox::new();
    let barren = "....\n".repeat(5);
    sandbox
        .write("shore.txt", SHORE.join("\n"))
        .write("barren.txt", &barren);
    let flags =
        "--set map.files=[shore.txt,barren.txt] --across players=2,4 --goal 'start_gap < 12%'";
    let result = sandbox.json(&format!(
        "map raptor {RULES} {flags} --games 8000 --out out"
    ));
    assert!(moves(&result).iter().all(|one| one["map"] == "shore.txt"));
    assert_eq!(sandbox.read("out/barren.txt"), barren);
    sandbox.output("run out/fair.toml --set map.files=out/shore.txt --games 100k --seed 7 --check");
}

#[test]
fn new_maps_have_the_scenario_s_size_and_counts_on_any_threads() -> evenodds::Result<()> {
    let sandbox = Sandbox::new();
    let sets = [
        ("map.width", 12),
        ("map.height", 8),
        ("map.caches", 20),
        ("squares", 3),
    ];
    let flags = String::from_iter(sets.map(|(key, value)| format!(" --set {key}={value}")));
    let line = format!("map raptor{flags} --goal 'start_gap < 30%' --games 2000 --threads 1");
    let printed = sandbox.output(&format!("{line} --out out --format json"));
    let run = sandbox.json("run out/fair.toml");
    let map = |name| json!({"name": name, "width": 12, "height": 8, "caches": 20, "springs": 5, "sites": 6, "monsters": 3});
    assert_eq!(run["maps"], json!([map("map-1.txt"), map("map-2.txt")]));
    assert_ne!(sandbox.read("out/map-1.txt"), sandbox.read("out/map-2.txt"));
    assert_eq!(run["warnings"], json!([]));

    let mut scenario = Scenario::load("raptor")?.games(2000)?;
    for (key, value) in sets {
        scenario = scenario.set(key, value)?;
    }
    let job = Job::map(&scenario).goals(&["start_gap < 30%"])?.threads(3);
    assert_eq!(job.execute()?.render(Format::Json)?, printed);
    Ok(())
}

#[test]
fn what_it_cannot_do_is_refused_and_no_map_is_lost() {
    let sandbox = Sandbox::new();
    sandbox.write("shore.txt", SHORE.join("\n"));
    let on_shore = format!("map raptor {RULES} --set map.files=shore.txt --games 500");
    sandbox.refuses("map irps", &["has no maps"]);
    sandbox.refuses("map raptor --count 0", &["1 to 100"]);
    sandbox.refuses(
        "map raptor --across map.caches=15,20",
        &["one map must serve all tables"],
    );
    sandbox.refuses(&format!("{on_shore} --count 3"), &["none is drawn"]);
    sandbox.refuses(
        &format!("{on_shore} --out ."),
        &["shore.txt", "which it reads"],
    );
    assert_eq!(
        sandbox
            .run(&format!("{on_shore} --goal 'rounds < 1'"))
            .status,
        Some(1)
    );
}
