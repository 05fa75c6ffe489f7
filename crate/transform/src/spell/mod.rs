//! The short form of instructions in every language: `s = s + a[i] * 2`, with temporaries folded
//! into the row that uses them. The caller decides what each value is called.

mod addresses;
mod folding;
mod operators;
mod source;

use phiscope_ir::{BinaryOp, Flags, FloatOp, Function, Intrinsic, Language, Op, Type, Value};

pub use folding::{Folded, folded};
use operators::{Binding, Infix, function_name};

#[derive(Clone, Debug, PartialEq)]
pub enum Piece<'f> {
    Text(&'f str),
    /// An operator that LLVM IR has in a signed form too.
    Unsigned(&'static str),
    Number(u64),
    /// The name that the row defines.
    Result(Value),
    /// A name, a constant, or the folded read of a variable.
    Operand(Value),
}

/// Whether [`row`] can spell it. Phis, and what no analysis understands, are left to the caller.
pub fn has_short_form(f: &Function, value: Value) -> bool {
    match f[value].op {
        Op::Phi(_) | Op::Unread => false,
        Op::Other => !f.spelling(value).is_empty(),
        Op::Slot { .. } => f.language != Language::Llvm,
        op @ Op::FloatCompare(_) => Infix::of(op).is_some(),
        _ => true,
    }
}

/// Nothing for what only the graph shows, such as a jump.
pub fn row<'f>(
    f: &'f Function,
    instruction: Value,
    folded: &Folded,
    is_used: bool,
) -> Vec<Piece<'f>> {
    let mut printer = Printer { f, folded, out: Vec::new() };
    printer.statement(instruction, is_used);
    printer.out
}

/// What the row of `instruction` has after its `=`.
pub fn expression<'f>(f: &'f Function, instruction: Value, folded: &Folded) -> Vec<Piece<'f>> {
    let mut printer = Printer { f, folded, out: Vec::new() };
    printer.expression(instruction);
    printer.out
}

/// `value` as it stands in the row of its user.
pub fn operand<'f>(f: &'f Function, value: Value, folded: &Folded) -> Vec<Piece<'f>> {
    let mut printer = Printer { f, folded, out: Vec::new() };
    printer.bare_operand(value);
    printer.out
}

struct Printer<'f, 'a> {
    f: &'f Function,
    folded: &'a Folded,
    out: Vec<Piece<'f>>,
}

