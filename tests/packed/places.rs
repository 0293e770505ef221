//! A packed pointer keeps its target, and follows it, wherever it lies.

use crate::{Slot, Value, Word};
use std::{array, thread};
use tenure::{Gc, GcCell, GcMutex, GcRefCell, GcRwLock, GcVec, Mutator, Pack, Packed, Trace, WeakMap};
use tenure_tests::{
    DropCounter, Node, Tracked, assert_barrier, exact_heap, exact_shared_heap, through_every_collection,
    with_each_collection,
};

fn word(mc: &Mutator, index: usize) -> Word<'_> {
    Packed::new(match index % 4 {
        0 => Value::Boxed(mc.alloc(index as u64)),
        1 => Value::Text(mc.alloc(index.to_string())),
        2 => Value::Integer(index as i32),
        _ => Value::Float(index as f64),
    })
}

#[track_caller]
fn assert_counts<'gc>(len: usize, words: impl IntoIterator<Item = Word<'gc>>) {
    let indices = words.into_iter().map(|word| match word.get() {
        Value::Boxed(index) => *index as usize,
        Value::Text(index) => index.parse().unwrap(),
        Value::Integer(index) => index as usize,
        Value::Float(index) => index as usize,
        Value::Nil => usize::MAX,
    });
    assert!(indices.eq(0..len));
}

/// Makes a test that roots a value, and reads its words back under each stress mode.
macro_rules! places {
    ($($test:ident: $len:literal, |$mc:ident, $words:ident| $make:expr, |$place:pat_param| $read:expr;)+) => {$(
        #[test]
        fn $test() {
            for stress in ["off", "minor", "major", "compact", "incremental"] {
                for workers in ["workers=1", "workers=4, force-parallel"] {
                    exact_heap(&format!("verify, stress={stress}, {workers}")).enter(|$mc| {
                        let $words = Vec::from_iter((0..$len).map(|index| word($mc, index)));
                        let root = $mc.root($make);
                        let check = |$mc: &Mutator| {
                            let $place = root.get_ref($mc);
                            assert_counts($len, $read);
                        };
                        for _ in 0..4 {
                            $mc.safepoint();
                            check($mc);
                        }
                        through_every_collection($mc, check);
                    });
                }
            }
        }
    )+};
}

places! {
    a_root: 1, |mc, words| words[0], |word| [*word];
    fields_beside_a_bare_pointer: 2, |mc, words| mc.alloc((words[0], mc.alloc(words[1]))), |pair| [pair.0, *pair.1];
    a_full_bitmap: 64, |mc, words| mc.alloc(array::from_fn::<_, 64, _>(|index| words[index])), |array| **array;
    a_long_array: 99, |mc, words| mc.alloc(array::from_fn::<_, 99, _>(|index| words[index])), |array| **array;
    a_slice: 9, |mc, words| mc.alloc_slice(words), |slice| slice.to_vec();
    a_large_slice: 9000, |mc, words| mc.alloc_slice(words), |slice| slice.to_vec();
    a_slice_of_tuples: 5000, |mc, words| mc.alloc_slice(words.iter().map(|&word| (u64::MAX, word))),
        |slice| slice.iter().map(|pair| pair.1);
    a_head_and_a_tail: 9, |mc, words| mc.alloc_with_tail(words[0], words[1..].to_vec()),
        |whole| [&[whole.head], &whole.tail].concat();
    a_vec: 500, |mc, words| mc.alloc(words), |vec| vec.to_vec();
    options: 2, |mc, words| mc.alloc([Some(words[0]), None, Some(words[1])]), |array| array.into_iter().flatten();
    a_gc_vec: 500, |mc, words| { let vec = GcVec::new(); vec.extend(mc, words); vec }, |vec| vec.to_vec();
    a_weak_map: 1, |mc, words| {
        let (map, key) = (WeakMap::new(mc), mc.alloc(0u8));
        map.insert(mc, key, words[0]);
        (map, key)
    }, |(map, key)| map.get(mc, *key);
}

#[derive(Clone, Copy, Default, Trace, Pack)]
enum Link<'gc> {
    #[default]
    Nil,
    Node(Gc<'gc, Node<'gc>>),
}

fn node(link: Packed<Link>) -> Gc<Node> {
    if let Link::Node(node) = link.get() { node } else { panic!("the link is empty") }
}

#[test]
fn cells_run_the_barrier() {
    assert_barrier!(
        GcCell::<Packed<Link>>::default(),
        |cell, young| cell.set(Link::Node(young).into()),
        node(cell.get())
    );
    assert_barrier!(
        GcRefCell::<Packed<Link>>::default(),
        |cell, young| cell.replace(Link::Node(young).into()),
        node(*cell.borrow())
    );
}

#[test]
fn a_handle_keeps_the_contents() {
    with_each_collection(|mc, collect| {
        let handle = mc.handle(mc.alloc(Slot::new(word(mc, 0))));
        collect(mc);
        assert_counts(1, [handle.get(mc).get()]);
    });
}

#[test]
fn threads_share_locked_words() {
    let heap = exact_shared_heap("verify, workers=4, force-parallel");
    let locks = heap.enter(|mc| mc.handle(mc.alloc((GcMutex::new(Word::default()), GcRwLock::new(Word::default())))));
    let run = |mc: &mut Mutator<_>| {
        for collect in [Mutator::collect_minor, Mutator::collect, Mutator::compact].repeat(5) {
            *locks.get(mc).0.lock() = Value::Boxed(mc.alloc(0)).into();
            *locks.get(mc).1.write() = Value::Text(mc.alloc("1".into())).into();
            collect(mc);
            let first = *locks.get(mc).0.lock();
            assert_counts(2, [first, *locks.get(mc).1.read()]);
        }
    };
    thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(|| heap.enter(run))));
}

#[test]
fn a_target_is_freed_once_its_word_is_a_number() {
    #[derive(Clone, Copy, Trace, Pack)]
    enum Owner<'gc> {
        Float(f64),
        Resource(Gc<'gc, Tracked>),
    }

    with_each_collection(|mc, collect| {
        let drops = DropCounter::default();
        let cell = mc.root(mc.alloc(GcCell::new(Packed::new(Owner::Resource(mc.alloc(drops.track()))))));
        collect(mc);
        assert_eq!(drops.count(), 0);
        cell.get(mc).set(Owner::Float(f64::NAN).into());
        mc.collect();
        assert_eq!(drops.count(), 1);
    });
}
