//! A matrix T is legal if `T·d` is lexicographically positive for each distance d that its loops
//! carry: then every sink still runs after its source.

use phiscope_analysis::Loops;
use phiscope_analysis::affine::{Affine, Extent, Limit, System, multiply_add};
use phiscope_analysis::dependence::{Dependence, Doubt, Scalar, Through};
use phiscope_analysis::nest::Nest;
use phiscope_ir::{BinaryOp, Flags, Function, Op};

use super::{Band, Elementary, Matrix};

/// The greatest factor that a suggested skew has.
const MAX_SKEW: i64 = 4;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Legal,
    UnlessOverlap,
    Unknown,
    Illegal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    /// The sink of the dependence with this index may come to run before its source.
    Reversed(usize),
    /// That dependence may change a load which the analysis took to be steady.
    Unsteady(usize),
    /// It could not be worked out whether that dependence is reversed.
    Limit(usize, Limit),
    /// The bounds of this level hold only on conditions.
    Conditional(usize),
}

/// What it comes to if a dependence of `nest` is reversed.
pub fn verdict_of(dependence: &Dependence) -> Verdict {
    match (dependence.through, dependence.doubt) {
        (_, Some(Doubt::Overlap(..))) => Verdict::UnlessOverlap,
        (_, Some(_)) | (Through::Exit, _) => Verdict::Unknown,
        (Through::Scalar(Scalar::Induction | Scalar::Reduction(_) | Scalar::Last), _) => {
            Verdict::Unknown
        }
        _ => Verdict::Illegal,
    }
}

impl Objection {
    pub fn verdict(self, nest: &Nest) -> Verdict {
        let of = |index: usize| verdict_of(&nest.dependences.found[index]);
        match self {
            Objection::Reversed(index) => of(index),
            Objection::Unsteady(index) => of(index).min(Verdict::Unknown),
            Objection::Limit(..) | Objection::Conditional(_) => Verdict::Unknown,
        }
    }

    pub fn dependence(self) -> Option<usize> {
        use Objection::*;
        let (Reversed(index) | Unsteady(index) | Limit(index, _)) = self else { return None };
        Some(index)
    }

    /// The first of the worst.
    pub fn worst(objections: &[Objection], nest: &Nest) -> Option<Objection> {
        objections.iter().rev().copied().max_by_key(|objection| objection.verdict(nest))
    }

    /// What stands against any rewrite that rests on the nest's dependences.
    pub fn standing(nest: &Nest) -> Vec<Objection> {
        let is_assumed = |value| nest.assumed.iter().any(|steady| steady.load == value);
        let found = nest.dependences.found.iter().enumerate();
        let on_assumed = found.filter(|(_, it)| is_assumed(it.source) || is_assumed(it.sink));
        on_assumed.map(|(index, _)| Objection::Unsteady(index)).collect()
    }
}

/// Judges matrices for one band.
pub struct Judge<'a> {
    pub band: Band<'a>,
    /// The dependences that its loops carry, and whose order matters.
    carried: Vec<usize>,
    standing: Vec<Objection>,
    outside: usize,
}

impl<'a> Judge<'a> {
    pub fn new(f: &Function, loops: &Loops, band: Band<'a>) -> Judge<'a> {
        let found = &band.nest.dependences.found;
        let matters = |&index: &usize| {
            band.levels().iter().any(|level| Some(level.id) == found[index].carrier)
                && !is_free_reduction(f, loops, &found[index])
        };
        let mut standing = Objection::standing(band.nest);
        for (level, it) in (band.first..).zip(band.levels()) {
            if it.bounds.as_ref().is_ok_and(|bounds| !bounds.conditions.is_empty()) {
                standing.push(Objection::Conditional(level));
            }
        }
        let carried = (0..found.len()).filter(matters).collect();
        Judge { band, carried, standing, outside: band.outside() }
    }

    pub fn carried(&self) -> &[usize] {
        &self.carried
    }

    pub fn objections(&self, matrix: &Matrix) -> Vec<Objection> {
        if matrix.is_identity() {
            return Vec::new();
        }
        let objection = |&index: &usize| match self.levels_with(index, matrix, -1) {
            Ok(levels) => (levels != 0).then_some(Objection::Reversed(index)),
            Err(limit) => Some(Objection::Limit(index, limit)),
        };
        self.carried.iter().filter_map(objection).chain(self.standing.iter().copied()).collect()
    }

    pub fn verdict(&self, matrix: &Matrix) -> Verdict {
        let verdicts = self.objections(matrix).into_iter().map(|it| it.verdict(self.band.nest));
        verdicts.max().unwrap_or(Verdict::Legal)
    }

    /// The band's entries of a dependence's distance.
    pub fn distance(&self, index: usize) -> Vec<Extent> {
        let all = &self.band.nest.dependences.found[index].distance;
        let entry = |place| all.get(self.outside + place).copied().unwrap_or(Extent::ANY);
        (0..self.band.depth).map(entry).collect()
    }

    /// `T·d`
    pub fn image(&self, index: usize, matrix: &Matrix) -> Vec<Extent> {
        let system = self.system(index);
        let entry = |row: &Vec<i64>| system.extent(&self.form(row)).ok()?;
        matrix.rows().iter().map(|row| entry(row).unwrap_or(Extent::ANY)).collect()
    }

    /// The dependences that the new loop at `level` may carry.
    pub fn carried_by(&self, matrix: &Matrix, level: usize) -> Vec<&'a Dependence> {
        let found = &self.band.nest.dependences.found;
        let is_carried = |&index: &usize| {
            self.band.levels().iter().any(|level| Some(level.id) == found[index].carrier)
                && self.levels_with(index, matrix, 1).map_or(true, |bits| bits >> level & 1 == 1)
        };
        (0..found.len()).filter(is_carried).map(|index| &found[index]).collect()
    }

