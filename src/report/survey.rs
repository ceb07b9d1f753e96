//! The survey is a report's first stage. It plays the scenario's unchanged rules with casual,
//! strong and the user's own players, and answers every check.

use std::rc::Rc;

use super::cast::{Cast, StrongTraining};
use super::check::{Answer, worst};
use super::choices::Choices;
use super::common::UNEVEN_TABLE_CHECK;
use super::definition::ReportDefinition;
use super::effects::measure_effects;
use super::panel::Panel;
use super::played::{PlayedTable, RequiredEndings, Role, SampleSize, has_mixed_strategies};
use super::quantity::QuantityChange;
use super::venue::Venue;
use crate::error::Result;
use crate::experiment::effects::Effects;
use crate::scenario::{Goal, Scenario};
use crate::stats::is_significant;
use crate::text::listed;

/// The report's experiments stop a game after this many rounds, even if the user's `max_rounds` is
/// higher. That is far past every check's limit on length, so playing on would only cost time. The
/// run of the user's own scenario keeps its `max_rounds`.
pub(super) const EXPERIMENT_ROUND_LIMIT: i64 = 2000;
/// An upper bound on how many main figures (`ReportDefinition::headlines`) a game has. Bonferroni's
/// correction uses it when testing which of those figures a rule change moves.
const MOST_HEADLINES: usize = 12;

pub(crate) struct Survey {
    pub definition: Rc<ReportDefinition>,
    pub cast: Cast,
    /// The scenario as the user gave it.
    pub scenario: Scenario,
    /// The results of the user's players in the seats that the user gave them. Strategies that
    /// search ahead are too slow, and are replaced by the game's default strategy.
    pub seated: PlayedTable,
    /// The table that the chapters describe. It has the user's players if the user chose some and
    /// their games have winners, and casual players otherwise.
    pub focus: PlayedTable,
    pub casual: PlayedTable,
    pub strong: PlayedTable,
    pub training: StrongTraining,
    /// The answer to every check: first for casual players, then for strong players, then for the
    /// user's own, each in the order of the game's checks.
    pub answers: Vec<Answer>,
    /// The tables that the game must work at, the main one first. Without `across` it is the only
    /// one.
    pub venues: Vec<Venue>,
    /// The answers of casual and strong players at the other tables.
    pub elsewhere: Vec<Answer>,
    /// The games that casual and strong players each play if the game is not slow.
    pub usual_games: u64,
    /// What the decisions and options are worth to strong players.
    pub choices: Choices,
    /// What a step of each rule does. It is `None` if the games support no conclusion.
    pub effects: Option<Effects>,
    /// The names of the user's strategies that search ahead. They are too slow for the report's
    /// experiments, where the game's default strategy replaces them.
    pub slow_strategies: Vec<String>,
    /// Whether the report's experiments lowered the user's `max_rounds` to
    /// [`EXPERIMENT_ROUND_LIMIT`], because some games did not end.
    pub is_cut_short: bool,
}

