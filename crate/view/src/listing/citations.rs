//! What has no name goes by its source text in a link. Ids and rows could shift in a later release.

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Op, Value};
use rustc_hash::FxHashMap;

use super::Listing;

const MAX_CITED: usize = 40;

pub type Citations = FxHashMap<Value, String>;

impl Listing {
    /// `for.body/s+=i`: its block and its text. The second of that text there ends in ` 2`, and an
    /// instruction within another of the very same place in ` 1.1`.
    pub fn cite(&self, instruction: Value) -> String {
        let f = &self.function;
        let Some(block) = f[instruction].block.expand() else { return String::new() };
        let citation = self.citations(block).get(&instruction).map_or("", String::as_str);
        format!("{}/{citation}", f.block_name(block))
    }

    pub(super) fn cited(&self, citation: &str) -> Option<Value> {
        self.function.blocks.keys().find_map(|block| {
            let text = citation.strip_prefix(self.function.block_name(block))?.strip_prefix('/')?;
            self.citations(block).iter().find(|it| it.1 == text).map(|it| *it.0)
        })
    }

    fn citations(&self, block: Block) -> &Citations {
        self.citations[block.index()].get_or_init(|| {
            let f = &self.function;
            // Which φs and πs there are depends on the reader's choices.
            let is_written =
                |&it: &Value| !matches!(f[it].op, Op::Phi(Some(_))) && self.added.get(it).is_none();
            let written = f[block].instructions.iter().copied().filter(is_written);
            let (mut texts, mut places) = (FxHashMap::default(), FxHashMap::default());
            let place = |value: Value| (f[value].span.start, f[value].span.end);
            for value in written.clone() {
                places.entry(place(value)).or_insert_with(|| {
                    let all = self.text.get(f[value].span.range()).unwrap_or_default().chars();
                    let text: String = all.filter(|c| !c.is_whitespace()).take(MAX_CITED).collect();
                    let count = texts.entry(text.clone()).and_modify(|it| *it += 1).or_insert(1);
                    (text, *count, 0)
                });
            }
            let citation = |value| {
                let (text, count, depth) = places.get_mut(&place(value))?;
                *depth += 1;
                let citation = match (*count, *depth - 1) {
                    (1, 0) => text.clone(),
                    (_, 0) => format!("{text} {count}"),
                    (_, depth) => format!("{text} {count}.{depth}"),
                };
                Some((value, citation))
            };
            written.rev().filter_map(citation).collect()
        })
    }
}
