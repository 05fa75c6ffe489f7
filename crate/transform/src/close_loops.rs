//! Loop-closed SSA: a value leaves the loop that defines it only through a phi in an exit block.
//!
//! ```text
//! loop: x = ...            loop: x = ...
//!         |          =>            |
//! exit: use x              exit: y = phi(x)
//!                                use y
//! ```

use std::collections::{BTreeMap, VecDeque};

use cranelift_entity::SecondaryMap;
use phiscope_analysis::uses::{LiveRange, Use};
use phiscope_analysis::{Dominators, Frontiers, Loop, Loops, Uses};
use phiscope_ir::{Block, Function, Op, Span, Value, Variable};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// `value` is used outside `from`, its innermost loop.
    Escapes { value: Value, from: Loop },
    /// The value that escapes gets a phi, in an exit block or where the paths from several meet.
    Placed { phi: Value, is_exit: bool },
    /// An instruction reads `phi` in place of the value that escapes.
    Rewrote { user: Value, phi: Value },
}

/// `f` must be in SSA form. Its blocks and edges stay as they are. Returns `false` if it breaks off,
/// because too many values stay live in too many blocks.
pub fn close_loops(
    f: &mut Function,
    dominators: &Dominators,
    loops: &Loops,
    mut report: impl FnMut(Event),
) -> bool {
    let mut room = LiveRange::budget(f);
    let uses = Uses::new(f);
    let mut pending: VecDeque<_> = f.instructions().map(|v| (v, uses.of(v).to_vec())).collect();
    let mut next_version = SecondaryMap::<Variable, u32>::new();
    for &(variable, version) in f.versions.values().flatten() {
        next_version[variable] = next_version[variable].max(version + 1);
    }
    let mut frontiers = Frontiers::new(f, dominators);
    while let Some((value, mut outside)) = pending.pop_front() {
        let Some(from) = loops.innermost(f[value].block.unwrap()) else { continue };
        let is_inside = |block| loops.contains(from, block) || !dominators.is_reachable(block);
        outside.retain(|using| !is_inside(using.block(f)));
        if outside.is_empty() {
            continue;
        }
        report(Event::Escapes { value, from });

        let live = LiveRange::new(f, &outside, is_inside).live_in;
        let Some(left) = room.checked_sub(live.len() + loops[from].exits.len()) else {
            return false;
        };
        room = left;
        let mut phis = BTreeMap::new();
        let mut sites: VecDeque<_> = loops[from].exits.iter().map(|&e| (f[e].to, true)).collect();
        while let Some((block, is_exit)) = sites.pop_front() {
            if live.contains(&block) && !phis.contains_key(&block) {
                let phi = add_phi(f, block, value, phis.len(), &mut next_version);
                phis.insert(block, phi);
                report(Event::Placed { phi, is_exit });
                sites.extend(frontiers.take(block).iter().map(|&join| (join, false)));
            }
        }
        frontiers.restore();

        let mut known: FxHashMap<Block, Value> = phis.iter().map(|(&b, &phi)| (b, phi)).collect();
        let mut reaching = |block: Block| {
            let is_known = |block| is_inside(block) || known.contains_key(&block);
            let between: Vec<_> =
                dominators.ancestors(block).take_while(|&b| !is_known(b)).collect();
            let source = dominators.ancestors(block).nth(between.len());
            let found = source.and_then(|source| known.get(&source).copied()).unwrap_or(value);
            known.extend(between.into_iter().map(|block| (block, found)));
            found
        };
        let operands =
            |&user: &Value| (0..f.operands(user).len()).map(move |index| Use { user, index });
        let own: Vec<Use> = phis.values().flat_map(operands).collect();
        let mut new_uses = BTreeMap::<Value, Vec<Use>>::new();
        for (place, &using) in own.iter().chain(&outside).enumerate() {
            let phi = reaching(using.block(f));
            if phi != value {
                f.operands_mut(using.user)[using.index] = phi;
                new_uses.entry(phi).or_default().push(using);
            }
            if place >= own.len() {
                report(Event::Rewrote { user: using.user, phi });
            }
        }
        // A new phi may itself stand in a loop.
        new_uses.into_iter().rev().for_each(|next| pending.push_front(next));
    }
    true
}

/// The `ordinal`th phi for `value`, which is at first each of its operands.
fn add_phi(
    f: &mut Function,
    block: Block,
    value: Value,
    ordinal: usize,
    next_version: &mut SecondaryMap<Variable, u32>,
) -> Value {
    let variable = f.versions[value].map(|(variable, _)| variable);
    let phi = f.add_value(Op::Phi(variable), f[value].ty, Span::default());
    if let Some(variable) = variable {
        f.versions[phi] = Some((variable, next_version[variable]));
        next_version[variable] += 1;
    }
    let suffix = if ordinal == 0 { String::new() } else { ordinal.to_string() };
    f[phi].name = f.add_text(&format!("{}.lcssa{suffix}", f.name_of(value)));
    f[phi].block = block.into();
    f.source_names[phi] = f.source_names[value];
    f.set_operands(phi, std::iter::repeat_n((value, Span::default()), f[block].preds.len()));
    let place = f.phis(block).count();
    f[block].instructions.insert(place, phi);
    phi
}
