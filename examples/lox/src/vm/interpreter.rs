//! The machine's registers, and how they are loaded from the rooted state and written back.

use std::io::{self, Write};

use tenure::{Gc, Mutator, OutOfMemory};

use super::fault::Fault;
use super::sites::Sites;
use super::stack::Stack;
use super::state::{Frame, State};
use super::upvalues::OpenUpvalues;
use crate::bytecode::Op;
use crate::error::NoRoom;
use crate::object::{Strings, Value, Word};

/// The slots that a shallow program runs in without stopping for more.
const MIN_STACK: usize = 256;
/// The limit behind "Stack overflow.": 2 MiB, or about 50,000 calls of a small function.
const MAX_STACK: usize = 1 << 18;

/// Why the interpreter returned.
pub enum Stop {
    Finished,
    /// It can be resumed. The heap wants to collect, or the newest call needs a longer stack.
    Safepoint,
    /// The last instruction could not allocate. It can be [retried](Interpreter::retry), because an
    /// instruction allocates before it pushes or does anything else that must not happen twice.
    NoRoom(NoRoom),
    /// The system refused a longer stack, so nothing ran. It can be resumed.
    NoStack(NoRoom),
    Fault(Fault),
    Output(io::Error),
}

impl From<Fault> for Stop {
    #[inline(always)]
    fn from(fault: Fault) -> Self {
        std::hint::cold_path();
        Self::Fault(fault)
    }
}

impl From<NoRoom> for Stop {
    #[inline(always)]
    fn from(cause: NoRoom) -> Self {
        std::hint::cold_path();
        Self::NoRoom(cause)
    }
}

impl From<OutOfMemory> for Stop {
    #[inline(always)]
    fn from(cause: OutOfMemory) -> Self {
        Self::NoRoom(cause.into())
    }
}

/// The outcome of an instruction: `Ok` to go on to the next.
pub type Step<T = ()> = Result<T, Stop>;

/// The machine between two safepoints.
///
/// Its fields can live in registers only as long as no pointer to it leaves the dispatch loop.
/// That is why all of its methods are `#[inline(always)]`, and slow paths are functions of the
/// objects instead.
pub struct Interpreter<'vm, 'gc> {
    pub(super) mc: &'gc Mutator,
    /// The running call, and its code.
    pub(super) frame: Frame<'gc>,
    pub(super) code: &'gc [Op],
    pub(super) stack: Stack<'vm, 'gc>,
    pub(super) callers: &'vm mut Vec<Frame<'gc>>,
    pub(super) globals: &'vm mut [Word<'gc>],
    pub(super) open_upvalues: &'vm mut OpenUpvalues<'gc>,
    pub(super) strings: &'vm mut Strings<'gc>,
    pub(super) sites: &'vm mut Sites,
    pub(super) output: &'vm mut dyn Write,
}

impl<'gc> Interpreter<'_, 'gc> {
    /// Runs the newest call in `state` from where it stopped.
    pub fn resume(mc: &'gc Mutator, state: &mut State<'gc>, output: &mut dyn Write) -> Stop {
        Self::run::<false>(mc, state, output)
    }

    /// Runs the instruction that found no room again, and no other: if this finds no room either,
    /// the program has made no progress since the collection.
    pub fn retry(mc: &'gc Mutator, state: &mut State<'gc>, output: &mut dyn Write) -> Stop {
        state.frames.last_mut().expect("a script was started").ip -= 1;
        Self::run::<true>(mc, state, output)
    }

    #[inline(never)]
    fn run<const ONCE: bool>(mc: &'gc Mutator, state: &mut State<'gc>, output: &mut dyn Write) -> Stop {
        let needed = state.frames.iter().map(Frame::stack_end).fold(MIN_STACK, usize::max);
        if needed > MAX_STACK {
            state.frames.pop();
            return Fault::StackOverflow.into();
        }
        let (top, slots) = (state.stack.len(), needed.next_power_of_two());
        if let Err(cause) = state.reserve_stack(slots) {
            return Stop::NoStack(cause);
        }
        let frame = state.frames.pop().expect("a script was started");
        state.stack.resize(slots, Value::Nil.pack());

        let mut interpreter = Interpreter {
            mc,
            frame,
            code: Gc::as_ref(Gc::wide(frame.closure.head.code)),
            stack: Stack { slots: &mut state.stack, top },
            callers: &mut state.frames,
            globals: &mut state.globals,
            open_upvalues: &mut state.open_upvalues,
            strings: &mut state.strings,
            sites: &mut state.sites,
            output,
        };
        let Err(stop) = interpreter.dispatch::<ONCE>();

        let (frame, mut top) = (interpreter.frame, interpreter.stack.top);
        if let Stop::NoRoom(_) = stop {
            top += frame.closure.head.code[frame.ip - 1].pops_before_allocating();
        }
        state.frames.push(frame);
        // The collector must not see the stale values above the top, or it would keep them alive.
        state.stack.truncate(top);
        stop
    }

    /// Ends every instruction that allocates, so that code which makes no garbage never polls.
    ///
    /// It comes after the instruction's work. The program then advances even if the heap always
    /// wants a safepoint, as it does under stress.
    #[inline(always)]
    pub(super) fn poll(&self) -> Step {
        if self.mc.wants_safepoint() {
            std::hint::cold_path();
            return Err(Stop::Safepoint);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn switch_to(&mut self, frame: Frame<'gc>) {
        self.frame = frame;
        self.code = Gc::as_ref(Gc::wide(frame.closure.head.code));
    }
}
