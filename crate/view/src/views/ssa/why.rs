//! "Why is this φ here?" and "Why is there none?", for any block and variable.

use cranelift_entity::EntityRef;
use phiscope_analysis::paths::shortest_path;
use phiscope_figure::{Glyph, Mark};
use phiscope_ir::{Block, Edge, Function, Op, Value, Variable};
use phiscope_transform::ssa::phi_sites;
use phiscope_transform::{Flavor, into_ssa};

use super::{FLAVOR, Unrenamed, flavors, link_to, without_variables};
use crate::lesson::{Moment, Slides};
use crate::listing::{Listing, PICKS, Picked, phis};
use crate::page::{Action, Content, ListItem, Prose, Section};
use crate::panels::{Algorithm, hint, section, window};
use crate::prose::{Path, muted, plain, say};
use crate::scene::Scene;
use crate::topic::Topic;

const RULE: Algorithm = Algorithm {
    credit: "when block j has a φ for v",
    lines: &[
        "several edges enter j",
        "one brings one definition of v",
        "another brings a different one",
        "semi-pruned: v crosses blocks",
        "pruned: v is live into j",
    ],
};

/// Of more variables, the list has those around the one in question.
const MAX_OFFERED: usize = 200;

pub fn scene(topic: &Topic) -> Scene {
    let Unrenamed { function, dominators, remark } = Unrenamed::new(topic);
    if let Some(scene) = super::too_many_joins(topic, &function, &dominators) {
        return scene;
    }
    let mut renamed = function.clone();
    into_ssa(&mut renamed, &dominators, FLAVOR.value(topic));
    let mut scene = Scene::new(topic, topic.listing(renamed), "Why this φ?");
    scene.panel.sections.extend(remark.map(|remark| section("", "", [remark])));
    if function.variables.is_empty() {
        scene.panel.sections.push(section("", "", [without_variables(topic)]));
        return scene;
    }
    let (listing, question) = (&scene.listing, Question::new(topic, &scene.listing, &function));
    let help = hint("Click any φ, or any block, in the graph.");
    scene.panel.sections.push(section(&question.title(), "", [help]));
    let title = format!("Variables at {}", listing.label(question.block));
    scene.footer.push(section(&title, "", [question.alternatives()]));
    let slides = question.answer();
    scene.add(Slides("Why", slides));
    scene.panel.choice = flavors(topic);
    scene.explain(Glyph::MarkedEdge(Mark::Marked), "The way of one definition");
    scene.explain(Glyph::MarkedEdge(Mark::Contrasted), "The way of the other");
    scene
}

/// What the pick asks about, with what it leaves open taken from the first phi that fits.
fn asked(topic: &Topic, listing: &Listing) -> (Block, Variable) {
    let f = &listing.function;
    let parts = topic.request.pick.iter().flat_map(|pick| pick.split(PICKS));
    let picks: Vec<Picked> = parts.filter_map(|pick| listing.resolve(pick)).collect();
    let block = picks.iter().find_map(|picked| picked.block(listing));
    let variable = picks.iter().find_map(|&picked| match picked {
        Picked::Variable(variable) => Some(variable),
        Picked::Value(value) => listing.variable_of(value),
        _ => None,
    });
    let sites = phis(f).filter_map(|phi| Some((f[phi].block.unwrap(), listing.variable_of(phi)?)));
    let fits = |site: &(Block, Variable)| {
        block.is_none_or(|it| it == site.0) && variable.is_none_or(|it| it == site.1)
    };
    let join = f.blocks.keys().find(|&block| f[block].preds.len() > 1);
    let fallback = (block.or(join).unwrap_or(Block::ENTRY), variable.unwrap_or(Variable::new(0)));
    sites.into_iter().find(fits).unwrap_or(fallback)
}

pub struct Question<'a> {
    listing: &'a Listing,
    unrenamed: &'a Function,
    /// The variables for which minimal SSA has a phi in the block.
    joined: Vec<Variable>,
    flavor: Flavor,
    block: Block,
    variable: Variable,
}

