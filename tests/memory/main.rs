//! How much memory a heap takes: compaction, limits, giving back, and what stays in place.

#![deny(unsafe_code)]

// The sanitizer keeps freed memory, and reserves more addresses than a limit could allow.
#[cfg(all(target_os = "linux", not(tenure_sanitizer = "address")))]
mod backstop;
// These sizes need pages of 4 KiB that can be given back.
#[cfg(all(any(unix, windows), any(target_arch = "x86", target_arch = "x86_64"), not(miri)))]
mod buffers;
mod compaction;
mod following;
mod growth;
mod identity;
mod limits;
mod neighbours;
mod off_heap_entries;
mod owned;
mod pinning;
mod pretenuring;
// The sanitizer's own memory would swamp what these measure.
#[cfg(all(target_os = "linux", not(tenure_sanitizer = "address")))]
mod process;
mod rescanning;
#[cfg(tenure_sanitizer = "address")]
mod sanitizer;
// These need glibc's symbols and `malloc`, a sealed 64-bit directory, and no sanitizer's mappings.
#[cfg(all(
    target_os = "linux",
    target_env = "gnu",
    any(target_arch = "x86_64", target_arch = "aarch64"),
    not(any(tenure_sanitizer = "address", tenure_sanitizer = "thread"))
))]
mod side_tables;
mod sizing;
mod stated;

use tenure::{Gc, Mutator, Root};
use tenure_tests::{NODE_BYTES, Node};

const MIB: usize = 1 << 20;

type NodeRoot = Root<Gc<'static, Node<'static>>>;

/// An old list of about `bytes`, built with a safepoint every so often.
fn old_list(mc: &mut Mutator, bytes: usize) -> NodeRoot {
    let len = (bytes / NODE_BYTES) as u64;
    let mut list = mc.root(Node::leaf(mc, len - 1));
    for value in (0..len - 1).rev() {
        list.set(mc, Node::branch(mc, value, Some(list.get(mc)), None));
        mc.safepoint();
    }
    mc.collect();
    list
}

/// Unlinks all but one node in `step`, which leaves every block with a few.
fn thin_out(mc: &Mutator, list: &NodeRoot, step: usize) {
    let mut node = Some(list.get(mc));
    while let Some(kept) = node {
        node = std::iter::successors(Some(kept), |node| node.left.get()).nth(step);
        kept.left.set(node);
    }
}

/// Allocates `bytes` of objects that die at once, with a safepoint after every kilobyte.
fn make_garbage(mc: &mut Mutator, bytes: usize) {
    for _ in 0..bytes / 1024 {
        mc.alloc([0u8; 1016]);
        mc.safepoint();
    }
}
