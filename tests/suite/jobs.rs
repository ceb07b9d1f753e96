//! Every command through the public API: run to its end, watched, cancelled and stored.

use std::sync::{Arc, Mutex};

use evenodds::{
    CancelToken, Document, ErrorKind, Field, FileOptions, Format, Job, Progress, Result, Scenario,
    Verdict,
};

use crate::sandbox::Sandbox;

/// So many that a job which ignored its token would never end.
const ENDLESS: u64 = 10_000_000_000;

/// Each command that plays many games, with its command line.
fn jobs(games: u64) -> Result<Vec<(Job, &'static str)>> {
    let table = Scenario::load("irps")?
        .players(["greedy*2"])?
        .seed(4)
        .games(games)?;
    Ok(vec![
        (Job::run(&table).explain(), "run irps --explain"),
        (
            Job::compare(&table, &["greedy", "straight"])
                .against("random")
                .by("rounds"),
            "compare irps greedy straight --against random --by rounds",
        ),
        (
            Job::diff(&table, &table.clone().set("duels", false)?),
            "diff irps --with duels=false",
        ),
        (
            Job::sweep(&table, &["base_dice=1..3"]).show("leaps"),
            "sweep irps --vary base_dice=1..3 --show leaps",
        ),
        (
            Job::tune(&table, &["base_dice=1..6"]).goals(&["rounds < 12"])?,
            "tune irps --vary base_dice=1..6 --goal 'rounds < 12'",
        ),
        (
            Job::train(&table, "greedy", &["margin=0..1"]),
            "train irps greedy --vary margin=0..1",
        ),
        (Job::report(&table), "report irps"),
    ])
}

