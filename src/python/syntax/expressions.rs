//! Reads expressions.

use ruff_python_ast as ast;

use super::tree::{
    Call, Comparison, Expression, ExpressionKind, FunctionKind, Name, Operator, Span, TOP_LEVEL,
    UnaryOperator,
};
use super::{Reader, span_of, with_plain_line_ends};
use crate::error::Result;
use crate::hash::fnv1a;
use crate::python::interface::Literal;
use crate::python::runtime::format::Format;

impl Reader {
    pub(super) fn expression(&mut self, expression: &ast::Expr) -> Result<Expression> {
        let span = span_of(expression);
        if let Some(literal) = Self::plain_literal(expression) {
            return Ok(self.literal_node(span, literal));
        }
        let kind = self.nested(expression, |reader| reader.expression_kind(expression))?;
        Ok(self.node(span, kind))
    }

    /// The expression, or `None` in place of one that is left out.
    pub(super) fn or_none(
        &mut self,
        expression: Option<&ast::Expr>,
        span: Span,
    ) -> Result<Expression> {
        match expression {
            Some(expression) => self.expression(expression),
            None => Ok(self.literal_node(span, Literal::None)),
        }
    }

    fn boxed(&mut self, expression: &ast::Expr) -> Result<Box<Expression>> {
        self.expression(expression).map(Box::new)
    }

    /// The items of a list, a tuple or a call, any of which may have a `*`.
    fn items(&mut self, items: &[ast::Expr]) -> Result<Vec<Expression>> {
        let mut read = Vec::new();
        for item in items {
            read.push(match item {
                ast::Expr::Starred(starred) => {
                    let inner = self.boxed(&starred.value)?;
                    self.node(span_of(item), ExpressionKind::Starred(inner))
                }
                _ => self.expression(item)?,
            });
        }
        Ok(read)
    }

    fn expression_kind(&mut self, expression: &ast::Expr) -> Result<ExpressionKind> {
        use ast::Expr;
        let span = span_of(expression);
        Ok(match expression {
            Expr::Name(name) => self.read_name(span, &name.id.as_str().into()).kind,
            Expr::Tuple(tuple) => ExpressionKind::Tuple(self.items(&tuple.elts)?),
            Expr::List(list) => ExpressionKind::List(self.items(&list.elts)?),
            Expr::Set(set) => {
                let items = ExpressionKind::List(self.items(&set.elts)?);
                let items = self.node(span, items);
                self.library_call(span, "set", vec![items]).kind
            }
            Expr::Dict(dict) => self.dict(dict)?.kind,
            Expr::Attribute(attribute) => {
                let name = attribute.attr.as_str().into();
                let owner = match attribute.attr.as_str() {
                    "get" => self.looked_into(&attribute.value)?,
                    _ => self.expression(&attribute.value)?,
                };
                ExpressionKind::Attribute(Box::new(owner), name)
            }
            Expr::Subscript(subscript) => self.subscript(subscript)?,
            Expr::UnaryOp(unary) => {
                let operand = self.boxed(&unary.operand)?;
                match unary.op {
                    ast::UnaryOp::Not => ExpressionKind::Not(operand),
                    ast::UnaryOp::USub => ExpressionKind::Unary(UnaryOperator::Minus, operand),
                    ast::UnaryOp::UAdd => ExpressionKind::Unary(UnaryOperator::Plus, operand),
                    ast::UnaryOp::Invert => ExpressionKind::Unary(UnaryOperator::Invert, operand),
                }
            }
            Expr::BinOp(binary) => {
                let Some(operator) = operator(binary.op) else {
                    return self.refuse(binary, "`@` is not available", "write the loop");
                };
                let sides = [
                    self.expression(&binary.left)?,
                    self.expression(&binary.right)?,
                ];
                ExpressionKind::Binary(operator, Box::new(sides))
            }
            Expr::BoolOp(chain) if chain.op.is_and() => {
                ExpressionKind::And(self.items(&chain.values)?)
            }
            Expr::BoolOp(chain) => ExpressionKind::Or(self.items(&chain.values)?),
            Expr::Compare(chain) => {
                let first = self.boxed(&chain.left)?;
                let mut rest = Vec::new();
                for (&operator, right) in chain.ops.iter().zip(&chain.comparators) {
                    let right = match operator {
                        ast::CmpOp::In | ast::CmpOp::NotIn => self.looked_into(right)?,
                        _ => self.expression(right)?,
                    };
                    rest.push((comparison(operator), right));
                }
                ExpressionKind::Compare(first, rest)
            }
            Expr::If(choice) => {
                let then = self.expression(&choice.body)?;
                let test = self.expression(&choice.test)?;
                let otherwise = self.expression(&choice.orelse)?;
                ExpressionKind::If(Box::new([test, then, otherwise]))
            }
            Expr::Named(named) => {
                let value = self.expression(&named.value)?;
                let name = self.text_of(&*named.target).into();
                self.walrus(span, name, value).kind
            }
            Expr::Call(call) => self.call(call)?.kind,
            Expr::Lambda(lambda) => self.lambda(lambda)?,
            Expr::Generator(loops) => self.generator(span, &[&loops.elt], &loops.generators)?.kind,
            Expr::ListComp(loops) => {
                let items = self.generator(span, &[&loops.elt], &loops.generators)?;
                self.library_call(span, "list", vec![items]).kind
            }
            Expr::SetComp(loops) => {
                let items = self.generator(span, &[&loops.elt], &loops.generators)?;
                self.library_call(span, "set", vec![items]).kind
            }
            Expr::DictComp(ast::ExprDictComp {
                key: Some(key),
                value,
                generators,
                ..
            }) => {
                let pairs = self.generator(span, &[key, value], generators)?;
                self.library_call(span, "dict", vec![pairs]).kind
            }
            Expr::FString(text) => ExpressionKind::Text(self.text_pieces(text)?),
            _ => return self.refuse_expression(expression),
        })
    }

