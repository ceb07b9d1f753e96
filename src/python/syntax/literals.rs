//! Works out the values that are known from the text alone, and reads declarations.

use ruff_python_ast as ast;

use super::tree::{ClassKind, Expression, ExpressionKind, TOP_LEVEL};
use super::{DEEPEST_NESTING, Reader, span_of, with_plain_line_ends};
use crate::error::Result;
use crate::python::interface::{Argument, Declaration, Literal};

/// A name for a literal with more items than this is not itself taken as a literal. Otherwise each
/// line of `B = (A, A)` could double the size.
const MOST_ITEMS_OF_A_NAME: usize = 256;

impl Reader {
    /// The value of `None`, a truth, a number or a word, as it is written.
    pub(super) fn plain_literal(expression: &ast::Expr) -> Option<Literal> {
        Some(match expression {
            ast::Expr::NoneLiteral(_) => Literal::None,
            ast::Expr::BooleanLiteral(truth) => Literal::Truth(truth.value),
            ast::Expr::StringLiteral(word) => {
                Literal::Word(with_plain_line_ends(word.value.to_str()))
            }
            ast::Expr::NumberLiteral(number) => match &number.value {
                ast::Number::Int(whole) => Literal::Whole(whole.as_i64()?),
                ast::Number::Float(float) => Literal::Float(*float),
                ast::Number::Complex { .. } => return None,
            },
            ast::Expr::UnaryOp(unary) if unary.op.is_u_sub() => {
                match &unary.operand.as_number_literal_expr()?.value {
                    ast::Number::Int(whole) => {
                        Literal::Whole(0_i64.checked_sub_unsigned(whole.as_u64()?)?)
                    }
                    ast::Number::Float(float) => Literal::Float(-float),
                    ast::Number::Complex { .. } => return None,
                }
            }
            _ => return None,
        })
    }

