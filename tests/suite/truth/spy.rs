//! A strategy that writes down everything that it is shown.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use evenodds::{Decision, Result, Scenario, Strategy};

use super::{assert_close, run, with};

/// The player's features, the options' features and the facts about each seat.
const IRPS: [&str; 3] = [
    "seat round players position streak lead forward_chance",
    "chance difficulty pips rivals distance lane_chance ace_pips turns_left",
    "lane position",
];
const RAPTOR: [&str; 3] = [
    "seat round players square points death_chance points_to_safer pass_chance leader_square \
     leader_points leader_pass_chance rivals_left passed unrevealed exhausted",
    "distance",
    "x y square points playing",
];

type Choose = fn(&Decision<'_>) -> &'static str;

/// One decision. Its values are named `FEATURE`, `OPTION.FEATURE` and `seatN.FACT`.
pub struct Seen {
    pub decision: &'static str,
    pub options: Vec<&'static str>,
    pub values: BTreeMap<String, f64>,
}

pub struct Notes(pub Vec<Seen>);

impl Notes {
    /// Plays `games` with a spy in each of `players` seats.
    pub fn take(game: &str, players: usize, sets: &str, games: u64, choose: Choose) -> Self {
        let seen = Arc::default();
        let spy = Spy {
            names: if game == "irps" { IRPS } else { RAPTOR },
            choose,
            seen: Arc::clone(&seen),
        };
        let scenario = Scenario::load(game).unwrap().strategy("spy", spy).unwrap();
        run(
            &with(scenario.players(vec!["spy"; players]).unwrap(), sets),
            games,
        );
        Self(std::mem::take(&mut seen.lock().unwrap()))
    }

    /// Some decision of this name had the `given` values, and every such one had the `expected`
    /// too.
    #[track_caller]
    pub fn expect(&self, decision: &str, given: &[(&str, u32)], expected: &[(&str, f64)]) -> &Seen {
        let is_given = |seen: &Seen| {
            given
                .iter()
                .all(|(name, value)| seen.values.get(*name) == Some(&(*value).into()))
        };
        let found: Vec<&Seen> = self
            .0
            .iter()
            .filter(|seen| seen.decision == decision && is_given(seen))
            .collect();
        for seen in &found {
            for (name, value) in expected {
                assert_feature(name, seen.values[*name], *value, "");
            }
        }
        found.first().expect("the position comes up")
    }
}

/// `turns_left` may be rounded, within the bound in docs/strategies.md.
#[track_caller]
pub fn assert_feature(name: &str, found: f64, expected: f64, place: &str) {
    let is_rounded = name.ends_with("turns_left") && (found - expected).abs() < 0.05;
    if !is_rounded {
        assert_close(found, expected, &format!("{name} {place}"));
    }
}

struct Spy {
    names: [&'static str; 3],
    choose: Choose,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Strategy for Spy {
    fn choose(&self, decision: &Decision<'_>) -> Result<&'static str> {
        let [features, option_features, facts] = self.names.map(str::split_whitespace);
        let (options, mut values) = (decision.options(), BTreeMap::new());
        for name in features {
            values.insert(name.to_string(), decision.feature(name)?);
        }
        for name in option_features.filter(|_| options != ["yes", "no"]) {
            for option in &options {
                values.insert(
                    format!("{option}.{name}"),
                    decision.option_feature(option, name)?,
                );
            }
        }
        for fact in facts {
            for seat in 1..=decision.feature("players")? as usize {
                values.insert(
                    format!("seat{seat}.{fact}"),
                    decision.view().player(seat, fact)?.into(),
                );
            }
        }
        self.seen.lock().unwrap().push(Seen {
            decision: decision.name(),
            options,
            values,
        });
        Ok((self.choose)(decision))
    }
}
