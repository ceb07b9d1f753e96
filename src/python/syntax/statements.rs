//! Reads statements.

use ruff_python_ast as ast;

use super::expressions::operator;
use super::tree::{
    Definition, Expression, ExpressionKind, Loop, Name, Statement, StatementKind, TOP_LEVEL,
};
use super::{Reader, span_of};
use crate::error::Result;
use crate::python::interface::Literal;

/// The built-in functions that loop over an argument only as their own result is looped over.
const LAZY_BUILTINS: [&str; 5] = ["enumerate", "filter", "iter", "map", "zip"];

impl Reader {
    pub(super) fn block(&mut self, statements: &[ast::Stmt]) -> Result<Vec<Statement>> {
        let mut block = Vec::new();
        for statement in statements {
            self.nested(statement, |reader| reader.statement(statement, &mut block))?;
        }
        Ok(block)
    }

    /// Adds to `block` whatever the statement becomes, which may be nothing or several statements.
    fn statement(&mut self, statement: &ast::Stmt, block: &mut Vec<Statement>) -> Result<()> {
        use ast::Stmt;
        let span = self.first_line(statement);
        let kind = match statement {
            Stmt::Pass(_) => return Ok(()),
            Stmt::Import(import) => return self.import(import),
            Stmt::ImportFrom(import) => return self.import_from(import),
            Stmt::FunctionDef(function) => return self.named_function(function, block),
            Stmt::ClassDef(class) => return self.class(class, block),
            Stmt::Match(matching) => return self.match_statement(matching, block),
            Stmt::Delete(delete) => return self.delete(delete, block),
            Stmt::Global(global) => {
                let names = global.names.iter().map(name_and_span);
                self.mentions().global.extend(names);
                return Ok(());
            }
            Stmt::Nonlocal(nonlocal) => {
                let names = nonlocal.names.iter().map(name_and_span);
                self.mentions().nonlocal.extend(names);
                return Ok(());
            }
            Stmt::Expr(expression) => match &*expression.value {
                ast::Expr::StringLiteral(_) | ast::Expr::EllipsisLiteral(_) => return Ok(()),
                value => self.expression_statement(value)?,
            },
            Stmt::Assign(assign) => return self.assign(&assign.targets, &assign.value, block),
            Stmt::AnnAssign(assign) => {
                let targets = std::slice::from_ref(&*assign.target);
                return match &assign.value {
                    Some(value) => self.assign(targets, value, block),
                    None => Ok(()),
                };
            }
            Stmt::AugAssign(update) => self.update(update)?,
            Stmt::If(choice) if is_run_as_script_test(&choice.test) => return Ok(()),
            Stmt::If(choice) => self.if_statement(choice)?,
            Stmt::While(looping) => self.while_loop(looping)?,
            Stmt::For(looping) => self.for_loop(looping)?,
            Stmt::Break(_) | Stmt::Continue(_) if self.loops == 0 => {
                return Err(self.error(statement, "this is not inside a loop"));
            }
            Stmt::Break(_) => StatementKind::Break,
            Stmt::Continue(_) => StatementKind::Continue,
            Stmt::Return(_) if self.current == TOP_LEVEL => {
                return Err(self.error(statement, "`return` is not inside a function"));
            }
            Stmt::Return(exit) => StatementKind::Return(self.or_none(exit.value.as_deref(), span)?),
            Stmt::Assert(assertion) => self.assertion(assertion)?,
            Stmt::Raise(raise) => self.raise(raise)?,
            Stmt::Try(_) => {
                let help = "test first, as in `if deck:` or `if name in prices:`";
                return self.refuse(statement, "errors cannot be caught here", help);
            }
            Stmt::With(_) => {
                let help = "nothing is read or written in play; put data in a list or a sheet";
                return self.refuse(statement, "`with` is not available", help);
            }
            Stmt::TypeAlias(_) | Stmt::IpyEscapeCommand(_) => {
                return self.refuse(statement, "this is not Python 3.11", "remove the line");
            }
        };
        block.push(self.statement_node(span, kind));
        Ok(())
    }

    fn expression_statement(&mut self, value: &ast::Expr) -> Result<StatementKind> {
        if let Some(declaration) = self.declaration(None, value)? {
            return Ok(StatementKind::Expression(declaration));
        }
        if let ast::Expr::Yield(item) = value
            && !self.is_users()
        {
            self.tree.functions[self.current].has_yield = true;
            let item = self.or_none(item.value.as_deref(), span_of(value))?;
            return Ok(StatementKind::Yield(item));
        }
        Ok(StatementKind::Expression(self.expression(value)?))
    }

