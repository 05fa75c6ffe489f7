//! Liveness, flowing backwards to its fixed point.

use cranelift_entity::EntityRef;
use phiscope_analysis::Liveness;
use phiscope_analysis::liveness::{Event, Variables};
use phiscope_figure::{Card, Glyph, Mark, Row, RowState};
use phiscope_ir::{Block, Op, Variable};

use super::{Unrenamed, without_variables};
use crate::lesson::{Chapter, History, Moment};
use crate::listing::{Listing, Picked};
use crate::page::{Content, Prose, Section};
use crate::panels::{Algorithm, facts, section, table};
use crate::prose::{Set, plain, say, to_figure};
use crate::scene::Scene;
use crate::topic::Topic;

const ALGORITHM: Algorithm = Algorithm {
    credit: "backward data flow",
    lines: &[
        "every set starts empty",
        "repeat:",
        "  for each b in postorder:",
        "    out(b) = ∪ in(each successor)",
        "    in(b) = use(b) ∪ (out(b) − def(b))",
        "until nothing changes",
    ],
};

pub fn scene(topic: &Topic) -> Scene {
    let Unrenamed { function, remark, .. } = Unrenamed::new(topic);
    let mut scene = Scene::new(topic, topic.listing(function), "Liveness");
    scene.panel.sections.extend(remark.map(|remark| section("", "", [remark])));
    if scene.listing.function.variables.is_empty() {
        scene.panel.sections.push(section("", "", [without_variables(topic)]));
        return scene;
    }
    let listing = &scene.listing;
    let Some(flow) = Flow::new(listing) else {
        scene.decline(
            "The live sets of all the blocks, over all the sweeps, are too large to keep. \
             Def-use chains shows where one name is live.",
        );
        return scene;
    };
    for &block in listing.dominators.order() {
        let card = &mut scene.figure.cards[block.index()];
        card.rows.insert(0, Row::default());
        card.rows.push(Row::default());
        flow.redraw(listing, block, flow.steps(), card);
    }
    let variable = match topic.picked(listing) {
        Some(Picked::Variable(variable)) => Some(variable),
        _ => None,
    };
    let result = flow.result(listing, variable);
    let answer = variable.map(|_| Content::Paragraph(result.sentence.clone()));
    scene.panel.sections.extend(answer.map(|answer| section("", "", [answer])));
    scene.figure.cards.iter_mut().for_each(|card| card.pick = None);
    scene.figure.regions.iter_mut().for_each(|region| region.pick = None);
    scene.add(flow);
    scene.frame_with(
        result,
        "Click a variable to see where it is live, or step forward to see the sets grow.",
    );
    scene
}

#[derive(Clone, Default)]
struct Sets {
    live_in: Variables,
    live_out: Variables,
}

struct Flow {
    /// Each with the number of its sweep. A step without a block starts the first.
    steps: Vec<(usize, Option<Block>)>,
    sets: History<Block, Sets>,
}

fn set(listing: &Listing, variables: impl Iterator<Item = usize>) -> Prose {
    say!(listing, "{set}", set = Set::of(variables, Variable::new))
}

/// What `block` reads before assigning it, and what it assigns.
fn local_sets(listing: &Listing, block: Block) -> [Variables; 2] {
    let f = &listing.function;
    let [mut used, mut defined] = [(); 2].map(|()| Variables::with_capacity(f.variables.len()));
    for &instruction in &f[block].instructions {
        match f[instruction].op {
            Op::Get(variable) if !defined.contains(variable.index()) => {
                used.insert(variable.index())
            }
            Op::Set(variable) => defined.insert(variable.index()),
            _ => {}
        }
    }
    [used, defined]
}

impl Flow {
    fn new(listing: &Listing) -> Option<Flow> {
        let (mut steps, mut sets, mut sweep) = (vec![(1, None)], History::default(), 0);
        Liveness::traced(&listing.function, listing.dominators.search(), |event| match event {
            Event::Swept => sweep += 1,
            Event::Computed { block, live_in, live_out, .. } => {
                let computed = Sets { live_in: live_in.clone(), live_out: live_out.clone() };
                sets.record(block, steps.len(), computed);
                steps.push((sweep, Some(block)));
            }
        })?;
        Some(Flow { steps, sets })
    }

    fn at(&self, block: Block, step: usize) -> Sets {
        self.sets.at(block, step).cloned().unwrap_or_default()
    }

    fn table(
        &self,
        listing: &Listing,
        title: &str,
        current: Option<Block>,
        step: usize,
    ) -> Section {
        let cells = |block| {
            let Sets { live_in, live_out } = self.at(block, step);
            [
                vec![listing.block(block)],
                set(listing, live_in.ones()),
                set(listing, live_out.ones()),
            ]
        };
        section(
            title,
            "",
            [table(["Block", "in", "out"], listing.dominators.order(), current, cells)],
        )
    }

