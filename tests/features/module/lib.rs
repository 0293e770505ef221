//! A native module that profiles its host's heap.
//!
//! It is not a feature of `native-module`, as cargo gives every build of a `cdylib` the same file name.

use tenure::{Mutator, profile::Graph};

#[unsafe(no_mangle)]
pub static PROFILE: fn(&mut Mutator) = |mc| drop(Graph::capture(mc));
