//! A function: its blocks, edges, values and variables.

use std::ops::{Index, IndexMut, Range};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use smallvec::SmallVec;

use crate::{Flags, Intrinsic, Language, Op, Span, Statement, Type};

/// Blocks are numbered in source order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "B");

/// Edges have ids because a switch can reach one block twice.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Edge(u32);
entity_impl!(Edge, "e");

/// An instruction (with or without a result), a parameter or a constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable(u32);
entity_impl!(Variable, "var");

impl Block {
    pub const ENTRY: Block = Block(0);
}

/// A string that a function holds: `&function[text]`. The default is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Text(Span);

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    /// Without sigil or quotes. An unnamed LLVM block goes by its number.
    pub name: Text,
    /// From the label to the end of the last instruction.
    pub span: Span,
    /// Phis first, and last the one that ends the block. A stub has none.
    pub instructions: Vec<Value>,
    pub preds: SmallVec<[Edge; 4]>,
    pub succs: SmallVec<[Edge; 4]>,
}

#[derive(Clone, Copy, Debug)]
pub struct EdgeData {
    pub from: Block,
    pub to: Block,
    pub kind: EdgeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    /// The edge of a jump, or one of several that have no condition.
    Plain,
    True,
    False,
    /// Holds the case's constant.
    Case(Value),
    Default,
    /// A call returned.
    Normal,
    Unwind,
}

#[derive(Clone, Debug)]
pub struct ValueData {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    /// Without sigil or quotes. An unnamed LLVM value goes by its number; a temporary of another
    /// language has none.
    pub name: Text,
    /// An instruction's whole text, which starts with its name if the source gives one.
    pub span: Span,
    pub block: PackedOption<Block>,
    operands: Range<u32>,
}

#[derive(Clone, Debug)]
pub struct VariableData {
    pub name: Text,
    pub ty: Type,
    /// Where it is declared.
    pub span: Span,
    /// The parameter or input that it holds on entry. Without one it starts undefined.
    pub initial: Option<Value>,
    /// The stack slot that it was promoted from.
    pub slot: Option<Value>,
}

/// How much of a function's text was understood. Nothing may be claimed that rests on the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    #[default]
    Whole,
    /// Every block and edge is known, but some instructions are [`Op::Unread`].
    InstructionsMissing,
    /// Blocks or edges may be missing, as in a function that is cut off.
    EdgesMissing,
}

/// It has at least one block, and no edge leads to [`Block::ENTRY`].
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    /// The pass that a dump printed this copy before or after.
    pub pass: Option<String>,
    pub span: Span,
    pub language: Language,
    pub reading: Reading,
    /// A loop without side effects may be assumed to end.
    pub must_progress: bool,
    pub params: Vec<Value>,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub edges: PrimaryMap<Edge, EdgeData>,
    pub values: PrimaryMap<Value, ValueData>,
    pub variables: PrimaryMap<Variable, VariableData>,
    /// What debug information calls a value or a slot.
    pub source_names: SecondaryMap<Value, Text>,
    /// What the operation alone does not tell of how the source wrote a value: a literal, a cast's
    /// type, a field.
    pub spellings: SecondaryMap<Value, Text>,
    /// The bytes of each vector or unusual float that LLVM IR loads or stores.
    pub sizes: Vec<(Type, u64)>,
    /// The header of a C or Bril function, on one line. Bare statements have none.
    pub signature: String,
    /// The local declarations, as C, that a printer must restate for its text to mean the same.
    pub declarations: Vec<String>,
    /// The statements of a C function, in source order.
    pub statements: Vec<Statement>,
    /// The names in a C function's text, in source order, but for members. One that a macro brings
    /// has the span of the macro's use.
    pub words: Vec<(Span, Text)>,
    /// The variable of each `Copy` that renaming made of a `Get`.
    pub renamed_reads: SecondaryMap<Value, PackedOption<Variable>>,
    /// The subscript of each value that defines a variable, once the function is in SSA form.
    pub versions: SecondaryMap<Value, Option<(Variable, u32)>>,
    /// Where a jump or a phi names a block.
    pub block_mentions: Vec<(Block, Span)>,
    operands: Vec<Value>,
    /// Beside `operands`: where the source mentions each.
    mentions: Vec<Span>,
    texts: String,
}

impl Function {
    /// Makes room for about so many values, and for their operands and names.
    pub fn reserve(&mut self, values: usize) {
        self.values.reserve(values);
        self.operands.reserve(2 * values);
        self.mentions.reserve(2 * values);
        self.texts.reserve(6 * values);
    }

    /// A side table that need not grow as it is filled.
    pub fn value_map<T: Clone + Default>(&self) -> SecondaryMap<Value, T> {
        let mut map = SecondaryMap::new();
        map.resize(self.values.len());
        map
    }

    pub fn add_text(&mut self, text: &str) -> Text {
        let start = self.texts.len();
        self.texts.push_str(text);
        Text((start..self.texts.len()).into())
    }

    pub fn add_block(&mut self, name: &str) -> Block {
        let name = self.add_text(name);
        self.blocks.push(BlockData { name, ..BlockData::default() })
    }

    pub fn add_edge(&mut self, from: Block, to: Block, kind: EdgeKind) -> Edge {
        let edge = self.edges.push(EdgeData { from, to, kind });
        self[from].succs.push(edge);
        self[to].preds.push(edge);
        edge
    }

