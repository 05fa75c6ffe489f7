//! What can be assigned: variables, and objects in memory with their addresses.
//!
//! An address that is a `Slot`, a `Global`, an unspelled `Address` or a `Copy` spelled `*` is shown
//! as the object that lies there. A `Copy` spelled `&` is shown as the pointer.

use phiscope_ir::{BinaryOp, Content, Flags, Global, Op, Span, Value, Variable};

use super::{Home, Lowerer, Object, Operand};
use crate::c::syntax::{Expr, ExprKind, Name};
use crate::c::types::{Kind, Length, Qualifiers, Type};

#[derive(Clone)]
pub struct Place {
    pub at: At,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum At {
    Variable(Variable),
    Memory(Value),
    /// It is not an object, but this value.
    Nowhere(Value),
}

impl From<Operand> for Place {
    fn from(Operand { value, ty, span }: Operand) -> Place {
        Place { at: At::Nowhere(value), ty, span }
    }
}

impl<'s> Lowerer<'s, '_> {
    pub(super) fn place(&mut self, expr: &Expr<'s>) -> Place {
        let span = expr.span;
        match expr.kind {
            ExprKind::Name(symbol) => match self.object(*symbol) {
                Object { home: Home::Nowhere, .. } => self.value(expr).into(),
                object => self.place_of(&object, span),
            },
            ExprKind::String(bytes, text) => {
                let (size, name) = (bytes.len() as u64 + 1, text.clone());
                let contents = vec![(0, Content::Bytes(bytes.clone()))];
                self.add_global(Global { name, size, constant: true, contents });
                Place {
                    at: At::Memory(self.global(text)),
                    ty: Type::CHAR.array(Length::Fixed(size)),
                    span,
                }
            }
            ExprKind::Prefix("*", pointer) => self.dereference(pointer, span),
            ExprKind::Index(array, index) => self.subscript(array, index, span),
            ExprKind::Member { base, field, is_arrow } => {
                self.member(base, *field, *is_arrow, span)
            }
            ExprKind::Cast(ty, _, list) if matches!(*list.kind, ExprKind::List(..)) => {
                self.compound_literal(ty, list, span)
            }
            ExprKind::Part(part) => self.part(part),
            _ => self.value(expr).into(),
        }
    }

    pub(super) fn place_of(&mut self, object: &Object, span: Span) -> Place {
        let at = match &object.home {
            Home::Variable(variable, _) => At::Variable(*variable),
            Home::Slot(slot) => At::Memory(*slot),
            Home::Global(name) => At::Memory(self.global(name)),
            Home::Nowhere => return self.fault(span, "expected a variable, not a constant").into(),
        };
        Place { at, ty: object.ty.clone(), span }
    }

    /// The address of a global or a function. A function has one value for each.
    pub(super) fn global(&mut self, name: &str) -> Value {
        if let Some(&known) = self.body.globals.get(name) {
            return known;
        }
        let value = self.make(Op::Global, Type::VOID.pointer(), Span::default(), &[]).value;
        self.body.code.f[value].name = self.body.code.f.add_text(name);
        self.body.globals.insert(name.into(), value);
        value
    }

    pub(super) fn read(&mut self, place: &Place) -> Operand {
        let (ty, span) = (place.ty.decayed(), place.span);
        match place.at {
            At::Variable(variable) => self.make(Op::Get(variable), ty, span, &[]),
            At::Nowhere(value) => Operand { value, ty, span },
            At::Memory(value) if matches!(place.ty.kind, Kind::Array(..)) => {
                Operand { value, ty, span }
            }
            At::Memory(_) if self.records.size(&ty).is_none() => self.unsized_fault(&ty, span),
            At::Memory(value) => {
                let load =
                    self.make(Op::Load, ty, span, &[&Operand { value, ty: Type::VOID, span }]);
                self.flagged(load, volatility(place))
            }
        }
    }

