//! Saves what it can of a faulty instruction: its name, the values it mentions and its edges.

use phiscope_ir::{EdgeKind, Op, Reading};

use super::body::{Instruction, Reader};
use super::keywords::Opcode;
use super::lexer::{Kind, Lexer};
use super::type_syntax::begins_type;
use super::types::TypeId;

impl<'a> Reader<'a, '_> {
    /// The instruction began at `start`, and reading it stopped at the offset `stop`.
    pub fn recover(&mut self, start: Lexer<'a>, stop: u32) {
        self.lexer = start;
        let first = self.lexer.take();
        let name = matches!(first.kind, Kind::Definition | Kind::Local).then_some(&first);
        let opcode = if name.is_some() { self.lexer.token.opcode() } else { first.opcode() };
        let mut ends_block = matches!(opcode, Some(Opcode::Terminator(_)));
        let (mut mentions, mut depth, mut previous) = (Vec::new(), 0usize, first);
        while self.lexer.token.span.start < stop || !self.at_next_statement(depth) {
            let token = self.lexer.take();
            match token.kind {
                Kind::Mark(b'(' | b'[' | b'{') => depth += 1,
                Kind::Mark(b')' | b']' | b'}') => depth = depth.saturating_sub(1),
                Kind::Local if previous.is("label") => {
                    self.jump_to(token, EdgeKind::Plain);
                    ends_block = true;
                }
                Kind::Local => mentions.push(token),
                _ => {}
            }
            previous = token;
        }

        let ty = if name.is_some() { TypeId::UNKNOWN } else { TypeId::VOID };
        let span = self.lexer.since(first.span.start);
        let value = self.define(name, Instruction::new(Op::Unread, ty), span);
        self.push(value);
        self.unread.push((value, mentions));
        self.miss(if ends_block { Reading::EdgesMissing } else { Reading::InstructionsMissing });
        self.is_open = !ends_block;
    }

    /// `depth` counts the brackets that the faulty instruction has left open.
    fn at_next_statement(&self, depth: usize) -> bool {
        let token = &self.lexer.token;
        if self.lexer.at(b'}') {
            return depth == 0 || token.starts_line;
        }
        let goes_on = matches!(token.text, "to" | "unwind" | "cleanup" | "catch" | "filter");
        let is_misspelt = token.kind == Kind::Word && depth == 0 && !goes_on && !begins_type(token);
        self.at_end() || (token.starts_line && (token.begins_statement() || is_misspelt))
    }
}
