//! Declarations, and their declarators.

use super::{Kind, Parser, Result, fault, outside};
use crate::DEEPEST;
use crate::c::symbols::Role;
use crate::c::syntax::{
    Base, Declaration, Declarator, Derivation, Name, Parameters, Specifiers, Storage, Typed,
};
use crate::faults::too_deep;

impl<'s> Parser<'s, '_> {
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
    pub(super) fn declaration(&mut self) -> Result<Declaration<'s>> {
        let (start, specifiers) = (self.at, self.specifiers()?);
        self.declarators(start, specifiers, false)
    }

    /// The rest of the declaration that began at token `start`.
    pub(super) fn declarators(
        &mut self,
        start: usize,
        specifiers: Specifiers<'s>,
        is_field: bool,
    ) -> Result<Declaration<'s>> {
        let mut declarators = Vec::new();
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

    /// Its name may be missing.
    fn declarator(&mut self) -> Result<Declarator<'s>> {
        // The pointers before each parenthesis, and where it is.
        let mut levels = Vec::new();
        loop {
            let mut pointers = Vec::new();
            while self.eat("*") {
                pointers.push(Derivation::Pointer(self.qualifiers()));
            }
            levels.push((pointers, self.at));
            if !(self.ahead(1).text == "*" && self.eat("(")) {
                break;
            } else if levels.len() > DEEPEST {
                return fault(self.last(), too_deep("brackets"));
            }
        }
        let mut inner = Declarator::default();
        if self.sees_name() {
            inner.name = self.name()?;
        }
        while let Some((pointers, start)) = levels.pop() {
            inner = self.reenter(1, |this| this.suffixes(start, pointers, inner))?;
            if !levels.is_empty() {
                self.expect(")")?;
            }
        }
        Ok(inner)
    }

    /// The lengths or parameters after `inner`, which began at token `start`.
    fn suffixes(
        &mut self,
        start: usize,
        mut derivations: Vec<Derivation<'s>>,
        mut inner: Declarator<'s>,
    ) -> Result<Declarator<'s>> {
        let pointers = derivations.len();
        while self.eat("[") {
            self.eat("static");
            let qualifiers = self.qualifiers();
            let is_open = self.sees("]") || self.ahead(1).text == "]" && self.eat("*");
            let length = (!is_open).then(|| self.assignment()).transpose()?;
            self.expect("]")?;
            derivations.push(Derivation::Array(length.map(|it| self.shortened(it)), qualifiers));
        }
        derivations[pointers..].reverse();
        if self.eat("(") {
            if !inner.derivations.is_empty() || derivations.len() > pointers {
                return fault(self.span_from(start), outside("a function pointer"));
            }
            inner.parameters = Some(self.scoped(Self::parameters)?);
        }
        derivations.append(&mut inner.derivations);
        Ok(Declarator { derivations, span: self.span_from(start), ..inner })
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
}
