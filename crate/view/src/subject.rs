//! Takes a function from the parser to the SSA form that every view and report starts from.

use std::cell::OnceCell;

use phiscope_analysis::guards::Guards;
use phiscope_analysis::nest::{Detail, Nest};
use phiscope_analysis::ranges::Program;
use phiscope_analysis::{Dominators, Evolutions, Loops, Origins, Pis, Ranges};
use phiscope_ir::Function;
use phiscope_transform::{Flavor, into_ssa, promote_slots};

use crate::evolution::supposition;
use crate::listing::Listing;

/// A function, and its analyses. Each is computed when it is first asked for.
#[derive(Clone)]
pub struct Subject {
    pub function: Function,
    pub dominators: Dominators,
    pub loops: Loops,
    has_nests: bool,
    /// The evolutions that need no ranges, the ranges, and the evolutions that those sharpen.
    first: OnceCell<Evolutions>,
    ranges: OnceCell<(Pis, Ranges)>,
    second: OnceCell<Option<Evolutions>>,
    nests: OnceCell<Vec<Nest>>,
}

impl Subject {
    /// In pruned SSA form, with nests. `function` must have been through [`check`](crate::check()).
    /// Without `promote`, stack slots stay in memory.
    pub fn new(mut function: Function, promote: bool) -> Subject {
        let dominators = Dominators::new(&function);
        if promote {
            promote_slots(&mut function, &dominators);
        }
        into_ssa(&mut function, &dominators, Flavor::Pruned);
        Subject::of(function, dominators).with_nests(true)
    }

    /// Takes `function` as it is, without nests.
    pub fn of(function: Function, dominators: Dominators) -> Subject {
        let loops = Loops::new(&function, &dominators);
        let (has_nests, first, ranges, second, nests) = Default::default();
        Subject { function, dominators, loops, has_nests, first, ranges, second, nests }
    }

    /// Nests make each sweep for evolutions longer, so they are chosen before any analysis runs.
    pub fn with_nests(self, has_nests: bool) -> Subject {
        let (first, ranges, second, nests) = Default::default();
        Subject { has_nests, first, ranges, second, nests, ..self }
    }

    pub fn has_nests(&self) -> bool {
        self.has_nests
    }

    /// The same function, given that the reader's `tests` of its inputs hold.
    pub fn assuming(self, tests: &str) -> Result<Subject, String> {
        let listing = Listing::for_report(self);
        let function = supposition::assuming(&listing, tests)?;
        Ok(Subject::of(function, listing.dominators.clone()).with_nests(listing.has_nests))
    }

    /// The function must be in SSA form, here and below.
    pub fn evolutions(&self) -> &Evolutions {
        let first = self.first();
        let second = || {
            let (pis, ranges) = first.has_doubts().then(|| self.ranges())?;
            let hints = ranges.hints(self.program(pis));
            first.sharpened(&self.function, &self.dominators, &self.loops, &hints)
        };
        self.second.get_or_init(second).as_ref().unwrap_or(first)
    }

    fn first(&self) -> &Evolutions {
        let sweep = if self.has_nests { Evolutions::for_nests } else { Evolutions::new };
        self.first.get_or_init(|| sweep(&self.function, &self.dominators, &self.loops))
    }

    pub fn origins(&self) -> &Origins {
        &self.first().origins
    }

    /// The subject must be one [with nests](Subject::with_nests).
    pub fn nests(&self) -> &[Nest] {
        let Subject { function: f, dominators, loops, .. } = self;
        self.nests.get_or_init(|| Nest::all(f, dominators, loops, self.evolutions(), Detail::Whole))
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
