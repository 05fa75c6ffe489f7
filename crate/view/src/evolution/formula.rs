//! Sums of products, set as a textbook sets them. Like terms are gathered; nothing else is known.

use std::ops::{Add, Mul, Sub};
use std::rc::Rc;

use crate::page::{Font, Prose, Run};
use crate::prose::{plain, to_text};
use crate::ratio::{Ratio, gcd};

/// A power of numbers is worked out if it is below this.
const MAX_WORKED_OUT: u128 = 1_000_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formula {
    terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq)]
struct Term {
    coefficient: Ratio,
    factors: Vec<Prose>,
    /// Only a term with one factor binds less than tightly.
    binding: Binding,
    /// Where its only factor is a maximum or a minimum: whether the former, and of what.
    choice: Option<Rc<(bool, [Formula; 2])>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Binding {
    Tight,
    /// Such as `a mod 64`, which needs brackets beside anything else.
    Loose,
    /// `a if …, else b`, which needs them in a list too.
    Cases,
}

pub fn upright(text: impl Into<String>) -> Run {
    Run::new(Font::Maths, text)
}

impl From<i128> for Formula {
    fn from(number: i128) -> Formula {
        let (factors, binding) = (Vec::new(), Binding::Tight);
        Formula::default().with(Term {
            coefficient: Ratio(number, 1),
            factors,
            binding,
            choice: None,
        })
    }
}

impl Formula {
    fn single(runs: Prose, binding: Binding) -> Formula {
        Formula {
            terms: vec![Term {
                coefficient: Ratio::ONE,
                factors: vec![runs],
                binding,
                choice: None,
            }],
        }
    }

    pub fn atom(runs: Prose) -> Formula {
        Formula::single(runs, Binding::Tight)
    }

    pub fn loose(runs: Prose) -> Formula {
        Formula::single(runs, Binding::Loose)
    }

    pub fn letter(letter: &str) -> Formula {
        Formula::atom(vec![Run::new(Font::Variable, letter)])
    }

    /// `self if condition, else other`
    pub fn or_else(&self, condition: Prose, other: &Formula) -> Formula {
        let parts = [self.as_argument(), plain(" if "), condition, plain(", else "), other.prose()];
        Formula::single(parts.concat(), Binding::Cases)
    }

    /// `open a, b close`
    pub fn enclosed(open: &str, arguments: &[Formula], close: &str) -> Formula {
        let arguments: Vec<Prose> = arguments.iter().map(Formula::as_argument).collect();
        Formula::atom(
            [vec![upright(open)], arguments.join(&upright(", ")), vec![upright(close)]].concat(),
        )
    }

    pub fn infix(&self, operator: &str, other: &Formula) -> Formula {
        let left = match &self.terms[..] {
            [Term { coefficient: Ratio(_, 1), binding: Binding::Tight, .. }] if operator == "/" => {
                self.prose()
            }
            _ => self.as_factor(),
        };
        Formula::loose([left, vec![upright(operator)], other.as_factor()].concat())
    }

    pub fn floor(&self, divisor: &Formula) -> Formula {
        match (self.as_number(), divisor.as_number()) {
            (_, Some(1)) => self.clone(),
            (Some(a), Some(b @ 1..)) => a.div_euclid(b).into(),
            _ => Formula::enclosed("⌊", &[self.infix("/", divisor)], "⌋"),
        }
    }

    pub fn ceiling(&self, divisor: &Formula) -> Formula {
        match divisor.as_number() {
            Some(1) => self.clone(),
            _ => Formula::enclosed("⌈", &[self.infix("/", divisor)], "⌉"),
        }
    }

    /// The maximum or the minimum of two, with any number last.
    pub fn extremum(is_max: bool, [a, b]: [Formula; 2]) -> Formula {
        let opposite = |it: &Formula| match &it.terms[..] {
            [Term { coefficient: Ratio::ONE, choice: Some(it), .. }] if it.0 != is_max => {
                Some(it.1.clone())
            }
            _ => None,
        };
        match (opposite(&a), opposite(&b)) {
            // min(max(a, 0), max(b, 0)) is max(min(a, b), 0).
            (Some([a, shared]), Some([b, same])) if shared == same => {
                Formula::extremum(!is_max, [Formula::extremum(is_max, [a, b]), shared])
            }
            _ => {
                let arms = if a.as_number().is_some() { [b, a] } else { [a, b] };
                let mut formula =
                    Formula::enclosed(if is_max { "max(" } else { "min(" }, &arms, ")");
                formula.terms[0].choice = Some(Rc::new((is_max, arms)));
                formula
            }
        }
    }

