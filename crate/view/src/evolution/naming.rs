//! What a formula calls a value, and which number that name stands for.

use cranelift_entity::EntityRef;
use phiscope_analysis::Sign;
use phiscope_analysis::algebra::{Algebra, Expr, Node};
use phiscope_analysis::evolution::{Exit, Trips};
use phiscope_ir::{Block, Flags, Language, Op, Type, Value, Width};
use rustc_hash::FxHashMap;

use super::Formula;
use crate::listing::Listing;
use crate::page::{Font, Run};
use crate::prose::to_text;

/// The letters that formulas keep for the trips so far, and for all of them.
pub const TRIPS: &str = "t";
pub const COUNT: &str = "N";

/// The search for what feeds a value stops after so many.
const MAX_FEEDERS: usize = 96;

/// How the bare name of `value` is read. LLVM's integers have no sign, and are read as signed.
pub fn declared_sign(listing: &Listing, value: Value) -> Sign {
    let data = &listing.function[value];
    let is_unsigned = data.ty.is_pointer() || [Type::BOOL, Type::CHARACTER].contains(&data.ty);
    Sign::signed_if(!is_unsigned && !data.flags.contains(Flags::UNSIGNED))
}

pub fn is_input(listing: &Listing, value: Value) -> bool {
    matches!(listing.function[value].op, Op::Param | Op::Input)
}

/// Without a subscript. An argument that LLVM IR spills on entry goes by the variable's name.
pub fn input_name(listing: &Listing, input: Value) -> String {
    let f = &listing.function;
    let spill = match listing.uses.of(input) {
        [only] if f.language == Language::Llvm && f[only.user].block == Block::ENTRY.into() => {
            f.versions[only.user].filter(|&(_, version)| version == 0)
        }
        _ => None,
    };
    let variable = spill.map(|(variable, _)| listing.variable(variable).text);
    variable.filter(|name| is_word(name)).unwrap_or_else(|| listing.value(input).text)
}

fn is_word(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || "_′".contains(c))
}

/// Only a value in a loop is a link, as there is nothing to tell of any other.
pub fn name(listing: &Listing, value: Value, is_code: bool) -> Run {
    let mut run = listing.value(value);
    let named = if listing.is_read(value) { listing.function.operands(value)[0] } else { value };
    let block = listing.function[named].block.expand();
    run.pick.take_if(|_| block.is_none_or(|block| listing.loops.innermost(block).is_none()));
    let is_taken = |text: &str| [TRIPS, COUNT].contains(&text);
    if !is_code
        && is_input(listing, value)
        && let text = input_name(listing, value)
        && !is_taken(&text)
    {
        (run.text, run.subscript) = (text, None);
    }
    if is_taken(&run.text) && run.subscript.is_none() {
        run.text.insert(0, '%');
    } else if !is_code && is_word(&run.text) {
        run.font = Font::Variable;
    }
    run
}

/// The integer that `number` wraps to: `x mod 2³²` or `int32(x)`.
pub fn wrapped(number: &Formula, width: Width, sign: Sign) -> Formula {
    match (number.as_number().filter(|_| width != Width::MAX), sign) {
        (Some(number), _) => sign.read(number as u128, width).into(),
        (_, Sign::Unsigned) => number.infix(" mod ", &modulus(width)),
        (_, Sign::Signed) => {
            Formula::enclosed(&format!("int{}(", width.bits()), std::slice::from_ref(number), ")")
        }
    }
}

pub fn modulus(width: Width) -> Formula {
    Formula::from(2).power(&i128::from(width.bits()).into())
}

/// `2³² − 1`, for a large number near a power of two.
pub fn rounded(number: i128) -> Formula {
    let near = |bits: &u32| number.unsigned_abs().abs_diff(1 << bits) <= 1024;
    match (31..127).find(near) {
        Some(bits) => {
            let power = Formula::from(2).power(&i128::from(bits).into());
            Formula::from(number.signum()) * power + (number - (number.signum() << bits)).into()
        }
        None => number.into(),
    }
}

