//! Pi nodes: where the tests put them, the phis that they cause, and the uses that take their names.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use phiscope_analysis::Pis;
use phiscope_analysis::pis::{Name, Site, Skip};
use phiscope_figure::{Card, Mark, Run, Style};
use phiscope_ir::{Block, Op, Value};

use crate::lesson::{Chapter, History, Moment, Slides};
use crate::listing::{self, Listing, Picked};
use crate::page::{Content, Prose};
use crate::panels::{Algorithm, facts, hint, section};
use crate::prose::{Count, Fresh, say, to_text};
use crate::scene::Scene;
use crate::topic::Topic;

const ALGORITHM: Algorithm = Algorithm {
    credit: "Bodík, Gupta and Sarkar, 2000",
    lines: &[
        "for each edge, and x that it tests:",
        "  if nothing would gain: skip it",
        "  else place x = π(the test)",
        "if each way into a block has a π:",
        "  place x = φ(…) there",
        "for each π and φ, top down:",
        "  give it and its uses a new name",
    ],
};

/// One chapter places the new names, and the next renames them.
struct Walk {
    pis: Rc<Pis>,
    is_renaming: bool,
    /// In the order of their ids. Each has its place among those of its original.
    names: Vec<(Value, usize)>,
    users: Rc<Users>,
    changes: History<Block, ()>,
}

/// The rows that mention each name, other than to define it.
type Users = SecondaryMap<Value, Vec<Value>>;

pub fn scene(topic: &Topic) -> Scene {
    let subject = topic.subject();
    let pis = Rc::new(subject.pis());
    let mut scene = Scene::new(topic, topic.with_pis(subject, &pis), "Pi nodes");
    let (listing, mut users) = (&scene.listing, Users::new());
    for line in listing.function.blocks.keys().flat_map(|block| listing.lines(block)) {
        let runs = listing.text(line).into_iter().filter(|run| !run.is_definition);
        for used in runs.filter_map(|run| run.name).map(Value::from_u32) {
            if used != line.instruction && users[used].last() != Some(&line.instruction) {
                users[used].push(line.instruction);
            }
        }
    }
    let result = result(listing, &pis, &users, topic.picked(listing));
    let users = Rc::new(users);
    let walks = [false, true].map(|it| Walk::new(listing, pis.clone(), users.clone(), it));
    let has_steps = walks[0].steps() > 0;
    walks.into_iter().for_each(|walk| scene.add(walk));
    match has_steps {
        true => scene.frame_with(result, "Step on to watch them being placed and named."),
        false => scene.add(Slides("Result", vec![("result".into(), result)])),
    }
    scene
}

fn result(listing: &Listing, pis: &Pis, users: &Users, picked: Option<Picked>) -> Moment {
    let f = &listing.function;
    let count = |is_pi| pis.placed().filter(|it| it.1.constraint.is_some() == is_pi).count();
    let template = match (count(true), count(false)) {
        (0, _) => {
            "No test in this function teaches anything about a value that is used afterwards."
        }
        (_, 0) => {
            "*Extended SSA* has {pis} here: a new name for a value wherever a test has taught something about it."
        }
        _ => {
            "*Extended SSA* has {pis} here, and {phis} to join them: a new name for a value wherever a test has taught something about it."
        }
    };
    let sentence = say!(
        listing,
        template,
        pis = Count(count(true), "π"),
        phis = Count(count(false), "more φ")
    );
    let mut moment = Moment { sentence, ..Moment::default() };
    let Some(Picked::Value(value)) = picked else {
        moment.sections.push(section(
            "Chains",
            "",
            [hint("Click a row for the uses of its name.")],
        ));
        return moment;
    };
    let is_pi = |user: Value| pis.get(user).is_some_and(|name| name.constraint.is_some());
    let kind = |user: Value| match f[user].op {
        Op::Phi(_) => 1,
        _ if is_pi(user) => 2 + usize::from(f.operands(user)[0] != value),
        _ => 0,
    };
    let chain = |(place, label)| {
        let rows = users[value].iter().filter(|&&user| kind(user) == place);
        (label, say!(listing, "{rows}", rows = Vec::from_iter(rows.map(|&it| listing.code(it)))))
    };
    let chains = ["Uses", "φ uses", "π uses", "Bounds"].into_iter().enumerate().map(chain);
    moment.sections.push(section(
        "Chains",
        "",
        [Content::Headline(listing.own_name(value)), facts(chains)],
    ));
    moment.row = Some(value);
    moment.tints.extend(users[value].iter().map(|&user| (user, 0)));
    moment
}

impl Walk {
    fn new(listing: &Listing, pis: Rc<Pis>, users: Rc<Users>, is_renaming: bool) -> Walk {
        let (f, mut counts) = (&listing.function, SecondaryMap::<Value, usize>::new());
        let (mut names, mut changes) = (Vec::new(), History::default());
        for (value, name) in pis.considered() {
            // That a temporary needs no pi goes without saying.
            let is_told =
                !is_renaming && name.constraint.is_some() && listing.has_row(name.original);
            if name.skip.is_none() || is_told {
                let rows = users[value].iter().filter(|_| is_renaming).chain([&value]);
                rows.filter_map(|&row| f[row].block.expand())
                    .for_each(|it| changes.replace(it, names.len(), ()));
                counts[name.original] += 1;
                names.push((value, counts[name.original]));
            }
        }
        Walk { pis, is_renaming, names, users, changes }
    }