    fn form(&self, row: &[i64]) -> Affine {
        Affine::new([&vec![0; self.outside][..], row].concat(), 0)
    }

    /// All that is known of a dependence's distance.
    fn system(&self, index: usize) -> System {
        let dependence = &self.band.nest.dependences.found[index];
        let mut system = dependence.relations.clone();
        for (variable, entry) in dependence.distance.iter().enumerate() {
            for (side, end) in [(1, entry.least), (-1, entry.most)] {
                if let Some(end) = end {
                    system.add(Affine::number(-side * end).with(variable, side));
                }
            }
        }
        system
    }

    /// A bit for each level at which the first entry of `T·d` that is not zero may have `sign`.
    fn levels_with(&self, index: usize, matrix: &Matrix, sign: i64) -> Result<u32, Limit> {
        let (distance, mut bits) = (self.distance(index), 0);
        for (level, row) in matrix.rows().iter().enumerate() {
            // The ends of the entries mostly settle it.
            let [least, most] = [1, -1].map(|side| end(row, &distance, side * sign));
            if most.is_none_or(|most| most < 0) {
                let mut system = self.system(index);
                system.add(self.form(row).times(sign)?.offset(-1)?);
                let zeros = matrix.rows()[..level].iter().map(|row| self.form(row)).collect();
                bits |= u32::from(!system.project(zeros, 0)?.is_contradictory()) << level;
            }
            if least.is_some_and(|least| least > 0) || most.is_some_and(|most| most > 0) {
                break;
            }
        }
        Ok(bits)
    }

    /// The simplest steps that, taken first, make `matrix` better than it is, with what they make.
    pub fn repair(&self, matrix: &Matrix) -> Option<(Vec<Elementary>, Matrix)> {
        let places = 0..self.band.depth;
        let pairs = || places.clone().flat_map(|target| (0..target).map(move |by| (target, by)));
        let mut candidates: Vec<Vec<Elementary>> = Vec::new();
        for factor in 1..=MAX_SKEW {
            let skew = |(target, by)| Elementary::Skew { target, by, factor };
            candidates.extend(pairs().map(|pair| vec![skew(pair)]));
            if self.band.depth > 2 {
                candidates.push(pairs().filter(|pair| pair.1 == 0).map(skew).collect());
                candidates.push(pairs().map(skew).collect());
            }
        }
        candidates.extend(places.clone().map(|place| vec![Elementary::Reverse(place)]));
        candidates.into_iter().find_map(|steps| {
            let identity = Matrix::identity(self.band.depth);
            let first = steps.iter().try_fold(identity, |so_far, &step| so_far.then(step)).ok()?;
            let whole = matrix.after(&first).ok().filter(|whole| !whole.is_identity())?;
            (self.verdict(&whole) <= Verdict::UnlessOverlap).then_some((steps, whole))
        })
    }
}

/// The least value of `sign·row·d`.
fn end(row: &[i64], distance: &[Extent], sign: i64) -> Option<i64> {
    let mut terms = row.iter().map(|by| by * sign).zip(distance).filter(|term| term.0 != 0);
    terms.try_fold(0, |sum, (by, entry)| {
        multiply_add(sum, if by > 0 { entry.least } else { entry.most }?, by).ok()
    })
}

/// Whether it gathers integers by operations that wrap. Where overflow is undefined, another order
/// could meet one that the first did not.
fn is_free_reduction(f: &Function, loops: &Loops, dependence: &Dependence) -> bool {
    let (Through::Scalar(Scalar::Reduction(_)), Some(id), None) =
        (dependence.through, dependence.carrier, dependence.doubt)
    else {
        return false;
    };
    let mut is_partial = cranelift_entity::SecondaryMap::<_, bool>::new();
    is_partial[dependence.sink] = true;
    loop {
        let mut has_grown = false;
        for &value in loops.blocks(id).iter().flat_map(|&block| &f[block].instructions) {
            if !is_partial[value] && f.operands(value).iter().any(|&operand| is_partial[operand]) {
                use BinaryOp::{Add, Mul, Shl, Sub};
                let is_arithmetic = matches!(f[value].op, Op::Binary(Add | Sub | Mul | Shl));
                if is_arithmetic && f[value].flags.intersects(Flags::NSW | Flags::NUW) {
                    return false;
                }
                (is_partial[value], has_grown) = (true, true);
            }
        }
        if !has_grown {
            return true;
        }
    }
}
