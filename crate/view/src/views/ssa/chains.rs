//! The def-use chain of one name. A phi's use is kept apart, as it happens on an edge, and so are
//! those of pis.

use cranelift_entity::SecondaryMap;
use phiscope_analysis::pis::Site;
use phiscope_analysis::uses::LiveRange;
use phiscope_figure::{Glyph, Mark};
use phiscope_ir::{Block, Edge, Op, Value};
use std::ops::Range;

use super::{FLAVOR, PIS, extensible, flavors};
use crate::lesson::{Chapter, Moment};
use crate::listing::{Listing, Name, Picked, Token};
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

const WITH_PIS: Algorithm = Algorithm {
    credit: "one pass",
    lines: &[
        "each name v has one definition",
        "for each row x that reads v:",
        "  if x is an instruction: a use of v",
        "  if x is a φ: a φ use, on its edges",
        "  if x is a π of v: a π use",
        "  if v is in x’s bound: v bounds x",
    ],
};

const DEFINITION: u8 = 1;

pub fn scene(topic: &Topic) -> Scene {
    let mut scene = extensible(topic, topic.renamed(FLAVOR.value(topic)), "Chains");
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
    let chains = Chains::new(listing, PIS.value(topic));
    // The most telling chain has uses of the most kinds.
    let kinds = |&value: &Value| {
        let has = |on_edge| listing.uses.of(value).iter().any(|it| it.edge(f).is_some() == on_edge);
        let has_added = |kind| chains.added[value].iter().any(|it| it.kind == kind);
        (has_added(Kind::Pi), has(true) || has_added(Kind::Phi), has(false))
    };
    let telling = || names.iter().rev().copied().max_by_key(kinds);
    let Some(value) = picked.or_else(telling) else {
        scene.panel.sections.push(section("", "", [hint("This function defines no name.")]));
        return scene;
    };
    scene.panel.choice = flavors(topic).filter(|_| !f.variables.is_empty());
    scene.footer.push(chains.table(listing, &names, value));
    let has_pis = chains.has_pis;
    scene.add(chains.of(&scene.listing, value));
    scene.explain(Glyph::Marker(DEFINITION.into()), "The definition");
    scene.explain(Glyph::Marker(Kind::Plain.series().into()), "A use");
    scene.explain(Glyph::Marker(Kind::Phi.series().into()), "A φ’s use, on the marked edge");
    if has_pis {
        scene.explain(Glyph::Marker(Kind::Pi.series().into()), "A π of it, or one that it bounds");
    }
    scene
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Plain,
    Phi,
    Pi,
    Bound,
}

impl Kind {
    fn shown(has_pis: bool) -> &'static [Kind] {
        &[Kind::Plain, Kind::Phi, Kind::Pi, Kind::Bound][..if has_pis { 4 } else { 2 }]
    }

    fn title(self) -> &'static str {
        ["Uses", "φ uses", "π uses", "πs that it bounds"][self as usize]
    }

    fn series(self) -> u8 {
        [0, 3, 2, 2][self as usize]
    }
}

/// A row that reads a name, with the edges on which it does so.
#[derive(Clone)]
struct User {
    row: Value,
    kind: Kind,
    edges: Vec<Edge>,
}

struct Chains {
    /// The users that extended SSA adds.
    added: SecondaryMap<Value, Vec<User>>,
    has_pis: bool,
}

impl Chains {
    fn new(listing: &Listing, has_pis: bool) -> Chains {
        let (f, mut added) = (&listing.function, SecondaryMap::<Value, Vec<User>>::new());
        let mut note = |used, row, kind, edge: Option<Edge>| match added[used].last_mut() {
            Some(last) if (last.row, last.kind) == (row, kind) => {
                last.edges.extend(edge.filter(|_| kind == Kind::Phi))
            }
            _ => added[used].push(User { row, kind, edges: Vec::from_iter(edge) }),
        };
        for (row, name) in listing.added.placed() {
            let edge = match name.site {
                Site::Edge(edge) => Some(edge),
                Site::Assumption(_) => None,
                Site::Join(_) => {
                    f.incoming(row).for_each(|(edge, used)| note(used, row, Kind::Phi, Some(edge)));
                    continue;
                }
            };
            // The source comes first, and then whatever the bound is spelt with.
            let mut kind = Kind::Pi;
            for token in listing.constraint_tokens(row) {
                if let Token::Use(used) = token {
                    note(used, row, std::mem::replace(&mut kind, Kind::Bound), edge);
                }
            }
        }
        Chains { added, has_pis }
    }

    fn of(&self, listing: &Listing, value: Value) -> Chain {
        let f = &listing.function;
        let is_phi = |user: Value| matches!(f[user].op, Op::Phi(_));
        let rows = listing.users(Name::Value(value)).into_iter().filter(|&user| !is_phi(user));
        let mut users =
            Vec::from_iter(rows.map(|row| User { row, kind: Kind::Plain, edges: Vec::new() }));
        let by_user = listing.uses.of(value).chunk_by(|a, b| a.user == b.user);
        users.extend(by_user.filter(|uses| is_phi(uses[0].user)).map(|uses| User {
            row: uses[0].user,
            kind: Kind::Phi,
            edges: uses.iter().filter_map(|it| it.edge(f)).collect(),
        }));
        users.extend(self.added[value].iter().cloned());
        users.sort_by_cached_key(|user| user.kind);
        Chain { value, users, has_pis: self.has_pis }
    }

