//! `phiscope analyze`

use clap::Args;
use phiscope_ir::{Diagnostic, Function, Language, Module};
use phiscope_parse::{LlvmFunctions, Parsed};
use phiscope_view::{check, report};
use rayon::prelude::*;

use crate::input::Input;
use crate::{Failure, diagnostics, print};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Analyse only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// List nests and dependences even for a source of more than 200 kB
    #[arg(long)]
    dependences: bool,
    /// Leave LLVM's stack slots in memory
    #[arg(long)]
    no_promote: bool,
    /// Take these tests of the inputs to hold, such as "n > 0 && n % 2 == 0"
    #[arg(long, value_name = "TESTS")]
    assume: Option<String>,
}

/// A faulty source is still analysed as far as it could be read, and then ends with status 1.
pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let source = arguments.input.read()?;
    let has_nests = arguments.dependences
        || report::has_nests_by_default(&source.text, arguments.function.as_deref());
    let options = report::Options {
        promote: !arguments.no_promote,
        assume: arguments.assume.as_deref(),
        has_nests,
    };
    let write = if arguments.json { report::json } else { report::text };
    let report = |function| options.subject(function).map(write);
    let (reports, soundness) = if source.language == Language::Llvm && arguments.function.is_none()
    {
        let (reports, faults) = stream(&source.text, report);
        (reports, diagnostics::show(&source, &faults))
    } else {
        let Parsed { module: Module { mut functions, .. }, diagnostics: faults } = source.parse();
        let soundness = diagnostics::show(&source, &faults);
        if let Some(name) = &arguments.function {
            report::keep_function(&mut functions, name, &source.name).map_err(Failure::Refused)?;
        }
        (functions.into_par_iter().map(report).collect(), soundness)
    };
    let reports = reports.into_iter().collect::<Result<Vec<_>, _>>().map_err(Failure::Refused)?;
    let [open, between, close] = match arguments.json {
        true => ["{\"functions\": [\n", ",\n", "\n]}\n"],
        false if reports.is_empty() => ["No function is defined.\n", "", ""],
        false if has_nests => ["", "\n", ""],
        false => [
            "",
            "\n",
            "\nThe source is large, so nests are left out. Add --dependences or --function for them.\n",
        ],
    };
    print(|output| {
        output.write_all(open.as_bytes())?;
        for (index, report) in reports.iter().enumerate() {
            write!(output, "{}{report}", if index == 0 { "" } else { between })?;
        }
        output.write_all(close.as_bytes())
    })?;
    soundness
}

/// The threads take turns to read a function, and each reports on the one that it has read. So
/// reading overlaps with analysis, and only a few functions are in memory at a time.
fn stream<T: Send>(text: &str, report: impl Fn(Function) -> T + Sync) -> (Vec<T>, Vec<Diagnostic>) {
    let mut functions = LlvmFunctions::new(text);
    let results = functions.by_ref().par_bridge().map(|mut function| {
        let (span, faults) = (function.span, check(&mut function));
        (span, faults, report(function))
    });
    let mut results: Vec<_> = results.collect();
    results.sort_unstable_by_key(|&(span, ..)| span);

    let mut faults = functions.diagnostics();
    faults.extend(results.iter_mut().flat_map(|(_, faults, _)| std::mem::take(faults)));
    faults.sort_by_key(|fault| fault.span.start);
    (results.into_iter().map(|(.., report)| report).collect(), faults)
}