impl<'a> Question<'a> {
    /// `listing` shows `unrenamed` in SSA form.
    pub fn new(topic: &Topic, listing: &'a Listing, unrenamed: &'a Function) -> Question<'a> {
        let (block, variable) = asked(topic, listing);
        let sites = phi_sites(unrenamed, &listing.dominators, Flavor::Minimal);
        let joined = sites.filter(|site| site.1 == block).map(|site| site.0).collect();
        Question { listing, unrenamed, joined, flavor: FLAVOR.value(topic), block, variable }
    }

    fn title(&self) -> String {
        let (block, variable) =
            (self.listing.label(self.block), self.listing.variable(self.variable).text);
        match self.phi(self.variable) {
            Some(_) => format!("Why is there a φ for {variable} in {block}?"),
            None => format!("Why is there no φ for {variable} in {block}?"),
        }
    }

    /// The answer in one sentence, for the panel of another lesson.
    pub fn in_brief(&self) -> Section {
        let answer = Content::Paragraph(self.answer().swap_remove(0).1.sentence);
        let close = ListItem {
            label: plain("Close"),
            action: Some(Action::Pick(String::new())),
            ..ListItem::default()
        };
        section(
            &self.title(),
            "",
            [answer, Content::List(vec![link_to("Show it on the graph", "why"), close])],
        )
    }

    fn phi(&self, variable: Variable) -> Option<Value> {
        let f = &self.listing.function;
        f.phis(self.block).find(|&phi| f[phi].op == Op::Phi(Some(variable)))
    }

    fn arrivals(&self) -> Vec<Edge> {
        let f = &self.listing.function;
        let is_reachable = |&edge: &Edge| self.listing.dominators.is_reachable(f[edge].from);
        f[self.block].preds.iter().copied().filter(is_reachable).collect()
    }

    fn alternatives(&self) -> Content {
        let block = self.listing.block(self.block).pick.unwrap_or_default();
        let line = |variable| {
            let mut name = self.listing.variable(variable);
            let pick = format!("{}{PICKS}{block}", name.pick.take().unwrap_or_default());
            let detail = match (self.phi(variable), self.joined.binary_search(&variable).is_ok()) {
                (Some(_), _) => plain("has a φ"),
                (None, true) => muted(plain("none: dead here")),
                (None, false) => muted(plain("none: no two values meet")),
            };
            let (selected, action) = (variable == self.variable, Some(Action::Pick(pick)));
            ListItem { label: vec![name], detail, selected, action, depth: 0 }
        };
        let shown =
            window(self.listing.function.variables.len(), Some(self.variable.index()), MAX_OFFERED);
        Content::List(shown.map(Variable::new).map(line).collect())
    }

    fn slide(&self, key: &str, line: u32, sentence: Prose, base: &Moment) -> (String, Moment) {
        let Question { listing, block, variable, .. } = *self;
        let rule =
            RULE.at(line, say!(listing, "`j` is {block}, `v` is {variable}", block, variable));
        let mut moment = Moment { sentence, sections: vec![rule], ..base.clone() };
        moment.blocks.push((block, Mark::Current));
        (
            format!(
                "why/{}/{}/{key}",
                listing.function.block_name(block),
                listing.variable(variable).text
            ),
            moment,
        )
    }

    fn answer(&self) -> Vec<(String, Moment)> {
        match self.phi(self.variable) {
            Some(phi) => self.why(phi),
            None => vec![self.why_not()],
        }
    }

    fn why(&self, phi: Value) -> Vec<(String, Moment)> {
        let Question { listing, block, variable, .. } = *self;
        let f = &listing.function;
        let mut incoming =
            f.incoming(phi).filter(|it| listing.dominators.is_reachable(f[it.0].from));
        let first = incoming.next().expect("a reachable block has a way in");
        let second = incoming.find(|other| other.1 != first.1).expect("a phi joins two values");
        let mut shown = Moment { row: Some(phi), ..Moment::default() };
        let ways = [(first, Mark::Marked, 0), (second, Mark::Contrasted, 1)];
        let sentences = ways.map(|((edge, version), mark, series)| {
            let home = f[version].block.expand().unwrap_or(Block::ENTRY);
            let path = shortest_path(f, home, |it| it == edge, |_| true).unwrap_or_default();
            shown.edges.extend(path.iter().map(|&edge| (edge, mark)));
            shown.blocks.push((home, mark));
            shown.tints.push((version, series));
            let template = match f[version].op {
                Op::Undef => "Along {path} nothing assigns {variable}, so it arrives undefined, as `⊥`.",
                Op::Set(_) => "{home} assigns {version}, and along {path} nothing assigns {variable} again, so that value arrives.",
                Op::Phi(_) => "The φ in {home} defines {version}, and along {path} nothing assigns {variable} again, so that value arrives.",
                _ => "{variable} comes in as {version}, and along {path} nothing assigns it, so that value arrives.",
            };
            (say!(listing, template, home, version, variable, path = Path(home, &path)), shown.clone())
        });
        let summary = say!(
            listing,
            "{a} and {b} reach {block} by paths that first meet there. No one name is right for both, so the φ chooses by the edge taken.",
            a = first.1,
            b = second.1,
            block
        );
        let [(one, with_one), (other, with_both)] = sentences;
        vec![
            self.slide("meet", 0, summary, &with_both),
            self.slide("one", 2, one, &with_one),
            self.slide("other", 3, other, &with_both),
            self.need(phi),
        ]
    }

    /// The first access of the variable in `block`.
    fn access(&self, block: Block) -> Option<Value> {
        let f = self.unrenamed;
        let is_access = |&&value: &&Value| matches!(f[value].op, Op::Get(it) | Op::Set(it) if it == self.variable);
        f[block].instructions.iter().find(is_access).copied()
    }

    fn need(&self, phi: Value) -> (String, Moment) {
        let Question { listing, unrenamed: f, block, variable, .. } = *self;
        let mut moment = Moment { row: Some(phi), ..Moment::default() };
        let reads = |block| self.access(block).is_some_and(|it| f[it].op == Op::Get(variable));
        let onward =
            || shortest_path(f, block, |edge| reads(f[edge].to), |it| self.access(it).is_none());
        let path = match self.access(block) {
            Some(_) => reads(block).then(Vec::new),
            None => onward(),
        };
        let Some(path) = path else {
            let template = "No path from here reads {variable} before assigning it, so no instruction needs {phi}. Pruned SSA leaves this φ out.";
            return self.slide("need", 5, say!(listing, template, variable, phi), &moment);
        };
        let reader = path.last().map_or(block, |&edge| f[edge].to);
        moment.edges.extend(path.iter().map(|&edge| (edge, Mark::Marked)));
        moment.tints.extend(self.access(reader).map(|read| (read, 0)));
        let template = match path.is_empty() {
            true => {
                "The choice matters: {block} itself reads {variable} before assigning it, so {variable} is live here."
            }
            false => {
                "The choice matters: along {path} nothing assigns {variable} before {reader} reads it, so it is live here."
            }
        };
        self.slide(
            "need",
            5,
            say!(listing, template, block, variable, reader, path = Path(block, &path)),
            &moment,
        )
    }

    fn why_not(&self) -> (String, Moment) {
        let Question { listing, unrenamed: f, block, variable, .. } = *self;
        let (arrivals, idom) = (self.arrivals(), listing.dominators.idom(block));
        let mut moment = Moment::default();
        moment.edges.extend(arrivals.iter().map(|&edge| (edge, Mark::Marked)));
        let (template, line) = match arrivals.len() {
            _ if block == Block::ENTRY => {
                ("No edge enters the entry, so there is nothing for a φ to choose between.", 1)
            }
            0 => (
                "No path from the entry reaches {block}, so no value of {variable} ever arrives there.",
                1,
            ),
            1 => (
                "{block} can be entered by only one edge, so only one value of {variable} arrives and there is nothing to choose.",
                1,
            ),
            _ if self.joined.binary_search(&variable).is_err() => {
                moment.blocks.extend(idom.map(|idom| (idom, Mark::Marked)));
                (
                    "Every path to {block} comes from {idom}, and nothing on the way assigns {variable}, so each edge brings the same value.",
                    3,
                )
            }
            _ if self.flavor == Flavor::SemiPruned => (
                "Two values of {variable} do meet here, but no block reads {variable} before assigning it. Only minimal SSA has this φ.",
                4,
            ),
            _ => {
                let assignments = f.instructions().filter(|&it| f[it].op == Op::Set(variable));
                moment.tints.extend(assignments.map(|set| (set, 0)));
                (
                    "Two values of {variable} do meet here, but no path from {block} reads it before assigning it again: it is dead. Minimal SSA has this φ.",
                    5,
                )
            }
        };
        self.slide("none", line, say!(listing, template, block, variable, idom), &moment)
    }
}
