//! The steps of a run: each row, each edge with the operands that its phis take, and the end.

use phiscope_figure::{Card, Mark, Note, NoteKind, Run, Style};
use phiscope_ir::{Block, Edge, EdgeKind, Flags, Op, Type, Value};
use phiscope_run::{Datum, Reason, Stop};

use super::recording::{MAX_STEPS, Step, Trace};
use crate::lesson::{Chapter, Moment, edge_key};
use crate::listing::{Listing, Token, phis};
use crate::page::{self, Content, Font, Prose, Section};
use crate::panels::{section, table};
use crate::prose::{Fresh, muted, plain, say, to_figure, with_code};

/// The steps of the trace, and one more for the outcome.
pub struct Walk {
    pub inputs: Vec<Value>,
    pub trace: Trace,
    pub outcome: Result<Datum, Stop>,
    pub output: Vec<u8>,
}

impl Walk {
    /// What `instruction` gives, stores or returns. Its own sign counts, as C's conversion between
    /// `int` and `unsigned` leaves the operand as it is.
    fn show(&self, listing: &Listing, instruction: Value, datum: Datum) -> Prose {
        let f = &listing.function;
        let is_unsigned = f[instruction].flags.contains(Flags::UNSIGNED);
        let data = match f[instruction].op {
            Op::Store | Op::Return => &f[f.operands(instruction)[0]],
            _ => &f[instruction],
        };
        let text = match datum {
            Datum::Undefined => return plain("undefined"),
            Datum::Poison => return plain("poison"),
            Datum::Struct(_) => return plain("a struct"),
            Datum::Checked(bits, overflowed) => format!("({bits}, {overflowed})"),
            Datum::Float(number) if data.ty == Type::Float => format!("{:?}", number as f32),
            Datum::Float(number) => format!("{number:?}"),
            Datum::Int(address) if data.ty.is_pointer() => self.address(listing, address),
            Datum::Int(code)
                if data.ty == Type::CHARACTER
                    && let Some(character) = char::from_u32(code as u32) =>
            {
                format!("{character:?}")
            }
            Datum::Int(bits) => {
                phiscope_run::show(datum, data.ty, is_unsigned).unwrap_or_else(|_| bits.to_string())
            }
        };
        vec![page::Run::new(Font::Code, text)]
    }

    /// By the input that it points into, where it can.
    fn address(&self, listing: &Listing, address: u128) -> String {
        const NEAR: u128 = 1 << 24;
        let from_input = |&input: &Value| {
            let start = self.trace.data.at(input, 0)?.int().ok()?;
            let offset = address.checked_sub(start).filter(|&it| it < NEAR && start > 0)?;
            let is_pointer = listing.function[input].ty.is_pointer();
            is_pointer.then(|| format!("byte {offset} of {}", listing.value(input).text))
        };
        let number = || if address == 0 { "null".into() } else { format!("{address:#x}") };
        self.inputs.iter().find_map(from_input).unwrap_or_else(number)
    }

    fn datum(&self, listing: &Listing, value: Value, step: usize) -> Option<Prose> {
        self.trace.data.at(value, step).map(|&datum| self.show(listing, value, datum))
    }

    /// "With i₁ = 2 and n₀ = 3, ", or nothing if the row of `instruction` reads no name.
    fn given(&self, listing: &Listing, instruction: Value, step: usize) -> Vec<Prose> {
        let mut read = Vec::new();
        for token in listing.line(instruction).iter().flat_map(|line| &line.tokens) {
            let value = match *token {
                Token::Read(read) => listing.function.operands(read)[0],
                Token::Use(value) => value,
                _ => continue,
            };
            if !read.contains(&value) && !listing.function[value].ty.is_pointer() {
                read.push(value);
            }
        }
        let equation = |value| {
            let datum = self.datum(listing, value, step - 1)?;
            Some(say!(
                listing,
                "{value}\u{a0}=\u{a0}{datum}",
                value = listing.own_name(value),
                datum
            ))
        };
        read.into_iter().filter_map(equation).collect()
    }

    fn note(&self, listing: &Listing, value: Value, step: usize) -> Option<Note> {
        let (datum, at) = (self.datum(listing, value, step)?, listing.place(value)?);
        let lines = vec![to_figure(say!(listing, "= {datum}", datum))];
        let is_phi = matches!(listing.function[value].op, Op::Phi(_));
        Some(Note {
            at,
            kind: if is_phi { NoteKind::Bracket(1) } else { NoteKind::Callout },
            lines,
        })
    }

