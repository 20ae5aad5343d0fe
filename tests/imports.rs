//! Keeps the imports between modules running one way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use petgraph::graphmap::DiGraphMap;
use syn::visit::Visit;

const CRATES: [&str; 7] = [
    "proto",
    "cache-server",
    "client",
    "runtime/cli",
    "runtime/node",
    "runtime/node/addon",
    "runtime/quickjs",
];

/// The client's top-level modules. Each may import only from the rows below its own.
const CLIENT_LAYERS: &[&[&str]] = &[
    &["session"],
    &["sharing"],
    &["remote"],
    &["program"],
    &["store"],
    &["link"],
    &["facts"],
    &["config"],
    &["resolve", "scan", "project", "report"],
    &["format"],
    &["os"],
];

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut found = String::new();
    for name in CRATES {
        for circle in circles(&Crate::read(name).imports()) {
            found += &format!("{name}:\n{circle}");
        }
    }
    assert!(found.is_empty(), "{found}");
}

#[test]
fn the_clients_layers_import_downwards() {
    let row = |module: &Names| {
        let row = CLIENT_LAYERS.iter().position(|row| row.contains(&module[0].as_str()));
        row.unwrap_or_else(|| panic!("`{}` is in no layer", module[0]))
    };
    for (from, to) in Crate::read("client").imports() {
        if from.is_empty() {
            continue;
        }
        let downwards = !to.is_empty() && (from[0] == to[0] || row(&from) < row(&to));
        assert!(downwards, "`{}` imports from `{}`", from.join("::"), to.join("::"));
    }
}

#[test]
fn a_circle_is_found_through_folders_and_exports() {
    let with = |store: &str| {
        let files = [
            ("", "pub use session::Session;"),
            ("session", "mod save; pub struct Session;"),
            ("session::save", "use super::Session; fn save() { crate::store::write() }"),
            ("store", store),
        ];
        let modules = files.map(|(name, text)| (split(name, "::"), Module::parse(text)));
        circles(&Crate(modules.into()).imports()).len()
    };
    assert_eq!(with("pub fn write() {}"), 0);
    assert_eq!(with("use crate::{Session as Start};"), 1);
}

/// The segments of a path. Those of a module start below the crate's root.
type Names = Vec<String>;

fn split(text: &str, separator: &str) -> Names {
    text.split(separator).filter(|name| !name.is_empty()).map(String::from).collect()
}

/// Describes each circle by the imports that make it. A folder counts as one module beside its
/// siblings, and a file may import from the `mod.rs` of its own folder.
fn circles(imports: &BTreeSet<(Names, Names)>) -> Vec<String> {
    let mut graph = DiGraphMap::<_, _>::new();
    for (from, to) in imports {
        if from.split_last().is_some_and(|(_, parent)| parent == to) {
            continue;
        }
        let depth = from.iter().zip(to).take_while(|(a, b)| a == b).count() + 1;
        let text = format!("  {} -> {}\n", from.join("::"), to.join("::"));
        graph.add_edge(&from[..depth.min(from.len())], &to[..depth.min(to.len())], text);
    }
    let groups = petgraph::algo::tarjan_scc(&graph).into_iter().filter(|group| group.len() > 1);
    let describe = |group: Vec<_>| {
        let within = graph.all_edges().filter(|(a, b, _)| group.contains(a) && group.contains(b));
        within.map(|(_, _, text)| text.as_str()).collect()
    };
    groups.map(describe).collect()
}

struct Crate(BTreeMap<Names, Module>);

impl Crate {
    fn read(name: &str) -> Self {
        let root = Path::new("..").join(name).join("src");
        let mut modules = BTreeMap::new();
        for entry in walkdir::WalkDir::new(&root) {
            let path = entry.unwrap().into_path();
            let inside = path.strip_prefix(&root).unwrap().to_str().unwrap();
            let Some(stem) = inside.strip_suffix(".rs") else { continue };
            let mut names = split(stem, "/");
            names.pop_if(|last| last == "mod" || last == "lib");
            if !names.iter().any(|name| name == "tests" || name == "main") {
                modules.insert(names, Module::parse(&fs_err::read_to_string(&path).unwrap()));
            }
        }
        Self(modules)
    }

    /// Pairs of a module, and another one that defines something that it names.
    fn imports(&self) -> BTreeSet<(Names, Names)> {
        let paths = self.0.iter().flat_map(|(from, it)| it.paths.iter().map(move |to| (from, to)));
        let pairs = paths.filter_map(|(from, to)| Some((from.clone(), self.definer(from, to)?)));
        pairs.filter(|(from, to)| from != to).collect()
    }

    /// Follows `path` from the module `from`, through re-exports. `None` is another crate.
    fn definer(&self, from: &[String], path: &[String]) -> Option<Names> {
        let Some((first, rest)) = path.split_first() else { return Some(from.to_vec()) };
        let child = [from, std::slice::from_ref(first)].concat();
        match first.as_str() {
            "crate" => self.definer(&[], rest),
            "self" => self.definer(from, rest),
            "super" => self.definer(from.split_last()?.1, rest),
            _ if self.0.contains_key(&child) => self.definer(&child, rest),
            _ => match self.0[from].imported.get(first) {
                Some(origin) if origin[0] == *first => None,
                Some(origin) => self.definer(from, &[origin, rest].concat()),
                None => Some(from.to_vec()),
            },
        }
    }
}

#[derive(Default)]
struct Module {
    /// Every path that the module writes outside its tests.
    paths: Vec<Names>,
    /// The path that each name of a `use` stands for.
    imported: BTreeMap<String, Names>,
}

impl Module {
    fn parse(text: &str) -> Self {
        let mut module = Self::default();
        module.visit_file(&syn::parse_file(text).unwrap());
        module
    }

    fn add_use(&mut self, prefix: &[String], tree: &syn::UseTree) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, path) = match tree {
            syn::UseTree::Path(it) => return self.add_use(&with(&it.ident), &it.tree),
            syn::UseTree::Group(it) => {
                return it.items.iter().for_each(|tree| self.add_use(prefix, tree));
            }
            syn::UseTree::Glob(_) => return self.paths.push(prefix.to_vec()),
            syn::UseTree::Name(it) if it.ident == "self" => {
                (prefix[prefix.len() - 1].clone(), prefix.to_vec())
            }
            syn::UseTree::Name(it) => (it.ident.to_string(), with(&it.ident)),
            syn::UseTree::Rename(it) => (it.rename.to_string(), with(&it.ident)),
        };
        self.paths.push(path.clone());
        self.imported.insert(name, path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let mut inline = Self::default();
        if item.ident != "tests" {
            syn::visit::visit_item_mod(&mut inline, item);
        }
        for mut path in inline.paths {
            if path[0] == "super" {
                path[0] = "self".into();
            }
            self.paths.push(path);
        }
    }

    /// `pub(super)` names a module, but imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }
}
