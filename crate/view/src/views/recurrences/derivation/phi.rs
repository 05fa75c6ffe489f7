//! The derivation of a header's φ: its start, its way round the loop, its step and its solution.

use phiscope_analysis::algebra::{Expr, Node};
use phiscope_analysis::evolution::{Class, Recurrence, Rule};
use phiscope_ir::Value;

use super::super::about::equation;
use super::way::Way;
use super::{Derivation, Step, colored};
use crate::evolution::maths::{Maths, code};
use crate::evolution::{naming, unsolved, values};
use crate::listing::Listing;
use crate::page::Prose;
use crate::prose::{Count, muted, plain, say, to_text};

impl Derivation {
    pub(super) fn phi(
        &mut self,
        listing: &Listing,
        phi: Value,
        recurrence: &Recurrence,
        color: u8,
    ) {
        let id = recurrence.id;
        self.initial_value(listing, phi, recurrence);
        Way::new(listing, phi, id).steps().for_each(|step| self.add(step));
        let chain = values::chain(listing, phi, id);
        let solution = listing.evolutions().of(phi).zip(recurrence.rule);
        let Some((solution, rule)) = solution else {
            self.summary = say!(listing, "{phi} has no chain in {id}.", phi, id);
            return self.give_up(listing, phi, recurrence);
        };
        self.summary =
            say!(listing, "In {id}, {it}.", id, it = equation(listing, phi, chain.clone()));
        self.step(listing, phi, recurrence, rule);
        self.result(listing, phi, recurrence, (solution, rule), colored(chain, color));
    }

    fn initial_value(&mut self, listing: &Listing, phi: Value, recurrence: &Recurrence) {
        let (f, id) = (&listing.function, recurrence.id);
        let edges = listing.loops[id].entries.to_vec();
        let mut starts: Vec<Value> =
            f.incoming(phi).filter(|it| edges.contains(&it.0)).map(|it| it.1).collect();
        starts.dedup();
        let formula = match (recurrence.start, &starts[..]) {
            (Some(start), &[only]) => {
                named(listing, only, Maths::about(listing, phi).chain(start, None))
            }
            (Some(start), _) => Maths::about(listing, phi).chain(start, None),
            (None, &[only]) if listing.has_row(only) => listing.code(only),
            (None, _) => say!(listing, "{starts}", starts),
        };
        let from: Vec<Prose> = edges.iter().map(|&it| plain(listing.label(f[it].from))).collect();
        self.add(Step {
            key: "start".into(),
            row: starts.first().copied().filter(|&start| listing.place(start).is_some()),
            text: say!(listing, "*Initial value.* What enters {id} from {from}.", id, from),
            why: "The φ takes it on the first trip, before any back edge.",
            formula,
            edges,
        });
    }

    fn step(&mut self, listing: &Listing, phi: Value, recurrence: &Recurrence, rule: Rule) {
        let (id, algebra, maths) =
            (recurrence.id, &listing.evolutions().algebra, Maths::about(listing, phi));
        let moving = match rule {
            Rule::Adds(step) | Rule::Divides(_, step) => Some(step),
            Rule::Scales { factor, rest } if algebra.is_invariant(factor, id) => Some(rest),
            Rule::Scales { factor, .. } => Some(factor),
            Rule::Lags => match listing.evolutions().of(phi).map(|e| algebra.node(e)) {
                Some(&Node::Peeled { rest, .. }) => Some(rest),
                _ => values::update(listing, phi, id).and_then(|it| listing.evolutions().of(it)),
            },
            Rule::Narrows(_) | Rule::Clamps { .. } | Rule::Repeats => None,
        };
        let mut step = Step { key: "step".into(), ..Step::default() };
        match moving.filter(|&e| !algebra.is_invariant(e, id)) {
            Some(e) => {
                let (by_name, spelt) = (maths.chain(e, None), maths.chain(e, Some(id)));
                let is_named =
                    |&other: &Value| by_name.iter().any(|it| it.pick == listing.value(other).pick);
                step.row = listing.function.phis(listing.loops[id].header).find(is_named);
                let template = match (rule, step.row) {
                    (Rule::Lags, Some(_)) => "*What comes back.* It follows {other}.",
                    (Rule::Lags, None) => "*What comes back.* It has a chain.",
                    (_, Some(_)) => "*The step changes.* It follows {other}.",
                    (_, None) => "*The step changes.* It has a chain.",
                };
                step.text = say!(listing, template, other = step.row);
                step.formula = match by_name == spelt {
                    true => spelt,
                    false => code([by_name, plain(" = "), spelt].concat()),
                };
                step.why = "What is solved already can stand in for its name.";
            }
            None => {
                let Some(update) = recurrence.update else { return };
                step.text = match rule {
                    Rule::Narrows(bits) => {
                        let bits = Count(bits as usize, "low bit");
                        say!(listing, "*The step.* Only {bits} of {phi} matter to it.", bits, phi)
                    }
                    Rule::Repeats => {
                        say!(listing, "*The step.* It needs nothing but the φs of {id}.", id)
                    }
                    Rule::Lags => say!(listing, "*What comes back.* It is the same on every trip."),
                    _ => say!(listing, "*The step.* It is the same on every trip."),
                };
                step.formula = one_trip(listing, phi, update);
                step.why = "This is all that one trip does to the φ.";
            }
        }
        self.add(step);
    }

