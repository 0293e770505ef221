//! What reports call types and roots.

use crate::collect::capture::{Capture, NodeIndex};
use rustc_hash::FxHashMap;
use std::{collections::BTreeSet, panic::Location};

/// How many types of holder a root's name lists.
const MAX_HOLDERS: usize = 3;

/// The distinct names of a graph's nodes.
#[derive(Default)]
pub(super) struct Names {
    texts: Vec<String>,
    /// For the heap's node and each root's.
    of_roots: Vec<u32>,
    of_types: Vec<u32>,
}

impl Names {
    pub(super) fn new(raw: &Capture) -> Self {
        let (mut texts, mut indices) = (Vec::new(), FxHashMap::default());
        let mut intern = |text: String| {
            *indices.entry(text).or_insert_with_key(|text| {
                texts.push(text.clone());
                texts.len() as u32 - 1
            })
        };
        let (mut of_roots, mut by_place) = (vec![intern("(heap)".into())], FxHashMap::default());
        of_roots.extend(
            raw.roots.iter().map(|root| *by_place.entry(root.place).or_insert_with(|| intern(root_name(root.place)))),
        );
        let types: Vec<_> = readable(raw.types.iter().map(|info| info.name())).collect();
        for pairs in raw.held.chunk_by(|first, second| first.0 == second.0) {
            let root = pairs[0].0 as usize;
            let holders = pairs.iter().map(|&(_, holder)| &*types[raw.nodes[holder as usize].type_index as usize]);
            of_roots[root] = intern(format!("{} held by {}", root_name(raw.roots[root - 1].place), listed(holders)));
        }
        let of_types = types.into_iter().map(intern).collect();
        Self { texts, of_roots, of_types }
    }

    pub(super) fn index_of(&self, node: NodeIndex, type_index: u32) -> u32 {
        *self.of_roots.get(node as usize).unwrap_or_else(|| &self.of_types[type_index as usize])
    }

    pub(super) fn get(&self, index: u32) -> &str {
        &self.texts[index as usize]
    }

    pub(super) fn all(&self) -> &[String] {
        &self.texts
    }
}

fn root_name(place: Option<&Location<'_>>) -> String {
    place.map_or("pin".into(), |place| format!("root at {}:{}", place.file(), place.line()))
}

/// The first few distinct names. It has no commas, as they part the members of a retainer set.
fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut names = Vec::from_iter(BTreeSet::from_iter(names));
    if names.len() > MAX_HOLDERS {
        names.truncate(MAX_HOLDERS);
        names.push("others");
    }
    names.join(" and ")
}

/// Shortens each type's name, unless that would make it another's.
pub(super) fn readable<'a>(full_names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = String> {
    let names: Vec<_> = full_names.map(|full| (shorten(full), full)).collect();
    let mut sole_owners = FxHashMap::default();
    for (short, full) in &names {
        sole_owners.entry(short.clone()).or_insert(Some(*full)).take_if(|owner| owner != full);
    }
    names.into_iter().map(move |(short, full)| if sole_owners[&short].is_some() { short } else { full.into() })
}

/// Drops the paths and the lifetimes from a type's name.
fn shorten(full: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut short, mut rest) = (String::new(), full);
    while let Some(first) = rest.chars().next() {
        if let Some(len) = char_literal_len(rest) {
            short.push_str(&rest[..len]);
            rest = &rest[len..];
        } else if first == '\'' {
            rest = rest[1..].trim_start_matches(is_word);
            // The punctuation that the lifetime needed goes with it.
            if let Some(kept) = short.strip_suffix(" + ") {
                short.truncate(kept.len());
            } else if short.ends_with('<') && rest.starts_with('>') {
                short.pop();
                rest = &rest[1..];
            } else {
                rest = rest.trim_start_matches([',', ' ']);
            }
        } else if short.ends_with(is_word) && rest.starts_with("::") && rest[2..].starts_with(is_word) {
            short.truncate(short.trim_end_matches(is_word).len());
            rest = &rest[2..];
        } else {
            short.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    short
}

/// The length of the `char` literal, a const parameter, that `text` starts with.
fn char_literal_len(text: &str) -> Option<usize> {
    let body = text.strip_prefix('\'')?;
    let len = match body.chars().next()? {
        '\\' => 2 + body.get(2..)?.find('\'')?,
        only => only.len_utf8(),
    };
    body[len..].starts_with('\'').then_some(len + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_lifetimes_go_and_constants_stay() {
        for (full, short) in [
            ("a::b::Node<'_>", "Node"),
            ("a::Map<'_, '_, b::Key<'_>, [(u8, &'_ c::Größe); 3]>", "Map<Key, [(u8, &Größe); 3]>"),
            ("a::Box<dyn b::Shape<'_> + '_>", "Box<dyn Shape>"),
            ("a::main::{{closure}}", "main::{{closure}}"),
            (r"a::Tag<'_', '\'', '\\', '>', ':', '\u{0}', 'é'>", r"Tag<'_', '\'', '\\', '>', ':', '\u{0}', 'é'>"),
        ] {
            assert_eq!(shorten(full), short);
        }
    }

    #[test]
    fn only_different_types_of_one_name_keep_their_paths() {
        assert!(readable(["a::X", "b::X", "a::Y", "a::Y", "a::X"].into_iter()).eq(["a::X", "b::X", "Y", "Y", "a::X"]));
    }
}
