//! One driver for the three heap modes.
//!
//! Generic code would have to name `Admits` for every shape, and a trait object's methods cannot be
//! generic at all. So the mode is a value, and a macro repeats an expression for each.

use std::{panic, thread};
use tenure::{Heap, Local, Mode, Mutator, Sendable, Shared};

#[derive(Clone, Copy)]
pub enum AnyMutator<'gc> {
    Local(&'gc Mutator<Local>),
    Sendable(&'gc Mutator<Sendable>),
    Shared(&'gc Mutator<Shared>),
}

/// Evaluates an expression in which `mc` is the real mutator.
macro_rules! any_mode {
    ($mc:ident => $body:expr) => {
        $crate::mode::unless_shared!($mc => $body, else $body)
    };
}

/// As [`any_mode`], for what a shared heap does not admit.
macro_rules! unless_shared {
    ($mc:ident => $body:expr) => {
        $crate::mode::unless_shared!($mc => $body, else unreachable!("{:?} admits no such type", $mc))
    };
    ($mc:ident => $body:expr, else $shared:expr) => {
        match $mc {
            $crate::mode::AnyMutator::Local($mc) => $body,
            $crate::mode::AnyMutator::Sendable($mc) => $body,
            $crate::mode::AnyMutator::Shared($mc) => $shared,
        }
    };
}

pub(crate) use {any_mode, unless_shared};

pub trait HeapMode: Mode + Sized {
    fn any(mc: &Mutator<Self>) -> AnyMutator<'_>;

    /// Enters the heap on a new thread, if the mode allows that.
    fn enter_elsewhere(heap: &mut Heap<Self>, body: impl FnOnce(&Heap<Self>, &mut Mutator<Self>) + Send);
}

impl HeapMode for Local {
    fn any(mc: &Mutator<Self>) -> AnyMutator<'_> {
        AnyMutator::Local(mc)
    }

    fn enter_elsewhere(heap: &mut Heap<Self>, body: impl FnOnce(&Heap<Self>, &mut Mutator<Self>) + Send) {
        heap.enter(|mc| body(heap, mc));
    }
}

impl HeapMode for Sendable {
    fn any(mc: &Mutator<Self>) -> AnyMutator<'_> {
        AnyMutator::Sendable(mc)
    }

    fn enter_elsewhere(heap: &mut Heap<Self>, body: impl FnOnce(&Heap<Self>, &mut Mutator<Self>) + Send) {
        on_new_thread(move || heap.enter(|mc| body(heap, mc)));
    }
}

impl HeapMode for Shared {
    fn any(mc: &Mutator<Self>) -> AnyMutator<'_> {
        AnyMutator::Shared(mc)
    }

    /// This thread keeps its context meanwhile, so the new one has other root slots and another log.
    fn enter_elsewhere(heap: &mut Heap<Self>, body: impl FnOnce(&Heap<Self>, &mut Mutator<Self>) + Send) {
        heap.enter(|mc| mc.outside(|| on_new_thread(|| heap.enter(|mc| body(heap, mc)))));
    }
}

fn on_new_thread(body: impl FnOnce() + Send) {
    thread::scope(|scope| scope.spawn(body).join()).unwrap_or_else(|payload| panic::resume_unwind(payload));
}