    fn result(
        &mut self,
        listing: &Listing,
        phi: Value,
        recurrence: &Recurrence,
        (solution, rule): (Expr, Rule),
        chain: Prose,
    ) {
        let (id, algebra, maths) =
            (recurrence.id, &listing.evolutions().algebra, Maths::about(listing, phi));
        let start = recurrence.start.map(|start| maths.chain(start, None));
        let (template, why) = match (rule, algebra.node(solution)) {
            _ if algebra.is_invariant(solution, id) => {
                ("A trip turns {start} into {start}.", "So the φ never changes.")
            }
            (Rule::Lags, Node::Chain(_)) => (
                "{start} fits that chain, one trip earlier.",
                "The φ lags one trip behind what comes back.",
            ),
            (Rule::Lags, _) => (
                "First {start}, then that, one trip late.",
                "The first trip is a case of its own, and is peeled off.",
            ),
            (Rule::Repeats, _) | (_, Node::Periodic(..)) => (
                "From {start}, the trips lead back to an earlier state.",
                "From there on the values repeat.",
            ),
            (Rule::Adds(_), _) => (
                "Start at {start} and add that step.",
                "A chain is a start, an operation and a step, which may be a chain itself.",
            ),
            (Rule::Scales { rest, .. }, _) if algebra.as_const(rest) == Some(0) => {
                ("Start at {start} and multiply.", "In a chain, * multiplies by what follows it.")
            }
            (Rule::Scales { .. }, _) => (
                "Start at {start} and add the differences, which are multiplied too.",
                "What is added cancels, or loses a degree, in the difference between two trips.",
            ),
            (Rule::Divides(..), _) => {
                ("Start at {start} and do that on each trip.", "The chain names the operation.")
            }
            (Rule::Clamps { .. }, _) => (
                "Start at {start} and add that step, as far as the limit.",
                "Once it is at the limit, it stays there.",
            ),
            (Rule::Narrows(_), _) => (
                "Solve for those bits, from {start}.",
                "They wrap on their own, whatever the others hold.",
            ),
        };
        // `{0,+,{0,+,3}}` is written flat.
        let nested = match (rule, algebra.as_chain(solution, id)) {
            (Rule::Adds(step), Some(own)) if own.step == step && algebra.degree(step, id) > 0 => {
                let mut step = maths.chain(step, Some(id));
                step.last_mut().into_iter().for_each(|brace| brace.subscript = None);
                start
                    .clone()
                    .map(|start| [plain("{"), start, plain(",+,"), step, plain("}")].concat())
            }
            _ => None,
        };
        let left = nested.unwrap_or_else(|| vec![naming::name(listing, phi, true)]);
        self.add(Step {
            key: "result".into(),
            row: Some(phi),
            text: say!(listing, "*Result.* {it}", it = say!(listing, template, start)),
            formula: code([left, plain(" = "), chain].concat()),
            why,
            ..Step::default()
        });
    }

    fn give_up(&mut self, listing: &Listing, phi: Value, recurrence: &Recurrence) {
        if let Some((obstacle, why)) = recurrence.obstacle.zip(unsolved::why(listing, recurrence)) {
            self.add_obstacle(listing, obstacle, why);
        }
        let (text, why) = match (&recurrence.class, recurrence.growth) {
            (Some(Class::Coupled { phis, .. }), _) => (
                say!(listing, "Each of {phis} is a sum of multiples of their old values.", phis),
                "So a trip multiplies them, as a vector, by a matrix.",
            ),
            (&Some(Class::Reduction(fold)), _) => (
                say!(
                    listing,
                    "{phi} gathers other values into {it}.",
                    phi,
                    it = unsolved::fold_name(fold)
                ),
                "That is a reduction: one operation is all that the loop does to it.",
            ),
            (_, Some(growth)) => (
                say!(
                    listing,
                    "On any way round, the step is {steps}.",
                    steps = code(unsolved::steps(growth))
                ),
                "So it moves in one direction only, and that bounds it.",
            ),
            _ => (say!(listing, "Nothing more is known of {phi}.", phi), ""),
        };
        let trip = || recurrence.update.map(|update| one_trip(listing, phi, update));
        let formula = match recurrence.class {
            Some(Class::Coupled { .. }) => trip(),
            _ => unsolved::bounds(listing, phi),
        };
        self.add(Step {
            key: "result".into(),
            row: Some(phi),
            text: say!(listing, "*Result.* {text}", text),
            formula: formula.unwrap_or_default(),
            why,
            ..Step::default()
        });
    }
}

/// `x₁ becomes x₁ + 2`
fn one_trip(listing: &Listing, phi: Value, update: Expr) -> Prose {
    let (name, update) =
        (naming::name(listing, phi, true), Maths::about(listing, phi).chain(update, None));
    [vec![name], muted(plain(" becomes ")), update].concat()
}

/// `value = formula`, unless that would say one thing twice.
fn named(listing: &Listing, value: Value, formula: Prose) -> Prose {
    let is_constant = listing.function[value].block.is_none() && !naming::is_input(listing, value);
    match is_constant || to_text(&[listing.value(value)]) == to_text(&formula) {
        true => formula,
        false => equation(listing, value, formula),
    }
}
