//! Sums of products, set as a textbook sets them. Like terms are gathered; nothing else is known.

use std::ops::{Add, Mul, Sub};

use crate::page::{Font, Prose, Run};
use crate::prose::to_text;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formula {
    terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq)]
struct Term {
    numerator: i128,
    denominator: i128,
    factors: Vec<Prose>,
    /// Its only factor, such as `a mod 64`, needs brackets beside anything else.
    is_loose: bool,
}

pub fn upright(text: impl Into<String>) -> Run {
    Run::new(Font::Maths, text)
}

impl Formula {
    pub fn number(number: i128) -> Formula {
        Formula::default().with(Term {
            numerator: number,
            denominator: 1,
            factors: Vec::new(),
            is_loose: false,
        })
    }

    pub fn atom(runs: Prose) -> Formula {
        Formula {
            terms: vec![Term {
                numerator: 1,
                denominator: 1,
                factors: vec![runs],
                is_loose: false,
            }],
        }
    }

    pub fn letter(letter: &str) -> Formula {
        Formula::atom(vec![Run::new(Font::Variable, letter)])
    }

    pub fn loose(runs: Prose) -> Formula {
        let mut formula = Formula::atom(runs);
        formula.terms[0].is_loose = true;
        formula
    }

    /// `open a, b close`
    pub fn enclosed(open: &str, arguments: &[&Formula], close: &str) -> Formula {
        let arguments: Vec<Prose> = arguments.iter().map(|argument| argument.prose()).collect();
        Formula::atom(
            [vec![upright(open)], arguments.join(&upright(", ")), vec![upright(close)]].concat(),
        )
    }

    /// `a op b`, for an operator that binds as a product does.
    pub fn infix(&self, operator: &str, other: &Formula) -> Formula {
        Formula::loose([self.as_product(), vec![upright(operator)], other.as_factor()].concat())
    }

    pub fn power(&self, exponent: &Formula) -> Formula {
        match exponent.as_number() {
            Some(0) => Formula::number(1),
            Some(1) => self.clone(),
            _ => Formula::atom(raised(self.as_factor(), to_text(&exponent.prose()))),
        }
    }

    pub fn over(mut self, divisor: i128) -> Formula {
        let terms = std::mem::take(&mut self.terms);
        let divided = |term: Term| Term {
            numerator: term.numerator * divisor.signum(),
            denominator: term.denominator.saturating_mul(divisor.abs()),
            ..term
        };
        terms.into_iter().map(divided).fold(self, Formula::with)
    }

    pub fn as_number(&self) -> Option<i128> {
        match &self.terms[..] {
            [] => Some(0),
            [Term { numerator, denominator: 1, factors, .. }] if factors.is_empty() => {
                Some(*numerator)
            }
            _ => None,
        }
    }

    pub fn constant_term(&self) -> i128 {
        self.terms
            .iter()
            .find(|term| term.factors.is_empty() && term.denominator == 1)
            .map_or(0, |term| term.numerator)
    }

    /// Whether it is a number or one name.
    pub fn is_simple(&self) -> bool {
        self.as_number().is_some() || self.prose().len() == 1
    }

    fn with(mut self, mut term: Term) -> Formula {
        let is_like =
            |known: &Term| known.factors == term.factors && known.denominator == term.denominator;
        let like = self
            .terms
            .iter()
            .position(is_like)
            .filter(|&place| self.terms[place].numerator.checked_add(term.numerator).is_some());
        let place = like.unwrap_or(self.terms.len());
        term.numerator += like.map_or(0, |place| self.terms.remove(place).numerator);
        let common = gcd(term.numerator, term.denominator);
        if term.numerator != 0 {
            self.terms.insert(
                place,
                Term {
                    numerator: term.numerator / common,
                    denominator: term.denominator / common,
                    ..term
                },
            );
        }
        self
    }

    fn as_product(&self) -> Prose {
        match &self.terms[..] {
            [] | [Term { is_loose: false, .. }] => self.prose(),
            _ => bracketed(self.prose()),
        }
    }

