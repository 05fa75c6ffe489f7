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
    /// For a C struct the number is its size.
    Other(u32),
}

impl Type {
    pub const BOOL: Type = Type::Int(1);
    /// A Unicode scalar value, which is Bril's `char`.
    pub const CHARACTER: Type = Type::Int(21);
    pub const POINTER: Type = Type::Pointer { bits: 64, space: 0 };

    pub fn is_pointer(self) -> bool {
        matches!(self, Type::Pointer { .. })
    }

    /// The nearest number that this floating-point type holds.
    pub fn round(self, number: f64) -> f64 {
        if self == Type::Float { (number as f32).into() } else { number }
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
    pub const I32: Width = Width(32);
    pub const MAX: Width = Width(128);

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

    pub fn leading_zeros(self, number: u128) -> u32 {
        number.leading_zeros() + self.bits() - 128
    }

    pub fn wrap(self, number: u128) -> u128 {
        number & self.unsigned_max()
    }

    /// The whole part of `number`, unless it is out of range.
    pub fn truncate(self, number: f64, signed: bool) -> Option<u128> {
        let (whole, half) = (number.trunc(), (1u128 << (self.0 - 1)) as f64);
        if signed {
            (-half..half).contains(&whole).then(|| self.wrap(whole as i128 as u128))
        } else {
            (0.0..2.0 * half).contains(&whole).then_some(whole as u128)
        }
    }

    /// Reads the low bits of `number` as two's complement.
    pub fn signed(self, number: u128) -> i128 {
        (number as i128) << (128 - self.0) >> (128 - self.0)
    }
}
