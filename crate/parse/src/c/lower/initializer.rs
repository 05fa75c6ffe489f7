//! Initialisers: lists in braces, with designators and with inner braces left out.

use std::collections::BTreeSet;

use phiscope_ir::{Content, Global, Op, Span, Type as IrType, Value};

use super::constant::Constant;
use super::place::{At, Place};
use super::types::Lengths;
use super::{Lowerer, Operand};
use crate::DEEPEST;
use crate::c::lexer::join;
use crate::c::outside;
use crate::c::syntax::{Designator, Expr, ExprKind, ListItem, Typed};
use crate::c::types::{Kind, Length, Type};
use crate::faults::too_deep;

/// What an initialiser says. The rest of the object is zero.
pub struct Contents {
    /// With its length, if the initialiser gives it.
    pub ty: Type,
    parts: Vec<Part>,
    text: Option<String>,
}

struct Part {
    /// The index of the element or field at each level.
    path: Vec<u64>,
    offset: u64,
    value: Operand,
    /// Of a string that fills an array. `value` then points to them.
    bytes: Option<Vec<u8>>,
}

/// An array or a struct that is being filled.
#[derive(Clone)]
struct Level {
    ty: Type,
    offset: u64,
    index: u64,
}

impl Contents {
    pub fn sole_value(&self) -> Option<Value> {
        self.parts.first().map(|part| part.value.value)
    }
}

fn fills_with_string(ty: &Type, item: &Expr) -> bool {
    matches!(&ty.kind, Kind::Array(element, _) if matches!(element.kind, Kind::Int { bits: 8, .. }))
        && matches!(*item.kind, ExprKind::String(..))
}

