//! The questions that are asked of irps, and their bars.

use super::draw;
use super::terms::{CHARACTER_GAP, COMEBACKS};
use crate::games::irps::row::COUNTS;
use crate::model::ROUNDS;
use crate::report::prelude::*;

/// A game of more rounds than this is long.
const LONG: f64 = 40.0;
/// The least gap between characters that players would notice, as a share of a fair share. That for seats is smaller,
/// since a player meets the same seat far more often than the same character.
const NOTICEABLE_GAP: f64 = 0.2;

pub(super) const ALL: &[Check] = &[
    SEATS,
    Check {
        topic: "characters",
        asks: "Does one kind of character win more than another?",
        fault: "The draw is not fair",
        area: Area::SetUp,
        headline: CHARACTER_GAP,
        measure: |_, kind, metric| {
            // Even with seats rotated, a fixed character stays with its strategy.
            let words = draw::best_and_worst(kind).filter(|_| kind.has_rivals() && !is_mixed(&kind.table));
            Ok(words.map(|words| Measured::of(kind, metric, Threshold::Gap(NOTICEABLE_GAP * kind.fair_share()), words)))
        },
        picture: Some(draw::characters_chart),
        ..SEATS
    },
    Check { picture: Some(draw::causes_chart), ..set_up::FAVOURITE },
    Check { measure: |_, kind, _| long_game(kind, LONG), picture: Some(lengths), ..LONG_GAME },
    Check { measure: |_, kind, _| long_tail(kind, LONG), ..LONG_TAIL },
    Check {
        topic: "stalls",
        asks: "Do some games stall in duels?",
        fault: "Some games stall",
        headline: Headline::new("stall_rate", "the share of games that stall", ""),
        measure: |_, kind, metric| Ok(kind.has_rivals().then(|| stalls(kind, metric))),
        ..LONG_GAME
    },
    Check {
        topic: "runaway",
        asks: "Is the game over once someone reaches an ace?",
        fault: "The ace is no contest",
        area: Area::Danger,
        headline: COMEBACKS,
        measure: |_, kind, _| Ok(comebacks(kind, Threshold::Below(0.1))),
        picture: None,
        ..SEATS
    },
    Check {
        topic: "finale",
        asks: "Does the first to reach an ace usually lose?",
        fault: "The race to the aces counts for little",
        area: Area::Danger,
        headline: COMEBACKS,
        measure: |_, kind, _| Ok(comebacks(kind, Threshold::Above(0.5))),
        picture: None,
        ..SEATS
    },
    Check {
        topic: "duels",
        asks: "Is there more than a duel a round?",
        fault: "Duels take over the game",
        area: Area::Danger,
        headline: Headline::new("duels_per_round", "the fighting in a round", " duels"),
        measure: |_, kind, metric| {
            let words = format!(
                "a game has {} in {}",
                counting(number(kind.get("duels")), " duels"),
                rounds(kind.get("rounds"))
            );
            Ok(kind.has_rivals().then(|| Measured::of(kind, metric, Threshold::Above(1.0), words)))
        },
        ..LONG_GAME
    },
    Check {
        topic: "skill",
        asks: "Does a player who makes no choices keep up with strong ones?",
        fault: "Choices hardly matter",
        area: Area::Skill,
        headline: Headline::new("win_rate.straight", "the share of wins without making a choice", ""),
        measure: keeps_up,
        picture: None,
        ..SEATS
    },
];

pub(super) fn metrics(_: &Scenario, row_schema: &RowSchema) -> Vec<Metric> {
    let most = most_duels(row_schema.seats.len());
    let stalls = Signal::capped(COUNTS, most + 1) - Signal::capped(COUNTS, most);
    let fighting = Ratio::new(Signal::column(COUNTS), Signal::column(ROUNDS));
    [("stall_rate", Statistic::Rate(Ratio::per_game(stalls))), ("duels_per_round", Statistic::Mean(fighting))]
        .map(|(name, statistic)| Metric::detail(name, name.into(), statistic))
        .into()
}

/// A game with more has stalled: 40 for four players, which is four times the usual, and in proportion to the pairs.
fn most_duels(players: usize) -> u32 {
    (players * (players - 1) * 10 / 3).max(20) as u32
}

fn stalls(kind: &PlayerKind, metric: &str) -> Measured {
    let (most, bar) = (most_duels(kind.players()), 0.005);
    let mut words = format!("{} of games have over {most} duels", percent(kind.get(metric)));
    if kind.table.value("duel.on_aces") == true && kind.get(metric).value > bar {
        words += ", as players knock each other off an ace and lose their retry dice";
    }
    let command = CommandLine::share_of(&kind.table.with_games(kind.games()), &format!("duels > {most}"));
    Measured { command: Some(command.to_string()), ..Measured::of(kind, metric, Threshold::Above(bar), words) }
}

fn comebacks(kind: &PlayerKind, threshold: Threshold) -> Option<Measured> {
    let words = format!("the first to reach an ace is overtaken in {} of games", COMEBACKS.of(kind));
    kind.has_rivals().then(|| Measured::of(kind, COMEBACKS.metric, threshold, words))
}

fn keeps_up(runner: &ReportRunner, kind: &PlayerKind, metric: &str) -> Result<Option<Measured>> {
    // With partners, the strong players would carry the newcomer.
    if kind.role != Role::Strong || !kind.has_rivals() || kind.fair_share() * kind.players() as f64 > 1.5 {
        return Ok(None);
    }
    let table = runner.match_up("straight", kind)?;
    let words = format!("one who makes no choices wins {} of games", percent(table.get(metric)));
    Ok(Some(Measured::of(&table, metric, Threshold::Above(0.8 * kind.fair_share()), words)))
}

pub(super) fn lengths(_: &ReportRunner, kinds: &[&PlayerKind]) -> Result<Chart> {
    Ok(length_chart(&kinds[0].outcome.sample(), Some(kinds[0].role.tone())))
}
