//! The words that begin a declaration, and the structs, unions and enums that they define.

use super::{Kind, Parser, Result, Token, fault, outside};
use crate::DEEPEST;
use crate::c::symbols::{Role, Symbol};
use crate::c::syntax::{Base, Declaration, Expr, Name, Specifiers, Storage};
use crate::c::types::{self, Qualifiers, Type};
use crate::faults::too_deep;

fn qualifier(word: &str) -> Option<Qualifiers> {
    match word {
        "const" => Some(Qualifiers::CONST),
        "volatile" => Some(Qualifiers::VOLATILE),
        "restrict" | "__restrict" | "__restrict__" => Some(Qualifiers::RESTRICT),
        _ => None,
    }
}

fn storage(word: &str) -> Option<Storage> {
    match word {
        "static" => Some(Storage::Static),
        "extern" => Some(Storage::Extern),
        "typedef" => Some(Storage::Typedef),
        "auto" | "register" | "inline" | "_Noreturn" => Some(Storage::Automatic),
        _ => None,
    }
}

fn is_basic(word: &str) -> bool {
    matches!(
        word,
        "void"
            | "_Bool"
            | "char"
            | "short"
            | "int"
            | "long"
            | "signed"
            | "unsigned"
            | "float"
            | "double"
    )
}

pub fn is_specifier(word: &str) -> bool {
    is_basic(word)
        || matches!(word, "struct" | "union" | "enum")
        || qualifier(word).is_some()
        || storage(word).is_some()
}

/// Words of C and its dialects that the subset lacks.
pub fn is_foreign(word: &str) -> bool {
    let words = "_Alignas _Alignof _Atomic _Complex _Generic _Static_assert _Thread_local __asm__ \
                 __attribute__ __declspec __int128 __typeof__ alignof asm jmp_buf offsetof \
                 static_assert typeof va_list wchar_t";
    word.len() > 2 && words.split(' ').any(|foreign| foreign == word)
}

fn basic_type(mut words: Vec<&str>) -> Option<Type> {
    let (count, is_signed) = (words.len(), !words.contains(&"unsigned"));
    words.retain(|&word| word != "signed" && word != "unsigned");
    words.sort_unstable();
    let signs = count - words.len();
    let kind = match (signs, &words[..]) {
        (0, ["void"]) => types::Kind::Void,
        (0, ["_Bool"]) => types::Kind::Bool,
        (0, ["float"]) => types::Kind::Float,
        (0, ["double"]) => types::Kind::Double,
        (2.., _) => return None,
        (_, ["char"]) => types::Kind::Int { bits: 8, is_signed },
        _ => match words.strip_prefix(&["int"]).unwrap_or(&words) {
            [] => types::Kind::Int { bits: 32, is_signed },
            ["short"] => types::Kind::Int { bits: 16, is_signed },
            ["long"] | ["long", "long"] => types::Kind::Int { bits: 64, is_signed },
            _ => return None,
        },
    };
    Some(kind.into())
}

/// Specifiers, as far as they are read.
struct Partial<'s> {
    start: usize,
    words: Vec<&'s str>,
    read: Specifiers<'s>,
}

/// A struct or union whose fields are being read.
struct OpenRecord<'s> {
    start: usize,
    tag: Symbol,
    fields: Vec<Declaration<'s>>,
}

impl Partial<'_> {
    fn at(start: usize) -> Self {
        let (base, qualifiers) = (Base::Unstated, Qualifiers::empty());
        let read = Specifiers { base, qualifiers, storage: Storage::Automatic, definition: None };
        Partial { start, words: Vec::new(), read }
    }
}