    /// A value with no name and no operands, in no block.
    pub fn add_value(&mut self, op: Op, ty: Type, span: Span) -> Value {
        let (flags, name, block) = Default::default();
        self.values.push(ValueData { op, ty, flags, name, span, block, operands: 0..0 })
    }

    pub fn append(&mut self, block: Block, instruction: Value) {
        self[instruction].block = block.into();
        self[block].instructions.push(instruction);
    }

    /// Gives `user` these operands, each with the place where the source mentions it.
    pub fn set_operands(&mut self, user: Value, operands: impl IntoIterator<Item = (Value, Span)>) {
        let start = self.operands.len() as u32;
        for (operand, mention) in operands {
            self.operands.push(operand);
            self.mentions.push(mention);
        }
        self[user].operands = start..self.operands.len() as u32;
    }

    pub fn operands(&self, user: Value) -> &[Value] {
        &self.operands[self.operand_range(user)]
    }

    pub fn operands_mut(&mut self, user: Value) -> &mut [Value] {
        let range = self.operand_range(user);
        &mut self.operands[range]
    }

    /// Where the source mentions each operand of `user`.
    pub fn mentions(&self, user: Value) -> &[Span] {
        &self.mentions[self.operand_range(user)]
    }

    /// The operands of all values, for a table that stands beside them.
    pub fn all_operands(&self) -> &[Value] {
        &self.operands
    }

    /// Where those of `user` lie among [`all_operands`](Function::all_operands).
    #[inline]
    pub fn operand_range(&self, user: Value) -> Range<usize> {
        let Range { start, end } = self[user].operands;
        start as usize..end as usize
    }

    pub fn name_of(&self, value: Value) -> &str {
        &self[self[value].name]
    }

    pub fn spelling(&self, value: Value) -> &str {
        &self[self.spellings[value]]
    }

    /// What a run must be given: the parameters, then each [`Op::Input`] in the order of their names,
    /// which no rewriting of the statements changes.
    pub fn inputs(&self) -> impl Iterator<Item = Value> {
        let mut inputs: Vec<_> =
            self.values.keys().filter(|&it| self[it].op == Op::Input).collect();
        inputs.sort_by_cached_key(|&input| self.name_of(input));
        self.params.iter().copied().chain(inputs)
    }

    /// The variable that `value` reads, before renaming or after.
    pub fn variable_read(&self, value: Value) -> Option<Variable> {
        match self[value].op {
            Op::Get(variable) => Some(variable),
            _ => self.renamed_reads[value].expand(),
        }
    }

    pub fn block_name(&self, block: Block) -> &str {
        &self[self[block].name]
    }

    pub fn predecessors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone {
        self[block].preds.iter().map(|&edge| self[edge].from)
    }

    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone {
        self[block].succs.iter().map(|&edge| self[edge].to)
    }

    /// Every instruction, in source order.
    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.blocks.values().flat_map(|block| block.instructions.iter().copied())
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Value> + Clone {
        let instructions = self[block].instructions.iter().copied();
        instructions.take_while(|&value| matches!(self[value].op, Op::Phi(_)))
    }

    /// Each edge into the block of `phi`, with the operand that it brings.
    pub fn incoming(&self, phi: Value) -> impl Iterator<Item = (Edge, Value)> + Clone {
        let preds = self[phi].block.expand().map_or(&[][..], |block| &self[block].preds);
        preds.iter().copied().zip(self.operands(phi).iter().copied())
    }

    pub fn terminator(&self, block: Block) -> Option<Value> {
        self[block].instructions.last().copied()
    }

    /// The bits of an integer constant that has a [`Width`](crate::Width).
    pub fn int(&self, value: Value) -> Option<u128> {
        let number = match self[value].op {
            Op::Int(number) => number.into(),
            Op::Constant => self.name_of(value).parse::<i128>().ok()?,
            _ => return None,
        };
        Some(self[value].ty.width()?.wrap(number as u128))
    }

    /// Whether `instruction` only serves a debugger or marks a lifetime.
    pub fn is_marker(&self, instruction: Value) -> bool {
        use Intrinsic::{DebugDeclare, DebugValue, Lifetime};
        matches!(self[instruction].op, Op::Intrinsic(Lifetime | DebugDeclare | DebugValue))
    }

    /// Whether to reach `block` is undefined behaviour.
    pub fn is_undefined(&self, block: Block) -> bool {
        let is_idle = |value: Value| matches!(self[value].op, Op::Phi(_)) || self.is_marker(value);
        let first = self[block].instructions.iter().find(|&&value| !is_idle(value));
        first.is_some_and(|&first| self[first].op == Op::Unreachable)
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $data:ty),*) => {$(
        impl Index<$id> for Function {
            type Output = $data;

            #[inline]
            fn index(&self, id: $id) -> &$data {
                &self.$table[id]
            }
        }

        impl IndexMut<$id> for Function {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $data {
                &mut self.$table[id]
            }
        }
    )*};
}

index_by!(
    Block => blocks: BlockData,
    Edge => edges: EdgeData,
    Value => values: ValueData,
    Variable => variables: VariableData
);

impl Index<Text> for Function {
    type Output = str;

    fn index(&self, text: Text) -> &str {
        &self.texts[text.0.range()]
    }
}
