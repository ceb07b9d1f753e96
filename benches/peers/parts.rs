//! What is measured. Each part prints Markdown tables.

use comfy_table::presets::ASCII_MARKDOWN;

use crate::Result;
use crate::measure::{Cost, Player};
use crate::programs::Bench;

/// A game, a strategy, the peers' strategy, and the least and the hoped-for multiple of the
/// yardstick.
const TABLES: [(&str, &str, &str, f64, f64); 8] = [
    ("irps", "planner", "greedy", 6.0, 10.0),
    ("raptor", "balanced", "balanced", 8.0, 12.0),
    ("irps", "straight", "straight", 8.0, 13.0),
    ("irps", "greedy", "greedy", 7.5, 13.0),
    ("irps", "expert", "greedy", 3.5, 6.0),
    ("raptor", "cautious", "cautious", 8.0, 12.0),
    ("raptor", "settled.toml", "cautious", 6.0, 10.0),
    ("raptor", "rusher", "rusher", 13.0, 20.0),
];

pub fn peers(bench: &Bench) -> Result<()> {
    let has_numba = bench
        .install_numba()
        .inspect_err(|error| println!("Going on without Numba: {error}"))
        .is_ok();
    if has_numba {
        print!("{}", bench.check_numba()?);
    }
    side_by_side(bench, 1, has_numba)?;
    if bench.cores > 1 {
        side_by_side(bench, bench.cores, has_numba)?;
    }
    Ok(())
}

fn side_by_side(bench: &Bench, threads: usize, has_numba: bool) -> Result<()> {
    let speed = if threads == 1 {
        Cost::per_cpu_second
    } else {
        Cost::per_wall_second
    };
    let mut rows = Vec::new();
    for (game, strategy, peer, least, aim) in TABLES {
        let mut players = vec![
            bench.product(&format!("{game} --players {strategy}*4"), threads),
            bench.yardstick(game, peer, threads),
        ];
        players.extend(has_numba.then(|| bench.numba(game, peer, threads)));
        let speeds: Vec<f64> = bench.stopwatch.race(&players)?.iter().map(speed).collect();
        let note = if peer == strategy {
            String::new()
        } else {
            format!(" (peers: {peer})")
        };
        let mut row = vec![format!("{game} {strategy}{note}")];
        row.extend((0..3).map(|i| speeds.get(i).map_or("-".into(), |speed| short(*speed))));
        row.extend((1..3).map(|i| {
            speeds
                .get(i)
                .map_or("-".into(), |speed| times(speeds[0] / speed))
        }));
        if threads == 1 {
            row.extend([least, aim].map(|target| verdict(target, speeds[0] / speeds[1] >= target)));
        }
        rows.push(row);
    }
    let header = [
        "table of four",
        "evenodds",
        "yardstick",
        "Numba",
        "x yardstick",
        "x Numba",
        "at least",
        "aim",
    ];
    match threads {
        1 => show("Games per CPU second, one thread", &header, rows),
        _ => show(
            &format!("Games per wall second, {threads} threads"),
            &header[..6],
            rows,
        ),
    }
    Ok(())
}

const GENERAL: [&str; 20] = [
    "irps --players greedy*4",
    "irps --players straight,greedy,planner,bully",
    "irps --players sidler.toml*4",
    "irps --players greedy*8",
    "irps --players greedy*4 --set gm.attribute_chance=0.3 --set gm.flair_chance=0.2",
    "irps --players planner*4 --set gm.attribute_chance=0.3 --set gm.flair_chance=0.2",
    "irps --players greedy*4 --set teams=pairs",
    "irps --players random*4",
    "irps --players expert*4",
    "irps --players planner*8",
    "raptor --players balanced*4",
    "raptor --players rusher,balanced,cautious,chaser",
    "raptor --players forager.toml*4",
    "raptor --players balanced*8",
    "raptor --players balanced*4 --set map.width=64 --set map.height=64",
    "raptor --players balanced*4 --set sight=2",
    "raptor --players balanced*4 --set diagonal=false",
    "raptor --players balanced*4 --set move_and_roll=false",
    "raptor --players racer*4",
    "raptor --players expert*4",
];

