//! One element of the JSON's `functions`.

use std::borrow::Cow;

use phiscope_analysis::evolution::{Class, Count, Exit, Outcome, cycle};
use phiscope_analysis::{Interval, Loop, Range, Sign, irreducible_cycles};
use phiscope_ir::{Block, Language, Op, Reading, Value};
use serde::Serialize;

use super::nests::NestsReport;
use crate::Subject;
use crate::evolution::scev::Scev;
use crate::evolution::{reasons, trips, values};
use crate::listing::Listing;
use crate::prose::to_text;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct FunctionReport<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pass: Option<&'a str>,
    /// What could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    missing: Option<&'static str>,
    blocks: Vec<BlockReport<'a>>,
    loops: Vec<LoopReport<'a>>,
    irreducible: Vec<CycleReport<'a>>,
    values: Vec<ValueReport<'a>>,
    #[serde(flatten)]
    #[cfg_attr(feature = "typescript", tsify(type = "Partial<NestsReport>"))]
    nests: Option<NestsReport<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct BlockReport<'a> {
    name: &'a str,
    idom: Option<&'a str>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct LoopReport<'a> {
    header: &'a str,
    blocks: Vec<&'a str>,
    trips: String,
    backedge_taken: Option<CountReport<'a>>,
    max_backedge_taken: Option<CountReport<'a>>,
    constant_max_backedge_taken: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    endless: bool,
    exits: Vec<ExitReport<'a>>,
    recurrences: Vec<RecurrenceReport<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct CountReport<'a> {
    expr: String,
    bits: u32,
    #[serde(rename = "if")]
    conditions: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    steady: Vec<Cow<'a, str>>,
    /// Those of `steady` that are not proved to be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    assumed_steady: Vec<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rests_on: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct ExitReport<'a> {
    from: &'a str,
    to: &'a str,
    backedge_taken: Option<CountReport<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct RecurrenceReport<'a> {
    phi: Cow<'a, str>,
    kind: &'static str,
    cycle: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// The least and the most that a trip adds.
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<[Option<String>; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    system: Option<SystemReport<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct SystemReport<'a> {
    phis: Vec<Cow<'a, str>>,
    matrix: Vec<Vec<String>>,
    plus: Vec<Option<String>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct CycleReport<'a> {
    entries: Vec<&'a str>,
    blocks: Vec<&'a str>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct ValueReport<'a> {
    name: Cow<'a, str>,
    evolution: Option<String>,
    range: Option<[Decimal; 2]>,
}

/// Written as a string, as JSON's readers round large numbers.
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(type = "string"))]
struct Decimal(i64);

impl Serialize for Decimal {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(itoa::Buffer::new().format(self.0))
    }
}

/// The signed ends of an integer's range, unless they are those of its type.
fn ends(range: Range) -> Option<[Decimal; 2]> {
    let hull = range.hull(Sign::Signed)?;
    (hull != Interval::of_type(range.width(), Sign::Signed))
        .then_some([hull.low, hull.high].map(|end| Decimal(end as i64)))
}

pub fn json(subject: Subject) -> String {
    // Only loops need words, and so names for the reader.
    if subject.loops.ids().len() == 0 {
        return serialised(&subject, None, &Scev::new(&subject), Vec::new());
    }
    let listing = Listing::for_report(subject);
    let scev = Scev::new(&listing);
    serialised(
        &listing,
        Some(&listing),
        &scev,
        listing.loops.ids().map(|id| loop_report(&listing, &scev, id)).collect(),
    )
}

fn serialised<'a>(
    subject: &'a Subject,
    listing: Option<&'a Listing>,
    scev: &Scev<'a>,
    loops: Vec<LoopReport<'a>>,
) -> String {
    let f = &subject.function;
    let name = |block: Block| f.block_name(block);
    let blocks = f.blocks.keys().map(|block| BlockReport {
        name: name(block),
        idom: subject.dominators.idom(block).map(name),
    });
    let cycles =
        irreducible_cycles(f, &subject.dominators, &subject.loops).into_iter().map(|cycle| {
            CycleReport {
                entries: cycle.entries.iter().copied().map(name).collect(),
                blocks: cycle.blocks(&subject.loops).map(name).collect(),
            }
        });
    let values = f.instructions().filter(|&value| is_listed(subject, scev, value));
    let (_, ranges) = subject.ranges();
    let report = FunctionReport {
        name: &f.name,
        pass: f.pass.as_deref(),
        missing: match f.reading {
            Reading::Whole => None,
            Reading::InstructionsMissing => Some("instructions"),
            Reading::EdgesMissing => Some("edges"),
        },
        blocks: blocks.collect(),
        loops,
        irreducible: cycles.collect(),
        values: values
            .map(|value| ValueReport {
                name: scev.name(value),
                evolution: scev.of_value(value),
                range: ranges.of(value).filter(|_| !f[value].ty.is_pointer()).and_then(ends),
            })
            .collect(),
        nests: subject.has_nests().then(|| NestsReport::new(subject, listing, scev)),
    };
    serde_json::to_string(&report).expect("a report has only text as keys")
}