impl<'s> Lowerer<'s, '_> {
    pub(super) fn contents(&mut self, mut ty: Type, initializer: &Expr<'s>) -> Contents {
        let mut parts = Vec::new();
        // The whole object is the one element of an array, so that it needs no case of its own.
        let mut levels =
            vec![Level { ty: ty.clone().array(Length::Fixed(1)), offset: 0, index: 0 }];
        let is_list = matches!(*initializer.kind, ExprKind::List(..));
        if matches!(ty.kind, Kind::Array(..)) && !is_list && !fills_with_string(&ty, initializer) {
            self.complain(initializer.span, "expected a list in braces");
        }
        self.in_order(|this| this.items(&mut levels, *initializer, &mut parts));
        if let Kind::Array(element, Length::Unknown) = &ty.kind {
            let length = |part: &Part| match (&part.path[..], &part.bytes) {
                ([first, ..], _) => first + 1,
                (_, bytes) => bytes.as_ref().map_or(1, |bytes| bytes.len() as u64),
            };
            let length = parts.iter().map(length).max().unwrap_or(0);
            ty = Type::clone(element).array(Length::Fixed(length)).qualified(ty.qualifiers);
        }
        let text = match initializer.kind {
            ExprKind::List(_, tokens) => Some(join(tokens)),
            ExprKind::String(_, text) => Some(text.clone()),
            _ => None,
        };
        Contents { ty, parts, text }
    }

    /// The type and offset of the member that `level` is at, unless it is past the last.
    fn member_at(&self, level: &Level) -> Option<(Type, u64)> {
        let (ty, offset) = match &level.ty.kind {
            Kind::Array(_, Length::Fixed(length)) if level.index >= *length => return None,
            Kind::Array(_, Length::Variable(_)) => return None,
            Kind::Array(element, _) if level.index == 0 => (&**element, 0),
            Kind::Array(element, _) => {
                (&**element, self.records.size(element)?.checked_mul(level.index)?)
            }
            Kind::Record(record) => {
                let field =
                    self.records.0[*record].fields.get(usize::try_from(level.index).ok()?)?;
                (&field.ty, field.offset)
            }
            _ => return None,
        };
        Some((ty.unqualified(), level.offset.checked_add(offset)?))
    }

    fn advance(&self, level: &mut Level) {
        let is_union =
            matches!(level.ty.kind, Kind::Record(record) if self.records.0[record].is_union);
        level.index = if is_union { u64::MAX } else { level.index.saturating_add(1) };
    }

    /// Gives out `item`, and the items of the lists in it.
    fn items(&mut self, levels: &mut Vec<Level>, mut item: Expr<'s>, parts: &mut Vec<Part>) {
        // The rest of each list, and the number of levels down to the object that it fills.
        let mut lists = Vec::new();
        let mut taken = BTreeSet::new();
        loop {
            let count = parts.len();
            match self.item(levels, item, parts, &taken) {
                Some(items) => lists.push((items.iter(), levels.len())),
                None => levels.last_mut().into_iter().for_each(|level| self.advance(level)),
            }
            taken.extend(parts[count..].iter().map(|part| part.offset));
            item = loop {
                let Some((items, depth)) = lists.last_mut() else { return };
                if let Some((designators, item)) = items.next() {
                    self.seek(levels, *depth, designators);
                    break *item;
                }
                levels.truncate(*depth - 1);
                levels.last_mut().into_iter().for_each(|level| self.advance(level));
                lists.pop();
            };
        }
    }

    /// Gives `item` to the member that the last level is at, or to the first part of it. A list only
    /// opens a level, and its items are returned. `taken` has the offsets of `parts`.
    fn item(
        &mut self,
        levels: &mut Vec<Level>,
        mut item: Expr<'s>,
        parts: &mut Vec<Part>,
        taken: &BTreeSet<u64>,
    ) -> Option<&'s [ListItem<'s>]> {
        let mut value = None;
        while let Some((ty, offset)) = levels.last().and_then(|level| self.member_at(level)) {
            if levels.len() > DEEPEST + 1 {
                self.complain(item.span, too_deep("arrays and structs"));
                return None;
            } else if let ExprKind::List(items, _) = item.kind {
                if let [(_, only)] = items[..]
                    && (ty.is_scalar() || fills_with_string(&ty, &only))
                {
                    item = only;
                    continue;
                }
                self.refuse_refill(&ty, offset, taken, item.span);
                levels.push(Level { ty, offset, index: 0 });
                return Some(items);
            }
            let value: &Operand = value.get_or_insert_with(|| self.value(&item));
            let path = || levels[1..].iter().map(|level| level.index).collect();
            if let (ExprKind::String(bytes, _), true) = (item.kind, fills_with_string(&ty, &item)) {
                self.refuse_refill(&ty, offset, taken, item.span);
                let room = self.records.size(&ty).unwrap_or(u64::MAX);
                if bytes.len() as u64 > room {
                    self.complain(item.span, format!("expected at most {room} characters"));
                }
                let bytes = bytes.iter().copied().chain([0]).take(room as usize).collect();
                parts.push(Part { path: path(), offset, value: value.clone(), bytes: Some(bytes) });
                return None;
            } else if ty.is_scalar() || ty.kind == value.ty.kind {
                let value = self.convert(value.clone(), &ty);
                parts.push(Part { path: path(), offset, value, bytes: None });
                return None;
            }
            levels.push(Level { ty, offset, index: 0 });
        }
        self.complain(
            item.span,
            "there is no element or field of constant size left for this to set",
        );
        None
    }

    /// A list or a string would have to clear what it leaves out of the earlier contents.
    fn refuse_refill(&mut self, ty: &Type, offset: u64, taken: &BTreeSet<u64>, span: Span) {
        let end = offset.saturating_add(self.records.size(ty).unwrap_or(0));
        if taken.range(offset..end).next().is_some() {
            self.complain(span, outside("a second initialiser for the same array or struct"));
        }
    }

    /// Goes to the member for the next item of the list that fills the level at `depth`.
    fn seek(&mut self, levels: &mut Vec<Level>, depth: usize, designators: &[Designator<'s>]) {
        while levels.len() > depth && self.member_at(&levels[levels.len() - 1]).is_none() {
            levels.pop();
            levels.last_mut().into_iter().for_each(|level| self.advance(level));
        }
        for (place, designator) in designators.iter().enumerate().take(DEEPEST + 1) {
            levels.truncate(depth + place);
            if place > 0
                && let Some((ty, offset)) = self.member_at(&levels[levels.len() - 1])
            {
                levels.push(Level { ty, offset, index: 0 });
            }
            let last = levels.len() - 1;
            levels[last].index = self.designated(&levels[last].ty, designator);
        }
    }

    /// Past the last member if there is no such one.
    fn designated(&mut self, ty: &Type, designator: &Designator<'s>) -> u64 {
        let index = match (designator, &ty.kind) {
            (Designator::Index(index), Kind::Array(..)) => {
                self.constant_integer(index, &Type::INT).try_into().ok()
            }
            (Designator::Field(name), Kind::Record(record)) => {
                self.records.0[*record].fields.iter().position(|field| field.name == name.text)
            }
            _ => None,
        };
        index.map_or(u64::MAX - 1, |index| index as u64)
    }

    /// The object's first contents, or else where they are not constant.
    pub(super) fn image(&self, contents: &Contents) -> Result<Vec<(u64, Content)>, Span> {
        let content = |part: &Part| {
            if let Some(bytes) = &part.bytes {
                return Some(Content::Bytes(bytes.clone()));
            }
            let bits = match (self.evaluate(part.value.value)?, self.records.lower(&part.value.ty))
            {
                (Constant::Address(name, offset), _) => {
                    return Some(Content::Address(name, offset));
                }
                (Constant::Int(bits), _) => bits,
                (Constant::Float(number), IrType::Float) => (number as f32).to_bits().into(),
                (Constant::Float(number), _) => number.to_bits().into(),
            };
            let size = self.records.size(&part.value.ty)?;
            Some(Content::Bytes(bits.to_le_bytes().get(..size as usize)?.into()))
        };
        contents
            .parts
            .iter()
            .map(|part| Ok((part.offset, content(part).ok_or(part.value.span)?)))
            .collect()
    }

    /// An initialiser that means the same.
    pub(super) fn text_of(&self, contents: &Contents) -> String {
        contents.text.clone().unwrap_or_else(|| {
            match contents.sole_value().and_then(|it| self.evaluate(it)) {
                Some(Constant::Int(bits)) => bits.to_string(),
                Some(Constant::Float(number)) => format!("{number:?}"),
                Some(Constant::Address(name, offset)) => format!("(char *)&{name} + {offset}"),
                None => "0".into(),
            }
        })
    }

    /// A constant initialiser is one row. Any other clears the object, and then has a row a part.
    pub(super) fn fill(&mut self, place: &Place, contents: Contents, span: Span) {
        if contents.ty.is_scalar() {
            let value = contents.parts.into_iter().next().map(|part| part.value);
            let value = value.unwrap_or_else(|| self.integer(0, Type::INT));
            self.write(place, value, span);
            return;
        }
        let (image, text, parts) = match self.image(&contents) {
            Ok(image) => (image, self.text_of(&contents), Vec::new()),
            Err(_) => (Vec::new(), "{0}".into(), contents.parts),
        };
        self.copy_image(place, image, &text, span);
        for Part { path, value, bytes, .. } in parts {
            let mut part = place.clone();
            for index in path {
                part = self.part_of(&part, index, value.span);
            }
            match bytes {
                Some(bytes) => {
                    let text = self.body.code.f.name_of(value.value).to_owned();
                    self.copy_image(&part, vec![(0, Content::Bytes(bytes))], &text, value.span);
                }
                None => _ = self.write(&part, value.clone(), value.span),
            }
        }
    }

    fn part_of(&mut self, whole: &Place, index: u64, span: Span) -> Place {
        if let Kind::Record(_) = whole.ty.kind {
            let record =
                Operand { value: self.address_of_object(whole), ty: whole.ty.clone(), span };
            return self.field(&record, index as usize, false, span);
        }
        let (array, index) = (self.read(whole), self.integer(index as i64, Type::LONG));
        self.element(&array, index, span)
    }

    fn copy_image(&mut self, place: &Place, contents: Vec<(u64, Content)>, text: &str, span: Span) {
        let (Some(size), At::Memory(_)) = (self.records.size(&place.ty), place.at) else {
            return self.complain(span, "expected an object whose size is known and constant");
        };
        let name = format!(".image{}", self.module.globals.len());
        let image = Operand { value: self.global(&name), ty: Type::VOID, span };
        let image = self.spelled(image, text);
        self.add_global(Global { name, size, constant: true, contents });
        let whole = self.make(Op::Load, place.ty.unqualified(), span, &[&image]);
        self.write(place, whole, span);
    }

    pub(super) fn compound_literal(
        &mut self,
        ty: &Typed<'s>,
        list: &Expr<'s>,
        span: Span,
    ) -> Place {
        let ty = self.type_of(ty, Lengths::Evaluated);
        let contents = self.contents(ty, list);
        let place = self.temporary(&contents.ty, span);
        self.fill(&place, contents, span);
        place
    }
}
