//! The rules of one table, checked and typed.

use std::collections::HashMap;

use super::map::{Geometry, MAX_SIDE, Map, Square, Thing};
use super::track::Track;
use crate::games::prelude::*;

/// The author asks for at least this many caches and springs together.
const ENOUGH_RESOURCES: usize = 20;

#[derive(Debug, Clone)]
pub(super) struct Rules {
    pub players: usize,
    pub max_rounds: u32,
    pub track: Track,
    pub maps: Maps,
    /// One for each file, and all different; or `scattered`.
    pub map_names: Vec<String>,
    /// No player can hold more.
    pub most_points: u32,
    /// How many columns and rows, from the south-west, players start in.
    pub start: [usize; 2],
    pub geometry: Geometry,
    pub sight: u8,
    pub known: bool,
    pub monster_delay: u32,
    pub site_reward: Chance,
    /// The chance of a reward or of more talk.
    pub site_reward_or_talk: Chance,
    pub free_move: Chance,
    pub move_and_roll: bool,
    /// By seat.
    pub start_points: Vec<u32>,
    pub monster_kills: Option<Chance>,
    pub last_rounds: Option<u32>,
}

/// `counts` is by [`Thing`].
#[derive(Debug, Clone)]
pub(super) enum Maps {
    Scattered {
        width: usize,
        height: usize,
        counts: [usize; 4],
    },
    Files(Vec<Map>),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Talk {
    pub rewarded: bool,
    /// The site has nothing more for this player.
    pub finished: bool,
    pub free_move: bool,
}

impl Rules {
    pub fn new(keys: &RuleValues, players: usize, warnings: &mut Vec<String>) -> Result<Self> {
        let (reward, continues) = (keys.number("site.reward"), keys.number("site.continues"));
        if reward + continues > 1.0 + TOLERANCE {
            let message = format!(
                "`site.reward` ({reward}) and `site.continues` ({continues}) must add up to 1 at \
                 most"
            );
            return Err(keys.error_about_keys(&["site.reward", "site.continues"], message));
        }
        let maps = match keys.value("map.files").files().next() {
            Some(_) => map_files(keys, warnings)?,
            None => scattered_maps(keys, warnings)?,
        };
        let start_points: Vec<u32> = keys
            .by_seat("start_points", players)?
            .iter()
            .map(|&points| points as u32)
            .collect();
        let on_a_map =
            maps.most(|_, _, [sites, _, springs, caches]| sites + springs + caches) as u32;
        let most_points = on_a_map + start_points.iter().max().unwrap_or(&0);
        Ok(Self {
            players,
            max_rounds: keys.integer("max_rounds"),
            track: Track::new(keys, most_points)?,
            maps,
            map_names: map_names(keys),
            most_points,
            start: [keys.integer("start.x"), keys.integer("start.y")],
            geometry: Geometry {
                diagonal: keys.flag("diagonal"),
            },
            sight: keys.integer("sight"),
            known: keys.flag("map.known"),
            monster_delay: keys.integer("monster_delay"),
            site_reward: Chance::new(reward),
            site_reward_or_talk: Chance::new(reward + continues),
            free_move: Chance::new(keys.number("site.free_move")),
            move_and_roll: keys.flag("move_and_roll"),
            start_points,
            monster_kills: Some(keys.number("monster_kills"))
                .filter(|&chance| chance > 0.0)
                .map(Chance::new),
            last_rounds: (!keys.is("last_rounds", "none")).then(|| keys.integer("last_rounds")),
        })
    }

    /// Draws the result of one interaction with a site. The caller allows one free move in a turn.
    #[inline(always)]
    pub fn talk(&self, stream: &mut Stream) -> Talk {
        let (result, leave) = (stream.draw(), stream.draw());
        let rewarded = self.site_reward.covers(result);
        let finished = rewarded | !self.site_reward_or_talk.covers(result);
        Talk {
            rewarded,
            finished,
            free_move: self.free_move.covers(leave),
        }
    }

    /// Lays out one game's map in `map`, whose memory it reuses.
    #[inline(always)]
    pub fn lay_out(&self, id: GameId, map: &mut Map) {
        map.things.clear();
        match &self.maps {
            Maps::Scattered {
                width,
                height,
                counts,
            } => {
                (map.width, map.height) = (*width, *height);
                map.scatter(*counts, [0; MAX_SIDE], id.luck(Purpose::Board));
            }
            Maps::Files(files) => {
                let file = &files[(id.deal % files.len() as u64) as usize];
                (map.width, map.height) = (file.width, file.height);
                map.things.extend_from_slice(&file.things);
            }
        }
    }

