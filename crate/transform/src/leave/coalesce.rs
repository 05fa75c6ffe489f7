//! Finds the values that can share a variable with a phi. In SSA form two values interfere exactly
//! when one is live where the other is defined: Budimlić et al., "Fast Copy Coalescing and
//! Live-Range Identification" (2002).

use cranelift_entity::SecondaryMap;
use phiscope_analysis::uses::LiveRange;
use phiscope_analysis::{Dominators, Uses};
use phiscope_ir::{Function, Op, Value};
use rustc_hash::FxHashMap;

use super::{Homes, all_phis, declare};

/// Joining two webs compares each pair of their values, so larger ones stay apart.
const MAX_WEB: usize = 256;

pub fn homes(f: &mut Function, dominators: &Dominators) -> Homes {
    let mut homes = Homes::new();
    for web in webs(f, dominators) {
        let variable = declare(f, name(f, &web).to_owned(), f[web[0]].ty);
        web.into_iter().for_each(|member| homes[member] = Some(variable));
    }
    homes
}

/// Each starts with a phi.
fn webs(f: &Function, dominators: &Dominators) -> Vec<Vec<Value>> {
    let phis = all_phis(f);
    let mut webs: Vec<Vec<Value>> = phis.iter().map(|&phi| vec![phi]).collect();
    let mut web_of: FxHashMap<Value, usize> = phis.iter().copied().zip(0..).collect();
    let mut interference = Interference::new(f);
    let can_share = |value: Value| {
        (f[value].block.expand()).is_some_and(|block| {
            dominators.is_reachable(block) && f.terminator(block) != Some(value)
        })
    };
    for &phi in phis.iter().filter(|&&phi| can_share(phi)) {
        for &operand in f.operands(phi).iter().filter(|&&operand| can_share(operand)) {
            let (here, there) = (web_of[&phi], web_of.get(&operand).copied());
            let others = there.map_or(std::slice::from_ref(&operand), |there| &webs[there]);
            let is_free = |&a: &Value| others.iter().all(|&b| !interference.between(a, b));
            if there != Some(here)
                && webs[here].len() + others.len() <= MAX_WEB
                && webs[here].iter().all(is_free)
            {
                let kept = there.map_or(here, |there| there.min(here));
                let moved =
                    there.map_or(vec![operand], |there| std::mem::take(&mut webs[there.max(here)]));
                web_of.extend(moved.iter().map(|&member| (member, kept)));
                webs[kept].extend(moved);
            }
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

struct Interference<'a> {
    f: &'a Function,
    uses: Uses,
    /// Grows along each block.
    places: SecondaryMap<Value, usize>,
    ranges: FxHashMap<Value, LiveRange>,
}

impl<'a> Interference<'a> {
    fn new(f: &'a Function) -> Self {
        let mut places = SecondaryMap::new();
        f.instructions().enumerate().for_each(|(place, value)| places[value] = place);
        Interference { f, uses: Uses::new(f), places, ranges: FxHashMap::default() }
    }

    fn between(&mut self, a: Value, b: Value) -> bool {
        let is_phi = |value: Value| matches!(self.f[value].op, Op::Phi(_));
        let assigned_at_once = is_phi(a) && is_phi(b) && self.f[a].block == self.f[b].block;
        assigned_at_once || self.outlives(a, b) || self.outlives(b, a)
    }

    /// Whether `value` exists before `point`, and is needed after it.
    fn outlives(&mut self, value: Value, point: Value) -> bool {
        let Interference { f, uses, places, ranges } = self;
        let range = ranges.entry(value).or_insert_with(|| LiveRange::of(f, uses, value));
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
