//! Why an answer holds, or why there is none.

use phiscope_analysis::Loop;
use phiscope_analysis::evolution::{Cause, Ground, Obstacle, Premises, Steady};
use phiscope_analysis::memory::Writer;
use phiscope_ir::{Flags, Intrinsic, Language, Op, Value};

use super::maths::Maths;
use super::{trips, values};
use crate::listing::Listing;
use crate::page::{Font, Prose, Run};
use crate::prose::{plain, say};
use crate::views::ranges::spelled;

/// A clause, without capital or full stop.
pub fn obstacle(listing: &Listing, Obstacle { cause, at }: Obstacle) -> Prose {
    let writer = match cause {
        Cause::Reloads(Some(Writer::Possible(writer) | Writer::Evident(writer))) => {
            listing.quote(writer)
        }
        _ => Prose::new(),
    };
    let branch = deciding_branch(listing, at).filter(|_| cause == Cause::Branches);
    let tested = branch.map(|branch| listing.function.operands(branch)[0]);
    let branch =
        tested.map_or_else(|| plain("a branch"), |it| say!(listing, "the branch on {it}", it));
    let template = match cause {
        Cause::Undefined => "{code} uses a value that nothing has set",
        Cause::Unread => "it depends on a line that could not be read",
        Cause::ReadsData => {
            "{name} is read from memory, at an address that changes from trip to trip"
        }
        Cause::Reloads(Some(Writer::Evident(_))) => {
            "{name} lives in memory, where {writer} changes it"
        }
        Cause::Reloads(Some(Writer::Possible(_))) => {
            "{name} is read from memory that {writer} may change"
        }
        Cause::Reloads(None) => "{name} is read from memory again on each trip",
        Cause::Volatile => "{name} is read by a volatile or atomic load, which may give anything",
        Cause::CallResult => "it depends on what {code} returns",
        Cause::Float => "{name} is computed in floating point, which rounds",
        Cause::Branches => "{name} depends on which way {branch} goes",
        Cause::InnerLoop => "{name} depends on an inner loop whose net effect is unknown",
        Cause::Unsolved => "{name} has no chain",
        Cause::Operation => "{code} is not arithmetic that a chain can express",
        Cause::StartsDiffer => "{name} enters the loop with different values on different edges",
        Cause::UpdatesDiffer => "{name} comes back with different values on different back edges",
        Cause::NoChain => {
            "the update of {name} is not a sum, product, shift or division that a chain can express"
        }
        Cause::Skippable => "not every trip comes to the test {code}",
        Cause::Throws => "{code} may throw, and so leave the loop on any trip",
        Cause::Condition if listing.function[at].op == Op::Choose => {
            "a branch with no condition may go either way"
        }
        Cause::Condition => {
            "{code} chooses among several ways, and no one comparison decides on leaving"
        }
        Cause::Unchanging => {
            "the test {code} gives the same answer on every trip, so it ends the loop at once or never"
        }
        Cause::Diverges => {
            "the sides of {code} move apart, so it ends the loop at once, by wrapping or never"
        }
        Cause::Uneven => "what the test {code} looks at does not move at a steady pace",
        Cause::Wraps => "the counter in {code} can wrap before it gets there",
        Cause::Conflicting => {
            "{code} has a count only for inputs for which an earlier exit has none"
        }
        Cause::Overflows => {
            "the counter in {code} overflows before it gets there, which is undefined behaviour"
        }
        Cause::TooWide => "{code} is wider than 120 bits",
    };
    say!(listing, template, name = at, code = listing.quote(at), writer, branch)
}

/// The obstacle, and where that is an unsolved phi, what is in the way of the phi.
pub fn obstacle_in_full(listing: &Listing, first: Obstacle) -> Prose {
    match behind(listing, first) {
        Some(deeper) => say!(
            listing,
            "{first}, as {deeper}",
            first = obstacle(listing, first),
            deeper = obstacle(listing, deeper)
        ),
        None => obstacle(listing, first),
    }
}

pub fn behind(listing: &Listing, first: Obstacle) -> Option<Obstacle> {
    let phi = listing.evolutions().recurrence(first.at).filter(|_| first.cause == Cause::Unsolved);
    phi?.obstacle.filter(|deeper| deeper.cause != Cause::Unsolved)
}

/// A clause.
pub fn ground(listing: &Listing, ground: Ground) -> Prose {
    say!(listing, wording(listing, ground).0, code = subject(listing, ground))
}

/// What goes in the place for `{code}` of its wording.
fn subject(listing: &Listing, ground: Ground) -> Option<Prose> {
    let within = |value, range| {
        say!(listing, "the range {range} of {value}", value, range = spelled(listing, value, range))
    };
    match ground {
        Ground::Within(value, range) => Some(within(value, range)),
        Ground::Fits(value, ranges) => {
            let operands = listing.function.operands(value).iter().zip(ranges);
            let named = operands.filter(|&(&operand, _)| listing.has_name(operand));
            let known = Vec::from_iter(named.map(|(&operand, range)| within(operand, range)));
            Some(say!(
                listing,
                "{known}, by which {code} cannot wrap",
                code = listing.quote(value),
                known
            ))
        }
        _ => wording(listing, ground).1.map(|it| listing.quote(it)),
    }
}

