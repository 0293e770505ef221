//! One process saves the document, and another opens it.

use std::{fs, path::Path, process::Command};

/// What it prints, or else its error.
fn run(command: &str, file: &Path) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_document")).arg(command).arg(file).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// The count of sections follows, so the observer is back too.
const UNDONE: &str = "\
document(sections: 1, body(Cells))
undo: document(sections: 2, body(Roots(Guards), Cells))
undo: document(sections: 2, body(Roots(Guards), Cels))
undo: document(sections: 1, body(Roots(Guards)))
undo: document(sections: 1, body(Roots))
undo: document(sections: 0, body)
";

#[test]
fn a_new_process_undoes_the_edits_of_the_one_that_saved() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("draft.json");
    assert_eq!(run("save", &file).unwrap(), "document(sections: 1, body(Cells))\n");
    assert_eq!(run("open", &file).unwrap(), UNDONE);

    let as_on_windows = format!("\u{feff}{}", fs::read_to_string(&file).unwrap().replace('\n', "\r\n"));
    fs::write(&file, as_on_windows).unwrap();
    assert_eq!(run("open", &file).unwrap(), UNDONE);
}

#[test]
fn a_file_that_is_cut_short_is_refused_with_the_place() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("draft.json");
    run("save", &file).unwrap();
    let text = fs::read_to_string(&file).unwrap();
    fs::write(&file, &text[..text.find("\"document\"").unwrap() + 3]).unwrap();
    let error = run("open", &file).unwrap_err();
    assert!(error.contains("object 1 (`document::Node<'_>`), field `text`: EOF while parsing a string"), "{error}");
}
