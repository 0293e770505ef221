//! The `lox` command: runs a file, or a prompt.

#![forbid(unsafe_code)]

mod failure;
mod limit;
mod profiler;
mod repl;
mod text;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use lox::Vm;
use tenure::{HeapBuilder, Mutator};

use failure::{Failure, tell};
use profiler::Profiler;

/// More than `Vm::new` allocates, which panics if it finds no room.
const STARTUP_BYTES: usize = 4 << 10;

/// Runs Lox programs on the Tenure garbage collector.
#[derive(Parser)]
#[command(version, after_help = "TENURE_OPTIONS tunes the collector, as in TENURE_OPTIONS=nursery=8M,log")]
struct Arguments {
    /// The program to run. Without one, statements are read from standard input and run as they come
    file: Option<PathBuf>,
    /// Limit the heap, as in 16M or 1.5GiB. A program that needs more ends with a run-time error
    #[arg(long, value_name = "SIZE", value_parser = limit::limited_heap)]
    max_heap: Option<HeapBuilder>,
    /// Print a summary of the collector's work on standard error at the end
    #[arg(long)]
    gc_stats: bool,
    #[command(flatten)]
    reports: profiler::Reports,
}

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(mistake) => return Failure::Usage(mistake).report(),
    };
    let heap = match arguments.max_heap.unwrap_or_default().build() {
        Ok(heap) => heap,
        Err(cause) => return Failure::HeapOptions(cause).report(),
    };
    heap.enter(|mc| {
        if let Err(cause) = mc.reserve(STARTUP_BYTES) {
            return Failure::Program(lox::Error::Runtime(cause.into())).report();
        }
        let output = &mut *standard_output();
        arguments.reports.start_sampling(mc);
        // It outlives the program, so that the profiler sees what the globals hold.
        let mut vm = Vm::new(mc);
        let mut profiler = Profiler::new(mc, &mut vm, &arguments.reports);
        let watch = &mut |mc: &mut Mutator| profiler.watch(mc);
        let outcome = match &arguments.file {
            Some(path) => run_file(mc, &mut vm, path, output, watch),
            None => repl::run(mc, &mut vm, output, watch),
        };
        let has_run = !matches!(outcome, Err(Failure::File(..)));
        let mut status = outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS);
        if has_run {
            for failure in profiler.finish(mc, arguments.file.as_deref()) {
                status = failure.report();
            }
        }
        if arguments.gc_stats {
            tell(mc.stats());
        }
        status
    })
}

fn run_file(
    mc: &mut Mutator,
    vm: &mut Vm,
    path: &Path,
    output: &mut dyn Write,
    watch: &mut dyn FnMut(&mut Mutator),
) -> Result<(), Failure> {
    let source = text::read_file(path).map_err(|cause| Failure::File(path.into(), cause))?;
    let outcome = vm.run_watched(mc, &source, output, watch);
    // What the program printed comes before any error message.
    let flushed = output.flush().map_err(lox::Error::Output);
    outcome.and(flushed).map_err(Failure::Program)
}

/// A person sees each line as it is printed. A file or pipe gets them in blocks, which is faster.
fn standard_output() -> Box<dyn Write> {
    let stdout = io::stdout().lock();
    if stdout.is_terminal() { Box::new(stdout) } else { Box::new(BufWriter::new(stdout)) }
}
