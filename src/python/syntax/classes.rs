//! Reads dataclasses, enums, and the plain classes of our own modules.

use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::tree::{
    Class, ClassKind, DataOptions, Definition, Field, Name, Span, Statement, TOP_LEVEL,
};
use super::{Reader, span_of};
use crate::error::Result;
use crate::python::interface::{EnumOutline, Kind, Literal};
use crate::text::listed_names;

/// The methods with double underscores that a user's class may have, without the underscores.
const SPECIAL_METHODS: &str = "post_init str repr eq lt le gt ge hash bool len contains getitem \
                               setitem add sub mul rmul neg";

impl Reader {
    /// The statements that work out the class's defaults and attributes are added to `block`.
    pub(super) fn class(
        &mut self,
        def: &ast::StmtClassDef,
        block: &mut Vec<Statement>,
    ) -> Result<()> {
        if self.current != TOP_LEVEL {
            let message = "a class cannot be inside a function";
            return self.refuse(&def.name, message, "move it to the top level of the file");
        }
        let mut class = Class {
            name: def.name.as_str().into(),
            span: span_of(&def.name),
            kind: self.class_kind(def)?,
            fields: Vec::new(),
            methods: Vec::new(),
            attributes: Vec::new(),
        };
        for statement in &def.body {
            self.class_statement(def, &mut class, statement, block)?;
        }
        if matches!(class.kind, ClassKind::Data(_)) {
            self.check_field_order(&class)?;
        }
        let definition = Definition::Class(self.tree.classes.len());
        let entry = (class.name.clone(), class.span, definition);
        self.mentions().defined.push(entry);
        self.tree.classes.push(class);
        Ok(())
    }

    fn class_kind(&self, def: &ast::StmtClassDef) -> Result<ClassKind> {
        if let [base] = def.bases()
            && def.decorator_list.is_empty()
            && let Some((module, name)) = self.imported_name(base)
            && *module == *"enum"
        {
            return Ok(ClassKind::Enum {
                is_int: *name == *"IntEnum",
                members: Vec::new(),
                aliases: Vec::new(),
            });
        }
        if !self.is_users() && def.decorator_list.is_empty() {
            let base = def.bases().first().and_then(ast::Expr::as_name_expr);
            let base = base.map(|base| base.id.as_str().into());
            return Ok(ClassKind::Plain { base });
        }
        if let Some(bases) = def.arguments.as_deref().filter(|bases| !bases.is_empty()) {
            if self.text_of(bases).contains("Enum") {
                let message = "an enum can have only `Enum` or `IntEnum` in its brackets";
                let help = "write `class Name(Enum):` with no decorator, after `from enum import \
                            Enum`; `member.value` gives a member's word or number";
                return self.refuse(bases, message, help);
            }
            let help =
                "write one dataclass, with a field such as `kind` that tells its objects apart";
            return self.refuse(bases, "a class cannot inherit from another", help);
        }
        match &def.decorator_list[..] {
            [decorator] => self.dataclass_options(decorator).map(ClassKind::Data),
            [_, second, ..] => {
                self.refuse(second, "a class can have only `@dataclass`", "remove it")
            }
            [] => self.refuse(
                &def.name,
                "a class must be a dataclass or an enum",
                "put `@dataclass` above it, and list its fields, as in `score: int = 0`, in place \
                 of `__init__`",
            ),
        }
    }

    fn dataclass_options(&self, decorator: &ast::Decorator) -> Result<DataOptions> {
        let call = decorator.expression.as_call_expr();
        let function = call.map_or(&decorator.expression, |call| &call.func);
        if !self.is_imported(function, "dataclasses", "dataclass") {
            let help = "write `@dataclass`, after `from dataclasses import dataclass`";
            return self.refuse(decorator, "this decorator is not known", help);
        }
        let mut options = DataOptions {
            is_frozen: false,
            has_order: false,
            has_eq: true,
            has_hash: false,
        };
        for keyword in call.iter().flat_map(|call| &call.arguments.keywords) {
            let is_on = self.switch(keyword)?;
            match &*self.keyword_name(keyword)? {
                "frozen" => options.is_frozen = is_on,
                "order" => options.has_order = is_on,
                "eq" => options.has_eq = is_on,
                "unsafe_hash" => options.has_hash = is_on,
                "slots" | "kw_only" => {}
                _ => {
                    let help =
                        "it takes `frozen`, `order`, `eq`, `unsafe_hash`, `kw_only` and `slots`";
                    return self.refuse(keyword, "`dataclass` does not take this here", help);
                }
            }
        }
        Ok(options)
    }

