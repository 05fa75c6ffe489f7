//! Types, declarators and initialisers.

use super::{Kind, Parser, Result, fault, outside};
use crate::c::symbols::Role;
use crate::c::syntax::{
    Base, Declaration, Declarator, Derivation, Designator, Expr, ExprKind, Name, Parameters,
    Specifiers, Storage, Typed,
};
use crate::c::types::{self, Qualifiers, Type};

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

impl<'s> Parser<'s, '_> {
    pub(super) fn starts_type(&self, ahead: usize) -> bool {
        let token = self.ahead(ahead);
        token.kind == Kind::Name
            && (is_specifier(token.text) || self.symbols.is_typedef(token.text))
    }

    /// The part of a function's definition before its body, and the brace.
    pub(super) fn header(&mut self) -> Result<Declaration<'s>> {
        let start = self.at;
        let (specifiers, declarator) = (self.specifiers()?, self.declarator()?);
        if declarator.parameters.is_none() || declarator.name.text.is_empty() {
            return self.expected("a function's name and parameters");
        }
        if self.tokens[self.at - 2].text == "..." {
            return fault(self.span_from(start), outside("defining a variadic function"));
        }
        let text = self.text_from(start);
        self.expect("{")?;
        Ok(Declaration { specifiers, declarators: vec![declarator], text })
    }

    /// All but the semicolon.
    pub(super) fn declaration(&mut self, is_field: bool) -> Result<Declaration<'s>> {
        let (start, specifiers, mut declarators) = (self.at, self.specifiers()?, Vec::new());
        let may_be_all = matches!(specifiers.base, Base::Record { .. } | Base::Enum { .. });
        let mut has_more = !(may_be_all && (self.sees(";") || self.peek().kind == Kind::End));
        while has_more {
            let mut declarator = self.declarator()?;
            if is_field && self.sees(":") {
                return fault(self.peek().span, outside("a bit-field"));
            } else if declarator.name.text.is_empty() {
                let is_reference = self.sees("&");
                return if is_reference {
                    fault(self.peek().span, outside("C++"))
                } else {
                    self.expected("a name")
                };
            }
            let mut parameters = declarator.parameters.iter().flat_map(|it| &it.list);
            if parameters.any(|it| matches!(it.specifiers.base, Base::Unstated))
                && self.starts_type(0)
            {
                return fault(declarator.span, outside("a K&R parameter list"));
            }
            let is_typedef = specifiers.storage == Storage::Typedef;
            if declarator.parameters.is_some() && (is_typedef || is_field) {
                return fault(declarator.span, outside("a function type"));
            } else if declarator.parameters.is_none() && !is_field {
                self.declare(
                    &mut declarator,
                    if is_typedef { Role::Typedef } else { Role::Object },
                );
                if self.eat("=") {
                    declarator.initializer = Some(self.initializer()?);
                    declarator.span = declarator.span.to(self.last());
                }
            }
            declarators.push(declarator);
            has_more = self.eat(",");
        }
        Ok(Declaration { specifiers, declarators, text: self.text_from(start) })
    }

    fn declare(&mut self, declarator: &mut Declarator<'s>, role: Role) {
        let Name { text, span } = declarator.name;
        // At the top, a second declaration is of the same global.
        if !self.symbols.is_in_file_scope() && self.symbols.find_innermost(text, false).is_some() {
            self.faults.add(span, format!("`{text}` is already declared in this scope"));
        }
        declarator.symbol = Some(self.symbols.declare(text, span, role));
    }

    fn specifiers(&mut self) -> Result<Specifiers<'s>> {
        let (start, mut words) = (self.at, Vec::new());
        let (base, qualifiers) = (Base::Unstated, Qualifiers::empty());
        let mut read =
            Specifiers { base, qualifiers, storage: Storage::Automatic, definition: None };
        while let token @ super::Token { kind: Kind::Name, text, .. } = self.peek() {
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
                let start = self.at;
                read.base = self.nested(Self::tagged)?;
                read.definition =
                    (self.tokens[self.at - 1].text == "}").then(|| self.text_from(start));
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

    fn tagged(&mut self) -> Result<Base<'s>> {
        let keyword = self.next();
        let name =
            if self.sees("{") { Name { text: "", span: keyword.span } } else { self.name()? };
        let has_body = self.eat("{");
        let known = match has_body {
            true => self.symbols.find_innermost(name.text, true).filter(|_| !name.text.is_empty()),
            false => self.symbols.find(name.text, true),
        };
        let tag = known.unwrap_or_else(|| self.symbols.declare(name.text, name.span, Role::Tag));
        if keyword.text == "enum" {
            let constant = |this: &mut Self| {
                let name = this.name()?;
                let value = this.eat("=").then(|| this.assignment()).transpose()?;
                Ok((this.symbols.declare(name.text, name.span, Role::Object), value))
            };
            let constants = has_body.then(|| self.list("}", constant)).transpose()?;
            return Ok(Base::Enum { tag, constants });
        }
        let mut fields = Vec::new();
        while has_body && !self.eat("}") {
            if !self.starts_type(0) && self.peek().kind != Kind::Name {
                return self.expected("a field or `}`");
            }
            let field = self.declaration(true)?;
            if field.declarators.is_empty() {
                return fault(self.last(), outside("a member without a name"));
            }
            fields.push(field);
            self.expect(";")?;
        }
        Ok(Base::Record {
            tag,
            is_union: keyword.text == "union",
            fields: has_body.then_some(fields),
        })
    }

    fn qualifiers(&mut self) -> Qualifiers {
        let mut qualifiers = Qualifiers::empty();
        while let Some(qualifier) = qualifier(self.peek().text) {
            qualifiers |= qualifier;
            self.next();
        }
        qualifiers
    }

    /// Its name may be missing.
    fn declarator(&mut self) -> Result<Declarator<'s>> {
        self.nested(|this| {
            let mut derivations = Vec::new();
            while this.eat("*") {
                derivations.push(Derivation::Pointer(this.qualifiers()));
            }
            let (start, mut inner) = (this.at, Declarator::default());
            if this.sees("(") && this.ahead(1).text == "*" {
                this.next();
                inner = this.declarator()?;
                this.expect(")")?;
            } else if this.sees_name() {
                inner.name = this.name()?;
            }
            let pointers = derivations.len();
            while this.eat("[") {
                this.eat("static");
                let qualifiers = this.qualifiers();
                let is_open = this.sees("]") || this.ahead(1).text == "]" && this.eat("*");
                let length = (!is_open).then(|| this.assignment()).transpose()?;
                this.expect("]")?;
                derivations.push(Derivation::Array(length, qualifiers));
            }
            derivations[pointers..].reverse();
            if this.eat("(") {
                if !inner.derivations.is_empty() || derivations.len() > pointers {
                    return fault(this.span_from(start), outside("a function pointer"));
                }
                inner.parameters = Some(this.scoped(Self::parameters)?);
            }
            derivations.append(&mut inner.derivations);
            Ok(Declarator { derivations, span: this.span_from(start), ..inner })
        })
    }

    fn parameters(&mut self) -> Result<Parameters<'s>> {
        let mut is_open = self.sees(")");
        if self.sees("void") && self.ahead(1).text == ")" {
            self.next();
        }
        let list = self.list(")", |this| {
            if this.eat("...") {
                is_open = true;
                return Ok(None);
            } else if this.peek().kind != Kind::Name {
                return this.expected("a parameter");
            }
            let mut parameter = this.typed()?;
            if !parameter.declarator.name.text.is_empty() {
                this.declare(&mut parameter.declarator, Role::Object);
            }
            if this.sees("&") {
                fault(this.peek().span, outside("C++"))
            } else {
                Ok(Some(parameter))
            }
        })?;
        Ok(Parameters { list: list.into_iter().flatten().collect(), is_open })
    }

    pub(super) fn typed(&mut self) -> Result<Typed<'s>> {
        let (specifiers, declarator) = (self.specifiers()?, self.declarator()?);
        if declarator.parameters.is_some() {
            return fault(declarator.span, outside("a function pointer"));
        }
        Ok(Typed { specifiers, declarator })
    }

    pub(super) fn initializer(&mut self) -> Result<Expr<'s>> {
        let start = self.at;
        if !self.eat("{") {
            return self.assignment();
        }
        let item = |this: &mut Self| Ok((this.designators()?, this.initializer()?));
        let items = self.nested(|this| this.list("}", item))?;
        Ok(Expr::new(ExprKind::List(items, self.text_from(start)), self.span_from(start)))
    }

    fn designators(&mut self) -> Result<Vec<Designator<'s>>> {
        let mut designators = Vec::new();
        loop {
            if self.eat(".") {
                designators.push(Designator::Field(self.name()?));
            } else if self.eat("[") {
                designators.push(Designator::Index(self.assignment()?));
                self.expect("]")?;
            } else if designators.is_empty() {
                return Ok(designators);
            } else {
                return self.expect("=").map(|()| designators);
            }
        }
    }
}
