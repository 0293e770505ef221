//! The side tables cost in proportion to the heap. Each test has a process of its own.
//!
//! They count private writable mappings, which is what strict overcommit charges and `mlockall` fills.

use crate::MIB;
use std::{fs, ops::Range, ptr};
use tenure::{Gc, GcVec, Heap, Mutator};
use tenure_tests::{Link, Node, in_child};

fn writable_mappings() -> Vec<Range<usize>> {
    let parse = |line: &str| {
        let (range, rest) = line.split_once(' ').unwrap();
        let (start, end) = range.split_once('-').unwrap();
        let [start, end] = [start, end].map(|address| usize::from_str_radix(address, 16).unwrap());
        rest.starts_with("rw-p").then_some(start..end)
    };
    fs::read_to_string("/proc/self/maps").unwrap().lines().filter_map(parse).collect()
}

fn writable_bytes() -> usize {
    writable_mappings().iter().map(Range::len).sum()
}

/// Runs `body` in a new heap, with the writable bytes that the process had before.
fn measure(body: impl FnOnce(&mut Mutator, usize)) {
    let run = in_child("workers=1", || {
        let before = writable_bytes();
        Heap::new().enter(|mc| body(mc, before));
    });
    run.assert_success();
}

#[test]
#[allow(unsafe_code)]
fn the_statics_are_small() {
    // The linker puts these around the program's writable statics.
    unsafe extern "C" {
        static __data_start: u8;
        static _end: u8;
    }
    measure(|mc, _| {
        Node::leaf(mc, 0);
        let (start, end) = ((&raw const __data_start).addr(), (&raw const _end).addr());
        let overlap = |mapping: &Range<usize>| mapping.end.min(end).saturating_sub(mapping.start.max(start));
        let bytes: usize = writable_mappings().iter().map(overlap).sum();
        assert!((1..MIB / 2).contains(&bytes), "{bytes}");
    });
}

#[test]
fn a_heap_of_two_objects_takes_little_more_than_its_chunk() {
    measure(|mc, before| {
        let _kept = mc.root(Node::list(mc, 2));
        mc.collect();
        let grown = writable_bytes() - before;
        assert!(grown < 4 * MIB, "{grown}");
    });
}

#[test]
#[cfg_attr(under_qemu, ignore = "qemu does not reuse unmapped addresses, so it scatters the chunks")]
fn they_grow_with_the_heap() {
    measure(|mc, before| {
        for _ in 0..150 {
            GcVec::<u8>::with_capacity(mc, 2 * MIB - 100);
            let heap = mc.stats().mapped_bytes;
            let tables = writable_bytes() - before - heap;
            // Where the system puts the chunks decides how many regions and sections are only partly used.
            assert!(tables < 6 * MIB + heap / 25, "{tables} for {heap}");
        }
    });
}

#[test]
#[allow(unsafe_code)]
fn a_region_of_cells_outside_the_heap_takes_only_its_cards() {
    const REGIONS: usize = 8;
    const REGION_BYTES: usize = 256 * MIB;
    measure(|mc, _| {
        let owner_in_a_new_region = |_| {
            let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
            // SAFETY: without `MAP_FIXED`, the new mapping overlaps nothing.
            unsafe { libc::mmap(ptr::null_mut(), REGION_BYTES, libc::PROT_NONE, flags, -1, 0) };
            // `malloc` maps so big a buffer by itself, beyond that gap.
            let mut cells = Vec::with_capacity(64 * MIB / size_of::<Link>());
            cells.push(Link::default());
            mc.alloc(cells)
        };
        let owners = mc.root((0..REGIONS).map(owner_in_a_new_region).collect::<Vec<Gc<Vec<Link>>>>());
        let before = writable_bytes();
        mc.collect();
        let grown = writable_bytes() - before;
        assert!((REGIONS / 2 * MIB..REGIONS * 5 / 4 * MIB).contains(&grown), "{grown}");

        owners.get_ref(mc).iter().for_each(|cells| cells[0].set(Some(Node::leaf(mc, 7))));
        mc.collect_minor();
        Node::list(mc, 500);
        assert!(owners.get_ref(mc).iter().all(|cells| cells[0].get().unwrap().value == 7));
    });
}
