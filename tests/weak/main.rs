//! Weak structures, finalization, and objects shared with another memory manager.

#![forbid(unsafe_code)]

mod bridge;
mod far_pointers;
mod finalization;
mod full_heap;
mod handle_sets;
mod identity;
mod maps;
mod memory;
mod pointers;
mod set_hashes;
mod sets;
mod toggles;
