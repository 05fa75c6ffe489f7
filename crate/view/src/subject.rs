//! Takes a function from the parser to the SSA form that every view and report starts from.

use std::cell::OnceCell;

use phiscope_analysis::evolution::NestEvolutions;
use phiscope_analysis::guards::Guards;
use phiscope_analysis::nest::{Detail, Nest};
use phiscope_analysis::paths::path_avoiding;
use phiscope_analysis::ranges::Program;
use phiscope_analysis::uses::Use;
use phiscope_analysis::verify::{Violation, violations};
use phiscope_analysis::{Dominators, Evolutions, Loops, Origins, Pis, Ranges};
use phiscope_ir::{Block, Diagnostic, Function, Language, Op, Reading};
use phiscope_transform::{Flavor, into_ssa, promote_slots};

/// Finding a path takes a search, so only the first faults of a function get one.
const MAX_PATHS: usize = 20;
const MAX_PATH_BLOCKS: usize = 8;

use crate::evolution::supposition;
use crate::limits;
use crate::listing::Listing;

/// A function in pruned SSA form.
#[derive(Clone)]
pub struct Subject {
    pub function: Function,
    pub dominators: Dominators,
    pub loops: Loops,
    /// The evolutions that need no ranges, the ranges, and the evolutions that those sharpen.
    first: OnceCell<Evolutions>,
    ranges: OnceCell<(Pis, Ranges)>,
    second: OnceCell<Option<Evolutions>>,
    for_nests: OnceCell<NestEvolutions>,
    nests: OnceCell<Vec<Nest>>,
    /// Whether a report on it has its nests and dependences.
    pub reports_nests: bool,
}

impl Subject {
    /// `function` must have been through [`check`]. Without `promote`, stack slots stay in memory.
    pub fn new(mut function: Function, promote: bool) -> Subject {
        let dominators = Dominators::new(&function);
        if promote {
            promote_slots(&mut function, &dominators);
        }
        into_ssa(&mut function, &dominators, Flavor::Pruned);
        Subject::of(function, dominators)
    }

    /// Takes `function` as it is.
    pub fn of(function: Function, dominators: Dominators) -> Subject {
        let loops = Loops::new(&function, &dominators);
        let (first, ranges, second, for_nests, nests) = Default::default();
        Subject {
            function,
            dominators,
            loops,
            first,
            ranges,
            second,
            for_nests,
            nests,
            reports_nests: true,
        }
    }

    /// The same function, given that the reader's `tests` of its inputs hold.
    pub fn assuming(self, tests: &str) -> Result<Subject, String> {
        let listing = Listing::for_report(self);
        Ok(Subject::of(supposition::assuming(&listing, tests)?, listing.dominators.clone()))
    }

    /// The function must be in SSA form, here and below. Once nests are found, the algebra also has
    /// their expressions.
    pub fn evolutions(&self) -> &Evolutions {
        self.for_nests
            .get()
            .map(|it| &it.evolutions)
            .or_else(|| self.second())
            .unwrap_or_else(|| self.first())
    }

    fn second(&self) -> Option<&Evolutions> {
        let first = self.first();
        let second = || {
            let (pis, ranges) = first.has_doubts().then(|| self.ranges())?;
            let hints = ranges.hints(self.program(pis));
            first.sharpened(&self.function, &self.dominators, &self.loops, &hints)
        };
        self.second.get_or_init(second).as_ref()
    }

    fn first(&self) -> &Evolutions {
        self.first.get_or_init(|| Evolutions::new(&self.function, &self.dominators, &self.loops))
    }

    pub fn origins(&self) -> &Origins {
        &self.first().origins
    }

    pub fn for_nests(&self) -> &NestEvolutions {
        self.for_nests.get_or_init(|| {
            let ranges = self.second().map(|_| self.ranges());
            let hints =
                ranges.map(|(pis, ranges)| ranges.hints(self.program(pis))).unwrap_or_default();
            NestEvolutions::new(&self.function, &self.dominators, &self.loops, &hints)
        })
    }

    pub fn nests(&self) -> &[Nest] {
        let Subject { function: f, dominators, loops, .. } = self;
        self.nests.get_or_init(|| Nest::all(f, dominators, loops, self.for_nests(), Detail::Whole))
    }

    pub fn pis(&self) -> Pis {
        Pis::new(Guards {
            f: &self.function,
            dominators: &self.dominators,
            origins: self.origins(),
        })
    }

    pub fn ranges(&self) -> &(Pis, Ranges) {
        self.ranges.get_or_init(|| {
            let pis = self.pis();
            let ranges = Ranges::new(self.program(&pis));
            (pis, ranges)
        })
    }

    /// What ranges are solved from. `pis` must be this function's.
    pub fn program<'a>(&'a self, pis: &'a Pis) -> Program<'a> {
        let Subject { function: f, dominators, loops, .. } = self;
        Program { f, dominators, loops, evolutions: self.first(), pis }
    }
}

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
