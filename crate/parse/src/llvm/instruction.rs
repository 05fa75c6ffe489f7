//! Instructions that compute a value from their operands.

use phiscope_ir::{CastOp, Flags, FloatOp, FloatPredicate, Op, Predicate};

use super::body::{Instruction, Reader};
use super::keywords::{self, Opcode};
use super::lexer::Kind;
use super::operand::Family;
use super::syntax::{Result, fault};
use super::types::{Shape, TypeId};

/// In the order of their bits in [`FloatPredicate`].
const FLOAT_PREDICATES: [&str; 16] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult",
    "ule", "une", "true",
];

impl Reader<'_, '_> {
    /// Reads from the opcode up to the attachments.
    pub fn instruction(&mut self, opcode: Opcode) -> Result<Instruction> {
        if opcode == Opcode::Phi && self.is_past_phis {
            return fault(self.lexer.token.span, "expected every phi at the start of its block");
        }
        self.lexer.advance();
        let flags = self.flags(opcode);
        let other = |ty| Instruction::new(Op::Other, ty);
        let instruction = match opcode {
            Opcode::Binary(op) => Instruction::new(Op::Binary(op), self.pair(Family::Int)?),
            Opcode::Float(op @ FloatOp::Neg) => {
                Instruction::new(Op::FloatArithmetic(op), self.typed(Family::Float)?)
            }
            Opcode::Float(op) => {
                Instruction::new(Op::FloatArithmetic(op), self.pair(Family::Float)?)
            }
            Opcode::Cast(op) => self.cast(op)?,
            Opcode::AddressCast => other(self.conversion(Family::Pointer, Family::Pointer)?.1),
            Opcode::PtrToAddr => other(self.conversion(Family::Pointer, Family::Int)?.1),
            Opcode::ICmp => {
                let index = self.predicate(&Predicate::ALL.map(Predicate::name))?;
                self.comparison(Op::Compare(Predicate::ALL[index]), Family::IntOrPointer)?
            }
            Opcode::FCmp => {
                let outcomes = self.predicate(&FLOAT_PREDICATES)? as u8;
                let predicate = FloatPredicate::from_bits_truncate(outcomes);
                self.comparison(Op::FloatCompare(predicate), Family::Float)?
            }
            Opcode::Select => self.select()?,
            Opcode::Phi => self.phi()?,
            Opcode::Freeze => Instruction::new(Op::Freeze, self.typed(Family::Any)?),
            Opcode::Alloca => self.alloca()?,
            Opcode::Load => self.load(flags)?,
            Opcode::Store => self.store(flags)?,
            Opcode::GetElementPtr => self.address()?,
            Opcode::Fence | Opcode::CmpXchg | Opcode::AtomicRmw | Opcode::VaArg => {
                other(self.memory_update(opcode)?).with(Flags::WRITES)
            }
            Opcode::ExtractValue => self.extract_value()?,
            Opcode::InsertValue => {
                let aggregate = self.typed(Family::Any)?;
                self.next_typed(Family::Any)?;
                self.member_path(aggregate)?;
                other(aggregate)
            }
            Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector => {
                other(self.vector_operation(opcode)?)
            }
            Opcode::Call => self.call()?,
            Opcode::TailCall => {
                self.lexer.expect_word("call")?;
                self.call()?
            }
            Opcode::LandingPad => other(self.landing_pad()?),
            Opcode::FuncletPad => self.funclet_pad()?,
            Opcode::Terminator(terminator) => self.terminator(terminator)?,
        };
        Ok(instruction.with(flags))
    }

    fn flags(&mut self, opcode: Opcode) -> Flags {
        let mut flags = Flags::empty();
        while self.lexer.token.kind == Kind::Word
            && let Some(flag) = keywords::flag(self.lexer.token.text)
            && opcode.flags().contains(flag)
        {
            flags |= flag;
            self.lexer.advance();
        }
        flags
    }

    /// Whether a comma follows, and after it more than the attachments.
    pub fn eat_inner_comma(&mut self) -> bool {
        let before = self.lexer;
        let inner = self.lexer.eat(b',') && self.lexer.token.kind != Kind::Metadata;
        if !inner {
            self.lexer = before;
        }
        inner
    }

    /// Reads `type a, b`.
    fn pair(&mut self, family: Family) -> Result<TypeId> {
        let ty = self.typed(family)?;
        self.lexer.expect(b',')?;
        self.operand(ty)?;
        Ok(ty)
    }

    fn predicate(&mut self, names: &[&str]) -> Result<usize> {
        match names.iter().position(|name| self.lexer.eat_word(name)) {
            Some(index) => Ok(index),
            None => self.lexer.expected(&format!("a predicate such as `{}`", names[1])),
        }
    }

    fn comparison(&mut self, op: Op, family: Family) -> Result<Instruction> {
        let ty = self.pair(family)?;
        Ok(Instruction::new(op, self.types.as_many(TypeId::BOOL, ty)))
    }

