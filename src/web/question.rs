//! What the page can ask, and the job behind each question.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::games::Games;
use super::jobs::{Length, Reply};
use super::problem::problem_json;
use super::settings::Settings;
use crate::api::{
    Command, Detail, Error, Job, Result, Scenario, Stage, Takeover, read_rule_file, run_live,
};

/// For each step of a watched game, in a first sketch of its chart.
const PLAYOUTS_PER_SKETCHED_STEP: u32 = 100;
/// For each step of a watched game: chances within about 3 points.
const PLAYOUTS_PER_STEP: u32 = 1000;
/// For each option of a person's decision: chances within about 1 point.
const PLAYOUTS_PER_OPTION: u32 = 8000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Question {
    settings: Settings,
    ask: Ask,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Ask {
    /// The settings that a scenario file or a result comes to.
    Open,
    Outline,
    /// What the game makes of each file of the settings, as a value of this key. The other settings
    /// are not read.
    Read {
        key: String,
    },
    Live {
        pinned: Option<Box<Settings>>,
        /// Charts come at full width from the start, and not only at the end.
        #[serde(default)]
        wide: bool,
    },
    /// How often each rule of the strategies decides.
    Explain,
    /// One game's steps, and then everyone's chances.
    Watch {
        game: String,
    },
    /// Everyone's chances after one step of a watched game.
    Chances {
        game: u64,
        step: usize,
    },
    /// Its steps up to the person's next decision, and then the odds of each option, if they are
    /// wanted.
    Play {
        game: String,
        takeover: Takeover,
        odds: bool,
    },
    /// A command, as the command line would ask it of the same scenario.
    #[serde(untagged)]
    Command(Command),
}

impl Question {
    pub fn length(&self) -> Length {
        match self.ask {
            Ask::Live { .. } | Ask::Watch { .. } => Length::Live,
            Ask::Command(Command::Rules | Command::Solve(_)) => Length::Brief,
            Ask::Command(_) | Ask::Explain => Length::Task,
            Ask::Open
            | Ask::Outline
            | Ask::Read { .. }
            | Ask::Chances { .. }
            | Ask::Play { .. } => Length::Brief,
        }
    }

    pub fn answer(self, games: &Games, reply: &Reply) -> Result<()> {
        let Self { mut settings, ask } = self;
        games.add_files_to(&mut settings);
        match ask {
            Ask::Open => reply.answer(games.open(&settings.scenario()?)?),
            Ask::Outline => reply.answer(settings.scenario()?.outline()?),
            Ask::Read { key } => reply.answer(readings(&settings, &key)),
            Ask::Live { mut pinned, wide } => {
                if let Some(pinned) = &mut pinned {
                    games.add_files_to(pinned);
                }
                let scenario = settings.scenario()?;
                let pinned = pinned.as_deref().map(pinned_scenario).transpose()?;
                run_live(&scenario, pinned.as_ref(), &reply.cancel, |stage| {
                    reply.answer(stage_json(stage, wide))
                })?;
            }
            Ask::Command(command) => {
                answer_whole(Job::new(command, &[&settings.scenario()?]), reply)?
            }
            Ask::Explain => answer_whole(settings.scenario()?.explanation()?, reply)?,
            Ask::Watch { game } => {
                let played = settings.scenario()?.follow(&game, None, &reply.cancel)?;
                reply.answer(json!({"steps": played.steps()}));
                if played.has_chances() {
                    for playouts in [PLAYOUTS_PER_SKETCHED_STEP, PLAYOUTS_PER_STEP] {
                        reply.answer(json!({"chances": played.chances(playouts)?}));
                    }
                }
            }
            Ask::Chances { game, step } => {
                let played = settings
                    .scenario()?
                    .follow(&game.to_string(), None, &reply.cancel)?;
                reply.answer(json!({"by_seat": played.chances_at(step, PLAYOUTS_PER_STEP)?}));
            }
            Ask::Play {
                game,
                takeover,
                odds,
            } => {
                let played = settings
                    .scenario()?
                    .follow(&game, Some(takeover), &reply.cancel)?;
                reply.answer(json!({"steps": played.steps()}));
                if odds {
                    reply.answer(json!({"odds": played.odds(PLAYOUTS_PER_OPTION)?}));
                }
            }
        }
        Ok(())
    }
}

fn answer_whole(job: Job, reply: &Reply) -> Result<()> {
    let document = reply.with_progress(job).execute()?;
    reply.answer(document.view(Detail::Whole));
    Ok(())
}

fn stage_json(stage: Stage, wide: bool) -> Json {
    match stage {
        Stage::Figures {
            run,
            changes,
            is_last,
        } => {
            let run = run.view(if is_last || wide {
                Detail::Charts
            } else {
                Detail::SmallCharts
            });
            let changes = changes.map(|changes| changes.view(Detail::Figures));
            json!({"run": run, "changes": changes, "is_last": is_last})
        }
        Stage::Goals(run) => json!({"whole_run": run.view(Detail::Figures)}),
    }
}

/// By each file's name: its reading, or its problem.
fn readings(settings: &Settings, key: &str) -> Json {
    let mut readings = serde_json::Map::new();
    for (name, text) in &settings.files {
        let reading = match read_rule_file(&settings.game, key, name, text) {
            Ok(reading) => json!({"reading": reading}),
            Err(error) => json!({"problem": problem_json(&error)}),
        };
        readings.insert(name.clone(), reading);
    }
    readings.into()
}

/// Its errors must not seem to be those of the controls.
fn pinned_scenario(settings: &Settings) -> Result<Scenario> {
    let checked = settings
        .scenario()
        .and_then(|scenario| scenario.checked().cloned());
    checked.map_err(|error| {
        Error::input(format!(
            "the pinned version has an error: {}",
            error.message()
        ))
        .help("unpin it")
    })
}
