//! Recovers variables from SSA form, after Boissinot et al., "Revisiting Out-of-SSA Translation for
//! Correctness, Code Quality, and Efficiency" (2009). Copies first isolate each phi, so that it can
//! share a variable with its operands. Then each copy goes whose two sides can share one too.
//!
//! ```text
//! p: ...                   p: c = a
//! j: x = phi(a, ...)  =>   j: y = phi(c, ...)
//!                             x = y
//! ```

use cranelift_entity::SecondaryMap;
use phiscope_analysis::uses::LiveRange;
use phiscope_analysis::{Dominators, Origins, Uses};
use phiscope_ir::{Block, Function, Op, Span, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Homes, all_phis, declare, move_in, split_edge};

/// Joining two webs compares each pair of their values, so larger ones stay apart.
const MAX_WEB: usize = 512;

/// Values that a phi joins share a variable, unless both are needed at once. The graph stays as it
/// is, except that an edge is split where a phi reads the result of an `invoke`.
pub fn into_variables(f: &mut Function) {
    let (results, arguments) = (copy_results(f), copy_operands(f));
    let mut homes = Homes::new();
    for web in webs(f, &[&results[..], &arguments].concat()) {
        let variable = declare(f, name(f, &web).to_owned(), f[web[0]].ty);
        web.into_iter().for_each(|member| homes[member] = Some(variable));
    }
    // Two copies at the end of a block share a home only if they bring the same value.
    let mut assigned = FxHashSet::default();
    let mut is_repeat = |&copy: &Value| !assigned.insert((f[copy].block, homes[copy]));
    let is_idle =
        |&copy: &Value| homes[copy].is_some() && homes[copy] == homes[f.operands(copy)[0]];
    let mut needless: Vec<Value> = results.into_iter().filter(is_idle).collect();
    needless.extend(arguments.into_iter().filter(|copy| is_repeat(copy) || is_idle(copy)));
    needless.into_iter().for_each(|copy| f[copy].block = None.into());
    for block in f.blocks.values_mut() {
        block.instructions.retain(|&instruction| f.values[instruction].block.is_some());
    }
    move_in(f, &homes, |_| {});
}

fn add_copy(f: &mut Function, block: Block, place: usize, value: Value) -> Value {
    let copy = f.add_value(Op::Copy, f[value].ty, Span::default());
    f.set_operands(copy, [(value, Span::default())]);
    f[copy].block = block.into();
    f[block].instructions.insert(place, copy);
    copy
}

/// Makes all that reads a phi read a copy of it.
fn copy_results(f: &mut Function) -> Vec<Value> {
    let users: Vec<Value> = f.instructions().collect();
    let mut copies = SecondaryMap::<Value, Option<Value>>::new();
    for block in f.blocks.keys() {
        let phis: Vec<Value> = f.phis(block).collect();
        for (place, &phi) in (phis.len()..).zip(&phis) {
            let copy = add_copy(f, block, place, phi);
            f[copy].name = f[phi].name;
            copies[phi] = Some(copy);
        }
    }
    for user in users {
        f.operands_mut(user)
            .iter_mut()
            .for_each(|operand| *operand = copies[*operand].unwrap_or(*operand));
    }
    copies.values().flatten().copied().collect()
}

/// Makes each phi read copies that stand at the ends of its predecessors.
fn copy_operands(f: &mut Function) -> Vec<Value> {
    let mut copies = Vec::new();
    for phi in all_phis(f) {
        let (block, mut made) = (f[phi].block.unwrap(), FxHashMap::default());
        for slot in 0..f[block].preds.len() {
            let (mut from, operand) = (f[f[block].preds[slot]].from, f.operands(phi)[slot]);
            // A stub has no terminator.
            let is_stub = f.terminator(from).is_none_or(|last| f[last].op == Op::Copy);
            if f.terminator(from) == Some(operand) {
                from = split_edge(f, block, slot);
            }
            f.operands_mut(phi)[slot] = *made.entry(from).or_insert_with(|| {
                let place = f[from].instructions.len() - usize::from(!is_stub);
                copies.push(add_copy(f, from, place, operand));
                copies[copies.len() - 1]
            });
        }
    }
    copies
}

