//! The rules of one table, checked and typed.

use super::map::{Geometry, MAX_SIDE, Map, Square, Thing};
use super::map_file;
use super::track::Track;
use crate::error::Result;
use crate::games::{MAX_PLAYERS, Resolved, Settings, Value};
use crate::random::{Chance, GameId, Purpose, Stream};
use crate::script::TOLERANCE;

/// The author asks for at least this many caches and springs together.
const ENOUGH_RESOURCES: usize = 20;

#[derive(Debug, Clone)]
pub(super) struct Rules {
    pub players: usize,
    pub max_rounds: u32,
    pub track: Track,
    pub maps: Maps,
    /// How many columns and rows, from the south-west, players start in.
    pub start: [usize; 2],
    pub geometry: Geometry,
    pub sight: u8,
    pub known: bool,
    pub monster_delay: u32,
    site_reward: Chance,
    /// The chance of a reward or of more talk.
    site_reward_or_talk: Chance,
    free_move: Chance,
    pub move_and_roll: bool,
}

#[derive(Debug, Clone)]
pub(super) enum Maps {
    /// `counts` is by [`Thing`].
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
    pub fn new(table: &Resolved, warnings: &mut Vec<String>) -> Result<Self> {
        let keys = &table.rules;
        let (reward, continues) = (keys.number("site.reward"), keys.number("site.continues"));
        if reward + continues > 1.0 + TOLERANCE {
            let message =
                format!("`site.reward` ({reward}) and `site.continues` ({continues}) must add up to 1 at most");
            return Err(keys.conflict(&["site.reward", "site.continues"], message));
        }
        Ok(Self {
            players: table.players.len(),
            max_rounds: keys.integer("max_rounds"),
            track: Track::new(keys)?,
            maps: maps(keys, warnings)?,
            start: [keys.integer("start.x"), keys.integer("start.y")],
            geometry: Geometry { diagonal: keys.flag("diagonal") },
            sight: keys.integer("sight"),
            known: keys.flag("map.known"),
            monster_delay: keys.integer("monster_delay"),
            site_reward: Chance::new(reward),
            site_reward_or_talk: Chance::new(reward + continues),
            free_move: Chance::new(keys.number("site.free_move")),
            move_and_roll: keys.flag("move_and_roll"),
        })
    }

    /// Draws the result of one interaction with a site.
    #[inline(always)]
    pub fn talk(&self, stream: &mut Stream, may_move_again: bool) -> Talk {
        let (result, leave) = (stream.draw(), stream.draw());
        let rewarded = self.site_reward.covers(result);
        let finished = rewarded | !self.site_reward_or_talk.covers(result);
        Talk { rewarded, finished, free_move: may_move_again & self.free_move.covers(leave) }
    }

    /// Lays out one game's map in `map`, whose memory it reuses.
    #[inline(always)]
    pub fn lay_out(&self, id: GameId, map: &mut Map) {
        map.things.clear();
        match &self.maps {
            Maps::Scattered { width, height, counts } => {
                (map.width, map.height) = (*width, *height);
                map.scatter(*counts, [0; MAX_SIDE], &mut Stream::new(id, Purpose::Board));
            }
            Maps::Files(files) => {
                let file = &files[(id.deal % files.len() as u64) as usize];
                (map.width, map.height) = (file.width, file.height);
                map.things.extend_from_slice(&file.things);
            }
        }
    }

    #[inline(always)]
    pub fn starts(&self, id: GameId) -> [Square; MAX_PLAYERS] {
        let mut stream = Stream::new(id, Purpose::Players);
        let mut starts = [Square::default(); MAX_PLAYERS];
        for start in &mut starts[..self.players] {
            *start = Square { x: stream.below(self.start[0]) as u8, y: stream.below(self.start[1]) as u8 };
        }
        starts
    }

    /// The most that `measure` gives for a map, from its width, height and counts of things.
    pub fn most(&self, measure: impl Fn(usize, usize, [usize; 4]) -> usize) -> usize {
        match &self.maps {
            Maps::Scattered { width, height, counts } => measure(*width, *height, *counts),
            Maps::Files(files) => {
                let measure = |map: &Map| measure(map.width, map.height, Thing::ALL.map(|thing| map.count(thing)));
                files.iter().map(measure).max().unwrap_or(0)
            }
        }
    }

    /// The most points that one player could ever hold.
    pub fn most_points(&self) -> u32 {
        self.most(|_, _, [sites, _, springs, caches]| sites + springs + caches) as u32
    }
}

/// The keys of a scattered map, which map files replace. The counts are in the order of `Thing::ALL`.
pub(super) const SCATTER_KEYS: [&str; 6] =
    ["map.width", "map.height", "map.sites", "map.monsters", "map.springs", "map.caches"];

fn maps(keys: &Settings, warnings: &mut Vec<String>) -> Result<Maps> {
    let check = |name: &str, size: [usize; 2], resources: usize, warnings: &mut Vec<String>| {
        for ((key, side), side_key) in ["start.x", "start.y"].into_iter().zip(size).zip(["map.width", "map.height"]) {
            let start: usize = keys.integer(key);
            if start > side {
                let message = format!("`{key}` is {start}, which does not fit {name} of {} by {}", size[0], size[1]);
                return Err(keys
                    .conflict(&[key, "map.files", side_key], message)
                    .help(format!("set `{key}` to {side} or less")));
            }
        }
        if resources < ENOUGH_RESOURCES {
            warnings.push(format!(
                "{name} has {resources} caches and springs; the rules ask for {ENOUGH_RESOURCES} or more"
            ));
        }
        Ok(())
    };
    let mut files = Vec::new();
    for file in keys.list("map.files").unwrap_or_default() {
        let Value::File(source) = &file.value else { unreachable!("a list of files holds {:?}", file.value) };
        let map = map_file::read(source, warnings)?;
        check(
            &format!("the map `{}`", source.file_name()),
            [map.width, map.height],
            map.count(Thing::Cache) + map.count(Thing::Spring),
            warnings,
        )?;
        files.push(map);
    }
    if !files.is_empty() {
        // A file that lists every key at its default has chosen nothing.
        let chosen =
            SCATTER_KEYS.into_iter().filter(|key| keys.integer::<i64>(key) != keys.defaults().integer::<i64>(key));
        warnings.extend(chosen.map(|key| format!("`{key}` is ignored: `map.files` sets the size and the things")));
        return Ok(Maps::Files(files));
    }
    let (width, height): (usize, usize) = (keys.integer("map.width"), keys.integer("map.height"));
    let [_, _, count_keys @ ..] = SCATTER_KEYS;
    let counts @ [_, _, springs, caches] = count_keys.map(|key| keys.integer(key));
    let things: usize = counts.iter().sum();
    if things > width * height {
        let message = format!("{things} caches, springs, sites and monsters do not fit a map of {width} by {height}");
        return Err(keys.conflict(&[&count_keys[..], &["map.width", "map.height"]].concat(), message));
    }
    check("the map", [width, height], springs + caches, warnings)?;
    Ok(Maps::Scattered { width, height, counts })
}
