//! Writes a module in SSA form back as Bril text, with `set` and `get` for its phis.

use std::collections::BTreeMap;
use std::fmt::Write;

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Flags, Function, Module, Op, Value, Variable};

pub fn write(module: &Module) -> String {
    module.functions.iter().map(function).collect::<Vec<_>>().join("\n")
}

struct Writer<'f> {
    f: &'f Function,
    types: SecondaryMap<Variable, &'f str>,
    /// The names that stand for no value, with their types.
    undefined: BTreeMap<String, &'f str>,
    prefix: String,
}

/// The parser spells each definition as `int = add`, or with the type alone.
fn spelled_type(f: &Function, definition: Value) -> &str {
    f.spelling(definition).split(' ').next().unwrap_or_default()
}

fn function(f: &Function) -> String {
    let mut prefix = String::from("undefined");
    while f.values.keys().any(|value| f.name_of(value).starts_with(&prefix)) {
        prefix.insert(0, '_');
    }
    let mut writer = Writer { f, types: SecondaryMap::new(), undefined: BTreeMap::new(), prefix };
    for (definition, version) in f.versions.iter().filter(|&(it, _)| !f.spelling(it).is_empty()) {
        version.inspect(|&(variable, _)| writer.types[variable] = spelled_type(f, definition));
    }
    let blocks: Vec<String> = f.blocks.keys().map(|block| writer.block(block)).collect();
    let mut out = format!("{} {{\n", f.signature);
    for (block, text) in f.blocks.keys().zip(blocks) {
        _ = writeln!(out, ".{}:", f.block_name(block));
        for (name, ty) in std::mem::take(&mut writer.undefined) {
            _ = writeln!(out, "  {name}: {ty} = undef;");
        }
        out += &text;
    }
    out + "}\n"
}

impl<'f> Writer<'f> {
    fn type_of(&self, definition: Value) -> &'f str {
        match self.f[definition].op {
            Op::Phi(Some(variable)) => self.types[variable],
            _ => spelled_type(self.f, definition),
        }
    }

    fn name(&mut self, value: Value, ty: &'f str) -> String {
        if self.f[value].op != Op::Undef {
            return self.f.name_of(value).into();
        }
        let name = format!("{}.{}", self.prefix, ty.replace('<', ".").replace('>', ""));
        self.undefined.insert(name.clone(), ty);
        name
    }

    /// The callee and the arguments of the operation that gives `user` its operands.
    fn arguments(&mut self, user: Value, line: &mut String) {
        let f = self.f;
        let mut operands = f.operands(user).to_vec();
        if f[user].op == Op::Store {
            operands.reverse();
        }
        for operand in operands {
            if let Some(variable) = f.variable_read(operand) {
                _ = write!(line, " {}", self.name(f.operands(operand)[0], self.types[variable]));
            } else if f[operand].op == Op::Global {
                line.extend(
                    f.spelling(operand).is_empty().then(|| format!(" @{}", f.name_of(operand))),
                );
            } else if !f.name_of(operand).is_empty() {
                _ = write!(line, " {}", f.name_of(operand));
            } else {
                self.arguments(operand, line);
            }
        }
    }

    fn block(&mut self, block: Block) -> String {
        let (f, mut out) = (self.f, String::new());
        for &instruction in &f[block].instructions {
            let (name, data) = (f.name_of(instruction), &f[instruction]);
            let mut line = match data.op {
                Op::Phi(_) => format!("{name}: {} = get", self.type_of(instruction)),
                _ if !name.is_empty() => format!("{name}: {}", f.spelling(instruction)),
                Op::Call if data.flags.contains(Flags::STATEMENT) => {
                    Some(f.spelling(f.operands(instruction)[0]))
                        .filter(|op| !op.is_empty())
                        .unwrap_or("call")
                        .into()
                }
                Op::Store => "store".into(),
                Op::Jump => "jmp".into(),
                Op::Branch => "br".into(),
                Op::Return => "ret".into(),
                _ => continue,
            };
            if !matches!(data.op, Op::Phi(_)) {
                self.arguments(instruction, &mut line);
            }
            if f.terminator(block) == Some(instruction) {
                self.sets(block, &mut out);
                line.extend(f.successors(block).map(|to| format!(" .{}", f.block_name(to))));
            }
            _ = writeln!(out, "  {line};");
        }
        out
    }

    fn sets(&mut self, block: Block, out: &mut String) {
        let f = self.f;
        for &edge in &f[block].succs {
            for phi in f.phis(f[edge].to) {
                if let Some((_, operand)) = f.incoming(phi).find(|&(it, _)| it == edge) {
                    _ = writeln!(
                        out,
                        "  set {} {};",
                        f.name_of(phi),
                        self.name(operand, self.type_of(phi))
                    );
                }
            }
        }
    }
}
