//! Copy propagation. After it two versions of a variable can be needed at once, which is what makes
//! leaving SSA harder than dropping the subscripts.

use cranelift_entity::SecondaryMap;
use phiscope_analysis::{Dominators, Uses};
use phiscope_ir::{Function, Op, Value};

/// Removes each `x₂ = y₁` from a function in SSA form, and uses `y₁` in place of `x₂`.
pub fn propagate_copies(f: &mut Function, dominators: &Dominators) {
    let uses = Uses::new(f);
    let mut replacements = SecondaryMap::<Value, Option<Value>>::new();
    for &block in dominators.order() {
        for set in f[block].instructions.clone() {
            let (Op::Set(_), &[read]) = (f[set].op, f.operands(set)) else { continue };
            let (Op::Copy, &[version]) = (f[read].op, f.operands(read)) else { continue };
            if f.versions[version].is_some() {
                replacements[set] = replacements[version].or(Some(version));
                f[set].block = None.into();
                if uses.of(read).len() == 1 {
                    f[read].block = None.into();
                }
            }
        }
    }
    for block in f.blocks.values_mut() {
        block.instructions.retain(|&instruction| f.values[instruction].block.is_some());
    }
    for user in f.values.keys() {
        for operand in f.operands_mut(user) {
            *operand = replacements[*operand].unwrap_or(*operand);
        }
    }
}
