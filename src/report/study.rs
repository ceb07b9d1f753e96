//! The tables that every section refers to, and how to make others from them.

use std::rc::Rc;

use serde_json::Value as Json;

use super::claims::Claim;
use super::guide::Guide;
use super::lab::{Lab, Outcome};
use super::questions::Answer;
use crate::error::Result;
use crate::experiment::command_line;
use crate::games::{Layout, Mind};
use crate::scenario::Scenario;
use crate::stats::Estimate;

/// The strongest bundled strategy that does not search.
pub(super) const EXPERT: &str = "expert";
/// Games that do not end are cut off here, except at the main table.
pub(super) const MOST_ROUNDS: i64 = 2000;

pub(super) struct Study<'a> {
    pub lab: &'a Lab<'a>,
    pub guide: &'static Guide,
    /// The scenario as the user gave it.
    pub main: Party,
    /// The same, but quick enough to experiment on, and without goals.
    pub seated: Party,
    /// The table that findings and experiments are about: the user's own, or else the casual one.
    /// Players who differ take each seat in turn.
    pub focus: Party,
    pub casual: Party,
    pub expert: Party,
    layout: Layout,
    /// What an even game gives each player; 1 if nobody has a rival.
    pub fair_share: f64,
    /// The strategies that were too slow to experiment with.
    pub replaced: Vec<String>,
    pub is_cut_short: bool,
}

/// One table and its results.
#[derive(Clone)]
pub(super) struct Party {
    /// `casual players`.
    pub name: &'static str,
    pub table: Scenario,
    pub outcome: Rc<Outcome>,
}

/// What the sections hand on to the findings and the claims.
pub(super) struct Notes {
    pub answers: Vec<Answer>,
    pub claims: Vec<Claim>,
}

impl<'a> Study<'a> {
    pub fn new(lab: &'a Lab<'a>, guide: &'static Guide, scenario: &Scenario, main: Rc<Outcome>) -> Result<Self> {
        let (mut seated, replaced) = without_search(scenario)?;
        seated.goals.clear();
        let is_cut_short = whole(&seated, "max_rounds") > MOST_ROUNDS && lab.pilot(&seated)?.has_unfinished;
        if is_cut_short {
            seated = seated.with_set("max_rounds", &MOST_ROUNDS.to_string())?;
        }
        let party =
            |name, table: Scenario| lab.run(&table, guide.table_games).map(|outcome| Party { name, table, outcome });
        let mut even = seated.clone();
        even.rotate |= (guide.seats_differ)(&seated);
        let casual = party("casual players", all_playing(&even.without_seat_params().0, guide.casual.0)?)?;
        let expert = party("expert players", all_playing(&even.without_seat_params().0, EXPERT)?)?;

        even.rotate |= is_mixed(&seated);
        let is_usual = |name: &str| !is_mixed(&seated) && seated.player_names()[0] == name;
        let is_chosen =
            !replaced.is_empty() || !(is_usual(seated.schema().default_strategy) || is_usual(guide.casual.0));
        let focus = if is_chosen { party("your players", even)? } else { casual.clone() };
        let table = seated.resolve()?.table;
        let layout = table.game.prepare(&table, 0, lab.runner.engine)?.layout().clone();
        Ok(Self {
            fair_share: layout.fair_share,
            layout,
            main: Party { name: "the main table", table: scenario.clone(), outcome: main },
            seated: party("your players", seated)?,
            lab,
            guide,
            focus,
            casual,
            expert,
            replaced,
            is_cut_short,
        })
    }

    pub fn players(&self) -> usize {
        self.seated.table.player_names().len()
    }

    /// Where the rows hold `name` for each seat.
    pub fn seat_columns(&self, name: &str) -> Vec<usize> {
        (1..=self.players()).filter_map(|seat| self.layout.column(&format!("seat{seat}_{name}"))).collect()
    }

    pub fn has_rivals(&self) -> bool {
        self.fair_share < 1.0
    }

