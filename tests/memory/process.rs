//! What the operating system sees. Each test has a process of its own.

use crate::{MIB, old_list};
use tenure::{Gc, GcCell, Heap};
use tenure_tests::{Node, in_child, panic_message};

/// A number from the kernel's summary of this process.
fn status(field: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

#[test]
#[cfg_attr(under_qemu, ignore = "the memory that qemu takes for itself is more than the margin")]
fn compacting_and_dropping_give_the_pages_back() {
    let run = in_child("", || {
        let start = status("VmRSS");
        let grown_mib = || status("VmRSS").saturating_sub(start) / 1024;
        let heap = Heap::new();
        heap.enter(|mc| {
            drop(old_list(mc, 100 * MIB));
            assert!(grown_mib() >= 100);
            mc.compact();
            assert!(grown_mib() < 10);
            std::mem::forget(old_list(mc, 100 * MIB));
        });
        drop(heap);
        assert!(grown_mib() < 10);
    });
    run.assert_success();
}

#[test]
#[cfg_attr(under_qemu, ignore = "qemu does not reuse unmapped addresses, so it scatters the chunks")]
fn chunks_leave_no_gaps_in_the_address_space() {
    let run = in_child("workers=1", || {
        let mappings = || std::fs::read_to_string("/proc/self/maps").unwrap().lines().count();
        let before = mappings();
        Heap::new().enter(|mc| {
            // Each takes a chunk, and the kernel lists chunks that touch as one mapping.
            (0..100).for_each(|_| _ = mc.alloc_slice(vec![0u8; 2 * MIB - 100]));
            assert!(mappings() < before + 50, "{} after {before}", mappings());
        });
    });
    run.assert_success();
}

#[test]
#[cfg_attr(under_qemu, ignore = "qemu does not reuse unmapped addresses, so it scatters the chunks")]
fn heaps_made_and_dropped_in_a_loop_level_off() {
    let run = in_child("workers=3, force-parallel", || {
        let cycle = |_| {
            Heap::new().enter(|mc| {
                let _kept = mc.root((
                    Node::tree(mc, 6),
                    mc.alloc_slice(vec![0u8; 3 * MIB]),
                    mc.alloc(vec![GcCell::new(Node::leaf(mc, 0))]),
                ));
                mc.collect();
            });
        };
        (0..20).for_each(cycle);
        let (threads, resident) = (status("Threads"), status("VmRSS"));
        (0..100).for_each(cycle);
        assert_eq!(status("Threads"), threads);
        assert!(status("VmRSS") < resident + 8 * 1024);
    });
    run.assert_success();
}

#[test]
#[allow(unsafe_code)]
#[cfg_attr(under_qemu, ignore = "qemu ignores a limit on the address space")]
fn a_refusal_by_the_system_is_an_error_and_loses_nothing() {
    // A worker that starts with the last of the address space leaves none for `malloc`, whose failure aborts.
    let run = in_child("workers=1", || {
        let limit = (status("VmSize") * 1024 + 200 * MIB) as libc::rlim_t;
        // SAFETY: the argument is a valid limit, and it binds only this child process.
        assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: limit, rlim_max: limit }) }, 0);
        Heap::new().enter(|mc| {
            assert!(panic_message(|| mc.alloc_slice((0..500 * MIB).map(|_| 0u8))).contains("the system refused"));
            assert!(mc.reserve(500 * MIB).is_err());

            #[derive(tenure::Trace)]
            struct Chunk<'gc>([u64; 100], Option<Gc<'gc, Chunk<'gc>>>);

            let (mut list, mut len) = (mc.root(None::<Gc<Chunk>>), 0);
            while let Ok(chunk) = mc.try_alloc(Chunk([len; 100], list.get(mc))) {
                list.set(mc, Some(chunk));
                len += 1;
                mc.safepoint();
            }
            mc.safepoint();
            assert!(len > 100_000);
            assert!(std::iter::successors(list.get(mc), |chunk| chunk.1).map(|chunk| chunk.0[99]).eq((0..len).rev()));
            drop(list);
            mc.collect();
            assert_eq!(mc.alloc_slice((0..50 * MIB).map(|_| 1u8)).len(), 50 * MIB);
        });
    });
    run.assert_success();
}
