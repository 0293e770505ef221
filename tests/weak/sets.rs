//! `WeakSet`.

use std::{
    borrow::Borrow,
    collections::HashSet,
    hash::{Hash, Hasher},
};
use tenure::{Gc, Mutator, Thin, Trace, WeakSet};
use tenure_tests::{Rng, exact_heap, exact_shared_heap, heap, panic_message, with_each_collection};

fn intern<'gc>(mc: &'gc Mutator, set: WeakSet<'gc, Thin<str>>, text: &str) -> Gc<'gc, Thin<str>> {
    set.get_or_insert_with(mc, text, || Gc::thin(mc.alloc_str(text)))
}

#[test]
fn it_works_like_a_set() {
    heap("stress=compact, verify").enter(|mc| {
        let state = mc.root((WeakSet::<usize>::new(mc), mc.alloc_slice((0..100usize).map(|number| mc.alloc(number)))));
        let (mut model, mut rng) = (HashSet::new(), Rng::new(1));
        for step in 0..3000 {
            let ((set, objects), number) = (state.get(mc), rng.below(100));
            match rng.below(100) {
                0 => {
                    set.retain(mc, |member| *member % 4 == 0);
                    model.retain(|member| member % 4 == 0);
                }
                1..60 => assert_eq!(set.insert(mc, objects[number]), model.insert(number)),
                _ => assert_eq!(set.remove(mc, &number), model.remove(&number)),
            }
            assert_eq!(HashSet::from_iter(set.iter(mc).map(|member| *member)), model);
            assert_eq!(set.len(mc), model.len());
            if step % 100 == 0 {
                mc.safepoint();
            }
        }
    });
}

#[test]
fn inserting_an_equal_object_leaves_the_first_one_in_the_set() {
    heap("verify").enter(|mc| {
        let (set, first) = (WeakSet::<str>::new(mc), mc.alloc_str("name"));
        assert!(set.insert(mc, first) && !set.insert(mc, mc.alloc_str("name")));
        assert!(Gc::ptr_eq(set.get(mc, "name").unwrap(), first));
    });
}

#[test]
fn copies_of_a_set_stay_the_same_set_when_it_moves() {
    with_each_collection(|mc, collect| {
        let set = WeakSet::<u8>::new(mc);
        let [first, copy, other] = [set, set, WeakSet::new(mc)].map(|set| mc.root(set));
        collect(mc);
        assert!(first.get(mc).ptr_eq(copy.get(mc)) && !first.get(mc).ptr_eq(other.get(mc)));
    });
}

#[test]
fn retain_tells_apart_equal_members_with_one_hash() {
    heap("verify").enter(|mc| {
        let set = WeakSet::<u8, ()>::with_hasher(mc, ());
        let members = [(); 5].map(|()| set.find_or_insert_with(mc, 7, |_| false, || mc.alloc(0)));
        set.retain(mc, |member| Gc::ptr_eq(member, members[2]));
        assert!(set.len(mc) == 1 && Gc::ptr_eq(set.find(mc, 7, |_| true).unwrap(), members[2]));
    });
}

#[test]
fn the_closure_of_retain_may_use_the_set() {
    exact_shared_heap("verify").enter(|mc| {
        let set = WeakSet::<u32>::new(mc);
        (0..10).for_each(|number| _ = set.insert(mc, mc.alloc(number)));
        let grows = |member: Gc<u32>| !(1..=20).all(|step| set.insert(mc, mc.alloc(*member + 10 * step)));
        set.retain(mc, grows);
        assert!(set.len(mc) == 200 && set.iter(mc).all(|member| *member >= 10));

        // An equal object that takes a refused member's place is another member.
        set.retain(mc, |member| !(set.remove(mc, &*member) && set.insert(mc, mc.alloc(*member))));
        assert_eq!(set.len(mc), 200);

        let mut calls = 0;
        set.retain(mc, |_| {
            calls += 1;
            set.clear(mc);
            false
        });
        assert_eq!((calls, set.len(mc)), (200, 0));
    });
}

#[test]
fn a_panic_in_retain_leaves_the_members_that_were_not_yet_refused() {
    exact_shared_heap("verify").enter(|mc| {
        let (set, mut answers) = (WeakSet::<u32>::new(mc), [false, true, false].into_iter());
        (0..10).for_each(|number| _ = set.insert(mc, mc.alloc(number)));
        assert_eq!(panic_message(|| set.retain(mc, |_| answers.next().expect("keep"))), "keep");
        assert_eq!((set.len(mc), set.iter(mc).len()), (8, 8));
    });
}

#[test]
fn equal_values_share_one_object_for_as_long_as_it_lives() {
    with_each_collection(|mc, collect| {
        let set = mc.root(WeakSet::<Thin<str>>::new(mc));
        let words: Vec<_> = (0..300).map(|number| intern(mc, set.get(mc), &number.to_string())).collect();
        let kept = mc.root(words.into_iter().step_by(3).collect::<Vec<_>>());
        collect(mc);
        let set = set.get(mc);
        assert_eq!((set.len(mc), set.iter(mc).len()), (100, 100));
        assert!(set.contains(mc, "3") && !set.contains(mc, "4"));
        assert!(Gc::ptr_eq(intern(mc, set, "297"), kept.get_ref(mc)[99]));
        assert!(Gc::ptr_eq(set.get_or_insert(mc, Gc::thin(mc.alloc_str("0"))), kept.get_ref(mc)[0]));
        assert!(set.take(mc, "0").is_some() && set.take(mc, "0").is_none());
        set.clear(mc);
        assert!(set.is_empty(mc));
    });
}

