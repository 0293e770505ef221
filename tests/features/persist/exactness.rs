//! Values that a careless layout or order of loading would change.

use crate::formats::{ALL, Format};
use indexmap::{IndexMap, IndexSet};
use std::{
    cell::OnceCell,
    hash::{Hash, Hasher},
    marker::PhantomData,
};
use tenure::{Gc, GcMap, Heap, Leaf, Persist, Trace};

#[test]
fn a_table_without_pointers_keeps_keys_that_own_a_buffer() {
    #[derive(Trace, Persist, PartialEq, Debug)]
    struct Tables {
        map: IndexMap<Vec<u8>, u32>,
        set: IndexSet<Box<u32>>,
    }

    let tables = vec![Tables { map: IndexMap::from([(vec![1], 2)]), set: IndexSet::from([Box::new(3)]) }];
    Heap::new().enter(|mc| ALL.into_iter().for_each(|format| assert_eq!(format.copy(mc, &tables), tables)));
}

#[test]
fn an_option_around_a_leaf_that_is_null_stays_some() {
    let options = (Some(Leaf(None::<u8>)), Some(Leaf(())), None::<Leaf<()>>);
    Heap::new().enter(|mc| ALL.into_iter().for_each(|format| assert_eq!(format.copy(mc, &options), options)));
}

#[test]
fn an_f32_is_not_rounded_twice() {
    let floats = [0.1, f32::from_bits(0x15ae_43fd), f32::MIN_POSITIVE, f32::MAX];
    Heap::new().enter(|mc| ALL.into_iter().for_each(|format| assert_eq!(format.copy(mc, &floats), floats)));
    assert!(Format::Json.save(&0.1f32).unwrap().ends_with(b"[0.1]}"));
}

#[test]
fn a_marker_is_left_out() {
    #[derive(Trace, Persist)]
    struct Branded<'gc>(u8, PhantomData<&'gc ()>);

    assert!(Format::Json.save(&Branded(7, PhantomData)).unwrap().ends_with(b"[7]}"));
}

#[test]
fn a_hash_that_passes_no_cell_sees_only_full_tables_and_can_be_cached() {
    #[derive(Trace, Persist)]
    struct Set<'gc> {
        all: Gc<'gc, GcMap<'gc, Gc<'gc, Set<'gc>>, ()>>,
        items: IndexSet<Gc<'gc, Set<'gc>>>,
        #[persist(skip)]
        depth: OnceCell<usize>,
    }

    impl Set<'_> {
        fn depth(&self) -> usize {
            *self.depth.get_or_init(|| 1 + self.items.iter().map(|item| item.depth()).sum::<usize>())
        }
    }

    impl Hash for Set<'_> {
        fn hash<H: Hasher>(&self, state: &mut H) {
            self.depth().hash(state);
        }
    }

    impl PartialEq for Set<'_> {
        fn eq(&self, other: &Self) -> bool {
            self.depth() == other.depth()
        }
    }

    impl Eq for Set<'_> {}

    Heap::new().enter(|mc| {
        let all = mc.alloc(GcMap::new());
        (0..6).fold(None, |inner: Option<Gc<Set>>, _| {
            let set = mc.alloc(Set { all, items: inner.into_iter().collect(), depth: OnceCell::new() });
            all.insert(mc, set, ());
            Some(set)
        });
        let copy = Format::Postcard.copy(mc, &all);
        assert_eq!(Vec::from_iter(copy.keys().map(|set| set.depth())), [1, 2, 3, 4, 5, 6]);
        assert!(copy.keys().all(|set| copy.contains_key(&set)));
    });
}

#[test]
fn no_method_of_a_trait_in_scope_is_given_the_reader() {
    #[expect(dead_code, reason = "the derive must not call it")]
    trait Namesakes {
        fn advance(&mut self) {}
        fn index(&mut self) {}
        fn never(&mut self) {}
        fn read(&mut self) {}
        fn require(&mut self) {}
        fn field(&mut self) {}
        fn link_field(&mut self) {}
        fn link_static_field(&mut self) {}
    }

    impl<T> Namesakes for T {}

    #[derive(Trace, Persist)]
    struct Pair<'gc>(Gc<'gc, u8>, u8);

    Heap::new().enter(|mc| assert_eq!(*Format::Json.copy(mc, &Pair(mc.alloc(1), 2)).0, 1));
}
