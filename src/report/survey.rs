//! The survey of the scenario's own rules: who played them, and the answer to every check.

use super::check::{Answer, worst};
use super::common::UNEVEN_TABLE;
use super::definition::ReportDefinition;
use super::panel::{Panel, StrongTraining};
use super::played::{Needs, Played, Role, SampleSize, is_mixed};
use super::quantity::Movement;
use crate::error::Result;
use crate::scenario::Scenario;
use crate::stats::is_significant;
use crate::text::listed;

/// Away from the main table, a game that does not end is stopped after this many rounds. That is
/// far past every bar for a game's length, so playing on would only cost time.
pub(super) const MOST_ROUNDS: i64 = 2000;
/// No game has more headlines than this. Bonferroni's correction of their changes uses the number.
const MOST_HEADLINES: usize = 8;

pub(crate) struct Survey {
    pub definition: &'static ReportDefinition,
    /// The scenario as the user gave it.
    pub scenario: Scenario,
    /// The user's players in their own seats, without goals and with stand-ins for slow strategies.
    pub seated: Played,
    /// The table that the chapters describe. It has the user's players if the user chose some and
    /// their games have winners, and casual players otherwise.
    pub focus: Played,
    pub casual: Played,
    pub strong: Played,
    pub training: StrongTraining,
    /// The answers are ordered by kind of player, and then as the checks are.
    pub answers: Vec<Answer>,
    /// The strategies that search. They are too slow to experiment with, so they get a stand-in.
    pub slow_strategies: Vec<String>,
    /// Whether `max_rounds` was lowered to [`MOST_ROUNDS`] away from the main table.
    pub is_cut_short: bool,
}

