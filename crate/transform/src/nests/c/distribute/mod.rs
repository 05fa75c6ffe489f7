//! Makes a nest perfect. Scalars sink into the loops that read them, and then each run of statements
//! gets its own copy of the loops around it (Allen and Kennedy's loop distribution).
//!
//! ```text
//! for i                      for i
//!   t = f(i)                   A[i] = 0           piece 0
//!   A[i] = 0         =>      for i
//!   for j                      for j
//!     A[i] += t                  t = f(i)         piece 1
//!                                A[i] += t
//! ```
//!
//! A piece then runs wholly before the next, so no dependence may lead back to an earlier one.

mod checks;

use phiscope_ir::{Op, Span, StatementKind as Kind, Value, Variable};

use super::arithmetic::{INT, Integer};
use super::layout::Writer;
use super::written::{Item, Source, WrittenLoop};
use super::{Cause, Result, refuse};

/// How long a chain of scalars may be written into a loop's head.
const MAX_SUBSTITUTIONS: usize = 4;

/// The checks compare statements in pairs.
pub const MAX_STATEMENTS: usize = 200;

/// One perfect nest of the result.
#[derive(Clone, Debug)]
pub struct Piece<'a> {
    pub path: Vec<&'a WrittenLoop>,
    /// The statements that sank into it, in order.
    pub sunk: Vec<Span>,
    pub own: Vec<Span>,
}

pub struct Distribution<'a> {
    source: Source<'a>,
    root: &'a WrittenLoop,
    pub pieces: Vec<Piece<'a>>,
    /// The declarations that go before all the pieces.
    hoisted: Vec<Span>,
    /// The statements that may sink.
    scalars: Vec<Span>,
    /// Every assignment in the nest.
    sets: Vec<Value>,
    /// Those that are read after it, each with a read.
    escapes: Vec<(Value, Value)>,
}

/// It has checked the scalars. Memory is for [`Distribution::objections`].
pub fn distribute<'a>(source: Source<'a>, root: &'a WrittenLoop) -> Result<Distribution<'a>> {
    source.check_movable(root)?;
    if source.family(root.statement).len() > MAX_STATEMENTS {
        return refuse(Cause::TooLong, root.test);
    }
    let instructions = source.instructions(source.span(root.statement));
    let sets = instructions.filter(|&it| source.assigned(it).is_some()).collect();
    let (pieces, hoisted, scalars) = Default::default();
    let escapes = source.escapes(source.span(root.statement));
    let mut this = Distribution { source, root, pieces, hoisted, scalars, sets, escapes };
    this.split(&[root])?;
    this.sink();
    if let Some(load) = source.loaded_at_start(root).filter(|_| this.pieces.len() > 1) {
        return refuse(Cause::Unrepeatable, source.f[load].span);
    }
    this.check_scalars()?;
    this.check_names()?;
    Ok(this)
}

impl<'a> Piece<'a> {
    fn statements(&self) -> impl Iterator<Item = Span> {
        self.sunk.iter().chain(&self.own).copied()
    }

    fn in_head(&self, span: Span) -> bool {
        self.path.iter().any(|it| it.head_holds(span))
    }

    fn holds(&self, span: Span) -> bool {
        self.in_head(span) || self.statements().any(|it| it.holds(span))
    }
}

