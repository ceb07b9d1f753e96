//! The tables that every section refers to, and how to make others from them.

use std::rc::Rc;

use super::definition::ReportDefinition;
use super::fix::FixTarget;
use super::questions::{Answer, Check, Threshold};
use super::runner::{PlayerKind, ReportRunner};
use super::words::capitalised;
use crate::document::Section;
use crate::error::Result;
use crate::experiment::RunOutcome;
use crate::present::CommandLine;
use crate::scenario::Scenario;
use crate::stats::Figure;

/// The strongest bundled strategy that does not search.
pub(crate) const EXPERT: &str = "expert";
/// Games that do not end are cut off here, except at the main table.
pub(crate) const MOST_ROUNDS: i64 = 2000;

pub(crate) struct Context<'a> {
    pub runner: &'a ReportRunner,
    pub definition: &'static ReportDefinition,
    /// The scenario as the user gave it.
    pub main: PlayerKind,
    /// The same, but quick enough to experiment on, and without goals.
    pub seated: PlayerKind,
    /// The table that findings and experiments are about: the user's own, or else the casual one.
    /// Players who differ take each seat in turn.
    pub focus: PlayerKind,
    pub casual: PlayerKind,
    pub expert: PlayerKind,
    /// What an even game gives each player; 1 if nobody has a rival.
    pub fair_share: f64,
    /// The strategies that were too slow to experiment with.
    pub replaced: Vec<String>,
    /// Away from the main table, games stop at [`MOST_ROUNDS`].
    pub is_cut_short: bool,
}

impl<'a> Context<'a> {
    pub fn new(
        runner: &'a ReportRunner,
        definition: &'static ReportDefinition,
        scenario: &Scenario,
        main: Rc<RunOutcome>,
    ) -> Result<Self> {
        let (mut seated, replaced) = without_search(scenario)?;
        seated.goals.clear();
        let is_cut_short = seated.integer("max_rounds") > MOST_ROUNDS && runner.pilot(&seated)?.has_unfinished;
        if is_cut_short {
            seated = seated.with_set("max_rounds", MOST_ROUNDS)?;
        }
        let kind = |name, table| runner.run(name, table, definition.table_games);
        let mut even = seated.clone();
        even.rotate |= (definition.seats_differ)(&seated);
        let casual = kind("casual players", even.without_seat_params().all_playing(definition.casual.0)?)?;
        let expert = kind("expert players", even.without_seat_params().all_playing(EXPERT)?)?;

        even.rotate |= is_mixed(&seated);
        let is_usual = |name: &str| !is_mixed(&seated) && seated.player_names()[0] == name;
        let is_chosen =
            !replaced.is_empty() || !(is_usual(seated.schema().default_strategy) || is_usual(definition.casual.0));
        let focus = if is_chosen { kind("your players", even)? } else { casual.clone() };

        Ok(Self {
            fair_share: main.sample().row_schema().fair_share,
            main: PlayerKind { name: "the main table", table: scenario.clone(), outcome: main },
            seated: kind("your players", seated)?,
            runner,
            definition,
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
        self.main.outcome.sample().row_schema().seat_columns(name)
    }

    pub fn has_rivals(&self) -> bool {
        self.fair_share < 1.0
    }

    /// Why nobody has a rival, to start a sentence.
    pub fn why_no_rivals(&self) -> &'static str {
        if self.players() == 1 { "There is only one player" } else { "All players are on one side" }
    }

    /// The section for a question that needs rivals, where there are none.
    pub fn without_rivals(&self, question: &str, consequence: &str) -> Section {
        Section::answer(question, format!("{}, so {consequence}.", self.why_no_rivals()), vec![])
    }

    /// The focus first, then casual and expert players if they are others.
    pub fn kinds(&self) -> Vec<&PlayerKind> {
        let others = [&self.casual, &self.expert].into_iter().filter(|kind| !kind.is(&self.focus));
        [&self.focus].into_iter().chain(others).collect()
    }

    /// The casual table, with everyone playing `strategy`.
    pub fn table_of(&self, strategy: &str) -> Result<Scenario> {
        self.casual.table.all_playing(strategy)
    }

    /// Answers a check at the focus, and quotes the other players. `figures` puts a table's numbers into words.
    pub fn ask(&self, check: Check, figures: impl Fn(&PlayerKind) -> Option<String>) -> Option<Answer> {
        let among = |kind: &PlayerKind| Some(format!("among {}, {}", kind.name, figures(kind)?));
        let others = self.kinds()[1..].iter().filter_map(|kind| Some(capitalised(&among(kind)?) + ".")).collect();
        Some(Answer { others, ..self.answer(check, &self.focus, among(&self.focus)?)? })
    }

    /// Answers a check with its headline at one table, where fixes should move that back past the threshold.
    pub fn answer(&self, check: Check, kind: &PlayerKind, figures: String) -> Option<Answer> {
        let Figure { estimate, unit, .. } = *kind.outcome.summary.metrics.find(check.headline.metric)?;
        let wants_less = !matches!(check.threshold, Threshold::Below(_));
        let target = FixTarget { table: kind.table.clone(), headline: check.headline, wants_less, fixes: Vec::new() };
        let command = self.run_command(&kind.table, kind.games());
        Some(Answer { target: Some(target), ..check.measured(estimate, unit, figures, command, kind.games()) })
    }

    /// The command that plays `games` games at `table`.
    pub fn run_command(&self, table: &Scenario, games: u64) -> String {
        self.with_fitting_goal(table, CommandLine::run(table, &[], games))
    }

    /// A goal about a strategy that `table` does not seat would make the command fail, so a harmless one replaces it.
    pub fn with_fitting_goal(&self, table: &Scenario, command: CommandLine) -> String {
        let scenario = &self.main.table;
        let gone = || scenario.player_names().iter().filter(|name| !table.player_names().contains(name));
        let mut metrics = scenario.goals.iter().flat_map(|goal| goal.metrics());
        let is_stale = metrics.any(|metric| gone().any(|name| metric.ends_with(&format!(".{name}"))));
        if is_stale { command.with_goal("unfinished_rate < 0.01") } else { command }.to_string()
    }
}

/// Whether the seats do not all play alike.
pub(crate) fn is_mixed(table: &Scenario) -> bool {
    table.player_names().windows(2).any(|pair| pair[0] != pair[1]) || !table.seat_params().is_empty()
}

/// Seats the game's default strategy in place of each that searches. Also returns their names.
fn without_search(scenario: &Scenario) -> Result<(Scenario, Vec<String>)> {
    let table = scenario.resolve()?.table;
    let (mut players, mut replaced) = (Vec::new(), Vec::new());
    for player in &table.players {
        let searches = player.searches();
        players.push(if searches { scenario.schema().default_strategy } else { &player.name });
        if searches && !replaced.contains(&player.name) {
            replaced.push(player.name.clone());
        }
    }
    Ok((if replaced.is_empty() { scenario.clone() } else { scenario.with_players(&players)? }, replaced))
}
