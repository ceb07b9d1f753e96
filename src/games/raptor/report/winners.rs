//! The chapter on who wins: how often each strategy finishes the track first, or at all, against
//! each other strategy, and whether rolling without exploring pays.

use super::terms::{
    RUSHER, RUSHER_PASSES, RUSHER_WINS, correct_with_exact_pass_rate, play_one_rusher_among,
};
use crate::report::prelude::*;

const RUSHING_CLAIM: &str = "Rolling from the first turn, without exploring, is valid play";

pub(super) enum WhoWins {
    /// The strategies cannot be compared, because many games of one strategy hit the round limit.
    /// The string is a clause that says how many.
    Unjudged(String),
    Measured(Box<StrategyComparison>),
}

pub(super) struct StrategyComparison {
    coming_first: Standings,
    passing: Standings,
    /// The results of one player who never explores, first among casual players and then among
    /// strong players. It is `None` in a solo game.
    rushers: Option<[PlayedTable; 2]>,
}

impl Chapter for WhoWins {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        for strategy in matchups::strategies(survey)? {
            let played =
                lab.play_variation(&survey.casual, survey.table_all_playing(&strategy)?)?;
            if let Some(why) = played
                .named("the slowest players")
                .why_inconclusive(RequiredEndings::Endings)
            {
                return Ok(Self::Unjudged(why));
            }
        }
        let mut standings = matchups::standings(lab, survey, &["win_rate", "pass_rate"])?;
        let mut passing = standings.remove(1);
        let mut coming_first = standings.remove(0);
        for rivals in passing.tables.clone() {
            let mut passes = matchups::newcomer_estimate(&passing, RUSHER, &rivals);
            let mut wins = matchups::newcomer_estimate(&coming_first, RUSHER, &rivals);
            correct_with_exact_pass_rate(lab, &survey.casual.table, &mut passes, &mut wins)?;
            matchups::set_result(&mut passing, RUSHER, &rivals, passes);
            matchups::set_result(&mut coming_first, RUSHER, &rivals, wins);
        }
        let mut rushers = None;
        if survey.has_rivals() {
            rushers = Some([
                play_one_rusher_among(lab, &survey.casual)?,
                play_one_rusher_among(lab, &survey.strong)?,
            ]);
        }
        Ok(Self::Measured(Box::new(StrategyComparison {
            coming_first,
            passing,
            rushers,
        })))
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        let StrategyComparison {
            coming_first,
            passing,
            rushers,
        } = match self {
            Self::Unjudged(why) => return cannot_judge_heading(why),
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
            draft.claim(RUSHING_CLAIM, ClaimRuling::Untested, why);
            return format!("Alone, {} passes most often.", best_strategy_names(passing));
        };
        draft.text(format!(
            "Everyone who passes has won, but the first to pass ranks highest, so both are shown. \
             {} A fair share of first places is {}, less the games that nobody wins. {}",
            matchups::HOW_TO_READ,
            exact_percent(survey.casual.fair_share()),
            matchups::unbeaten_sentence(coming_first)
        ));
        let measure = Axis::rate("games in which the newcomer is first");
        draft.chart(matchups::chart(
            coming_first,
            "matchups_first",
            "Who comes first, and against whom?",
            measure,
        ));
        draft.chart(passing_chart);
        judge_rushing_claim(survey, draft, among_casual, among_strong);
        format!(
            "Over all tables, {} comes first most often, and {} passes most often.",
            best_strategy_names(coming_first),
            best_strategy_names(passing)
        )
    }
}

/// Names the best strategy, and also the runner-up if the difference between the two is not
/// statistically significant.
fn best_strategy_names(standings: &Standings) -> String {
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

fn judge_rushing_claim(
    survey: &Survey,
    draft: &mut Draft,
    among_casual: &PlayedTable,
    among_strong: &PlayedTable,
) {
    let ruling = match worst(survey.answers_to("exploring")) {
        Some(answer) if let Some(why) = &answer.obstacle => {
            return draft.claim(
                RUSHING_CLAIM,
                ClaimRuling::Untested,
                cannot_judge_heading(why),
            );
        }
        Some(answer) => ClaimRuling::of(&[answer.verdict]),
        None => ClaimRuling::Unclear,
    };
    let evidence = format!(
        "Against casual players, such a player passes in {} of games and comes first in {}; they \
         each come first in {}. Against strong players it comes first in {}.",
        percent(among_casual.get(RUSHER_PASSES)),
        among_casual.value_in_words(RUSHER_WINS),
        percent(among_casual.get(&format!("win_rate.{}", survey.cast.casual))),
        among_strong.value_in_words(RUSHER_WINS),
    );
    draft.claim(RUSHING_CLAIM, ruling, evidence);
}
