//! The library's top-level modules are layers. Each uses only those that `lib.rs` declares before it,
//! and names them, so that a reader sees the real edges.

#![forbid(unsafe_code)]

mod paths;

use paths::names_from_root;
use std::{
    fs,
    path::{Path, PathBuf},
};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../gc/src");

fn rust_files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(Some(path).filter(|path| path.extension().is_some_and(|end| end == "rs"))),
    }
}

#[test]
fn each_module_uses_only_earlier_ones_and_by_their_own_paths() {
    let root = fs::read_to_string(Path::new(SOURCE).join("lib.rs")).unwrap();
    let declared = root.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
    let layers = Vec::from_iter(declared.map(|rest| rest.trim_end_matches(';')));
    let level = |name: &str| layers.iter().position(|&layer| layer == name);

    let (mut edges, mut violations) = (0, Vec::new());
    for file in rust_files(SOURCE.into()).iter().filter(|file| !file.ends_with("src/lib.rs")) {
        let relative = file.strip_prefix(SOURCE).unwrap();
        let module = relative.with_extension("");
        let module = Vec::from_iter(module.iter().map(|part| part.to_str().unwrap()).filter(|&part| part != "mod"));
        let own = level(module[0]).expect("lib.rs declares every module");
        for name in names_from_root(&fs::read_to_string(file).unwrap(), module.len()) {
            match level(&name) {
                Some(used) if used <= own => edges += 1,
                Some(_) => violations.push(format!("{} uses the later layer `{name}`", relative.display())),
                None => violations.push(format!("{} takes `{name}` from the crate's root", relative.display())),
            }
        }
    }
    assert!(violations.is_empty(), "{}", violations.join("\n"));
    assert!(edges > layers.len(), "only {edges} imports were found");
}
