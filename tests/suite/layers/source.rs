//! The crate's source without its tests, with each import followed to the file that defines it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree, Visibility};

/// A module's path below the crate's root, or any other path, in parts.
pub type Parts = Vec<String>;

pub struct Module {
    pub file: String,
    pub syntax: syn::File,
    /// Each `use`, ending in `*` if it is a glob, and whether it is passed on.
    uses: Vec<(Parts, bool)>,
    /// Every name and path in the code, macros included.
    pub paths: BTreeSet<Parts>,
    /// Every string, apart from doc comments.
    pub strings: Vec<String>,
}

pub struct Crate(pub BTreeMap<Parts, Module>);

impl Crate {
    pub fn read() -> Self {
        let mut modules = BTreeMap::new();
        read_module(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
            Vec::new(),
            &mut modules,
        );
        assert!(modules.len() > 100);
        Self(modules)
    }

    /// The folders or files at the root that a module's code names.
    pub fn layers_named(&self, at: &Parts) -> BTreeSet<String> {
        let module = &self.0[at];
        let absolute = |path: &Parts| match path[0].as_str() {
            "crate" => path.get(1).cloned(),
            _ => path
                .get(at.len())
                .filter(|_| path[..at.len()].iter().all(|part| part == "super"))
                .cloned(),
        };
        module
            .uses
            .iter()
            .map(|(path, _)| path)
            .chain(&module.paths)
            .filter_map(absolute)
            .collect()
    }

    /// What a module uses, as the defining module and the item's name. Passing a name on is not
    /// using it.
    pub fn imports(&self, at: &Parts) -> BTreeSet<(Parts, String)> {
        let module = &self.0[at];
        let own = module
            .uses
            .iter()
            .filter(|(path, is_passed_on)| !is_passed_on && path[path.len() - 1] != "*");
        let paths = own.map(|(path, _)| path).chain(&module.paths);
        paths
            .filter_map(|path| self.resolve(at, path))
            .filter(|(module, _)| module != at)
            .collect()
    }

    /// `None` for what is not this crate's.
    fn resolve(&self, at: &[String], path: &[String]) -> Option<(Parts, String)> {
        let Some((first, rest)) = path.split_first() else {
            return Some((at.to_vec(), String::new()));
        };
        let (module, child) = (&self.0[at], [at, &path[..1]].concat());
        let named = module
            .uses
            .iter()
            .find(|(used, _)| used.last() == Some(first) && used.len() > 1);
        match (first.as_str(), named) {
            ("crate", _) => self.resolve(&[], rest),
            ("super", _) => self.resolve(&at[..at.len() - 1], rest),
            ("self", _) if !rest.is_empty() => self.resolve(at, rest),
            // A function may have the name of its module, as `png` does.
            _ if self.0.contains_key(&child) && (named.is_none() || !rest.is_empty()) => {
                self.resolve(&child, rest)
            }
            (_, Some((used, _))) if used[0] != *first || self.0.contains_key(&child) => {
                self.resolve(at, &[used, rest].concat())
            }
            _ if defines(&module.syntax, first) => Some((at.to_vec(), first.clone())),
            _ => {
                let globs = module
                    .uses
                    .iter()
                    .filter_map(|(used, _)| used.strip_suffix(&["*".to_owned()]));
                let mut homes = globs
                    .filter(|glob| ["crate", "super"].contains(&glob[0].as_str()))
                    .filter_map(|glob| self.resolve(at, glob));
                homes.find_map(|(home, _)| {
                    self.resolve(&home, path)
                        .filter(|(_, name)| !name.is_empty())
                })
            }
        }
    }
}

fn defines(file: &syn::File, name: &str) -> bool {
    file.items.iter().any(|item| match item {
        Item::Struct(syn::ItemStruct { ident, .. })
        | Item::Enum(syn::ItemEnum { ident, .. })
        | Item::Trait(syn::ItemTrait { ident, .. })
        | Item::Type(syn::ItemType { ident, .. })
        | Item::Const(syn::ItemConst { ident, .. })
        | Item::Fn(syn::ItemFn {
            sig: syn::Signature { ident, .. },
            ..
        })
        | Item::Macro(syn::ItemMacro {
            ident: Some(ident), ..
        }) => ident == name,
        Item::Macro(call) => call
            .mac
            .tokens
            .clone()
            .into_iter()
            .any(|token| token.to_string() == name),
        _ => false,
    })
}

