//! One game's state on the kernel, and how it is set up.

use fearless_simd::Simd;

use super::Kernel;
use super::fog::Fog;
use super::targets::Targets;
use crate::games::raptor::features::Scene;
use crate::games::raptor::map::{MAX_SIDE, Map, Square, Thing};
use crate::games::raptor::play::{Counts, Explorer, Fate, Game};
use crate::games::raptor::rules::Rules;
use crate::games::raptor::schema::{COLLECT, EXPLORE, VISIT, WAIT, WANDER};
use crate::games::raptor::track::Track;
use crate::games::{MAX_PLAYERS, members};
use crate::random::{GameId, Purpose, Stream};

pub(super) struct World<'a, S: Simd> {
    pub simd: S,
    pub rules: &'a Rules,
    pub kernel: &'a Kernel,
    pub id: GameId,
    pub map: Map,
    pub fog: Fog,
    /// By row and column: what lies there, with its index among the sites or the resources.
    pub grid: Box<[[Option<(Thing, u16)>; MAX_SIDE]; MAX_SIDE]>,
    /// By row: where the caches and springs are.
    resource_rows: [u64; MAX_SIDE],
    pub resources: Targets<S>,
    pub sites: Targets<S>,
    pub explorers: [Explorer; MAX_PLAYERS],
    /// By seat, renewed as soon as it changes: a decision that waited for it would be slow to resolve.
    pub site_distances: [u8; MAX_PLAYERS],
    /// A bit set of seats.
    pub playing: u8,
    pub round: u32,
    pub seat: usize,
    pub luck: Stream,
    pub counts: Counts,
}

impl<'a, S: Simd> World<'a, S> {
    pub fn new(simd: S, rules: &'a Rules, kernel: &'a Kernel) -> Self {
        let id = GameId::default();
        Self {
            simd,
            rules,
            kernel,
            id,
            map: Map::default(),
            fog: Fog::new(),
            grid: Box::new([[None; MAX_SIDE]; MAX_SIDE]),
            resource_rows: [0; MAX_SIDE],
            resources: Targets::new(simd),
            sites: Targets::new(simd),
            explorers: std::array::from_fn(|seat| Explorer::new(id, seat, Square::default())),
            site_distances: [0; MAX_PLAYERS],
            playing: 0,
            round: 0,
            seat: 0,
            luck: Stream::new(id, Purpose::Play),
            counts: Counts::default(),
        }
    }

    #[inline(always)]
    pub fn deal(&mut self, id: GameId) {
        let rules = self.rules;
        self.clear_map();
        rules.lay_out(id, &mut self.map);
        if !rules.known {
            self.fog.cover(self.map.width, self.map.height);
        }
        self.place_things(|_| 0);
        (self.id, self.luck, self.counts) = (id, Stream::new(id, Purpose::Play), Counts::default());
        (self.round, self.seat, self.playing) = (1, 0, u8::MAX >> (MAX_PLAYERS - rules.players));
        for (seat, start) in rules.starts(id).into_iter().enumerate().take(rules.players) {
            self.explorers[seat] = Explorer::new(id, seat, start);
            self.site_distances[seat] = self.sites.distance(rules.geometry, seat, start);
            self.reveal_around(start);
        }
    }

    /// Takes over a game that stands between two turns.
    #[inline(always)]
    pub fn resume(&mut self, game: &Game<'_>) {
        self.clear_map();
        (self.map.width, self.map.height) = (game.map.width, game.map.height);
        self.map.things.clone_from(&game.map.things);
        self.fog.cover(game.map.width, game.map.height);
        self.fog.lift(&game.revealed);
        self.place_things(|thing| game.spent[thing]);
        (self.id, self.luck, self.counts) = (game.id, game.luck.clone(), game.counts);
        (self.round, self.seat, self.playing) = (game.round, game.seat, 0);
        for (seat, explorer) in game.explorers.iter().enumerate() {
            self.explorers[seat] = explorer.clone();
            self.site_distances[seat] = self.sites.distance(self.rules.geometry, seat, explorer.at);
            self.playing |= u8::from(explorer.fate == Fate::Playing) << seat;
        }
    }

