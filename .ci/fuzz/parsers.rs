//! Any bytes, as an expression, a board of cards, a map, a strategy or a scenario, give an error or
//! a game. The first byte picks which.
#![no_main]

use evenodds::{Format, Job, Result, Scenario};

fn load(kind: u8, bytes: &[u8]) -> Result<Scenario> {
    let text = String::from_utf8_lossy(bytes);
    let with_bot = |file: &[u8]| Scenario::from_memory("raptor", [("bot.toml", file)])?.players(["bot.toml"]);
    match kind % 6 {
        0 => with_bot(format!("game = 'raptor'\n[decide]\nroll = '''{text}'''").as_bytes()),
        1 => with_bot(format!("game = 'raptor'\n[decide]\nroll = 'true'\naction = '''{text}'''").as_bytes()),
        2 => Scenario::load("irps")?.set("board", format_args!("{:?}", text.lines().collect::<Vec<_>>())),
        3 => Scenario::from_memory("raptor", [("map.txt", bytes)])?.set("map.files", "map.txt"),
        4 => with_bot(bytes),
        _ => Scenario::from_memory("scenario.toml", [("scenario.toml", bytes)]),
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&kind, bytes)) = input.split_first() else { return };
    let story = load(kind, bytes).and_then(|scenario| Job::replay(&scenario.set("max_rounds", 5)?, 0).execute());
    match story {
        Ok(story) => drop(story.render(Format::Json)),
        Err(error) => drop(error.to_string()),
    }
});
