//! The values of numbers, characters and strings.

use phiscope_ir::Op;

use super::lexer::Token;
use super::outside;
use super::types::{Kind, Type};
use crate::faults::{Result, fault};

pub fn number(token: Token) -> Result<(Op, Type)> {
    let text = token.text.to_ascii_lowercase();
    let read = match text.split_at_checked(2) {
        Some(("0x", digits)) if digits.contains('p') => {
            return fault(token.span, outside("a hexadecimal float"));
        }
        Some(("0x", digits)) => integer(digits, 16),
        Some(("0b", digits)) => integer(digits, 2),
        _ if text.contains(['.', 'e']) && text.ends_with('l') => {
            return fault(token.span, outside("`long double`"));
        }
        _ if text.contains(['.', 'e']) => match text.strip_suffix('f') {
            Some(digits) => {
                digits.parse().ok().map(|x: f32| (Op::Float(x.into()), Kind::Float.into()))
            }
            None => text.parse().ok().map(|x| (Op::Float(x), Kind::Double.into())),
        },
        _ => integer(&text, if text.starts_with('0') { 8 } else { 10 }),
    };
    let message = || format!("expected a number of at most 64 bits, but found `{}`", token.text);
    read.map_or_else(|| fault(token.span, message()), Ok)
}

/// Its type is the first that holds it, of those that its base and suffix allow.
fn integer(text: &str, radix: u32) -> Option<(Op, Type)> {
    let (digits, suffix) = text.split_at(text.trim_end_matches(['u', 'l']).len());
    let number = u64::from_str_radix(digits, radix).ok()?;
    let is_allowed = |&(bits, is_signed): &(u32, bool)| {
        let is_unsigned = suffix.contains('u');
        u128::from(number) >> (bits - u32::from(is_signed)) == 0
            && (bits == 64 || !suffix.contains('l'))
            && if is_signed { !is_unsigned } else { is_unsigned || radix != 10 || bits == 64 }
    };
    let (bits, is_signed) =
        [(32, true), (32, false), (64, true), (64, false)].into_iter().find(is_allowed)?;
    let number = if bits == 32 { (number as i32).into() } else { number as i64 };
    matches!(suffix, "" | "u" | "l" | "ul" | "lu" | "ll" | "ull" | "llu")
        .then(|| (Op::Int(number), Kind::Int { bits, is_signed }.into()))
}

pub fn character(token: Token) -> Result<(Op, Type)> {
    match bytes(token)?[..] {
        [byte] => Ok((Op::Int((byte as i8).into()), Type::INT)),
        _ => fault(token.span, "expected one ASCII character; a string takes double quotes"),
    }
}

/// What stands between the quotes.
pub fn bytes(token: Token) -> Result<Vec<u8>> {
    let (mut rest, mut bytes) = (&token.text[1..token.text.len() - 1], Vec::new());
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let (digits, radix, most) =
            escape.strip_prefix('x').map_or((escape, 8, 3), |hex| (hex, 16, 8));
        let count = digits.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        let letter = escape.chars().next().unwrap_or_default();
        let (byte, after) = match "abefnrtv".find(letter) {
            Some(place) => (Some(b"\x07\x08\x1b\x0c\n\r\t\x0b"[place]), &escape[1..]),
            None if letter.is_ascii_punctuation() => (Some(letter as u8), &escape[1..]),
            None => (u8::from_str_radix(&digits[..count], radix).ok(), &digits[count..]),
        };
        let Some(byte) = byte else {
            return fault(
                token.span,
                format!("expected an escape for one byte after `\\`, but found `{letter}`"),
            );
        };
        bytes.push(byte);
        rest = after;
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}
