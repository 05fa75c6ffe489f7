//! Looks through the copies that renaming leaves behind.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use phiscope_ir::{Function, Op, Value};

use crate::Dominators;

#[derive(Clone, Debug)]
pub struct Origins(SecondaryMap<Value, PackedOption<Value>>);

impl Origins {
    pub fn new(f: &Function, dominators: &Dominators) -> Origins {
        let mut origins = Origins(f.value_map());
        let unreachable = f.blocks.keys().filter(|&block| !dominators.is_reachable(block));
        for block in dominators.order().iter().copied().chain(unreachable) {
            for &value in &f[block].instructions {
                if let Op::Copy | Op::Set(_) = f[value].op {
                    origins.0[value] = origins.of(f.operands(value)[0]).into();
                }
            }
        }
        origins
    }

    /// What a chain of `Copy` and `Set` ends in; any other value is its own origin.
    pub fn of(&self, value: Value) -> Value {
        self.0[value].expand().unwrap_or(value)
    }
}
