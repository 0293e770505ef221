//! A load's pointers have the lifetime of its mutator, and no other.

use tenure::{Gc, Mutator, Persist, Trace, persist};

fn for_ever(mc: &Mutator) -> Gc<'static, str> {
    persist::load(mc, serde_json::Value::Null).unwrap()
}

#[derive(Trace, Persist)]
struct Hidden {
    text: Gc<'static, str>,
}

fn main() {}
