//! Is it decided at set-up? Many deals, each played many times.

use super::terms::deals_and_repeats;
use crate::games::irps::cards::SHAPES;
use crate::report::prelude::*;

const MOST_DEALS: u64 = 4000;

const RANKS: [&str; MAX_PLAYERS] = ["favourite", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];
const CAUSES: [&str; 4] = ["the seat", "the character's shape", "the board, and who fits it", "the dice"];

#[derive(Clone, Default)]
struct Deal {
    /// By seat: its wins in the even repeats, and in the odd ones.
    wins: [[u32; 2]; MAX_PLAYERS],
    shapes: [usize; MAX_PLAYERS],
}

struct Replays {
    deals: Vec<Deal>,
    players: usize,
    /// The repeats in each half.
    half: f64,
}

pub(super) fn section(context: &Context<'_>, _: &mut Notes) -> Result<Section> {
    let question = "Is it decided at set-up?";
    if !context.has_rivals() {
        return Ok(context.without_rivals(question, "there is no favourite"));
    }
    let table = &context.focus.table;
    let size @ [deals, repeats] = deals_and_repeats(context.runner.games(800_000, &[table], 1)?, MOST_DEALS);
    let (wins, shapes) = (context.seat_columns("won"), context.seat_columns("shape"));
    let add = |deal: &mut Deal, repeat: u64, rows: &Rows, row: usize| {
        for (seat, (&won, &shape)) in wins.iter().zip(&shapes).enumerate() {
            deal.wins[seat][(repeat % 2) as usize] += rows.get(won, row);
            deal.shapes[seat] = rows.get(shape, row) as usize;
        }
    };
    let replays = Replays {
        deals: context.runner.base.repeat_deals(table, size, add)?,
        players: context.players(),
        half: (repeats / 2) as f64,
    };
    let (by_rank, causes) = (replays.chances_by_rank(), replays.causes());
    let (favourite, dice) = (by_rank[0], causes[3]);
    if favourite.value == 0.0 {
        return Ok(Section::answer(question, "No game was won, so there is no favourite.", vec![]));
    }
    let verdict = match dice {
        Estimate { low, .. } if low > 0.75 => "No, the dice decide most of it",
        Estimate { low, .. } if low > 0.5 => "In part",
        Estimate { high, .. } if high < 0.5 => "Largely, yes",
        Estimate { low, high, .. } if high - low < 0.2 => "About half of it is",
        _ => return Ok(Section::answer(question, TOO_FEW, vec![])),
    };
    let (wins, fair) = (percent(favourite), round_percent(context.fair_share));
    let heading = format!("{verdict}: the favourite wins {wins} of games, where a fair share is {fair}.");
    let mut text = format!(
        "We dealt {} and played each {repeats} times. Half of those games picked the favourite and the other half \
         measured its chance, so that a lucky streak cannot flatter it.",
        counted(deals, "set-up")
    );
    if is_mixed(table) || (context.definition.seats_differ)(table) {
        text += " Here everyone keeps their seat, so the seat's part includes who sits in it.";
    }
    let plot = Plot::bars(&RANKS[..by_rank.len()], vec![Series::new("games won", by_rank)]);
    let (x, y) = (Axis::plain("the players, by their prospects at set-up"), Axis::rate("games won"));
    let ranks = Chart::new("favourite", "How often does the favourite win?", x, y, plot);
    let (x, y) = (Axis::rate("share of the outcome that it explains"), Axis::plain("cause"));
    let causes = Chart::new("causes", "What decides who wins?", x, y, Plot::ranking(CAUSES.into_iter().zip(causes)));
    let ranks = ranks.marked(Mark::fair(context.fair_share));
    Ok(Section::answer(question, heading, vec![Block::Text(text), Block::Chart(ranks), Block::Chart(causes)]))
}

