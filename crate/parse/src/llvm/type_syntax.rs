//! How types are spelt.

use smallvec::SmallVec;

use super::lexer::{Kind, Lexer, Token};
use super::syntax::{Result, fault};
use super::types::{DEEPEST, Shape, TypeId, Types};
use crate::faults::too_deep;

fn shape_of_word(word: &str) -> Option<Shape<'_>> {
    Some(match word {
        "ptr" => Shape::Pointer(0),
        "void" => Shape::Void,
        "half" | "bfloat" => Shape::Float(word, 16),
        "float" => Shape::Float(word, 32),
        "double" => Shape::Float(word, 64),
        "x86_fp80" => Shape::Float(word, 80),
        "fp128" | "ppc_fp128" => Shape::Float(word, 128),
        "label" | "token" | "metadata" | "x86_mmx" | "x86_amx" | "target" => Shape::Sizeless(word),
        _ => Shape::Int(word.strip_prefix('i')?.parse().ok().filter(|&bits| bits > 0)?),
    })
}

pub fn begins_type(token: &Token) -> bool {
    match token.kind {
        Kind::Word => shape_of_word(token.text).is_some(),
        kind => matches!(kind, Kind::Local | Kind::Mark(b'[' | b'{' | b'<')),
    }
}

impl<'a> Types<'a> {
    /// Reads `%name = type ...`.
    pub fn define(&mut self, lexer: &mut Lexer<'a>) -> Result<()> {
        let name = lexer.take().text;
        lexer.expect_word("type")?;
        if lexer.eat_word("opaque") {
            return Ok(());
        }
        let body = self.read(lexer)?;
        self.give_name(name, body);
        Ok(())
    }

    #[inline]
    pub fn read(&mut self, lexer: &mut Lexer<'a>) -> Result<TypeId> {
        self.read_within(lexer, DEEPEST)
    }

    fn read_within(&mut self, lexer: &mut Lexer<'a>, room: u32) -> Result<TypeId> {
        let Some(room) = room.checked_sub(1) else {
            return fault(lexer.token.span, too_deep("types"));
        };
        let mut id = match lexer.token.kind {
            Kind::Word => self.read_word(lexer)?,
            _ => self.read_compound(lexer, room)?,
        };
        loop {
            id = match lexer.token.kind {
                Kind::Mark(b'*') => {
                    lexer.advance();
                    TypeId::POINTER
                }
                Kind::Mark(b'(') => {
                    lexer.skip_brackets()?;
                    self.intern(Shape::Function(id))
                }
                Kind::Word if lexer.token.text == "addrspace" => {
                    let space = self.address_space(lexer)?.unwrap_or(0);
                    if id != TypeId::POINTER {
                        lexer.expect(b'*')?;
                    }
                    self.pointer(space)
                }
                _ => return Ok(id),
            };
        }
    }

    fn read_word(&mut self, lexer: &mut Lexer<'a>) -> Result<TypeId> {
        let Token { text, span, .. } = lexer.token;
        let id = match text {
            "ptr" => TypeId::POINTER,
            "i32" => TypeId::I32,
            "i64" => TypeId::I64,
            "i16" => TypeId::I16,
            "i8" => TypeId::BYTE,
            "i1" => TypeId::BOOL,
            "target" => {
                lexer.advance();
                let text = &lexer.source[span.to(lexer.skip_brackets()?).range()];
                return Ok(self.intern(Shape::Sizeless(text)));
            }
            _ => match shape_of_word(text) {
                Some(shape) => self.intern(shape),
                None => return lexer.expected("a type"),
            },
        };
        lexer.advance();
        Ok(id)
    }

    fn read_compound(&mut self, lexer: &mut Lexer<'a>, room: u32) -> Result<TypeId> {
        let shape = if lexer.token.kind == Kind::Local {
            Shape::Named(lexer.take().text)
        } else if lexer.eat(b'[') {
            let (count, element) = self.read_elements(lexer, room, b']')?;
            Shape::Array(count, element)
        } else if lexer.eat(b'{') {
            Shape::Struct { fields: self.read_fields(lexer, room)?, packed: false }
        } else if !lexer.eat(b'<') {
            return lexer.expected("a type");
        } else if lexer.eat(b'{') {
            let fields = self.read_fields(lexer, room)?;
            lexer.expect(b'>')?;
            Shape::Struct { fields, packed: true }
        } else {
            let scalable = lexer.eat_word("vscale") && lexer.eat_word("x");
            let (count, element) = self.read_elements(lexer, room, b'>')?;
            Shape::Vector { count, element, scalable }
        };
        Ok(self.intern(shape))
    }

    fn read_elements<N: std::str::FromStr>(
        &mut self,
        lexer: &mut Lexer<'a>,
        room: u32,
        close: u8,
    ) -> Result<(N, TypeId)> {
        let count = lexer.number()?;
        lexer.expect_word("x")?;
        let element = self.read_within(lexer, room)?;
        lexer.expect(close)?;
        Ok((count, element))
    }

    fn read_fields(&mut self, lexer: &mut Lexer<'a>, room: u32) -> Result<SmallVec<[TypeId; 4]>> {
        let mut fields = SmallVec::new();
        let mut goes_on = !lexer.eat(b'}');
        while goes_on {
            fields.push(self.read_within(lexer, room)?);
            goes_on = lexer.list_goes_on(b'}')?;
        }
        Ok(fields)
    }

    /// Reads `addrspace(N)`, if it is there.
    pub fn address_space(&self, lexer: &mut Lexer<'a>) -> Result<Option<u32>> {
        if !lexer.eat_word("addrspace") {
            return Ok(None);
        }
        lexer.expect(b'(')?;
        let text = lexer.token.text;
        let space = match text {
            "A" if lexer.eat_kind(Kind::String) => self.layout.alloca_space,
            "G" if lexer.eat_kind(Kind::String) => self.layout.global_space,
            "P" if lexer.eat_kind(Kind::String) => self.layout.program_space,
            _ => lexer.number()?,
        };
        lexer.expect(b')')?;
        Ok(Some(space))
    }
}
