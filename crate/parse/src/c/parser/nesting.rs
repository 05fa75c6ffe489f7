//! Statements nest without recursion: one that needs another inside it says what to do with that,
//! and returns.

use super::{Parser, Result, fault, outside};
use crate::DEEPEST;
use crate::c::syntax::{Statement, StatementKind};
use crate::faults::too_deep;

/// The greatest weight of [`Parser::reenter`].
const MOST_REENTERED: usize = 80;

pub enum Step<'s> {
    Done(StatementKind<'s>),
    /// Read a statement of C, or a clause of the notation.
    Inner(Then<'s, Result<StatementKind<'s>>>),
    /// Go on, from the bottom of the stack.
    Later(Then<'s, ()>),
}

pub type Next<'s> = Result<Step<'s>>;

/// What becomes of a part, once it is read.
pub type Then<'s, T> = Box<dyn FnOnce(&mut Parser<'s, '_>, T) -> Next<'s> + 's>;

pub type Statements<'s> = Vec<Statement<'s>>;

impl<'s> Parser<'s, '_> {
    /// The weight of a way down that [`ExprKind::operands`](crate::c::syntax::ExprKind::operands)
    /// does not take, so that lowering recurses through it.
    pub(super) const ASIDE: usize = 32;

    /// Takes `read`, which recovers from its faults, to its end.
    pub(super) fn read_all(
        &mut self,
        read: impl FnOnce(&mut Self, Then<'s, Statements<'s>>) -> Next<'s>,
    ) -> Statements<'s> {
        let mut next = read(self, Box::new(|_, all| Ok(Step::Done(StatementKind::Block(all)))));
        let mut waiting = Vec::new();
        loop {
            let result = match next {
                Ok(Step::Inner(then)) => {
                    waiting.push(then);
                    next = match self.is_notation {
                        _ if waiting.len() > DEEPEST + 1 => {
                            fault(self.peek().span, too_deep("statements"))
                        }
                        true => self.clause(),
                        false => self.statement(),
                    };
                    continue;
                }
                Ok(Step::Later(then)) => {
                    next = then(self, ());
                    continue;
                }
                Ok(Step::Done(kind)) => Ok(kind),
                Err(fault) => Err(fault),
            };
            next = match (waiting.pop(), result) {
                (Some(then), result) => then(self, result),
                (None, Ok(StatementKind::Block(all))) => return all,
                (None, _) => return Vec::new(),
            };
        }
    }

    /// The statement from token `start` to the last one taken.
    pub(super) fn placed(&self, start: usize, kind: StatementKind<'s>) -> Statement<'s> {
        Statement { kind: self.nodes.statements.alloc(kind), span: self.span_from(start) }
    }

    /// Bounds the recursion that is left: a type holds an expression or a type, which holds another.
    pub(super) fn reenter<T>(
        &mut self,
        weight: usize,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.reentered + weight > MOST_REENTERED {
            let what = "so deep a nest of types and expressions inside each other";
            return fault(self.peek().span, outside(what));
        }
        self.reentered += weight;
        let result = read(self);
        self.reentered -= weight;
        result
    }
}
