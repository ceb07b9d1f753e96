//! A job cut into shards merges into the bytes of the whole job.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn play(sandbox: &Sandbox, job: &str, shards: usize, out: &str) -> Vec<String> {
    let shard = |index| {
        sandbox.output(&format!("{job} --shard {index}/{shards} --out {out}"));
        format!("{out}/shard-{index}-of-{shards}.json")
    };
    (1..=shards).map(shard).collect()
}

#[test]
fn merged_shards_are_the_whole_job() {
    for job in [
        "run irps --players greedy,planner,straight --rotate --games 1001 --goal 'seat_gap < 0.5'",
        "run raptor --games 2",
        "compare raptor rusher balanced --games 300",
        "diff irps --with duels=false --games 700",
        "sweep raptor --vary odds.base=75,85,95 --vary players=1,2 --games 200",
    ] {
        let sandbox = Sandbox::new();
        let mut shards = play(&sandbox, job, 3, "parts");
        shards.reverse();
        let merged = sandbox.output(&format!("merge {} --out merged", shards.join(" ")));
        assert_eq!(
            merged,
            sandbox.output(&format!("{job} --out whole")),
            "{job}"
        );
        assert_eq!(sandbox.list("merged"), sandbox.list("whole"));
        for file in sandbox.list("whole") {
            assert_eq!(
                sandbox.read(&format!("merged/{file}")),
                sandbox.read(&format!("whole/{file}")),
                "{job}"
            );
        }
    }
}

#[test]
fn a_folder_stands_for_its_shards() {
    let (sandbox, job) = (Sandbox::new(), "run pig --games 300");
    play(&sandbox, job, 3, "parts");
    sandbox
        .write("parts/notes.json", "{}")
        .write("empty/notes.txt", "");
    for _ in 0..2 {
        assert_eq!(
            sandbox.output("merge parts --out parts"),
            sandbox.output(job)
        );
    }
    sandbox.refuses("merge empty", &["holds no shards"]);
}

#[test]
fn a_printed_job_gives_the_shards_of_its_command_without_its_files() {
    let (home, away) = (Sandbox::new(), Sandbox::new());
    home.output("init raptor game");
    let job = "sweep game/scenario.toml --set map.files=game/map.txt --vary sight=0,1 --games 90 \
               --goal 'rounds > 1' --check";
    away.write("job.json", home.output(&format!("{job} --print-job")));
    play(&home, job, 2, "parts");
    (1..=2).for_each(|index| drop(away.output(&format!("shard job.json {index}/2 --out parts"))));
    assert_eq!(away.contents("parts"), home.contents("parts"));
    home.refuses(
        "diff raptor --with sight=1 --adapt balanced.risk=0,1 --print-job",
        &["--adapt"],
    );
    away.refuses(
        "shard parts/shard-1-of-2.json 1/2 --out other",
        &["not a stored job"],
    );
}

#[test]
fn a_shard_replaces_only_itself() {
    let (sandbox, job) = (
        Sandbox::new(),
        "run pig --games 300 --shard 1/2 --out parts",
    );
    sandbox.output(job);
    let whole = sandbox.read("parts/shard-1-of-2.json");
    sandbox.refuses(&job.replace("300", "1e12"), &["another job"]);
    for earlier in [&whole[..], &whole[..100], ""] {
        sandbox
            .write("parts/shard-1-of-2.json", earlier)
            .output(job);
        assert_eq!(sandbox.read("parts/shard-1-of-2.json"), whole);
    }
    sandbox
        .write("parts/shard-1-of-2.json", "my notes")
        .refuses(job, &["not a shard"]);
}

#[test]
fn a_missing_shard_makes_the_job_incomplete() {
    let sandbox = Sandbox::new();
    let shards = play(&sandbox, "run irps --games 300", 3, "parts");
    let outcome = sandbox.run(&format!("merge {} {} --format json", shards[0], shards[2]));
    assert_eq!(outcome.status, Some(3));
    let merged: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert!(
        merged["complete"] == false && merged["games"] == 200,
        "{merged}"
    );
}

#[test]
fn a_merge_that_lacks_a_shard_leaves_the_complete_result() {
    let sandbox = Sandbox::new();
    let shards = play(&sandbox, "run pig --games 300", 2, "parts");
    sandbox.output("merge parts --out out");
    let whole = sandbox.contents("out");
    assert!(
        sandbox
            .run(&format!("merge {} --out out --format csv", shards[0]))
            .stderr
            .contains("missing")
    );
    assert_eq!(
        sandbox.read("out/result.json").as_bytes(),
        whole["result.json"]
    );
    assert!(
        sandbox
            .read("out/incomplete/result.json")
            .contains("\"complete\": false")
    );
    sandbox.output("merge parts --out out");
    assert_eq!(sandbox.contents("out"), whole);
}

