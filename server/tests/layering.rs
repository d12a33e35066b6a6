//! The features in `server/src` depend on each other in one direction only. Between crates, the
//! compiler sees to that.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use regex::Regex;

/// Each may use those before it. So only the API and the command line know the `App`.
const ORDER: [&str; 9] =
    ["content", "accounts", "outside", "finding", "planning", "secret_key", "app", "api", "cli"];
const GROUPS: [&str; 5] = ["content", "accounts", "outside", "finding", "planning"];

/// For each feature of a group, the others that it names. `mod` stands for the group's own struct.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// Each file or folder in `folder`, with all the paths under `crate::` that it names.
fn parts(folder: &Path) -> Vec<(String, Vec<Vec<String>>)> {
    let part = |path: &Path| {
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), paths_in(&source(path)))
    };
    fs::read_dir(folder).unwrap().map(|entry| part(&entry.unwrap().path())).collect()
}

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it == "rs") => {
            fs::read_to_string(path).unwrap()
        }
        Err(_) => String::new(),
    }
}

/// It reads a tree of imports as all its leaves.
fn paths_in(source: &str) -> Vec<Vec<String>> {
    let code = Regex::new(r"//.*").unwrap().replace_all(source, "");
    let (tokens, mut paths) = (Regex::new(r"\w+|::|\S").unwrap(), Vec::new());
    for rest in code.split("crate::").skip(1) {
        let (mut path, mut branches) = (Vec::new(), Vec::new());
        let mut tokens = tokens.find_iter(rest).map(|it| it.as_str()).peekable();
        while let Some(token) = tokens.next() {
            match token {
                "{" => branches.push(path.len()),
                "," => path.truncate(*branches.last().unwrap()),
                "}" => drop(branches.pop()),
                name => path.push(name.to_owned()),
            }
            if tokens.next_if_eq(&"::").is_none() {
                paths.extend((!"{,}".contains(token)).then(|| path.clone()));
                if branches.is_empty() {
                    break;
                }
            }
        }
    }
    paths
}

/// What is left once all that lies on no cycle, nor between two, is taken away.
fn cycles(mut graph: Graph) -> Graph {
    loop {
        let before = graph.clone();
        graph.retain(|name, uses| {
            uses.retain(|used| used != name && before.contains_key(used));
            !uses.is_empty() && before.values().any(|others| others.contains(name))
        });
        if graph == before {
            return graph;
        }
    }
}

#[test]
fn no_group_uses_a_later_one_and_no_feature_uses_itself_through_others() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let rank = |name: &str| ORDER.iter().position(|it| *it == name).expect(name);
    for (name, paths) in parts(&root).into_iter().filter(|it| it.0 != "main") {
        let upward = paths.iter().find(|path| rank(&path[0]) > rank(&name));
        assert_eq!(upward, None, "in {name}");
    }
    for group in GROUPS {
        let feature = |path: Vec<String>| match &path[..] {
            [of, name, ..] if of == group && name.starts_with(char::is_uppercase) => {
                Some("mod".into())
            }
            [of, name, ..] if of == group => Some(name.clone()),
            _ => None,
        };
        let named =
            |(name, paths): (_, Vec<_>)| (name, paths.into_iter().filter_map(feature).collect());
        let graph: Graph = parts(&root.join(group)).into_iter().map(named).collect();
        assert_eq!(cycles(graph), Graph::new(), "in {group}");
    }
}

#[test]
fn a_cycle_and_each_leaf_of_an_import_would_be_found() {
    let paths = paths_in("use crate::{a::{b, c::D}, e}; crate::f::g(h)");
    assert_eq!(Vec::from_iter(paths.iter().map(|it| it.join("."))), ["a.b", "a.c.D", "e", "f.g"]);
    let uses = |name: &str, used: &str| (name.to_owned(), BTreeSet::from([used.to_owned()]));
    assert_eq!(cycles([uses("a", "b"), uses("b", "a"), uses("c", "a")].into()).len(), 2);
}
