//! Finding the paths that pass through the crate's root. It reads tokens, so it sees into macros and not into comments.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// What each path in `source` names in the crate's root. The source is `depth` modules below that.
pub fn names_from_root(source: &str, depth: usize) -> Vec<String> {
    let mut names = Vec::new();
    scan(source.parse().unwrap(), depth, &mut names);
    names
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

fn scan(tokens: TokenStream, depth: usize, names: &mut Vec<String>) {
    let tokens = Vec::from_iter(tokens);
    let mut is_exported = false;
    for (index, token) in tokens.iter().enumerate() {
        let back = |steps, text| index.checked_sub(steps).is_some_and(|index| is(&tokens[index], text));
        match token {
            // An exported macro expands in other crates, which can reach nothing but the root.
            TokenTree::Group(_) if is_exported && back(3, "macro_rules") => is_exported = false,
            TokenTree::Group(group) if back(1, "#") => is_exported |= group.stream().to_string() == "macro_export",
            TokenTree::Group(group) => scan(group.stream(), depth + usize::from(back(2, "mod")), names),
            _ if is(token, "crate") => follow(&tokens[index + 1..], 0, names),
            _ if is(token, "super") && !back(3, "super") => follow(&tokens[index + 1..], depth - 1, names),
            _ => {}
        }
    }
}

/// `rest` comes after a path to a module that is `depth` below the root.
fn follow(rest: &[TokenTree], depth: usize, names: &mut Vec<String>) {
    match rest {
        [first, second, tree @ ..] if is(first, ":") && is(second, ":") => branch(tree, depth, names),
        [first, ..] if depth == 0 && is(first, "as") => names.push("self".into()),
        _ => {}
    }
}

fn branch(tree: &[TokenTree], depth: usize, names: &mut Vec<String>) {
    match tree {
        [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Brace => {
            Vec::from_iter(group.stream()).split(|token| is(token, ",")).for_each(|tree| branch(tree, depth, names));
        }
        [first, rest @ ..] if is(first, "super") => follow(rest, depth - 1, names),
        [first, ..] if depth == 0 => names.push(first.to_string()),
        _ => {}
    }
}

#[test]
fn every_way_to_the_root_is_found() {
    for (source, depth, expected) in [
        ("use crate::{a::{B, C}, D, {e::F}};", 1, "a D e"),
        ("fn f() { g!(crate::a::b()) } use crate::*;", 1, "a *"),
        ("use super::A; use super::super::b::C; use super::{super::D, E};", 2, "b D"),
        ("use super::A; mod inner { use super::B; use super::super::C; }", 1, "A C"),
        ("use crate as root;", 1, "self"),
        ("#[macro_export] macro_rules! a { () => { $crate::A } } macro_rules! b { () => { $crate::B } }", 1, "B"),
        ("/// [`crate::A`]\npub(crate) fn f() {} // crate::B", 1, ""),
    ] {
        assert_eq!(names_from_root(source, depth).join(" "), expected, "{source}");
    }
}
