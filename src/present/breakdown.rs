//! A breakdown: its groups as tables, charts and findings.

use serde_json::json;

use super::command_line::CommandLine;
use super::parts::{findings, headed, such_players};
use crate::document::{Axis, Block, Cell, Chart, Column, Document, HeatMap, Kind, MainTable, Mark, Plot, Section};
use crate::document::{Series, Table};
use crate::experiment::BrokenDown;
use crate::experiment::breakdown::PlayerGroup;
use crate::model::Remark;
use crate::script::Values;
use crate::stats::{Bins, Estimate, FEWEST_DEALS, Figure, is_significant};
use crate::text::counted;

/// More groups than this are a line if they are numbers, and lying bars if they are words.
const MOST_BARS: usize = 12;
const ASSOCIATION: &str = "This is an association, not a cause: `evenodds diff` tests what a change does.";
/// The column that counts each group's players.
const PLAYERS: &str = "players";

/// One of the things that the players are grouped by.
struct Key<'a> {
    text: &'a str,
    /// Its text, with `by_` before it if another column has that name.
    column: String,
    values: &'a Values,
    bins: Option<Bins>,
    /// Each different value, in order.
    seen: Vec<f64>,
}

pub(crate) fn breakdown_document(found: &BrokenDown) -> Document {
    let BrokenDown { asked, summary, groups, bins } = found;
    let keys = asked.by.iter().zip(bins).enumerate().map(|(index, (term, &bins))| {
        let mut seen: Vec<f64> = groups.iter().map(|group| group.keys[index]).collect();
        seen.sort_by(f64::total_cmp);
        seen.dedup_by_key(|value| value.to_bits());
        let is_taken = term.text == PLAYERS || summary.metrics.find(&term.text).is_some();
        let column = if is_taken { format!("by_{}", term.text) } else { term.text.clone() };
        Key { text: &term.text, column, values: &term.values, bins, seen }
    });
    let keys: Vec<Key<'_>> = keys.collect();
    let measures = || summary.metrics.iter().enumerate();
    let mut blocks = vec![Block::Table(overview(found, &keys)), Block::Data(data(found, &keys))];
    if groups.iter().any(|group| group.is_too_small) {
        let text = format!(
            "A group from fewer than {FEWEST_DEALS} deals is too small to judge, and is left out of the findings and charts."
        );
        blocks.push(Block::Text(text));
    }
    if groups.iter().any(PlayerGroup::is_undefined) {
        let text = "A value that divides by zero is undefined. Its group is left out of the findings and charts.";
        blocks.push(Block::Text(text.into()));
    }
    if groups.iter().any(PlayerGroup::is_judged) {
        blocks.extend(measures().map(|measure| Block::Chart(chart(groups, &keys, measure))));
    }
    let remarks = measures().map(|measure| spread(groups, &keys, measure)).chain([("association", ASSOCIATION.into())]);
    let players = counted(groups.iter().map(|group| group.players).sum(), "player");
    let heading = format!("{players}{}", such_players(&asked.options));
    let by: Vec<&str> = keys.iter().map(|key| key.text).collect();
    Document {
        findings: findings(remarks, CommandLine::breakdown(&asked.scenario, &asked.options)),
        sections: vec![Section::new(heading, blocks)],
        fields: json!({"by": by, "where": asked.options.only_where, "at": asked.options.at}),
        main_table: MainTable::Named("groups"),
        ..headed("breakdown", &asked.scenario, summary)
    }
}

