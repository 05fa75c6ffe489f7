//! Recovers subscripts from an offset in bytes. `4n·i + 4j` is `[i][j]` wherever `0 ≤ j < n`, as
//! no two such pairs then give one offset.

use phiscope_ir::Op;

use super::{Access, Atom, Facts, Monomial, Place, Polynomial, Reader};
use crate::affine::Limit;

/// The most lengths of a row that are tried for one array.
const MAX_STRIDES: usize = 6;
/// Declared strides are looked for in so many addresses, each derived from the next.
const MAX_DERIVATIONS: usize = 6;

#[derive(Clone, Debug)]
pub struct Subscripts {
    /// From the outermost. An access that is not split into rows has one.
    pub indices: Vec<Polynomial>,
    /// The bytes that a step of each index moves by. The last is the access's size, or else 1.
    pub strides: Vec<Polynomial>,
    /// The bytes from the pointer to where all indices are 0.
    pub origin: Polynomial,
    /// Whether the source has fewer subscripts, so that the bounds had to prove these.
    pub is_recovered: bool,
}

/// `origin + stride·quotient + …`, with the remainders from the innermost.
#[derive(Clone, Default)]
struct Split {
    origin: Polynomial,
    stages: Vec<Stage>,
}

#[derive(Clone)]
struct Stage {
    stride: Polynomial,
    quotient: Polynomial,
    remainder: Polynomial,
}

impl Reader<'_> {
    /// For accesses with one base, which so get the same strides where they can.
    pub(crate) fn find_subscripts(&mut self, accesses: &mut [Access], group: &[usize]) {
        let mut strides = Vec::new();
        group.iter().for_each(|&member| self.declared_strides(&accesses[member], &mut strides));
        let declared = strides.clone();
        for place in group.iter().filter_map(|&member| accesses[member].place.as_ref().ok()) {
            evident_strides(place, declared.is_empty(), &mut strides);
        }
        strides.sort_by_cached_key(|stride| {
            let (lead, by) = stride.lead();
            (lead.atoms().count(), by, stride.terms().len(), stride.constant.abs())
        });
        let splits: Vec<Split> =
            group.iter().map(|&it| self.split(&mut accesses[it], &strides)).collect();
        let depths = splits.iter().map(|split| split.stages.len()).filter(|&depth| depth > 0);
        let depth = depths.min().unwrap_or(0);
        let size = |member: &usize| accesses[*member].place.as_ref().ok().map(|place| place.size);
        let is_uniform = group.iter().all(|member| size(member) == size(&group[0]));
        for (&member, mut split) in group.iter().zip(splits) {
            split.stages.truncate(depth);
            let access = &mut accesses[member];
            access.place.iter_mut().for_each(|place| place.is_element &= is_uniform);
            access.subscripts =
                access.place.as_ref().ok().map(|it| subscripts(it, split, &declared));
        }
    }

    /// The strides of all but the last index that the source writes.
    fn declared_strides(&self, access: &Access, strides: &mut Vec<Polynomial>) {
        let (f, origins, block) = (self.f, &self.evolutions.origins, self.block_of(access));
        let pointer = f.operands(access.at).last().map(|&pointer| origins.of(pointer));
        let bases =
            std::iter::successors(pointer, |&it| Some(origins.of(*f.operands(it).first()?)));
        let addresses = bases.take_while(|&it| f[it].op == Op::Address).take(MAX_DERIVATIONS);
        let pairs = addresses.flat_map(|address| f.operands(address)[1..].rchunks_exact(2));
        // LLVM IR steps into an array with a leading zero.
        let mut own = pairs.filter_map(|pair| {
            let is_entry = f.int(pair[0]) == Some(0) && f.language == phiscope_ir::Language::Llvm;
            self.stride(pair[0], pair[1], block).filter(|_| !is_entry)
        });
        let Some(last) = own.next() else { return };
        let is_larger =
            |stride: &Polynomial| stride.as_number().is_none_or(|it| it > last.constant);
        own.filter(is_larger).for_each(|stride| note(stride, strides));
    }

    fn split(&mut self, access: &mut Access, strides: &[Polynomial]) -> Split {
        let (Some(id), [first, ..], Ok(Place { offset, size: Some(size), .. })) =
            (access.id, strides, &access.place)
        else {
            return Split::default();
        };
        let (offset, size) = (offset.clone(), *size);
        let facts = self.facts_of(access);
        let root = self.loops.around(self.loops[id].header).last().unwrap_or(id);
        let is_fixed = |term: Monomial| term.atoms().all(|atom| self.is_invariant(atom, root));
        // Rows may start anywhere, as in `A[start + i * n + j]`.
        let start = offset.divide(first).map_or(0.into(), |(_, rest)| rest.part(&is_fixed));
        let mut origins = vec![0.into(), start.clone()];
        origins.extend(start.offset(offset.constant));
        origins.dedup();
        let usable = strides.iter().filter(|it| it.terms().iter().all(|term| is_fixed(term.0)));
        let from = |origin: Polynomial| {
            let (mut whole, mut stages) =
                (offset.clone().plus(&origin, -1).ok()?, Vec::<Stage>::new());
            for stride in usable.clone() {
                let (length, size) = match stages.last() {
                    Some(inner) => (stride.over(&inner.stride), 1),
                    None => (Some(stride.clone()), size),
                };
                let parts = length.and_then(|length| rows(&whole, &length, size, &facts).ok()?);
                if let Some((quotient, remainder)) = parts {
                    whole = quotient.clone();
                    stages.push(Stage { stride: stride.clone(), quotient, remainder });
                }
            }
            (!stages.is_empty()).then_some(Split { origin, stages })
        };
        origins.into_iter().find_map(from).unwrap_or_default()
    }
}

