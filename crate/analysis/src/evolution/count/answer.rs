//! What is known of a loop's trips.

use phiscope_ir::{Edge, Predicate};

use super::{Ground, Premises};
use crate::algebra::Expr;
use crate::evolution::Obstacle;
use crate::guards::Test;

/// The default claims nothing, as for a function that was not read whole.
#[derive(Clone, Debug, Default)]
pub struct Trips {
    /// One for each test that can end the loop, in the order in which a trip meets them.
    pub exits: Vec<Exit>,
    pub exact: Option<Count>,
    pub bound: Option<Count>,
    /// The most back edges that it can take, whatever the inputs.
    pub most: Option<u128>,
    /// Why there is no exact count.
    pub obstacle: Option<Obstacle>,
    /// No exit is ever taken.
    pub is_endless: bool,
}

#[derive(Clone, Debug)]
pub struct Count {
    /// The back edges taken, unsigned at this expression's width.
    pub wrapped: Expr,
    /// The same number, in the arithmetic of integers.
    pub integer: Expr,
    /// The runs of the body: one more, where the test is at the bottom.
    pub trips: Expr,
    pub premises: Premises,
}

#[derive(Clone, Debug)]
pub struct Exit {
    pub edge: Edge,
    /// What must hold for the loop to go on, if that is one test.
    pub test: Option<Test>,
    /// The test, in evolutions.
    pub compared: Option<(Expr, Predicate, Expr)>,
    /// The body has run when the test is first decided.
    pub is_at_bottom: bool,
    pub outcome: Outcome,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    /// Unless another exit is taken first, this one is after so many back edges.
    Leaves(Count, Method),
    Never(Vec<Ground>),
    /// There may still be a bound.
    Unknown(Obstacle, Option<Count>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The test fails when it is first decided.
    AtOnce,
    /// The test holds while `gap` is positive, and each trip takes `pace` from it.
    Closes { gap: Expr, pace: Expr },
    /// The sides are equal once the steps add up to `distance`, perhaps after wrapping.
    Meets { distance: Expr, step: Expr, may_wrap: bool },
    /// The sides can be equal on the first trip only.
    Parts,
    /// Each trip moves one side by `shift` bits, and `span` has as many bits as it must move.
    Shifts { span: Expr, shift: u32 },
    /// Any of several tests keeps the loop going, so the last to fail ends it.
    Latest,
    /// The test hangs on constants alone, and was run.
    Simulated,
}

impl Exit {
    /// A number of back edges that this exit does not let the loop exceed.
    pub fn limit(&self) -> Option<&Count> {
        match &self.outcome {
            Outcome::Leaves(count, _) | Outcome::Unknown(_, Some(count)) => Some(count),
            _ => None,
        }
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        if let Outcome::Unknown(obstacle, _) = self.outcome { Some(obstacle) } else { None }
    }

    /// The less, the better the answer: its kind, and then its conditions.
    pub(crate) fn doubt(&self) -> (u8, usize) {
        match &self.outcome {
            Outcome::Never(_) => (0, 0),
            Outcome::Leaves(count, _) => (0, count.premises.conditions.len()),
            Outcome::Unknown(_, Some(bound)) => (1, bound.premises.conditions.len()),
            Outcome::Unknown(_, None) => (2, 0),
        }
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.doubt() == (0, 0)
    }
}
