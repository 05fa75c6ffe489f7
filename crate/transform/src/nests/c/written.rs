//! Matches the loops of the IR with the statements that they were written as.

use phiscope_analysis::nest::MAX_DEPTH;
use phiscope_analysis::{Loop, Loops, Uses};
use phiscope_ir::{Flags, Function, Intrinsic, Language, Op, Span, Value, Variable};
use phiscope_ir::{Statement, StatementKind as Kind};
use rustc_hash::FxHashSet;

use super::{Cause, Result, refuse};

/// A C function in pruned SSA form, and its file.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub text: &'a str,
    pub f: &'a Function,
    pub loops: &'a Loops,
}

/// A `for`, or a `while` taken together with the statements that start and step its index:
///
/// ```text
/// i = 0;                start
/// while (i < n) {       test
///   ...                 items
///   i++;                step
/// }
/// ```
#[derive(Clone, Debug)]
pub struct WrittenLoop {
    pub id: Loop,
    pub index: Variable,
    /// Its place among the function's statements.
    pub statement: usize,
    /// Either of `start` and `step` may be empty.
    pub start: Span,
    pub test: Span,
    pub step: Span,
    /// The text before the body, if all three parts are in it.
    pub head: Option<Span>,
    pub items: Vec<Item>,
    /// The text of the items, with the comments around them.
    pub body: Span,
    pub has_braces: bool,
}

#[derive(Clone, Debug)]
pub enum Item {
    Statement(usize),
    Loop(WrittenLoop),
}

impl WrittenLoop {
    pub fn parts(&self) -> [Span; 3] {
        [self.start, self.test, self.step]
    }

    pub fn head_holds(&self, span: Span) -> bool {
        self.parts().iter().any(|part| part.holds(span))
    }

    pub fn inner(&self) -> impl Iterator<Item = &WrittenLoop> {
        self.items.iter().filter_map(|item| if let Item::Loop(it) = item { Some(it) } else { None })
    }
}

