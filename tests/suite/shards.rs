//! A job cut into shards merges into the bytes of the whole job.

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
        assert_eq!(merged, sandbox.output(&format!("{job} --out whole")), "{job}");
        assert_eq!(sandbox.list("merged"), sandbox.list("whole"));
        for file in sandbox.list("whole") {
            assert_eq!(sandbox.read(&format!("merged/{file}")), sandbox.read(&format!("whole/{file}")), "{job}");
        }
    }
}

#[test]
fn a_missing_shard_makes_the_job_incomplete() {
    let sandbox = Sandbox::new();
    let shards = play(&sandbox, "run irps --games 300", 3, "parts");
    let merged = sandbox.json(&format!("merge {} {}", shards[0], shards[2]));
    assert!(merged["complete"] == false && merged["games"] == 200, "{merged}");
}

#[test]
fn shards_that_do_not_belong_together_are_refused() {
    let sandbox = Sandbox::new();
    let halves = play(&sandbox, "run irps --games 300", 2, "parts");
    let thirds = play(&sandbox, "run irps --games 300", 3, "parts");
    let others = play(&sandbox, "run irps --games 300 --seed 2", 2, "other");
    sandbox.refuses(&format!("merge {} {}", halves[0], thirds[1]), &["overlap"]);
    sandbox.refuses(&format!("merge {} {}", halves[0], others[1]), &["different jobs"]);
    sandbox.write("edited.json", sandbox.read(&halves[1]).replace("planner", "plotter"));
    sandbox.refuses(&format!("merge {} edited.json", halves[0]), &["edited.json"]);
    sandbox.refuses("run irps --precision 0.01 --shard 1/2 --out parts", &["--precision"]);
    sandbox.refuses("diff raptor --with sight=1 --adapt balanced.risk=0,1 --shard 1/2 --out parts", &["--adapt"]);
}
