//! A function under construction, whose blocks may yet be dropped, joined or renamed.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use phiscope_ir::{Block, EdgeKind, Flags, Function, Language, Op, Span, Type, Value};
use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
pub struct Draft {
    /// A label, or a role such as `for.head`. Without one the block goes by its position.
    pub name: String,
    /// Where the source has its label, if it has one.
    pub label: Option<Span>,
    /// It heads a loop that may be assumed to end.
    pub must_progress: bool,
    pub is_started: bool,
    instructions: Vec<Value>,
    /// What goes just before its terminator: the pis on its edges, which a later block spells out.
    pub parting: Vec<Value>,
    pub exits: Vec<(Block, EdgeKind)>,
}

/// Until [`finish`](Drafts::finish), a `Block` is the id of a draft.
#[derive(Default)]
pub struct Drafts {
    pub f: Function,
    pub blocks: PrimaryMap<Block, Draft>,
    /// The drafts that have been started.
    pub order: Vec<Block>,
    /// Where instructions go. There is none after a terminator.
    pub current: Option<Block>,
    /// What comes first in the entry block.
    pub prologue: Vec<Value>,
}

/// Code that was made ahead of its place. Nothing leads to its first draft.
pub struct Aside {
    order: Vec<Block>,
    current: Option<Block>,
}

impl Drafts {
    pub fn new(f: Function) -> Drafts {
        let mut drafts = Drafts { f, ..Drafts::default() };
        let entry = drafts.add(if drafts.f.language == Language::C { "entry" } else { "" });
        drafts.start(entry);
        drafts
    }

    pub fn add(&mut self, name: impl Into<String>) -> Block {
        self.blocks.push(Draft { name: name.into(), ..Draft::default() })
    }

    /// An open block falls into the new one.
    pub fn start(&mut self, block: Block) {
        self.jump(block, Span::default());
        self.blocks[block].is_started = true;
        self.order.push(block);
        self.current = Some(block);
    }

    /// The current block. Code that follows a terminator gets a new one, which nothing leads to.
    pub fn open(&mut self) -> Block {
        self.current.unwrap_or_else(|| {
            let block = self.add(if self.f.language == Language::C { "dead" } else { "" });
            self.start(block);
            block
        })
    }

    /// Puts the drafts so far aside, and starts afresh.
    pub fn begin_aside(&mut self) -> Aside {
        let outer = Aside { order: std::mem::take(&mut self.order), current: self.current.take() };
        self.open();
        outer
    }

    /// Goes back to `outer`, and gives what has been made since.
    pub fn end_aside(&mut self, mut outer: Aside) -> Aside {
        std::mem::swap(&mut self.order, &mut outer.order);
        std::mem::swap(&mut self.current, &mut outer.current);
        outer
    }

    /// Goes on as if `aside` had been made here.
    pub fn resume(&mut self, aside: Aside) {
        let (block, first) = (self.open(), std::mem::take(&mut self.blocks[aside.order[0]]));
        self.blocks[block].instructions.extend(first.instructions);
        self.blocks[block].exits = first.exits;
        self.order.extend(&aside.order[1..]);
        self.current = aside.current.map(|last| if last == aside.order[0] { block } else { last });
    }

    /// A value that stands in no block until a row that needs it is [`emit`](Self::emit)ted.
    pub fn pending(&mut self, op: Op, ty: Type, span: Span, operands: &[(Value, Span)]) -> Value {
        let value = self.f.add_value(op, ty, span);
        self.f.set_operands(value, operands.iter().copied());
        value
    }

    /// Appends `row`, after whatever it needs that is still pending. The front end bounds the depth.
    pub fn emit(&mut self, row: Value) {
        let block = self.open();
        // A phi reads its operands on the edges.
        let count = if let Op::Phi(_) = self.f[row].op { 0 } else { self.f.operands(row).len() };
        for index in 0..count {
            let operand = self.f.operands(row)[index];
            if self.is_pending(operand) {
                self.emit(operand);
            }
        }
        self.f[row].block = block.into();
        self.blocks[block].instructions.push(row);
    }

    pub fn is_pending(&self, value: Value) -> bool {
        use Op::*;
        let data = &self.f[value];
        data.block.is_none()
            && !matches!(data.op, Param | Input | Int(_) | Float(_) | Undef | Global | Constant)
    }

