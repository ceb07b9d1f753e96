//! The chart of one measure at one table: bars or a line for one key, and a heat map for two.

use super::key::GroupedBy;
use crate::document::{Axis, Chart, HeatMap, Mark, Plot, Series};
use crate::experiment::breakdown::PlayerGroup;
use crate::script::Values;
use crate::stats::{Estimate, Figure};

/// The labels of more upright bars than these would be crowded. More groups are drawn as a line if
/// they are numbers, and as lying bars if they are words.
const MOST_BARS: usize = 12;

/// `overall` is the measure over all the groups.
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
        .map(|group| group.judged(measure).unwrap_or(Estimate::UNDEFINED))
        .collect();
    let series = vec![Series::new(&overall.name, values.clone())];
    let chart = if values.len() <= MOST_BARS {
        Chart::new(
            name,
            title,
            key_axis,
            value_axis,
            Plot::bars(key.labels(), series),
        )
    } else if let Some(x) = key.positions() {
        // A line has no label for each point, so the axis names the open bins.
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
        if let Some(estimate) = group.judged(measure) {
            let column = across.seen.partition_point(|&seen| seen < group.keys[0]);
            let row = down.seen.partition_point(|&seen| seen < group.keys[1]);
            map.cells[row][column] = estimate;
        }
    }
    // Numbers rise upwards, as on any axis.
    if *down.values == Values::Numbers {
        map.rows.reverse();
        map.cells.reverse();
    }
    map
}
