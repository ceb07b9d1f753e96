//! The twin of `rounded.rs`: one seat's turns left from every card, for sixteen games at a time.
#![expect(
    clippy::needless_range_loop,
    reason = "a lane or position indexes several arrays at once"
)]

use std::hint::black_box;

use fearless_simd::prelude::{Bytes as _, Select, SimdBase, SimdCombine, SimdInt, SimdMask};
use fearless_simd::{Simd, u16x8, u16x16, u16x32};

use super::outlooks::{Outlooks, slot_of};
use super::policy::SeatPolicy;
use super::racers::{ByCell, FAR_LEAPS_FROM, Racers};
use crate::games::irps::board::{LANES, POSITIONS};
use crate::games::irps::retry_table::LONGEST_LEAP;
use crate::games::irps::rounded::{NEAR_LEAPS, Plan, Records, RoundedSolver, TURN};
use crate::games::irps::rules::Rules;
use crate::games::irps::schema::{ATTEMPT, FORWARD, LEFT, RIGHT};
use crate::vector::{BytesExt, SLOTS, Shorts, apart, multiply_high, transpose};

/// A number for each game of a group.
type Turns<S> = u16x16<S>;
const GROUP: usize = 16;

/// The same number for each lane's card at one position, and for all 64 games in the order of
/// [`Shorts`].
type Row = [[u16; SLOTS]; LANES];

/// By lane, and by slot.
type Classes = [[u8; SLOTS]; LANES];

/// One group's way down the board.
struct Descent<'a, S: Simd> {
    solver: &'a RoundedSolver,
    /// Which sixteen of the games.
    group: usize,
    /// By lane: the turns left after a move of one card, of two and so on, wherever it really ends.
    ahead: [[Turns<S>; LONGEST_LEAP]; LANES],
}

/// The four cards at one position, for a player who keeps at whichever it attempts.
struct Crossing<S: Simd> {
    forward: [Turns<S>; LANES],
    /// The turns left for one who is about to enter that lane sideways.
    entering: [Turns<S>; LANES],
    best: [Turns<S>; LANES],
}

/// Working memory, by position.
pub(super) struct Workings {
    /// Each card's class times two, which a load can scale to its record.
    classes: [Classes; POSITIONS],
    /// Above 0 where the card ends a leap.
    stops: [Row; POSITIONS],
    /// How many lanes to the right the quickest attempt is.
    attempts: [Row; POSITIONS],
    /// The turns left with the best play; 0 past the ace.
    best: [Row; POSITIONS + 1],
}

impl Workings {
    /// The turns left from the cards at a position, for the seat that was solved last.
    pub fn turns_left(&self, position: usize) -> &[[u16; SLOTS]; LANES] {
        &self.best[position]
    }

    pub fn new() -> Box<Self> {
        let zeros = [[[0; SLOTS]; LANES]; POSITIONS];
        Box::new(Self {
            classes: [[[0; SLOTS]; LANES]; POSITIONS],
            stops: zeros,
            attempts: zeros,
            best: [zeros[0]; POSITIONS + 1],
        })
    }
}

/// Fills in `outlooks` and `quickest`, as far as the policy reads them. Games that `are_alike` are
/// solved only once.
#[inline(always)]
pub(super) fn solve<S: Simd>(
    rules: &Rules,
    solver: &RoundedSolver,
    policy: &SeatPolicy,
    board: &ByCell<S>,
    racers: &mut Racers<S>,
    rows: &mut Workings,
    are_alike: bool,
) {
    let simd = racers.cell.simd;
    apart(
        simd,
        #[inline(always)]
        || {
            for position in 0..rules.ace + 1 {
                for lane in 0..LANES {
                    let (card, class) = (board[lane][position], racers.classes[lane][position]);
                    rows.classes[position][lane] = (class + class).to_array();
                    let lacking = (card >> 2)
                        .look_up(rules.pips_to_pass)
                        .saturating_sub(racers.pips(card));
                    rows.stops[position][lane] = Shorts::of(lacking).to_array();
                }
            }
            let mut descent = Descent {
                solver,
                group: 0,
                ahead: [[Turns::splat(simd, 0); LONGEST_LEAP]; LANES],
            };
            for group in 0..if are_alike { 1 } else { SLOTS / GROUP } {
                descent.group = group;
                descent.descend(rules, policy, rows, racers.outlooks.as_deref_mut());
            }
            if are_alike {
                for column in rows.best.iter_mut().chain(&mut rows.attempts).flatten() {
                    *column = [column[0]; SLOTS];
                }
                racers
                    .outlooks
                    .iter_mut()
                    .for_each(|outlooks| outlooks.repeat_the_first());
            }
            if policy.takes_the_quickest() {
                note_the_quickest(rules.ace, rows, &mut racers.quickest);
            }
        },
    );
}

