//! The first stage: ruff parses the text, and its tree is rewritten as [ours](tree). Syntax that is
//! not in the subset is refused here. No other stage knows ruff.

mod classes;
mod expressions;
mod functions;
mod imports;
mod literals;
mod patterns;
mod statements;
pub mod tree;

use std::collections::HashMap;
use std::sync::Arc;

use ruff_python_ast as ast;
use ruff_python_parser::{Mode, ParseOptions};
use ruff_text_size::Ranged;

pub use self::imports::standard_exports;
use self::tree::{
    Call, Definition, Expression, ExpressionKind, Function, Mentions, Name, NodeId, Span,
    Statement, StatementKind, TOP_LEVEL, Tree,
};
use super::interface::{Dialect, Literal};
use crate::error::{Error, Result, Source};

/// The largest file of a user's, in bytes. That is some 6,000 lines.
const LARGEST_FILE: usize = 256 * 1024;

/// How deeply statements and expressions may nest. CPython's limit for brackets is the same.
const DEEPEST_NESTING: usize = 200;

/// ruff's tree is dropped by recursion, and the largest file can nest once for each byte. The
/// system gives memory only to the part of this stack that is used.
const STACK_BYTES: usize = LARGEST_FILE * 512;

/// Parses a user's file if there is a `dialect`, and otherwise a module of our own.
pub fn parse(source: &Arc<Source>, dialect: Option<Dialect>) -> Result<Tree> {
    if dialect.is_some() && source.text.len() > LARGEST_FILE {
        let message = format!(
            "{} is larger than {} KiB, which is the limit",
            source.name,
            LARGEST_FILE / 1024
        );
        return Err(Error::input(message).help("put long tables in a sheet"));
    }
    stacker::grow(STACK_BYTES, || {
        let body = parse_with_ruff(source)?;
        let mut reader = Reader::new(source, dialect);
        reader.tree.docstring = docstring(&body);
        let statements = reader.block(&body)?;
        let top_level = &mut reader.tree.functions[TOP_LEVEL].body;
        top_level.extend(reader.constant_tables);
        top_level.extend(statements);
        Ok(reader.tree)
    })
}

fn parse_with_ruff(source: &Arc<Source>) -> Result<ast::Suite> {
    let options = ParseOptions::from(Mode::Module).with_target_version(ast::PythonVersion::PY311);
    let parsed = ruff_python_parser::parse_unchecked(&source.text, options);
    let first_error = parsed.errors().iter().min_by_key(|error| error.start());
    if let Some(error) = first_error {
        let message = format!("this is not valid Python: {}", lower_first(&error.error));
        return Err(span_of(error).error(source, message));
    }
    if let Some(error) = parsed.unsupported_syntax_errors().first() {
        let message = format!("this is newer than Python 3.11: {}", lower_first(error));
        return Err(span_of(error).error(source, message));
    }
    let module = parsed.try_into_module().expect("a module was asked for");
    Ok(module.into_suite())
}

/// One of ruff's messages, as the later part of a sentence.
fn lower_first(message: &impl ToString) -> String {
    let mut message = message.to_string();
    if let Some(first) = message.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    message
}

fn span_of(node: &impl Ranged) -> Span {
    Span {
        start: node.start().into(),
        end: node.end().into(),
    }
}

fn docstring(body: &[ast::Stmt]) -> Option<(String, Span)> {
    let literal = body
        .first()?
        .as_expr_stmt()?
        .value
        .as_string_literal_expr()?;
    Some((
        with_plain_line_ends(literal.value.to_str()),
        span_of(literal),
    ))
}

/// Python reads every kind of line end within a string as `\n`, and ruff keeps them as they are.
fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// Builds our tree from ruff's.
struct Reader {
    tree: Tree,
    /// Absent for a module of our own, which may do more than a user's file.
    dialect: Option<Dialect>,
    /// The function whose body is being read.
    current: usize,
    /// How many loops of that function are around the statement that is being read.
    loops: usize,
    nesting: usize,
    next_id: NodeId,
    /// What each imported name stands for.
    imports: HashMap<Name, Definition>,
    /// How many calls have been read, by the names of the calling and the called function.
    call_counts: HashMap<(Name, Name), usize>,
    /// The assignments of the dicts and sets that are made only once.
    constant_tables: Vec<Statement>,
}

