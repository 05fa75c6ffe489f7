//! The types that declarations spell.

use phiscope_ir::{Op, Span};

use super::{Home, Lowerer, Object};
use crate::DEEPEST;
use crate::c::symbols::Symbol;
use crate::c::syntax::{Base, Declaration, Declarator, Derivation, Expr, Specifiers, Typed};
use crate::c::types::{Field, Kind, Length, Record, Type};
use crate::faults::too_deep;

/// How many dimensions a name may get from its subscripts, if it has no declaration.
pub const MOST_IMPLIED_DIMENSIONS: usize = 32;
const LARGEST_OBJECT: u64 = 1 << 48;

fn derivations<'t>(ty: &'t Type) -> usize {
    let inner = |ty: &&'t Type| match &ty.kind {
        Kind::Pointer(inner) | Kind::Array(inner, _) => Some(&**inner),
        _ => None,
    };
    std::iter::successors(Some(ty), inner).count() - 1
}

/// A struct or union that is being laid out.
struct Layout<'t, 's> {
    record: usize,
    tag: Symbol,
    /// Those still to come.
    members: &'t [Declaration<'s>],
    /// The struct that the first of them defines has had its turn.
    has_inner: bool,
    fields: Vec<Field<'s>>,
    size: u64,
    alignment: u64,
}

impl<'t, 's> Layout<'t, 's> {
    fn new(record: usize, tag: Symbol, members: &'t [Declaration<'s>]) -> Self {
        Layout { record, tag, members, has_inner: false, fields: Vec::new(), size: 0, alignment: 1 }
    }
}

/// What becomes of an array's length.
#[derive(Clone, Copy, PartialEq)]
pub enum Lengths {
    Evaluated,
    /// All but the outermost, as that array is a pointer.
    OfParameter,
    /// As in a prototype.
    Ignored,
}

