//! Games per second on one thread, through the public API: `cargo bench --bench games`.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use evenodds::{Engine, Job, Result, Scenario};

const TABLES: [(&str, [&str; 3]); 2] = [
    ("irps", ["straight", "greedy", "planner"]),
    ("raptor", ["rusher", "balanced", "cautious"]),
];

fn run(criterion: &mut Criterion) {
    for (game, strategies) in TABLES {
        let mut group = criterion.benchmark_group(game);
        group.sample_size(20);
        for strategy in strategies {
            for (name, engine, games) in [
                ("auto", Engine::Auto, 100_000),
                ("reference", Engine::Reference, 5_000),
            ] {
                let job = table(game, strategy, games)
                    .expect("the table is bundled")
                    .engine(engine);
                group.throughput(Throughput::Elements(games));
                group.bench_function(BenchmarkId::new(strategy, name), |b| {
                    b.iter(|| job.execute().expect("it plays"))
                });
            }
        }
    }
}

fn solve(criterion: &mut Criterion) {
    for (game, _) in TABLES {
        let job = Job::solve(&Scenario::load(game).expect("the game is bundled"), 0);
        criterion.bench_function(&format!("solve/{game}"), |b| {
            b.iter(|| job.execute().expect("it solves"))
        });
    }
}

fn table(game: &str, strategy: &str, games: u64) -> Result<Job> {
    Ok(Job::run(&Scenario::load(game)?.players([strategy; 4])?.games(games)?).threads(1))
}

criterion_group!(benches, run, solve);
criterion_main!(benches);
