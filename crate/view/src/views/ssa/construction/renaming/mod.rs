//! Renaming: the walk of the dominator tree, one row at a time.

mod telling;
mod weave;

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use phiscope_figure::{Card, Glyph, NodeState, Room, Row, RowState, Run, Style};
use phiscope_ir::{Block, Edge, Value, Variable};
use phiscope_transform::ssa::Event;
use rustc_hash::FxHashMap;

pub use weave::with_pis;

use super::stacks::Stacks;
use super::{Flavors, is_placed, is_placed_phi, unrenamed};
use crate::lesson::{Chapter, History, Moment, edge_key};
use crate::listing::{Line, Listing, Token};
use crate::views::dominance::Dominance;
use crate::views::ssa::fresh_if;

const NEVER: usize = usize::MAX;

pub struct Renaming {
    dominance: Rc<Dominance>,
    flavors: Rc<Flavors>,
    steps: Vec<(Block, Step)>,
    stacks: Stacks,
    /// The step at which each block is entered, each row renamed, and the slots of each edge filled.
    entered: SecondaryMap<Block, usize>,
    renamed: SecondaryMap<Value, usize>,
    filled: SecondaryMap<Edge, usize>,
    redrawn: History<Block, ()>,
    followed: Option<Variable>,
}

enum Step {
    /// With the pis that were named on the way in, and are pushed now.
    Enter(Vec<Value>),
    Row(Value, RowEvents),
    Pi(Value),
    /// The phis at the end of the edge, each with the version that it gets.
    Fill(Edge, Vec<(Value, Value)>),
    /// The versions that are popped.
    Leave(Vec<Value>),
}

#[derive(Default)]
struct RowEvents {
    reads: Vec<Value>,
    pushed: Option<Value>,
}

impl Renaming {
    pub fn new(
        listing: &Listing,
        events: &[Event],
        dominance: Rc<Dominance>,
        flavors: Rc<Flavors>,
    ) -> Renaming {
        let mut this = Renaming {
            dominance,
            flavors,
            steps: Vec::new(),
            stacks: Stacks::default(),
            entered: SecondaryMap::with_default(NEVER),
            renamed: SecondaryMap::with_default(NEVER),
            filled: SecondaryMap::with_default(NEVER),
            redrawn: History::default(),
            followed: None,
        };
        let is_same_step = |a: &Event, b: &Event| match (a, b) {
            (Event::Entered(_) | Event::Read { .. }, Event::Read { .. } | Event::Pushed(_)) => true,
            (Event::Pushed(_), Event::Read { .. } | Event::Pushed(_)) => true,
            (Event::Filled { phi, edge: a, .. }, Event::Filled { edge: b, .. }) => {
                a == b && !listing.added.is_pi(*phi)
            }
            (Event::Popped(_), Event::Popped(_) | Event::Left(_)) => true,
            _ => false,
        };
        // The way back from the last block is one step.
        let is_leaving = |event: &Event| matches!(event, Event::Popped(_) | Event::Left(_));
        let (walk, way_back) =
            events.split_at(events.iter().rposition(|it| !is_leaving(it)).map_or(0, |it| it + 1));
        for group in walk.chunk_by(is_same_step).chain([way_back]) {
            let versions = group.iter().filter_map(|event| match *event {
                Event::Pushed(version) | Event::Popped(version) => Some(version),
                _ => None,
            });
            match *group {
                [Event::Pushed(_), ..] => {
                    versions.for_each(|initial| this.stacks.push(listing, initial, 0))
                }
                [Event::Entered(block), ref rest @ ..] => this.enter(listing, block, rest),
                [Event::Filled { phi: pi, edge, .. }] if listing.added.is_pi(pi) => {
                    let ends = listing.function[edge];
                    this.renamed[pi] = this.add(ends.from, Step::Pi(pi), ends.to);
                }
                [Event::Filled { edge, .. }, ..] => {
                    let ends = listing.function[edge];
                    let slots = group.iter().filter_map(|event| match *event {
                        Event::Filled { phi, version, .. } => Some((phi, version)),
                        _ => None,
                    });
                    this.filled[edge] =
                        this.add(ends.from, Step::Fill(edge, slots.collect()), ends.to);
                }
                [.., Event::Left(block)] => {
                    let step = this.steps.len();
                    let popped =
                        Vec::from_iter(versions.filter(|&it| this.stacks.pop(listing, it, step)));
                    this.steps.extend((!popped.is_empty()).then_some((block, Step::Leave(popped))));
                }
                _ => {}
            }
        }
        this
    }

