//! Each cell, container and kind of pointer comes back, with its cycles and its sharing.

use crate::formats::{ALL, Format, Loadable};
use arrayvec::ArrayVec;
use either::Either;
use smallvec::SmallVec;
use std::{
    collections::{BTreeMap, HashMap, HashSet, LinkedList, VecDeque},
    fmt::Debug,
    hash::RandomState,
};
use tenure::{
    AtomicGc, ByIdentity, Gc, GcCell, GcMap, GcMutex, GcOnceCell, GcOnceLock, GcRefCell, GcRwLock, GcVec, Leaf,
    Mutator, Pack, Packed, Persist, Thin, Trace, WithTail,
};
use tenure_tests::heap;

#[track_caller]
fn assert_survives<'gc, T: Loadable<'gc> + PartialEq + Debug>(mc: &'gc Mutator, value: T) {
    for format in ALL {
        assert_eq!(format.copy(mc, &value), value, "{format:?}");
    }
}

#[test]
fn a_cycle_comes_back_through_each_cell() {
    type Link<'gc> = Option<Gc<'gc, Cells<'gc>>>;

    #[derive(Trace, Persist, Default)]
    struct Cells<'gc> {
        cell: GcCell<Link<'gc>>,
        ref_cell: GcRefCell<Link<'gc>>,
        mutex: GcMutex<Link<'gc>>,
        rw_lock: GcRwLock<Link<'gc>>,
        atomic: AtomicGc<'gc, Self>,
        once_cell: GcOnceCell<Gc<'gc, Self>>,
        once_lock: GcOnceLock<Gc<'gc, Self>>,
        vec: GcVec<'gc, Gc<'gc, Self>>,
        map: GcMap<'gc, u8, Gc<'gc, Self>>,
    }

    fn links<'gc>(cells: &Cells<'gc>) -> [Link<'gc>; 9] {
        [
            cells.cell.get(),
            *cells.ref_cell.borrow(),
            *cells.mutex.lock(),
            *cells.rw_lock.read(),
            cells.atomic.load(),
            cells.once_cell.get().copied(),
            cells.once_lock.get().copied(),
            cells.vec.get(0),
            cells.map.get(&0),
        ]
    }

    heap("verify").enter(|mc| {
        for which in 0..9 {
            let cells = mc.alloc(Cells::default());
            match which {
                0 => cells.cell.set(Some(cells)),
                1 => *cells.ref_cell.borrow_mut() = Some(cells),
                2 => *cells.mutex.lock() = Some(cells),
                3 => *cells.rw_lock.write() = Some(cells),
                4 => cells.atomic.store(Some(cells)),
                5 => _ = cells.once_cell.set(cells),
                6 => _ = cells.once_lock.set(cells),
                7 => cells.vec.push(mc, cells),
                _ => _ = cells.map.insert(mc, 0, cells),
            }
            for format in ALL {
                let copy = format.copy(mc, &cells);
                assert!(!Gc::ptr_eq(copy, cells));
                for (index, link) in links(&copy).into_iter().enumerate() {
                    assert_eq!(link.map(|link| Gc::ptr_eq(link, copy)), (index == which).then_some(true), "{format:?}");
                }
            }
        }
    });
}

#[test]
fn a_once_cell_that_holds_none_is_not_an_empty_one() {
    heap("").enter(|mc| {
        for content in [None, Some(None), Some(Some(mc.alloc_str("a")))] {
            let cell = content.map_or_else(GcOnceCell::new, GcOnceCell::from);
            let cells = (cell, content.map_or_else(GcOnceLock::new, GcOnceLock::from));
            for format in ALL {
                let (cell, lock) = format.copy(mc, &cells);
                assert_eq!((cell.into_inner(), lock.into_inner()), (content, content), "{format:?}");
            }
        }
    });
}

#[test]
fn nested_options_keep_their_depth() {
    #[derive(Trace, Persist, PartialEq, Debug)]
    struct Unit;

    #[derive(Trace, Persist, PartialEq, Debug)]
    struct Newtype(Option<u8>);

    heap("").enter(|mc| {
        assert_survives(mc, [None, Some(None), Some(Some(None)), Some(Some(Some(mc.alloc_str("a"))))]);
        assert_survives(mc, (Some(()), Some(Unit), Some(Newtype(None)), Some(Box::new(None::<u8>))));
        assert_survives(mc, (Some(GcCell::new(None::<u8>)), Some(mc.alloc(None::<u8>))));
    });
}

