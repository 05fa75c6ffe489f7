//! Which instructions of a loop may change what a load reads, and which pointers may overlap.

use std::cell::OnceCell;

use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_ir::{CastOp, Flags, Function, Language, Op, Type, Value};
use smallvec::{SmallVec, smallvec};

use crate::{Dominators, Loop, Loops, Origins};

/// A pointer is traced through this many phis and selects, and compared this deep.
const MAX_TRACED: usize = 16;
/// This many of a loop's writes are looked at. Any further one may write anywhere.
const MAX_WRITES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writer {
    /// It may write there.
    Possible(Value),
    /// It stores to an address that is computed in just the same way.
    Evident(Value),
}

/// Whether a load from a fixed address gives the same on every trip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stability {
    Proved,
    /// Only stores through unrelated pointers may change it, such as this one.
    UnlessOverlap(Value),
    Changing,
}

/// The pointers that an address may be derived from.
pub type Objects = SmallVec<[Value; 4]>;

pub struct Memory<'a> {
    f: &'a Function,
    dominators: &'a Dominators,
    loops: &'a Loops,
    origins: &'a Origins,
    pointers: OnceCell<Pointers>,
    /// For each loop, the instructions that may write to memory.
    writes: Vec<OnceCell<Vec<Value>>>,
}

#[derive(Default)]
struct Pointers {
    /// For a pointer that is computed from another: the first in that line, and the bytes between
    /// them if they are constant.
    bases: SecondaryMap<Value, Option<(Value, Option<i128>)>>,
    /// Whether a pointer based on this one is used for anything but loads, stores and comparisons.
    escapes: SecondaryMap<Value, bool>,
}

impl Pointers {
    fn base(&self, pointer: Value) -> (Value, Option<i128>) {
        self.bases[pointer].unwrap_or((pointer, Some(0)))
    }
}

