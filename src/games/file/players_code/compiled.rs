//! Writes strategies' rules as Python, so that they are compiled into the game. It is the kernel
//! whose reference is [`Program::choose`]: both must take the same option.

use std::collections::{BTreeMap, BTreeSet};

use super::readers::DECIDING;
use crate::games::file::code::{add_line, is_one_of, python_truth};
use crate::games::file::outline::Outline;
use crate::model::RuleValues;
use crate::script::{Binary, Common, Expr, Input, OptionSet, Program, Rule, Script, Unary};

/// The strategies of one seating. The code depends neither on who sits where, nor on the values of
/// parameters and keys.
pub(crate) struct CompiledStrategies {
    /// The function `decide_N` for each decision.
    pub(super) code: String,
    /// For each seat, the number of its strategy in the code.
    pub strategy_of: Vec<usize>,
    /// For each seat, the values of the parameters and keys that its strategy reads.
    pub numbers: Vec<Vec<f64>>,
}

impl CompiledStrategies {
    /// `scripts` has each seat's strategy.
    pub fn new(outline: &Outline, scripts: &[&Script], rules: &RuleValues) -> Self {
        let mut bodies_by_seat = Vec::new();
        let mut numbers = Vec::new();
        for (seat, script) in scripts.iter().enumerate() {
            let mut writer = StrategyWriter {
                outline,
                slots: Vec::new(),
                remembered: BTreeSet::new(),
                position: String::new(),
            };
            let programs = script.programs.iter().enumerate();
            let bodies: Vec<String> = programs
                .map(|(decision, program)| writer.body(decision, program))
                .collect();
            bodies_by_seat.push(bodies);
            numbers.push(Vec::from_iter(writer.slots.iter().map(|slot| match slot {
                Expr::Param(index) => script.params[*index].value,
                Expr::Key(key) => rules.seen_from(seat, key),
                constant => constant.value(&mut |_| 0.0),
            })));
        }
        let mut distinct = bodies_by_seat.clone();
        distinct.sort();
        distinct.dedup();
        let strategy_of = bodies_by_seat
            .iter()
            .map(|bodies| distinct.partition_point(|other| other < bodies));

        let slots = numbers.iter().map(Vec::len).max().unwrap_or(0);
        let mut code = format!("SLOTS = {slots}\n");
        add_line!(code, "numbers = numbers_by_seat(SLOTS)");
        add_line!(code, "strategies = strategies_by_seat()");
        for decision in 0..outline.decisions.len() {
            write_decision(decision, &distinct, &mut code);
        }
        Self {
            code,
            strategy_of: strategy_of.collect(),
            numbers,
        }
    }
}

/// Writes `decide_N`. Strategies that make this decision alike share a branch of it.
fn write_decision(decision: usize, strategies: &[Vec<String>], code: &mut String) {
    let mut users: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (strategy, bodies) in strategies.iter().enumerate() {
        let test = format!("strategies[seat] == {strategy}");
        users.entry(&bodies[decision]).or_default().push(test);
    }
    let mut dispatch = format!("def decide_{decision}({DECIDING}):\n");
    for (branch, (body, tests)) in users.iter().enumerate() {
        let function = format!("decide_{decision}_{branch}({DECIDING})");
        add_line!(code, "def {function}:\n{body}");
        if branch + 1 < users.len() {
            add_line!(
                dispatch,
                "    if {}:\n        return {function}",
                tests.join(" or ")
            );
        } else {
            add_line!(dispatch, "    return {function}");
        }
    }
    code.push_str(&dispatch);
}

struct StrategyWriter<'a> {
    outline: &'a Outline,
    /// The parameters and keys that are read so far. The code reads each from its slot of
    /// `numbers`.
    slots: Vec<Expr>,
    /// The features that the code now keeps in variables once it has read them. Such a variable is
    /// not a number until then.
    remembered: BTreeSet<usize>,
    /// The code for the position of the option that is being looked at.
    position: String,
}