    fn switch(&self, keyword: &ast::Keyword) -> Result<bool> {
        match Self::plain_literal(&keyword.value) {
            Some(Literal::Truth(is_on)) => Ok(is_on),
            _ => Err(self.error(&keyword.value, "this must be `True` or `False`")),
        }
    }

    fn class_statement(
        &mut self,
        def: &ast::StmtClassDef,
        class: &mut Class,
        statement: &ast::Stmt,
        block: &mut Vec<Statement>,
    ) -> Result<()> {
        let is_enum = matches!(class.kind, ClassKind::Enum { .. });
        let (target, value) = match statement {
            ast::Stmt::Pass(_) => return Ok(()),
            ast::Stmt::Expr(line) if line.value.is_literal_expr() => return Ok(()),
            ast::Stmt::FunctionDef(method) => return self.method(class, method, block),
            ast::Stmt::AnnAssign(field) if !is_enum && !self.is_class_variable(field) => {
                let mut field = self.field(field, block)?;
                field.is_keyword_only |= self.has_keyword_only_fields(def);
                self.check_new_name(class, &field.name, field.span)?;
                class.fields.push(field);
                return Ok(());
            }
            ast::Stmt::AnnAssign(assign) => (Some(&*assign.target), assign.value.as_deref()),
            ast::Stmt::Assign(assign) if assign.targets.len() == 1 => {
                (assign.targets.first(), Some(&*assign.value))
            }
            _ => (None, None),
        };
        let (Some(ast::Expr::Name(target)), Some(value)) = (target, value) else {
            let help = "a class holds only fields or members, one on each line, and methods";
            return self.refuse(statement, "this cannot stand inside a class", help);
        };
        let name = Name::from(target.id.as_str());
        self.check_new_name(class, &name, span_of(target))?;
        if is_enum {
            return self.member(class, name, value);
        }
        let variable = Name::from(format!("{}.{name}", class.name));
        let value = self.expression(value)?;
        block.push(self.assignment(&variable, value));
        class.attributes.push((name, variable));
        Ok(())
    }

    fn is_class_variable(&self, field: &ast::StmtAnnAssign) -> bool {
        self.text_of(&*field.annotation).contains("ClassVar")
    }

    fn has_keyword_only_fields(&self, def: &ast::StmtClassDef) -> bool {
        let decorator = def.decorator_list.first();
        let call = decorator.and_then(|decorator| decorator.expression.as_call_expr());
        let keyword = call.and_then(|call| call.arguments.find_keyword("kw_only"));
        keyword.is_some_and(|keyword| self.switch(keyword).unwrap_or(false))
    }

    fn check_new_name(&self, class: &Class, name: &Name, span: Span) -> Result<()> {
        let mut names: Vec<&Name> = class.fields.iter().map(|field| &field.name).collect();
        names.extend(class.methods.iter().map(|(name, _)| name));
        names.extend(class.attributes.iter().map(|(name, _)| name));
        if let ClassKind::Enum { members, .. } = &class.kind {
            names.extend(members.iter().map(|(name, _)| name));
        }
        if names.contains(&name) {
            let message = format!("`{}` already has `{name}`", class.name);
            return Err(span
                .error(&self.tree.source, message)
                .help("rename one of them"));
        }
        Ok(())
    }

    fn method(
        &mut self,
        class: &mut Class,
        def: &ast::StmtFunctionDef,
        block: &mut Vec<Statement>,
    ) -> Result<()> {
        let name = Name::from(def.name.as_str());
        let special = name
            .strip_prefix("__")
            .and_then(|name| name.strip_suffix("__"));
        if let Some(special) = special.filter(|_| self.is_users()) {
            self.check_special_method(class, def, special)?;
        }
        let index = self.def(def, block)?;
        self.check_new_name(class, &name, span_of(&def.name))?;
        class.methods.push((name.clone(), index));
        if *name == *"__init__" {
            self.add_assigned_fields(class, &def.body);
        }
        Ok(())
    }

