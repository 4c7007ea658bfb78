//! Imports point one way: between files, between folders, and down the layers.
//!
//! A `mod` line is not an import, but a `pub use` is. So a file takes from its siblings directly, and
//! not through the `mod.rs` above them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};

/// Each crate's source, with its layers from the bottom up. Cargo keeps the crates themselves in order.
const CRATES: [(&str, &[&str]); 4] = [
    ("crates/aim/src", &["flight", "problem", "fly", "judge", "solve", "forecast", "intercept", "assign"]),
    ("crates/engine/src", &["formats", "wire", "tracks", "library", "calls", "job", "world", "engine"]),
    ("crates/fit/src", &["tracks", "training", "calibration"]),
    ("src", &["flags", "files", "server", "cli"]),
];

type Module = Vec<String>;

/// Every path that a file names, outside its tests.
#[derive(Default)]
struct Paths(Vec<Module>);

impl Paths {
    fn add_tree(&mut self, mut prefix: Module, tree: &syn::UseTree) {
        match tree {
            syn::UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                self.add_tree(prefix, &path.tree);
            }
            syn::UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.add_tree(prefix.clone(), tree))
            }
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
                self.0.push([prefix, vec![ident.to_string()]].concat());
            }
            syn::UseTree::Glob(_) => self.0.push(prefix),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if item.ident != "tests" {
            visit::visit_item_mod(self, item);
        }
    }
}

fn read_tree(folder: &Path, parent: &[String], files: &mut BTreeMap<Module, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let module = [parent, &[stem.to_owned()][..usize::from(stem != "mod" && stem != "lib")]].concat();
        if path.is_dir() {
            read_tree(&path, &module, files);
        } else if path.extension() == Some("rs".as_ref()) {
            files.insert(module, std::fs::read_to_string(path).unwrap());
        }
    }
}

/// Each import, as an arrow between the two entries of the innermost folder that holds both files.
fn arrows(files: &BTreeMap<Module, String>) -> BTreeSet<(Module, Module)> {
    let mut arrows = BTreeSet::new();
    for (from, text) in files {
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(text).unwrap());
        for path in paths.0 {
            let mut to = from.clone();
            for segment in path {
                match segment.as_str() {
                    "crate" => to.clear(),
                    "super" => drop(to.pop()),
                    "self" => {}
                    _ if files.contains_key(&[&to[..], std::slice::from_ref(&segment)].concat()) => {
                        to.push(segment)
                    }
                    _ => break,
                }
            }
            let depth = 1 + from.iter().zip(&to).take_while(|(one, other)| one == other).count();
            let entry =
                |module: &Module| module.iter().cloned().chain(["mod".to_owned()]).take(depth).collect();
            arrows.extend((*from != to).then(|| (entry(from), entry(&to))));
        }
    }
    arrows
}

/// What is left when arrows that cannot be part of a circle are taken away.
fn circles(mut arrows: BTreeSet<(Module, Module)>) -> Vec<String> {
    loop {
        let (starts, ends): (BTreeSet<_>, BTreeSet<_>) = arrows.iter().cloned().unzip();
        let before = arrows.len();
        arrows.retain(|(from, to)| ends.contains(from) && starts.contains(to));
        if arrows.len() == before {
            return arrows
                .iter()
                .map(|(from, to)| format!("{} -> {}", from.join("/"), to.join("/")))
                .collect();
        }
    }
}

#[test]
fn the_source_has_no_circle_and_keeps_to_its_layers() {
    for (source, layers) in CRATES {
        let mut files = BTreeMap::new();
        read_tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join(source), &[], &mut files);
        assert!(layers.iter().all(|layer| files.contains_key(&vec![(*layer).to_owned()])), "{source}");
        let arrows = arrows(&files);
        let layer = |module: &Module| layers.iter().position(|layer| *module == [*layer]);
        for (from, to) in &arrows {
            assert!(layer(from).zip(layer(to)).is_none_or(|(from, to)| from > to), "{from:?} imports {to:?}");
        }
        assert_eq!(circles(arrows), [""; 0], "{source}");
    }
}

#[test]
fn a_circle_between_files_or_between_folders_is_found() {
    let found = |files: &[(&str, &str)]| {
        let file =
            |(path, text): &(&str, &str)| (path.split('/').map(str::to_owned).collect(), (*text).to_owned());
        circles(arrows(&files.iter().map(file).collect()))
    };
    assert_eq!(
        found(&[("a", "use super::{b::B};"), ("b", "fn f() { crate::a::g() }")]),
        ["a -> b", "b -> a"]
    );
    assert_eq!(
        found(&[("a", ""), ("a/x", "use crate::b;"), ("a/y", ""), ("b", "use crate::a::y::Y;")]),
        ["a -> b", "b -> a"]
    );
    assert_eq!(found(&[("a", "pub use x::X;"), ("a/x", "use super::Y;")]), ["a/mod -> a/x", "a/x -> a/mod"]);
}