impl Key<'_> {
    fn label(&self, value: f64) -> String {
        match (self.values, self.bins.map(|bins| (bins.bounds(value), bins.are_whole))) {
            _ if value.is_nan() => "undefined".into(),
            (Values::Words(words), _) => words[value as usize].clone(),
            (Values::Truths, _) => if value == 0.0 { "no" } else { "yes" }.into(),
            _ if value.is_infinite() => if value > 0.0 { "infinite" } else { "-infinite" }.into(),
            (_, None) if value.abs() >= 1e15 => format!("{value:e}"),
            (_, None) => value.to_string(),
            (_, Some(([start, next], _))) if start.is_infinite() => format!("under {next}"),
            (_, Some(([start, next], _))) if next.is_infinite() => format!("{start} or more"),
            (_, Some(([start, next], true))) if next - start == 1.0 => start.to_string(),
            (_, Some(([start, next], are_whole))) => format!("{start} to {}", next - f64::from(are_whole)),
        }
    }

    /// The values that a chart shows.
    fn defined(&self) -> &[f64] {
        &self.seen[..self.seen.partition_point(|value| !value.is_nan())]
    }

    fn labels(&self) -> Vec<String> {
        self.defined().iter().map(|&value| self.label(value)).collect()
    }

    fn columns(&self) -> Vec<Column> {
        let kind = match self.values {
            Values::Truths => Kind::Bool,
            Values::Numbers if self.bins.is_none() && self.defined().iter().all(|&value| is_whole(value)) => {
                Kind::Integer
            }
            Values::Numbers if self.bins.is_none() => Kind::Number,
            _ => Kind::Text,
        };
        let bounds = self.bins.iter().flat_map(|_| ["from", "below"]);
        let bounds = bounds.map(|end| Column::of_kind(&format!("{}_{end}", self.column), Kind::Number));
        [Column::of_kind(&self.column, kind)].into_iter().chain(bounds).collect()
    }

    fn cells(&self, value: f64) -> Vec<Cell> {
        let number = |value: f64| if is_whole(value) { Cell::Integer(value as i64) } else { Cell::Number(value) };
        match (self.values, self.bins) {
            (_, None) if value.is_nan() => vec![Cell::Empty],
            (_, Some(_)) if !value.is_finite() => vec![self.label(value).into(), Cell::Empty, Cell::Empty],
            (Values::Truths, _) => vec![(value != 0.0).into()],
            (Values::Words(_), _) => vec![self.label(value).into()],
            (_, None) => vec![number(value)],
            (_, Some(bins)) => [self.label(value).into()].into_iter().chain(bins.bounds(value).map(number)).collect(),
        }
    }

    /// Where each value lies on an axis of numbers, if all do. A bin lies at its middle, and an open one next in line.
    fn places(&self) -> Option<Vec<f64>> {
        let place = |&value: &f64| self.bins.map_or(value, |bins| bins.middle(value));
        let places: Vec<f64> = self.defined().iter().map(place).collect();
        (*self.values == Values::Numbers && places.iter().all(|place| place.abs() < 1e15)).then_some(places)
    }
}

fn is_whole(value: f64) -> bool {
    value.fract() == 0.0 && value.abs() < 1e15
}

fn measure_columns(found: &BrokenDown) -> impl Iterator<Item = Column> {
    [Column::of_kind(PLAYERS, Kind::Integer)].into_iter().chain(found.summary.metrics.iter().map(measure_column))
}

fn measure_column(figure: &Figure) -> Column {
    let name = if figure.name == PLAYERS { format!("mean_{PLAYERS}") } else { figure.name.clone() };
    Column::estimate(&name, &name, figure.unit)
}

