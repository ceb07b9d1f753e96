//! A plain solver for one irps player, which shares nothing with the product's: value iteration
//! over lane, position, the card last attempted and the streak on it.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

const RANKS: [&str; 13] = [
    "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A",
];
const ACE: usize = 12;
pub const ATTEMPTS: [&str; 3] = ["forward", "left", "right"];

/// Rules, a board and a character. A card is a rank, as an index into [`RANKS`], and a suit.
pub struct Puzzle {
    lanes: [Vec<(usize, usize)>; 4],
    /// The suits of the pieces of 1, 2 and 3 pips.
    pieces: [usize; 3],
    offset: i32,
    pub ace: usize,
    pub base_dice: usize,
    pub retry_dice: usize,
    auto_advance: usize,
    face_pips: [usize; 3],
    leaps: bool,
    sideways: bool,
    forbid: bool,
    sideways_retry: bool,
    ace_sideways: bool,
    /// The chances of attribute and flair dice.
    pub gm: [f64; 2],
}

/// The lane, the attempt that the streak belongs to, and the streak.
type State = (usize, usize, usize);

/// What an attempt leads to: the chances of states at the same position, and of known numbers of
/// turns.
#[derive(Default)]
struct Outcomes {
    staying: Vec<(f64, State)>,
    leaving: Vec<(f64, f64)>,
}

/// By position and lane, with no streak: the expected turns after each attempt.
pub struct Solution(Vec<[[f64; 3]; 4]>);

impl Solution {
    pub fn after(&self, lane: usize, position: usize, attempt: usize) -> f64 {
        self.0[position][lane][attempt]
    }

    pub fn turns(&self, lane: usize, position: usize) -> f64 {
        self.0[position][lane]
            .into_iter()
            .fold(f64::INFINITY, f64::min)
    }
}

impl Puzzle {
    pub fn random(seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut deck: Vec<(usize, usize)> = (0..48).map(|card| (card / 4, card % 4)).collect();
        deck.shuffle(&mut rng);
        let (length, turn) = (rng.random_range(1..=12), rng.random_range(0..4));
        let mut one_of = |values: &[usize]| values[rng.random_range(0..values.len())];
        let mut usually = || one_of(&[0, 1, 1, 1]) == 1;
        let [leaps, sideways, halt, sideways_retry, ace_sideways] = [(); 5].map(|()| usually());
        Self {
            lanes: [0, 1, 2, 3]
                .map(|lane| [&deck[12 * lane..][..length], &[(ACE, (lane + turn) % 4)]].concat()),
            pieces: [(); 3].map(|()| one_of(&[0, 1, 2, 3])),
            offset: one_of(&[0, 1, 3, 5, 5, 9]) as i32 - 1,
            ace: one_of(&[3, 12, 18, 24, 24, 35]),
            base_dice: one_of(&[0, 1, 2, 2, 3, 6]),
            retry_dice: one_of(&[0, 1, 1, 1, 2, 4]),
            auto_advance: one_of(&[0, 0, 1, 2, 3, 3, 7]),
            face_pips: [(); 3].map(|()| one_of(&[0, 1, 2, 3, 7])),
            gm: [(); 2].map(|()| one_of(&[0, 0, 0, 3, 10]) as f64 / 10.0),
            leaps,
            sideways,
            forbid: !halt,
            sideways_retry,
            ace_sideways,
        }
    }

    /// The same, as settings of a scenario.
    pub fn settings(&self) -> String {
        let Self {
            offset,
            ace,
            base_dice,
            retry_dice,
            auto_advance,
            leaps,
            sideways,
            sideways_retry,
            ..
        } = self;
        let name = |&(rank, suit): &(usize, usize)| {
            format!("{}{}", RANKS[rank], ["S", "C", "H", "D"][suit])
        };
        let board = self
            .lanes
            .each_ref()
            .map(|lane| lane.iter().map(name).collect::<Vec<_>>().join(" "));
        let [small, middle, large] = self.pieces.map(|suit| ["B", "G", "R", "Y"][suit]);
        let ([jack, queen, king], [attribute, flair]) = (self.face_pips, self.gm);
        let (blocked_leap, ace_sideways) = (
            if self.forbid { "forbid" } else { "halt" },
            self.ace_sideways,
        );
        format!(
            "board={board:?}; characters=['3{large} 2{middle} 1{small}']; \
             difficulty.offset={offset}; difficulty.ace={ace}; base_dice={base_dice}; \
             retry_dice={retry_dice}; auto_advance={auto_advance}; leaps={leaps}; \
             sideways={sideways}; sideways_retry={sideways_retry}; ace_sideways={ace_sideways}; \
             blocked_leap={blocked_leap}; face_pips.jack={jack}; face_pips.queen={queen}; \
             face_pips.king={king}; gm.attribute_chance={attribute}; gm.flair_chance={flair}"
        )
    }

    /// A `straight` player never sidesteps and takes every leap.
    pub fn solve(&self, straight: bool) -> Solution {
        let (last, pools) = (self.lanes[0].len() - 1, self.pools());
        let mut solution = Solution(vec![[[f64::INFINITY; 3]; 4]; last + 1]);
        for position in (0..=last).rev() {
            let may_sidestep = !straight && self.sideways && (self.ace_sideways || position < last);
            let mut choices: BTreeMap<State, Vec<Outcomes>> = BTreeMap::new();
            let mut open: Vec<State> = (0..4).map(|lane| (lane, 0, 0)).collect();
            while let Some(state) = open.pop() {
                choices.entry(state).or_insert_with(|| {
                    let attempts = 0..if may_sidestep { 3 } else { 1 };
                    let outcomes = |attempt| {
                        self.outcomes(state, position, attempt, &pools, &solution, straight)
                    };
                    let all: Vec<Outcomes> = attempts.map(outcomes).collect();
                    open.extend(
                        all.iter()
                            .flat_map(|outcomes| &outcomes.staying)
                            .map(|(_, next)| *next),
                    );
                    all
                });
            }
            let turns = iterate(&choices);
            for lane in 0..4 {
                for (attempt, outcomes) in choices[&(lane, 0, 0)].iter().enumerate() {
                    solution.0[position][lane][attempt] = 1.0 + outcomes.beyond(&turns, None).1;
                }
            }
        }
        solution
    }

