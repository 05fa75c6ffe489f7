//! Turns the statements that were read into a graph, and checks what could not be checked sooner.

use phiscope_ir::{Block, BlockData, EdgeKind, Function, Op, Reading, Span, Value};

use super::body::{DraftBlock, EarlyUse, Extent, Reader};
use super::lexer::{Kind, Lexer, Token, line_end};
use super::names::{Local, Name};
use super::syntax::{Result, fault};
use super::types::TypeId;

/// The name of the stub that stands for all that runs before a fragment.
const OUTSIDE: &str = "outside";

/// The graph, with blocks as indices of [`Reader::blocks`]. That list has the blocks that were
/// read, then the stubs that they jump to, then the stubs that only their phis name.
struct Graph {
    edges: Vec<(u32, u32, EdgeKind)>,
    /// Where the jumps name their targets.
    mentions: Vec<(u32, Span)>,
    /// The stubs that are jumped to.
    targets: std::ops::Range<u32>,
    entry: u32,
}

impl Graph {
    /// The entry moves to the front, and the others keep their order.
    fn id(&self, index: u32) -> Block {
        Block::from_u32(if index == self.entry { 0 } else { index + u32::from(index < self.entry) })
    }

    /// Where an edge from a phi's label starts. No edge leaves a stub that is jumped to, as it
    /// would close a loop through code that we have not seen: it comes from the entry instead.
    fn origin(&self, index: u32) -> u32 {
        if self.targets.contains(&index) { self.entry } else { index }
    }
}

