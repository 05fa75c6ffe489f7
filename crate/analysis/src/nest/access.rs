//! The instructions of a nest that touch memory, and where they do.

use std::rc::Rc;

use phiscope_ir::{Block, Flags, Language, Op, Value};

use super::{Atom, Facts, Monomial, Polynomial, Reader, Subscripts};
use crate::Loop;
use crate::affine::Limit;
use crate::algebra::{EXACT, Expr, Node};
use crate::memory::{Objects, size};

#[derive(Clone, Debug)]
pub struct Access {
    pub at: Value,
    pub effect: Effect,
    /// The innermost loop around it.
    pub id: Option<Loop>,
    /// The pointer that its address is derived from, if there is just one. Loads of the same
    /// pointer go by the first of them.
    pub array: Option<Value>,
    pub subscripts: Option<Subscripts>,
    pub(crate) objects: Objects,
    pub(crate) place: Result<Place, Option<Limit>>,
    /// What holds where it runs, once a test has needed that.
    pub(crate) facts: Option<Rc<Facts>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Read,
    Write,
    /// It may read any memory that it can reach.
    Call {
        writes: bool,
        /// It may print, throw, exit or never end.
        acts: bool,
    },
}

/// An address as a pointer and the bytes from there.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub base: Atom,
    /// Whether that pointer is its array, and the other accesses to it have the same size.
    pub is_element: bool,
    pub offset: Polynomial,
    pub in_trips: Polynomial,
    /// The bits that the offset may wrap at.
    pub wraps_at: Option<u32>,
    pub size: Option<i64>,
}

impl Access {
    pub fn writes(&self) -> bool {
        matches!(self.effect, Effect::Write | Effect::Call { writes: true, .. })
    }

    /// Its subscripts, if they count whole elements from the pointer itself.
    pub fn elements(&self) -> Option<&[Polynomial]> {
        let (Subscripts { indices, strides, origin, .. }, place) =
            (self.subscripts.as_ref()?, self.place.as_ref().ok()?);
        let is_whole = strides.last()?.as_number() == place.size && place.is_element;
        (is_whole && origin.as_number() == Some(0)).then_some(indices)
    }
}

