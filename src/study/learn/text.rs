//! Writes what the learner knows as strategy files, in the game's own units.

use super::scores::{Factor, Input, Scorer, Sum};
use crate::model::{LEARNER_PARAMS, SEARCHER_SEARCH, Schema, random_rule, strategy_file_text};
use crate::scenario::LearnedTexts;
use crate::script::{DecisionKind, OPTION_NAME};
use crate::text::counted;

const HOW_TO_READ: &str = "\
# Each decision has a score. The answer is yes if the score is above 0, and a choice takes the
# option with the highest. A line of a choice says what one of the option's numbers, or its name, is
# worth in the present state of the game. A line with `max` counts only where it is above 0.
";
/// The chance to win that the searcher takes a point of the learner's score to be worth. The
/// searcher thus overrules a clear choice of the learner only if the play-outs differ by more than
/// their noise of about 0.05.
const WIN_CHANCE_PER_POINT: f64 = 0.02;
/// A weight is written with this many digits after its first.
const FURTHER_DIGITS: usize = 3;

pub(super) fn learned_texts(schema: &Schema, scorers: &[Scorer], games: u64) -> LearnedTexts {
    let Schema {
        name, vocabulary, ..
    } = schema;
    let about = format!("was trained from nothing, in {}", counted(games, "game"));
    let sections = format!("{LEARNER_PARAMS}\n{HOW_TO_READ}");
    let learner = strategy_file_text(name, &about, &sections, vocabulary, |index, decision| {
        learner_rules(&scorers[index], decision)
    });
    let about = "plays each option out, and overrules the learner where that is clearly better";
    let searcher = strategy_file_text(name, about, SEARCHER_SEARCH, vocabulary, |index, kind| {
        searcher_rule(&scorers[index], kind)
    });
    LearnedTexts {
        learner,
        searcher: vocabulary.has_playouts.then_some(searcher),
    }
}

fn learner_rules(scorer: &Scorer, decision: &DecisionKind) -> String {
    if scorer.sums.is_empty() {
        return random_rule(decision);
    }
    let score = score_text(scorer, decision);
    if decision.is_yes_no() {
        let condition = format!("whim * (random - 0.5) + (\n{score}) > 0");
        return format!("\"\"\"if(random < slips, random < 0.5, {condition})\"\"\"");
    }
    // Each option draws its own number, so the chance of a slip is shared out among them.
    let slip = format!(
        "any with highest random if random < slips / {:.1}",
        scorer.mean_options
    );
    format!("[\"{slip}\", \"\"\"any with highest whim * random + (\n{score})\"\"\"]")
}

fn searcher_rule(scorer: &Scorer, decision: &DecisionKind) -> String {
    let advice = format!(
        "{WIN_CHANCE_PER_POINT} * ((\n{}))",
        score_text(scorer, decision)
    );
    if decision.is_yes_no() {
        format!("\"\"\"win_chance_yes - win_chance_no + {advice} > 0\"\"\"")
    } else {
        format!("\"\"\"any with highest win_chance + {advice}\"\"\"")
    }
}

/// The score as an expression, with a line for each sum. The lines for names stand in parentheses
/// of their own, which keeps the expression within its limit of levels.
fn score_text(scorer: &Scorer, decision: &DecisionKind) -> String {
    let mut text = String::from("    0\n");
    let mut names = String::new();
    for sum in &scorer.sums {
        match sum.factor {
            Factor::One => text = format!("    {}\n", sum_text(scorer, sum, 1.0)),
            Factor::Bend(sign) => {
                let sign = if sign > 0.0 { '+' } else { '-' };
                text += &format!("  {sign} max(0, {})\n", sum_text(scorer, sum, 1.0));
            }
            Factor::Number(index) => {
                let input = &scorer.inputs[index];
                let excess = format!("{}{}", input_text(input), signed(-input.mean));
                let worth = sum_text(scorer, sum, input.spread);
                text += &format!("  + ({excess}) * ({worth})\n");
            }
            Factor::Name(index) => {
                let test = format!("{OPTION_NAME} == '{}'", decision.options[index]);
                names += &format!("  + if({test}, {}, 0)\n", sum_text(scorer, sum, 1.0));
            }
        }
    }
    if !names.is_empty() {
        text += &format!("  ) + (0\n{names}");
    }
    text
}

/// `sum` divided by `divisor`, with the scaling of its inputs worked into the weights.
fn sum_text(scorer: &Scorer, sum: &Sum, divisor: f64) -> String {
    let weights = scorer.weights_of(sum);
    let mut constant = weights[0] / divisor;
    let mut terms = String::new();
    for (weight, input) in weights[1..].iter().zip(&scorer.inputs) {
        let weight = rounded(weight / input.spread / divisor);
        constant -= weight * input.mean;
        terms += &format!("{} * {}", signed(weight), input_text(input));
    }
    format!("{}{terms}", rounded(constant))
}

fn input_text(input: &Input) -> String {
    if input.is_truth {
        format!("if({}, 1, 0)", input.name)
    } else {
        input.name.clone()
    }
}

/// A number as a further term of a sum, such as ` - 0.25`.
fn signed(number: f64) -> String {
    let sign = if number < 0.0 { '-' } else { '+' };
    format!(" {sign} {}", rounded(number.abs()))
}

fn rounded(number: f64) -> f64 {
    let text = format!("{number:.FURTHER_DIGITS$e}");
    text.parse().expect("Rust reads the numbers that it writes")
}
