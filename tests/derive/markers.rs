//! `PhantomData` of types that are not `Trace`. The markers that are refused are in `ui/markers`.

#![expect(clippy::type_complexity, reason = "the derive must see the types written out")]

use crate::moving::{Text, assert_survives};
use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr::NonNull;
use tenure::{Gc, GcCell, Heap, Trace};

struct Untraceable;

#[test]
fn a_brand_can_have_any_variance() {
    #[derive(Trace, Default)]
    struct Markers<'gc> {
        covariant: PhantomData<&'gc ()>,
        invariant: PhantomData<Cell<&'gc ()>>,
        pointer: PhantomData<*mut &'gc ()>,
        both_ways: std::marker::PhantomData<fn(&'gc ()) -> &'gc mut ()>,
        nested: Option<(u8, PhantomData<(&'gc (), Untraceable)>)>,
        foreign: PhantomData<Untraceable>,
    }
    #[derive(Trace)]
    struct Marked<'gc>(Markers<'gc>, Text<'gc>);

    assert!(Markers::POINTERS.is_none());
    assert_survives::<Marked>(|texts| Marked(Markers::default(), texts.fresh()), |_, marked| vec![marked.1]);
}

#[test]
fn any_static_type_can_be_marked_in_an_object() {
    #[derive(Trace)]
    struct Id<U: ?Sized + 'static>(u32, PhantomData<U>);

    Heap::new().enter(|mc| {
        let (foreign, object) = (Id::<Untraceable>(1, PhantomData), Id::<dyn Send>(2, PhantomData));
        assert_eq!(mc.alloc(foreign).0 + mc.alloc(object).0, 3);
    });
}

#[test]
fn a_static_parameter_can_be_any_type_in_a_root() {
    #[derive(Trace)]
    struct Typed<'gc, U: ?Sized + 'static>(Text<'gc>, PhantomData<U>, PhantomData<(*const U, fn(&U), &'gc ())>);

    assert_survives::<Typed<[Untraceable]>>(
        |texts| Typed(texts.fresh(), PhantomData, PhantomData),
        |_, typed| vec![typed.0],
    );
}

#[test]
fn a_trait_can_make_a_parameter_static_behind_a_function_or_a_pointer() {
    #[derive(Trace)]
    struct Typed<'gc, T: Any, U: ?Sized + Any>(Text<'gc>, PhantomData<fn() -> T>, PhantomData<*const U>);

    assert_survives::<Typed<Untraceable, [Untraceable]>>(
        |texts| Typed(texts.fresh(), PhantomData, PhantomData),
        |_, typed| vec![typed.0],
    );
}

#[test]
fn a_static_parameter_is_passed_on_with_no_bound() {
    #[derive(Trace)]
    struct Id<U: 'static>(PhantomData<U>);
    #[derive(Trace)]
    #[trace(bound = "")]
    struct Outer<'gc, U: 'static>(Text<'gc>, Id<U>);

    assert_survives::<Outer<Untraceable>>(|texts| Outer(texts.fresh(), Id(PhantomData)), |_, outer| vec![outer.0]);
}

#[test]
fn a_marker_follows_a_parameter_that_is_rebound() {
    #[derive(Trace)]
    struct Held<T>(T, PhantomData<fn() -> T>, PhantomData<Cell<T>>);
    #[derive(Trace)]
    #[trace(bound = T: Trace)]
    struct Id<T: Sized>(PhantomData<fn() -> T>);
    #[derive(Trace)]
    struct Node<'gc>(Held<Text<'gc>>, Id<Node<'gc>>, PhantomData<fn(Node<'gc>) -> *const Self>);

    assert_survives::<Node>(
        |texts| Node(Held(texts.fresh(), PhantomData, PhantomData), Id(PhantomData), PhantomData),
        |_, node| vec![node.0.0],
    );
}

#[test]
fn a_marker_can_name_a_generic_type_with_the_lifetime() {
    #[derive(Trace)]
    struct Tree<'gc, T>(T, PhantomData<Vec<Tree<'gc, T>>>, PhantomData<Option<(Text<'gc>, Self)>>);

    assert_survives::<Tree<Text>>(|texts| Tree(texts.fresh(), PhantomData, PhantomData), |_, tree| vec![tree.0]);
}

#[test]
fn a_typed_index_needs_no_attribute() {
    #[derive(Trace)]
    struct Id<T>(usize, PhantomData<fn() -> T>);
    #[derive(Trace)]
    struct Arena<T>(Vec<T>, Vec<Id<T>>);
    #[derive(Trace)]
    struct Node<'gc>(Text<'gc>, Id<Node<'gc>>);

    assert_survives::<Arena<Node>>(
        |texts| Arena(vec![Node(texts.fresh(), Id(0, PhantomData))], vec![Id(0, PhantomData)]),
        |_, arena| vec![arena.0[arena.1[0].0].0],
    );
}

#[test]
fn a_brand_in_a_struct_of_its_own_goes_in_any_container() {
    #[derive(Trace, Clone, Copy)]
    struct Brand<'gc>(PhantomData<Cell<&'gc ()>>);
    #[derive(Trace)]
    struct Slot<'gc>(GcCell<(Text<'gc>, Brand<'gc>)>);

    assert_survives::<Slot>(
        |texts| Slot(GcCell::new((texts.fresh(), Brand(PhantomData)))),
        |_, slot| vec![slot.0.get().0],
    );
}

#[test]
fn a_raw_pointer_is_only_refused_beside_a_brand() {
    #[derive(Trace)]
    struct Device(NonNull<u8>, PhantomData<&'static ()>);
    #[derive(Trace)]
    struct Branded<'gc>(Device, Text<'gc>, PhantomData<&'gc ()>, PhantomData<*const u8>, fn(*const u8));
    #[derive(Trace)]
    struct Plain<'gc>(*const u8, Branded<'gc>, PhantomData<Gc<'gc, ()>>);

    assert_survives::<Plain>(
        |texts| {
            let device = Device(NonNull::dangling(), PhantomData);
            Plain(std::ptr::null(), Branded(device, texts.fresh(), PhantomData, PhantomData, drop), PhantomData)
        },
        |_, plain| vec![plain.1.1],
    );
}
