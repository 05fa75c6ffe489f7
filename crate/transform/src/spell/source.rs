//! What C, the notation and Bril write in a way of their own.
//!
//! In C and the notation the address of an object is shown as that object, and the source's `&` and
//! `*` are copies of it.

use phiscope_ir::{Language, Op, Value};

use super::{Binding, Piece, Printer};

impl Printer<'_, '_> {
    /// `a[i].x`, or `p + i`.
    pub(super) fn source_address(&mut self, address: Value) -> Binding {
        let f = self.f;
        let (operands, sign) = (f.operands(address), f.spelling(address));
        if !sign.is_empty() {
            self.operand(operands[0], Binding::Sum);
            self.out.extend([" ", sign, " "].map(Piece::Text));
            self.operand(operands[1], Binding::Product);
            return Binding::Sum;
        }
        self.operand(operands[0], Binding::Postfix);
        for &index in operands[1..].iter().step_by(2) {
            match f.spelling(index) {
                field
                    if f.int(index).is_some()
                        && (field.starts_with('.') || field.starts_with("->")) =>
                {
                    self.text(field)
                }
                _ => {
                    self.text("[");
                    self.operand(index, Binding::Conditional);
                    self.text("]");
                }
            }
        }
        Binding::Postfix
    }

    pub(super) fn source_object(&mut self, address: Value) -> Binding {
        if self.f.language == Language::Bril {
            self.prefix("*", address)
        } else {
            self.bare_operand(address)
        }
    }

    /// Only an array of variable length has a row. Its size is the product of those lengths, which
    /// its spelling marks with `?`.
    pub(super) fn declaration(&mut self, slot: Value) {
        let f = self.f;
        let mut product = f.operands(slot).first().map_or(&[][..], |&size| f.operands(size));
        for text in f.spelling(slot).split_terminator('?') {
            self.text(text);
            if let &[length, rest] = product {
                self.operand(length, Binding::Conditional);
                product = f.operands(rest);
            }
        }
    }

    /// As a textbook prints it: `if i < n goto L2`.
    pub(super) fn written_jump(&mut self, jump: Value) {
        let f = self.f;
        let mut targets = f[jump].block.expand().into_iter().flat_map(|block| f.successors(block));
        let mut count = usize::MAX;
        if f[jump].op == Op::Branch {
            self.out.extend([f.spelling(jump), " "].map(Piece::Text));
            self.operand(f.operands(jump)[0], Binding::Conditional);
            self.text(" ");
            if f.spelling(jump) == "ifFalse" {
                targets.next();
            }
            count = 1;
        }
        for (place, target) in targets.take(count).enumerate() {
            self.out.extend(
                [if place == 0 { "goto " } else { ", " }, f.block_name(target)].map(Piece::Text),
            );
        }
    }
}