    pub fn length(&self, block: Block) -> usize {
        self.blocks[block].instructions.len()
    }

    pub fn take_from(&mut self, block: Block, start: usize) -> Vec<Value> {
        self.blocks[block].instructions.split_off(start)
    }

    pub fn hoist(&mut self, instruction: Value) {
        self.f[instruction].block = Block::ENTRY.into();
        self.prologue.push(instruction);
    }

    pub fn end(&mut self, terminator: Value, exits: Vec<(Block, EdgeKind)>) -> Block {
        let block = self.open();
        self.emit(terminator);
        self.blocks[block].exits = exits;
        self.current = None;
        block
    }

    /// Ends an open block with a terminator that has no row of its own.
    pub fn end_implicitly(&mut self, op: Op, span: Span, exits: &[Block]) {
        if self.current.is_some() {
            let terminator = self.f.add_value(op, Type::Void, span);
            self.f[terminator].flags = Flags::IMPLICIT;
            self.end(terminator, exits.iter().map(|&to| (to, EdgeKind::Plain)).collect());
        }
    }

    pub fn jump(&mut self, to: Block, span: Span) {
        self.end_implicitly(Op::Jump, span, &[to]);
    }

    /// Whether `block` has only an implicit terminator, and no label that must be shown.
    fn is_empty(&self, block: Block) -> bool {
        let draft = &self.blocks[block];
        matches!(draft.instructions[..], [only] if self.f[only].flags.contains(Flags::IMPLICIT))
            && (draft.label.is_none() || self.f.language == Language::C)
    }

    /// Where `block` goes with an implicit jump.
    fn falls_into(&self, block: Block) -> Option<Block> {
        let draft = &self.blocks[block];
        let last = &self.f[*draft.instructions.last()?];
        (last.op == Op::Jump && last.flags.contains(Flags::IMPLICIT)).then(|| draft.exits[0].0)
    }

    fn positions(&self) -> SecondaryMap<Block, usize> {
        self.order.iter().copied().zip(0..).collect()
    }

    /// The targets of the edges that do not run forward in the source.
    fn loop_heads(&self) -> SecondaryMap<Block, bool> {
        let (positions, mut heads) = (self.positions(), SecondaryMap::new());
        for &from in &self.order {
            for &(to, _) in &self.blocks[from].exits {
                heads[to] |= positions[to] <= positions[from];
            }
        }
        heads
    }

    /// Sends edges past empty blocks, except where two loops would come to share a header.
    fn bypass_empty_blocks(&mut self) {
        let mut heads = self.loop_heads();
        let mut bypasses = SecondaryMap::<Block, Option<Block>>::new();
        for block in self.order[1..].iter().copied().rev() {
            let Some(next) = self.falls_into(block).filter(|_| self.is_empty(block)) else {
                continue;
            };
            let next = destination(&mut bypasses, next);
            if next == block || heads[block] && heads[next] {
                continue;
            }
            bypasses[block] = Some(next);
            let Draft { name, label, must_progress, .. } = std::mem::take(&mut self.blocks[block]);
            let heir = &mut self.blocks[next];
            if heads[block] {
                (heads[next], heir.must_progress) = (true, must_progress);
            }
            if label.is_some() && heir.label.is_none() {
                (heir.name, heir.label) = (name, label);
            }
        }
        self.order.retain(|&block| bypasses[block].is_none());
        for (to, _) in self.blocks.values_mut().flat_map(|draft| &mut draft.exits) {
            *to = destination(&mut bypasses, *to);
        }
    }

    /// Joins each block to the one before it, if that is the only way in and no label parts them.
    fn join_straight_lines(&mut self) {
        let mut arrivals = SecondaryMap::<Block, u32>::new();
        for &(to, _) in self.order.iter().flat_map(|&block| &self.blocks[block].exits) {
            arrivals[to] += 1;
        }
        let mut order = vec![self.order[0]];
        for block in self.order.split_off(1) {
            let last = order[order.len() - 1];
            let is_at_start = order.len() == 1 && self.is_empty(last);
            let has_label = self.blocks[block].label.is_some();
            let follows = arrivals[block] == 1 && self.falls_into(last) == Some(block);
            if follows && (is_at_start || !has_label) {
                let (draft, last) =
                    (std::mem::take(&mut self.blocks[block]), &mut self.blocks[last]);
                last.instructions.pop();
                last.instructions.extend(draft.instructions);
                last.exits = draft.exits;
                if has_label {
                    (last.name, last.label) = (draft.name, draft.label);
                }
            } else if arrivals[block] > 0 || !self.is_empty(block) {
                order.push(block);
            }
        }
        self.order = order;
    }