    fn name(&self, step: usize) -> (Value, &Name) {
        let value = self.names[step].0;
        (value, self.pis.get(value).expect("an added name"))
    }

    fn placing(&self, listing: &Listing, step: usize) -> (u32, Prose) {
        let (f, (value, name)) = (&listing.function, self.name(step));
        let (x, block) = (listing.own_name(name.original), name.site.block(f));
        let known = match name.site {
            Site::Join(_) => {
                let template = "*Pis cause a φ.* Every way into {block} has its own new name for {x}, so a φ joins them.";
                return (5, say!(listing, template, block, x));
            }
            Site::Edge(edge) => say!(listing, "On {edge}", edge),
            Site::Assumption(_) => say!(listing, "After the assumption in {block}", block),
        };
        let test = listing.constraint(&self.pis, value, |it| self.pis.original(it));
        let template = match name.skip {
            None => "*Place a π for {x}.* {known}, {test} holds, and {x} is used later.",
            Some(Skip::Dead) => {
                "*No π for {x}.* {known}, {test} holds, but no use of {x} would see it."
            }
            Some(Skip::SameTarget) => {
                "*No π for {x}.* Every edge of the branch leads to {block}, so the test teaches it nothing."
            }
            Some(Skip::Cancels) => {
                "*No π for {x}.* {known}, {test} holds, but before any use this path meets the one on which it fails, and the two facts cancel."
            }
            Some(Skip::Diluted) => {
                "*No π for {x}.* {known}, {test} holds, but another way into {block} brings {x} with no test of its own."
            }
        };
        (if name.skip.is_some() { 2 } else { 3 }, say!(listing, template, x, known, test, block))
    }

    fn renaming(&self, listing: &Listing, step: usize) -> Prose {
        let (f, (value, name)) = (&listing.function, self.name(step));
        let (operands, users) = (f.operands(value), &self.users[value]);
        let takes = match name.constraint {
            None => say!(listing, "The φ takes the name at the end of each edge"),
            Some(_) if listing.has_name(operands[1]) => {
                say!(
                    listing,
                    "The π takes the current names of its source, {x}, and of its bound, {bound}",
                    x = operands[0],
                    bound = operands[1]
                )
            }
            Some(_) => {
                say!(listing, "The π takes the current name of its source, {x}", x = operands[0])
            }
        };
        let is_fed =
            |&&user: &&Value| matches!(f[user].op, Op::Phi(_)) && f[user].block == f[value].block;
        let template = match users.iter().find(is_fed) {
            Some(_) if matches!(name.site, Site::Edge(_)) => {
                "*Name it {value}.* {takes}. It feeds a φ of its own block, as the operand for its edge."
            }
            _ if users.is_empty() => "*Name it {value}.* {takes}.",
            _ => {
                "*Name it {value}.* {takes}. The uses that it dominates take the new name: {rows}."
            }
        };
        say!(listing, template, value = Fresh(value), takes, rows = Count(users.len(), "row"))
    }
}

impl Chapter for Walk {
    fn title(&self) -> &'static str {
        if self.is_renaming { "Rename" } else { "Place" }
    }

    fn steps(&self) -> usize {
        self.names.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        let original = to_text(&listing.own_name(self.name(step).1.original));
        format!("{}/{original}/{}", self.title().to_lowercase(), self.names[step].1)
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let (value, name) = self.name(step);
        let (line, sentence) = if self.is_renaming {
            (7, self.renaming(listing, step))
        } else {
            self.placing(listing, step)
        };
        let mut moment = Moment {
            sentence,
            sections: vec![ALGORITHM.at(line, Prose::new())],
            ..Moment::default()
        };
        moment.row = name.skip.is_none().then_some(value);
        moment.blocks.push((name.site.block(&listing.function), Mark::Current));
        if let Site::Edge(edge) = name.site {
            moment
                .edges
                .push((edge, if name.skip.is_some() { Mark::Contrasted } else { Mark::Current }));
        }
        match self.is_renaming {
            true => moment.tints.extend(self.users[value].iter().map(|&user| (user, 0))),
            false => moment.tints.extend(name.constraint.map(|it| (it.test, 0))),
        }
        moment
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        1 + self.changes.count(block, step)
    }

    /// A name that is still to be given shows as its original.
    fn redraw(&self, listing: &Listing, block: Block, step: usize, card: &mut Card) {
        card.room = phiscope_figure::Room::of(card);
        let is_ahead = |value: Value| self.pis.get(value).is_some() && value > self.names[step].0;
        for (row, line) in card.rows.iter_mut().zip(listing.lines(block)) {
            if !self.is_renaming && is_ahead(line.instruction) {
                row.text.clear();
            }
            for run in &mut row.text {
                let Some(value) = run.name.map(Value::from_u32) else { continue };
                if is_ahead(value) || !self.is_renaming && self.pis.get(value).is_some() {
                    *run = match run.is_definition {
                        true => Run::new("?", Style::Slot),
                        false => listing.name_run(listing::Name::Value(self.pis.original(value))),
                    };
                }
            }
        }
    }
}
