//! Instructions that end a block, and the pads that exceptions land on.

use phiscope_ir::{EdgeKind, Flags, Op};
use rustc_hash::FxHashSet;

use super::body::{Instruction, Jump, Reader};
use super::keywords::Terminator;
use super::lexer::{Kind, Token};
use super::operand::Family;
use super::syntax::{Result, fault};
use super::types::TypeId;

/// Entering or leaving a handler runs the personality routine, which may do anything.
const UNWINDING: Flags = Flags::WRITES.union(Flags::MAY_STOP);

impl<'a> Reader<'a, '_> {
    pub fn terminator(&mut self, terminator: Terminator) -> Result<Instruction> {
        let void = |op| Instruction::new(op, TypeId::VOID);
        Ok(match terminator {
            Terminator::Unreachable => void(Op::Unreachable),
            Terminator::Ret => {
                self.returned()?;
                void(Op::Return)
            }
            Terminator::Br if self.lexer.token.is("label") => {
                self.target(EdgeKind::Plain)?;
                void(Op::Jump)
            }
            Terminator::Br => {
                if !self.lexer.eat_word("i1") {
                    return self.lexer.expected("`label` or `i1`");
                }
                self.operand(TypeId::BOOL)?;
                self.next_target(EdgeKind::True)?;
                self.next_target(EdgeKind::False)?;
                void(Op::Branch)
            }
            Terminator::Switch => {
                self.switch()?;
                void(Op::Switch)
            }
            Terminator::IndirectBr => {
                self.typed(Family::Pointer)?;
                self.lexer.expect(b',')?;
                self.targets()?;
                void(Op::Other)
            }
            Terminator::Invoke => {
                let call = self.plain_call()?;
                self.lexer.expect_word("to")?;
                self.target(EdgeKind::Normal)?;
                self.lexer.expect_word("unwind")?;
                self.target(EdgeKind::Unwind)?;
                call
            }
            Terminator::CallBr => {
                let call = self.plain_call()?;
                self.lexer.expect_word("to")?;
                self.target(EdgeKind::Plain)?;
                self.targets()?;
                Instruction { op: Op::Other, ..call }
            }
            Terminator::Resume => {
                self.typed(Family::Any)?;
                void(Op::Other).with(UNWINDING)
            }
            Terminator::CatchSwitch => {
                self.pad("within")?;
                self.targets()?;
                self.unwind_target()?;
                Instruction::new(Op::Other, TypeId::TOKEN).with(UNWINDING)
            }
            Terminator::CatchRet => {
                self.pad("from")?;
                self.lexer.expect_word("to")?;
                self.target(EdgeKind::Plain)?;
                void(Op::Other).with(UNWINDING)
            }
            Terminator::CleanupRet => {
                self.pad("from")?;
                self.unwind_target()?;
                void(Op::Other).with(UNWINDING)
            }
        })
    }

    fn returned(&mut self) -> Result<()> {
        let start = self.lexer.token.span.start;
        let ty = self.types.read(&mut self.lexer)?;
        if self.result != TypeId::UNKNOWN && ty != self.result {
            let result = self.types.describe(self.result);
            return self.wrong_type(start, &format!("the function's result type `{result}`"));
        }
        if ty != TypeId::VOID {
            self.operand(ty)?;
        }
        Ok(())
    }

    fn switch(&mut self) -> Result<()> {
        let ty = self.scalar(Family::Int)?;
        self.next_target(EdgeKind::Default)?;
        self.lexer.expect(b'[')?;
        let mut seen = FxHashSet::default();
        while !self.lexer.eat(b']') {
            let case = self.typed_as(ty)?;
            let span = self.operands.pop().map(|(_, span)| span).unwrap_or_default();
            let number = self.function.int(case);
            if !matches!(self.function[case].op, Op::Int(_) | Op::Constant)
                || number.is_some_and(|number| !seen.insert(number))
            {
                let found = self.lexer.quote(span);
                return fault(
                    span,
                    format!("expected a number that no other case has, found {found}"),
                );
            }
            self.next_target(EdgeKind::Case(case))?;
        }
        Ok(())
    }

    pub fn jump_to(&mut self, label: Token<'a>, kind: EdgeKind) {
        self.pending.jumps.push(Jump { from: self.blocks.len() as u32 - 1, label, kind });
    }

    fn target(&mut self, kind: EdgeKind) -> Result<()> {
        self.lexer.expect_word("label")?;
        let label = self.lexer.expect_kind(Kind::Local, "a label such as `%exit`")?;
        self.jump_to(label, kind);
        Ok(())
    }

    fn next_target(&mut self, kind: EdgeKind) -> Result<()> {
        self.lexer.expect(b',')?;
        self.target(kind)
    }

    /// Reads `[label %a, label %b]`.
    fn targets(&mut self) -> Result<()> {
        self.lexer.expect(b'[')?;
        let mut goes_on = !self.lexer.eat(b']');
        while goes_on {
            self.target(EdgeKind::Plain)?;
            goes_on = self.lexer.list_goes_on(b']')?;
        }
        Ok(())
    }

    fn unwind_target(&mut self) -> Result<()> {
        self.lexer.expect_word("unwind")?;
        if self.lexer.eat_word("to") {
            self.lexer.expect_word("caller")
        } else {
            self.target(EdgeKind::Unwind)
        }
    }

    /// Reads `within %pad` or `from %pad`.
    fn pad(&mut self, word: &str) -> Result<()> {
        self.lexer.expect_word(word)?;
        self.operand(TypeId::TOKEN).map(drop)
    }

    pub fn funclet_pad(&mut self) -> Result<Instruction> {
        self.pad("within")?;
        self.lexer.expect(b'[')?;
        self.arguments(b']')?;
        Ok(Instruction::new(Op::Other, TypeId::TOKEN).with(UNWINDING))
    }

    pub fn landing_pad(&mut self) -> Result<TypeId> {
        let ty = self.ty(Family::Any)?;
        self.lexer.eat_word("cleanup");
        while self.lexer.eat_word("catch") || self.lexer.eat_word("filter") {
            self.typed(Family::Any)?;
        }
        Ok(ty)
    }
}