/// Each starts with a phi.
fn webs(f: &Function, copies: &[Value]) -> Vec<Vec<Value>> {
    let own_web = |phi| [&[phi], f.operands(phi)].concat();
    let mut webs: Vec<Vec<Value>> = all_phis(f).into_iter().map(own_web).collect();
    let mut web_of = SecondaryMap::<Value, Option<usize>>::new();
    for (index, web) in webs.iter().enumerate() {
        web.iter().for_each(|&member| web_of[member] = Some(index));
    }
    let dominators = Dominators::new(f);
    let mut interference = Interference::new(f, &dominators);
    let can_share = |value: Value| {
        let block = f[value].block.expand().filter(|&block| dominators.is_reachable(block));
        block.is_some_and(|block| f.terminator(block) != Some(value))
    };
    for &copy in copies {
        let mut sides = [copy, f.operands(copy)[0]];
        sides.sort_by_cached_key(|&side| web_of[side].unwrap_or(usize::MAX));
        let (kept, other) = (web_of[sides[0]].expect("one side is a phi's"), web_of[sides[1]]);
        let others = other.map_or(&sides[1..], |other| &webs[other]);
        let is_free = |&a: &Value| others.iter().all(|&b| !interference.between(a, b));
        if other != Some(kept)
            && sides.into_iter().all(can_share)
            && webs[kept].len() + others.len() <= MAX_WEB
            && webs[kept].iter().all(is_free)
        {
            let moved = other.map_or(vec![sides[1]], |other| std::mem::take(&mut webs[other]));
            moved.iter().for_each(|&member| web_of[member] = Some(kept));
            webs[kept].extend(moved);
        }
    }
    webs.retain(|web| !web.is_empty());
    webs
}

/// What debug information calls a member, or the phi's name without a version: `i` for `i.012`.
fn name<'a>(f: &'a Function, web: &[Value]) -> &'a str {
    let own = f.name_of(web[0]);
    let stem = own.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(['.', '_']);
    let source_names = web.iter().map(|&member| &f[f.source_names[member]]);
    source_names.chain([stem]).find(|name| !name.is_empty()).unwrap_or(own)
}

/// Two values interfere if they differ, and one is live where the other is defined.
struct Interference<'a> {
    f: &'a Function,
    origins: Origins,
    uses: Uses,
    /// Grows along each block.
    places: SecondaryMap<Value, usize>,
    ranges: FxHashMap<Value, LiveRange>,
    /// Once the ranges have used this up, any other value is taken to be live everywhere.
    room: usize,
}

impl<'a> Interference<'a> {
    fn new(f: &'a Function, dominators: &Dominators) -> Self {
        let mut places = SecondaryMap::new();
        f.instructions().enumerate().for_each(|(place, value)| places[value] = place);
        Interference {
            f,
            origins: Origins::new(f, dominators),
            uses: Uses::new(f),
            places,
            ranges: FxHashMap::default(),
            room: LiveRange::budget(f),
        }
    }

    fn between(&mut self, a: Value, b: Value) -> bool {
        let is_phi = |value: Value| matches!(self.f[value].op, Op::Phi(_));
        let assigned_at_once = is_phi(a) && is_phi(b) && self.f[a].block == self.f[b].block;
        let [first, second] = [a, b].map(|value| self.origins.of(value));
        let is_same =
            first == second || self.f.int(first).is_some_and(|it| Some(it) == self.f.int(second));
        !is_same && (assigned_at_once || self.outlives(a, b) || self.outlives(b, a))
    }

    /// Whether `value` exists before `point`, and is needed after it.
    fn outlives(&mut self, value: Value, point: Value) -> bool {
        let Interference { f, uses, places, ranges, room, .. } = self;
        if *room == 0 && !ranges.contains_key(&value) {
            return true;
        }
        let range = ranges.entry(value).or_insert_with(|| {
            let range = LiveRange::of(f, uses, value);
            *room = room.saturating_sub(range.live_in.len());
            range
        });
        let block = f[point].block.unwrap();
        let exists = range.live_in.contains(&block)
            || (f[value].block == f[point].block && places[value] < places[point]);
        let is_used_later = || {
            let mut later =
                uses.of(value).iter().filter(|using| places[using.user] > places[point]);
            later.any(|using| using.block(f) == block)
        };
        exists && (range.live_out.contains(&block) || is_used_later())
    }
}
