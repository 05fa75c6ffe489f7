//! Checks the rules of SSA form, for what users write and after each transformation.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, EdgeKind, Function, Op, Value};

use crate::Dominators;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Violation {
    /// The edge is missing from the lists of one of its ends.
    LooseEdge(Edge),
    /// The instruction names another block than the one that lists it.
    Misplaced(Value),
    /// The phi follows an ordinary instruction, or lacks one operand for each edge.
    MalformedPhi(Value),
    /// Some path reaches operand `index` of `user` without passing its definition.
    NotDominated { user: Value, index: usize },
}

/// What code can never run is not held to dominance.
pub fn violations(f: &Function, dominators: &Dominators) -> Vec<Violation> {
    let mut found = Vec::new();
    let mut ends_listed = SecondaryMap::<Edge, u8>::with_capacity(f.edges.len());
    let mut is_defined = SecondaryMap::<Value, bool>::with_capacity(f.values.len());
    for (block, data) in &f.blocks {
        let succs = data.succs.iter().filter(|&&edge| f[edge].from == block);
        let preds = data.preds.iter().filter(|&&edge| f[edge].to == block);
        succs.chain(preds).for_each(|&edge| ends_listed[edge] += 1);
        let phi_count = f.phis(block).count();
        for (place, &user) in data.instructions.iter().enumerate() {
            let is_phi = matches!(f[user].op, Op::Phi(_));
            if f[user].block != block.into() {
                found.push(Violation::Misplaced(user));
            }
            if is_phi && (place >= phi_count || f.operands(user).len() != data.preds.len()) {
                found.push(Violation::MalformedPhi(user));
            } else if !f.is_marker(user) {
                for (index, &operand) in f.operands(user).iter().enumerate() {
                    let Some(home) = f[operand].block.expand() else { continue };
                    let is_available = if is_phi {
                        let edge = data.preds[index];
                        let is_result = f[edge].from == home && f[edge].kind != EdgeKind::Unwind;
                        is_result || reaches(f, dominators, operand, home, f[edge].from)
                    } else if home == block {
                        is_defined[operand] || !dominators.is_reachable(block)
                    } else {
                        reaches(f, dominators, operand, home, block)
                    };
                    if !is_available {
                        found.push(Violation::NotDominated { user, index });
                    }
                }
            }
            is_defined[user] = true;
        }
    }
    found.extend(f.edges.keys().filter(|&edge| ends_listed[edge] != 2).map(Violation::LooseEdge));
    found
}

/// Whether `value`, defined in `home`, exists at the end of `block`.
fn reaches(f: &Function, dominators: &Dominators, value: Value, home: Block, block: Block) -> bool {
    let is_invoke = f[value].op == Op::Call && f.terminator(home) == Some(value);
    let unwinds = || f[home].succs.iter().any(|&edge| f[edge].kind == EdgeKind::Unwind);
    if !dominators.is_reachable(block) {
        true
    } else if is_invoke && unwinds() {
        f[home].succs.iter().any(|&edge| {
            f[edge].kind == EdgeKind::Normal
                && dominators.sole_way_in(f, f[edge].to) == Some(edge)
                && dominators.dominates(f[edge].to, block)
        })
    } else {
        dominators.dominates(home, block)
    }
}