    fn refuse_expression<T>(&self, expression: &ast::Expr) -> Result<T> {
        let (message, help) = match expression {
            ast::Expr::Yield(_) | ast::Expr::YieldFrom(_) => (
                "`yield` is not available",
                "append the items to a list, and return the list",
            ),
            ast::Expr::NumberLiteral(number) if number.value.is_int() => (
                "this number does not fit in 64 bits",
                "for a number above all others, write `math.inf`",
            ),
            ast::Expr::NumberLiteral(_) => (
                "complex numbers are not available",
                "write a tuple of two numbers",
            ),
            ast::Expr::BytesLiteral(_) => ("bytes are not available", "leave out the `b`"),
            ast::Expr::EllipsisLiteral(_) => ("`...` is no value here", "write `None`"),
            ast::Expr::Starred(_) => (
                "`*` can stand only in a call, a list or a tuple",
                "put it in brackets: `[*items]`",
            ),
            ast::Expr::Slice(_) => (
                "a slice cannot be one of several indexes",
                "index one list at a time, as in `grid[1][2:]`",
            ),
            _ => (
                "this is not available",
                "write it with plain functions and loops",
            ),
        };
        self.refuse(expression, message, help)
    }

    /// A dict is built from a list of its pairs.
    fn dict(&mut self, dict: &ast::ExprDict) -> Result<Expression> {
        let span = span_of(dict);
        let mut pairs = Vec::new();
        for item in &dict.items {
            let kind = match &item.key {
                Some(key) => {
                    let pair = vec![self.expression(key)?, self.expression(&item.value)?];
                    ExpressionKind::Tuple(pair)
                }
                None => {
                    let other = self.expression(&item.value)?;
                    let other_pairs = self.library_call(other.span, "pairs_of", vec![other]);
                    ExpressionKind::Starred(Box::new(other_pairs))
                }
            };
            pairs.push(self.node(span_of(item), kind));
        }
        if pairs.is_empty() {
            return Ok(self.library_call(span, "dict", pairs));
        }
        let pairs = self.node(span, ExpressionKind::List(pairs));
        Ok(self.library_call(span, "dict", vec![pairs]))
    }

    fn subscript(&mut self, subscript: &ast::ExprSubscript) -> Result<ExpressionKind> {
        let container = match subscript.ctx {
            ast::ExprContext::Load => self.looked_into(&subscript.value)?,
            _ => self.expression(&subscript.value)?,
        };
        let ast::Expr::Slice(slice) = &*subscript.slice else {
            let index = self.expression(&subscript.slice)?;
            return Ok(ExpressionKind::Index(Box::new([container, index])));
        };
        let span = span_of(slice);
        let start = self.or_none(slice.lower.as_deref(), span)?;
        let stop = self.or_none(slice.upper.as_deref(), span)?;
        let step = self.or_none(slice.step.as_deref(), span)?;
        Ok(ExpressionKind::Slice(Box::new([
            container, start, stop, step,
        ])))
    }

