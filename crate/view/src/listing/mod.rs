//! A function as the reader sees it: a name for each thing in it, and a line for each row.

mod chains;
mod citations;
mod names;
mod pis;
mod rows;
mod written;

use std::cell::OnceCell;
use std::ops::Deref;
use std::sync::Arc;

use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_analysis::{Pis, Uses};
use phiscope_figure::{Place, Row, Run, Text};
use phiscope_ir::{Block, Edge, Function, Op, Span, Value, Variable, Width};
use phiscope_transform::spell::Folded;
use rustc_hash::FxHashMap;

pub use chains::Name;
use names::Names;
pub use names::{PICKS, Picked, shorten};
pub use pis::relation;

use crate::page::{self, Font, Prose};
use crate::{Source, Subject};

#[derive(Clone, Copy, Debug, Default)]
pub struct Spelling {
    /// Instructions as the source spells them, and not in short form.
    pub as_written: bool,
    /// The first assignment of `i` makes `i₁`. What it holds on entry is `i₀` either way.
    pub counts_from_one: bool,
    /// No row is cut, however long.
    pub is_whole: bool,
}

pub struct Listing {
    subject: Subject,
    pub uses: Uses,
    /// Whether some value has the width at which expressions otherwise stand for integers.
    pub has_widest_integers: bool,
    /// The names of extended SSA, if it shows them.
    pub added: Pis,
    /// For each loop, the values that its counts name, by their spelling.
    pub counted_by: Vec<OnceCell<FxHashMap<String, Vec<Value>>>>,
    names: Names,
    /// The source, unless it has no rows.
    text: Arc<String>,
    citations: Vec<OnceCell<citations::Citations>>,
    folded: Folded,
    lines: SecondaryMap<Block, Vec<Line>>,
    places: SecondaryMap<Value, Option<Place>>,
}

#[derive(Clone)]
pub struct Line {
    pub instruction: Value,
    pub tokens: Vec<Token>,
}

#[derive(Clone)]
pub enum Token {
    Fixed(Run),
    Definition(Value),
    /// A `Get`, or the `Copy` that it became.
    Read(Value),
    Use(Value),
    /// An operand of a phi.
    Incoming(Edge, Value),
}

impl Token {
    fn text(text: impl Into<String>) -> Token {
        Token::Fixed(Run::plain(text))
    }
}

impl Deref for Listing {
    type Target = Subject;

    fn deref(&self) -> &Subject {
        &self.subject
    }
}

impl Listing {
    /// Has names but no rows, and calls blocks what the source does.
    pub fn for_report(subject: Subject) -> Listing {
        let mut listing = Listing::with_names(subject, Spelling::default());
        listing.names.keeps_labels = true;
        listing
    }

    pub(crate) fn with_names(subject: Subject, spelling: Spelling) -> Listing {
        let f = &subject.function;
        let uses = Uses::new(f);
        let folded = rows::folded(f, &uses, spelling);
        let names = Names::new(f, &uses, &folded, spelling.counts_from_one);
        let (added, text, lines, places) = Default::default();
        let has_widest_integers = f.values.values().any(|it| it.ty.width() == Some(Width::MAX));
        let counted_by = vec![OnceCell::new(); subject.loops.ids().len()];
        let citations = vec![OnceCell::new(); f.blocks.len()];
        Listing {
            subject,
            uses,
            has_widest_integers,
            added,
            counted_by,
            names,
            text,
            citations,
            folded,
            lines,
            places,
        }
    }

    pub fn new(source: &Source, subject: Subject, spelling: Spelling) -> Listing {
        let mut listing = Listing::with_names(subject, spelling);
        listing.add_lines(source, |listing, block| listing.spell(source, block, spelling));
        listing
    }

    fn add_lines(&mut self, source: &Source, spell: impl Fn(&Listing, Block) -> Vec<Line>) {
        self.text = source.text.clone();
        for block in self.function.blocks.keys() {
            let lines = spell(self, block);
            for (row, line) in lines.iter().enumerate() {
                self.places[line.instruction] = Some(Place { card: block.index(), row });
            }
            self.lines[block] = lines;
            self.place_folded(block);
        }
    }

