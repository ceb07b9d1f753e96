//! Two chapters on the luck of the set-up: the character that a player draws, and the whole deal.

use super::terms::CHARACTER_GAP;
use crate::games::irps::cards::SHAPES;
use crate::games::irps::row::shape_rates;
use crate::report::prelude::*;

pub(super) struct CharacterDraw {
    /// The results of a table of players who never move sideways. It is `None` unless the check on
    /// characters applies to this scenario.
    straight: Option<PlayedTable>,
}

impl Chapter for CharacterDraw {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let mut straight = None;
        if survey
            .answers_of_rules()
            .any(|answer| answer.topic() == "characters")
        {
            let played =
                lab.play_variation(&survey.casual, survey.table_all_playing("straight")?)?;
            straight = Some(played.named("players who never move sideways"));
        }
        Ok(Self { straight })
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        if !survey.has_rivals() {
            return format!(
                "{}, so no character can beat another.",
                survey.why_no_rivals()
            );
        }
        let Some(heading) =
            survey.heading("characters", "The draw is not fair", "The draw is fair")
        else {
            return "Every character has its pips spread alike, so there is nothing to compare."
                .into();
        };
        let mut text = "A character's three pieces may share a colour. Its pips by colour give it \
                        one of five shapes: 6 has all three pieces in one colour, and 3+2+1 has \
                        three colours. Everyone at a table plays alike."
            .to_owned();
        for kind in [&survey.casual, &survey.strong]
            .into_iter()
            .chain(&self.straight)
        {
            if let Some([(best, _), (worst, _)]) = highest_and_lowest(win_rates(kind))
                && kind.get_if_ended(CHARACTER_GAP.metric).low > 0.0
            {
                text += &format!(
                    " Among {}, {} does best and {} worst.",
                    kind.name,
                    shape_label(best),
                    shape_label(worst)
                );
            }
        }
        draft.text(text);
        draft.topic_chart(
            "characters",
            chart(&survey.results_by_role_for_check("characters")),
        );
        draft.table(shape_frequency_table(&survey.casual));
        heading
    }
}

pub(super) struct SetUpLuck(favourite::FavouriteWinRates);

impl Chapter for SetUpLuck {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        favourite::FavouriteWinRates::measure(lab, survey).map(Self)
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        self.0.write(draft, &["the best character"], |kind| {
            vec![estimate_of_highest(win_rates(kind).map(|(_, rate)| rate))]
        });
        let heading = survey.heading("set_up", "The set-up decides much", "Play decides most");
        heading.unwrap_or_else(|| format!("{}, so there is no favourite.", survey.why_no_rivals()))
    }
}

/// Writes a clause on the character shapes (splits of pips among colours) that win most and least
/// often. Returns `None` if fewer than two shapes were drawn.
pub(super) fn best_and_worst(played: &PlayedTable) -> Option<String> {
    let [(best, most), (worst, least)] = highest_and_lowest(win_rates(played))?;
    Some(format!(
        "a character with {} wins {} of its games and one with {} wins {}",
        shape_description(best),
        percent(most),
        shape_description(worst),
        percent(least)
    ))
}

fn win_rate(played: &PlayedTable, shape: &str) -> Estimate {
    played.get(&format!("win_rate.shape.{shape}"))
}

fn win_rates(played: &PlayedTable) -> impl Iterator<Item = (&'static str, Estimate)> {
    SHAPES
        .into_iter()
        .map(|shape| (shape, win_rate(played, shape)))
}

/// Turns the name that a character's shape (its pips by colour) has in a metric, such as `3_2_1`,
/// into its label on the page, `3+2+1`.
fn shape_label(shape: &str) -> String {
    Vec::from_iter(shape.split('_')).join("+")
}

fn shape_description(shape: &str) -> String {
    match shape.split('_').count() {
        1 => "all its pieces in one colour".into(),
        2 => format!("two colours ({})", shape_label(shape)),
        _ => "three different colours".into(),
    }
}

fn chart(kinds: &[&PlayedTable]) -> Chart {
    let drawn: Vec<&str> = SHAPES
        .into_iter()
        .filter(|shape| !win_rate(kinds[0], shape).value.is_nan())
        .collect();
    let mut series = Vec::new();
    for kind in kinds
        .iter()
        .filter(|kind| !has_mixed_strategies(&kind.table))
    {
        series.push(kind.series(drawn.iter().map(|shape| win_rate(kind, shape))));
    }
    let plot = Plot::bars(drawn.into_iter().map(shape_label), series);
    let x = "pips by colour: 6 is one colour, and 3+2+1 is three";
    wins_chart("characters", "Which characters win?", x, plot)
        .marked(Mark::fair(kinds[0].fair_share()))
}

fn shape_frequency_table(played: &PlayedTable) -> Table {
    let columns = vec![
        Column::plain("shape", "pips by colour"),
        Column::rate("win_rate", "games won"),
        Column::rate("share", "how often it is drawn"),
    ];
    let mut table = Table::new("characters", capitalised(played.name), columns);
    for (shape, wins, share) in shape_rates(&played.sample()) {
        table
            .rows
            .push(vec![shape_label(shape).into(), wins.into(), share.into()]);
    }
    table
}
