//! Writes a counter's bounds as the head of a `for`.

use phiscope_analysis::Interval;
use phiscope_analysis::affine::{Affine, System};
use phiscope_analysis::nest::Bound;

use super::arithmetic::{Binding, INT, Integer, Term, extremes, quotient};
use crate::nests::schedule::Counter;

/// The macros that bounds use, each with its definition. C's own division rounds towards zero.
pub const MACROS: [(&str, &str); 4] = [
    ("MAX", "(a, b) ((a) > (b) ? (a) : (b))"),
    ("MIN", "(a, b) ((a) < (b) ? (a) : (b))"),
    ("CEILD", "(a, b) ((a) / (b) + ((a) % (b) > 0))"),
    ("FLOORD", "(a, b) ((a) / (b) - ((a) % (b) < 0))"),
];

/// Each macro names its arguments twice, so more bounds on one side would expand to too much.
const MAX_BOUNDS: usize = 16;

/// What can be named where a head stands, and what is known there.
#[derive(Clone)]
pub struct Scope<'a> {
    /// By variable.
    pub names: Vec<Option<Term>>,
    pub facts: System,
    pub macros: &'a [String; 4],
}

/// The first value of a counter, and the test that keeps it going.
pub struct Ends {
    start: Term,
    sign: &'static str,
    end: Term,
    /// Its values in the body.
    pub inside: Interval,
    /// Those and the one that ends the loop.
    pub all: Interval,
}

impl Scope<'_> {
    pub fn term(&self, form: &Affine) -> Option<Term> {
        let term = Term::of(form, &self.names)?;
        let known = self.facts.extent(form).ok().flatten().unwrap_or_default();
        let low = known.least.map_or(i128::MIN, i128::from);
        Some(term.narrowed(Interval { low, high: known.most.map_or(i128::MAX, i128::from) }))
    }

    /// `row ≥ 0`, without a subtraction where that can be helped.
    pub fn test(&self, row: &Affine) -> Option<Term> {
        let side = |sign: i64, constant| {
            let terms = row.terms().filter(|term| term.1.signum() == sign);
            let form = terms.fold(Affine::number(constant), |sum, it| sum.with(it.0, it.1.abs()));
            Term::of(&form, &self.names)
        };
        match row.constant {
            ..0 => side(1, 0)?.binary(">", &side(-1, -row.constant - 1)?),
            _ if row.terms().all(|term| term.1 > 0) => {
                side(1, 0)?.binary(">=", &side(-1, -row.constant)?)
            }
            _ => side(-1, 0)?.binary("<=", &side(1, row.constant)?),
        }
    }

    /// Rounded up if `side` is 1, as a lower bound is, and down if it is −1.
    fn divided(&self, term: Term, divisor: i64, side: i64) -> Option<Term> {
        let (by, range) = (Term::number(divisor), quotient(term.range, divisor.into()));
        match term.as_number() {
            _ if divisor == 1 => Some(term),
            Some(number) => Some(Term::number(-side * (-side * number).div_euclid(divisor))),
            None => Term::call(&self.macros[if side > 0 { 2 } else { 3 }], &term, &by, range),
        }
    }

    /// The greatest of lower bounds, or the least of upper ones.
    fn tightest(&self, bounds: &[Bound], side: i64) -> Option<Term> {
        if let [only] = bounds {
            return self.divided(self.term(&only.numerator)?, only.divisor, side);
        }
        let halves = bounds.split_at_checked(bounds.len() / 2);
        let (a, b) = halves.filter(|_| (2..=MAX_BOUNDS).contains(&bounds.len()))?;
        let (a, b) = (self.tightest(a, side)?, self.tightest(b, side)?);
        let range = extremes(side > 0, a.range, b.range);
        Term::call(&self.macros[usize::from(side < 0)], &a, &b, range)
    }

    /// The first value from `start` on that is in step with `phase`.
    fn aligned(&self, starts: &[Bound], start: Term, phase: &Bound, step: i64) -> Option<Term> {
        let mut origin = self.term(&phase.numerator)?;
        if phase.divisor > 1 {
            origin = origin.binary("/", &Term::number(phase.divisor))?;
        }
        let is_zero = origin.as_number() == Some(0);
        let offset = match (starts, phase.divisor) {
            ([Bound { numerator, divisor: 1 }], 1) => {
                self.term(&numerator.clone().plus(&phase.numerator, -1).ok()?)?
            }
            _ if is_zero => start.clone(),
            _ => start.binary("-", &origin)?,
        };
        let steps = self.divided(offset, step.abs(), step.signum())?;
        let way = Term::number(step.abs()).binary("*", &steps)?;
        let slack = Interval::point(0).hull(Interval::point((step - step.signum()).into()));
        let first = if is_zero { way } else { origin.binary("+", &way)? };
        Some(first.narrowed(start.range.plus(slack)))
    }

    pub fn ends(&self, counter: &Counter) -> Option<Ends> {
        let way = counter.step.signum();
        let starts = counter.bounds(way).ok()?;
        let mut start = self.tightest(&starts, way)?;
        if let Some(phase) = &counter.phase {
            start = self.aligned(&starts, start, phase, counter.step)?;
        }
        // `i < n` reads better than `i <= n - 1`, and cannot overflow.
        let mut last = counter.bounds(-way).ok()?;
        let gains = |it: &Bound| match it.numerator.as_number() {
            Some(_) => way > 0,
            None => it.numerator.constant * way < 0,
        };
        let is_strict = last.iter().all(|it| it.divisor == 1) && last.iter().any(gains);
        let shift = if is_strict { way } else { 0 };
        for bound in &mut last {
            bound.numerator = bound.numerator.clone().offset(shift).ok()?;
        }
        let end = self.tightest(&last, -way)?;
        let inside = match way {
            1 => Interval::new(
                start.range.low,
                start.range.low.max(end.range.high - i128::from(shift)),
            ),
            _ => Interval::new(
                start.range.high.min(end.range.low - i128::from(shift)),
                start.range.high,
            ),
        };
        let all = start.range.hull(inside.plus(Interval::point(counter.step.into())));
        let sign = [[">=", ">"], ["<=", "<"]][usize::from(way > 0)][usize::from(is_strict)];
        Some(Ends { start, sign, end, inside, all })
    }
}