    /// By seat.
    #[inline(always)]
    pub fn starts(&self, id: GameId) -> impl Iterator<Item = Square> {
        let (luck, [columns, rows]) = (id.luck(Purpose::Players), self.start);
        let start = move |seat| Square {
            x: luck.below(2 * seat, columns) as u8,
            y: luck.below(2 * seat + 1, rows) as u8,
        };
        (0..self.players as u32).map(start)
    }

    /// The rounds after `round` until `last_rounds` ends the game, once that count has begun.
    #[inline(always)]
    pub fn rounds_left(&self, round: u32, first_pass_round: u32) -> Option<u32> {
        self.last_rounds
            .filter(|_| first_pass_round > 0)
            .map(|rounds| first_pass_round + rounds - round)
    }

    /// Each map file, or one scattered map. Deal `i` is played on map `i` modulo their number.
    pub fn sample_maps(&self) -> Vec<Map> {
        if let Maps::Files(files) = &self.maps {
            return files.clone();
        }
        let mut map = Map::default();
        self.lay_out(GameId::default(), &mut map);
        vec![map]
    }
}

impl Maps {
    /// The most that `measure` gives for a map, from its width, height and counts of things.
    pub fn most(&self, measure: impl Fn(usize, usize, [usize; 4]) -> usize) -> usize {
        match self {
            Self::Scattered {
                width,
                height,
                counts,
            } => measure(*width, *height, *counts),
            Self::Files(maps) => maps
                .iter()
                .map(|map| measure(map.width, map.height, map.counts()))
                .max()
                .unwrap_or(0),
        }
    }
}

/// The keys of a scattered map, which map files replace. The counts are in the order of
/// `Thing::ALL`.
pub(super) const SCATTER_KEYS: [&str; 6] = [
    "map.width",
    "map.height",
    "map.sites",
    "map.monsters",
    "map.springs",
    "map.caches",
];

fn scattered_maps(keys: &RuleValues, warnings: &mut Vec<String>) -> Result<Maps> {
    let [width, height, counts @ ..]: [usize; 6] = SCATTER_KEYS.map(|key| keys.integer(key));
    let things: usize = counts.iter().sum();
    if things > width * height {
        let message = format!(
            "{things} caches, springs, sites and monsters do not fit a map of {width} by {height}"
        );
        return Err(
            keys.error_about_keys(&[&SCATTER_KEYS[2..], &SCATTER_KEYS[..2]].concat(), message)
        );
    }
    warnings.extend(check_map(keys, "the map", width, height, counts)?);
    Ok(Maps::Scattered {
        width,
        height,
        counts,
    })
}

fn map_files(keys: &RuleValues, warnings: &mut Vec<String>) -> Result<Maps> {
    let mut maps = Vec::new();
    for file in keys.value("map.files").files() {
        let (name, map) = (
            format!("the map `{}`", file.source.file_name()),
            file.contents::<Map>()?,
        );
        warnings.extend(check_map(keys, &name, map.width, map.height, map.counts())?);
        maps.push(map.clone());
    }
    // No warning for a key at its default: a starter scenario lists them all.
    let chosen = SCATTER_KEYS
        .iter()
        .filter(|key| keys.integer::<i64>(key) != keys.reset_to_defaults().integer::<i64>(key));
    warnings.extend(
        chosen.map(|key| format!("`{key}` is ignored: `map.files` sets the size and the things")),
    );
    Ok(Maps::Files(maps))
}

fn map_names(keys: &RuleValues) -> Vec<String> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    let names = keys
        .files()
        .map(|file| file.source.file_name())
        .map(|name| {
            match *uses
                .entry(name)
                .and_modify(|count| *count += 1)
                .or_insert(1)
            {
                1 => name.into(),
                count => format!("{name} ({count})"),
            }
        });
    let names: Vec<String> = names.collect();
    if names.is_empty() {
        vec!["scattered".into()]
    } else {
        names
    }
}

/// Checks that the players' starts fit a map. Returns a warning if it has few resources.
fn check_map(
    keys: &RuleValues,
    name: &str,
    width: usize,
    height: usize,
    counts: [usize; 4],
) -> Result<Option<String>> {
    for (key, side_key, side) in [
        ("start.x", "map.width", width),
        ("start.y", "map.height", height),
    ] {
        let start: usize = keys.integer(key);
        if start > side {
            let message =
                format!("`{key}` is {start}, which does not fit {name} of {width} by {height}");
            let error = keys.error_about_keys(&[key, "map.files", side_key], message);
            return Err(error.help(format!("set `{key}` to {side} or less")));
        }
    }
    let resources = counts[Thing::Spring as usize] + counts[Thing::Cache as usize];
    let nouns = if resources == 1 {
        "cache or spring"
    } else {
        "caches and springs"
    };
    let warning =
        format!("{name} has {resources} {nouns}; the rules ask for {ENOUGH_RESOURCES} or more");
    Ok((resources < ENOUGH_RESOURCES).then_some(warning))
}
