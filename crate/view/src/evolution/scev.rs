//! Expressions as LLVM prints a SCEV, with the few forms that it lacks.

use std::cell::RefCell;
use std::fmt::Write;

use cranelift_entity::SecondaryMap;
use phiscope_analysis::algebra::{
    Algebra, ChainOp, Expr, Node, Operator, factorial_parts, odd_inverse,
};
use phiscope_analysis::evolution::Condition;
use phiscope_analysis::{Loop, Sign};
use phiscope_ir::{Function, Language, Op, Value, Width};
use rustc_hash::FxHashMap;

use crate::Subject;

/// Some forms repeat an operand, so a small expression can print long.
const MAX_LENGTH: usize = 8000;
/// An expression of so many nodes is spelt only once.
const KEPT_SIZE: u32 = 6;

pub struct Scev<'a> {
    subject: &'a Subject,
    f: &'a Function,
    algebra: &'a Algebra,
    /// For a temporary, the first variable version that it is assigned to.
    assigned: SecondaryMap<Value, Option<Value>>,
    kept: RefCell<FxHashMap<(Expr, bool), Box<str>>>,
}

impl<'a> Scev<'a> {
    pub fn new(subject: &'a Subject) -> Scev<'a> {
        let (f, evolutions, mut assigned) =
            (&subject.function, subject.evolutions(), SecondaryMap::<Value, Option<Value>>::new());
        if f.language != Language::Llvm {
            for set in f.instructions().filter(|&value| matches!(f[value].op, Op::Set(_))) {
                assigned[evolutions.origins.of(set)].get_or_insert(set);
            }
        }
        Scev { subject, f, algebra: &evolutions.algebra, assigned, kept: RefCell::default() }
    }

    /// Without a sigil. A temporary that no variable holds is `t.17`.
    pub fn name(&self, value: Value) -> std::borrow::Cow<'a, str> {
        let named = if self.f.name_of(value).is_empty() {
            self.assigned[value].unwrap_or(value)
        } else {
            value
        };
        match self.f.name_of(named) {
            "" => format!("t.{}", value.as_u32()).into(),
            name => name.into(),
        }
    }

    pub fn is_assigned(&self, value: Value) -> bool {
        self.assigned[value].is_some()
    }

    pub fn of_value(&self, value: Value) -> Option<String> {
        let (evolutions, mut out) = (self.subject.evolutions(), String::with_capacity(120));
        let e = evolutions.of(value)?;
        let exact = evolutions.recurrence(value).and_then(|recurrence| {
            recurrence.exact.filter(|_| self.algebra.as_affine(e, recurrence.id).is_some())
        });
        match exact {
            Some((sign, _)) => self.chain(
                &mut out,
                e,
                self.f[value].ty.is_pointer(),
                if sign == Sign::Signed { "<nsw>" } else { "<nuw>" },
            )?,
            None => self.write(&mut out, e, self.f[value].ty.is_pointer())?,
        }
        Some(out)
    }

    pub fn of_integer(&self, e: Expr) -> Option<String> {
        let mut out = String::new();
        self.write(&mut out, e, false).map(|()| out)
    }

    pub fn of_condition(
        &self,
        Condition { left, predicate, right, .. }: Condition,
    ) -> Option<String> {
        let shows_width = |e| {
            self.algebra.has_part(e, &|part| {
                matches!(
                    self.algebra.node(part),
                    Node::Symbol(_) | Node::Steady(..) | Node::Extend(..) | Node::Trunc(_)
                )
            })
        };
        let [a, b] = [self.of_integer(left)?, self.of_integer(right)?];
        let (name, bits) = (predicate.name(), self.algebra.width(left).bits());
        if shows_width(left) || shows_width(right) {
            return Some(format!("{a} {name} {b}"));
        }
        // Constants and chains alone do not tell at which width they are compared.
        let cast = if predicate.is_signed() { "sext" } else { "zext" };
        Some(format!("({cast} i{bits} {a} to i{0}) {name} ({cast} i{bits} {b} to i{0})", 2 * bits))
    }