    /// A terminator gets no flag if it might also close a loop that is allowed to run for ever.
    fn flag_latches(&mut self) {
        let (positions, heads) = (self.positions(), self.loop_heads());
        for &block in &self.order {
            let targets = || self.blocks[block].exits.iter().map(|&(to, _)| to);
            if targets().any(|to| positions[to] <= positions[block])
                && targets().all(|to| !heads[to] || self.blocks[to].must_progress)
                && let Some(&terminator) = self.blocks[block].instructions.last()
            {
                self.f[terminator].flags |= Flags::MUST_PROGRESS;
            }
        }
    }

    /// Labels keep their names, and the other blocks give way.
    fn name_blocks(&mut self) {
        let labelled = self.order.iter().map(|&block| &self.blocks[block]);
        let labels = labelled.filter(|draft| draft.label.is_some());
        let mut taken: FxHashMap<_, u32> = labels.map(|draft| (draft.name.clone(), 1)).collect();
        let has_own_entry = self.f.language != Language::Tac || self.is_empty(self.order[0]);
        for (position, &block) in self.order.iter().enumerate() {
            let (is_last, is_empty) = (position + 1 == self.order.len(), self.is_empty(block));
            let draft = &mut self.blocks[block];
            if draft.label.is_some() {
                continue;
            }
            let stem = match &draft.name[..] {
                "" if position == 0 && has_own_entry => "entry".into(),
                "" if is_last && is_empty => "exit".into(),
                "" => format!("B{}", position + usize::from(!has_own_entry)),
                name if is_last && name.ends_with(".end") && draft.exits.is_empty() => {
                    "exit".into()
                }
                name => name.to_owned(),
            };
            draft.name.clone_from(&stem);
            while taken.contains_key(&draft.name) {
                let count = taken.entry(stem.clone()).and_modify(|count| *count += 1).or_default();
                draft.name = format!("{stem}_{count}");
            }
            taken.insert(draft.name.clone(), 1);
        }
    }

    /// Every draft that an edge leads to must have been started, and every started one ended.
    pub fn finish(mut self) -> Function {
        for Draft { instructions, parting, .. } in self.blocks.values_mut() {
            let end = instructions.len().saturating_sub(1);
            instructions.splice(end..end, std::mem::take(parting));
        }
        self.bypass_empty_blocks();
        self.join_straight_lines();
        self.flag_latches();
        self.name_blocks();
        let Drafts { mut f, mut blocks, order, prologue, .. } = self;
        f.values.values_mut().for_each(|value| value.block = None.into());
        blocks[order[0]].instructions.splice(0..0, prologue);
        let mut ids = SecondaryMap::with_default(Block::ENTRY);
        order.iter().for_each(|&draft| ids[draft] = f.add_block(&blocks[draft].name));
        for draft in order {
            let (block, Draft { label, instructions, exits, .. }) = (ids[draft], &blocks[draft]);
            instructions.iter().for_each(|&instruction| f.append(block, instruction));
            exits.iter().for_each(|&(to, kind)| _ = f.add_edge(block, ids[to], kind));
            let rows = instructions.iter().filter(|&&it| !matches!(f[it].op, Op::Slot { .. }));
            let spans = rows.map(|&row| f[row].span).chain(*label).filter(|span| !span.is_empty());
            let cover =
                |a: Span, b: Span| Span { start: a.start.min(b.start), end: a.end.max(b.end) };
            f[block].span = spans.reduce(cover).unwrap_or_default();
        }
        f
    }
}

/// The end of the chain of bypasses from `block`, which this shortens.
fn destination(bypasses: &mut SecondaryMap<Block, Option<Block>>, mut block: Block) -> Block {
    while let Some(next) = bypasses[block] {
        bypasses[block] = bypasses[next].or(Some(next));
        block = next;
    }
    block
}
