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

    pub fn push(&mut self, listing: &Listing, version: Value, step: usize) {
        let variable = listing.variable_of(version).expect("a version has a variable");
        self.below[version] = self.top(variable, step);
        self.tops.record(variable, step, Some(version));
    }

    pub fn pop(&mut self, listing: &Listing, version: Value, step: usize) {
        let variable = listing.variable_of(version).expect("a version has a variable");
        self.tops.record(variable, step, self.below[version]);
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
