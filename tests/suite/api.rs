//! The library, as a user's crate sees it.

use evenodds::{Decision, Engine, ErrorKind, Job, Result, Scenario, Strategy};

struct Bot(fn(&Decision<'_>) -> Result<&'static str>);

impl Strategy for Bot {
    fn choose(&self, decision: &Decision<'_>) -> Result<&'static str> {
        self.0(decision)
    }
}

fn table(game: &str, bot: Bot, rival: &str) -> Scenario {
    let scenario = Scenario::load(game).and_then(|scenario| {
        scenario
            .strategy("bot", bot)?
            .players(["bot", rival])?
            .games(200)
    });
    scenario.unwrap().rotate(true)
}

#[test]
fn a_rust_twin_plays_the_games_of_the_file() -> Result<()> {
    let planner = Bot(|decision| {
        let mut best = (f64::INFINITY, decision.options()[0]);
        for option in decision.options() {
            let turns = decision.option_feature(option, "turns_left")?;
            if turns < best.0 - 1e-9 {
                best = (turns, option);
            }
        }
        Ok(best.1)
    });
    let in_rust = table("irps", planner, "greedy");
    let (rust, file) = (
        Job::run(&in_rust).execute()?,
        Job::run(&in_rust.players(["planner", "greedy"])?).execute()?,
    );
    assert_eq!(
        rust.metric("win_rate.bot")?,
        file.metric("win_rate.planner")?
    );
    assert_eq!(rust.metric("rounds")?, file.metric("rounds")?);
    Ok(())
}

#[test]
fn an_illegal_choice_is_an_error() {
    // At the start nothing is revealed, so there is nothing to collect.
    for (bot, answer) in [
        (Bot(|_| Ok("fly")), "`fly`"),
        (Bot(|_| Ok("collect")), "`collect`"),
    ] {
        let error = Job::run(&table("raptor", bot, "rusher"))
            .execute()
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadInput);
        assert!(
            error.message().contains(answer) && error.message().contains("not offered"),
            "{error}"
        );
    }
}

#[test]
fn a_forced_kernel_refuses_a_rust_strategy() {
    let scenario = table("irps", Bot(|decision| Ok(decision.options()[0])), "greedy");
    assert!(
        Job::run(&scenario)
            .engine(Engine::Portable)
            .execute()
            .unwrap_err()
            .message()
            .contains("in Rust")
    );
    assert!(
        Job::run(&scenario)
            .to_json()
            .unwrap_err()
            .message()
            .contains("in Rust")
    );
    let result = Job::run(&scenario).execute().unwrap();
    assert!(
        result
            .metric("win_rate.bots")
            .unwrap_err()
            .to_string()
            .contains("did you mean `win_rate.bot`")
    );
}
