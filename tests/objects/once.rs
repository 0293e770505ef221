//! `GcOnceCell` and `GcOnceLock`.

use crate::{Target, assert_barrier};
use tenure::{GcOnceCell, GcOnceLock, GcRefCell, PointerMap, Trace};
use tenure_tests::{DropCounter, Link, Node, Tracked, panic_message, with_each_collection};

macro_rules! once_tests {
    ($module:ident, $once:ident) => {
        mod $module {
            use super::*;

            #[test]
            fn both_writes_are_noticed() {
                assert_barrier!(
                    $once::<Target>::new(),
                    |cell, young| assert!(cell.set(young).is_ok()),
                    cell.get().unwrap()
                );
                assert_barrier!($once::<Target>::new(), |cell, young| cell.get_or_init(|| young), cell.get().unwrap());
            }

            #[test]
            fn a_write_to_a_cell_inside_the_value_is_noticed() {
                assert_barrier!(
                    $once::from(Link::default()),
                    |cell, young| cell.get().unwrap().set(Some(young)),
                    cell.get().unwrap().get().unwrap()
                );
                assert_barrier!(
                    $once::from(Box::new($once::<Target>::new())),
                    |cell, young| cell.get().unwrap().get_or_init(|| young),
                    cell.get().unwrap().get().unwrap()
                );
            }

            #[test]
            fn a_cell_that_arrives_with_an_old_value_is_remembered() {
                with_each_collection(|mc, collect| {
                    let holder = mc.root(mc.alloc(Box::new($once::<Box<Link>>::new())));
                    mc.collect();
                    holder.get(mc).get_or_init(Box::default);
                    collect(mc);
                    holder.get(mc).get().unwrap().set(Some(Node::leaf(mc, 7)));
                    mc.collect_minor();
                    assert_eq!(holder.get(mc).get().unwrap().get().unwrap().value, 7);
                });
            }

            #[test]
            fn a_cell_that_was_emptied_is_remembered_again() {
                with_each_collection(|mc, collect| {
                    let holder = mc.root(mc.alloc(GcRefCell::new(Box::new($once::from(Node::leaf(mc, 1))))));
                    mc.collect();
                    assert_eq!(holder.get(mc).borrow_mut().take().unwrap().value, 1);
                    collect(mc);
                    holder.get(mc).borrow().get_or_init(|| Node::leaf(mc, 2));
                    mc.collect_minor();
                    assert_eq!(holder.get(mc).borrow().get().unwrap().value, 2);
                });
            }

            #[test]
            fn a_panic_leaves_the_cell_empty_and_the_value_is_dropped_once() {
                with_each_collection(|mc, collect| {
                    let (drops, cell) = (DropCounter::default(), mc.root(mc.alloc($once::<Tracked>::new())));
                    assert_eq!(panic_message(|| _ = cell.get(mc).get_or_init(|| panic!("no value"))), "no value");
                    collect(mc);
                    assert!(cell.get(mc).set(drops.track()).is_ok());
                    assert!(cell.get(mc).set(drops.track()).is_err());
                    collect(mc);
                    assert_eq!(drops.count(), 1);
                    drop(cell);
                    mc.collect();
                    assert_eq!(drops.count(), 2);
                });
            }

            #[test]
            fn it_has_the_traits_of_its_namesake() {
                let (empty, mut full) = ($once::<String>::default(), $once::from(String::with_capacity(9)));
                full.get_mut().unwrap().push('a');
                assert_eq!(format!("{empty:?} {full:?}"), format!("{0}(<uninit>) {0}(\"a\")", stringify!($once)));
                assert!(full == full.clone() && full != empty);
                assert_eq!((empty.owned_bytes(), full.owned_bytes()), (0, 9));
                assert_eq!((empty.into_inner(), full.into_inner()), (None, Some("a".into())));
                assert_eq!($once::<String>::POINTERS, PointerMap::NONE);
            }
        }
    };
}

once_tests!(cell, GcOnceCell);
once_tests!(lock, GcOnceLock);

#[test]
fn reentrant_initialization_panics_and_keeps_the_value_that_was_lent() {
    with_each_collection(|mc, collect| {
        let cell = mc.root(mc.alloc(GcOnceCell::<Target>::new()));
        mc.collect();
        let (once, lent) = (cell.get(mc), std::cell::Cell::new(None));
        let message = panic_message(|| {
            once.get_or_init(|| {
                lent.set(Some(once.get_or_init(|| Node::leaf(mc, 1))));
                Node::leaf(mc, 2)
            });
        });
        assert!(message.contains("reentrant"), "{message}");
        assert_eq!(lent.get().unwrap().value, 1);
        collect(mc);
        assert_eq!(cell.get(mc).get().unwrap().value, 1);
    });
}
