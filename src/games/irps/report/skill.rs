//! The chapter on skill: the match-ups, and what a planner loses without each of its decisions.

use super::solo::LoneTurns;
use crate::report::prelude::*;
use crate::study::{Axes, Change, Study, Wanted};

/// The strategy of the planner whose habits are changed. No strategy file's name can have a slash.
const PUPIL: &str = "the/pupil";
const PUPIL_WINS: NamedQuantity = NamedQuantity::rate("win_rate.the/pupil", "share of wins");
const PLANNED: &str = "any with lowest turns_left";

/// The pupil's rule for each of its decisions. A decision without a rule takes its default.
#[derive(Clone, Copy)]
struct PupilRules {
    label: &'static str,
    path: Option<&'static str>,
    attempt: Option<&'static str>,
    advance: Option<&'static str>,
}

const PLANNER: PupilRules = PupilRules {
    label: "plans everything",
    path: Some(PLANNED),
    attempt: Some(PLANNED),
    advance: Some(PLANNED),
};
const ANY_LANE: PupilRules = PupilRules {
    label: "starts in any lane",
    path: None,
    ..PLANNER
};
const NO_CHOICES: PupilRules = PupilRules {
    label: "all three: no choices",
    path: None,
    attempt: None,
    advance: None,
};
const BEST_ACE: Option<&str> = Some("any with highest ace_pips + random / 2");
/// The last two of these habits are about rivals.
const HABITS: [PupilRules; 7] = [
    ANY_LANE,
    PupilRules {
        label: "never moves sideways",
        attempt: None,
        ..PLANNER
    },
    PupilRules {
        label: "always leaps, never steps",
        advance: None,
        ..PLANNER
    },
    NO_CHOICES,
    PupilRules {
        label: "moves sideways at random",
        attempt: Some("any with lowest random"),
        ..PLANNER
    },
    PupilRules {
        label: "leans to empty lanes",
        path: Some("any with lowest turns_left + rivals / 4"),
        ..PLANNER
    },
    PupilRules {
        label: "shuns taken lanes",
        path: Some("any with lowest turns_left + 2 * rivals"),
        ..PLANNER
    },
];

/// Every figure here is a share of wins, or the length of the game if nobody has a rival.
pub(super) struct Skill {
    has_rivals: bool,
    fair_share: f64,
    standings: Standings,
    /// What each of [`HABITS`] does to a planner.
    habits: Vec<Change>,
    /// What picking a lane by its ace does to a planner that would start in any lane.
    ace_when_planning: Change,
    /// What picking a lane by its ace does to a player who makes no other choices.
    ace_when_straight: Change,
    /// The share of wins of casual players who share their first lane, and of those who do not.
    crowding: [Estimate; 2],
    lone_turns: Option<LoneTurns>,
}

