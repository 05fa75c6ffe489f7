//! Bril's two spellings of SSA form.
//!
//! Both mean that a shadow variable is set on the way into a block, and read there, and they are
//! first lowered that way. Where the function really is in SSA form, the shadows become phis.

use phiscope_ir::{Block, Function, Op, Reading, Span, Value, Variable, VariableData};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::faults::Faults;
use crate::written_ssa::into_values;

type Mention = (Value, Span);

#[derive(Default)]
pub struct Shadows {
    by_variable: FxHashMap<Variable, Variable>,
    /// The type of each shadow.
    types: FxHashMap<Variable, String>,
    /// The `Get` of each `phi`, and its pending operands by label.
    pub phis: Vec<(Value, Vec<(String, Mention)>)>,
}

impl Shadows {
    pub fn of(&mut self, f: &mut Function, variable: Variable, ty: &str) -> Variable {
        *self.by_variable.entry(variable).or_insert_with(|| {
            let name = f.add_text(&format!("{}.shadow", &f[f[variable].name]));
            let shadow =
                f.variables.push(VariableData { name, initial: None, ..f[variable].clone() });
            self.types.insert(shadow, ty.into());
            shadow
        })
    }

    pub fn set(&self, f: &mut Function, shadow: Variable, source: Mention, span: Span) -> Value {
        let set = f.add_value(Op::Set(shadow), f[shadow].ty, span);
        f.set_operands(set, [source]);
        let op = if f[source.0].op == Op::Undef { "undef" } else { "id" };
        f.spellings[set] = f.add_text(&format!("{} = {op}", self.types[&shadow]));
        set
    }

    pub fn settle(mut self, f: &mut Function, faults: &mut Faults) {
        for (get, operands) in std::mem::take(&mut self.phis) {
            self.set_on_edges(f, get, &operands.into_iter().collect());
        }
        let sets = f.instructions().filter(|&it| matches!(f[it].op, Op::Set(_)));
        let sent: FxHashSet<_> = sets.filter_map(|set| self.shadow_in(f, set)).collect();
        for &shadow in self.types.keys().filter(|shadow| !sent.contains(shadow)) {
            faults.add(f[shadow].span, "no `set` or edge brings this a value");
        }
        if self.types.is_empty() || f.reading != Reading::Whole {
            return;
        }
        let Some(phis) = self.as_phis(f) else { return };
        for (set, operands) in phis {
            if let Op::Set(variable) = f[set].op {
                f[set].op = Op::Phi(Some(variable));
                f.set_operands(set, operands);
            }
        }
        for block in f.blocks.keys() {
            let mut instructions = std::mem::take(&mut f[block].instructions);
            for gone in instructions
                .extract_if(.., |&mut it| self.shadow_in(f, it).is_some())
                .collect::<Vec<_>>()
            {
                f[gone].block = None.into();
            }
            f[block].instructions = instructions;
        }
        into_values(f, |_| true, faults);
    }

    /// Sets the shadow that `get` reads at the end of each block before it.
    fn set_on_edges(&self, f: &mut Function, get: Value, operands: &FxHashMap<String, Mention>) {
        let (Some(block), Op::Get(shadow)) = (f[get].block.expand(), f[get].op) else { return };
        let mut sources: Vec<Block> = f.predecessors(block).collect();
        sources.dedup();
        for from in sources {
            let written = operands.get(f.block_name(from)).copied();
            let source = written.unwrap_or_else(|| {
                (f.add_value(Op::Undef, f[shadow].ty, Span::default()), Span::default())
            });
            let (set, terminator) =
                (self.set(f, shadow, source, source.1), f[from].instructions.pop());
            let read = (f[source.0].op != Op::Undef).then_some(source.0);
            // The terminator's own reads stay next to it.
            let reads = terminator.map_or(0, |terminator| f.operands(terminator).len());
            let at = f[from].instructions.len() - reads;
            f[from].instructions.splice(at..at, read.into_iter().chain([set]));
            f[from].instructions.extend(terminator);
            read.into_iter().chain([set]).for_each(|added| f[added].block = from.into());
        }
    }

    fn shadow_in(&self, f: &Function, instruction: Value) -> Option<Variable> {
        let (Op::Get(variable) | Op::Set(variable)) = f[instruction].op else { return None };
        self.types.contains_key(&variable).then_some(variable)
    }

    /// The `Set` of each `phi` or `get`, with an operand for each edge. There are none unless every
    /// name is assigned once, those come first in their blocks, and each edge sets their shadows.
    fn as_phis(&self, f: &Function) -> Option<Vec<(Value, Vec<Mention>)>> {
        let params = f.variables.iter().filter(|(_, data)| data.initial.is_some());
        let mut assigned: FxHashSet<Variable> = params.map(|(variable, _)| variable).collect();
        let mut sent = FxHashMap::default();
        for instruction in f.instructions() {
            match (f[instruction].op, self.shadow_in(f, instruction)) {
                (Op::Set(_), Some(shadow)) => {
                    let source = (f.operands(instruction)[0], f.mentions(instruction)[0]);
                    sent.insert((f[instruction].block.expand()?, shadow), source);
                }
                (Op::Set(variable), None) if !assigned.insert(variable) => return None,
                _ => {}
            }
        }
        let mut phis = Vec::new();
        for (block, data) in &f.blocks {
            let mut rest = &data.instructions[..];
            while let &[get, set, ref after @ ..] = rest
                && let (Op::Get(_), Some(shadow)) = (f[get].op, self.shadow_in(f, get))
            {
                let operands = f.predecessors(block).map(|from| sent.get(&(from, shadow)).copied());
                phis.push((set, operands.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())?));
                rest = after;
            }
            if rest
                .iter()
                .any(|&it| matches!(f[it].op, Op::Get(_)) && self.shadow_in(f, it).is_some())
            {
                return None;
            }
        }
        Some(phis)
    }
}
