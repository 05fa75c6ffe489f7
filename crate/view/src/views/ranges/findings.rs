//! What follows from the ranges, each with its reason.

use phiscope_analysis::ranges::{Finding, Verdict};
use phiscope_analysis::{Range, Sign};
use phiscope_ir::{BinaryOp, Edge, EdgeKind, Op, Value};

use super::Solution;
use super::words::statement;
use crate::listing::Listing;
use crate::page::{Content, Prose};
use crate::prose::{Count, digits, say};

impl Solution {
    /// The block that `finding` is about.
    pub fn block_of(&self, listing: &Listing, finding: Finding) -> Option<phiscope_ir::Block> {
        match finding {
            Finding::NeverTaken(edge) => Some(listing.function[edge].from),
            Finding::NeverRuns(block) => Some(block),
            Finding::Arithmetic { value, .. }
            | Finding::Operand { value, .. }
            | Finding::Index { address: value, .. } => listing.function[value].block.expand(),
        }
    }

    pub fn finding(&self, listing: &Listing, finding: Finding) -> Content {
        let f = &listing.function;
        let (holds, text) = match finding {
            Finding::NeverTaken(edge) => {
                let reason = self.why_barred(listing, edge);
                let is_open = |&&other: &&Edge| self.ranges.can_take(other);
                let open = Vec::from_iter(f[f[edge].from].succs.iter().filter(is_open).take(2));
                let text = match (f[edge].kind, &open[..]) {
                    (EdgeKind::True | EdgeKind::False, &[&only]) => {
                        say!(
                            listing,
                            "*{from} always goes to {to}:* {reason}.",
                            from = f[edge].from,
                            to = f[only].to,
                            reason
                        )
                    }
                    (EdgeKind::Case(case), _) => {
                        say!(
                            listing,
                            "*{from} never takes case {case}:* {reason}.",
                            from = f[edge].from,
                            case,
                            reason
                        )
                    }
                    (EdgeKind::Default, _) => {
                        say!(
                            listing,
                            "*{from} never takes its default:* {reason}.",
                            from = f[edge].from,
                            reason
                        )
                    }
                    _ => say!(listing, "*{edge} is never taken:* {reason}.", edge, reason),
                };
                (!open.is_empty(), text)
            }
            Finding::NeverRuns(block) => {
                let edges = f[block].preds.to_vec();
                let template = match edges.len() {
                    1 => "*{block} cannot run:* its one way in, {edges}, is never taken.",
                    _ => "*{block} cannot run:* none of {edges} is ever taken.",
                };
                (true, say!(listing, template, block, edges))
            }
            Finding::Arithmetic { value, sign, results, fits } => {
                let bits = f[value].ty.width().map_or(0, |width| width.bits());
                let template = match (fits, sign) {
                    (Verdict::Always, Sign::Signed) => {
                        "*{sum} cannot overflow:* it gives {results}, which {bits} signed bits hold."
                    }
                    (Verdict::Always, Sign::Unsigned) => {
                        "*{sum} cannot wrap:* it gives {results}, which {bits} unsigned bits hold."
                    }
                    (_, Sign::Signed) => {
                        "*{sum} always overflows:* it would give {results}, past what {bits} signed bits hold."
                    }
                    (_, Sign::Unsigned) => {
                        "*{sum} always wraps:* it would give {results}, past what {bits} unsigned bits hold."
                    }
                };
                let results = match results.spread() {
                    0 => digits(results.low),
                    _ => format!("{} to {}", digits(results.low), digits(results.high)),
                };
                let sum = listing.expression(value);
                (
                    fits == Verdict::Always,
                    say!(listing, template, sum, results, bits = bits.to_string()),
                )
            }
            Finding::Operand { value, range, fits } => {
                let is_shift = matches!(
                    f[value].op,
                    Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
                );
                let template = match (is_shift, fits) {
                    (false, Verdict::Always) => "*{code} cannot divide by zero*{known}.",
                    (false, Verdict::Unproved) => {
                        "*{code} may divide by zero*{known}. Its range is that of the other cases."
                    }
                    (false, Verdict::Never) => {
                        "*{code} always divides by zero*{known}. So it has no value."
                    }
                    (true, Verdict::Always) => {
                        "*{code} shifts by 0 to {most} bits, as it must*{known}."
                    }
                    (true, Verdict::Unproved) => {
                        "*{code} may shift outside 0 to {most} bits*{known}. Its range is that of the other cases."
                    }
                    (true, Verdict::Never) => {
                        "*{code} always shifts outside 0 to {most} bits*{known}. So it has no value."
                    }
                };
                let by = self.pis.operands(f, value)[1];
                let known = statements(listing, [by], |_| Some(range));
                let known = known.first().map(|it| say!(listing, "*:* {it}", it));
                let (code, most) =
                    (listing.expression(value), digits(i128::from(range.width().bits()) - 1));
                (
                    fits == Verdict::Always,
                    say!(listing, template, code, known = known.unwrap_or_default(), most),
                )
            }
            Finding::Index { address, index, range, object, length, is_row, fits } => {
                let template = match fits {
                    Verdict::Always => {
                        "*The index {index} of {place} is in bounds:* {known}{row}{object} has room for {length}."
                    }
                    Verdict::Unproved => {
                        "*The index {index} of {place} may be out of bounds:* {known}{row}{object} has room for {length}."
                    }
                    Verdict::Never => {
                        "*The index {index} of {place} is never in bounds:* {known}{row}{object} has room for {length}."
                    }
                };
                let known = match Some(range).filter(|_| f.int(index).is_none()) {
                    Some(range) => {
                        say!(listing, "{it}, and ", it = statement(listing, index, range))
                    }
                    None => Prose::new(),
                };
                let (row, length) =
                    (if is_row { "a row of " } else { "" }, Count(length as usize, "element"));
                let place = listing.expression(address);
                (
                    fits == Verdict::Always,
                    say!(listing, template, index, place, known, row, object, length),
                )
            }
        };
        Content::Verdict { holds, text }
    }