    fn computed(&self, listing: &Listing, block: Block, step: usize) -> Moment {
        let (f, old, new) = (&listing.function, self.at(block, step - 1), self.at(block, step));
        let [used, defined] = local_sets(listing, block);
        let gained = |is_read: bool| -> Vec<Variable> {
            let gained = new.live_in.difference(&old.live_in);
            gained.filter(|&it| used.contains(it) == is_read).map(Variable::new).collect()
        };
        let (read, passed) = (gained(true), gained(false));
        let template = match (read.is_empty(), passed.is_empty(), self.sets.count(block, step) > 1)
        {
            (false, true, _) => {
                "{block} reads {read} before any assignment of its own, so the live-in set becomes {all}."
            }
            (false, false, _) => {
                "{block} reads {read}, and leaves {passed} unassigned for a later block to read, so the live-in set becomes {all}."
            }
            (true, false, false) => {
                "{block} leaves {passed} unassigned for a later block to read, so the live-in set becomes {all}."
            }
            (true, false, true) => {
                "More is now live after {block}, and it does not assign {passed}, so the live-in set grows to {all}."
            }
            (true, true, false) => {
                "{block} reads nothing from earlier blocks and lets nothing live pass through, so its live-in set stays empty for now."
            }
            (true, true, true) => {
                "A successor of {block} has changed, but that adds nothing to its live-in set, {all}, so the change stops here."
            }
        };
        let rows = [
            ("use", used.ones()),
            ("def", defined.ones()),
            ("out", new.live_out.ones()),
            ("in", new.live_in.ones()),
        ];
        let local = facts(rows.map(|(label, members)| (label, set(listing, members))));
        let title = format!("Block {}", listing.label(block));
        Moment {
            sentence: say!(
                listing,
                template,
                block,
                read,
                passed,
                all = set(listing, new.live_in.ones())
            ),
            sections: vec![
                section(&title, &format!("sweep {}", self.steps[step].0), [local]),
                ALGORITHM.at(5, say!(listing, "`b` is {block}", block)),
            ],
            blocks: vec![(block, Mark::Current)],
            edges: f[block].succs.iter().map(|&edge| (edge, Mark::Marked)).collect(),
            ..Moment::default()
        }
    }

    fn result(&self, listing: &Listing, picked: Option<Variable>) -> Moment {
        let (f, end) = (&listing.function, self.steps());
        let mut moment = Moment {
            sentence: plain(
                "A variable is live at a point if some path from there reads it before assigning it. Only where it is live can it need a φ.",
            ),
            sections: vec![self.table(listing, "Live variables", None, end)],
            ..Moment::default()
        };
        if let Some(variable) = picked {
            let is_live = |block| {
                self.sets.at(block, end).is_some_and(|it| it.live_in.contains(variable.index()))
            };
            let blocks: Vec<Block> = f.blocks.keys().filter(|&block| is_live(block)).collect();
            let template = match blocks.is_empty() {
                true => "No block reads {variable} before assigning it, so it is live on no edge.",
                false => {
                    "{variable} is live into {blocks}: from the start of each, some path reads it before assigning it."
                }
            };
            moment.sentence = say!(listing, template, variable, blocks);
            moment
                .legend
                .push((Glyph::MarkedCard(Mark::Marked), "The variable is live into this block"));
            moment.blocks = blocks.into_iter().map(|block| (block, Mark::Marked)).collect();
            let edges = f
                .edges
                .keys()
                .filter(|&it| is_live(f[it].to) && listing.dominators.is_reachable(f[it].from));
            moment.edges = edges.map(|edge| (edge, Mark::Marked)).collect();
        }
        let entry = self.at(Block::ENTRY, end).live_in;
        let unset: Vec<Variable> =
            entry.ones().map(Variable::new).filter(|&it| f[it].initial.is_none()).collect();
        let warning = (!unset.is_empty()).then(|| {
            Content::Paragraph(say!(
                listing,
                "Live into the entry, and so read on some path before any assignment: {unset}.",
                unset
            ))
        });
        moment.sections.extend(warning.map(|warning| section("", "", [warning])));
        moment
    }
}

impl Chapter for Flow {
    fn title(&self) -> &'static str {
        "Data flow"
    }

    fn steps(&self) -> usize {
        self.steps.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        let (sweep, block) = self.steps[step];
        format!("live/{sweep}/{}", block.map_or("", |block| listing.function.block_name(block)))
    }

    fn ticks(&self, _: &Listing) -> Vec<(usize, String)> {
        let mut firsts: Vec<_> = self.steps.iter().map(|step| step.0).enumerate().collect();
        firsts.dedup_by_key(|first| first.1);
        firsts[1..].iter().map(|&(step, sweep)| (step, format!("Sweep {sweep}"))).collect()
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        vec![(Glyph::MarkedEdge(Mark::Marked), "Liveness flows against this edge")]
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let start = || Moment {
            sentence: plain(
                "All sets start empty and only grow. Liveness flows against the edges, so we sweep in postorder, and go back to a block only if a successor has changed.",
            ),
            sections: vec![ALGORITHM.at(1, Prose::new())],
            ..Moment::default()
        };
        let current = self.steps[step].1;
        let mut moment = current.map_or_else(start, |block| self.computed(listing, block, step));
        moment.sections.push(self.table(listing, "So far", current, step));
        moment
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        1 + self.sets.count(block, step)
    }

    fn redraw(&self, listing: &Listing, block: Block, step: usize, card: &mut Card) {
        if let [first, .., last] = &mut card.rows[..]
            && listing.dominators.is_reachable(block)
        {
            let Sets { live_in, live_out } = self.at(block, step);
            for (row, label, members) in [(first, "in ", live_in), (last, "out ", live_out)] {
                let text = to_figure([plain(label), set(listing, members.ones())].concat());
                *row = Row { text, state: RowState::Muted, ..Row::default() };
            }
        }
    }
}
