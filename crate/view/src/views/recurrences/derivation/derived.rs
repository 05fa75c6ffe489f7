//! The derivation of a value that is no φ of a header: from the φs, one operation at a time.

use phiscope_analysis::{Evolutions, Loop};
use phiscope_ir::{BinaryOp, Flags, Op, Value};

use super::super::about::equation;
use super::way::net_effect;
use super::{Derivation, Step, colored};
use crate::evolution::terms::evolves;
use crate::evolution::{naming, reasons, values};
use crate::listing::Listing;
use crate::page::Prose;
use crate::prose::say;

/// Only the nearest operations get a step.
const MAX_OPERATIONS: usize = 8;

impl Derivation {
    pub(super) fn derived(&mut self, listing: &Listing, value: Value, id: Loop, color: u8) {
        let (f, evolutions) = (&listing.function, listing.evolutions());
        let origin = evolutions.origins.of(value);
        let around =
            |value: Value| f[value].block.expand().and_then(|it| listing.loops.innermost(it));
        let is_computed_here = |it| around(it) == Some(id) && evolutions.recurrence(it).is_none();
        let inner_loop =
            |it| around(it).filter(|&own| own != id && listing.loops.encloses(id, own));
        let mut parts = naming::feeders(listing, value, is_computed_here);
        parts.retain(|&part| {
            let is_silent = f[part].flags.contains(Flags::IMPLICIT) && part != origin;
            let is_named = evolutions.origins.of(part) == part && !is_silent;
            is_named
                && (inner_loop(part).is_some()
                    || around(part) == Some(id) && evolves(listing, part, id))
        });
        parts.truncate(MAX_OPERATIONS);
        parts.sort_by_cached_key(|&part| {
            let block = f[part].block.unwrap();
            let place = f[block].instructions.iter().position(|&other| other == part);
            (listing.dominators.search().rank(block), place)
        });
        for &part in parts.iter().filter(|&&part| part != origin || !is_computed_here(part)) {
            self.add(match inner_loop(part) {
                Some(inner) => net_effect(listing, part, inner),
                None => Step {
                    key: format!("part/{}", listing.key(part)),
                    row: Some(part),
                    text: operation(listing, part, id),
                    formula: equation(listing, part, values::chain(listing, part, id)),
                    why: "The chain of a result is worked out from the chains of its operands.",
                    ..Step::default()
                },
            });
        }

        let chain = values::chain(listing, value, id);
        let mut result = Step { key: "result".into(), row: Some(value), ..Step::default() };
        if values::solution(listing, value, id).is_some() {
            result.formula = equation(listing, value, colored(chain.clone(), color));
        }
        if values::is_invariant(listing, value, id) {
            self.summary = say!(listing, "{value} is invariant in {id}.", value, id);
            result.text =
                say!(listing, "*Result.* Nothing that changes in {id} has a say in it.", id);
            result.why = "So every trip computes the same value.";
        } else if evolves(listing, value, id) {
            self.summary =
                say!(listing, "In {id}, {it}.", id, it = equation(listing, value, chain));
            result.text = match is_computed_here(origin) {
                true => operation(listing, origin, id),
                false => say!(listing, "*Result.* It is a copy of {origin}.", origin),
            };
            result.why = "It is derived: a function of the trips, with no φ of its own.";
        } else {
            self.summary = say!(listing, "{value} has no chain in {id}.", value, id);
            let obstacle = Evolutions::obstacle(f, &listing.dominators, &listing.loops, value, id);
            self.add_obstacle(listing, obstacle, reasons::obstacle_in_full(listing, obstacle));
            return;
        }
        self.add(result);
    }
}

/// The rule by which `value` gets its chain.
fn operation(listing: &Listing, value: Value, id: Loop) -> Prose {
    let (f, evolutions) = (&listing.function, listing.evolutions());
    let moving = f.operands(value).iter().filter(|&&operand| evolves(listing, operand, id)).count();
    let kind = values::kind(evolutions, value, id);
    let is_polynomial = matches!(kind, "affine" | "polynomial");
    let template = match (f[value].op, moving) {
        _ if evolutions.recurrence(value).is_some() && kind == "affine" => {
            "*Basic induction variable.* A φ of {id}."
        }
        _ if evolutions.recurrence(value).is_some() => "*Recurrence.* A φ of {id}.",
        (Op::Phi(_) | Op::Select, _) => "*Choose.* One formula fits every arm.",
        _ if !is_polynomial => "*Apply the operation.* It works on each trip’s value.",
        (Op::Binary(BinaryOp::Add), 1) => "*Add an invariant.* That moves the start.",
        (Op::Binary(BinaryOp::Add), _) => "*Add chains.* Starts add, and so do steps.",
        (Op::Binary(BinaryOp::Sub), _) => "*Subtract.* Start from start, and step from step.",
        (Op::Binary(BinaryOp::Mul | BinaryOp::Shl), 1) => "*Scale.* That scales start and step.",
        (Op::Binary(BinaryOp::Mul), _) => "*Multiply chains.* Their degrees add.",
        (Op::Address, _) => "*Address.* The base, plus each index times its stride in bytes.",
        (Op::Cast(_), _) => "*Convert.* The chain holds at the new width.",
        _ => "*Apply the operation.* The result is a chain again.",
    };
    say!(listing, template, id)
}