fn read_module(root: &Path, at: Parts, modules: &mut BTreeMap<Parts, Module>) {
    let stem = at.join("/");
    let names = [
        format!("{stem}.rs"),
        format!("{stem}/mod.rs"),
        "lib.rs".into(),
    ];
    let file = names
        .into_iter()
        .find(|name| root.join(name).is_file())
        .unwrap();
    let mut syntax = syn::parse_file(&std::fs::read_to_string(root.join(&file)).unwrap()).unwrap();
    syntax.items.retain(|item| !is_for_tests(item));
    let mut module = Module {
        file,
        syntax: syntax.clone(),
        uses: Vec::new(),
        paths: BTreeSet::new(),
        strings: Vec::new(),
    };
    for item in &syntax.items {
        match item {
            Item::Mod(child) => read_module(
                root,
                [&at[..], &[child.ident.to_string()]].concat(),
                modules,
            ),
            Item::Use(item) => {
                let is_passed_on = !matches!(item.vis, Visibility::Inherited);
                module.uses.extend(
                    flattened(&item.tree, Vec::new())
                        .into_iter()
                        .map(|path| (path, is_passed_on)),
                );
            }
            _ => scan(item.to_token_stream(), &mut module),
        }
    }
    modules.insert(at, module);
}

fn is_for_tests(item: &Item) -> bool {
    let text = item.to_token_stream().to_string();
    let attributes = text.split(['{', ';']).next().unwrap();
    attributes.contains("# [cfg (test)]") || attributes.contains("# [cfg (all (test")
}

fn flattened(tree: &UseTree, start: Parts) -> Vec<Parts> {
    let with = |name: &dyn ToString| [start.clone(), vec![name.to_string()]].concat();
    match tree {
        UseTree::Path(path) => flattened(&path.tree, with(&path.ident)),
        UseTree::Name(name) if name.ident == "self" => vec![start],
        UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. }) => {
            vec![with(ident)]
        }
        UseTree::Glob(_) => vec![with(&"*")],
        UseTree::Group(group) => group
            .items
            .iter()
            .flat_map(|tree| flattened(tree, start.clone()))
            .collect(),
    }
}

fn scan(tokens: TokenStream, module: &mut Module) {
    let (mut path, mut colons) = (Parts::new(), 0);
    for token in tokens
        .into_iter()
        .chain([TokenTree::Literal(proc_macro2::Literal::u8_suffixed(0))])
    {
        match &token {
            TokenTree::Punct(mark) if mark.as_char() == ':' => colons += 1,
            TokenTree::Ident(name) if colons == 2 && !path.is_empty() => {
                path.push(name.to_string());
                colons = 0;
            }
            _ => {
                // A lone word in small letters is a variable, a field or a method. Functions are
                // found by their `use`.
                if path.len() > 1
                    || path
                        .first()
                        .is_some_and(|name| name.starts_with(char::is_uppercase))
                {
                    module.paths.insert(path.clone());
                }
                (path, colons) = (Parts::new(), 0);
                match token {
                    TokenTree::Ident(name) => path.push(name.to_string()),
                    TokenTree::Group(group) if !group.stream().to_string().starts_with("doc =") => {
                        scan(group.stream(), module)
                    }
                    TokenTree::Literal(text) if text.to_string().contains('"') => {
                        module.strings.push(text.to_string())
                    }
                    _ => {}
                }
            }
        }
    }
}

impl Module {
    /// The first part of every path: the crates that it names, among other things.
    pub fn roots(&self) -> impl Iterator<Item = &String> {
        self.uses
            .iter()
            .map(|(path, _)| path)
            .chain(self.paths.iter().filter(|path| path.len() > 1))
            .map(|path| &path[0])
    }
}