impl<'s> Lowerer<'s, '_> {
    pub(super) fn base_type(&mut self, specifiers: &Specifiers<'s>) -> Type {
        let ty = match &specifiers.base {
            Base::Unstated => Type::INT,
            Base::Basic(ty) => ty.clone(),
            Base::Typedef(symbol) | Base::Enum { tag: symbol, constants: None } => {
                self.types.get(symbol).cloned().unwrap_or(Type::INT)
            }
            Base::Enum { tag, constants: Some(constants) } => self.enumeration(*tag, constants),
            Base::Record { tag, is_union, fields } => {
                let record = self.record(*tag, *is_union, specifiers.definition.as_deref());
                fields.iter().for_each(|fields| self.lay_out(Layout::new(record, *tag, fields)));
                Kind::Record(record).into()
            }
        };
        ty.qualified(specifiers.qualifiers)
    }

    /// As in gcc and clang, the type is unsigned unless a constant is negative. Constants are `int`.
    fn enumeration(&mut self, tag: Symbol, constants: &[(Symbol, Option<Expr<'s>>)]) -> Type {
        let (mut next, mut is_signed) = (0, false);
        for (symbol, value) in constants {
            let number =
                value.as_ref().map_or(next, |value| self.constant_integer(value, &Type::LONG));
            if i32::try_from(number).is_err() {
                self.complain(self.symbols[*symbol].span, "expected a value that fits in an `int`");
            }
            let constant = Some(Op::Int((number as i32).into()));
            self.statics.insert(*symbol, Object { ty: Type::INT, home: Home::Nowhere, constant });
            is_signed |= number < 0;
            next = number.wrapping_add(1);
        }
        let ty = Type::integer(32, is_signed);
        if self.types.insert(tag, ty.clone()).is_some() {
            let tag = &self.symbols[tag];
            self.complain(tag.span, format!("`enum {}` is already defined", tag.name));
        }
        ty
    }

    fn record(&mut self, tag: Symbol, is_union: bool, definition: Option<&str>) -> usize {
        if let Some(&Type { kind: Kind::Record(record), .. }) = self.types.get(&tag) {
            return record;
        }
        let spelling = match self.symbols[tag].name {
            "" => definition.unwrap_or_default().to_owned(),
            name => format!("{} {name}", if is_union { "union" } else { "struct" }),
        };
        self.records.0.push(Record { spelling, is_union, ..Record::default() });
        self.types.insert(tag, Kind::Record(self.records.0.len() - 1).into());
        self.records.0.len() - 1
    }

    fn lay_out(&mut self, outermost: Layout<'_, 's>) {
        let mut open = vec![outermost];
        while let Some(mut layout) = open.pop() {
            let Some((member @ Declaration { specifiers, .. }, rest)) =
                layout.members.split_first()
            else {
                self.complete(layout);
                continue;
            };
            let base =
                if let Base::Record { tag, is_union, fields: Some(fields) } = &specifiers.base {
                    let inner = self.record(*tag, *is_union, specifiers.definition.as_deref());
                    if !std::mem::replace(&mut layout.has_inner, true) {
                        open.extend([layout, Layout::new(inner, *tag, fields)]);
                        continue;
                    }
                    Type::from(Kind::Record(inner)).qualified(specifiers.qualifiers)
                } else {
                    self.base_type(specifiers)
                };
            member.declarators.iter().for_each(|it| self.add_field(&mut layout, base.clone(), it));
            open.push(Layout { members: rest, has_inner: false, ..layout });
        }
    }

    fn add_field(&mut self, layout: &mut Layout<'_, 's>, base: Type, declarator: &Declarator<'s>) {
        let ty = self.derive(base, declarator, Lengths::Evaluated);
        let is_flexible = matches!(ty.kind, Kind::Array(_, Length::Unknown));
        let Some(size) = self.records.size(&ty).or(is_flexible.then_some(0)) else {
            return self
                .complain(declarator.span, "expected a field whose size is known and constant");
        };
        let alignment = self.records.alignment(&ty);
        let is_union = self.records.0[layout.record].is_union;
        let offset = if is_union { 0 } else { layout.size.next_multiple_of(alignment) };
        layout.size = self.bounded(layout.size.max(offset + size), declarator.span);
        layout.alignment = layout.alignment.max(alignment);
        layout.fields.push(Field { name: declarator.name.text, ty, offset });
    }

    fn complete(&mut self, Layout { record, tag, fields, size, alignment, .. }: Layout<'_, 's>) {
        let data = &mut self.records.0[record];
        if data.size.is_some() {
            let message = format!("`{}` is already defined", data.spelling);
            return self.complain(self.symbols[tag].span, message);
        }
        (data.fields, data.size, data.alignment) =
            (fields, Some(size.next_multiple_of(alignment)), alignment);
    }

    fn bounded(&mut self, size: u64, span: Span) -> u64 {
        if size > LARGEST_OBJECT {
            self.complain(span, "expected an object of at most 2⁴⁸ bytes");
        }
        size.min(LARGEST_OBJECT)
    }

    pub(super) fn derive(
        &mut self,
        mut ty: Type,
        declarator: &Declarator<'s>,
        lengths: Lengths,
    ) -> Type {
        if derivations(&ty) + declarator.derivations.len() > DEEPEST {
            self.complain(declarator.span, too_deep("pointers and arrays"));
            return Type::INT;
        }
        for (place, derivation) in (1..).zip(&declarator.derivations) {
            let is_adjusted =
                lengths != Lengths::Evaluated && place == declarator.derivations.len();
            ty = match derivation {
                Derivation::Pointer(qualifiers) => ty.pointer().qualified(*qualifiers),
                Derivation::Array(_, qualifiers) if is_adjusted => {
                    ty.pointer().qualified(*qualifiers)
                }
                Derivation::Array(Some(length), _) if lengths != Lengths::Ignored => {
                    self.array_of(ty, length)
                }
                Derivation::Array(..) => ty.array(Length::Unknown),
            };
        }
        if lengths != Lengths::Evaluated && matches!(ty.kind, Kind::Array(..)) {
            ty.decayed()
        } else {
            ty
        }
    }

    fn array_of(&mut self, element: Type, length: &Expr<'s>) -> Type {
        let count = self.wanting_constant(length);
        if !count.ty.is_integer() {
            self.complain(length.span, "expected an integer as the length");
            return element.array(Length::Fixed(1));
        }
        let count = self.as_index(count);
        let Some(fixed) = self.constant_int(&count) else {
            if !self.body.is_function {
                self.complain(length.span, "expected a constant length outside a function");
                return element.array(Length::Fixed(1));
            }
            let only_value =
                length.symbol().and_then(|symbol| match self.body.objects.get(&symbol)? {
                    Object { home: Home::Variable(_, only), ty, .. } if *ty == count.ty => *only,
                    _ => None,
                });
            let value = only_value.unwrap_or_else(|| {
                let place = self.temporary(&count.ty, length.span);
                self.write(&place, count, length.span)
            });
            return element.array(Length::Variable(value));
        };
        if fixed < 0 {
            self.complain(length.span, "expected a length that is not negative");
        }
        let size = self.records.size(&element).unwrap_or(1).saturating_mul(fixed as u64);
        let fits = self.bounded(size, length.span) == size;
        element.array(Length::Fixed(if fits { fixed as u64 } else { 1 }))
    }

    pub(super) fn type_of(&mut self, typed: &Typed<'s>, lengths: Lengths) -> Type {
        let base = match (&typed.specifiers.base, typed.declarator.symbol) {
            (Base::Unstated, Some(symbol)) if typed.declarator.derivations.is_empty() => {
                (0..self.symbols[symbol].rank.min(MOST_IMPLIED_DIMENSIONS))
                    .fold(Type::INT, |ty, _| ty.pointer())
            }
            _ => self.base_type(&typed.specifiers),
        };
        self.derive(base, &typed.declarator, lengths)
    }
}
