//! The prompt: runs statements as they are typed, in one interpreter.

use std::io::{self, IsTerminal, Write};

use lox::{Error, Vm};
use tenure::Mutator;

use crate::failure::{Failure, tell};
use crate::text;

// An unfinished statement is compiled again for each line, in a time that grows with its square.
const MAX_UNFINISHED_LINES: usize = 1000;
const MAX_UNFINISHED_BYTES: usize = 256 << 10;

/// Runs until the input ends. An error in a statement is reported and ends nothing.
pub fn run(
    mc: &mut Mutator,
    vm: &mut Vm,
    output: &mut dyn Write,
    watch: &mut dyn FnMut(&mut Mutator),
) -> Result<(), Failure> {
    let mut source = String::new();
    // What is wrong with `source`, should no more of it come.
    let mut unfinished = None;
    while let Some(line) = read_line(if unfinished.is_some() { ". " } else { "> " }).map_err(Failure::Input)? {
        source.push_str(&line);
        // What the compiler makes is not the work of the last line that ran.
        mc.set_site(None);
        let outcome = vm.run_watched(mc, source.trim_end(), output, watch);
        let flushed = output.flush().map_err(Error::Output);
        match flushed.and(outcome) {
            Ok(()) => {}
            Err(Error::Compile(errors)) if errors.is_unfinished_input() => {
                check_length(&source).map_err(Failure::Input)?;
                unfinished = Some(errors);
                continue;
            }
            Err(error @ Error::Output(_)) => return Err(Failure::Program(error)),
            Err(error) => tell(error),
        }
        source.clear();
        unfinished = None;
    }
    if let Some(errors) = unfinished {
        tell(errors);
    }
    Ok(())
}

/// Going on would run the rest of the statement in pieces, so this ends the session.
fn check_length(unfinished: &str) -> io::Result<()> {
    if unfinished.len() > MAX_UNFINISHED_BYTES || unfinished.lines().count() >= MAX_UNFINISHED_LINES {
        return Err(io::Error::other("a statement is too long for the prompt; run it from a file"));
    }
    Ok(())
}

/// Returns `None` at the end of the input.
fn read_line(prompt: &str) -> io::Result<Option<String>> {
    let input = io::stdin().lock();
    let interactive = input.is_terminal();
    if interactive {
        write!(io::stderr(), "{prompt}")?;
    }
    let line = text::read_line(input)?;
    if interactive && line.is_none() {
        // The shell's prompt belongs on a line of its own.
        tell("");
    }
    Ok(line)
}
