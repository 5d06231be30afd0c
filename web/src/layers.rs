//! Holds the page's modules to one direction.

use std::fs;
use std::path::Path;

/// Each may use only those before it. The last three mount one another.
const ORDER: [&str; 18] = [
    "host",
    "document",
    "examples",
    "state",
    "locale",
    "page",
    "export",
    "opening",
    "widgets",
    "link",
    "form",
    "views",
    "headline",
    "saving",
    "assumptions",
    "dialogs",
    "questions",
    "embed app root",
];

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

/// The modules that the text after `crate::` names.
fn named(text: &str) -> Vec<&str> {
    let paths = text
        .strip_prefix('{')
        .map_or(vec![text], |list| list.split('}').next().unwrap().split(',').collect());
    paths.into_iter().filter_map(|path| path.trim().split(|it: char| !it.is_alphanumeric()).next()).collect()
}

#[test]
fn a_module_uses_only_those_before_it() {
    for (at, layer) in ORDER.iter().enumerate() {
        let later: Vec<&str> = ORDER[at + 1..].iter().flat_map(|layer| layer.split(' ')).collect();
        for module in layer.split(' ') {
            let text = source(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module));
            let upward: Vec<&str> =
                text.split("crate::").skip(1).flat_map(named).filter(|it| later.contains(it)).collect();
            assert!(upward.is_empty(), "{module} uses {upward:?}");
        }
    }
}
