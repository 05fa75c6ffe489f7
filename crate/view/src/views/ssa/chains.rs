//! The def-use chain of one name. A phi's use is kept apart, as it happens on an edge.

use phiscope_analysis::uses::{LiveRange, Use};
use phiscope_figure::{Glyph, Mark};
use phiscope_ir::{Edge, Op, Value};

use super::{FLAVOR, flavors};
use crate::lesson::{Chapter, Moment};
use crate::listing::{Listing, Name, Picked};
use crate::page::{Content, ListItem, Prose, Section};
use crate::panels::{Algorithm, hint, section, table, window};
use crate::prose::{Count, plain, say};
use crate::scene::Scene;
use crate::topic::Topic;

const ALGORITHM: Algorithm = Algorithm {
    credit: "one pass",
    lines: &[
        "each name v has one definition",
        "for each instruction x that reads v:",
        "  if x is not a φ: add x to uses(v)",
        "  else: add x and its edges to φ-uses(v)",
    ],
};

const DEFINITION: u8 = 1;
const USE: u8 = 0;
const PHI_USE: u8 = 3;

pub fn scene(topic: &Topic) -> Scene {
    let mut scene = Scene::new(topic, topic.in_ssa(FLAVOR.value(topic)), "Chains");
    let (listing, f) = (&scene.listing, &scene.listing.function);
    let lines = f.blocks.keys().flat_map(|block| listing.lines(block));
    let defined = lines
        .map(|line| line.instruction)
        .filter(|&it| listing.defines(it) && !listing.is_read(it));
    let names: Vec<Value> = f.inputs().chain(defined).collect();
    let picked = match topic.picked(listing) {
        Some(Picked::Value(value)) => Some(value),
        Some(Picked::Variable(variable)) => {
            names.iter().copied().find(|&it| listing.variable_of(it) == Some(variable))
        }
        _ => None,
    };
    // The most telling chain has uses of both kinds.
    let kinds = |&value: &Value| {
        let has = |on_edge| listing.uses.of(value).iter().any(|it| it.edge(f).is_some() == on_edge);
        (has(true), has(false))
    };
    let telling = || names.iter().rev().copied().max_by_key(kinds);
    let Some(value) = picked.or_else(telling) else {
        scene.panel.sections.push(section("", "", [hint("This function defines no name.")]));
        return scene;
    };
    scene.panel.choice = flavors(topic).filter(|_| !f.variables.is_empty());
    scene.footer.push(all_names(listing, &names, value));
    let chain = Chain::new(listing, value);
    scene.add(chain);
    for (series, meaning) in
        [(DEFINITION, "The definition"), (USE, "A use"), (PHI_USE, "A φ’s use, on the marked edge")]
    {
        scene.explain(Glyph::Marker(series.into()), meaning);
    }
    scene
}

fn all_names(listing: &Listing, names: &[Value], current: Value) -> Section {
    let cells = |value| {
        let Chain { users, instructions, .. } = Chain::new(listing, value);
        [
            listing.own_name(value),
            plain(instructions.to_string()),
            plain((users.len() - instructions).to_string()),
        ]
    };
    section(
        "All names",
        "click one, here or in the graph",
        [table(["Name", "Uses", "φ uses"], names, Some(current), cells)],
    )
}

/// Step 0 shows it whole, step 1 the definition, and each later one a user.
struct Chain {
    value: Value,
    /// Each once: the instructions, and then the phis, each with the edges on which it reads.
    users: Vec<(Value, Vec<Edge>)>,
    instructions: usize,
}

impl Chain {
    fn new(listing: &Listing, value: Value) -> Chain {
        let f = &listing.function;
        let is_phi = |user: Value| matches!(f[user].op, Op::Phi(_));
        let rows = listing.users(Name::Value(value)).into_iter().filter(|&user| !is_phi(user));
        let mut users: Vec<_> = rows.map(|user| (user, Vec::new())).collect();
        let instructions = users.len();
        let by_user = listing.uses.of(value).chunk_by(|a, b| a.user == b.user);
        let edges =
            |uses: &[Use]| (uses[0].user, uses.iter().filter_map(|it| it.edge(f)).collect());
        users.extend(by_user.filter(|uses| is_phi(uses[0].user)).map(edges));
        Chain { value, users, instructions }
    }

