//! The map: squares, the things on them, and how one moves between them.

use crate::games::prelude::*;
use crate::random::scaled;

pub(super) const MAX_SIDE: usize = 64;

/// Counted from 0, from the south-west. Aligned so, a square with its thing is written in one go.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(align(2))]
pub(super) struct Square {
    pub x: u8,
    pub y: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Thing {
    Site,
    Monster,
    Spring,
    Cache,
}

impl Thing {
    /// In the order of scattering: changing the number of caches moves nothing else.
    pub const ALL: [Self; 4] = [Self::Site, Self::Monster, Self::Spring, Self::Cache];

    pub fn symbol(self) -> char {
        ['V', 'M', '+', '*'][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["site", "monster", "spring", "cache"][self as usize]
    }

    #[inline(always)]
    pub fn is_resource(self) -> bool {
        matches!(self, Self::Spring | Self::Cache)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Map {
    pub width: usize,
    pub height: usize,
    /// Equally near things are drawn from in this order. In a game, a cache or spring moves to the
    /// end when it is found.
    pub things: Vec<(Square, Thing)>,
}

impl Map {
    /// Adds `counts[thing]` of each thing, on squares that are not `taken` (bit `x` of row `y`).
    #[inline(always)]
    pub fn scatter(&mut self, counts: [usize; 4], mut taken: [u64; MAX_SIDE], luck: Luck) {
        let (mut stream, width, height, mut next) =
            (luck.stream(), self.width, self.height, self.things.len());
        for (thing, count) in Thing::ALL.into_iter().zip(counts) {
            self.things
                .resize(self.things.len() + count, (Square::default(), thing));
        }
        let things = &mut self.things[..];
        while next < things.len() {
            // Drawn this many at a time, they fill the vectors.
            let (mut columns, mut rows) = ([0; 32], [0; 32]);
            for (x, y) in columns.iter_mut().zip(&mut rows) {
                // What the choice of a column leaves of a draw chooses the row.
                let draw = stream.draw();
                (*x, *y) = (
                    scaled(draw, width) as u8,
                    scaled(draw.wrapping_mul(width as u32), height) as u8,
                );
            }
            for (&x, &y) in columns.iter().zip(&rows) {
                let Some((square, _)) = things.get_mut(next) else {
                    break;
                };
                let (row, bit) = (
                    &mut taken[usize::from(y) % MAX_SIDE],
                    1 << (x % MAX_SIDE as u8),
                );
                (*square, next) = (Square { x, y }, next + usize::from(*row & bit == 0));
                *row |= bit;
            }
        }
    }

    pub fn count(&self, thing: Thing) -> usize {
        self.things
            .iter()
            .filter(|(_, other)| *other == thing)
            .count()
    }

    /// By [`Thing`].
    pub fn counts(&self) -> [usize; 4] {
        Thing::ALL.map(|thing| self.count(thing))
    }

    /// Each square's symbol, with `.` for no thing: by row from the south, then by column.
    pub fn symbols(&self) -> Vec<Vec<char>> {
        let mut rows = vec![vec!['.'; self.width]; self.height];
        for (square, thing) in &self.things {
            rows[usize::from(square.y)][usize::from(square.x)] = thing.symbol();
        }
        rows
    }

    pub fn has(&self, square: Square) -> bool {
        usize::from(square.x) < self.width && usize::from(square.y) < self.height
    }

    /// Every square, row by row from the south.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let width = self.width as u8;
        (0..self.height as u8).flat_map(move |y| (0..width).map(move |x| Square { x, y }))
    }

    /// The squares at most `reach` columns and rows from `centre`, row by row from the south.
    pub fn around(&self, centre: Square, reach: u8) -> impl Iterator<Item = Square> + use<> {
        let span =
            |at: u8, size: usize| at.saturating_sub(reach)..=(at + reach).min(size as u8 - 1);
        let columns = span(centre.x, self.width);
        span(centre.y, self.height).flat_map(move |y| columns.clone().map(move |x| Square { x, y }))
    }
}

/// Whether steps may be diagonal, and what follows from that.
#[derive(Debug, Clone, Copy)]
pub(super) struct Geometry {
    pub diagonal: bool,
}

impl Geometry {
    #[inline(always)]
    pub fn distance(self, a: Square, b: Square) -> u8 {
        let (across, up) = (a.x.abs_diff(b.x), a.y.abs_diff(b.y));
        if self.diagonal {
            across.max(up)
        } else {
            across + up
        }
    }

    /// Orders squares that are equally far from `centre`, given row by row from the south. With
    /// diagonal steps they lie on a square ring, whose south, north, west and east sides come in
    /// turn. Otherwise those to the east come last.
    pub fn in_drawing_order(self, centre: Square, mut ring: Vec<Square>) -> Vec<Square> {
        if self.diagonal {
            let is_on_a_row =
                |square: &Square| square.y.abs_diff(centre.y) == self.distance(centre, *square);
            ring.sort_by_key(|square| (!is_on_a_row(square)).then_some(square.x));
        } else {
            ring.sort_by_key(|square| square.x > centre.x);
        }
        ring
    }

    /// The squares one step away, in drawing order. Those beyond the west or south edge wrap to
    /// 255.
    pub fn neighbours(self, of: Square) -> impl Iterator<Item = Square> {
        const WITH_DIAGONALS: &[(i8, i8)] = &[
            (-1, -1),
            (0, -1),
            (1, -1),
            (-1, 1),
            (0, 1),
            (1, 1),
            (-1, 0),
            (1, 0),
        ];
        let steps = if self.diagonal {
            WITH_DIAGONALS
        } else {
            &[(0, -1), (-1, 0), (0, 1), (1, 0)]
        };
        steps.iter().map(move |&(across, up)| Square {
            x: of.x.wrapping_add_signed(across),
            y: of.y.wrapping_add_signed(up),
        })
    }

    /// One step from `from` toward `to`.
    #[inline(always)]
    pub fn step(self, from: Square, to: Square) -> Square {
        let closer = |from: u8, to: u8| from + u8::from(to > from) - u8::from(to < from);
        let goes_across = from.x.abs_diff(to.x) >= from.y.abs_diff(to.y);
        Square {
            x: if self.diagonal | goes_across {
                closer(from.x, to.x)
            } else {
                from.x
            },
            y: if self.diagonal | !goes_across {
                closer(from.y, to.y)
            } else {
                from.y
            },
        }
    }
}
