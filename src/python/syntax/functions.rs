//! Reads `def` and `lambda`, and makes functions of comprehensions and of deferred expressions.

use ruff_python_ast as ast;

use super::tree::{
    Definition, Expression, ExpressionKind, Function, FunctionKind, Loop, Mark, Name, Parameter,
    ParameterKind, Span, Statement, StatementKind,
};
use super::{DEEPEST_NESTING, Reader, docstring, span_of};
use crate::error::Result;

impl Reader {
    /// Adds a function within the current one, and reads its body by `read_body`.
    fn new_function(
        &mut self,
        kind: FunctionKind,
        name: &str,
        span: Span,
        read_body: impl FnOnce(&mut Self) -> Result<Vec<Statement>>,
    ) -> Result<usize> {
        let index = self.tree.functions.len();
        let parent = std::mem::replace(&mut self.current, index);
        let outer_loops = std::mem::take(&mut self.loops);
        self.tree.functions.push(Function {
            name: name.into(),
            span,
            kind,
            parent,
            ..Function::default()
        });
        self.tree.functions[index].body = read_body(self)?;
        self.current = parent;
        self.loops = outer_loops;
        Ok(index)
    }

    fn returning(&mut self, value: Expression) -> Vec<Statement> {
        vec![self.statement_node(value.span, StatementKind::Return(value))]
    }

    /// A `def` that is not a method.
    pub(super) fn named_function(
        &mut self,
        def: &ast::StmtFunctionDef,
        block: &mut Vec<Statement>,
    ) -> Result<()> {
        let index = self.def(def, block)?;
        let is_method = [Mark::Property, Mark::StaticMethod, Mark::ClassMethod]
            .iter()
            .any(|mark| self.tree.functions[index].has(mark));
        if is_method {
            let message = "this decorator is only for a method";
            return self.refuse(&def.decorator_list[0], message, "remove it");
        }
        let name = def.name.as_str().into();
        let definition = (name, span_of(&def.name), Definition::Function(index));
        self.mentions().defined.push(definition);
        Ok(())
    }

    /// Reads a `def`. The statements that work out its defaults are added to `block`.
    pub(super) fn def(
        &mut self,
        def: &ast::StmtFunctionDef,
        block: &mut Vec<Statement>,
    ) -> Result<usize> {
        if def.is_async {
            return self.refuse(def, "`async` is not available", "write a plain `def`");
        }
        let mut marks = Vec::new();
        for decorator in &def.decorator_list {
            marks.push(self.mark(decorator, def)?);
        }
        let parameters = self.parameters(&def.parameters, block)?;
        let span = span_of(&def.name);
        let index = self.new_function(FunctionKind::Def, &def.name, span, |reader| {
            reader.set_parameters(parameters);
            reader.block(&def.body)
        })?;
        let function = &mut self.tree.functions[index];
        function.marks = marks;
        if let Some((text, _)) = docstring(&def.body) {
            function.summary = text.trim().lines().next().map(String::from);
        }
        Ok(index)
    }

    fn mark(&self, decorator: &ast::Decorator, def: &ast::StmtFunctionDef) -> Result<Mark> {
        if let ast::Expr::Call(call) = &decorator.expression
            && !self.is_users()
            && let [ast::Expr::StringLiteral(verb)] = &*call.arguments.args
        {
            return Ok(Mark::Effect(verb.value.to_str().into()));
        }
        Ok(
            match (self.text_of(&decorator.expression), self.is_users()) {
                ("property", _) => Mark::Property,
                ("staticmethod", _) => Mark::StaticMethod,
                ("classmethod", _) => Mark::ClassMethod,
                ("host", false) => {
                    let result = def.returns.as_deref().map(|result| self.text_of(result));
                    Mark::Host(result.unwrap_or("None").into())
                }
                ("unchecked", false) => Mark::Unchecked,
                ("shared", false) => Mark::Shared,
                ("cold", false) => Mark::Cold,
                ("counted", false) => Mark::Counted,
                ("changes", false) => Mark::Changes,
                (text, _) if text.ends_with(".setter") => {
                    let help = "write a method, such as `set_score(self, value)`";
                    return self.refuse(decorator, "a property cannot have a setter", help);
                }
                _ => {
                    let help =
                        "a function can have only `@property`, `@staticmethod` or `@classmethod`";
                    return self.refuse(decorator, "this decorator is not available", help);
                }
            },
        )
    }

