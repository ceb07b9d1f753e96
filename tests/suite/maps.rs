//! Map files as people save them, read from memory and seen through a replay's drawing.

use evenodds::{Document, Format, Job, Result, Scenario};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn replay(text: &str) -> Result<Document> {
    let rules = "game = 'raptor'\nplayers = 1\n[rules]\nmap.files = 'map.txt'\nstart = {x = 1, y = 1}\nmax_rounds = 1";
    Job::replay(&Scenario::from_memory("s.toml", [("s.toml", rules), ("map.txt", text)])?, 0).execute()
}

/// The rows of the map as it is played, from the north.
fn parse(text: &str) -> Result<Vec<String>> {
    let printed = replay(text)?.render(Format::Markdown)?;
    let drawing: Vec<&str> = printed.split("```").nth(1).unwrap().lines().skip(1).collect();
    Ok(drawing[..drawing.len() - 1].iter().map(|line| line[2..].replace(' ', "")).collect())
}

#[test]
fn an_empty_row_under_a_title_counts_with_a_warning() {
    for (text, expected) in [("Valley,\n,\n*,", 1), (",\n*,", 0), ("Valley,\n*,\n,", 0), ("Valley,\n1,2\n,\n*,", 0)] {
        assert_eq!(parse(text).unwrap().len(), 2);
        let about_the_file = replay(text).unwrap().warnings().filter(|warning| !warning.contains("caches")).count();
        assert_eq!(about_the_file, expected, "{text}");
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
        "sep=;\nValley;;;\n\"# a, b\";;;\n;;;\n.;'+;\"*\";\n\n;;;\nV; ;M;\n",
        "\"Valley, north\",,,\n,,,\n,+,*,\n,,,\nV,,M,\n",
        "Valley,,,,\n,,,,\ny/x,1,2,3,4\n1,,,,\n2,,+,*,\n3,,,,\n4,V,,M,\n,,,,\n",
        ";A;B;C;D;;\n4;;;;;;\n3;;+;*;;;\n2;;;;;;\n1;V;;M;;;\n",
        "1,2,3,4\n,,,\n,+,*,\n,,,\nV,,M,\n",
        "4,,,,\n3,,+,*,\n2,,,,\n1,V,,M,\n,1,2,3,4",
        "4\t\t\t\t\n3\t\t+\t*\t\n2\t\t\t\t\n1\tV\t\tM\t\n",
    ] {
        assert_eq!(parse(text).map_err(|error| error.to_string()), Ok(clean.clone()), "{text}");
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
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_a_map_or_an_error(text in "([.*+vM,;\t\n\n #\"'0-3AB]|[.*,]{3}\n|.){0,30}") {
        match parse(&text) {
            Ok(map) => prop_assert!([map[0].len(), map.len()].iter().all(|side| (2..=64).contains(side))),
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
        let mut text = if title { format!("My valley{}\n", separator.repeat(rows[0].len() - 1)) } else { String::new() };
        if column_numbers {
            text += &line(String::new(), (1..=rows[0].len()).map(|x| x.to_string()).collect());
        }
        for (index, row) in rows.iter().enumerate() {
            text += &line((rows.len() - index).to_string(), row.iter().map(|cell| cell.replace('.', "")).collect());
        }
        let plain: Vec<String> = rows.iter().map(|row| row.concat()).collect();
        prop_assert_eq!(parse(&text).map_err(|error| error.to_string()), Ok(parse(&plain.join("\n")).unwrap()), "{}", text);
    }
}