    /// Emits the row, which has no say on `const`.
    pub(super) fn write(&mut self, place: &Place, value: Operand, span: Span) -> Value {
        let value = self.convert(value, &place.ty);
        let row = match place.at {
            At::Variable(variable) => {
                // In `i = f(i++)` the step comes first, and is lost.
                self.body
                    .deferred
                    .iter_mut()
                    .for_each(|steps| steps.retain(|step| step.0 != variable));
                self.make(Op::Set(variable), place.ty.unqualified(), span, &[&value])
            }
            At::Memory(address) => {
                let address = Operand { value: address, ty: Type::VOID, span: place.span };
                let store = self.make(Op::Store, Type::VOID, span, &[&value, &address]);
                let mut flags = volatility(place);
                flags.set(Flags::UNSIGNED, place.ty.is_integer() && !place.ty.is_signed());
                self.flagged(store, flags)
            }
            At::Nowhere(_) => {
                self.fault(place.span, "expected a variable or an element to assign to")
            }
        };
        self.body.code.emit(row.value);
        row.value
    }

    /// Evaluates `value` now, into a variable of its own.
    pub(super) fn spill(&mut self, value: Operand) -> Place {
        let (span, place) = (value.span, self.temporary(&value.ty, value.span));
        self.write(&place, value, span);
        place
    }

    pub(super) fn address_of(&mut self, place: &Place, span: Span) -> Operand {
        let At::Memory(value) = place.at else {
            return self.fault(place.span, "expected something that has an address");
        };
        let object = Operand { value, ty: Type::VOID, span: place.span };
        let pointer = self.make(Op::Copy, place.ty.clone().pointer(), span, &[&object]);
        self.spelled(pointer, "&")
    }

    fn dereference(&mut self, pointer: &Expr<'s>, span: Span) -> Place {
        let pointer = self.value(pointer);
        self.pointed_to(pointer, span)
    }

    pub(super) fn pointed_to(&mut self, pointer: Operand, span: Span) -> Place {
        let Some(ty) = pointer.ty.pointee().cloned() else {
            return self.mistyped(&pointer, "a pointer").into();
        };
        let address = self.make(Op::Copy, pointer.ty.clone(), span, &[&pointer]);
        Place { at: At::Memory(self.spelled(address, "*").value), ty, span }
    }

    /// `base` with one more index. The subscripts and fields of an object make one address.
    fn extended(&mut self, base: &Operand, index: &Operand, stride: &Operand, span: Span) -> At {
        let code = &mut self.body.code;
        let is_object =
            code.f[base.value].op == Op::Address && code.f.spelling(base.value).is_empty();
        let mut operands = vec![(base.value, base.span)];
        if is_object {
            let (values, mentions) = (code.f.operands(base.value), code.f.mentions(base.value));
            operands = values.iter().copied().zip(mentions.iter().copied()).collect();
        }
        operands.extend([(index.value, index.span), (stride.value, Span::default())]);
        let address = code.pending(Op::Address, phiscope_ir::Type::POINTER, span, &operands);
        code.f[address].flags = Flags::IN_BOUNDS | Flags::NUSW | Flags::STRICT;
        At::Memory(address)
    }

    fn subscript(&mut self, array: &Expr<'s>, index: &Expr<'s>, span: Span) -> Place {
        let (mut base, mut index) = (self.value(array), self.value(index));
        if index.ty.pointee().is_some() && base.ty.is_integer() {
            std::mem::swap(&mut base, &mut index);
        }
        self.element(&base, index, span)
    }

    pub(super) fn element(&mut self, base: &Operand, index: Operand, span: Span) -> Place {
        let Some(ty) = base.ty.pointee().cloned() else {
            return self.mistyped(base, "an array or a pointer").into();
        };
        let (index, stride) = (self.as_index(index), self.size_of(&ty, base.span));
        Place { at: self.extended(base, &index, &stride, span), ty, span }
    }

    /// As a signed integer of the same value.
    pub(super) fn as_index(&mut self, index: Operand) -> Operand {
        match index.ty.promoted() {
            ty if !ty.is_integer() => self.mistyped(&index, "an integer"),
            ty if ty.is_signed() => self.convert(index, &ty),
            _ => self.convert(index, &Type::LONG),
        }
    }

