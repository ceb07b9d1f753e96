//! Judges each enum of the player, such as a faction, and the luck of the whole set-up.

use super::checks::has_visible_set_up;
use crate::engine::Runner;
use crate::report::common::best_and_worst;
use crate::report::prelude::*;
use crate::text::intern;

/// It is a fault if the best and the worst faction's win rates differ by more than this fraction of
/// a fair share of wins. The bar for seats is lower, since a player meets each more often.
const NOTICEABLE_FACTION_GAP: f64 = 0.2;
/// The same where all win or lose together, as a difference in how often they win.
const NOTICEABLE_GAP_WITHOUT_RIVALS: f64 = 0.1;
/// So many deals, each played so many times, tell whether the set-up decides an enum.
const DEALS_AND_REPEATS: [u64; 2] = [64, 4];

/// The chapter on the set-up.
pub(super) struct SetUp(Option<favourite::FavouriteWinRates>);

/// The names of the player's enums.
fn enum_fields(row_schema: &RowSchema) -> Vec<&str> {
    let names = row_schema
        .metrics
        .iter()
        .filter_map(|metric| metric.name.strip_suffix("_gap"));
    names
        .filter(|&field| !row_schema.seat_columns(field).is_empty())
        .collect()
}

/// A check for each enum that the set-up decides. One that play decides, such as a player's fate,
/// goes with winning in the fairest of games.
pub(super) fn checks(
    rules: &Scenario,
    row_schema: &RowSchema,
    runner: &Runner,
) -> Result<Vec<Check>> {
    let mut checks = Vec::new();
    for field in enum_fields(row_schema) {
        let columns = row_schema.seat_columns(field);
        let by_deal = runner.repeat_deals(
            rules,
            DEALS_AND_REPEATS,
            |seen: &mut Vec<Vec<u32>>, _, rows, row| {
                seen.push(
                    columns
                        .iter()
                        .map(|&column| rows.get(column, row))
                        .collect(),
                );
            },
        )?;
        if by_deal
            .iter()
            .all(|seen| seen.iter().all(|members| *members == seen[0]))
        {
            checks.push(check_of(field));
        }
    }
    Ok(checks)
}

fn check_of(field: &str) -> Check {
    let metric = intern(&format!("{field}_gap"));
    Check {
        topic: metric,
        title: intern(&format!("Fair {field}")),
        question: intern(&format!("Does one `{field}` win more than another?")),
        fault: intern(&format!("One `{field}` beats another")),
        area: BalanceArea::SetUp,
        quantity: NamedQuantity::gap(metric, intern(&format!("gap by {field}"))),
        bar: |played| {
            let among_rivals = played.fair_share_times(NOTICEABLE_FACTION_GAP);
            let bar = among_rivals.unwrap_or(NOTICEABLE_GAP_WITHOUT_RIVALS);
            (!has_mixed_strategies(&played.table)).then_some(bar)
        },
        words: |played, gap| {
            let rates = win_rates(played, gap.metric.trim_end_matches("_gap"));
            best_and_worst(
                rates
                    .into_iter()
                    .map(|(member, rate)| (format!("`{member}`"), rate)),
            )
        },
        needs: RequiredEndings::Endings,
        ..SEAT_FAIRNESS_CHECK
    }
}

/// Each member of the enum `field` that some player had, with its win rate.
fn win_rates(played: &PlayedTable, field: &str) -> Vec<(String, Estimate)> {
    let prefix = format!("win_rate.{field}.");
    let mut rates = Vec::new();
    for Metric { name, .. } in &played.sample().row_schema().metrics {
        if let Some(member) = name.strip_prefix(&prefix) {
            rates.push((member.to_owned(), played.get(name)));
        }
    }
    rates.retain(|(_, rate)| rate.value.is_finite());
    rates
}

impl Chapter for SetUp {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let is_asked = has_visible_set_up(&survey.casual) && survey.has_rivals();
        let favourites = is_asked.then(|| favourite::FavouriteWinRates::measure(lab, survey));
        favourites.transpose().map(Self)
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        let mut headings = Vec::new();
        let mut factions = Vec::new();
        for field in enum_fields(survey.casual.sample().row_schema()) {
            let topic = intern(&format!("{field}_gap"));
            let heading = survey.heading(
                topic,
                &format!("The `{field}` matters"),
                &format!("The `{field}` is fair"),
            );
            draft.topic_chart(topic, chart(survey, field, topic));
            if heading.is_none() {
                draft.text(format!(
                    "Play decides a player's `{field}`, and not the set-up. So its chart shows what \
                     goes with winning, and is not judged."
                ));
                continue;
            }
            draft.notes.extend(strongest_note(&survey.strong, field));
            headings.extend(heading);
            factions.push(field);
        }
        match &self.0 {
            Some(favourites) => {
                let labels =
                    Vec::from_iter(factions.iter().map(|field| format!("the best {field}")));
                favourites.write(draft, &labels, |kind| {
                    factions
                        .iter()
                        .map(|field| best_win_rate(kind, field))
                        .collect()
                });
            }
            None if survey.has_rivals() => draft.text(
                "The luck of the set-up is not judged. The game counts no rounds, or shuffles a \
                 pile, so what is drawn at the start may be all the luck that it has. A `Deck` \
                 draws each card only when it is needed.",
            ),
            None => {}
        }
        headings.extend(survey.heading("set_up", "The set-up decides much", "Play decides most"));
        if headings.is_empty() {
            return "The set-up gives nobody a faction or a head start to judge.".into();
        }
        headings.join(" ")
    }
}

fn best_win_rate(played: &PlayedTable, field: &str) -> Estimate {
    estimate_of_highest(win_rates(played, field).into_iter().map(|(_, rate)| rate))
}

/// Names the member of `field` that wins most among `strong` players, unless none clearly does.
fn strongest_note(strong: &PlayedTable, field: &str) -> Option<String> {
    let [(best, most), (worst, least)] = highest_and_lowest(win_rates(strong, field))?;
    (strong.get(&format!("{field}_gap")).low > 0.0).then(|| {
        format!(
            "Among strong players the strongest `{field}` is `{best}`, which wins {}, and the \
             weakest is `{worst}`, with {}.",
            percent(most),
            percent(least)
        )
    })
}

fn chart(survey: &Survey, field: &str, topic: &str) -> Chart {
    let mut kinds = survey.results_by_role_for_check(topic);
    kinds.retain(|kind| !has_mixed_strategies(&kind.table));
    let members = Vec::from_iter(
        win_rates(&survey.casual, field)
            .into_iter()
            .map(|(name, _)| name),
    );
    let mut series = Vec::new();
    for kind in &kinds {
        let rates = members
            .iter()
            .map(|member| kind.get(&format!("win_rate.{field}.{member}")));
        series.push(kind.series(rates));
    }
    let title = format!("Which {field} wins?");
    let chart = wins_chart(
        &format!("wins_by_{field}"),
        &title,
        field,
        Plot::bars(members, series),
    );
    chart.marked(kinds[0].fair_mark())
}
