//! Extended SSA (Bodík, Gupta and Sarkar, "ABCD", 2000): a value gets a new name wherever a test
//! has taught something about it.
//!
//! ```text
//!        if i1 < n0
//!     true /      \ false
//! i2 = π(i1 < n0)  i3 = π(i1 ≥ n0)
//! ```
//!
//! It is an overlay. The function stays as it is, and the new names take the ids after its own.

mod build;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_ir::{BinaryOp, Block, CastOp, Edge, Function, Op, Predicate, Value};

use crate::guards::Guards;

/// The default has no names.
#[derive(Clone, Debug, Default)]
pub struct Pis {
    /// The id of the first new name.
    first: usize,
    names: Vec<Name>,
    /// The function's operands after renaming, and then those of the new names.
    operands: Vec<Value>,
    /// The latest new name that holds at the start of each block, and at the end of each edge.
    at_start: SecondaryMap<Block, PackedOption<Value>>,
    on_edge: SecondaryMap<Edge, PackedOption<Value>>,
}

/// A pi, or a phi that joins pis.
#[derive(Clone, Debug)]
pub struct Name {
    /// The function's own value that it is a copy of.
    pub original: Value,
    pub site: Site,
    /// A pi has one. Its operands are then its source and its bound.
    pub constraint: Option<Constraint>,
    /// Why it is left out.
    pub skip: Option<Skip>,
    operands: std::ops::Range<u32>,
    /// The new name before it that holds wherever it does.
    outer: PackedOption<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Edge(Edge),
    /// After this `assume`.
    Assumption(Value),
    /// A phi, with an operand for each edge into this block.
    Join(Block),
}

/// `compared predicate bound`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Constraint {
    /// The original, or what [`inner`] leads to it from, such as `i + 2`.
    pub compared: Value,
    pub predicate: Predicate,
    /// The comparison or switch.
    pub test: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    /// Nothing would use it.
    Dead,
    /// Both edges of the branch lead to one block.
    SameTarget,
    /// It meets the pi of the opposite outcome, and together they allow all that their source does.
    Cancels,
    /// Another edge into its block brings the value untested.
    Diluted,
}

impl Site {
    /// The block whose rows show it.
    pub fn block(self, f: &Function) -> Block {
        match self {
            Site::Edge(edge) => f[edge].to,
            Site::Assumption(assume) => f[assume].block.unwrap(),
            Site::Join(block) => block,
        }
    }
}

impl Pis {
    /// The function must be in SSA form.
    pub fn new(guards: Guards) -> Pis {
        build::build(guards)
    }

    /// One more than the highest id.
    pub fn ids(&self) -> usize {
        self.first + self.names.len()
    }

    /// `None` for the function's own values.
    pub fn get(&self, value: Value) -> Option<&Name> {
        self.names.get(value.index().wrapping_sub(self.first))
    }

    /// With those that are skipped, in the order of a walk down the dominator tree.
    pub fn considered(&self) -> impl Iterator<Item = (Value, &Name)> {
        (self.first..).map(Value::new).zip(&self.names)
    }

    pub fn placed(&self) -> impl Iterator<Item = (Value, &Name)> {
        self.considered().filter(|(_, name)| name.skip.is_none())
    }

    pub fn is_pi(&self, value: Value) -> bool {
        self.get(value).is_some_and(|name| name.constraint.is_some())
    }

    pub fn original(&self, value: Value) -> Value {
        self.get(value).map_or(value, |name| name.original)
    }

    /// By the names that they have there. The read of a variable gives way to what it reads.
    #[inline]
    pub fn operands(&self, f: &Function, user: Value) -> &[Value] {
        &self.operands[match self.get(user) {
            Some(name) => name.operands.start as usize..name.operands.end as usize,
            None => f.operand_range(user),
        }]
    }

    /// The new names that hold at the start of `block`, the latest first.
    pub fn holding_in(&self, block: Block) -> impl Iterator<Item = (Value, &Name)> {
        self.outwards(self.at_start[block])
    }

    /// The pis placed on `edge`, the latest first.
    pub fn on(&self, edge: Edge) -> impl Iterator<Item = Value> {
        let own = self.outwards(self.on_edge[edge]);
        let own = own.take_while(move |(_, name)| name.site == Site::Edge(edge));
        own.filter(|(_, name)| name.skip.is_none()).map(|(pi, _)| pi)
    }

    fn outwards(&self, from: PackedOption<Value>) -> impl Iterator<Item = (Value, &Name)> {
        let named =
            |value: PackedOption<Value>| Some((value.expand()?, self.get(value.expand()?)?));
        std::iter::successors(named(from), move |(_, name)| named(name.outer))
    }
}

/// The version that `value` reads, or else `value`.
pub fn unread(f: &Function, value: Value) -> Value {
    if is_read(f, value) { f.operands(value)[0] } else { value }
}

fn is_read(f: &Function, value: Value) -> bool {
    matches!(f[value].op, Op::Copy) && f.renamed_reads[value].is_some()
}

/// The operand that a test of `value` also tells about, as the operation can be undone.
pub fn inner(f: &Function, value: Value) -> Option<Value> {
    let is_constant = |value: Value| matches!(f[value].op, Op::Int(_));
    let operand = match (f[value].op, f.operands(value)) {
        (Op::Copy | Op::Cast(CastOp::SExt | CastOp::ZExt), &[a]) => a,
        (Op::Binary(BinaryOp::Add | BinaryOp::Sub), &[a, b]) if is_constant(b) => a,
        (Op::Binary(BinaryOp::Add), &[a, b]) if is_constant(a) => b,
        _ => return None,
    };
    Some(unread(f, operand))
}
