//! The third stage: works out every type, refuses what has none, and writes the typed form.
//!
//! A function is checked once for each combination of argument types, and each such *instance*
//! becomes one function of the typed form. Checking an instance walks its statements once, with the
//! types that are known so far, and writes its code on the way. Whenever a type that it relied on
//! [widens](cells), the instance is checked again. Types only widen, so this comes to rest.

mod arguments;
mod attributes;
mod body;
mod calls;
mod cells;
mod comparisons;
mod conditions;
mod conversions;
mod describe;
mod effects;
mod expressions;
mod frame;
mod instances;
mod instantiation;
mod intrinsics;
mod iteration;
mod memory;
mod notes;
mod operators;
mod sequences;
mod statements;
mod types;
mod variables;
mod words;

use std::collections::HashMap;

use self::cells::{CellId, Cells, InstanceId};
use self::instances::{Instance, Key, Link, Phase};
use self::types::{ClassRef, FunctionRef, Invocation, ShapeId, Type};
use super::interface::{Dialect, Mode, Note, Support};
use super::names::Binding;
use super::syntax::tree::{self, Definition, Span, TOP_LEVEL};
use super::typed;
use super::unit::{Role, Unit};
use crate::error::{Error, Place, Result};

/// The most instructions of the typed form that a program may have before it is optimised. A file
/// of 300 lines has about 10,000.
const MOST_INSTRUCTIONS: usize = 400_000;

/// Checking recurses once for each call that is nested in another, up to a limit.
const STACK_BYTES: usize = 16 << 20;

/// What checking is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Only errors and notes are wanted.
    Notes,
    Code(Mode),
}

pub struct Checker<'a> {
    /// The library, then the support modules, and last the user's file.
    units: Vec<&'a Unit>,
    /// The functions and classes of the library, each with its module.
    library: HashMap<&'a str, (usize, &'a Definition)>,
    dialect: Dialect,
    support: &'a Support<'a>,
    purpose: Purpose,
    cells: Cells,
    instances: Vec<Instance>,
    instance_ids: HashMap<Key, InstanceId>,
    /// The shape of the objects of each dataclass: one for lazy code, and one for all other code.
    dataclass_shapes: HashMap<(ClassRef, bool), ShapeId>,
    globals: Vec<Global>,
    /// The position in `globals` of each top-level variable, by its module and its number there.
    global_ids: HashMap<(usize, usize), usize>,
    /// The `site_number` of each `site_key`.
    site_numbers: HashMap<i64, usize>,
    top_levels: Vec<InstanceId>,
    entries: Vec<InstanceId>,
    /// An error after which the types cannot be trusted, so that checking stops.
    fatal: Option<Error>,
    /// How many expressions have been checked.
    work: usize,
}

/// A variable of a top level. In memory, a slot that says whether it is set comes before its value.
struct Global {
    cell: CellId,
    /// Whether its top level always sets it.
    is_surely_set: bool,
}

impl<'a> Checker<'a> {
    /// Checks a whole program.
    pub fn run(
        units: Vec<&'a Unit>,
        dialect: Dialect,
        support: &'a Support<'a>,
        purpose: Purpose,
    ) -> Result<Self> {
        let library = library_definitions(&units);
        let (module, &Definition::Class(index)) = library["tuple_"] else {
            unreachable!("the library has a class of tuples");
        };
        let mut checker = Self {
            units,
            library,
            dialect,
            support,
            purpose,
            cells: Cells::new(ClassRef { module, index }),
            instances: Vec::new(),
            instance_ids: HashMap::new(),
            dataclass_shapes: HashMap::new(),
            globals: Vec::new(),
            global_ids: HashMap::new(),
            site_numbers: HashMap::new(),
            top_levels: Vec::new(),
            entries: Vec::new(),
            fatal: None,
            work: 0,
        };
        checker.number_words_in_file_order();
        checker.add_roots()?;
        stacker::grow(STACK_BYTES, || checker.settle());
        checker.first_error()?;
        checker.check_effects()?;
        checker.check_size()?;
        Ok(checker)
    }

    fn number_words_in_file_order(&mut self) {
        for word in &self.units[self.user()].tree.words {
            self.cells.words.word(word);
        }
    }

    fn add_roots(&mut self) -> Result<()> {
        for module in 0..self.units.len() {
            if self.units[module].role != Role::Library {
                let function = FunctionRef {
                    module,
                    index: TOP_LEVEL,
                };
                let instance = self.root_instance(function, Phase::top_level(module));
                self.top_levels.push(instance);
            }
        }
        for &(module, name) in self.support.entries {
            let Some((module, Binding::Defined(Definition::Function(index), _))) =
                self.find(module, name)
            else {
                return Err(Error::failure(format!("the entry `{name}` is not defined")));
            };
            let instance = self.root_instance(
                FunctionRef {
                    module,
                    index: *index,
                },
                Phase::PLAY,
            );
            self.entries.push(instance);
        }
        Ok(())
    }

    /// The instance of a function whose parameters are whole numbers.
    fn root_instance(&mut self, function: FunctionRef, phase: Phase) -> InstanceId {
        let invocation = Invocation {
            function,
            captured: Vec::new(),
            arguments: vec![Some(Type::Whole); self.function(function).parameters.len()],
        };
        self.add_instance(
            Key {
                invocation,
                phase,
                site: None,
            },
            None,
        )
    }

