//! Decides which temporaries vanish into the row that uses them.

use cranelift_entity::SecondaryMap;
use phiscope_analysis::Uses;
use phiscope_ir::{Block, Flags, Function, Language, Op, Value, Variable};

use super::has_short_form;

/// About how many characters folding may bring an expression to. It bounds the printer's depth too.
/// The other languages have a row for each statement, whose depth their parsers bound.
const MAX_LLVM_WIDTH: usize = 34;

pub type Folded = SecondaryMap<Value, bool>;

pub fn folded(f: &Function, uses: &Uses) -> Folded {
    let (mut folded, mut widths, mut rows) = (f.value_map(), f.value_map(), f.value_map());
    let mut next_set = SecondaryMap::new();
    for block in f.blocks.keys() {
        fold_short(f, uses, block, &mut folded, &mut widths);
        unfold_stale(f, uses, block, &mut folded, &mut rows, &mut next_set);
    }
    folded
}

fn can_fold(f: &Function, uses: &Uses, value: Value) -> bool {
    let users = || uses.of(value).iter().map(|using| using.user);
    let is_near =
        |user: Value| f[user].block == f[value].block && !matches!(f[user].op, Op::Phi(_));
    if users().len() == 0 || !users().all(is_near) {
        return false;
    }
    if f.variable_read(value).is_some() {
        return true;
    }
    let is_temporary = match f.language {
        Language::Llvm => {
            users().len() == 1
                && !f[value].flags.intersects(Flags::VOLATILE | Flags::ATOMIC)
                && (f[f.source_names[value]].is_empty()
                    || users().all(|user| matches!(f[user].op, Op::Set(_))))
        }
        // `a[i] += 1` uses its address twice.
        _ if f.name_of(value).is_empty() => true,
        // A name of hand-written SSA that has been taken back to a variable.
        _ => users().all(|user| matches!(f[user].op, Op::Set(_)) && f[user].span.is_empty()),
    };
    is_temporary
        && !matches!(f[value].op, Op::Set(_) | Op::Slot { .. } | Op::Phi(_))
        && has_short_form(f, value)
        && users().all(|user| has_short_form(f, user))
}

/// Folds what can be, and takes back the widest operands of an expression that gets too long.
fn fold_short(
    f: &Function,
    uses: &Uses,
    block: Block,
    folded: &mut Folded,
    widths: &mut SecondaryMap<Value, usize>,
) {
    let limit = if f.language == Language::Llvm { MAX_LLVM_WIDTH } else { usize::MAX };
    let name_width = |value: Value| {
        let name = f.variable_read(value).map_or(f[value].name, |variable| f[variable].name);
        f[name].len().clamp(2, 16)
    };
    for &value in f[block].instructions.iter().filter(|&&value| !f.is_marker(value)) {
        folded[value] = can_fold(f, uses, value);
        // The width of a read is its name's.
        if f.variable_read(value).is_some() {
            continue;
        }
        let is_inlined = |folded: &Folded, it: Value| folded[it] && f.variable_read(it).is_none();
        let operands = f.operands(value).iter().copied();
        let width_of = |it| if is_inlined(folded, it) { widths[it] } else { name_width(it) };
        let mut width = overhead(f, value) + operands.clone().map(width_of).sum::<usize>();
        // `x = …` is no longer than `%5 = …` would be.
        if width > limit && !matches!(f[value].op, Op::Set(_)) {
            let mut inlined: Vec<Value> = operands.filter(|&it| is_inlined(folded, it)).collect();
            inlined.sort_by_cached_key(|&operand| widths[operand]);
            while width > limit
                && let Some(widest) = inlined.pop()
            {
                folded[widest] = false;
                width = width - widths[widest] + name_width(widest);
            }
        }
        widths[value] = width;
    }
}

/// The characters of an expression that are not its operands', and at least one.
fn overhead(f: &Function, value: Value) -> usize {
    match f[value].op {
        _ if f[value].flags.contains(Flags::IMPLICIT) => 1,
        Op::Address | Op::Load | Op::Copy => 1,
        Op::Cast(_) | Op::Select | Op::Intrinsic(_) | Op::Freeze => 6,
        Op::Call => 2 * f.operands(value).len(),
        _ => 3,
    }
}

/// A row must read what its parts read where they stood: nothing moves past an assignment of its
/// variable, a load past a write, or a call past anything that touches memory.
fn unfold_stale(
    f: &Function,
    uses: &Uses,
    block: Block,
    folded: &mut Folded,
    rows: &mut SecondaryMap<Value, usize>,
    next_set: &mut SecondaryMap<Variable, Option<(Block, usize)>>,
) {
    let (mut next_write, mut next_access) = (usize::MAX, usize::MAX);
    for (place, &value) in f[block].instructions.iter().enumerate().rev() {
        let barrier = match f[value].op {
            Op::Load => next_write,
            Op::Call => next_access,
            _ => match f.variable_read(value).and_then(|variable| next_set[variable]) {
                Some((home, row)) if home == block => row,
                _ => usize::MAX,
            },
        };
        let last_row = uses.of(value).iter().map(|using| rows[using.user]).max();
        folded[value] &= last_row.is_some_and(|row| row <= barrier);
        let row = last_row.filter(|_| folded[value]).unwrap_or(place);
        rows[value] = row;
        match f[value].op {
            Op::Set(variable) => next_set[variable] = Some((block, row)),
            Op::Load => next_access = next_access.min(row),
            Op::Store | Op::Call | Op::Other | Op::Unread => {
                (next_write, next_access) = (next_write.min(row), next_access.min(row))
            }
            _ => {}
        }
    }
}