    /// Reads parameters within the function around theirs. A default is worked out once, when the
    /// `def` runs. So unless it is a literal, it is kept in a hidden variable, which a statement
    /// added to `block` sets.
    fn parameters(
        &mut self,
        parameters: &ast::Parameters,
        block: &mut Vec<Statement>,
    ) -> Result<Vec<Parameter>> {
        if let Some(keywords) = parameters.kwarg.as_deref().filter(|_| self.is_users()) {
            let message = "`**` is not available in a function's parameters";
            return self.refuse(keywords, message, "name each parameter, with a default");
        }
        let mut read = Vec::new();
        for parameter in &parameters.posonlyargs {
            read.push(self.parameter(parameter, ParameterKind::PositionalOnly, block)?);
        }
        for parameter in &parameters.args {
            read.push(self.parameter(parameter, ParameterKind::Ordinary, block)?);
        }
        if let Some(rest) = &parameters.vararg {
            read.push(parameter_without_default(rest, ParameterKind::Rest));
        }
        for parameter in &parameters.kwonlyargs {
            read.push(self.parameter(parameter, ParameterKind::KeywordOnly, block)?);
        }
        if let Some(keywords) = &parameters.kwarg {
            read.push(parameter_without_default(keywords, ParameterKind::Keywords));
        }
        for (position, Parameter { name, span, .. }) in read.iter().enumerate() {
            if read[..position].iter().any(|earlier| earlier.name == *name) {
                let message = format!("there are two parameters called `{name}`");
                return Err(span.error(&self.tree.source, message));
            }
        }
        Ok(read)
    }

    fn parameter(
        &mut self,
        parameter: &ast::ParameterWithDefault,
        kind: ParameterKind,
        block: &mut Vec<Statement>,
    ) -> Result<Parameter> {
        let mut read = parameter_without_default(&parameter.parameter, kind);
        if let Some(default) = &parameter.default {
            let value = self.expression(default)?;
            read.default = Some(self.kept_for_later(value, block));
        }
        Ok(read)
    }

    /// An expression that gives, at any later time, what `value` gives at the end of `block`.
    pub(super) fn kept_for_later(
        &mut self,
        value: Expression,
        block: &mut Vec<Statement>,
    ) -> Expression {
        // The library's top levels never run, and its defaults never change.
        if matches!(value.kind, ExpressionKind::Literal(_)) || !self.is_users() {
            return value;
        }
        let span = value.span;
        let variable = self.hidden_variable("default");
        block.push(self.assignment(&variable, value));
        self.node(span, ExpressionKind::Name(variable))
    }

    /// Notes that the current function reads an expression that [`Self::kept_for_later`] gave.
    pub(super) fn mention_kept(&mut self, kept: &Expression) {
        if let ExpressionKind::Name(variable) = &kept.kind {
            self.mentions().read.push((variable.clone(), kept.span));
        }
    }

    fn set_parameters(&mut self, parameters: Vec<Parameter>) {
        for default in parameters.iter().flat_map(|parameter| &parameter.default) {
            self.mention_kept(default);
        }
        self.tree.functions[self.current].parameters = parameters;
    }

    /// Gives the current function one parameter, and returns an expression that reads it.
    fn hidden_parameter(&mut self, span: Span) -> Expression {
        let name = self.hidden_variable("argument");
        self.set_parameters(vec![Parameter {
            name: name.clone(),
            kind: ParameterKind::Ordinary,
            default: None,
            span,
        }]);
        self.read_name(span, &name)
    }

    pub(super) fn lambda(&mut self, lambda: &ast::ExprLambda) -> Result<ExpressionKind> {
        let mut set_up = Vec::new();
        let parameters = match &lambda.parameters {
            Some(parameters) => self.parameters(parameters, &mut set_up)?,
            None => Vec::new(),
        };
        let index =
            self.new_function(FunctionKind::Lambda, "lambda", span_of(lambda), |reader| {
                reader.set_parameters(parameters);
                let value = reader.expression(&lambda.body)?;
                Ok(reader.returning(value))
            })?;
        Ok(ExpressionKind::Function(index, set_up))
    }

    /// Adds a function that returns the expression which `read_value` reads.
    pub(super) fn deferred_function(
        &mut self,
        name: &str,
        span: Span,
        read_value: impl FnOnce(&mut Self) -> Result<Expression>,
    ) -> Result<usize> {
        self.new_function(FunctionKind::Deferred, name, span, |reader| {
            let value = read_value(reader)?;
            Ok(reader.returning(value))
        })
    }

