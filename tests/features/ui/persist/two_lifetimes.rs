//! A file could give both pointers one object, which would turn a `Gc<'gc, _>` into a `Gc<'static, _>`.

use tenure::{Gc, GcRefCell, Mutator, Persist, Trace, persist};

#[derive(Trace, Persist)]
struct Slot<T>(#[persist(skip)] GcRefCell<Option<T>>);

fn alias<'gc>(mc: &'gc Mutator) -> (Gc<'gc, Slot<Gc<'gc, u8>>>, Gc<'gc, Slot<Gc<'static, u8>>>) {
    persist::load(mc, serde_json::Value::Null).unwrap()
}

fn main() {}