    pub fn as_factor(&self) -> Prose {
        match &self.terms[..] {
            _ if self.as_number() >= Some(0) => self.prose(),
            [Term { numerator: 1, denominator: 1, factors, is_loose: false }]
                if factors.len() == 1 =>
            {
                self.prose()
            }
            _ => bracketed(self.prose()),
        }
    }

    /// What is added comes before what is taken away, and a number after the rest.
    pub fn prose(&self) -> Prose {
        let mut terms: Vec<&Term> = self.terms.iter().collect();
        terms.sort_by_key(|term| (term.factors.is_empty(), term.numerator < 0));
        if let Some(first) = terms.iter().position(|term| term.numerator > 0) {
            terms[..=first].rotate_right(1);
        }
        let mut out = Prose::new();
        for term in &terms {
            let sign = [["", "−"], [" + ", " − "]][usize::from(!out.is_empty())]
                [usize::from(term.numerator < 0)];
            out.extend((!sign.is_empty()).then(|| upright(sign)));
            term.write(&mut out, terms.len() == 1);
        }
        if out.is_empty() { vec![upright("0")] } else { out }
    }
}

impl Term {
    fn write(&self, out: &mut Prose, is_alone: bool) {
        let start = out.len();
        if self.numerator.unsigned_abs() != 1 || self.factors.is_empty() {
            out.push(upright(self.numerator.unsigned_abs().to_string()));
        }
        let is_bare = is_alone && self.numerator == 1 && self.denominator == 1;
        for same in self.factors.chunk_by(|a, b| a == b) {
            let factor = if self.is_loose && !is_bare {
                bracketed(same[0].clone())
            } else {
                same[0].clone()
            };
            let factor =
                if same.len() > 1 { raised(factor, same.len().to_string()) } else { factor };
            // t(t − 1) needs no dot, but n·(t − 1) would read as a call without one.
            let follows_counter =
                out[start..].last().is_some_and(|last| ["t", "N", ")"].contains(&&last.text[..]));
            out.extend(
                (out.len() > start && !(follows_counter && factor[0].text == "("))
                    .then(|| upright("·")),
            );
            out.extend(factor);
        }
        out.extend((self.denominator != 1).then(|| upright(format!("/{}", self.denominator))));
    }
}

fn raised(base: Prose, exponent: String) -> Prose {
    let mut runs = if base.last().is_some_and(|last| last.superscript.is_some()) {
        bracketed(base)
    } else {
        base
    };
    if let Some(last) = runs.last_mut() {
        last.superscript = Some(exponent);
    }
    runs
}

fn bracketed(runs: Prose) -> Prose {
    [vec![upright("(")], runs, vec![upright(")")]].concat()
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.wrapping_abs() } else { gcd(b, a.wrapping_rem(b)) }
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
        self + Formula::number(-1) * other
    }
}

/// A number multiplies each term. Any other product is not multiplied out.
impl Mul for Formula {
    type Output = Formula;

    fn mul(self, other: Formula) -> Formula {
        let scaled = |formula: &Formula, by: i128| {
            let mut terms = formula.terms.iter().map(|term| {
                Some(Term { numerator: term.numerator.checked_mul(by)?, ..term.clone() })
            });
            terms.try_fold(Formula::default(), |sum, term| Some(sum.with(term?)))
        };
        let by_number = self
            .as_number()
            .and_then(|by| scaled(&other, by))
            .or_else(|| scaled(&self, other.as_number()?));
        by_number.unwrap_or_else(|| {
            let [a, b] = [self, other].map(|formula| match &formula.terms[..] {
                [term]
                    if !term.is_loose
                        && term.numerator.unsigned_abs() < 1 << 63
                        && term.denominator < 1 << 63 =>
                {
                    term.clone()
                }
                _ => Formula::atom(formula.as_factor()).terms.remove(0),
            });
            let (numerator, denominator) =
                (a.numerator * b.numerator, a.denominator * b.denominator);
            Formula::default().with(Term {
                numerator,
                denominator,
                factors: [a.factors, b.factors].concat(),
                is_loose: false,
            })
        })
    }
}
