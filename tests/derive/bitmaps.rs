//! The pointer maps that the descriptors show.

#![expect(dead_code, reason = "only the types are looked at")]

use std::cmp::Reverse;
use std::marker::PhantomData;
use std::mem::offset_of;
use std::ops::Range;
use tenure::{Gc, GcCell, PointerMap, Trace, TypeInfo};

type Pointer<'gc> = Gc<'gc, u8>;

fn map<T: Trace>() -> PointerMap {
    TypeInfo::of::<T>().pointers()
}

fn bit(offset: usize) -> u64 {
    1 << (offset / size_of::<usize>())
}

#[test]
fn a_struct_marks_the_words_of_its_pointers() {
    #[derive(Trace)]
    #[repr(C)]
    struct Inner<'gc>(usize, Option<Pointer<'gc>>);

    #[derive(Trace)]
    #[repr(C)]
    struct Outer<'gc> {
        first: Pointer<'gc>,
        #[trace(skip)]
        skipped: usize,
        inner: Inner<'gc>,
        cell: GcCell<Option<Gc<'gc, Self>>>,
    }

    assert_eq!(map::<Inner>().bitmap(), Some(0b10));
    assert_eq!(map::<Outer>().bitmap(), Some(0b11001));
}

#[test]
fn the_bitmap_follows_the_compilers_field_order() {
    #[derive(Trace)]
    struct Shuffled<'gc>(u8, Pointer<'gc>, u128, u16, Pointer<'gc>);
    type Tuple<'gc> = (u8, Pointer<'gc>, u128, Pointer<'gc>);

    let expected = bit(offset_of!(Shuffled, 1)) | bit(offset_of!(Shuffled, 4));
    assert_eq!(map::<Shuffled>().bitmap(), Some(expected));
    let expected = bit(offset_of!(Tuple, 1)) | bit(offset_of!(Tuple, 3));
    assert_eq!(map::<Tuple>().bitmap(), Some(expected));
}

#[test]
fn each_instance_of_a_generic_has_its_own_map() {
    #[derive(Trace)]
    #[repr(C)]
    struct Padded<T, const N: usize>([usize; N], T);

    assert_eq!(map::<Padded<u8, 2>>(), PointerMap::NONE);
    assert_eq!(map::<Padded<Pointer, 2>>().bitmap(), Some(0b100));
    assert_eq!(map::<Padded<Pointer, 63>>().bitmap(), Some(1 << 63));
    assert_eq!(map::<Padded<Pointer, 64>>(), PointerMap::TRACED);
    assert_eq!(map::<Padded<[Pointer; 2], 63>>(), PointerMap::TRACED);
    assert_eq!(map::<Padded<Vec<Pointer>, 0>>(), PointerMap::TRACED);
}

#[test]
fn an_array_repeats_its_elements_bitmap() {
    #[derive(Trace)]
    #[repr(C)]
    struct Entry<'gc>(usize, Pointer<'gc>);

    assert_eq!(map::<[Entry; 3]>().bitmap(), Some(0b10_10_10));
    assert_eq!(map::<[Pointer; 64]>().bitmap(), Some(u64::MAX));
    assert_eq!(map::<[Pointer; 65]>(), PointerMap::TRACED);
    assert_eq!(map::<[Pointer; 0]>(), PointerMap::NONE);
    assert_eq!(<[Pointer; 1 << 24]>::POINTERS, PointerMap::TRACED);
    assert_eq!(<[u8; 1 << 24]>::POINTERS, PointerMap::NONE);
}

#[test]
fn only_an_option_of_a_bare_pointer_is_a_bitmap() {
    #[derive(Trace)]
    struct Wrapper<'gc>(Pointer<'gc>);

    assert_eq!(map::<Option<Pointer>>().bitmap(), Some(1));
    assert_eq!(map::<Option<u64>>(), PointerMap::NONE);
    assert_eq!(map::<Option<Option<Pointer>>>(), PointerMap::TRACED);
    assert_eq!(map::<Option<GcCell<Pointer>>>(), PointerMap::TRACED);
    assert_eq!(map::<Option<Wrapper>>(), PointerMap::TRACED);
    assert_eq!(map::<Option<(Pointer,)>>(), PointerMap::TRACED);
    assert_eq!(map::<Option<[Pointer; 1]>>(), PointerMap::TRACED);
}

#[test]
fn an_enum_is_traced_only_if_it_can_hold_a_pointer() {
    #[derive(Trace)]
    enum Either<L, R> {
        Left(L),
        Right(R),
    }

    assert_eq!(map::<Either<u8, String>>(), PointerMap::NONE);
    assert_eq!(map::<Either<u8, Pointer>>(), PointerMap::TRACED);
    assert_eq!(map::<Result<u8, String>>(), PointerMap::NONE);
    assert_eq!(map::<Result<u8, Pointer>>(), PointerMap::TRACED);
}

#[test]
fn a_buffer_without_pointers_does_not_cost_the_bitmap() {
    #[derive(Trace)]
    #[repr(C)]
    struct Function<'gc> {
        constant: Pointer<'gc>,
        code: Vec<u8>,
    }

    #[derive(Trace)]
    enum Json {
        List(Vec<Json>),
        Boxed(Box<Self>),
    }

    assert_eq!(map::<Function>().bitmap(), Some(1));
    assert_eq!(map::<Json>(), PointerMap::NONE);
}

#[test]
fn a_pointer_to_a_parameter_that_may_be_unsized_keeps_the_bitmap() {
    #[derive(Trace)]
    struct Link<'gc, T: ?Sized>(GcCell<Option<Gc<'gc, T>>>);

    assert_eq!(map::<Link<u8>>().bitmap(), Some(1));
}

#[test]
fn std_wrappers_keep_their_contents_bitmap() {
    assert_eq!(map::<Reverse<Pointer>>().bitmap(), Some(1));
    assert_eq!(map::<Range<Pointer>>().bitmap(), Some(0b11));
    assert_eq!(map::<PhantomData<Pointer>>(), PointerMap::NONE);
}

#[test]
#[expect(clippy::type_complexity, reason = "the derive must see the types written out")]
fn a_function_or_a_marker_costs_an_array_no_bitmap() {
    type Pair<'gc, T> = (Pointer<'gc>, T);
    #[derive(Trace)]
    struct Functions<'gc>([(Pointer<'gc>, fn(&str)); 2]);
    #[derive(Trace)]
    struct Markers<'gc, T: 'static>([(Pointer<'gc>, PhantomData<T>); 2]);
    #[derive(Trace)]
    struct Optional<'gc>(Option<(Pointer<'gc>, PhantomData<&'gc ()>)>);

    let first = bit(offset_of!(Pair<fn(&str)>, 0));
    assert_eq!(map::<Functions>().bitmap(), Some(first | first << 2));
    assert_eq!(map::<Markers<u8>>().bitmap(), Some(0b11));
    // The language does not promise that a tuple has a null niche.
    assert_eq!(map::<Optional>(), PointerMap::TRACED);
}
