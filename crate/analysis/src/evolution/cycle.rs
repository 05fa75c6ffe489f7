//! The instructions through which a phi feeds itself.

use phiscope_ir::{Function, Op, Value};
use rustc_hash::FxHashMap;

use crate::{Loop, Loops};

/// The search looks at this many values at most.
const MAX_VALUES: usize = 4096;
/// It goes on through this many other phis of the same header.
const MAX_SIBLINGS: usize = 16;

/// Those on some path from `phi` to its own back edge, nearest to the back edge first. The phi is
/// not among them.
pub fn cycle(f: &Function, loops: &Loops, id: Loop, phi: Value) -> Vec<Value> {
    let is_inside = |value: Value| loops.defines(f, id, value);
    // Backwards to all that feeds the phi, then forwards to what the phi feeds.
    let mut feeders = vec![(phi, Vec::new())];
    let mut places = FxHashMap::from_iter([(phi, 0)]);
    let mut phis_passed = 0;
    for user in 0..MAX_VALUES {
        let Some(&(value, _)) = feeders.get(user) else { break };
        if matches!(f[value].op, Op::Phi(_)) && f[value].block == f[phi].block {
            phis_passed += 1;
            if phis_passed > 1 + MAX_SIBLINGS {
                continue;
            }
        }
        for &operand in f.operands(value).iter().filter(|&&operand| is_inside(operand)) {
            let place = *places.entry(operand).or_insert(feeders.len());
            if place == feeders.len() {
                feeders.push((operand, Vec::new()));
            }
            feeders[place].1.push(user);
        }
    }
    let (mut is_fed, mut pending) = (vec![false; feeders.len()], vec![0]);
    while let Some(place) = pending.pop() {
        if !std::mem::replace(&mut is_fed[place], true) {
            pending.append(&mut feeders[place].1);
        }
    }
    feeders
        .iter()
        .zip(is_fed)
        .skip(1)
        .filter(|&(_, is_fed)| is_fed)
        .map(|(&(value, _), _)| value)
        .collect()
}