fn one_game_jobs() -> Result<[(Job, &'static str); 2]> {
    let table = Scenario::load("irps")?.players(["greedy*2"])?.seed(4);
    Ok([
        (Job::replay(&table, 3), "replay irps --game 3"),
        (Job::solve(&table, 3), "solve irps --game 3"),
    ])
}

fn watched(job: Job) -> Result<(Document, Vec<Progress>)> {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let ear = heard.clone();
    let document = job
        .observe(move |progress| ear.lock().unwrap().push(progress.clone()))
        .execute()?;
    Ok((document, heard.lock().unwrap().clone()))
}

/// Cancels from the observer, once `is_time`.
fn cancelled(job: Job, is_time: fn(&Progress) -> bool) -> Result<Document> {
    let token = CancelToken::new();
    let job = job.cancel_with(&token);
    job.observe(move |progress| {
        if is_time(progress) {
            token.cancel();
        }
    })
    .execute()
}

fn lookups() -> [(Job, &'static str); 2] {
    [
        (Job::list(Some("pig")), "list pig"),
        (Job::init("pig"), "init pig"),
    ]
}

#[test]
fn every_job_writes_the_files_of_its_command() -> Result<()> {
    let many = jobs(300)?
        .into_iter()
        .map(|(job, line)| (job, format!("{line} --games 300")));
    for (job, line) in many.chain(one_game_jobs()?.map(|(job, line)| (job, line.into()))) {
        let (sandbox, document) = (Sandbox::new(), job.threads(1).execute()?);
        sandbox.output(&format!("{line} --players greedy*2 --seed 4 --out out"));
        let (folder, files) = (
            if line.starts_with("report") {
                "out/irps"
            } else {
                "out"
            },
            document.files(FileOptions::default())?,
        );
        assert!(
            document.is_complete() && files.len() == sandbox.list(folder).len(),
            "{line}"
        );
        for (name, bytes) in files {
            assert!(
                sandbox.read(&format!("{folder}/{name}")).as_bytes() == bytes,
                "{line}: {name}"
            );
        }
    }
    Ok(())
}

#[test]
fn list_and_init_give_what_their_commands_give() -> Result<()> {
    let (sandbox, [(list, listing), (init, starting)]) = (Sandbox::new(), lookups());
    assert_eq!(
        list.execute()?.render(Format::Json)?,
        sandbox.output(&format!("{listing} --format json"))
    );
    sandbox.output(starting);
    let starter = init.execute()?;
    let files = starter.files(FileOptions::default())?;
    assert!(
        files.len() == 2
            && files
                .iter()
                .all(|(name, bytes)| sandbox.read(name).as_bytes() == bytes)
    );
    assert!(
        starter
            .render(Format::Table)
            .unwrap_err()
            .message()
            .contains("only files")
    );
    Ok(())
}

#[test]
fn shards_can_be_sent_away_watched_cancelled_and_merged() -> Result<()> {
    let (sandbox, table) = (Sandbox::new(), Scenario::load("pig")?);
    let (whole, mut paths) = (Job::run(&table.clone().games(500)?), Vec::new());
    for index in 1..=2 {
        let (shard, heard) = watched(Job::from_json(&whole.clone().shard(index, 2)?.to_json()?)?)?;
        assert_eq!((shard.games(), heard.last().unwrap().played()), (250, 250));
        for (name, bytes) in shard.files(FileOptions::default())? {
            sandbox.write(&name, bytes);
            paths.push(sandbox.path(&name));
        }
    }
    let merge = Job::merge(paths);
    let (merged, heard) = watched(merge.clone())?;
    assert!(
        !heard.is_empty()
            && merged.render(Format::Json)? == whole.execute()?.render(Format::Json)?
    );
    assert_eq!(merge.to_json().unwrap_err().kind(), ErrorKind::BadInput);
    assert_eq!(
        cancelled(merge, |_| true).unwrap_err().kind(),
        ErrorKind::Interrupted
    );
    let endless = Job::run(&table.games(ENDLESS)?).shard(1, 2)?;
    assert!(!cancelled(endless, |progress| progress.played() > 0)?.is_complete());
    Ok(())
}

#[test]
fn every_job_can_be_watched() -> Result<()> {
    for (job, line) in jobs(2000)? {
        let (document, heard) = watched(job.clone())?;
        let last = heard.last().unwrap();
        assert_eq!(
            document.render(Format::Json)?,
            job.execute()?.render(Format::Json)?,
            "watching changed {line}"
        );
        assert!(
            heard[0].played() == 0 && heard.is_sorted_by_key(Progress::played),
            "{line}"
        );
        assert!(
            last.played() >= document.games() && last.estimates().next().is_some(),
            "{line}"
        );
        assert!(
            heard
                .iter()
                .any(|progress| progress.expected() > progress.played()),
            "{line}"
        );
        match line.split(' ').next().unwrap() {
            "sweep" => assert!(last.subject().starts_with("base_dice=")),
            "tune" => assert!(
                last.subject().starts_with("base_dice=")
                    && last.estimates().all(|(goal, _)| goal == "rounds < 12")
            ),
            _ => {
                assert_eq!(
                    last.estimates().count(),
                    document.metrics().count(),
                    "{line}"
                );
                for (name, estimate) in last.estimates() {
                    assert_eq!(
                        estimate.value.to_bits(),
                        document.metric(name)?.value.to_bits(),
                        "{line}: {name}"
                    );
                }
            }
        }
    }
    for (job, line) in one_game_jobs()?.into_iter().chain(lookups()) {
        assert!(!watched(job)?.1.is_empty(), "{line}");
    }
    Ok(())
}

#[test]
fn estimates_narrow_while_a_run_plays() -> Result<()> {
    let (_, heard) = watched(Job::run(&Scenario::load("pig")?.games(20_000)?).threads(2))?;
    let width = |progress: &Progress| {
        progress
            .estimates()
            .find(|(name, _)| *name == "rounds")
            .map(|(_, mean)| mean.high - mean.low)
    };
    let widths: Vec<f64> = heard.iter().filter_map(width).collect();
    assert!(widths[0] > 2.0 * widths[widths.len() - 1], "{widths:?}");
    Ok(())
}

#[test]
fn a_report_s_progress_is_paced_by_about_its_real_games() -> Result<()> {
    for game in ["irps", "raptor"] {
        let (_, heard) = watched(Job::report(&Scenario::load(game)?.games(10_000)?))?;
        let first = heard
            .iter()
            .map(Progress::expected)
            .find(|&games| games > 0)
            .unwrap();
        let ratio = heard.last().unwrap().played() as f64 / first as f64;
        assert!((0.5..2.0).contains(&ratio), "{game}: {ratio}");
    }
    Ok(())
}

#[test]
fn every_job_can_be_cancelled() -> Result<()> {
    for (job, line) in jobs(ENDLESS)? {
        let document = cancelled(job.clone(), |progress| progress.played() > 20_000)?;
        assert!(
            !document.is_complete() && document.games() < ENDLESS,
            "{line}"
        );
        assert!(
            document
                .render(Format::Json)?
                .contains("\"complete\": false"),
            "{line}"
        );
        match cancelled(job, |_| true) {
            Ok(document) => assert!(!document.is_complete() && document.games() == 0, "{line}"),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Interrupted, "{line}"),
        }
    }
    for (job, line) in one_game_jobs()?.into_iter().chain(lookups()) {
        assert_eq!(
            cancelled(job, |_| true).unwrap_err().kind(),
            ErrorKind::Interrupted,
            "{line}"
        );
    }
    Ok(())
}

#[test]
fn a_cancelled_run_is_the_run_of_the_games_that_it_finished() -> Result<()> {
    let table = Scenario::load("pig")?;
    let partial = cancelled(Job::run(&table.clone().games(ENDLESS)?), |progress| {
        progress.estimates().count() > 0
    })?;
    let whole = Job::run(&table.games(partial.games())?).execute()?;
    assert!(partial.metrics().eq(whole.metrics()));
    Ok(())
}

#[test]
fn every_job_can_be_stored() -> Result<()> {
    for (job, line) in jobs(100)?
        .into_iter()
        .chain(one_game_jobs()?)
        .chain(lookups())
    {
        let files = |job: &Job| job.execute()?.files(FileOptions::default());
        let [first, again] = [&job, &Job::from_json(&job.to_json()?)?].map(files);
        assert!(first? == again?, "{line}");
    }
    Ok(())
}

#[test]
fn a_stored_job_holds_the_files_that_its_options_name() -> Result<()> {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bold.toml",
        "game = 'pig'\n[decide]\nhold = 'turn_total >= 30'",
    );
    let job = Job::compare(
        &Scenario::load("pig")?.games(100)?,
        &[sandbox.path("bold.toml").to_str().unwrap(), "hold20"],
    );
    let (stored, expected) = (job.to_json()?, job.execute()?.metric("win_rate.bold")?);
    drop(sandbox);
    assert_eq!(
        Job::from_json(&stored)?
            .execute()?
            .metric("win_rate.bold")?,
        expected
    );
    for damaged in [
        "",
        "{}",
        &stored.replace("\"format\":2", "\"format\":9"),
        &stored.replace("\"against\"", "\"agianst\""),
    ] {
        assert_eq!(
            Job::from_json(damaged).unwrap_err().kind(),
            ErrorKind::BadInput
        );
    }
    Ok(())
}

