//! The part of a function's JSON that is about nests and dependences.

use std::borrow::Cow;

use phiscope_analysis::affine::Extent;
use phiscope_analysis::dependence::{Dependence, Dependences, Doubt, Through, outside_nests};
use phiscope_analysis::nest::{Access, Bound, Detail, Effect, Level, Nest};
use phiscope_ir::{Op, Value};
use serde::Serialize;

use crate::evolution::scev::Scev;
use crate::evolution::trips;
use crate::listing::Listing;
use crate::prose::to_text;
use crate::{Subject, dependence as words};

/// Accesses that share no loop are compared in a function with at most this many.
const MAX_OUTSIDE: usize = 24;

#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct NestsReport<'a> {
    nests: Vec<NestReport<'a>>,
    accesses: Vec<AccessReport<'a>>,
    dependences: Vec<DependenceReport<'a>>,
    /// Two places in `accesses`, and the test.
    independent: Vec<(usize, usize, &'static str)>,
    all_pairs: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct NestReport<'a> {
    loops: Vec<LevelReport<'a>>,
    perfect: bool,
    in_the_way: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    assumed_steady: Vec<Cow<'a, str>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct LevelReport<'a> {
    header: &'a str,
    index: Option<Cow<'a, str>>,
    step: i64,
    lower: Option<Vec<String>>,
    upper: Option<Vec<String>>,
    #[serde(rename = "if", skip_serializing_if = "Vec::is_empty")]
    conditions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    parallel: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct AccessReport<'a> {
    #[serde(skip)]
    at: Value,
    kind: &'static str,
    block: &'a str,
    /// The address, or the function that is called.
    operand: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    array: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    subscripts: Vec<String>,
    /// The bounds had to prove the subscripts.
    #[serde(skip_serializing_if = "Option::is_none")]
    recovered: Option<bool>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct DependenceReport<'a> {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    accesses: Option<[usize; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scalar: Option<(Cow<'a, str>, &'static str)>,
    carried_by: Option<&'a str>,
    direction: Vec<&'static str>,
    distance: Vec<Option<i64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<&'static str>,
    /// A word for the doubt, and the values that it is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unknown: Vec<Cow<'a, str>>,
}

impl<'a> NestsReport<'a> {
    /// A function with loops needs a `listing`.
    pub fn new(subject: &'a Subject, listing: Option<&'a Listing>, scev: &Scev<'a>) -> Self {
        let Subject { function: f, dominators, loops, .. } = subject;
        let nests = Nest::all(f, dominators, loops, subject.evolutions(), Detail::Brief);
        let outside =
            outside_nests(f, dominators, loops, subject.evolutions(), Detail::Brief, MAX_OUTSIDE);
        let mut report = NestsReport { all_pairs: outside.is_some(), ..NestsReport::default() };
        for (nest, listing) in nests.iter().filter_map(|nest| Some((nest, listing?))) {
            report.nests.push(nest_report(listing, scev, nest));
            report.accesses.extend(nest.accesses.iter().map(|access| AccessReport {
                subscripts: subscripts(listing, nest, access),
                ..access_report(subject, scev, access)
            }));
        }
        let others = outside.iter().flat_map(|(accesses, _)| accesses).filter(|it| it.id.is_none());
        report.accesses.extend(others.map(|access| access_report(subject, scev, access)));
        report.accesses.sort_by_cached_key(|access| access.at);
        for found in nests.iter().map(|it| &it.dependences).chain(outside.iter().map(|it| &it.1)) {
            report.add(subject, scev, found);
        }
        report
    }

    fn add(&mut self, subject: &'a Subject, scev: &Scev<'a>, all: &Dependences) {
        let place = |at| self.accesses.partition_point(|access| access.at < at);
        for pair in all.pairs.iter().filter(|pair| pair.is_independent) {
            let [a, b] = pair.accesses.map(place);
            self.independent.push((a, b, words::test(pair.test)));
        }
        for dependence @ &Dependence { source, sink, through, .. } in &all.found {
            let header = dependence.carrier.map(|id| subject.loops[id].header);
            self.dependences.push(DependenceReport {
                kind: words::kind(dependence.kind),
                accesses: matches!(through, Through::Memory(_)).then(|| [source, sink].map(place)),
                scalar: match through {
                    Through::Scalar(scalar) => Some((scev.name(sink), words::scalar(scalar))),
                    _ => None,
                },
                carried_by: header.map(|header| subject.function.block_name(header)),
                direction: dependence.directions().collect(),
                distance: dependence.distance.iter().copied().map(Extent::as_number).collect(),
                test: match through {
                    Through::Memory(Some(pair)) if dependence.doubt.is_none() => {
                        Some(words::test(all.pairs[pair].test))
                    }
                    _ => None,
                },
                unknown: dependence.doubt.map_or(Vec::new(), |it| doubt_report(scev, it)),
            });
        }
    }
}

fn doubt_report<'a>(scev: &Scev<'a>, doubt: Doubt) -> Vec<Cow<'a, str>> {
    let word = match doubt {
        Doubt::Overlap(a, b) => return vec!["overlap".into(), scev.name(a), scev.name(b)],
        Doubt::Pointer(pointer) => return vec!["pointer".into(), scev.name(pointer)],
        Doubt::Subscript(_) => "subscript",
        Doubt::Product => "product",
        Doubt::Wraps(_) => "wraps",
        Doubt::Size(_) => "size",
        Doubt::Call(_) => "call",
        Doubt::Volatile(_) => "volatile",
        Doubt::Irreducible => "irreducible",
        Doubt::TooMany | Doubt::Limit(_) => "limit",
    };
    vec![word.into()]
}

