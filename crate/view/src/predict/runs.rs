//! Runs the function on many inputs. What a run shows is certain, so a reason can rest on it.

use cranelift_entity::SecondaryMap;
use phiscope_analysis::algebra::{Expr, Moment};
use phiscope_analysis::{Interval, Loop};
use phiscope_ir::{Block, Edge, Function, Op, Type, Value};
use phiscope_run::{Datum, Machine, Observer, Options, Reason};

use crate::evolution::naming::{declared_sign, input_name};
use crate::listing::Listing;
use crate::prose::digits;
use crate::topic::Topic;
use crate::views::{arguments, example};

/// The plainest first, as the first run that tells is the one that the student is shown.
pub const NUMBERS: [i128; 19] = [3, 5, 2, 1, 0, 4, 7, 6, 10, 9, 8, -1, -2, -5, 13, 16, 17, 37, 100];
const SMALL: usize = 12;
const MAX_CONSTANTS: usize = 16;
/// For all the runs together, and for one of many.
const STEPS: u64 = 1_000_000;
const STEPS_EACH: u64 = 12_000;
const STEPS_AIMED: u64 = STEPS / 5;

/// Where a run has got to.
#[derive(Clone)]
pub struct State<'a> {
    pub listing: &'a Listing,
    pub values: SecondaryMap<Value, Option<u128>>,
    /// Since each loop was last entered.
    pub back_edges: SecondaryMap<Loop, u128>,
    pub entries: SecondaryMap<Loop, u32>,
    pub block: Block,
}

#[derive(Clone, Copy)]
pub enum Event {
    Defined(Value),
    /// The state is still that of the edge's source.
    Edge(Edge),
    OutOfSteps,
}

impl<'a> State<'a> {
    pub fn new(listing: &'a Listing) -> State<'a> {
        let (values, back_edges, entries) = Default::default();
        State { listing, values, back_edges, entries, block: Block::ENTRY }
    }

    pub fn evaluate(&self, e: Expr) -> Option<u128> {
        let moment =
            Moment { values: &|it| self.values[it], trips: &|id| Some(self.back_edges[id]) };
        self.listing.evolutions().algebra.evaluate(e, moment)
    }

    /// As its declaration reads it.
    pub fn number(&self, value: Value) -> Option<i128> {
        let width = self.listing.function[value].ty.width()?;
        Some(declared_sign(self.listing, value).read(self.values[value]?, width))
    }

    pub fn inputs(&self) -> Vec<(Value, i128)> {
        integer_inputs(self.listing).filter_map(|it| Some((it, self.number(it)?))).collect()
    }

    /// `n = 3, i₁ = 0`: the first few integer inputs, and `others`.
    pub fn describe(&self, others: &[Value]) -> String {
        const MAX_INPUTS: usize = 5;
        let (listing, mut parts) = (self.listing, Vec::new());
        let inputs = Vec::from_iter(integer_inputs(listing).take(MAX_INPUTS));
        for &value in inputs.iter().chain(others) {
            let name = match listing.function[value].block.is_none() {
                true => input_name(listing, value),
                false => crate::prose::to_text(&listing.own_name(value)),
            };
            let part = self.number(value).map(|number| format!("{name} = {}", digits(number)));
            parts.extend(part.filter(|part| !parts.contains(part)));
        }
        parts.join(", ")
    }
}

pub fn is_integer(ty: Type) -> bool {
    matches!(ty, Type::Int(2..=64)) && ty != Type::CHARACTER
}

fn integer_inputs(listing: &Listing) -> impl Iterator<Item = Value> {
    let f = &listing.function;
    f.inputs().filter(|&input| is_integer(f[input].ty) && !listing.uses.of(input).is_empty())
}

/// The same numbers every time, so that an answer always gets the same reply.
struct Dice(u64);

impl Dice {
    fn among(&mut self, numbers: &[i128]) -> i128 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        numbers[(self.0 >> 33) as usize % numbers.len()]
    }
}

/// The ordinary numbers, and those around `suspects` and the function's constants, where tests turn.
fn pool(f: &Function, suspects: &[i128]) -> Vec<i128> {
    let (mut pool, mut count) = (NUMBERS.to_vec(), 0);
    let constants = f.values.keys().filter_map(|it| Some(f[it].ty.width()?.signed(f.int(it)?)));
    for number in suspects.iter().copied().chain(constants) {
        let before = pool.len();
        for near in [number, number.saturating_add(1), number.saturating_sub(1)] {
            pool.extend((!pool.contains(&near)).then_some(near));
        }
        count += usize::from(pool.len() > before);
        if count == MAX_CONSTANTS {
            break;
        }
    }
    pool.extend([1000, i128::MAX, i128::MIN]);
    pool
}

/// It says whether to go on to further runs.
type Visit<'a> = &'a mut dyn FnMut(&State, Event) -> bool;

