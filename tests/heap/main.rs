//! The collector's behaviour: what survives, what dies, and how much work that takes.

mod barrier;
mod block_order;
mod copy_order;
mod destructors;
mod far_pointers;
#[cfg(all(unix, not(target_family = "wasm")))]
mod fork;
mod generations;
mod layouts;
#[cfg(not(target_family = "wasm"))]
mod parallel;
mod prefetching;
mod random_graphs;
mod verify;
#[cfg(target_os = "linux")]
mod workers;
