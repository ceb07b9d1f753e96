//! Converts requests that release 0.2.0 stored, in job files of format 1 and shard files of format
//! 2, to today's structs. In that release all commands shared one struct of options.

use serde::Deserialize;

use super::command::{
    BreakdownRequest, Command, CompareRequest, InitRequest, ListRequest, PlayerFilter,
    ReplayRequest, RunRequest, SolveRequest, SweepRequest, TrainRequest, TuneRequest,
};
use super::options::StudyOptions;
use super::shard::Shard;
use super::whole::StoredRequest;
use crate::scenario::StoredScenario;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Format1Request {
    command: Format1Command,
    scenarios: Vec<StoredScenario>,
    options: Format1Options,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Format1Command {
    Run,
    Compare { strategies: Vec<String> },
    Diff,
    Sweep { vary: Vec<String> },
    Tune { vary: Vec<String> },
    Train { strategy: String, vary: Vec<String> },
    Breakdown,
    Report,
    Replay { game: u64 },
    Pick { game: String },
    Solve(SolveRequest),
    Rules,
    List(ListRequest),
    Init { game: String },
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Format1Options {
    precision: Option<f64>,
    adapt: Option<String>,
    across: Option<Vec<String>>,
    explain: bool,
    against: Option<String>,
    by: Vec<String>,
    show: Vec<String>,
    at: Option<u64>,
    r#where: Option<String>,
    budget: Option<u64>,
    from: Option<String>,
    shard: Option<Shard>,
    check: bool,
}

impl From<Format1Request> for StoredRequest {
    fn from(
        Format1Request {
            command,
            scenarios,
            options: old,
        }: Format1Request,
    ) -> Self {
        let Format1Options {
            explain,
            against,
            by,
            show,
            from,
            ..
        } = old;
        let budget = old.budget.map(|games| games.to_string());
        let players = PlayerFilter {
            conditions: Vec::from_iter(old.r#where),
            at: old.at,
        };
        let command = match command {
            Format1Command::Run => Command::Run(RunRequest { explain }),
            Format1Command::Compare { strategies } => Command::Compare(CompareRequest {
                strategies,
                against,
                by,
            }),
            Format1Command::Diff => Command::Diff,
            Format1Command::Sweep { vary } => Command::Sweep(SweepRequest { vary, show }),
            Format1Command::Tune { vary } => Command::Tune(TuneRequest {
                vary,
                keep: Vec::new(),
                budget,
            }),
            Format1Command::Train { strategy, vary } => Command::Train(TrainRequest {
                strategy,
                vary,
                against,
                by,
                budget,
            }),
            Format1Command::Breakdown => Command::Breakdown(BreakdownRequest { by, show, players }),
            Format1Command::Report => Command::Report,
            Format1Command::Replay { game } => Command::Replay(ReplayRequest {
                game: Some(game.to_string()),
                players,
            }),
            Format1Command::Pick { game } => Command::Replay(ReplayRequest {
                game: Some(game),
                players,
            }),
            Format1Command::Solve(solve) => Command::Solve(solve),
            Format1Command::Rules => Command::Rules,
            Format1Command::List(list) => Command::List(list),
            Format1Command::Init { game } => Command::Init(InitRequest {
                game,
                from,
                path_to_game: None,
            }),
        };
        // In release 0.2.0, `compare`, `sweep`, `train` and `breakdown` ignored a scenario's
        // `across`, and `breakdown` also ignored its `adapt`. We set those options to `none`, so
        // that the converted job plays the same games and its stored shards can still be merged.
        let played_own_table = matches!(
            command,
            Command::Compare(_) | Command::Sweep(_) | Command::Train(_) | Command::Breakdown(_)
        );
        let none = vec!["none".to_owned()];
        let adapt = if let Command::Breakdown(_) = command {
            none.clone()
        } else {
            Vec::from_iter(old.adapt)
        };
        let across = match old.across {
            Some(across) if !across.is_empty() => across,
            None if !played_own_table => Vec::new(),
            _ => none,
        };
        let precision = old.precision.map(|precision| precision.to_string());
        Self {
            command,
            scenarios,
            options: StudyOptions {
                across,
                adapt,
                precision,
                check: old.check,
                shard: old.shard,
                keep: Vec::new(),
            },
        }
    }
}
