//! The chapter on skill: how each strategy fares against each other one, and how much the `planner`
//! strategy loses when it stops planning one kind of decision.

use super::solo::LoneTurns;
use super::terms::EXPERT;
use crate::report::prelude::*;
use crate::study::{Axes, Change, Study, WantedMetrics};

/// The name of the "pupil": a generated copy of the `planner` strategy whose decision rules this
/// chapter changes. No strategy file's name can have a slash, so the name cannot clash.
const VARIED_PLANNER_NAME: &str = "the/pupil";
const VARIED_PLANNER_WINS: NamedQuantity =
    NamedQuantity::rate("win_rate.the/pupil", "share of wins");
const QUICKEST_ROUTE_RULE: &str = "any with lowest turns_left";

/// One variant of the `planner` strategy: its label, and its rule for each kind of decision. A
/// decision whose rule is `None` takes the game's default choice.
#[derive(Clone, Copy)]
struct PlannerVariant {
    label: &'static str,
    path: Option<&'static str>,
    attempt: Option<&'static str>,
    advance: Option<&'static str>,
}

const PLANNER: PlannerVariant = PlannerVariant {
    label: "plans everything",
    path: Some(QUICKEST_ROUTE_RULE),
    attempt: Some(QUICKEST_ROUTE_RULE),
    advance: Some(QUICKEST_ROUTE_RULE),
};
const ANY_LANE: PlannerVariant = PlannerVariant {
    label: "starts in any lane",
    path: None,
    ..PLANNER
};
const NO_CHOICES: PlannerVariant = PlannerVariant {
    label: "all three: no choices",
    path: None,
    attempt: None,
    advance: None,
};
const BEST_ACE_LANE_RULE: Option<&str> = Some("any with highest ace_pips + random / 2");
/// The variants of the `planner` strategy that the chapter compares with the unchanged planner. The
/// last two avoid opponents' lanes, so the chart omits them if nobody has an opponent.
const PLANNER_VARIANTS: [PlannerVariant; 7] = [
    ANY_LANE,
    PlannerVariant {
        label: "never moves sideways",
        attempt: None,
        ..PLANNER
    },
    PlannerVariant {
        label: "always leaps, never steps",
        advance: None,
        ..PLANNER
    },
    NO_CHOICES,
    PlannerVariant {
        label: "moves sideways at random",
        attempt: Some("any with lowest random"),
        ..PLANNER
    },
    PlannerVariant {
        label: "leans to empty lanes",
        path: Some("any with lowest turns_left + rivals / 4"),
        ..PLANNER
    },
    PlannerVariant {
        label: "shuns taken lanes",
        path: Some("any with lowest turns_left + 2 * rivals"),
        ..PLANNER
    },
];

/// The measurements of the chapter on skill. Strategies are compared by win rate, or by the length
/// of the game if nobody has an opponent.
pub(super) struct Skill {
    has_rivals: bool,
    fair_share: f64,
    standings: Standings,
    /// For each variant in [`PLANNER_VARIANTS`], how a planner's win rate (or, with no opponents,
    /// the game's length) changes when the planner switches to that variant.
    habits: Vec<Change>,
    /// How a planner's result changes when it starts in the lane whose ace suits it best, instead
    /// of in any lane.
    ace_when_planning: Change,
    /// How the result of a player who makes no other choices changes when it starts in the lane
    /// whose ace suits it best, instead of in any lane.
    ace_when_straight: Change,
    /// Two win rates of casual players: of those who start in the same lane as another player, and
    /// of those who start alone in a lane.
    crowding: [Estimate; 2],
    lone_turns: Option<LoneTurns>,
}

impl Chapter for Skill {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let has_rivals = survey.has_rivals();
        let measure = if has_rivals { "win_rate" } else { "rounds" };
        let by_ace = PlannerVariant {
            path: BEST_ACE_LANE_RULE,
            ..PLANNER
        };
        let only_by_ace = PlannerVariant {
            path: BEST_ACE_LANE_RULE,
            ..NO_CHOICES
        };
        Ok(Self {
            has_rivals,
            fair_share: survey.casual.fair_share(),
            standings: matchups::standings(lab, survey, &[measure])?.remove(0),
            habits: compare_planner_variants(lab, survey, PLANNER, &PLANNER_VARIANTS)?,
            ace_when_planning: compare_planner_variants(lab, survey, ANY_LANE, &[by_ace])?
                .remove(0),
            ace_when_straight: compare_planner_variants(lab, survey, NO_CHOICES, &[only_by_ace])?
                .remove(0),
            crowding: if has_rivals {
                win_rates_by_lane_sharing(lab, &survey.casual.table)?
            } else {
                [Estimate::UNDEFINED; 2]
            },
            lone_turns: LoneTurns::measure(lab, survey)?,
        })
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        let mut measure = Axis::plain("rounds");
        if self.has_rivals {
            measure = Axis::rate("games won by the newcomer");
            let fair = exact_percent(self.fair_share);
            let unbeaten = matchups::unbeaten_sentence(&self.standings);
            draft.text(format!(
                "{} A fair share is {fair}. {unbeaten}",
                matchups::HOW_TO_READ
            ));
        }
        let title = "Which way of playing does best, and against whom?";
        draft.chart(matchups::chart(&self.standings, "matchups", title, measure));
        draft.text(
            "To see which decision matters, one `planner`, who always takes the quickest route, \
             changes one habit at a time. The deals and the other planners stay the same.",
        );
        draft.chart(self.habits_chart());
        let [sharing, alone] = self.crowding;
        if sharing.value.is_finite() && alone.value.is_finite() {
            draft.text(format!(
                "Casual players who happen to start alone in a lane win {} of their games, and \
                 those who share one win {}. That is only an association, not advice: the last \
                 two bars show what seeking an empty lane really does.",
                percent(alone),
                percent(sharing)
            ));
        }
        if let Some(lone_turns) = &self.lone_turns {
            lone_turns.write(draft);
        }
        self.judge_path_claim(draft);
        self.judge_sideways_claim(survey, draft);
        self.judge_ace_claim(draft);
        self.judge_rivals_claim(survey, draft);
        self.heading(survey)
    }
}

