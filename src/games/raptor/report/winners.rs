//! Who wins? Match-ups, for coming first and for passing at all, and whether rushing is sound.

use super::terms::{RUSHER, lone_rusher, without_own_luck};
use crate::report::prelude::*;

const RUSHING: &str = "Rolling from the first turn, without exploring, is valid play";

pub(super) fn section(context: &Context<'_>, question: &str, notes: &mut Notes) -> Result<Section> {
    for strategy in matchups::strategies(context)? {
        let kind = context.runner.sketch(&context.casual, context.table_of(&strategy)?)?;
        if let Some(why) = (PlayerKind { name: "the slowest players", ..kind }).lacks(Needs::Endings) {
            return Ok(Section::answer(question, unjudged(&why), vec![]));
        }
    }
    let mut standings = matchups::standings(context, &["win_rate", "pass_rate"])?;
    let (passing, first) = (&mut standings.remove(1), &mut standings[0]);
    for rivals in first.tables.clone() {
        let simulated = [&*passing, &*first].map(|standings| matchups::result(standings, RUSHER, &rivals));
        let [passes, wins] = without_own_luck(context.runner, &context.casual.table, simulated)?;
        matchups::set_result(passing, RUSHER, &rivals, passes);
        matchups::set_result(first, RUSHER, &rivals, wins);
    }
    let measure = Axis::rate("games in which the newcomer passes");
    let passes = matchups::chart(passing, "matchups_pass", "Who passes at all, and against whom?", measure);
    if !context.has_rivals() {
        notes.claims.push(Claim::untested(RUSHING, "There is only one player, so there is no race to come first in."));
        let heading = format!("Alone, {} most often.", leaders(passing, "passes"));
        return Ok(Section::answer(question, heading, vec![passes]));
    }
    notes.claims.push(rushing(context)?);
    let text = format!(
        "Everyone who passes has won, but the first to pass ranks highest, so both are shown. {} A fair share of first \
         places is {}, less the games that nobody wins. {}",
        matchups::HOW_TO_READ,
        round_percent(context.fair_share()),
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

fn rushing(context: &Context<'_>) -> Result<Claim> {
    let ruling = match context.answers_to("exploring").map(|answer| &answer.status).max() {
        Some(Status::Clear) => Ruling::Holds,
        Some(Status::Fault) => Ruling::Fails,
        Some(Status::Unjudged(why)) => return Ok(Claim::untested(RUSHING, unjudged(why))),
        _ => Ruling::Unclear,
    };
    let (casual, [passes, wins]) = lone_rusher(context.runner, &context.casual)?;
    let (_, [_, against_strong]) = lone_rusher(context.runner, &context.strong)?;
    let evidence = format!(
        "Against casual players, such a player passes in {} of games and comes first in {}; they each come first in {}. \
         Against strong players it comes first in {}.",
        percent(passes),
        percent(wins),
        percent(casual.get(&format!("win_rate.{}", context.definition.casual.0))),
        percent(against_strong),
    );
    Ok(Claim { says: RUSHING, ruling, evidence })
}
