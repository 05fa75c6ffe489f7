//! The `phiscope` command. Results go to standard output and messages to standard error.

mod analyze;
mod diagnostics;
mod figure;
mod input;
mod run;
mod ssa;
mod transform;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

/// Shows how a compiler reasons about loops.
#[derive(Parser)]
#[command(name = "phiscope", version)]
enum Command {
    /// Print loops, recurrences and trip counts
    Analyze(analyze::Arguments),
    /// Print the module in SSA form
    Ssa(ssa::Arguments),
    /// Run a function, and print what it prints and returns
    Run(run::Arguments),
    /// Draw one view of a function as SVG
    Figure(figure::Arguments),
    /// Print a C file with one loop nest transformed, if that is proved legal
    Transform(transform::Arguments),
}

/// Why a command ends with status 1.
pub enum Failure {
    /// The source has faults, which have been shown.
    Faulty,
    Refused(String),
}

/// As much as the main thread usually has.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).use_current_thread();
    if let Err(error) = threads.build_global() {
        diagnostics::show_message(&format!("cannot start threads: {error}"));
        return ExitCode::FAILURE;
    }
    let outcome = match Command::parse() {
        Command::Analyze(arguments) => analyze::run(&arguments),
        Command::Ssa(arguments) => ssa::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Figure(arguments) => figure::run(&arguments),
        Command::Transform(arguments) => transform::run(&arguments),
    };
    match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Refused(reason)) => diagnostics::show_message(&reason),
        Err(Failure::Faulty) => {}
    }
    ExitCode::FAILURE
}

/// Writes a result. A reader that has seen enough, such as `head`, may close the pipe.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut output).and_then(|()| output.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Refused(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}