#[test]
fn the_table_stays_small_while_short_lived_keys_pass_through() {
    exact_heap("nursery=256K").enter(|mc| {
        let set = mc.root(WeakSet::<Thin<str>>::new(mc));
        for number in 0..1_000_000 {
            intern(mc, set.get(mc), &number.to_string());
            mc.safepoint();
        }
        assert!(mc.stats().mapped_bytes < 16 << 20, "{}", mc.stats());
        mc.collect();
        assert!(set.get(mc).is_empty(mc));
        mc.collect();
        assert!(mc.stats().live_bytes < 1024);
    });
}

#[test]
fn a_full_heap_refuses_a_new_member_and_still_finds_the_old_ones() {
    exact_heap("max-heap=1M, verify").enter(|mc| {
        let set = WeakSet::new(mc);
        // Made beforehand, so that it is the set's own allocation that fails.
        let numbers: Vec<_> = (0..20_000).map(|number| mc.alloc(number)).collect();
        let insert = |number: usize| set.try_get_or_insert_with(mc, &number, || Ok(numbers[number]));
        let refused = (0..numbers.len()).find(|&number| insert(number).is_err()).unwrap();
        assert!(set.len(mc) == refused && !set.contains(mc, &refused));
        assert!((0..refused).all(|number| Gc::ptr_eq(insert(number).unwrap(), numbers[number])));

        let set = mc.root(set);
        mc.collect();
        assert_eq!(*set.get(mc).try_get_or_insert_with(mc, &refused, || mc.try_alloc(refused)).unwrap(), refused);
    });
}

#[test]
fn a_failure_to_make_a_member_is_passed_on() {
    exact_heap("max-heap=1M").enter(|mc| {
        let (set, text) = (WeakSet::new(mc), "x".repeat(2 << 20));
        assert!(set.try_get_or_insert_with(mc, &*text, || mc.try_alloc_str(&text)).is_err());
        assert!(set.is_empty(mc));
    });
}

#[test]
fn shrinking_frees_the_spare_slots_and_is_harmless_in_a_full_heap() {
    for is_full in [false, true] {
        exact_heap("max-heap=8M, verify").enter(|mc| {
            let set = mc.root(WeakSet::<Thin<str>>::new(mc));
            let words: Vec<_> = (0..10_000).map(|number| intern(mc, set.get(mc), &number.to_string())).collect();
            let kept = mc.root(words.into_iter().step_by(5).collect::<Vec<_>>());
            mc.collect();
            let before = mc.stats().live_bytes;
            assert!(before < 10_000 * 6 * size_of::<u64>(), "the dead members' entries are left: {}", mc.stats());
            let filler = is_full.then(|| mc.report_external(8 << 20));
            set.get(mc).shrink_to_fit(mc);
            drop(filler);
            mc.collect();
            let saved = before - mc.stats().live_bytes;
            assert!(is_full || saved > 10_000 * size_of::<usize>(), "{before} bytes before, then {}", mc.stats());
            assert_eq!(set.get(mc).len(mc), 2000);
            assert!(kept.get_ref(mc).iter().all(|&word| Gc::ptr_eq(intern(mc, set.get(mc), &word), word)));
        });
    }
}

#[derive(Trace, PartialEq, Eq, Hash)]
struct Number(u32);

/// Looks a number up, and uses the set from `Hash` and `Eq` while it does.
trait Probe {
    fn number(&self) -> u32;

    fn meddle(&self) {}
}

impl Probe for Number {
    fn number(&self) -> u32 {
        self.0
    }
}

impl<F: Fn()> Probe for (u32, F) {
    fn number(&self) -> u32 {
        self.0
    }

    fn meddle(&self) {
        self.1();
    }
}

impl<'a> Borrow<dyn Probe + 'a> for Number {
    fn borrow(&self) -> &(dyn Probe + 'a) {
        self
    }
}

impl Hash for dyn Probe + '_ {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.meddle();
        self.number().hash(state);
    }
}

impl PartialEq for dyn Probe + '_ {
    fn eq(&self, other: &Self) -> bool {
        other.meddle();
        self.number() == other.number()
    }
}

impl Eq for dyn Probe + '_ {}

#[test]
fn hash_and_eq_may_use_the_set() {
    heap("verify").enter(|mc| {
        let set = WeakSet::new(mc);
        let seven = set.get_or_insert(mc, mc.alloc(Number(7)));
        let grows = (7u32, || {
            (100..200).for_each(|step| _ = set.get_or_insert(mc, mc.alloc(Number(step + set.len(mc) as u32))))
        });
        assert!(Gc::ptr_eq(set.get(mc, &grows as &dyn Probe).unwrap(), seven));

        let calls = std::cell::Cell::new(0);
        let clears_in_eq = (7u32, || {
            if calls.replace(1) == 1 {
                set.clear(mc)
            }
        });
        let new = set.get_or_insert_with(mc, &clears_in_eq as &dyn Probe, || mc.alloc(Number(7)));
        assert!(!Gc::ptr_eq(new, seven) && set.len(mc) == 1);

        calls.set(0);
        assert!(!set.remove(mc, &clears_in_eq as &dyn Probe) && set.is_empty(mc));
    });
}
