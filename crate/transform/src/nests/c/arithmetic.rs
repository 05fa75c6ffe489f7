//! C expressions that have the value which they would have in mathematics.
//!
//! Each knows its type and its range. Where C would overflow, wrap or convert a value out of its
//! range, the operands are first made `long`; where that is not enough, there is no expression.

use phiscope_analysis::Interval;
use phiscope_analysis::affine::Affine;
use phiscope_ir::{Flags, Function, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Integer {
    pub bits: u32,
    pub is_unsigned: bool,
}

pub const INT: Integer = Integer { bits: 32, is_unsigned: false };
pub const LONG: Integer = Integer { bits: 64, is_unsigned: false };

impl Integer {
    pub fn of(f: &Function, value: Value) -> Option<Integer> {
        let Type::Int(bits @ 8..=64) = f[value].ty else { return None };
        Some(Integer { bits, is_unsigned: f[value].flags.contains(Flags::UNSIGNED) })
    }

    pub fn range(self) -> Interval {
        let half = 1i128 << (self.bits - 1);
        if self.is_unsigned {
            Interval::new(0, 2 * half - 1)
        } else {
            Interval::new(-half, half - 1)
        }
    }

    pub fn name(self) -> &'static str {
        let names = match self.bits {
            ..=8 => ["signed char", "unsigned char"],
            9..=16 => ["short", "unsigned short"],
            17..=32 => ["int", "unsigned"],
            _ => ["long", "unsigned long"],
        };
        names[usize::from(self.is_unsigned)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Loose,
    Sum,
    Product,
    Tight,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub text: String,
    pub binding: Binding,
    /// After promotion.
    ty: Integer,
    pub range: Interval,
}

impl Term {
    pub fn new(text: String, binding: Binding, ty: Integer, range: Interval) -> Term {
        Term { text, binding, ty: if ty.bits < INT.bits { INT } else { ty }, range }
    }

    pub fn number(number: i64) -> Term {
        let ty = if number.unsigned_abs() <= i32::MAX as u64 { INT } else { LONG };
        Term::new(number.to_string(), Binding::Tight, ty, Interval::point(number.into()))
    }

    pub fn as_number(&self) -> Option<i64> {
        self.text.parse().ok()
    }

    /// Its text where an operand must bind at least as `tightly`.
    pub fn within(&self, tightly: Binding) -> String {
        if self.binding < tightly { format!("({})", self.text) } else { self.text.clone() }
    }

    /// The same bits as another type, whose `range` they lie in.
    pub fn cast(&self, ty: Integer, range: Interval) -> Term {
        let text = match self.as_number() {
            Some(number) if ty == LONG => format!("{number}L"),
            _ => format!("({}){}", ty.name(), self.within(Binding::Tight)),
        };
        Term::new(text, Binding::Tight, ty, range)
    }

    pub fn narrowed(self, known: Interval) -> Term {
        Term { range: self.range.meet(known).unwrap_or(self.range), ..self }
    }

    /// The operands in a form whose common type holds both and the `result`, and that type.
    fn exact(a: &Term, b: &Term, result: Interval) -> Option<(Term, Term, Integer)> {
        let (mut a, mut b, all) = (a.clone(), b.clone(), result.hull(a.range).hull(b.range));
        if !a.ty.max(b.ty).range().contains(all) {
            for operand in [&mut a, &mut b].into_iter().filter(|operand| operand.ty > LONG) {
                *operand = operand.cast(LONG, operand.range);
            }
            if a.ty.max(b.ty) < LONG {
                let operand = if b.as_number().is_some() { &mut b } else { &mut a };
                *operand = operand.cast(LONG, operand.range);
            }
        }
        let ty = a.ty.max(b.ty);
        ty.range().contains(all).then_some((a, b, ty))
    }

    /// `sign` is `+`, `-`, `*`, a comparison, or `/` by a positive number.
    pub fn binary(&self, sign: &str, other: &Term) -> Option<Term> {
        let (range, binding, right) = match sign {
            "+" => (self.range.plus(other.range), Binding::Sum, Binding::Product),
            "-" => (self.range.plus(other.range.negated()), Binding::Sum, Binding::Product),
            "*" => (self.range.times(other.range), Binding::Product, Binding::Tight),
            "/" => (quotient(self.range, other.range.low), Binding::Product, Binding::Tight),
            _ => (Interval::new(0, 1), Binding::Loose, Binding::Sum),
        };
        let (a, b, ty) = Term::exact(self, other, range)?;
        let text = format!("{} {sign} {}", a.within(binding.max(Binding::Sum)), b.within(right));
        Some(Term::new(text, binding, ty, range))
    }

    fn negated(&self) -> Option<Term> {
        let range = self.range.negated();
        let (operand, _, ty) = Term::exact(self, self, range)?;
        Some(Term::new(format!("-{}", operand.within(Binding::Tight)), Binding::Product, ty, range))
    }

    /// Divided by a power of two, and rounded down.
    pub fn shifted(&self, bits: i64) -> Option<Term> {
        let bits = u32::try_from(bits).ok().filter(|&bits| bits < self.ty.bits)?;
        let range = Interval::new(self.range.low >> bits, self.range.high >> bits);
        Some(Term::new(
            format!("{} >> {bits}", self.within(Binding::Tight)),
            Binding::Loose,
            self.ty,
            range,
        ))
    }

    /// The greater or the lesser, without a macro.
    pub fn extreme(is_max: bool, a: &Term, b: &Term) -> Option<Term> {
        let range = extremes(is_max, a.range, b.range);
        let (a, b, ty) = Term::exact(a, b, range)?;
        let (a, b, sign) =
            (a.within(Binding::Sum), b.within(Binding::Sum), if is_max { '>' } else { '<' });
        Some(Term::new(format!("{a} {sign} {b} ? {a} : {b}"), Binding::Loose, ty, range))
    }

    /// A use of a macro whose value lies in `range`.
    pub fn call(name: &str, a: &Term, b: &Term, range: Interval) -> Option<Term> {
        let (a, b, ty) = Term::exact(a, b, range)?;
        Some(Term::new(format!("{name}({}, {})", a.text, b.text), Binding::Tight, ty, range))
    }

    /// What is added comes before what is taken away. `names` is by variable.
    pub fn of(form: &Affine, names: &[Option<Term>]) -> Option<Term> {
        let mut parts = Vec::new();
        for sign in [1, -1] {
            for (variable, by) in form.terms().filter(|term| term.1.signum() == sign) {
                parts.push((by, names.get(variable)?.clone()?));
            }
        }
        if form.constant != 0 || parts.is_empty() {
            let leads = form.constant > 0 && parts.first().is_some_and(|part| part.0 < 0);
            let constant = (form.constant.signum() | 1, Term::number(form.constant.abs()));
            parts.insert(if leads { 0 } else { parts.len() }, constant);
        }
        let scaled = |by: i64, name: Term| match (by, name.as_number()) {
            (1, _) => Some(name),
            (-1, Some(number)) => Some(Term::number(-number)),
            (-1, None) => name.negated(),
            _ => Term::number(by).binary("*", &name),
        };
        let mut parts = parts.into_iter();
        let first = parts.next().and_then(|(by, name)| scaled(by, name))?;
        parts.try_fold(first, |sum, (by, name)| {
            sum.binary(if by < 0 { "-" } else { "+" }, &scaled(by.abs(), name)?)
        })
    }
}

/// Holds the quotient, rounded either way. The divisor is positive.
pub fn quotient(range: Interval, divisor: i128) -> Interval {
    Interval::new(range.low.div_euclid(divisor), -(-range.high).div_euclid(divisor))
}

/// Holds the greater, or the lesser, of a number from each.
pub fn extremes(is_max: bool, a: Interval, b: Interval) -> Interval {
    let pick = if is_max { i128::max } else { i128::min };
    Interval::new(pick(a.low, b.low), pick(a.high, b.high))
}
