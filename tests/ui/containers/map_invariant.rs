// GcMap is invariant in its lifetime, its keys and its values.
#![forbid(unsafe_code)]
use tenure::*;
fn lifetime<'gc: 'a, 'a>(map: &'a GcMap<'gc, u8, u8>) -> &'a GcMap<'a, u8, u8> {
    map
}
fn keys<'gc, 'a>(map: &'gc GcMap<'gc, &'static u8, u8>) -> &'gc GcMap<'gc, &'a u8, u8> {
    map
}
fn values<'gc, 'a>(map: &'gc GcMap<'gc, u8, &'static u8>) -> &'gc GcMap<'gc, u8, &'a u8> {
    map
}
fn main() {}
