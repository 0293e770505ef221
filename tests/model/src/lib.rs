//! Runs a random [`Program`] on a heap and on a plain graph at once, and panics where they differ.
//!
//! | Module | Holds |
//! |---|---|
//! | `program`, `settings` | What a program can do, and the heaps that it can do it in. |
//! | `graph` | The model: numbered nodes, and what a collection may and must do to them. |
//! | `objects` | The real objects, in every shape. |
//! | `refusal` | Which requests for memory fail during a pause. |
//! | `driver` | Takes each step on both, and compares them. |
//!
//! The property tests in `tests/` and the fuzz target `heap` both call [`run`].

#![forbid(unsafe_code)]

mod driver;
mod graph;
mod ledger;
mod mode;
mod objects;
mod program;
mod refusal;
mod settings;
mod tally;

pub use driver::run;
pub use program::{Ending, Program, Step};
pub use refusal::grants_memory;
pub use settings::Settings;
pub use tally::{Event, Tally};