impl Survey {
    /// Trains the strong players for the scenario's rules, plays those rules with each kind of
    /// player, and answers every check.
    pub(super) fn measure(panel: &mut Panel, scenario: &Scenario) -> Result<Self> {
        let definition = panel.definition.clone();
        let mut venues = Venue::all_of(scenario)?;
        let (rules, slow_strategies) = without_search(&venues[0].rules)?;
        let is_cut_short = rules.integer("max_rounds") > EXPERIMENT_ROUND_LIMIT
            && panel.lab.play_pilot_games(&rules)?.has_unfinished;
        for venue in &mut venues {
            let (mut rules, _) = without_search(&venue.rules)?;
            rules.goals.clear();
            if is_cut_short {
                rules = rules.with_set("max_rounds", EXPERIMENT_ROUND_LIMIT)?;
            }
            *venue = venue.with_rules(rules);
        }
        let rules = Scenario::clone(&venues[0].rules);
        let training = panel.train_for_usual_rules(&rules)?;
        let casual = panel.play(Role::Casual, &rules, SampleSize::Large)?;
        let strong = panel.play(Role::Strong, &rules, SampleSize::Large)?;

        let players_differ = has_mixed_strategies(&rules) || (definition.seats_differ)(&rules);
        let usual_strategies = [&rules.schema().default_strategy, &panel.cast.casual];
        let is_usual =
            !has_mixed_strategies(&rules) && usual_strategies.contains(&&rules.player_names()[0]);
        let mut own = None;
        if !is_usual || !slow_strategies.is_empty() {
            let mut rotating = rules.clone();
            rotating.rotate |= players_differ;
            own = Some(panel.lab.play(Role::Own, rotating, SampleSize::Large)?);
        }
        let seated = panel.lab.play(Role::Seated, rules, SampleSize::Large)?;

        let mut answers = panel.answer_surely(&venues[0])?;
        if let Some(own) = &own {
            answers.extend(panel.answer_checks(own, &venues[0], |_| true)?);
        }
        if players_differ && UNEVEN_TABLE_CHECK.replacing_goal(&scenario.goals).is_none() {
            answers.extend(UNEVEN_TABLE_CHECK.measure_and_judge(&panel.lab, &seated)?);
        }
        let mut elsewhere = Vec::new();
        for venue in &venues[1..] {
            elsewhere.extend(panel.answer_surely(venue)?);
        }
        let focus = own
            .filter(|own| own.meets(RequiredEndings::SomeWinners))
            .unwrap_or_else(|| casual.clone());
        let mut choices = Choices::default();
        if strong.meets(RequiredEndings::Endings) {
            choices = Choices::measure(&panel.lab, &strong)?;
        }
        let goals = scenario.goals.iter().flat_map(Goal::metrics).cloned();
        let faults = answers.iter().filter(|answer| answer.is_fault());
        let faults = faults.map(|fault| fault.check.quantity.metric.into());
        let in_question = goals.chain(faults).collect();
        let effects = measure_effects(&panel.lab, &definition, &focus, in_question)?;
        Ok(Self {
            definition,
            cast: panel.cast.clone(),
            venues,
            elsewhere,
            usual_games: panel.lab.games(SampleSize::Large),
            choices,
            effects,
            scenario: scenario.clone(),
            seated,
            focus,
            casual,
            strong,
            training,
            answers,
            slow_strategies,
            is_cut_short,
        })
    }

    /// Returns the baseline scenario, to which fixes are applied: the user's, without goals or slow
    /// strategies.
    pub fn baseline_scenario(&self) -> &Scenario {
        &self.seated.table
    }

    pub fn players(&self) -> usize {
        self.casual.players()
    }

    pub fn has_rivals(&self) -> bool {
        self.casual.has_rivals()
    }

