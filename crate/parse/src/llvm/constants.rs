//! The spelling of constants, for operands and for the contents of globals.

use super::demangled::Naming;
use super::keywords::{self, Opcode};
use super::lexer::{Kind, Lexer};
use super::syntax::Result;
use super::types::{Shape, TypeId, Types};

/// So many bytes past the start of a global.
#[derive(Clone, Copy)]
pub struct Address<'a> {
    pub global: &'a str,
    pub offset: i64,
}

impl<'a> Address<'a> {
    /// Reads a global, or a `bitcast` or `getelementptr` of one.
    pub fn read(lexer: &mut Lexer<'a>, types: &mut Types<'a>) -> Option<Address<'a>> {
        // What each `getelementptr` around the global indexes, or `None` for a cast.
        let mut around = Vec::new();
        while lexer.token.kind != Kind::Global {
            let is_cast = lexer.eat_word("bitcast");
            if !is_cast {
                lexer.expect_word("getelementptr").ok()?;
                lexer.skip_expression_flags().ok()?;
            }
            lexer.expect(b'(').ok()?;
            let indexed = types.read(lexer).ok()?;
            let pointer = if lexer.eat(b',') { types.read(lexer).ok()? } else { indexed };
            types.index_width(pointer)?;
            around.push((!is_cast).then_some(indexed));
        }
        let mut address = Address { global: lexer.global(Naming::Data).ok()?.text, offset: 0 };
        for indexed in around.into_iter().rev() {
            if let Some(indexed) = indexed {
                address.offset = address.offset.wrapping_add(offset(lexer, types, indexed)?);
            } else {
                lexer.expect_word("to").ok()?;
                types.read(lexer).ok()?;
            }
            lexer.expect(b')').ok()?;
        }
        Some(address)
    }
}

/// Reads the indices of a `getelementptr`, and returns how many bytes they add.
fn offset<'a>(lexer: &mut Lexer<'a>, types: &mut Types<'a>, mut indexed: TypeId) -> Option<i64> {
    let (mut offset, mut is_first) = (0i64, true);
    while lexer.eat(b',') {
        lexer.eat_word("inrange");
        let ty = types.read(lexer).ok()?;
        let index = types.lower(ty).width()?.signed(lexer.number::<i64>().ok()? as u128) as i64;
        let step = match *types.shape(indexed) {
            _ if std::mem::take(&mut is_first) => index.wrapping_mul(types.stride(indexed)? as i64),
            Shape::Array(_, element) => {
                indexed = element;
                index.wrapping_mul(types.stride(element)? as i64)
            }
            Shape::Struct { .. } => {
                let field = index.try_into().ok()?;
                let step = types.field_offset(indexed, field)?;
                indexed = types.member(indexed, field)?;
                step as i64
            }
            _ => return None,
        };
        offset = offset.wrapping_add(step);
    }
    Some(offset)
}

impl Lexer<'_> {
    pub fn skip_constant(&mut self) -> Result<()> {
        let token = self.token;
        match (token.kind, token.text) {
            (Kind::Number, _) => self.advance(),
            (Kind::Global, _) => _ = self.global(Naming::Data)?,
            (Kind::Mark(b'[' | b'{' | b'<'), _) => _ = self.skip_brackets()?,
            (Kind::Word, word) if keywords::begins_constant(word) => {
                self.advance();
                match word {
                    "c" => _ = self.expect_kind(Kind::String, "a string")?,
                    "splat" | "blockaddress" | "ptrauth" => _ = self.skip_brackets()?,
                    "dso_local_equivalent" | "no_cfi" => _ = self.global(Naming::Data)?,
                    "asm" => {
                        while self.token.kind == Kind::Word && !self.token.starts_line {
                            self.advance();
                        }
                        self.expect_kind(Kind::String, "the assembly in quotes")?;
                        self.expect(b',')?;
                        self.expect_kind(Kind::String, "the constraints in quotes")?;
                    }
                    _ => {}
                }
            }
            _ if token.opcode().is_some_and(Opcode::builds_constants) => {
                self.advance();
                self.skip_expression_flags()?;
                self.skip_brackets()?;
            }
            _ => return self.expected("a value"),
        }
        Ok(())
    }

    fn skip_expression_flags(&mut self) -> Result<()> {
        while self.token.kind == Kind::Word && !self.token.starts_line {
            if self.take().is("inrange") {
                self.skip_brackets()?;
            }
        }
        Ok(())
    }
}

pub fn is_decimal(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The number, if its type lets it be held in 128 bits.
pub fn integer(text: &str, bits: u32) -> Option<i128> {
    let unsigned = || text.parse::<u128>().ok().filter(|_| bits <= 128).map(|n| n as i128);
    text.parse::<i64>().map(i128::from).or_else(|_| text.parse()).ok().or_else(unsigned)
}

pub fn unsigned_hex(text: &str) -> Option<u128> {
    u128::from_str_radix(text.strip_prefix("u0x")?, 16).ok().filter(|&n| n <= i128::MAX as u128)
}

/// A hexadecimal literal spells the bits of a double, whatever its type.
pub fn float(text: &str) -> Option<f64> {
    match text.strip_prefix("0x") {
        Some(bits) => u64::from_str_radix(bits, 16).ok().map(f64::from_bits),
        None => text.parse().ok(),
    }
}
