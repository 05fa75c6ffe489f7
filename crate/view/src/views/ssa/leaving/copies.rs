//! The parallel copy of each edge, put in order one move at a time.

use cranelift_entity::SecondaryMap;
use phiscope_figure::{Card, Glyph, Mark, Row, RowState, Run};
use phiscope_ir::{Block, Edge, Op, Value};
use phiscope_transform::leave::{Event, Move, copy_block};

use crate::lesson::{Chapter, History, Moment, edge_key};
use crate::listing::{Listing, phis};
use crate::page::{Prose, Section};
use crate::panels::{Algorithm, section, table};
use crate::prose::{Count, Fresh, muted, plain, say, to_text};

const ALGORITHM: Algorithm = Algorithm {
    credit: "parallel copies",
    lines: &[
        "for each edge, with its copies d = s:",
        "  while some copy waits:",
        "    if no other reads its d: emit it",
        "    else: tmp = d, for any of them",
        "      those that read d now read tmp",
        "remove the φs",
    ],
};

/// Each step is a move, and one more at the end removes the phis.
pub struct Copies {
    events: Vec<Event>,
    /// The steps whose moves each block holds.
    moves: History<Block, usize>,
    /// The last step that serves the phis of each block.
    served: SecondaryMap<Block, usize>,
}

fn target(action: Move) -> Value {
    let (Move::Copy { phi, .. } | Move::Restore { phi, .. } | Move::Save(phi)) = action;
    phi
}

impl Copies {
    pub fn new(listing: &Listing, events: &[Event]) -> Copies {
        let (f, mut moves, mut served) =
            (&listing.function, History::default(), SecondaryMap::new());
        for (step, event) in events.iter().enumerate() {
            moves.record(copy_block(f, event.edge), step, step);
            served[f[event.edge].to] = step;
        }
        Copies { events: events.to_vec(), moves, served }
    }

    /// The steps of the same edge as `step`.
    fn siblings(&self, step: usize) -> Vec<usize> {
        let is_sibling = |&other: &usize| self.events[other].edge == self.events[step].edge;
        let first = (0..=step).rev().take_while(is_sibling).last().unwrap_or(step);
        (first..self.events.len()).take_while(is_sibling).collect()
    }

    fn tell(&self, listing: &Listing, step: usize) -> (Prose, u32) {
        let Event { edge, action } = self.events[step];
        let (f, phi, siblings) = (&listing.function, target(action), self.siblings(step));
        let was_read = siblings.iter().any(
            |&other| matches!(self.events[other].action, Move::Copy { from, .. } if from == phi),
        );
        let (template, line, from) = match action {
            Move::Save(_) => (
                "The φs read all their operands at once, and each copy left would overwrite what another reads: the *swap problem*. So {phi} is saved in `tmp`.",
                4,
                None,
            ),
            Move::Restore { from, .. } => (
                "{from} has been overwritten by now, so {new} takes its old value from `tmp`. That closes the cycle.",
                5,
                Some(from),
            ),
            Move::Copy { from, .. } if siblings.len() == 1 => (
                "Along {edge} the φ gives {phi} the value {from}, so that copy goes at the {end} of {block}.",
                3,
                Some(from),
            ),
            Move::Copy { from, .. }
                if self.events[step.saturating_sub(1)].action == Move::Save(phi) =>
            {
                (
                    "The old {phi} is safe in `tmp`, so {new} can now be overwritten with {from}.",
                    3,
                    Some(from),
                )
            }
            Move::Copy { from, .. } if was_read => (
                "The copy that reads the old {phi} has been made, so {new} can now be overwritten with {from}.",
                3,
                Some(from),
            ),
            Move::Copy { from, .. } => (
                "The copies of {edge} must seem to happen at once. None that still waits reads {phi}, so {new} can take {from} now.",
                3,
                Some(from),
            ),
        };
        let (block, name) = (copy_block(f, edge), |value| listing.own_name(value));
        let end = if block == f[edge].from { "end" } else { "start" };
        (
            say!(
                listing,
                template,
                edge,
                phi = name(phi),
                new = Fresh(name(phi)),
                from = from.map(name),
                block,
                end
            ),
            line,
        )
    }

