//! What cannot be saved is one error, at its field.

use tenure::{AnyGc, DynTrace, Gc, GcCell, GcFn, Handle, Persist, Trace, trace_dyn};

trait Shape<'gc>: DynTrace {}
trace_dyn!(Shape);

#[derive(Trace)]
struct OnlyTrace;

#[derive(Trace, Persist)]
struct Drawing<'gc> {
    shape: Gc<'gc, dyn Shape<'gc> + 'gc>,
    boxed: Box<dyn Shape<'gc> + 'gc>,
    on_click: Vec<GcFn<'gc, (), ()>>,
    on_close: Box<dyn Fn()>,
    userdata: AnyGc<'gc>,
    handle: Handle<u8>,
    target: Gc<'gc, OnlyTrace>,
    unreadable: GcCell<Vec<Gc<'gc, str>>>,
}

fn main() {}
