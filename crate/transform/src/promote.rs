//! Turns the stack slots that only hold a value into variables.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use phiscope_analysis::{Dominators, Origins};
use phiscope_ir::{
    Block, CastOp, Flags, Function, Intrinsic, Language, Op, Reading, Type, Value, Variable,
    VariableData,
};

use crate::{Flavor, into_ssa};

/// Each round frees the slots behind one more level of pointers, as in `int *p = &x`.
const MAX_ROUNDS: usize = 32;

/// The loads and stores of each promotable slot become `Get`s and `Set`s, with the same ids and
/// spans. The slot leaves its block, and so do the markers and casts that only describe it.
pub fn promote_slots(f: &mut Function, dominators: &Dominators) {
    // A line that could not be read might touch any slot. C's front end has made its own choice.
    if f.reading != Reading::Whole || f.language != Language::Llvm {
        return;
    }
    let mut uses = Uses::find(f, |value| value);
    for _ in 0..MAX_ROUNDS {
        if !uses.promote(f) {
            break;
        }
        let mut renamed = f.clone();
        into_ssa(&mut renamed, dominators, Flavor::Pruned);
        let origins = Origins::new(&renamed, dominators);
        uses = Uses::find(&renamed, |value| origins.of(value));
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The type of its loads and stores.
    ty: Option<Type>,
    escapes: bool,
    variable: Option<Variable>,
}

#[derive(Default)]
struct Uses {
    slots: SecondaryMap<Value, Slot>,
    /// Each instruction that goes or changes when a slot is promoted, with that slot.
    users: Vec<(Value, Value)>,
    /// The slots whose addresses are stored in others, each with its holder.
    held: Vec<(Value, Value)>,
}

impl Uses {
    fn find(f: &Function, origin: impl Fn(Value) -> Value) -> Uses {
        let mut uses = Uses::default();
        // The slot that a value is, or that it is a cast of.
        let mut slot_of = SecondaryMap::<Value, PackedOption<Value>>::new();
        for &value in f[Block::ENTRY].instructions.iter().rev() {
            if let Op::Slot { holds, .. } = f[value].op {
                slot_of[value] = value.into();
                uses.slots[value].ty = holds;
                uses.users.push((value, value));
            }
        }
        if uses.users.is_empty() {
            return uses;
        }
        uses.users.reverse();
        for cast in f.instructions() {
            let Some(source) = f.operands(cast).first().map(|&first| origin(first)) else {
                continue;
            };
            if slot_of[source] == source.into() && keeps_address(f, cast) {
                slot_of[cast] = source.into();
            }
        }
        for user in f.instructions() {
            for (index, &operand) in f.operands(user).iter().enumerate() {
                let address = origin(operand);
                let Some(slot) = slot_of[address].expand() else { continue };
                let is_plain = address == slot && !f[user].flags.contains(Flags::VOLATILE);
                match (f[user].op, index) {
                    (Op::Copy | Op::Set(_), _) => {}
                    (Op::Load, _) if is_plain => uses.access(user, slot, f[user].ty),
                    (Op::Store, 1) if is_plain => {
                        uses.access(user, slot, f[f.operands(user)[0]].ty)
                    }
                    // What a bundle assumes of the address is of no use once the slot is gone.
                    (Op::Intrinsic(Intrinsic::Assume), 1..) => uses.users.push((user, slot)),
                    _ if f.is_marker(user) || slot_of[user] == slot.into() => {
                        uses.users.push((user, slot))
                    }
                    (op, _) => {
                        uses.slots[slot].escapes = true;
                        if (op, index) == (Op::Store, 0) {
                            let holder = slot_of[origin(f.operands(user)[1])].expand();
                            uses.held.extend(holder.map(|holder| (slot, holder)));
                        }
                    }
                }
            }
        }
        uses
    }

    fn access(&mut self, user: Value, slot: Value, ty: Type) {
        let state = &mut self.slots[slot];
        state.escapes |= *state.ty.get_or_insert(ty) != ty;
        self.users.push((user, slot));
    }

    /// Returns whether that may have made further slots promotable.
    fn promote(&mut self, f: &mut Function) -> bool {
        let count = f.variables.len();
        for &(user, slot) in &self.users {
            let state = &mut self.slots[slot];
            if state.escapes {
                continue;
            }
            let variable = *state
                .variable
                .get_or_insert_with(|| declare(f, slot, state.ty.unwrap_or_default()));
            match f[user].op {
                Op::Load => {
                    f[user].op = Op::Get(variable);
                    f.set_operands(user, []);
                }
                Op::Store => {
                    f[user].op = Op::Set(variable);
                    f[user].ty = f[variable].ty;
                    f.set_operands(user, [(f.operands(user)[0], f.mentions(user)[0])]);
                }
                _ => f[user].block = None.into(),
            }
        }
        if f.variables.len() > count {
            for block in f.blocks.values_mut() {
                block.instructions.retain(|&instruction| f.values[instruction].block.is_some());
            }
        }
        self.held.iter().any(|&(_, holder)| !self.slots[holder].escapes)
    }
}

fn keeps_address(f: &Function, value: Value) -> bool {
    match f[value].op {
        Op::Cast(CastOp::Bitcast) => true,
        Op::Address => {
            f.operands(value)[1..].iter().step_by(2).all(|&index| f.int(index) == Some(0))
        }
        // Such as `addrspacecast`. It has no effect, so it can go if only markers use it.
        Op::Other => {
            f[value].ty.is_pointer()
                && !f[value].flags.intersects(Flags::WRITES | Flags::MAY_STOP)
                && f.operands(value)
                    .split_first()
                    .is_some_and(|(_, rest)| rest.iter().all(|&index| f.int(index) == Some(0)))
                && f[value].block.expand().and_then(|block| f.terminator(block)) != Some(value)
        }
        _ => false,
    }
}

fn declare(f: &mut Function, slot: Value, ty: Type) -> Variable {
    let source_name = f.source_names[slot];
    let name = if f[source_name].is_empty() { f[slot].name } else { source_name };
    f.variables.push(VariableData { name, ty, span: f[slot].span, initial: None, slot: Some(slot) })
}
