//! The findings, tables and charts of one run.

use super::across::by_file;
use super::adapted;
use super::command_line::{CommandLine, ROTATE_FLAG};
use super::parts::{findings, headed, overrides_json, players_note};
use crate::document::{Axis, Block, Cell, Chart, Column, Document, Mark, Plot, Section, Series, Table, Tone};
use crate::engine::Sample;
use crate::experiment::{RuleUse, RunOutcome};
use crate::model::{Estimates, Player, Policy, Remark, TableConfig};
use crate::scenario::Scenario;
use crate::stats::Unit;
use crate::study::effort::Effort;
use crate::text::counted;

const MOST_BARS: usize = 60;

pub(crate) fn run_document(run: &RunOutcome) -> Document {
    let (RunOutcome { scenario, summary, .. }, sample, simulation) = (run, &run.sample(), run.simulation());
    // A name with a dot has a table of its own.
    let overall = Table::of_figures("overview", summary.metrics.iter().filter(|figure| !figure.name.contains('.')));
    let mut sections =
        vec![Section::new("Overview", vec![Block::Table(overall)]), seats(sample, scenario.rotate), strategies(sample)];
    let (by_file, fields) = by_file(&run.by_file, &scenario.goals, &sample.row_schema().headlines()).unzip();
    sections.splice(1..1, by_file);
    sections.extend(simulation.sections(sample));
    sections.extend([lengths(sample), examples(sample, &run.played)]);
    sections.extend(run.rule_use.iter().map(|rule_use| explain_section(&run.table, rule_use)));

    let remarks =
        [seat_remark(sample, scenario.rotate), strategy_remark(sample, scenario.rotate)].into_iter().flatten();
    let remarks = remarks.chain(simulation.remarks(sample)).chain(length_remark(sample));
    let effort = scenario.games.map_or(run.effort, Effort::Games);
    let findings = findings(remarks, CommandLine::run_with(scenario, &[], effort));
    let mut document =
        Document { findings, sections, fields: fields.unwrap_or_default(), ..headed("run", &run.played, summary) };
    if let Some(adapt) = &scenario.adapt {
        let section = adapted::section(adapt, "table", &[("value".into(), run.adapted.as_ref())]);
        let note = players_note(Some(adapt));
        document.sections.insert(1, section);
        document.subtitle += &format!("; {note}");
        document.fields["strategies"] = note.into();
        document.fields["adapted"] = overrides_json(run.adapted.iter().flat_map(|adapted| &adapted.changes));
    }
    document
}

fn seat_remark(sample: &Sample<'_>, is_rotated: bool) -> Option<Remark> {
    let row_schema = sample.row_schema();
    let rate = |seat: usize| sample.get(&format!("win_rate.seat{seat}"));
    let by_rate = |a: &usize, b: &usize| rate(*a).value.total_cmp(&rate(*b).value);
    let seats = 1..=row_schema.seats.len();
    let (best, worst) = (seats.clone().rev().max_by(by_rate)?, seats.min_by(by_rate)?);
    let [most, least] = [best, worst].map(|seat| Unit::Rate.value(&rate(seat)));
    let text = format!("Seat {best} wins {most} of games and seat {worst} wins {least}.");
    // With mixed strategies in fixed seats, a gap says nothing about the seats themselves.
    (sample.get("seat_gap").low > 0.0 && (is_rotated || row_schema.strategies.len() == 1)).then_some(("seats", text))
}

fn strategy_remark(sample: &Sample<'_>, is_rotated: bool) -> Option<Remark> {
    let rate = |name: &String| sample.get(&format!("win_rate.{name}"));
    let mut ranked = sample.row_schema().strategies.clone();
    ranked.sort_by(|a, b| rate(b).value.total_cmp(&rate(a).value));
    let (best, worst) = (ranked.first()?, ranked.last()?);
    let caveat =
        if is_rotated { String::new() } else { format!(", in these seats (`{ROTATE_FLAG}` evens out the seats)") };
    let [most, least] = [best, worst].map(|name| Unit::Rate.value(&rate(name)));
    let text = format!("`{best}` wins {most} of its games and `{worst}` wins {least}{caveat}.");
    (rate(best).low > rate(worst).high).then_some(("strategies", text))
}

