//! The classical terms: invariants, induction variables and strength reduction.

use phiscope_analysis::Loop;
use phiscope_analysis::algebra::{Chain, ChainOp};
use phiscope_ir::{BinaryOp, Flags, Op, Type, Value};
use rustc_hash::FxHashSet;

use super::{naming, values};
use crate::listing::Listing;

/// A chain with more links than this is not worth reducing.
const MAX_NEW_PHIS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Basic,
    OtherPhi,
    Derived,
    OtherChain,
    Invariant,
}

/// Whether `value` is a function of the loop's trips, and not a constant one.
pub fn evolves(listing: &Listing, value: Value, id: Loop) -> bool {
    let algebra = &listing.evolutions().algebra;
    let varies = |e| !algebra.is_invariant(e, id) && algebra.unknowns(e, id).is_empty();
    listing.evolutions().of(value).is_some_and(varies)
}

fn group(listing: &Listing, value: Value, id: Loop) -> Option<Group> {
    let is_phi = listing.evolutions().recurrence(value).is_some();
    let is_affine = || values::kind(listing.evolutions(), value, id) == "affine";
    Some(match evolves(listing, value, id) {
        true if is_phi && is_affine() => Group::Basic,
        _ if is_phi => Group::OtherPhi,
        true if is_affine() => Group::Derived,
        true => Group::OtherChain,
        false => values::is_invariant(listing, value, id).then_some(Group::Invariant)?,
    })
}

/// The φs, the rows and the largest parts of rows that are in a group, and what is read from outside.
pub fn members(listing: &Listing, id: Loop) -> Vec<(Value, Group)> {
    let (f, loops) = (&listing.function, &listing.loops);
    let updates: FxHashSet<Value> =
        f.phis(loops[id].header).filter_map(|phi| values::update(listing, phi, id)).collect();
    let mut blocks = loops.blocks(id).to_vec();
    blocks.retain(|&block| loops.innermost(block) == Some(id));
    blocks.sort_unstable();
    let mut members = Vec::new();
    for &value in blocks.iter().flat_map(|&block| &f[block].instructions) {
        if !matches!(f[value].op, Op::Phi(_)) && !f.is_marker(value) {
            let is_outside = |&&operand: &&Value| match f[operand].block.expand() {
                Some(block) => !loops.contains(id, block),
                None => naming::is_input(listing, operand),
            };
            members.extend(
                f.operands(value).iter().filter(is_outside).map(|&it| (it, Group::Invariant)),
            );
        }
        let is_absorbed =
            |user| naming::unconverted(listing, user) == user && group(listing, user, id).is_some();
        let is_part = || {
            !listing.has_row(value) && listing.uses.of(value).iter().all(|it| is_absorbed(it.user))
        };
        let origin = listing.evolutions().origins.of(value);
        let is_echo = f[origin].block.is_none()
            || origin != value && !listing.has_row(value)
            || naming::unconverted(listing, value) != value
            || f[value].ty == Type::BOOL && f[value].flags.contains(Flags::IMPLICIT);
        if listing.defines(value)
            && !is_echo
            && !listing.is_read(value)
            && !updates.contains(&value)
        {
            members.extend(group(listing, value, id).filter(|_| !is_part()).map(|it| (value, it)));
        }
    }
    members
}

/// The links of a polynomial that takes a multiplication to compute. Each can be a φ of its own,
/// to which a trip adds the next.
pub fn reducible(listing: &Listing, value: Value, id: Loop) -> Option<Vec<Chain>> {
    let (f, evolutions) = (&listing.function, listing.evolutions());
    let e = evolutions.of(value).filter(|_| evolves(listing, value, id))?;
    let links: Vec<Chain> = evolutions.algebra.links(e, id).collect();
    let is_sum = links.iter().all(|link| link.op == ChainOp::Add);
    (is_sum && (1..=MAX_NEW_PHIS).contains(&links.len())).then_some(())?;
    let multiplies = |&part: &Value| {
        matches!(f[part].op, Op::Binary(BinaryOp::Mul | BinaryOp::Shl) | Op::Address)
    };
    let is_computed_here =
        |part: Value| evolutions.recurrence(part).is_none() && evolves(listing, part, id);
    let parts = naming::feeders(listing, value, is_computed_here);
    parts.iter().any(|part| multiplies(part) && is_computed_here(*part)).then_some(links)
}
