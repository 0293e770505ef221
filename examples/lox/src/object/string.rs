//! Immutable strings, interned so that equal ones are the same object.

use tenure::{Gc, Mutator, OutOfMemory, Thin, Trace, WeakSet};

use crate::error::NoRoom;

/// The buffer is not counted toward the heap's limit, so it does not stay larger than this.
const KEPT_BUFFER: usize = 64 << 10;

/// A `Gc<str>` is two words wide. This keeps the length in the object, so a value has room for it.
pub type LoxString = Thin<str>;

/// The only maker of strings.
#[derive(Trace)]
pub struct Strings<'gc> {
    /// Weak, so a string that the program has dropped is collected and leaves the set.
    interned: WeakSet<'gc, LoxString>,
    /// Where two strings are joined to be looked up. It is empty between uses.
    buffer: String,
}

impl<'gc> Strings<'gc> {
    pub fn new(mc: &'gc Mutator) -> Self {
        Self { interned: WeakSet::new(mc), buffer: String::new() }
    }

    pub fn intern(&self, mc: &'gc Mutator, text: &str) -> Result<Gc<'gc, LoxString>, OutOfMemory> {
        self.interned.try_get_or_insert_with(mc, text, || mc.try_alloc_str(text).map(Gc::thin))
    }

    pub fn concat(&mut self, mc: &'gc Mutator, left: &str, right: &str) -> Result<Gc<'gc, LoxString>, NoRoom> {
        let len = left.len() + right.len();
        self.buffer.try_reserve(len).map_err(|_| NoRoom::Refused(len))?;
        self.buffer.push_str(left);
        self.buffer.push_str(right);
        let string = self.intern(mc, &self.buffer);
        self.buffer.clear();
        self.buffer.shrink_to(KEPT_BUFFER);
        Ok(string?)
    }
}
