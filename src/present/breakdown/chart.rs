//! Charts one measured quantity across the groups of one table: as bars or a line if the players
//! are grouped by one quantity, and as a heat map if by two.

use super::key::GroupedBy;
use crate::document::{Axis, Chart, HeatMap, Mark, Plot, Series};
use crate::experiment::breakdown::PlayerGroup;
use crate::script::Values;
use crate::stats::{Estimate, Figure};

/// The most groups that are drawn as vertical bars, since the labels of more would be crowded. More
/// groups are drawn as a line if their values are numbers, and otherwise as horizontal bars.
const MAX_VERTICAL_BARS: usize = 12;

/// Charts measured quantity number `measure` across `groups`. `overall` is that quantity's figure
/// for all the groups together.
pub(super) fn chart(
    groups: &[PlayerGroup],
    keys: &[GroupedBy<'_>],
    measure: usize,
    overall: &Figure,
) -> Chart {
    let name = if measure == 0 {
        "breakdown".into()
    } else {
        format!("breakdown_{}", measure + 1)
    };
    let by: Vec<&str> = keys.iter().map(|key| key.text).collect();
    let title = format!("How does {} go with {}?", overall.name, by.join(" and "));
    let mut key_axis = Axis::plain(by[0]);
    let value_axis = Axis::new(&overall.name, overall.unit);
    if let [across, down] = keys {
        let map = heat_map(groups, across, down, measure, value_axis);
        return Chart::new(
            name,
            title,
            key_axis,
            Axis::plain(down.text),
            Plot::HeatMap(map),
        );
    }

    let key = &keys[0];
    let defined = groups.iter().filter(|group| !group.is_undefined());
    let values: Vec<Estimate> = defined
        .map(|group| {
            group
                .estimate_if_reliable(measure)
                .unwrap_or(Estimate::UNDEFINED)
        })
        .collect();
    let series = vec![Series::new(&overall.name, values.clone())];
    let chart = if values.len() <= MAX_VERTICAL_BARS {
        Chart::new(
            name,
            title,
            key_axis,
            value_axis,
            Plot::bars(key.labels(), series),
        )
    } else if let Some(x) = key.axis_positions() {
        // A line chart does not label its points, so the axis label says when an end point stands
        // for an open-ended bin, such as "30 or more".
        for (&bin, estimate) in key.seen.iter().zip(&values) {
            if key.is_open_bin(bin) && estimate.value.is_finite() {
                key_axis.label += &format!("; an end point stands for {}", key.label(bin));
            }
        }
        Chart::new(name, title, key_axis, value_axis, Plot::Lines { x, series })
    } else {
        let mut bars: Vec<_> = key.labels().into_iter().zip(values).collect();
        bars.retain(|(_, estimate)| estimate.value.is_finite());
        bars.sort_by(|(_, a), (_, b)| b.value.total_cmp(&a.value));
        Chart::new(name, title, value_axis, key_axis, Plot::ranking(bars))
    };
    let value = overall.estimate.value;
    if value.is_finite() {
        chart.marked(Mark::Level {
            label: "over all".into(),
            value,
        })
    } else {
        chart
    }
}

fn heat_map(
    groups: &[PlayerGroup],
    across: &GroupedBy<'_>,
    down: &GroupedBy<'_>,
    measure: usize,
    value: Axis,
) -> HeatMap {
    let mut map = HeatMap::new(down.labels(), across.labels(), value, |_, _| {
        Estimate::UNDEFINED
    });
    for group in groups {
        if let Some(estimate) = group.estimate_if_reliable(measure) {
            let column = across.seen.partition_point(|&seen| seen < group.keys[0]);
            let row = down.seen.partition_point(|&seen| seen < group.keys[1]);
            map.cells[row][column] = estimate;
        }
    }
    // If the heat map's rows are numbers, they are reversed so that the numbers rise upwards, as on
    // any vertical axis.
    if *down.values == Values::Numbers {
        map.rows.reverse();
        map.cells.reverse();
    }
    map
}
