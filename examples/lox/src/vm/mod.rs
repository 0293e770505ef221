//! The virtual machine: where the interpreter meets the collector.
//!
//! Everything that a program can reach hangs from one rooted [`State`]. Running alternates
//! between two phases:
//!
//! 1. An [`Interpreter`] borrows the state and a `&Mutator`, and executes instructions. Nothing
//!    moves, so it keeps plain pointers and slices in registers.
//! 2. When an instruction has allocated and the heap wants a safepoint, the interpreter writes
//!    its registers back and returns. That ends the borrow, and [`Vm::run`] lets the heap collect.
//!
//! Code that kept a pointer from one round to the next would not compile.
//!
//! An instruction that finds no room returns the same way, and runs once more after a full collection.

mod call;
mod class;
mod dispatch;
mod fault;
mod interpreter;
mod operator;
mod sites;
mod stack;
mod state;
mod upvalues;

use std::hint::black_box;
use std::io::Write;

use tenure::{Mutator, Root};

use crate::bytecode::Names;
use crate::compiler::{Failure, compile};
use crate::error::{Error, NoRoom, RuntimeError};
use crate::object::{Native, Value};
use fault::backtrace;
use interpreter::{Interpreter, Stop};
use state::State;

/// The part of the heap's limit that a running program cannot use. When its globals have filled the
/// rest, this leaves room to compile the statement that lets go of them.
const COMPILER_RESERVE: usize = 128 << 10;

/// Enough to put an error and its backtrace into words.
const REPORT_RESERVE: usize = 16 << 10;

/// A Lox interpreter, tied to the heap in which it was made.
pub struct Vm {
    state: Root<State<'static>>,
    names: Names,
}

impl Vm {
    /// Makes an interpreter whose only globals are the native functions.
    ///
    /// # Panics
    ///
    /// If the heap is already full.
    pub fn new(mc: &Mutator) -> Self {
        let mut names = Names::new();
        let mut state = State::new(mc);
        for (name, native) in Native::STANDARD {
            let global = names.global(name);
            state.globals.resize(names.global_count(), Value::Absent.pack());
            state.globals[global.index()] = Value::Native(mc.alloc(native)).pack();
        }
        Self { state: mc.root(state), names }
    }

    /// Compiles and runs `source`, which prints to `output`.
    ///
    /// The globals that it defines stay for later calls, even if it then fails. Running out of
    /// memory is an [`Error::Runtime`] like any other.
    ///
    /// # Panics
    ///
    /// If `mc` belongs to another heap than the one given to [`Vm::new`].
    pub fn run(&mut self, mc: &mut Mutator, source: &str, output: &mut dyn Write) -> Result<(), Error> {
        self.run_watched(mc, source, output, &mut |_| {})
    }

    /// Like [`Vm::run`], and calls `watch` at each safepoint, where it can collect or profile the heap.
    pub fn run_watched(
        &mut self,
        mc: &mut Mutator,
        source: &str,
        output: &mut dyn Write,
        watch: &mut dyn FnMut(&mut Mutator),
    ) -> Result<(), Error> {
        // Compiling allocates, so even scripts that allocate nothing else leave garbage.
        mc.safepoint();
        self.load(mc, source)?;
        // Only counted, never allocated. With it taken, `reserve` collects if the heap is full, which
        // keeps the program from going on in the block that the compiler began.
        let _held_back = mc.report_external(COMPILER_RESERVE);
        let _ = mc.reserve(0);
        let result = self.execute(mc, output, watch);
        self.state.get_mut(mc).unwind();
        result
    }

    /// Compiles `source` for its errors, and runs none of it. It panics as [`Vm::run`] does.
    pub fn check(&mut self, mc: &mut Mutator, source: &str) -> Result<(), Error> {
        mc.safepoint();
        self.load(mc, source)?;
        self.state.get_mut(mc).unwind();
        Ok(())
    }

    /// Compiles `source` and sets up its call.
    fn load(&mut self, mc: &mut Mutator, source: &str) -> Result<(), Error> {
        let mut outcome = self.try_load(mc, source);
        if let Err(Failure::OutOfMemory(_)) = outcome {
            Self::make_room(mc);
            outcome = self.try_load(mc, source);
        }
        outcome.map_err(|failure| match failure {
            Failure::Invalid(errors) => Error::Compile(errors),
            Failure::OutOfMemory(cause) => Error::Runtime(RuntimeError {
                message: NoRoom::from(cause).message(),
                backtrace: vec!["while compiling the script".into()],
            }),
        })
    }

    fn try_load(&mut self, mc: &Mutator, source: &str) -> Result<(), Failure> {
        let state = self.state.get_mut(mc);
        let script = compile(mc, &mut self.names, &state.strings, source)?;
        state.start(mc, script, self.names.global_count()).map_err(Failure::OutOfMemory)
    }

    fn execute(
        &mut self,
        mc: &mut Mutator,
        output: &mut dyn Write,
        watch: &mut dyn FnMut(&mut Mutator),
    ) -> Result<(), Error> {
        // The program may take the last of the process's memory, so this is given up before an error is reported.
        let mut spare = Vec::<u8>::new();
        let _ = spare.try_reserve_exact(REPORT_RESERVE);
        let stop = self.run_until_stopped(mc, output, watch);
        drop(black_box(spare));
        match stop {
            Stop::Finished => Ok(()),
            Stop::NoRoom(cause) | Stop::NoStack(cause) => Err(self.runtime_error(mc, cause.message())),
            Stop::Fault(fault) => Err(self.runtime_error(mc, fault.message(&self.names))),
            Stop::Output(cause) => Err(Error::Output(cause)),
            Stop::Safepoint => unreachable!("the program goes on after a safepoint"),
        }
    }

    fn run_until_stopped(
        &mut self,
        mc: &mut Mutator,
        output: &mut dyn Write,
        watch: &mut dyn FnMut(&mut Mutator),
    ) -> Stop {
        loop {
            let mut stop = Interpreter::resume(mc, self.state.get_mut(mc), output);
            if let Stop::NoStack(_) = stop {
                Self::make_room(mc);
                stop = Interpreter::resume(mc, self.state.get_mut(mc), output);
            }
            if let Stop::NoRoom(_) = stop {
                Self::make_room(mc);
                stop = Interpreter::retry(mc, self.state.get_mut(mc), output);
            }
            let Stop::Safepoint = stop else { return stop };
            mc.safepoint();
            watch(mc);
        }
    }

    /// Allocation cannot collect, so it may have failed only because of garbage.
    fn make_room(mc: &mut Mutator) {
        mc.compact();
    }

    fn runtime_error(&self, mc: &Mutator, message: String) -> Error {
        Error::Runtime(RuntimeError { message, backtrace: backtrace(&self.state.get_ref(mc).frames) })
    }
}
