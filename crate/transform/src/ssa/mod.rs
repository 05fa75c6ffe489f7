//! SSA construction, after Cytron, Ferrante, Rosen, Wegman and Zadeck, "Efficiently Computing
//! Static Single Assignment Form and the Control Dependence Graph" (1991).

mod live;
mod names;
mod place;
mod rename;

use phiscope_analysis::Dominators;
use phiscope_ir::{Block, Edge, Function, Value, Variable};

pub use names::name_versions;
use place::Sites;

/// Which of the phis at the iterated frontiers are kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flavor {
    Minimal,
    /// Those of variables that some block reads before it writes them.
    SemiPruned,
    /// Those whose variable is live at that point.
    #[default]
    Pruned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The variable is assigned in `block`, which joins its worklist.
    Listed {
        variable: Variable,
        block: Block,
    },
    /// The variable never lives from one block into another, so it gets no phi.
    Skipped(Variable),
    /// `block` leaves the worklist, and its frontier is looked at.
    Taken {
        variable: Variable,
        block: Block,
    },
    /// `block` is in the frontier of the block just taken, and joins the worklist unless it was on
    /// it before. It gets `phi`, or none if the variable is dead there.
    Reached {
        variable: Variable,
        block: Block,
        phi: Option<Value>,
    },

    /// The walk of the dominator tree comes to a block.
    Entered(Block),
    /// The `Get` becomes a copy of `version`, the top of its variable's stack.
    Read {
        get: Value,
        version: Value,
    },
    /// A `Set`, a phi or a variable's initial value becomes the top of the stack.
    Pushed(Value),
    Filled {
        phi: Value,
        edge: Edge,
        version: Value,
    },
    Popped(Value),
    /// The walk leaves a block for good, having popped the versions that it pushed.
    Left(Block),
}

/// Places phis and turns each `Get` into a `Copy` of the `Set`, phi, initial value or `Undef` that
/// reaches it. Blocks, edges and the ids of existing values stay as they are.
pub fn into_ssa(f: &mut Function, dominators: &Dominators, flavor: Flavor) {
    if !f.variables.is_empty() {
        construct(f, dominators, Sites::new(f, dominators, flavor), &mut |_| {});
    }
}

pub fn into_ssa_traced(
    f: &mut Function,
    dominators: &Dominators,
    flavor: Flavor,
    report: &mut impl FnMut(Event),
) {
    construct(f, dominators, Sites::new(f, dominators, flavor).in_full(), report);
}

fn construct(
    f: &mut Function,
    dominators: &Dominators,
    sites: Sites,
    report: &mut impl FnMut(Event),
) {
    place::place_phis(f, sites, report);
    rename::rename(f, dominators, report);
    name_versions(f);
}

/// Where `flavor` would put phis, by variable.
pub fn phi_sites(
    f: &Function,
    dominators: &Dominators,
    flavor: Flavor,
) -> impl Iterator<Item = (Variable, Block)> {
    let mut sites = Sites::new(f, dominators, flavor);
    f.variables.keys().flat_map(move |variable| {
        let wanted = sites.of(f, variable).iter().filter(|visit| visit.has_phi);
        Vec::from_iter(wanted.map(|visit| (variable, visit.block)))
    })
}
