//! The second stage: what each name in each function stands for, and which variables a function
//! takes from the functions around it.

mod builtins;

use std::collections::{BTreeSet, HashMap};

use super::interface::Dialect;
use super::syntax::standard_exports;
use super::syntax::tree::{Definition, FunctionKind, Name, Span, TOP_LEVEL, Tree};
use crate::error::{Error, Result};

/// The names of one module.
pub struct Names {
    /// One for each function of the module's tree.
    pub scopes: Vec<Scope>,
    pub variables: Vec<Variable>,
}

#[derive(Default)]
pub struct Scope {
    /// Every name that the function mentions.
    pub bindings: HashMap<Name, Binding>,
    /// The variables of the functions around it that it needs, or that a function which it uses
    /// needs. Variables of the top level are not among them.
    pub captured: BTreeSet<usize>,
    /// Its parameters and its other variables.
    pub variables: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Binding {
    /// A position in [`Names::variables`].
    Variable(usize),
    Defined(Definition, Span),
    Builtin,
}

pub struct Variable {
    pub name: Name,
    /// The function that it belongs to.
    pub owner: usize,
    /// In how many places it is assigned. Being a parameter does not count.
    pub assignments: usize,
    pub is_read: bool,
    /// Whether it can change while a function that captured it is running. Such a variable lives in
    /// memory. Any other is captured by a copy of its value, since functions cannot be stored.
    pub is_shared: bool,
}

/// A `dialect` marks a user's file.
pub fn resolve(tree: &Tree, dialect: Option<Dialect>) -> Result<Names> {
    let mut resolver = Resolver {
        tree,
        dialect,
        names: Names {
            scopes: tree.functions.iter().map(|_| Scope::default()).collect(),
            variables: Vec::new(),
        },
    };
    for function in 0..tree.functions.len() {
        resolver.bind_own_names(function)?;
    }
    for function in 0..tree.functions.len() {
        resolver.bind_outer_assignments(function)?;
    }
    for function in 0..tree.functions.len() {
        resolver.bind_reads(function)?;
    }
    resolver.spread_captures();
    resolver.share_variables_under_generators();
    Ok(resolver.names)
}

struct Resolver<'a> {
    tree: &'a Tree,
    dialect: Option<Dialect>,
    names: Names,
}

