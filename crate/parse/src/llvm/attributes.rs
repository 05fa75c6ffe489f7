//! Attributes of functions, calls and parameters. Those that say nothing we use are skipped, known
//! or not.

use phiscope_ir::Flags;
use rustc_hash::FxHashMap;

use super::keywords::{begins_constant, begins_item};
use super::lexer::{Kind, Lexer};
use super::syntax::Result;
use super::type_syntax::begins_type;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Attributes: u8 {
        const NO_WRITE = 1;
        const NO_UNWIND = 1 << 1;
        const WILL_RETURN = 1 << 2;
        const MUST_PROGRESS = 1 << 3;
        const NO_ALIAS = 1 << 4;
        const NO_READ = 1 << 5;

        const RETURNS = Self::NO_UNWIND.bits() | Self::WILL_RETURN.bits();
        const PURE = Self::RETURNS.bits() | Self::NO_WRITE.bits();
    }
}

/// The attribute groups, by the text of their number.
pub type Groups<'a> = FxHashMap<&'a str, Attributes>;

impl Attributes {
    /// The flags of a call that has these attributes.
    pub fn effects(self) -> Flags {
        let mut flags = self.aliasing();
        flags.set(Flags::WRITES, !self.contains(Attributes::NO_WRITE));
        flags.set(Flags::NO_MEMORY, self.contains(Attributes::NO_READ));
        flags.set(Flags::MAY_STOP, !self.contains(Attributes::RETURNS));
        flags
    }

    pub fn aliasing(self) -> Flags {
        if self.contains(Attributes::NO_ALIAS) { Flags::NO_ALIAS } else { Flags::empty() }
    }
}

impl Lexer<'_> {
    /// Reads the attributes, linkage and calling convention that stand before a type or a value.
    pub fn value_attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::empty();
        while self.at_attribute() && !self.token.is("addrspace") {
            attributes |= self.attribute()?;
        }
        Ok(attributes & Attributes::NO_ALIAS)
    }

    /// Reads the attributes that follow a list of arguments or parameters. A word on a new line is
    /// one only if `across_lines`, or else a misspelt instruction would pass for one.
    pub fn function_attributes(
        &mut self,
        groups: &Groups,
        across_lines: bool,
    ) -> Result<Attributes> {
        let mut attributes = Attributes::empty();
        loop {
            let token = self.token;
            if token.kind == Kind::Hash && !token.is_record() {
                attributes |= groups.get(self.take().text).copied().unwrap_or_default();
            } else if (across_lines || !token.starts_line) && self.at_attribute() {
                attributes |= self.attribute()?;
            } else {
                return Ok(attributes - Attributes::NO_ALIAS);
            }
        }
    }

    fn at_attribute(&self) -> bool {
        let token = &self.token;
        match (token.kind, token.text) {
            (Kind::String, _) | (Kind::Word, "noundef") => true,
            (Kind::Word, "to" | "..." | "personality" | "prefix" | "prologue") => false,
            (Kind::Word, word) => {
                !(begins_type(token) || begins_constant(word) || begins_item(word))
                    && token.opcode().is_none()
                    && !self.at_item()
            }
            _ => false,
        }
    }

    /// Reads `word`, `word(...)`, `align 4` or `"key"="value"`.
    fn attribute(&mut self) -> Result<Attributes> {
        let token = self.take();
        let argument = if self.at(b'(') { &self.source[self.skip_brackets()?.range()] } else { "" };
        if self.eat(b'=') || (argument.is_empty() && (token.is("align") || token.is("cc"))) {
            self.advance();
        }
        Ok(match token.text {
            _ if token.quoted => Attributes::empty(),
            "readonly" => Attributes::NO_WRITE,
            "readnone" => Attributes::NO_WRITE | Attributes::NO_READ,
            "memory" if argument == "(none)" => Attributes::NO_WRITE | Attributes::NO_READ,
            "memory" if !argument.contains("write") => Attributes::NO_WRITE,
            "nounwind" => Attributes::NO_UNWIND,
            "willreturn" => Attributes::WILL_RETURN | Attributes::MUST_PROGRESS,
            "mustprogress" => Attributes::MUST_PROGRESS,
            "noalias" => Attributes::NO_ALIAS,
            _ => Attributes::empty(),
        })
    }

    /// Reads the `= { ... }` of `attributes #0 = { ... }`.
    pub fn attribute_group(&mut self) -> Result<Attributes> {
        self.expect(b'=')?;
        self.expect(b'{')?;
        let attributes = self.function_attributes(&Groups::default(), true)?;
        self.expect(b'}')?;
        Ok(attributes)
    }
}
