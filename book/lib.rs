//! Makes each Rust snippet of the book and the README a doctest, and checks that no page is forgotten.

macro_rules! pages {
    ($($module:ident: $file:literal,)+) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("src/", $file))]
            mod $module {}
        )+

        #[cfg(test)]
        const TESTED_PAGES: &[&str] = &[$($file),+];
    };
}

pages! {
    applications: "applications.md",
    bytecode: "bytecode.md",
    choosing: "choosing.md",
    contributing: "contributing.md",
    derive: "derive.md",
    errors: "errors.md",
    first_program: "first-program.md",
    foreign: "foreign.md",
    internals: "internals.md",
    libraries: "libraries.md",
    limits: "limits.md",
    memory: "memory.md",
    migrating: "migrating.md",
    mutation: "mutation.md",
    native_modules: "native-modules.md",
    objects: "objects.md",
    options: "options.md",
    pauses: "pauses.md",
    performance: "performance.md",
    pinning: "pinning.md",
    profiling: "profiling.md",
    roots: "roots.md",
    safety: "safety.md",
    saving: "saving.md",
    threads: "threads.md",
    trace: "trace.md",
    tree_walker: "tree-walker.md",
    weak: "weak.md",
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(test)]
mod tests {
    use super::TESTED_PAGES;
    use std::{fs, path::Path};

    const README: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../README.md");
    const CRATE_README: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../gc/README.md");
    const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

    /// The targets of a file's inline links. mdBook does not fail if one is missing.
    fn links(file: &Path) -> Vec<String> {
        let text = fs::read_to_string(file).unwrap();
        let prose = text.split("```").step_by(2);
        let starts = prose.flat_map(|part| part.split("](").skip(1));
        starts.map(|rest| rest.split_once(')').expect("a link ends").0.to_owned()).collect()
    }

    /// Whether the file has a heading that mdBook gives this anchor.
    fn has_anchor(file: &Path, anchor: &str) -> bool {
        let text = fs::read_to_string(file).unwrap().to_lowercase();
        let mut headings = text.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
        let is_dropped = |letter: char| !letter.is_alphanumeric() && !"-_".contains(letter);
        headings.any(|(_, title)| title.replace(' ', "-").replace(is_dropped, "") == anchor)
    }

    #[test]
    fn every_page_is_tested_and_listed() {
        let (summary, readme) = (links(&Path::new(SOURCE).join("SUMMARY.md")), links(Path::new(README)));
        for entry in fs::read_dir(SOURCE).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if name.ends_with(".md") && name != "SUMMARY.md" {
                assert!(TESTED_PAGES.contains(&name.as_str()), "add {name} to `pages!` in book/lib.rs");
                assert!(summary.contains(&name), "add {name} to book/src/SUMMARY.md");
                assert!(readme.contains(&format!("book/src/{name}")), "add {name} to the README's table");
            }
        }
        for page in summary {
            assert!(TESTED_PAGES.contains(&page.as_str()), "add {page} to `pages!` in book/lib.rs");
        }
    }

    /// crates.io shows it, and has none of the files that a relative link would lead to.
    #[test]
    fn the_crates_readme_has_the_same_program_and_no_relative_link() {
        let program = |file| fs::read_to_string(file).unwrap().split("```").nth(1).unwrap().to_owned();
        assert_eq!(program(CRATE_README), program(README));
        assert!(links(Path::new(CRATE_README)).iter().all(|link| link.starts_with("https://")));
    }

    #[test]
    fn every_link_leads_somewhere() {
        for file in TESTED_PAGES.iter().map(|page| Path::new(SOURCE).join(page)).chain([README.into()]) {
            for link in links(&file).iter().filter(|link| !link.contains("://")) {
                let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
                let target = if path.is_empty() { file.clone() } else { file.parent().unwrap().join(path) };
                let is_there = target.exists() && (anchor.is_empty() || has_anchor(&target, anchor));
                assert!(is_there, "{} has a broken link to {link}", file.display());
            }
        }
    }
}
