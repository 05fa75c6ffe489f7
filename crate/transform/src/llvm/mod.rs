//! Writes LLVM IR back by editing its source, so that whatever the IR does not model survives.

mod edits;
mod module;
mod numbers;

use cranelift_entity::SecondaryMap;
use phiscope_analysis::{Dominators, Origins};
use phiscope_ir::{Block, Function, Op, Span, Value, Variable};

use edits::Edits;
use numbers::Numbers;

/// `source` with each of `functions` in the form that [`promote_slots`](crate::promote_slots) and
/// [`into_ssa`](crate::into_ssa) have given it. The source must have been read without faults.
pub fn write(source: &str, functions: &[Function]) -> String {
    let mut edits = Edits::new(source);
    let mut renumbered = module::Renumbered::default();
    for f in functions.iter().filter(|f| !f.variables.is_empty()) {
        let writer = Writer::new(source, f);
        writer.edit(&mut edits);
        renumbered.insert(&f.name, writer.numbers);
    }
    module::mend(edits.apply(), &renumbered)
}

struct Writer<'a> {
    source: &'a str,
    f: &'a Function,
    origins: Origins,
    numbers: Numbers,
    /// How the stores spell each constant and each variable's type.
    constants: SecondaryMap<Value, Span>,
    types: SecondaryMap<Variable, &'a str>,
}

/// Whether an instruction of the source is still one in the output.
fn stays(f: &Function, instruction: Value) -> bool {
    f[instruction].block.is_some() && !matches!(f[instruction].op, Op::Copy | Op::Set(_))
}

fn is_instruction(op: Op) -> bool {
    use Op::*;
    !matches!(op, Param | Input | Int(_) | Float(_) | Undef | Global | Constant)
}

impl<'a> Writer<'a> {
    fn new(source: &'a str, f: &'a Function) -> Writer<'a> {
        let (mut constants, mut types) = (SecondaryMap::new(), SecondaryMap::new());
        for store in f.instructions() {
            if let Op::Set(variable) = f[store].op {
                let mention = f.mentions(store)[0];
                constants[f.operands(store)[0]] = mention;
                let ty = source[f[store].span.start as usize..mention.start as usize]
                    .trim_start_matches("store")
                    .trim_start();
                types[variable] = ty.trim_start_matches("atomic").trim_matches([' ', '\t']);
            }
        }
        let (origins, numbers) = (Origins::new(f, &Dominators::new(f)), Numbers::new(source, f));
        Writer { source, f, origins, numbers, constants, types }
    }

    fn edit(&self, edits: &mut Edits) {
        let f = self.f;
        let mut starts = Vec::new();
        for (value, data) in &f.values {
            if data.span.is_empty() || !is_instruction(data.op) {
                continue;
            }
            starts.push(data.span.start);
            if !stays(f, value) {
                edits.remove(data.span);
                continue;
            }
            for (&operand, &mention) in f.operands(value).iter().zip(f.mentions(value)) {
                if self.origins.of(operand) != operand {
                    // `i64%x` needs no space, but `i64 undef` does.
                    let before = &self.source[..mention.start as usize];
                    let gap = if before.ends_with(char::is_alphanumeric) { " " } else { "" };
                    edits.replace(mention, format!("{gap}{}", self.value(operand)));
                } else if self.source[mention.range()].starts_with('%') {
                    self.numbers.edit(mention.start, edits);
                }
            }
        }
        self.numbers.edit_definitions(f, edits);

        starts.sort_unstable();
        for (block, data) in &f.blocks {
            for phi in f.phis(block) {
                let Op::Phi(Some(variable)) = f[phi].op else { break };
                let first = starts[starts.partition_point(|&start| start < data.span.start)];
                edits.insert_before(first, self.phi(phi, variable));
            }
        }
    }

    fn phi(&self, phi: Value, variable: Variable) -> String {
        let entries = self.f.incoming(phi).map(|(edge, value)| {
            format!("[ {}, {} ]", self.value(value), self.block(self.f[edge].from))
        });
        let entries = entries.collect::<Vec<_>>().join(", ");
        format!("{} = phi {} {entries}", self.value(phi), self.types[variable])
    }

    /// How the output spells what `value` is a copy of.
    fn value(&self, value: Value) -> String {
        let (f, origin) = (self.f, self.origins.of(value));
        match f[origin].op {
            Op::Param | Op::Input => {}
            // A phi that nothing reads may still hold the address of a slot that has gone.
            op if is_instruction(op) && !stays(f, origin) => return "undef".into(),
            op if is_instruction(op) => {}
            _ if self.constants[origin].is_empty() => return "undef".into(),
            _ => return self.source[self.constants[origin].range()].into(),
        }
        self.numbers.spell(f.name_of(origin), numbers::quotes_value(self.source, f, origin))
    }

    fn block(&self, block: Block) -> String {
        let quoted = numbers::quotes_block(self.source, self.f, block);
        self.numbers.spell(self.f.block_name(block), quoted)
    }
}
