//! Saves a draft in one run, and in another opens it and undoes its edits.

#![forbid(unsafe_code)]

use anyhow::{Context, Result};
use clap::Parser;
use document::{Document, draft};
use std::{path::PathBuf, process::ExitCode};

/// A document tree that is saved with its undo history.
#[derive(Parser)]
enum Command {
    /// Edits a new document, and saves it as JSON.
    Save { file: PathBuf },
    /// Opens a document, and undoes its edits one by one.
    Open { file: PathBuf },
}

fn main() -> ExitCode {
    let Err(error) = run(Command::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Save { file } => {
            let document = draft();
            document.save(&file).with_context(|| format!("cannot save {}", file.display()))?;
            println!("{}", document.outline());
        }
        Command::Open { file } => {
            let mut document = Document::open(&file).with_context(|| format!("cannot open {}", file.display()))?;
            println!("{}", document.outline());
            while document.undo() {
                println!("undo: {}", document.outline());
            }
        }
    }
    Ok(())
}
