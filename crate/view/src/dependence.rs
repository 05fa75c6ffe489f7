//! The words for a nest's bounds and dependences. Each is a clause, without capital or full stop.

use phiscope_analysis::affine::{Affine, Extent, Limit, MAX_ROWS};
use phiscope_analysis::dependence::{Dependence, Doubt, Kind, Parallel, Scalar, Test, Through};
use phiscope_analysis::nest::{
    Atom, Bound, Flaw, Intruder, MAX_DEPTH, MAX_LOOPS, Monomial, Nest, Polynomial,
};
use phiscope_analysis::{Loop, Sign};
use phiscope_ir::{Language, Op, Value};

use crate::evolution::maths::Maths;
use crate::evolution::{Formula, reasons, upright};
use crate::listing::Listing;
use crate::page::{Font, Prose, Run};
use crate::prose::{digits, plain, say};

/// The name of a loop's index, without a version. A loop that has none counts its trips as `k₂`.
pub fn index(listing: &Listing, nest: &Nest, id: Loop) -> Formula {
    let Some(phi) = nest.levels[nest.level_of(id)].index else { return trips(id) };
    // In `while (n--)`, the bare name is the parameter's.
    let variable = listing.variable_of(phi).filter(|&it| listing.function[it].initial.is_none());
    let mut run = variable.map_or_else(|| listing.value(phi), |it| listing.variable(it));
    run.font = Font::Variable;
    Formula::atom(vec![run])
}

/// `N` and `k` have no other meaning here, and so need no sigil.
pub fn name(listing: &Listing, value: Value) -> Prose {
    let mut name = Maths::new(listing).name(value).as_factor();
    for run in name.iter_mut().filter(|_| listing.function.language != Language::Llvm) {
        run.text = run.text.trim_start_matches('%').into();
    }
    name
}

fn trips(id: Loop) -> Formula {
    Formula::atom(vec![Run::new(Font::Variable, "k").subscript((id.as_u32() + 1).to_string())])
}

pub fn monomial(listing: &Listing, nest: &Nest, monomial: Monomial) -> Formula {
    let factors = monomial.atoms().map(|atom| match atom {
        Atom::Index(id) => index(listing, nest, id),
        Atom::Trips(id) => trips(id),
        Atom::Value(e, sign) => {
            match Monomial::from(atom).as_value(&listing.evolutions().algebra) {
                Some(value) if listing.function.language != Language::Llvm => {
                    Formula::atom(name(listing, value))
                }
                _ => Maths::new(listing).read(e, sign),
            }
        }
    });
    factors.reduce(|a, b| a * b).unwrap_or(1.into())
}

fn sum(terms: &mut dyn Iterator<Item = (Formula, i64)>, constant: i64) -> Formula {
    let number = |number: i64| Formula::from(i128::from(number));
    let scaled = terms.map(|(term, by)| if by == 1 { term } else { number(by) * term });
    scaled.fold(number(constant), |sum, term| sum + term)
}

pub fn polynomial(listing: &Listing, nest: &Nest, number: &Polynomial) -> Formula {
    let mut terms = number.terms().iter().map(|&(it, by)| (monomial(listing, nest, it), by));
    sum(&mut terms, number.constant)
}

/// A form in the nest's indices and parameters.
pub fn affine(listing: &Listing, nest: &Nest, form: &Affine) -> Formula {
    let name = |variable: usize| match nest.levels.get(variable) {
        Some(level) => index(listing, nest, level.id),
        None => monomial(listing, nest, nest.parameters[variable - nest.levels.len()]),
    };
    sum(&mut form.terms().map(|(variable, by)| (name(variable), by)), form.constant)
}

pub fn bound(listing: &Listing, nest: &Nest, bound: &Bound, is_lower: bool) -> Formula {
    let (numerator, divisor) = (affine(listing, nest, &bound.numerator), i128::from(bound.divisor));
    match divisor {
        1 => numerator,
        _ if is_lower => numerator.ceiling(&divisor.into()),
        _ => numerator.floor(&divisor.into()),
    }
}