/// What C calls the ends of its types.
pub const LIMITS: [(&str, i128); 6] = [
    ("INT_MIN", i32::MIN as i128),
    ("INT_MAX", i32::MAX as i128),
    ("UINT_MAX", u32::MAX as i128),
    ("LONG_MIN", i64::MIN as i128),
    ("LONG_MAX", i64::MAX as i128),
    ("ULONG_MAX", u64::MAX as i128),
];

/// A bound in a condition, with its constant in a form that a reader knows.
pub fn bound(listing: &Listing, formula: Formula) -> Formula {
    let constant = formula.constant_term();
    let near = LIMITS.iter().find(|(_, limit)| constant.abs_diff(*limit) <= 1024);
    let known = match near.filter(|_| listing.function.language == Language::C) {
        Some(&(name, limit)) => {
            Formula::atom(vec![Run::new(Font::Code, name)]) + (constant - limit).into()
        }
        None => rounded(constant),
    };
    known + (formula - constant.into())
}

/// `value` and the instructions that it is computed from, nearest first. The search goes on only
/// through those that `passes` lets through.
pub fn feeders(listing: &Listing, value: Value, passes: impl Fn(Value) -> bool) -> Vec<Value> {
    let (f, mut found) = (&listing.function, vec![value]);
    for place in 0..MAX_FEEDERS {
        let Some(&user) = found.get(place) else { break };
        for &operand in f.operands(user).iter().take(if passes(user) { MAX_FEEDERS } else { 0 }) {
            if f[operand].block.is_some() && !found.contains(&operand) {
                found.push(operand);
            }
        }
    }
    found
}

/// What `value` is a conversion of, if the source does not spell that out.
pub fn unconverted(listing: &Listing, value: Value) -> Value {
    let f = &listing.function;
    let is_silent = matches!(f[value].op, Op::Cast(_)) && f[value].flags.contains(Flags::IMPLICIT);
    if is_silent { f.operands(value)[0] } else { value }
}

/// How many other values, in the formulas about `subject` and its loop, are spelt as `value` is
/// and come before it. Two loads of `*p` need not give the same number.
pub fn earlier_namesakes(listing: &Listing, value: Value, subject: Value) -> usize {
    let (evolutions, block) = (listing.evolutions(), listing.function[subject].block.expand());
    let mut formulas = Vec::from_iter(evolutions.of(subject));
    formulas.extend(
        evolutions.recurrence(subject).iter().flat_map(|it| [it.start, it.update]).flatten(),
    );
    let (op, text) = (listing.function[value].op, listing.value(value));
    let mut others = symbols(&evolutions.algebra, formulas);
    others.retain(|&other| {
        other < value && listing.function[other].op == op && listing.value(other) == text
    });
    if let Some(id) = block.and_then(|block| listing.loops.innermost(block)) {
        let named = listing.counted_by[id.index()].get_or_init(|| {
            let mut named = FxHashMap::<String, Vec<Value>>::default();
            let mut all = symbols(&evolutions.algebra, count_formulas(evolutions.trips(id)));
            all.sort_unstable();
            all.dedup();
            all.into_iter()
                .for_each(|it| named.entry(to_text(&[listing.value(it)])).or_default().push(it));
            named
        });
        let alike = named.get(&to_text(&[text])).into_iter().flatten();
        others.extend(alike.filter(|&&other| other < value && listing.function[other].op == op));
    }
    others.sort_unstable();
    others.dedup();
    others.len()
}

/// The counts of a loop, and the sides of their conditions.
pub fn count_formulas(trips: &Trips) -> Vec<Expr> {
    let counts =
        trips.exact.iter().chain(&trips.bound).chain(trips.exits.iter().filter_map(Exit::limit));
    let conditions = counts.clone().flat_map(|count| &count.premises.conditions);
    conditions.flat_map(|it| [it.left, it.right]).chain(counts.map(|it| it.trips)).collect()
}

/// The values that `formulas` name.
pub fn symbols(algebra: &Algebra, mut formulas: Vec<Expr>) -> Vec<Value> {
    let mut symbols = Vec::new();
    while let Some(e) = formulas.pop() {
        match *algebra.node(e) {
            Node::Symbol(value) | Node::Steady(value, _) => symbols.push(value),
            ref node => formulas.extend(node.operands()),
        }
    }
    symbols
}
