//! `PhantomData` of types that are not `Trace`.

use crate::moving::{Text, assert_survives};
use std::cell::Cell;
use std::marker::PhantomData;
use tenure::{Heap, Trace};

struct Untraceable;

#[test]
fn a_marker_can_have_the_lifetime_with_any_variance() {
    #[derive(Trace, Default)]
    struct Markers<'gc> {
        covariant: PhantomData<&'gc ()>,
        invariant: PhantomData<Cell<&'gc ()>>,
        both_ways: std::marker::PhantomData<fn(&'gc ()) -> &'gc mut Untraceable>,
        nested: Option<(u8, PhantomData<&'gc [Untraceable]>)>,
        foreign: PhantomData<Untraceable>,
    }
    #[derive(Trace)]
    struct Marked<'gc>(Markers<'gc>, Text<'gc>);

    assert!(Markers::POINTERS.is_none());
    assert_survives::<Marked>(|texts| Marked(Markers::default(), texts.fresh()), |_, marked| vec![marked.1]);
}

#[test]
fn any_type_can_be_marked_in_an_object() {
    #[derive(Trace)]
    struct Id<U: ?Sized>(u32, PhantomData<U>);

    Heap::new().enter(|mc| {
        let (foreign, object) = (Id::<Untraceable>(1, PhantomData), Id::<dyn Send>(2, PhantomData));
        assert_eq!(mc.alloc(foreign).0 + mc.alloc(object).0, 3);
    });
}

#[test]
fn a_static_parameter_can_be_any_type_in_a_root() {
    #[derive(Trace)]
    struct Typed<'gc, U: ?Sized + 'static>(Text<'gc>, PhantomData<U>);

    assert_survives::<Typed<[Untraceable]>>(|texts| Typed(texts.fresh(), PhantomData), |_, typed| vec![typed.0]);
}

#[test]
fn a_parameter_behind_a_function_or_a_pointer_can_be_any_type_in_a_root() {
    #[derive(Trace)]
    struct Typed<'gc, T, U: ?Sized>(Text<'gc>, PhantomData<fn() -> T>, PhantomData<*const U>);

    assert_survives::<Typed<Untraceable, [Untraceable]>>(
        |texts| Typed(texts.fresh(), PhantomData, PhantomData),
        |_, typed| vec![typed.0],
    );
}

#[test]
fn a_marker_can_borrow_a_parameter() {
    #[derive(Trace)]
    struct Lent<'gc, T, U>(T, PhantomData<&'gc T>, PhantomData<&'gc mut [U]>);

    assert_survives::<Lent<Text, Untraceable>>(
        |texts| Lent(texts.fresh(), PhantomData, PhantomData),
        |_, lent| vec![lent.0],
    );
}

#[test]
fn a_marker_follows_a_parameter_that_is_rebound() {
    #[derive(Trace)]
    struct Held<T>(T, PhantomData<fn() -> T>, PhantomData<Cell<T>>);
    #[derive(Trace)]
    #[trace(bound = T: Trace)]
    struct Id<T>(PhantomData<fn() -> T>);
    #[derive(Trace)]
    struct Node<'gc>(Held<Text<'gc>>, Id<Node<'gc>>);

    assert_survives::<Node>(
        |texts| Node(Held(texts.fresh(), PhantomData, PhantomData), Id(PhantomData)),
        |_, node| vec![node.0.0],
    );
}
