//! Takes a function from the parser to the SSA form that every view and report starts from.

use phiscope_analysis::verify::{Violation, violations};
use phiscope_analysis::{Dominators, Loops};
use phiscope_ir::{Block, Diagnostic, Function, Op, Reading};
use phiscope_transform::{Flavor, into_ssa, promote_slots};

/// A function in pruned SSA form.
pub struct Subject {
    pub function: Function,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Subject {
    /// `function` must have been through [`check`]. Without `promote`, stack slots stay in memory.
    pub fn new(mut function: Function, promote: bool) -> Subject {
        let dominators = Dominators::new(&function);
        if promote {
            promote_slots(&mut function, &dominators);
        }
        into_ssa(&mut function, &dominators, Flavor::Pruned);
        let loops = Loops::new(&function, &dominators);
        Subject { function, dominators, loops }
    }
}

/// Reports each use that its definition does not dominate, and makes it undefined, so that nothing
/// is claimed about it.
pub fn check(f: &mut Function) -> Vec<Diagnostic> {
    if f.reading == Reading::EdgesMissing {
        return Vec::new();
    }
    // Missing code enters such a fragment at several places, by paths that may pass the definition.
    let has_gaps = f[Block::ENTRY].instructions.is_empty() && f[Block::ENTRY].succs.len() > 1;
    let mut diagnostics = Vec::new();
    for violation in violations(f, &Dominators::new(f)) {
        let Violation::NotDominated { user, index } = violation else { continue };
        let (operand, span) = (f.operands(user)[index], f.mentions(user)[index]);
        let name = f.name_of(operand);
        let message =
            format!("expected a value that is defined on every path to here, but `{name}` is not");
        if !has_gaps {
            diagnostics.push(Diagnostic { span, message });
            f.reading = Reading::InstructionsMissing;
        }
        let undefined = f.add_value(Op::Undef, f[operand].ty, span);
        f.operands_mut(user)[index] = undefined;
    }
    diagnostics
}
