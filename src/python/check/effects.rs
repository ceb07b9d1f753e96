//! What code does beside giving a value, through every call. Some code may not draw, change things
//! or build text. And what a function does not change shows which memory can be given back.

use std::collections::BTreeSet;

use super::Checker;
use super::cells::{InstanceId, ShapeClass};
use super::instances::{Effect, LazyKind, Link, LinkKind};
use super::types::{ShapeId, Type};
use crate::error::{Error, Result};
use crate::python::syntax::tree::Span;

/// The kinds of code that have rules of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Region {
    UsersTopLevel,
    Play,
    Lazy(LazyKind),
}

impl Checker<'_> {
    pub(super) fn check_effects(&self) -> Result<()> {
        for &root in &self.entries {
            self.check_region(root, Region::Play, None)?;
        }
        let users_top_level = self.top_levels[self.top_levels.len() - 1];
        self.check_region(users_top_level, Region::UsersTopLevel, None)?;
        for id in self.reachable(&self.roots(), Link::is_call) {
            for link in &self.instances[id].summary.links {
                if let LinkKind::Lazy(kind) = link.kind {
                    self.check_region(link.callee, Region::Lazy(kind), link.blame)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn is_fit_for_a_feature(&self, id: InstanceId) -> bool {
        self.check_region(id, Region::Lazy(LazyKind::Feature), None)
            .is_ok()
    }

    /// `start` is the user's text at which the region begins.
    fn check_region(&self, root: InstanceId, region: Region, start: Option<Span>) -> Result<()> {
        for id in self.reachable(&[root], |link| link.kind == LinkKind::Call) {
            for (effect, blame) in &self.instances[id].summary.effects {
                if matches!(*effect, Effect::ChangesObject(shape) if !self.may_be_older(shape, root, region))
                {
                    continue;
                }
                let Some(mut error) = self.objection(effect, region) else {
                    continue;
                };
                let blame = blame.or(start);
                error = error.at(blame.map(|span| self.place(span)).as_ref());
                if let (Some(start), Some(blame)) = (start, blame)
                    && !start.encloses(blame)
                {
                    error = error.also_at(&self.place(start), "reached from here");
                }
                return Err(error);
            }
        }
        Ok(())
    }

    /// Whether an object of a shape may have been there before a lazy region began, at `root`.
    fn may_be_older(&self, shape: ShapeId, root: InstanceId, region: Region) -> bool {
        let is_possible = match region {
            // It may run within other lazy code, whose objects it must not change either.
            Region::Lazy(LazyKind::Comparison) => true,
            Region::Lazy(_) => self.cells.shape(shape).is_lasting,
            _ => false,
        };
        is_possible && self.shapes_given_to(root).contains(&self.cells.root(shape))
    }

    /// The shapes of all that an instance can reach through its arguments and the top levels.
    fn shapes_given_to(&self, id: InstanceId) -> BTreeSet<ShapeId> {
        let globals = self
            .globals
            .iter()
            .map(|global| self.cells.type_of(global.cell));
        self.cells
            .reachable_shapes(globals.chain(self.instances[id].key.invocation.types()))
    }

    /// Why a region may not have an effect, if it may not.
    fn objection(&self, effect: &Effect, region: Region) -> Option<Error> {
        let deed = match (effect, region) {
            (Effect::BuildsText, Region::Lazy(LazyKind::Text)) => return None,
            (Effect::BuildsText, _) => {
                return Some(
                    Error::input("text can be built only inside `print` and `assert`").help(
                        "keep or pass on the parts, such as a rank and a suit, and put them \
                         together inside the brackets of `print`",
                    ),
                );
            }
            (_, Region::Play) => return None,
            (Effect::Marked(verb), _) => verb.to_string(),
            (_, Region::UsersTopLevel) => return None,
            (Effect::ChangesGlobal(name), _) => format!("change `{name}`"),
            (&Effect::ChangesObject(shape), _) if self.is_defaultdict(shape) => {
                "add a key to a `defaultdict`, which reading it with `[...]` can do".into()
            }
            (&Effect::ChangesObject(shape), _) => {
                format!("change {}", self.changed_thing(shape))
            }
        };
        let (subject, help) = match region {
            Region::Lazy(LazyKind::Text) => (
                "the arguments of `print` and the message of `assert`",
                "they are worked out only when they are shown; do this on the line before, and \
                 keep the result in a variable",
            ),
            Region::Lazy(LazyKind::Feature) => (
                "a feature",
                "it is worked out only when a strategy reads it; do this beforehand, or change a \
                 copy that has a variable of its own",
            ),
            Region::Lazy(LazyKind::Comparison) => {
                ("a method that compares or hashes", "do this somewhere else")
            }
            _ => (
                "the top level of the file",
                "move this into `play`, or into a function that it calls",
            ),
        };
        let error = Error::input(format!("{subject} may not {deed}"));
        Some(match *effect {
            Effect::ChangesObject(shape) if self.is_defaultdict(shape) => {
                error.help("read it with `get`, as in `counts.get(key, 0)`")
            }
            _ => error.help(help),
        })
    }

    fn is_defaultdict(&self, shape: ShapeId) -> bool {
        let ShapeClass::Class(class) = self.cells.shape(shape).class else {
            return false;
        };
        class.module != self.user() && *self.class(class).name == *"defaultdict"
    }

    fn changed_thing(&self, shape: ShapeId) -> String {
        match self.cells.shape(shape).class {
            ShapeClass::Class(_) => {
                format!("{} that outlasts it", self.describe(&Type::Object(shape)))
            }
            _ => "a variable of the function around it".into(),
        }
    }

    /// The shapes that an instance and its callees write to, each with whether an address is
    /// written.
    fn stores_from(&self, instances: &[InstanceId]) -> impl Iterator<Item = (ShapeId, bool)> {
        let stores = instances
            .iter()
            .flat_map(|&id| &self.instances[id].summary.stores);
        stores.map(|&(shape, is_address)| (self.cells.root(shape), is_address))
    }

    /// A function can give back its memory if it returns no address, and writes none to anything
    /// that may have been there before it.
    pub(super) fn mark_functions_that_free_memory(&mut self) {
        for id in self.reachable(&self.roots(), Link::is_call) {
            let instance = &self.instances[id];
            if !instance.code.is_users
                || self
                    .cells
                    .type_of(instance.result)
                    .contains(Type::is_object)
            {
                continue;
            }
            let callees = self.reachable(&[id], Link::is_call);
            let older_shapes = self.shapes_given_to(id);
            let keeps_memory = callees
                .iter()
                .any(|&id| self.instances[id].summary.stores_address_in_global)
                || self
                    .stores_from(&callees)
                    .any(|(shape, is_address)| is_address && older_shapes.contains(&shape));
            self.instances[id].code.frees_its_memory = !keeps_memory;
        }
    }

    /// For each top level, whether an entry can write to an object that it made.
    pub(super) fn top_levels_changed_by_entries(&self) -> Vec<bool> {
        let mut changed: BTreeSet<usize> = BTreeSet::new();
        for (shape, _) in self.stores_from(&self.reachable(&self.entries, Link::is_call)) {
            changed.extend(&self.cells.shape(shape).top_levels);
        }
        let modules = self
            .top_levels
            .iter()
            .map(|&id| self.instances[id].key.invocation.function.module);
        modules.map(|module| changed.contains(&module)).collect()
    }
}
