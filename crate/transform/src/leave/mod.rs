//! Leaving SSA: each phi becomes a variable, which copies on the incoming edges assign. After
//! Briggs, Cooper, Harvey and Simpson, "Practical Improvements to the Construction and Destruction
//! of Static Single Assignment Form" (1998).

mod parallel;
mod propagate;
mod variables;

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, EdgeKind, Function, Op, Span, Type, Value, Variable, VariableData};

pub use parallel::Move;
pub use propagate::propagate_copies;
pub use variables::into_variables;

const MOST_COMPARED: usize = 64;

/// One of the moves that together assign the phis at the end of `edge`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub edge: Edge,
    pub action: Move,
}

/// The variable that holds each value, where one does.
type Homes = SecondaryMap<Value, Option<Variable>>;

/// Puts a new block on each edge whose copies would fit at neither end, and returns those blocks.
/// The function stays in SSA form.
pub fn split_critical_edges(f: &mut Function) -> Vec<Block> {
    let mut added = Vec::new();
    for to in f.blocks.keys() {
        for slot in 0..f[to].preds.len() {
            let is_critical = f[to].preds.len() > 1 && !ends_plainly(f, f[f[to].preds[slot]].from);
            if is_critical && !copies(f, &Homes::new(), to, slot).is_empty() {
                added.push(split_edge(f, to, slot));
            }
        }
    }
    added
}

/// Gives each phi a variable of its own. The critical edges must have been split.
pub fn replace_phis(f: &mut Function, report: impl FnMut(Event)) {
    let mut homes = Homes::new();
    for phi in all_phis(f) {
        homes[phi] = Some(declare(f, f.name_of(phi).to_owned(), f[phi].ty));
    }
    move_in(f, &homes, report);
}

/// Where the copies of `edge` go: the end of its source if it can, or else the start of its target.
pub fn copy_block(f: &Function, edge: Edge) -> Block {
    if ends_plainly(f, f[edge].from) { f[edge].from } else { f[edge].to }
}

fn ends_plainly(f: &Function, block: Block) -> bool {
    f[block].succs.len() == 1 && f.terminator(block).is_some_and(|end| f.operands(end).is_empty())
}

fn all_phis(f: &Function) -> Vec<Value> {
    f.blocks.keys().flat_map(|block| f.phis(block)).collect()
}

/// Each phi of `block` with its operand in `slot`, unless both are the same thing.
fn copies(f: &Function, homes: &Homes, block: Block, slot: usize) -> Vec<(Value, Value)> {
    (f.phis(block).map(|phi| (phi, f.operands(phi)[slot])))
        .filter(|&(phi, from)| phi != from && (homes[phi].is_none() || homes[phi] != homes[from]))
        .collect()
}

/// Puts a new block on the edge in `slot` of the predecessors of `to`.
fn split_edge(f: &mut Function, to: Block, slot: usize) -> Block {
    let edge = f[to].preds[slot];
    let from = f[edge].from;
    let mut name = format!("{}.{}", f.block_name(from), f.block_name(to));
    // A wide switch is not searched for the name.
    let is_wide = f[from].succs.len() > MOST_COMPARED;
    if is_wide || f.successors(from).any(|other| f.block_name(other) == name) {
        name += &format!(".{slot}");
    }
    let middle = f.add_block(&name);
    let jump = f.add_value(Op::Jump, Type::Void, Span::default());
    f.append(middle, jump);
    f[edge].to = middle;
    f[middle].preds.push(edge);
    // The new edge takes the old one's place, where the phis have its operands.
    f.add_edge(middle, to, EdgeKind::Plain);
    f[to].preds.swap_remove(slot);
    middle
}

/// Makes each value that has a home live there, and removes the phis.
fn move_in(f: &mut Function, homes: &Homes, mut report: impl FnMut(Event)) {
    let mut at_start = SecondaryMap::<Block, Vec<Value>>::new();
    let mut at_end = at_start.clone();
    let arrivals = f.blocks.values().flat_map(|block| block.preds.iter().copied().enumerate());
    for (slot, edge) in arrivals.collect::<Vec<_>>() {
        let block = copy_block(f, edge);
        let code = if ends_plainly(f, f[edge].from) { &mut at_end } else { &mut at_start };
        let copies = copies(f, homes, f[edge].to, slot);
        let mut saved = None;
        for action in parallel::sequence(&copies, |value| homes[value]) {
            report(Event { edge, action });
            let (to, from) = match action {
                Move::Copy { phi, from } => (homes[phi], (homes[from], from)),
                Move::Restore { phi, from } => (homes[phi], (saved, from)),
                Move::Save(phi) => {
                    saved = Some(declare(f, "tmp".to_owned(), f[phi].ty));
                    (saved, (homes[phi], phi))
                }
            };
            let value = from.0.map_or(from.1, |home| read(f, home, &mut code[block]));
            write(f, to.expect("each phi has a home"), value, &mut code[block]);
        }
    }
    for block in f.blocks.keys() {
        let mut code = std::mem::take(&mut at_start[block]);
        let last = f.terminator(block);
        for instruction in std::mem::take(&mut f[block].instructions) {
            if let Op::Phi(_) = f[instruction].op {
                f[instruction].block = None.into();
                continue;
            }
            read_operands(f, homes, instruction, &mut code);
            if Some(instruction) == last {
                code.append(&mut at_end[block]);
            }
            code.push(instruction);
            if let Some(home) = homes[instruction] {
                write(f, home, instruction, &mut code);
            }
        }
        code.into_iter().for_each(|instruction| f.append(block, instruction));
    }
}

fn read_operands(f: &mut Function, homes: &Homes, user: Value, code: &mut Vec<Value>) {
    for index in 0..if f.is_marker(user) { 0 } else { f.operands(user).len() } {
        if let Some(home) = homes[f.operands(user)[index]] {
            let get = read(f, home, code);
            f[get].span = f.mentions(user)[index];
            f.operands_mut(user)[index] = get;
        }
    }
}

fn read(f: &mut Function, variable: Variable, code: &mut Vec<Value>) -> Value {
    let get = f.add_value(Op::Get(variable), f[variable].ty, Span::default());
    code.push(get);
    get
}

fn write(f: &mut Function, variable: Variable, value: Value, code: &mut Vec<Value>) {
    let set = f.add_value(Op::Set(variable), f[variable].ty, Span::default());
    f.set_operands(set, [(value, Span::default())]);
    code.push(set);
}

fn declare(f: &mut Function, name: String, ty: Type) -> Variable {
    let name = f.add_text(&name);
    f.variables.push(VariableData { name, ty, span: Span::default(), initial: None, slot: None })
}
