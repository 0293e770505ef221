//! Programs that must not compile, each with the error that it must give.
//!
//! The expected text is that of Rust 1.95 without the `rust-src` component. Rewrite it with
//! `TRYBUILD=overwrite cargo test --test ui`, and check that each case still fails for the reason
//! that its first line gives.

use std::fs;
use std::path::{Path, PathBuf};

#[test]
fn unsound_programs_are_rejected() {
    // With no passing case among them, trybuild checks all the programs in one run of cargo.
    trybuild::TestCases::new().compile_fail("ui/*/*.rs");
}

#[test]
fn no_error_shows_a_cryptic_name() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
    let list = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    for folder in ["ui", "features/ui"] {
        let files = list(tests.join(folder)).flat_map(list);
        let errors = Vec::from_iter(files.filter(|file| file.extension().is_some_and(|end| end == "stderr")));
        assert!(!errors.is_empty(), "{folder} has no expected errors");
        for file in errors {
            let text = fs::read_to_string(&file).unwrap().to_lowercase();
            for name in ["__new", "__private"] {
                assert!(!text.contains(name), "{} mentions `{name}`", file.display());
            }
        }
    }
}
