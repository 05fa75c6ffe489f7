//! A value's chain of recurrences, and a loop's trip count.

use cranelift_entity::EntityRef;
use phiscope_analysis::Loop;
use phiscope_analysis::algebra::Expr;
use phiscope_analysis::evolution::Count;
use phiscope_ir::{Block, Flags, Value, Width};
use phiscope_transform::Flavor;

use super::formula::TRIPS;
use super::loops::loop_names;
use super::question::{Paper, Question, Wording, reply, single_out, value_names};
use super::runs::{Event, State, is_integer};
use super::trial::{Answer, Quantity, fault};
use crate::evolution::maths::{Maths, code};
use crate::evolution::naming::declared_sign;
use crate::evolution::{self, reasons, trips, values};
use crate::listing::Listing;
use crate::page::{Prose, Reply, ReplyKind};
use crate::prose::{self, digits, plain, say, to_figure, to_text};
use crate::scene::Scene;
use crate::topic::Topic;

/// A question is asked only if a student could type its answer.
fn can_be_typed(listing: &Listing, quantity: &dyn Quantity) -> bool {
    Answer::read(listing, quantity, &to_text(&quantity.solution(listing))).is_ok()
}

pub fn chains(topic: &Topic) -> Paper {
    let listing = topic.in_ssa(Flavor::Pruned);
    let (f, evolutions) = (&listing.function, listing.evolutions());
    let mut questions: [Vec<Box<dyn Question>>; 2] = Default::default();
    for value in f.instructions().filter(|&it| is_integer(f[it].ty) && listing.has_row(it)) {
        let id = f[value].block.expand().and_then(|block| listing.loops.innermost(block));
        let Some((id, e)) = id.zip(evolutions.of(value)) else { continue };
        let (algebra, chain) = (&evolutions.algebra, Chain { value, id, e });
        if listing.defines(value)
            && !listing.is_read(value)
            && algebra.unknowns(e, id).is_empty()
            && !algebra.is_invariant(e, id)
            && can_be_typed(&listing, &chain)
        {
            questions[usize::from(evolutions.recurrence(value).is_none())].push(Box::new(chain));
        }
    }
    (listing, questions.into_iter().flatten().collect())
}

struct Chain {
    value: Value,
    id: Loop,
    e: Expr,
}

impl Chain {
    fn moral(&self, listing: &Listing) -> Prose {
        let (maths, t) = (Maths::about(listing, self.value), evolution::Formula::letter(TRIPS));
        let (name, chain) = (listing.own_name(self.value), self.solution(listing));
        let solution = values::solution(listing, self.value, self.id);
        match solution.filter(|it| maths.has_closed_form(it.expr, self.id)) {
            Some(solution) => {
                let form = maths.after(self.id, t.clone()).of(solution.expr).prose();
                let template = "{name} is {chain}, which after {t} trips is {form}.";
                say!(listing, template, name, chain, form, t = t.prose())
            }
            None => say!(listing, "{name} is {chain}.", name, chain),
        }
    }
}

impl Quantity for Chain {
    fn id(&self) -> Loop {
        self.id
    }

    fn has_trips(&self) -> bool {
        true
    }

    fn block(&self, listing: &Listing) -> Block {
        listing.function[self.value].block.unwrap()
    }

    fn solution(&self, listing: &Listing) -> Prose {
        values::chain(listing, self.value, self.id)
    }

    fn formula(&self, listing: &Listing) -> (Expr, Width) {
        (self.e, listing.evolutions().algebra.width(self.e))
    }

    fn observed(&self, state: &State, event: Event) -> Option<i128> {
        let is_due = matches!(event, Event::Defined(value) if value == self.value);
        is_due.then(|| state.number(self.value))?
    }

    fn predicted(&self, state: &State) -> Option<i128> {
        let (_, width) = self.formula(state.listing);
        Some(declared_sign(state.listing, self.value).read(state.evaluate(self.e)?, width))
    }

    fn statement(&self, state: &State, number: i128) -> Prose {
        let (listing, done) = (state.listing, state.back_edges[self.id] as usize);
        let template = match done {
            0 => "on the first trip {name} is {number}",
            _ => "after {done} {name} is {number}",
        };
        let (name, done) = (listing.own_name(self.value), prose::Count(done, "trip"));
        say!(listing, template, name, done, number = digits(number))
    }
}

impl Question for Chain {
    fn names(&self, listing: &Listing) -> Vec<String> {
        let mut names = value_names(listing, self.value);
        // A bare variable stands for its φ.
        names.truncate(1 + usize::from(listing.evolutions().recurrence(self.value).is_some()));
        names
    }

