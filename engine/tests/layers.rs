//! Imports run one way: from the world down through the stages, to the state and the maths.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The names that follow `crate::` in the code of a file or a folder, without its comments and tests.
fn imports(path: &Path) -> BTreeSet<String> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| imports(&entry.unwrap().path())).collect();
    }
    let text =
        if path.ends_with("tests.rs") { String::new() } else { std::fs::read_to_string(path).unwrap() };
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    let name = |path: &str| path.trim().chars().take_while(|&it| it.is_alphanumeric() || it == '_').collect();
    paths.map(name).collect()
}

#[test]
fn the_world_and_all_below_it_import_in_no_cycle() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let modules = source.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut left: BTreeMap<String, _> = modules
        .map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), imports(&path)))
        .collect();
    // A module is placed once all that it imports is. Names from the crate's root never are.
    let mut placed = BTreeSet::new();
    while let Some(name) =
        left.keys().find(|&name| left[name].iter().all(|it| it == name || placed.contains(it)))
    {
        placed.insert(left.remove_entry(&name.clone()).unwrap().0);
    }
    assert!(placed.contains("world"), "these import in a cycle, or through the root: {left:#?}");
}