    /// What the findings take on trust.
    pub fn caveat(&self, listing: &Listing) -> Option<Content> {
        const MAX_NAMED: usize = 3;
        let template = match self.trusted.len() {
            0 => return None,
            1..=MAX_NAMED => "The ranges assume no overflow in {named}.",
            _ => "The ranges assume no overflow in {named}, among others.",
        };
        let named = self.trusted.iter().take(MAX_NAMED).map(|&it| listing.expression(it));
        Some(Content::Paragraph(say!(listing, template, named = Vec::from_iter(named))))
    }

    /// Why the branch that `edge` leaves never takes it.
    pub fn why_barred(&self, listing: &Listing, edge: Edge) -> Prose {
        let (f, pis) = (&listing.function, &self.pis);
        let last = f.terminator(f[edge].from).expect("a block with edges has an end");
        let tested = pis.operands(f, last)[0];
        let range = self.ranges.of(tested).expect("only a range bars an edge");
        let is_open = match f[edge].kind {
            EdgeKind::True | EdgeKind::False => range.is_full(),
            EdgeKind::Case(case) => f.int(case).is_some_and(|case| range.contains(case)),
            _ => range.count() >= f[f[edge].from].succs.len() as u128,
        };
        if range.is_empty() {
            return say!(
                listing,
                "{tested} has no value, as what it comes from is undefined or poison",
                tested
            );
        }
        if is_open {
            let mut constraints = Vec::from_iter(pis.on(edge).map(|pi| listing.constraint(pi)));
            constraints.reverse();
            return say!(
                listing,
                "no numbers within their ranges satisfy {constraints}",
                constraints
            );
        }
        let origin = listing.origins().of(tested);
        let known = match f[origin].op {
            Op::Compare(_) => pis.operands(f, origin).to_vec(),
            _ => Vec::new(),
        };
        let outcome = statement(listing, tested, range);
        let mut named = known.iter().copied().filter(|&it| listing.has_name(it));
        if let (Some(only), None) = (named.next(), named.next())
            && self.ranges.of(only).is_some_and(Range::is_full)
        {
            return say!(listing, "{outcome} for every number of {only}’s type", outcome, only);
        }
        let known = statements(listing, known, |it| self.ranges.of(it));
        match known.is_empty() {
            true => outcome,
            false => say!(listing, "{known}, so {outcome}", known, outcome),
        }
    }
}

/// What is known of those of `values` that are no constants.
fn statements(
    listing: &Listing,
    values: impl IntoIterator<Item = Value>,
    range: impl Fn(Value) -> Option<Range>,
) -> Vec<Prose> {
    let named = values.into_iter().filter(|&value| listing.has_name(value));
    named.filter_map(|value| Some(statement(listing, value, range(value)?))).collect()
}
