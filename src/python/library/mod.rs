//! Embeds the library, which is the Python in this folder.
//!
//! A built-in name such as `list` is defined there with an underscore after it, so that the usual
//! tools can check the library beside Python's own names. Its top levels never run.

use std::sync::LazyLock;

use super::unit::{Role, Unit};

macro_rules! modules {
    ($($name:literal),*) => { [$(($name, include_str!(concat!($name, ".py")))),*] };
}

const MODULES: [(&str, &str); 8] = modules![
    "_arithmetic",
    "_comparing",
    "_counter",
    "_loops",
    "_sequences",
    "_sorting",
    "_tables",
    "_text"
];

pub(super) fn units() -> &'static [Unit] {
    static UNITS: LazyLock<[Unit; MODULES.len()]> = LazyLock::new(|| {
        MODULES.map(|(name, text)| {
            Unit::new(name, text, Role::Library).expect("the library is in the subset")
        })
    });
    &*UNITS
}
