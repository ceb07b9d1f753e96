//! Names of fields and files that cannot clash.

use std::collections::HashSet;

/// The names given out so far.
#[derive(Default)]
pub(super) struct UniqueNames(HashSet<String>);

impl UniqueNames {
    /// `wanted`, or the first of `wanted_2`, `wanted_3`… that is free.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;
        while !self.0.insert(name.clone()) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }

    /// A free stem that is harmless in a path or a link, also where file names ignore case.
    pub fn claim_stem(&mut self, wanted: &str) -> String {
        const LONGEST: usize = 100;
        let harmless = |c: char| {
            if c.is_ascii_alphanumeric() || "._".contains(c) {
                c
            } else {
                '-'
            }
        };
        let stem: String = wanted
            .to_lowercase()
            .chars()
            .take(LONGEST)
            .map(harmless)
            .collect();
        self.claim(match stem.trim_matches(['.', '-']) {
            "" => "unnamed",
            stem => stem,
        })
    }
}

/// The stems of a chart's files.
#[derive(Clone)]
pub(super) struct ChartFiles {
    pub picture: String,
    pub numbers: String,
}
