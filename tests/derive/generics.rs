//! The bounds that the derive infers, and those that `#[trace(bound = ..)]` gives.

use crate::moving::{Text, assert_survives};
use std::collections::HashMap;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::Deref;
use std::rc::Rc;
use tenure::{Gc, Heap, PointerFree, Trace};

#[derive(PartialEq, Eq, Hash)]
struct Untraceable;

#[test]
fn bounds_where_clauses_and_defaults() {
    #[derive(Trace)]
    struct Bounded<'gc, A: Copy + 'gc, const N: usize = 2, B = u8>
    where
        B: Debug + PartialEq<B>,
        Vec<A>: Clone,
        for<'a> &'a B: Debug,
        Self: Sized,
    {
        items: [A; N],
        other: Gc<'gc, B>,
    }

    assert_survives::<Bounded<Text, 2, String>>(
        |texts| Bounded { items: [texts.fresh(), texts.fresh()], other: texts.fresh() },
        |_, bounded| vec![bounded.items[0], bounded.items[1], bounded.other],
    );
}

#[test]
fn an_unsized_last_field() {
    #[derive(Trace)]
    struct Tailed<'gc, T: ?Sized> {
        head: Text<'gc>,
        tail: T,
    }
    #[derive(Trace)]
    struct Nested<'gc, T>(Tailed<'gc, T>)
    where
        T: ?Sized;

    assert_survives::<Box<Nested<[Text]>>>(
        |texts| Box::new(Nested(Tailed { head: texts.fresh(), tail: [texts.fresh(), texts.fresh()] })),
        |_, nested| [&[nested.0.head], &nested.0.tail].concat(),
    );
}

trait Language {
    type Value<'gc>;
    type List<T>;
    type Name;
}

impl Language for Untraceable {
    type Value<'gc> = Text<'gc>;
    type List<T> = Vec<T>;
    type Name = String;
}

#[test]
fn associated_types_of_a_marker_that_is_not_traced() {
    #[derive(Trace)]
    struct Frame<'gc, L: Language, T> {
        name: <L as Language>::Name,
        values: Vec<L::Value<'gc>>,
        list: L::List<T>,
    }

    assert_survives::<Frame<Untraceable, Text>>(
        |texts| Frame { name: "main".into(), values: vec![texts.fresh()], list: vec![texts.fresh()] },
        |_, frame| vec![frame.values[0], frame.list[0]],
    );
}

#[test]
fn associated_types_of_a_traced_parameter() {
    #[derive(Trace)]
    struct Peeked<I: Iterator>(Option<I::Item>, I);

    assert_survives::<Peeked<std::vec::IntoIter<Text>>>(
        |texts| Peeked(Some(texts.fresh()), vec![texts.fresh()].into_iter()),
        |_, peeked| vec![peeked.0.unwrap(), peeked.1.as_slice()[0]],
    );
}

#[test]
fn a_bound_that_names_the_lifetime() {
    trait Runtime<'gc> {
        type Value;
    }
    #[derive(Trace)]
    struct Texts;
    impl<'gc> Runtime<'gc> for Texts {
        type Value = Text<'gc>;
    }
    #[derive(Trace)]
    struct Slot<'gc, R: Runtime<'gc>>(R::Value);

    assert_survives::<Slot<Texts>>(|texts| Slot(texts.fresh()), |_, slot| vec![slot.0]);
}

#[test]
fn a_parameter_of_skipped_fields_needs_no_trace() {
    #[derive(Trace)]
    struct Tagged<'gc, Tag: 'static, F: Fn(&str) -> &str + 'static> {
        #[trace(skip)]
        tag: PhantomData<Tag>,
        #[trace(skip)]
        call: F,
        make: Option<fn() -> Tag>,
        text: Text<'gc>,
    }

    assert_survives::<Tagged<Untraceable, fn(&str) -> &str>>(
        |texts| Tagged { tag: PhantomData, call: str::trim, make: None, text: texts.fresh() },
        |_, tagged| vec![tagged.text],
    );
}

#[test]
fn phantom_data_follows_the_lifetime() {
    #[derive(Trace)]
    struct Typed<'gc, T>(Text<'gc>, PhantomData<T>, PhantomData<Gc<'gc, ()>>);

    assert_survives::<Typed<Text>>(|texts| Typed(texts.fresh(), PhantomData, PhantomData), |_, typed| vec![typed.0]);
}