/// A template, and the instruction that goes in its place for `{code}`.
pub fn wording(listing: &Listing, ground: Ground) -> (&'static str, Option<Value>) {
    match ground {
        Ground::NoWrap(instruction) => (promise(listing, instruction), Some(instruction)),
        Ground::Guard(test) if is_assumed(listing, test) => ("assuming {code}", Some(test)),
        Ground::Guard(test) => ("having tested {code}", Some(test)),
        Ground::Within(value, _) | Ground::Fits(value, _) => ("{code}", Some(value)),
        Ground::MustProgress(None) => ("`mustprogress`, by which the loop must end", None),
        Ground::MustProgress(_) => {
            ("`mustprogress`, by which the loop must end, and so {code}", None)
        }
        Ground::SoleExit => ("to miss the only exit would be to overflow", None),
    }
}

fn is_assumed(listing: &Listing, test: Value) -> bool {
    listing
        .uses
        .of(test)
        .iter()
        .any(|using| listing.function[using.user].op == Op::Intrinsic(Intrinsic::Assume))
}

/// The wording of an instruction's promise not to wrap, with a place for `{code}`.
fn promise(listing: &Listing, instruction: Value) -> &'static str {
    let (data, is_llvm) =
        (&listing.function[instruction], listing.function.language == Language::Llvm);
    match data.op {
        Op::Address if is_llvm && data.flags.contains(Flags::IN_BOUNDS) => {
            "no step out of the object in {code} (`inbounds`)"
        }
        Op::Address if is_llvm => "no wrapping in {code} (`nusw` or `nuw`)",
        Op::Address => "no step out of the object in {code}",
        _ if !is_llvm => "no signed overflow in {code}",
        _ if data.flags.contains(Flags::NSW | Flags::NUW) => "no overflow in {code} (`nuw nsw`)",
        _ if data.flags.contains(Flags::NSW) => "no signed overflow in {code} (`nsw`)",
        _ => "no unsigned overflow in {code} (`nuw`)",
    }
}

/// What the reader must check for a count to hold: its conditions, and the loads not proved steady.
pub fn conditions(listing: &Listing, id: Loop, premises: &Premises) -> Vec<Prose> {
    let maths = trips::maths(listing, id);
    let assumed = premises.steady.iter().filter(|steady| steady.writer.is_some());
    let load = |steady: &Steady| maths.name(steady.load).prose();
    let steady = assumed.map(|it| say!(listing, "{load} does not change", load = load(it)));
    premises.conditions.iter().map(|&condition| maths.condition(condition)).chain(steady).collect()
}

/// A clause.
pub fn steadiness(listing: &Listing, Steady { load, writer }: Steady) -> Prose {
    match writer {
        Some(writer) => obstacle(
            listing,
            Obstacle { cause: Cause::Reloads(Some(Writer::Possible(writer))), at: load },
        ),
        None if listing.function[load].op != Op::Load => {
            say!(listing, "nothing in the loop changes {load}", load)
        }
        None => {
            let load = Maths::near(listing, load).name(load).prose();
            say!(listing, "nothing in the loop can write to where {load} is read from", load)
        }
    }
}

/// All that a count rests on and that needs no checking, each a clause. Like grounds share one.
pub fn grounds(listing: &Listing, id: Loop, premises: &Premises) -> Vec<Prose> {
    let mut clauses = Vec::<(&str, Vec<Prose>)>::new();
    for &ground in &premises.grounds {
        let template = wording(listing, ground).0;
        let code = match ground {
            Ground::MustProgress(Some(needed)) => conditions(
                listing,
                id,
                &Premises { conditions: vec![needed], ..Premises::default() },
            )
            .pop(),
            _ => subject(listing, ground),
        };
        let is_shared = !matches!(ground, Ground::Fits(..));
        match clauses.iter_mut().find(|clause| is_shared && clause.0 == template) {
            Some((_, codes)) => codes.extend(code),
            None => clauses.push((template, Vec::from_iter(code))),
        }
    }
    let clauses = clauses.into_iter().map(|(template, code)| say!(listing, template, code));
    let proved = premises.steady.iter().filter(|steady| steady.writer.is_none());
    clauses.chain(proved.map(|&steady| steadiness(listing, steady))).collect()
}

/// The branch whose arms `join` joins.
fn deciding_branch(listing: &Listing, join: Value) -> Option<Value> {
    let f = &listing.function;
    let block = f[join].block.expand().filter(|_| matches!(f[join].op, Op::Phi(_)))?;
    let branch = f.terminator(listing.dominators.idom(block)?)?;
    matches!(f[branch].op, Op::Branch | Op::Switch).then_some(branch)
}

/// The instructions that are in the way, the most telling first. A phi has no text in the source,
/// so its branch or its update stands beside it.
pub fn culprits(listing: &Listing, first: Obstacle) -> Vec<Value> {
    let Obstacle { cause, at } = behind(listing, first).unwrap_or(first);
    let beside = match (cause, listing.evolutions().recurrence(at)) {
        (Cause::Reloads(Some(Writer::Possible(writer) | Writer::Evident(writer))), _) => {
            Some(writer)
        }
        (Cause::Branches, _) => deciding_branch(listing, at),
        (
            Cause::NoChain | Cause::Unsolved | Cause::Float | Cause::UpdatesDiffer,
            Some(recurrence),
        ) => values::update(listing, at, recurrence.id),
        _ => None,
    };
    beside.into_iter().chain([at]).collect()
}

pub fn capitalised(mut clause: Prose) -> Prose {
    if let Some(first) =
        clause.first_mut().filter(|first| first.font == Font::Text && first.pick.is_none())
        && let Some(letter) = first.text.get_mut(..1)
    {
        letter.make_ascii_uppercase();
    }
    clause
}

/// Clauses, with semicolons between them.
pub fn clauses(clauses: &[Prose]) -> Prose {
    capitalised(clauses.join(&Run::new(Font::Text, "; ")))
}
