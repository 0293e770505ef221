//! What goes in comes out.

use crate::{Value, Word};
use tenure::{Gc, Pack, Packed, Trace};
use tenure_tests::{heap, through_every_collection};

fn assert_is_float(word: Word, bits: u64) {
    let Value::Float(float) = word.get() else { panic!("{bits:#x} is no longer a float") };
    assert!(if f64::from_bits(bits).is_nan() { float.is_nan() } else { float.to_bits() == bits }, "{bits:#x}");
}

#[test]
fn a_float_with_any_tag_comes_back() {
    let mut rng = fastrand::Rng::with_seed(1);
    for tag in 0..1 << 19 {
        for rest in [0, 1, (1 << 45) - 1, rng.u64(..1 << 45)] {
            let bits = tag << 45 | rest;
            assert_is_float(Value::Float(f64::from_bits(bits)).into(), bits);
        }
    }
}

#[test]
fn a_nan_that_looks_like_a_pointer_is_none() {
    heap("verify").enter(|mc| {
        let bait = mc.alloc(7u64);
        let (address, dead) = (Gc::as_ptr(bait).addr() as u64, mc.weak_handle(bait));
        let nans = (0..128).flat_map(|tag| [address, address >> 3, 1].map(|rest| 0xfff << 52 | tag << 45 | rest));
        let words = mc.root(
            mc.alloc_slice(Vec::from_iter(nans.clone().map(|bits| Packed::new(Value::Float(f64::from_bits(bits)))))),
        );
        through_every_collection(mc, |mc| {
            words.get(mc).iter().zip(nans.clone()).for_each(|(&word, bits)| assert_is_float(word, bits));
        });
        assert!(dead.upgrade(mc).is_none());
    });
}

#[test]
fn each_small_type_keeps_its_extremes() {
    #[derive(Clone, Copy, Debug, PartialEq, Trace, Pack)]
    enum Small {
        First,
        Bool(bool),
        Char(char),
        U8(u8),
        U16(u16),
        U32(u32),
        I8(i8),
        I16(i16),
        I32(i32),
        Last,
    }
    use Small::*;

    let mut values = vec![First, Last, Bool(false), Bool(true), Char('\0'), Char(char::MAX), U8(0), U16(0), U32(0)];
    values.extend([U8(u8::MAX), U16(u16::MAX), U32(u32::MAX), I8(-1), I16(-1), I32(-1)]);
    values.extend([I8(i8::MIN), I8(i8::MAX), I16(i16::MIN), I16(i16::MAX), I32(i32::MIN), I32(i32::MAX)]);
    for &value in &values {
        assert_eq!(Packed::new(value).get(), value);
        assert_eq!(values.iter().filter(|&&other| Packed::new(other).is_same(value.into())).count(), 1);
    }
    assert!(Packed::<Small>::POINTERS.is_none());
}

#[test]
fn the_widest_enum_keeps_every_variant() {
    macro_rules! widest {
        ($($pointer:ident)*; $($small:ident)*) => {
            #[derive(Clone, Copy, Debug, PartialEq, Trace, Pack)]
            enum Widest<'gc> {
                Nil,
                Float(f64),
                $($pointer(Gc<'gc, u64>),)*
                $($small(u32),)*
            }

            fn all(pointer: Gc<u64>) -> Vec<Widest> {
                vec![Widest::Nil, Widest::Float(f64::NEG_INFINITY), $(Widest::$pointer(pointer),)* $(Widest::$small(0),)*]
            }
        };
    }
    widest! {
        P0 P1 P2 P3 P4 P5 P6 P7 P8 P9 P10 P11 P12 P13 P14 P15 P16 P17 P18 P19 P20 P21 P22 P23 P24 P25 P26 P27 P28 P29
        P30 P31 P32 P33 P34 P35 P36 P37 P38 P39 P40 P41 P42 P43 P44 P45 P46 P47 P48 P49 P50 P51 P52 P53 P54 P55 P56
        P57 P58 P59 P60 P61 P62 P63;
        S0 S1 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 S12 S13 S14 S15 S16 S17 S18 S19 S20 S21 S22 S23 S24 S25 S26 S27 S28 S29
        S30 S31 S32 S33 S34 S35 S36 S37 S38 S39 S40 S41 S42 S43 S44 S45 S46 S47 S48 S49 S50 S51 S52 S53 S54 S55 S56
        S57 S58 S59 S60 S61
    }

    heap("verify").enter(|mc| {
        let words = mc.root(Vec::from_iter(all(mc.alloc(7)).into_iter().map(Packed::new)));
        through_every_collection(mc, |mc| {
            assert_eq!(Vec::from_iter(words.get_ref(mc).iter().map(|word| word.get())), all(mc.alloc(7)));
        });
    });
}