impl<'a> Memory<'a> {
    pub fn new(
        f: &'a Function,
        dominators: &'a Dominators,
        loops: &'a Loops,
        origins: &'a Origins,
    ) -> Memory<'a> {
        Memory {
            f,
            dominators,
            loops,
            origins,
            pointers: OnceCell::new(),
            writes: vec![OnceCell::new(); loops.ids().len()],
        }
    }

    /// An instruction of the loop that may change what `load` reads; an evident one if there is one.
    pub fn writer(&self, load: Value, id: Loop) -> Option<Writer> {
        let (f, address, writes) = (self.f, self.f.operands(load)[0], self.writes(id));
        let is_evident = |&&write: &&Value| {
            f[write].op == Op::Store && self.are_alike(address, f.operands(write)[1], MAX_TRACED)
        };
        let is_possible = |&&write: &&Value| match (f[write].op, f.operands(write)) {
            (Op::Store, &[stored, target])
                if self.may_overlap((address, load), (target, stored)) =>
            {
                true
            }
            _ => may_write_anywhere(f, write) && !self.is_private(self.pointers().base(address).0),
        };
        let possible = || {
            writes
                .iter()
                .find(is_possible)
                .or(writes.get(MAX_WRITES))
                .copied()
                .map(Writer::Possible)
        };
        writes.iter().find(is_evident).copied().map(Writer::Evident).or_else(possible)
    }

    pub fn stability(&self, load: Value, id: Loop) -> Stability {
        let (f, address, writes) = (self.f, self.f.operands(load)[0], self.writes(id));
        let (objects, mut stability) = (self.objects_of(address), Stability::Proved);
        let has_calls = writes.iter().any(|&write| may_write_anywhere(f, write));
        if writes.len() > MAX_WRITES || has_calls && !self.are_private(&objects) {
            return Stability::Changing;
        }
        for &write in writes {
            if let (Op::Store, &[stored, target]) = (f[write].op, f.operands(write))
                && self.may_overlap((address, load), (target, stored))
            {
                if self.are_related(&objects, &self.objects_of(target)) {
                    return Stability::Changing;
                }
                stability = Stability::UnlessOverlap(write);
            }
        }
        stability
    }

    /// Whether two of these objects are one, or are loaded from one place.
    pub fn are_related(&self, a: &[Value], b: &[Value]) -> bool {
        a.iter().any(|&a| b.iter().any(|&b| self.are_alike(a, b, MAX_TRACED)))
    }

    /// Whether no access to one of `a` can reach one of `b`.
    pub fn are_apart(&self, a: &[Value], b: &[Value]) -> bool {
        a.iter().all(|&a| b.iter().all(|&b| a != b && (self.excludes(a, b) || self.excludes(b, a))))
    }

    /// Whether no call can reach them.
    pub fn are_private(&self, objects: &[Value]) -> bool {
        objects.iter().all(|&object| self.is_private(object))
    }

    pub fn objects_of(&self, address: Value) -> Objects {
        self.objects(self.pointers().base(address).0)
    }

    fn writes(&self, id: Loop) -> &[Value] {
        self.writes[id.index()].get_or_init(|| {
            let instructions = self
                .loops
                .blocks(id)
                .iter()
                .flat_map(|&block| self.f[block].instructions.iter().copied());
            instructions
                .filter(|&value| self.f[value].op == Op::Store || may_write_anywhere(self.f, value))
                .take(MAX_WRITES + 1)
                .collect()
        })
    }

    fn are_alike(&self, a: Value, b: Value, depth: usize) -> bool {
        let (f, a, b) = (self.f, self.origins.of(a), self.origins.of(b));
        let ((base_a, offset_a), (base_b, offset_b)) =
            (self.pointers().base(a), self.pointers().base(b));
        let are_loads = f[base_a].op == Op::Load && f[base_b].op == Op::Load;
        let bases_alike = || {
            are_loads
                && depth > 0
                && self.are_alike(f.operands(base_a)[0], f.operands(base_b)[0], depth - 1)
        };
        a == b || offset_a.is_some() && offset_a == offset_b && (base_a == base_b || bases_alike())
    }

    /// Whether two accesses in one trip, each an address and the value moved, may share a byte.
    pub fn may_overlap(&self, (a, moved_a): (Value, Value), (b, moved_b): (Value, Value)) -> bool {
        let ((base_a, offset_a), (base_b, offset_b)) =
            (self.pointers().base(a), self.pointers().base(b));
        if base_a == base_b {
            let ends_by = |start: Option<i128>, moved, other: Option<i128>| {
                Some(start? + size(self.f, moved)? <= other?)
            };
            return ends_by(offset_a, moved_a, offset_b) != Some(true)
                && ends_by(offset_b, moved_b, offset_a) != Some(true);
        }
        !self.are_apart(&self.objects(base_a), &self.objects(base_b))
    }

    /// Whether no access through `other`, a different base, can reach the object `own`.
    fn excludes(&self, own: Value, other: Value) -> bool {
        let is_named = |value: Value| {
            self.is_local(value)
                || self.f[value].op == Op::Global && !self.f[value].flags.contains(Flags::ALIAS)
        };
        self.is_private(own)
            || is_named(own) && is_named(other)
            || self.is_local(own) && matches!(self.f[other].op, Op::Param | Op::Global)
    }

    /// Whether, when the function starts, no other pointer leads to it.
    fn is_local(&self, base: Value) -> bool {
        matches!(self.f[base].op, Op::Slot { .. }) || self.f[base].flags.contains(Flags::NO_ALIAS)
    }

    fn is_private(&self, base: Value) -> bool {
        self.is_local(base) && !self.pointers().escapes[base]
    }

    /// The bases that `base` may stand for, through phis and selects.
    fn objects(&self, base: Value) -> Objects {
        let (mut seen, mut objects): (Objects, Objects) = (smallvec![base], Objects::new());
        for place in 0.. {
            let Some(&value) = seen.get(place) else { break };
            match (self.f[value].op, self.f.operands(value)) {
                (Op::Select, [_, arms @ ..]) | (Op::Phi(_), arms)
                    if seen.len() + arms.len() <= MAX_TRACED =>
                {
                    for &arm in arms {
                        seen.extend(
                            Some(self.pointers().base(arm).0).filter(|base| !seen.contains(base)),
                        );
                    }
                }
                _ => objects.push(value),
            }
        }
        if objects.is_empty() { smallvec![base] } else { objects }
    }

    fn pointers(&self) -> &Pointers {
        self.pointers.get_or_init(|| {
            let (f, mut pointers) = (self.f, Pointers::default());
            let instructions = || {
                self.dominators
                    .order()
                    .iter()
                    .flat_map(|&block| f[block].instructions.iter().copied())
            };
            let constants = f.values.keys().filter(|&value| f[value].op == Op::Constant);
            for value in constants.chain(instructions()) {
                pointers.bases[value] = self.derivation(value).map(|(from, step)| {
                    let (base, offset) = pointers.base(from);
                    (
                        base,
                        offset.zip(step).and_then(|(a, b)| Some(i64::try_from(a + b).ok()?.into())),
                    )
                });
            }
            for value in instructions().filter(|&value| !f.is_marker(value)) {
                let escaping = match (f[value].op, f.operands(value)) {
                    (Op::Load | Op::Compare(_), _) => &[],
                    (Op::Store, operands) => &operands[..1],
                    (_, operands) => &operands[pointers.bases[value].is_some().into()..],
                };
                for &operand in escaping {
                    let (base, _) = pointers.base(operand);
                    pointers.escapes[base] = true;
                }
            }
            pointers
        })
    }

    /// The pointer that `value` is computed from, and the bytes that it adds if they are constant.
    fn derivation(&self, value: Value) -> Option<(Value, Option<i128>)> {
        let number = |value| match self.f[self.origins.of(value)].op {
            Op::Int(number) => Some(number),
            _ => None,
        };
        self.f[value].ty.is_pointer().then_some(())?;
        match (self.f[value].op, self.f.operands(value)) {
            (Op::Copy | Op::Set(_) | Op::Cast(CastOp::Bitcast), &[from]) => Some((from, Some(0))),
            (Op::Constant, &[global, offset]) => Some((global, number(offset).map(i128::from))),
            (Op::Address, &[base, ref pairs @ ..]) => {
                let bytes = |pair: &[Value]| {
                    Some(i128::from(number(pair[0])?.checked_mul(number(pair[1])?)?))
                };
                Some((base, pairs.chunks_exact(2).map(bytes).sum()))
            }
            _ => None,
        }
    }
}

/// After an atomic access, another thread's writes may show.
fn may_write_anywhere(f: &Function, instruction: Value) -> bool {
    f[instruction].flags.intersects(Flags::WRITES | Flags::ATOMIC)
        || f[instruction].op == Op::Unread
}

/// The bytes that a load or a store of `value` touches.
pub fn size(f: &Function, value: Value) -> Option<i128> {
    match f[value].ty {
        Type::Other(bytes) if f.language == Language::C => Some(bytes.into()),
        Type::Float => Some(4),
        Type::Double => Some(8),
        Type::Other(_) => f.sizes.iter().find(|it| it.0 == f[value].ty).map(|it| it.1.into()),
        ty => Some(ty.width()?.bits().div_ceil(8).into()),
    }
}
