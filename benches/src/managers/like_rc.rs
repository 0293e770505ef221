//! Workloads for every manager whose pointer is used as `Rc` is: cloned, dereferenced, and a root wherever it is held.
//!
//! Each file has one generic body, and a macro, `objects!`, that declares the body's objects for one manager. They
//! cannot be generic types, as each collector has its own derive and its own bounds. A manager gives the macro its
//! pointer, its cell and its derives, and gets a module that has the file's name and holds a `Peer`.
//!
//! The macros spell `Trace` out, as dumpster's derive compiles only where its name and the fields are written together.
//!
//! A method that stands for one expression is `#[inline(always)]` where the optimizer would otherwise leave a call,
//! which a program written for that manager alone would not have.

pub mod churn;
pub mod gcbench;
pub mod graph;
pub mod lru;
pub mod records;
pub mod splay;
pub mod trees;
