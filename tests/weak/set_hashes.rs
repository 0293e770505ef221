//! `WeakSet` with a chosen hasher, and its lookups by a hash and a closure.

use std::{
    cell::{Cell, OnceCell},
    hash::{BuildHasher, DefaultHasher},
    rc::Rc,
};
use tenure::{Admits, Gc, Mutator, Root, Thin, Trace, WeakSet, WithTail};
use tenure_tests::{DropCounter, exact_heap, exact_shared_heap, heap, panic_message, with_each_collection};

/// A string that starts with its hash.
type Text = Thin<WithTail<u32, u8>>;

#[derive(Clone, Copy, Trace)]
struct Strings<'gc>(WeakSet<'gc, Text, ()>);

impl<'gc> Strings<'gc> {
    fn intern<M: Admits<u32> + Admits<u8>>(self, mc: &'gc Mutator<M>, hash: u32, text: &str) -> Gc<'gc, Text> {
        let make = || Gc::thin(mc.alloc_with_tail(hash, text.bytes()));
        self.0.find_or_insert_with(mc, hash.into(), is(hash, text), make)
    }
}

fn is(hash: u32, text: &str) -> impl Fn(&Text) -> bool {
    move |member| {
        assert_eq!(member.head, hash, "a member with another hash was compared");
        member.tail == *text.as_bytes()
    }
}

/// A hasher that first runs a closure.
struct Meddler<F>(F);

impl<F: Fn()> BuildHasher for Meddler<F> {
    type Hasher = DefaultHasher;

