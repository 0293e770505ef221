//! The pages quote tested files. The quotes are written out, so that a page can be read without rendering it, and this
//! keeps them equal to their sources. `EXCERPTS=overwrite` updates them.
//!
//! An excerpt follows a line `<!-- excerpt: PATH -->` or `<!-- excerpt: PATH:ANCHOR -->`, with a path from the top of the
//! repository. It fills the next fenced block, or for a Markdown file reaches to `<!-- end of excerpt -->`.

use std::{env, fs, path::Path};

const BOOK: &str = env!("CARGO_MANIFEST_DIR");

/// The file, or its lines between `ANCHOR: name` and `ANCHOR_END: name`, without any such lines and without the
/// indentation that all share.
fn excerpt(source: &str) -> String {
    let (path, anchor) = source.split_once(':').map_or((source, None), |(path, anchor)| (path, Some(anchor)));
    let text =
        fs::read_to_string(Path::new(BOOK).join("..").join(path)).unwrap_or_else(|error| panic!("{path}: {error}"));
    let part = anchor.map_or(Some(&*text), |anchor| {
        let (_, rest) = text.split_once(&format!("// ANCHOR: {anchor}\n"))?;
        Some(rest.split_once(&format!("// ANCHOR_END: {anchor}\n"))?.0.trim_end_matches(' '))
    });
    let lines = part.unwrap_or_else(|| panic!("there is no {source}")).lines();
    let lines = lines.filter(|line| !line.trim_start().starts_with("// ANCHOR"));
    let indents = lines.clone().filter(|line| !line.is_empty()).map(|line| line.len() - line.trim_start().len());
    let indent = indents.min().unwrap_or(0);
    lines.flat_map(|line| [line.get(indent..).unwrap_or(""), "\n"]).collect()
}

/// The page as it should be, and how many excerpts it has.
fn refreshed(page: &str) -> (String, usize) {
    let (mut lines, mut result, mut count) = (page.split_inclusive('\n'), String::new(), 0);
    while let Some(line) = lines.next() {
        result += line;
        let Some(source) = line.strip_prefix("<!-- excerpt: ").and_then(|rest| rest.strip_suffix(" -->\n")) else {
            continue;
        };
        let end = if source.ends_with(".md") {
            result += &format!("\n{}\n", excerpt(source));
            "<!-- end of excerpt -->\n"
        } else {
            result += lines.next().filter(|fence| fence.starts_with("```")).expect("a fenced block follows");
            result += &excerpt(source);
            "```\n"
        };
        result += lines.find(|&line| line == end).unwrap_or_else(|| panic!("the excerpt of {source} has no end"));
        count += 1;
    }
    (result, count)
}

#[test]
fn every_excerpt_equals_its_source() {
    let (mut stale, mut excerpts) = (Vec::new(), 0);
    for entry in fs::read_dir(Path::new(BOOK).join("src")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "md") {
            let page = fs::read_to_string(&path).unwrap();
            assert!(!page.contains("{{#"), "{} cannot be read without rendering: use an excerpt", path.display());
            let (fresh, count) = refreshed(&page);
            excerpts += count;
            if fresh != page && env::var("EXCERPTS").is_ok_and(|value| value == "overwrite") {
                fs::write(path, fresh).unwrap();
            } else if fresh != page {
                stale.push(path);
            }
        }
    }
    assert!(stale.is_empty(), "run this test with EXCERPTS=overwrite to update {stale:?}");
    assert!(excerpts > 0, "no excerpt was found");
}
