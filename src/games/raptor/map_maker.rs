//! Draws, reads and edits raptor's maps for the `map` command.

use super::map::{Map, Square};
use super::map_file::{MapText, spaced_text};
use super::rules::Rules;
use super::start_squares;
use crate::games::prelude::*;

const NEW_MAP_HEADING: &str = "\
# North is at the top. Add scenery (^ T ~) in place of any dot: it changes nothing in play.
# * cache   + spring   V site   M monster

";

#[derive(Debug)]
pub(super) struct RaptorMaps;

impl MapMaker for RaptorMaps {
    fn usual_goal(&self) -> &'static str {
        "start_gap < 2.5%"
    }

    fn scatter(&self, rules: &RuleValues, id: GameId) -> Result<String> {
        let mut map = Map::default();
        Rules::new(rules, 1, &mut Vec::new())?.lay_out(id, &mut map);
        Ok(format!("{NEW_MAP_HEADING}{}", spaced_text(&map)))
    }

    fn layout(&self, file: &RuleFile, rules: &RuleValues) -> Result<MapLayout> {
        let map: &Map = file.contents()?;
        let source = Source::new(&file.source.name, file.text());
        let text = MapText::new(&source)?;
        let mut resources = Vec::new();
        for &(square, thing) in map.things.iter().filter(|(_, thing)| thing.is_resource()) {
            resources.push((spot_of(square), thing.name()));
        }
        let [columns, rows] = start_area(rules);
        let starts = (0..rows).flat_map(|y| (0..columns).map(move |x| MapSpot { x, y }));
        let spots = map.squares().map(spot_of);
        Ok(MapLayout {
            resources,
            free: spots.filter(|&spot| text.is_free(spot)).collect(),
            starts: starts.collect(),
        })
    }

    fn text_after(&self, file: &RuleFile, moves: &[ResourceMove]) -> Result<String> {
        let source = Source::new(&file.source.name, file.text());
        Ok(MapText::new(&source)?.after(moves))
    }

    fn picture(&self, file: &RuleFile, rules: &RuleValues, rates: &[Estimate]) -> Result<Chart> {
        let mean = rates.iter().map(|rate| rate.value).sum::<f64>() / rates.len() as f64;
        let named = (file.source.file_name(), file.contents()?);
        Ok(start_squares::chart(
            0,
            Some(named),
            (rates, mean),
            start_area(rules),
        ))
    }
}

fn start_area(rules: &RuleValues) -> [usize; 2] {
    [rules.integer("start.x"), rules.integer("start.y")]
}

fn spot_of(square: Square) -> MapSpot {
    MapSpot {
        x: square.x.into(),
        y: square.y.into(),
    }
}
