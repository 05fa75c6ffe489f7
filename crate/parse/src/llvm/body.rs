//! Reads the statements of one function, and gives blocks and values their names.

use std::ops::Range;

use cranelift_entity::PrimaryMap;
use phiscope_ir::{EdgeKind, Flags, Function, Op, Reading, Span, Text, Value};
use rustc_hash::FxHashMap;

use super::Faults;
use super::attributes::Attributes;
use super::header::Header;
use super::keywords::Opcode;
use super::lexer::{Kind, Lexer, Token};
use super::names::{Local, Names};
use super::outline::Scope;
use super::syntax::{Result, fault};
use super::types::{TypeId, Types};

/// In bytes. Most lines are a little longer.
const USUAL_LINE: usize = 36;
const MOST_RESERVED: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// The text stops before the closing brace.
    CutOff,
    /// A body or a loop without a header, whose missing names are no fault.
    Fragment,
}

/// What an instruction does. Its operands are in [`Reader::operands`].
pub struct Instruction {
    pub op: Op,
    pub ty: TypeId,
    pub flags: Flags,
}

impl Instruction {
    pub fn new(op: Op, ty: TypeId) -> Instruction {
        Instruction { op, ty, flags: Flags::empty() }
    }

    pub fn with(self, flags: Flags) -> Instruction {
        Instruction { flags: self.flags | flags, ..self }
    }
}

/// Blocks join the function only at the end, when it is known whether a stub must come first.
pub struct DraftBlock {
    pub name: Text,
    pub span: Span,
    /// Indices of [`Reader::instructions`].
    pub instructions: Range<usize>,
}

pub struct Jump<'a> {
    pub from: u32,
    pub label: Token<'a>,
    pub kind: EdgeKind,
}