    /// `name := value`. The name belongs to the nearest function that the user wrote as one.
    pub(super) fn walrus(&mut self, span: Span, name: Name, value: Expression) -> Expression {
        let mut owner = self.current;
        while matches!(
            self.tree.functions[owner].kind,
            FunctionKind::Comprehension | FunctionKind::Deferred
        ) {
            owner = self.tree.functions[owner].parent;
        }
        let mention = (name.clone(), span);
        let owners_mentions = &mut self.tree.functions[owner].mentions;
        owners_mentions.assigned.push(mention.clone());
        let mut owners_globals = owners_mentions.global.iter();
        let is_global = owner == TOP_LEVEL || owners_globals.any(|(own, _)| *own == name);
        if owner != self.current {
            let mentions = self.mentions();
            mentions.assigned.push(mention.clone());
            if is_global {
                mentions.global.push(mention);
            } else {
                mentions.nonlocal.push(mention);
            }
        }
        self.node(span, ExpressionKind::Walrus(name, Box::new(value)))
    }

    fn call(&mut self, call: &ast::ExprCall) -> Result<Expression> {
        let span = span_of(call);
        if self.text_of(&*call.func) == "print" {
            let writer = self.deferred(span, |reader| {
                let callee = reader.node(span, ExpressionKind::Library("print"));
                let mut print = reader.call_of(callee, call)?;
                reader.wrap_starred_arguments(&mut print);
                Ok(print)
            })?;
            return Ok(self.library_call(span, "print_if_wanted", vec![writer]));
        }
        if let Some(words) = Self::split_literal(call) {
            let words = words.iter().map(|word| self.word(span, word)).collect();
            return Ok(self.node(span, ExpressionKind::List(words)));
        }
        let callee = self.expression(&call.func)?;
        self.call_of(callee, call)
    }

    /// `print(name, *cards)` has items of several types, so the library itself spreads `cards`.
    fn wrap_starred_arguments(&mut self, print: &mut Expression) {
        let ExpressionKind::Call(call) = &mut print.kind else {
            return;
        };
        for argument in std::mem::take(&mut call.arguments) {
            call.arguments.push(match argument.kind {
                ExpressionKind::Starred(items) => {
                    self.library_call(argument.span, "spread", vec![*items])
                }
                _ => argument,
            });
        }
    }

    fn call_of(&mut self, callee: Expression, call: &ast::ExprCall) -> Result<Expression> {
        let site_key = self.site_key(&callee);
        let arguments = self.items(&call.arguments.args)?;
        let lazy_functions = self
            .dialect
            .map_or(&[][..], |dialect| dialect.lazy_keywords);
        let is_lazy = self.package_name(&call.func, lazy_functions).is_some();
        let mut keywords: Vec<(Name, Expression)> = Vec::new();
        for keyword in &call.arguments.keywords {
            let name = self.keyword_name(keyword)?;
            if keywords.iter().any(|(earlier, _)| *earlier == name) {
                return Err(self.error(keyword, format!("`{name}` is given twice")));
            }
            let value = if is_lazy {
                self.lazy_keyword(keyword)?
            } else {
                self.expression(&keyword.value)?
            };
            keywords.push((name, value));
        }
        let kind = ExpressionKind::Call(Box::new(Call {
            callee,
            arguments,
            keywords,
            site_key,
        }));
        Ok(self.node(span_of(call), kind))
    }

    pub(super) fn keyword_name(&self, keyword: &ast::Keyword) -> Result<Name> {
        match &keyword.arg {
            Some(name) => Ok(name.as_str().into()),
            None => self.refuse(
                keyword,
                "`**` is not available in a call",
                "write each keyword, as in `cost=prices[\"cost\"]`",
            ),
        }
    }

    /// `library/_intrinsics.pyi` describes this key.
    fn site_key(&mut self, callee: &Expression) -> i64 {
        let (ExpressionKind::Name(called) | ExpressionKind::Attribute(_, called)) = &callee.kind
        else {
            return callee.id.into();
        };
        let mut caller = &self.tree.functions[self.current];
        while !matches!(caller.kind, FunctionKind::Def | FunctionKind::TopLevel) {
            caller = &self.tree.functions[caller.parent];
        }
        let names = (caller.name.clone(), called.clone());
        let earlier = self.call_counts.entry(names).or_default();
        let text = format!("{}/{called}/{earlier}", caller.name);
        *earlier += 1;
        fnv1a(text.as_bytes()).cast_signed()
    }