impl Skill {
    fn heading(&self, survey: &Survey) -> String {
        let strong = matchups::newcomer_estimate(&self.standings, EXPERT, &survey.cast.casual);
        let straight =
            matchups::newcomer_estimate(&self.standings, "straight", &survey.cast.casual);
        let figures = if self.has_rivals {
            format!(
                "against casual players a strong one wins {}, and one who makes no choices {}.",
                percent(strong),
                percent(straight)
            )
        } else {
            format!(
                "with a strong player the game takes {}, and with a player who makes no choices \
                 {}.",
                LENGTH.in_full(strong),
                number(straight)
            )
        };
        match self.is_gain(strong.minus_independent(&straight), straight, 2.0) {
            Verdict::Met => format!("Skill matters: {figures}"),
            Verdict::Missed => format!("Skill hardly matters: {figures}"),
            Verdict::Unclear => TOO_FEW_GAMES_HEADING.into(),
        }
    }

    /// Judges whether `change` improves on `before` by at least `times` the smallest gain that
    /// matters. We take that gain to be 5% of a fair share of the wins or, if nobody has an
    /// opponent, 2% of the game's length.
    fn is_gain(&self, change: Estimate, before: Estimate, times: f64) -> Verdict {
        if self.has_rivals {
            Verdict::of_effect(change, times * 0.05 * self.fair_share, 1)
        } else {
            Verdict::of_effect(change.negated(), times * 0.02 * before.value, 1)
        }
    }

    fn helps(&self, habit: &Change) -> Verdict {
        self.is_gain(habit.change, habit.before, 1.0)
    }

    fn hurts(&self, habit: &Change, times: f64) -> Verdict {
        self.is_gain(habit.change.negated(), habit.before, times)
    }

    /// Describes the effect of changing a planner's rule, in a clause such as `its share of wins
    /// goes from 25.0% to 20.1%`.
    fn effect_clause(&self, habit: &Change) -> String {
        if self.has_rivals {
            format!(
                "its {} {}",
                VARIED_PLANNER_WINS.name,
                VARIED_PLANNER_WINS.describe_change("goes", habit.before, habit.after)
            )
        } else {
            format!(
                "the game {}",
                LENGTH.describe_change("goes", habit.before, habit.after)
            )
        }
    }

    fn judge_path_claim(&self, draft: &mut Draft) {
        let any_lane = &self.habits[0];
        let ruling = match self.hurts(any_lane, 1.0) {
            Verdict::Met if self.hurts(any_lane, 4.0) != Verdict::Met => ClaimRuling::Partly,
            verdict => ClaimRuling::of(&[verdict]),
        };
        let evidence = format!(
            "When a good player starts in any lane instead of the best, {}.",
            self.effect_clause(any_lane)
        );
        draft.claim("The choice of path is very important", ruling, evidence);
    }

    fn judge_sideways_claim(&self, survey: &Survey, draft: &mut Draft) {
        let says = "Moving sideways can put you on a better path, but can slow you considerably";
        if survey.casual.table.value("sideways") == false {
            return draft.claim(
                says,
                ClaimRuling::Untested,
                "These rules have no sideways moves.",
            );
        }
        let never = &self.habits[1];
        let at_random = &self.habits[4];
        let ruling = ClaimRuling::of(&[self.hurts(never, 1.0), self.hurts(at_random, 1.0)]);
        let evidence = format!(
            "When a good player gives up moving sideways, {}. When it moves sideways at random, \
             {}.",
            self.effect_clause(never),
            self.effect_clause(at_random)
        );
        draft.claim(says, ruling, evidence);
    }

