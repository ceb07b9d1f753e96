//! Threads and engines change no byte of a result or a log, and the log holds the games behind the
//! metrics.

use std::fs;

use serde_json::Value;

use super::{Row, assert_close, logged};
use crate::sandbox::Sandbox;

const IRPS: &str =
    "irps --players greedy,planner,random --rotate --set path_length=3 --set difficulty.ace=14";
const RAPTOR: &str = "raptor --players rusher,balanced,racer --set map.width=10 --set \
                      map.height=6 --set squares=4 --set max_rounds=7";

#[test]
fn threads_and_engines_give_the_same_bytes() {
    let sandbox = Sandbox::new();
    for (table, log) in [(IRPS, "log.csv"), (RAPTOR, "log.parquet")] {
        let play = |speed: &str| {
            let outcome = sandbox.run(&format!(
                "run {table} --games 4500 --format json --log {log} {speed}"
            ));
            let is_beyond_the_processor = outcome.stderr.contains("this processor cannot");
            assert!(
                outcome.status == Some(0) || is_beyond_the_processor,
                "{speed}: {}",
                outcome.stderr
            );
            println!(
                "{speed}: {}",
                if is_beyond_the_processor {
                    "not on this processor"
                } else {
                    "ran"
                }
            );
            (!is_beyond_the_processor)
                .then(|| (outcome.stdout, fs::read(sandbox.path(log)).unwrap()))
        };
        let reference = play("--threads 1 --engine reference").unwrap();
        for speed in [
            "--threads 1",
            "--threads 7",
            "--threads 2 --engine portable",
            "--threads 3 --engine avx2",
        ] {
            assert!(
                play(speed).is_none_or(|bytes| bytes == reference),
                "{table} {speed}"
            );
        }
    }
}

struct Run {
    result: Value,
    rows: Vec<Row>,
}

impl Run {
    fn new(table: &str) -> Self {
        let (result, rows) = logged(&Sandbox::new(), &format!("{table} --games 900"));
        assert!(
            rows.iter()
                .map(|row| row.number("game"))
                .eq((0..900).map(f64::from))
        );
        let run = Self { result, rows };
        run.check_what_both_games_have();
        run
    }

    #[track_caller]
    fn has(&self, metric: &str, expected: f64) {
        assert_close(
            self.result["metrics"][metric]["value"].as_f64().unwrap(),
            expected,
            metric,
        );
    }

    /// Checks a mean over the games that `of` has a value for.
    #[track_caller]
    fn per_game<T: Into<f64>>(&self, metric: &str, of: impl Fn(&Row) -> Option<T>) -> f64 {
        self.has_mean(
            metric,
            self.rows.iter().filter_map(of).map(T::into).collect(),
        )
    }

    #[track_caller]
    fn per_player<T: Into<f64>>(&self, metric: &str, of: impl Fn(&Row, usize) -> Option<T>) -> f64 {
        let players = self
            .rows
            .iter()
            .flat_map(|row| [1, 2, 3].map(|seat| of(row, seat)));
        self.has_mean(metric, players.flatten().map(T::into).collect())
    }

    #[track_caller]
    fn has_mean(&self, metric: &str, values: Vec<f64>) -> f64 {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        self.has(metric, mean);
        mean
    }

    fn check_what_both_games_have(&self) {
        self.per_game("rounds", |row| Some(row.number("rounds")));
        self.per_game("unfinished_rate", |row| Some(row.number("unfinished")));
        let mut lengths: Vec<f64> = self.rows.iter().map(|row| row.number("rounds")).collect();
        lengths.sort_by(f64::total_cmp);
        for percent in [10, 50, 90, 99] {
            self.has(
                &format!("rounds.p{percent}"),
                lengths[(lengths.len() * percent).div_ceil(100) - 1],
            );
        }
        let won = |row: &Row, seat: usize| row.number("winner") == seat as f64;
        self.has(
            "seat_gap",
            gap([1, 2, 3]
                .map(|n| self.per_game(&format!("win_rate.seat{n}"), |row| Some(won(row, n))))),
        );
        for name in [1, 2, 3].map(|seat| self.rows[0].seat(seat, "strategy")) {
            let held =
                |row: &Row, seat| (row.seat(seat, "strategy") == name).then(|| won(row, seat));
            self.per_player(&format!("win_rate.{name}"), held);
        }
    }
}

fn gap<const N: usize>(rates: [f64; N]) -> f64 {
    rates.into_iter().fold(0.0, f64::max) - rates.into_iter().fold(1.0, f64::min)
}

#[test]
fn an_irps_log_reproduces_the_metrics() {
    let run = Run::new(IRPS);
    for count in ["duels", "sidesteps", "leaps", "auto_advances"] {
        run.per_game(count, |row| Some(row.number(count)));
    }
    run.per_game("comeback_rate", |row| Some(row.number("comeback")));
    let by_shape = ["6", "5_1", "4_2", "3_3", "3_2_1"].map(|shape| {
        let won = |row: &Row, seat| {
            (row.seat(seat, "shape") == shape).then(|| row.seat(seat, "won") == "1")
        };
        run.per_player(&format!("win_rate.shape.{shape}"), won)
    });
    run.has("character_gap", gap(by_shape));
}

#[test]
fn a_raptor_log_reproduces_the_metrics() {
    let run = Run::new(RAPTOR);
    let of_seat =
        |row: &Row, seat: usize, column: &str| row.number(&format!("seat{seat}_{column}"));
    for (metric, fate) in [("death_rate", "eaten"), ("pass_rate", "passed")] {
        run.per_player(metric, |row, seat| Some(row.seat(seat, "fate") == fate));
        run.per_game(&format!("{metric}.seat2"), |row| {
            Some(row.seat(2, "fate") == fate)
        });
        run.per_game(&format!("{metric}.racer"), |row| {
            Some(row.seat(3, "fate") == fate)
        });
    }
    run.per_player("points", |row, seat| Some(of_seat(row, seat, "points")));
    run.per_player("rounds_out", |row, seat| {
        Some(row.number("rounds") - of_seat(row, seat, "turns"))
    });
    run.per_game("no_winner_rate", |row| {
        Some(row.number("winner") == 0.0 && row.number("unfinished") == 0.0)
    });
    run.per_game("first_pass_round", |row| {
        (row.number("winner") > 0.0).then(|| row.number("first_pass_round"))
    });
    run.per_game("walkover_rate", |row| Some(row.number("walkover")));
    let turns: f64 = run
        .rows
        .iter()
        .flat_map(|row| [1, 2, 3].map(|seat| of_seat(row, seat, "turns")))
        .sum();
    run.has(
        "roll_rate",
        run.rows.iter().map(|row| row.number("rolls")).sum::<f64>() / turns,
    );
}
