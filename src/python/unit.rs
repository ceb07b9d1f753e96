//! One module of a program, as the checker gets it.

use super::names::{self, Names};
use super::syntax::{self, tree::Tree};
use crate::error::{Result, Source};

/// A module that has been parsed, and whose names are known.
pub struct Unit {
    pub name: String,
    pub role: Role,
    pub tree: Tree,
    pub names: Names,
}

/// Who wrote a module, which settles what it may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Library,
    Support,
    User,
}

impl Unit {
    /// One of our own modules.
    pub fn new(name: &str, text: &str, role: Role) -> Result<Self> {
        let tree = syntax::parse(&Source::new(format!("{name}.py"), text), None)?;
        let names = names::resolve(&tree, None)?;
        Ok(Self {
            name: name.into(),
            role,
            tree,
            names,
        })
    }
}
