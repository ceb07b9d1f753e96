//! Turns the decisions of a strategy file into programs.

use super::expression::Cursor;
use super::lexer::{Token, is_name};
use super::names::{KeyKind, Names};
use super::{
    DecisionKind, Expr, NO, OptionSet, Param, Program, Rule, Type, Unary, Vocabulary, YES,
};
use crate::error::{Error, Phrase, Result};

const MAX_RULES: usize = 256;
const RULE_FORM: &str = "a rule is `OPTION [with highest|lowest EXPR] [if EXPR]`";

/// Reads one file's decisions. Give them in the game's order, which numbers the uses of `random`.
pub(crate) struct Parser<'a> {
    names: Names<'a>,
    rules: usize,
}

impl<'a> Parser<'a> {
    pub fn new(
        vocabulary: &'a Vocabulary,
        keys: &'a [KeyKind<'a>],
        params: &'a [Param],
        may_search: bool,
    ) -> Self {
        Self {
            names: Names::new(vocabulary, keys, params, may_search),
            rules: 0,
        }
    }

    /// A yes/no decision.
    pub fn condition(&mut self, decision: &DecisionKind, phrase: &Phrase) -> Result<Program> {
        let mut cursor = self.start(decision, phrase)?;
        let condition = cursor.expression(Type::Truth)?;
        if cursor.peek() != Token::End {
            return Err(cursor
                .expected("the end")
                .help(format!("`{}` is one condition, not a rule", decision.name)));
        }
        let text = format!("yes if {}", phrase.text.trim());
        let yes = Rule {
            options: OptionSet::only(YES),
            score: None,
            condition: Some(condition),
            text,
        };
        let no = Rule {
            options: OptionSet::only(NO),
            score: None,
            condition: None,
            text: "no".into(),
        };
        Ok(Program {
            rules: vec![yes, no],
        })
    }

    /// One rule of a choice.
    pub fn rule(&mut self, decision: &DecisionKind, phrase: &Phrase) -> Result<Rule> {
        let mut cursor = self.start(decision, phrase)?;
        let options = options(&mut cursor, decision)?;
        let score = cursor.eat("with").then(|| score(&mut cursor)).transpose()?;
        let condition = cursor
            .eat("if")
            .then(|| cursor.expression(Type::Truth))
            .transpose()?;
        match cursor.peek() {
            Token::End => Ok(Rule {
                options,
                score,
                condition,
                text: phrase.text.trim().into(),
            }),
            Token::Text("with") if score.is_none() => {
                Err(cursor.error("`with` comes before `if`").help(RULE_FORM))
            }
            Token::Text("," | "or") => Err(cursor
                .error("a rule names one option")
                .help("list several rules, each in its own quotes: [\"first\", \"second\"]")),
            _ if score.is_none() && condition.is_none() => {
                Err(cursor.expected("`with`, `if` or the end").help(RULE_FORM))
            }
            _ => Err(cursor.expected("the end of the rule").help(RULE_FORM)),
        }
    }

    fn start<'p>(
        &'p mut self,
        decision: &'p DecisionKind,
        phrase: &'p Phrase,
    ) -> Result<Cursor<'p>> {
        self.rules += 1;
        if self.rules > MAX_RULES {
            let message =
                format!("the strategy has more than {MAX_RULES} rules, which is the limit");
            return Err(Error::input(message).at(&phrase.place));
        }
        Cursor::new(phrase, (&mut self.names, decision))
    }
}

fn options(cursor: &mut Cursor<'_>, decision: &DecisionKind) -> Result<OptionSet> {
    const ANY: &str = "any";
    if let Some(option) = decision.options.iter().position(|name| cursor.eat(name)) {
        return Ok(OptionSet::only(option));
    }
    if let Some((_, options)) = decision.groups.iter().find(|(name, _)| cursor.eat(name)) {
        return Ok(options.clone());
    }
    if cursor.eat(ANY) {
        return Ok(decision.any());
    }
    let groups = decision.groups.iter().map(|(name, _)| name);
    let known = decision
        .options
        .iter()
        .chain(groups)
        .map(String::as_str)
        .chain([ANY]);
    Err(match cursor.peek() {
        Token::Text(word) if is_name(word) => cursor
            .error(format!("`{word}` is not an option of `{}`", decision.name))
            .suggest(word, known),
        _ => cursor.expected("an option").help(RULE_FORM),
    })
}