    /// With `is_pointer`, one part of `e` is the base, and needs no `ptrtoint`.
    fn write(&self, out: &mut String, e: Expr, is_pointer: bool) -> Option<()> {
        (out.len() < MAX_LENGTH).then_some(())?;
        if self.algebra.size(e) < KEPT_SIZE {
            return self.spell(out, e, is_pointer);
        }
        if let Some(text) = self.kept.borrow().get(&(e, is_pointer)) {
            out.push_str(text);
            return (out.len() < MAX_LENGTH).then_some(());
        }
        let start = out.len();
        self.spell(out, e, is_pointer)?;
        self.kept.borrow_mut().insert((e, is_pointer), out[start..].into());
        (out.len() < MAX_LENGTH).then_some(())
    }

    fn spell(&self, out: &mut String, e: Expr, is_pointer: bool) -> Option<()> {
        let width = self.algebra.width(e);
        match *self.algebra.node(e) {
            Node::Const(0) if is_pointer => out.push_str("null"),
            Node::Const(number) => constant(out, number, width),
            Node::Symbol(value) | Node::Steady(value, _)
                if self.f[value].ty.is_pointer() && !is_pointer =>
            {
                out.push_str("(ptrtoint ptr ");
                self.write(out, e, true)?;
                write!(out, " to i{})", width.bits()).ok()?;
            }
            Node::Symbol(value) | Node::Steady(value, _) => sigiled(
                out,
                if self.f[value].op == Op::Global { '@' } else { '%' },
                &self.name(value),
            ),
            Node::Sum(number, ref terms) => self.sum(out, number, terms, is_pointer, width)?,
            Node::Product(ref factors) => self.list(out, "(", factors, " * ", false)?,
            Node::Binary(op, a, b) => self.binary(out, op, a, b, is_pointer)?,
            Node::Extend(_, inner) | Node::Trunc(inner) => {
                let cast = match self.algebra.node(e) {
                    Node::Extend(Sign::Signed, _) => "sext",
                    Node::Extend(Sign::Unsigned, _) => "zext",
                    _ => "trunc",
                };
                let mut digits = itoa::Buffer::new();
                out.extend(["(", cast, " i", digits.format(self.algebra.width(inner).bits()), " "]);
                self.write(out, inner, false)?;
                out.extend([" to i", digits.format(width.bits()), ")"]);
            }
            Node::Ctlz(inner) => self.list(out, "ctlz(", &[inner], "", false)?,
            Node::Choose(top, count) => self.binomial(out, top, count, width)?,
            Node::Chain(_) => self.chain(out, e, is_pointer, "")?,
            Node::Peeled { id, first, rest } => self
                .list(out, "peeled(", &[first, rest], ", ", is_pointer)
                .map(|()| self.loop_tag(out, id))?,
            Node::Periodic(id, ref entries) => self
                .list(out, "periodic(", entries, ", ", is_pointer)
                .map(|()| self.loop_tag(out, id))?,
        }
        Some(())
    }

    fn list(
        &self,
        out: &mut String,
        open: &str,
        parts: &[Expr],
        between: &str,
        is_pointer: bool,
    ) -> Option<()> {
        for (place, &part) in parts.iter().enumerate() {
            out.push_str(if place == 0 { open } else { between });
            self.write(out, part, is_pointer)?;
        }
        out.push(')');
        Some(())
    }

    fn sum(
        &self,
        out: &mut String,
        number: u128,
        terms: &[(Expr, u128)],
        is_pointer: bool,
        width: Width,
    ) -> Option<()> {
        let is_base = |part| matches!(*self.algebra.node(part), Node::Symbol(value) | Node::Steady(value, _) if self.f[value].ty.is_pointer());
        let base = terms
            .iter()
            .position(|&(term, by)| is_pointer && by == 1 && self.algebra.has_part(term, &is_base));
        let is_bracketed = number != 0 || terms.len() > 1;
        out.push_str(if is_bracketed { "(" } else { "" });
        if number != 0 {
            constant(out, number, width);
        }
        // The base comes last.
        for (order, place) in
            (0..terms.len()).filter(|&place| Some(place) != base).chain(base).enumerate()
        {
            let (term, by) = terms[place];
            out.push_str(if order > 0 || number != 0 { " + " } else { "" });
            if by == 1 {
                self.write(out, term, Some(place) == base)?;
                continue;
            }
            out.push('(');
            constant(out, by, width);
            match self.algebra.node(term) {
                Node::Product(factors) => self.list(out, " * ", factors, " * ", false)?,
                _ => self.list(out, " * ", &[term], "", false)?,
            }
        }
        out.push_str(if is_bracketed { ")" } else { "" });
        Some(())
    }

