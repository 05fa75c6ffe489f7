//! Which version a use reads, and the other way round, which blocks use a version.

use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_figure::{Mark, Style};
use phiscope_ir::{Block, Op, Value, Variable};
use phiscope_transform::Flavor;

use super::blocks::{BlockQuestion, Evidence, boxed, present};
use super::dominance::detour;
use super::question::{
    Paper, Question, Wording, answer_pick, loosely, reply, single_out, unreadable, value_names,
};
use crate::listing::{Listing, Name, Token, shorten};
use crate::page::{Prose, Reply, ReplyKind};
use crate::prose::{say, to_text};
use crate::scene::Scene;
use crate::topic::Topic;

/// The versions of each variable that has a choice of them.
fn rivals(listing: &Listing) -> SecondaryMap<Variable, Vec<Value>> {
    let mut versions = SecondaryMap::<Variable, Vec<Value>>::new();
    for (value, version) in listing.function.versions.iter() {
        version.iter().for_each(|&(variable, _)| versions[variable].push(value));
    }
    versions.values_mut().filter(|it| it.len() == 1).for_each(Vec::clear);
    versions
}

pub fn reads(topic: &Topic) -> Paper {
    let listing = topic.in_ssa(Flavor::Pruned);
    let (f, rivals) = (&listing.function, rivals(&listing));
    let mut questions: Vec<Box<dyn Question>> = Vec::new();
    for block in f.blocks.keys().filter(|&block| listing.dominators.is_reachable(block)) {
        // A second read of one version in a block would be the same question.
        let mut asked: Vec<Value> = Vec::new();
        for (row, line) in listing.lines(block).iter().enumerate() {
            for (place, token) in line.tokens.iter().enumerate() {
                let &Token::Read(read) = token else { continue };
                let version = f.operands(read)[0];
                let Some((variable, _)) = f.versions[version] else { continue };
                if !rivals[variable].is_empty() && !asked.contains(&version) {
                    asked.push(version);
                    let is_sibling = |it: &&Value| listing.variable_of(**it) == Some(variable);
                    let ordinal = asked.iter().filter(is_sibling).count();
                    let question = Read { read, variable, block, row, place, ordinal };
                    questions.push(Box::new(question));
                }
            }
        }
    }
    (listing, questions)
}

pub fn uses(topic: &Topic) -> Paper {
    let listing = topic.in_ssa(Flavor::Pruned);
    let (f, rivals) = (&listing.function, rivals(&listing));
    let is_reachable = |block| listing.dominators.is_reachable(block);
    let is_shown = |&&version: &&Value| {
        listing.has_row(version) && f[version].block.expand().is_some_and(is_reachable)
    };
    let questions = rivals.values().flatten().filter(is_shown).map(|&it| boxed(Uses(it))).collect();
    (listing, questions)
}

/// Takes the subscript from each use of `variable`, and leaves those of its definitions.
fn hide_uses(Scene { listing, figure, .. }: &mut Scene, variable: Variable) {
    for (block, card) in listing.function.blocks.keys().zip(&mut figure.cards) {
        for (line, row) in listing.lines(block).iter().zip(&mut card.rows) {
            for (token, run) in line.tokens.iter().zip(&mut row.text) {
                let used = match *token {
                    Token::Incoming(..) => line.instruction,
                    Token::Read(value) => value,
                    Token::Use(value) if !listing.is_read(value) => value,
                    _ => continue,
                };
                if listing.variable_of(used) == Some(variable) {
                    *run = listing.name_run(Name::Variable(variable));
                    run.style = Style::Muted;
                }
            }
        }
    }
}

fn show_uses(Scene { listing, figure, .. }: &mut Scene) {
    for (block, card) in listing.function.blocks.keys().zip(&mut figure.cards) {
        listing
            .lines(block)
            .iter()
            .zip(&mut card.rows)
            .for_each(|it| it.1.text = listing.text(it.0));
    }
}

struct Read {
    read: Value,
    variable: Variable,
    block: Block,
    row: usize,
    /// Among the row's tokens.
    place: usize,
    /// Among the block's questions about the variable, from 1.
    ordinal: usize,
}