    /// The words of a call such as `"J Q K".split()`, in which all is written out.
    pub(super) fn split_literal(call: &ast::ExprCall) -> Option<Vec<String>> {
        let method = call.func.as_attribute_expr()?;
        let Literal::Word(text) = Self::plain_literal(&method.value)? else {
            return None;
        };
        if method.attr.as_str() != "split" || !call.arguments.keywords.is_empty() {
            return None;
        }
        // Python also takes the four separators of ASCII as white space.
        let is_space = |letter: char| letter.is_whitespace() || ('\x1c'..='\x1f').contains(&letter);
        let words: Vec<&str> = match &*call.arguments.args {
            [] => text
                .split(is_space)
                .filter(|word| !word.is_empty())
                .collect(),
            [separator] => match Self::plain_literal(separator)? {
                Literal::Word(separator) if !separator.is_empty() => {
                    text.split(&separator).collect()
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(words.into_iter().map(String::from).collect())
    }

    /// The value of an expression at the top level, if it is known from the text.
    pub(super) fn literal(&self, expression: &ast::Expr) -> Option<Literal> {
        self.literal_within(expression, DEEPEST_NESTING)
    }

    fn literal_within(&self, expression: &ast::Expr, depth: usize) -> Option<Literal> {
        let depth = depth.checked_sub(1)?;
        match expression {
            ast::Expr::List(list) => Some(Literal::List(self.literals(&list.elts, depth)?)),
            ast::Expr::Tuple(tuple) => Some(Literal::Tuple(self.literals(&tuple.elts, depth)?)),
            ast::Expr::Name(name) => self.named_literal(&name.id),
            ast::Expr::Attribute(attribute) => self.member_literal(attribute),
            ast::Expr::BinOp(binary) => {
                let left = self.literal_within(&binary.left, depth)?;
                let right = self.literal_within(&binary.right, depth)?;
                arithmetic(binary.op, &left, &right)
            }
            ast::Expr::UnaryOp(unary) if unary.op.is_u_sub() => {
                let operand = self.literal_within(&unary.operand, depth)?;
                arithmetic(ast::Operator::Mult, &Literal::Whole(-1), &operand)
            }
            _ => Self::plain_literal(expression),
        }
    }

    fn literals(&self, items: &[ast::Expr], depth: usize) -> Option<Vec<Literal>> {
        let items = items.iter().map(|item| self.literal_within(item, depth));
        items.collect()
    }

    fn named_literal(&self, name: &str) -> Option<Literal> {
        if self.tree.classes.iter().any(|class| *class.name == *name) {
            return Some(Literal::Class(name.into()));
        }
        let (_, literal) = self.tree.literals.iter().find(|(own, _)| **own == *name)?;
        let assigned = &self.tree.functions[TOP_LEVEL].mentions.assigned;
        let assignments = assigned.iter().filter(|(own, _)| **own == *name);
        (assignments.count() == 1).then(|| literal.clone())
    }

    fn member_literal(&self, attribute: &ast::ExprAttribute) -> Option<Literal> {
        let class_name = attribute.value.as_name_expr()?.id.as_str();
        let mut classes = self.tree.classes.iter();
        let class = classes.find(|class| *class.name == *class_name)?;
        let ClassKind::Enum { members, .. } = &class.kind else {
            return None;
        };
        let (member, _) = members.iter().find(|(own, _)| **own == *attribute.attr)?;
        Some(Literal::Member(class_name.into(), member.to_string()))
    }

    /// Reads a container that is only looked into. A dict or a set of plain literals, as in
    /// `{1: 100, 5: 50}[face]`, is then made once, at the start of the top level.
    pub(super) fn looked_into(&mut self, container: &ast::Expr) -> Result<Expression> {
        let is_plain = |item: &ast::Expr| Self::plain_literal(item).is_some();
        let is_constant = match container {
            ast::Expr::Set(set) => set.iter().all(is_plain),
            ast::Expr::Dict(dict) => {
                let mut keys = dict.iter_keys();
                keys.all(|key| key.is_some_and(is_plain)) && dict.iter_values().all(is_plain)
            }
            _ => false,
        };
        let value = self.expression(container)?;
        if !is_constant || !self.is_users() {
            return Ok(value);
        }
        let name = self.hidden_variable("table");
        let reader = std::mem::replace(&mut self.current, TOP_LEVEL);
        let assignment = self.assignment(&name, value);
        self.constant_tables.push(assignment);
        self.current = reader;
        Ok(self.read_name(span_of(container), &name))
    }

    /// Whether the statement that is being read runs exactly once, whatever happens.
    pub(super) fn is_at_outermost_level(&self) -> bool {
        self.current == TOP_LEVEL && self.nesting == 1
    }

    /// Notes the value of `name = value`, if that is a literal at the outermost level.
    pub(super) fn remember_literal(&mut self, name: &str, value: &ast::Expr) {
        if self.is_at_outermost_level()
            && let Some(literal) = self.literal(value)
            && item_count(&literal) <= MOST_ITEMS_OF_A_NAME
        {
            self.tree.literals.push((name.into(), literal));
        }
    }

    /// Reads the value of a statement as a declaration, if it is one.
    pub(super) fn declaration(
        &mut self,
        target: Option<&str>,
        value: &ast::Expr,
    ) -> Result<Option<Expression>> {
        let (Some(dialect), ast::Expr::Call(call)) = (self.dialect, value) else {
            return Ok(None);
        };
        let function = self.package_name(&call.func, dialect.declarations);
        let Some(function) = function.filter(|_| self.is_at_outermost_level()) else {
            return Ok(None);
        };
        let mut arguments = Vec::new();
        for argument in &call.arguments.args {
            arguments.push(self.declaration_argument(function, None, argument)?);
        }
        for keyword in &call.arguments.keywords {
            let name = self.keyword_name(keyword)?;
            arguments.push(self.declaration_argument(function, Some(&name), &keyword.value)?);
        }
        let number = self.tree.declarations.len();
        self.tree.declarations.push(Declaration {
            function,
            target: target.map(String::from),
            arguments,
            place: span_of(call).place(&self.tree.source),
        });
        Ok(Some(
            self.node(span_of(call), ExpressionKind::Declared(number)),
        ))
    }

    fn declaration_argument(
        &self,
        function: &str,
        keyword: Option<&str>,
        value: &ast::Expr,
    ) -> Result<Argument> {
        let Some(literal) = self.literal(value) else {
            let message =
                format!("`{function}` needs a value that is known without running the file");
            let help = "write the number, word or list itself, or a name that is set to one above";
            return self.refuse(value, &message, help);
        };
        Ok(Argument {
            keyword: keyword.map(String::from),
            value: literal,
            place: span_of(value).place(&self.tree.source),
        })
    }
}

fn item_count(literal: &Literal) -> usize {
    match literal {
        Literal::List(items) | Literal::Tuple(items) => {
            1 + items.iter().map(item_count).sum::<usize>()
        }
        _ => 1,
    }
}

/// The result of an operator, for the cases in which Rust's arithmetic is plainly Python's.
fn arithmetic(operator: ast::Operator, left: &Literal, right: &Literal) -> Option<Literal> {
    use ast::Operator::{Add, Div, FloorDiv, Mult, Pow, Sub};
    if let (&Literal::Whole(left), &Literal::Whole(right)) = (left, right)
        && operator != Div
    {
        let whole = match operator {
            Add => left.checked_add(right),
            Sub => left.checked_sub(right),
            Mult => left.checked_mul(right),
            FloorDiv if right > 0 => Some(left.div_euclid(right)),
            Pow => left.checked_pow(right.try_into().ok()?),
            _ => None,
        };
        return whole.map(Literal::Whole);
    }
    let left = exact_float(left)?;
    let right = exact_float(right)?;
    match operator {
        Add => Some(Literal::Float(left + right)),
        Sub => Some(Literal::Float(left - right)),
        Mult => Some(Literal::Float(left * right)),
        Div if right != 0.0 => Some(Literal::Float(left / right)),
        _ => None,
    }
}

fn exact_float(literal: &Literal) -> Option<f64> {
    match *literal {
        Literal::Whole(whole) => i32::try_from(whole).ok().map(f64::from),
        Literal::Float(float) => Some(float),
        _ => None,
    }
}