impl<'f> Printer<'f, '_> {
    fn text(&mut self, text: &'f str) {
        self.out.push(Piece::Text(text));
    }

    fn is_llvm(&self) -> bool {
        self.f.language == Language::Llvm
    }

    fn statement(&mut self, instruction: Value, is_used: bool) {
        let f = self.f;
        let (data, operands) = (&f[instruction], f.operands(instruction));
        let keyword = match data.op {
            Op::Jump | Op::Choose | Op::Branch if !f.spelling(instruction).is_empty() => {
                return self.written_jump(instruction);
            }
            Op::Jump | Op::Choose => return,
            Op::Store if data.flags.contains(Flags::IMPLICIT) => return,
            Op::Return | Op::Unreachable if data.span.is_empty() && operands.is_empty() => return,
            Op::Slot { .. } if !self.is_llvm() => return self.declaration(instruction),
            Op::Branch => "if",
            Op::Switch => "switch",
            Op::Return => "return",
            Op::Unreachable => "unreachable",
            Op::Store => {
                self.object(operands[1]);
                self.text(" = ");
                return self.operand(operands[0], Binding::Conditional);
            }
            op => {
                let is_named = op != Op::Call && !f.name_of(instruction).is_empty();
                if data.ty != Type::Void && (is_used || is_named) || matches!(op, Op::Set(_)) {
                    self.out.extend([Piece::Result(instruction), Piece::Text(" = ")]);
                }
                self.expression(instruction);
                return;
            }
        };
        self.text(keyword);
        if let Some(&operand) = operands.first() {
            self.text(" ");
            self.operand(operand, Binding::Conditional);
        }
    }

    /// Puts parentheses around what `write` adds, if that binds less tightly than `floor`.
    fn enclosed(&mut self, floor: Binding, write: impl FnOnce(&mut Self) -> Binding) {
        let start = self.out.len();
        if write(self) < floor {
            self.out.insert(start, Piece::Text("("));
            self.text(")");
        }
    }

    fn operand(&mut self, value: Value, floor: Binding) {
        self.enclosed(floor, |this| this.bare_operand(value));
    }

    fn bare_operand(&mut self, value: Value) -> Binding {
        if self.folded[value] && self.f.variable_read(value).is_none() {
            return self.expression(value);
        }
        self.out.push(Piece::Operand(value));
        let is_negative =
            matches!(self.f[value].op, Op::Int(..0)) || self.f.spelling(value).starts_with('-');
        if is_negative { Binding::Prefix } else { Binding::Postfix }
    }

    fn expression(&mut self, value: Value) -> Binding {
        let f = self.f;
        let (op, spelling) = (f[value].op, f.spelling(value));
        match (op, f.operands(value)) {
            _ if f.variable_read(value).is_some() => self.out.push(Piece::Operand(value)),
            (Op::Address, _) if self.is_llvm() => return self.address(value),
            (Op::Address, _) => return self.source_address(value),
            (Op::Load, &[address]) => return self.object(address),
            (_, &[operand, ..]) if f[value].flags.contains(Flags::IMPLICIT) => {
                return self.bare_operand(operand);
            }
            (Op::Cast(_) | Op::Copy | Op::Other, &[operand])
                if spelling.starts_with(['(', '&', '*', '.']) =>
            {
                return self.prefix(spelling, operand);
            }
            (Op::Copy | Op::Set(_), &[operand]) => return self.bare_operand(operand),
            (Op::FloatArithmetic(FloatOp::Neg), &[operand]) => return self.prefix("-", operand),
            (Op::Binary(BinaryOp::Sub), &[_, operand]) if spelling == "-" => {
                return self.prefix("-", operand);
            }
            (_, &[operand, ..]) if matches!(spelling, "!" | "~") => {
                return self.prefix(spelling, operand);
            }
            (Op::Binary(BinaryOp::Xor), &[operand, one])
                if f[value].ty == Type::BOOL && f.int(one) == Some(1) =>
            {
                return self.prefix("!", operand);
            }
            (Op::Select, &[condition, yes, no]) => {
                self.operand(condition, Binding::Bitwise);
                self.text(" ? ");
                self.operand(yes, Binding::Bitwise);
                self.text(" : ");
                self.operand(no, Binding::Bitwise);
                return Binding::Conditional;
            }
            (Op::Extract(member), &[aggregate]) => {
                self.operand(aggregate, Binding::Postfix);
                self.out.extend([Piece::Text("."), Piece::Number(member.into())]);
            }
            (Op::Call, &[callee, ref arguments @ ..]) => {
                self.operand(callee, Binding::Postfix);
                self.arguments(arguments);
            }
            (Op::Slot { .. }, count) => {
                self.text("alloca");
                self.arguments(count);
            }
            (_, operands) => match (Infix::of(op), operands) {
                (Some(infix), &[left, right]) => return self.infix(value, infix, left, right),
                _ => {
                    // Their second operand only says what is poison.
                    let has_flag = matches!(
                        op,
                        Op::Intrinsic(Intrinsic::Abs | Intrinsic::Ctlz | Intrinsic::Cttz)
                    );
                    let name = function_name(op).filter(|_| spelling.is_empty());
                    self.text(name.unwrap_or(spelling));
                    if !operands.is_empty() {
                        self.arguments(if has_flag { &operands[..1] } else { operands });
                    }
                }
            },
        }
        Binding::Postfix
    }

    fn prefix(&mut self, sign: &'f str, operand: Value) -> Binding {
        self.text(sign);
        // `--x` would be another operator.
        let floor = match sign {
            "-" => Binding::Postfix,
            "... = " => Binding::Conditional,
            _ => Binding::Prefix,
        };
        self.operand(operand, floor);
        Binding::Prefix
    }

    fn infix(&mut self, value: Value, infix: Infix, left: Value, right: Value) -> Binding {
        let spelling = self.f.spelling(value);
        let (left_floor, right_floor) = match spelling {
            "&&" | "||" => (Binding::Comparison, Binding::Comparison),
            _ => infix.floors(),
        };
        self.operand(left, left_floor);
        if let (Op::Binary(BinaryOp::Add), Op::Int(negative @ ..0)) =
            (self.f[value].op, self.f[right].op)
            && self.f.spelling(right).is_empty()
        {
            self.out.extend([Piece::Text(" - "), Piece::Number(negative.unsigned_abs())]);
            return infix.binding;
        }
        let sign = match spelling {
            "" if infix.is_unsigned && self.is_llvm() => Piece::Unsigned(infix.sign),
            "" => Piece::Text(infix.sign),
            _ => Piece::Text(spelling),
        };
        self.out.extend([Piece::Text(" "), sign, Piece::Text(" ")]);
        self.operand(right, right_floor);
        infix.binding
    }

    fn arguments(&mut self, arguments: &[Value]) {
        self.text("(");
        for (place, &argument) in arguments.iter().enumerate() {
            self.out.extend((place > 0).then_some(Piece::Text(", ")));
            self.operand(argument, Binding::Conditional);
        }
        self.text(")");
    }
}
