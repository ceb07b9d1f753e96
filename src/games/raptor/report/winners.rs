//! Who wins? Match-ups, for coming first and for passing at all, and whether rushing is sound.

use super::terms::rules_of;
use crate::games::raptor::exact::rusher_figures;
use crate::report::prelude::*;

const RUSHING: &str = "Rolling from the first turn, without exploring, is valid play";
const RUSHER: &str = "rusher";
const RUSHER_WINS: Headline = Headline::new("win_rate.rusher", "that player's share of wins", "");
/// A way of playing that wins less than this much of a fair share is not a real option.
const HOPELESS: f64 = 0.5;

pub(super) fn section(context: &Context<'_>, notes: &mut Notes) -> Result<Section> {
    let question = "Who wins?";
    let standings = matchups::standings(context, &["win_rate", "pass_rate"], 16_000)?;
    let (first, passing) = (&standings[0], &standings[1]);
    let measure = Axis::rate("games in which the newcomer passes");
    let passes = matchups::chart(passing, "matchups_pass", "Who passes at all, and against whom?", measure);
    if !context.has_rivals() {
        notes.claims.push(Claim::untested(RUSHING, "There is only one player, so there is no race to come first in."));
        let heading = format!("Alone, {} most often.", leaders(passing, "passes"));
        return Ok(Section::answer(question, heading, vec![passes]));
    }
    rushing(context, first, notes)?;
    let text = format!(
        "Everyone who passes has won, but the first to pass ranks highest, so both are shown. {} A fair share of first \
         places is {}, less the games that nobody wins. {}",
        matchups::HOW_TO_READ,
        round_percent(context.fair_share),
        matchups::unbeaten(first)
    );
    let measure = Axis::rate("games in which the newcomer is first");
    let firsts = matchups::chart(first, "matchups_first", "Who comes first, and against whom?", measure);
    let (winners, passers) = (leaders(first, "comes first"), leaders(passing, "passes"));
    let heading = format!("Over all tables, {winners} most often, and {passers} most often.");
    Ok(Section::answer(question, heading, vec![Block::Text(text), firsts, passes]))
}

/// `` `expert` passes ``, with the runner-up if it is as good within noise.
fn leaders(standings: &Standings, verb: &str) -> String {
    match &standings.newcomers[..] {
        [best, next, ..] if !standings.measure.is_clearly_better(&best.overall, &next.overall, 1) => {
            format!("`{}` or `{}` {verb}", best.name, next.name)
        }
        all => format!("`{}` {verb}", all[0].name),
    }
}

fn rushing(context: &Context<'_>, first: &Standings, notes: &mut Notes) -> Result<()> {
    let (casual, _) = context.definition.casual;
    let kind = context.runner.run("casual players", context.casual.table.match_up(RUSHER, casual)?, 100_000)?;
    let (wins, least) = (kind.get(RUSHER_WINS.metric), HOPELESS * context.fair_share);
    let against_experts = percent(matchups::result(first, RUSHER, EXPERT));
    for check in [
        Check::new("rushing", RUSHER_WINS, Threshold::Above(1.2 * context.fair_share), "Exploring does not pay"),
        Check::new("exploring", RUSHER_WINS, Threshold::Below(least), "Exploring is forced on players"),
    ] {
        let figures =
            format!("a player who only rolls comes first in {} of games against casual players", percent(wins));
        let others = vec![format!("Against experts, in {against_experts}.")];
        notes.answers.extend(context.answer(check, &kind, figures).map(|answer| Answer { others, ..answer }));
    }

    let ruling = match wins {
        Estimate { low, .. } if low > least => Ruling::Holds,
        Estimate { high, .. } if high < least => Ruling::Fails,
        _ => Ruling::Unclear,
    };
    let exact = rusher_figures(&rules_of(&kind.table)?).get("pass_rate");
    let evidence = format!(
        "Such a player passes in exactly {} of games. It comes first in {} against casual players, who each do so in \
         {}, and in {against_experts} against experts.",
        percent(exact),
        percent(wins),
        percent(kind.get(&format!("win_rate.{casual}"))),
    );
    notes.claims.push(Claim { says: RUSHING, ruling, evidence });
    Ok(())
}