impl StrategyWriter<'_> {
    /// The body of a function that makes one decision.
    fn body(&mut self, decision: usize, program: &Program) -> String {
        let is_yes_no = self.outline.decisions[decision].is_yes_no();
        let mut code = String::new();
        let mut shared = BTreeSet::new();
        for (feature, uses) in self.computed_features(&program.rules) {
            if !self.outline.readings[feature].depends_on_option() && (uses > 1 || !is_yes_no) {
                add_line!(code, "    known_{feature} = not_a_number()");
                shared.insert(feature);
            }
        }
        for (index, rule) in program.rules.iter().enumerate() {
            self.remembered = shared.clone();
            if is_yes_no {
                self.write_answer(rule, &mut code);
            } else if !rule.options.is_empty() {
                self.write_rule(decision, index, rule, &mut code);
            }
        }
        code + "    return 0"
    }

    /// How often the rules mention each feature that runs the game file's own code.
    fn computed_features(&self, rules: &[Rule]) -> BTreeMap<usize, usize> {
        let mut uses = BTreeMap::new();
        for expr in rules
            .iter()
            .flat_map(|rule| rule.condition.iter().chain(&rule.score))
        {
            expr.visit_leaves(&mut |leaf| {
                if let Expr::Read(Input::Feature(feature)) = *leaf
                    && self.outline.readings[feature].is_computed()
                {
                    *uses.entry(feature).or_default() += 1;
                }
            });
        }
        uses
    }

    fn write_answer(&mut self, rule: &Rule, code: &mut String) {
        for answer in rule.options.iter() {
            self.position = answer.to_string();
            add_line!(code, "    option = None");
            add_line!(
                code,
                "    if {}:\n        return {answer}",
                self.condition(rule)
            );
        }
    }

    /// A rule with a score becomes a function for `best_position`. One without becomes a loop that
    /// returns the first option that suits.
    fn write_rule(&mut self, decision: usize, index: usize, rule: &Rule, code: &mut String) {
        self.position = "position".into();
        if rule.score.is_some() {
            add_line!(code, "    def score_{index}(position):");
            for feature in &self.remembered {
                add_line!(code, "        nonlocal known_{feature}");
            }
        } else {
            add_line!(code, "    for position in range(len(options)):");
        }
        add_line!(code, "        option = options[position]");
        for (feature, uses) in self.computed_features(std::slice::from_ref(rule)) {
            if uses > 1 && self.remembered.insert(feature) {
                add_line!(code, "        known_{feature} = not_a_number()");
            }
        }
        let is_named = self.name_test(decision, &rule.options);
        add_line!(code, "        if {is_named} and {}:", self.condition(rule));
        let Some(score) = &rule.score else {
            return add_line!(code, "            return position");
        };
        add_line!(code, "            return {}", self.number(score));
        add_line!(code, "        return not_a_number()");
        add_line!(
            code,
            "    chosen = best_position(len(options), score_{index})"
        );
        add_line!(code, "    if chosen >= 0:\n        return chosen");
    }

    /// A test of whether `option` has one of these names.
    fn name_test(&self, decision: usize, wanted: &OptionSet) -> String {
        let names = &self.outline.decisions[decision].names;
        // A rule that speaks of unnamed options leaves out few names, so those are tested instead.
        let is_inverted = wanted.contains(names.unnamed());
        let mut tested = Vec::from_iter(0..names.unnamed());
        tested.retain(|&name| wanted.contains(name) != is_inverted);
        if tested.is_empty() {
            return python_truth(is_inverted).into();
        }
        let mut spellings = Vec::new();
        for &name in &tested {
            spellings.extend_from_slice(&names.spellings[name]);
        }
        let is_pass = python_truth(names.pass.is_some_and(|pass| tested.contains(&pass)));
        let word = format!("word_of_{decision}(present(option))");
        let test = format!(
            "({is_pass} if option is None else {})",
            is_one_of(&word, &spellings)
        );
        if is_inverted {
            format!("(not {test})")
        } else {
            test
        }
    }

    fn condition(&mut self, rule: &Rule) -> String {
        match &rule.condition {
            Some(condition) => self.truth(condition),
            None => "True".into(),
        }
    }

    /// The code for an expression as a `bool`.
    fn truth(&mut self, expr: &Expr) -> String {
        let (operator, [left, right]) = match expr {
            Expr::Unary(Unary::Not, operand) => return format!("(not {})", self.truth(operand)),
            Expr::Read(Input::Feature(feature)) if !self.remembered.contains(feature) => {
                return format!("bool(feature_{feature}(me, option, features))");
            }
            Expr::Binary(operator, operands) if !operator.is_arithmetic() => {
                (operator, &**operands)
            }
            _ => return format!("({} != 0.0)", self.number(expr)),
        };
        match operator {
            Binary::And => format!("({} and {})", self.truth(left), self.truth(right)),
            Binary::Or => format!("({} or {})", self.truth(left), self.truth(right)),
            Binary::Less => self.call("less", left, right),
            Binary::AtMost => self.call("at_most", left, right),
            Binary::Greater => self.call("greater", left, right),
            Binary::AtLeast => self.call("at_least", left, right),
            Binary::Equal => self.call("equal", left, right),
            _ => self.call("unequal", left, right),
        }
    }

    /// The code for an expression as a `float`.
    fn number(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Constant(value) if value.is_finite() => format!("({value:?})"),
            Expr::Constant(_) | Expr::Param(_) | Expr::Key(_) => self.slot(expr),
            Expr::Read(input) => self.input(*input),
            Expr::Unary(Unary::Negate, operand) => format!("(-{})", self.number(operand)),
            Expr::Unary(Unary::Abs, operand) => format!("abs({})", self.number(operand)),
            Expr::Binary(operator, operands) if operator.is_arithmetic() => {
                let [left, right] = &**operands;
                match operator {
                    Binary::Add => self.infix(left, "+", right),
                    Binary::Subtract => self.infix(left, "-", right),
                    Binary::Multiply => self.infix(left, "*", right),
                    Binary::Divide => self.call("float_quotient", left, right),
                    Binary::Min => self.call("lesser_of", left, right),
                    _ => self.call("greater_of", left, right),
                }
            }
            Expr::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let condition = self.truth(condition);
                format!(
                    "({} if {condition} else {})",
                    self.number(then),
                    self.number(otherwise)
                )
            }
            Expr::Unary(Unary::Not, _) | Expr::Binary(..) => format!("float({})", self.truth(expr)),
        }
    }

    fn call(&mut self, function: &str, left: &Expr, right: &Expr) -> String {
        format!("{function}({}, {})", self.number(left), self.number(right))
    }

    fn infix(&mut self, left: &Expr, sign: &str, right: &Expr) -> String {
        format!("({} {sign} {})", self.number(left), self.number(right))
    }

    fn slot(&mut self, expr: &Expr) -> String {
        let known = self.slots.iter().position(|slot| slot == expr);
        let slot = known.unwrap_or(self.slots.len());
        if known.is_none() {
            self.slots.push(expr.clone());
        }
        format!("numbers[seat * SLOTS + {slot}]")
    }

    fn input(&self, input: Input) -> String {
        match input {
            Input::Feature(feature) => {
                let read = format!("float(feature_{feature}(me, option, features))");
                if !self.remembered.contains(&feature) {
                    return read;
                }
                let known = format!("known_{feature}");
                format!("({known} if {known} == {known} else ({known} := {read}))")
            }
            Input::Random(usage) => format!("random_feature(moment, {usage}, {})", self.position),
            Input::Temper => "temper_feature(seat)".into(),
            Input::Common(Common::Seat) => "float(seat + 1)".into(),
            Input::Common(Common::Round) => "float(current_round())".into(),
            Input::Common(Common::Players) => "float(seat_count)".into(),
            Input::Common(other) => unreachable!("no compiled strategy reads {other:?}"),
        }
    }
}
