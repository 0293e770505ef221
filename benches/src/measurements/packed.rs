//! What reading a packed value costs, against NaN-boxing by hand.

use super::repeat::{REPEATS, repeat};
use super::{Measurement, Profile};
use crate::callgrind;
use anyhow::Result;
use std::hint::black_box;
use tenure::{Gc, Heap, Mutator, Pack, Packed, Trace};

pub const MEASUREMENT: Measurement = Measurement {
    name: "packed",
    about: "Instructions to read a variant out of a `Packed` in memory, and out of a word that is NaN-boxed by hand",
    profile: Profile::NoLto,
    run,
};

#[derive(Clone, Copy, Trace, Pack)]
enum Value<'gc> {
    Nil,
    Bool(bool),
    Integer(i32),
    Number(f64),
    Text(Gc<'gc, String>),
    List(Gc<'gc, Vec<u8>>),
    Counter(Gc<'gc, u64>),
    Point(Gc<'gc, [f64; 2]>),
    Byte(Gc<'gc, u8>),
}

/// The usual layout: the top 16 bits are a tag, unless they are those of a float.
mod by_hand {
    const INTEGER: u64 = 0xfff1_0002;
    const COUNTER: u64 = 0xfff4;

    #[inline(never)]
    pub fn number(word: &u64) -> f64 {
        if *word < 0xfff1 << 48 { f64::from_bits(*word) } else { super::mismatch() }
    }

    #[inline(never)]
    pub fn integer(word: &u64) -> i32 {
        if *word >> 32 == INTEGER { *word as i32 } else { super::mismatch() }
    }

    #[inline(never)]
    pub fn pointer(word: &u64) -> usize {
        if *word >> 48 == COUNTER { (*word % (1 << 48)) as usize } else { super::mismatch() }
    }

    pub const WORDS: [u64; 3] = [1.5f64.to_bits(), INTEGER << 32 | 7, COUNTER << 48 | 0x1000];
}

#[cold]
#[inline(never)]
fn mismatch() -> ! {
    panic!("the value is of another variant")
}

#[inline(never)]
fn number(value: &Packed<Value<'_>>) -> f64 {
    if let Value::Number(number) = value.get() { number } else { mismatch() }
}

#[inline(never)]
fn integer(value: &Packed<Value<'_>>) -> i32 {
    if let Value::Integer(integer) = value.get() { integer } else { mismatch() }
}

#[inline(never)]
fn pointer(value: &Packed<Value<'_>>) -> usize {
    if let Value::Counter(counter) = value.get() { Gc::as_ptr(counter).addr() } else { mismatch() }
}

fn read<T, R>(value: T, reader: fn(&T) -> R) {
    let reader = black_box(reader);
    repeat(0usize, |word| {
        reader(&value);
        word
    });
}

type Case = (&'static str, fn(&Mutator));

const CASES: &[Case] = &[
    ("An `f64`", |_| read(Packed::new(Value::Number(1.5)), number)),
    ("", |_| read(by_hand::WORDS[0], by_hand::number)),
    ("An `i32`", |_| read(Packed::new(Value::Integer(7)), integer)),
    ("", |_| read(by_hand::WORDS[1], by_hand::integer)),
    ("A pointer", |mc| read(Packed::new(Value::Counter(mc.alloc(7))), pointer)),
    ("", |_| read(by_hand::WORDS[2], by_hand::pointer)),
];

fn run() -> Result<()> {
    let counts = callgrind::count_each(CASES, |(_, case)| Heap::new().enter(|mc| case(mc)))?;
    let each = |count: u64| count as f64 / f64::from(REPEATS);
    for (cases, counts) in CASES.chunks(2).zip(counts.chunks(2)) {
        let (packed, by_hand) = (each(counts[0]), each(counts[1]));
        println!("- {}: {packed:.0} with the loop and the call, and {by_hand:.0} by hand", cases[0].0);
    }
    Ok(())
}
