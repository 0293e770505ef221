//! Summing the rescanning by what was rescanned, for the profiler.

use crate::{mutator::RootRef, object::TypeInfo};
use rustc_hash::FxHashMap;
use std::{mem, panic::Location};

/// A type of object, or the roots of one type that one line made.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    pub(crate) type_name: &'static str,
    pub(crate) root: Option<&'static Location<'static>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Scans {
    pub(crate) count: u64,
    pub(crate) bytes: u64,
    pub(crate) largest: usize,
}

/// What there is no memory for is left out.
#[derive(Clone, Default)]
pub(crate) struct Blame(FxHashMap<Source, Scans>);

impl Blame {
    #[inline(never)]
    pub(super) fn note(&mut self, info: &TypeInfo, root: Option<&RootRef>, bytes: usize) {
        let source = Source { type_name: info.name(), root: root.map(RootRef::place) };
        self.add(source, Scans { count: 1, bytes: bytes as u64, largest: bytes });
    }

    pub(crate) fn take_from(&mut self, other: &mut Self) {
        mem::take(&mut other.0).into_iter().for_each(|(source, scans)| self.add(source, scans));
    }

    fn add(&mut self, source: Source, more: Scans) {
        if self.0.try_reserve(1).is_ok() {
            let scans = self.0.entry(source).or_default();
            scans.count += more.count;
            scans.bytes += more.bytes;
            scans.largest = scans.largest.max(more.largest);
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Source, &Scans)> {
        self.0.iter()
    }
}