impl<S: Simd> Descent<'_, S> {
    #[inline(always)]
    fn descend(
        &mut self,
        rules: &Rules,
        policy: &SeatPolicy,
        rows: &mut Workings,
        mut outlooks: Option<&mut Outlooks>,
    ) {
        let notes_attempts = policy.takes_the_quickest();
        self.fill_ahead(&[Turns::splat(self.ahead[0][0].simd, 0); LANES]);
        for position in (0..(rules.ace + 1).min(POSITIONS)).rev() {
            let (classes, may_go_sideways) =
                (&rows.classes[position], rules.may_go_sideways(position));
            let crossing = self.cross(classes, may_go_sideways);
            self.store(&crossing.best, &mut rows.best[position]);
            if notes_attempts {
                self.store(&crossing.quickest(), &mut rows.attempts[position]);
            }
            if let Some(outlooks) = &mut outlooks {
                let mut by_lane = [crossing.best; LANES];
                for lane in 0..LANES {
                    by_lane[lane] = [crossing.best[lane]; 4];
                }
                if may_go_sideways && policy.reads_turns_left[ATTEMPT] {
                    self.try_each_option(classes, &crossing, &mut by_lane);
                }
                outlooks.store(position as u8, self.group, by_lane);
            }
            if position == rules.ace {
                self.fill_ahead(&crossing.best);
            } else {
                self.step_back(rules, &rows.stops[position], &crossing.best);
            }
        }
    }

    #[inline(always)]
    fn own<'r>(&self, column: &'r [u16; SLOTS]) -> &'r [u16; GROUP] {
        &column.as_chunks().0[self.group % 4]
    }

    #[inline(always)]
    fn store(&self, turns: &[Turns<S>; LANES], row: &mut Row) {
        for lane in 0..LANES {
            turns[lane].store_array(&mut row[lane].as_chunks_mut().0[self.group % 4]);
        }
    }

    #[inline(always)]
    fn records(&self, records: &Records, classes: &[u8; SLOTS]) -> [Turns<S>; 8] {
        // Loading the classes again is quicker than the compiler's way of keeping them for the next
        // records.
        let classes: &[u8; 2 * GROUP - 1] = black_box(
            classes[slot_of(self.group, 0)..]
                .first_chunk()
                .expect("a group is every other slot"),
        );
        let (simd, halves) = (
            self.ahead[0][0].simd,
            records.as_flattened().as_chunks::<4>().0,
        );
        let record = |game: usize| halves[usize::from(classes[2 * game])..][..2].as_flattened();
        let mut rows = [Turns::splat(simd, 0); 8];
        for (game, row) in rows.iter_mut().enumerate() {
            *row = u16x8::from_slice(simd, record(game))
                .combine(u16x8::from_slice(simd, record(8 + game)));
        }
        transpose(rows)
    }

    /// The twin of `Plan::read`.
    #[inline(always)]
    fn read(&self, plan: &Plan, classes: &Classes, lane: usize) -> [Turns<S>; 3] {
        let (ahead, near) = (&self.ahead[lane], self.records(&plan.near, &classes[lane]));
        let mut saved = Turns::splat(ahead[0].simd, 0);
        for leap in 0..NEAR_LEAPS {
            saved += multiply_high(ahead[0].saturating_sub(ahead[1 + leap]), near[2 + leap]);
        }
        if self.solver.has_far_leaps {
            let far = self.records(&plan.far, &classes[lane]);
            for leap in NEAR_LEAPS..LONGEST_LEAP - 1 {
                saved += multiply_high(
                    ahead[0].saturating_sub(ahead[1 + leap]),
                    far[leap - NEAR_LEAPS],
                );
            }
        }
        [near[0], near[1], saved]
    }

    #[inline(always)]
    fn cross(&self, classes: &Classes, may_go_sideways: bool) -> Crossing<S> {
        let never = Turns::splat(self.ahead[0][0].simd, u16::MAX);
        let (mut forward, mut tries) = ([never; LANES], [never; LANES]);
        for lane in 0..LANES {
            let [attempts, sidesteps, saved] = self.read(&self.solver.keep_at_it, classes, lane);
            (forward[lane], tries[lane]) = (
                attempts + self.ahead[lane][0] - saved,
                if may_go_sideways { sidesteps } else { never },
            );
        }
        let mut crossing = Crossing {
            forward,
            entering: tries,
            best: forward,
        };
        for _ in 0..2 {
            crossing.enter(&tries);
            for lane in 0..LANES {
                crossing.best[lane] =
                    forward[lane].min(crossing.entering[lane ^ 1].min(crossing.entering[lane ^ 3]));
            }
        }
        crossing.enter(&tries);
        crossing
    }

    /// Fills in the outlooks of a `row` of cards, by lane and option of `attempt`.
    #[inline(always)]
    fn try_each_option(
        &self,
        classes: &Classes,
        crossing: &Crossing<S>,
        row: &mut [[Turns<S>; 4]; LANES],
    ) {
        let best = &crossing.best;
        let (mut stays, mut stays_beside, mut saved) = (*best, *best, *best);
        for lane in 0..LANES {
            [stays[lane], stays_beside[lane], saved[lane]] =
                self.read(&self.solver.try_once, classes, lane);
        }
        for lane in 0..LANES {
            for (side, other) in [(LEFT, (lane + 3) % LANES), (RIGHT, (lane + 1) % LANES)] {
                let given_up = after_a_try(best[other], best[lane], stays_beside[other]);
                row[lane][side] = crossing.entering[other].min(given_up.max(best[lane] + 1));
            }
            let instead = row[lane][LEFT].min(row[lane][RIGHT]);
            let given_up = after_a_try(self.ahead[lane][0], instead, stays[lane]) - saved[lane];
            row[lane][FORWARD] = crossing.forward[lane].min(given_up.max(best[lane] + 1));
        }
    }

    #[inline(always)]
    fn fill_ahead(&mut self, turns: &[Turns<S>; LANES]) {
        for lane in 0..LANES {
            for leap in 0..LONGEST_LEAP {
                self.ahead[lane][leap] = turns[lane];
            }
        }
    }

    /// Makes the cards just solved the next ones ahead.
    #[inline(always)]
    fn step_back(&mut self, rules: &Rules, stops: &Row, best: &[Turns<S>; LANES]) {
        let forbidden = Turns::splat(
            best[0].simd,
            if rules.forbid_blocked_leap {
                u16::MAX
            } else {
                0
            },
        );
        for lane in 0..LANES {
            let passes = Turns::load_array_ref(forbidden.simd, self.own(&stops[lane])).simd_eq(0);
            let (ahead, stopped) = (&mut self.ahead[lane], best[lane] | forbidden);
            if self.solver.has_far_leaps {
                for leap in (NEAR_LEAPS + 1..LONGEST_LEAP).rev() {
                    ahead[leap] = passes.select(ahead[leap - 1], stopped);
                }
            }
            for leap in (1..NEAR_LEAPS + 1).rev() {
                ahead[leap] = passes.select(ahead[leap - 1], stopped);
            }
            ahead[0] = best[lane];
        }
    }
}