impl Read {
    fn version(&self, listing: &Listing) -> Value {
        listing.function.operands(self.read)[0]
    }

    fn named(&self, listing: &Listing, answer: &str) -> Option<Value> {
        let is_it = |&version: &Value| {
            let run = listing.name_prose(Name::Value(version));
            run.subscript.as_deref() == Some(answer) || loosely(&to_text(&[run])) == loosely(answer)
        };
        rivals(listing)[self.variable].iter().copied().find(is_it)
    }

    fn why_not(&self, listing: &Listing, chosen: Value) -> Evidence {
        let (f, name) = (&listing.function, listing.own_name(chosen));
        let home = f[chosen].block.expand().unwrap_or(Block::ENTRY);
        if let Some(Evidence(why, path)) = detour(listing, self.block, home) {
            let template = "{name} is defined in {home}, which does not dominate this use: {why}.";
            return Evidence(say!(listing, template, name, home, why), path);
        }
        let order = |value| f[self.block].instructions.iter().position(|&it| it == value);
        let template = match home == self.block && order(chosen) > order(self.read) {
            true => "{name} is defined only after this use has been read.",
            false => {
                "{name} comes before this use, but is not the latest: on every path from there, an \
                 assignment or a φ defines {x} again."
            }
        };
        Evidence(say!(listing, template, name, x = self.variable), Vec::new())
    }

    fn moral(&self, scene: &mut Scene) -> Prose {
        show_uses(scene);
        let (listing, x) = (&scene.listing, self.variable);
        let version = self.version(listing);
        let template = match listing.function[version].op {
            Op::Phi(_) => {
                "The φ in {home} is the nearest definition of {x} that dominates the use."
            }
            Op::Set(_) => {
                "The assignment in {home} is the nearest definition of {x} that dominates the use."
            }
            _ => "No path to the use assigns {x}, so it has the value that it had on entry.",
        };
        say!(listing, template, x, home = listing.function[version].block.expand())
    }
}

impl Question for Read {
    fn names(&self, listing: &Listing) -> Vec<String> {
        let x = listing.variable(self.variable).text;
        let ordinal = if self.ordinal > 1 { format!("/{}", self.ordinal) } else { String::new() };
        let name = |block: &str| format!("{x}/{block}{ordinal}");
        vec![
            name(listing.function.block_name(self.block)),
            name(&listing.label(self.block)),
            x.clone(),
        ]
    }

    fn pose(&self, scene: &mut Scene, answer: &str) -> Wording {
        hide_uses(scene, self.variable);
        let (listing, x) = (&scene.listing, self.variable);
        let chosen = self.named(listing, answer);
        for &version in &rivals(listing)[x] {
            let Some(place) = listing.place(version) else { continue };
            let row = &mut scene.figure.cards[place.card].rows[place.row];
            if listing.has_row(version) {
                row.pick = answer_pick(&to_text(&listing.own_name(version)));
            }
            if chosen == Some(version) {
                (row.color, row.pick) = (Some(0), answer_pick(answer));
            }
        }
        let card = &mut scene.figure.cards[self.block.index()];
        let run = &mut card.rows[self.row].text[self.place];
        (card.mark, run.style, run.subscript) = (Mark::Current, Style::Fresh, "?".into());
        scene.focus = Some(self.block);
        let initial = listing.function[x].initial.map(|it| listing.own_name(it));
        let help = match initial {
            Some(_) => "Click its definition, or type its name. On entry {x} is {initial}.",
            None => "Click its definition, or type its name.",
        };
        let template = "Which version of {x} does the boxed use in {block} read?";
        Wording {
            prompt: say!(listing, template, x, block = self.block),
            help: say!(listing, help, x, initial),
            hint: say!(
                listing,
                "Look upwards in {block}, then in its immediate dominator, and so on. The first \
                 definition of {x} that you meet is the one.",
                block = self.block,
                x
            ),
            placeholder: "A name and its number",
            takes_many: false,
        }
    }