#[test]
fn tables_and_the_best_change_are_typed() -> Result<()> {
    let table = Scenario::load("pig")?.games(2000)?;
    let sweep = Job::sweep(&table, &["goal=50,100"]).execute()?;
    let points = sweep.table("points")?;
    assert!(
        points
            .column("goal")?
            .eq(&[Field::Integer(50), Field::Integer(100)])
    );
    assert_eq!(
        points.column("rounds")?.last().unwrap().as_f64(),
        Some(Job::run(&table).execute()?.metric("rounds")?.value)
    );
    assert!(
        sweep
            .table("point")
            .unwrap_err()
            .to_string()
            .contains("did you mean `points`")
    );

    let table = table.goal("rounds < 6")?;
    let tuned = Job::tune(&table, &["goal=10..100:10"]).execute()?;
    let better = tuned
        .best_change()
        .try_fold(table, |table, (key, value)| table.set(key, value))?;
    assert!(
        Job::run(&better)
            .execute()?
            .goals()
            .eq([("rounds < 6", Verdict::Met)])
    );
    Ok(())
}

#[test]
fn an_option_of_another_command_is_refused() -> Result<()> {
    let table = Scenario::load("pig")?;
    for job in [
        Job::run(&table).budget(10),
        Job::sweep(&table, &["goal=9"]).by("rounds"),
        Job::replay(&table, 0).precision(0.1),
    ] {
        assert!(
            job.execute()
                .unwrap_err()
                .message()
                .contains("has no option")
        );
    }
    Ok(())
}