impl<S: Simd> Crossing<S> {
    #[inline(always)]
    fn enter(&mut self, tries: &[Turns<S>; LANES]) {
        for lane in 0..LANES {
            self.entering[lane] = tries[lane].saturating_add(self.best[lane]);
        }
    }

    /// By lane: how many lanes to the right its quickest attempt is.
    #[inline(always)]
    fn quickest(&self) -> [Turns<S>; LANES] {
        let (zero, mut lanes) = (Turns::splat(self.best[0].simd, 0), self.best);
        for lane in 0..LANES {
            let sideways = self.entering[(lane + 3) % LANES]
                .simd_eq(self.best[lane])
                .select(zero + 3, zero + 1);
            lanes[lane] = self.forward[lane]
                .simd_eq(self.best[lane])
                .select(zero, sideways);
        }
        lanes
    }
}

#[inline(always)]
fn after_a_try<S: Simd>(moved: Turns<S>, stayed: Turns<S>, stays: Turns<S>) -> Turns<S> {
    moved - multiply_high(moved, stays) + multiply_high(stayed, stays) + TURN
}

/// Fills in [`Racers::quickest`].
#[inline(always)]
fn note_the_quickest<S: Simd>(
    ace: usize,
    Workings { attempts, best, .. }: &Workings,
    [low, high]: &mut [ByCell<S>; 2],
) {
    let simd = low[0][0].simd;
    for position in 0..ace + 1 {
        for lane in 0..LANES {
            let (step, mut declined) = (
                Shorts::from_array(simd, &best[position + 1][lane]),
                Shorts::splat(simd, 0),
            );
            for landing in best[..ace + 1].iter().skip(position + 2).rev() {
                let landing = Shorts::from_array(simd, &landing[lane]);
                for (half, bits) in declined.0.iter_mut().enumerate() {
                    *bits = *bits + *bits
                        - step.0[half]
                            .simd_le(landing.0[half])
                            .to_vector()
                            .bitcast::<u16x32<S>>();
                }
            }
            let attempt = Shorts::from_array(simd, &attempts[position][lane]);
            let bytes = declined.times(Shorts::splat(simd, 4)).plus(attempt).bytes();
            low[lane][position] = bytes[0];
            if position < FAR_LEAPS_FROM {
                high[lane][position] = bytes[1];
            }
        }
    }
}
