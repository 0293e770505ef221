//! Heaps that many threads share.

#![deny(unsafe_code)]

mod coordination;
mod races;
mod stress;
mod waits;

use tenure::{Heap, Shared};

fn shared_heap(options: &str) -> Heap<Shared> {
    Heap::builder().shared().options("repeatable").options(options).build().unwrap()
}
