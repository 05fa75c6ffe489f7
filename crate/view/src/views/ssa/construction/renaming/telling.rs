//! The sentence, the notes and the panel of each step of renaming.

use cranelift_entity::EntityRef;
use phiscope_analysis::pis::Site;
use phiscope_figure::{Mark, NodeState, Note, NoteKind, Place};
use phiscope_ir::{Block, Edge, Op, Value, Variable};

use super::{Renaming, RowEvents, Step, is_placed, is_placed_phi};
use crate::lesson::Moment;
use crate::listing::{Listing, Name};
use crate::page::{Content, Prose, Section};
use crate::panels::{Algorithm, section};
use crate::prose::{Fresh, plain, say, to_figure};
use crate::views::ssa::construction::pis::stem;

const MAX_STACKS: usize = 10;

const ALGORITHM: Algorithm = Algorithm {
    credit: "Cytron et al., 1991",
    lines: &[
        "rename(b):",
        "  for each instruction x in b:",
        "    if x is not a φ:",
        "      replace each use v by top(v)",
        "    if x defines v: push a new name",
        "  for each successor c of b:",
        "    fill b’s φ slots in c with top(v)",
        "  for each dominator-tree child d of b:",
        "    rename(d)",
        "  pop the names pushed in b",
    ],
};

const WITH_PIS: Algorithm = Algorithm {
    credit: "Cytron et al., 1991, with πs",
    lines: &[
        "rename(b):",
        "  for each instruction or π x in b:",
        "    if x is not a φ:",
        "      replace each use v by top(v)",
        "    if x defines v: push a new name",
        "  for each successor c of b:",
        "    name b’s πs in c; fill b’s φ slots",
        "  for each dominator-tree child d of b:",
        "    rename(d)",
        "  pop the names pushed in b",
    ],
};

impl Renaming {
    pub(super) fn tell(&self, listing: &Listing, step: usize) -> Moment {
        let (block, ref kind) = self.steps[step];
        let mut moment = Moment {
            blocks: vec![(block, Mark::Current)],
            hides_footer: true,
            ..Moment::default()
        };
        let mut bindings = say!(listing, "`b` is {block}", block);
        let line;
        (moment.sentence, line) = match kind {
            Step::Enter(pis) => {
                let mut sentence = entered(listing, block);
                if !pis.is_empty() {
                    let template = " The one way in has named {pis}, which we push.";
                    sentence.extend(say!(listing, template, pis = pis.clone()));
                }
                (sentence, 1)
            }
            &Step::Pi(pi) => {
                let edge = listing.named_on(pi);
                moment.row = Some(pi);
                moment.edges.extend(edge.map(|edge| (edge, Mark::Current)));
                bindings
                    .extend(edge.iter().flat_map(|&it| {
                        say!(listing, ", `c` is {c}", c = listing.function[it].to)
                    }));
                let is_pushed = self.stacks.is_on_top(listing, pi, step);
                (named(listing, pi, is_pushed), if edge.is_some() { 7 } else { 5 })
            }
            Step::Row(instruction, events) => {
                moment.row = Some(*instruction);
                moment.notes.extend(callout(listing, *instruction, events));
                let variable = events.pushed.and_then(|version| listing.variable_of(version));
                bindings.extend(variable.iter().flat_map(|v| say!(listing, ", `v` is {v}", v)));
                (renamed(listing, events), if events.pushed.is_some() { 5 } else { 4 })
            }
            Step::Fill(edge, slots) => {
                moment.edges.push((*edge, Mark::Current));
                bindings.extend(say!(listing, ", `c` is {c}", c = listing.function[*edge].to));
                (filled(listing, *edge, slots), 7)
            }
            Step::Leave(popped) if block == Block::ENTRY => {
                let template = "No block is left, so the walk returns to the root and pops the rest: {popped}.";
                (say!(listing, template, popped), 10)
            }
            Step::Leave(popped) => {
                let template = "{block} and all that it dominates are done, so we pop {popped}: the blocks still to come can be reached without {block}.";
                (say!(listing, template, block, popped), 10)
            }
        };
        let open = listing.dominators.ancestors(block).take(8);
        let is_free =
            |&open: &Block| moment.row.is_none_or(|row| !is_near_phis(listing, row, open));
        moment
            .notes
            .extend(open.filter(is_free).filter_map(|open| self.waiting(listing, open, step)));
        let state =
            |node| if self.entered[node] <= step { NodeState::Done } else { NodeState::Waiting };
        let tree = self.dominance.diagram(listing, Some(block), state);
        let has_pis = listing.added.placed().next().is_some();
        moment.sections.push(section(
            "Dominator tree",
            self.dominance.scope("walked depth first"),
            [tree],
        ));
        moment
            .sections
            .extend((!listing.function.variables.is_empty()).then(|| self.stacks(listing, step)));
        moment.sections.push(if has_pis { WITH_PIS } else { ALGORITHM }.at(line, bindings));
        moment
    }

