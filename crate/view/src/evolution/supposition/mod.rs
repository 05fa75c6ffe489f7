//! "What if n > 0?": the reader's assumptions about a function's inputs, as `assume`s at its entry.

mod parse;

use phiscope_analysis::{Interval, Sign};
use phiscope_ir::{
    BinaryOp, Block, CastOp, Flags, Function, Intrinsic, Op, Predicate, Span, Type, Value, Width,
};

use super::naming::{declared_sign, input_name};
use crate::listing::Listing;

/// An integer input that the function has a use for.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub name: String,
    value: Value,
    width: Width,
    sign: Sign,
}

/// A number, plus an input or its remainder.
#[derive(Clone, Debug, PartialEq)]
struct Side {
    term: Option<Term>,
    offset: i128,
}

#[derive(Clone, Debug, PartialEq)]
struct Term {
    input: Input,
    modulus: Option<i128>,
}

/// Compares integers, so its predicate is a signed one.
struct Clause(Side, Predicate, Side);

pub fn inputs(listing: &Listing) -> Vec<Input> {
    let f = &listing.function;
    let input = |value: Value| {
        let width = f[value].ty.width().filter(|width| width.bits() <= 64)?;
        let (name, sign) = (input_name(listing, value), declared_sign(listing, value));
        let is_wanted = !f[value].ty.is_pointer() && !listing.uses.of(value).is_empty();
        is_wanted.then_some(Input { name, value, width, sign })
    };
    f.inputs().filter_map(input).collect()
}

/// A copy of the function that assumes `text` on entry, or a sentence that says what is wrong.
pub fn assuming(listing: &Listing, text: &str) -> Result<Function, String> {
    let clauses = parse::clauses(text, &inputs(listing))?;
    if contradict(&clauses) {
        return Err("No inputs can satisfy that.".into());
    }
    let mut writer = Writer(listing.function.clone());
    let own = std::mem::take(&mut writer.0[Block::ENTRY].instructions);
    clauses.iter().for_each(|clause| writer.assume(clause));
    if own.is_empty() {
        // The entry of a fragment is not given.
        writer.add(Op::Choose, Type::Void, &[]);
    }
    writer.0[Block::ENTRY].instructions.extend(own);
    Ok(writer.0)
}

impl Term {
    fn range(&self) -> Interval {
        let all = Interval::of_type(self.input.width, self.input.sign);
        match self.modulus {
            Some(modulus) => Interval::new(all.low.max(1 - modulus), modulus - 1),
            None => all,
        }
    }
}

/// Anything follows from a contradiction, so the plain ones are refused. The clauses bound the
/// differences between terms, and the shortest paths (Floyd and Warshall) combine those bounds.
fn contradict(clauses: &[Clause]) -> bool {
    let sides = clauses.iter().flat_map(|Clause(left, _, right)| [&left.term, &right.term]);
    let terms: Vec<&Option<Term>> = sides.collect();
    let range = |term: &Option<Term>| term.as_ref().map_or(Interval::point(0), Term::range);
    // `most[a][b]` is the most that term `a` can exceed term `b` by.
    let excess = |a, b| if a == b { 0 } else { range(a).high - range(b).low };
    let mut most: Vec<Vec<i128>> =
        terms.iter().map(|a| terms.iter().map(|b| excess(a, b)).collect()).collect();
    // Each `≠` may trim an end, after which another can.
    for _ in 0..=clauses.len() {
        for (place, Clause(left, predicate, right)) in clauses.iter().enumerate() {
            let (a, b, gap) = (2 * place, 2 * place + 1, right.offset - left.offset);
            for (a, b, predicate, gap) in
                [(a, b, *predicate, gap), (b, a, predicate.swapped(), -gap)]
            {
                most[a][b] = match predicate {
                    Predicate::Slt => most[a][b].min(gap - 1),
                    Predicate::Sle | Predicate::Eq => most[a][b].min(gap),
                    Predicate::Ne if most[a][b] == gap => gap - 1,
                    _ => most[a][b],
                };
            }
        }
        for via in 0..terms.len() {
            for a in 0..terms.len() {
                for b in 0..terms.len() {
                    most[a][b] = most[a][b].min(most[a][via].saturating_add(most[via][b]));
                }
            }
        }
        if (0..terms.len()).any(|a| most[a][a] < 0) {
            return true;
        }
    }
    false
}