    fn binary(
        &self,
        out: &mut String,
        op: Operator,
        a: Expr,
        b: Expr,
        is_pointer: bool,
    ) -> Option<()> {
        let width = self.algebra.width(a);
        let between = match op {
            Operator::UDiv => " /u ",
            Operator::SDiv => " /s ",
            Operator::LShr => " lshr ",
            Operator::AShr => " ashr ",
            Operator::SMax => " smax ",
            Operator::SMin => " smin ",
            Operator::UMax => " umax ",
            Operator::UMin => " umin ",
            Operator::UMinSeq => " umin_seq ",
            _ => {
                let (x, y) = (self.of_integer(a)?, self.of_integer(b)?);
                let range = self.algebra.range(a, Sign::Unsigned);
                let has_room = |&by: &u128| {
                    by > 0 && range.low >= 0 && by - 1 <= width.unsigned_max() - range.high as u128
                };
                return match (op, self.algebra.as_const(b).filter(has_room)) {
                    (Operator::CeilDiv, Some(by)) => write!(out, "(({} + {x}) /u {y})", by - 1),
                    (Operator::CeilDiv, _) => {
                        write!(out, "((({x} + (-1 * (1 umin {x}))) /u {y}) + (1 umin {x}))")
                    }
                    (Operator::URem, _) => write!(out, "({x} + (-1 * ({x} /u {y}) * {y}))"),
                    (Operator::SRem, _) => write!(out, "({x} + (-1 * ({x} /s {y}) * {y}))"),
                    _ => write!(
                        out,
                        "({x} * ({} lshr ({} + (-1 * {y}))))",
                        width.signed_min(),
                        width.bits() - 1
                    ),
                }
                .ok();
            }
        };
        self.list(out, "(", &[a, b], between, is_pointer && op.is_choice())
    }

    /// The factorial's odd part has an inverse; its twos are divided out with extra bits.
    fn binomial(&self, out: &mut String, top: Expr, count: u32, width: Width) -> Option<()> {
        let ((twos, odd), wide) = (factorial_parts(count), self.algebra.width(top).bits());
        let top = self.of_integer(top).filter(|_| wide == width.bits() + twos)?;
        let falling: String = (1..count).map(|less| format!(" * (-{less} + {top})")).collect();
        let quotient =
            format!("(trunc i{wide} (({top}{falling}) /u {}) to i{})", 1 << twos, width.bits());
        if odd == 1 {
            write!(out, "{quotient}")
        } else {
            write!(out, "({} * {quotient})", width.signed(odd_inverse(odd)))
        }
        .ok()
    }

    fn chain(&self, out: &mut String, e: Expr, is_pointer: bool, flags: &str) -> Option<()> {
        let id = self.algebra.node(e).own_loop()?;
        let mut last = e;
        out.push('{');
        for link in self.algebra.links(e, id) {
            self.write(out, link.start, is_pointer && last == e)?;
            out.extend([",", chain_operator(link.op), ","]);
            last = link.step;
        }
        self.write(out, last, false)?;
        out.push('}');
        out.push_str(flags);
        self.loop_tag(out, id);
        Some(())
    }

    fn loop_tag(&self, out: &mut String, id: Loop) {
        out.push('<');
        sigiled(out, '%', self.f.block_name(self.subject.loops[id].header));
        out.push('>');
    }
}

pub fn chain_operator(op: ChainOp) -> &'static str {
    match op {
        ChainOp::Add => "+",
        ChainOp::Mul => "*",
        ChainOp::LShr => "lshr",
        ChainOp::AShr => "ashr",
        ChainOp::UDiv => "/u",
        ChainOp::SDiv => "/s",
    }
}

fn constant(out: &mut String, number: u128, width: Width) {
    match width {
        Width::BOOL => out.push_str(if number == 0 { "false" } else { "true" }),
        _ => out.push_str(itoa::Buffer::new().format(width.signed(number))),
    }
}

fn sigiled(out: &mut String, sigil: char, name: &str) {
    out.push(sigil);
    match name
        .bytes()
        .all(|it| it.is_ascii_alphanumeric() || matches!(it, b'.' | b'_' | b'$' | b'-'))
    {
        true => out.push_str(name),
        false => out.extend(["\"", name, "\""]),
    }
}
