//! Types, as far as the analyses tell them apart.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    #[default]
    Void,
    Int(u32),
    Pointer {
        bits: u16,
        space: u32,
    },
    Float,
    Double,
    /// A vector, an aggregate or anything else. Equal numbers mean equal types within a module.
    Other(u32),
}

impl Type {
    pub const BOOL: Type = Type::Int(1);
    pub const POINTER: Type = Type::Pointer { bits: 64, space: 0 };

    pub fn is_pointer(self) -> bool {
        matches!(self, Type::Pointer { .. })
    }

    /// The width of an integer or a pointer, unless it is too wide to compute with.
    pub fn width(self) -> Option<Width> {
        match self {
            Type::Int(bits) => Width::new(bits),
            Type::Pointer { bits, .. } => Width::new(bits.into()),
            _ => None,
        }
    }
}

/// From 1 to 128 bits. A number of this width is a `u128` whose higher bits are clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Width(u8);

impl Width {
    pub const BOOL: Width = Width(1);

    pub fn new(bits: u32) -> Option<Width> {
        (1..=128).contains(&bits).then_some(Width(bits as u8))
    }

    pub fn bits(self) -> u32 {
        self.0.into()
    }

    pub fn unsigned_max(self) -> u128 {
        u128::MAX >> (128 - self.0)
    }

    pub fn signed_max(self) -> i128 {
        i128::MAX >> (128 - self.0)
    }

    pub fn signed_min(self) -> i128 {
        i128::MIN >> (128 - self.0)
    }

    pub fn wrap(self, number: u128) -> u128 {
        number & self.unsigned_max()
    }

    /// Reads the low bits of `number` as two's complement.
    pub fn signed(self, number: u128) -> i128 {
        (number as i128) << (128 - self.0) >> (128 - self.0)
    }
}
