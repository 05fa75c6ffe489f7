//! Extended SSA in textbook notation.

use std::fmt::Write;

use phiscope_analysis::Dominators;
use phiscope_analysis::pis::Site;
use phiscope_ir::{Block, EdgeKind, Function, Language, Module, Op, Value};
use phiscope_transform::notation::{self, Writer};
use phiscope_transform::ssa::name_versions;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::listing::{Line, Listing, Spelling, Token};
use crate::prose::to_text;
use crate::{Source, Subject};

/// The module's functions must be in SSA form. What comes from C or the notation reads back.
pub fn extended_ssa(source: &Source, module: &Module) -> String {
    let listing = |f: &Function| {
        let subject = Subject::of(f.clone(), Dominators::new(f));
        let (pis, spelling) = (subject.pis(), Spelling { is_whole: true, ..Spelling::default() });
        Listing::for_report(subject).with_pis(source, spelling, &pis)
    };
    match module.language {
        Language::C | Language::Tac => notation::write_with(module, |f| readable(&listing(f))),
        _ => Vec::from_iter(module.functions.iter().map(|f| shown(&listing(f)))).join("\n"),
    }
}

/// As `phiscope ssa` writes it, with the added rows.
fn readable(listing: &Listing) -> String {
    let f = &with_plain_names(listing);
    let (writer, mut added) = (Writer::new(f), FxHashMap::<_, Vec<String>>::default());
    for &Line { instruction, ref tokens } in f.blocks.keys().flat_map(|block| listing.lines(block))
    {
        let Some(name) = listing.added.get(instruction) else { continue };
        let text = |token: &Token| match *token {
            Token::Definition(value) | Token::Use(value) => writer.name(value),
            _ => to_text(&listing.prose(std::slice::from_ref(token))),
        };
        let (block, constraint) = (name.site.block(f), || tokens.iter().map(text).collect());
        let (after, row) = match name.site {
            Site::Join(_) => (None, writer.row(block, instruction)),
            Site::Edge(_) => (None, constraint()),
            Site::Assumption(assume) => (Some(assume), constraint()),
        };
        added.entry((block, after)).or_default().push(row);
    }
    writer.function(|block, after| added.remove(&(block, after)).unwrap_or_default())
}

/// `x.2` has the type of `x`, which a name with a subscript or a prime would not.
fn with_plain_names(listing: &Listing) -> Function {
    let mut f = listing.function.clone();
    let is_version = |f: &Function, it: Value| f.versions[it].is_some() && f[it].block.is_some();
    for value in f.values.keys() {
        if is_version(&f, value) || listing.added.get(value).is_some() {
            f[value].name = Default::default();
        }
    }
    name_versions(&mut f);
    let taken: FxHashSet<String> = f.values.keys().map(|it| f.name_of(it).to_owned()).collect();
    let mut latest = FxHashMap::<String, u32>::default();
    for (value, name) in
        listing.added.placed().filter(|it| listing.function.versions[it.0].is_none())
    {
        let stem = f.name_of(name.original).split('.').next().unwrap_or_default().to_owned();
        let number = latest.entry(stem.clone()).or_default();
        *number = (*number + 1..)
            .find(|it| !taken.contains(&format!("{stem}.{it}")))
            .expect("a number is free");
        f[value].name = f.add_text(&format!("{stem}.{number}"));
    }
    f
}

/// As the graph has it. The notation has no types for LLVM IR or Bril, so this is for reading only.
fn shown(listing: &Listing) -> String {
    let f = &listing.function;
    let mut out = format!("function {}\n", f.name);
    for block in f.blocks.keys() {
        _ = writeln!(out, "{}:", listing.label(block));
        let rows = listing.lines(block).iter().filter_map(|line| row(listing, line));
        rows.chain(way_on(listing, block)).for_each(|row| _ = writeln!(out, "  {row}"));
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