    /// Its steps then tell of that variable alone.
    pub fn follow(&mut self, listing: &Listing, variable: Variable) {
        self.followed = Some(variable);
        let is_its =
            |&value: &Value| listing.variable_of(listing.added.original(value)) == Some(variable);
        let last = self.steps.len() - 1;
        for (_, step) in &mut self.steps[..last] {
            match step {
                Step::Pi(_) => {}
                Step::Row(_, events) => {
                    events.reads.retain(is_its);
                    events.pushed = events.pushed.filter(is_its);
                }
                Step::Fill(_, slots) => slots.retain(|(phi, _)| is_its(phi)),
                Step::Enter(versions) | Step::Leave(versions) => versions.retain(is_its),
            }
        }
    }

    /// Whether a step does something to the variable that is followed, or starts or ends the walk.
    pub fn has_news(&self, listing: &Listing, step: usize) -> bool {
        match &self.steps[step].1 {
            _ if step == 0 || step + 1 == self.steps.len() => true,
            &Step::Pi(pi) => listing.variable_of(listing.added.original(pi)) == self.followed,
            Step::Row(_, events) => !events.reads.is_empty() || events.pushed.is_some(),
            Step::Fill(_, slots) => !slots.is_empty(),
            Step::Enter(versions) | Step::Leave(versions) => !versions.is_empty(),
        }
    }

    /// Adds a step that changes the card of `changed`, and returns its number.
    fn add(&mut self, block: Block, step: Step, changed: Block) -> usize {
        self.steps.push((block, step));
        let number = self.steps.len() - 1;
        // What is new loses its yellow box at the next step.
        [number, number + 1].into_iter().for_each(|step| self.redrawn.record(changed, step, ()));
        number
    }

    /// The events of a block come by instruction, and a row may show several instructions.
    fn enter(&mut self, listing: &Listing, block: Block, events: &[Event]) {
        let mut rows = FxHashMap::<usize, RowEvents>::default();
        for &event in events {
            match event {
                Event::Read { get, .. } => listing
                    .rows_with(get)
                    .for_each(|row| rows.entry(row).or_default().reads.push(get)),
                Event::Pushed(version) => listing
                    .rows_with(version)
                    .for_each(|row| rows.entry(row).or_default().pushed = Some(version)),
                _ => {}
            }
        }
        let mut arrived = Vec::new();
        self.entered[block] = self.add(block, Step::Enter(Vec::new()), block);
        for (row, &Line { instruction, .. }) in listing.lines(block).iter().enumerate() {
            let is_named = listing.named_on(instruction).is_some();
            if let Some(events) = rows.remove(&row) {
                let pushed = events.pushed;
                match listing.added.is_pi(instruction) {
                    _ if is_named => arrived.push(instruction),
                    true => _ = self.add(block, Step::Pi(instruction), block),
                    false => _ = self.add(block, Step::Row(instruction, events), block),
                }
                pushed
                    .into_iter()
                    .for_each(|it| self.stacks.push(listing, it, self.steps.len() - 1));
            }
            if !is_named {
                self.renamed[instruction] = self.steps.len() - 1;
            }
        }
        arrived.retain(|&pi| listing.variable_of(pi).is_some());
        self.steps[self.entered[block]].1 = Step::Enter(arrived);
    }