impl<'a> Source<'a> {
    pub fn slice(self, span: Span) -> &'a str {
        self.text.get(span.range()).unwrap_or_default()
    }

    pub fn span(self, statement: usize) -> Span {
        self.f.statements[statement].span
    }

    /// The statement, and those in it.
    pub(super) fn family(self, statement: usize) -> &'a [Statement] {
        &self.f.statements[statement..=statement + self.f.statements[statement].inner as usize]
    }

    /// Those of the function's own body if there is no `parent`.
    pub(super) fn children(self, parent: Option<usize>) -> Vec<usize> {
        let end = parent.map_or(self.f.statements.len(), |it| it + self.family(it).len());
        let (mut children, mut next) = (Vec::new(), parent.map_or(0, |it| it + 1));
        while next < end {
            children.push(next);
            next += self.family(next).len();
        }
        children
    }

    pub(super) fn parent(self, statement: usize) -> Option<usize> {
        (0..statement).rev().find(|&other| other + self.family(other).len() > statement)
    }

    pub(super) fn instructions(self, span: Span) -> impl Iterator<Item = Value> {
        let blocks = self.f.blocks.values();
        let near = blocks.filter(move |it| it.span.start < span.end && span.start < it.span.end);
        let all = near.flat_map(|block| block.instructions.iter().copied());
        all.filter(move |&it| span.holds(self.f[it].span) && !matches!(self.f[it].op, Op::Phi(_)))
    }

    /// The variable of the source that `instruction` assigns.
    pub(super) fn assigned(self, instruction: Value) -> Option<Variable> {
        let Op::Set(variable) = self.f[instruction].op else { return None };
        Some(variable).filter(|&variable| !self.f[variable].span.is_empty())
    }

    pub(super) fn mentioned(self, instruction: Value) -> Option<Variable> {
        self.assigned(instruction).or(self.f.variable_read(instruction))
    }

    /// Whether `instruction` does something other than compute, load or assign.
    pub(super) fn has_effect(self, instruction: Value) -> bool {
        let data = &self.f[instruction];
        match data.op {
            Op::Store | Op::Call | Op::Other | Op::Return | Op::Unreachable => true,
            Op::Intrinsic(Intrinsic::Assume) => true,
            _ => data.flags.contains(Flags::VOLATILE),
        }
    }

    /// Whether the text does nothing but declare and assign `index`.
    pub(super) fn only_assigns(self, span: Span, index: Variable) -> bool {
        let is_idle = |it| !self.has_effect(it) && self.assigned(it).is_none_or(|it| it == index);
        self.instructions(span).all(is_idle)
            && self.declared(span).all(|it| it == index)
            && !self.declares_more(span)
    }

    /// Whether the text declares something other than variables, such as an array or a type.
    pub(super) fn declares_more(self, span: Span) -> bool {
        let mut inside = self.f.statements.iter().filter(|it| span.holds(it.span));
        inside.any(|it| matches!(it.kind, Kind::Declaration { .. }))
    }

    /// Whether the statement is empty, or only declares variables.
    pub fn is_idle(self, statement: usize) -> bool {
        let it = self.f.statements[statement];
        it.kind == Kind::Block && it.inner == 0
            || it.kind == Kind::Variables && self.instructions(it.span).next().is_none()
    }

    /// A name that a slide never declares has the span of its first mention, and is not among them.
    pub(super) fn declared(self, span: Span) -> impl Iterator<Item = Variable> {
        let is_declared = |name: Span| {
            let last = self.f.statements.partition_point(|it| it.span.start <= name.start);
            let around = self.f.statements[..last].iter().rfind(|it| it.span.holds(name));
            around.is_some_and(|it| matches!(it.kind, Kind::Variables | Kind::Declaration { .. }))
        };
        let variables = self.f.variables.iter();
        variables.filter(move |it| span.holds(it.1.span) && is_declared(it.1.span)).map(|it| it.0)
    }

    /// As the source has it, without the prime that tells namesakes apart.
    pub(super) fn name(self, variable: Variable) -> &'a str {
        stem(&self.f[self.f[variable].name])
    }

    /// The outermost of the loops that are to be rewritten, with those in it.
    pub fn written(self, id: Loop) -> Result<WrittenLoop> {
        let header = self.loops[id].header;
        if self.f.language != Language::C {
            return refuse(Cause::NotC, self.f[header].span);
        }
        let branch = self.f.terminator(header).map(|it| self.f[it].span).unwrap_or_default();
        let is_it = |&statement: &usize| {
            matches!(self.f.statements[statement].kind, Kind::Loop { test, .. } if test.holds(branch))
                && self.loop_of(statement) == Some(id)
        };
        let Some(statement) = (0..self.f.statements.len()).find(is_it) else {
            return refuse(Cause::NoHead, self.f[header].span);
        };
        let parent = self.parent(statement);
        let siblings = self.children(parent);
        self.check_apart(&siblings, statement)?;
        if parent.is_some_and(|parent| self.span(parent).start >= self.span(statement).start) {
            return refuse(Cause::Macro, self.span(statement));
        }
        let is_in_block = parent.is_none_or(|it| self.f.statements[it].kind == Kind::Block);
        let before = siblings.into_iter().rfind(|&it| it < statement && is_in_block);
        let mut root = self.read_loop(id, statement, before)?;
        // The statement before the nest stays, so a second start must not declare the index again.
        if root.start.end <= self.span(statement).start
            && let Some(set) = self.instructions(root.start).last()
        {
            root.start = self.f[set].span;
        }
        Ok(root)
    }

    /// The loop whose header is the test of this statement.
    fn loop_of(self, statement: usize) -> Option<Loop> {
        let Kind::Loop { test, .. } = self.f.statements[statement].kind else { return None };
        let branches = self.instructions(test).filter(|&it| self.f[it].op == Op::Branch);
        branches.filter_map(|branch| self.loops.headed_by(self.f[branch].block.expand()?)).next()
    }

    /// All that a macro makes has the span of its use.
    fn check_apart(self, siblings: &[usize], statement: usize) -> Result<()> {
        let span = self.span(statement);
        let overlaps = |other: Span| other.start < span.end && span.start < other.end;
        let next = self.f.statements.get(statement + self.family(statement).len());
        let others = siblings.iter().filter(|&&it| it != statement).map(|&it| self.span(it));
        match others.chain(next.map(|it| it.span)).any(overlaps) {
            true => refuse(Cause::Macro, span),
            false => Ok(()),
        }
    }

    /// A loop that is too deep for any nest stays a statement, which bounds the recursion.
    fn read_loop(self, id: Loop, statement: usize, before: Option<usize>) -> Result<WrittenLoop> {
        let (f, span) = (self.f, self.span(statement));
        let children = self.children(Some(statement));
        let (Kind::Loop { mut start, test, mut step }, Some(&whole)) =
            (f.statements[statement].kind, children.last())
        else {
            return refuse(Cause::NoHead, span);
        };
        let head = Span { start: span.start, end: self.span(whole).start };
        if !head.holds(test) {
            return refuse(Cause::Macro, span);
        }
        let is_tested =
            |&it: &Variable| self.instructions(test).any(|x| self.mentioned(x) == Some(it));
        let carried = f.phis(self.loops[id].header).filter_map(|phi| Some(f.versions[phi]?.0));
        let Some(index) = carried.into_iter().find(is_tested) else {
            return refuse(Cause::NoHead, test);
        };

        let (mut inside, mut body, mut has_braces) = (vec![whole], self.span(whole), false);
        while let [only] = inside[..]
            && f.statements[only].kind == Kind::Block
            && self.slice(self.span(only)).starts_with('{')
            && self.slice(self.span(only)).ends_with('}')
        {
            body = Span { start: self.span(only).start + 1, end: self.span(only).end - 1 };
            (inside, has_braces) = (self.children(Some(only)), true);
        }
        let runs_index = |&other: &usize| {
            let it = f.statements[other];
            let last = self.instructions(it.span).last();
            matches!(it.kind, Kind::Other | Kind::Variables)
                && it.inner == 0
                && last.is_some_and(|last| self.assigned(last) == Some(index))
                && self.only_assigns(it.span, index)
        };
        let mut is_whole = true;
        if self.instructions(start).next().is_none() {
            (start, is_whole) =
                (before.filter(runs_index).map(|it| self.span(it)).unwrap_or_default(), false);
        }
        let continues = self.jumps(whole).any(|jump| jump.kind == Kind::Continue);
        if step.is_empty()
            && !continues
            && let Some(last) = inside.last().copied().filter(runs_index)
        {
            self.check_apart(&inside, last)?;
            inside.pop();
            (step, body.end, is_whole) = (self.span(last), self.span(last).start, false);
        }

        let mut items = Vec::new();
        for (place, &child) in inside.iter().enumerate() {
            let is_shallow = |&inner: &Loop| self.loops[inner].depth <= 2 * MAX_DEPTH;
            let Some(inner) = self.loop_of(child).filter(is_shallow) else {
                items.push(Item::Statement(child));
                continue;
            };
            self.check_apart(&inside, child)?;
            let before = place.checked_sub(1).map(|place| inside[place]);
            let before = before.filter(|_| matches!(items.last(), Some(Item::Statement(_))));
            match self.read_loop(inner, child, before) {
                Ok(inner) => {
                    items.pop_if(|_| before.is_some_and(|it| self.span(it) == inner.start));
                    items.push(Item::Loop(inner));
                }
                Err(_) => items.push(Item::Statement(child)),
            }
        }
        let head = is_whole.then_some(head);
        Ok(WrittenLoop { id, index, statement, start, test, step, head, items, body, has_braces })
    }

    /// The statements in `statement` that may take control out of it or into it.
    pub(super) fn jumps(self, statement: usize) -> impl Iterator<Item = Statement> {
        let (mut loop_end, mut switch_end) = (0, 0);
        let family = self.family(statement).iter().copied().enumerate();
        family.filter_map(move |(place, it)| {
            let end = place + it.inner as usize + 1;
            let (in_loop, in_switch) = (place < loop_end, place < switch_end);
            match it.kind {
                Kind::Loop { .. } | Kind::DoLoop => loop_end = loop_end.max(end),
                Kind::Switch => switch_end = switch_end.max(end),
                Kind::Continue if !in_loop => return Some(it),
                Kind::Break if !in_loop && !in_switch => return Some(it),
                Kind::Case if !in_switch => return Some(it),
                Kind::Label | Kind::Leave => return Some(it),
                _ => {}
            }
            None
        })
    }

    /// A load in the start of `it`. It is outside the loop, so no dependence says if the loop changes it.
    pub(super) fn loaded_at_start(self, it: &WrittenLoop) -> Option<Value> {
        self.instructions(it.start).find(|&value| self.f[value].op == Op::Load)
    }

    /// The head of a `for` that runs `it`. `spell` gives the text at a span.
    pub(super) fn head(self, it: &WrittenLoop, spell: &dyn Fn(Span) -> String) -> String {
        if let Some(head) = it.head {
            let text = spell(head);
            // A comment may follow it.
            let parts_end = it.parts().iter().map(|part| part.end).max().unwrap_or(head.end);
            let tail = self.slice(Span { start: parts_end, end: head.end });
            if matches!(tail.trim(), "" | ")" | ";)") {
                return text.trim_end().into();
            }
        }
        let [start, test, step] = it.parts().map(|it| spell(it).trim_end_matches(';').to_owned());
        format!("for ({start}; {test}; {step})")
    }

    /// What `read` may see, through the phis of the loop `id`: assignments in the loop, and values
    /// from before it. Also says whether one of them comes round a back edge.
    pub(super) fn reaching(self, read: Value, id: Loop) -> (Vec<Value>, bool) {
        let (f, mut pending) = (self.f, self.f.operands(read).to_vec());
        let (mut seen, mut found, mut is_carried) = (FxHashSet::default(), Vec::new(), false);
        while let Some(value) = pending.pop() {
            match (f[value].op, f[value].block.expand()) {
                _ if !seen.insert(value) => {}
                (Op::Phi(_), Some(block)) if self.loops.contains(id, block) => {
                    is_carried |= self.loops.headed_by(block).is_some();
                    pending.extend(f.operands(value));
                }
                _ => found.push(value),
            }
        }
        (found, is_carried)
    }

    /// Each read outside `span` that may see an assignment within it, after such an assignment.
    pub(super) fn escapes(self, span: Span) -> Vec<(Value, Value)> {
        let (f, uses) = (self.f, Uses::new(self.f));
        let sets = self.instructions(span).filter(|&it| self.assigned(it).is_some());
        let mut pending = Vec::from_iter(sets.map(|set| (set, set)));
        let (mut seen, mut escapes) = (FxHashSet::default(), Vec::new());
        while let Some((set, value)) = pending.pop() {
            for user in uses.of(value).iter().map(|using| using.user) {
                match f[user].op {
                    Op::Phi(_) => pending.extend(seen.insert(user).then_some((set, user))),
                    _ if span.holds(f[user].span) || f.variable_read(user).is_none() => {}
                    _ => escapes.push((set, user)),
                }
            }
        }
        escapes
    }

    /// What only a rewrite of the text would trip over.
    pub(super) fn check_movable(self, root: &WrittenLoop) -> Result<()> {
        let span = self.span(root.statement);
        let mut at = span.start as usize;
        for line in self.slice(span).split_inclusive(['\n', '\r']) {
            if line.trim_start().starts_with('#') {
                return refuse(Cause::Directive, (at..at + line.trim_end().len()).into());
            }
            at += line.len();
        }
        // It would promise of the new outer loop what was true of the old.
        let before = self.text[..span.start as usize].trim_end();
        let start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        if before[start..].trim_start().starts_with('#') && before[start..].contains("pragma omp") {
            return refuse(Cause::Directive, (start..before.len()).into());
        }
        match self.jumps(root.statement).next() {
            Some(jump) => refuse(Cause::Jump, jump.span),
            None => Ok(()),
        }
    }
}

pub(super) fn stem(name: &str) -> &str {
    name.split(['′', '″']).next().unwrap_or(name)
}
