//! The warnings of a job with many tables.

use super::counted;

const MOST_SHOWN: usize = 4;

/// Keeps each warning once, and only the first few.
#[derive(Debug, Clone, Default)]
pub(super) struct Warnings {
    lines: Vec<String>,
    has_more: bool,
    games: u64,
    unfinished: u64,
}

impl Warnings {
    pub fn of(lines: Vec<String>) -> Self {
        let mut warnings = Self::default();
        warnings.add(lines);
        warnings
    }

    pub fn add(&mut self, lines: Vec<String>) {
        for line in lines {
            match (self.lines.contains(&line), self.lines.len()) {
                (true, _) => {}
                (false, MOST_SHOWN) => self.has_more = true,
                (false, _) => self.lines.push(line),
            }
        }
    }

    pub fn count_games(&mut self, games: u64, unfinished: u64) {
        self.games += games;
        self.unfinished += unfinished;
    }

    pub fn into_lines(mut self) -> Vec<String> {
        self.lines.extend(self.has_more.then(|| "other tables have warnings too; `run` shows each one's".into()));
        self.lines.extend(unfinished(self.unfinished, self.games));
        self.lines
    }
}

pub(super) fn unfinished(unfinished: u64, games: u64) -> Option<String> {
    let games = counted(games, "game");
    (unfinished > 0)
        .then(|| format!("{unfinished} of {games} reached `max_rounds` unfinished; they count with that length"))
}