#[test]
fn shards_that_do_not_belong_together_are_refused() {
    let sandbox = Sandbox::new();
    let halves = play(&sandbox, "run irps --games 300", 2, "parts");
    let thirds = play(&sandbox, "run irps --games 300", 3, "parts");
    let others = play(&sandbox, "run irps --games 300 --seed 2", 2, "other");
    sandbox.refuses(&format!("merge {} {}", halves[0], thirds[1]), &["overlap"]);
    sandbox.refuses(
        &format!("merge {} {}", halves[0], others[1]),
        &["different jobs"],
    );
    sandbox.write(
        "edited.json",
        sandbox.read(&halves[1]).replace("planner", "plotter"),
    );
    sandbox.refuses(
        &format!("merge {} edited.json", halves[0]),
        &["edited.json"],
    );
    sandbox.refuses(
        "run irps --precision 0.01 --shard 1/2 --out parts",
        &["--precision"],
    );
    sandbox.refuses(
        "diff raptor --with sight=1 --adapt balanced.risk=0,1 --shard 1/2 --out parts",
        &["--adapt"],
    );
}

/// Rewrites a shard as a build with other metrics would have written it.
fn rewrite(sandbox: &Sandbox, file: &str, change: impl Fn(&mut Value)) {
    let mut shard: Value = serde_json::from_str(&sandbox.read(file)).unwrap();
    change(&mut shard);
    let contents = json!({"job": shard["job"], "names": shard["names"], "parts": shard["parts"]});
    let summed = json!([shard["shard"], shard["of"], shard["complete"], contents]).to_string();
    let fnv = summed
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
    shard["checksum"] = format!("{fnv:016x}").into();
    sandbox.write(file, shard.to_string());
}

#[test]
fn the_order_of_a_shard_s_counts_does_not_matter() {
    let (sandbox, job) = (Sandbox::new(), "run raptor --games 300");
    let shards = play(&sandbox, job, 2, "parts");
    rewrite(&sandbox, &shards[0], |shard| {
        let last = shard["names"][0]["sums"].as_array().unwrap().len() as u64 - 1;
        for (names, list) in [
            ("sums", "sums"),
            ("products", "products"),
            ("breakdowns", "groupings"),
            ("examples", "examples"),
        ] {
            shard["names"][0][names].as_array_mut().unwrap().reverse();
            shard["parts"][0][1][1][list]
                .as_array_mut()
                .unwrap()
                .reverse();
        }
        let pairs = shard["names"][0]["products"]
            .as_array_mut()
            .unwrap()
            .iter_mut();
        pairs
            .flat_map(|pair| pair.as_array_mut().unwrap())
            .for_each(|sum| *sum = (last - sum.as_u64().unwrap()).into());
    });
    assert_eq!(
        sandbox.json(&format!("merge {}", shards.join(" "))),
        sandbox.json(job)
    );
}

#[test]
fn a_metric_that_a_shard_lacks_is_null() {
    for (job, lacking, undefined) in [
        ("run irps --games 300", "leaps@0", &["leaps"][..]),
        (
            "run pig --games 300",
            "seat2_won@0",
            &["win_rate.seat2", "seat_gap"],
        ),
        (
            "run pig --games 300",
            "rounds@0..1",
            &["rounds.p10", "rounds.p50", "rounds.p90", "rounds.p99"],
        ),
        (
            "diff irps --with duels=false --games 300",
            "sidesteps@1",
            &["sidesteps"],
        ),
    ] {
        let sandbox = Sandbox::new();
        let shards = play(&sandbox, job, 2, "parts");
        rewrite(&sandbox, &shards[1], |shard| {
            shard["names"] = serde_json::from_str(
                &shard["names"]
                    .to_string()
                    .replace(&format!("\"{lacking}\""), "\"other\""),
            )
            .unwrap();
        });
        let (merged, whole) = (
            sandbox.json(&format!("merge {} --out out", shards.join(" "))),
            sandbox.json(job),
        );
        for (name, metric) in whole["metrics"].as_object().unwrap() {
            let null = json!({"value": null, "low": null, "high": null, "exact": false});
            assert_eq!(
                &merged["metrics"][name],
                if undefined.contains(&name.as_str()) {
                    &null
                } else {
                    metric
                },
                "{job}: {name}"
            );
        }
    }
}
