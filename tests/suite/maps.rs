//! Map files as people save them, read from memory and seen through a replay's drawing.

use evenodds::{Document, Format, Job, Result, Scenario};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn replay(text: &str) -> Result<Document> {
    let rules = "game = 'raptor'\nplayers = 1\n[rules]\nmap.files = 'map.txt'\nstart = {x = 1, y \
                 = 1}\nmax_rounds = 1";
    Job::replay(
        &Scenario::from_memory("s.toml", [("s.toml", rules), ("map.txt", text)])?,
        0,
    )
    .execute()
}

/// The rows of the map as it is played, from the north.
fn parse(text: &str) -> Result<Vec<String>> {
    let printed = replay(text)?.render(Format::Markdown)?;
    let drawing: Vec<&str> = printed
        .split("```")
        .nth(1)
        .unwrap()
        .lines()
        .skip(1)
        .collect();
    Ok(drawing[..drawing.len() - 1]
        .iter()
        .map(|line| line[2..].replace(' ', ""))
        .collect())
}

/// The warnings about how the file was read.
fn doubts(text: &str) -> Vec<String> {
    replay(text)
        .unwrap()
        .warnings()
        .filter(|warning| warning.contains("is read as"))
        .map(String::from)
        .collect()
}

#[test]
fn what_may_be_meant_otherwise_is_read_with_a_warning() {
    for (text, size, cause) in [
        ("*,,,V\n\n,,+,\n*,,,*\n", "4 by 4", "line 2 a blank line"),
        ("*,.\n\n.,V", "2 by 3", "line 2 a blank line"),
        ("*,.\n\n\n\n.,V\n\n+,.\n\n", "2 by 4", "line 3 a blank line"),
        (
            "*,.,.,V,\n.,M,.,.,\n.,.,+,.,\n*,.,.,*\n",
            "5 by 4",
            "empty last column",
        ),
        ("*,,\n,+,\n,,V\n", "3 by 3", "to pin the size"),
        ("*,,,V\n,M\n,,+\n*,,,*\n", "4 by 4", "may be larger"),
        ("1,*,\n2,,V", "2 by 2", "may be larger"),
        ("Valley,\n,\n*,.", "2 by 2", "empty first row"),
        (",*,.\n,.,V", "3 by 2", "empty first column"),
        ("\n*,\n,.", "2 by 2", "blank lines above"),
        (
            "forest,,lake\n*,.,.\n.,.,V",
            "3 by 2",
            "line 1 this is skipped as a heading",
        ),
        ("lake,,\n*,.,.\n.,.,V", "3 by 2", "skipped as a heading"),
        ("1,1,0\n*,.,.\n.,.,V", "3 by 2", "skipped as a heading"),
        ("wsgw\n*...\n...V", "4 by 2", "skipped as a heading"),
        ("0000\n*...\n...V", "4 by 2", "skipped as a heading"),
        ("Cache,,\n*,.,.\n.,.,V", "3 by 2", "skipped as a heading"),
        ("??,,\n*,.,.\n.,.,V", "3 by 2", "skipped as a heading"),
        (
            "ox*ox\n* . . . .\n. . . . V",
            "5 by 2",
            "skipped as a heading",
        ),
        (
            "1,sea,lake\n2,*,.\n3,.,V",
            "2 by 2",
            "line 1 this is skipped as a heading",
        ),
        (
            "1,*,.,.\n2,.,.,V\n3,1,2,3",
            "3 by 2",
            "line 3 this is skipped as a heading",
        ),
        (".,.,*\n.,,.,V\n.,.,.", "4 by 3", "only line 2 is that wide"),
        ("*,.\n# river,\n.,V", "2 by 2", "line 2 what follows `#`"),
        ("*;#BEZUG!\n.;V\n.;.", "2 by 3", "line 1 what follows `#`"),
        ("*...\n#*...V\n...V", "4 by 2", "line 2 what follows `#`"),
        ("*...\n###\n...V", "4 by 2", "line 2 what follows `#`"),
        ("####\n*...\n...V", "4 by 2", "line 1 what follows `#`"),
        ("*...\n#..+.\n...V", "4 by 2", "line 2 what follows `#`"),
        ("*,.\n#,#\n.,V", "2 by 2", "line 2 what follows `#`"),
        ("*,.\n# wall,+\n.,V", "2 by 2", "line 2 what follows `#`"),
        ("*,.\n,# ambush\n.,V", "2 by 2", "line 2 what follows `#`"),
    ] {
        let (map, doubts) = (parse(text).unwrap(), doubts(text));
        assert_eq!(format!("{} by {}", map[0].len(), map.len()), size, "{text}");
        assert!(
            doubts
                .iter()
                .any(|doubt| doubt.contains(size) && doubt.contains(cause)),
            "{text}\n{doubts:?}"
        );
    }
}

