//! The calls into `layout-rs`. Its passes take more than linear time, so it gets a few
//! ranks at a time, already layered, with validation off.

use layout::adt::dag::{DAG, NodeHandle};
use layout::core::base::Orientation;
use layout::core::geometry::{Point, Position};
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use layout::topo::optimizer::EdgeCrossOptimizer;
use layout::topo::placer::Placer;
use rustc_hash::FxHashMap;

use super::layers::Link;

/// The most items whose order the library searches.
const MAX_REORDERED: usize = 24;
/// The most items that the library places at once.
pub const MAX_PLACED: usize = 48;

/// Gives a graph that has one node for each item of `ranks` those ranks, and the edges
/// among them.
fn layer(dag: &mut DAG, ranks: &[Vec<usize>], edges: impl Iterator<Item = (usize, usize)>) {
    let nodes: FxHashMap<usize, NodeHandle> =
        ranks.iter().flatten().copied().zip(dag.iter()).collect();
    *dag.ranks_mut() =
        ranks.iter().map(|row| row.iter().map(|item| nodes[item]).collect()).collect();
    for (from, to) in edges {
        if let (Some(&from), Some(&to)) = (nodes.get(&from), nodes.get(&to)) {
            dag.add_edge(from, to);
        }
    }
}

/// The order with the fewest crossings that the library finds, if the ranks are small.
pub fn reorder(ranks: &[Vec<usize>], channels: &[Vec<Link>]) -> Option<Vec<Vec<usize>>> {
    let items = ranks.concat();
    if items.len() > MAX_REORDERED {
        return None;
    }
    let mut dag = DAG::new();
    dag.set_validate(false);
    dag.new_nodes(items.len());
    let links = channels[..ranks.len() - 1].iter().flatten().filter_map(Link::ends);
    layer(&mut dag, ranks, links.map(|(from, to)| (from.item, to.item)));
    EdgeCrossOptimizer::new(&mut dag).optimize();
    let row = |nodes: &Vec<NodeHandle>| nodes.iter().map(|node| items[node.get_index()]).collect();
    Some(dag.ranks().iter().map(row).collect())
}

/// The axis of each item of `ranks` in turn, by the method of Brandes and Köpf. `reach`
/// says how far an item extends to its left and right, and `under` which item it is to
/// be straight below.
pub fn place(
    ranks: &[Vec<usize>],
    reach: impl Fn(usize) -> (i32, i32),
    under: &[Option<usize>],
) -> Vec<i32> {
    let mut graph = VisualGraph::new(Orientation::TopToBottom);
    graph.dag.set_validate(false);
    let shape = ShapeKind::new_box("");
    let blank = Element::create(shape, StyleAttr::simple(), graph.orientation(), Point::zero());
    for &item in ranks.iter().flatten() {
        // The library asserts that an axis lies inside its box.
        let (left, right) = reach(item);
        let (left, right) = (f64::from(left.max(1)), f64::from(right.max(1)));
        let (size, axis) = (Point::new(left + right, 1.0), Point::new((left - right) / 2.0, 0.0));
        let pos = Position::new(Point::zero(), size, axis, Point::zero());
        graph.add_node(Element { pos, ..blank.clone() });
    }
    let edges = ranks.iter().flatten().filter_map(|&item| Some((under[item]?, item)));
    layer(&mut graph.dag, ranks, edges);
    Placer::new(&mut graph).layout(false);
    graph.iter_nodes().map(|node| graph.pos(node).center().x.round() as i32).collect()
}
