//! What the collector needs of the machine and the operating system. Nothing here knows of objects.

pub(crate) mod abort;
mod address;
pub(crate) mod clock;
pub(crate) mod copies;
pub(crate) mod fallible;
pub(crate) mod first_panic;
pub(crate) mod hash;
pub(crate) mod malloc;
pub(crate) mod on_demand;
pub(crate) mod outlined;
pub(crate) mod pages;
pub(crate) mod per_process;
pub(crate) mod process;
pub(crate) mod sanitizer;
pub(crate) mod short_text;
pub(crate) mod sort;
pub(crate) mod spin_lock;
pub(crate) mod stack_limit;
pub(crate) mod sync;
pub(crate) mod threads;

pub(crate) use address::{Address, LINE_BYTES, WORD};