impl<'s> Parser<'s, '_> {
    pub(super) fn starts_type(&self, ahead: usize) -> bool {
        let token = self.ahead(ahead);
        token.kind == Kind::Name
            && (is_specifier(token.text) || self.symbols.is_typedef(token.text))
    }

    pub(super) fn specifiers(&mut self) -> Result<Specifiers<'s>> {
        let (mut partial, mut around) = (Partial::at(self.at), Vec::new());
        loop {
            if let Some(record) = self.more_specifiers(&mut partial)? {
                around.push((partial, record));
                if around.len() > DEEPEST {
                    return fault(self.last(), too_deep("types"));
                }
            } else {
                let (start, read) = (partial.start, self.with_basic_type(partial)?);
                let Some((_, record)) = around.last_mut() else { return Ok(read) };
                let field =
                    self.reenter(Self::ASIDE, |this| this.declarators(start, read, true))?;
                if field.declarators.is_empty() {
                    return fault(self.last(), outside("a member without a name"));
                }
                record.fields.push(field);
                self.expect(";")?;
            }
            if let Some((outer, OpenRecord { start, tag, fields })) =
                around.pop_if(|_| self.eat("}"))
            {
                let is_union = self.tokens[start].text == "union";
                partial = outer;
                partial.read.base = Base::Record { tag, is_union, fields: Some(fields) };
                partial.read.definition = Some(self.text_from(start));
            } else if self.peek().kind == Kind::Name {
                partial = Partial::at(self.at);
            } else {
                return self.expected("a field or `}`");
            }
        }
    }

    /// Reads to their end, or else past the brace that opens a struct or union.
    fn more_specifiers(&mut self, partial: &mut Partial<'s>) -> Result<Option<OpenRecord<'s>>> {
        let Partial { words, read, .. } = partial;
        while let token @ Token { kind: Kind::Name, text, .. } = self.peek() {
            let has_base = !matches!(read.base, Base::Unstated);
            let has_type = has_base || !words.is_empty();
            if let Some(qualifier) = qualifier(text) {
                read.qualifiers |= qualifier;
            } else if let Some(storage) = storage(text) {
                read.storage = if storage == Storage::Automatic { read.storage } else { storage };
            } else if is_foreign(text) {
                return fault(token.span, outside(&format!("`{text}`")));
            } else if is_basic(text) && !has_base {
                words.push(text);
            } else if has_type {
                break;
            } else if let "struct" | "union" | "enum" = text {
                let (start, tag) = (self.at, self.tag()?);
                read.base = match (text, self.eat("{")) {
                    ("enum", true) => {
                        let constants =
                            self.reenter(Self::ASIDE, |this| this.list("}", Self::constant))?;
                        read.definition = Some(self.text_from(start));
                        Base::Enum { tag, constants: Some(constants) }
                    }
                    ("enum", false) => Base::Enum { tag, constants: None },
                    (_, true) => return Ok(Some(OpenRecord { start, tag, fields: Vec::new() })),
                    (_, false) => Base::Record { tag, is_union: text == "union", fields: None },
                };
                continue;
            } else if self.symbols.is_typedef(text) {
                read.base = Base::Typedef(self.symbols.mention(text, token.span));
            } else if self.ahead(1).kind == Kind::Name || self.ahead(1).text == "*" {
                return self.unknown_type();
            } else {
                break;
            }
            self.next();
        }
        Ok(None)
    }

    fn with_basic_type(
        &self,
        Partial { start, words, mut read }: Partial<'s>,
    ) -> Result<Specifiers<'s>> {
        if words.contains(&"long") && words.contains(&"double") {
            return fault(self.span_from(start), outside("`long double`"));
        } else if !words.is_empty() {
            let Some(ty) = basic_type(words) else {
                return fault(self.span_from(start), "expected one type");
            };
            read.base = Base::Basic(ty);
        }
        Ok(read)
    }

    pub(super) fn unknown_type<T>(&self) -> Result<T> {
        let token = self.peek();
        match token.text {
            "class" | "namespace" | "using" | "public" | "template" => {
                fault(token.span, outside("C++"))
            }
            name if self.symbols.find(name, true).is_some() => {
                fault(token.span, format!("expected `struct {name}`, as `{name}` is not a typedef"))
            }
            name => fault(token.span, outside(&format!("`{name}` is not a declared type, or"))),
        }
    }

    /// Takes `struct` or the like, and the name after it if there is one.
    fn tag(&mut self) -> Result<Symbol> {
        let keyword = self.next();
        let name =
            if self.sees("{") { Name { text: "", span: keyword.span } } else { self.name()? };
        let known = match self.sees("{") {
            true => self.symbols.find_innermost(name.text, true).filter(|_| !name.text.is_empty()),
            false => self.symbols.find(name.text, true),
        };
        Ok(known.unwrap_or_else(|| self.symbols.declare(name.text, name.span, Role::Tag)))
    }

    fn constant(&mut self) -> Result<(Symbol, Option<Expr<'s>>)> {
        let name = self.name()?;
        let value = self.eat("=").then(|| self.assignment()).transpose()?;
        Ok((self.symbols.declare(name.text, name.span, Role::Object), value))
    }

    pub(super) fn qualifiers(&mut self) -> Qualifiers {
        let mut qualifiers = Qualifiers::empty();
        while let Some(qualifier) = qualifier(self.peek().text) {
            qualifiers |= qualifier;
            self.next();
        }
        qualifiers
    }
}