impl<'a> Reader<'a, '_> {
    pub fn finish(mut self) -> Function {
        self.check_early_uses();
        if self.function[self.blocks[0].name].is_empty() && self.extent == Extent::Fragment {
            self.name_entry();
        }
        let mut graph = self.resolve_jumps();
        self.find_entry(&mut graph);
        self.add_blocks(&mut graph);
        self.align_phis(&graph);
        if self.function.reading != Reading::Whole {
            self.tidy_unread();
        }
        self.function
    }

    fn check_early_uses(&mut self) {
        for EarlyUse { user, value, ty, span } in std::mem::take(&mut self.pending.uses) {
            let is_first = self.value_types[value] == TypeId::UNKNOWN;
            if is_first {
                self.set_type(value, ty);
            }
            if self.function[value].op == Op::Input && self.extent != Extent::Fragment {
                if is_first && self.extent == Extent::Whole {
                    self.report_undefined(span, "a value");
                }
                self.discard(self.instructions[user]);
            } else if self.faults.note(self.check_type(value, ty, span)).is_none() {
                self.discard(self.instructions[user]);
            }
        }
    }

    fn report_undefined(&mut self, span: Span, what: &str) {
        let name = self.lexer.quote(span);
        self.faults
            .add(span, format!("expected {what} of this function, but it defines no {name}"));
    }

    fn block(&self, label: &Token) -> Option<u32> {
        match self.names.get(label.into())? {
            Local::Block(index) => Some(index),
            Local::Value(_) => None,
        }
    }

    /// A lone body's entry has no label. A phi that it leads to may name it, and otherwise it has
    /// the number before the first that the body defines.
    fn name_entry(&mut self) {
        let jumps = self.pending.jumps.iter().take_while(|jump| jump.from == 0);
        let mut successors = jumps.filter_map(|jump| self.block(&jump.label));
        let incoming = &self.pending.incoming;
        let by_phi = successors.find_map(|successor| {
            let first = self.blocks[successor as usize].instructions.start;
            let labels = incoming[incoming.partition_point(|(user, _)| *user < first)..].iter();
            let labels = labels.take_while(|(user, _)| *user == first);
            labels.map(|(_, label)| Name::from(label)).find(|&name| self.names.get(name).is_none())
        });
        let by_number = self.first_number.and_then(|first| first.checked_sub(1)).map(Name::Number);
        let mut names = by_phi.into_iter().chain(by_number).chain([Name::Text("entry")]);
        let name = names.find(|&name| self.names.get(name).is_none());
        let name = name.unwrap_or(Name::Text("(entry)"));
        self.blocks[0].name = self.spell(name, None);
        self.names.insert(name, Local::Block(0));
    }

    fn add_stub(&mut self, name: Name<'a>) -> u32 {
        let (index, text) = (self.blocks.len() as u32, self.spell(name, None));
        self.blocks.push(DraftBlock { name: text, span: Span::default(), instructions: 0..0 });
        if self.names.get(name).is_none() {
            self.names.insert(name, Local::Block(index));
        }
        index
    }

    fn resolve_jumps(&mut self) -> Graph {
        let (jumps, first_stub) =
            (std::mem::take(&mut self.pending.jumps), self.blocks.len() as u32);
        let (mut edges, mut mentions) =
            (Vec::with_capacity(jumps.len()), Vec::with_capacity(jumps.len()));
        for jump in jumps {
            let (name, span) = (Name::from(&jump.label), jump.label.span);
            let to = self.block(&jump.label).unwrap_or_else(|| {
                let is_value = self.names.get(name).is_some();
                if self.extent == Extent::Whole || is_value {
                    self.report_undefined(span, "a block");
                    self.miss(Reading::EdgesMissing);
                }
                self.add_stub(name)
            });
            if to == 0 && self.extent != Extent::Fragment {
                self.faults.add(span, "expected another block, as nothing may jump to the entry");
                self.miss(Reading::EdgesMissing);
            }
            edges.push((jump.from, to, jump.kind));
            mentions.push((to, span));
        }
        Graph { edges, mentions, targets: first_stub..self.blocks.len() as u32, entry: 0 }
    }

    /// Without a phi, only the comment after a label tells that missing code jumps to it.
    pub fn note_listed_predecessors(&mut self, label_end: usize) {
        let source = self.lexer.source;
        let comment = source[label_end..].trim_start_matches([' ', '\t']);
        let Some(list) = comment.strip_prefix("; preds = ") else { return };
        let start = source.len() - list.len();
        let mut lexer = Lexer::new(&source[..line_end(source, start)], start);
        while lexer.token.kind == Kind::Local {
            self.pending.listed.push((self.blocks.len() as u32 - 1, lexer.take()));
            lexer.eat(b',');
        }
    }

    /// Adds the edges by which missing code enters a fragment, and a stub entry if one is needed.
    fn find_entry(&mut self, graph: &mut Graph) {
        let mut entering = Vec::new();
        if self.extent == Extent::Fragment {
            let incoming = std::mem::take(&mut self.pending.incoming);
            for &(user, label) in &incoming {
                let read = &self.blocks[..graph.targets.start as usize];
                let to = read.partition_point(|block| block.instructions.end <= user);
                if read[to].instructions.start == user {
                    let from = self.block(&label).unwrap_or_else(|| self.add_stub((&label).into()));
                    entering.extend((from >= graph.targets.start).then_some((from, to as u32)));
                }
            }
            self.pending.incoming = incoming;
            for (to, label) in std::mem::take(&mut self.pending.listed) {
                let first = self.instructions[self.blocks[to as usize].instructions.start];
                if !matches!(self.function[first].op, Op::Phi(_)) {
                    let from = self.block(&label).unwrap_or_else(|| self.add_stub((&label).into()));
                    entering.extend((from >= graph.targets.start).then_some((from, to)));
                }
            }
        }
        if entering.is_empty() && graph.edges.iter().all(|&(_, to, _)| to != 0) {
            return;
        }

        let sources = graph.targets.end..self.blocks.len() as u32;
        let enters_first = entering.iter().any(|&(_, to)| to == 0);
        if enters_first && entering.iter().all(|&(from, _)| from == sources.start) {
            graph.entry = sources.start;
        } else {
            graph.entry = self.add_stub(Name::Text(OUTSIDE));
            let reached = sources.chain((!enters_first).then_some(0));
            graph.edges.extend(reached.map(|to| (graph.entry, to, EdgeKind::Plain)));
        }
        for (from, to) in entering {
            graph.edges.push((graph.origin(from), to, EdgeKind::Plain));
        }
    }

    /// Each block's `preds` come out in the order of the blocks that they leave.
    fn add_blocks(&mut self, graph: &mut Graph) {
        self.blocks[..=graph.entry as usize].rotate_right(1);
        self.function.blocks.reserve_exact(self.blocks.len());
        for DraftBlock { name, span, instructions } in std::mem::take(&mut self.blocks) {
            let (block, instructions) =
                (self.function.blocks.next_key(), &self.instructions[instructions]);
            for &instruction in instructions {
                self.function[instruction].block = block.into();
            }
            let instructions = instructions.to_vec();
            self.function.blocks.push(BlockData {
                name,
                span,
                instructions,
                ..BlockData::default()
            });
        }
        self.function.block_mentions =
            graph.mentions.iter().map(|&(to, span)| (graph.id(to), span)).collect();
        let mut edges = std::mem::take(&mut graph.edges);
        if graph.entry != 0 {
            edges.sort_by_key(|&(from, ..)| graph.id(from));
        }
        self.function.edges.reserve_exact(edges.len());
        for (from, to, kind) in edges {
            self.function.add_edge(graph.id(from), graph.id(to), kind);
        }
    }

    fn align_phis(&mut self, graph: &Graph) {
        let incoming = std::mem::take(&mut self.pending.incoming);
        let (mut rest, mut entries) = (&incoming[..], Vec::new());
        // With edges missing, a phi that does not match is a consequence and no new fault.
        let reports = self.function.reading != Reading::EdgesMissing;
        for user in 0..self.instructions.len() {
            let phi = self.instructions[user];
            let count = rest.iter().take_while(|(of, _)| *of == user).count();
            let (labels, later) = rest.split_at(count);
            rest = later;
            if matches!(self.function[phi].op, Op::Phi(_))
                && let Err(fault) = self.align_phi(phi, labels, graph, &mut entries)
            {
                self.discard(phi);
                if reports {
                    self.faults.add(fault.span, fault.message);
                }
            }
        }
    }

    /// Puts the operands of `phi` in the order of its block's `preds`. `entries` is scratch space.
    fn align_phi(
        &mut self,
        phi: Value,
        labels: &[(usize, Token)],
        graph: &Graph,
        entries: &mut Vec<(Block, u32, usize)>,
    ) -> Result<()> {
        let not_a_predecessor = |span| {
            let found = self.lexer.quote(span);
            fault(span, format!("expected a block that jumps to this one, found {found}"))
        };
        entries.clear();
        for (position, (_, label)) in labels.iter().enumerate() {
            let Some(index) = self.block(label) else { return not_a_predecessor(label.span) };
            entries.push((graph.id(graph.origin(index)), index, position));
            self.function.block_mentions.push((graph.id(index), label.span));
        }
        entries.sort_unstable();

        let function = &self.function;
        let (operands, mentions) = (function.operands(phi), function.mentions(phi));
        let block = function[phi].block.expect("every instruction that was read is in a block");
        let mut preds = function.predecessors(block).peekable();
        let mut previous: Option<(u32, usize)> = None;
        for &(from, index, position) in entries.iter() {
            let (span, twin) = (labels[position].1.span, previous.filter(|entry| entry.0 == index));
            let text = |position: usize| &self.lexer.source[mentions[position].range()];
            if preds.next_if_eq(&from).is_none() {
                if twin.is_some() {
                    return fault(span, "expected one value for each edge, found one more");
                } else if preds.clone().all(|pred| pred != from) {
                    return not_a_predecessor(span);
                }
            } else if let Some((_, twin)) = twin
                && operands[twin] != operands[position]
                && text(twin) != text(position)
            {
                return fault(
                    mentions[position],
                    "expected the same value on both edges from this block",
                );
            }
            previous = Some((index, position));
            if preds.peek().is_some_and(|&pred| pred < from) {
                break;
            }
        }
        if let Some(pred) = preds.next() {
            let name = function.block_name(pred);
            return fault(
                function[phi].span,
                format!("expected a value for the edge from `%{name}`"),
            );
        }
        drop(preds);
        if !entries.is_sorted_by_key(|entry| entry.2) {
            self.operands.clear();
            self.operands
                .extend(entries.iter().map(|entry| (operands[entry.2], mentions[entry.2])));
            self.function.set_operands(phi, self.operands.iter().copied());
        }
        Ok(())
    }

    /// Gives each faulty line the values that it mentions, and keeps the phis ahead of it.
    fn tidy_unread(&mut self) {
        for (unread, mentions) in std::mem::take(&mut self.unread) {
            let values =
                mentions.iter().filter_map(|token| match self.names.get(token.into())? {
                    Local::Value(value) => Some((value, token.span)),
                    Local::Block(_) => None,
                });
            self.function.set_operands(unread, values);
        }
        let Function { blocks, values, .. } = &mut self.function;
        for block in blocks.values_mut() {
            block.instructions.sort_by_key(|&value| !matches!(values[value].op, Op::Phi(_)));
        }
    }
}
