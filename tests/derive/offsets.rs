//! The derive's bitmaps against `memoffset`.
//!
//! Where it can, `memoffset::offset_of!` forwards to the macro of `core` that the derive uses.
//! `span_of!` always subtracts the addresses of fields, so that is the oracle here.

use memoffset::span_of;
use std::marker::PhantomData;
use tenure::{Gc, GcCell, PointerMap, Thin, Trace};

type Pointer<'gc> = Gc<'gc, u8>;

const WORD: usize = size_of::<usize>();

/// The offset of each word of the named fields, which consist of pointers.
macro_rules! words {
    ($owner:path: $($field:ident),+) => {
        Vec::from_iter([$(span_of!($owner, $field)),+].into_iter().flat_map(|span| span.step_by(WORD)))
    };
}

/// The offsets of an inner struct's pointers, for each copy of it that fills a field.
fn within<Inner>(field: std::ops::Range<usize>, inner: &[usize]) -> Vec<usize> {
    field.step_by(size_of::<Inner>()).flat_map(|start| inner.iter().map(move |offset| start + offset)).collect()
}

#[track_caller]
fn assert_marks<T: Trace>(offsets: &[usize]) {
    let name = std::any::type_name::<T>();
    assert!(offsets.iter().all(|offset| offset % WORD == 0), "{name}: {offsets:?}");
    let bits = offsets.iter().map(|offset| 1u64.checked_shl((offset / WORD) as u32)).sum::<Option<u64>>();
    assert_eq!(T::POINTERS.bitmap(), bits, "{name}: {offsets:?}");
}

#[derive(Trace)]
#[repr(align(64))]
struct Aligned(u8);

/// Checks one struct, with `P` as its pointers and `X` between them, under each `repr`.
macro_rules! under_each_repr {
    ($(#[$repr:meta])+) => {
        fn under_each_repr<P: Trace, X: Trace>() {$({
            #[derive(Trace)]
            #[$repr]
            struct Mixed<P, X> {
                byte: u8,
                first: P,
                filler: X,
                short: u16,
                second: P,
                more: X,
                third: P,
            }
            assert_marks::<Mixed<P, X>>(&words!(Mixed<P, X>: first, second, third));
        })+}
    };
}
under_each_repr!(#[repr(Rust)] #[repr(C)] #[repr(align(32))] #[repr(C, align(128))]);

#[test]
fn every_kind_of_pointer_among_every_kind_of_filler() {
    fn among_fillers<P: Trace>() {
        under_each_repr::<P, ()>();
        under_each_repr::<P, bool>();
        under_each_repr::<P, [u8; 3]>();
        under_each_repr::<P, u32>();
        under_each_repr::<P, f64>();
        under_each_repr::<P, u128>();
        under_each_repr::<P, String>();
        under_each_repr::<P, Option<char>>();
        under_each_repr::<P, Aligned>();
        under_each_repr::<P, PhantomData<P>>();
        // Around the last word that a bitmap has.
        under_each_repr::<P, [usize; 28]>();
        under_each_repr::<P, [usize; 29]>();
        under_each_repr::<P, [usize; 30]>();
        under_each_repr::<P, [usize; 31]>();
    }

    among_fillers::<Pointer>();
    among_fillers::<Option<Pointer>>();
    among_fillers::<GcCell<Option<Pointer>>>();
    among_fillers::<Gc<Thin<str>>>();
    among_fillers::<[Pointer; 3]>();
    among_fillers::<(Pointer, Option<Pointer>)>();
}

#[test]
fn structs_and_arrays_of_them_within_a_struct() {
    #[derive(Trace)]
    struct Inner<'gc> {
        tag: u8,
        key: Pointer<'gc>,
        hash: u64,
        value: Option<Pointer<'gc>>,
    }
    #[derive(Trace)]
    struct Outer<'gc, const N: usize> {
        flag: bool,
        one: Inner<'gc>,
        count: u32,
        many: [Inner<'gc>; N],
        next: Option<Gc<'gc, Self>>,
    }

    fn check<const N: usize>() {
        let inner = words!(Inner: key, value);
        let one = within::<Inner>(span_of!(Outer<N>, one), &inner);
        let many = within::<Inner>(span_of!(Outer<N>, many), &inner);
        assert_marks::<Outer<N>>(&[one, many, words!(Outer<N>: next)].concat());
    }

    check::<0>();
    check::<1>();
    check::<5>();
    check::<14>();
    check::<15>();
    check::<40>();
}

#[test]
fn fields_that_are_skipped_static_absent_or_made_by_a_macro() {
    macro_rules! pointer {
        ($gc:lifetime) => { Pointer<$gc> };
    }
    #[derive(Trace)]
    struct Sparse<'gc> {
        #[trace(skip)]
        skipped: *const u8,
        made: pointer!('gc),
        buffer: Vec<u8>,
        #[cfg(not(test))]
        absent: Pointer<'gc>,
        text: &'static str,
        r#ref: Pointer<'gc>,
    }

    assert_marks::<Sparse>(&words!(Sparse: made, r#ref));
}

#[test]
fn a_wide_pointer_is_left_to_trace() {
    #[derive(Trace)]
    struct Named<'gc> {
        thin: Pointer<'gc>,
        wide: Gc<'gc, str>,
    }

    assert_eq!(span_of!(Named, wide).len(), 2 * WORD);
    assert_eq!(Named::POINTERS, PointerMap::TRACED);
}