    fn judge_ace_claim(&self, draft: &mut Draft) {
        let ruling = match [
            self.helps(&self.ace_when_planning),
            self.helps(&self.ace_when_straight),
        ] {
            [Verdict::Met, _] => ClaimRuling::Holds,
            [Verdict::Unclear, _] | [_, Verdict::Unclear] => ClaimRuling::Unclear,
            [_, Verdict::Met] => ClaimRuling::Partly,
            _ => ClaimRuling::NotShown,
        };
        let evidence = format!(
            "We had a player pick the lane whose ace suits it best, instead of any lane. If it \
             then stays in that lane, {}. If it moves sideways well, and so can reach a better \
             ace later, {}.",
            self.effect_clause(&self.ace_when_straight),
            self.effect_clause(&self.ace_when_planning)
        );
        draft.claim(
            "The ace should weigh on the choice of path",
            ruling,
            evidence,
        );
    }

    fn judge_rivals_claim(&self, survey: &Survey, draft: &mut Draft) {
        let says = "Knowing your rivals' paths can be useful";
        if !self.has_rivals {
            return draft.claim(
                says,
                ClaimRuling::Untested,
                format!("{}.", survey.why_no_rivals()),
            );
        }
        let leaning = &self.habits[5];
        let shunning = &self.habits[6];
        let ruling = match [self.helps(leaning), self.helps(shunning)] {
            [Verdict::Met, _] | [_, Verdict::Met] => ClaimRuling::Holds,
            [Verdict::Missed, Verdict::Missed] => ClaimRuling::NotShown,
            _ => ClaimRuling::Unclear,
        };
        let evidence = format!(
            "We tested only the plain use of it, keeping out of taken lanes. When a good player \
             leans to empty lanes, {}; when it shuns taken ones, {}.",
            self.effect_clause(leaning),
            self.effect_clause(shunning)
        );
        draft.claim(says, ruling, evidence);
    }

    fn habits_chart(&self) -> Chart {
        let mut bars = vec![(PLANNER.label, self.habits[0].before)];
        bars.extend(
            PLANNER_VARIANTS
                .iter()
                .zip(&self.habits)
                .map(|(rules, habit)| (rules.label, habit.after)),
        );
        if !self.has_rivals {
            bars.truncate(bars.len() - 2);
        }
        let x = if self.has_rivals {
            Axis::rate("games won")
        } else {
            Axis::plain("rounds")
        };
        let y = Axis::plain("the planner");
        let chart = Chart::new(
            "decisions",
            "What is each decision worth?",
            x,
            y,
            Plot::ranking(bars),
        );
        if self.has_rivals {
            chart.marked(Mark::fair(self.fair_share))
        } else {
            chart
        }
    }
}

/// Measures how one player's win rate (or, with no opponents, the game's length) changes when its
/// decision rules go from `usual` to each of `others`, on the same deals.
fn compare_planner_variants(
    lab: &Lab,
    survey: &Survey,
    usual: PlannerVariant,
    others: &[PlannerVariant],
) -> Result<Vec<Change>> {
    let mut versions = Vec::new();
    for rules in [usual].iter().chain(others) {
        let mut strategy = "game = \"irps\"\n[decide]\n".to_owned();
        for (decision, rule) in [
            ("path", rules.path),
            ("attempt", rules.attempt),
            ("advance", rules.advance),
        ] {
            strategy.extend(rule.map(|rule| format!("{decision} = \"{rule}\"\n")));
        }
        let table = survey
            .casual
            .table
            .with_strategy_text(VARIED_PLANNER_NAME, strategy)?;
        versions.push(table.match_up(
            VARIED_PLANNER_NAME,
            if survey.has_rivals() {
                "planner"
            } else {
                VARIED_PLANNER_NAME
            },
        )?);
    }
    let games = lab.games_at(&versions[0], SampleSize::Full)?;
    versions[0].games = Some(games);
    let metric = if survey.has_rivals() {
        VARIED_PLANNER_WINS.metric
    } else {
        LENGTH.metric
    };
    let study = Study::new(Axes::of_versions(versions), games, &lab.runner)?;
    let cells =
        lab.unless_cancelled(study.measure(&WantedMetrics::named([metric]), &lab.runner))?;
    Ok(cells
        .all()
        .iter()
        .filter_map(|cell| cell.change(metric).cloned())
        .collect())
}

/// Returns the win rate of players who start in the same lane as another player, and then that of
/// players who start alone in a lane.
fn win_rates_by_lane_sharing(lab: &Lab, table: &Scenario) -> Result<[Estimate; 2]> {
    let (groups, _) = lab.count_groups(table, 1, |row_schema| {
        let lanes = row_schema.seat_columns("start_lane");
        let won = row_schema.seat_columns("won");
        move |player: &PlayerRow<'_>| {
            let own_lane = player.get(lanes[player.seat]);
            let is_alone = lanes
                .iter()
                .filter(|&&lane| player.get(lane) == own_lane)
                .count()
                == 1;
            ([u32::from(is_alone), 0], player.get(won[player.seat]))
        }
    })?;
    let mut rates = [Estimate::UNDEFINED; 2];
    for group in groups {
        rates[group.keys[0] as usize] = group.rate(0);
    }
    Ok(rates)
}
