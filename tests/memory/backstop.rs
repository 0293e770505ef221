//! Collections for the sake of the process: its footprint, its descriptors and its limit. Each test
//! has a process of its own.

use crate::MIB;
use std::{
    cell::RefCell,
    fs::File,
    io::{self, BufReader},
    os::unix::net::UnixStream,
    rc::Rc,
    time::Duration,
};
use tenure::{
    CollectionCause::{self, Descriptors, Footprint, ProcessLimit},
    CollectionKind::{Major, Minor, Slice},
    Gc, GcCell, Heap, Mutator, Trace,
};
use tenure_tests::{DropCounter, in_child};

/// A value that the heap cannot look into.
#[derive(Trace)]
struct Opaque<T: 'static>(#[trace(skip)] T);

type Entry<'gc> = GcCell<(Option<Gc<'gc, [u8; 4000]>>, Option<Gc<'gc, Vec<u8>>>)>;

#[allow(unsafe_code)]
fn set_limit(resource: libc::c_int, limit: usize) {
    let limit = libc::rlimit { rlim_cur: limit as _, rlim_max: limit as _ };
    // SAFETY: the argument is a valid limit, and it binds only this child process.
    assert_eq!(unsafe { libc::setrlimit(resource as _, &limit) }, 0);
}

/// Leaves the process `bytes` more of address space.
fn limit_address_space(bytes: usize) {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let size = status.lines().find_map(|line| line.strip_prefix("VmSize:")).unwrap();
    set_limit(libc::RLIMIT_AS as _, size.split_whitespace().next().unwrap().parse::<usize>().unwrap() * 1024 + bytes);
}

fn pauses(mc: &Mutator, cause: CollectionCause) -> [u64; 3] {
    [Minor, Major, Slice].map(|kind| mc.stats().count(kind, cause))
}

/// Makes `count` objects and abandons each, young or once it is old. Returns the most that were not yet dropped.
fn abandon<T: 'static>(mc: &mut Mutator, count: usize, is_old: bool, make: impl Fn() -> T) -> usize {
    let (drops, mut most) = (DropCounter::default(), 0);
    for made in 1..=count {
        let object = mc.alloc((Opaque(make()), drops.track()));
        if is_old {
            let _root = mc.root(object);
            mc.collect_minor();
            mc.collect_minor();
        }
        most = most.max(made - drops.count());
        mc.safepoint();
    }
    most
}

#[test]
fn unmeasured_memory_of_young_garbage_is_freed() {
    let run = in_child("", || {
        Heap::new().enter(|mc| {
            assert!(abandon(mc, 1000, false, || vec![1u8; MIB]) < 200);
            let [minors, majors, _] = pauses(mc, Footprint);
            assert!(minors > majors);
        });
    });
    run.assert_success();
}

#[test]
fn small_pieces_behind_shared_pointers_and_std_cells_are_freed_too() {
    let run = in_child("", || {
        Heap::new().enter(|mc| {
            let drops = DropCounter::default();
            for made in 0..30_000 {
                let object = (Rc::new(vec![1u8; 16 << 10]), RefCell::new(vec![1u8; 16 << 10]), drops.track());
                mc.alloc(object);
                mc.safepoint();
                assert!((made + 1 - drops.count()) * (32 << 10) < 200 * MIB);
            }
        });
    });
    run.assert_success();
}

#[test]
fn unmeasured_memory_of_old_garbage_is_freed() {
    let run = in_child("", || {
        for options in ["", "max-pause=5ms"] {
            Heap::builder().options(options).build().unwrap().enter(|mc| {
                assert!(abandon(mc, 1000, true, || vec![1u8; MIB]) < 400, "{options}");
                let [_, majors, slices] = pauses(mc, Footprint);
                assert!(if options.is_empty() { majors > 0 } else { slices > 0 });
            });
        }
    });
    run.assert_success();
}

#[test]
fn growth_of_the_rest_of_the_program_causes_few_collections() {
    let run = in_child("", || {
        Heap::new().enter(|mc| {
            let elsewhere = RefCell::new(Vec::new());
            abandon(mc, 2000, false, || elsewhere.borrow_mut().push(vec![1u8; MIB / 4]));
            let [minors, majors, _] = pauses(mc, Footprint);
            assert!(minors <= 20 && majors <= 10, "{minors} and {majors}");
        });
    });
    run.assert_success();
}