impl Resolver<'_> {
    fn error(&self, span: Span, message: String) -> Error {
        span.error(&self.tree.source, message)
    }

    fn binding(&self, function: usize, name: &Name) -> Option<&Binding> {
        self.names.scopes[function].bindings.get(name)
    }

    fn bind(&mut self, function: usize, name: &Name, binding: Binding) {
        let scope = &mut self.names.scopes[function];
        if let Binding::Variable(variable) = binding
            && ![function, TOP_LEVEL].contains(&self.names.variables[variable].owner)
        {
            scope.captured.insert(variable);
        }
        scope.bindings.insert(name.clone(), binding);
    }

    fn is_declared_outer(&self, function: usize, name: &Name) -> bool {
        let mentions = &self.tree.functions[function].mentions;
        let mut declared = mentions.global.iter().chain(&mentions.nonlocal);
        function != TOP_LEVEL && declared.any(|(own, _)| own == name)
    }

    /// Binds a function's definitions, its parameters and the variables that it assigns.
    fn bind_own_names(&mut self, function: usize) -> Result<()> {
        let syntax = &self.tree.functions[function];
        for (name, span, definition) in &syntax.mentions.defined {
            match self.binding(function, name) {
                Some(Binding::Defined(earlier, _)) if earlier == definition => {}
                Some(&Binding::Defined(_, earlier)) => {
                    return Err(self.two_meanings(name, *span, earlier));
                }
                _ => self.bind(function, name, Binding::Defined(definition.clone(), *span)),
            }
            self.check_not_print(name, *span)?;
        }
        for parameter in &syntax.parameters {
            self.own_variable(function, &parameter.name, parameter.span)?;
        }
        for (name, span) in &syntax.mentions.assigned {
            if !self.is_declared_outer(function, name) {
                let variable = self.own_variable(function, name, *span)?;
                self.names.variables[variable].assignments += 1;
            }
        }
        Ok(())
    }

    /// The function's variable of this name, which is added if it is new.
    fn own_variable(&mut self, function: usize, name: &Name, span: Span) -> Result<usize> {
        self.check_not_print(name, span)?;
        match self.binding(function, name) {
            Some(&Binding::Variable(variable)) => return Ok(variable),
            Some(&Binding::Defined(_, defined)) => {
                return Err(self.two_meanings(name, span, defined));
            }
            _ => {}
        }
        let variable = self.names.variables.len();
        self.names.variables.push(Variable {
            name: name.clone(),
            owner: function,
            assignments: 0,
            is_read: false,
            is_shared: false,
        });
        self.names.scopes[function].variables.push(variable);
        self.bind(function, name, Binding::Variable(variable));
        Ok(variable)
    }

    /// Calls of `print` are rewritten before names are known, so the name cannot be taken.
    fn check_not_print(&self, name: &str, span: Span) -> Result<()> {
        if name == "print" {
            let error = self.error(span, "`print` cannot be given another meaning".into());
            return Err(error.help("choose another name"));
        }
        Ok(())
    }

    fn two_meanings(&self, name: &str, span: Span, other: Span) -> Error {
        self.error(span, format!("`{name}` already stands for something else"))
            .also_at(
                &other.place(&self.tree.source),
                format!("the other `{name}`"),
            )
            .help("rename one of them")
    }

    /// Binds the names that a function declares `global` or `nonlocal`.
    fn bind_outer_assignments(&mut self, function: usize) -> Result<()> {
        let syntax = &self.tree.functions[function];
        for (name, span) in &syntax.mentions.global {
            let variable = self.own_variable(TOP_LEVEL, name, *span)?;
            self.bind_outer(function, name, *span, variable)?;
        }
        for (name, span) in &syntax.mentions.nonlocal {
            match self.find(syntax.parent, name) {
                Some(Binding::Variable(variable))
                    if self.names.variables[variable].owner != TOP_LEVEL =>
                {
                    self.names.variables[variable].is_shared = true;
                    self.bind_outer(function, name, *span, variable)?;
                }
                _ => {
                    let message = format!("no function around this one has a variable `{name}`");
                    let help = "for a variable of the top level, write `global`";
                    return Err(self.error(*span, message).help(help));
                }
            }
        }
        Ok(())
    }

    fn bind_outer(
        &mut self,
        function: usize,
        name: &Name,
        span: Span,
        variable: usize,
    ) -> Result<()> {
        let binding = Binding::Variable(variable);
        if self
            .binding(function, name)
            .is_some_and(|own| *own != binding)
        {
            return Err(self.error(span, format!("`{name}` already belongs to this function")));
        }
        self.names.variables[variable].assignments += 1;
        self.bind(function, name, binding);
        Ok(())
    }

    /// What a name stands for in a function or in the nearest one around it that has it.
    fn find(&self, mut function: usize, name: &Name) -> Option<Binding> {
        loop {
            let binding = self.binding(function, name);
            if binding.is_some() || function == TOP_LEVEL {
                return binding.cloned();
            }
            function = self.tree.functions[function].parent;
        }
    }

    fn bind_reads(&mut self, function: usize) -> Result<()> {
        for (name, span) in &self.tree.functions[function].mentions.read {
            let binding = match self.find(function, name) {
                Some(binding) => binding,
                None if self.is_builtin(name) => Binding::Builtin,
                None => return Err(self.unknown_name(function, name, *span)),
            };
            match binding {
                Binding::Variable(variable) => self.names.variables[variable].is_read = true,
                Binding::Defined(_, defined) if function == TOP_LEVEL && *span < defined => {
                    let error = self.error(*span, format!("`{name}` is used above its definition"));
                    let place = defined.place(&self.tree.source);
                    return Err(error
                        .also_at(&place, "defined here")
                        .help("move this line down"));
                }
                _ => {}
            }
            self.bind(function, name, binding);
        }
        Ok(())
    }

    fn is_builtin(&self, name: &str) -> bool {
        builtins::available().any(|builtin| builtin == name)
            || self.dialect.is_none() && name == "isinstance"
    }

    fn unknown_name(&self, mut function: usize, name: &str, span: Span) -> Error {
        if let Some(advice) = builtins::advice(name) {
            return self
                .error(span, format!("`{name}` is not available"))
                .help(advice);
        }
        let error = self.error(span, format!("`{name}` is not defined"));
        if let Some(module) = self.module_with(name) {
            return error.help(format!(
                "add `from {module} import {name}` at the top of the file"
            ));
        }
        if standard_exports(name).is_some() {
            return error.help(format!("add `import {name}` at the top of the file"));
        }
        let mut known: BTreeSet<&str> = builtins::available().collect();
        loop {
            let names = self.names.scopes[function].bindings.keys();
            known.extend(
                names
                    .map(|name| &**name)
                    .filter(|name| !name.contains([' ', '.'])),
            );
            if function == TOP_LEVEL {
                let help = "give it a value before this line, or pass it in as an argument";
                return error.help(help).suggest_if_near(name, known);
            }
            function = self.tree.functions[function].parent;
        }
    }

    /// The module from which a name can be imported.
    fn module_with(&self, name: &str) -> Option<&'static str> {
        let dialect = self.dialect?;
        if dialect.exports.contains(&name) {
            return Some(dialect.package);
        }
        let modules = ["collections", "dataclasses", "enum", "itertools", "math"];
        let mut modules = modules.into_iter();
        modules.find(|module| standard_exports(module).is_some_and(|names| names.contains(&name)))
    }

    /// A function that uses another must pass on what that one captures, so it captures that too.
    fn spread_captures(&mut self) {
        let mut uses = Vec::new();
        for (function, syntax) in self.tree.functions.iter().enumerate().rev() {
            if syntax.kind != FunctionKind::Def {
                uses.push((syntax.parent, function));
            }
            for binding in self.names.scopes[function].bindings.values() {
                if let Binding::Defined(Definition::Function(used), _) = binding {
                    uses.push((function, *used));
                }
            }
        }
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &(user, used) in &uses {
                for variable in self.names.scopes[used].captured.clone() {
                    if self.names.variables[variable].owner != user {
                        has_grown |= self.names.scopes[user].captured.insert(variable);
                    }
                }
            }
        }
    }

    /// A generator that feeds a loop must see what the loop's body changes.
    fn share_variables_under_generators(&mut self) {
        for (function, syntax) in self.tree.functions.iter().enumerate() {
            if syntax.kind == FunctionKind::Deferred {
                continue;
            }
            for &variable in &self.names.scopes[function].captured {
                let variable = &mut self.names.variables[variable];
                let owners_mentions = &self.tree.functions[variable.owner].mentions;
                variable.is_shared |= owners_mentions
                    .changed_under_generator
                    .contains(&variable.name);
            }
        }
    }
}
