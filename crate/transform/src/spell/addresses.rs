//! Addresses, and the objects at them: `p + 8`, `a[i][j]`, `p->x`.

use phiscope_ir::{Flags, Op, Value};

use super::{Binding, Piece, Printer};

impl Printer<'_, '_> {
    /// Whether `value` is the address of what the source names: in C, `x` is the object and `&x`
    /// its address.
    pub(super) fn is_object(&self, value: Value) -> bool {
        let f = self.f;
        !self.is_llvm()
            && matches!(f[value].op, Op::Slot { .. } | Op::Global)
            && !f.name_of(value).is_empty()
            && f.spelling(value).is_empty()
    }

    fn is_folded_address(&self, value: Value) -> bool {
        self.folded[value] && self.f[value].op == Op::Address
    }

    /// What is called or indexed.
    pub(super) fn base(&mut self, value: Value) {
        if self.is_object(value) {
            self.out.push(Piece::Operand(value));
        } else {
            self.operand(value, Binding::Postfix);
        }
    }

    /// The base, and each index with its stride. LLVM IR has zeros that only step into a type.
    fn parts(&self, address: Value) -> (Value, Vec<(Value, Value)>) {
        let operands = self.f.operands(address);
        let pairs = operands[1..].chunks_exact(2).map(|pair| (pair[0], pair[1]));
        let counts = |&(index, _): &(Value, Value)| !self.is_llvm() || self.f.int(index) != Some(0);
        (operands[0], pairs.filter(counts).collect())
    }

    /// In LLVM IR a field is only an offset in bytes, which is shown as a sum.
    fn is_offset(&self, stride: Value) -> bool {
        self.is_llvm() && self.f.int(stride) == Some(1)
    }

    pub(super) fn address(&mut self, address: Value) -> Binding {
        let (base, indices) = self.parts(address);
        let spelling = self.f.spelling(address);
        if self.f[address].flags.contains(Flags::IMPLICIT) {
            return self.object(base);
        }
        let is_sum = |&(_, stride): &(Value, Value)| match self.is_llvm() {
            true => self.is_offset(stride),
            false => indices.len() == 1 && matches!(spelling, "" | "+" | "-"),
        };
        let (inner, offsets) = indices
            .split_at(indices.len() - indices.iter().rev().take_while(|it| is_sum(it)).count());
        if inner.is_empty() && offsets.is_empty() && !spelling.starts_with('.') {
            return self.bare_operand(base);
        }
        if inner.is_empty() && !spelling.starts_with('.') {
            self.base(base);
        } else {
            self.text("&");
            self.element(address, base, inner);
        }
        for &(offset, _) in offsets {
            if let Op::Int(negative @ ..0) = self.f[offset].op {
                self.out.extend([Piece::Text(" - "), Piece::Number(negative.unsigned_abs())]);
            } else {
                self.text(if spelling == "-" { " - " } else { " + " });
                self.operand(offset, Binding::Product);
            }
        }
        if offsets.is_empty() { Binding::Prefix } else { Binding::Sum }
    }

    /// What lies at `address`.
    pub(super) fn object(&mut self, address: Value) -> Binding {
        if self.is_object(address) {
            self.out.push(Piece::Operand(address));
            return Binding::Postfix;
        }
        if self.is_folded_address(address) && !self.f[address].flags.contains(Flags::IMPLICIT) {
            let (base, indices) = self.parts(address);
            let is_element = match self.f.spelling(address) {
                "+" | "-" => false,
                "" => indices.last().is_some_and(|&(_, stride)| !self.is_offset(stride)),
                _ => true,
            };
            if is_element {
                self.element(address, base, &indices);
                return Binding::Postfix;
            }
        }
        self.prefix("*", address)
    }

    fn element(&mut self, address: Value, base: Value, indices: &[(Value, Value)]) {
        let f = self.f;
        let field = f.spelling(address).strip_prefix('.');
        let steps_into_array = self.is_llvm() && f.int(f.operands(address)[1]) == Some(0);
        let is_place = self.is_object(base)
            || self.is_folded_address(base) && !f[base].flags.contains(Flags::IMPLICIT);
        let is_part = is_place && (field.is_some() || steps_into_array);
        if is_part {
            self.enclosed(Binding::Postfix, |this| this.object(base));
        } else {
            self.base(base);
        }
        if let Some(field) = field {
            self.out.extend([Piece::Text(if is_part { "." } else { "->" }), Piece::Text(field)]);
            return;
        }
        for &(index, stride) in indices {
            let is_field = self.is_offset(stride);
            self.text(if is_field { ".at(" } else { "[" });
            self.operand(index, Binding::Conditional);
            self.text(if is_field { ")" } else { "]" });
        }
    }
}