    fn member(&mut self, base: &Expr<'s>, field: Name, is_arrow: bool, span: Span) -> Place {
        let (value, ty) = if is_arrow {
            let pointer = self.value(base);
            let Some(ty) = pointer.ty.pointee().cloned() else {
                return self.mistyped(&pointer, "a pointer to a struct").into();
            };
            (pointer.value, ty)
        } else {
            match self.place(base) {
                Place {
                    at: At::Nowhere(value),
                    ty: ty @ Type { kind: Kind::Record(_), .. },
                    span,
                } => {
                    let copy = self.spill(Operand { value, ty, span });
                    (self.address_of_object(&copy), copy.ty)
                }
                place => (self.address_of_object(&place), place.ty),
            }
        };
        let base = Operand { value, ty, span: base.span };
        let Kind::Record(record) = base.ty.kind else {
            return self.mistyped(&base, "a struct").into();
        };
        let record = &self.records.0[record];
        match record.fields.iter().position(|it| it.name == field.text) {
            Some(index) => self.field(&base, index, is_arrow, span),
            None => self
                .fault(field.span, format!("`{}` has no field `{}`", record.spelling, field.text))
                .into(),
        }
    }

    pub(super) fn address_of_object(&mut self, place: &Place) -> Value {
        if let At::Memory(address) = place.at { address } else { self.read(place).value }
    }

    /// `record` has the struct's type, and its address as the value.
    pub(super) fn field(
        &mut self,
        record: &Operand,
        index: usize,
        is_arrow: bool,
        span: Span,
    ) -> Place {
        let Kind::Record(id) = record.ty.kind else { return record.clone().into() };
        let field = &self.records.0[id].fields[index];
        let ty = field.ty.clone().qualified(record.ty.qualifiers);
        let spelling = format!("{}{}", if is_arrow { "->" } else { "." }, field.name);
        let (offset, one) =
            (self.integer(field.offset as i64, Type::LONG), self.integer(1, Type::LONG));
        let offset = self.spelled(offset, &spelling);
        Place { at: self.extended(record, &offset, &one, span), ty, span }
    }

    /// In bytes, as a `long`: a constant, or the product of the variable lengths and a constant.
    pub(super) fn size_of(&mut self, ty: &Type, span: Span) -> Operand {
        let (mut ty, mut fixed, mut factors) = (ty, 1u64, Vec::new());
        while let Kind::Array(element, length) = &ty.kind {
            match *length {
                Length::Fixed(length) => fixed = fixed.saturating_mul(length),
                Length::Variable(value) => {
                    let bits = self.body.code.f[value].ty.width().map_or(64, |width| width.bits());
                    let length =
                        Operand { value, ty: Type::integer(bits, true), span: Span::default() };
                    factors.push(self.convert(length, &Type::LONG));
                }
                Length::Unknown => break,
            }
            ty = element;
        }
        let Some(size) = self.records.size(ty) else {
            let unread = self.unsized_fault(ty, span);
            return self.convert(unread, &Type::LONG);
        };
        let mut product = self.integer(fixed.saturating_mul(size) as i64, Type::LONG);
        for factor in factors.iter().rev() {
            product = self.make(Op::Binary(BinaryOp::Mul), Type::LONG, span, &[factor, &product]);
            product = self.flagged(product, Flags::NSW | Flags::STRICT);
        }
        product
    }

    fn unsized_fault(&mut self, ty: &Type, span: Span) -> Operand {
        self.fault(span, format!("the size of `{}` is not known", self.spell(ty, "")))
    }

    pub(super) fn mistyped(&mut self, found: &Operand, wanted: &str) -> Operand {
        self.fault(
            found.span,
            format!("expected {wanted}, but this is `{}`", self.spell(&found.ty, "")),
        )
    }
}

fn volatility(place: &Place) -> Flags {
    if place.ty.qualifiers.contains(Qualifiers::VOLATILE) {
        Flags::VOLATILE
    } else {
        Flags::empty()
    }
}
