//! Loop-closed SSA: each value that escapes from a loop, the phis that it gets, and its new uses.

use cranelift_entity::SecondaryMap;
use phiscope_analysis::{Loop, Loops};
use phiscope_figure::{Card, Glyph, Mark, Row};
use phiscope_ir::{Block, Value};
use phiscope_transform::Flavor;
use phiscope_transform::close_loops::{Event, close_loops};

use super::fresh_if;
use crate::lesson::{Chapter, History, Moment};
use crate::listing::{Line, Listing, Token};
use crate::page::Prose;
use crate::panels::{Algorithm, section, table};
use crate::prose::{Count, Fresh, muted, plain, say, to_text};
use crate::scene::Scene;
use crate::topic::Topic;

const ALGORITHM: Algorithm = Algorithm {
    credit: "as in GCC and LLVM",
    lines: &[
        "for each v defined in a loop L:",
        "  if v is used outside L:",
        "    put a φ in each exit where v is live,",
        "      and where those φs meet",
        "    make the outside uses read the φs",
    ],
};

pub fn scene(topic: &Topic) -> Scene {
    let (mut function, mut escapes) = (topic.renamed(Flavor::Pruned), Vec::<Escape>::new());
    let loops = Loops::new(&function, &topic.dominators);
    let is_closed = close_loops(&mut function, &topic.dominators, &loops, |event| {
        match (event, escapes.last_mut()) {
            (Event::Escapes { value, from }, _) => {
                escapes.push(Escape { value, from, phis: Vec::new(), exits: 0, users: Vec::new() })
            }
            (Event::Placed { phi, is_exit }, Some(escape)) => {
                escape.phis.push(phi);
                escape.exits += usize::from(is_exit);
            }
            (Event::Rewrote { user, .. }, Some(escape)) => escape.users.push(user),
            (_, None) => {}
        }
    });
    if !is_closed {
        let mut scene = Scene::new(topic, topic.in_ssa(Flavor::Pruned), "Loop-closed SSA");
        scene.decline(
            "Too many values leave their loops and stay live in too many blocks. The graph shows \
             SSA form, with its loops not closed.",
        );
        return scene;
    }
    let mut scene = Scene::new(topic, topic.listing(function), "Loop-closed SSA");
    let closing = Closing::new(&scene.listing, escapes);
    scene.add(closing);
    scene.ignore_picks();
    scene.explain(Glyph::Marker(1), "Defined in the loop");
    scene.explain(Glyph::Marker(0), "Used outside it");
    scene.explain(Glyph::MarkedEdge(Mark::Marked), "Exit of the loop");
    scene
}

struct Escape {
    value: Value,
    from: Loop,
    /// The first `exits` stand in exit blocks.
    phis: Vec<Value>,
    exits: usize,
    users: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Found,
    Placed,
    Rewritten,
}

const STAGES: [Stage; 3] = [Stage::Found, Stage::Placed, Stage::Rewritten];

/// Between a first and a last step, each escape has one for each stage.
struct Closing {
    escapes: Vec<Escape>,
    /// The escape that each new phi serves.
    served: SecondaryMap<Value, Option<usize>>,
    redrawn: History<Block, ()>,
}

fn step_of(escape: usize, stage: Stage) -> usize {
    1 + STAGES.len() * escape + stage as usize
}

impl Closing {
    fn new(listing: &Listing, escapes: Vec<Escape>) -> Closing {
        let (mut served, mut redrawn) = (SecondaryMap::new(), History::default());
        for (index, escape) in escapes.iter().enumerate() {
            escape.phis.iter().for_each(|&phi| served[phi] = Some(index));
            for step in (0..3).map(|later| step_of(index, Stage::Placed) + later) {
                for &value in escape.phis.iter().chain(&escape.users) {
                    redrawn.record(listing.function[value].block.unwrap(), step, ());
                }
            }
        }
        Closing { escapes, served, redrawn }
    }

    fn stage(&self, step: usize) -> Option<(usize, Stage)> {
        let (index, stage) = (step.checked_sub(1)? / STAGES.len(), (step - 1) % STAGES.len());
        (index < self.escapes.len()).then_some((index, STAGES[stage]))
    }

    fn row(&self, listing: &Listing, line: &Line, step: usize) -> Row {
        let placed = self.served[line.instruction].map(|index| step_of(index, Stage::Placed));
        if placed > Some(step) {
            return Row::default();
        }

        let run = |token: &Token| {
            let mut value = match *token {
                Token::Fixed(_) => return listing.run(token),
                Token::Definition(_) => return fresh_if(listing.run(token), placed == Some(step)),
                Token::Read(read) => listing.function.operands(read)[0],
                Token::Use(value) | Token::Incoming(_, value) => value,
            };
            let rewritten =
                |value| self.served[value].map(|index| step_of(index, Stage::Rewritten));
            while let Some(index) = self.served[value].filter(|_| rewritten(value) > Some(step)) {
                value = self.escapes[index].value;
            }
            fresh_if(listing.name_run(listing.name(value)), rewritten(value) == Some(step))
        };
        Row { text: line.tokens.iter().map(run).collect(), ..Row::default() }
    }

