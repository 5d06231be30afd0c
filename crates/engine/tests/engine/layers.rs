//! The shape of the source: modules depend one way, and each sentence has an id of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The text of a module's files.
fn text_of(module: &str) -> String {
    let files = match fs::read_dir(src().join(module)) {
        Ok(entries) => entries.map(|entry| entry.unwrap().path()).collect(),
        Err(_) => vec![src().join(format!("{module}.rs"))],
    };
    files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
}

/// Each module's layer. `lib.rs` lists them from the lowest, with an empty line between layers.
fn layers() -> BTreeMap<String, usize> {
    let lib = text_of("lib");
    let name = |line: &str| {
        Some(line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')?.to_owned())
    };
    let groups = lib.split("\n\n").enumerate();
    groups.flat_map(|(layer, group)| group.lines().filter_map(name).map(move |name| (name, layer))).collect()
}

/// The first name of every path from `crate::`, those in a list included.
fn uses(text: &str) -> Vec<String> {
    let first =
        |path: &str| path.trim_start().chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect();
    let paths = text.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(first).collect()
}

#[test]
fn a_module_uses_only_its_own_layer_and_those_below() {
    let (layers, mut upward) = (layers(), Vec::new());
    assert!(layers["load"] < layers["pricing"] && layers["choosing"] < layers["words"]);
    for (module, layer) in &layers {
        let is_above =
            |used: &String| used == "Calculator" || layers.get(used).is_some_and(|other| other > layer);
        upward.extend(
            uses(&text_of(module)).into_iter().filter(is_above).map(|used| format!("{module} uses {used}")),
        );
    }
    assert_eq!(upward, [""; 0]);
}

#[test]
fn paths_are_found_alone_and_in_lists() {
    assert_eq!(
        uses("use crate::{words, load::Side};\nlet a = crate::pricing::b();"),
        ["words", "load", "pricing"]
    );
}

#[test]
fn an_id_stands_for_one_sentence() {
    let (text, mut sentences) = (text_of("words"), BTreeMap::new());
    for call in text.split("sentence!(").skip(1) {
        let quoted: Vec<_> = call.splitn(5, '"').collect();
        let (id, template) = (quoted[1], quoted[3]);
        assert_eq!(*sentences.entry(id).or_insert(template), template, "{id}");
    }
    assert!(sentences.len() > 100);
}
