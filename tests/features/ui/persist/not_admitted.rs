//! A heap's mode must admit each object that a load could make, however far from the root.

use std::collections::HashMap;
use tenure::{Gc, GcCell, GcMutex, GcVec, Heap, Persist, Trace, persist};

#[derive(Trace, Persist)]
struct Top<'gc> {
    peer: GcMutex<Option<Gc<'gc, Top<'gc>>>>,
    parts: GcMutex<HashMap<u8, Gc<'gc, GcCell<u8>>>>,
}

#[derive(Trace, Persist, Default)]
struct Skipping {
    #[persist(skip)]
    count: std::rc::Rc<u8>,
}

fn main() {
    Heap::new_shared().enter(|mc| {
        let _: Gc<Top> = persist::load(mc, serde_json::Value::Null).unwrap();
    });
    Heap::new_sendable().enter(|mc| {
        let _: GcVec<Skipping> = persist::load(mc, serde_json::Value::Null).unwrap();
    });
}
