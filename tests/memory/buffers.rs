//! Buffers of any size take little more than that size.

use crate::MIB;
use tenure::{Gc, GcCell, Heap, Mutator, Root};

const KIB: usize = 1 << 10;

/// Just past each size at which one buffer fewer fits in a block, or one takes another page or block.
const SIZES: [usize; 15] = [
    4 * KIB,
    6600,
    8 * KIB + 1,
    11 * KIB,
    12 * KIB,
    16 * KIB,
    17 * KIB,
    20 * KIB,
    24 * KIB,
    32 * KIB,
    33 * KIB,
    64 * KIB,
    65 * KIB,
    97 * KIB,
    2 * MIB,
];

type Buffers = Root<Vec<Gc<'static, str>>>;

fn heap(options: &str) -> Heap {
    Heap::builder().options(options).build().unwrap()
}

/// Its length tells its content, so any buffer can be checked.
fn text(len: usize) -> String {
    char::from(b'a' + (len % 26) as u8).to_string().repeat(len)
}

fn fill(mc: &mut Mutator, size: usize, total: usize) -> Buffers {
    let (mut buffers, text) = (mc.root(Vec::<Gc<str>>::new()), text(size));
    for _ in 0..total / size {
        buffers.get_mut(mc).push(mc.alloc_str(&text));
        mc.safepoint();
    }
    buffers
}

#[track_caller]
fn assert_compact(mc: &Mutator, buffers: &Buffers, what: &str) {
    assert!(buffers.get_ref(mc).iter().all(|buffer| **buffer == text(buffer.len())), "{what}: a buffer has changed");
    let live: usize = buffers.get_ref(mc).iter().map(|buffer| buffer.len()).sum();
    let percent = mc.stats().used_bytes / (live / 100);
    assert!(percent <= 140, "{what}: {percent}%");
}

#[test]
fn buffers_of_one_size_take_at_most_140_percent() {
    for size in SIZES {
        heap("").enter(|mc| {
            let buffers = fill(mc, size, 48 * MIB);
            mc.collect();
            assert_compact(mc, &buffers, &format!("{size} bytes, collected"));
            mc.compact();
            assert_compact(mc, &buffers, &format!("{size} bytes, compacted"));
            drop(buffers);
            mc.compact();
            assert_eq!(mc.stats().mapped_bytes, 0);
        });
    }
}

#[test]
fn a_limit_holds_buffers_of_five_sevenths_of_its_size() {
    for (size, options) in SIZES.into_iter().zip(["", "max-pause=1ms", "compaction=never"].into_iter().cycle()) {
        Heap::builder().options(options).max_heap(14 * MIB).build().unwrap().enter(|mc| {
            let buffers = fill(mc, size, 10 * MIB);
            assert_eq!(buffers.get_ref(mc).len(), 10 * MIB / size);
        });
    }
}

#[test]
fn survivors_among_mixed_buffers_keep_little_else() {
    heap("verify").enter(|mc| {
        let (mut buffers, mut random) = (mc.root(Vec::<Gc<str>>::new()), fastrand::Rng::with_seed(1));
        for round in 0..6 {
            for _ in 0..800 {
                let most = random.choice([12, 20, 40, 100]).unwrap() * KIB;
                buffers.get_mut(mc).push(mc.alloc_str(&text(random.usize(4 * KIB..most))));
                mc.alloc([0u8; 200]);
                mc.safepoint();
            }
            mc.compact();
            buffers.get_mut(mc).retain(|_| random.u8(..5) == 0);
            mc.compact();
            assert_compact(mc, &buffers, &format!("round {round}"));
        }
    });
}

#[test]
fn pinned_buffers_are_trimmed_where_they_are() {
    for size in [11 * KIB, 16 * KIB] {
        heap("verify").enter(|mc| {
            let buffers = mc.root(Vec::from_iter((0..100).map(|_| mc.alloc_pinned_slice(vec![7u8; size]))));
            mc.compact();
            assert!(mc.stats().used_bytes <= 140 * size);
            assert!(buffers.get_ref(mc).iter().all(|buffer| **buffer == *vec![7; size]));
        });
    }
}

#[test]
fn trimmed_arrays_keep_what_is_written_to_their_last_slots() {
    for size in [11 * KIB, 16 * KIB, 32 * KIB] {
        heap("verify").enter(|mc| {
            let len = size / size_of::<usize>();
            let array = |_| mc.alloc_slice((0..len).map(|_| GcCell::new(None::<Gc<usize>>)));
            let arrays = mc.root(Vec::from_iter((0..20).map(array)));
            mc.compact();
            assert!(mc.stats().used_bytes <= 20 * size * 14 / 10);
            arrays.get_ref(mc).iter().enumerate().for_each(|(index, array)| array[len - 1].set(Some(mc.alloc(index))));
            mc.compact();
            assert!(arrays.get_ref(mc).iter().map(|array| *array[len - 1].get().unwrap()).eq(0..20));
        });
    }
}

#[test]
fn short_lived_buffers_are_not_trimmed() {
    heap("").enter(|mc| {
        let (mut recent, text) = (mc.root(vec![mc.alloc_str(""); 8]), text(16 * KIB));
        for index in 0..20_000 {
            recent.get_mut(mc)[index % 8] = mc.alloc_str(&text);
            mc.safepoint();
            assert_eq!(mc.stats().large.mapped_bytes % (32 * KIB), 0);
        }
    });
}

#[test]
fn compacting_again_leaves_full_blocks_of_buffers_alone() {
    heap("").enter(|mc| {
        let buffers = fill(mc, 11 * KIB, 4 * MIB);
        mc.compact();
        let addresses = |mc: &Mutator| Vec::from_iter(buffers.get_ref(mc).iter().map(|buffer| buffer.as_ptr().addr()));
        let before = addresses(mc);
        mc.compact();
        assert!(before.iter().zip(addresses(mc)).filter(|&(&before, after)| before != after).count() <= 4);
    });
}

// The sanitizer's own memory would swamp what this measures.
#[cfg(all(target_os = "linux", not(tenure_sanitizer = "address")))]
#[test]
fn what_is_not_counted_is_not_resident() {
    let run = tenure_tests::in_child("workers=1", || {
        let resident = || {
            let status = std::fs::read_to_string("/proc/self/status").unwrap();
            let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
            line.split_whitespace().next().unwrap().parse::<usize>().unwrap() * KIB
        };
        let start = resident();
        for size in [8 * KIB + 1, 11 * KIB, 16 * KIB, 32 * KIB] {
            Heap::new().enter(|mc| {
                let _buffers = fill(mc, size, 100 * MIB);
                mc.compact();
                let percent = (resident() - start) / MIB;
                assert!(percent <= 140, "{size} bytes: {percent}%");
            });
        }
    });
    run.assert_success();
}