    /// What has no row of its own belongs to the row of its first user in the block.
    fn place_folded(&mut self, block: Block) {
        for &value in self.subject.function[block].instructions.iter().rev() {
            if !self.folded[value] {
                continue;
            }
            let places = self.uses.of(value).iter().filter_map(|using| self.places[using.user]);
            let first = places.filter(|place| place.card == block.index()).min_by_key(|at| at.row);
            self.places[value] = first;
        }
    }

    pub fn lines(&self, block: Block) -> &[Line] {
        &self.lines[block]
    }

    /// The row that shows `instruction`, if only as a part. A card's index is its block's.
    pub fn place(&self, instruction: Value) -> Option<Place> {
        self.places[instruction]
    }

    /// The rows of its block that show `instruction`. A folded read can be in several.
    pub fn rows_with(&self, instruction: Value) -> impl Iterator<Item = usize> {
        let uses = if self.folded[instruction] { self.uses.of(instruction) } else { &[] };
        let showing = [instruction].into_iter().chain(uses.iter().skip(1).map(|using| using.user));
        showing.filter_map(|value| Some(self.place(value)?.row))
    }

    pub fn line(&self, instruction: Value) -> Option<&Line> {
        self.place(instruction).map(|place| &self.lines[Block::new(place.card)][place.row])
    }

    /// The variable that `value` reads, or is a version of.
    pub fn variable_of(&self, value: Value) -> Option<Variable> {
        let version = self.function.versions[value].map(|(variable, _)| variable);
        match self.function[value].op {
            Op::Set(variable) => Some(variable),
            _ => version.or(self.function.variable_read(value)),
        }
    }

    pub fn is_read(&self, value: Value) -> bool {
        self.function.variable_read(value).is_some()
    }

    /// Whether `instruction` has a result that rows can name.
    pub fn defines(&self, instruction: Value) -> bool {
        let data = &self.function[instruction];
        data.ty != phiscope_ir::Type::Void && data.op != Op::Store
    }

    /// The source of the row that shows `instruction`.
    pub fn span(&self, instruction: Value) -> Span {
        let shown = self.line(instruction).map_or(instruction, |line| line.instruction);
        // An assignment that a transformation added stands for what it assigns.
        let own = [shown].into_iter().chain(self.function.operands(shown).iter().copied());
        let spans = own.filter(|&value| value == shown || self.folded[value]);
        spans
            .map(|value| self.function[value].span)
            .find(|span| !span.is_empty())
            .unwrap_or_default()
    }

    pub fn run(&self, token: &Token) -> Run {
        match *token {
            Token::Fixed(ref run) => run.clone(),
            Token::Definition(value) => {
                Run { is_definition: true, ..self.name_run(self.name(value)) }
            }
            Token::Use(value) | Token::Incoming(_, value) => self.name_run(self.name(value)),
            Token::Read(read) => self.name_run(self.name_read(read)),
        }
    }

    pub fn text(&self, line: &Line) -> Text {
        line.tokens.iter().map(|token| self.run(token)).collect()
    }

    pub fn row(&self, line: &Line) -> Row {
        Row { text: self.text(line), pick: self.pick(line), ..Row::default() }
    }

    /// The rows of `block`, each as `row` draws it.
    pub fn rows(&self, block: Block, row: &dyn Fn(&Line) -> Row) -> Vec<Row> {
        self.lines(block).iter().map(row).collect()
    }

    /// What a click on the row picks: the name that it defines.
    pub fn pick(&self, line: &Line) -> Option<String> {
        let name = self.defines(line.instruction).then(|| self.name(line.instruction));
        self.name_prose(name?).pick
    }

    /// The row that shows `instruction`, for a panel or a sentence.
    pub fn code(&self, instruction: Value) -> Prose {
        match self.line(instruction) {
            Some(line) => self.prose(&line.tokens),
            None => vec![self.value(instruction)],
        }
    }

    pub fn prose(&self, tokens: &[Token]) -> Prose {
        let run = |run: Run| page::Run {
            subscript: Some(run.subscript).filter(|subscript| !subscript.is_empty()),
            ..page::Run::new(Font::Code, run.text)
        };
        tokens.iter().map(|token| run(self.run(token))).collect()
    }
}

/// In source order.
pub fn phis(f: &Function) -> impl Iterator<Item = Value> {
    f.blocks.keys().flat_map(|block| f.phis(block))
}
