//! Lowers a tall expression a part at a time, the innermost first, so that no recursion is deep.
//!
//! A part's code is kept aside until the part around it comes to that operand. Its value goes into
//! a temporary, which keeps the rows short too.

use rustc_hash::FxHashMap;

use super::Lowerer;
use super::place::{At, Place};
use crate::c::syntax::{Expr, ExprKind};
use crate::c::types::Type;
use crate::drafts::Aside;

/// Those that are lowered and wait for their place, by the address of what they hold.
pub type Parts<'s> = FxHashMap<*const ExprKind<'s>, (Aside, Place)>;

impl<'s> Lowerer<'s, '_> {
    /// `part` is what an [`ExprKind::Part`] holds.
    pub(super) fn part(&mut self, part: &Expr<'s>) -> Place {
        if let Some((code, place)) = self.body.parts.remove(&std::ptr::from_ref(part.kind)) {
            self.body.code.resume(code);
            return place;
        }
        for inner in parts_within(*part).iter().rev() {
            let outer = self.body.code.begin_aside();
            let place = self.settled(inner);
            self.body.parts.insert(inner.kind, (self.body.code.end_aside(outer), place));
        }
        self.settled(part)
    }

    /// The place of `expr`, in terms of at most a temporary or a literal.
    fn settled(&mut self, expr: &Expr<'s>) -> Place {
        let (place, span) = (self.in_order(|this| this.place(expr)), expr.span);
        let value = match place.at {
            At::Variable(_) => return place,
            At::Memory(_) => {
                let pointer = self.address_of(&place, span);
                let pointer = self.read_with(|this| this.spill(pointer));
                return self.pointed_to(pointer, span);
            }
            At::Nowhere(_) => self.read(&place),
        };
        if value.ty == Type::VOID {
            self.evaluate_only(value);
            self.nothing(span).into()
        } else if let Some(op) = self.constant_op(value.value).filter(|_| self.body.wants_constant)
        {
            self.make(op, value.ty, span, &[]).into()
        } else {
            self.read_with(|this| this.spill(value)).into()
        }
    }
}

/// Each comes before those inside it, and those to its left.
fn parts_within(root: Expr) -> Vec<Expr> {
    let (mut parts, mut pending) = (Vec::new(), vec![root]);
    while let Some(expr) = pending.pop() {
        if let ExprKind::Part(inner) = expr.kind {
            parts.push(*inner);
        }
        expr.kind.operands(&mut |&operand| pending.push(operand));
    }
    parts
}