    fn row(&self, listing: &Listing, instruction: Value, step: usize) -> Moment {
        let f = &listing.function;
        let is_named = listing
            .line(instruction)
            .is_some_and(|line| line.tokens.iter().any(|it| matches!(it, Token::Definition(_))));

        let datum =
            self.trace.data.at(instruction, step).map(|&it| self.show(listing, instruction, it));
        let has_printed = self.trace.steps[step].1 > self.trace.steps[step - 1].1;
        let given = self.given(listing, instruction, step);
        let action = match f[instruction].op {
            _ if is_named => "{value} becomes {datum}.",
            Op::Store => "{block} stores {datum} in memory.",
            _ if has_printed => "{block} prints; see the output.",
            _ => "{block} runs {code}.",
        };
        let block = f[instruction].block.unwrap();
        let template =
            if given.is_empty() { action.into() } else { format!("With {{given}}, {action}") };
        let (value, code) = (listing.own_name(instruction), listing.code(instruction));
        Moment {
            sentence: say!(listing, &template, given, value, datum = Fresh(datum), block, code),
            blocks: vec![(block, Mark::Current)],
            row: Some(instruction),
            notes: self.note(listing, instruction, step).filter(|_| is_named).into_iter().collect(),
            ..Moment::default()
        }
    }

    fn edge(&self, listing: &Listing, edge: Edge, step: usize) -> Moment {
        let f = &listing.function;
        let (from, to) = (f[edge].from, f[edge].to);
        let end = f.terminator(from).filter(|&end| matches!(f[end].op, Op::Branch | Op::Switch));
        let given = end.map(|end| self.given(listing, end, step)).unwrap_or_default();
        let reason = match f[edge].kind {
            EdgeKind::True => "the test is true, so ",
            EdgeKind::False => "the test is false, so ",
            EdgeKind::Case(_) => "a case matches, so ",
            EdgeKind::Default => "no case matches, so ",
            EdgeKind::Plain if f[from].succs.len() > 1 => {
                "there is no condition and we take the edges in turn, so "
            }
            _ => "",
        };
        let opening = match (given.is_empty(), reason) {
            (_, "") => "The run goes from {from} to {to}.".into(),
            (true, _) => format!("In {{from}} {reason}the run goes to {{to}}."),
            (false, _) => format!("With {{given}}, {reason}the run goes to {{to}}."),
        };
        let mut sentence = say!(listing, &opening, given, from, to);
        let take = |phi| {
            let operand = f.incoming(phi).find(|incoming| incoming.0 == edge)?.1;
            let operand = Fresh(listing.own_name(operand));
            Some(say!(listing, "{phi} takes {operand}", phi = listing.own_name(phi), operand))
        };
        let taken: Vec<Prose> = f.phis(to).filter_map(take).collect();
        if !taken.is_empty() {
            sentence.extend(say!(listing, " By that edge {taken}.", taken));
        }
        Moment {
            sentence,
            blocks: vec![(to, Mark::Current)],
            edges: vec![(edge, Mark::Current)],
            row: end.filter(|_| taken.is_empty()),
            notes: f.phis(to).filter_map(|phi| self.note(listing, phi, step)).collect(),
            ..Moment::default()
        }
    }

    fn end(&self, listing: &Listing) -> Moment {
        let (f, block) = (&listing.function, self.trace.last_block.unwrap_or(Block::ENTRY));
        let row = match &self.outcome {
            Ok(_) => f.terminator(block),
            Err(stop) => stop.instruction.filter(|&it| {
                stop.function == f.name
                    && f.values
                        .get(it)
                        .is_some_and(|it| it.block == block.into() && it.span == stop.span)
            }),
        };
        let mut sentence = self.verdict(listing, block);
        if self.trace.is_cut {
            sentence.extend(plain(format!(" Only its first {MAX_STEPS} steps are shown.")));
        }
        Moment { sentence, blocks: vec![(block, Mark::Current)], row, ..Moment::default() }
    }

    fn verdict(&self, listing: &Listing, block: Block) -> Prose {
        let f = &listing.function;
        match &self.outcome {
            Ok(datum) => match f.terminator(block).filter(|&end| !f.operands(end).is_empty()) {
                Some(end) => say!(
                    listing,
                    "The run ends, and returns {datum}.",
                    datum = self.show(listing, end, *datum)
                ),
                None => plain("The run ends."),
            },
            Err(Stop { reason, function, .. }) => {
                let place =
                    if *function == f.name { String::new() } else { format!(" in `{function}`") };
                let mut sentence = with_code(&format!("The run stops{place}: {reason}."));
                if let Some(call) =
                    self.trace.fruitless_call.filter(|_| *reason == Reason::UsedUndefined)
                {
                    let template = " The call of {callee} gave no value, as the source does not say what it returns.";
                    sentence.extend(say!(listing, template, callee = f.operands(call)[0]));
                }
                sentence
            }
        }
    }

