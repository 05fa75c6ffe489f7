//! Calls, and the debug records that older IR writes as calls.

use phiscope_ir::{Intrinsic, Op, Span};

use super::attributes::Attributes;
use super::body::{Instruction, Reader};
use super::demangled::Naming;
use super::intrinsics;
use super::lexer::Kind;
use super::operand::Family;
use super::syntax::Result;
use super::types::{Shape, TypeId};

/// What stands before a call's arguments.
struct Callee<'a> {
    /// Empty unless it is a global.
    name: &'a str,
    result: TypeId,
    attributes: Attributes,
}

impl<'a> Reader<'a, '_> {
    /// Reads a `call`, which becomes an intrinsic where the analyses know its callee.
    pub fn call(&mut self) -> Result<Instruction> {
        let callee = self.callee()?;
        let Some(name) = callee.name.strip_prefix("llvm.") else {
            return Ok(self.rest_of_call(&callee)?.0);
        };
        if let Some(kind) = name.strip_prefix("dbg.") {
            self.operands.clear();
            let marker = self.debug_arguments(kind)?;
            self.lexer.function_attributes(&self.scope.groups, false)?;
            self.bundles()?;
            return Ok(marker);
        }
        let (call, count) = self.rest_of_call(&callee)?;
        let arguments = self.operands[1..=count].iter().map(|&(value, _)| value);
        let Some(intrinsic) = intrinsics::named(name) else { return Ok(call) };
        let types = arguments.map(|argument| self.type_at_use(argument)).collect();
        if !intrinsics::fits(intrinsic, types, call.ty, self.types) {
            return Ok(call);
        }
        // Before LLVM 22 a lifetime marker has a size ahead of its address.
        self.operands.drain(..if intrinsic == Intrinsic::Lifetime { count } else { 1 });
        Ok(Instruction::new(Op::Intrinsic(intrinsic), call.ty))
    }

    /// Reads the call in an `invoke` or a `callbr`.
    pub fn plain_call(&mut self) -> Result<Instruction> {
        let callee = self.callee()?;
        Ok(self.rest_of_call(&callee)?.0)
    }

    fn callee(&mut self) -> Result<Callee<'a>> {
        let attributes = self.lexer.value_attributes()?;
        let space = self.types.address_space(&mut self.lexer)?;
        let pointer = self.types.pointer(space.unwrap_or(self.types.layout.program_space));
        let written = self.types.read(&mut self.lexer)?;
        let result = match *self.types.shape(written) {
            Shape::Function(result) => result,
            _ => written,
        };
        let start = self.lexer.token.span.start;
        if self.lexer.token.kind != Kind::Global {
            self.operand(pointer)?;
            return Ok(Callee { name: "", result, attributes });
        }
        let callee = self.global(pointer, Naming::Function)?;
        let mention = self.lexer.since(start);
        self.operands.push((callee, mention));
        let name = self.lexer.source[mention.range()][1..].trim_matches('"');
        Ok(Callee { name, result, attributes })
    }

    /// Returns the call and the number of its arguments.
    fn rest_of_call(&mut self, callee: &Callee) -> Result<(Instruction, usize)> {
        self.lexer.expect(b'(')?;
        self.arguments(b')')?;
        let count = self.operands.len() - 1;
        let at_site =
            callee.attributes | self.lexer.function_attributes(&self.scope.groups, false)?;
        let mut declared = self.scope.functions.get(callee.name).copied().unwrap_or_default();
        if let Some(name) = callee.name.strip_prefix("llvm.") {
            declared |= intrinsics::attributes(name);
        }
        // A bundle can give a call effects that its callee does not have.
        if self.bundles()? {
            declared -= Attributes::NO_WRITE;
        }
        Ok((Instruction::new(Op::Call, callee.result).with((at_site | declared).effects()), count))
    }

    /// Reads a list whose opening bracket has been taken.
    pub fn arguments(&mut self, close: u8) -> Result<()> {
        let mut goes_on = !self.lexer.eat(close);
        while goes_on {
            if !self.lexer.eat_word("...") {
                self.argument()?;
            }
            goes_on = self.lexer.list_goes_on(close)?;
        }
        Ok(())
    }

    fn argument(&mut self) -> Result<()> {
        let start = self.lexer.token.span.start;
        let ty = self.ty(Family::Any)?;
        if ty != TypeId::METADATA {
            self.lexer.value_attributes()?;
            self.operand(ty)?;
        } else if self.lexer.token.kind == Kind::Metadata {
            self.lexer.skip_metadata()?;
            let node = self.opaque_constant(ty, start);
            self.operands.push((node, self.lexer.since(start)));
        } else {
            self.typed(Family::Any)?;
        }
        Ok(())
    }

    /// Reads `[ "tag"(ptr %p), ... ]`, and says whether it was there.
    fn bundles(&mut self) -> Result<bool> {
        let found = self.lexer.eat(b'[');
        let mut goes_on = found;
        while goes_on {
            self.lexer.expect_kind(Kind::String, "the tag of an operand bundle")?;
            self.lexer.expect(b'(')?;
            self.arguments(b')')?;
            goes_on = self.lexer.list_goes_on(b']')?;
        }
        Ok(found)
    }

    /// The type that this instruction gives to one of its operands.
    fn type_at_use(&self, operand: phiscope_ir::Value) -> TypeId {
        let early = self
            .pending
            .uses
            .iter()
            .rev()
            .take_while(|early| early.user == self.instructions.len());
        let early = early.take(intrinsics::MOST_ARGUMENTS).find(|early| early.value == operand);
        early.map_or(self.value_types[operand], |early| early.ty)
    }

    pub fn debug_record(&mut self) -> Result<Instruction> {
        let kind = &self.lexer.take().text["dbg_".len()..];
        self.debug_arguments(kind)
    }

    /// Reads `(location, variable, expression, ...)`, and gives the location the variable's name
    /// if the expression leaves it as it is.
    fn debug_arguments(&mut self, kind: &str) -> Result<Instruction> {
        let mut nodes = [Span::default(); 3];
        self.lexer.expect(b'(')?;
        for position in 0.. {
            self.lexer.eat_word("metadata");
            let token = self.lexer.token;
            if token.kind != Kind::Metadata {
                self.typed(Family::Any)?;
            } else if token.text == "DIArgList" {
                self.lexer.advance();
                self.lexer.expect(b'(')?;
                self.arguments(b')')?;
            } else {
                self.lexer.skip_metadata()?;
                if let Some(node) = nodes.get_mut(position) {
                    *node = self.lexer.since(token.span.start + 1);
                }
            }
            if !self.lexer.list_goes_on(b')')? {
                break;
            }
        }

        let declares = matches!(kind, "declare" | "addr") && self.operands.len() == 1;
        let [location, variable, expression] = nodes.map(|node| &self.lexer.source[node.range()]);
        let named = if kind == "assign" { self.operands.last() } else { self.operands.first() };
        if let Some(&(value, mention)) = named
            && (location, expression) == ("", "DIExpression()")
            && self.lexer.source.as_bytes()[mention.start as usize] == b'%'
            && self.function[self.function.source_names[value]].is_empty()
            && let Some(name) = self.scope.nodes.variable_name(variable)
        {
            self.function.source_names[value] = self.function.add_text(name);
        }
        let marker = if declares { Intrinsic::DebugDeclare } else { Intrinsic::DebugValue };
        Ok(Instruction::new(Op::Intrinsic(marker), TypeId::VOID))
    }
}
