//! The strategies that a game gets without anybody writing them: `random`, `learner` and
//! `searcher`.
//!
//! The last two are stand-ins that know nothing of the game. A job that seats one first trains the
//! learner, and then plays what it has learned in the stand-in's place.

use super::rule_value::RuleValue;
use crate::script::{DecisionKind, Vocabulary};

/// The name of the strategy that takes each option equally often.
pub(crate) const RANDOM_STRATEGY: &str = "random";
/// The name of the strategy that is trained from nothing.
pub(crate) const LEARNER: &str = "learner";
/// The name of the strategy that plays out on top of the learner.
pub(crate) const SEARCHER: &str = "searcher";

/// The learner's section `[params]`, which is the same before and after its training. With this
/// `whim`, it strays from its best option about as often as it did while it learned.
pub(crate) const LEARNER_PARAMS: &str = "\
[params]
whim = 4            # how much chance sways a close call; with 0 the highest score always wins
slips = 0           # the share of its decisions that it makes at random
lessons = 2000000   # the games that it is trained in, or fewer if the game is slow
";

/// The searcher's section `[search]`. A hundred play-outs find a difference of about ten points
/// between two options.
pub(crate) const SEARCHER_SEARCH: &str = "\
[search]
playouts = 100
base = \"learner\"
";

/// The text of a strategy file for `game`. `sections` go before `[decide]`, and `rules` gives the
/// TOML value of each decision.
pub(crate) fn strategy_file_text(
    game: &str,
    about: &str,
    sections: &str,
    vocabulary: &Vocabulary,
    rules: impl Fn(usize, &DecisionKind) -> String,
) -> String {
    let mut text = format!("game = {}\n", RuleValue::from(game));
    text += &format!("about = {}\n\n", RuleValue::from(about));
    if !sections.is_empty() {
        text += &format!("{sections}\n");
    }
    text += "[decide]\n";
    for (index, decision) in vocabulary.decisions.iter().enumerate() {
        let key = if decision.name.is_ascii() {
            decision.name.clone()
        } else {
            RuleValue::from(decision.name.as_str()).to_string()
        };
        text += &format!("{key} = {}\n", rules(index, decision));
    }
    text
}

/// The TOML value of a decision that is made at random.
pub(crate) fn random_rule(decision: &DecisionKind) -> String {
    if decision.is_yes_no() {
        "\"random < 0.5\"".into()
    } else {
        "\"any with highest random\"".into()
    }
}

/// The text of the strategy that takes each option or answer equally often.
pub(crate) fn random_strategy(game: &str, vocabulary: &Vocabulary) -> String {
    let about = "takes each option or answer equally often";
    strategy_file_text(game, about, "", vocabulary, |_, kind| random_rule(kind))
}

/// The stand-in for the learner and, if the game can be played out, the one for the searcher, as
/// `(name, text)`. A game without decisions has neither.
pub(crate) fn learning_strategies(game: &str, vocabulary: &Vocabulary) -> Vec<(String, String)> {
    if vocabulary.decisions.is_empty() {
        return Vec::new();
    }
    let about = "is trained from nothing, for the rules in hand, before it takes a seat";
    let learner = strategy_file_text(game, about, LEARNER_PARAMS, vocabulary, |_, kind| {
        random_rule(kind)
    });
    let mut strategies = vec![(LEARNER.into(), learner)];
    if vocabulary.has_playouts {
        let about = "plays each option out, with the learner in every seat";
        let searcher = strategy_file_text(game, about, SEARCHER_SEARCH, vocabulary, |_, kind| {
            if kind.is_yes_no() {
                "\"win_chance_yes >= win_chance_no\"".into()
            } else {
                "\"any with highest win_chance\"".into()
            }
        });
        strategies.push((SEARCHER.into(), searcher));
    }
    strategies
}