struct Writer(Function);

impl Writer {
    fn add(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.0.add_value(op, ty, Span::default());
        self.0.set_operands(value, operands.iter().map(|&operand| (operand, Span::default())));
        self.0.append(Block::ENTRY, value);
        value
    }

    fn number(&mut self, number: i128, width: Width) -> Value {
        let op = width.signed(number as u128).try_into().map_or(Op::Constant, Op::Int);
        let value = self.0.add_value(op, Type::Int(width.bits()), Span::default());
        let text = self.0.add_text(&number.to_string());
        self.0.spellings[value] = text;
        if op == Op::Constant {
            self.0[value].name = text;
        }
        value
    }

    /// In the inputs' own type where that holds both sides, and otherwise in a wider one.
    fn assume(&mut self, Clause(left, predicate, right): &Clause) {
        let types =
            [left, right].map(|it| it.term.as_ref().map(|it| (it.input.width, it.input.sign)));
        let Some((width, sign)) = types.into_iter().flatten().max_by_key(|it| it.0) else { return };
        let fits = |side: &Side| match &side.term {
            Some(Term { input, .. }) => {
                side.offset == 0 && (input.width, input.sign) == (width, sign)
            }
            None => Interval::of_type(width, sign).contains(Interval::point(side.offset)),
        };
        let is_small = |side: &Side| side.offset.unsigned_abs() < 1 << 62;
        let wide = if width.bits() <= 32 && is_small(left) && is_small(right) { 64 } else { 80 };
        let (width, sign) = match Width::new(wide) {
            Some(wide) if !fits(left) || !fits(right) => (wide, Sign::Signed),
            _ => (width, sign),
        };
        // A multiple of a power of two is one in either reading, and the analysis knows the unsigned.
        let is_multiple = matches!(predicate, Predicate::Eq | Predicate::Ne)
            && left.offset == 0
            && *right == Side { term: None, offset: 0 };
        let sides = [left, right].map(|side| self.side(side, width, is_multiple));
        let predicate = predicate.with_sign(sign == Sign::Signed);
        let test = self.add(Op::Compare(predicate), Type::BOOL, &sides);
        self.add(Op::Intrinsic(Intrinsic::Assume), Type::Void, &[test]);
    }

    fn side(&mut self, side: &Side, width: Width, is_multiple: bool) -> Value {
        let Some(Term { input, modulus }) = &side.term else {
            return self.number(side.offset, width);
        };
        let (mut value, is_signed) = (input.value, input.sign == Sign::Signed);
        if let Some(modulus) = *modulus {
            let is_low_bits = is_multiple && (modulus as u128).is_power_of_two();
            let op = if is_signed && !is_low_bits { BinaryOp::SRem } else { BinaryOp::URem };
            let modulus = self.number(modulus, input.width);
            value = self.add(Op::Binary(op), self.0[value].ty, &[value, modulus]);
        }
        if input.width < width {
            let op = if is_signed { CastOp::SExt } else { CastOp::ZExt };
            value = self.add(Op::Cast(op), Type::Int(width.bits()), &[value]);
            self.0[value].flags = Flags::IMPLICIT;
        }
        if side.offset != 0 {
            let op = if side.offset < 0 { BinaryOp::Sub } else { BinaryOp::Add };
            let offset = self.number(side.offset.abs(), width);
            value = self.add(Op::Binary(op), Type::Int(width.bits()), &[value, offset]);
        }
        value
    }
}
