//! The command line: parses a request, calls one workflow, and renders its result.

mod arguments;
mod commands;
mod progress;
mod render;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let arguments = arguments::Arguments::parse();
    let progress = progress::Progress::default();
    let done = commands::run(arguments, &progress);
    drop(progress);
    done.unwrap_or_else(|error| match error.downcast::<clap::Error>() {
        Ok(usage) => usage.exit(),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    })
}
