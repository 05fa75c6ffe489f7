//! What follows from the ranges.

use phiscope_ir::{BinaryOp, Block, Edge, Flags, Function, Global, Language, Op, Type, Value};

use super::{Program, Range, Ranges};
use crate::{Interval, Sign};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// Its branch runs, but never takes it.
    NeverTaken(Edge),
    /// The graph has a path to it, but no run does.
    NeverRuns(Block),
    /// Over the integers, a sum, a difference or a product has these `results`.
    Arithmetic { value: Value, sign: Sign, results: Interval, fits: Verdict },
    /// A division or a shift is defined only for some second operands, and has one with `range`.
    Operand { value: Value, range: Range, fits: Verdict },
    /// A load or a store uses `index`, which has `range` there, where there is room for `length` elements. That is `object`,
    /// or else a row of it.
    Index {
        address: Value,
        index: Value,
        range: Range,
        object: Value,
        length: i128,
        is_row: bool,
        fits: Verdict,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Always,
    Unproved,
    Never,
}

impl Verdict {
    fn of(numbers: Interval, allowed: Interval) -> Verdict {
        match allowed.meet(numbers) {
            Some(common) if common == numbers => Verdict::Always,
            Some(_) => Verdict::Unproved,
            None => Verdict::Never,
        }
    }
}

impl Ranges {
    /// In source order. Arithmetic that may or may not overflow is left out.
    pub fn findings(&self, program: Program, globals: &[Global]) -> Vec<Finding> {
        let (f, mut found) = (program.f, Vec::new());
        for (block, data) in f.blocks.iter().filter(|it| program.dominators.is_reachable(it.0)) {
            if !self.can_run(block) {
                found.push(Finding::NeverRuns(block));
                continue;
            }
            for &value in &data.instructions {
                found.extend(self.arithmetic(program, value));
                found.extend(self.operand(program, value));
                self.indices(program, globals, value, &mut found);
            }
            let barred = data.succs.iter().filter(|&&edge| !self.can_take(edge));
            found.extend(barred.map(|&edge| Finding::NeverTaken(edge)));
        }
        found.dedup();
        found
    }

    /// Whether the range of `value` would be wider but for its promise not to overflow.
    pub fn trusts(&self, Program { f, pis, dominators, .. }: Program, value: Value) -> bool {
        let Some(data) = f.values.get(value) else { return false };
        let (Op::Binary(op), &[a, b]) = (data.op, pis.operands(f, value)) else { return false };
        let range = |it| self.seen_by(f, dominators, value, it);
        let promise = data.flags & (Flags::NSW | Flags::NUW);
        let sides = range(a).zip(range(b)).filter(|(a, b)| a.width() == b.width());
        sides.is_some_and(|(a, b)| a.binary(op, b, promise) != a.binary(op, b, Flags::empty()))
    }

    fn arithmetic(
        &self,
        Program { f, pis, dominators, .. }: Program,
        value: Value,
    ) -> Option<Finding> {
        let (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)), &[a, b]) =
            (f[value].op, pis.operands(f, value))
        else {
            return None;
        };
        // The size of a variable-length array is a product that nobody wrote.
        let is_unwritten = pis.get(b).is_none() && f.int(b).is_some() && f[b].span.is_empty();
        (f.language == Language::Llvm || op != BinaryOp::Mul || !is_unwritten).then_some(())?;
        let (flags, range) = (f[value].flags, |it| self.seen_by(f, dominators, value, it));
        let width = self.of(value)?.width();
        let is_signed =
            flags.contains(Flags::NSW) || !flags.intersects(Flags::UNSIGNED | Flags::NUW);
        let sign = Sign::signed_if(is_signed);
        let results = range(a)?.unwrapped(op, range(b)?, sign)?;
        let fits = Verdict::of(results, Interval::of_type(width, sign));
        let is_literal = [a, b].iter().all(|&it| f.int(pis.original(it)).is_some());
        let is_telling = fits == Verdict::Never || fits == Verdict::Always && !is_literal;
        is_telling.then_some(Finding::Arithmetic { value, sign, results, fits })
    }

    /// An operand about which nothing is known is left out, and so is a harmless literal.
    fn operand(
        &self,
        Program { f, pis, dominators, .. }: Program,
        value: Value,
    ) -> Option<Finding> {
        use BinaryOp::{AShr, LShr, SDiv, SRem, Shl, UDiv, URem};
        let (Op::Binary(op @ (UDiv | SDiv | URem | SRem | Shl | LShr | AShr)), &[_, by]) =
            (f[value].op, pis.operands(f, value))
        else {
            return None;
        };
        let range =
            self.seen_by(f, dominators, value, by).filter(|it| !it.is_full() && !it.is_empty())?;
        let fits = match range.allowed_by(op) {
            allowed if allowed.is_empty() => Verdict::Never,
            allowed if allowed != range => Verdict::Unproved,
            _ => f.int(pis.original(by)).is_none().then_some(Verdict::Always)?,
        };
        Some(Finding::Operand { value, range, fits })
    }

    fn indices(
        &self,
        program: Program,
        globals: &[Global],
        access: Value,
        found: &mut Vec<Finding>,
    ) -> Option<()> {
        let Program { f, pis, .. } = program;
        let int = |value| f.int(pis.original(value));
        let (address, moved) = match (f[access].op, f.operands(access)) {
            (Op::Load, &[address]) => (address, access),
            (Op::Store, &[value, address]) => (address, value),
            _ => return None,
        };
        (f[address].op == Op::Address && f.spelling(address).is_empty()).then_some(())?;
        let (&object, pairs) = pis.operands(f, address).split_first()?;
        let mut pairs: Vec<&[Value]> = pairs.chunks_exact(2).collect();
        if f.language == Language::Llvm {
            // There a constant may be a field's offset, and an access may span several elements.
            pairs.retain(|pair| int(pair[0]) != Some(0));
            let [&[index, stride]] = pairs[..] else { return None };
            let bytes = f[moved].ty.width().map_or(8, |width| width.bits().div_ceil(8));
            let is_scalar = !matches!(f[moved].ty, Type::Other(_));
            let bytes = if f[moved].ty == Type::Float { 4 } else { bytes };
            (is_scalar && int(index).is_none() && int(stride)? >= bytes.into()).then_some(())?;
        }
        let mut room = i128::from(size_of(f, globals, pis.original(object))?);
        for (place, pair) in pairs.into_iter().enumerate() {
            // An address has a field's offset, and not its size.
            let is_field = [".", "->"].iter().any(|&it| f.spelling(pair[0]).starts_with(it));
            let fills = |stride: &i128| (1..=room).contains(stride) && room % stride == 0;
            let stride = i128::try_from(int(pair[1])?).ok().filter(|it| fills(it) && !is_field)?;
            let (index, length, is_row) = (pair[0], room / stride, place > 0);
            let range = self.seen_by(f, program.dominators, address, index)?;
            let fits = Verdict::of(range.hull(Sign::Signed)?, Interval::new(0, length - 1));
            found.push(Finding::Index { address, index, range, object, length, is_row, fits });
            room = stride;
        }
        Some(())
    }
}

fn size_of(f: &Function, globals: &[Global], object: Value) -> Option<u64> {
    match f[object].op {
        Op::Slot { size, .. } if size != u64::MAX && f.operands(object).is_empty() => Some(size),
        Op::Global => globals.iter().find(|it| it.name == f.name_of(object)).map(|it| it.size),
        _ => None,
    }
}
