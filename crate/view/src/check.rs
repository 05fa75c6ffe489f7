//! Holds a parsed function to the limits, and to the rule that a definition dominates its uses.

use phiscope_analysis::Dominators;
use phiscope_analysis::paths::path_avoiding;
use phiscope_analysis::uses::Use;
use phiscope_analysis::verify::{Violation, violations};
use phiscope_ir::{Block, Diagnostic, Function, Language, Op, Reading};

use crate::limits;

/// Finding a path takes a search, so only the first faults of a function get one.
const MAX_PATHS: usize = 20;
const MAX_PATH_BLOCKS: usize = 8;

/// Reports each use that its definition does not dominate, and makes it undefined, so that nothing
/// is claimed about it. A function that is past a limit is reported, and emptied.
pub fn check(f: &mut Function) -> Vec<Diagnostic> {
    if let Some(refusal) = limits::enforce(f) {
        return vec![refusal];
    }
    if f.reading == Reading::EdgesMissing {
        return Vec::new();
    }
    // Missing code enters such a fragment at several places, by paths that may pass the definition.
    let has_gaps = f[Block::ENTRY].instructions.is_empty() && f[Block::ENTRY].succs.len() > 1;
    let mut diagnostics = Vec::new();
    for violation in violations(f, &Dominators::new(f)) {
        let Violation::NotDominated { user, index } = violation else { continue };
        let (operand, span) = (f.operands(user)[index], f.mentions(user)[index]);
        let undefined = f.add_value(Op::Undef, f[operand].ty, span);
        if !has_gaps {
            let using = Use { user, index };
            let message =
                unavailable(f, using, diagnostics.len() < MAX_PATHS) + &operand_order(f, using);
            f[undefined].name = f[operand].name;
            diagnostics.push(Diagnostic { span, message });
            f.reading = Reading::InstructionsMissing;
        }
        f.operands_mut(user)[index] = undefined;
    }
    diagnostics
}

/// Says how a run can come to a use without passing its definition.
fn unavailable(f: &Function, using: Use, with_path: bool) -> String {
    let operand = f.operands(using.user)[using.index];
    let (name, home, goal) = (f.name_of(operand), f[operand].block.unwrap(), using.block(f));
    let place = match using.edge(f) {
        Some(_) => format!("the end of `{}`, where the φ reads it", f.block_name(goal)),
        None => "here".into(),
    };
    let expected =
        format!("expected a value that is defined on every path to {place}, but `{name}`");
    if operand == using.user && using.edge(f).is_none() {
        return format!("{expected} is this instruction's own result");
    }
    if home == goal && using.edge(f).is_none() {
        return format!("{expected} is only defined further on");
    }
    if goal == Block::ENTRY {
        return format!("{expected} is only defined further on, in `{}`", f.block_name(home));
    }
    let Some(path) = with_path.then(|| path_avoiding(f, goal, home)).flatten() else {
        return format!("{expected} is not");
    };
    let blocks = [Block::ENTRY].into_iter().chain(path.iter().map(|&edge| f[edge].to));
    let mut names: Vec<&str> = blocks.map(|block| f.block_name(block)).collect();
    if names.len() > MAX_PATH_BLOCKS {
        names.splice(3..names.len() - 3, ["…"]);
    }
    format!(
        "{expected} is defined in `{}`, which `{}` avoids",
        f.block_name(home),
        names.join(" → ")
    )
}

/// Textbooks do not say which edge each operand of a φ is for, so it is easy to get them crossed.
fn operand_order(f: &Function, using: Use) -> String {
    let Some(edge) = using.edge(f).filter(|_| f.language == Language::Tac) else {
        return String::new();
    };
    let sources = f
        .predecessors(f[edge].to)
        .take(MAX_PATH_BLOCKS)
        .map(|it| format!("`{}`", f.block_name(it)));
    format!(
        "; the φ's operands are for the edges from {}, in that order",
        Vec::from_iter(sources).join(", ")
    )
}