#[test]
fn a_static_parameter_can_be_shared_and_held() {
    #[derive(Trace)]
    struct Both<'gc, T: 'static>(Rc<T>, T, Text<'gc>);

    assert_survives::<Both<u8>>(|texts| Both(Rc::new(1), 2, texts.fresh()), |_, both| vec![both.2]);
}

#[test]
fn given_bounds_replace_the_inferred_ones() {
    #[derive(Trace)]
    #[trace(bound = K: 'static, V: Trace)]
    struct Bare<K, V>(HashMap<K, V>);
    #[derive(Trace)]
    #[trace(bound = "K: 'static, V: tenure::Trace", crate = "::tenure")]
    struct Quoted<K, V>(Bare<K, V>);
    #[derive(Trace)]
    #[trace(bound = "")]
    struct Empty<'gc, T: ?Sized>(Gc<'gc, T>);

    assert_survives::<(Quoted<Untraceable, Text>, Empty<String>)>(
        |texts| (Quoted(Bare(HashMap::from([(Untraceable, texts.fresh())]))), Empty(texts.fresh())),
        |_, (quoted, empty)| vec![quoted.0.0[&Untraceable], empty.0],
    );
}

#[test]
fn given_bounds_reach_an_associated_type_in_another_type() {
    #[derive(Trace)]
    struct Inner<'gc, L: Language>(L::Value<'gc>);
    #[derive(Trace)]
    #[trace(bound = L::Value<'gc>: Trace)]
    struct Outer<'gc, L: Language + 'static>(Inner<'gc, L>);

    assert_survives::<Outer<Untraceable>>(|texts| Outer(Inner(texts.fresh())), |_, outer| vec![outer.0.0]);
}

#[test]
fn a_given_bound_rebinds_a_parameter_that_is_only_projected() {
    #[derive(Trace)]
    #[trace(bound = P: Trace, P::Target: Trace)]
    struct Pointee<P: Deref>(Box<P::Target>);

    assert_survives::<Pointee<Box<Text>>>(|texts| Pointee(Box::new(texts.fresh())), |_, pointee| vec![*pointee.0]);
}

#[test]
fn a_future_that_holds_a_root_is_send() {
    #[derive(Trace)]
    struct State<'gc, T>(Text<'gc>, T, &'static str, HashMap<&'static str, u8>);

    fn finish(future: impl Future<Output = u8> + Send) -> std::task::Poll<u8> {
        std::pin::pin!(future).poll(&mut std::task::Context::from_waker(std::task::Waker::noop()))
    }

    let heap = Heap::new();
    let root = heap.enter(|mc| mc.root(State(mc.alloc(String::new()), mc.alloc(1u8), "", HashMap::new())));
    let result = finish(async move {
        let held = root;
        async {}.await;
        drop(held);
        1
    });
    assert!(result.is_ready());
}

#[test]
fn pointer_free_is_the_only_bound_that_a_payload_needs() {
    trait Source<'gc, T>: tenure::DynTrace {}
    tenure::trace_dyn!(<T: PointerFree> dyn Source<'gc, T>);

    #[derive(Trace)]
    struct Payload<'gc, T: PointerFree>(T, Rc<T>, Option<Box<dyn Source<'gc, T> + 'gc>>);

    trait Key: PointerFree {}
    impl Key for u8 {}

    #[derive(Trace)]
    struct Keyed<'gc, K: Key + PointerFree>(K, Text<'gc>);

    assert_survives::<Keyed<u8>>(|texts| Keyed(1, texts.fresh()), |_, keyed| vec![keyed.1]);

    fn keep<T: PointerFree + Clone + Send + Sync>(value: T) -> [T; 3] {
        let stored = Heap::new().enter(|mc| {
            let payload = mc.root(mc.alloc(Payload(value.clone(), Rc::new(value.clone()), None)));
            mc.collect();
            payload.get(mc).0.clone()
        });
        Heap::<tenure::Shared>::default().enter(|mc| {
            let (handle, root): (tenure::Handle<T>, tenure::Root<T>) =
                (mc.handle(mc.alloc(value.clone())), mc.root(value));
            mc.collect();
            let erased = tenure::AnyGc::new(mc, handle.get(mc));
            [stored, T::clone(&erased.downcast::<T>().unwrap()), root.into_inner(mc)]
        })
    }

    assert_eq!(keep(vec![1u8]), [[1]; 3]);
}