    /// The same, as an expression. It serves `print` and the message of `assert`.
    pub(super) fn deferred(
        &mut self,
        span: Span,
        read_value: impl FnOnce(&mut Self) -> Result<Expression>,
    ) -> Result<Expression> {
        let index = self.deferred_function("", span, read_value)?;
        Ok(self.node(span, ExpressionKind::Function(index, Vec::new())))
    }

    pub(super) fn lazy_keyword(&mut self, keyword: &ast::Keyword) -> Result<Expression> {
        let span = span_of(keyword);
        let name = self.keyword_name(keyword)?;
        let index = self.deferred_function(&name, span, |reader| {
            let argument = reader.hidden_parameter(span);
            let value = reader.expression(&keyword.value)?;
            Ok(reader.node(
                span,
                ExpressionKind::ValueOrCall(Box::new([value, argument])),
            ))
        })?;
        Ok(self.node(span, ExpressionKind::LazyKeyword(index)))
    }

    /// A generator expression, as a call of a function that yields. `parts` is the item, or the key
    /// and the value. As in Python, what the first loop runs over is worked out by the caller.
    pub(super) fn generator(
        &mut self,
        span: Span,
        parts: &[&ast::Expr],
        clauses: &[ast::Comprehension],
    ) -> Result<Expression> {
        if let Some(clause) = clauses.get(DEEPEST_NESTING / 10) {
            return self.refuse(
                clause,
                "there are too many loops here",
                "write `for` statements",
            );
        }
        let mut first_items = None;
        let kind = FunctionKind::Comprehension;
        let index = self.new_function(kind, "comprehension", span, |reader| {
            reader.tree.functions[reader.current].has_yield = true;
            let item = reader.generator_item(span, parts)?;
            let mut loops = Vec::new();
            for (position, clause) in clauses.iter().enumerate() {
                let items = if position == 0 {
                    first_items = Some(reader.expression_in_parent(&clause.iter)?);
                    reader.hidden_parameter(span_of(&clause.iter))
                } else {
                    reader.expression(&clause.iter)?
                };
                let target = reader.target(&clause.target)?;
                loops.push((target, items, reader.generator_test(clause)?));
            }
            let assigned = reader.names_assigned_since(0);
            let mut statement = reader.statement_node(span, StatementKind::Yield(item));
            for (target, items, test) in loops.into_iter().rev() {
                statement = reader.generator_loop(target, items, test, statement, &assigned);
            }
            Ok(vec![statement])
        })?;
        let function = self.node(span, ExpressionKind::Function(index, Vec::new()));
        Ok(self.call_node(span, function, Vec::from_iter(first_items)))
    }

    fn expression_in_parent(&mut self, expression: &ast::Expr) -> Result<Expression> {
        let inner = self.current;
        self.current = self.tree.functions[inner].parent;
        let read = self.expression(expression);
        self.current = inner;
        read
    }

    fn generator_item(&mut self, span: Span, parts: &[&ast::Expr]) -> Result<Expression> {
        let [key, value] = parts else {
            return self.expression(parts[0]);
        };
        let pair = vec![self.expression(key)?, self.expression(value)?];
        Ok(self.node(span, ExpressionKind::Tuple(pair)))
    }

    fn generator_test(&mut self, clause: &ast::Comprehension) -> Result<Option<Expression>> {
        let mut tests = Vec::new();
        for test in &clause.ifs {
            tests.push(self.expression(test)?);
        }
        let has_tests = !tests.is_empty();
        Ok(has_tests.then(|| self.node(span_of(clause), ExpressionKind::And(tests))))
    }

    fn generator_loop(
        &mut self,
        target: Expression,
        items: Expression,
        test: Option<Expression>,
        mut inner: Statement,
        assigned: &[Name],
    ) -> Statement {
        if let Some(test) = test {
            let span = test.span;
            let choice = StatementKind::If(vec![(test, vec![inner])], Vec::new());
            inner = self.statement_node(span, choice);
        }
        let body = Loop {
            body: vec![inner],
            otherwise: Vec::new(),
            assigned: assigned.to_vec(),
        };
        self.statement_node(items.span, StatementKind::For(target, items, body))
    }
}

fn parameter_without_default(parameter: &ast::Parameter, kind: ParameterKind) -> Parameter {
    Parameter {
        name: parameter.name.as_str().into(),
        kind,
        default: None,
        span: span_of(&parameter.name),
    }
}
