//! The tree of regions, under a root that stands for the whole figure.

use std::ops::Range;

use crate::Figure;

#[derive(Clone, Copy)]
pub enum Member {
    Card(usize),
    Region(usize),
}

pub struct Nesting {
    pub root: usize,
    /// Every region before those inside it.
    pub preorder: Vec<usize>,
    pub parent: Vec<usize>,
    /// What lies directly in each region, in the order of the cards.
    pub members: Vec<Vec<Member>>,
    /// The cards of each region that an edge reaches from outside it.
    pub entries: Vec<Vec<usize>>,
    /// Each card's innermost region.
    pub home: Vec<usize>,
    /// The stretch of `preorder` that each region and those inside it take.
    span: Vec<Range<usize>>,
}

impl Nesting {
    pub fn new(figure: &Figure) -> Self {
        let root = figure.regions.len();
        let parents = figure.regions.iter().map(|region| region.parent.unwrap_or(root));
        let mut nesting = Self {
            root,
            preorder: Vec::new(),
            parent: parents.chain([root]).collect(),
            members: vec![Vec::new(); root + 1],
            entries: vec![Vec::new(); root + 1],
            home: figure.cards.iter().map(|card| card.region.unwrap_or(root)).collect(),
            span: vec![0..0; root + 1],
        };
        nesting.list_members();
        nesting.number();
        nesting.find_entries(figure);
        nesting
    }

    pub fn holds(&self, region: usize, card: usize) -> bool {
        self.span[region].contains(&self.span[self.home[card]].start)
    }

    fn list_members(&mut self) {
        for (card, &home) in self.home.iter().enumerate() {
            let (mut region, mut member) = (home, Member::Card(card));
            loop {
                self.members[region].push(member);
                if region == self.root || self.members[region].len() > 1 {
                    break;
                }
                (region, member) = (self.parent[region], Member::Region(region));
            }
        }
    }

    fn number(&mut self) {
        let mut stack = vec![self.root];
        while let Some(region) = stack.pop() {
            self.span[region] = self.preorder.len()..self.preorder.len() + 1;
            self.preorder.push(region);
            for &member in self.members[region].iter().rev() {
                if let Member::Region(inner) = member {
                    stack.push(inner);
                }
            }
        }
        for &region in self.preorder.iter().rev() {
            let parent = self.parent[region];
            self.span[parent].end = self.span[parent].end.max(self.span[region].end);
        }
    }

    fn find_entries(&mut self, figure: &Figure) {
        let mut not_yet_entered = self.home.clone();
        for edge in &figure.edges {
            let region = &mut not_yet_entered[edge.to];
            while !self.holds(*region, edge.from) {
                self.entries[*region].push(edge.to);
                *region = self.parent[*region];
            }
        }
    }
}
