use tenure::{Gc, Heap, persist};

fn main() {
    Heap::new().enter(|mc| {
        let text: Gc<str> = persist::load(mc, serde_json::Value::Null).unwrap();
        mc.collect();
        println!("{text}");
    });
}
