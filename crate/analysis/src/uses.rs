//! Def-use chains, and the blocks through which a value lives.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, Function, Op, Value};
use rustc_hash::FxHashSet;

/// Operand `index` of `user`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub user: Value,
    pub index: usize,
}

impl Use {
    /// The edge on which a phi reads this operand.
    pub fn edge(self, f: &Function) -> Option<Edge> {
        let block = f[self.user].block.unwrap();
        matches!(f[self.user].op, Op::Phi(_)).then(|| f[block].preds[self.index])
    }

    /// Where the value must exist: for a phi, at the end of the predecessor.
    pub fn block(self, f: &Function) -> Block {
        self.edge(f).map_or(f[self.user].block.unwrap(), |edge| f[edge].from)
    }
}

/// Markers do not count as uses.
#[derive(Clone, Debug)]
pub struct Uses {
    /// Where each value's lie in `all`.
    places: SecondaryMap<Value, (u32, u32)>,
    all: Vec<Use>,
}

impl Uses {
    pub fn new(f: &Function) -> Uses {
        let users: Vec<Value> = f.instructions().filter(|&user| !f.is_marker(user)).collect();
        let (mut places, mut total) = (f.value_map::<(u32, u32)>(), 0);
        users.iter().flat_map(|&user| f.operands(user)).for_each(|&used| places[used].1 += 1);
        for place in places.values_mut() {
            (*place, total) = ((total, total), total + place.1);
        }
        let mut all = vec![Use { user: Value::from_u32(0), index: 0 }; total as usize];
        for user in users {
            for (index, &used) in f.operands(user).iter().enumerate() {
                all[places[used].1 as usize] = Use { user, index };
                places[used].1 += 1;
            }
        }
        Uses { places, all }
    }

    /// In source order.
    pub fn of(&self, value: Value) -> &[Use] {
        let (start, end) = self.places[value];
        &self.all[start as usize..end as usize]
    }
}

/// The blocks at whose start and end a value is still needed.
#[derive(Clone, Debug, Default)]
pub struct LiveRange {
    pub live_in: FxHashSet<Block>,
    pub live_out: FxHashSet<Block>,
}

impl LiveRange {
    /// How many blocks the ranges of many values should cover together. All of them may be live in
    /// every block.
    pub fn budget(f: &Function) -> usize {
        (1 << 21) + 16 * f.values.len()
    }

    /// Walks backwards from `uses` to the blocks that have the value at hand.
    pub fn new(f: &Function, uses: &[Use], has_value: impl Fn(Block) -> bool) -> LiveRange {
        let mut range =
            LiveRange::back_from(f, uses.iter().map(|it| it.block(f)).collect(), has_value);
        range.live_out.extend(uses.iter().filter_map(|using| Some(f[using.edge(f)?].from)));
        range
    }

    /// The same, from the blocks that need it.
    pub fn back_from(
        f: &Function,
        mut pending: Vec<Block>,
        has_value: impl Fn(Block) -> bool,
    ) -> LiveRange {
        let mut range = LiveRange::default();
        while let Some(block) = pending.pop() {
            if !has_value(block) && range.live_in.insert(block) {
                range.live_out.extend(f.predecessors(block));
                pending.extend(f.predecessors(block));
            }
        }
        range
    }

    pub fn of(f: &Function, uses: &Uses, value: Value) -> LiveRange {
        LiveRange::new(f, uses.of(value), |block| f[value].block == block.into())
    }
}