#[test]
fn every_container_keeps_its_elements_and_their_sharing() {
    heap("").enter(|mc| {
        let [a, b] = ["a", "b"].map(|text| mc.alloc_str(text));
        let mut wrapped = VecDeque::from([b]);
        wrapped.push_front(a);
        let all = (
            vec![a, b],
            wrapped,
            LinkedList::from([a, b]),
            (Box::new(a), Box::<[_]>::from([a, b])),
            ([a, b], [a; 0], [b; 40]),
            [SmallVec::<[_; 1]>::from_elem(a, 1), SmallVec::from_elem(b, 3)],
            ArrayVec::from([a, b]),
            [Either::Left(a), Either::Right((b, 1u8))],
            [Ok(a), Err(Some(b))],
        );
        for format in ALL {
            let copy = format.copy(mc, &all);
            assert_eq!(copy, all, "{format:?}");
            let (vec, deque, list, (boxed, slice), (array, ..), small, fixed, either, result) = copy;
            let others = [deque[0], *list.front().unwrap(), *boxed, slice[0], array[0], small[0][0], fixed[0]];
            let mut others = others.into_iter().chain([either[0].unwrap_left(), result[0].unwrap()]);
            assert!(others.all(|other| Gc::ptr_eq(other, vec[0])) && !Gc::ptr_eq(vec[0], a));
        }
    });
}

#[test]
fn an_array_vec_refuses_more_than_it_has_room_for() {
    heap("").enter(|mc| {
        for format in ALL {
            let failure = format.load::<ArrayVec<u8, 2>, _>(mc, &format.save(&vec![1u8; 3]).unwrap()).unwrap_err();
            failure.assert_is(tenure::persist::ErrorKind::Mismatch, Some(0), "3 elements, and room for 2");
        }
    });
}

#[test]
fn strings_and_slices_of_any_length_come_back() {
    heap("").enter(|mc| {
        let texts = ["", "\"\\\n\0é🦀", &"long".repeat(50_000)].map(|text| mc.alloc_str(text));
        assert_survives(mc, [mc.alloc_slice([]), mc.alloc_slice(texts)]);
        assert_survives(mc, (mc.alloc_slice(0..=u8::MAX), mc.alloc_slice([(); 5]), mc.alloc_slice([u64::MAX])));
    });
}

#[test]
fn thin_and_wide_pointers_to_one_object_stay_one_object() {
    heap("").enter(|mc| {
        let text = mc.alloc_str("text");
        let (slice, tailed) = (mc.alloc_slice([text; 3]), mc.alloc_with_tail(text, [1u16, 2]));
        let (wide, thin) = ((text, slice, tailed), (Gc::thin(text), Gc::thin(slice), Gc::thin(tailed)));
        for format in ALL {
            let (thin_first, wide_second) = format.copy(mc, &(thin, wide));
            for (wide, thin) in [format.copy(mc, &(wide, thin)), (wide_second, thin_first)] {
                assert!(Gc::ptr_eq(wide.0, Gc::wide(thin.0)) && Gc::ptr_eq(wide.1, Gc::wide(thin.1)));
                assert!(Gc::ptr_eq(wide.2, Gc::wide(thin.2)) && Gc::ptr_eq(wide.2.head, wide.1[2]));
                assert_eq!((&*wide.0, thin.0.len(), thin.1.len(), &wide.2.tail), ("text", 4, 3, &[1, 2][..]));
            }
        }
    });
}

#[test]
fn a_cycle_comes_back_through_the_head_and_the_tail_of_one_object() {
    #[derive(Trace, Persist, Default)]
    struct Slot<'gc>(GcCell<Option<Gc<'gc, WithTail<Slot<'gc>, Slot<'gc>>>>>);

    heap("").enter(|mc| {
        let whole = mc.alloc_with_tail(Slot::default(), [Slot::default(), Slot::default()]);
        [&whole.head, &whole.tail[1]].iter().for_each(|slot| slot.0.set(Some(whole)));
        for format in ALL {
            let copy = format.copy(mc, &whole);
            let is_itself = |slot: &Slot<'_>| slot.0.get().map(|target| std::ptr::addr_eq(&*target, &*copy));
            assert_eq!([&copy.head, &copy.tail[0], &copy.tail[1]].map(is_itself), [Some(true), None, Some(true)]);
        }
    });
}

