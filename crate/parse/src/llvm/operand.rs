//! Operands: local values, globals and constants.

use phiscope_ir::{Op, Span, Type, Value, Width};

use super::body::{EarlyUse, Reader};
use super::constants::{Address, float, integer, is_decimal, unsigned_hex};
use super::demangled::Naming;
use super::lexer::{Kind, Lexer, Token};
use super::names::{Local, Name};
use super::syntax::{Result, fault};
use super::types::{Shape, TypeId};

/// A family of types that an instruction asks for. A vector counts as its element.
#[derive(Clone, Copy)]
pub enum Family {
    Int,
    Float,
    Pointer,
    IntOrPointer,
    Any,
}

impl<'a> Reader<'a, '_> {
    pub fn ty(&mut self, family: Family) -> Result<TypeId> {
        let start = self.lexer.token.span.start;
        let ty = self.types.read(&mut self.lexer)?;
        let what = match (family, self.types.scalar(ty)) {
            (Family::Int | Family::IntOrPointer, Shape::Int(_))
            | (Family::Pointer | Family::IntOrPointer, Shape::Pointer(_))
            | (Family::Float, Shape::Float(..)) => return Ok(ty),
            (Family::Any, Shape::Void | Shape::Function(_)) => "the type of a value",
            (Family::Any, _) => return Ok(ty),
            (Family::Int, _) => "an integer type",
            (Family::Float, _) => "a floating-point type",
            (Family::Pointer, _) => "a pointer type",
            (Family::IntOrPointer, _) => "an integer or pointer type",
        };
        self.wrong_type(start, what)
    }

    /// A fault in the type that runs from `start` to here.
    pub fn wrong_type<T>(&self, start: u32, what: &str) -> Result<T> {
        let span = self.lexer.since(start);
        fault(span, format!("expected {what}, found {}", self.lexer.quote(span)))
    }

    /// Reads a type and an operand of that type.
    pub fn typed(&mut self, family: Family) -> Result<TypeId> {
        let ty = self.ty(family)?;
        self.operand(ty)?;
        Ok(ty)
    }

    /// Reads a comma, a type and an operand of that type.
    pub fn next_typed(&mut self, family: Family) -> Result<TypeId> {
        self.lexer.expect(b',')?;
        self.typed(family)
    }

    /// Reads a type that must be `ty`, and an operand.
    pub fn typed_as(&mut self, ty: TypeId) -> Result<Value> {
        let start = self.lexer.token.span.start;
        if self.types.read(&mut self.lexer)? != ty {
            return self.wrong_type(start, &format!("`{}`", self.types.describe(ty)));
        }
        self.operand(ty)
    }

    /// Reads a value and adds it to the operands.
    pub fn operand(&mut self, ty: TypeId) -> Result<Value> {
        let start = self.lexer.token.span.start;
        let value = match self.lexer.token.kind {
            Kind::Local => self.local(ty)?,
            Kind::Global => self.global(ty, Naming::Data)?,
            _ => self.constant(ty)?,
        };
        self.operands.push((value, self.lexer.since(start)));
        Ok(value)
    }

    fn local(&mut self, ty: TypeId) -> Result<Value> {
        let (name, Token { text, span, .. }) = (Name::from(&self.lexer.token), self.lexer.token);
        let value = match self.names.get(name) {
            Some(Local::Value(value)) => value,
            Some(Local::Block(_)) => return self.lexer.found_instead("a value and not a label"),
            None => {
                let value = self.add_value(Op::Input, TypeId::UNKNOWN, span);
                self.function[value].name = self.function.add_text(text);
                self.names.insert(name, Local::Value(value));
                value
            }
        };
        if self.value_types[value] == TypeId::UNKNOWN {
            self.pending.uses.push(EarlyUse { user: self.instructions.len(), value, ty, span });
        } else {
            self.check_type(value, ty, span)?;
        }
        self.lexer.advance();
        Ok(value)
    }

    #[inline]
    pub fn check_type(&self, value: Value, ty: TypeId, mention: Span) -> Result<()> {
        if self.value_types[value] == ty {
            return Ok(());
        }
        let [wanted, found] = [ty, self.value_types[value]].map(|ty| self.types.describe(ty));
        let name = self.lexer.quote(mention);
        fault(
            mention,
            format!("expected a value of type `{wanted}`, but {name} has type `{found}`"),
        )
    }

    pub fn global(&mut self, ty: TypeId, naming: Naming) -> Result<Value> {
        if !self.types.lower(ty).is_pointer() {
            return self.no_value_of(ty);
        }
        let Token { text, span, .. } = self.lexer.global(naming)?;
        Ok(self.shared(Op::Global, ty, text, span))
    }

    /// The one value of this function that has this type and text.
    fn shared(&mut self, op: Op, ty: TypeId, text: &'a str, span: Span) -> Value {
        if let Some(&value) = self.globals.get(&(ty, text)) {
            return value;
        }
        let value = self.named(op, ty, text, span);
        self.globals.insert((ty, text), value);
        value
    }

    fn named(&mut self, op: Op, ty: TypeId, text: &str, span: Span) -> Value {
        let value = self.add_value(op, ty, span);
        self.function[value].name = self.function.add_text(text);
        value
    }

    /// A constant that is known only by its text, which runs from `start` to here.
    pub fn opaque_constant(&mut self, ty: TypeId, start: u32) -> Value {
        let span = self.lexer.since(start);
        self.named(Op::Constant, ty, &self.lexer.source[span.range()], span)
    }

    /// The constant whose bits are the low bits of `number`.
    pub fn int(&mut self, ty: TypeId, number: i128, span: Span) -> Value {
        let width = self.types.lower(ty).width();
        let number = width.map_or(number, |width: Width| width.signed(number as u128));
        let Ok(small) = i64::try_from(number) else {
            return self.named(Op::Constant, ty, &number.to_string(), span);
        };
        if let Some(&value) = self.ints.get(&(ty, small)) {
            return value;
        }
        let value = self.add_value(Op::Int(small), ty, span);
        self.ints.insert((ty, small), value);
        value
    }

    fn constant(&mut self, ty: TypeId) -> Result<Value> {
        let Token { kind, text, span, .. } = self.lexer.token;
        let lowered = self.types.lower(ty);
        let value = match (kind, text, lowered) {
            (Kind::Number, _, Type::Int(bits)) => match integer(text, bits) {
                Some(number) => self.int(ty, number, span),
                None if is_decimal(text) => self.shared(Op::Constant, ty, text, span),
                None => return self.no_value_of(ty),
            },
            (Kind::Word, "undef" | "poison", _) => self.add_value(Op::Undef, ty, span),
            (Kind::Word, "true", Type::BOOL) => self.int(ty, 1, span),
            (Kind::Word, "false", Type::BOOL)
            | (Kind::Word, "null" | "zeroinitializer", Type::Pointer { .. })
            | (Kind::Word, "zeroinitializer", Type::Int(_)) => self.int(ty, 0, span),
            (Kind::Word, "zeroinitializer", Type::Float | Type::Double) => {
                self.add_value(Op::Float(0.0), ty, span)
            }
            (Kind::Word, _, Type::Int(_)) if let Some(number) = unsigned_hex(text) => {
                self.int(ty, number as i128, span)
            }
            (Kind::Number, _, Type::Float | Type::Double) if let Some(number) = float(text) => {
                self.add_value(Op::Float(number), ty, span)
            }
            (Kind::Number, ..) if matches!(self.types.shape(ty), Shape::Float(..)) => {
                if !text.starts_with("0x") && float(text).is_none() {
                    return self.no_value_of(ty);
                }
                self.shared(Op::Constant, ty, text, span)
            }
            (Kind::Number, ..) | (Kind::Word, "true" | "false" | "null", _) => {
                return self.no_value_of(ty);
            }
            (Kind::Mark(b'[' | b'{' | b'<'), ..) if !matches!(lowered, Type::Other(_)) => {
                return self.no_value_of(ty);
            }
            _ => {
                let start = self.lexer;
                self.lexer.skip_constant()?;
                return Ok(self.expression(ty, start));
            }
        };
        self.lexer.advance();
        Ok(value)
    }

    /// The constant that runs from `start` to here.
    fn expression(&mut self, ty: TypeId, mut start: Lexer<'a>) -> Value {
        let span = self.lexer.since(start.token.span.start);
        let width = self.types.index_width(ty);
        let Some((Address { global, offset }, width)) =
            width.and_then(|width| Some((Address::read(&mut start, self.types)?, width)))
        else {
            return self.opaque_constant(ty, span.start);
        };
        let base = self.shared(Op::Global, ty, global, span);
        if offset == 0 {
            return base;
        }
        let offset_type = self.types.int(width);
        let operands = [base, self.int(offset_type, offset.into(), Span::default())];
        let address = self.opaque_constant(ty, span.start);
        self.function.set_operands(address, operands.map(|operand| (operand, Span::default())));
        address
    }

    fn no_value_of<T>(&self, ty: TypeId) -> Result<T> {
        self.lexer.expected(&format!("a value of type `{}`", self.types.describe(ty)))
    }
}
