//! Function pointers and closure objects, which no implementation covers if they borrow.

#![expect(clippy::type_complexity, reason = "the derive must see the types written out")]

use crate::moving::{Text, assert_survives};
use std::collections::{HashMap, VecDeque};
use tenure::{Gc, Heap, Leaf, Mutator, PointerMap, Shared, Trace};

fn length(text: &str) -> u8 {
    text.len() as u8
}

#[test]
fn any_signature_is_a_field_and_costs_no_bitmap() {
    #[derive(Trace)]
    #[repr(C)]
    struct Natives<'gc> {
        text: Text<'gc>,
        one: fn(&str) -> u8,
        many: fn(&str, &mut Vec<&str>, u8, &u8, Option<&u8>, &u8, &u8, &u8, &u8, &u8, &u8, &u8, &u8) -> u8,
        lends: fn(&str) -> &str,
        allocates: for<'a> fn(&'a Mutator, &[Text<'a>]) -> Text<'a>,
        foreign: Option<unsafe extern "system" fn(&u8)>,
    }

    assert_eq!(Natives::POINTERS.bitmap(), Some(1));
    assert_survives::<Natives>(
        |texts| Natives {
            text: texts.fresh(),
            one: length,
            many: |_, _, byte, _, _, _, _, _, _, _, _, _, _| byte,
            lends: str::trim,
            allocates: |_, arguments| arguments[0],
            foreign: None,
        },
        |mc, natives| {
            assert_eq!((natives.one)((natives.lends)(" abc ")), 3);
            vec![(natives.allocates)(mc, &[natives.text])]
        },
    );
}