#[test]
fn packed_values_keep_their_numbers_and_their_cycles() {
    #[derive(Clone, Copy, Trace, Pack, Persist, PartialEq, Debug)]
    enum Value<'gc> {
        Nil,
        Integer(i32),
        Float(f64),
        Text(Gc<'gc, Thin<str>>),
        Boxed(Gc<'gc, GcCell<Packed<Value<'gc>>>>),
    }

    heap("").enter(|mc| {
        let text = Value::Text(Gc::thin(mc.alloc_str("a")));
        assert_survives(mc, [Value::Nil, Value::Integer(-1), Value::Float(f64::INFINITY), text].map(Packed::new));
        let ring = mc.alloc(GcCell::new(Packed::new(Value::Nil)));
        ring.set(Packed::new(Value::Boxed(ring)));
        for format in ALL {
            let copy = format.copy(mc, &ring);
            assert!(matches!(copy.get().get(), Value::Boxed(next) if Gc::ptr_eq(next, copy)));
        }
    });
}

#[test]
fn a_gc_vec_of_elements_that_are_not_copy_is_saved_and_left_as_it_was() {
    heap("").enter(|mc| {
        let (list, shared) = (GcVec::new(), mc.alloc_str("shared"));
        list.extend(mc, (0..100).map(|number| (number.to_string(), vec![shared])));
        for format in ALL {
            let copy = format.copy(mc, &list);
            let items = Vec::from_iter(std::iter::from_fn(|| copy.pop()));
            assert!(items.iter().rev().map(|item| item.0.parse::<u8>().unwrap()).eq(0..100));
            assert!(items.iter().all(|item| Gc::ptr_eq(item.1[0], items[0].1[0])));
            assert_eq!((list.len(), &*items[0].1[0]), (100, "shared"));
        }
    });
}

#[test]
fn maps_take_keys_that_json_cannot_name() {
    heap("").enter(|mc| {
        let [a, b] = ["a", "b"].map(|text| mc.alloc_str(text));
        assert_survives(mc, HashMap::from([((1u8, String::from("x")), a), ((2, String::new()), b)]));
        assert_survives(mc, BTreeMap::from([(i64::MIN, a), (0, b), (i64::MAX, a)]));
        assert_survives(mc, BTreeMap::from([(String::from("1"), a), (String::new(), b)]));
        assert_survives(mc, hashbrown::HashMap::<_, _, RandomState>::from_iter([((1u8, true), a), ((1, false), b)]));
        assert_survives(mc, (HashMap::<u8, Gc<str>>::new(), BTreeMap::<String, u8>::new(), HashSet::from([1u8, 2])));
    });
}

#[test]
fn floats_come_back_exactly_even_if_they_are_not_finite() {
    heap("").enter(|mc| {
        let doubles = [f64::INFINITY, f64::NEG_INFINITY, -0.0, 0.1, 1.0, 1e300, 5e-324, f64::MAX, 16_777_217.0];
        let singles = [f32::INFINITY, f32::NEG_INFINITY, -0.0, 0.1, 1e-45, f32::MAX, 7.038_531e-26];
        for format in ALL {
            let copy = format.copy(mc, &(doubles, singles, Some(f64::NAN), f32::NAN));
            assert_eq!(copy.0.map(f64::to_bits), doubles.map(f64::to_bits), "{format:?}");
            assert_eq!(copy.1.map(f32::to_bits), singles.map(f32::to_bits), "{format:?}");
            assert!(copy.2.unwrap().is_nan() && copy.3.is_nan());
        }
    });
}

#[test]
fn objects_of_no_size_stay_distinct() {
    fn assert_distinct<'gc, T: ?Sized>(mc: &'gc Mutator, make: impl Fn() -> Gc<'gc, T>)
    where
        Gc<'gc, T>: Loadable<'gc>,
    {
        let objects = Vec::from_iter((0..50).map(|_| make())).repeat(2);
        for format in ALL {
            let copy = format.copy(mc, &objects);
            assert!((0..50).all(|index| Gc::ptr_eq(copy[index], copy[index + 50])));
            assert_eq!(HashSet::<_>::from_iter(copy.into_iter().map(ByIdentity)).len(), 50);
        }
    }

    heap("").enter(|mc| {
        assert_distinct(mc, || mc.alloc(()));
        assert_distinct(mc, || mc.alloc_str(""));
        assert_distinct(mc, || mc.alloc_slice([0u8; 0]));
    });
}

#[test]
fn a_leaf_is_written_by_its_own_serde_code() {
    heap("").enter(|mc| {
        let leaf = mc.alloc(Leaf((1u8, String::from("a"))));
        assert_eq!(Format::Json.save(&leaf).unwrap(), br#"{"version":1,"objects":[1,[1,"a"]]}"#);
        assert_survives(mc, leaf);
    });
}