impl Survey {
    /// Trains the panel's strong players for the scenario's rules, and asks every check.
    pub(super) fn measure(panel: &mut Panel, scenario: &Scenario) -> Result<Self> {
        let definition = panel.definition;
        let (mut rules, slow_strategies) = without_search(scenario)?;
        rules.goals.clear();
        let is_cut_short =
            rules.integer("max_rounds") > MOST_ROUNDS && panel.lab.pilot(&rules)?.has_unfinished;
        if is_cut_short {
            rules = rules.with_set("max_rounds", MOST_ROUNDS)?;
        }
        let training = panel.train_fully(&rules)?;
        panel.usual_values.clone_from(&training.values);
        let casual = panel.play(Role::Casual, &rules, SampleSize::Large)?;
        let strong = panel.play(Role::Strong, &rules, SampleSize::Large)?;

        let players_differ = is_mixed(&rules) || (definition.seats_differ)(&rules);
        let usual_strategies = [&rules.schema().default_strategy, definition.casual];
        let is_usual =
            !is_mixed(&rules) && usual_strategies.contains(&rules.player_names()[0].as_str());
        let mut own = None;
        if !is_usual || !slow_strategies.is_empty() {
            let mut rotating = rules.clone();
            rotating.rotate |= players_differ;
            own = Some(panel.lab.play(Role::Own, rotating, SampleSize::Large)?);
        }
        let seated = panel.lab.play(Role::Seated, rules, SampleSize::Large)?;

        let mut answers = Vec::new();
        for kind in [&casual, &strong].into_iter().chain(&own) {
            answers.extend(panel.ask(kind, |_| true)?);
        }
        if players_differ {
            answers.extend(UNEVEN_TABLE.ask(&panel.lab, &seated)?);
        }
        let focus = own
            .filter(|own| own.meets(Needs::SomeWinners))
            .unwrap_or_else(|| casual.clone());
        Ok(Self {
            definition,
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

    /// The scenario that fixes and the edition change.
    pub fn rules(&self) -> &Scenario {
        &self.seated.table
    }

    pub fn players(&self) -> usize {
        self.casual.players()
    }

    pub fn has_rivals(&self) -> bool {
        self.casual.has_rivals()
    }

    /// Says why nobody has a rival, in a clause that starts a sentence.
    pub fn why_no_rivals(&self) -> &'static str {
        if self.players() == 1 {
            "There is only one player"
        } else {
            "All players are on one side"
        }
    }

    /// Gives the table of casual or of strong players, or the chapters' table for any other role.
    pub fn kind(&self, role: Role) -> &Played {
        match role {
            Role::Casual => &self.casual,
            Role::Strong => &self.strong,
            _ => &self.focus,
        }
    }

    /// The players who have a fault of this topic, if any have.
    pub fn faulty(&self, topic: &str) -> Option<&Played> {
        let role = self.first_fault(topic)?.role();
        Some(self.kind(role)).filter(|kind| kind.role == role)
    }

    /// Lists the casual, the strong and the user's own players, leaving out those whose games did
    /// not end.
    pub fn kinds(&self) -> Vec<&Played> {
        let mut kinds = vec![&self.casual, &self.strong];
        if self.focus.role == Role::Own {
            kinds.push(&self.focus);
        }
        kinds.retain(|kind| kind.meets(Needs::Endings));
        kinds
    }

    /// Lists the same kinds of player for a topic's chart. Those who have the topic's fault come
    /// first, since the chart's guide line is drawn for the first.
    pub fn kinds_for(&self, topic: &str) -> Vec<&Played> {
        let mut kinds = self.kinds();
        let faulty = self.first_fault(topic).map(Answer::role);
        kinds.sort_by_key(|kind| Some(kind.role) != faulty);
        kinds
    }

    /// The strong players' table, with everyone playing `strategy` instead.
    pub fn table_of(&self, strategy: &str) -> Result<Scenario> {
        self.strong.table.all_playing(strategy)
    }

    pub fn answers_to(&self, topic: &str) -> impl Iterator<Item = &Answer> {
        self.answers
            .iter()
            .filter(move |answer| answer.topic() == topic)
    }

    /// The answers for casual and strong players, whose faults are those of the rules.
    pub fn answers_of_rules(&self) -> impl Iterator<Item = &Answer> {
        self.answers
            .iter()
            .filter(|answer| answer.role().judges_rules())
    }

    pub fn answer(&self, topic: &str, role: Role) -> Option<&Answer> {
        self.answers_to(topic).find(|answer| answer.role() == role)
    }

    pub fn first_fault(&self, topic: &str) -> Option<&Answer> {
        self.answers_to(topic).find(|answer| answer.is_fault())
    }

    /// Whether casual or strong players have a fault of this topic.
    pub fn rules_have_fault(&self, topic: &str) -> bool {
        self.first_fault(topic)
            .is_some_and(|fault| fault.role().judges_rules())
    }

    /// Writes a chapter's heading from a topic's worst answer, so that a chapter and a finding
    /// cannot disagree. Returns `None` if the question does not arise.
    pub fn heading(&self, topic: &str, if_missed: &str, if_met: &str) -> Option<String> {
        let answer = worst(
            self.answers_of_rules()
                .filter(|answer| answer.topic() == topic),
        )?;
        Some(answer.heading(if_missed, if_met))
    }

    /// Lists the headlines that differ between two tables by more than luck, the largest first.
    pub fn movements(&self, before: &Played, after: &Played) -> Vec<Movement> {
        let mut movements: Vec<Movement> = self
            .definition
            .headlines
            .iter()
            .filter_map(|&headline| before.movement_to(after, headline))
            .collect();
        movements.retain(|movement| is_significant(&movement.change, MOST_HEADLINES));
        movements.sort_by(|a, b| b.relative_size().value.total_cmp(&a.relative_size().value));
        movements
    }

    /// Writes one clause on the movements that `is_wanted` accepts, or `None` if there are none.
    pub fn effects(
        &self,
        before: &Played,
        after: &Played,
        is_wanted: impl Fn(&Movement) -> bool,
    ) -> Option<String> {
        let wanted = self.movements(before, after).into_iter().filter(is_wanted);
        let clauses: Vec<String> = wanted.map(|movement| movement.clause()).collect();
        (!clauses.is_empty()).then(|| listed(&clauses, "and"))
    }
}

/// Seats the game's default strategy in place of each strategy that searches. Also returns the
/// names of those that search.
fn without_search(scenario: &Scenario) -> Result<(Scenario, Vec<String>)> {
    let table = scenario.resolve()?.table;
    let mut players = Vec::new();
    let mut slow = Vec::new();
    for player in &table.players {
        players.push(if player.searches() {
            &scenario.schema().default_strategy
        } else {
            &player.name
        });
        if player.searches() && !slow.contains(&player.name) {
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