    /// `max(n, 1)` for `max(n − 1, 0) + 1`, where that is no longer than the maximum was.
    fn absorbed(&self) -> Option<Formula> {
        let mut choices = self.terms.iter().filter(|term| term.choice.is_some());
        let term = choices.next().filter(|_| self.terms.len() > 1 && choices.next().is_none())?;
        let (is_max, arms) = term.choice.as_deref()?;
        let rest = Formula { terms: self.terms.iter().filter(|&it| it != term).cloned().collect() };
        let [a, b] = arms.each_ref().map(|arm| Some(arm.scaled(term.coefficient)? + rest.clone()));
        let (moved, size) = ([a?, b?], |arms: &[Formula; 2]| {
            arms.iter().map(|it| it.terms.len().max(1)).sum::<usize>()
        });
        (size(&moved) <= size(arms)
            && term.coefficient.0.unsigned_abs() == 1
            && term.coefficient.1 == 1)
            .then(|| Formula::extremum(*is_max == (term.coefficient.0 > 0), moved))
    }

    pub fn power(&self, exponent: &Formula) -> Formula {
        let worked_out = || self.as_number()?.checked_pow(exponent.as_number()?.try_into().ok()?);
        match (exponent.as_number(), worked_out()) {
            (_, Some(number)) if number.unsigned_abs() < MAX_WORKED_OUT => number.into(),
            (Some(0), _) => 1.into(),
            (Some(1), _) => self.clone(),
            _ => Formula::atom(raised(self.as_factor(), to_text(&exponent.prose()))),
        }
    }

    pub fn factorial(&self) -> Formula {
        match self.as_number() {
            Some(number @ 0..=12) => (1..=number).product::<i128>().into(),
            _ => Formula::atom([unraised(self.as_factor()), vec![upright("!")]].concat()),
        }
    }

    /// `top` choose `count`, as a product.
    pub fn binomial(&self, count: usize) -> Formula {
        const MAX_FACTORS: usize = 12;
        if count > MAX_FACTORS && self.as_number().is_none() {
            return Formula::enclosed("C(", &[self.clone(), (count as i128).into()], ")");
        }
        (0..count as i128)
            .fold(1.into(), |product, less| (product * (self.clone() - less.into())).over(less + 1))
    }

    pub fn over(self, divisor: i128) -> Formula {
        let divided = Ratio::new(1, divisor).and_then(|by| self.scaled(by));
        divided.unwrap_or_else(|| self.infix("/", &divisor.into()))
    }

    pub fn as_number(&self) -> Option<i128> {
        match &self.terms[..] {
            [] => Some(0),
            [Term { coefficient: Ratio(number, 1), factors, .. }] if factors.is_empty() => {
                Some(*number)
            }
            _ => None,
        }
    }

    pub fn constant_term(&self) -> i128 {
        let constant = self.terms.iter().find(|it| it.factors.is_empty() && it.coefficient.1 == 1);
        constant.map_or(0, |term| term.coefficient.0)
    }

    /// Whether it is a number or one name.
    pub fn is_simple(&self) -> bool {
        self.as_number().is_some() || self.prose().len() == 1
    }

    fn with(mut self, term: Term) -> Formula {
        let like = self.terms.iter_mut().find(|known| known.factors == term.factors);
        match like.and_then(|like| Some((like.coefficient.plus(term.coefficient)?, like))) {
            Some((sum, like)) => like.coefficient = sum,
            None => self.terms.push(term),
        }
        self.terms.retain(|term| term.coefficient.0 != 0);
        self
    }

    fn scaled(&self, by: Ratio) -> Option<Formula> {
        self.terms.iter().try_fold(Formula::default(), |sum, term| {
            Some(sum.with(Term { coefficient: term.coefficient.times(by)?, ..term.clone() }))
        })
    }

    pub fn as_argument(&self) -> Prose {
        match &self.terms[..] {
            [Term { coefficient: Ratio::ONE, binding: Binding::Cases, .. }] => {
                bracketed(self.prose())
            }
            _ => self.prose(),
        }
    }

    pub fn as_factor(&self) -> Prose {
        match &self.terms[..] {
            _ if self.as_number() >= Some(0) => self.prose(),
            [Term { coefficient: Ratio::ONE, factors, binding: Binding::Tight, .. }]
                if factors.len() == 1 =>
            {
                self.prose()
            }
            _ => bracketed(self.prose()),
        }
    }

    /// `+ a` or `− a`, whichever adding it comes to.
    pub fn as_addend(&self) -> Prose {
        let negated = self.terms.iter().all(|term| term.coefficient.0 < 0) && *self != 0.into();
        match self.scaled(Ratio(-1, 1)).filter(|_| negated) {
            Some(size) if size.terms.len() == 1 && size.terms[0].binding == Binding::Tight => {
                [vec![upright("− ")], size.prose()].concat()
            }
            Some(size) => [vec![upright("− ")], size.as_factor()].concat(),
            None => [vec![upright("+ ")], self.as_argument()].concat(),
        }
    }