fn note(stride: Polynomial, strides: &mut Vec<Polynomial>) {
    if strides.len() < MAX_STRIDES && stride.lead().1 > 0 && !strides.contains(&stride) {
        strides.push(stride);
    }
}

/// The coefficients of the indices. A constant one counts only beside a smaller one.
fn evident_strides(place: &Place, with_constants: bool, strides: &mut Vec<Polynomial>) {
    let offset = &place.offset;
    let plain = offset.terms().iter().filter(|term| term.0.counts() && term.0.as_atom().is_some());
    let least = plain.map(|term| term.1.abs()).min();
    for index in offset.atoms().filter(|atom| matches!(atom, Atom::Index(_))) {
        let Ok((coefficient, _)) = offset.divide(&index.into()) else { continue };
        let is_wanted = match coefficient.as_number() {
            Some(by) => with_constants && Some(by.abs()) > least,
            None => true,
        };
        if is_wanted && let Ok(stride) = coefficient.scaled(coefficient.lead().1.signum()) {
            note(stride, strides);
        }
    }
}

/// `whole` as `length·row + column`, if the facts put `size` units from `column` on within the row.
fn rows(
    whole: &Polynomial,
    length: &Polynomial,
    size: i64,
    facts: &Facts,
) -> Result<Option<(Polynomial, Polynomial)>, Limit> {
    let is_mentioned = |atom| facts.rows.iter().any(|row| row.atoms().any(|own| own == atom));
    if !length.atoms().all(is_mentioned) {
        return Ok(None);
    }
    let (row, column) = whole.divide(length)?;
    let variables = &mut Vec::new();
    let system = facts.system(variables);
    let shifts = match length.as_number() {
        Some(length) => {
            let least = system.extent(&column.linear(variables, None))?.and_then(|it| it.least);
            least.map(|least| least.div_euclid(length)).into_iter().collect()
        }
        None => vec![0, -1, 1],
    };
    for shift in shifts {
        let column = column.clone().plus(length, -shift)?;
        let room = length.clone().plus(&column, -1)?.offset(-size)?;
        if system.implies(&room.linear(variables, None))?
            && system.implies(&column.linear(variables, None))?
        {
            return Ok(Some((row.offset(shift)?, column)));
        }
    }
    Ok(None)
}

fn subscripts(
    place: &Place,
    Split { origin, stages }: Split,
    declared: &[Polynomial],
) -> Subscripts {
    let is_recovered = stages.iter().any(|stage| !declared.contains(&stage.stride));
    let outermost = stages.last().map_or(&place.offset, |stage| &stage.quotient).clone();
    let (mut indices, mut strides) = (vec![outermost], Vec::new());
    for Stage { stride, remainder, .. } in stages.into_iter().rev() {
        indices.push(remainder);
        strides.push(stride);
    }
    let (bytes, size) = (indices.pop().unwrap_or_default(), place.size.unwrap_or(1).into());
    let (last, unit) = bytes.over(&size).map_or((bytes, 1.into()), |elements| (elements, size));
    indices.push(last);
    strides.push(unit);
    Subscripts { indices, strides, origin, is_recovered }
}