#[test]
fn what_is_plain_gets_no_warning() {
    for text in [
        "The ford\n========\n\n# north\n. . *  # rich\n\nV . .\n",
        ".,,*\nV,,.",
        "#TODO!\n.,,*\nV,,.",
        "Valley #\n..*\nV..",
        "\nValley,,\n\n.,,*\nV,,.\n\n",
        "\"Valley, north\",,\n# a note,,\n.,,*\nV,,.",
        ".,,*\n\nV,,.\n\n",
        ",1,2,3\n1,,,*\n\n2,V\n",
        ",A,B,C,,\n2,,,*,,\n1,V,,,,\n,,,,,",
        "0,1,2,3\n1,,,*\n2,V,,",
        ",1,2,3\n,,,*\n,V,.,",
    ] {
        assert_eq!(
            (parse(text).unwrap(), doubts(text)),
            (vec!["..*".into(), "V..".into()], Vec::new()),
            "{text}"
        );
    }
}

#[test]
fn every_result_names_its_maps() {
    let files = [("a.txt", "*.+\n*VM"), ("b.csv", ".,*\nV,.\n.,.")];
    let start = Scenario::from_memory("raptor", files)
        .and_then(|all| all.set("start.x", 1)?.set("start.y", 1)?.games(5));
    let [a, b] = files.map(|(name, _)| {
        start
            .as_ref()
            .unwrap()
            .clone()
            .set("map.files", name)
            .unwrap()
    });
    let figures = serde_json::json!([
        {"name": "a.txt", "width": 3, "height": 2, "caches": 2, "springs": 1, "sites": 1,
            "monsters": 1},
        {"name": "b.csv", "width": 2, "height": 3, "caches": 1, "springs": 0, "sites": 1,
            "monsters": 0},
    ]);
    let tune = Job::tune(&a, &["map.files=a.txt,b.csv"])
        .goals(&["rounds > 0"])
        .unwrap();
    for (job, maps) in [
        (Job::run(&a), 1),
        (Job::compare(&a, &[]), 1),
        (Job::solve(&a, 0), 1),
        (Job::replay(&a, 0), 1),
        (Job::report(&a), 1),
        (Job::sweep(&b, &["map.files=a.txt"]), 1),
        (Job::sweep(&a, &["map.files=a.txt,b.csv"]), 2),
        (Job::diff(&a, &b), 2),
        (tune, 2),
    ] {
        let result = job.execute().unwrap();
        let json: serde_json::Value =
            serde_json::from_str(&result.render(Format::Json).unwrap()).unwrap();
        assert_eq!(
            json["maps"].as_array().unwrap()[..],
            figures.as_array().unwrap()[..maps],
            "{job:?}"
        );
        for format in [Format::Table, Format::Markdown] {
            let sentence = "`a.txt` is 3 by 2, with 2 caches, 1 spring, 1 site and 1 monster";
            assert!(result.render(format).unwrap().contains(sentence), "{job:?}");
        }
    }
}

#[test]
fn a_row_of_scenery_numbered_at_both_ends_is_a_row() {
    let map = parse(",1,2,3,4,\n4,,,,,4\n3,,+,*,,3\n2,V,,M,,2\n1,,,,,1").unwrap();
    assert_eq!(map, ["....", ".+*.", "V.M.", "...."]);
}

#[test]
fn north_is_up_and_scenery_is_empty() {
    assert_eq!(parse("~+*\n^T.\nV.M").unwrap(), [".+*", "...", "V.M"]);
}

#[test]
fn every_way_of_saving_gives_the_same_map() {
    let clean = parse("....\n.+*.\n....\nV.M.\n").unwrap();
    for text in [
        "tttt\n.+*.\n~^..\nv.m.",
        "  . . . .\n\n  . + * .  \n  . . . .\n  V . M .\n\n\n",
        "The valley, 2nd draft\n=====\n# north\n....\n.+*. # rich\n#.... \n....\nV.M.",
        "....\t\n\t\n.+*.\t\n....\t\nV.M.\t\n",
        "  1234\n4 ....\n3 .+*.\n2 ....\n1 V.M.",
        "4 . . . . 4\n3 . + * . 3\n2 . . . . 2\n1 V . M . 1\n  1 2 3 4",
        ",,,\n,+,*,\n,,,\nV,,M,\n",
        "\t\t\t\n\t+\t*\t\n\t\t\t\nV\t\tM\t\n",
        "sep=;\nValley;;;\n\"# a, b\";;;\n;;;\n.;'+;\"*\";\n;;;\nV; ;M;\n",
        "\"Valley, north\",,,\n,,,\n,+,*,\n,,,\nV,,M,\n",
        "Valley,,,,\n,,,,\ny/x,1,2,3,4\n1,,,,\n2,,+,*,\n3,,,,\n4,V,,M,\n,,,,\n",
        ";A;B;C;D;;\n4;;;;;;\n3;;+;*;;;\n2;;;;;;\n1;V;;M;;;\n",
        ",\n,+,*,\n\nV,,M\n",
        "\",,,\"\n\n\",+,*,\"\n\n\",,,\"\n\n\"V,,M,\"\n",
        "1,2,3,4\n,,,\n,+,*,\n,,,\nV,,M,\n",
        "4,,,,\n3,,+,*,\n2,,,,\n1,V,,M,\n,1,2,3,4",
        "4\t\t\t\t\n3\t\t+\t*\t\n2\t\t\t\t\n1\tV\t\tM\t\n",
    ] {
        assert_eq!(
            parse(text).map_err(|error| error.to_string()),
            Ok(clean.clone()),
            "{text}"
        );
    }
}