/// The named integers and pointers of the SSA form, and the temporaries that an expression can name.
fn is_listed(subject: &Subject, scev: &Scev, value: Value) -> bool {
    let (f, evolutions) = (&subject.function, subject.evolutions());
    let is_symbol =
        || evolutions.of(value).and_then(|e| evolutions.algebra.as_symbol(e)) == Some(value);
    (matches!(f[value].ty, phiscope_ir::Type::Int(_)) || f[value].ty.is_pointer())
        && match f.name_of(value) {
            _ if f.variable_read(value).is_some() => false,
            "" => {
                f.language != Language::Llvm
                    && !matches!(f[value].op, Op::Store | Op::Compare(_))
                    && is_symbol()
                    && !scev.is_assigned(value)
            }
            _ => true,
        }
}

fn loop_report<'a>(listing: &'a Listing, scev: &Scev<'a>, id: Loop) -> LoopReport<'a> {
    let (f, found) = (&listing.function, listing.evolutions().trips(id));
    let report = |count: &Count| count_report(listing, scev, id, count);
    let exit_report = |exit: &Exit| {
        let backedge_taken =
            if let Outcome::Leaves(count, _) = &exit.outcome { report(count) } else { None };
        let reason = backedge_taken.is_none().then(|| to_text(&trips::verdict(listing, id, exit)));
        ExitReport {
            from: f.block_name(f[exit.edge].from),
            to: f.block_name(f[exit.edge].to),
            backedge_taken,
            reason,
        }
    };
    let backedge_taken = found.exact.as_ref().and_then(report);
    let reason = trips::doubt(listing, id).map(|doubt| to_text(&doubt));
    LoopReport {
        header: f.block_name(listing.loops[id].header),
        blocks: listing.loops.blocks(id).iter().map(|&block| f.block_name(block)).collect(),
        trips: to_text(&trips::caption(listing, id)),
        reason: reason.or_else(|| {
            backedge_taken.is_none().then(|| "the count has no spelling as a SCEV".into())
        }),
        backedge_taken,
        max_backedge_taken: found.bound.as_ref().and_then(report),
        constant_max_backedge_taken: found.most.map(|most| most.to_string()),
        endless: found.is_endless,
        exits: found.exits.iter().map(exit_report).collect(),
        recurrences: f
            .phis(listing.loops[id].header)
            .map(|phi| recurrence_report(listing, scev, phi, id))
            .collect(),
    }
}

fn count_report<'a>(
    listing: &Listing,
    scev: &Scev<'a>,
    id: Loop,
    count: &Count,
) -> Option<CountReport<'a>> {
    let steady = count.premises.steady.iter();
    // Of what the loop defines, the format lets a count name loads only.
    steady.clone().all(|steady| listing.function[steady.load].op == Op::Load).then_some(())?;
    Some(CountReport {
        expr: scev.of_integer(count.wrapped)?,
        bits: listing.evolutions().algebra.width(count.wrapped).bits(),
        conditions: count
            .premises
            .conditions
            .iter()
            .map(|&condition| scev.of_condition(condition))
            .collect::<Option<_>>()?,
        steady: steady.clone().map(|steady| scev.name(steady.load)).collect(),
        assumed_steady: steady
            .filter(|steady| steady.writer.is_some())
            .map(|steady| scev.name(steady.load))
            .collect(),
        rests_on: reasons::grounds(listing, id, &count.premises)
            .iter()
            .map(|ground| to_text(ground))
            .collect(),
    })
}

fn recurrence_report<'a>(
    listing: &'a Listing,
    scev: &Scev<'a>,
    phi: Value,
    id: Loop,
) -> RecurrenceReport<'a> {
    let (f, recurrence) = (&listing.function, listing.evolutions().recurrence(phi));
    let members = cycle(f, &listing.loops, id, phi)
        .into_iter()
        .rev()
        .filter(|&value| f.variable_read(value).is_none());
    let system = match recurrence.and_then(|recurrence| recurrence.class.as_ref()) {
        Some(Class::Coupled { phis, matrix, rest }) => Some(SystemReport {
            phis: phis.iter().map(|&phi| scev.name(phi)).collect(),
            matrix: matrix.iter().map(|row| row.iter().map(i128::to_string).collect()).collect(),
            plus: rest.iter().map(|&added| scev.of_integer(added)).collect(),
        }),
        _ => None,
    };
    RecurrenceReport {
        phi: scev.name(phi),
        kind: values::kind(listing.evolutions(), phi, id),
        cycle: members.map(|value| f.name_of(value)).filter(|name| !name.is_empty()).collect(),
        reason: recurrence
            .and_then(|it| it.obstacle)
            .map(|obstacle| to_text(&reasons::obstacle(listing, obstacle))),
        step: recurrence
            .and_then(|it| it.growth)
            .map(|growth| [growth.least, growth.most].map(|end| end.map(|end| end.to_string()))),
        system,
    }
}