    fn parallel_copy(&self, listing: &Listing, edge: Edge, step: usize) -> Section {
        let name = |value| listing.own_name(value);
        let copies: Vec<usize> = (self.siblings(step).into_iter())
            .filter(|&it| !matches!(self.events[it].action, Move::Save(_)))
            .collect();
        let cells = |other: usize| {
            let (Move::Copy { phi, from } | Move::Restore { phi, from }) =
                self.events[other].action
            else {
                unreachable!("a save is no part of the parallel copy");
            };
            [
                name(phi),
                name(from),
                if other <= step { plain("done") } else { muted(plain("waits")) },
            ]
        };
        let aside = to_text(&say!(listing, "{edge}", edge));
        section("Parallel copy", &aside, [table(["To", "From", ""], &copies, Some(step), cells)])
    }

    fn row(&self, listing: &Listing, own: usize, step: usize) -> Row {
        let name = |value| listing.name_run(listing.name(value));
        let (to, from) = match self.events[own].action {
            Move::Copy { phi, from } => (name(phi), name(from)),
            Move::Save(phi) => (Run::plain("tmp"), name(phi)),
            Move::Restore { phi, .. } => (name(phi), Run::plain("tmp")),
        };
        let state = if own == step { RowState::Current } else { RowState::Plain };
        Row { text: vec![to, Run::plain(" = "), from], state, ..Row::default() }
    }
}

impl Chapter for Copies {
    fn title(&self) -> &'static str {
        "Copies"
    }

    fn steps(&self) -> usize {
        self.events.len() + 1
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        let Some(&Event { edge, action }) = self.events.get(step) else { return "result".into() };
        let word = if matches!(action, Move::Save(_)) { "save" } else { "copy" };
        let phi = to_text(&listing.own_name(target(action)));
        format!("{word}/{}/{phi}", edge_key(listing, edge))
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        vec![(Glyph::Marker(0), "The φ that this move serves")]
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let f = &listing.function;
        let Some(&Event { edge, action }) = self.events.get(step) else {
            let template = "With {moves} in place of {phis}, the function has left SSA form: the name of each φ is now a variable, assigned on each way in.";
            let moves = Count(self.events.len(), "move");
            return Moment {
                sentence: say!(listing, template, moves, phis = Count(phis(f).count(), "φ")),
                sections: vec![ALGORITHM.at(6, Prose::new())],
                ..Moment::default()
            };
        };
        let (sentence, line) = self.tell(listing, step);
        Moment {
            sentence,
            sections: vec![
                self.parallel_copy(listing, edge, step),
                ALGORITHM.at(line, Prose::new()),
            ],
            blocks: vec![(copy_block(f, edge), Mark::Current)],
            edges: vec![(edge, Mark::Current)],
            tints: vec![(target(action), 0)],
            ..Moment::default()
        }
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        let is_current = self.moves.at(block, step) == Some(&step);
        let phis = usize::from(step > self.served[block]) + usize::from(step == self.events.len());
        1 + 6 * self.moves.count(block, step) + 2 * phis + usize::from(is_current)
    }

    fn redraw(&self, listing: &Listing, block: Block, step: usize, card: &mut Card) {
        let (f, lines) = (&listing.function, listing.lines(block));
        let phis =
            lines.iter().take_while(|line| matches!(f[line.instruction].op, Op::Phi(_))).count();
        let body_end = lines.len()
            - usize::from(
                lines.last().map(|it| it.instruction) == f.terminator(block) && lines.len() > phis,
            );
        let (at_end, at_start): (Vec<usize>, Vec<usize>) = self
            .moves
            .so_far(block, step)
            .partition(|&&own| f[self.events[own].edge].from == block);
        let rows = |steps: Vec<usize>| steps.into_iter().map(|own| self.row(listing, own, step));
        card.rows.splice(body_end..body_end, rows(at_end));
        card.rows.splice(phis..phis, rows(at_start));
        for row in &mut card.rows[..phis] {
            if step == self.events.len() {
                *row = Row::default();
            } else if step > self.served[block] {
                row.state = RowState::Muted;
            }
        }
    }
}