    /// Why nobody has a rival, to start a sentence.
    pub fn why_no_rivals(&self) -> &'static str {
        if self.players() == 1 { "There is only one player" } else { "All players are on one side" }
    }

    /// The focus first, then casual and expert players if they are others.
    pub fn parties(&self) -> Vec<&Party> {
        let others = [&self.casual, &self.expert].into_iter().filter(|party| !party.is(&self.focus));
        [&self.focus].into_iter().chain(others).collect()
    }

    /// The casual table, with everyone playing `strategy`.
    pub fn table_of(&self, strategy: &str) -> Result<Scenario> {
        all_playing(&self.casual.table, strategy)
    }

    /// One `newcomer` who takes each seat in turn among `rivals`, under the rules of `table`.
    pub fn match_up(&self, table: &Scenario, newcomer: &str, rivals: &str) -> Result<Scenario> {
        let mut players = vec![rivals; self.players()];
        players[0] = newcomer;
        let mut table = table.with_players(&players)?;
        table.rotate = true;
        Ok(table)
    }

    /// The command that plays `games` games at `table`.
    pub fn run_command(&self, table: &Scenario, games: u64) -> String {
        self.with_fitting_goal(table, command_line("run", table, &["--games", &games.to_string()]))
    }

    /// A scenario file's goals may name strategies that `table` no longer seats, which would be an error.
    pub fn with_fitting_goal(&self, table: &Scenario, command: String) -> String {
        let scenario = &self.main.table;
        let gone = || scenario.player_names().iter().filter(|name| !table.player_names().contains(name));
        let mut metrics = scenario.goals.iter().flat_map(|goal| [&goal.metric].into_iter().chain(&goal.minus));
        let is_stale = metrics.any(|metric| gone().any(|name| metric.ends_with(&format!(".{name}"))));
        if is_stale { command + " --goal 'unfinished_rate < 0.01'" } else { command }
    }
}

impl Party {
    pub fn get(&self, metric: &str) -> Estimate {
        self.outcome.get(metric)
    }

    /// Whether most games end, without which a figure about their ends says little.
    pub fn ends(&self) -> bool {
        self.get("unfinished_rate").value < 0.5
    }

    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.outcome, &other.outcome)
    }

    pub fn games(&self) -> u64 {
        self.outcome.document.games
    }
}

/// `table` with these keys set, unless its rules do not allow that.
pub(super) fn changed(table: &Scenario, settings: &[(impl AsRef<str>, impl ToString)]) -> Option<Scenario> {
    let set = |table: Scenario, (key, value): &(_, _)| table.with_set(AsRef::as_ref(key), &ToString::to_string(value));
    settings.iter().try_fold(table.clone(), set).ok().filter(|table| table.resolve().is_ok())
}

/// The value of a key; null if it has none.
pub(super) fn value(table: &Scenario, key: &str) -> Json {
    table.value_of(key).unwrap_or_default()
}

pub(super) fn whole(table: &Scenario, key: &str) -> i64 {
    value(table, key).as_i64().unwrap_or(0)
}

/// Whether the seats do not all play alike.
pub(super) fn is_mixed(table: &Scenario) -> bool {
    table.player_names().windows(2).any(|pair| pair[0] != pair[1]) || !table.without_seat_params().1.is_empty()
}

fn all_playing(table: &Scenario, strategy: &str) -> Result<Scenario> {
    table.with_players(&vec![strategy; table.player_names().len()])
}

/// Seats the game's default strategy in place of each that searches. Also returns their names.
fn without_search(scenario: &Scenario) -> Result<(Scenario, Vec<String>)> {
    let table = scenario.resolve()?.table;
    let (mut players, mut replaced) = (Vec::new(), Vec::new());
    for player in &table.players {
        let searches = matches!(player.mind, Mind::Script { search: Some(_), .. });
        players.push(if searches { scenario.schema().default_strategy } else { &player.name });
        if searches && !replaced.contains(&player.name) {
            replaced.push(player.name.clone());
        }
    }
    Ok((if replaced.is_empty() { scenario.clone() } else { scenario.with_players(&players)? }, replaced))
}
