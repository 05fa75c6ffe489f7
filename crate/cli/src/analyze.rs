//! `phiscope analyze`

use clap::Args;
use phiscope_ir::Function;
use phiscope_view::{Subject, report};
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
    /// Leave LLVM's stack slots in memory
    #[arg(long)]
    no_promote: bool,
}

impl Arguments {
    fn report(&self, function: Function) -> String {
        let subject = Subject::new(function, !self.no_promote);
        if self.json {
            serde_json::to_string(&report::json(&subject)).expect("a report has only text as keys")
        } else {
            report::text(&subject)
        }
    }
}

/// A faulty source is still analysed as far as it could be read, and then ends with status 1.
pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let source = arguments.input.read()?;
    let parsed = source.parse();
    let soundness = diagnostics::show(&source, &parsed.diagnostics);
    let mut functions = parsed.module.functions;
    if let Some(name) = &arguments.function {
        source.choose(&mut functions, name)?;
    }
    let reports: Vec<String> = functions.into_par_iter().map(|f| arguments.report(f)).collect();
    print(|output| {
        if arguments.json {
            writeln!(output, "{{\"functions\": [\n{}\n]}}", reports.join(",\n"))
        } else {
            write!(output, "{}", reports.join("\n"))
        }
    })?;
    soundness
}