impl Reader<'_> {
    pub(crate) fn effect(&self, value: Value) -> Option<Effect> {
        let (f, flags) = (self.f, self.f[value].flags);
        let (writes, acts) = (flags.contains(Flags::WRITES), flags.contains(Flags::MAY_STOP));
        match (f[value].op, f.operands(value)) {
            (Op::Load, _) => Some(Effect::Read),
            (Op::Store, _) => Some(Effect::Write),
            // Such a function computes with its arguments alone.
            (Op::Call, [callee, arguments @ ..])
                if !(writes || acts)
                    && (f.language != Language::Llvm || flags.contains(Flags::NO_MEMORY))
                    && !arguments.iter().any(|&argument| f[argument].ty.is_pointer())
                    && f[*callee].op == Op::Global =>
            {
                None
            }
            (Op::Call, _) => Some(Effect::Call { writes, acts }),
            (Op::Other, _) if writes || acts => Some(Effect::Call { writes, acts }),
            _ => None,
        }
    }

    pub(crate) fn accesses(&mut self, blocks: &[Block]) -> Vec<Access> {
        let (f, mut accesses) = (self.f, Vec::new());
        for &block in blocks {
            let effects =
                f[block].instructions.iter().filter_map(|&at| Some((at, self.effect(at)?)));
            accesses.extend(effects.map(|(at, effect)| self.access(at, effect, block)));
        }
        accesses
    }

    fn access(&self, at: Value, effect: Effect, block: Block) -> Access {
        let (id, subscripts, facts) = (self.loops.innermost(block), None, None);
        let (objects, mut place) = match (effect, self.f.operands(at)) {
            (Effect::Read | Effect::Write, &[.., pointer]) => {
                (self.memory.objects_of(pointer), self.place(at, block))
            }
            _ => (Objects::new(), Err(None)),
        };
        let array = match objects[..] {
            [only] => Some(self.steady(only).map_or(only, |steady| steady.load)),
            _ => None,
        };
        if let Ok(place) = &mut place {
            place.is_element = Monomial::from(place.base).as_value(self.algebra) == array;
        }
        Access { at, effect, id, array, subscripts, objects, place, facts }
    }

    fn place(&self, at: Value, block: Block) -> Result<Place, Option<Limit>> {
        let (f, e) = (self.f, self.integers.addresses.get(&at).ok_or(None)?.expr);
        let address = self.in_trips(e, block)?;
        let is_base = |atom| {
            matches!(atom, Atom::Value(e, _) if self.is_pointer(e))
                && address.coefficient(atom) == 1
        };
        let base @ Atom::Value(base_expr, _) =
            address.atoms().find(|&it| is_base(it)).ok_or(None)?
        else {
            return Err(None);
        };
        let in_trips = address.plus(&base.into(), -1)?;
        let value = if f[at].op == Op::Store { f.operands(at)[0] } else { at };
        Ok(Place {
            base: Atom::Value(base_expr, crate::Sign::Unsigned),
            is_element: false,
            offset: self.in_indices(in_trips.clone())?,
            in_trips,
            wraps_at: Some(self.algebra.width(e)).filter(|&it| it != EXACT).map(|it| it.bits()),
            size: size(f, value).and_then(|size| size.try_into().ok()).filter(|&size| size > 0),
        })
    }

    fn is_pointer(&self, e: Expr) -> bool {
        matches!(*self.algebra.node(e), Node::Symbol(it) | Node::Steady(it, _) if self.f[it].ty.is_pointer())
    }

    pub(crate) fn block_of(&self, access: &Access) -> Block {
        self.f[access.at].block.expand().expect("an access is an instruction")
    }

    pub(crate) fn facts_of(&mut self, access: &mut Access) -> Rc<Facts> {
        if let Some(known) = &access.facts {
            return known.clone();
        }
        let block = self.block_of(access);
        let mut facts = self.facts_at(block);
        let atoms = access.place.iter().flat_map(|place| place.offset.atoms());
        for atom in atoms.filter(|atom| matches!(atom, Atom::Value(..))) {
            self.describe(atom, Rc::make_mut(&mut facts), block);
        }
        for row in self.declared_limits(access) {
            if !facts.imply(&row) && !is_evidently_broken(&row, &facts) {
                Rc::make_mut(&mut facts).add(Ok(row));
            }
        }
        access.facts.insert(facts).clone()
    }

    /// C keeps each inner subscript within its dimension. LLVM's `inbounds` does not.
    fn declared_limits(&self, access: &Access) -> Vec<Polynomial> {
        let (f, block, mut rows) = (self.f, self.block_of(access), Vec::new());
        let (Some(address), Some(&pointer)) =
            (self.integers.addresses.get(&access.at), f.operands(access.at).last())
        else {
            return rows;
        };
        let operands = f.operands(self.evolutions.origins.of(pointer));
        let stride =
            |pair: usize| self.stride(operands[1 + 2 * pair], operands[2 + 2 * pair], block);
        for (pair, index) in address.subscripts.iter().enumerate().skip(1) {
            let limits = || {
                let (index, length) = (
                    self.polynomial((*index)?, block).ok()?,
                    stride(pair - 1)?.over(&stride(pair)?)?,
                );
                Some([length.plus(&index, -1).ok()?.offset(-1).ok()?, index])
            };
            rows.extend(limits().into_iter().flatten());
        }
        rows
    }

    /// The stride of one pair of an address's operands, unless it may be a field.
    pub(super) fn stride(&self, index: Value, stride: Value, block: Block) -> Option<Polynomial> {
        let (f, origins) = (self.f, &self.evolutions.origins);
        match f.int(stride) {
            Some(1) if f.int(index).is_some() => None,
            Some(bytes) => i64::try_from(bytes).ok().map(Polynomial::from),
            None => self.polynomial(self.evolutions.of(origins.of(stride))?, block).ok(),
        }
    }
}

/// Whether the loops' own bounds take `row` below zero, as `A[i][j + 1]` does at the end of a row.
/// Such a program is undefined, but it means the next row, and so it is given no promise.
fn is_evidently_broken(row: &Polynomial, facts: &Facts) -> bool {
    let variables = &mut Vec::new();
    let extent = facts.written(variables).extent(&row.linear(variables, None));
    !matches!(extent, Ok(Some(extent)) if extent.least.is_none())
}