    fn about(&self, listing: &Listing, escape: &Escape, stage: Stage) -> (Moment, u32) {
        let blocks = |values: &[Value]| {
            let mut blocks: Vec<Block> =
                values.iter().map(|&it| listing.function[it].block.unwrap()).collect();
            blocks.dedup();
            blocks
        };
        let (template, line) = match stage {
            Stage::Found => (
                "{value} is defined in {from} and used outside it, in {users}, where it means the value from the last trip.",
                2,
            ),
            Stage::Placed if escape.exits < escape.phis.len() => (
                "{value} gets a φ where it leaves {from}, in {exits}, and another where those meet, in {joins}.",
                4,
            ),
            Stage::Placed => (
                "{value} gets a φ where it leaves {from}, in {exits}. That φ chooses nothing: it gives the final value a name of its own.",
                3,
            ),
            Stage::Rewritten => (
                "Outside {from}, {phis} now stands for {value}, so whatever changes the loop has only the φs at its exits to mend.",
                5,
            ),
        };
        let (exits, joins) = escape.phis.split_at(escape.exits);
        let phis: Vec<_> = escape.phis.iter().map(|&phi| Fresh(listing.own_name(phi))).collect();
        let template =
            if phis.len() > 1 { &template.replace("now stands", "now stand") } else { template };
        let sentence = say!(
            listing,
            template,
            value = listing.own_name(escape.value),
            from = escape.from,
            users = blocks(&escape.users),
            exits = blocks(exits),
            joins = blocks(joins),
            phis
        );
        let row = match stage {
            Stage::Found => None,
            Stage::Placed => escape.phis.first(),
            Stage::Rewritten => escape.users.first(),
        };
        let moment = Moment {
            sentence,
            row: row.copied(),
            blocks: blocks(&[escape.value])
                .into_iter()
                .map(|block| (block, Mark::Marked))
                .collect(),
            edges: listing.loops[escape.from]
                .exits
                .iter()
                .map(|&edge| (edge, Mark::Marked))
                .collect(),
            tints: escape.users.iter().map(|&user| (user, 0)).chain([(escape.value, 1)]).collect(),
            ..Moment::default()
        };
        (moment, line)
    }
}

impl Chapter for Closing {
    fn title(&self) -> &'static str {
        "Close loops"
    }

    fn steps(&self) -> usize {
        1 + STAGES.len() * self.escapes.len() + usize::from(!self.escapes.is_empty())
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        match self.stage(step) {
            Some((index, stage)) => {
                let word = ["escape", "close", "rewrite"][stage as usize];
                format!("{word}/{}", to_text(&listing.own_name(self.escapes[index].value)))
            }
            None => if step == 0 { "start" } else { "result" }.into(),
        }
    }

    fn ticks(&self, listing: &Listing) -> Vec<(usize, String)> {
        let tick = |(index, escape): (usize, &Escape)| {
            (step_of(index, Stage::Found), to_text(&listing.own_name(escape.value)))
        };
        self.escapes.iter().enumerate().map(tick).collect()
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let stage = self.stage(step);
        let (mut moment, line) = match stage {
            Some((index, stage)) => self.about(listing, &self.escapes[index], stage),
            None => {
                let template = match step {
                    _ if listing.loops.ids().len() == 0 => {
                        "This function has no natural loop, so it is already loop-closed."
                    }
                    _ if self.escapes.is_empty() => {
                        "No value is used outside the loop that defines it, except by a φ at an exit, so this function is already loop-closed."
                    }
                    0 => {
                        "In loop-closed SSA a value leaves the loop that defines it only through a φ in an exit block. We look for uses that break this rule."
                    }
                    _ => {
                        "With {count} more, the function is loop-closed: no value is used outside its loop, except by a φ at an exit."
                    }
                };
                let count = Count(self.escapes.iter().map(|escape| escape.phis.len()).sum(), "φ");
                (
                    Moment { sentence: say!(listing, template, count), ..Moment::default() },
                    u32::from(step == 0),
                )
            }
        };
        let cells = |index: usize| {
            let escape = &self.escapes[index];
            let phis = match step >= step_of(index, Stage::Placed) {
                true => say!(listing, "{phis}", phis = escape.phis),
                false => muted(plain("?")),
            };
            [listing.own_name(escape.value), vec![listing.loop_name(escape.from)], phis]
        };
        let found: Vec<usize> =
            (0..self.escapes.len()).take_while(|&it| step_of(it, Stage::Found) <= step).collect();
        let escapes =
            table(["Value", "Escapes from", "Through"], &found, stage.map(|it| it.0), cells);
        moment.sections.push(ALGORITHM.at(line, Prose::new()));
        moment
            .sections
            .extend((!found.is_empty()).then(|| section("Values that escape", "", [escapes])));
        moment
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        match self.redrawn.count(block, usize::MAX) {
            0 => 0,
            _ => 1 + self.redrawn.count(block, step),
        }
    }

    fn redraw(&self, listing: &Listing, block: Block, step: usize, card: &mut Card) {
        card.rows = listing.rows(block, &|line| self.row(listing, line, step));
    }
}