impl Ends {
    /// The head for a counter of this name and type, if that holds every value that it takes.
    /// `declaration` goes before the name.
    pub fn head(&self, declaration: &str, name: &str, ty: Integer, step: i64) -> Option<String> {
        let counter = Term::new(name.into(), Binding::Tight, ty, self.all);
        let test =
            counter.binary(self.sign, &self.end).filter(|_| ty.range().contains(self.all))?;
        Some(spell(&format!("{declaration}{name} = {}", self.start.text), &test.text, name, step))
    }
}

fn spell(start: &str, test: &str, name: &str, step: i64) -> String {
    let step = match step {
        1 => "++".into(),
        -1 => "--".into(),
        2.. => format!(" += {step}"),
        _ => format!(" -= {}", -step),
    };
    format!("for ({start}; {test}; {name}{step})")
}

/// Writes bounds as a textbook does, in integers that never overflow. It holds a name by variable.
#[derive(Clone)]
pub struct Plain(pub Vec<String>);

impl Plain {
    fn write(&self, write: &dyn Fn(&Scope) -> Option<String>) -> String {
        let binding = |name: &str| if name.contains(' ') { Binding::Loose } else { Binding::Tight };
        let term =
            |name: &String| Some(Term::new(name.clone(), binding(name), INT, Interval::point(0)));
        let (names, macros) = (
            self.0.iter().map(term).collect(),
            &["max", "min", "ceild", "floord"].map(String::from),
        );
        write(&Scope { names, facts: System::default(), macros }).unwrap_or_else(|| "…".into())
    }

    pub fn sum(&self, form: &Affine) -> String {
        self.write(&|scope| Some(scope.term(form)?.text))
    }

    /// The greatest of lower bounds if `side` is 1, and the least of upper ones if it is −1.
    pub fn tightest(&self, bounds: &[Bound], side: i64) -> String {
        self.write(&|scope| Some(scope.tightest(bounds, side)?.text))
    }

    pub fn head(&self, counter: &Counter) -> String {
        self.write(&|scope| {
            let (Ends { start, sign, end, .. }, name) =
                (scope.ends(counter)?, &self.0[counter.variable]);
            Some(spell(
                &format!("{name} = {}", start.text),
                &format!("{name} {sign} {}", end.text),
                name,
                counter.step,
            ))
        })
    }
}