    /// It starts with a term that is added, if it has one, and ends with its number. Fractions
    /// alone share a denominator.
    pub fn prose(&self) -> Prose {
        if let Some(absorbed) = self.absorbed() {
            return absorbed.prose();
        }
        let common = |a: i128, b: i128| (a / gcd(a, b)).checked_mul(b).filter(|_| b > 1);
        if let [_, _, ..] = self.terms[..]
            && let Some(denominator) =
                self.terms.iter().map(|it| it.coefficient.1).try_fold(1, common)
            && let Some(numerator) = self.scaled(Ratio(denominator, 1))
        {
            return numerator.infix("/", &denominator.into()).prose();
        }
        let mut terms: Vec<&Term> = self.terms.iter().collect();
        terms.sort_by_cached_key(|term| term.factors.is_empty());
        if let Some(first) = terms.iter().position(|term| term.coefficient.0 > 0) {
            terms[..=first].rotate_right(1);
        }
        let mut out = Prose::new();
        for term in &terms {
            match (out.is_empty(), term.coefficient.0 < 0) {
                (true, false) => {}
                (true, true) => out.push(upright("−")),
                (false, false) => out.push(upright(" + ")),
                (false, true) => out.push(upright(" − ")),
            }
            term.write(&mut out, terms.len() == 1);
        }
        if out.is_empty() { vec![upright("0")] } else { out }
    }
}

impl Term {
    /// Without its sign.
    fn write(&self, out: &mut Prose, is_alone: bool) {
        let (start, Ratio(numerator, denominator)) = (out.len(), self.coefficient);
        if numerator.unsigned_abs() != 1 || self.factors.is_empty() {
            out.push(upright(numerator.unsigned_abs().to_string()));
        }
        let is_bare = self.binding == Binding::Tight || is_alone && self.coefficient == Ratio::ONE;
        for same in self.factors.chunk_by(|a, b| a == b) {
            // Beside a dot, the star of `*p` would read as another.
            let is_starred =
                same[0][0].text.starts_with('*') && (out.len() > start || self.factors.len() > 1);
            let factor =
                if is_bare && !is_starred { same[0].clone() } else { bracketed(same[0].clone()) };
            let factor =
                if same.len() > 1 { raised(factor, same.len().to_string()) } else { factor };
            // t(t − 1) needs no dot, but n·(t − 1) would read as a call without one.
            if let Some(last) = out[start..].last()
                && !(factor[0].text == "("
                    && ["t", "N", ")"].contains(&&last.text[..])
                    && (last.subscript.is_none() && last.superscript.is_none()))
            {
                out.push(upright("·"));
            }
            out.extend(factor);
        }
        out.extend((denominator != 1).then(|| upright(format!("/{denominator}"))));
    }
}

fn raised(base: Prose, exponent: String) -> Prose {
    let mut runs = unraised(base);
    if let Some(last) = runs.last_mut() {
        last.superscript = Some(exponent);
    }
    runs
}

fn unraised(runs: Prose) -> Prose {
    let is_raised = runs.last().is_some_and(|last| last.superscript.is_some() || last.text == "!");
    if is_raised { bracketed(runs) } else { runs }
}

fn bracketed(runs: Prose) -> Prose {
    [vec![upright("(")], runs, vec![upright(")")]].concat()
}

impl Add for Formula {
    type Output = Formula;

    fn add(self, other: Formula) -> Formula {
        other.terms.into_iter().fold(self, Formula::with)
    }
}

impl Sub for Formula {
    type Output = Formula;

    fn sub(self, other: Formula) -> Formula {
        self + Formula::from(-1) * other
    }
}

/// A number multiplies each term. Any other product is not multiplied out.
impl Mul for Formula {
    type Output = Formula;

    fn mul(self, other: Formula) -> Formula {
        let by_number = |a: &Formula, b: &Formula| a.scaled(Ratio(b.as_number()?, 1));
        let merged = || {
            let [a, b] = [&self, &other].map(|formula| match &formula.terms[..] {
                [term] if term.binding == Binding::Tight => term.clone(),
                _ => Formula::atom(formula.as_factor()).terms.remove(0),
            });
            let coefficient = a.coefficient.times(b.coefficient)?;
            let factors = [a.factors, b.factors].concat();
            Some(Formula::default().with(Term {
                coefficient,
                factors,
                binding: Binding::Tight,
                choice: None,
            }))
        };
        (by_number(&self, &other).or_else(|| by_number(&other, &self)).or_else(merged))
            .unwrap_or_else(|| self.infix("·", &other))
    }
}