    /// Reads `type value to type`. Returns both types, and where the second starts.
    fn conversion(&mut self, from: Family, to: Family) -> Result<(TypeId, TypeId, u32)> {
        let from = self.typed(from)?;
        self.lexer.expect_word("to")?;
        let start = self.lexer.token.span.start;
        Ok((from, self.ty(to)?, start))
    }

    fn cast(&mut self, op: CastOp) -> Result<Instruction> {
        use CastOp::*;
        let (from, to, start) = match op {
            Trunc | ZExt | SExt => self.conversion(Family::Int, Family::Int),
            PtrToInt => self.conversion(Family::Pointer, Family::Int),
            IntToPtr => self.conversion(Family::Int, Family::Pointer),
            Bitcast => self.conversion(Family::Any, Family::Any),
            FloatResize => self.conversion(Family::Float, Family::Float),
            FloatToSigned | FloatToUnsigned => self.conversion(Family::Float, Family::Int),
            SignedToFloat | UnsignedToFloat => self.conversion(Family::Int, Family::Float),
        }?;
        let same_length =
            self.types.as_many(TypeId::BOOL, from) == self.types.as_many(TypeId::BOOL, to);
        let bits = (self.types.bits(from), self.types.bits(to));
        let relation = match (op, self.types.scalar(from), self.types.scalar(to)) {
            (Bitcast, Shape::Pointer(from), Shape::Pointer(to))
                if from == to && bits.0 == bits.1 =>
            {
                None
            }
            (Bitcast, Shape::Pointer(_), _) | (Bitcast, _, Shape::Pointer(_)) => {
                Some("of the kind of")
            }
            (Bitcast, ..) if let (Some(from), Some(to)) = bits => {
                (from != to).then_some("as wide as")
            }
            (Bitcast, ..) => None,
            _ if !same_length => Some("with as many elements as"),
            (Trunc, Shape::Int(from), Shape::Int(to)) if to >= from => Some("narrower than"),
            (ZExt | SExt, Shape::Int(from), Shape::Int(to)) if to <= from => Some("wider than"),
            _ => None,
        };
        if let Some(relation) = relation {
            let from = self.types.describe(from);
            return self.wrong_type(start, &format!("a type {relation} `{from}`"));
        }
        Ok(Instruction::new(Op::Cast(op), to))
    }

    fn select(&mut self) -> Result<Instruction> {
        let start = self.lexer.token.span.start;
        let condition = self.typed(Family::Int)?;
        let condition_span = self.lexer.since(start);
        let ty = self.next_typed(Family::Any)?;
        if condition != TypeId::BOOL && condition != self.types.as_many(TypeId::BOOL, ty) {
            let found = self.lexer.quote(condition_span);
            return fault(
                condition_span,
                format!("expected a condition of type `i1`, found {found}"),
            );
        }
        self.lexer.expect(b',')?;
        self.typed_as(ty)?;
        Ok(Instruction::new(Op::Select, ty))
    }

    /// The operands stay in source order until the block's edges are known.
    fn phi(&mut self) -> Result<Instruction> {
        let ty = self.ty(Family::Any)?;
        let mut goes_on = self.lexer.at(b'[') || !self.lexer.token.starts_line;
        while goes_on {
            self.lexer.expect(b'[')?;
            self.operand(ty)?;
            self.lexer.expect(b',')?;
            let label = self.lexer.expect_kind(Kind::Local, "a label such as `%entry`")?;
            self.pending.incoming.push((self.instructions.len(), label));
            self.lexer.expect(b']')?;
            goes_on = self.eat_inner_comma();
        }
        Ok(Instruction::new(Op::Phi(None), ty))
    }

    fn extract_value(&mut self) -> Result<Instruction> {
        let aggregate = self.typed(Family::Any)?;
        let (ty, sole_index) = self.member_path(aggregate)?;
        let op = sole_index.filter(|_| ty != TypeId::UNKNOWN).map_or(Op::Other, Op::Extract);
        Ok(Instruction::new(op, ty))
    }

    /// Reads `, 0, 1`. Returns the type of that member, and the index if there is only one.
    fn member_path(&mut self, mut ty: TypeId) -> Result<(TypeId, Option<u32>)> {
        self.lexer.expect(b',')?;
        let mut is_first = true;
        loop {
            let span = self.lexer.token.span;
            let index: u32 = self.lexer.number()?;
            ty = self.member(ty, index as usize, span)?;
            if !self.eat_inner_comma() {
                return Ok((ty, is_first.then_some(index)));
            }
            is_first = false;
        }
    }

    fn vector_operation(&mut self, opcode: Opcode) -> Result<TypeId> {
        let start = self.lexer.token.span.start;
        let vector = self.ty(Family::Any)?;
        let Shape::Vector { element, .. } = *self.types.shape(vector) else {
            return self.wrong_type(start, "a vector type");
        };
        self.operand(vector)?;
        if opcode != Opcode::ExtractElement {
            self.lexer.expect(b',')?;
            self.typed_as(if opcode == Opcode::InsertElement { element } else { vector })?;
        }
        let indices = self.next_typed(Family::Int)?;
        Ok(match opcode {
            Opcode::ExtractElement => element,
            Opcode::InsertElement => vector,
            _ => self.types.as_many(element, indices),
        })
    }
}