    fn pose(&self, scene: &mut Scene, _: &str) -> Wording {
        single_out(scene, self.value);
        let (listing, id) = (&scene.listing, self.id);
        let hint = match listing.evolutions().recurrence(self.value) {
            Some(_) => {
                "The φ’s operand from outside the loop is the start. Follow the other one back to \
                 the φ, to see what a trip does. If that step changes too, it is a chain itself."
            }
            None => "Find the chains of the φs that it is computed from, and compute with those.",
        };
        Wording {
            prompt: say!(
                listing,
                "How does {name} evolve in {id}?",
                name = listing.own_name(self.value),
                id
            ),
            help: say!(
                listing,
                "Give a chain, such as {chain}, or its value after {t} trips. You can name what is \
                 defined before the loop.",
                chain = code(plain("{start,+,step}")),
                t = evolution::Formula::letter(TRIPS).prose()
            ),
            hint: plain(hint),
            placeholder: "A chain, or a formula in t",
            takes_many: false,
        }
    }

    fn judge(&self, topic: &Topic, scene: &mut Scene, answer: &str) -> Reply {
        let listing = &scene.listing;
        let is_subject = |name: &str| {
            let name = name.split('(').next().map(super::question::loosely);
            value_names(listing, self.value)
                .iter()
                .any(|it| Some(super::question::loosely(it)) == name)
        };
        // `i₁ = {0,+,1}` and `i(t) = t` say no more than their right sides.
        let answer = answer.split_once('=').filter(|it| is_subject(it.0)).map_or(answer, |it| it.1);
        fault(topic, listing, self, answer)
            .unwrap_or_else(|| reply(ReplyKind::Right, self.moral(listing)))
    }

    fn solve(&self, scene: &mut Scene) -> (Prose, Prose) {
        (self.solution(&scene.listing), self.moral(&scene.listing))
    }
}

pub fn counts(topic: &Topic) -> Paper {
    let listing = topic.in_ssa(Flavor::Pruned);
    let ask = |id| {
        let count = listing.evolutions().trips(id).exact.clone();
        let count = count.filter(|count| count.premises.steady.is_empty())?;
        let question = Trips { id, counted: Counted::of(&listing, id, &count), count };
        can_be_typed(&listing, &question).then(|| Box::new(question) as Box<dyn Question>)
    };
    let questions = listing.loops.ids().filter_map(ask).collect();
    (listing, questions)
}

/// Where a loop can be left in the middle, people count its trips differently, so the question is
/// about its back edges.
#[derive(Clone, Copy, PartialEq)]
enum Counted {
    TestedAtTop,
    TestedAtBottom,
    BackEdges,
}

impl Counted {
    fn of(listing: &Listing, id: Loop, count: &Count) -> Counted {
        let (f, data) = (&listing.function, &listing.loops[id]);
        let [exit] = data.exits[..] else { return Counted::BackEdges };
        let is_from_latch = data.back_edges.iter().all(|&edge| f[edge].from == f[exit].from);
        match count.trips == count.integer {
            true if f[exit].from == data.header && !is_from_latch => Counted::TestedAtTop,
            false if is_from_latch => Counted::TestedAtBottom,
            _ => Counted::BackEdges,
        }
    }
}

struct Trips {
    id: Loop,
    count: Count,
    counted: Counted,
}

impl Trips {
    fn moral(&self, scene: &mut Scene) -> Prose {
        let (listing, id) = (&scene.listing, self.id);
        scene.figure.regions[id.index()].detail = to_figure(trips::caption(listing, id));
        let template = match self.counted {
            Counted::BackEdges => "{id} goes back to its header {answer} times.",
            _ => "{id} makes {trips}.",
        };
        let trips = trips::counted(listing, id, &self.count);
        say!(listing, template, id, trips, answer = self.solution(listing))
    }

    fn conditions_hold(&self, state: &State) -> bool {
        self.count.premises.conditions.iter().all(|it| {
            let width = state.listing.evolutions().algebra.width(it.left);
            let sides = state.evaluate(it.left).zip(state.evaluate(it.right));
            sides.is_some_and(|(left, right)| it.predicate.holds(left, right, width))
        })
    }
}

impl Quantity for Trips {
    fn id(&self) -> Loop {
        self.id
    }

    fn has_trips(&self) -> bool {
        false
    }

    fn block(&self, listing: &Listing) -> Block {
        listing.loops[self.id].header
    }