    fn judge(&self, _: &Topic, scene: &mut Scene, answer: &str) -> Reply {
        let listing = &scene.listing;
        match self.named(listing, answer) {
            Some(chosen) if chosen == self.version(listing) => {
                reply(ReplyKind::Right, self.moral(scene))
            }
            Some(chosen) => {
                let evidence = self.why_not(listing, chosen);
                reply(ReplyKind::Wrong, present(scene, evidence))
            }
            None if answer.is_empty() => unreadable("Click a definition, or type its name."),
            None => {
                let x = listing.variable(self.variable).text;
                unreadable(format!("“{}” is no version of {x}.", shorten(answer)))
            }
        }
    }

    fn solve(&self, scene: &mut Scene) -> (Prose, Prose) {
        let version = self.version(&scene.listing);
        single_out(scene, version);
        (scene.listing.own_name(version), self.moral(scene))
    }
}

struct Uses(Value);

impl Uses {
    /// The first instruction of `block` that uses the version.
    fn user(&self, listing: &Listing, block: Block) -> Option<Value> {
        let mut users = listing.uses.of(self.0).iter().map(|using| using.user);
        users.find(|&user| listing.function[user].block == block.into())
    }
}

impl BlockQuestion for Uses {
    fn names(&self, listing: &Listing) -> Vec<String> {
        value_names(listing, self.0)
    }

    fn pose(&self, scene: &mut Scene) -> Wording {
        let x = scene.listing.variable_of(self.0);
        x.into_iter().for_each(|x| hide_uses(scene, x));
        single_out(scene, self.0);
        let (listing, name) = (&scene.listing, scene.listing.own_name(self.0));
        Wording {
            prompt: say!(listing, "Which blocks use {name}?", name),
            help: say!(
                listing,
                "The uses of {x} have lost their numbers. A φ’s operand counts as a use in the φ’s \
                 own block.",
                x
            ),
            hint: say!(
                listing,
                "Follow each path from {name} until an assignment or a φ defines {x} again.",
                name,
                x
            ),
            placeholder: "Click blocks, or type their names",
            takes_many: true,
        }
    }

    fn wanted(&self, listing: &Listing) -> Vec<Block> {
        listing.function.blocks.keys().filter(|&it| self.user(listing, it).is_some()).collect()
    }

    fn why_not(&self, listing: &Listing, block: Block) -> Evidence {
        let (f, x) = (&listing.function, listing.variable_of(self.0));
        let mut read: Vec<Prose> = Vec::new();
        for &user in &f[block].instructions {
            let is_use = listing.is_read(user) || matches!(f[user].op, Op::Phi(_));
            if is_use && listing.variable_of(user) == x {
                for &version in f.operands(user) {
                    let name = listing.own_name(version);
                    read.extend((!read.contains(&name)).then_some(name));
                }
            }
        }
        let template = match read.is_empty() {
            true => "Nothing in {block} reads {x}.",
            false => "{block} reads {x}, but what reaches it there is {read}.",
        };
        Evidence(say!(listing, template, block, x, read), Vec::new())
    }

    fn why(&self, listing: &Listing, block: Block) -> Evidence {
        let (f, name) = (&listing.function, listing.own_name(self.0));
        let mut uses = listing.uses.of(self.0).iter();
        let edge =
            uses.find(|it| Some(it.user) == self.user(listing, block)).and_then(|it| it.edge(f));
        let template = match edge {
            Some(_) => "{block} is missing: its φ takes {name} along {edge}.",
            None => {
                "{block} is missing: {name} is the nearest definition that dominates a use there."
            }
        };
        Evidence(say!(listing, template, block, name, edge), Vec::from_iter(edge))
    }

    fn moral(&self, listing: &Listing) -> Prose {
        let rows = listing.users(Name::Value(self.0)).into_iter().map(|it| listing.code(it));
        let (name, rows) = (listing.own_name(self.0), Vec::from_iter(rows));
        let template =
            if rows.is_empty() { "Nothing uses {name}." } else { "{name} is used by {rows}." };
        say!(listing, template, name, rows)
    }
}
