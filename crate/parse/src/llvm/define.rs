//! Gives each value its name, and reports the names that are given twice.

use phiscope_ir::{Op, Reading, Span, Text, Value};

use super::body::{Instruction, Reader};
use super::lexer::Token;
use super::names::{Local, Name};
use super::types::TypeId;

impl<'a> Reader<'a, '_> {
    /// Makes the value, or completes the one that an earlier mention of its name has made.
    pub fn define(&mut self, name: Option<&Token<'a>>, what: Instruction, span: Span) -> Value {
        let Instruction { op, ty, flags } = what;
        let key = (ty != TypeId::VOID).then(|| self.claim(name));
        let value = match key.and_then(|key| self.names.get(key)) {
            None => {
                let value = self.add_value(op, ty, span);
                if let Some(key) = key {
                    self.function[value].name = self.spell(key, name);
                    self.names.insert(key, Local::Value(value));
                }
                value
            }
            Some(Local::Value(value)) if self.function[value].op == Op::Input => {
                self.set_type(value, ty);
                (self.function[value].op, self.function[value].span) = (op, span);
                value
            }
            Some(earlier) => {
                self.report_duplicate(
                    name.map_or(span, |name| name.span),
                    Reading::InstructionsMissing,
                );
                // A use could mean either definition, so neither says what it holds.
                if let Local::Value(earlier) = earlier {
                    self.discard(earlier);
                }
                let value = self.add_value(op, ty, span);
                self.discard(value);
                value
            }
        };
        self.function[value].flags = flags;
        value
    }

    /// The name of a new block or value, which is the next number if the source gives none.
    pub fn claim(&mut self, token: Option<&Token<'a>>) -> Name<'a> {
        let name = token.map_or(Name::Number(self.next_number), Name::from);
        if let Name::Number(number) = name {
            self.first_number.get_or_insert(number);
            self.next_number = self.next_number.max(number.saturating_add(1));
        }
        name
    }

    pub fn spell(&mut self, name: Name, token: Option<&Token>) -> Text {
        match (token, name) {
            (Some(&Token { text, .. }), _) | (None, Name::Text(text)) => {
                self.function.add_text(text)
            }
            (None, Name::Number(number)) => self.function.add_text(&number.to_string()),
        }
    }

    pub fn is_defined(&self, name: Name) -> bool {
        match self.names.get(name) {
            Some(Local::Value(value)) => self.function[value].op != Op::Input,
            local => local.is_some(),
        }
    }

    pub fn report_duplicate(&mut self, span: Span, reading: Reading) {
        let name = self.lexer.quote(span).replace(":`", "`");
        self.faults.add(span, format!("expected a new name, but {name} is already defined"));
        self.miss(reading);
    }
}
