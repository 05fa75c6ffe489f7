//! The Dominators view: the tree and the frontiers, in either direction, and how they are found.

mod converge;
mod frontiers;
mod relation;

use phiscope_figure::{Mark, NodeState};
use phiscope_ir::Block;

use converge::Converge;
pub use frontiers::FrontierSteps;
pub use relation::Dominance;

use crate::lesson::Moment;
use crate::listing::Listing;
use crate::page::{Content, Section};
use crate::panels::{facts, section, table};
use crate::prose::{Set, plain, say};
use crate::scene::Scene;
use crate::topic::{Control, Topic};

const IS_BACKWARD: Control<bool> = Control {
    id: "direction",
    label: "Direction",
    options: &[("forward", "Dominators", false), ("backward", "Post-dominators", true)],
};

pub fn scene(topic: &Topic) -> Scene {
    let mut scene = Scene::new(topic, topic.with_variables(), "Dominance");
    scene.panel.choice = Some(IS_BACKWARD.choice(topic));
    let d = Dominance::new(&scene.listing, IS_BACKWARD.value(topic));
    let picked = topic.picked(&scene.listing).and_then(|it| it.block(&scene.listing));
    match Converge::new(&scene.listing, d.clone()) {
        Some(sweeps) => scene.add(sweeps),
        None => scene.decline(
            "Sweeping takes millions of steps on this graph, so the tree comes from Lengauer and \
             Tarjan’s algorithm, which has no lesson.",
        ),
    }
    FrontierSteps::add_to(&mut scene, d.clone());
    let (result, about) = result(&scene.listing, &d, picked);
    scene.panel.sections.extend(about);
    scene.frame_with(result, "Click a block, or step forward to see how all this is found.");
    scene
}

/// With the facts of the picked block, which stay in the panel at every step.
fn result(listing: &Listing, d: &Dominance, picked: Option<Block>) -> (Moment, Vec<Section>) {
    let node = picked.map(|block| d.node(block)).filter(|&node| d.tree.is_reachable(node));
    let mut moment = match (picked, node) {
        (Some(block), Some(node)) => about(listing, d, block, node),
        (Some(block), None) => Moment {
            sentence: say!(listing, "No path from the entry reaches {block}, so it has no place in the tree.", block),
            blocks: vec![(block, Mark::Current)],
            ..Moment::default()
        },
        _ => Moment {
            sentence: plain(d.either(
                "A block dominates another if every path from the entry to the other passes it. In \
                 the tree, a block’s dominators are itself and its ancestors.",
                "A block post-dominates another if every path from the other to the exit passes it. \
                 It depends on the branches that decide if it runs.",
            )),
            ..Moment::default()
        },
    };
    let about = std::mem::take(&mut moment.sections);
    let tree = d.diagram(listing, node, |_| NodeState::Done);
    let lost: Vec<Block> =
        listing.function.blocks.keys().filter(|&it| !listing.dominators.is_reachable(it)).collect();
    let remark =
        say!(listing, "Not in the tree, as no path from the entry leads there: {lost}.", lost);
    let remark = (!lost.is_empty()).then_some(Content::Paragraph(remark));
    let title = d.either("Dominator tree", "Post-dominator tree");
    moment.sections.push(section(title, d.scope(""), [tree].into_iter().chain(remark)));
    let cells = |node| {
        let idom = d.tree.idom(node).map_or(plain("–"), |idom| d.name(listing, idom));
        let frontier = Set::of(&*d.frontiers.of(node), |&it| d.name(listing, it));
        [d.name(listing, node), idom, say!(listing, "{frontier}", frontier)]
    };
    let head = d.either(["Block", "idom", "Frontier"], ["Block", "ipdom", "Depends on"]);
    moment.sections.push(section("", "", [table(head, &d.nodes[d.either(0, 1)..], node, cells)]));
    (moment, about)
}

fn about(listing: &Listing, d: &Dominance, block: Block, node: Block) -> Moment {
    let (graph, frontier) = (d.graph(listing), d.frontiers.of(node));
    let arrivals = frontier.iter().flat_map(|&join| &graph[join].preds);
    let edges: Vec<_> = (arrivals.filter(|&&edge| d.tree.dominates(node, graph[edge].from)))
        .filter_map(|&edge| d.edge(edge))
        .collect();
    let set = |nodes: &mut dyn Iterator<Item = Block>| {
        say!(listing, "{set}", set = Set::of(nodes, |it| d.name(listing, it)))
    };
    let (below, frontier_set) =
        (set(&mut d.dominated_by(node)), set(&mut frontier.iter().copied()));
    let template = match frontier.is_empty() {
        true => d.either(
            "{block} dominates {below}. No edge leads out of that set or back to {block}, so its frontier is empty.",
            "{block} post-dominates {below}. No branch decides whether it runs.",
        ),
        false => d.either(
            "{block} dominates {below}. Its strict dominance ends along {edges}, so its frontier is {frontier_set}.",
            "{block} post-dominates {below}. It is certain to run after {edges}, so it depends on {frontier_set}.",
        ),
    };
    let rows = [
        (d.either("Dominators", "Post-dominators"), set(&mut d.tree.ancestors(node))),
        (d.either("Dominates", "Post-dominates"), below.clone()),
        (d.either("Frontier", "Depends on"), frontier_set.clone()),
    ];
    let blocks = (d.marks(d.dominated_by(node), Mark::Marked))
        .chain(d.marks(frontier.iter().copied(), Mark::Contrasted));
    Moment {
        sentence: say!(listing, template, block, below, frontier_set, edges),
        sections: vec![section(&format!("Block {}", listing.label(block)), "", [facts(rows)])],
        blocks: blocks.chain([(block, Mark::Current)]).collect(),
        edges: edges.into_iter().map(|edge| (edge, Mark::Contrasted)).collect(),
        legend: d.legend(),
        ..Moment::default()
    }
}
