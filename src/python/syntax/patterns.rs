//! Rewrites `match` as a chain of `if` and `elif`.

use ruff_python_ast as ast;

use super::tree::{Comparison, Expression, ExpressionKind, Name, Span, Statement, StatementKind};
use super::{Reader, span_of};
use crate::error::Result;
use crate::python::interface::Literal;

/// What a pattern is matched against: a variable, or an item within it.
#[derive(Clone)]
struct Subject {
    variable: Name,
    indexes: Vec<usize>,
}

impl Reader {
    pub(super) fn match_statement(
        &mut self,
        matching: &ast::StmtMatch,
        block: &mut Vec<Statement>,
    ) -> Result<()> {
        let subject = Subject {
            variable: self.hidden_variable("subject"),
            indexes: Vec::new(),
        };
        let value = self.expression(&matching.subject)?;
        let span = value.span;
        block.push(self.assignment(&subject.variable, value));
        let mut arms = Vec::new();
        for case in &matching.cases {
            let mut tests = vec![self.pattern_test(&case.pattern, &subject)?];
            if let Some(guard) = &case.guard {
                tests.push(self.expression(guard)?);
            }
            let test = self.node(span_of(&case.pattern), ExpressionKind::And(tests));
            arms.push((test, self.block(&case.body)?));
        }
        block.push(self.statement_node(span, StatementKind::If(arms, Vec::new())));
        Ok(())
    }

    /// A test that holds if the subject matches, and that sets the pattern's names.
    fn pattern_test(&mut self, pattern: &ast::Pattern, subject: &Subject) -> Result<Expression> {
        let span = span_of(pattern);
        let kind = self.nested(pattern, |reader| match pattern {
            ast::Pattern::MatchValue(value) => {
                let value = reader.expression(&value.value)?;
                Ok(reader.comparison_with(subject, Comparison::Equal, value))
            }
            ast::Pattern::MatchSingleton(singleton) => {
                let literal = match singleton.value {
                    ast::Singleton::None => Literal::None,
                    truth => Literal::Truth(truth == ast::Singleton::True),
                };
                let value = reader.literal_node(span, literal);
                Ok(reader.comparison_with(subject, Comparison::Is, value))
            }
            ast::Pattern::MatchOr(alternatives) => {
                let mut tests = Vec::new();
                for alternative in &alternatives.patterns {
                    tests.push(reader.pattern_test(alternative, subject)?);
                }
                Ok(ExpressionKind::Or(tests))
            }
            ast::Pattern::MatchAs(capture) => reader.capture_test(capture, subject),
            ast::Pattern::MatchSequence(sequence) => reader.sequence_test(sequence, subject),
            _ => reader.refuse(
                pattern,
                "a `case` can match only words, numbers, members of an enum, and tuples of those",
                "write `if` and `elif`",
            ),
        })?;
        Ok(self.node(span, kind))
    }

    fn capture_test(
        &mut self,
        capture: &ast::PatternMatchAs,
        subject: &Subject,
    ) -> Result<ExpressionKind> {
        let span = span_of(capture);
        let mut tests = vec![match &capture.pattern {
            Some(inner) => self.pattern_test(inner, subject)?,
            None => self.literal_node(span, Literal::Truth(true)),
        }];
        if let Some(name) = &capture.name {
            let value = self.subject_value(span, subject);
            let assignment = self.walrus(span, name.as_str().into(), value);
            // A tuple with an item is true, whatever the item is.
            tests.push(self.node(span, ExpressionKind::Tuple(vec![assignment])));
        }
        Ok(ExpressionKind::And(tests))
    }

    fn sequence_test(
        &mut self,
        sequence: &ast::PatternMatchSequence,
        subject: &Subject,
    ) -> Result<ExpressionKind> {
        let span = span_of(sequence);
        let value = self.subject_value(span, subject);
        let length = self.literal_node(span, Literal::Whole(sequence.patterns.len() as i64));
        let is_sequence = self.library_call(span, "is_sequence", vec![value]);
        let value = self.subject_value(span, subject);
        let found_length = self.library_call(span, "len", vec![value]);
        let lengths = vec![(Comparison::Equal, length)];
        let has_length = ExpressionKind::Compare(Box::new(found_length), lengths);
        let mut tests = vec![is_sequence, self.node(span, has_length)];
        for (index, pattern) in sequence.patterns.iter().enumerate() {
            let mut item = subject.clone();
            item.indexes.push(index);
            tests.push(self.pattern_test(pattern, &item)?);
        }
        Ok(ExpressionKind::And(tests))
    }

    fn comparison_with(
        &mut self,
        subject: &Subject,
        comparison: Comparison,
        value: Expression,
    ) -> ExpressionKind {
        let subject = self.subject_value(value.span, subject);
        ExpressionKind::Compare(Box::new(subject), vec![(comparison, value)])
    }

    fn subject_value(&mut self, span: Span, subject: &Subject) -> Expression {
        let mut value = self.read_name(span, &subject.variable);
        for &index in &subject.indexes {
            let index = self.literal_node(span, Literal::Whole(index as i64));
            value = self.node(span, ExpressionKind::Index(Box::new([value, index])));
        }
        value
    }
}
