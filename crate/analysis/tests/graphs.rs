//! Holds the graph analyses against their definitions, on random graphs.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::EntityRef;
use petgraph::graphmap::DiGraphMap;
use phiscope_analysis::dominators::Event;
use phiscope_analysis::paths::path_avoiding;
use phiscope_analysis::{Dominators, Frontiers, Loops, Reversed, irreducible_cycles};
use phiscope_ir::{Block, EdgeKind, Function};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Blocks = BTreeSet<Block>;

fn graphs() -> impl Strategy<Value = Function> {
    let targets = |size| prop::collection::vec(prop::collection::vec(1..size, 0..4), size);
    (2..14usize).prop_flat_map(targets).prop_map(|targets| {
        let mut f = Function::default();
        let blocks: Vec<_> = (0..targets.len()).map(|n| f.add_block(&n.to_string())).collect();
        for (&from, targets) in blocks.iter().zip(targets) {
            for to in targets {
                f.add_edge(from, Block::new(to), EdgeKind::Plain);
            }
        }
        f
    })
}

fn reachable(f: &Function, from: Block, without: Option<Block>) -> Blocks {
    let (mut seen, mut pending) = (Blocks::new(), vec![from]);
    while let Some(block) = pending.pop() {
        if Some(block) != without && seen.insert(block) {
            pending.extend(f.successors(block));
        }
    }
    seen
}

fn dominates(f: &Function, above: Block, below: Block) -> bool {
    reachable(f, Block::ENTRY, None).contains(&below)
        && !reachable(f, Block::ENTRY, Some(above)).contains(&below)
}

fn natural_loops(f: &Function) -> BTreeMap<Block, Blocks> {
    let mut loops = BTreeMap::<Block, Blocks>::new();
    for edge in f.edges.values().filter(|edge| dominates(f, edge.to, edge.from)) {
        let body = (reachable(f, Block::ENTRY, None).into_iter())
            .filter(|&block| reachable(f, block, Some(edge.to)).contains(&edge.from));
        loops.entry(edge.to).or_default().extend(body.chain([edge.to]));
    }
    loops
}

/// Whether each path from `from` to one of `ends` passes `through`.
fn post_dominates(f: &Function, ends: &Blocks, through: Block, from: Block) -> bool {
    reachable(f, from, Some(through)).is_disjoint(ends)
}