pub fn general(bench: &Bench) -> Result<()> {
    let mut rows = Vec::new();
    for line in GENERAL {
        let players = [
            bench.product(line, 1),
            bench.product(&format!("{line} --engine reference"), 1),
        ];
        let costs = bench.stopwatch.race(&players)?;
        let [kernel, reference] = [0, 1].map(|i| costs[i].per_cpu_second());
        let result: serde_json::Value = serde_json::from_str(&costs[0].stdout)?;
        let rounds = result["metrics"]["rounds"]["value"]
            .as_f64()
            .ok_or("the result has no rounds")?;
        rows.push(vec![
            line.into(),
            short(kernel),
            short(reference),
            times(kernel / reference),
            short(kernel * rounds),
        ]);
    }
    let header = [
        "evenodds run",
        "auto",
        "reference",
        "x reference",
        "rounds a second, auto",
    ];
    show(
        "Other tables: games per CPU second, one thread",
        &header,
        rows,
    );
    Ok(())
}

pub fn engines(bench: &Bench) -> Result<()> {
    let on = |engine: &str, table: &str| bench.product(&format!("{table} --engine {engine}"), 1);
    let mut header = vec!["table of four"];
    for engine in ["reference", "portable", "avx2", "avx512"] {
        match on(engine, "irps")(1) {
            Ok(_) => header.push(engine),
            Err(error) if error.to_string().contains("this processor") => {
                println!("This processor has no {engine}.")
            }
            Err(error) => return Err(error),
        }
    }
    let mut rows = Vec::new();
    for (game, strategy, ..) in TABLES {
        let table = format!("{game} --players {strategy}*4");
        let costs = bench.stopwatch.race(
            &header[1..]
                .iter()
                .map(|engine| on(engine, &table))
                .collect::<Vec<_>>(),
        )?;
        let speeds = costs.iter().map(|cost| short(cost.per_cpu_second()));
        rows.push(
            [format!("{game} {strategy}")]
                .into_iter()
                .chain(speeds)
                .collect(),
        );
    }
    show("Engines: games per CPU second, one thread", &header, rows);
    Ok(())
}

pub fn scaling(bench: &Bench) -> Result<()> {
    let (mut gains, mut sizes) = (Vec::new(), Vec::new());
    for (game, strategy, peer, ..) in &TABLES[..2] {
        let (name, line) = (
            format!("{game} {strategy}"),
            format!("{game} --players {strategy}*4"),
        );
        let [one, two] = [1, 2].map(|threads| bench.product(&line, threads));
        let [lone, pair] = [1, 2].map(|processes| bench.yardstick(game, peer, processes));
        let costs = bench.stopwatch.race(&[one, two, lone, pair])?;
        let [ours, theirs] =
            [0, 2].map(|i| costs[i + 1].per_wall_second() / costs[i].per_wall_second());
        let share = ours / theirs;
        gains.push(vec![
            name.clone(),
            times(ours),
            times(theirs),
            times(share),
            verdict(0.9, share >= 0.9),
        ]);

        let all = bench.product(&line, bench.cores);
        for cost in bench
            .stopwatch
            .medians(&[1, costs[1].games, 10 * costs[1].games].map(|games| (&all, games)))?
        {
            sizes.push(vec![
                name.clone(),
                cost.games.to_string(),
                millis(cost.wall),
                format!("{:.1}", cost.peak_mib),
            ]);
        }
    }
    show(
        "What a second thread gains",
        &[
            "table of four",
            "evenodds",
            "two yardsticks",
            "share",
            "at least",
        ],
        gains,
    );
    show(
        "One game, many, and ten times as many",
        &["table of four", "games", "wall ms", "peak MiB"],
        sizes,
    );
    Ok(())
}

/// A sweep stays near the defaults, so that its games last about as long as those of the run beside
/// it.
pub fn sweeps(bench: &Bench) -> Result<()> {
    const POINTS: u64 = 100;
    let mut rows = Vec::new();
    for (game, keys) in [
        (
            "irps",
            "--vary difficulty.ace=20..29 --vary max_rounds=1001..1010",
        ),
        (
            "raptor",
            "--vary odds.better=86..95 --vary map.caches=14..23",
        ),
    ] {
        let sweep = bench.command(&format!("sweep {game} {keys}"), 1);
        let points: Player<'_> = Box::new(|games| {
            Ok(Cost {
                games,
                ..sweep(games / POINTS)?
            })
        });
        let run = bench.product(game, 1);
        let costs = bench.stopwatch.medians(&[
            (&points, 2_000 * POINTS),
            (&run, bench.stopwatch.games_for(&run)?),
        ])?;
        let [small, long] = [0, 1].map(|i| costs[i].per_cpu_second());
        let least = verdict(0.5, small >= 0.5 * long);
        rows.push(vec![
            format!("{game} {keys}"),
            short(small),
            short(long),
            times(small / long),
            least,
        ]);
    }
    let header = [
        "evenodds sweep",
        "points of 2,000 games",
        "one long run",
        "share",
        "at least",
    ];
    show(
        "Small jobs: games per CPU second, one thread",
        &header,
        rows,
    );
    Ok(())
}

