//! The tokens of each row.

use phiscope_analysis::Uses;
use phiscope_figure::{Run, Style};
use phiscope_ir::{Block, Function, Language, Op, Value};
use phiscope_transform::spell::{self, Folded, Piece};

use super::written::{self, splice, split_result};
use super::{Line, Listing, Spelling, Token};
use crate::Source;
use crate::page::Prose;

/// A longer row is cut. The figure shows less still, and the rest in a tooltip.
const MAX_ROW: usize = 160;
const MAX_PHI_OPERANDS: usize = 6;

pub fn folded(f: &Function, uses: &Uses, spelling: Spelling) -> Folded {
    let mut folded = spell::folded(f, uses);
    if spelling.as_written && f.language == Language::Llvm {
        // Each line of the source is a row.
        folded.iter_mut().for_each(|(value, is_folded)| *is_folded &= f.name_of(value).is_empty());
    }
    folded
}

impl Listing {
    pub(super) fn spell(&self, source: &Source, block: Block, spelling: Spelling) -> Vec<Line> {
        let f = &self.function;
        let slots = f.variables.values().filter(|_| spelling.as_written && block == Block::ENTRY);
        let instructions = slots.filter_map(|variable| variable.slot);
        let instructions = instructions.chain(f[block].instructions.iter().copied());
        let line = |instruction: Value| {
            let is_declaration =
                f.language != Language::Llvm && matches!(f[instruction].op, Op::Slot { .. });
            let tokens =
                if spelling.as_written && !f[instruction].span.is_empty() && !is_declaration {
                    written::row(self, source, instruction)
                } else if let Op::Phi(_) = f[instruction].op {
                    self.phi_row(instruction)
                } else if spell::has_short_form(f, instruction) {
                    let is_used = !self.uses.of(instruction).is_empty();
                    self.tokens(spell::row(f, instruction, &self.folded, is_used))
                } else {
                    self.opaque_row(source, instruction)
                };
            Line { instruction, tokens: if spelling.is_whole { tokens } else { self.cut(tokens) } }
        };
        let rows = instructions.filter(|&value| self.has_row(value));
        rows.map(line).filter(|line| !line.tokens.is_empty()).collect()
    }

    /// What `instruction` computes, such as `i₁ + 1`.
    pub fn expression(&self, instruction: Value) -> Prose {
        if self.function[instruction].block.is_none()
            || !spell::has_short_form(&self.function, instruction)
        {
            return vec![self.name_prose(self.name(instruction))];
        }
        self.prose(&self.tokens(spell::expression(&self.function, instruction, &self.folded)))
    }

    /// `instruction` for a sentence: what it computes or, if it is there for its effect, what it does.
    pub fn quote(&self, instruction: Value) -> Prose {
        let f = &self.function;
        match f[instruction].op {
            Op::Phi(_) => self.prose(&self.phi_row(instruction)),
            _ if self.defines(instruction) || !spell::has_short_form(f, instruction) => {
                self.expression(instruction)
            }
            _ => {
                self.prose(&self.cut(self.tokens(spell::row(f, instruction, &self.folded, false))))
            }
        }
    }

    pub fn has_row(&self, instruction: Value) -> bool {
        !self.folded[instruction] && !self.function.is_marker(instruction)
    }

    fn tokens(&self, pieces: Vec<Piece>) -> Vec<Token> {
        let token = |piece| match piece {
            Piece::Text(text) => Token::text(text),
            Piece::Unsigned(sign) => Token::Fixed(Run::plain(sign).with_subscript("u")),
            Piece::Number(number) => Token::text(number.to_string()),
            Piece::Result(value) => Token::Definition(value),
            Piece::Operand(value) => self.operand(value),
        };
        let mut tokens: Vec<Token> = pieces.into_iter().map(token).collect();
        // A read that has its own row is named on the left, and reads on the right.
        if let [Token::Definition(read), _, last] = &mut tokens[..]
            && self.is_read(*read)
        {
            *last = Token::Read(*read);
        }
        tokens
    }

    fn operand(&self, value: Value) -> Token {
        let is_named = !self.folded[value] && !self.uses.of(value).is_empty();
        if self.is_read(value) && !is_named { Token::Read(value) } else { Token::Use(value) }
    }

    /// The name of `value`, or what it computes if it has no row.
    pub(super) fn inline(&self, value: Value) -> Vec<Token> {
        match self.folded[value] && spell::has_short_form(&self.function, value) {
            true => self.tokens(spell::expression(&self.function, value, &self.folded)),
            false => vec![Token::Use(value)],
        }
    }

    pub(super) fn phi_row(&self, phi: Value) -> Vec<Token> {
        let letter = Token::Fixed(Run::new("φ", Style::Phi));
        let mut tokens = vec![Token::Definition(phi), Token::text(" = "), letter, Token::text("(")];
        for (place, (edge, operand)) in self.function.incoming(phi).enumerate() {
            if place == MAX_PHI_OPERANDS {
                let more = self.function.operands(phi).len() - place;
                tokens.push(Token::Fixed(Run::new(format!(", {more} more"), Style::Muted)));
                break;
            }
            tokens.extend((place > 0).then(|| Token::text(", ")));
            tokens.push(Token::Incoming(edge, operand));
        }
        tokens.push(Token::text(")"));
        tokens
    }

    /// The source's own words, with our names for the result and the operands.
    fn opaque_row(&self, source: &Source, instruction: Value) -> Vec<Token> {
        let (result, rest) = split_result(source, self.function[instruction].span);
        let is_named = result.is_some() || !self.uses.of(instruction).is_empty();
        let mut tokens = Vec::new();
        if is_named {
            tokens.extend([Token::Definition(instruction), Token::text(" = ")]);
        }
        tokens.extend(splice(self, source, instruction, rest, |value, _| self.operand(value)));
        tokens
    }

    fn cut(&self, mut tokens: Vec<Token>) -> Vec<Token> {
        let mut room = MAX_ROW;
        for place in 0..tokens.len() {
            let text = if let Token::Fixed(run) = &tokens[place] { &run.text[..] } else { "" };
            let Some(left) = room.checked_sub(text.chars().count().max(1)) else {
                let kept: String = text.chars().take(room).collect();
                tokens.truncate(place);
                tokens.push(Token::text(kept + "…"));
                break;
            };
            room = left;
        }
        tokens
    }
}
