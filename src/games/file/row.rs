//! The row that a game of a game file leaves, and the metrics and tables that follow from it.

use super::fields::{Field, Holds, Labels};
use super::outline::Outline;
use crate::games::prelude::*;
use crate::stats::{Wide, highest_and_lowest};

/// The first column of the first seat, after the three columns of every game.
const FIRST_SEAT_COLUMN: usize = 3;

/// A field of one player, as compiled code last reported it.
#[derive(Clone, Copy)]
pub(super) enum FieldValue {
    /// A whole number, a truth, or the number of a word or a member.
    Whole(i64),
    Float(f64),
    None,
}

/// How a game ended.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub rounds: u32,
    /// A bit for each seat that won.
    pub winners: u8,
    pub is_unfinished: bool,
}

/// The fields that rows hold. A seat's columns are `won`, and then these in order.
pub(super) struct RowLayout {
    /// Each one's index among the player's fields, and how it is stored if it takes two columns.
    facts: Vec<(usize, Option<Wide>)>,
    fields_per_seat: usize,
}

impl RowLayout {
    pub fn new(outline: &Outline) -> Self {
        let mut facts = Vec::new();
        for (index, field) in outline.facts() {
            facts.push(match field.holds {
                Holds::Number(wide) => (index, Some(wide)),
                _ => (index, None),
            });
        }
        Self {
            facts,
            fields_per_seat: outline.fields.len(),
        }
    }

    /// `values` has every field of each of the `seats` in turn. If a fact is `None`, it fails with
    /// the index of that field.
    pub fn write(
        &self,
        ending: Ending,
        values: &[FieldValue],
        seats: usize,
        rows: &mut Rows,
        row: usize,
    ) -> Result<(), usize> {
        write_ending(
            rows,
            row,
            ending.rounds,
            ending.winners,
            ending.is_unfinished,
        );
        let mut column = FIRST_SEAT_COLUMN;
        for seat in 0..seats {
            rows.set(column, row, u32::from(ending.winners >> seat & 1));
            column += 1;
            for &(field, wide) in &self.facts {
                match (values[seat * self.fields_per_seat + field], wide) {
                    (FieldValue::None, _) => return Err(field),
                    (FieldValue::Whole(whole), None) => rows.set(column, row, whole as u32),
                    (FieldValue::Whole(whole), _) => {
                        rows.set_wide(column, row, whole.cast_unsigned())
                    }
                    (FieldValue::Float(float), _) => rows.set_wide(column, row, float.to_bits()),
                }
                column += if wide.is_some() { 2 } else { 1 };
            }
        }
        Ok(())
    }
}

/// The descriptions of the metrics that [`row_schema`] adds to those of every game.
pub(super) fn metric_kinds(outline: &Outline) -> Vec<MetricKind> {
    let mut kinds = Vec::new();
    if outline.can_share_wins || outline.declared.player_counts.contains(&1) {
        let meaning =
            "games won, per player; measured where wins can be shared, or one plays alone";
        kinds.push(MetricKind::new("win_rate", meaning));
    }
    for (_, field) in outline.facts() {
        let name = &field.name;
        match field.holds {
            Holds::Number(_) | Holds::Truth => kinds.extend([
                MetricKind::new(name, &field.meaning),
                MetricKind::new(&format!("{name}.seatN"), &format!("`{name}` in that seat")),
                MetricKind::new(
                    &format!("{name}.STRATEGY"),
                    &format!("`{name}` of that strategy's players"),
                ),
            ]),
            Holds::Member(_) => kinds.extend([
                MetricKind::new(
                    &format!("win_rate.{name}.MEMBER"),
                    &format!("games won, per player who ends with that `{name}`"),
                ),
                MetricKind::new(
                    &field.gap_name(),
                    &format!("the best `{name}`'s win rate less the worst's"),
                )
                .lower_is_better(),
            ]),
            Holds::Word(_) | Holds::Other => {}
        }
    }
    kinds
}