#[test]
fn a_two_way_chain_with_two_entries_takes_few_sweeps() {
    let mut f = Function::default();
    let blocks: Vec<_> = (0..200).map(|n| f.add_block(&n.to_string())).collect();
    let links = blocks[1..].windows(2).flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]);
    for (from, to) in [(blocks[0], blocks[1]), (blocks[0], blocks[199])].into_iter().chain(links) {
        f.add_edge(from, to, EdgeKind::Plain);
    }
    let mut sweeps = 0;
    let tree =
        Dominators::traced(&f, |event| sweeps += usize::from(event == Event::Swept)).unwrap();
    assert!(blocks[1..].iter().all(|&block| tree.idom(block) == Some(Block::ENTRY)));
    assert_eq!(sweeps, 6);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_dominator_lies_on_every_path(f in graphs()) {
        let tree = Dominators::new(&f);
        for below in f.blocks.keys() {
            let want: Blocks = f.blocks.keys().filter(|&above| dominates(&f, above, below)).collect();
            let asked: Blocks = f.blocks.keys().filter(|&above| tree.dominates(above, below)).collect();
            let climbed: Blocks = tree.ancestors(below).filter(|&b| tree.is_reachable(b)).collect();
            prop_assert_eq!(&asked, &want);
            prop_assert_eq!(&climbed, &want);
            let children: Vec<_> = f.blocks.keys().filter(|&b| tree.idom(b) == Some(below)).collect();
            prop_assert_eq!(tree.children(below).collect::<Vec<_>>(), children);
        }
    }

    #[test]
    fn sweeps_and_semidominators_agree(f in graphs()) {
        let trees = [Dominators::traced(&f, |_| {}).unwrap(), Dominators::by_semidominators(&f)];
        let [swept, direct] = trees.map(|tree| Vec::from_iter(f.blocks.keys().map(|it| tree.idom(it))));
        prop_assert_eq!(swept, direct);
    }

    #[test]
    fn a_path_avoids_exactly_what_does_not_dominate(f in graphs()) {
        for (goal, avoided) in f.blocks.keys().flat_map(|a| f.blocks.keys().map(move |b| (a, b))) {
            let path = path_avoiding(&f, goal, avoided);
            if goal != avoided {
                prop_assert_eq!(path.is_some(), reachable(&f, Block::ENTRY, Some(avoided)).contains(&goal));
            }
            let mut at = Block::ENTRY;
            for &edge in path.iter().flatten() {
                prop_assert!(f[edge].from == at && at != avoided);
                at = f[edge].to;
            }
            prop_assert!(path.is_none() || at == goal);
        }
    }

    #[test]
    fn a_frontier_is_where_dominance_ends(f in graphs()) {
        let tree = Dominators::new(&f);
        let (frontiers, mut indexed) = (Frontiers::new(&f, &tree), Frontiers::indexed(&f, &tree));
        for block in f.blocks.keys() {
            let want: Vec<_> = (f.blocks.keys())
                .filter(|&join| f.predecessors(join).any(|pred| dominates(&f, block, pred)))
                .filter(|&join| join == block || !dominates(&f, block, join))
                .collect();
            prop_assert_eq!(indexed.is_empty(block), want.is_empty());
            prop_assert_eq!(indexed.of(block), want.clone());
            prop_assert_eq!(frontiers.of(block), want);
        }
        for _ in 0..2 {
            let (mut taken, mut want) = (Blocks::new(), Blocks::new());
            for block in f.blocks.keys().rev() {
                taken.extend(&*indexed.take(block));
                want.extend(&*frontiers.of(block));
                prop_assert_eq!(&taken, &want);
            }
            indexed.restore();
        }
    }

    #[test]
    fn a_block_depends_on_the_edges_that_make_it_certain(f in graphs()) {
        let reversed = Reversed::new(&f, Dominators::new(&f).search());
        let tree = Dominators::new(&reversed.graph);
        let frontiers = Frontiers::new(&reversed.graph, &tree);
        let live = reachable(&f, Block::ENTRY, None);
        let returns = live.iter().filter(|&&block| f[block].succs.is_empty());
        let ends: Blocks = returns.chain(&reversed.endless).copied().collect();
        for &block in &live {
            let ahead = reachable(&f, block, None);
            prop_assert!(!ahead.is_disjoint(&ends));
            if ends.contains(&block) {
                prop_assert_eq!(ahead.intersection(&ends).count(), 1);
            }
            for &other in &live {
                let found = tree.dominates(Reversed::node(block), Reversed::node(other));
                prop_assert_eq!(found, post_dominates(&f, &ends, block, other));
            }
            let deciders = (live.iter().copied())
                .filter(|&fork| f.successors(fork).any(|next| post_dominates(&f, &ends, block, next)))
                .filter(|&fork| fork == block || !post_dominates(&f, &ends, block, fork));
            let want: Vec<_> = deciders.map(Reversed::node).collect();
            prop_assert_eq!(frontiers.of(Reversed::node(block)), want);
        }
    }

    #[test]
    fn a_loop_holds_what_reaches_its_latches(f in graphs()) {
        let loops = Loops::new(&f, &Dominators::new(&f));
        let want = natural_loops(&f);
        prop_assert_eq!(loops.ids().len(), want.len());
        for id in loops.ids() {
            let body = &want[&loops[id].header];
            prop_assert_eq!(loops.blocks(id)[0], loops[id].header);
            prop_assert_eq!(&loops.blocks(id).iter().copied().collect::<Blocks>(), body);
            prop_assert_eq!(&f.blocks.keys().filter(|&b| loops.contains(id, b)).collect::<Blocks>(), body);
            let depth = want.values().filter(|outer| outer.is_superset(body)).count();
            prop_assert_eq!(loops[id].depth as usize, depth);
            let exits = f.edges.keys().filter(|&e| body.contains(&f[e].from) && !body.contains(&f[e].to));
            prop_assert_eq!(BTreeSet::from_iter(loops[id].exits.clone()), exits.collect());
        }
    }

    #[test]
    fn an_irreducible_cycle_is_a_component_with_several_entries(f in graphs()) {
        let dominators = Dominators::new(&f);
        let loops = Loops::new(&f, &dominators);
        let live = reachable(&f, Block::ENTRY, None);
        let mut want = BTreeSet::new();
        for (header, body) in natural_loops(&f).into_iter().chain([(Block::ENTRY, live.clone())]) {
            let inside = |block| block != header && body.contains(&block);
            let edges = f.edges.values().map(|e| (e.from, e.to)).filter(|&(a, b)| inside(a) && inside(b));
            for part in petgraph::algo::tarjan_scc(&DiGraphMap::<_, ()>::from_edges(edges)) {
                let part = Blocks::from_iter(part);
                let is_entered = |&b: &Block| f.predecessors(b).any(|p| live.contains(&p) && !part.contains(&p));
                let entries: Vec<_> = part.iter().copied().filter(is_entered).collect();
                if entries.len() > 1 {
                    want.insert((part, entries));
                }
            }
        }
        let found = irreducible_cycles(&f, &dominators, &loops);
        let found = found.iter().map(|cycle| (cycle.blocks(&loops).collect(), cycle.entries.clone()));
        prop_assert_eq!(found.collect::<BTreeSet<_>>(), want);
    }
}
