//! Judges the start squares on single maps. Over many scattered maps they even out, but a group of
//! players only ever sits at one.

use std::sync::Arc;

use super::terms::has_map_files;
use crate::error::Source;
use crate::games::raptor::map_file::map_file_kind;
use crate::games::raptor::map_maker::RaptorMaps;
use crate::model::{MapMaker, RuleFile};
use crate::random::GameId;
use crate::report::prelude::*;

/// How many scattered maps are judged. They are the same for every seed.
pub(super) const SAMPLED_MAPS: usize = 8;
/// The figure is that of the map with this place from the worst, counted from 0. A quarter of the
/// sample is thus at least as uneven.
const PLACE_OF_JUDGED_MAP: usize = 1;
const START_GAP: NamedQuantity = NamedQuantity::gap("start_gap", "gap between start squares");
/// A figure that is added to the judged map's: how many of the sampled maps are over the bar.
const UNEVEN_MAPS: &str = "uneven_maps";

pub(super) const CHECK: Check = Check {
    topic: "start_squares",
    title: "Fair start squares",
    question: "Do some start squares win more than others?",
    fault: "The start square matters",
    area: BalanceArea::SetUp,
    quantity: START_GAP,
    words: |played, _| gap_words(played),
    experiment: judged_map,
    // Only the report has the sampled maps.
    command: |played, scenario| match has_map_files(scenario) {
        true => run_command(played, scenario),
        false => CommandLine::report(scenario),
    },
    is_searchable: false,
    remedy: Some(|scenario| {
        let command = CommandLine::fair_maps(scenario);
        if has_map_files(scenario) {
            format!("`{command}` moves a few resources until the map is fair.")
        } else {
            format!("`{command}` draws fair maps, and mends one that you give it.")
        }
    }),
    ..SEAT_FAIRNESS_CHECK
};

/// Plays each map of the sample with `players`, and lists them from the most uneven. The list is
/// empty if the scenario has maps of its own, or too few start squares to compare.
pub(super) fn play_sample(lab: &Lab, players: &PlayedTable) -> Result<Vec<PlayedTable>> {
    let mut maps = Vec::new();
    if has_map_files(&players.table) {
        return Ok(maps);
    }
    let rules = players.table.rules_in_play()?;
    for index in 0..SAMPLED_MAPS as u64 {
        let id = GameId {
            deal: index,
            ..GameId::default()
        };
        let source = Source::new(
            format!("map {}", index + 1),
            RaptorMaps.scatter(&rules, id)?,
        );
        let file = Arc::new(RuleFile::new(&map_file_kind(), source));
        let table = players.table.with_files("map.files", [file]);
        if table.resolve().is_ok() {
            maps.push(lab.play_variation(players, table)?);
        }
    }
    maps.retain(|map| start_gap(map).value.is_finite());
    let most_uneven_first =
        |a: &PlayedTable, b: &PlayedTable| start_gap(b).value.total_cmp(&start_gap(a).value);
    maps.sort_by(most_uneven_first);
    // The maps that may decide the check get as many games as the scattered ones had.
    if players.games() >= lab.games_at(&players.table, SampleSize::Large)? {
        for map in maps.iter_mut().take(PLACE_OF_JUDGED_MAP + 2) {
            let played = lab.play(players.role, map.table.clone(), SampleSize::Large)?;
            *map = played.named(players.name);
        }
        maps.sort_by(most_uneven_first);
    }
    Ok(maps)
}

/// The table that the check is judged at: the scenario's own maps, or an uneven one of the sample.
pub(super) fn judged_map(lab: &Lab, players: &PlayedTable) -> Result<Option<PlayedTable>> {
    if has_map_files(&players.table) {
        return Ok(Some(players.clone()));
    }
    let maps = play_sample(lab, players)?;
    let bar = (CHECK.bar)(players).unwrap_or(f64::INFINITY);
    let uneven = maps.iter().filter(|map| start_gap(map).value > bar).count();
    let judged = maps.get(PLACE_OF_JUDGED_MAP);
    Ok(judged.map(|map| map.with_figure(UNEVEN_MAPS, Estimate::exact(uneven as f64))))
}

pub(super) fn start_gap(played: &PlayedTable) -> Estimate {
    played.get(START_GAP.metric)
}

fn gap_words(played: &PlayedTable) -> String {
    let quarters = played.sample().quarters(START_GAP.metric);
    let [best, worst] = quarters.unwrap_or([Estimate::UNDEFINED; 2]).map(percent);
    let words = format!(
        "a player comes first in {best} of games from the best quarter of the squares, and in \
         {worst} from the worst"
    );
    match played.get(UNEVEN_MAPS).value {
        uneven if uneven.is_finite() => format!(
            "{uneven} of {SAMPLED_MAPS} scattered maps are over our bar, and on the second most \
             uneven {words}"
        ),
        _ => words,
    }
}
