//! The chapter on who wins: match-ups for coming first and for passing, and whether rushing pays.

use super::terms::{RUSHER, RUSHER_PASSES, RUSHER_WINS, lone_rusher, remove_own_luck};
use crate::report::prelude::*;

const RUSHING_CLAIM: &str = "Rolling from the first turn, without exploring, is valid play";

pub(super) enum WhoWins {
    /// Many games of some strategy were stopped. The string is a clause that says how many.
    Unjudged(String),
    Measured(Box<Contest>),
}

pub(super) struct Contest {
    coming_first: Standings,
    passing: Standings,
    /// One rusher among casual players and one among strong players, if there are rivals.
    rushers: Option<[Played; 2]>,
}

impl Chapter for WhoWins {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        for strategy in matchups::strategies(survey)? {
            let played = lab.vary(&survey.casual, survey.table_of(&strategy)?)?;
            if let Some(why) = played.named("the slowest players").lacks(Needs::Endings) {
                return Ok(Self::Unjudged(why));
            }
        }
        let mut standings = matchups::standings(lab, survey, &["win_rate", "pass_rate"])?;
        let mut passing = standings.remove(1);
        let mut coming_first = standings.remove(0);
        for rivals in passing.tables.clone() {
            let mut passes = matchups::result(&passing, RUSHER, &rivals);
            let mut wins = matchups::result(&coming_first, RUSHER, &rivals);
            remove_own_luck(lab, &survey.casual.table, &mut passes, &mut wins)?;
            matchups::set_result(&mut passing, RUSHER, &rivals, passes);
            matchups::set_result(&mut coming_first, RUSHER, &rivals, wins);
        }
        let mut rushers = None;
        if survey.has_rivals() {
            rushers = Some([
                lone_rusher(lab, &survey.casual)?,
                lone_rusher(lab, &survey.strong)?,
            ]);
        }
        Ok(Self::Measured(Box::new(Contest {
            coming_first,
            passing,
            rushers,
        })))
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        let Contest {
            coming_first,
            passing,
            rushers,
        } = match self {
            Self::Unjudged(why) => return unjudged(why),
            Self::Measured(contest) => &**contest,
        };
        let measure = Axis::rate("games in which the newcomer passes");
        let passing_chart = matchups::chart(
            passing,
            "matchups_pass",
            "Who passes at all, and against whom?",
            measure,
        );
        let Some([among_casual, among_strong]) = rushers else {
            draft.chart(passing_chart);
            let why = "There is only one player, so there is no race to come first in.";
            draft.claim(RUSHING_CLAIM, Ruling::Untested, why);
            return format!("Alone, {} passes most often.", leaders(passing));
        };
        draft.text(format!(
            "Everyone who passes has won, but the first to pass ranks highest, so both are shown. \
             {} A fair share of first places is {}, less the games that nobody wins. {}",
            matchups::HOW_TO_READ,
            exact_percent(survey.casual.fair_share()),
            matchups::unbeaten(coming_first)
        ));
        let measure = Axis::rate("games in which the newcomer is first");
        draft.chart(matchups::chart(
            coming_first,
            "matchups_first",
            "Who comes first, and against whom?",
            measure,
        ));
        draft.chart(passing_chart);
        rule_on_rushing(survey, draft, among_casual, among_strong);
        format!(
            "Over all tables, {} comes first most often, and {} passes most often.",
            leaders(coming_first),
            leaders(passing)
        )
    }
}

/// Names the best strategy, and also the runner-up if the two are within luck of each other.
fn leaders(standings: &Standings) -> String {
    match &standings.newcomers[..] {
        [best, next, ..]
            if !standings
                .measure
                .is_clearly_better(&best.overall, &next.overall, 1) =>
        {
            format!("`{}` or `{}`", best.name, next.name)
        }
        all => format!("`{}`", all[0].name),
    }
}

fn rule_on_rushing(
    survey: &Survey,
    draft: &mut Draft,
    among_casual: &Played,
    among_strong: &Played,
) {
    let ruling = match worst(survey.answers_to("exploring")) {
        Some(answer) if let Some(why) = &answer.obstacle => {
            return draft.claim(RUSHING_CLAIM, Ruling::Untested, unjudged(why));
        }
        Some(answer) => Ruling::of(&[answer.verdict]),
        None => Ruling::Unclear,
    };
    let evidence = format!(
        "Against casual players, such a player passes in {} of games and comes first in {}; they \
         each come first in {}. Against strong players it comes first in {}.",
        percent(among_casual.get(RUSHER_PASSES)),
        among_casual.says(RUSHER_WINS),
        percent(among_casual.get(&format!("win_rate.{}", survey.definition.casual))),
        among_strong.says(RUSHER_WINS),
    );
    draft.claim(RUSHING_CLAIM, ruling, evidence);
}