impl<'a> Distribution<'a> {
    fn split(&mut self, path: &[&'a WrittenLoop]) -> Result<()> {
        let (source, it) = (self.source, path[path.len() - 1]);
        if let Some(&part) = it.parts().iter().find(|&&part| !source.only_assigns(part, it.index)) {
            return refuse(Cause::BusyHead, part);
        }
        let is_innermost = it.inner().next().is_none();
        let mut piece = Piece { path: path.to_vec(), sunk: Vec::new(), own: Vec::new() };
        for item in &it.items {
            let statement = match *item {
                Item::Statement(statement) => statement,
                Item::Loop(ref inner) => {
                    self.pieces
                        .push(Piece { own: std::mem::take(&mut piece.own), ..piece.clone() });
                    self.split(&[path, &[inner]].concat())?;
                    continue;
                }
            };
            let (span, family) = (source.span(statement), source.family(statement));
            let is_loop = |kind| matches!(kind, Kind::Loop { .. } | Kind::DoLoop);
            let heads_a_loop = |at: Value| {
                source.f[at].block.expand().and_then(|block| source.loops.innermost(block))
                    != Some(it.id)
            };
            if let Some(inner) = family.iter().find(|it| is_loop(it.kind))
                && source.instructions(span).any(heads_a_loop)
            {
                return refuse(
                    if inner.span == span { Cause::NoHead } else { Cause::Hidden },
                    inner.span,
                );
            }
            if !is_innermost {
                if let Some(jump) = source.jumps(statement).next() {
                    return refuse(Cause::Jump, jump.span);
                } else if let Kind::Declaration { .. } = family[0].kind {
                    return refuse(Cause::Declaration, span);
                } else if source.is_idle(statement) {
                    self.hoisted.extend((family[0].kind == Kind::Variables).then_some(span));
                    continue;
                } else if self.may_sink(span, path) {
                    self.scalars.push(span);
                }
            }
            // A macro may make several statements.
            match piece.own.last_mut().filter(|last| last.end > span.start) {
                Some(last) if self.scalars.iter().any(|it| it.end > last.start) => {
                    return refuse(Cause::Macro, span);
                }
                Some(last) => last.end = span.end,
                None => piece.own.push(span),
            }
        }
        self.pieces.push(piece);
        Ok(())
    }

    /// Whether the statement computes scalars afresh on each trip, from what does not change in it.
    fn may_sink(&self, span: Span, path: &[&WrittenLoop]) -> bool {
        let (source, f) = (self.source, self.source.f);
        let variables =
            Vec::from_iter(source.instructions(span).filter_map(|it| source.assigned(it)));
        let is_its =
            |variable: Option<Variable>| variable.is_some_and(|it| variables.contains(&it));
        let is_steady = |instruction: Value| {
            let Some(variable) = f.variable_read(instruction) else { return true };
            let sets = self.sets.iter().filter(|&&set| f[set].op == Op::Set(variable));
            let is_scalar = |&set: &Value| {
                let holds = |it: &Span| it.holds(f[set].span);
                holds(&span) || self.scalars.iter().any(holds)
            };
            let is_in_head = |set: &Value| {
                self.sets.contains(set) && path.iter().any(|it| it.head_holds(f[*set].span))
            };
            let around = source.span(path[path.len() - 1].statement);
            sets.clone().all(is_scalar)
                || source.reaching(instruction, self.root.id).0.iter().all(is_in_head)
                    && sets.filter(|&&set| around.holds(f[set].span)).all(is_in_head)
        };
        let sees_only_it = |read: Value| {
            let (sets, is_carried) = source.reaching(read, self.root.id);
            let is_own = |&set: &Value| source.assigned(set).is_some() && span.holds(f[set].span);
            !is_carried && sets.iter().all(is_own)
        };
        let nest = source.span(self.root.statement);
        let mut reads = source.instructions(nest).filter(|&it| is_its(f.variable_read(it)));
        !variables.is_empty()
            && source.instructions(span).all(|it| !source.has_effect(it) && is_steady(it))
            && self.sets.iter().all(|&set| !is_its(source.assigned(set)) || span.holds(f[set].span))
            && reads.all(sees_only_it)
            && !self.escapes.iter().any(|&(set, _)| span.holds(f[set].span))
    }

    /// The statement that may sink, and that assigns what `read` reads.
    fn scalar_for(&self, read: Value) -> Option<Span> {
        let (f, variable) = (self.source.f, self.source.f.variable_read(read)?);
        let set = self.sets.iter().find(|&&set| f[set].op == Op::Set(variable))?;
        self.scalars.iter().copied().find(|it| it.holds(f[*set].span))
    }

    /// Gives each piece the scalars that it reads, and drops them from those that do not.
    fn sink(&mut self) {
        let reads = |span, scalar| {
            self.source.instructions(span).any(|it| self.scalar_for(it) == Some(scalar))
        };
        let (nest, mut pieces) = (self.source.span(self.root.statement), self.pieces.clone());
        for piece in &mut pieces {
            let mut needed = piece.own.clone();
            // One that nothing reads stays where it is.
            needed.retain(|span| !self.scalars.contains(span) || !reads(nest, *span));
            for &scalar in self.scalars.iter().rev() {
                if needed.iter().any(|&span| reads(span, scalar)) {
                    needed.push(scalar);
                    piece.sunk.splice(0..0, (!piece.own.contains(&scalar)).then_some(scalar));
                }
            }
            piece.own.retain(|span| needed.contains(span));
        }
        let is_innermost =
            |piece: &Piece| piece.path[piece.path.len() - 1].inner().next().is_none();
        pieces.retain(|piece| !piece.own.is_empty() || is_innermost(piece));
        self.pieces = pieces;
    }

    /// The text of a part of a head, with each sunk scalar that it reads written out.
    fn substituted(&self, span: Span, depth: usize) -> Option<String> {
        let (source, f) = (self.source, self.source.f);
        let (mut out, mut at) = (String::new(), span.start);
        let mut reads =
            Vec::from_iter(source.instructions(span).filter(|&it| self.scalar_for(it).is_some()));
        while let Some(place) = (0..reads.len()).min_by_key(|&place| f[reads[place]].span.start) {
            let read = reads.swap_remove(place);
            let (set, variable) = (f.operands(read)[0], f.variable_read(read)?);
            let value = *f.operands(set).first().filter(|_| f[set].op == Op::Set(variable))?;
            let is_plain = |it: Value| !matches!(f[it].op, Op::Load | Op::Cast(_));
            let is_sound = depth < MAX_SUBSTITUTIONS
                && f[read].span.start >= at
                && source.slice(f[read].span) == source.name(variable)
                && f[set].span.holds(f[value].span)
                && f[set].span != f[value].span
                && f[set].flags == f[value].flags & phiscope_ir::Flags::UNSIGNED
                && source.instructions(f[set].span).all(is_plain);
            let text = self.substituted(Some(f[value].span).filter(|_| is_sound)?, depth + 1)?;
            let ty = Integer::of(f, set)?;
            // A constant takes the variable's type without an instruction that says so.
            let has_its_type = matches!(f[value].op, Op::Binary(_) | Op::Copy)
                || ty == INT && text.parse::<i32>().is_ok();
            let text = if has_its_type { text } else { format!("({})({text})", ty.name()) };
            out +=
                &format!("{}({text})", source.slice(Span { start: at, end: f[read].span.start }));
            at = f[read].span.end;
        }
        Some(out + source.slice(Span { start: at, end: span.end }))
    }

    /// Whether the nest is perfect as it is.
    pub fn changes_nothing(&self) -> bool {
        self.pieces.len() == 1 && self.scalars.is_empty()
    }

    pub fn has_sunk(&self) -> bool {
        self.pieces.iter().any(|piece| !piece.sunk.is_empty())
    }

    /// The new nests, and the whole file with them.
    pub fn write(&self) -> (String, String) {
        let mut writer = Writer::new(self.source, self.root);
        if self.changes_nothing() {
            writer.quote(self.source.span(self.root.statement));
            return (writer.excerpt(), self.source.text.into());
        }
        let is_wrapped = !self.hoisted.is_empty() || !writer.is_in_block;
        if is_wrapped {
            writer.open("");
        }
        self.hoisted.iter().for_each(|&declaration| writer.quote(declaration));
        for piece in &self.pieces {
            let spell = |span| self.substituted(span, 0).unwrap_or_default();
            let heads = Vec::from_iter(piece.path.iter().map(|it| self.source.head(it, &spell)));
            let last = piece.path[piece.path.len() - 1];
            let own = if last.inner().next().is_none() { &[last.body] } else { &piece.own[..] };
            let declares = own.iter().any(|&span| self.source.declared(span).next().is_some());
            // A macro may make several statements of one span.
            let is_own = |item: &&Item| match **item {
                Item::Statement(it) => piece.own.iter().any(|own| own.holds(self.source.span(it))),
                Item::Loop(_) => false,
            };
            let is_several = last.items.iter().filter(is_own).count() > 1;
            let has_braces =
                declares || is_several || last.inner().next().is_none() && last.has_braces;
            writer.nest(&heads, &[], &[&piece.sunk, own].concat(), has_braces);
        }
        if is_wrapped {
            writer.close();
        }
        (writer.excerpt(), writer.file(&[], &[]))
    }
}
