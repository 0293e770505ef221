//! Tests of the `lox` command, run as a user would run it.

mod classes;
mod closures;
mod command_line;
mod compile_errors;
mod expressions;
mod harness;
mod heap_limit;
mod huge_source;
mod limits;
mod memory;
mod nesting;
mod profiling;
mod repl;
mod retry;
mod runtime_errors;
mod samples;
mod statements;
#[cfg(target_os = "linux")]
mod system_limit;
