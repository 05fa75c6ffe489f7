//! Orders copies that must seem to happen at once.

use std::collections::VecDeque;

use phiscope_ir::{Value, Variable};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// No copy that still waits reads the variable of `phi`.
    Copy { phi: Value, from: Value },
    /// Each copy that still waits would overwrite what another reads, so the variable of this phi
    /// goes to a temporary.
    Save(Value),
    /// As `Copy`, but `from` is read from the temporary.
    Restore { phi: Value, from: Value },
}

/// `copies` pairs each phi with its operand, and `home` gives the variable that holds a value.
pub fn sequence(copies: &[(Value, Value)], home: impl Fn(Value) -> Option<Variable>) -> Vec<Move> {
    let writers: FxHashMap<_, _> = (0..copies.len()).map(|n| (home(copies[n].0), n)).collect();
    // The copy that overwrites what copy `n` reads.
    let held_up_by = |n: usize| writers.get(&home(copies[n].1)).copied();
    let mut readers = vec![0; copies.len()];
    (0..copies.len()).filter_map(held_up_by).for_each(|held| readers[held] += 1);
    let mut ready: VecDeque<usize> = (0..copies.len()).filter(|&n| readers[n] == 0).collect();
    let mut moves = Vec::new();
    while let Some(n) = ready.pop_front() {
        moves.push(Move::Copy { phi: copies[n].0, from: copies[n].1 });
        if let Some(held) = held_up_by(n) {
            readers[held] -= 1;
            ready.extend((readers[held] == 0).then_some(held));
        }
    }
    // Only cycles are left.
    for first in 0..copies.len() {
        if readers[first] > 0 {
            moves.push(Move::Save(copies[first].0));
        }
        let mut n = first;
        while std::mem::take(&mut readers[n]) > 0 {
            let (phi, from) = copies[n];
            n = held_up_by(n).expect("a cycle goes on");
            moves.push(if n == first {
                Move::Restore { phi, from }
            } else {
                Move::Copy { phi, from }
            });
        }
    }
    moves
}