    fn build_hasher(&self) -> DefaultHasher {
        self.0();
        DefaultHasher::new()
    }
}

#[test]
fn members_with_one_hash_are_told_apart_and_die_apart() {
    with_each_collection(|mc, collect| {
        let strings = Strings(WeakSet::with_hasher(mc, ()));
        let all = Vec::from_iter((0..300).map(|number| strings.intern(mc, number % 50, &number.to_string())));
        let (strings, kept) = (mc.root(strings), mc.root(Vec::from_iter(all.into_iter().step_by(3))));
        collect(mc);
        let (strings, kept) = (strings.get(mc), kept.get_ref(mc));
        assert_eq!(strings.0.len(mc), 100);
        for number in 0..300 {
            let found = strings.0.find(mc, (number % 50).into(), is(number % 50, &number.to_string()));
            assert_eq!(found.map(Gc::as_ptr), (number % 3 == 0).then(|| Gc::as_ptr(kept[number as usize / 3])));
        }
        assert!(Gc::ptr_eq(strings.intern(mc, 0, "150"), kept[50]));
        assert!(Gc::ptr_eq(strings.0.find_and_take(mc, 0, is(0, "150")).unwrap(), kept[50]));
        assert!(strings.0.find_and_take(mc, 0, is(0, "150")).is_none() && strings.0.find(mc, 0, is(0, "0")).is_some());
    });
}

/// This takes many minutes if a lookup starts again for each member that it refuses.
#[test]
fn a_lookup_passes_once_over_many_members_with_one_hash() {
    const LEN: u32 = 1000;
    exact_heap("").enter(|mc| {
        let set = WeakSet::with_hasher(mc, ());
        for number in 0..LEN {
            set.find_or_insert_with(mc, 7, |member| *member == number, || mc.alloc(number));
        }
        let mut asked = Vec::new();
        let refuse = |member: &u32| {
            asked.push(*member);
            false
        };
        assert!(set.find(mc, 7, refuse).is_none());
        asked.sort_unstable();
        assert!(asked.into_iter().eq(0..LEN));
        assert_eq!(set.find_and_take(mc, 7, |member| *member == LEN / 2).as_deref(), Some(&(LEN / 2)));
    });
}

#[test]
fn a_lookup_sees_changes_among_the_members_that_it_has_yet_to_compare() {
    exact_shared_heap("verify").enter(|mc| {
        let set = WeakSet::with_hasher(mc, ());
        let add = |number: u32| set.find_or_insert_with(mc, 7, |member| *member == number, || mc.alloc(number));
        (0..10).for_each(|number| _ = add(number));
        let mut calls = 0;
        let found = set.find(mc, 7, |member| {
            calls += 1;
            if calls == 3 {
                set.clear(mc);
                add(100);
            }
            calls > 3 || *member == 100
        });
        assert_eq!(found.as_deref(), Some(&100));
    });
}

#[test]
fn the_hasher_runs_once_for_each_lookup_and_is_dropped_with_the_set() {
    with_each_collection(|mc, collect| {
        let calls = Rc::new(Cell::new(0));
        let counted = calls.clone();
        let set = WeakSet::with_hasher(mc, Meddler(move || counted.set(counted.get() + 1)));
        let members = Vec::from_iter((0..100u32).map(|number| set.get_or_insert(mc, mc.alloc(number))));
        let root = mc.root((set, members));
        collect(mc);
        let set = root.get_ref(mc).0;
        assert!(set.contains(mc, &7));
        assert_eq!(calls.get(), 101);
        assert_eq!(set.find(mc, set.hasher().hash_one(8u32), |_| true).as_deref(), Some(&8));
        drop(root);
        mc.collect();
        assert_eq!(Rc::strong_count(&calls), 1);
    });
}

#[test]
fn the_hasher_may_use_the_set() {
    type Set<'gc> = WeakSet<'gc, u32, Meddler<Box<dyn Fn()>>>;
    let (heap, shared) = (Rc::new(heap("verify")), Rc::new(OnceCell::<Root<Set<'static>>>::new()));
    let (weak_heap, inner) = (Rc::downgrade(&heap), Rc::downgrade(&shared));
    let clear = move || {
        weak_heap.upgrade().unwrap().enter(|mc| inner.upgrade().unwrap().get().unwrap().get(mc).clear(mc));
    };
    heap.enter(|mc| {
        let set = Set::with_hasher(mc, Meddler(Box::new(clear)));
        shared.get_or_init(|| mc.root(set));
        (0..3).for_each(|number| _ = set.get_or_insert(mc, mc.alloc(number)));
        assert_eq!(Vec::from_iter(set.iter(mc).map(|number| *number)), [2]);
        assert!(set.insert(mc, mc.alloc(2)) && set.len(mc) == 1, "the hasher has removed the equal member");
        assert!(!set.remove(mc, &2) && set.is_empty(mc));
    });
}

#[test]
fn the_closures_may_use_the_set_in_a_shared_heap() {
    exact_shared_heap("verify").enter(|mc| {
        let strings = Strings(WeakSet::with_hasher(mc, ()));
        let first = strings.intern(mc, 0, "first");
        let grows = |_: &Text| (1..200).all(|hash| strings.intern(mc, hash, "other").head == hash);
        assert!(Gc::ptr_eq(strings.0.find(mc, 0, grows).unwrap(), first));

        let removes = |_: &Text| strings.0.find_and_take(mc, 0, |_| true).is_some();
        assert!(strings.0.find_and_take(mc, 0, removes).is_none());

        let inner = Cell::new(None);
        let outer = strings.0.find_or_insert_with(mc, 0, is(0, "second"), || {
            inner.set(Some(strings.intern(mc, 0, "second")));
            Gc::thin(mc.alloc_with_tail(0, *b"second"))
        });
        assert!(Gc::ptr_eq(outer, inner.get().unwrap()));
        assert_eq!(strings.0.len(mc), 200);
    });
}

#[test]
fn a_panic_in_the_hasher_or_a_closure_leaves_the_set_as_it_was() {
    exact_shared_heap("verify").enter(|mc| {
        let set = WeakSet::with_hasher(mc, Meddler(|| panic!("hasher")));
        let seven = set.find_or_insert_with(mc, 7, |_| true, || mc.alloc(7u8));
        assert_eq!(panic_message(|| set.get_or_insert(mc, mc.alloc(8))), "hasher");
        assert_eq!(panic_message(|| set.find_and_take(mc, 7, |_| panic!("match"))), "match");
        assert_eq!(panic_message(|| set.find_or_insert_with(mc, 7, |_| false, || panic!("make"))), "make");
        assert!(set.len(mc) == 1 && Gc::ptr_eq(set.find(mc, 7, |_| true).unwrap(), seven));
    });
}

#[test]
fn a_refused_hasher_is_dropped() {
    exact_heap("max-heap=1M").enter(|mc| {
        let drops = DropCounter::default();
        while mc.try_alloc(0u8).is_ok() {}
        assert!(WeakSet::<u8, _>::try_with_hasher(mc, drops.track()).is_err());
        assert_eq!(drops.count(), 1);
    });
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn threads_agree_on_one_member_for_each_value() {
    let heap = exact_shared_heap("verify");
    let strings = heap.enter(|mc| mc.handle(mc.alloc(Strings(WeakSet::with_hasher(mc, ())))));
    let intern_all = |mc: &mut Mutator<_>| {
        Vec::from_iter((0..2000).map(|number| {
            mc.safepoint();
            mc.handle(strings.get(mc).intern(mc, number / 4, &number.to_string()))
        }))
    };
    let [first, second] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| heap.enter(intern_all))).map(|thread| thread.join().unwrap())
    });
    assert!(first == second);
    assert_eq!(heap.enter(|mc| strings.get(mc).0.len(mc)), 2000);
}