    fn solution(&self, listing: &Listing) -> Prose {
        trips::number(listing, self.id, &self.count, self.formula(listing).0).prose()
    }

    fn formula(&self, listing: &Listing) -> (Expr, Width) {
        let is_plus_one = self.counted == Counted::TestedAtBottom;
        let e = if is_plus_one { self.count.trips } else { self.count.integer };
        (e, listing.evolutions().algebra.width(self.count.wrapped))
    }

    fn premises(&self) -> Vec<Expr> {
        self.count.premises.conditions.iter().flat_map(|it| [it.left, it.right]).collect()
    }

    fn observed(&self, state: &State, event: Event) -> Option<i128> {
        const SHORT: i128 = 1 << 20;
        let (f, loops) = (&state.listing.function, &state.listing.loops);
        match event {
            Event::Defined(..) => None,
            _ if !loops.contains(self.id, state.block) => None,
            Event::Edge(edge) => {
                let is_left = !loops.contains(self.id, f[edge].to) && !f.is_undefined(f[edge].to);
                let last = i128::from(self.counted == Counted::TestedAtBottom);
                (is_left && self.conditions_hold(state))
                    .then(|| state.back_edges[self.id] as i128 + last)
            }
            // The analysis finishes the run, unless that may be undefined before the loop ends.
            Event::OutOfSteps => self.predicted(state).filter(|&count| {
                let mut inside = loops.blocks(self.id).iter().flat_map(|&it| &f[it].instructions);
                let may_overflow =
                    inside.any(|&it| f[it].flags.intersects(Flags::NSW | Flags::NUW));
                self.count.premises.is_past_fact() && (count < SHORT || !may_overflow)
            }),
        }
    }

    fn predicted(&self, state: &State) -> Option<i128> {
        let count = state.evaluate(self.formula(state.listing).0)?;
        // A count is negative only where the loop's counter would overflow.
        i128::try_from(count).ok().filter(|_| self.conditions_hold(state))
    }

    fn statement(&self, state: &State, number: i128) -> Prose {
        let template = match (self.counted, number) {
            (Counted::BackEdges, 0) => "the loop never goes back to its header",
            (Counted::BackEdges, 1) => "the loop goes back to its header once",
            (Counted::BackEdges, _) => "the loop goes back to its header {number} times",
            (_, 1) => "the body runs once",
            _ => "the body runs {number} times",
        };
        say!(state.listing, template, number = digits(number))
    }
}

impl Question for Trips {
    fn names(&self, listing: &Listing) -> Vec<String> {
        loop_names(listing, self.id)
    }

    fn pose(&self, scene: &mut Scene, _: &str) -> Wording {
        let (listing, id) = (&scene.listing, self.id);
        let header = listing.loops[id].header;
        (scene.figure.regions[id.index()].selected, scene.focus) = (true, Some(header));
        let prompt = match self.counted {
            Counted::BackEdges => "How many times does {id} go back to its header {header}?",
            _ => "How many times does the body of {id} run?",
        };
        let meaning = match self.counted {
            Counted::TestedAtTop => "Count each time that the test in {header} lets it go on.",
            Counted::TestedAtBottom => {
                "The test comes last, so count each time that {header} runs."
            }
            Counted::BackEdges => "The first arrival does not count.",
        };
        let conditions = reasons::conditions(listing, id, &self.count.premises);
        let assumed = if conditions.is_empty() { "" } else { " Assume that {conditions}." };
        let help = "{meaning} Give a number or a formula, for one entry into the loop.{assumed}";
        Wording {
            prompt: say!(listing, prompt, id, header),
            help: say!(
                listing,
                help,
                meaning = say!(listing, meaning, header),
                assumed = say!(listing, assumed, conditions)
            ),
            hint: plain(
                "Write what the test compares after t trips, and find the first t at which it \
                 fails. Can that be at once?",
            ),
            placeholder: "A number, or a formula",
            takes_many: false,
        }
    }

    fn judge(&self, topic: &Topic, scene: &mut Scene, answer: &str) -> Reply {
        let units = ["trips", "trip", "times", "time", "iterations"];
        let answer = units
            .iter()
            .find_map(|unit| answer.strip_suffix(unit)?.strip_suffix(' '))
            .unwrap_or(answer);
        let fault = fault(topic, &scene.listing, self, answer);
        fault.unwrap_or_else(|| reply(ReplyKind::Right, self.moral(scene)))
    }

    fn solve(&self, scene: &mut Scene) -> (Prose, Prose) {
        (self.solution(&scene.listing), self.moral(scene))
    }
}