    /// Says why no player has an opponent (a solo game, or a single team), in a clause that starts
    /// a sentence.
    pub fn why_no_rivals(&self) -> &'static str {
        if self.players() == 1 {
            "There is only one player"
        } else {
            "All players are on one side"
        }
    }

    /// Gives the results of the casual or the strong players. For any other role it gives `focus`,
    /// the table that the chapters describe.
    pub fn results_of_role(&self, role: Role) -> &PlayedTable {
        match role {
            Role::Casual => &self.casual,
            Role::Strong => &self.strong,
            _ => &self.focus,
        }
    }

    /// Returns the results of the first kind of player (casual, strong, then the user's own) that
    /// misses the check named `topic`, if any does.
    pub fn players_missing_check(&self, topic: &str) -> Option<&PlayedTable> {
        let role = self.first_fault(topic)?.role();
        Some(self.results_of_role(role)).filter(|kind| kind.role == role)
    }

    /// Lists the results of the casual, the strong and the user's own players, leaving out any
    /// table at which many games hit the round limit.
    pub fn results_by_role(&self) -> Vec<&PlayedTable> {
        let mut kinds = vec![&self.casual, &self.strong];
        if self.focus.role == Role::Own {
            kinds.push(&self.focus);
        }
        kinds.retain(|kind| kind.meets(RequiredEndings::Endings));
        kinds
    }

    /// Lists the results of each kind of player, for a chart on the check named `topic`. The kind
    /// that misses the check comes first, since the chart's guide line is drawn for the first
    /// entry.
    pub fn results_by_role_for_check(&self, topic: &str) -> Vec<&PlayedTable> {
        let mut kinds = self.results_by_role();
        let faulty = self.first_fault(topic).map(Answer::role);
        kinds.sort_by_key(|kind| Some(kind.role) != faulty);
        kinds
    }

    /// The strong players' table, with everyone playing `strategy` instead.
    pub fn table_all_playing(&self, strategy: &str) -> Result<Scenario> {
        self.strong.table.all_playing(strategy)
    }

    pub fn answers_to(&self, topic: &str) -> impl Iterator<Item = &Answer> {
        self.answers
            .iter()
            .filter(move |answer| answer.topic() == topic)
    }

    /// The answers of every kind of player to the same check as `answer`, at the same table.
    pub fn answers_beside<'a>(&'a self, answer: &'a Answer) -> impl Iterator<Item = &'a Answer> {
        let all = self.answers.iter().chain(&self.elsewhere);
        all.filter(|other| {
            other.topic() == answer.topic() && other.venue.label == answer.venue.label
        })
    }

    /// The answers for casual and strong players at every table, whose faults are those of the
    /// rules.
    pub fn answers_of_rules(&self) -> impl Iterator<Item = &Answer> {
        self.answers
            .iter()
            .chain(&self.elsewhere)
            .filter(|answer| answer.role().faults_count_against_rules())
    }

    pub fn answer(&self, topic: &str, role: Role) -> Option<&Answer> {
        self.answers_to(topic).find(|answer| answer.role() == role)
    }

    pub fn first_fault(&self, topic: &str) -> Option<&Answer> {
        let mut all = self.answers_of_rules().chain(&self.answers);
        all.find(|answer| answer.topic() == topic && answer.is_fault())
    }

    /// Whether casual or strong players miss the check named `topic`.
    pub fn rules_have_fault(&self, topic: &str) -> bool {
        self.first_fault(topic)
            .is_some_and(|fault| fault.role().faults_count_against_rules())
    }

    /// Writes a chapter's heading from the worst answer to the check named `topic`, so that the
    /// chapter cannot contradict the page's list of faults. Returns `None` if the check does not
    /// apply.
    pub fn heading(&self, topic: &str, if_missed: &str, if_met: &str) -> Option<String> {
        let mut checks = self.definition.checks_of_rules();
        let check = checks.find(|check| check.topic == topic)?;
        if let Some(goal) = check.replacing_goal(&self.scenario.goals)
            && (check.bar)(&self.focus).is_some()
        {
            let words = (check.words)(&self.focus, check.quantity);
            let goal = &self.scenario.goals[goal].text;
            return Some(format!(
                "Your goal `{goal}` judges this. Among {}, {words}.",
                self.focus.name
            ));
        }
        let answer = worst(
            self.answers_of_rules()
                .filter(|answer| answer.topic() == topic),
        )?;
        Some(answer.heading(if_missed, if_met))
    }

    /// Lists the game's main figures that differ significantly between two tables, with the largest
    /// relative change first.
    pub fn significant_changes(
        &self,
        before: &PlayedTable,
        after: &PlayedTable,
    ) -> Vec<QuantityChange> {
        let mut movements: Vec<QuantityChange> = self
            .definition
            .headlines
            .iter()
            .chain(self.definition.details.iter())
            .filter_map(|&headline| before.change_to(after, headline))
            .collect();
        movements.retain(|movement| is_significant(&movement.change, MOST_HEADLINES));
        movements.sort_by(|a, b| b.relative_size().value.total_cmp(&a.relative_size().value));
        movements
    }

    /// Writes one clause on the significant changes in the game's main figures from `before` to
    /// `after`, keeping those that `is_wanted` accepts. Returns `None` if there are none.
    pub fn describe_changes(
        &self,
        before: &PlayedTable,
        after: &PlayedTable,
        is_wanted: impl Fn(&QuantityChange) -> bool,
    ) -> Option<String> {
        let wanted = self
            .significant_changes(before, after)
            .into_iter()
            .filter(is_wanted);
        let clauses: Vec<String> = wanted.map(|movement| movement.clause()).collect();
        (!clauses.is_empty()).then(|| listed(&clauses, "and"))
    }
}

/// Returns `scenario` with the game's default strategy in place of each slow strategy that searches
/// ahead, and the names of the strategies that were replaced.
fn without_search(scenario: &Scenario) -> Result<(Scenario, Vec<String>)> {
    let table = scenario.resolve()?.table;
    let mut players = Vec::new();
    let mut slow = Vec::new();
    for player in &table.players {
        players.push(if player.uses_play_outs() {
            &scenario.schema().default_strategy
        } else {
            &player.name
        });
        if player.uses_play_outs() && !slow.contains(&player.name) {
            slow.push(player.name.clone());
        }
    }
    let quick = if slow.is_empty() {
        scenario.clone()
    } else {
        scenario.with_players(&players)?
    };
    Ok((quick, slow))
}
