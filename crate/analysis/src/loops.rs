//! The forest of natural loops, one for each header.

use std::ops::{Index, Range};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use phiscope_ir::{Block, Edge, Function, Value};
use smallvec::SmallVec;

use crate::Dominators;

/// Loops are numbered outer before inner, and otherwise in source order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A loop starts to grow backwards from this back edge.
    Started(Edge),
    /// The source of `edge` joins the loop of `header`, and with it the `inner` loop that holds it.
    Grew { header: Block, edge: Edge, inner: Option<Block> },
}

#[derive(Clone, Debug)]
pub struct LoopData {
    pub header: Block,
    pub parent: Option<Loop>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// Their sources are the latches.
    pub back_edges: SmallVec<[Edge; 2]>,
    /// The edges from reachable blocks outside to the header.
    pub entries: SmallVec<[Edge; 2]>,
    /// In reverse postorder of their sources. An endless loop has none.
    pub exits: SmallVec<[Edge; 2]>,
    /// The ids of this loop and of those inside it.
    family: Range<usize>,
}

impl LoopData {
    /// The one block that enters the loop, if it leads nowhere else.
    pub fn preheader(&self, f: &Function) -> Option<Block> {
        let [entry] = self.entries[..] else { return None };
        Some(f[entry].from).filter(|&block| f[block].succs.len() == 1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, PackedOption<Loop>>,
    /// Sorted by innermost loop, so that each loop's blocks are one slice.
    members: Vec<Block>,
}

type Headers = SecondaryMap<Block, PackedOption<Block>>;

impl Loops {
    pub fn new(f: &Function, dominators: &Dominators) -> Loops {
        Loops::traced(f, dominators, |_| {})
    }

    pub fn traced(f: &Function, dominators: &Dominators, report: impl FnMut(Event)) -> Loops {
        let (mut headers, enclosing) = grow(f, dominators, report);
        let mut forest = Loops::default();
        headers.sort_by_cached_key(|&header| (enclosing[header].expand(), header));
        let nested_in = |outer: Option<Block>| {
            let first = headers.partition_point(|&header| enclosing[header].expand() < outer);
            let end = headers.partition_point(|&header| enclosing[header].expand() <= outer);
            headers[first..end].iter().rev().copied()
        };
        let mut pending: Vec<Block> = nested_in(None).collect();
        while let Some(header) = pending.pop() {
            let parent = enclosing[header].expand().and_then(|outer| forest.innermost(outer));
            forest.add(f, dominators, header, parent);
            pending.extend(nested_in(Some(header)));
        }
        for id in forest.loops.keys().rev() {
            if let Some(parent) = forest[id].parent {
                forest.loops[parent].family.end =
                    forest[parent].family.end.max(forest[id].family.end);
            }
        }
        for &block in dominators.order() {
            if let Some(id) =
                forest.innermost(block).or_else(|| forest.innermost(enclosing[block].expand()?))
            {
                forest.innermost[block] = id.into();
                forest.members.push(block);
            }
        }
        forest.find_exits(f);
        forest.members.sort_by_cached_key(|&block| forest.innermost[block]);
        forest
    }

    fn add(&mut self, f: &Function, dominators: &Dominators, header: Block, parent: Option<Loop>) {
        let (back_edges, entries) = (f[header].preds.iter().copied())
            .filter(|&edge| dominators.is_reachable(f[edge].from))
            .partition(|&edge| dominators.is_back_edge(f, edge));
        let depth = parent.map_or(1, |parent| self[parent].depth + 1);
        let family = self.loops.len()..self.loops.len() + 1;
        let exits = SmallVec::new();
        let data = LoopData { header, parent, depth, back_edges, entries, exits, family };
        self.innermost[header] = self.loops.push(data).into();
    }

    fn find_exits(&mut self, f: &Function) {
        for &edge in self.members.iter().flat_map(|&block| &f[block].succs) {
            let mut around = self.innermost(f[edge].from);
            while let Some(left) = around.filter(|&id| !self.contains(id, f[edge].to)) {
                self.loops[left].exits.push(edge);
                around = self[left].parent;
            }
        }
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Loop> + ExactSizeIterator + use<> {
        self.loops.keys()
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block].expand()
    }

    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost(block).filter(|&id| self[id].header == block)
    }

    /// The loops that hold `block`, from the inside out.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost(block), |&id| self[id].parent)
    }

    /// A loop encloses itself.
    pub fn encloses(&self, outer: Loop, inner: Loop) -> bool {
        self[outer].family.contains(&inner.index())
    }

    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.innermost(block).is_some_and(|inner| self.encloses(id, inner))
    }

    pub fn defines(&self, f: &Function, id: Loop, value: Value) -> bool {
        f[value].block.expand().is_some_and(|block| self.contains(id, block))
    }

    /// The header first, and last the blocks of inner loops.
    pub fn blocks(&self, id: Loop) -> &[Block] {
        let from = |id| self.members.partition_point(|&b| self.innermost[b].unwrap().index() < id);
        &self.members[from(self[id].family.start)..from(self[id].family.end)]
    }
}

impl Index<Loop> for Loops {
    type Output = LoopData;

    fn index(&self, id: Loop) -> &LoopData {
        &self.loops[id]
    }
}

/// Grows each loop backwards from its latches, inner loops first. Returns the headers, and for each
/// block the nearest header around it other than itself.
fn grow(
    f: &Function,
    dominators: &Dominators,
    mut report: impl FnMut(Event),
) -> (Vec<Block>, Headers) {
    let (mut headers, mut enclosing) = (Vec::new(), Headers::new());
    // A union-find forest: it leads from a block to the outermost header found around it so far.
    let mut absorbed_by = Headers::new();
    let mut is_header = SecondaryMap::<Block, bool>::new();
    let mut pending = Vec::new();
    for &header in dominators.order().iter().rev() {
        for &back_edge in f[header].preds.iter().filter(|&&e| dominators.is_back_edge(f, e)) {
            if !std::mem::replace(&mut is_header[header], true) {
                headers.push(header);
            }
            report(Event::Started(back_edge));
            pending.push(back_edge);
            while let Some(edge) = pending.pop() {
                let member = outermost(&mut absorbed_by, f[edge].from);
                if member != header && dominators.is_reachable(member) {
                    enclosing[member] = header.into();
                    absorbed_by[member] = header.into();
                    report(Event::Grew {
                        header,
                        edge,
                        inner: is_header[member].then_some(member),
                    });
                    pending.extend(&f[member].preds);
                }
            }
        }
    }
    (headers, enclosing)
}

fn outermost(absorbed_by: &mut Headers, mut block: Block) -> Block {
    while let Some(header) = absorbed_by[block].expand() {
        let further = absorbed_by[header].expand().unwrap_or(header);
        absorbed_by[block] = further.into();
        block = further;
    }
    block
}
