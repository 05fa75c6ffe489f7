//! What global variables hold when a run begins. No analysis needs this, so a global that is not
//! understood is left out, and is no fault.

use phiscope_ir::{Content, Global, Type};

use rustc_hash::FxHashSet;

use super::constants::{Address, float, integer};
use super::lexer::{Kind, Lexer};
use super::types::{DEEPEST, Shape, TypeId, Types};

pub fn read<'a>(source: &'a str, starts: &[usize], types: &mut Types<'a>) -> Vec<Global> {
    if types.layout.is_big_endian {
        return Vec::new();
    }
    // Each is cut off at the next, so that a faulty one cannot run on through the others.
    let ends = starts.iter().copied().skip(1).chain([source.len()]);
    let lexers = starts.iter().zip(ends).map(|(&start, end)| Lexer::new(&source[..end], start));
    lexers.filter_map(|lexer| Reader { lexer, types, contents: Vec::new() }.global()).collect()
}

/// The names of the globals that are defined as `alias`.
pub fn aliases<'a>(source: &'a str, starts: &[usize]) -> FxHashSet<&'a str> {
    let alias = |&start: &usize| {
        let mut lexer = Lexer::new(source, start);
        let name = lexer.take().text;
        let words = std::iter::from_fn(|| {
            Some(lexer.take()).filter(|token| !token.starts_line && token.kind != Kind::End)
        });
        let mut kinds =
            words.filter(|word| ["alias", "global", "constant"].iter().any(|kind| word.is(kind)));
        kinds.next()?.is("alias").then_some(name)
    };
    starts.iter().filter_map(alias).collect()
}

struct Reader<'a, 'm> {
    lexer: Lexer<'a>,
    types: &'m mut Types<'a>,
    contents: Vec<(u64, Content)>,
}

impl Reader<'_, '_> {
    fn global(mut self) -> Option<Global> {
        let name = self.lexer.take().text.into();
        self.lexer.expect(b'=').ok()?;
        while !self.lexer.token.is("global") && !self.lexer.token.is("constant") {
            if self.lexer.token.starts_line || self.lexer.take().kind == Kind::End {
                return None;
            }
        }
        let constant = self.lexer.take().is("constant");
        let ty = self.types.read(&mut self.lexer).ok()?;
        let size = self.types.stride(ty)?;
        self.value(ty, 0, DEEPEST)?;
        Some(Global { name, size, constant, contents: self.contents })
    }

    fn value(&mut self, ty: TypeId, at: u64, room: u32) -> Option<()> {
        let blanks = ["zeroinitializer", "null", "false", "undef", "poison"];
        if blanks.iter().any(|word| self.lexer.eat_word(word)) {
            return Some(());
        }
        match self.types.lower(ty) {
            Type::Int(bits @ ..=128) => {
                let token = self.lexer.take();
                let number = if token.is("true") { 1 } else { integer(token.text, bits)? };
                self.put(at, &number.to_le_bytes()[..bits.div_ceil(8) as usize]);
            }
            Type::Float => {
                let number = float(self.lexer.take().text)? as f32;
                self.put(at, &number.to_le_bytes());
            }
            Type::Double => {
                let number = float(self.lexer.take().text)?;
                self.put(at, &number.to_le_bytes());
            }
            Type::POINTER => {
                let Address { global, offset } = Address::read(&mut self.lexer, self.types)?;
                self.contents.push((at, Content::Address(global.into(), offset)));
            }
            _ if self.lexer.eat_word("c") => {
                let string = self.lexer.expect_kind(Kind::String, "a string").ok()?;
                let bytes = unescape(string.text);
                (self.types.stride(ty)? == bytes.len() as u64).then(|| self.put(at, &bytes))?;
            }
            _ => self.members(ty, at, room.checked_sub(1)?)?,
        }
        Some(())
    }

    fn members(&mut self, ty: TypeId, at: u64, room: u32) -> Option<()> {
        let (count, brackets) = match self.types.shape(ty) {
            Shape::Array(count, _) => (usize::try_from(*count).ok()?, ("[", "]")),
            Shape::Struct { fields, packed: false } => (fields.len(), ("{", "}")),
            Shape::Struct { fields, packed: true } => (fields.len(), ("<{", "}>")),
            _ => return None,
        };
        self.marks(brackets.0)?;
        for index in 0..count {
            self.marks(if index == 0 { "" } else { "," })?;
            let member = self.types.member(ty, index)?;
            let offset = match self.types.field_offset(ty, index) {
                Some(offset) => offset,
                None => index as u64 * self.types.stride(member)?,
            };
            (self.types.read(&mut self.lexer).ok()? == member).then_some(())?;
            self.value(member, at + offset, room)?;
        }
        self.marks(brackets.1)
    }

    fn marks(&mut self, marks: &str) -> Option<()> {
        marks.bytes().all(|mark| self.lexer.eat(mark)).then_some(())
    }

    fn put(&mut self, at: u64, bytes: &[u8]) {
        match self.contents.last_mut() {
            Some((start, Content::Bytes(run))) if *start + run.len() as u64 == at => {
                run.extend(bytes)
            }
            _ => self.contents.push((at, Content::Bytes(bytes.into()))),
        }
    }
}

/// `\0A` is a byte in hexadecimal, and `\\` a backslash.
fn unescape(text: &str) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text.as_bytes());
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let Some((high, low)) = digit(high).zip(digit(low)) => {
                (high << 4 | low, 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
