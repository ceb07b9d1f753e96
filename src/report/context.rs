//! The rules in hand: who played them, and how every check came out.

use super::answer::{Answer, Status, worst};
use super::common::UNEVEN_TABLE;
use super::definition::ReportDefinition;
use super::kind::{Effort, Needs, PlayerKind, Role, is_mixed};
use super::panel::{Fit, Panel};
use super::runner::ReportRunner;
use crate::document::Section;
use crate::error::Result;
use crate::present::CommandLine;
use crate::scenario::Scenario;

/// Games that do not end are cut off here, except at the main table.
pub(super) const MOST_ROUNDS: i64 = 2000;

pub(crate) struct Context<'a> {
    pub runner: &'a ReportRunner,
    pub definition: &'static ReportDefinition,
    pub panel: Panel<'a>,
    /// As the user gave it.
    pub scenario: &'a Scenario,
    /// The same, but quick enough to experiment on, and without goals.
    pub seated: PlayerKind,
    /// The table that the sections describe: the user's own if its games end in wins, or else the casual one. Players who differ take each seat in turn.
    pub focus: PlayerKind,
    pub casual: PlayerKind,
    pub strong: PlayerKind,
    /// By kind of player, and then in the order of the checks.
    pub answers: Vec<Answer>,
    /// The strategies that were too slow to experiment with.
    pub replaced: Vec<String>,
    /// Away from the main table, games stop at [`MOST_ROUNDS`].
    pub is_cut_short: bool,
}

impl<'a> Context<'a> {
    pub fn new(
        runner: &'a ReportRunner,
        definition: &'static ReportDefinition,
        scenario: &'a Scenario,
    ) -> Result<Self> {
        let (mut rules, replaced) = without_search(scenario)?;
        rules.goals.clear();
        let is_cut_short = rules.integer("max_rounds") > MOST_ROUNDS && runner.pilot(&rules)?.has_unfinished;
        if is_cut_short {
            rules = rules.with_set("max_rounds", MOST_ROUNDS)?;
        }
        let panel = Panel::new(runner, definition, &rules)?;
        let (casual, strong) =
            (panel.casual(&rules, Effort::Closer)?, panel.strong(&rules, Effort::Closer, Fit::Retrained)?);

        let differ = is_mixed(&rules) || (definition.seats_differ)(&rules);
        let is_usual = |name: &str| !is_mixed(&rules) && rules.player_names()[0] == name;
        let is_chosen =
            !replaced.is_empty() || !(is_usual(&rules.schema().default_strategy) || is_usual(definition.casual.0));
        let mut even = rules.clone();
        even.rotate |= differ;
        let focus = if is_chosen { runner.run(Role::Own, even, Effort::Closer)? } else { casual.clone() };
        let seated = runner.run(Role::Seated, rules, Effort::Closer)?;

        let mut answers = Vec::new();
        for kind in [&casual, &strong].into_iter().chain(is_chosen.then_some(&focus)) {
            answers.extend(panel.survey(kind, |_| true)?);
        }
        answers.extend(UNEVEN_TABLE.ask(runner, &seated)?.filter(|_| differ));
        let focus = if focus.lacks(Needs::SomeWinners).is_some() { casual.clone() } else { focus };
        Ok(Self { runner, definition, panel, scenario, seated, focus, casual, strong, answers, replaced, is_cut_short })
    }

    /// What fixes and the edition start from.
    pub fn rules(&self) -> &Scenario {
        &self.seated.table
    }

    pub fn players(&self) -> usize {
        self.casual.players()
    }

    pub fn fair_share(&self) -> f64 {
        self.casual.fair_share()
    }

    pub fn has_rivals(&self) -> bool {
        self.casual.has_rivals()
    }

    /// Why nobody has a rival, to start a sentence.
    pub fn why_no_rivals(&self) -> &'static str {
        if self.players() == 1 { "There is only one player" } else { "All players are on one side" }
    }

    /// The section for a question that needs rivals, where there are none.
    pub fn without_rivals(&self, question: &str, consequence: &str) -> Section {
        Section::answer(question, format!("{}, so {consequence}.", self.why_no_rivals()), vec![])
    }

    /// Casual and strong players, and the user's own if they are others; but only those whose games ended.
    pub fn judged_kinds(&self) -> Vec<&PlayerKind> {
        let own = (self.focus.role == Role::Own).then_some(&self.focus);
        let kinds = [&self.casual, &self.strong].into_iter().chain(own);
        kinds.filter(|kind| kind.get_if_ended("rounds").value.is_finite()).collect()
    }

    /// The strong table, with everyone playing `strategy`.
    pub fn table_of(&self, strategy: &str) -> Result<Scenario> {
        self.strong.table.all_playing(strategy)
    }

    pub fn answers_to(&self, topic: &str) -> impl Iterator<Item = &Answer> {
        self.answers.iter().filter(move |answer| answer.check.topic == topic)
    }

    pub fn answer(&self, topic: &str, role: Role) -> Option<&Answer> {
        self.answers.iter().find(|answer| answer.check.topic == topic && answer.role == role)
    }

    /// Whether casual or strong players have this fault.
    pub fn has_fault(&self, topic: &str) -> bool {
        self.answers_to(topic).any(|answer| answer.role.judges_rules() && answer.status == Status::Fault)
    }

    /// A section's heading from a topic's worst answer, so that the two cannot disagree. See [`Answer::heading`].
    pub fn heading(&self, topic: &str, words: [&str; 2]) -> Option<String> {
        worst(self.answers_to(topic).filter(|answer| answer.role.judges_rules())).map(|answer| answer.heading(words))
    }

    /// The command that plays `games` games at `table`. A goal about a strategy that `table` does not seat would make
    /// it fail, so a harmless one replaces that.
    pub fn run_command(&self, table: &Scenario, games: u64) -> String {
        let (scenario, command) = (self.scenario, CommandLine::run(table, &[], games));
        let gone = || scenario.player_names().iter().filter(|name| !table.player_names().contains(name));
        let mut metrics = scenario.goals.iter().flat_map(|goal| goal.metrics());
        let is_stale = metrics.any(|metric| gone().any(|name| metric.ends_with(&format!(".{name}"))));
        if is_stale { command.with_goal("unfinished_rate < 0.01") } else { command }.to_string()
    }
}

/// Seats the game's default strategy in place of each that searches. Also returns their names.
fn without_search(scenario: &Scenario) -> Result<(Scenario, Vec<String>)> {
    let table = scenario.resolve()?.table;
    let (mut players, mut replaced) = (Vec::new(), Vec::new());
    for player in &table.players {
        let searches = player.searches();
        players.push(if searches { &scenario.schema().default_strategy } else { &player.name });
        if searches && !replaced.contains(&player.name) {
            replaced.push(player.name.clone());
        }
    }
    Ok((if replaced.is_empty() { scenario.clone() } else { scenario.with_players(&players)? }, replaced))
}