#[test]
fn pointers_beside_functions_are_traced_in_every_container() {
    #[derive(Trace)]
    struct Mixed<'gc> {
        tuple: (u8, fn(&str) -> u8, Text<'gc>),
        option: Option<(Text<'gc>, fn(&str) -> u8)>,
        vec: Vec<(Text<'gc>, fn(&str) -> u8)>,
        queue: VecDeque<(Text<'gc>, Box<dyn Fn(&str) -> u8>)>,
        array: [(Text<'gc>, fn(&str) -> u8); 2],
        boxed: Box<[(Text<'gc>, Option<fn(&str) -> u8>)]>,
    }

    assert_survives::<Mixed>(
        |texts| Mixed {
            tuple: (1, length, texts.fresh()),
            option: Some((texts.fresh(), length)),
            vec: vec![(texts.fresh(), length), (texts.fresh(), length)],
            queue: VecDeque::from([(texts.fresh(), Box::new(length) as _)]),
            array: [(texts.fresh(), length), (texts.fresh(), length)],
            boxed: Box::new([(texts.fresh(), None)]),
        },
        |_, mixed| {
            let pairs = mixed.option.iter().chain(&mixed.vec).chain(&mixed.array);
            pairs.map(|pair| pair.0).chain([mixed.tuple.2, mixed.queue[0].0, mixed.boxed[0].0]).collect()
        },
    );
}

#[test]
fn a_tuple_with_a_function_has_a_bitmap() {
    #[derive(Trace)]
    struct Method<'gc>(u64, (u32, fn(&str) -> u8, Text<'gc>));

    assert_eq!(Method::POINTERS.bitmap().map(u64::count_ones), Some(1));
    assert_survives::<Method>(|texts| Method(0, (0, length, texts.fresh())), |_, method| vec![method.1.2]);
}

#[test]
fn a_long_chain_beside_functions_needs_no_deep_stack() {
    #[derive(Trace)]
    struct Chain<'gc>(Option<Box<(Chain<'gc>, fn(&str) -> u8)>>, Text<'gc>);

    Heap::new().enter(|mc| {
        let (text, links) = (mc.alloc(String::from("end")), 200_000);
        let chain = (0..links).fold(Chain(None, text), |rest, _| Chain(Some(Box::new((rest, length))), text));
        assert_eq!(chain.owned_bytes(), links * 3 * size_of::<usize>());
        let chain = mc.root(chain);
        mc.collect();
        let mut chain = chain.into_inner(mc);
        let text = chain.1;
        while let Some(rest) = chain.0 {
            chain = rest.0;
            assert!(Gc::ptr_eq(chain.1, text));
        }
    });
}

#[test]
fn the_buffers_around_functions_count() {
    #[derive(Trace)]
    struct Listed(Vec<fn(&str) -> u8>);
    #[derive(Trace)]
    struct Named([Option<(String, fn(&str) -> u8)>; 1]);
    #[derive(Trace)]
    struct Queued(VecDeque<(String, fn(&str) -> u8)>);
    #[derive(Trace)]
    struct Boxed(Box<dyn Fn(&str) -> u8>);
    #[derive(Trace)]
    struct Mapped(HashMap<u8, (String, fn())>);

    let (word, text, captured) = (size_of::<usize>(), || String::with_capacity(1000), [1u8; 100]);
    assert_eq!(Listed(Vec::with_capacity(10)).owned_bytes(), 10 * word);
    assert_eq!(Named([Some((text(), length))]).owned_bytes(), 1000);
    assert_eq!(Queued(VecDeque::from([(text(), length as _)])).owned_bytes(), 1000 + 4 * word);
    assert_eq!(Boxed(Box::new(move |text| captured[text.len()])).owned_bytes(), 100);
    assert!(Mapped(HashMap::from([(0, (text(), (|| ()) as _))])).owned_bytes() > 1000);
}

#[test]
fn aliases_and_other_containers() {
    type Native = fn(&str) -> u8;
    #[derive(Clone, Copy)]
    struct Foreign(u8);

    #[derive(Trace)]
    enum Table<'gc> {
        Aliased(Native, Option<Native>, [(Native, Foreign); 1], Vec<(Text<'gc>, Leaf<Native>)>, Vec<Leaf<Native>>),
        Mapped(HashMap<String, fn(&str) -> u8>, HashMap<u8, Box<dyn FnMut(&str) + Send>>),
    }

    assert_survives::<[Table; 2]>(
        |texts| {
            let named = vec![(texts.fresh(), Leaf(length as _))];
            let aliased = Table::Aliased(length, None, [(length, Foreign(7))], named, Vec::new());
            [aliased, Table::Mapped(HashMap::from([("length".into(), length as _)]), HashMap::new())]
        },
        |_, tables| {
            let [Table::Aliased(native, _, [(_, foreign)], named, _), Table::Mapped(natives, _)] = tables else {
                panic!("a variant changed")
            };
            assert_eq!((native("a"), natives["length"]("ab"), named[0].1("abc"), foreign.0), (1, 2, 3, 7));
            vec![named[0].0]
        },
    );
}

#[test]
fn a_signature_can_name_a_static_parameter() {
    #[derive(Trace)]
    struct Sorted<'gc, T: 'static>(Vec<T>, fn(&T, &T) -> bool, Box<dyn Fn(&T)>, Text<'gc>);

    assert_eq!(Sorted::<u8>::POINTERS, PointerMap::TRACED);
    assert_survives::<Sorted<u8>>(
        |texts| Sorted(vec![1], u8::lt, Box::new(|_| ()), texts.fresh()),
        |_, sorted| vec![sorted.3],
    );
}

#[test]
fn a_shared_heap_takes_functions_that_are_sync() {
    #[derive(Trace)]
    struct Hooks(fn(&str) -> u8, Box<dyn Fn(&str) -> u8 + Send + Sync>);

    Heap::<Shared>::default().enter(|mc| {
        let hooks = mc.root(mc.alloc(Hooks(length, Box::new(length))));
        mc.collect();
        assert_eq!(hooks.get(mc).0("a") + hooks.get(mc).1("ab"), 3);
    });
}
