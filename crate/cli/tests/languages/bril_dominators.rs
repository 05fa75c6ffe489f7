//! Holds dominators, their tree and their frontiers to the answers that come with Bril.

use std::collections::{BTreeMap, BTreeSet};
use std::{env, fs};

use phiscope_analysis::{Dominators, Frontiers};
use phiscope_ir::{Block, Language};

#[test]
#[ignore = "tests/corpus/bril runs it, with the corpus's folder in BRIL_DOM"]
fn they_are_brils() {
    let folder = fs::read_dir(env::var("BRIL_DOM").unwrap()).unwrap();
    let mut programs: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    programs.retain(|path| path.extension().is_some_and(|it| it == "bril"));
    assert!(!programs.is_empty());
    for program in programs {
        let parsed = phiscope_parse::parse(&fs::read_to_string(&program).unwrap(), Language::Bril);
        let f = &parsed.module.functions[0];
        let dominators = Dominators::new(f);
        let frontiers = Frontiers::new(f, &dominators);
        let check = |answer: &str, ours: &dyn Fn(Block) -> Vec<Block>| {
            let theirs = fs::read_to_string(program.with_extension(answer)).unwrap();
            // Bril calls the entry that it adds `entry1`.
            let theirs = theirs.replace("\"entry1\"", "\"entry\"");
            let theirs: BTreeMap<&str, BTreeSet<&str>> = serde_json::from_str(&theirs).unwrap();
            let names = |block| ours(block).into_iter().map(|it| f.block_name(it)).collect();
            let ours = f.blocks.keys().map(|block| (f.block_name(block), names(block))).collect();
            assert_eq!(theirs, ours, "{answer} of {program:?}");
        };
        check("dom.json", &|block| {
            f.blocks.keys().filter(|&it| dominators.dominates(it, block)).collect()
        });
        check("tree.json", &|block| dominators.children(block).collect());
        check("front.json", &|block| frontiers.of(block).to_vec());
    }
}
