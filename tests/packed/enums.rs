//! The enums that derive `Pack`, and the maps of what holds them.

use crate::{Slot, Word};
use tenure::{
    AnyGc, Borrowing, DynTrace, Gc, GcCell, GcFn, Lend, Pack, Packed, PointerFree, PointerMap, Thin, Trace, Weak,
    alloc_thin, trace_dyn,
};
use tenure_tests::{heap, through_every_collection};

#[test]
fn a_struct_of_packed_words_has_a_bitmap() {
    #[derive(Trace)]
    #[repr(C)]
    struct Mixed<'gc>(Word<'gc>, u64, [Slot<'gc>; 2], Gc<'gc, u8>);

    let bit = |index: usize| 1 << (index * 8 / size_of::<usize>());
    assert_eq!(size_of::<Word>(), 8);
    assert_eq!(Mixed::POINTERS.packed_bitmap(), Some(bit(0) | bit(2) | bit(3)));
    assert_eq!(Mixed::POINTERS.bitmap(), Some(bit(4)));
    assert_eq!(Option::<Word>::POINTERS, PointerMap::TRACED);
    assert_eq!(<[Word; 65]>::POINTERS, PointerMap::TRACED);
}

#[test]
fn a_variant_can_point_to_cells_of_the_packed_enum() {
    #[derive(Clone, Copy, Trace, Pack)]
    enum List<'gc> {
        Number(f64),
        Pair(Gc<'gc, [GcCell<Packed<List<'gc>>>; 2]>),
    }

    heap("verify").enter(|mc| {
        let pair = mc.alloc([1.5; 2].map(|number| GcCell::new(Packed::new(List::Number(number)))));
        pair[1].set(List::Pair(pair).into());
        let list = mc.root(pair[1].get());
        through_every_collection(mc, |mc| {
            let List::Pair(pair) = list.get(mc).get() else { panic!("it is no pair") };
            assert!(matches!(pair[0].get().get(), List::Number(1.5)) && pair[1].get().is_same(list.get(mc)));
        });
    });
}

#[test]
fn generics_aliases_and_named_fields() {
    type Pointer<'gc, T> = Gc<'gc, T>;

    #[derive(Clone, Copy, Trace, Pack)]
    enum Named<'gc, T> {
        Boxed { target: Pointer<'gc, T> },
    }

    #[derive(Clone, Copy, Trace, Pack)]
    enum Chain<'gc, T: PointerFree + Copy> {
        End(Gc<'gc, T>),
        Link(Gc<'gc, GcCell<Packed<Self>>>),
    }

    heap("verify").enter(|mc| {
        let named = mc.root(Packed::new(Named::Boxed { target: mc.alloc(mc.alloc(7u8)) }));
        let chain = mc.root(Packed::new(Chain::Link(mc.alloc(GcCell::new(Chain::End(mc.alloc(8u8)).into())))));
        through_every_collection(mc, |mc| {
            let (Named::Boxed { target }, Chain::Link(link)) = (named.get(mc).get(), chain.get(mc).get()) else {
                panic!("it is no link")
            };
            assert!(**target == 7 && matches!(link.get().get(), Chain::End(end) if *end == 8));
        });
    });
}

#[no_implicit_prelude]
mod renamed {
    use ::tenure as collector;

    mod tenure {}

    #[derive(::core::clone::Clone, ::core::marker::Copy, collector::Trace, collector::Pack)]
    #[trace(crate = collector)]
    pub enum Value<'gc> {
        Nil,
        Boxed(collector::Gc<'gc, u8>),
    }
}

#[test]
fn the_crate_can_be_renamed() {
    assert!(matches!(Packed::new(renamed::Value::Nil).get(), renamed::Value::Nil));
}

#[test]
fn the_other_one_word_pointers_fit() {
    trait Number: DynTrace {
        fn number(&self) -> u8;
    }
    trace_dyn!(dyn Number);

    impl Number for u8 {
        fn number(&self) -> u8 {
            *self
        }
    }

    struct Bytes;

    impl<'a> Lend<'_, 'a> for Bytes {
        type Argument = &'a [u8];
    }

    type Native<'gc> = GcFn<'gc, Borrowing<Bytes>, u8>;

    #[derive(Clone, Copy, Trace, Pack)]
    enum Value<'gc> {
        Any(AnyGc<'gc>),
        Object(Gc<'gc, Thin<dyn Number + 'gc>>),
        Native(Native<'gc>),
        Weak(Weak<'gc, u8>),
    }

    heap("verify").enter(|mc| {
        let seven = mc.alloc(7u8);
        let values = [
            Value::Any(AnyGc::new(mc, seven)),
            Value::Object(alloc_thin!(mc, 7u8 => dyn Number)),
            Value::Native(Native::new_borrowing(mc, mc.alloc(6u8), |_, six, bytes| **six + bytes[0])),
            Value::Weak(Weak::new(mc, seven)),
            Value::Weak(Weak::new(mc, mc.alloc(9))),
        ];
        let words = mc.root(mc.alloc(values.map(Packed::new)));
        mc.collect();
        through_every_collection(mc, |mc| {
            let numbers = words.get(mc).map(|word| match word.get() {
                Value::Any(any) => *any.downcast::<u8>().unwrap(),
                Value::Object(object) => Gc::wide(object).number(),
                Value::Native(native) => native.call_borrowing(mc, &[1]),
                Value::Weak(weak) => weak.upgrade(mc).map_or(0, |target| *target),
            });
            assert_eq!(numbers, [7, 7, 7, 7, 0]);
        });
    });
}