impl Chapter for Skill {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let has_rivals = survey.has_rivals();
        let measure = if has_rivals { "win_rate" } else { "rounds" };
        let by_ace = PupilRules {
            path: BEST_ACE,
            ..PLANNER
        };
        let only_by_ace = PupilRules {
            path: BEST_ACE,
            ..NO_CHOICES
        };
        Ok(Self {
            has_rivals,
            fair_share: survey.casual.fair_share(),
            standings: matchups::standings(lab, survey, &[measure])?.remove(0),
            habits: diff_of_pupils(lab, survey, PLANNER, &HABITS)?,
            ace_when_planning: diff_of_pupils(lab, survey, ANY_LANE, &[by_ace])?.remove(0),
            ace_when_straight: diff_of_pupils(lab, survey, NO_CHOICES, &[only_by_ace])?.remove(0),
            crowding: if has_rivals {
                crowding(lab, &survey.casual.table)?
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
            let unbeaten = matchups::unbeaten(&self.standings);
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
        self.rule_on_path(draft);
        self.rule_on_sideways(survey, draft);
        self.rule_on_ace(draft);
        self.rule_on_rivals(survey, draft);
        self.heading(survey)
    }
}

impl Skill {
    fn heading(&self, survey: &Survey) -> String {
        let strong = matchups::result(&self.standings, EXPERT, survey.definition.casual);
        let straight = matchups::result(&self.standings, "straight", survey.definition.casual);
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
        match self.is_gain(strong.less(&straight), straight, 2.0) {
            Verdict::Met => format!("Skill matters: {figures}"),
            Verdict::Missed => format!("Skill hardly matters: {figures}"),
            Verdict::Unclear => TOO_FEW.into(),
        }
    }

    /// Whether a change from `before` is a gain of `times` the least that matters. We judge that to
    /// be 5% of a fair share of the wins, or 2% of the length of a game without rivals.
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

    /// Writes a clause such as `its share of wins goes from 25.0% to 20.1%`.
    fn effect(&self, habit: &Change) -> String {
        if self.has_rivals {
            format!(
                "its {} {}",
                PUPIL_WINS.name,
                PUPIL_WINS.goes("goes", habit.before, habit.after)
            )
        } else {
            format!(
                "the game {}",
                LENGTH.goes("goes", habit.before, habit.after)
            )
        }
    }

    fn rule_on_path(&self, draft: &mut Draft) {
        let any_lane = &self.habits[0];
        let ruling = match self.hurts(any_lane, 1.0) {
            Verdict::Met if self.hurts(any_lane, 4.0) != Verdict::Met => Ruling::Partly,
            verdict => Ruling::of(&[verdict]),
        };
        let evidence = format!(
            "When a good player starts in any lane instead of the best, {}.",
            self.effect(any_lane)
        );
        draft.claim("The choice of path is very important", ruling, evidence);
    }

    fn rule_on_sideways(&self, survey: &Survey, draft: &mut Draft) {
        let says = "Moving sideways can put you on a better path, but can slow you considerably";
        if survey.casual.table.value("sideways") == false {
            return draft.claim(
                says,
                Ruling::Untested,
                "These rules have no sideways moves.",
            );
        }
        let never = &self.habits[1];
        let at_random = &self.habits[4];
        let ruling = Ruling::of(&[self.hurts(never, 1.0), self.hurts(at_random, 1.0)]);
        let evidence = format!(
            "When a good player gives up moving sideways, {}. When it moves sideways at random, \
             {}.",
            self.effect(never),
            self.effect(at_random)
        );
        draft.claim(says, ruling, evidence);
    }

    fn rule_on_ace(&self, draft: &mut Draft) {
        let ruling = match [
            self.helps(&self.ace_when_planning),
            self.helps(&self.ace_when_straight),
        ] {
            [Verdict::Met, _] => Ruling::Holds,
            [Verdict::Unclear, _] | [_, Verdict::Unclear] => Ruling::Unclear,
            [_, Verdict::Met] => Ruling::Partly,
            _ => Ruling::NotShown,
        };
        let evidence = format!(
            "We had a player pick the lane whose ace suits it best, instead of any lane. If it \
             then stays in that lane, {}. If it moves sideways well, and so can reach a better \
             ace later, {}.",
            self.effect(&self.ace_when_straight),
            self.effect(&self.ace_when_planning)
        );
        draft.claim(
            "The ace should weigh on the choice of path",
            ruling,
            evidence,
        );
    }

    fn rule_on_rivals(&self, survey: &Survey, draft: &mut Draft) {
        let says = "Knowing your rivals' paths can be useful";
        if !self.has_rivals {
            return draft.claim(
                says,
                Ruling::Untested,
                format!("{}.", survey.why_no_rivals()),
            );
        }
        let leaning = &self.habits[5];
        let shunning = &self.habits[6];
        let ruling = match [self.helps(leaning), self.helps(shunning)] {
            [Verdict::Met, _] | [_, Verdict::Met] => Ruling::Holds,
            [Verdict::Missed, Verdict::Missed] => Ruling::NotShown,
            _ => Ruling::Unclear,
        };
        let evidence = format!(
            "We tested only the plain use of it, keeping out of taken lanes. When a good player \
             leans to empty lanes, {}; when it shuns taken ones, {}.",
            self.effect(leaning),
            self.effect(shunning)
        );
        draft.claim(says, ruling, evidence);
    }

    fn habits_chart(&self) -> Chart {
        let mut bars = vec![(PLANNER.label, self.habits[0].before)];
        bars.extend(
            HABITS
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

/// Plays a paired diff from the pupil with its `usual` rules to the pupil with each of `others`.
fn diff_of_pupils(
    lab: &Lab,
    survey: &Survey,
    usual: PupilRules,
    others: &[PupilRules],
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
        let table = survey.casual.table.with_strategy_text(PUPIL, strategy)?;
        versions.push(table.match_up(
            PUPIL,
            if survey.has_rivals() {
                "planner"
            } else {
                PUPIL
            },
        )?);
    }
    let games = lab.games_at(&versions[0], SampleSize::Full)?;
    versions[0].games = Some(games);
    let metric = if survey.has_rivals() {
        PUPIL_WINS.metric
    } else {
        LENGTH.metric
    };
    let study = Study::new(Axes::of_versions(versions), games, &lab.runner)?;
    let cells = lab.unless_cancelled(study.measure(&Wanted::named([metric]), &lab.runner))?;
    Ok(cells
        .all()
        .iter()
        .filter_map(|cell| cell.change(metric).cloned())
        .collect())
}

/// Measures the share of wins of players who share their first lane, and of those who do not.
fn crowding(lab: &Lab, table: &Scenario) -> Result<[Estimate; 2]> {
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