    fn assign(
        &mut self,
        targets: &[ast::Expr],
        value: &ast::Expr,
        block: &mut Vec<Statement>,
    ) -> Result<()> {
        let mut declaration = None;
        if let [ast::Expr::Name(target)] = targets {
            if self.is_type_alias(value) {
                let name = target.id.as_str().into();
                let definition = (name, span_of(target), Definition::Annotation);
                self.mentions().defined.push(definition);
                return Ok(());
            }
            self.remember_literal(&target.id, value);
            declaration = self.declaration(Some(&target.id), value)?;
        }
        let value = match declaration {
            Some(declaration) => declaration,
            None => self.expression(value)?,
        };
        let mut read_targets = Vec::new();
        for target in targets {
            read_targets.push(self.target(target)?);
        }
        let span = read_targets[0].span;
        block.push(self.statement_node(span, StatementKind::Assign(read_targets, value)));
        Ok(())
    }

    /// Whether a value at the top level is a type, such as `tuple[int, int]` or `TypeVar("T")`.
    fn is_type_alias(&self, value: &ast::Expr) -> bool {
        let head = match value {
            ast::Expr::Subscript(subscript) => &subscript.value,
            ast::Expr::Call(call) if !self.is_users() => &call.func,
            ast::Expr::BinOp(union) => {
                return union.op.is_bit_or() && union.right.is_none_literal_expr();
            }
            _ => return false,
        };
        let Some(head) = head.as_name_expr().filter(|_| self.current == TOP_LEVEL) else {
            return false;
        };
        let is_container = ["dict", "list", "set", "tuple"].contains(&head.id.as_str());
        is_container && value.is_subscript_expr()
            || self.imports.get(head.id.as_str()) == Some(&Definition::Annotation)
    }

    /// Reads what is assigned to.
    pub(super) fn target(&mut self, target: &ast::Expr) -> Result<Expression> {
        let span = span_of(target);
        let items = match target {
            ast::Expr::Name(name) => return Ok(self.assigned_name(span, &name.id.as_str().into())),
            ast::Expr::Attribute(_) | ast::Expr::Subscript(_) => return self.expression(target),
            ast::Expr::Tuple(tuple) => &tuple.elts,
            ast::Expr::List(list) => &list.elts,
            _ => return Err(self.error(target, "nothing can be assigned to this")),
        };
        if items.iter().filter(|item| item.is_starred_expr()).count() > 1 {
            return Err(self.error(target, "only one name here can have a `*`"));
        }
        let mut targets = Vec::new();
        for item in items {
            targets.push(match item {
                ast::Expr::Starred(starred) => {
                    let inner = self.nested(item, |reader| reader.target(&starred.value))?;
                    self.node(span_of(item), ExpressionKind::Starred(Box::new(inner)))
                }
                _ => self.nested(item, |reader| reader.target(item))?,
            });
        }
        Ok(self.node(span, ExpressionKind::Tuple(targets)))
    }

    fn update(&mut self, update: &ast::StmtAugAssign) -> Result<StatementKind> {
        let Some(operator) = operator(update.op) else {
            return self.refuse(update, "`@` is not available", "write the loop");
        };
        let target = self.expression(&update.target)?;
        if let ExpressionKind::Name(name) = &target.kind {
            self.mentions().assigned.push((name.clone(), target.span));
        }
        let value = self.expression(&update.value)?;
        Ok(StatementKind::Update(target, operator, value))
    }

    fn delete(&mut self, delete: &ast::StmtDelete, block: &mut Vec<Statement>) -> Result<()> {
        for target in &delete.targets {
            let item = self.expression(target)?;
            let call = match item.kind {
                ExpressionKind::Index(parts) => {
                    self.library_call(item.span, "delete_item", Vec::from(*parts))
                }
                ExpressionKind::Slice(parts) => {
                    self.library_call(item.span, "delete_slice", Vec::from(*parts))
                }
                _ => {
                    let message = "only an item of a list or a dict can be deleted";
                    return self.refuse(target, message, "set this to `None`, or leave it");
                }
            };
            block.push(self.statement_node(item.span, StatementKind::Expression(call)));
        }
        Ok(())
    }

