//! `phiscope ssa`

use clap::{Args, ValueEnum};
use phiscope_analysis::Dominators;
use phiscope_ir::Language;
use phiscope_transform::{Flavor, bril, into_ssa, llvm, notation, promote_slots};
use phiscope_view::{Source, report, too_many_phis};
use rayon::prelude::*;

use crate::input::Input;
use crate::{Failure, print};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Which phis to keep
    #[arg(long, default_value = "pruned")]
    flavor: FlavorName,
    /// Add pi nodes, and print textbook notation whatever the language
    #[arg(long)]
    pi: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum FlavorName {
    /// Every phi at an iterated dominance frontier
    Minimal,
    /// Those of variables that live from one block into another
    SemiPruned,
    /// Those whose variable is live there
    Pruned,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let source = arguments.input.read()?;
    let mut parsed = source.parse_for_rewriting()?;

    let flavor = match arguments.flavor {
        FlavorName::Minimal => Flavor::Minimal,
        FlavorName::SemiPruned => Flavor::SemiPruned,
        FlavorName::Pruned => Flavor::Pruned,
    };
    // Reading has held the pruned form to its limit.
    let mut unchecked = parsed.module.functions.iter().filter(|_| flavor != Flavor::Pruned);
    if let Some(refusal) = unchecked.find_map(|f| too_many_phis(f, flavor)) {
        return Err(Failure::Refused(refusal));
    }
    parsed.module.functions.par_iter_mut().for_each(|function| {
        let dominators = Dominators::new(function);
        promote_slots(function, &dominators);
        into_ssa(function, &dominators, flavor);
    });
    let text = match source.language {
        _ if arguments.pi => {
            report::extended_ssa(&Source::new(source.text.clone()), &parsed.module)
        }
        Language::Llvm => llvm::write(&source.text, &parsed.module.functions),
        Language::Bril => bril::write(&parsed.module),
        Language::C | Language::Tac => notation::write(&parsed.module),
    };
    print(|output| output.write_all(text.as_bytes()))
}
