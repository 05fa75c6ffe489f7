//! Dominance in either direction. Its nodes are the function's blocks, or those of the reversed
//! graph, whose root is the function's exit.

use std::rc::Rc;

use phiscope_analysis::{Dominators, Frontiers, Reversed};
use phiscope_figure::{Glyph, Mark, NodeState, Tree, TreeNode};
use phiscope_ir::{Block, Edge, Function};
use rustc_hash::FxHashMap;

use crate::listing::Listing;
use crate::page::{Content, Font, Prose, Run};
use crate::panels::window;

/// Of a larger tree, a step draws only the part around one node.
const MAX_NODES: usize = 40;

pub struct Dominance {
    reversed: Option<Reversed>,
    pub tree: Dominators,
    pub frontiers: Frontiers,
    /// Those in the tree, in source order.
    pub nodes: Vec<Block>,
}

impl Dominance {
    pub fn new(listing: &Listing, is_backward: bool) -> Rc<Dominance> {
        let f = &listing.function;
        let reversed = is_backward.then(|| Reversed::new(f, listing.dominators.search()));
        let graph = reversed.as_ref().map_or(f, |reversed| &reversed.graph);
        let tree = Dominators::new(graph);
        let frontiers = Frontiers::new(graph, &tree);
        let nodes = graph.blocks.keys().filter(|&node| tree.is_reachable(node)).collect();
        Rc::new(Dominance { reversed, tree, frontiers, nodes })
    }

    /// `forward`, or its counterpart for post-dominators.
    pub fn either<T>(&self, forward: T, backward: T) -> T {
        if self.reversed.is_some() { backward } else { forward }
    }

    pub fn graph<'a>(&'a self, listing: &'a Listing) -> &'a Function {
        self.reversed.as_ref().map_or(&listing.function, |reversed| &reversed.graph)
    }

    pub fn node(&self, block: Block) -> Block {
        self.either(block, Reversed::node(block))
    }

    /// `None` for the exit.
    pub fn block(&self, node: Block) -> Option<Block> {
        self.either(Some(node), Reversed::block(node))
    }

    pub fn edge(&self, edge: Edge) -> Option<Edge> {
        self.reversed.as_ref().map_or(Some(edge), |reversed| reversed.edge(edge))
    }

    /// The blocks that count as ends of the function only because their cycle has no way out.
    pub fn endless(&self) -> &[Block] {
        self.reversed.as_ref().map_or(&[], |reversed| &reversed.endless)
    }

    pub fn name(&self, listing: &Listing, node: Block) -> Prose {
        vec![self.block(node).map_or(Run::new(Font::Text, "Exit"), |block| listing.block(block))]
    }

    pub fn names(&self, listing: &Listing, nodes: impl IntoIterator<Item = Block>) -> Vec<Prose> {
        nodes.into_iter().map(|node| self.name(listing, node)).collect()
    }

    /// For the key of a step.
    pub fn id<'a>(&self, listing: &'a Listing, node: Block) -> &'a str {
        self.block(node).map_or("", |block| listing.function.block_name(block))
    }

    pub fn marks(
        &self,
        nodes: impl IntoIterator<Item = Block>,
        mark: Mark,
    ) -> impl Iterator<Item = (Block, Mark)> {
        nodes.into_iter().filter_map(move |node| Some((self.block(node)?, mark)))
    }

    pub fn legend(&self) -> Vec<(Glyph, &'static str)> {
        let below =
            self.either("Dominated by the current block", "Post-dominated by the current block");
        let beyond = self.either("In its frontier", "A branch that it depends on");
        vec![
            (Glyph::MarkedCard(Mark::Marked), below),
            (Glyph::MarkedCard(Mark::Contrasted), beyond),
        ]
    }

    pub fn dominated_by(&self, above: Block) -> impl Iterator<Item = Block> {
        self.nodes.iter().copied().filter(move |&node| self.tree.dominates(above, node))
    }

    /// The finished tree, with `current` and the way down to it singled out.
    pub fn diagram(
        &self,
        listing: &Listing,
        current: Option<Block>,
        others: impl Fn(Block) -> NodeState,
    ) -> Content {
        let state = |node| match current {
            Some(current) if current == node => NodeState::Current,
            Some(current) if self.tree.dominates(node, current) => NodeState::Open,
            _ => others(node),
        };
        let nodes = self.excerpt(current.unwrap_or(Block::ENTRY));
        self.draw(listing, &nodes, |node| self.tree.idom(node), state)
    }

    pub fn is_small(&self) -> bool {
        self.nodes.len() <= MAX_NODES
    }

    /// What to say beside the title of a diagram.
    pub fn scope(&self, whole: &'static str) -> &'static str {
        if self.is_small() { whole } else { "in part" }
    }

    /// A few ancestors of `current`, and a few children of each.
    fn excerpt(&self, current: Block) -> Vec<Block> {
        if self.is_small() {
            return self.nodes.clone();
        }
        let path: Vec<Block> = self.tree.ancestors(current).take(4).collect();
        let mut nodes = path[path.len() - 1..].to_vec();
        for &node in &path {
            let children: Vec<Block> = self.tree.children(node).collect();
            let onward = children.iter().position(|child| path.contains(child));
            nodes.extend(&children[window(children.len(), onward, 3)]);
        }
        nodes
    }

    pub fn draw(
        &self,
        listing: &Listing,
        nodes: &[Block],
        parent: impl Fn(Block) -> Option<Block>,
        state: impl Fn(Block) -> NodeState,
    ) -> Content {
        let places: FxHashMap<Block, usize> = nodes.iter().copied().zip(0..).collect();
        let describe = |&node: &Block| {
            let Run { text, pick, .. } = self.name(listing, node).remove(0);
            TreeNode {
                parent: parent(node).and_then(|it| places.get(&it).copied()),
                label: text,
                pick,
            }
        };
        let tree = Tree::new(&nodes.iter().map(describe).collect::<Vec<_>>());
        Content::Svg(tree.svg(&nodes.iter().copied().map(state).collect::<Vec<_>>()))
    }
}
