//! Closes the gaps that removed instructions leave among numbered values and blocks. Recent
//! versions of LLVM accept gaps, but older ones do not.

use phiscope_ir::{Block, Function, Span, Value};
use rustc_hash::FxHashMap;

use super::edits::Edits;

/// The new number for each old one.
#[derive(Default)]
pub struct Numbers(FxHashMap<u32, u32>);

/// `%"5"` is a name, where `%5` is a number.
pub fn quotes_value(source: &str, f: &Function, value: Value) -> bool {
    source[f[value].span.range()].starts_with("%\"")
}

pub fn quotes_block(source: &str, f: &Function, block: Block) -> bool {
    source[f[block].span.range()].starts_with('"')
}

impl Numbers {
    pub fn new(source: &str, f: &Function) -> Numbers {
        let mut numbers = Numbers::default();
        // A body without its header uses numbers that it does not define, so it keeps them all.
        if !source[f.span.range()].starts_with("define") {
            return numbers;
        }
        let value = |&value: &Value| (f.name_of(value), quotes_value(source, f, value));
        let body = f.blocks.iter().flat_map(|(block, data)| {
            let instructions = data.instructions.iter().filter(|&&value| super::stays(f, value));
            let label = (f.block_name(block), quotes_block(source, f, block));
            std::iter::once(label).chain(instructions.map(value))
        });
        let names = f.params.iter().map(value).chain(body);
        let old = names.filter_map(|(name, quoted)| name.parse::<u32>().ok().filter(|_| !quoted));
        numbers.0.extend(old.zip(0..));
        numbers
    }

    fn renumbered(&self, name: &str) -> Option<u32> {
        self.0.get(&name.parse().ok()?).copied()
    }

    /// A local name with its sigil.
    pub fn spell(&self, name: &str, quoted: bool) -> String {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-$._".contains(&byte);
        match self.renumbered(name) {
            _ if quoted || !name.bytes().all(is_plain) => format!("%\"{name}\""),
            Some(number) => format!("%{number}"),
            None => format!("%{name}"),
        }
    }

    /// Renumbers the `%5` that starts at `at`, if there is one.
    pub fn edit(&self, at: u32, edits: &mut Edits) {
        if edits.source[at as usize..].starts_with('%') {
            self.edit_digits(at as usize + 1, edits);
        }
    }

    fn edit_digits(&self, at: usize, edits: &mut Edits) {
        let mut word =
            edits.source[at..].split(|c: char| !c.is_alphanumeric() && !"-$._".contains(c));
        let digits = word.next().unwrap_or_default();
        if let Some(number) = self.renumbered(digits) {
            edits.replace(Span::from(at..at + digits.len()), number.to_string());
        }
    }

    /// Renumbers all but the operands: results, parameters, labels and the mentions of labels.
    pub fn edit_definitions(&self, f: &Function, edits: &mut Edits) {
        let instructions = f.instructions().filter(|&value| super::stays(f, value));
        let values = f.params.iter().copied().chain(instructions).map(|value| f[value].span);
        for span in values.chain(f.block_mentions.iter().map(|&(_, span)| span)) {
            if !span.is_empty() {
                self.edit(span.start, edits);
            }
        }
        for block in f.blocks.values() {
            self.edit_label(block.span, edits);
        }
    }

    /// Renumbers a line such as `7:    ; preds = %5, %2`.
    fn edit_label(&self, block: Span, edits: &mut Edits) {
        let line = edits.source[block.range()].split(['\n', '\r']).next().unwrap_or_default();
        let start = block.start as usize;
        if line.starts_with(|c: char| c.is_ascii_digit()) {
            self.edit_digits(start, edits);
        }
        if let Some((label, preds)) = line.split_once("; preds = ")
            && label.trim_end().ends_with(':')
        {
            for (at, _) in preds.match_indices('%') {
                self.edit_digits(start + line.len() - preds.len() + at + 1, edits);
            }
        }
    }
}