#[test]
fn a_repeatable_heap_does_not_look_at_the_process() {
    let run = in_child("repeatable", || {
        set_limit(libc::RLIMIT_NOFILE as _, 256);
        Heap::new().enter(|mc| {
            assert_eq!(abandon(mc, 200, false, || (vec![1u8; MIB], File::open("/dev/null").unwrap())), 200);
            assert_eq!(mc.stats().minor_collections + mc.stats().major_collections, 0);
        });
    });
    run.assert_success();
}

#[test]
fn abandoned_files_sockets_and_pipes_are_closed_in_time() {
    let run = in_child("", || {
        set_limit(libc::RLIMIT_NOFILE as _, 1024);
        for (options, is_old) in [("", false), ("", true), ("max-pause=5ms", true)] {
            Heap::builder().options(options).build().unwrap().enter(|mc| {
                abandon(mc, 3000, is_old, || BufReader::with_capacity(16, File::open("/dev/null").unwrap()));
                abandon(mc, 1500, is_old, || UnixStream::pair().unwrap());
                abandon(mc, 1500, is_old, || Rc::new(io::pipe().unwrap()));
                assert!(pauses(mc, Descriptors).iter().sum::<u64>() > 0);
            });
        }
    });
    run.assert_success();
}

#[test]
fn files_that_hold_the_highest_numbers_count() {
    let run = in_child("", || {
        set_limit(libc::RLIMIT_NOFILE as _, 1024);
        let open = || File::open("/dev/null").unwrap();
        let _high = Vec::from_iter((0..1000).map(|_| open())).split_off(500);
        Heap::new().enter(|mc| abandon(mc, 5000, false, open));
    });
    run.assert_success();
}

#[test]
fn threads_of_a_shared_heap_close_each_others_files() {
    let run = in_child("", || {
        set_limit(libc::RLIMIT_NOFILE as _, 1024);
        let heap = Heap::builder().shared().build().unwrap();
        for _ in 0..60 {
            let open_some = || (0..50).for_each(|_| heap.enter(|mc| _ = mc.alloc(File::open("/dev/null").unwrap())));
            std::thread::scope(|scope| _ = [scope.spawn(open_some), scope.spawn(open_some)]);
        }
    });
    run.assert_success();
}

#[test]
#[cfg_attr(under_qemu, ignore = "qemu ignores a limit on the address space")]
fn garbage_does_not_take_the_process_to_its_limit() {
    // By its growth factor alone, the heap would take eight times what is alive.
    let run = in_child("workers=1, growth-factor=8", || {
        limit_address_space(250 * MIB);
        for is_owned in [false, true] {
            Heap::new().enter(|mc| {
                let len = 80 * MIB / 4000;
                let table = mc.root(mc.alloc_slice((0..len).map(|_| Entry::new((None, None)))));
                for step in 0..8 * len {
                    let inline = (!is_owned).then(|| mc.alloc([1u8; 4000]));
                    table.get(mc)[step % len].set((inline, is_owned.then(|| mc.alloc(vec![1u8; 4000]))));
                    mc.safepoint();
                }
                // On a busy machine, the major collections that come by the clock can be enough.
                let (stats, least) = (mc.stats(), u64::from(mc.stats().elapsed < Duration::from_secs(1)));
                assert!((least..60).contains(&pauses(mc, ProcessLimit)[1]), "{stats}");
            });
        }
    });
    run.assert_success();
}

#[test]
#[cfg_attr(under_qemu, ignore = "qemu ignores a limit on the address space")]
fn live_objects_may_use_the_reserve_under_the_processs_limit() {
    let run = in_child("workers=1", || {
        // Addresses that are never touched raise the limit, until its reserve is more than all that is left.
        let _untouched = std::hint::black_box(Vec::<u8>::with_capacity(1500 * MIB));
        limit_address_space(90 * MIB);
        Heap::new().enter(|mc| {
            let mut kept = Vec::new();
            for _ in 0..40 * MIB / 4000 {
                kept.push(mc.root(mc.try_alloc([1u8; 4000]).unwrap()));
                mc.safepoint();
            }
            assert!((1..40).contains(&pauses(mc, ProcessLimit)[1]), "{}", mc.stats());
        });
    });
    run.assert_success();
}
