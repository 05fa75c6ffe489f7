use phiscope_figure::*;
use proptest::prelude::*;

use crate::invariants::overlap;

fn tree(parents: &[Option<usize>]) -> Tree {
    let node = |(index, &parent): (usize, &Option<usize>)| TreeNode {
        parent,
        label: "B".repeat(1 + index * 7 % 9),
        pick: None,
    };
    Tree::new(&parents.iter().enumerate().map(node).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn nodes_keep_apart_and_in_order(steps in prop::collection::vec(1..8usize, 0..40)) {
        let parents: Vec<_> =
            steps.iter().enumerate().map(|(node, &back)| node.checked_sub(back)).collect();
        let tree = tree(&parents);
        for (node, parent) in parents.iter().enumerate() {
            let rect = tree.node_rect(node);
            prop_assert!(rect.x > 0 && rect.y > 0);
            prop_assert!(parent.is_none_or(|parent| tree.node_rect(parent).bottom() < rect.y));
            for (other, its_parent) in parents[..node].iter().enumerate() {
                prop_assert!(!overlap(rect, tree.node_rect(other)));
                prop_assert!(its_parent != parent || tree.node_rect(other).right() < rect.x);
            }
        }
    }
}

#[test]
fn a_long_chain_is_one_column() {
    let tree = tree(&(0..50_000usize).map(|node| node.checked_sub(1)).collect::<Vec<_>>());
    let middle = |node| tree.node_rect(node).x + tree.node_rect(node).width / 2;
    assert_eq!(middle(49_999), middle(0));
}
