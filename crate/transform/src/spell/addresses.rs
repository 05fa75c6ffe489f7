//! LLVM's addresses, and the objects at them: `p + 8`, `a[i][j]`.

use phiscope_ir::{Op, Value};

use super::{Binding, Piece, Printer};

impl Printer<'_, '_> {
    fn is_folded_address(&self, value: Value) -> bool {
        self.folded[value] && self.f[value].op == Op::Address
    }

    /// The base, and each index with its stride, but for the zeros that only step into a type.
    fn parts(&self, address: Value) -> (Value, Vec<(Value, Value)>) {
        let operands = self.f.operands(address);
        let pairs = operands[1..].chunks_exact(2).map(|pair| (pair[0], pair[1]));
        (operands[0], pairs.filter(|&(index, _)| self.f.int(index) != Some(0)).collect())
    }

    /// A field is only an offset in bytes, which is shown as a sum.
    fn is_offset(&self, stride: Value) -> bool {
        self.f.int(stride) == Some(1)
    }

    pub(super) fn address(&mut self, address: Value) -> Binding {
        let (base, indices) = self.parts(address);
        let sums = indices.iter().rev().take_while(|&&(_, stride)| self.is_offset(stride)).count();
        let (inner, offsets) = indices.split_at(indices.len() - sums);
        if indices.is_empty() {
            return self.bare_operand(base);
        } else if inner.is_empty() {
            self.operand(base, Binding::Postfix);
        } else {
            self.text("&");
            self.element(address, base, inner);
        }
        for &(offset, _) in offsets {
            if let Op::Int(negative @ ..0) = self.f[offset].op {
                self.out.extend([Piece::Text(" - "), Piece::Number(negative.unsigned_abs())]);
            } else {
                self.text(" + ");
                self.operand(offset, Binding::Product);
            }
        }
        if offsets.is_empty() { Binding::Prefix } else { Binding::Sum }
    }

    /// What lies at `address`.
    pub(super) fn object(&mut self, address: Value) -> Binding {
        if !self.is_llvm() {
            return self.source_object(address);
        } else if self.is_folded_address(address) {
            let (base, indices) = self.parts(address);
            if indices.last().is_some_and(|&(_, stride)| !self.is_offset(stride)) {
                self.element(address, base, &indices);
                return Binding::Postfix;
            }
        }
        self.prefix("*", address)
    }

    fn element(&mut self, address: Value, base: Value, indices: &[(Value, Value)]) {
        let steps_into_array = self.f.int(self.f.operands(address)[1]) == Some(0);
        if steps_into_array && self.is_folded_address(base) {
            self.enclosed(Binding::Postfix, |this| this.object(base));
        } else {
            self.operand(base, Binding::Postfix);
        }
        for &(index, stride) in indices {
            let is_field = self.is_offset(stride);
            self.text(if is_field { ".at(" } else { "[" });
            self.operand(index, Binding::Conditional);
            self.text(if is_field { ")" } else { "]" });
        }
    }
}
