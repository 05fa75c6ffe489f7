//! Extended SSA in textbook notation.

use std::fmt::Write;

use phiscope_ir::{Block, EdgeKind, Op};

use crate::listing::{Line, Listing, Spelling};
use crate::prose::to_text;
use crate::{Source, Subject};

pub fn extended_ssa(source: &Source, subject: Subject) -> String {
    let pis = subject.pis();
    let listing = Listing::for_report(subject).with_pis(source, Spelling::default(), &pis);
    let f = &listing.function;
    let mut out = format!("function {}\n", f.name);
    for block in f.blocks.keys() {
        _ = writeln!(out, "{}:", listing.label(block));
        let rows = listing.lines(block).iter().filter_map(|line| row(&listing, line));
        rows.chain(way_on(&listing, block)).for_each(|row| _ = writeln!(out, "  {row}"));
    }
    out
}

fn row(listing: &Listing, &Line { instruction, .. }: &Line) -> Option<String> {
    let (f, name) = (&listing.function, |value| to_text(&[listing.value(value)]));
    match f[instruction].op {
        Op::Jump | Op::Choose | Op::Branch | Op::Switch => None,
        Op::Phi(_) => {
            let incoming =
                |(edge, it)| format!("{}: {}", listing.label(f.edges[edge].from), name(it));
            let operands: Vec<String> = f.incoming(instruction).map(incoming).collect();
            Some(format!(
                "{} = φ({})",
                to_text(&listing.own_name(instruction)),
                operands.join(", ")
            ))
        }
        _ => Some(to_text(&listing.code(instruction))),
    }
}

fn way_on(listing: &Listing, block: Block) -> Option<String> {
    let (f, name) = (&listing.function, |value| to_text(&[listing.value(value)]));
    let target = |&edge| match f.edges[edge] {
        data if let EdgeKind::Case(case) = data.kind => {
            format!("{}: {}", name(case), listing.label(data.to))
        }
        data if data.kind == EdgeKind::Default => format!("default: {}", listing.label(data.to)),
        data => listing.label(data.to),
    };
    let (last, targets) = (f.terminator(block)?, Vec::from_iter(f[block].succs.iter().map(target)));
    Some(match (f[last].op, &targets[..]) {
        (_, []) => return None,
        (Op::Branch, [yes, no]) => {
            format!("if {} goto {yes} else goto {no}", name(f.operands(last)[0]))
        }
        (Op::Switch, _) => {
            format!("switch {} {{ {} }}", name(f.operands(last)[0]), targets.join(", "))
        }
        _ => format!("goto {}", targets.join(", ")),
    })
}