    /// Beside the phis of `block`, while they lack operands.
    fn waiting(&self, listing: &Listing, block: Block, step: usize) -> Option<Note> {
        let f = &listing.function;
        let row = listing
            .lines(block)
            .iter()
            .take_while(|it| listing.added.is_pi(it.instruction))
            .count();
        let phis = placed_phis(listing, block).count();
        let is_awaited = |&&edge: &&Edge| {
            self.filled[edge] > step && listing.dominators.is_reachable(f[edge].from)
        };
        let from: Vec<Block> =
            f[block].preds.iter().filter(is_awaited).map(|&edge| f[edge].from).collect();
        let first = if phis == 1 && from.len() == 1 {
            "A slot waits for the"
        } else {
            "Slots wait for the"
        };
        (phis > 0 && !from.is_empty()).then(|| Note {
            at: Place { card: block.index(), row },
            kind: NoteKind::Bracket(phis),
            lines: [plain(first), say!(listing, "end of {from}", from)].map(to_figure).into(),
        })
    }

    fn stacks(&self, listing: &Listing, step: usize) -> Section {
        let (f, (block, kind)) = (&listing.function, &self.steps[step]);
        let (changed, note, read) = match kind {
            Step::Row(_, events) => (events.pushed.as_slice(), "just pushed", &events.reads[..]),
            Step::Pi(pi) if self.stacks.is_on_top(listing, *pi, step) => {
                (std::slice::from_ref(pi), "just pushed", &[][..])
            }
            Step::Enter(pis) => (&pis[..], "just pushed", &[][..]),
            Step::Leave(popped) => (&popped[..], "after the pop", &[][..]),
            _ => (&[][..], "", &[][..]),
        };
        let variables = |values: &[Value]| {
            Vec::from_iter(values.iter().filter_map(|&it| listing.variable_of(it)))
        };
        let changed = variables(changed);
        let mut shown: Vec<Variable> = f.variables.keys().take(MAX_STACKS + 1).collect();
        let mut aside = "a use reads the top".to_owned();
        if let Some(followed) = self.followed {
            shown = vec![followed];
        } else if shown.len() > MAX_STACKS {
            let nearby = match *kind {
                Step::Fill(edge, _) => variables(&Vec::from_iter(placed_phis(listing, f[edge].to))),
                _ => variables(&f[*block].instructions),
            };
            shown.clear();
            for variable in changed.iter().copied().chain(variables(read)).chain(nearby) {
                if shown.len() < MAX_STACKS && !shown.contains(&variable) {
                    shown.push(variable);
                }
            }
            shown.sort_unstable();
            aside = format!("{} of {} variables", shown.len(), f.variables.len());
        }
        let stack = |&variable: &Variable| {
            let mut stack = self.stacks.show(listing, variable, step);
            // One note is enough, and several would overlap.
            if changed.first() == Some(&variable) {
                (stack.note, stack.fresh) = (note.into(), !matches!(kind, Step::Leave(_)));
            }
            stack
        };
        section("Version stacks", &aside, [Content::Stacks(shown.iter().map(stack).collect())])
    }
}