fn access_report<'a>(subject: &'a Subject, scev: &Scev<'a>, access: &Access) -> AccessReport<'a> {
    let (f, at) = (&subject.function, access.at);
    let (kind, operand) = match access.effect {
        Effect::Read => ("load", f.operands(at).last()),
        Effect::Write => ("store", f.operands(at).last()),
        Effect::Call { .. } if f[at].op == Op::Call => ("call", f.operands(at).first()),
        Effect::Call { .. } => ("other", None),
    };
    AccessReport {
        at,
        kind,
        block: f[at].block.expand().map_or("", |block| f.block_name(block)),
        operand: operand.map(|&operand| scev.name(operand)),
        array: access.array.map(|array| scev.name(array)),
        subscripts: Vec::new(),
        recovered: access.subscripts.as_ref().and_then(|it| it.is_recovered.then_some(true)),
    }
}

fn subscripts(listing: &Listing, nest: &Nest, access: &Access) -> Vec<String> {
    let indices = access.elements().into_iter().flatten();
    indices.map(|index| to_text(&words::polynomial(listing, nest, index).prose())).collect()
}

fn nest_report<'a>(listing: &'a Listing, scev: &Scev<'a>, nest: &Nest) -> NestReport<'a> {
    let f = &listing.function;
    let level_report = |level: &Level| {
        let bounds = level.bounds.as_ref();
        let side = |side: &[Bound], is_lower| {
            side.iter()
                .map(|it| to_text(&words::bound(listing, nest, it, is_lower).prose()))
                .collect()
        };
        let conditions = bounds.iter().flat_map(|bounds| &bounds.conditions);
        LevelReport {
            header: f.block_name(listing.loops[level.id].header),
            index: level.index.map(|phi| scev.name(phi)),
            step: level.step,
            lower: bounds.ok().map(|bounds| side(&bounds.lower, true)),
            upper: bounds.ok().map(|bounds| side(&bounds.upper, false)),
            conditions: conditions
                .map(|&it| to_text(&trips::maths(listing, level.id).condition(it)))
                .collect(),
            reason: bounds.err().map(|&flaw| to_text(&words::flaw(listing, flaw))),
            parallel: words::parallel(nest.dependences.parallel(level.id)),
        }
    };
    let blocks = nest.in_the_way.iter().filter_map(|it| it.block(f, &listing.loops, nest));
    let mut in_the_way: Vec<&str> = blocks.map(|block| f.block_name(block)).collect();
    in_the_way.dedup();
    NestReport {
        loops: nest.levels.iter().map(level_report).collect(),
        perfect: nest.is_perfect(),
        in_the_way,
        assumed_steady: nest.assumed.iter().map(|steady| scev.name(steady.load)).collect(),
    }
}