fn overview(found: &BrokenDown, keys: &[Key<'_>]) -> Table {
    let has_small = found.groups.iter().any(|group| group.is_too_small);
    let columns = keys.iter().map(|key| Column::of_kind(&key.column, Kind::Text)).chain(measure_columns(found));
    let columns = columns.chain(has_small.then(|| Column::of_kind("note", Kind::Text)));
    Table::new("overview", "", columns.collect()).with_rows(found.groups.iter().map(|group| {
        let labels = keys.iter().zip(&group.keys).map(|(key, &value)| key.label(value).into());
        let figures =
            group.estimates.iter().map(|&estimate| if group.is_too_small { Cell::Empty } else { estimate.into() });
        let note = has_small.then(|| if group.is_too_small { "too few to judge".into() } else { Cell::Empty });
        labels.chain([group.players.into()]).chain(figures).chain(note).collect()
    }))
}

fn data(found: &BrokenDown, keys: &[Key<'_>]) -> Table {
    let columns = keys.iter().flat_map(Key::columns).chain(measure_columns(found));
    let columns = columns.chain([Column::of_kind("too_few", Kind::Bool)]);
    Table::new("groups", "", columns.collect()).with_rows(found.groups.iter().map(|group| {
        let values = keys.iter().zip(&group.keys).flat_map(|(key, &value)| key.cells(value));
        let figures = group.estimates.iter().map(|&estimate| estimate.into());
        values.chain([group.players.into()]).chain(figures).chain([group.is_too_small.into()]).collect()
    }))
}

fn chart(groups: &[PlayerGroup], keys: &[Key<'_>], (measure, overall): (usize, &Figure)) -> Chart {
    let name = if measure == 0 { "breakdown".into() } else { format!("breakdown_{}", measure + 1) };
    let by: Vec<&str> = keys.iter().map(|key| key.text).collect();
    let title = format!("How does {} go with {}?", overall.name, by.join(" and "));
    let (x, value) = (Axis::plain(by[0]), Axis::new(&overall.name, overall.unit));
    let groups: Vec<&PlayerGroup> = groups.iter().filter(|group| !group.is_undefined()).collect();
    let shown =
        |group: &PlayerGroup| Some(group.estimates[measure]).filter(|own| !group.is_too_small && own.value.is_finite());
    let values: Vec<Estimate> = groups.iter().map(|group| shown(group).unwrap_or(Estimate::UNDEFINED)).collect();
    if let [across, down] = keys {
        // Numbers rise upwards, as on any axis.
        let rises = *down.values == Values::Numbers;
        let mut rows = down.labels();
        if rises {
            rows.reverse();
        }
        let mut map = HeatMap::new(rows, across.labels(), value, |_, _| Estimate::UNDEFINED);
        for (group, value) in groups.iter().zip(values) {
            let [column, row] =
                [0, 1].map(|key| keys[key].seen.partition_point(|seen| seen.total_cmp(&group.keys[key]).is_lt()));
            map.cells[if rises { down.defined().len() - 1 - row } else { row }][column] = value;
        }
        return Chart::new(name, title, x, Axis::plain(by[1]), Plot::HeatMap(map));
    }
    let (key, series) = (&keys[0], vec![Series::new(&overall.name, values.clone())]);
    let chart = match key.places() {
        _ if groups.len() <= MOST_BARS => Chart::new(name, title, x, value, Plot::bars(key.labels(), series)),
        Some(places) => {
            // A line has no label for each point, so the axis names the open bins.
            let is_open = |bin: f64| key.bins.is_some_and(|bins| bins.bounds(bin).iter().any(|end| end.is_infinite()));
            let open = key.seen.iter().zip(&values).filter(|(bin, shown)| is_open(**bin) && shown.value.is_finite());
            let ends = open.map(|(&bin, _)| format!("; an end point stands for {}", key.label(bin)));
            let x = Axis::plain(ends.fold(x.label, |label, end| label + &end));
            Chart::new(name, title, x, value, Plot::Lines { x: places, series })
        }
        None => {
            let mut bars: Vec<_> = key.labels().into_iter().zip(values).filter(|bar| bar.1.value.is_finite()).collect();
            bars.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
            Chart::new(name, title, value, x, Plot::ranking(bars))
        }
    };
    let level = overall.estimate.value;
    if level.is_finite() { chart.marked(Mark::Level { label: "over all".into(), value: level }) } else { chart }
}

/// How far a measure differs between the groups that can be judged.
fn spread(groups: &[PlayerGroup], keys: &[Key<'_>], (measure, overall): (usize, &Figure)) -> Remark {
    let Figure { name, unit, estimate, .. } = overall;
    let is_judged = |group: &&PlayerGroup| group.is_judged() && group.estimates[measure].value.is_finite();
    let (judged, of) = (groups.iter().filter(is_judged), |group: &PlayerGroup| group.estimates[measure]);
    // By their intervals, so that one small and lucky group does not hide a clear difference between two others.
    let lowest = judged.clone().min_by(|a, b| of(a).high.total_cmp(&of(b).high));
    let highest = judged.clone().max_by(|a, b| of(a).low.total_cmp(&of(b).low));
    let figure = |estimate: &Estimate| match unit.decimals(estimate) {
        decimals if unit.is_fraction() && estimate.value >= 0.01 => unit.rounded(estimate.value, decimals.min(1)),
        decimals => unit.rounded(estimate.value, decimals),
    };
    let said = |group: &PlayerGroup| {
        let is = |(key, &value): (&Key<'_>, &f64)| match key.values {
            Values::Truths => format!("`{}` is {}", key.text, value != 0.0),
            _ => format!("`{}` is {}", key.text, key.label(value)),
        };
        let who: Vec<String> = keys.iter().zip(&group.keys).map(is).collect();
        format!("{} where {}", figure(&of(group)), who.join(" and "))
    };
    let (all, count) = (figure(estimate), judged.count());
    let text = match lowest.zip(highest) {
        None => format!("No group is large enough to judge `{name}`, or has a value for it."),
        Some((only, _)) if count == 1 => format!("`{name}` is {}; no other group can be judged.", said(only)),
        Some((low, high)) if is_above(&of(high), &of(low), count) => {
            format!("`{name}` is {all} over all, but {}, and {}.", said(low), said(high))
        }
        _ => format!("`{name}` is {all} over all, and no group clearly differs from another."),
    };
    ("groups", text)
}

/// Groups share games, so the difference must hold however they depend on each other.
fn is_above(high: &Estimate, low: &Estimate, groups: usize) -> bool {
    high.value > low.value && is_significant(&high.less_at_worst(low), groups * (groups - 1) / 2)
}
