//! Renames variables on a walk of the dominator tree, with a stack of versions for each.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use phiscope_analysis::Dominators;
use phiscope_ir::{Block, Edge, Function, Op, Span, Value, Variable};

use super::Event;

struct Stack {
    top: Value,
    /// The top of the empty stack.
    undefined: Value,
    next_version: u32,
}

struct Renamer<'a, R> {
    f: &'a mut Function,
    report: &'a mut R,
    stacks: PrimaryMap<Variable, Stack>,
    /// What lies below the tops of all the stacks, in the order of pushing.
    buried: Vec<(Variable, Value)>,
    /// Each edge's place among the predecessors of its target.
    slots: SecondaryMap<Edge, usize>,
}

pub fn rename(f: &mut Function, dominators: &Dominators, report: &mut impl FnMut(Event)) {
    let mut renamer = Renamer::new(f, report);
    for block in renamer.f.blocks.keys() {
        renamer.prepare(block, dominators.is_reachable(block));
    }
    for variable in renamer.f.variables.keys() {
        if let Some(initial) = renamer.f[variable].initial {
            renamer.push(variable, initial);
        }
    }
    let mut path =
        vec![(Block::ENTRY, renamer.enter(Block::ENTRY), dominators.children(Block::ENTRY))];
    while let Some((block, height, children)) = path.last_mut() {
        if let Some(child) = children.next() {
            path.push((child, renamer.enter(child), dominators.children(child)));
        } else {
            renamer.leave(*block, *height);
            path.pop();
        }
    }
    for block in renamer.f.blocks.keys().filter(|&block| !dominators.is_reachable(block)) {
        for instruction in renamer.f[block].instructions.clone() {
            if let Op::Set(variable) = renamer.f[instruction].op {
                renamer.number(variable, instruction);
            }
        }
    }
}

impl<'a, R: FnMut(Event)> Renamer<'a, R> {
    fn new(f: &'a mut Function, report: &'a mut R) -> Self {
        let variables = f.variables.keys();
        let empty_stack = |variable| {
            let undefined = f.add_value(Op::Undef, f.variables[variable].ty, Span::default());
            Stack { top: undefined, undefined, next_version: 0 }
        };
        let stacks = variables.map(empty_stack).collect();
        f.renamed_reads.resize(f.values.len());
        f.versions.resize(f.values.len());
        Renamer { f, report, stacks, buried: Vec::new(), slots: SecondaryMap::new() }
    }

    /// What the walk will not reach is undefined: a read in an unreachable block, and the operand
    /// that a phi gets from one.
    fn prepare(&mut self, block: Block, is_reachable: bool) {
        for (slot, &edge) in self.f[block].preds.iter().enumerate() {
            self.slots[edge] = slot;
        }
        for place in 0..self.f[block].instructions.len() {
            let instruction = self.f[block].instructions[place];
            match self.f[instruction].op {
                Op::Phi(Some(variable)) => {
                    let unfilled = (self.stacks[variable].undefined, Span::default());
                    let operands = std::iter::repeat_n(unfilled, self.f[block].preds.len());
                    self.f.set_operands(instruction, operands);
                }
                Op::Get(variable) if !is_reachable => {
                    self.read(instruction, self.stacks[variable].undefined)
                }
                _ if is_reachable => break,
                _ => {}
            }
        }
    }

    /// Renames `block`, and returns the height to which leaving it pops.
    fn enter(&mut self, block: Block) -> usize {
        let height = self.buried.len();
        (self.report)(Event::Entered(block));
        for place in 0..self.f[block].instructions.len() {
            let instruction = self.f[block].instructions[place];
            match self.f[instruction].op {
                Op::Get(variable) => {
                    let version = self.stacks[variable].top;
                    self.read(instruction, version);
                    (self.report)(Event::Read { get: instruction, version });
                }
                Op::Set(variable) | Op::Phi(Some(variable)) => self.push(variable, instruction),
                _ => {}
            }
        }
        for edge in self.f[block].succs.clone() {
            self.fill_phis(edge);
        }
        height
    }

    fn fill_phis(&mut self, edge: Edge) {
        let target = self.f[edge].to;
        for place in 0..self.f[target].instructions.len() {
            let phi = self.f[target].instructions[place];
            let Op::Phi(Some(variable)) = self.f[phi].op else { break };
            let version = self.stacks[variable].top;
            self.f.operands_mut(phi)[self.slots[edge]] = version;
            (self.report)(Event::Filled { phi, edge, version });
        }
    }

    fn leave(&mut self, block: Block, height: usize) {
        for (variable, below) in self.buried.drain(height..).rev() {
            let version = std::mem::replace(&mut self.stacks[variable].top, below);
            (self.report)(Event::Popped(version));
        }
        (self.report)(Event::Left(block));
    }

    fn read(&mut self, get: Value, version: Value) {
        self.f.renamed_reads[get] = self.f.variable_read(get).into();
        self.f[get].op = Op::Copy;
        self.f.set_operands(get, [(version, self.f[get].span)]);
    }

    fn push(&mut self, variable: Variable, definition: Value) {
        self.number(variable, definition);
        let below = std::mem::replace(&mut self.stacks[variable].top, definition);
        self.buried.push((variable, below));
        (self.report)(Event::Pushed(definition));
    }

    fn number(&mut self, variable: Variable, definition: Value) {
        self.f.versions[definition] = Some((variable, self.stacks[variable].next_version));
        self.stacks[variable].next_version += 1;
    }
}