pub(super) fn row_schema(outline: &Outline, seating: Seating) -> RowSchema {
    let mut per_seat = vec![RowColumn::number("won")];
    for (_, Field { name, holds, .. }) in outline.facts() {
        match holds {
            Holds::Number(wide) => per_seat.extend(RowColumn::wide_pair(name, *wide)),
            Holds::Word(labels) | Holds::Member(labels) => {
                per_seat.push(RowColumn::words(name, &labels.words))
            }
            Holds::Truth | Holds::Other => per_seat.push(RowColumn::number(name)),
        }
    }
    let won = |seat: usize| Signal::column(FIRST_SEAT_COLUMN + seat * per_seat.len());
    let seats = seating.seats.len();
    let mut row_schema = RowSchema::new(seating, &[], &per_seat, won);
    // Among rivals of whom one wins, this would only be one in so many.
    if outline.can_share_wins || seats == 1 {
        row_schema.add(
            "win_rate",
            Statistic::Rate(Ratio::per_player(0..seats, won)),
        );
    }
    for (_, field) in outline.facts() {
        match &field.holds {
            Holds::Number(_) => row_schema.add_score(&field.name),
            Holds::Truth => add_rate(&mut row_schema, &field.name),
            Holds::Member(labels) => add_win_rates(&mut row_schema, field, labels),
            Holds::Word(_) | Holds::Other => {}
        }
    }
    row_schema
}

fn add_rate(row_schema: &mut RowSchema, name: &str) {
    let columns = row_schema.seat_columns(name);
    let is_true = |seat: usize| Signal::column(columns[seat]);
    row_schema.add(
        name,
        Statistic::Rate(Ratio::per_player(0..columns.len(), is_true)),
    );
    row_schema.add_family(name, name, is_true);
}

/// Adds the win rate of each member of an enum, the share of players with it, and the gap.
fn add_win_rates(row_schema: &mut RowSchema, field: &Field, labels: &Labels) {
    let name = &field.name;
    let columns = row_schema.seat_columns(name);
    let won = row_schema.seat_columns("won");
    let mut rates = Vec::new();
    for (number, member) in (0..).zip(labels.real_words()) {
        let has_member = |seat: usize| Signal::column_equals(columns[seat], number);
        let holders = Ratio::per_player(0..columns.len(), has_member);
        let wins = (0..columns.len()).map(|seat| has_member(seat) * Signal::column(won[seat]));
        let rate = Ratio::new(wins.sum(), holders.count.clone());
        row_schema.add_as(
            &format!("win_rate.{name}.MEMBER"),
            format!("win_rate.{name}.{member}"),
            Statistic::Rate(rate.clone()),
        );
        row_schema.details.push(Metric::undescribed(
            &format!("share.{name}.MEMBER"),
            format!("share.{name}.{member}"),
            Statistic::Rate(holders),
        ));
        rates.push(rate);
    }
    row_schema.add(&field.gap_name(), Statistic::Gap(rates));
}

pub(super) fn facts(outline: &Outline, row_schema: &RowSchema) -> Vec<Fact> {
    let mut facts = row_schema.common_facts();
    for (_, field) in outline.facts() {
        let fact = row_schema.fact(&field.name, &field.meaning);
        facts.push(match field.holds {
            Holds::Truth => fact.into_boolean(),
            _ => fact,
        });
    }
    facts
}

/// One member of an enum that some players ended with.
struct SeenMember<'a> {
    word: &'a str,
    wins: Estimate,
    share: Estimate,
}

/// Each field that is an enum, with its members that occurred.
fn enum_fields<'a>(
    outline: &'a Outline,
    estimates: &dyn Estimates,
) -> Vec<(&'a Field, Vec<SeenMember<'a>>)> {
    let mut fields = Vec::new();
    for (_, field) in outline.facts() {
        let Holds::Member(labels) = &field.holds else {
            continue;
        };
        let mut seen = Vec::new();
        for word in labels.real_words() {
            let [wins, share] = ["win_rate", "share"]
                .map(|family| estimates.get(&format!("{family}.{}.{word}", field.name)));
            if share.value > 0.0 {
                seen.push(SeenMember { word, wins, share });
            }
        }
        if !seen.is_empty() {
            fields.push((field, seen));
        }
    }
    fields
}