    fn outcomes(
        &self,
        (lane, attempted, streak): State,
        position: usize,
        attempt: usize,
        pools: &[Vec<f64>],
        ahead: &Solution,
        straight: bool,
    ) -> Outcomes {
        let (target, is_forward) = ((lane + [0, 3, 1][attempt]) % 4, attempt == 0);
        let (rank, suit) = self.lanes[target][position];
        let need = if rank == ACE {
            self.ace
        } else {
            (rank as i32 + 2 + self.offset) as usize
        };
        let streak = if attempt == attempted { streak } else { 0 };
        let retry_dice = if is_forward || self.sideways_retry {
            self.retry_dice
        } else {
            0
        };
        let may_advance = is_forward && rank != ACE && self.auto_advance > 0;
        let mut outcomes = Outcomes::default();
        for (multiple, totals) in pools[self.base_dice + self.pips(suit) + retry_dice * streak]
            .chunks(need)
            .enumerate()
        {
            let (chance, step) = (totals.iter().sum::<f64>(), || {
                ahead.turns(lane, position + 1)
            });
            match multiple {
                _ if chance == 0.0 => {}
                0 if may_advance && streak + 1 == self.auto_advance => {
                    outcomes.leaving.push((chance, step()))
                }
                // A streak that can change nothing is not counted, which keeps the states finite.
                0 if !may_advance && retry_dice == 0 => {
                    outcomes.staying.push((chance, (lane, 0, 0)))
                }
                0 => outcomes.staying.push((chance, (lane, attempt, streak + 1))),
                _ if !is_forward => outcomes.staying.push((chance, (target, 0, 0))),
                _ if rank == ACE => outcomes.leaving.push((chance, 0.0)),
                _ => {
                    let leap = ahead.turns(lane, self.landing(lane, position, multiple));
                    outcomes
                        .leaving
                        .push((chance, if straight { leap } else { leap.min(step()) }));
                }
            }
        }
        outcomes
    }

    /// Where a leap of `cards` ends; one card ahead if there is none.
    fn landing(&self, lane: usize, position: usize, cards: usize) -> usize {
        let goal = (position + if self.leaps { cards } else { 1 }).min(self.lanes[lane].len() - 1);
        let blocks = |&(rank, suit): &(usize, usize)| {
            rank >= 9 && self.pips(suit) < self.face_pips[rank - 9]
        };
        match (position + 1..goal).find(|&over| blocks(&self.lanes[lane][over])) {
            Some(_) if self.forbid => position + 1,
            Some(face) => face,
            None => goal,
        }
    }

    fn pips(&self, suit: usize) -> usize {
        (0..3)
            .filter(|&piece| self.pieces[piece] == suit)
            .map(|piece| piece + 1)
            .sum()
    }

    /// By the number of dice before the GM's, the chance of each total.
    fn pools(&self) -> Vec<Vec<f64>> {
        let with_die = |totals: &[f64], chance: f64| {
            let mut more = vec![0.0; totals.len() + 6];
            for (total, weight) in totals.iter().enumerate() {
                more[total] += weight * (1.0 - chance);
                more[total + 1..][..6]
                    .iter_mut()
                    .for_each(|sum| *sum += weight * chance / 6.0);
            }
            more
        };
        let [attribute, flair] = self.gm;
        let gm = [attribute, attribute, attribute, flair]
            .into_iter()
            .fold(vec![1.0], |sums, die| with_die(&sums, die));
        std::iter::successors(Some(gm), |fewer| Some(with_die(fewer, 1.0)))
            .take(45)
            .collect()
    }
}

impl Outcomes {
    /// The chance of any outcome but `except`, and the turns that those add up to.
    fn beyond(&self, turns: &BTreeMap<State, f64>, except: Option<State>) -> (f64, f64) {
        let staying = self
            .staying
            .iter()
            .filter(|(_, state)| Some(*state) != except);
        let all = staying
            .map(|(chance, state)| (*chance, turns[state]))
            .chain(self.leaving.iter().copied());
        all.fold((0.0, 0.0), |(sum, total), (chance, turns)| {
            (sum + chance, total + chance * turns)
        })
    }
}

/// Lowers every state's turns from infinity until none moves. An attempt that can leave the state
/// as it was is repeated in closed form, or a chance of 1e-22 would take as many sweeps.
fn iterate(choices: &BTreeMap<State, Vec<Outcomes>>) -> BTreeMap<State, f64> {
    let mut turns: BTreeMap<State, f64> = choices
        .keys()
        .map(|state| (*state, f64::INFINITY))
        .collect();
    loop {
        let mut has_moved = false;
        for (state, attempts) in choices.iter().rev() {
            let repeated = attempts
                .iter()
                .map(|outcomes| outcomes.beyond(&turns, Some(*state)));
            let best = repeated
                .map(|(chance, later)| (1.0 + later) / chance)
                .fold(f64::INFINITY, f64::min);
            has_moved |= best < turns[state] * (1.0 - 1e-14);
            turns.insert(*state, best);
        }
        if !has_moved {
            return turns;
        }
    }
}