/// `1 ≤ i ≤ min(n, m) − 1, down by 2`, or why the loop has no such range.
pub fn range(listing: &Listing, nest: &Nest, level: usize) -> Result<Prose, Prose> {
    let level = &nest.levels[level];
    let bounds = level.bounds.as_ref().map_err(|&it| flaw(listing, it))?;
    let [lower, upper] = [(&bounds.lower, true), (&bounds.upper, false)].map(|(side, is_lower)| {
        let ends = side.iter().map(|it| bound(listing, nest, it, is_lower));
        ends.reduce(|a, b| Formula::extremum(is_lower, [a, b])).unwrap_or(0.into()).prose()
    });
    let sign = vec![upright(" ≤ ")];
    let mut range =
        [lower, sign.clone(), index(listing, nest, level.id).prose(), sign, upper].concat();
    range.extend(match level.step {
        1 => Prose::new(),
        -1 => plain(", downwards"),
        step @ 0.. => plain(format!(", by {step}")),
        step => plain(format!(", down by {}", -step)),
    });
    Ok(range)
}

pub fn flaw(listing: &Listing, flaw: Flaw) -> Prose {
    let (f, at) = (&listing.function, flaw.at());
    let template = match flaw {
        Flaw::Uncounted(obstacle) => return reasons::obstacle(listing, obstacle),
        Flaw::Limit(reached, _) => return limit(reached),
        Flaw::TooLarge(_) => {
            return plain(format!(
                "the nest has over {MAX_LOOPS} loops, or is over {MAX_DEPTH} deep"
            ));
        }
        Flaw::Endless(_) => return plain("no exit is ever taken"),
        Flaw::Irreducible(_) => return plain("the nest holds a cycle that has several entries"),
        Flaw::EarlyExit(_) => {
            return say!(
                listing,
                "the branch in {block} may leave early",
                block = f[at].block.expand()
            );
        }
        Flaw::Step(_) => return say!(listing, "{at} does not step by a constant", at),
        Flaw::NotAffine(_) if matches!(f[at].op, Op::Phi(_)) => {
            return say!(
                listing,
                "the start of {at} is not affine in outer indices and parameters",
                at
            );
        }
        Flaw::NotAffine(_) => "the bound in {code} is not affine in outer indices and parameters",
        Flaw::Unsteady(_) => "the bound is read from {code}, which the nest may change",
    };
    say!(listing, template, code = listing.quote(at))
}

pub fn limit(limit: Limit) -> Prose {
    plain(match limit {
        Limit::Overflow => "a coefficient does not fit in 64 bits".into(),
        Limit::TooLarge => format!("it takes too many terms, or more than {MAX_ROWS} inequalities"),
    })
}

pub fn intruder(listing: &Listing, nest: &Nest, intruder: Intruder) -> Prose {
    match intruder {
        Intruder::Statement { at, level, is_before } => say!(
            listing,
            if is_before { "{code} comes before {inner}" } else { "{code} comes after {inner}" },
            code = statement(listing, at),
            inner = nest.levels[level + 1].id,
        ),
        Intruder::Guard { at, level } => say!(
            listing,
            "the branch in {block} may skip {inner}",
            block = listing.function[at].block.expand(),
            inner = nest.levels[level + 1].id,
        ),
        Intruder::Sibling(level) => say!(
            listing,
            "{outer} holds another loop, {id}",
            outer = nest.levels[level].parent.map(|parent| nest.levels[parent].id),
            id = nest.levels[level].id,
        ),
    }
}

fn statement(listing: &Listing, at: Value) -> Prose {
    match listing.function[at].op {
        Op::Set(_) => say!(listing, "{at} = {code}", at, code = listing.expression(at)),
        _ => listing.quote(at),
    }
}

