//! Any bytes, as a game file or as its sheet, give an error or a game. A game that loads is played
//! by optimised code, and told by traced code.
#![no_main]

use evenodds::{Format, Job, Result, Scenario};

/// What follows this byte in the input is the sheet `cards.csv`.
const SHEET_SEPARATOR: u8 = 0;

fn load(input: &[u8]) -> Result<Scenario> {
    let mut parts = input.splitn(2, |&byte| byte == SHEET_SEPARATOR);
    let code = parts.next().unwrap_or_default();
    let sheet = parts.next().unwrap_or_default();
    let scenario = Scenario::from_memory("game.py", [("game.py", code), ("cards.csv", sheet)])?;
    scenario.set("max_rounds", 3)?.games(2)
}

fn play(input: &[u8]) -> Result<()> {
    let scenario = load(input)?;
    Job::run(&scenario).threads(1).execute()?;
    let story = Job::replay(&scenario, 0).execute()?;
    drop(story.render(Format::Json));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Err(error) = play(input) {
        drop(error.to_string());
    }
});