    fn roots(&self) -> Vec<InstanceId> {
        [&self.top_levels[..], &self.entries].concat()
    }

    /// Checks each instance in use again, until none is out of date.
    fn settle(&mut self) {
        let mut has_checked = true;
        while std::mem::take(&mut has_checked) && self.fatal.is_none() {
            let mut is_seen = Vec::new();
            let mut pending = self.roots();
            pending.reverse();
            while let Some(id) = pending.pop() {
                is_seen.resize(self.instances.len(), false);
                if std::mem::replace(&mut is_seen[id], true) {
                    continue;
                }
                if self.has_wrong_guess(id) {
                    self.cells.outdated.insert(id);
                }
                has_checked |= self.bring_up_to_date(id);
                pending.extend(
                    self.instances[id]
                        .summary
                        .links
                        .iter()
                        .rev()
                        .map(|link| link.callee),
                );
            }
        }
    }

    /// The instances that can be reached from `roots` by the links that `follows` accepts, in the
    /// order in which a run would first meet them.
    fn reachable(&self, roots: &[InstanceId], follows: fn(&Link) -> bool) -> Vec<InstanceId> {
        let mut is_seen = vec![false; self.instances.len()];
        let mut reached = Vec::new();
        let mut pending: Vec<InstanceId> = roots.iter().rev().copied().collect();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut is_seen[id], true) {
                reached.push(id);
                let links = self.instances[id].summary.links.iter().rev();
                pending.extend(links.filter(|link| follows(link)).map(|link| link.callee));
            }
        }
        reached
    }

    fn first_error(&self) -> Result<()> {
        if let Some(fatal) = &self.fatal {
            return Err(fatal.clone());
        }
        let in_use = self.reachable(&self.roots(), Link::must_compile);
        let faults = in_use
            .iter()
            .flat_map(|&id| &self.instances[id].summary.faults);
        // A value may be only `None` because another error hides where it gets its real type.
        match faults.min_by_key(|fault| fault.is_about_none) {
            Some(fault) => Err(fault.error.clone()),
            None => Ok(()),
        }
    }

    fn check_size(&self) -> Result<()> {
        let in_use = self.reachable(&self.roots(), Link::is_call);
        let sizes = in_use.iter().map(|&id| self.instances[id].code.size());
        if sizes.sum::<usize>() > MOST_INSTRUCTIONS {
            let name = &self.units[self.user()].tree.source.name;
            let error = Error::input(format!("{name} is too large to compile"));
            return Err(
                error.help("put long tables in a sheet, and write repeated code as functions")
            );
        }
        Ok(())
    }

    pub fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        for id in self.reachable(&self.roots(), Link::is_call) {
            notes.extend(
                self.instances[id]
                    .summary
                    .notes
                    .iter()
                    .map(|note| self.finished_note(note)),
            );
        }
        notes.sort_by_key(|note| note.place.as_ref().map(|place| place.span.start));
        notes
    }

    pub fn into_program(mut self) -> typed::Program {
        self.mark_functions_that_free_memory();
        let mut global_offsets = Vec::new();
        let mut global_slots = 0;
        for global in &self.globals {
            global_offsets.push(global_slots);
            global_slots += 1 + self.cells.type_of(global.cell).slot_count();
        }
        typed::Program {
            is_changed_by_entries: self.top_levels_changed_by_entries(),
            functions: self
                .instances
                .into_iter()
                .map(|instance| instance.code)
                .collect(),
            top_levels: self.top_levels,
            entries: self.entries,
            global_offsets,
            global_slots,
            words: self.cells.words.texts,
            site_count: self.site_numbers.len(),
        }
    }

    /// The position of the user's module.
    fn user(&self) -> usize {
        self.units.len() - 1
    }

    fn place(&self, span: Span) -> Place {
        span.place(&self.units[self.user()].tree.source)
    }

    fn function(&self, function: FunctionRef) -> &'a tree::Function {
        &self.units[function.module].tree.functions[function.index]
    }

    fn class(&self, class: ClassRef) -> &'a tree::Class {
        &self.units[class.module].tree.classes[class.index]
    }

    /// What a name stands for at the top level of a module, and the position of that module.
    fn find(&self, module: &str, name: &str) -> Option<(usize, &'a Binding)> {
        let module = self.units.iter().position(|unit| unit.name == module)?;
        let binding = self.units[module].names.scopes[TOP_LEVEL]
            .bindings
            .get(name)?;
        Some((module, binding))
    }
}

fn library_definitions<'a>(units: &[&'a Unit]) -> HashMap<&'a str, (usize, &'a Definition)> {
    let mut definitions = HashMap::new();
    for (module, unit) in units.iter().enumerate() {
        for (name, _, definition) in &unit.tree.functions[TOP_LEVEL].mentions.defined {
            let is_own = matches!(definition, Definition::Function(_) | Definition::Class(_));
            if is_own && unit.role == Role::Library {
                definitions.insert(&**name, (module, definition));
            }
        }
    }
    definitions
}