fn placed_phis(listing: &Listing, block: Block) -> impl Iterator<Item = Value> {
    let rows = listing.lines(block).iter().map(|line| line.instruction);
    rows.take_while(|&it| is_placed(listing, it)).filter(|&it| is_placed_phi(listing, it))
}

fn named(listing: &Listing, pi: Value, is_pushed: bool) -> Prose {
    let (f, edge) = (&listing.function, listing.named_on(pi));
    let &[source, bound] = f.operands(pi) else { unreachable!("a pi has a source and a bound") };
    let takes = match listing.has_name(bound) {
        true => "takes the current names of its source, {source}, and of its bound, {bound}",
        false => "takes the current name of its source, {source}",
    };
    let block = f[pi].block.unwrap();
    let mut phis = listing.lines(block).iter().map(|line| line.instruction);
    let feeds = phis.any(|it| matches!(f[it].op, Op::Phi(_)) && f.operands(it).contains(&pi));
    let template = match (edge, listing.added.get(pi).map(|name| name.site)) {
        (Some(_), _) if feeds => {
            "When {from} ends, the π on {edge} {takes}. We name it {new}. It feeds a φ of its own block, as the operand for that edge."
        }
        (Some(_), _) => "When {from} ends, the π on {edge} {takes}. We name it {new}.",
        _ if !is_pushed => {
            "The π {takes}. We name it {new}, and the uses that it dominates take that name."
        }
        (_, Some(Site::Edge(_))) => {
            "The π {takes}, from the stacks as they were at the branch. Like any assignment it gets a new name, {new}, which we push."
        }
        _ => "The π {takes}. Like any assignment it gets a new name, {new}, which we push.",
    };
    let takes = say!(listing, takes, source = listing.own_name(source), bound);
    say!(
        listing,
        template,
        from = edge.map(|it| f[it].from),
        edge,
        takes,
        new = Fresh(listing.own_name(pi))
    )
}

/// Whether a callout at `row` would cover the note beside the phis of `block`.
fn is_near_phis(listing: &Listing, row: Value, block: Block) -> bool {
    let phis =
        || listing.lines(block).iter().take_while(|it| is_placed(listing, it.instruction)).count();
    listing.place(row).is_some_and(|place| place.card == block.index() && place.row <= phis() + 1)
}

fn entered(listing: &Listing, block: Block) -> Prose {
    let Some(idom) = listing.dominators.idom(block) else {
        let initial: Vec<Value> =
            listing.function.variables.values().filter_map(|it| it.initial).collect();
        let template = match initial.is_empty() {
            _ if listing.function.variables.is_empty() => {
                "Each value already has one name, so only the πs need new ones. Renaming walks the dominator tree from {block}."
            }
            true => {
                "Renaming walks the dominator tree from {block}, with a stack of names for each variable. At first all are empty."
            }
            false => {
                "Renaming walks the dominator tree from {block}, with a stack of names for each variable. At first they hold only what comes in: {initial}."
            }
        };
        return say!(listing, template, block, initial);
    };
    let template = match listing.function.variables.is_empty() {
        true => {
            "The walk goes down from {idom} to {block}, where the names from its dominators hold."
        }
        false => {
            "The walk goes down from {idom} to {block}. The stacks hold only names from {block}’s dominators, which every path to it has passed."
        }
    };
    say!(listing, template, idom, block)
}

/// What some reads read, each once: the versions, and the variables whose stacks are empty.
fn versions(listing: &Listing, reads: &[Value]) -> (Vec<Value>, Vec<Variable>) {
    let (f, (mut versions, mut unset)) = (&listing.function, (Vec::new(), Vec::new()));
    for &read in reads {
        let (version, variable) = (f.operands(read)[0], f.variable_read(read).unwrap());
        if f[version].op == Op::Undef {
            unset.extend((!unset.contains(&variable)).then_some(variable));
        } else if !versions.contains(&version) {
            versions.push(version);
        }
    }
    (versions, unset)
}