fn length_remark(sample: &Sample<'_>) -> Option<Remark> {
    let [short, long] = ["rounds.p10", "rounds.p90"].map(|name| Unit::Whole.value(&sample.get(name)));
    let mean = Unit::Number.value(&sample.get("rounds"));
    let rounds = if mean == "1" { "round" } else { "rounds" };
    let text = format!("A game lasts {mean} {rounds} on average; eight in ten last from {short} to {long}.");
    (sample.games() >= 10).then_some(("length", text))
}

/// A seat or a strategy: the end of its metrics' names, its label in charts, and the start of its row.
type Member = (String, String, Vec<Cell>);

/// A table with a row for each of `members` and a column for each family, and a chart for each family that occurs.
fn by_family(sample: &Sample<'_>, [one, many]: [&str; 2], own_columns: [&str; 2], members: &[Member]) -> Vec<Block> {
    let (families, seats) = (&sample.row_schema().families, sample.row_schema().seats.len());
    let rate = |family: &str, suffix: &str| sample.get(&format!("{family}.{suffix}"));
    let mut columns = own_columns.map(Column::named).to_vec();
    columns.extend(families.iter().map(|(family, heading)| Column::rate(family, heading)));
    let row = |(suffix, _, cells): &Member| {
        cells.iter().cloned().chain(families.iter().map(|(family, _)| rate(family, suffix).into())).collect()
    };
    let chart = |(family, heading): &(String, String)| {
        let series = Series::new(heading, members.iter().map(|(suffix, ..)| rate(family, suffix)));
        let plot = Plot::bars(members.iter().map(|(_, label, _)| label), vec![series]);
        let verb = if heading.ends_with('s') { heading.to_owned() } else { format!("is {heading}") };
        let (x, y) = (Axis::plain(one), Axis::rate("share of games"));
        let chart = Chart::new(format!("{family}_by_{one}"), format!("Which {one} {verb}?"), x, y, plot);
        let mean = (1..=seats).map(|seat| rate(family, &format!("seat{seat}")).value).sum::<f64>() / seats as f64;
        (mean > 0.0).then(|| Block::Chart(chart.marked(Mark::fair(mean))))
    };
    let table = Table::new(many, "", columns).with_rows(members.iter().map(row));
    [Block::Table(table)].into_iter().chain(families.iter().filter_map(chart)).collect()
}

fn seats(sample: &Sample<'_>, is_rotated: bool) -> Section {
    let row_schema = sample.row_schema();
    let member = |(seat, name): (usize, &String)| {
        let name = if is_rotated && row_schema.strategies.len() > 1 { "each in turn" } else { name };
        (format!("seat{seat}"), seat.to_string(), vec![seat.into(), name.into()])
    };
    let members: Vec<Member> = (1..).zip(&row_schema.seats).map(member).collect();
    let mut blocks = by_family(sample, ["seat", "seats"], ["seat", "strategy"], &members);

    let count = row_schema.seats.len();
    let columns = vec![Column::named("seat"), Column::named("place"), Column::rate("rate", "games")];
    let places = (1..=count).flat_map(|seat| (1..=count).map(move |place| (seat, place)));
    let rows = places
        .map(|(seat, place)| vec![seat.into(), place.into(), sample.get(&format!("place{place}.seat{seat}")).into()]);
    blocks.push(Block::Data(Table::new("places", "", columns).with_rows(rows)));
    Section::new("Seats", blocks)
}

fn strategies(sample: &Sample<'_>) -> Section {
    let seats = |name: &str| sample.row_schema().seats_of(name).count();
    let member = |name: &String| (name.clone(), name.clone(), vec![name.as_str().into(), seats(name).into()]);
    let members: Vec<Member> = sample.row_schema().strategies.iter().map(member).collect();
    Section::new("Strategies", by_family(sample, ["strategy", "strategies"], ["strategy", "seats"], &members))
}