pub fn log(bench: &Bench) -> Result<()> {
    let mut rows = Vec::new();
    for game in ["irps", "raptor"] {
        let players = ["", "--log games.parquet"]
            .map(|flag| bench.product(&format!("{game} {flag}"), bench.cores));
        let costs = bench
            .stopwatch
            .medians(&players.each_ref().map(|player| (player, 1_000_000)))?;
        let (plain, logged) = (costs[0].wall, costs[1].wall);
        let (limit, memory) = (
            verdict(5.0, logged <= 5.0 * plain),
            format!("{:.1}", costs[1].peak_mib),
        );
        rows.push(vec![
            game.into(),
            millis(plain),
            millis(logged),
            times(logged / plain),
            limit,
            memory,
        ]);
    }
    let header = [
        "game",
        "wall ms",
        "with the log",
        "ratio",
        "at most",
        "peak MiB",
    ];
    show("A Parquet log of a million default games", &header, rows);
    Ok(())
}

pub fn breakdown(bench: &Bench) -> Result<()> {
    let mut rows = Vec::new();
    for line in [
        "irps --by ace_pips",
        "irps --at 5 --by lead",
        "raptor --by start_x",
        "raptor --at 20 --by points",
    ] {
        let run = bench.product(line.split(' ').next().unwrap_or_default(), bench.cores);
        let asked = bench.command(&format!("breakdown {line}"), bench.cores);
        let costs = bench
            .stopwatch
            .medians(&[(&run, 200_000), (&asked, 200_000)])?;
        let memory =
            [costs[1].peak_mib, asked(2_000_000)?.peak_mib].map(|peak| format!("{peak:.1}"));
        let speed = [
            line.into(),
            millis(costs[1].wall),
            times(costs[1].wall / costs[0].wall),
        ];
        rows.push(speed.into_iter().chain(memory).collect());
    }
    show(
        "A breakdown of 200,000 games",
        &[
            "evenodds breakdown",
            "wall ms",
            "to run",
            "peak MiB",
            "with 2M games",
        ],
        rows,
    );
    Ok(())
}

pub fn search(bench: &Bench) -> Result<()> {
    let mut rows = Vec::new();
    for line in [
        "irps --players searcher,planner*3",
        "raptor --players searcher,balanced*3",
    ] {
        let cost = bench.stopwatch.race(&[bench.product(line, 1)])?.remove(0);
        let playouts =
            playouts(&cost.stderr).map_or("not reported".into(), |count| short(count / cost.cpu));
        rows.push(vec![line.into(), short(cost.per_cpu_second()), playouts]);
    }
    show(
        "Search: per CPU second, one thread",
        &["evenodds run", "games", "play-outs"],
        rows,
    );
    Ok(())
}

/// The count before "play-outs" on the speed line.
fn playouts(stderr: &str) -> Option<f64> {
    let count = stderr
        .split_once(" play-out")?
        .0
        .rsplit([' ', '\n', '('])
        .next()?;
    count
        .replace(',', "")
        .replace('k', "e3")
        .replace('M', "e6")
        .parse()
        .ok()
}

pub fn show(title: &str, header: &[&str], rows: Vec<Vec<String>>) {
    let mut table = comfy_table::Table::new();
    table
        .load_style(ASCII_MARKDOWN)
        .set_header(header)
        .add_rows(rows);
    table
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(comfy_table::CellAlignment::Right));
    println!("\n{title}\n\n{table}");
}

pub fn short(number: f64) -> String {
    match number {
        1e6.. => format!("{:.2}M", number / 1e6),
        1e4.. => format!("{:.0}k", number / 1e3),
        _ => format!("{number:.0}"),
    }
}

pub fn times(ratio: f64) -> String {
    format!("{ratio:.2}")
}

pub fn millis(seconds: f64) -> String {
    format!("{:.1}", seconds * 1e3)
}

pub fn verdict(target: f64, is_met: bool) -> String {
    format!("{target} {}", if is_met { "met" } else { "missed" })
}