#[test]
fn a_mistake_is_pointed_at_and_never_taken_for_a_title() {
    for (text, expected) in [
        (".x..\n....\n....", "map.txt:1:2"),
        ("0...\n....\n....", "map.txt:1:1"),
        ("...\n....\n....", "map.txt:1:1"),
        (",x,,\n,,,\n,*,,", "map.txt:1:2"),
        ("*,cache,,\n,,,\n,*,,", "map.txt:1:3"),
        ("*,,\n**,,\n,*,", "one square"),
        ("....\n#...\n....", "looks like a row"),
        ("*..V#.*\n.M..#*.\n..+.#.V", "map.txt:1:5"),
        ("* . # .\n. V # +", "map.txt:1:5"),
        ("*.#\n.V#\n###", "map.txt:1:3"),
        (
            "*,,,V,#\n,,,,#\n,,+,,#\n*,,,*,#\n#,#,#,#,#\n",
            "map.txt:1:7",
        ),
        ("*,,\n#,V,\n,,+", "map.txt:2:1"),
        ("*,,,\n#ERROR!,,V,\n,,,M\n,*,,\n", "map.txt:2:1"),
        ("*;;\n;#NAME?;\n;;V", "`#NAME?` is a spreadsheet's error"),
        ("*,,\n#N/A,,\n,,V", "`#N/A` is a spreadsheet's error"),
        ("w w w w . *\n. V T . . ~\n. . . . M .", "map.txt:1:1"),
        ("Err:502,,\n*,,\n,,V", "map.txt:1:1"),
        ("wwwwww\n.VT..~\n....M.", "map.txt:1:1"),
        (". sea . lake\n. V T .\n. . . M", "map.txt:1:3"),
        (
            "cache,,spring,,site\n*,,,+,\n,,M,,\n,*,,,V\n",
            "map.txt:1:1",
        ),
        ("water,water,,*\n*,,,+\n,,M,", "map.txt:1:1"),
        ("….\n....\n....", "three dots"),
        ("....\n....\nby me", "map.txt:3:1"),
        ("1,*,\n2,,\n4,,", "row 4 follows row 2"),
        ("Just a title", "no rows"),
        (&"..\n".repeat(65), "2 to 64 rows"),
        (&format!("{0}\n{0}", ".".repeat(65)), "2 to 64 columns"),
    ] {
        let error = parse(text).expect_err(text).to_string();
        assert!(error.contains(expected), "{error}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1),
        failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_a_map_or_an_error(text in "([.*+vM,;\t\n\n #\"'0-3AB]|[.*,]{3}\n|.){0,30}") {
        match parse(&text) {
            Ok(map) => prop_assert!([map[0].len(),
                map.len()].iter().all(|side| (2..=64).contains(side))),
            Err(error) => prop_assert!(error.to_string().contains("map.txt")),
        }
    }

    #[test]
    fn any_map_survives_a_spreadsheet(
        rows in (2..14_usize).prop_flat_map(|width| prop::collection::vec(prop::collection::vec("[.]|[.]|[.*+VMT]", width), 2..14)),
        separator in "[,;\t]",
        (title, row_numbers, column_numbers) in any::<(bool, bool, bool)>(),
    ) {
        let line = |first: String, cells: Vec<String>| {
            row_numbers.then_some(first).into_iter().chain(cells).collect::<Vec<_>>().join(&separator) + "\n"
        };
        let mut text = if title { format!("My valley{}\n",
            separator.repeat(rows[0].len() - 1)) } else { String::new() };
        if column_numbers {
            text += &line(String::new(), (1..=rows[0].len()).map(|x| x.to_string()).collect());
        }
        for (index, row) in rows.iter().enumerate() {
            text += &line((rows.len() - index).to_string(),
                row.iter().map(|cell| cell.replace('.', "")).collect());
        }
        let plain: Vec<String> = rows.iter().map(|row| row.concat()).collect();
        prop_assert_eq!(parse(&text).map_err(|error| error.to_string()),
            Ok(parse(&plain.join("\n")).unwrap()), "{}", text);
    }
}

#[test]
fn a_column_of_remarks_is_refused_at_the_first_with_the_way_to_write_a_note() {
    let remarks = include_str!("../cases/remarks.csv");
    let error = parse(remarks).unwrap_err().to_string();
    assert!(
        error.contains("`Remarks` is not a map symbol") && error.contains("`# Remarks`"),
        "{error}"
    );
    let as_notes = remarks
        .replace("Remarks", "# Remarks")
        .replace("checked", "# checked");
    assert_eq!(
        parse(&as_notes).unwrap(),
        parse(&remarks.replace(",Remarks", "").replace(",checked", "")).unwrap()
    );
}