    fn lists(&self, listing: &Listing, known: usize, current: Option<usize>) -> [Section; 2] {
        const MAX_USERS: usize = 30;
        let line = |index: usize| {
            let (user, edges) = &self.users[index];
            let detail = match edges.is_empty() {
                true => say!(listing, "in {block}", block = listing.function[*user].block.expand()),
                false => say!(listing, "on {edges}", edges),
            };
            ListItem {
                label: listing.code(*user),
                detail,
                selected: Some(index) == current,
                ..ListItem::default()
            }
        };
        let split = self.instructions.min(known);
        [("Uses", 0..split), ("φ uses", split..known)].map(|(title, range)| {
            let shown =
                window(range.len(), current.map(|it| it.saturating_sub(range.start)), MAX_USERS);
            let aside = if shown.len() < range.len() {
                format!("{} of {}", shown.len(), range.len())
            } else {
                String::new()
            };
            let list = match range.is_empty() {
                true => hint(if known < self.users.len() { "None so far." } else { "None." }),
                false => Content::List(shown.map(|index| line(range.start + index)).collect()),
            };
            section(title, &aside, [list])
        })
    }

    fn tell(&self, listing: &Listing, step: usize) -> (Prose, u32) {
        let (f, value) = (&listing.function, listing.own_name(self.value));
        let home = f[self.value].block.expand();
        let Some((user, edges)) = step.checked_sub(2).map(|index| &self.users[index]) else {
            let template = match (step, home) {
                (0, _) if self.users.is_empty() => "Nothing reads {value}, so its chain is empty.",
                (0, _) => {
                    "{value} is read by {uses}, and is live on every way from its definition to a use."
                }
                (_, Some(_)) => {
                    "{value} is defined once, in {home}, so the name alone leads from any use to its definition."
                }
                (_, None) => "{value} comes into the function, which counts as its one definition.",
            };
            let counts = [
                Count(self.instructions, "instruction"),
                Count(self.users.len() - self.instructions, "φ"),
            ];
            let uses: Vec<Prose> = counts
                .iter()
                .filter(|it| it.0 > 0)
                .map(|count| say!(listing, "{count}", count))
                .collect();
            return (say!(listing, template, value, home, uses), step as u32);
        };
        let block = f[*user].block.unwrap();
        let template = match (edges.is_empty(), home) {
            _ if !listing.dominators.is_reachable(block) => {
                "{block} uses {value}, though no path reaches it."
            }
            (true, _) if home == Some(block) => {
                "This instruction uses {value}, further down the block that defines it."
            }
            (true, Some(_)) => {
                "This instruction uses {value}. The definition in {home} dominates {block}, so the value is there whichever way the run came."
            }
            (true, None) => "This instruction uses {value}, which exists from the start.",
            (false, _) => {
                "The φ reads {value} only when the run takes {edges}, so this use lies on the edge: the definition must dominate its start, and need not dominate {block}."
            }
        };
        (say!(listing, template, value, home, block, edges), if edges.is_empty() { 3 } else { 4 })
    }
}

impl Chapter for Chain {
    fn title(&self) -> &'static str {
        "Def-use chain"
    }

    fn takes_picks(&self) -> bool {
        true
    }

    fn steps(&self) -> usize {
        2 + self.users.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        let value = crate::prose::to_text(&listing.own_name(self.value));
        match step {
            0 => format!("chain/{value}"),
            1 => format!("chain/{value}/definition"),
            _ => format!("chain/{value}/{}", step - 2),
        }
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let (f, current) = (&listing.function, step.checked_sub(2));
        let known = if step == 0 { self.users.len() } else { step - 1 };
        let (sentence, line) = self.tell(listing, step);
        let mut moment = Moment { sentence, ..Moment::default() };
        for (user, edges) in &self.users[..known] {
            moment.tints.push((*user, if edges.is_empty() { USE } else { PHI_USE }));
            moment.edges.extend(edges.iter().map(|&edge| (edge, Mark::Marked)));
        }
        moment.tints.push((self.value, DEFINITION));
        if let Some((user, edges)) = current.map(|index| &self.users[index]) {
            moment.row = Some(*user);
            moment.edges.extend(edges.iter().map(|&edge| (edge, Mark::Current)));
        } else if step == 0 {
            moment
                .legend
                .push((Glyph::MarkedCard(Mark::Marked), "The name is live into this block"));
            let live = LiveRange::of(f, &listing.uses, self.value).live_in;
            moment.blocks.extend(live.into_iter().map(|block| (block, Mark::Marked)));
            moment.blocks.extend(f[self.value].block.expand().map(|block| (block, Mark::Current)));
        } else {
            moment.row = Some(self.value);
        }
        moment.sections.push(section(
            "Definition",
            "",
            [Content::Paragraph(listing.code(self.value))],
        ));
        moment.sections.extend(self.lists(listing, known, current));
        moment.sections.push(
            ALGORITHM.at(line, say!(listing, "`v` is {v}", v = listing.own_name(self.value))),
        );
        moment
    }
}