/// What can be checked only at the end. A `user` is an index of [`Reader::instructions`].
#[derive(Default)]
pub struct Pending<'a> {
    pub jumps: Vec<Jump<'a>>,
    /// Each phi's `user`, and the label of each of its operands.
    pub incoming: Vec<(usize, Token<'a>)>,
    pub uses: Vec<EarlyUse>,
    /// Each block of a fragment, and a label that its `; preds =` comment lists.
    pub listed: Vec<(u32, Token<'a>)>,
}

/// A mention of a value whose type is not known yet.
pub struct EarlyUse {
    pub user: usize,
    pub value: Value,
    pub ty: TypeId,
    pub span: Span,
}

pub struct Reader<'a, 'm> {
    pub lexer: Lexer<'a>,
    pub types: &'m mut Types<'a>,
    pub scope: &'m Scope<'a>,
    pub faults: &'m mut Faults,
    pub function: Function,
    pub extent: Extent,
    /// What the function returns.
    pub result: TypeId,
    pub names: Names<'a>,
    pub value_types: PrimaryMap<Value, TypeId>,
    pub ints: FxHashMap<(TypeId, i64), Value>,
    pub globals: FxHashMap<(TypeId, &'a str), Value>,
    pub blocks: Vec<DraftBlock>,
    pub instructions: Vec<Value>,
    /// Those of the instruction that is being read.
    pub operands: Vec<(Value, Span)>,
    pub pending: Pending<'a>,
    /// Each faulty line, and the local names that it mentions.
    pub unread: Vec<(Value, Vec<Token<'a>>)>,
    /// Whether the last block still lacks its terminator.
    pub is_open: bool,
    /// Whether the last block has more than phis.
    pub is_past_phis: bool,
    pub first_number: Option<u32>,
    pub next_number: u32,
    /// The caller's lexer, which goes on where the body ends.
    caller: &'m mut Lexer<'a>,
}

impl<'a, 'm> Reader<'a, 'm> {
    pub fn new(
        name: &str,
        lexer: &'m mut Lexer<'a>,
        types: &'m mut Types<'a>,
        scope: &'m Scope<'a>,
        faults: &'m mut Faults,
    ) -> Self {
        let mut function = Function::default();
        function.name = name.to_string();
        Reader {
            lexer: *lexer,
            caller: lexer,
            types,
            scope,
            faults,
            function,
            extent: Extent::Fragment,
            result: TypeId::UNKNOWN,
            names: Names::default(),
            value_types: PrimaryMap::new(),
            ints: FxHashMap::default(),
            globals: FxHashMap::default(),
            blocks: Vec::new(),
            instructions: Vec::new(),
            operands: Vec::new(),
            pending: Pending::default(),
            unread: Vec::new(),
            is_open: false,
            is_past_phis: false,
            first_number: None,
            next_number: 0,
        }
    }

    pub fn function(mut self, header: &Header<'a>) -> Function {
        self.reserve(self.scope.lengths.get(&header.span.start).copied().unwrap_or(0));
        let listed = self.scope.functions.get(header.name).copied().unwrap_or_default();
        self.function.must_progress =
            (header.attributes | listed).contains(Attributes::MUST_PROGRESS);
        (self.extent, self.result) = (Extent::Whole, header.result);
        for parameter in &header.parameters {
            let span = parameter.name.map_or(Span::default(), |name| name.span);
            let param =
                Instruction::new(Op::Param, parameter.ty).with(parameter.attributes.aliasing());
            let value = self.define(parameter.name.as_ref(), param, span);
            self.function.params.push(value);
        }
        self.fragment(header.span.start)
    }

    /// Makes room for a function of so many bytes. Growing step by step costs a tenth of the time.
    fn reserve(&mut self, length: usize) {
        let lines = (length / USUAL_LINE).min(MOST_RESERVED);
        self.function.reserve(lines);
        self.value_types.reserve(lines);
        self.instructions.reserve(lines);
        self.names.reserve(lines * 3 / 4);
        self.blocks.reserve(lines / 8);
        self.pending.jumps.reserve(lines / 6);
        self.ints.reserve(lines / 16);
    }

    /// Reads the body of a function whose header is faulty.
    pub fn headless(mut self, start: u32) -> Function {
        self.miss(Reading::InstructionsMissing);
        self.fragment(start)
    }

    /// Reads statements up to a closing brace, a top-level item or the end of the text.
    pub fn fragment(mut self, start: u32) -> Function {
        while !self.lexer.at(b'}') && !self.at_end() {
            let may_be_label = self.lexer.token.kind == Kind::Label || !self.is_open;
            if may_be_label && let Some(label) = self.lexer.label() {
                self.label(label);
            } else if self.lexer.token.is("uselistorder") {
                self.lexer.skip_line();
            } else if self.at_other_output() {
                break;
            } else {
                self.statement();
            }
        }
        if !self.lexer.at(b'}') && self.extent == Extent::Whole {
            self.extent = Extent::CutOff;
            let here = self.lexer.since(self.lexer.last_end);
            self.faults.add(here, "expected `}`, but the function is cut off here");
            self.miss(Reading::EdgesMissing);
        }
        if self.blocks.is_empty() {
            self.open_block(None, self.lexer.last_end);
        }
        self.close_block();
        self.lexer.eat(b'}');
        *self.caller = self.lexer;
        self.function.span = self.lexer.since(start);
        self.finish()
    }

    pub fn at_end(&self) -> bool {
        match self.lexer.token.kind {
            Kind::End => true,
            // Telling a type from an instruction takes a look ahead, which only a fragment needs.
            Kind::Definition if self.extent == Extent::Whole => false,
            _ => self.lexer.at_item(),
        }
    }

    /// In a dump no brace closes a loop, and the compiler's next message may follow it.
    fn at_other_output(&self) -> bool {
        let may_end = !self.is_open && self.extent == Extent::Fragment && self.scope.is_dump;
        may_end && !self.lexer.token.begins_statement()
    }

    fn label(&mut self, label: Token<'a>) {
        // A loop's dump prints an exit block once for each edge to it.
        if self.extent == Extent::Fragment
            && let Some(Local::Block(earlier)) = self.names.get((&label).into())
            && !self.is_open
            && let text = &self.lexer.source[self.blocks[earlier as usize].span.range()]
            && self.lexer.source[label.span.start as usize..].starts_with(text)
            && text.len() > label.span.range().len()
        {
            return self.lexer.seek(label.span.start as usize + text.len());
        }
        self.close_block();
        self.open_block(Some(&label), label.span.start);
        if self.extent == Extent::Fragment && self.blocks.len() > 1 {
            self.note_listed_predecessors(label.span.end as usize);
        }
    }

    fn open_block(&mut self, label: Option<&Token<'a>>, start: u32) {
        let (index, next) = (self.blocks.len() as u32, self.instructions.len());
        let span = label.map_or(Span { start, end: start }, |label| label.span);
        let mut name = Text::default();
        // The number of a lone body's entry follows from parameters that are not there.
        if label.is_some() || index > 0 || self.extent != Extent::Fragment {
            let key = self.claim(label);
            name = self.spell(key, label);
            if self.is_defined(key) {
                self.report_duplicate(span, Reading::EdgesMissing);
            } else {
                self.names.insert(key, Local::Block(index));
            }
        }
        self.blocks.push(DraftBlock { name, span, instructions: next..next });
        (self.is_open, self.is_past_phis) = (true, false);
    }

    /// Ends a block that has no terminator with an unread instruction.
    fn close_block(&mut self) {
        if !std::mem::take(&mut self.is_open) {
            return;
        }
        self.miss(Reading::EdgesMissing);
        let block = &self.blocks[self.blocks.len() - 1];
        let last = self.instructions[block.instructions.clone()].last();
        if last.is_none_or(|&last| self.function[last].op != Op::Unread) {
            let here = Span { start: block.span.end, end: block.span.end };
            self.faults.add(here, "expected `br`, `ret` or another terminator to end the block");
            let unread = self.add_value(Op::Unread, TypeId::VOID, here);
            self.push(unread);
        }
    }

    fn statement(&mut self) {
        let start = self.lexer;
        if !self.is_open {
            self.open_block(None, start.token.span.start);
        }
        let marks = self.pending.marks();
        let Err(fault) = self.read_statement() else { return };
        let stop = self.lexer.token.span.start;
        self.pending.truncate(marks);

        self.lexer = start;
        self.lexer.demangled = true;
        let again = self.read_statement();
        self.lexer.demangled = false;
        if again.is_err() {
            self.pending.truncate(marks);
            self.faults.add(fault.span, fault.message);
            self.recover(start, stop);
        }
    }

    fn read_statement(&mut self) -> Result<()> {
        self.operands.clear();
        let first = self.lexer.token;
        let name = self.lexer.eat_kind(Kind::Definition).then_some(&first);
        let opcode = self.lexer.token.opcode();
        let instruction = match opcode {
            Some(opcode) => self.instruction(opcode)?,
            None if self.lexer.token.is_record() => self.debug_record()?,
            None if name.is_some() => return self.lexer.expected("an instruction"),
            None => return self.lexer.found_instead("an instruction or a label"),
        };
        let flags = self.attachments()?;
        if name.is_some() && instruction.ty == TypeId::VOID {
            return fault(first.span, "expected no name, as this instruction has no result");
        }
        let value = self.define(name, instruction.with(flags), self.lexer.since(first.span.start));
        self.function.set_operands(value, self.operands.iter().copied());
        self.push(value);
        self.is_past_phis |= opcode != Some(Opcode::Phi);
        self.is_open = !matches!(opcode, Some(Opcode::Terminator(_)));
        Ok(())
    }

    /// Reads what may end any instruction: `, align 4` and pairs such as `, !dbg !7`.
    fn attachments(&mut self) -> Result<Flags> {
        let mut flags = Flags::empty();
        while self.lexer.eat(b',') {
            if self.lexer.eat_word("align") {
                self.lexer.number::<u64>()?;
                continue;
            }
            let key = self.lexer.expect_kind(Kind::Metadata, "`align` or metadata after `,`")?;
            let node = self.lexer.skip_metadata()?;
            if key.text == "llvm.loop" && self.scope.nodes.must_progress(node.text) {
                flags = Flags::MUST_PROGRESS;
            }
        }
        let next = &self.lexer.token;
        let ends = matches!(next.kind, Kind::End | Kind::Mark(b'}'));
        // In `label %int add<int>(int).exit` a name goes on, and no statement begins.
        let is_in_name = || self.lexer.source[next.span.end as usize..].starts_with(['<', ':']);
        if next.starts_line || ends || (next.begins_statement() && !is_in_name()) {
            return Ok(flags);
        }
        self.lexer.expected("`,` or the end of the instruction")
    }

    /// Puts an instruction at the end of the last block.
    pub fn push(&mut self, instruction: Value) {
        self.instructions.push(instruction);
        if let Some(block) = self.blocks.last_mut() {
            block.instructions.end += 1;
            block.span.end = self.function[instruction].span.end;
        }
    }

    pub fn add_value(&mut self, op: Op, ty: TypeId, span: Span) -> Value {
        self.value_types.push(ty);
        self.function.add_value(op, self.types.lower(ty), span)
    }

    pub fn set_type(&mut self, value: Value, ty: TypeId) {
        self.value_types[value] = ty;
        self.function[value].ty = self.types.lower(ty);
    }

    pub fn miss(&mut self, reading: Reading) {
        self.function.reading = self.function.reading.max(reading);
    }

    /// Takes back what was understood of an instruction.
    pub fn discard(&mut self, value: Value) {
        if self.function[value].op != Op::Param {
            self.function[value].op = Op::Unread;
        }
        self.miss(Reading::InstructionsMissing);
    }
}

impl Pending<'_> {
    fn marks(&self) -> [usize; 3] {
        [self.jumps.len(), self.incoming.len(), self.uses.len()]
    }

    fn truncate(&mut self, [jumps, incoming, uses]: [usize; 3]) {
        self.jumps.truncate(jumps);
        self.incoming.truncate(incoming);
        self.uses.truncate(uses);
    }
}