/// `listing` must be in SSA form.
pub fn survey(topic: &Topic, listing: &Listing, suspects: &[i128], visit: Visit) {
    let (f, integers) = (&listing.function, Vec::from_iter(integer_inputs(listing)));
    let (pool, mut runs) = (pool(f, suspects), Runs::new(topic, listing));
    let has_inputs = f.inputs().any(|input| !listing.uses.of(input).is_empty());
    let is_always_alike = !has_inputs && f.instructions().all(|it| f[it].op != Op::Call);
    let rounds = if integers.len() > 1 { 4 } else { 1 };
    for run in 0..rounds * pool.len() {
        // One input goes through the pool, while the others are at first small.
        let (round, own) = (run / pool.len(), pool[run % pool.len()]);
        let others = if round < 2 { &pool[..SMALL] } else { &pool[..] };
        let fixed = integers.get(round % integers.len().max(1)).map(|&input| (input, own));
        let is_suspect = round == 0 && suspects.contains(&own.saturating_sub(1));
        let steps = if has_inputs && !is_suspect { STEPS_EACH } else { STEPS_AIMED };
        if !runs.run(fixed.as_slice(), own, others, steps, visit) || is_always_alike {
            return;
        }
    }
}

/// Runs that share one allowance of steps.
pub struct Runs<'a> {
    topic: &'a Topic<'a>,
    listing: &'a Listing,
    dice: Dice,
    steps_left: u64,
}

impl<'a> Runs<'a> {
    pub fn new(topic: &'a Topic, listing: &'a Listing) -> Runs<'a> {
        Runs { topic, listing, dice: Dice(1), steps_left: STEPS }
    }

    /// A long run, in which the inputs that are not `fixed` are `others`.
    pub fn aimed(&mut self, fixed: &[(Value, i128)], others: i128, visit: Visit) -> bool {
        self.steps_left > 0 && self.run(fixed, others, &[others], STEPS_AIMED, visit)
    }

    /// Whether to go on. `typed` is the first number in the text that the function may read.
    fn run(
        &mut self,
        fixed: &[(Value, i128)],
        typed: i128,
        others: &[i128],
        steps: u64,
        visit: Visit,
    ) -> bool {
        let Runs { topic, listing, ref mut dice, .. } = *self;
        let f = &listing.function;
        let mut spell = |input: Value| match f[input].ty {
            ty if is_integer(ty) => {
                let own = fixed.iter().find(|it| it.0 == input);
                let number = own.map_or_else(|| dice.among(others), |it| it.1);
                let width = ty.width().expect("an integer has a width");
                let all = Interval::of_type(width, declared_sign(listing, input));
                number.clamp(all.low, all.high).to_string()
            }
            Type::BOOL => (dice.among(&[0, 1]) == 1).to_string(),
            Type::Pointer { .. } => {
                let [a, b, c, d] = [(); 4].map(|()| dice.among(&NUMBERS[..SMALL - 1]));
                format!("[{a}, {b}, 1, {c}, {d}, 0, 8; 40]")
            }
            ty => example(ty).into(),
        };
        let texts = Vec::from_iter(f.inputs().map(|input| (input, spell(input))));
        let text = |input, _: &str| texts.iter().find(|it| it.0 == input).map(|it| it.1.clone());
        let options = Options { steps, skip_unknown_calls: true, ..Options::default() };
        let mut machine = Machine::new(topic.module, options);
        let (_, arguments) =
            arguments(topic, listing, &mut machine, &|a, b| text(a, b).unwrap_or_default());
        let Some(arguments) = arguments else { return true };
        let typed = format!("{} {} 4 1 5", typed.clamp(-1000, 1000), dice.among(others));
        machine.input = Box::new(typed.into_bytes().into_iter());
        let state = State::new(listing);
        let mut watch = Watch { state, visit, goes_on: true };
        let outcome = machine.call(f, &arguments, &mut watch);
        if outcome.is_err_and(|stop| stop.reason == Reason::OutOfSteps) {
            watch.goes_on &= (watch.visit)(&watch.state, Event::OutOfSteps);
        }
        self.steps_left = self.steps_left.saturating_sub(machine.steps_taken());
        watch.goes_on && self.steps_left > 0
    }
}

struct Watch<'a, 'b> {
    state: State<'a>,
    visit: Visit<'b>,
    goes_on: bool,
}

impl Observer for Watch<'_, '_> {
    fn edge(&mut self, edge: Edge) {
        self.goes_on &= (self.visit)(&self.state, Event::Edge(edge));
        let State { listing, back_edges, entries, block, .. } = &mut self.state;
        let ends = listing.function[edge];
        *block = ends.to;
        match listing.loops.headed_by(ends.to) {
            Some(id) if listing.loops.contains(id, ends.from) => back_edges[id] += 1,
            Some(id) => (back_edges[id], entries[id]) = (0, entries[id] + 1),
            None => {}
        }
    }

    fn value(&mut self, value: Value, datum: Datum) {
        self.state.values[value] = datum.int().ok();
        if datum.int().is_ok() {
            self.goes_on &= (self.visit)(&self.state, Event::Defined(value));
        }
    }
}