impl Reader {
    fn new(source: &Arc<Source>, dialect: Option<Dialect>) -> Self {
        Self {
            tree: Tree {
                source: source.clone(),
                functions: vec![Function::default()],
                classes: Vec::new(),
                docstring: None,
                declarations: Vec::new(),
                literals: Vec::new(),
                words: Vec::new(),
            },
            dialect,
            current: TOP_LEVEL,
            loops: 0,
            nesting: 0,
            next_id: 0,
            imports: HashMap::new(),
            call_counts: HashMap::new(),
            constant_tables: Vec::new(),
        }
    }

    fn is_users(&self) -> bool {
        self.dialect.is_some()
    }

    fn error(&self, node: &impl Ranged, message: impl Into<String>) -> Error {
        span_of(node).error(&self.tree.source, message)
    }

    /// Refuses a node. A node of several lines is shown by its first.
    fn refuse<T>(&self, node: &impl Ranged, message: &str, help: &str) -> Result<T> {
        let error = self.first_line(node).error(&self.tree.source, message);
        Err(error.help(help))
    }

    fn first_line(&self, node: &impl Ranged) -> Span {
        let start = node.start().into();
        let line = self.text_of(node).lines().next().unwrap_or_default();
        let end = start + line.len() as u32;
        Span { start, end }
    }

    fn text_of(&self, node: &impl Ranged) -> &str {
        &self.tree.source.text[node.range()]
    }

    /// Runs `read` one level of nesting further in.
    fn nested<T>(
        &mut self,
        node: &impl Ranged,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.nesting == DEEPEST_NESTING {
            let message = format!("this is nested more than {DEEPEST_NESTING} levels deep");
            return self.refuse(node, &message, "split it into steps, each with a name");
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    fn mentions(&mut self) -> &mut Mentions {
        &mut self.tree.functions[self.current].mentions
    }

    fn new_id(&mut self) -> NodeId {
        self.next_id += 1;
        self.next_id
    }

    fn node(&mut self, span: Span, kind: ExpressionKind) -> Expression {
        let id = self.new_id();
        Expression { id, span, kind }
    }

    fn statement_node(&mut self, span: Span, kind: StatementKind) -> Statement {
        let id = self.new_id();
        Statement { id, span, kind }
    }

    fn literal_node(&mut self, span: Span, literal: Literal) -> Expression {
        if let Literal::Word(word) = &literal {
            self.tree.words.push(word.clone());
        }
        self.node(span, ExpressionKind::Literal(literal))
    }

    fn read_name(&mut self, span: Span, name: &Name) -> Expression {
        self.mentions().read.push((name.clone(), span));
        self.node(span, ExpressionKind::Name(name.clone()))
    }

    fn assigned_name(&mut self, span: Span, name: &Name) -> Expression {
        self.mentions().assigned.push((name.clone(), span));
        self.node(span, ExpressionKind::Name(name.clone()))
    }

    /// A variable that no file can name, since it has a space in its name.
    fn hidden_variable(&mut self, purpose: &str) -> Name {
        format!("{purpose} {}", self.new_id()).into()
    }

    fn assignment(&mut self, name: &Name, value: Expression) -> Statement {
        let span = value.span;
        let target = self.assigned_name(span, name);
        self.statement_node(span, StatementKind::Assign(vec![target], value))
    }

    fn call_node(
        &mut self,
        span: Span,
        callee: Expression,
        arguments: Vec<Expression>,
    ) -> Expression {
        let call = Call {
            callee,
            arguments,
            keywords: Vec::new(),
            site_key: 0,
        };
        self.node(span, ExpressionKind::Call(Box::new(call)))
    }

    fn library_call(
        &mut self,
        span: Span,
        name: &'static str,
        arguments: Vec<Expression>,
    ) -> Expression {
        let callee = self.node(span, ExpressionKind::Library(name));
        self.call_node(span, callee, arguments)
    }
}