    #[inline(always)]
    fn clear_map(&mut self) {
        for (square, _) in &self.map.things {
            self.grid[usize::from(square.y) % MAX_SIDE][usize::from(square.x) % MAX_SIDE] = None;
        }
        self.resource_rows = [0; MAX_SIDE];
        self.resources.clear();
        self.sites.clear();
    }

    /// `spent` gives the seats that a thing has nothing more for.
    #[inline(always)]
    fn place_things(&mut self, spent: impl Fn(usize) -> u8) {
        for (thing, &(square, kind)) in self.map.things.iter().enumerate() {
            let (x, y) = (usize::from(square.x) % MAX_SIDE, usize::from(square.y) % MAX_SIDE);
            let mut index = 0;
            if kind != Thing::Monster {
                let targets = if kind == Thing::Site { &mut self.sites } else { &mut self.resources };
                index = targets.push(square);
                if kind == Thing::Site || !self.fog.hides(square) {
                    targets.open_to(index, !spent(thing));
                }
            }
            self.resource_rows[y] |= u64::from(kind.is_resource()) << x;
            self.grid[y][x] = Some((kind, index as u16));
        }
    }

    #[inline(always)]
    pub fn thing_at(&self, square: Square) -> Option<(Thing, u16)> {
        self.grid[usize::from(square.y) % MAX_SIDE][usize::from(square.x) % MAX_SIDE]
    }

    #[inline(always)]
    pub fn reveal_around(&mut self, at: Square) {
        let sight = self.rules.sight;
        if sight == 0 {
            let found = u64::from(self.fog.reveal(at)) << at.x;
            return self.discover(at.y, found);
        }
        for offset in -(sight as i8)..=sight as i8 {
            let reach = if self.rules.geometry.diagonal { sight } else { sight - offset.unsigned_abs() };
            let found = self.fog.reveal_line(at, offset, reach);
            self.discover(at.y.wrapping_add_signed(offset), found);
        }
    }

    /// Opens to everyone the resources among the squares just revealed in row `y`.
    #[inline(always)]
    fn discover(&mut self, y: u8, revealed: u64) {
        for x in members(revealed & self.resource_rows[usize::from(y) % MAX_SIDE]) {
            if let Some((_, index)) = self.thing_at(Square { x: x as u8, y }) {
                self.resources.open_to(index.into(), u8::MAX);
            }
        }
    }

    /// The bit set of `collect`, `visit` and `explore` that are offered to `seat`.
    #[inline(always)]
    pub fn errands(&self, seat: usize) -> u8 {
        u8::from(self.resources.open[seat] > 0) << COLLECT
            | u8::from(self.sites.open[seat] > 0) << VISIT
            | u8::from(self.fog.count > 0) << EXPLORE
    }
}

impl<S: Simd> Scene for World<'_, S> {
    #[inline(always)]
    fn track(&self) -> &Track {
        &self.rules.track
    }

    #[inline(always)]
    fn explorers(&self) -> &[Explorer] {
        &self.explorers[..self.rules.players]
    }

    #[inline(always)]
    fn seat(&self) -> usize {
        self.seat
    }

    fn passed(&self) -> u32 {
        self.counts.passed
    }

    fn unrevealed(&self) -> u32 {
        self.fog.count
    }

    fn actions(&self) -> u8 {
        self.errands(self.seat) | 1 << WANDER | 1 << WAIT
    }

    fn distance(&self, action: usize) -> u8 {
        let (geometry, at) = (self.rules.geometry, self.explorers[self.seat].at);
        self.simd.vectorize(
            #[inline(always)]
            || match action {
                COLLECT => self.resources.distance(geometry, self.seat, at),
                VISIT => self.site_distances[self.seat],
                EXPLORE if self.fog.count > 0 => self.fog.nearest(geometry, at, 1, 0).0,
                WANDER => 1,
                _ => 0,
            },
        )
    }
}