    fn if_statement(&mut self, choice: &ast::StmtIf) -> Result<StatementKind> {
        let mut arms = vec![(self.expression(&choice.test)?, self.block(&choice.body)?)];
        let mut otherwise = Vec::new();
        for clause in &choice.elif_else_clauses {
            match &clause.test {
                Some(test) => arms.push((self.expression(test)?, self.block(&clause.body)?)),
                None => otherwise = self.block(&clause.body)?,
            }
        }
        Ok(StatementKind::If(arms, otherwise))
    }

    fn while_loop(&mut self, looping: &ast::StmtWhile) -> Result<StatementKind> {
        let assigned_before = self.mentions().assigned.len();
        let test = self.expression(&looping.test)?;
        let body = self.loop_body(&looping.body, &looping.orelse, assigned_before)?;
        Ok(StatementKind::While(test, body))
    }

    fn for_loop(&mut self, looping: &ast::StmtFor) -> Result<StatementKind> {
        let assigned_before = self.mentions().assigned.len();
        let items = self.expression(&looping.iter)?;
        let target = self.target(&looping.target)?;
        let body = self.loop_body(&looping.body, &looping.orelse, assigned_before)?;
        if runs_code_for_each_item(&looping.iter) {
            let changed = &mut self.mentions().changed_under_generator;
            changed.extend_from_slice(&body.assigned);
        }
        Ok(StatementKind::For(target, items, body))
    }

    /// `assigned_before` is how many assignments the function had before the loop.
    fn loop_body(
        &mut self,
        body: &[ast::Stmt],
        otherwise: &[ast::Stmt],
        assigned_before: usize,
    ) -> Result<Loop> {
        self.loops += 1;
        let body = self.block(body)?;
        self.loops -= 1;
        Ok(Loop {
            body,
            assigned: self.names_assigned_since(assigned_before),
            otherwise: self.block(otherwise)?,
        })
    }

    pub(super) fn names_assigned_since(&mut self, count: usize) -> Vec<Name> {
        let assigned = &self.mentions().assigned[count..];
        assigned.iter().map(|(name, _)| name.clone()).collect()
    }

    /// `assert test, message` becomes `if not test:` and a failure.
    fn assertion(&mut self, assertion: &ast::StmtAssert) -> Result<StatementKind> {
        let span = self.first_line(assertion);
        let test = self.expression(&assertion.test)?;
        let fails = self.node(span, ExpressionKind::Not(Box::new(test)));
        let message = match &assertion.msg {
            Some(message) => {
                let text = self.deferred(span_of(&**message), |reader| {
                    let message = reader.expression(message)?;
                    Ok(reader.library_call(span, "assertion_text", vec![message]))
                })?;
                self.library_call(span, "lazily_with_text", vec![text])
            }
            None => self.literal_node(span, Literal::Word("this `assert` failed".into())),
        };
        let failure = self.statement_node(span, StatementKind::Fail(message));
        Ok(StatementKind::If(vec![(fails, vec![failure])], Vec::new()))
    }

    fn raise(&mut self, raise: &ast::StmtRaise) -> Result<StatementKind> {
        let error = raise.exc.as_deref().and_then(ast::Expr::as_call_expr);
        let message = error.and_then(|error| error.arguments.args.first());
        match message {
            Some(message) if !self.is_users() => Ok(StatementKind::Fail(self.expression(message)?)),
            _ => {
                let help = "to stop with a message, write `assert False, \"what went wrong\"`";
                self.refuse(raise, "`raise` is not available", help)
            }
        }
    }
}

fn name_and_span(name: &ast::Identifier) -> (Name, super::Span) {
    (name.as_str().into(), span_of(name))
}

/// Whether the test is `__name__ == "__main__"`, which never holds here.
fn is_run_as_script_test(test: &ast::Expr) -> bool {
    let Some(test) = test.as_compare_expr() else {
        return false;
    };
    let name = test.left.as_name_expr();
    let word = test.comparators[0].as_string_literal_expr();
    *test.ops == [ast::CmpOp::Eq]
        && name.is_some_and(|name| name.id == "__name__")
        && word.is_some_and(|word| word.value.to_str() == "__main__")
}

/// Whether a loop over `items` runs code of the file between one pass and the next.
fn runs_code_for_each_item(items: &ast::Expr) -> bool {
    let ast::Expr::Call(call) = items else {
        return items.is_generator_expr();
    };
    match call.func.as_name_expr().map(|name| name.id.as_str()) {
        Some("map" | "filter") => true,
        Some(name) if LAZY_BUILTINS.contains(&name) => {
            call.arguments.args.iter().any(runs_code_for_each_item)
        }
        _ => false,
    }
}
