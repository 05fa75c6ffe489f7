//! Data as text: for `print`, and for C's `printf`.

use phiscope_ir::{Type, Width};

use crate::compute::width;
use crate::memory::Memory;
use crate::{Datum, Reason};

/// A width or precision past this is refused.
const WIDEST: usize = 4096;

/// A scalar as `print` shows it. Floats have the 17 decimals that Bril gives them.
pub fn show(datum: Datum, ty: Type, unsigned: bool) -> Result<String, Reason> {
    Ok(match ty {
        Type::Float | Type::Double => match datum.float()? {
            x if x.is_infinite() => if x < 0.0 { "-Infinity" } else { "Infinity" }.into(),
            x if x.is_finite() && x != 0.0 && x.abs().log10().abs() >= 10.0 => scientific(x, 17, 1),
            x => format!("{x:.17}"),
        },
        Type::BOOL => (datum.int()? != 0).to_string(),
        Type::CHARACTER => {
            char::from_u32(datum.int()? as u32).ok_or(Reason::ConversionOutOfRange)?.into()
        }
        Type::Pointer { .. } => format!("{:#x}", datum.int()?),
        _ if unsigned => datum.int()?.to_string(),
        _ => width(ty)?.signed(datum.int()?).to_string(),
    })
}

fn mantissa_and_exponent(x: f64, decimals: usize) -> (String, i32) {
    let text = format!("{x:.decimals$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.into(), exponent.parse().unwrap_or(0))
}

fn scientific(x: f64, decimals: usize, exponent_digits: usize) -> String {
    let (mantissa, exponent) = mantissa_and_exponent(x, decimals);
    format!("{mantissa}e{exponent:+0width$}", width = exponent_digits + 1)
}

/// `%g`: the shorter style for the exponent, without trailing zeros unless they are to be kept.
fn general(x: f64, digits: usize, keep_zeros: bool) -> String {
    let (mantissa, exponent) = mantissa_and_exponent(x, digits - 1);
    let (mut number, suffix) = if (-4..digits as i32).contains(&exponent) {
        (format!("{x:.*}", (digits as i32 - 1 - exponent) as usize), String::new())
    } else {
        (mantissa, format!("e{exponent:+03}"))
    };
    if !keep_zeros && number.contains('.') {
        number.truncate(number.trim_end_matches('0').trim_end_matches('.').len());
    }
    number + &suffix
}

/// One `%[flags][width][.precision][length]letter`.
struct Conversion {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    bits: u32,
    letter: u8,
}

type Arguments<'a> = &'a mut dyn FnMut() -> Result<Datum, Reason>;

pub fn printf(
    mut format: &[u8],
    arguments: &[Datum],
    memory: &Memory,
    out: &mut Vec<u8>,
) -> Result<(), Reason> {
    let mut arguments = arguments.iter().copied();
    let mut next = || arguments.next().ok_or(Reason::WrongArguments);
    while let Some(&byte) = format.split_off_first() {
        if byte == b'%' {
            Conversion::parse(&mut format, &mut next)?.write(&mut next, memory, out)?;
        } else {
            out.push(byte);
        }
    }
    Ok(())
}

fn take<'a>(format: &mut &'a [u8], allowed: &[u8]) -> &'a [u8] {
    let (taken, rest) = format.split_at(format.iter().take_while(|b| allowed.contains(b)).count());
    *format = rest;
    taken
}

fn take_number(format: &mut &[u8], next: Arguments) -> Result<i32, Reason> {
    if !take(format, b"*").is_empty() {
        return Ok(next()?.int()? as i32);
    }
    let digits = take(format, b"0123456789").iter();
    Ok(digits.fold(0i32, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into())))
}

impl Conversion {
    fn parse(format: &mut &[u8], next: Arguments) -> Result<Conversion, Reason> {
        let mut flags = take(format, b"-+ #0").to_vec();
        let width = take_number(format, next)?;
        if width < 0 {
            flags.push(b'-');
        }
        let precision = match take(format, b".") {
            [] => None,
            _ => usize::try_from(take_number(format, next)?).ok(),
        };
        let bits = match take(format, b"hlzjtL") {
            b"" => 32,
            b"h" => 16,
            b"hh" => 8,
            _ => 64,
        };
        let width = width.unsigned_abs() as usize;
        match format.split_off_first() {
            Some(&letter) if width.max(precision.unwrap_or(0)) <= WIDEST => {
                Ok(Conversion { flags, width, precision, bits, letter })
            }
            _ => Err(Reason::Unsupported),
        }
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, negative: bool) -> &'static str {
        match () {
            _ if negative => "-",
            _ if self.has(b'+') => "+",
            _ if self.has(b' ') => " ",
            _ => "",
        }
    }

    /// The prefix and the digits.
    fn integer(&self, bits: u128) -> Result<(&'static str, String), Reason> {
        let width = Width::new(self.bits).ok_or(Reason::Unsupported)?;
        let (signed, unsigned) = (width.signed(bits), width.wrap(bits));
        let marked = |prefix| if self.has(b'#') && unsigned != 0 { prefix } else { "" };
        let (prefix, digits) = match self.letter {
            b'u' => ("", unsigned.to_string()),
            b'o' => (marked("0"), format!("{unsigned:o}")),
            b'x' | b'X' => (marked("0x"), format!("{unsigned:x}")),
            _ => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
        };
        let least = self.precision.unwrap_or(1);
        Ok((prefix, format!("{:0>least$}", digits.trim_start_matches('0'))))
    }

    fn float(&self, x: f64) -> (&'static str, String) {
        let (size, precision) = (x.abs(), self.precision.unwrap_or(6));
        let digits = match self.letter.to_ascii_lowercase() {
            _ if !x.is_finite() => size.to_string().to_ascii_lowercase(),
            b'e' => scientific(size, precision, 2),
            b'g' => general(size, precision.max(1), self.has(b'#')),
            _ => format!("{size:.precision$}"),
        };
        (self.sign(x.is_sign_negative()), digits)
    }

    fn write(&self, next: Arguments, memory: &Memory, out: &mut Vec<u8>) -> Result<(), Reason> {
        let number = |(prefix, digits): (&'static str, String)| (prefix, digits.into_bytes());
        let mut zeros = self.has(b'0');
        let (prefix, body) = match self.letter {
            b'%' => ("", vec![b'%']),
            b'c' => ("", vec![next()?.int()? as u8]),
            b's' => ("", memory.string(next()?.address()?, self.precision.unwrap_or(usize::MAX))?),
            b'p' => number(("0x", format!("{:x}", next()?.int()?))),
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
                zeros &= self.precision.is_none();
                number(self.integer(next()?.int()?)?)
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' => number(self.float(next()?.float()?)),
            _ => return Err(Reason::Unsupported),
        };
        let gap = self.width.saturating_sub(prefix.len() + body.len());
        let mut text = match () {
            _ if self.has(b'-') => [prefix.as_bytes(), &body, &vec![b' '; gap]].concat(),
            _ if zeros => [prefix.as_bytes(), &vec![b'0'; gap], &body].concat(),
            _ => [&vec![b' '; gap], prefix.as_bytes(), &body].concat(),
        };
        if self.letter.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        out.extend(text);
        Ok(())
    }
}