    /// A phi is widest when each of its operands is the wider of its slot and its name.
    pub fn make_room(&self, listing: &Listing, cards: &mut [Card]) {
        let room = |text| {
            Room::of(&Card { rows: vec![Row { text, ..Row::default() }], ..Card::default() })
        };
        let wider = |(a, b)| std::cmp::max_by_key(a, b, |run: &Run| room(vec![run.clone()]).width);
        for (block, card) in listing.function.blocks.keys().zip(cards) {
            for line in
                listing.lines(block).iter().take_while(|it| is_placed(listing, it.instruction))
            {
                let [first, last] =
                    [0, self.steps.len()].map(|step| self.row(listing, line, step).text);
                card.room = card.room.max(room(first.into_iter().zip(last).map(wider).collect()));
            }
        }
    }

    fn row(&self, listing: &Listing, line: &Line, step: usize) -> Row {
        let (renamed, is_phi) =
            (self.renamed[line.instruction], is_placed_phi(listing, line.instruction));
        let unrenamed = |token: &Token| listing.run(&unrenamed(listing, line.instruction, token));
        let styled = |run: Run, when: usize| fresh_if(run, when == step);
        let run = |token: &Token| match *token {
            Token::Incoming(edge, _) if is_phi && self.filled[edge] > step => {
                Run::new(format!("? {}", listing.label(listing.function[edge].from)), Style::Slot)
            }
            Token::Incoming(edge, _) if is_phi => styled(listing.run(token), self.filled[edge]),
            Token::Definition(_) if is_phi && renamed > step => {
                Run { style: Style::Muted, ..unrenamed(token) }
            }
            _ if renamed > step => unrenamed(token),
            Token::Definition(value)
                if listing.function.versions[value].is_some() || is_placed(listing, value) =>
            {
                styled(listing.run(token), renamed)
            }
            _ => listing.run(token),
        };
        Row {
            text: line.tokens.iter().map(run).collect(),
            state: if renamed > step && !is_phi { RowState::Muted } else { RowState::Plain },
            color: self.flavors.color(listing, line.instruction),
            pick: listing.pick(line),
            disc: None,
        }
    }
}

impl Chapter for Renaming {
    fn title(&self) -> &'static str {
        "Rename"
    }

    fn steps(&self) -> usize {
        self.steps.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        let (block, step) = &self.steps[step];
        let name = listing.function.block_name(*block);
        match *step {
            Step::Enter(_) => format!("enter/{name}"),
            Step::Pi(added) | Step::Row(added, _) if listing.added.get(added).is_some() => {
                format!("rename/π/{}", listing.key(added))
            }
            Step::Row(phi, _) if is_placed(listing, phi) => {
                format!("rename/{name}/φ{}", listing.value(phi).text)
            }
            Step::Pi(instruction) | Step::Row(instruction, _) => {
                format!("rename/{}", listing.cite(instruction))
            }
            Step::Fill(edge, _) => format!("fill/{}", edge_key(listing, edge)),
            Step::Leave(_) => format!("leave/{name}"),
        }
    }

    fn ticks(&self, listing: &Listing) -> Vec<(usize, String)> {
        let entries =
            self.steps.iter().enumerate().filter(|(_, it)| matches!(it.1, Step::Enter(_)));
        entries.skip(1).map(|(step, it)| (step, listing.label(it.0))).collect()
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        vec![
            (Glyph::Slot, "φ operand still to come from B4"),
            (Glyph::Node(NodeState::Open), "In the tree: still in progress"),
            (Glyph::Node(NodeState::Waiting), "In the tree: not reached yet"),
        ]
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        self.tell(listing, step)
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        1 + self.redrawn.count(block, step)
    }

    fn redraw(&self, listing: &Listing, block: Block, step: usize, card: &mut Card) {
        card.rows = listing.rows(block, &|line| self.row(listing, line, step));
    }
}
