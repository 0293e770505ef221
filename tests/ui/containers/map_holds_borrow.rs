// A GcMap of borrows can be named and allocated, and never filled.
#![forbid(unsafe_code)]
use tenure::*;
fn key<'gc>(mc: &'gc Mutator, map: Gc<'gc, GcMap<'gc, &'gc u8, ()>>) {
    map.insert(mc, Gc::as_ref(mc.alloc(1)), ());
}
fn value<'gc>(mc: &'gc Mutator, map: Gc<'gc, GcMap<'gc, (), &'gc u8>>) {
    map.insert(mc, (), Gc::as_ref(mc.alloc(1)));
}
fn main() {}