fn lengths(sample: &Sample<'_>) -> Section {
    let row = |percent| vec![format!("{percent}%").into(), sample.get(&format!("rounds.p{percent}")).into()];
    let rounds = Column::estimate("rounds", "is over by round", Unit::Whole);
    let percentiles = Table::new("percentiles", "", vec![Column::plain("share", "this share of games"), rounds]);
    let percentiles = percentiles.with_rows([10, 50, 90, 99].map(row));

    let columns = vec![Column::named("rounds"), Column::named("games"), Column::rate("share", "share")];
    let seen = sample.lengths().iter().enumerate().filter(|(_, games)| **games > 0);
    let rows = seen.map(|(rounds, &games)| vec![rounds.into(), games.into(), sample.share(rounds..rounds + 1).into()]);
    let table = Table::new("lengths", "", columns).with_rows(rows);
    Section::new(
        "Length",
        vec![Block::Table(percentiles), Block::Data(table), Block::Chart(length_chart(sample, None))],
    )
}

/// The histogram of lengths, without the longest game in a thousand.
pub(crate) fn length_chart(sample: &Sample<'_>, tone: Option<Tone>) -> Chart {
    let counts = sample.lengths();
    let mut longer = sample.games();
    let last = counts.iter().position(|games| {
        longer -= games;
        longer <= sample.games() / 1000
    });
    let (first, end) = (counts.iter().position(|&games| games > 0).unwrap_or(0), last.map_or(0, |last| last + 1));
    let width = (end - first).div_ceil(MOST_BARS).max(1);
    let values = (first..end).step_by(width).map(|shortest| sample.share(shortest..shortest + width)).collect();
    let plot = Plot::Histogram { first: first as u32, width: width as u32, values, tone };
    Chart::new("length", "How long does a game last?", Axis::plain("rounds"), Axis::rate("share of games"), plot)
        .marked(Mark::At { label: "average".into(), x: sample.get("rounds").value })
}

fn examples(sample: &Sample<'_>, scenario: &Scenario) -> Section {
    let command =
        sample.examples().first().map(|&(_, game)| Block::Command(CommandLine::replay(scenario, game).to_string()));
    Section::new("Games to replay", [Block::Table(examples_table(sample))].into_iter().chain(command).collect())
}

pub(crate) fn examples_table(sample: &Sample<'_>) -> Table {
    Table::new("examples", "", vec![Column::named("example"), Column::named("game")])
        .with_rows(sample.examples().into_iter().map(|(name, game)| vec![name.into(), game.into()]))
}

/// How often each rule of each strategy decided.
fn explain_section(table: &TableConfig, RuleUse { games, counts }: &RuleUse) -> Section {
    let mut columns = ["strategy", "decision", "rule"].map(Column::named).to_vec();
    columns.extend([Column::plain("count", "decided"), Column::exact("share", "share", Unit::Rate)]);
    let title = format!("In the first {}, wherever there was a choice", counted(*games, "game"));
    let (mut rules, mut idle) = (Table::new("explain", title, columns), Vec::new());
    for name in table.strategy_names() {
        let player = table.players.iter().find(|player| player.name == name);
        let Some(Player { policy: Policy::Script { script, .. }, .. }) = player else { continue };
        let decisions = table.game.schema().vocabulary.decisions.iter().zip(&script.programs);
        for ((kind, program), decided) in decisions.zip(&counts[name]) {
            let total: u64 = decided.iter().sum();
            let texts =
                program.rules.iter().map(|rule| rule.text.clone()).chain([format!("(default: {})", kind.default)]);
            for (rule, (text, &count)) in texts.zip(decided).enumerate() {
                let is_default = rule == program.rules.len();
                // The `no` that follows a condition is not a rule that the user wrote.
                if count == 0 && !is_default && !(kind.is_yes_no() && rule > 0) {
                    let note = format!("In `{name}`, this rule for `{}` never decided: `{text}`", kind.name);
                    idle.push(Block::Text(note));
                }
                if count > 0 || !is_default {
                    let share = count as f64 / total as f64;
                    rules.rows.push(vec![
                        name.into(),
                        kind.name.as_str().into(),
                        text.into(),
                        count.into(),
                        share.into(),
                    ]);
                }
            }
        }
    }
    Section::new("Which rules decided", [Block::Table(rules)].into_iter().chain(idle).collect())
}