pub fn doubt(listing: &Listing, doubt: Doubt) -> Prose {
    let name = |value| name(listing, value);
    let about = |template, at| say!(listing, template, code = listing.quote(at));
    match doubt {
        Doubt::Overlap(a, b) => say!(listing, "{a} and {b} may overlap", a = name(a), b = name(b)),
        Doubt::Pointer(it) => say!(listing, "where {it} points is not known", it = name(it)),
        Doubt::Subscript(e) => {
            let (maths, algebra) = (Maths::new(listing), &listing.evolutions().algebra);
            let may_wrap =
                algebra.as_polynomial(e).is_some_and(|it| algebra.as_affine(e, it.id).is_some());
            match may_wrap {
                true => {
                    say!(listing, "the subscript {it} may wrap around", it = maths.of(e).prose())
                }
                false => say!(
                    listing,
                    "{it} in a subscript is not affine",
                    it = maths.read(e, Sign::Signed).prose()
                ),
            }
        }
        Doubt::Product => {
            plain("a subscript multiplies an index, and the bounds do not split it into rows")
        }
        Doubt::Wraps(at) => about("the address in {code} may wrap around", at),
        Doubt::Size(at) => about("the size of {code} is not known", at),
        Doubt::Call(at) => about("{code} may touch memory or have other effects", at),
        Doubt::Volatile(at) => about("{code} is volatile or atomic", at),
        Doubt::Irreducible => plain("the nest holds a cycle that has several entries"),
        Doubt::TooMany => plain("the nest is too large to test every pair"),
        Doubt::Limit(reached) => limit(reached),
    }
}

pub fn kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Flow => "flow",
        Kind::Anti => "anti",
        Kind::Output => "output",
        Kind::Control => "control",
    }
}

pub fn test(test: Test) -> &'static str {
    match test {
        Test::Objects => "different objects",
        Test::Once => "runs once",
        Test::Ziv => "ZIV",
        Test::StrongSiv => "strong SIV",
        Test::WeakZeroSiv => "weak-zero SIV",
        Test::WeakCrossingSiv => "weak-crossing SIV",
        Test::Gcd => "GCD",
        Test::Banerjee => "Banerjee",
        Test::Elimination => "elimination",
    }
}

/// What a scalar is to its loop.
pub fn scalar(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Induction => "induction variable",
        Scalar::Reduction(_) => "reduction",
        Scalar::FloatReduction(_) => "floating-point reduction",
        Scalar::Last => "last value",
        Scalar::Other => "carried value",
    }
}

pub fn parallel(parallel: Parallel) -> &'static str {
    match parallel {
        Parallel::Yes => "yes",
        Parallel::AsReduction => "as a reduction",
        Parallel::UnlessOverlap => "unless pointers overlap",
        Parallel::Unknown => "unknown",
        Parallel::No => "no",
    }
}

/// `(1, −1)`. An entry that is no single number gives its sign: `+`, `0+`, `−`, `0−` or `*`.
pub fn distance(entries: &[Extent]) -> String {
    let entry = |entry: &Extent| match (entry.as_number(), entry.least, entry.most) {
        (Some(number), ..) => digits(number.into()),
        (_, Some(1..), _) => "+".into(),
        (_, Some(0), _) => "0+".into(),
        (_, _, Some(..0)) => "−".into(),
        (_, _, Some(0)) => "0−".into(),
        _ => "*".into(),
    };
    format!("({})", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
}

/// `A[i − 1][j]` where the subscripts are known, and otherwise the instruction.
pub fn access(listing: &Listing, nest: &Nest, at: Value) -> Prose {
    let parts = nest.access(at).and_then(|access| access.array.zip(access.elements()));
    let Some((array, indices)) = parts else { return listing.quote(at) };
    let mut prose = name(listing, array);
    for index in indices {
        prose.extend(Formula::enclosed("[", &[polynomial(listing, nest, index)], "]").prose());
    }
    prose
}

/// One line: `flow A[i][j] → A[i − 1][j + 1], distance (1, −1), by strong SIV`.
pub fn summary(listing: &Listing, nest: &Nest, dependence: &Dependence) -> Prose {
    let Dependence { source, sink, through, .. } = *dependence;
    let pair = match (through, dependence.doubt) {
        (_, Some(reason)) => return say!(listing, "unknown, as {it}", it = doubt(listing, reason)),
        (Through::Exit, _) => return plain("each trip decides whether there is another"),
        (Through::Scalar(it), _) => {
            return say!(listing, "{sink} ({it})", sink, it = plain(scalar(it)));
        }
        (Through::Memory(pair), _) => pair.map(|pair| nest.dependences.pairs[pair].test),
    };
    let [source, sink] = [source, sink].map(|at| access(listing, nest, at));
    let details = format!(", distance {}", distance(&dependence.distance))
        + &pair.map_or(String::new(), |it| format!(", by {}", test(it)));
    let (kind, details) = (plain(kind(dependence.kind)), plain(details));
    say!(listing, "{kind} {source} → {sink}{details}", kind, source, sink, details)
}
