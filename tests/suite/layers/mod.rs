//! The shape of the code, as docs/architecture.md describes it.

mod source;

use std::collections::{BTreeMap, BTreeSet};

use source::{Crate, Module, Parts};
use syn::visit::Visit;

/// Imports run down this list.
const LAYERS: &str = "cli web api render games report present experiment study engine request \
                      scenario model script python document search stats random vector error \
                      text hash";
const HOMES: [(&str, &str); 10] = [
    ("cranelift", "python"),
    ("ruff", "python"),
    ("stacker", "python"),
    ("polars", "render stats"),
    ("plotters", "render"),
    ("resvg", "render"),
    ("rayon", "engine"),
    ("clap", "cli request"),
    ("axum", "web"),
    ("tokio", "web"),
];

thread_local!(static SOURCE: Crate = Crate::read());

/// Asserts that `fault` finds nothing in any module. It gets the module's layer too.
#[track_caller]
fn assert_no(fault: impl Fn(&Crate, &Parts, &str, &Module) -> Option<String>) {
    let faults: Vec<String> = SOURCE.with(|source| {
        let modules = source.0.iter().filter(|(at, _)| !at.is_empty());
        modules
            .filter_map(|(at, module)| {
                Some(format!(
                    "{}: {}",
                    module.file,
                    fault(source, at, &at[0], module)?
                ))
            })
            .collect()
    });
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn imports_run_down_the_layers() {
    let depth = |name: &str| LAYERS.split_whitespace().position(|layer| layer == name);
    assert_no(|source, at, layer, _| {
        let own = depth(layer).unwrap_or_else(|| panic!("{layer} is not in the list"));
        // A name that the root passes on would hide its layer.
        source
            .layers_named(at)
            .into_iter()
            .find(|named| depth(named).is_none_or(|used| used < own))
    });
}

#[test]
fn the_command_line_and_the_workbench_reach_the_core_only_through_the_api() {
    assert_no(|source, at, layer, _| {
        let is_core = |named: &String| !["cli", "web", "api"].contains(&named.as_str());
        source
            .layers_named(at)
            .into_iter()
            .find(is_core)
            .filter(|_| ["cli", "web"].contains(&layer))
    });
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut imports: BTreeMap<Parts, BTreeSet<Parts>> = SOURCE.with(|source| {
        source
            .0
            .keys()
            .map(|at| {
                (
                    at.clone(),
                    source
                        .imports(at)
                        .into_iter()
                        .map(|(home, _)| home)
                        .collect(),
                )
            })
            .collect()
    });
    let path = |text: &str| text.split('/').map(String::from).collect::<Parts>();
    assert!(
        imports[&path("games/pig/state")].contains(&path("model/state")),
        "imports through a prelude are followed"
    );
    // A file on a circle imports some other file, and is imported by some other. Take away all
    // those that do not.
    loop {
        let before = imports.clone();
        let imported: BTreeSet<&Parts> = before.values().flatten().collect();
        imports.retain(|at, homes| {
            imported.contains(at) && homes.iter().any(|home| before.contains_key(home))
        });
        if imports.len() == before.len() {
            break;
        }
    }
    assert!(
        imports.is_empty(),
        "{:#?}",
        imports.keys().map(|at| at.join("/")).collect::<Vec<_>>()
    );
}

/// Finds code that takes a document or one of its parts apart.
#[derive(Default)]
struct Reads(Option<String>);

impl<'a> Visit<'a> for Reads {
    fn visit_pat_tuple_struct(&mut self, pattern: &'a syn::PatTupleStruct) {
        self.note(&pattern.path);
        syn::visit::visit_pat_tuple_struct(self, pattern);
    }

    fn visit_pat_struct(&mut self, pattern: &'a syn::PatStruct) {
        self.note(&pattern.path);
        syn::visit::visit_pat_struct(self, pattern);
    }

    fn visit_type_reference(&mut self, reference: &'a syn::TypeReference) {
        if let syn::Type::Path(referent) = &*reference.elem {
            self.note(&referent.path);
        }
        syn::visit::visit_type_reference(self, reference);
    }
}

impl Reads {
    fn note(&mut self, path: &syn::Path) {
        let parts = [
            "Document", "Section", "Block", "Table", "Cell", "Chart", "Plot",
        ];
        self.0 = self.0.take().or(path
            .segments
            .iter()
            .map(|part| part.ident.to_string())
            .find(|part| parts.contains(&part.as_str())));
    }
}

#[test]
fn only_renderers_read_a_document() {
    let reads = |source: &Crate, at: &Parts, module: &Module| {
        let mut reads = Reads::default();
        reads.visit_file(&module.syntax);
        reads.0.filter(|part| {
            source
                .imports(at)
                .iter()
                .any(|(home, name)| home[0] == "document" && name == part)
        })
    };
    assert_no(|source, at, layer, module| {
        reads(source, at, module).filter(|_| !["render", "document"].contains(&layer))
    });
    assert!(SOURCE.with(|source| {
        source
            .0
            .iter()
            .any(|(at, module)| reads(source, at, module).is_some())
    }));
    // Below the layers that build one, a document cannot even be named.
    assert_no(|source, at, layer, _| {
        let is_document =
            |(home, name): &(Parts, String)| home[0] == "document" && name == "Document";
        let may_name = ["api", "render", "report", "present", "document"].contains(&layer);
        source
            .imports(at)
            .into_iter()
            .find(is_document)
            .filter(|_| !may_name)
            .map(|(_, name)| name)
    });
}

#[test]
fn a_game_is_named_only_in_its_folder_and_the_registry() {
    let is_game = |source: &Crate, name: &str| {
        source
            .0
            .contains_key(&["games", name, "schema"].map(String::from)[..])
    };
    assert!(SOURCE.with(|source| is_game(source, "pig")));
    assert_no(|source, at, layer, module| {
        // The examples in the command line's help are of real games.
        let strings = module
            .strings
            .iter()
            .flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
        let strings = strings
            .filter(|word| layer != "cli" || *word == "pig")
            .map(String::from);
        let homes = source
            .imports(at)
            .into_iter()
            .filter(|(home, _)| home[0] == "games")
            .filter_map(|(home, _)| home.get(1).cloned());
        strings
            .chain(homes)
            .find(|name| is_game(source, name) && at[..] != ["games"] && at.get(1) != Some(name))
    });
    assert_no(|source, at, layer, _| {
        source
            .layers_named(at)
            .take("games")
            .filter(|_| !["api", "games"].contains(&layer))
    });
}

#[test]
fn flags_are_spelled_only_by_the_command_line_and_the_commands_that_documents_print() {
    assert_no(|_, _, layer, module| {
        let has_flag = |text: &&String| {
            text.split("--")
                .skip(1)
                .any(|rest| rest.starts_with(char::is_lowercase))
        };
        module
            .strings
            .iter()
            .find(has_flag)
            .filter(|_| layer != "cli" && module.file != "present/command_line.rs")
            .cloned()
    });
}

#[test]
fn large_dependencies_stay_in_their_layers() {
    for (dependency, homes) in HOMES {
        let uses = |module: &Module| {
            module
                .roots()
                .any(|root| root.split('_').next() == Some(dependency))
        };
        let is_home = |layer: &str| homes.split(' ').any(|home| home == layer);
        assert_no(|_, _, layer, module| {
            (uses(module) && !is_home(layer)).then(|| dependency.into())
        });
        assert!(
            SOURCE.with(|source| source.0.values().any(uses)),
            "{dependency}"
        );
    }
}