impl Replays {
    /// The chance of the favourite, of the second favourite and so on. Each half ranks for the other.
    fn chances_by_rank(&self) -> Vec<Estimate> {
        let chance = |deal: &Deal, rank: usize| {
            let held_out = |half: usize| {
                let mut seats = deal.wins[..self.players].to_vec();
                seats.sort_by_key(|wins| std::cmp::Reverse(wins[half]));
                f64::from(seats[rank][1 - half])
            };
            (held_out(0) + held_out(1)) / (2.0 * self.half)
        };
        let of_rank = |rank| within_bounds(mean_of(self.deals.iter().map(|deal| chance(deal, rank))));
        (0..self.players).map(of_rank).collect()
    }

    /// Each cause's share of the variance of winning, with jackknife intervals.
    fn causes(&self) -> [Estimate; 4] {
        jackknife(self.deals.len(), |includes| self.shares(includes)).map(within_bounds)
    }

    /// The mean square of the chance to win grows as more is known: nothing, the seat, the shape too, the
    /// whole deal, the result. Each is taken from products of independent games, so that noise adds nothing.
    fn shares(&self, includes: impl Fn(usize) -> bool) -> [f64; 4] {
        let mut by_seat = vec![Sums::default(); self.players];
        let mut by_shape = vec![Sums::default(); self.players * SHAPES.len()];
        let (mut count, mut wins, mut given_deal) = (0.0, 0.0, 0.0);
        for (_, deal) in self.deals.iter().enumerate().filter(|(index, _)| includes(*index)) {
            for seat in 0..self.players {
                let [even, odd] = deal.wins[seat].map(|wins| f64::from(wins) / self.half);
                let chance = (even + odd) / 2.0;
                by_seat[seat].add(chance);
                by_shape[seat * SHAPES.len() + deal.shapes[seat]].add(chance);
                (count, wins, given_deal) = (count + 1.0, wins + chance, given_deal + even * odd);
            }
        }
        let given = |groups: &[Sums]| groups.iter().map(Sums::weighted_square).sum::<f64>() / count;
        let fair = wins / count;
        let steps = [fair * fair, given(&by_seat), given(&by_shape), given_deal / count, fair];
        std::array::from_fn(|cause| (steps[cause + 1] - steps[cause]) / (fair - fair * fair))
    }
}

#[derive(Clone, Default)]
struct Sums {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Sums {
    fn add(&mut self, value: f64) {
        *self = Self { count: self.count + 1.0, sum: self.sum + value, squares: self.squares + value * value };
    }

    /// The count times the square of the true mean.
    fn weighted_square(&self) -> f64 {
        if self.count < 2.0 { self.squares } else { (self.sum * self.sum - self.squares) / (self.count - 1.0) }
    }
}

fn within_bounds(share: Estimate) -> Estimate {
    share.map(|bound| bound.clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{GameId, Purpose};

    /// Two players and 100 repeats; `chance` is the first seat's, in per cent, by deal.
    fn replays(chance: impl Fn(usize) -> usize) -> Replays {
        let mut dice = GameId { seed: 1, deal: 0, game: 0 }.luck(Purpose::Play).stream();
        let deal = |index: usize| {
            let mut deal = Deal::default();
            (0..100).for_each(|repeat| deal.wins[usize::from(dice.below(100) >= chance(index))][repeat % 2] += 1);
            deal
        };
        Replays { deals: (0..2000).map(deal).collect(), players: 2, half: 50.0 }
    }

    #[test]
    fn pure_luck_has_no_favourite() {
        let luck = replays(|_| 50);
        assert!((luck.chances_by_rank()[0].value - 0.5).abs() < 0.005);
        assert!(luck.causes()[3].value > 0.995);
    }

    #[test]
    fn the_causes_are_told_apart() {
        // The seat moves the chance by 0.1 and the deal by 0.3, against a variance of 0.25.
        let causes = replays(|deal| if deal % 7 < 3 || deal % 14 == 3 { 90 } else { 30 }).causes();
        for (cause, truth) in causes.iter().zip([0.04, 0.0, 0.36, 0.6]) {
            assert!((cause.value - truth).abs() < 0.01, "{causes:?}");
        }
    }
}
