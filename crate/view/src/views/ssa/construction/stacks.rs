//! The stacks of versions, at any step.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Value, Variable};

use crate::lesson::History;
use crate::listing::Listing;
use crate::page::{Prose, Stack};

/// The page shows no more of a stack than this, and counts the rest.
const MAX_NAMED: usize = 3;

#[derive(Default)]
pub struct Stacks {
    tops: History<Variable, Option<Value>>,
    below: SecondaryMap<Value, Option<Value>>,
}

impl Stacks {
    fn top(&self, variable: Variable, step: usize) -> Option<Value> {
        self.tops.at(variable, step).copied().flatten()
    }

    /// A pi of a temporary has no stack, and neither has one of a version that is no longer on top.
    pub fn push(&mut self, listing: &Listing, version: Value, step: usize) {
        let Some(variable) = listing.variable_of(version) else { return };
        let (top, original) = (self.top(variable, step), listing.added.original(version));
        if original == version || top.map(|it| listing.added.original(it)) == Some(original) {
            self.below[version] = top;
            self.tops.record(variable, step, Some(version));
        }
    }

    /// Returns whether it was on a stack.
    pub fn pop(&mut self, listing: &Listing, version: Value, step: usize) -> bool {
        let variable =
            listing.variable_of(version).filter(|_| self.is_on_top(listing, version, step));
        variable.map(|it| self.tops.record(it, step, self.below[version])).is_some()
    }

    pub fn is_on_top(&self, listing: &Listing, version: Value, step: usize) -> bool {
        listing.variable_of(version).is_some_and(|it| self.top(it, step) == Some(version))
    }

    pub fn show(&self, listing: &Listing, variable: Variable, step: usize) -> Stack {
        let versions = std::iter::successors(self.top(variable, step), |&it| self.below[it]);
        let entry = |(depth, version)| match depth < MAX_NAMED {
            true => vec![listing.value(version)],
            false => Prose::new(),
        };
        let mut entries: Vec<Prose> = versions.enumerate().map(entry).collect();
        entries.reverse();
        Stack { name: vec![listing.variable(variable)], entries, ..Stack::default() }
    }
}