    fn table(&self, listing: &Listing, names: &[Value], current: Value) -> Section {
        let cells = |value| {
            let chain = self.of(listing, value);
            let count = |kind| plain(chain.places(kind).len().to_string());
            [
                listing.own_name(value),
                count(Kind::Plain),
                count(Kind::Phi),
                count(Kind::Pi),
                count(Kind::Bound),
            ]
        };
        let table = match self.has_pis {
            true => {
                table(["Name", "Uses", "φ uses", "π uses", "Bounds"], names, Some(current), cells)
            }
            false => table(["Name", "Uses", "φ uses"], names, Some(current), |value| {
                let [name, uses, phis, ..] = cells(value);
                [name, uses, phis]
            }),
        };
        section("All names", "click one, here or in the graph", [table])
    }
}

/// Step 0 shows it whole, step 1 the definition, and each later one a user.
struct Chain {
    value: Value,
    /// By kind. A row is there once for each kind of use that it makes.
    users: Vec<User>,
    has_pis: bool,
}

impl Chain {
    fn places(&self, kind: Kind) -> Range<usize> {
        self.users.partition_point(|it| it.kind < kind)
            ..self.users.partition_point(|it| it.kind <= kind)
    }

    fn list(&self, listing: &Listing, kind: Kind, known: usize, current: Option<usize>) -> Section {
        const MAX_USERS: usize = 30;
        let line = |index: usize| {
            let User { row, edges, .. } = &self.users[index];
            let detail = match edges.is_empty() {
                true => say!(listing, "in {block}", block = listing.function[*row].block.expand()),
                false => say!(listing, "on {edges}", edges),
            };
            ListItem {
                label: listing.code(*row),
                detail,
                selected: Some(index) == current,
                ..ListItem::default()
            }
        };
        let range = self.places(kind).start.min(known)..self.places(kind).end.min(known);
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
        section(kind.title(), &aside, [list])
    }

    /// The blocks into which the name is live.
    fn live_in(&self, listing: &Listing) -> impl Iterator<Item = Block> {
        let (f, mut blocks) = (&listing.function, Vec::new());
        for User { row, edges, .. } in &self.users {
            blocks.extend(edges.iter().map(|&edge| f[edge].from));
            blocks.extend(f[*row].block.expand().filter(|_| edges.is_empty()));
        }
        // A pi is at hand on its edge, though its row is in the block after.
        let own = listing.named_on(self.value).map(|edge| f[edge].from);
        let has_value = |block: Block| f[self.value].block == block.into() || own == Some(block);
        LiveRange::back_from(f, blocks, has_value).live_in.into_iter()
    }

    fn tell(&self, listing: &Listing, step: usize) -> (Prose, u32) {
        let (f, value) = (&listing.function, listing.own_name(self.value));
        let home = f[self.value].block.expand();
        let Some(User { row: user, kind, edges }) =
            step.checked_sub(2).map(|index| &self.users[index])
        else {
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
                Count(self.places(Kind::Plain).len(), "instruction"),
                Count(self.places(Kind::Phi).len(), "φ"),
                Count(self.places(Kind::Pi).len() + self.places(Kind::Bound).len(), "π"),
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
            _ if *kind == Kind::Pi => {
                "This π copies {value} where a test of it is known to hold. From there on the uses read the copy, and so are on its chain."
            }
            _ if *kind == Kind::Bound => {
                "{value} is in this π’s bound. The π does not copy it, but its range hangs on that of {value}, so the chain keeps it apart."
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
        (say!(listing, template, value, home, block, edges), 3 + *kind as u32)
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
        for User { row, kind, edges } in &self.users[..known] {
            moment.tints.push((*row, kind.series()));
            moment.edges.extend(edges.iter().map(|&edge| (edge, Mark::Marked)));
        }
        moment.tints.push((self.value, DEFINITION));
        if let Some(User { row: user, edges, .. }) = current.map(|index| &self.users[index]) {
            moment.row = Some(*user);
            moment.edges.extend(edges.iter().map(|&edge| (edge, Mark::Current)));
        } else if step == 0 {
            moment
                .legend
                .push((Glyph::MarkedCard(Mark::Marked), "The name is live into this block"));
            moment.blocks.extend(self.live_in(listing).map(|block| (block, Mark::Marked)));
            moment.blocks.extend(f[self.value].block.expand().map(|block| (block, Mark::Current)));
        } else {
            moment.row = Some(self.value);
        }
        moment.sections.push(section(
            "Definition",
            "",
            [Content::Paragraph(listing.code(self.value))],
        ));
        let kinds = Kind::shown(self.has_pis).iter();
        moment.sections.extend(kinds.map(|&kind| self.list(listing, kind, known, current)));
        let algorithm = if self.has_pis { WITH_PIS } else { ALGORITHM };
        moment.sections.push(
            algorithm.at(line, say!(listing, "`v` is {v}", v = listing.own_name(self.value))),
        );
        moment
    }
}
