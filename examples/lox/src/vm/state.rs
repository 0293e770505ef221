//! What the machine keeps across a safepoint.

use tenure::{Gc, Mutator, OutOfMemory, Trace};

use super::sites::Sites;
use super::upvalues::OpenUpvalues;
use crate::error::{NoRoom, make_room_for};
use crate::object::{Closure, Function, Strings, Value, Word, new_closure};

/// The collector's only root. It is changed through `Root::get_mut`, so it needs no cells, and
/// writing to the stack or a global costs no barrier.
#[derive(Trace)]
pub struct State<'gc> {
    pub stack: Vec<Word<'gc>>,
    /// The active calls, outermost first.
    pub frames: Vec<Frame<'gc>>,
    /// `Absent` for a name that has been mentioned but not defined.
    pub globals: Vec<Word<'gc>>,
    pub open_upvalues: OpenUpvalues<'gc>,
    pub strings: Strings<'gc>,
    pub sites: Sites,
}

/// One active call.
#[derive(Trace, Clone, Copy)]
pub struct Frame<'gc> {
    pub closure: Gc<'gc, Closure<'gc>>,
    /// The index of the next instruction.
    pub ip: usize,
    /// The stack index of local slot zero.
    pub base: usize,
}

impl Frame<'_> {
    /// How long the stack must be for this call to run.
    pub fn stack_end(&self) -> usize {
        self.base + self.closure.head.frame_size
    }
}

impl<'gc> State<'gc> {
    pub fn new(mc: &'gc Mutator) -> Self {
        let (stack, frames, globals, open_upvalues) = Default::default();
        Self { stack, frames, globals, open_upvalues, strings: Strings::new(mc), sites: Sites::default() }
    }

    /// Sets up the call of a script.
    pub fn start(
        &mut self,
        mc: &'gc Mutator,
        script: Gc<'gc, Function<'gc>>,
        global_count: usize,
    ) -> Result<(), OutOfMemory> {
        self.globals.resize(global_count, Value::Absent.pack());
        let closure = new_closure(mc, script, [])?;
        self.frames.push(Frame { closure, ip: 0, base: self.stack.len() });
        self.stack.push(Value::Closure(closure).pack());
        Ok(())
    }

    /// Makes room for a stack of `slots`. Each call and each open upvalue has a slot of its own, so
    /// with as much room for those, no instruction grows a `Vec`, which could abort.
    pub fn reserve_stack(&mut self, slots: usize) -> Result<(), NoRoom> {
        make_room_for(&mut self.stack, slots)?;
        make_room_for(&mut self.frames, slots)?;
        self.open_upvalues.reserve(slots)
    }

    /// Abandons all calls. Closures that escaped to a global keep the variables they captured.
    pub fn unwind(&mut self) {
        self.open_upvalues.close_from(0, &self.stack);
        self.stack.clear();
        self.frames.clear();
    }
}