fn renamed(listing: &Listing, events: &RowEvents) -> Prose {
    let (versions, unset) = versions(listing, &events.reads);
    let reading = match (versions.len(), unset.len(), events.pushed) {
        (0, 0, _) => "",
        (_, 1.., _) => {
            "No assignment of {unset} reaches this use: its stack is empty, so the value is undefined, `⊥`."
        }
        (1, _, None) => {
            "A use reads the top of its stack, {versions}: the nearest assignment that dominates it."
        }
        (_, _, None) => {
            "Each use reads the top of its stack, the nearest assignment that dominates it: here {versions}."
        }
        (1, ..) => "The use reads {versions}, the top of its stack.",
        _ => "The uses read {versions}, the tops of their stacks.",
    };
    let mut sentence = say!(listing, reading, versions, unset);
    if let Some(version) = events.pushed {
        let template = match (is_placed(listing, version), events.reads.is_empty()) {
            (true, _) => {
                "A φ is an assignment like any other, so {variable} gets a new name, {new}. The operands are filled in at the ends of the predecessors, not here."
            }
            (false, true) => {
                "This instruction assigns {variable}, so we name the result {new} and push it on {variable}’s stack, where later uses will find it."
            }
            (false, false) => {
                " Then {variable} is assigned, so we name the result {new} and push it."
            }
        };
        let new = Fresh(listing.name_prose(Name::Value(version)));
        sentence.extend(say!(listing, template, variable = stem(listing, version), new));
    }
    sentence
}

fn callout(listing: &Listing, instruction: Value, events: &RowEvents) -> Option<Note> {
    let (versions, unset) = versions(listing, &events.reads);
    let read: Vec<Prose> = (versions.into_iter().map(|version| vec![listing.value(version)]))
        .chain((!unset.is_empty()).then(|| say!(listing, "`⊥`")))
        .collect();
    let lines: &[&str] = match (read.is_empty(), events.pushed) {
        (true, _) => &["Pushes {pushed}"],
        (false, None) => &["Reads {read}"],
        (false, Some(_)) => &["Reads {read},", "then pushes {pushed}"],
    };
    let line = |template: &&str| to_figure(say!(listing, template, read, pushed = events.pushed));
    Some(Note {
        at: listing.place(instruction)?,
        kind: NoteKind::Callout,
        lines: lines.iter().map(line).collect(),
    })
}

fn filled(listing: &Listing, edge: Edge, slots: &[(Value, Value)]) -> Prose {
    let f = &listing.function;
    let versions: Vec<Value> = slots.iter().map(|&(_, version)| version).collect();
    let template = match &versions[..] {
        [only] if f[*only].op == Op::Undef => {
            "Nothing has assigned {variable} on the way to the end of {from}, so along this edge the φ in {to} gets {new}: undefined."
        }
        [_, _, ..] if versions.iter().any(|&it| f[it].op == Op::Undef) => {
            "When {from} ends, the φs in {to} get the tops of their stacks: {new}. An empty stack gives `⊥`, undefined."
        }
        [only] if listing.named_on(*only) == Some(edge) => {
            "Along this edge the φ in {to} gets the result of the edge’s own π, {new}, in place of the top of the stack."
        }
        _ if versions.iter().any(|&it| listing.named_on(it) == Some(edge)) => {
            "When {from} ends, the φs in {to} get {new}: the results of the edge’s own πs, or else the tops of the stacks."
        }
        _ if placed_phis(listing, f[edge].to).any(|phi| listing.variable_of(phi).is_none()) => {
            "When {from} ends, {to} gets the names that hold there: {new}."
        }
        [_] => {
            "When {from} ends, {new} is on top of {variable}’s stack, so that is what the φ in {to} gets along this edge."
        }
        _ => {
            "When {from} ends, the tops of the stacks are {new}, so those are what the φs in {to} get along this edge."
        }
    };
    let variable = slots.first().and_then(|&(phi, _)| listing.variable_of(phi));
    let new: Vec<_> = versions.iter().copied().map(Fresh).collect();
    say!(listing, template, from = f[edge].from, to = f[edge].to, variable, new)
}