pub(super) fn sections(
    outline: &Outline,
    row_schema: &RowSchema,
    estimates: &dyn Estimates,
) -> Vec<Section> {
    let mut sections = Vec::from_iter(scores_section(row_schema, estimates));
    for (field, seen) in enum_fields(outline, estimates) {
        let name = &field.name;
        let columns = vec![
            Column::plain("member", name),
            Column::rate("win_rate", "wins"),
            Column::rate("share", "share of players"),
        ];
        let mut table = Table::new(format!("field_{name}"), "", columns);
        for member in &seen {
            table.rows.push(vec![
                member.word.into(),
                member.wins.into(),
                member.share.into(),
            ]);
        }
        let wins = Series::new("wins", seen.iter().map(|member| member.wins));
        let chart = Chart::new(
            format!("wins_by_field_{name}"),
            format!("Which {name} wins?"),
            Axis::plain(name),
            Axis::rate("games won"),
            Plot::bars(seen.iter().map(|member| member.word), vec![wins]),
        );
        // Wins may be shared or missing, so an even rate is the players' own mean.
        let players = row_schema.seats.len();
        let by_seat =
            (1..=players).map(|seat| estimates.get(&format!("win_rate.seat{seat}")).value);
        let chart = chart.marked(Mark::fair(by_seat.sum::<f64>() / players as f64));
        sections.push(Section::new(
            format!("Wins by {name}"),
            vec![Block::Table(table), Block::Chart(chart)],
        ));
    }
    sections
}

/// The means of the players' numbers by seat, and by strategy if there are several.
fn scores_section(row_schema: &RowSchema, estimates: &dyn Estimates) -> Option<Section> {
    if row_schema.scores.is_empty() {
        return None;
    }
    let seats: Vec<String> = (1..=row_schema.seats.len())
        .map(|seat| format!("seat{seat}"))
        .collect();
    let mut blocks = vec![scores_table("seat", &seats, row_schema, estimates)];
    if row_schema.strategies.len() > 1 {
        blocks.push(scores_table(
            "strategy",
            &row_schema.strategies,
            row_schema,
            estimates,
        ));
    }
    Some(Section::new("At the end", blocks))
}

fn scores_table(
    noun: &str,
    owners: &[String],
    row_schema: &RowSchema,
    estimates: &dyn Estimates,
) -> Block {
    let mut columns = vec![Column::named(noun)];
    for score in &row_schema.scores {
        columns.push(Column::estimate(score, score, Unit::Number));
    }
    let mut table = Table::new(format!("means_by_{noun}"), "", columns);
    for (number, owner) in (1_usize..).zip(owners) {
        let mut cells: Vec<Cell> = vec![if noun == "seat" {
            number.into()
        } else {
            owner.as_str().into()
        }];
        for score in &row_schema.scores {
            cells.push(estimates.get(&format!("{score}.{owner}")).into());
        }
        table.rows.push(cells);
    }
    Block::Table(table)
}

/// How often the players win, if there is only one, or all have won exactly as often, as they do
/// when they win or lose together.
fn common_win_remark(row_schema: &RowSchema, estimates: &dyn Estimates) -> Option<SizedRemark> {
    row_schema.metric("win_rate")?;
    let rate = Unit::Rate.format_value(&estimates.get("win_rate"));
    let wins_of = |seat: usize| estimates.get(&format!("win_rate.seat{seat}")).value;
    let text = match row_schema.seats.len() {
        1 => format!("The player wins {rate} of games."),
        seats if (2..=seats).all(|seat| wins_of(seat) == wins_of(1)) => {
            format!("Every seat wins {rate} of games.")
        }
        _ => return None,
    };
    Some((0.0, ("seats", text)))
}

/// How often all the players win, and a sentence for each enum whose members clearly differ in
/// that.
pub(super) fn remarks(
    outline: &Outline,
    row_schema: &RowSchema,
    estimates: &dyn Estimates,
) -> Vec<SizedRemark> {
    let mut remarks = Vec::from_iter(common_win_remark(row_schema, estimates));
    for (field, seen) in enum_fields(outline, estimates) {
        let extremes = highest_and_lowest(seen.iter().map(|member| (member.word, member.wins)));
        if let Some([(best, most), (worst, least)]) = extremes
            && estimates.get(&field.gap_name()).low > 0.0
        {
            let [most, least] = [most, least].map(|rate| Unit::Rate.format_value(&rate));
            let text = format!(
                "A player whose `{}` is `{best}` wins {most} of its games, and one with `{worst}` \
                 wins {least}.",
                field.name
            );
            remarks.push((estimates.get(&field.gap_name()).value, ("characters", text)));
        }
    }
    remarks
}
