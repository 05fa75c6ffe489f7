//! C's types, with their sizes on LP64.

use std::rc::Rc;

use phiscope_ir::{self as ir, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub kind: Kind,
    pub qualifiers: Qualifiers,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct Qualifiers: u8 {
        const CONST = 1;
        const VOLATILE = 2;
        const RESTRICT = 4;
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Void,
    Bool,
    Int {
        bits: u32,
        is_signed: bool,
    },
    Float,
    Double,
    Pointer(Rc<Type>),
    Array(Rc<Type>, Length),
    /// A struct or union: an index into [`Records`].
    Record(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Fixed(u64),
    /// A `long`, or a narrower signed integer, that dominates every use of the type.
    Variable(Value),
    Unknown,
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Type {
        Type { kind, qualifiers: Qualifiers::empty() }
    }
}

impl Type {
    pub const VOID: Type = Type { kind: Kind::Void, qualifiers: Qualifiers::empty() };
    pub const BOOL: Type = Type { kind: Kind::Bool, qualifiers: Qualifiers::empty() };
    pub const DOUBLE: Type = Type { kind: Kind::Double, qualifiers: Qualifiers::empty() };
    pub const CHAR: Type = Type::integer(8, true);
    pub const INT: Type = Type::integer(32, true);
    pub const LONG: Type = Type::integer(64, true);
    pub const SIZE: Type = Type::integer(64, false);

    pub const fn integer(bits: u32, is_signed: bool) -> Type {
        Type { kind: Kind::Int { bits, is_signed }, qualifiers: Qualifiers::empty() }
    }

    pub fn pointer(self) -> Type {
        Kind::Pointer(Rc::new(self)).into()
    }

    pub fn array(self, length: Length) -> Type {
        Kind::Array(Rc::new(self), length).into()
    }

    pub fn unqualified(&self) -> Type {
        self.kind.clone().into()
    }

    pub fn qualified(mut self, qualifiers: Qualifiers) -> Type {
        self.qualifiers |= qualifiers;
        self
    }

    pub fn pointee(&self) -> Option<&Type> {
        if let Kind::Pointer(pointee) = &self.kind { Some(pointee) } else { None }
    }

    /// An array stands for a pointer to its first element.
    pub fn decayed(&self) -> Type {
        match &self.kind {
            Kind::Array(element, _) => Type::clone(element).qualified(self.qualifiers).pointer(),
            _ => self.unqualified(),
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.kind, Kind::Bool | Kind::Int { .. })
    }

    pub fn is_float(&self) -> bool {
        matches!(self.kind, Kind::Float | Kind::Double)
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || self.is_float()
    }

    pub fn is_scalar(&self) -> bool {
        self.is_number() || self.pointee().is_some()
    }

    pub fn is_signed(&self) -> bool {
        matches!(self.kind, Kind::Int { is_signed: true, .. })
    }

    pub fn promoted(&self) -> Type {
        match self.kind {
            Kind::Bool | Kind::Int { bits: ..32, .. } => Type::INT,
            _ => self.unqualified(),
        }
    }

    /// The type that the usual arithmetic conversions bring two numbers to.
    pub fn common(&self, other: &Type) -> Type {
        let rank = |ty: &Type| match ty.kind {
            Kind::Int { bits, is_signed } => bits + u32::from(!is_signed),
            Kind::Float => 100,
            _ => 200,
        };
        std::cmp::max_by_key(self.promoted(), other.promoted(), rank)
    }
}

pub struct Field<'s> {
    pub name: &'s str,
    pub ty: Type,
    pub offset: u64,
}

#[derive(Default)]
pub struct Record<'s> {
    /// `struct node`, or the name of a typedef, or else the whole definition.
    pub spelling: String,
    pub is_union: bool,
    pub fields: Vec<Field<'s>>,
    /// `None` until its definition ends.
    pub size: Option<u64>,
    pub alignment: u64,
}

#[derive(Default)]
pub struct Records<'s>(pub Vec<Record<'s>>);

impl Records<'_> {
    /// `None` for an incomplete type, and for an array of variable length.
    pub fn size(&self, ty: &Type) -> Option<u64> {
        match &ty.kind {
            Kind::Void | Kind::Array(_, Length::Variable(_) | Length::Unknown) => None,
            Kind::Bool => Some(1),
            Kind::Int { bits, .. } => Some(u64::from(bits / 8)),
            Kind::Float => Some(4),
            Kind::Double | Kind::Pointer(_) => Some(8),
            Kind::Array(element, Length::Fixed(length)) => {
                Some(self.size(element)?.saturating_mul(*length))
            }
            Kind::Record(record) => self.0[*record].size,
        }
    }

    pub fn alignment(&self, ty: &Type) -> u64 {
        match &ty.kind {
            Kind::Array(element, _) => self.alignment(element),
            Kind::Record(record) => self.0[*record].alignment.max(1),
            _ => self.size(ty).unwrap_or(1),
        }
    }

    pub fn lower(&self, ty: &Type) -> ir::Type {
        match ty.kind {
            Kind::Void => ir::Type::Void,
            Kind::Bool => ir::Type::BOOL,
            Kind::Int { bits, .. } => ir::Type::Int(bits),
            Kind::Float => ir::Type::Float,
            Kind::Double => ir::Type::Double,
            Kind::Pointer(_) => ir::Type::POINTER,
            _ => ir::Type::Other(self.size(ty).unwrap_or(0).try_into().unwrap_or(u32::MAX)),
        }
    }

    /// The declaration of `name`, which may be empty. `length` spells a variable length.
    pub fn spell(&self, mut ty: &Type, name: &str, length: impl Fn(Value) -> String) -> String {
        let (mut declarator, mut is_volatile) = (name.to_owned(), false);
        let base = loop {
            is_volatile |= ty.qualifiers.contains(Qualifiers::VOLATILE);
            match &ty.kind {
                Kind::Pointer(pointee) => {
                    declarator.insert_str(0, if is_volatile { "*volatile " } else { "*" });
                    (ty, is_volatile) = (pointee, false);
                }
                Kind::Array(element, count) => {
                    if declarator.starts_with('*') {
                        declarator = format!("({declarator})");
                    }
                    declarator += &match *count {
                        Length::Fixed(count) => format!("[{count}]"),
                        Length::Variable(count) => format!("[{}]", length(count)),
                        Length::Unknown => "[]".into(),
                    };
                    ty = element;
                }
                Kind::Void => break "void",
                Kind::Bool => break "_Bool",
                Kind::Float => break "float",
                Kind::Double => break "double",
                Kind::Record(record) => break &self.0[*record].spelling,
                &Kind::Int { bits, is_signed } => {
                    let signed = ["char", "short", "int", "long"];
                    let unsigned = ["unsigned char", "unsigned short", "unsigned", "unsigned long"];
                    break if is_signed { signed } else { unsigned }[(bits / 8).ilog2() as usize];
                }
            }
        };
        let gap = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
        format!("{}{base}{gap}{declarator}", if is_volatile { "volatile " } else { "" })
    }
}