    fn check_special_method(
        &self,
        class: &Class,
        def: &ast::StmtFunctionDef,
        stem: &str,
    ) -> Result<()> {
        let allowed = match class.kind {
            ClassKind::Enum { .. } => "str repr",
            _ => SPECIAL_METHODS,
        };
        if allowed.split_whitespace().any(|allowed| allowed == stem) {
            return Ok(());
        }
        let help = if stem == "init" && matches!(class.kind, ClassKind::Data(_)) {
            "list the fields, as in `score: int = 0`, and do the rest in `__post_init__`".into()
        } else if stem == "init" {
            "give each member a tuple as its value, and read `self.value[0]` in a `@property`"
                .into()
        } else {
            let stems = allowed.split_whitespace();
            let names: Vec<String> = stems.map(|stem| format!("__{stem}__")).collect();
            format!(
                "give it a plain name; this class can have only {}",
                listed_names(&names, "and")
            )
        };
        self.refuse(
            &def.name,
            &format!("`{}` is not available", def.name),
            &help,
        )
    }

    /// The fields of a plain class are those that its `__init__` sets, outside any `if` or loop.
    fn add_assigned_fields(&self, class: &mut Class, body: &[ast::Stmt]) {
        for statement in body {
            let target = match statement {
                ast::Stmt::Assign(assign) => &assign.targets[0],
                ast::Stmt::AnnAssign(assign) => &assign.target,
                _ => continue,
            };
            if let ast::Expr::Attribute(attribute) = target
                && !class
                    .fields
                    .iter()
                    .any(|field| *field.name == *attribute.attr)
            {
                class
                    .fields
                    .push(plain_field(&attribute.attr, span_of(attribute)));
            }
        }
    }

    fn field(&mut self, line: &ast::StmtAnnAssign, block: &mut Vec<Statement>) -> Result<Field> {
        let Some(target) = line.target.as_name_expr() else {
            return Err(self.error(&*line.target, "a field's name must be a plain name"));
        };
        let mut field = plain_field(&target.id, span_of(target));
        field.annotation = self.annotation_kind(self.text_of(&*line.annotation));
        let rest_of_line = self.tree.source.text[line.end().to_usize()..]
            .lines()
            .next();
        let comment = rest_of_line.and_then(|rest| rest.trim().strip_prefix('#'));
        field.comment = comment.map(|comment| comment.trim().into());
        match line.value.as_deref() {
            Some(ast::Expr::Call(call)) if self.is_imported(&call.func, "dataclasses", "field") => {
                self.field_options(&mut field, call, block)?;
            }
            Some(default) => self.set_default(&mut field, default, block)?,
            None => {}
        }
        Ok(field)
    }

    fn field_options(
        &mut self,
        field: &mut Field,
        call: &ast::ExprCall,
        block: &mut Vec<Statement>,
    ) -> Result<()> {
        let help =
            "it takes `default=`, `default_factory=`, `init=`, `compare=`, `repr=` and `kw_only=`";
        if let Some(argument) = call.arguments.args.first() {
            return self.refuse(argument, "`field` takes only keywords", help);
        }
        for keyword in &call.arguments.keywords {
            let span = span_of(&keyword.value);
            match &*self.keyword_name(keyword)? {
                "default" => self.set_default(field, &keyword.value, block)?,
                "default_factory" => {
                    let function = self.deferred_function(&field.name, span, |reader| {
                        let factory = reader.expression(&keyword.value)?;
                        Ok(reader.call_node(span, factory, Vec::new()))
                    })?;
                    field.default = Some(function);
                }
                "init" => field.is_parameter = self.switch(keyword)?,
                "compare" => field.is_compared = self.switch(keyword)?,
                "repr" => field.is_shown = self.switch(keyword)?,
                "kw_only" => field.is_keyword_only = self.switch(keyword)?,
                _ => return self.refuse(keyword, "`field` does not take this here", help),
            }
        }
        Ok(())
    }

    fn set_default(
        &mut self,
        field: &mut Field,
        default: &ast::Expr,
        block: &mut Vec<Statement>,
    ) -> Result<()> {
        let value = self.expression(default)?;
        let span = value.span;
        field.literal_default = self.literal(default);
        let is_plain = Self::plain_literal(default).is_some();
        let value = match field.literal_default {
            _ if is_plain => value,
            _ => self.library_call(span, "checked_default", vec![value]),
        };
        let kept = self.kept_for_later(value, block);
        let function = self.deferred_function(&field.name, span, |reader| {
            reader.mention_kept(&kept);
            Ok(kept)
        })?;
        field.default = Some(function);
        Ok(())
    }