    fn text_pieces(&mut self, text: &ast::ExprFString) -> Result<Vec<Expression>> {
        let mut pieces = Vec::new();
        for part in &text.value {
            match part {
                ast::FStringPart::Literal(word) => pieces.push(self.word(span_of(word), word)),
                ast::FStringPart::FString(inner) => {
                    self.add_pieces(&inner.elements, &mut pieces)?
                }
            }
        }
        Ok(pieces)
    }

    fn word(&mut self, span: Span, text: &str) -> Expression {
        self.literal_node(span, Literal::Word(with_plain_line_ends(text)))
    }

    fn add_pieces(
        &mut self,
        elements: &ast::InterpolatedStringElements,
        pieces: &mut Vec<Expression>,
    ) -> Result<()> {
        for element in elements {
            let span = span_of(element);
            match element {
                ast::InterpolatedStringElement::Literal(word) => pieces.push(self.word(span, word)),
                ast::InterpolatedStringElement::Interpolation(hole) => {
                    if let Some(debug_text) = &hole.debug_text {
                        pieces.push(self.word(span, debug_text.as_str()));
                    }
                    pieces.push(self.filled_hole(hole)?);
                }
            }
        }
        Ok(())
    }

    /// The text for one pair of braces in an f-string.
    fn filled_hole(&mut self, hole: &ast::InterpolatedElement) -> Result<Expression> {
        let span = span_of(hole);
        let mut value = self.expression(&hole.expression)?;
        let shows_code = hole.debug_text.is_some() && hole.format_spec.is_none();
        let conversion = match hole.conversion {
            ast::ConversionFlag::Ascii => {
                return self.refuse(hole, "`!a` is not available", "write `!r`");
            }
            ast::ConversionFlag::Repr => Some("repr"),
            ast::ConversionFlag::None if shows_code => Some("repr"),
            ast::ConversionFlag::None if hole.format_spec.is_some() => None,
            _ => Some("str"),
        };
        if let Some(conversion) = conversion {
            value = self.library_call(span, conversion, vec![value]);
        }
        let Some(format) = &hole.format_spec else {
            return Ok(value);
        };
        let is_fixed = format.elements.interpolations().next().is_none();
        if is_fixed && Format::parse(self.text_of(&**format)).is_none() {
            let help = "formats such as `:3`, `:>8`, `:+d`, `:,`, `:.2f` and `:.0%` are";
            return self.refuse(&**format, "this format is not available", help);
        }
        let mut pieces = Vec::new();
        self.add_pieces(&format.elements, &mut pieces)?;
        let format = self.node(span, ExpressionKind::Text(pieces));
        Ok(self.library_call(span, "formatted", vec![value, format]))
    }
}

pub(super) fn operator(operator: ast::Operator) -> Option<Operator> {
    Some(match operator {
        ast::Operator::Add => Operator::Add,
        ast::Operator::Sub => Operator::Subtract,
        ast::Operator::Mult => Operator::Multiply,
        ast::Operator::Div => Operator::Divide,
        ast::Operator::FloorDiv => Operator::FloorDivide,
        ast::Operator::Mod => Operator::Modulo,
        ast::Operator::Pow => Operator::Power,
        ast::Operator::LShift => Operator::ShiftLeft,
        ast::Operator::RShift => Operator::ShiftRight,
        ast::Operator::BitAnd => Operator::And,
        ast::Operator::BitOr => Operator::Or,
        ast::Operator::BitXor => Operator::Xor,
        ast::Operator::MatMult => return None,
    })
}

fn comparison(operator: ast::CmpOp) -> Comparison {
    match operator {
        ast::CmpOp::Eq => Comparison::Equal,
        ast::CmpOp::NotEq => Comparison::Unequal,
        ast::CmpOp::Lt => Comparison::Less,
        ast::CmpOp::LtE => Comparison::AtMost,
        ast::CmpOp::Gt => Comparison::Greater,
        ast::CmpOp::GtE => Comparison::AtLeast,
        ast::CmpOp::Is => Comparison::Is,
        ast::CmpOp::IsNot => Comparison::IsNot,
        ast::CmpOp::In => Comparison::In,
        ast::CmpOp::NotIn => Comparison::NotIn,
    }
}