fn score(cursor: &mut Cursor<'_>) -> Result<Expr> {
    if cursor.eat("highest") {
        cursor.expression(Type::Number)
    } else if cursor.eat("lowest") {
        Ok(Expr::Unary(
            Unary::Negate,
            Box::new(cursor.expression(Type::Number)?),
        ))
    } else {
        Err(cursor.expected("`highest` or `lowest`").help(RULE_FORM))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::error::{Place, Source};
    use crate::script::{FeatureKind, Input, NameScope, YES_NO};

    const KEYS: &[KeyKind<'_>] = &[
        ("tier1.best", Some(Type::Number)),
        ("lives", Some(Type::Number)),
        ("finish", None),
    ];
    const MOVE: usize = 0;
    const ROLL: usize = 1;

    static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
        let decisions = vec![
            DecisionKind::new("move", &["stay", "left", "right"], "", "")
                .with_group("aside", &[1, 2]),
            DecisionKind::new("roll", YES_NO, "", ""),
        ];
        let features = [
            ("points", Type::Number, NameScope::Player),
            ("done", Type::Truth, NameScope::Player),
            ("distance", Type::Number, NameScope::Option),
        ];
        let features = features.map(|(name, kind, scope)| FeatureKind {
            name: name.into(),
            kind,
            scope,
            only_in: Vec::new(),
            meaning: String::new(),
        });
        Vocabulary::new(decisions, features.into())
    });

    fn parse<T>(
        text: &str,
        parse: impl FnOnce(&mut Parser<'_>, &Phrase) -> Result<T>,
    ) -> Result<T> {
        let place = Place::whole(&Source::new("test", text));
        parse(
            &mut Parser::new(&VOCABULARY, KEYS, &[], false),
            &Phrase {
                text: text.into(),
                place,
            },
        )
    }

    fn rule(text: &str) -> Result<Rule> {
        parse(text, |parser, phrase| {
            parser.rule(&VOCABULARY.decisions[MOVE], phrase)
        })
    }

    fn condition(text: &str) -> Result<Program> {
        parse(text, |parser, phrase| {
            parser.condition(&VOCABULARY.decisions[ROLL], phrase)
        })
    }

    /// With 7 points, and not done.
    fn value(expr: Option<&Expr>) -> f64 {
        expr.unwrap()
            .value(&mut |input| if input == Input::Feature(0) { 7.0 } else { 0.0 })
    }

    #[test]
    fn operators_bind_as_in_arithmetic() {
        for (text, expected) in [
            ("1 + 2 * 3 - 4 / 8", 6.5),
            ("8 - 2 - 1", 5.0),
            ("8 / 4 / 2", 1.0),
            ("-2 * -(points - 4) - -1", 7.0),
            ("10% + 1e-1 + .05", 0.25),
            ("min(3, points, 2) + max(1,2,3) * abs(-2)", 8.0),
            ("if(not points < 7 and not done or false, 1, 2)", 1.0),
            ("if(true or true and false, 1, 2)", 1.0),
            ("if(done == (1 > 2), 1, 2)", 1.0),
        ] {
            assert_eq!(
                value(
                    rule(&format!("any with highest {text}"))
                        .unwrap()
                        .score
                        .as_ref()
                ),
                expected,
                "{text}"
            );
        }
    }

    #[test]
    fn a_rule_has_options_a_score_and_a_condition() {
        let full = rule(" aside with lowest points if (points > 1) ").unwrap();
        assert_eq!(full.options, OptionSet::from_iter([1, 2]));
        assert_eq!(
            (value(full.score.as_ref()), value(full.condition.as_ref())),
            (-7.0, 1.0)
        );
        assert_eq!(rule("any").unwrap().options, OptionSet::from_iter(0..3));
        assert_eq!(rule("right").unwrap().options, OptionSet::only(2));
        let twice = rule("any with highest random if random < 1").unwrap();
        assert_eq!(twice.score, Some(Expr::Read(Input::Random(0))));
        assert!(Program { rules: vec![twice] }.reads(Input::Random(1)));
    }

    #[test]
    fn mistakes_are_named() {
        for (text, expected) in [
            ("done && done", "write `and`"),
            ("done AND done", "write `and`"),
            ("points = 1", "write `==`"),
            ("points > 0,5", "write `0.5`"),
            ("max(points, 0,5) > 1", "write `0.5`"),
            ("1 < points < 3", "cannot be chained"),
            ("“done”", "curly quote"),
            ("pionts > 1", "did you mean `points`"),
            ("rules.tier1.bets > 1", "did you mean `rules.tier1.best`"),
            ("rules.finish > 1", "no strategy can read it"),
            ("lives > 1", "write `rules.lives`"),
            ("points", "expected a condition"),
            ("done + 1 > 0", "test:1:1"),
            ("distance > 1", "describes an option"),
            ("win_chance_yes > 0", "no `[search]`"),
            ("(done", "expected `)`"),
            ("if(done, 1, true)", "expected a number"),
            ("points > 1e999", "not a number"),
        ] {
            let error = condition(text).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
        assert!(
            rule("lfet")
                .unwrap_err()
                .to_string()
                .contains("did you mean `left`")
        );
        assert!(
            rule("any if done with highest 1")
                .unwrap_err()
                .to_string()
                .contains("comes before")
        );
    }

    #[test]
    fn depth_and_rules_have_limits() {
        let shapes: [fn(usize) -> String; 4] = [
            |depth| format!("{}done{}", "(".repeat(depth), ")".repeat(depth)),
            |depth| format!("{}done", "not ".repeat(depth)),
            |depth| format!("done{}", " or done".repeat(depth)),
            |depth| format!("min(1{}) > 0", ", 1".repeat(depth - 1)),
        ];
        for shape in shapes {
            assert!(condition(&shape(64)).is_ok());
            for depth in [65, 100_000] {
                assert!(
                    condition(&shape(depth))
                        .unwrap_err()
                        .message()
                        .contains("64 levels")
                );
            }
        }
        let rules = |count| {
            parse("any", |parser, phrase| {
                (0..count)
                    .try_for_each(|_| parser.rule(&VOCABULARY.decisions[MOVE], phrase).map(drop))
            })
        };
        assert!(rules(256).is_ok() && rules(257).is_err());
    }

    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "points", "done", "1", "2e", "%", ".", ",", "(", ")", "-", "+", "<", "==", " ", " and ", " not ", " if ", "if(", "min(",
        "abs(", " with lowest ", "é", "≤",
    ];

    proptest! {
        #![proptest_config(Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_text_is_a_truth_or_an_error_with_a_place(
            pieces in prop::collection::vec(prop_oneof![20 => prop::sample::select(PIECES).prop_map(String::from), 1 => "(?s)."], 1..10)
        ) {
            let text = pieces.concat();
            for result in [condition(&text).map(|program| program.rules[0].clone()), rule(&format!("any if {text}"))] {
                match result {
                    Ok(rule) => prop_assert!([0.0, 1.0].contains(&value(rule.condition.as_ref()))),
                    Err(error) => prop_assert!(error.to_string().contains("test:")),
                }
            }
        }
    }
}
