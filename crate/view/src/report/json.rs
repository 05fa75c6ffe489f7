//! One element of the JSON's `functions`.

use phiscope_analysis::irreducible_cycles;
use phiscope_ir::{Block, Reading};
use serde::Serialize;

use crate::Subject;

#[derive(Serialize)]
struct FunctionReport<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pass: Option<&'a str>,
    /// What could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    missing: Option<&'static str>,
    blocks: Vec<BlockReport<'a>>,
    loops: Vec<LoopReport<'a>>,
    irreducible: Vec<CycleReport<'a>>,
}

#[derive(Serialize)]
struct BlockReport<'a> {
    name: &'a str,
    idom: Option<&'a str>,
}

#[derive(Serialize)]
struct LoopReport<'a> {
    header: &'a str,
    blocks: Vec<&'a str>,
}

#[derive(Serialize)]
struct CycleReport<'a> {
    entries: Vec<&'a str>,
    blocks: Vec<&'a str>,
}

pub fn json(subject: &Subject) -> impl Serialize {
    let Subject { function: f, dominators, loops } = subject;
    let name = |block: Block| f.block_name(block);
    let blocks = (f.blocks.keys())
        .map(|block| BlockReport { name: name(block), idom: dominators.idom(block).map(name) });
    let natural = loops.ids().map(|id| LoopReport {
        header: name(loops[id].header),
        blocks: loops.blocks(id).iter().copied().map(name).collect(),
    });
    let cycles = irreducible_cycles(f, dominators, loops).into_iter().map(|cycle| CycleReport {
        entries: cycle.entries.iter().copied().map(name).collect(),
        blocks: cycle.blocks(loops).map(name).collect(),
    });
    FunctionReport {
        name: &f.name,
        pass: f.pass.as_deref(),
        missing: match f.reading {
            Reading::Whole => None,
            Reading::InstructionsMissing => Some("instructions"),
            Reading::EdgesMissing => Some("edges"),
        },
        blocks: blocks.collect(),
        loops: natural.collect(),
        irreducible: cycles.collect(),
    }
}
