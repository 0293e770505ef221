//! Compiled code, and the objects that pair it with variables or a receiver.

use std::fmt;

use tenure::{Gc, GcCell, Mutator, OutOfMemory, Thin, Trace, WithTail};

use super::{Instance, LoxString, Word};
use crate::bytecode::{Capture, Op};

/// What the compiler makes of a function. Code is collected like any other object.
#[derive(Trace)]
pub struct Function<'gc> {
    /// `None` for the top level of a script.
    pub name: Option<Gc<'gc, LoxString>>,
    pub arity: u8,
    /// The most stack slots that one call uses at a time.
    pub frame_size: usize,
    pub code: Gc<'gc, Thin<[Op]>>,
    /// The source line of each instruction.
    pub lines: Gc<'gc, Thin<[u32]>>,
    pub constants: Gc<'gc, Thin<[Word<'gc>]>>,
    /// The functions and methods declared directly inside this one.
    pub nested: Gc<'gc, Thin<[Gc<'gc, Function<'gc>>]>>,
    pub captures: Gc<'gc, Thin<[Capture]>>,
}

impl fmt::Display for Function<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            Some(name) => write!(f, "<fn {name}>"),
            None => f.write_str("<script>"),
        }
    }
}

/// A function at the `head`, and in the `tail` an upvalue for each of its captures. It is one object,
/// made only of pointers, and `Thin` keeps the pointer to it to one word.
pub type Closure<'gc> = Thin<WithTail<Gc<'gc, Function<'gc>>, Gc<'gc, Upvalue<'gc>>>>;

pub fn new_closure<'gc>(
    mc: &'gc Mutator,
    function: Gc<'gc, Function<'gc>>,
    upvalues: impl IntoIterator<Item = Gc<'gc, Upvalue<'gc>>>,
) -> Result<Gc<'gc, Closure<'gc>>, OutOfMemory> {
    mc.try_alloc_with_tail(function, upvalues).map(Gc::thin)
}

/// A captured variable, shared by all the closures that captured it.
pub type Upvalue<'gc> = GcCell<UpvalueState<'gc>>;

#[derive(Trace, Clone, Copy)]
pub enum UpvalueState<'gc> {
    /// The variable is still in scope, at this index of the stack.
    Open(usize),
    Closed(Word<'gc>),
}

/// A method that was read from an instance rather than called on it.
#[derive(Trace)]
pub struct BoundMethod<'gc> {
    pub receiver: Gc<'gc, Instance<'gc>>,
    pub method: Gc<'gc, Closure<'gc>>,
}