    /// What the text of an annotation says of a field.
    fn annotation_kind(&self, text: &str) -> Kind {
        let text = text.trim_matches(['"', '\'']).trim();
        let without_none = text
            .strip_suffix("None")
            .and_then(|rest| rest.trim_end().strip_suffix('|'))
            .or_else(|| text.strip_prefix("Optional[")?.strip_suffix(']'));
        if let Some(inner) = without_none {
            return Kind::Optional(Box::new(self.plain_annotation_kind(inner)));
        }
        self.plain_annotation_kind(text)
    }

    fn plain_annotation_kind(&self, text: &str) -> Kind {
        match text.trim_matches(['"', '\'', ' ']) {
            "bool" => Kind::Truth,
            "int" => Kind::Whole,
            "float" => Kind::Float,
            "str" => Kind::Word(Vec::new()),
            words if words.starts_with("Literal[\"") => Kind::Word(Vec::new()),
            name => {
                let class = self.tree.classes.iter().find(|class| *class.name == *name);
                let outline = class.and_then(Class::enum_outline);
                outline.map_or_else(|| Kind::Other(format!("`{name}`")), Kind::Enum)
            }
        }
    }

    fn check_field_order(&self, class: &Class) -> Result<()> {
        let fields = class.fields.iter();
        let positional = fields.filter(|field| field.is_parameter && !field.is_keyword_only);
        let mut after_first_default = positional.skip_while(|field| field.default.is_none());
        match after_first_default.find(|field| field.default.is_none()) {
            Some(field) => {
                let message = format!(
                    "`{}` has no default, but follows a field with one",
                    field.name
                );
                let error = field.span.error(&self.tree.source, message);
                Err(error.help("give it a default, or move it up"))
            }
            None => Ok(()),
        }
    }

    fn member(&self, class: &mut Class, name: Name, value: &ast::Expr) -> Result<()> {
        let ClassKind::Enum {
            is_int,
            members,
            aliases,
        } = &mut class.kind
        else {
            unreachable!("only an enum has members");
        };
        let is_auto = value
            .as_call_expr()
            .is_some_and(|call| self.is_imported(&call.func, "enum", "auto"));
        let literal = if is_auto {
            next_auto_value(members)
        } else {
            self.literal(value).filter(is_immutable)
        };
        let Some(literal) = literal else {
            let help = "write `auto()`, a number, a word, or a tuple of those";
            return self.refuse(value, "this cannot be the value of a member", help);
        };
        if *is_int && !matches!(literal, Literal::Whole(_)) {
            let message = "the value of a member of an `IntEnum` must be a whole number";
            return self.refuse(value, message, "use `Enum`");
        }
        match members.iter().position(|(_, earlier)| *earlier == literal) {
            Some(position) => aliases.push((name, position)),
            None => members.push((name, literal)),
        }
        Ok(())
    }
}

impl Class {
    pub fn enum_outline(&self) -> Option<EnumOutline> {
        let ClassKind::Enum { members, .. } = &self.kind else {
            return None;
        };
        let members = members
            .iter()
            .map(|(name, value)| (name.to_string(), value.clone()));
        Some(EnumOutline {
            class: self.name.to_string(),
            members: members.collect(),
        })
    }
}

fn plain_field(name: &str, span: Span) -> Field {
    Field {
        name: name.into(),
        span,
        default: None,
        literal_default: None,
        annotation: Kind::None,
        comment: None,
        is_parameter: true,
        is_keyword_only: false,
        is_compared: true,
        is_shown: true,
    }
}

/// `auto()` gives one more than the highest value so far.
fn next_auto_value(members: &[(Name, Literal)]) -> Option<Literal> {
    let mut highest = None;
    for (_, value) in members {
        let &Literal::Whole(value) = value else {
            return None;
        };
        highest = highest.max(Some(value));
    }
    highest.unwrap_or(0).checked_add(1).map(Literal::Whole)
}

fn is_immutable(literal: &Literal) -> bool {
    match literal {
        Literal::List(_) | Literal::Class(_) | Literal::Member(..) => false,
        Literal::Tuple(items) => items.iter().all(is_immutable),
        _ => true,
    }
}
