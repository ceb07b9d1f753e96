//! What the page can ask, and the job behind each question.

use serde::Deserialize;
use serde_json::json;

use super::jobs::Reply;
use super::settings::{Settings, games_in};
use crate::api::{Detail, Error, Job, Result, Scenario, Stage, Takeover, run_live};

/// For each step of a watched game: a first sketch, and then chances within about 3 points.
const PLAYOUTS_PER_STEP: [u32; 2] = [100, 1000];
/// For each option of a person's decision: chances within about 1 point.
const PLAYOUTS_PER_OPTION: u32 = 8000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Question {
    settings: Settings,
    ask: Ask,
}

/// Those with a command's name take that command's arguments.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Ask {
    /// The settings that a scenario file or a result comes to.
    Open,
    Outline,
    Live {
        pinned: Option<Box<Settings>>,
        /// Charts come at full width from the start, and not only at the end.
        #[serde(default)]
        wide: bool,
    },
    Run {
        explain: bool,
        adapt: Option<String>,
    },
    Sweep {
        vary: Vec<String>,
        show: Vec<String>,
        adapt: Option<String>,
    },
    Tune {
        vary: Vec<String>,
        budget: Option<String>,
        adapt: Option<String>,
    },
    Compare {
        strategies: Vec<String>,
    },
    Train {
        strategy: String,
        vary: Vec<String>,
    },
    Solve {
        game: u64,
    },
    Rules,
    Report,
    /// One game's steps, and then everyone's chances.
    Watch {
        game: String,
    },
    /// Its steps up to the person's next decision, and then the odds of each option, if they are wanted.
    Play {
        game: String,
        takeover: Takeover,
        odds: bool,
    },
}

impl Question {
    pub fn answer(self, reply: &Reply) -> Result<()> {
        let (scenario, cancel) = (self.settings.scenario()?, &reply.cancel);
        let whole =
            |job: Job| reply.with_progress(job).execute().map(|document| reply.answer(document.view(Detail::Whole)));
        let adapting = |job: Job, adapt: Option<String>| adapt.as_deref().into_iter().fold(job, Job::adapt);
        let follow = |game: &str, takeover| {
            scenario.follow(game, takeover, cancel).inspect(|played| reply.answer(json!({"steps": played.steps()})))
        };
        match self.ask {
            Ask::Open => scenario.checked().map(|scenario| reply.answer(scenario.settings())),
            Ask::Outline => scenario.outline().map(|outline| reply.answer(outline)),
            Ask::Live { pinned, wide } => {
                let pinned = pinned.as_deref().map(pinned_scenario).transpose()?;
                run_live(&scenario, pinned.as_ref(), cancel, |Stage { run, changes, is_last }| {
                    let run = run.view(if is_last || wide { Detail::Charts } else { Detail::SmallCharts });
                    let changes = changes.map(|changes| changes.view(Detail::Figures));
                    reply.answer(json!({"run": run, "changes": changes, "is_last": is_last}));
                })
            }
            Ask::Run { explain, adapt } => {
                let job = adapting(Job::run(&scenario), adapt);
                whole(if explain { job.explain() } else { job })
            }
            Ask::Sweep { vary, show, adapt } => {
                whole(adapting(words(&show).into_iter().fold(Job::sweep(&scenario, &words(&vary)), Job::show), adapt))
            }
            Ask::Tune { vary, budget, adapt } => {
                let budget = budget.map(|text| games_in("budget", &text)).transpose()?;
                whole(adapting(budget.into_iter().fold(Job::tune(&scenario, &words(&vary)), Job::budget), adapt))
            }
            Ask::Compare { strategies } => whole(Job::compare(&scenario, &words(&strategies))),
            Ask::Train { strategy, vary } => whole(Job::train(&scenario, &strategy, &words(&vary))),
            Ask::Solve { game } => whole(Job::solve(&scenario, game)),
            Ask::Rules => whole(Job::rules(&scenario)),
            Ask::Report => whole(Job::report(&scenario)),
            Ask::Watch { game } => {
                let played = follow(&game, None)?;
                let chart = |playouts| played.chances(playouts).map(|view| reply.answer(json!({"chances": view})));
                PLAYOUTS_PER_STEP.into_iter().try_for_each(chart)
            }
            Ask::Play { game, takeover, odds } => {
                let played = follow(&game, Some(takeover))?;
                if odds {
                    reply.answer(json!({"odds": played.odds(PLAYOUTS_PER_OPTION)?}));
                }
                Ok(())
            }
        }
    }
}

/// Its errors must not seem to be those of the controls.
fn pinned_scenario(settings: &Settings) -> Result<Scenario> {
    let checked = settings.scenario().and_then(|scenario| scenario.checked().cloned());
    checked
        .map_err(|error| Error::input(format!("the pinned version has an error: {}", error.message())).help("unpin it"))
}

fn words(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}
