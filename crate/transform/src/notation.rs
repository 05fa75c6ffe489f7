//! Writes a module from C or textbook notation in that notation, so that it reads back the same.

use std::fmt::Write;

use cranelift_entity::EntityRef;
use phiscope_analysis::Uses;
use phiscope_ir::{Block, EdgeKind, Function, Module, Op, Type, Value};

use crate::spell::{self, Folded, Piece};

/// Its functions must be in SSA form.
pub fn write(module: &Module) -> String {
    write_with(module, |f| Writer::new(f).function(|_, _| Vec::new()))
}

pub fn write_with(module: &Module, function: impl Fn(&Function) -> String) -> String {
    let declarations = module.declarations.iter().map(|line| format!("{line}\n")).collect();
    // Bare statements come last, where declarations are their own.
    let (bare, defined): (Vec<_>, Vec<_>) =
        module.functions.iter().partition(|f| f.signature.is_empty());
    let mut parts: Vec<String> = vec![declarations];
    parts.extend(defined.into_iter().chain(bare).map(function));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

pub struct Writer<'f> {
    f: &'f Function,
    folded: Folded,
}

impl Writer<'_> {
    pub fn new(f: &Function) -> Writer<'_> {
        Writer { f, folded: spell::folded(f, &Uses::new(f)) }
    }

    /// `added` gives further rows for the start of a block, or for after one of its instructions.
    pub fn function(&self, mut added: impl FnMut(Block, Option<Value>) -> Vec<String>) -> String {
        let (f, mut out) = (self.f, String::new());
        for declaration in &f.declarations {
            _ = writeln!(out, "  {declaration}");
        }
        for (block, data) in &f.blocks {
            _ = writeln!(out, "{}:", f.block_name(block));
            let mut rows = added(block, None);
            for &instruction in data.instructions.iter().filter(|&&it| !self.folded[it]) {
                rows.push(self.row(block, instruction));
                rows.extend(added(block, Some(instruction)));
            }
            rows.iter().filter(|row| !row.is_empty()).for_each(|row| _ = writeln!(out, "  {row}"));
        }
        if f.signature.is_empty() { out } else { format!("{} {{\n{out}}}\n", f.signature) }
    }

    pub fn row(&self, block: Block, instruction: Value) -> String {
        let f = self.f;
        let targets: Vec<&str> = f.successors(block).map(|to| f.block_name(to)).collect();
        let ends_in_next = f.successors(block).last() == Some(Block::new(block.index() + 1));
        let operand = || self.text(spell::operand(f, f.operands(instruction)[0], &self.folded));
        match f[instruction].op {
            Op::Phi(_) => {
                let incoming = |(edge, value)| {
                    format!("{}: {}", f.block_name(f.edges[edge].from), self.name(value))
                };
                let operands: Vec<_> = f.incoming(instruction).map(incoming).collect();
                format!("{} = φ({})", f.name_of(instruction), operands.join(", "))
            }
            Op::Jump if ends_in_next => String::new(),
            Op::Jump | Op::Choose => format!("goto {}", targets.join(", ")),
            Op::Branch if ends_in_next => format!("if {} goto {}", operand(), targets[0]),
            Op::Branch => format!("if {} goto {} else goto {}", operand(), targets[0], targets[1]),
            Op::Switch => {
                let cases =
                    f[block].succs.iter().zip(&targets).filter_map(|(&edge, target)| {
                        match f[edge].kind {
                            EdgeKind::Case(case) => {
                                Some(format!("{}: {target}, ", self.name(case)))
                            }
                            _ => None,
                        }
                    });
                format!(
                    "switch {} {{ {}default: {} }}",
                    operand(),
                    cases.collect::<String>(),
                    targets[0]
                )
            }
            Op::Return if f.operands(instruction).is_empty() => "return".into(),
            _ => self.text(spell::row(f, instruction, &self.folded, false)),
        }
    }

    fn text(&self, mut pieces: Vec<Piece>) -> String {
        // `y = phi(x)` would read back as a φ, and so might a Greek name.
        let is_phi = |name: &str| name.eq_ignore_ascii_case("phi") || !name.is_ascii();
        let calls_phi = |pair: &[Piece]| matches!(pair, [Piece::Operand(it), Piece::Text("(")] if is_phi(self.f.name_of(*it)));
        if let Some(place) = pieces.windows(2).position(calls_phi) {
            pieces.insert(place, Piece::Text("call "));
        }
        let text = |piece| match piece {
            Piece::Text(text) | Piece::Unsigned(text) => text.into(),
            Piece::Number(number) => number.to_string(),
            Piece::Result(value) | Piece::Operand(value) => self.name(value),
        };
        pieces.into_iter().map(text).collect()
    }

    pub fn name(&self, mut value: Value) -> String {
        let f = self.f;
        if let Some(variable) = f.variable_read(value) {
            value = f.operands(value)[0];
            // `⊥` has no type, so `⊥[i]` could not be read.
            if f[value].op == Op::Undef && f[value].ty.is_pointer() {
                return f[f[variable].name].into();
            }
        }
        match f[value].op {
            Op::Int(_) | Op::Float(_) | Op::Global if !f.spelling(value).is_empty() => {
                f.spelling(value).into()
            }
            Op::Int(number) if f[value].ty == Type::BOOL => number.abs().to_string(),
            Op::Int(number) => number.to_string(),
            Op::Float(number) => number.to_string(),
            Op::Undef if f.name_of(value).is_empty() => "⊥".into(),
            _ => f.name_of(value).into(),
        }
    }
}
