//! Instructions that reserve, address, read and write memory.

use phiscope_ir::{Flags, Op, Span, Type};

use super::body::{Instruction, Reader};
use super::keywords::Opcode;
use super::lexer::Kind;
use super::operand::Family;
use super::syntax::{Result, fault};
use super::types::{Shape, TypeId};

const ORDERINGS: [&str; 6] = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];

impl Reader<'_, '_> {
    pub fn alloca(&mut self) -> Result<Instruction> {
        let held = self.ty(Family::Any)?;
        let mut space = 0;
        while self.eat_inner_comma() {
            if self.lexer.eat_word("align") {
                self.lexer.number::<u64>()?;
            } else if let Some(named) = self.types.address_space(&mut self.lexer)? {
                space = named;
            } else if self.operands.is_empty() {
                self.scalar(Family::Int)?;
            } else {
                return self.lexer.expected("`align` or `addrspace`");
            }
        }
        if self.operands.first().is_some_and(|&(count, _)| self.function.int(count) == Some(1)) {
            self.operands.clear();
        }
        let is_bytes = matches!(self.types.shape(held), Shape::Array(_, TypeId::BYTE));
        let slot = Op::Slot {
            size: self.types.stride(held).unwrap_or(u64::MAX),
            holds: (!is_bytes).then(|| self.types.lower(held)),
        };
        Ok(Instruction::new(slot, self.types.pointer(space)))
    }

    /// Reads a typed operand that is no vector.
    pub fn scalar(&mut self, family: Family) -> Result<TypeId> {
        let start = self.lexer.token.span.start;
        let ty = self.ty(family)?;
        if let Type::Other(_) = self.types.lower(ty) {
            return self.wrong_type(start, "a type that is no vector");
        }
        self.operand(ty)?;
        Ok(ty)
    }

    pub fn load(&mut self, flags: Flags) -> Result<Instruction> {
        let ty = self.ty(Family::Any)?;
        self.place(ty, flags)?;
        Ok(Instruction::new(Op::Load, ty))
    }

    pub fn store(&mut self, flags: Flags) -> Result<Instruction> {
        let ty = self.typed(Family::Any)?;
        self.place(ty, flags)?;
        Ok(Instruction::new(Op::Store, TypeId::VOID))
    }

    fn place(&mut self, moved: TypeId, flags: Flags) -> Result<()> {
        if let ty @ Type::Other(_) = self.types.lower(moved)
            && self.function.sizes.iter().all(|it| it.0 != ty)
        {
            self.function.sizes.extend(self.types.bits(moved).map(|bits| (ty, bits.div_ceil(8))));
        }
        self.lexer.expect(b',')?;
        self.scalar(Family::Pointer)?;
        if flags.contains(Flags::ATOMIC) { self.ordering() } else { Ok(()) }
    }

    fn ordering(&mut self) -> Result<()> {
        if self.lexer.eat_word("syncscope") {
            self.lexer.skip_brackets()?;
        }
        if ORDERINGS.iter().any(|ordering| self.lexer.eat_word(ordering)) {
            return Ok(());
        }
        self.lexer.expected("an ordering such as `seq_cst`")
    }

    /// Reads `fence`, `cmpxchg`, `atomicrmw` or `va_arg`, and returns the type of its result.
    pub fn memory_update(&mut self, opcode: Opcode) -> Result<TypeId> {
        let ty = match opcode {
            Opcode::CmpXchg => {
                self.typed(Family::Pointer)?;
                let ty = self.next_typed(Family::Any)?;
                self.lexer.expect(b',')?;
                self.typed_as(ty)?;
                self.ordering()?;
                let fields = [ty, TypeId::BOOL].into_iter().collect();
                self.types.intern(Shape::Struct { fields, packed: false })
            }
            Opcode::AtomicRmw => {
                self.lexer.expect_kind(Kind::Word, "an operation such as `add`")?;
                self.typed(Family::Pointer)?;
                self.next_typed(Family::Any)?
            }
            Opcode::VaArg => {
                self.typed(Family::Any)?;
                self.lexer.expect(b',')?;
                return self.ty(Family::Any);
            }
            _ => TypeId::VOID,
        };
        self.ordering()?;
        Ok(ty)
    }

    /// Reads a `getelementptr`. It is [`Op::Other`] unless it yields one pointer, every stride is
    /// known, and its arithmetic is as wide as the pointer.
    pub fn address(&mut self) -> Result<Instruction> {
        let mut indexed = self.ty(Family::Any)?;
        let mut ty = self.next_typed(Family::Pointer)?;
        let mut offset_type = self.types.index_width(ty).map(|bits| self.types.int(bits));
        let mut is_first = true;
        while self.eat_inner_comma() {
            let index_type = self.typed(Family::Int)?;
            if let Type::Other(_) = self.types.lower(index_type) {
                offset_type = None;
                if self.types.lower(ty).is_pointer() {
                    ty = self.types.as_many(ty, index_type);
                }
            }
            let last = self.operands.len() - 1;
            let (index, span) = self.operands[last];
            let stride = match self.types.shape(indexed) {
                _ if std::mem::take(&mut is_first) => self.types.stride(indexed),
                Shape::Struct { .. } if self.function[index].op == Op::Constant => {
                    indexed = TypeId::UNKNOWN;
                    None
                }
                Shape::Struct { .. } => {
                    let Op::Int(field) = self.function[index].op else {
                        return fault(span, "expected a constant, as this index picks a field");
                    };
                    let field = usize::try_from(field).unwrap_or(usize::MAX);
                    let offset = self.types.field_offset(indexed, field);
                    indexed = self.member(indexed, field, span)?;
                    offset.zip(offset_type).map(|(offset, ty)| {
                        self.operands[last].0 = self.int(ty, offset.into(), span);
                        1
                    })
                }
                shape => {
                    let in_vector = matches!(shape, Shape::Vector { .. });
                    indexed = self.member(indexed, 0, span)?;
                    // A vector's elements are packed bit to bit, without an array's padding.
                    let bits = self.types.bits(indexed);
                    self.types.stride(indexed).filter(|bytes| !in_vector || bits == Some(bytes * 8))
                }
            };
            offset_type = offset_type.filter(|_| stride.is_some());
            if let Some((ty, stride)) = offset_type.zip(stride) {
                let stride = self.int(ty, stride.into(), Span::default());
                self.operands.push((stride, Span::default()));
            }
        }
        if offset_type.is_none() {
            self.operands.retain(|(_, mention)| !mention.is_empty());
        }
        Ok(Instruction::new(if offset_type.is_some() { Op::Address } else { Op::Other }, ty))
    }

    /// The type of the member that the index at `span` picks.
    pub fn member(&self, ty: TypeId, index: usize, span: Span) -> Result<TypeId> {
        self.types.member(ty, index).map_or_else(
            || {
                let (ty, found) = (self.types.describe(ty), self.lexer.quote(span));
                fault(span, format!("expected the index of a member of `{ty}`, found {found}"))
            },
            Ok,
        )
    }
}
