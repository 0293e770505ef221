//! `Deserialize` would let the caller choose a pointer's lifetime.

use tenure::{Gc, GcCell};

fn main() {
    let _: GcCell<Option<Gc<'static, u8>>> = serde_json::from_str("1").unwrap();
}