    fn values(&self, listing: &Listing, current: Option<Value>, step: usize) -> Option<Section> {
        let f = &listing.function;
        let unversioned = self.inputs.iter().copied().chain(phis(f)).filter(|&it| {
            listing.variable_of(it).is_none() && listing.value(it).subscript.is_none()
        });
        let newest = f
            .variables
            .keys()
            .filter_map(|variable| self.trace.versions.at(variable, step).copied());
        let values: Vec<Value> = newest
            .chain(unversioned.filter(|&it| self.trace.data.at(it, step).is_some()))
            .collect();
        let cells =
            |value| [listing.own_name(value), self.datum(listing, value, step).unwrap_or_default()];
        let aside =
            if f.variables.is_empty() { "inputs and φs" } else { "the newest of each variable" };
        (!values.is_empty())
            .then(|| section("Values", aside, [table(["Name", "Value"], &values, current, cells)]))
    }

    fn output(&self, step: usize) -> Option<Section> {
        const MAX_LINES: usize = 12;
        const MAX_BYTES: usize = 1000;
        let end = self.trace.steps.get(step).map_or(self.output.len(), |step| step.1);
        let text = String::from_utf8_lossy(&self.output[end.saturating_sub(MAX_BYTES)..end]);
        let lines: Vec<&str> = text.lines().collect();
        let is_cut = end > MAX_BYTES || lines.len() > MAX_LINES;
        let line = |&line: &&str| Content::Paragraph(vec![page::Run::new(Font::Code, line)]);
        let mut contents: Vec<Content> =
            lines[lines.len().saturating_sub(MAX_LINES)..].iter().map(line).collect();
        contents
            .extend(lines.is_empty().then(|| Content::Paragraph(muted(plain("Nothing so far.")))));
        (!self.output.is_empty())
            .then(|| section("Output", if is_cut { "its last lines" } else { "" }, contents))
    }
}

impl Chapter for Walk {
    fn title(&self) -> &'static str {
        "Run"
    }

    fn steps(&self) -> usize {
        self.trace.steps.len() + 1
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        let Some(&(done, _)) = self.trace.steps.get(step) else { return "result".into() };
        let time = self.trace.steps[..=step].iter().filter(|it| it.0 == done).count();
        match done {
            Step::Start => "start".into(),
            Step::Row(value) => format!("run/{time}/{}", listing.cite(value)),
            Step::Edge(edge, _) => format!("take/{time}/{}", edge_key(listing, edge)),
        }
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let mut moment = match self.trace.steps.get(step) {
            Some((Step::Start, _)) => Moment {
                sentence: say!(
                    listing,
                    "The run starts in {entry}. Each φ will take the operand of the edge by which its block is entered.",
                    entry = Block::ENTRY
                ),
                blocks: vec![(Block::ENTRY, Mark::Current)],
                ..Moment::default()
            },
            Some(&(Step::Row(instruction), _)) => self.row(listing, instruction, step),
            Some(&(Step::Edge(edge, _), _)) => self.edge(listing, edge, step),
            None => self.end(listing),
        };
        let holds = matches!(self.outcome, Ok(_) | Err(Stop { reason: Reason::Exit(_), .. }));
        let text = self.verdict(listing, self.trace.last_block.unwrap_or(Block::ENTRY));
        moment.sections.push(section("Outcome", "", [Content::Verdict { holds, text }]));
        moment.sections.extend(self.output(step));
        moment.sections.extend(self.values(listing, moment.row, step));
        moment
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        match self.trace.steps.get(step) {
            Some(&(Step::Edge(edge, to), _)) if to == block => 1 + edge.as_u32() as usize,
            _ => 0,
        }
    }

    fn redraw(&self, listing: &Listing, block: Block, step: usize, card: &mut Card) {
        let Step::Edge(taken, _) = self.trace.steps[step].0 else { return };
        let phis = listing.function.phis(block).count();
        for (row, line) in card.rows.iter_mut().zip(listing.lines(block)).take(phis) {
            for (run, token) in row.text.iter_mut().zip(&line.tokens) {
                if let Token::Incoming(edge, _) = *token {
                    let style = if edge == taken { Style::Fresh } else { Style::Muted };
                    *run = Run { style, ..run.clone() };
                }
            }
        }
    }
}
