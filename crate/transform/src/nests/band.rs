//! The loops that one matrix acts on.

use phiscope_analysis::affine::{Affine, Limit};
use phiscope_analysis::nest::{Intruder, Level, Nest};

use super::MAX_DEPTH;

/// Loops with affine bounds, each of which holds nothing but the next. The last may hold anything.
/// Its levels are consecutive.
#[derive(Clone, Copy)]
pub struct Band<'a> {
    pub nest: &'a Nest,
    pub first: usize,
    /// It is 0 if the first loop has no bounds.
    pub depth: usize,
}

impl<'a> Band<'a> {
    /// As deep as it goes from the level `first`.
    pub fn new(nest: &'a Nest, first: usize) -> Band<'a> {
        let holds_only_next = |outer: usize| {
            let is_there = |intruder: &Intruder| match *intruder {
                Intruder::Statement { level, .. } | Intruder::Guard { level, .. } => level == outer,
                Intruder::Sibling(level) => nest.levels[level].parent == Some(outer),
            };
            nest.levels[outer + 1].parent == Some(outer) && !nest.in_the_way.iter().any(is_there)
        };
        let joins = |&level: &usize| {
            nest.levels[level].bounds.is_ok() && (level == first || holds_only_next(level - 1))
        };
        let depth = (first..nest.levels.len()).take(MAX_DEPTH).take_while(joins).count();
        Band { nest, first, depth }
    }

    pub fn levels(self) -> &'a [Level] {
        &self.nest.levels[self.first..self.first + self.depth]
    }

    /// How many loops are around it.
    pub fn outside(self) -> usize {
        self.nest.path(self.first).len() - 1
    }

    /// The bounds of its loop at `place`, as forms that are at least zero.
    pub fn rows(self, place: usize) -> Result<Vec<Affine>, Limit> {
        let (mut rows, index) = (Vec::new(), Affine::variable(self.first + place));
        if let Ok(bounds) = &self.levels()[place].bounds {
            for (side, list) in [(1, &bounds.lower), (-1, &bounds.upper)] {
                for bound in list {
                    let above = index.times(bound.divisor)?.plus(&bound.numerator, -1)?;
                    rows.push(above.times(side)?.tightened());
                }
            }
        }
        Ok(rows)
    }
}
