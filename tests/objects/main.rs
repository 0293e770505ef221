//! Write-once cells, locks, atomic and erased pointers, and native closures.

#![forbid(unsafe_code)]

mod any;
mod atomic;
mod borrowing;
mod closures;
mod interpreter;
mod once;
mod rw_lock;
mod thin_dyn;
mod threads;

use tenure::Gc;
use tenure_tests::{Node, assert_barrier};

type Target<'gc> = Gc<'gc, Node<'gc>>;
