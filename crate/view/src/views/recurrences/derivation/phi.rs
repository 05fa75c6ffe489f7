//! The derivation of a header's φ: its start, its way round the loop, its step and its solution.

use phiscope_analysis::Loop;
use phiscope_analysis::algebra::{Expr, Node};
use phiscope_analysis::evolution::{Class, Recurrence, Rule, cycle};
use phiscope_ir::{BinaryOp, Flags, FloatOp, Op, Value};

use super::super::about::equation;
use super::{Derivation, Step, colored};
use crate::evolution::maths::{Maths, code};
use crate::evolution::{naming, trips, unsolved, values};
use crate::listing::Listing;
use crate::page::{Font, Prose, Run};
use crate::prose::{Count, muted, plain, say, to_text};

/// The way round the loop takes no more steps than this.
const MAX_FOLLOWED: usize = 8;

/// What a row on a cycle does to the value that goes round.
pub struct Operation {
    verb: &'static str,
    pub sign: &'static str,
    pub operand: Value,
}

impl Operation {
    pub fn of(listing: &Listing, row: Value, is_on_cycle: impl Fn(Value) -> bool) -> Option<Self> {
        let f = &listing.function;
        let unconverted = |value: Value| match f[value].op {
            Op::Cast(_) if f[value].flags.contains(Flags::IMPLICIT) => f.operands(value)[0],
            _ => value,
        };
        let origin = unconverted(listing.evolutions().origins.of(row));
        let &[a, b] = f.operands(origin) else { return None };
        (listing.place(origin) == listing.place(row)).then_some(())?;
        let (verb, sign, commutes) = match f[origin].op {
            Op::Binary(BinaryOp::Add) | Op::FloatArithmetic(FloatOp::Add) => ("adds", "+", true),
            Op::Binary(BinaryOp::Sub) | Op::FloatArithmetic(FloatOp::Sub) => {
                ("takes away", "−", false)
            }
            Op::Binary(BinaryOp::Mul) | Op::FloatArithmetic(FloatOp::Mul) => {
                ("multiplies by", "×", true)
            }
            Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv) => ("divides by", "÷", false),
            Op::Binary(BinaryOp::Shl) => ("shifts left by", "<<", false),
            Op::Binary(BinaryOp::LShr | BinaryOp::AShr) => ("shifts right by", ">>", false),
            _ => return None,
        };
        let (carried, operand) = if is_on_cycle(b) && commutes { (b, a) } else { (a, b) };
        // In `2 * x + 1` the addition is not all that the row does.
        let is_whole = listing.is_read(unconverted(carried)) || listing.has_row(carried);
        (is_on_cycle(carried) && !is_on_cycle(operand) && is_whole).then_some(Operation {
            verb,
            sign,
            operand,
        })
    }
}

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
        self.way_round(listing, phi, id);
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

    /// Follows the SSA edges from the back edge to the φ, and steps over inner loops.
    fn way_round(&mut self, listing: &Listing, phi: Value, id: Loop) {
        let (f, loops, evolutions) = (&listing.function, &listing.loops, listing.evolutions());
        let members = cycle(f, loops, id, phi);
        let around = |value: Value| f[value].block.expand().and_then(|it| loops.innermost(it));
        let is_inside = |value: Value| around(value).is_some_and(|it| loops.encloses(id, it));
        let is_other_phi =
            |value| value != phi && evolutions.recurrence(value).is_some_and(|it| it.id == id);
        let back: Vec<Value> = (f.incoming(phi))
            .filter_map(|(edge, value)| loops.contains(id, f[edge].from).then_some(value))
            .collect();

        let mut way = back.clone();
        let passed = naming::feeders(listing, phi, |it| {
            is_inside(it) && (!is_other_phi(it) || members.contains(&it))
        });
        let leaves_inner_loop = |value: Value| {
            let mut users = listing.uses.of(value).iter().map(|using| using.user);
            let is_outer = |user| around(user) == Some(id) && passed.contains(&user);
            is_inside(value) && around(value) != Some(id) && users.any(is_outer)
        };
        let is_own_row = |value| around(value) == Some(id) && listing.has_row(value);
        way.extend(
            passed
                .iter()
                .filter(|&&it| leaves_inner_loop(it) || is_own_row(it) && members.contains(&it)),
        );
        let mut seen = Vec::new();
        way.retain(|&value| {
            !seen.contains(&value) && {
                seen.push(value);
                true
            }
        });

        let is_on_cycle = |value| value == phi || members.contains(&value);
        let rows = members.iter().filter(|&&it| listing.has_row(it)).count();
        for (place, &value) in way.iter().take(MAX_FOLLOWED).enumerate() {
            let mut step = match around(value).filter(|&inner| inner != id && is_inside(value)) {
                Some(inner) => net_effect(listing, value, inner),
                None => {
                    let operation = Operation::of(listing, value, is_on_cycle);
                    let subject = if rows == 1 { "Each trip" } else { "It" };
                    let action = match (operation, f[value].op) {
                        _ if value == phi => plain("The φ comes back unchanged."),
                        _ if !is_on_cycle(value) => {
                            say!(listing, "It does not depend on {phi}.", phi)
                        }
                        _ if is_other_phi(value) => plain("It is another φ of this header."),
                        (Some(Operation { verb, operand, .. }), _) => {
                            let operand = naming::name(listing, operand, true);
                            say!(listing, "{subject} {verb} {operand}.", subject, verb, operand)
                        }
                        (_, Op::Set(_)) if listing.is_read(f.operands(value)[0]) => {
                            say!(listing, "It is a copy of {it}.", it = f.operands(value)[0])
                        }
                        (_, Op::Phi(_)) => plain(match evolutions.of(value) {
                            Some(e) if evolutions.algebra.as_symbol(e) != Some(value) => {
                                "Branches join here, and one formula fits them all."
                            }
                            _ => "Branches join here, with different values.",
                        }),
                        _ => {
                            let earlier = members.iter().skip_while(|&&it| it != value).skip(1);
                            let feeds = naming::feeders(listing, value, |it| {
                                it == value || !listing.has_row(it)
                            });
                            let source = earlier
                                .chain([&phi])
                                .copied()
                                .find(|&it| listing.has_row(it) && feeds.contains(&it));
                            say!(listing, "It is computed from {it}.", it = source.unwrap_or(phi))
                        }
                    };
                    let template = match back.contains(&value) {
                        true => "*Follow the back edge.* {action}",
                        false => "*Follow {value}.* {action}",
                    };
                    Step {
                        key: format!("follow/{}", to_text(&[listing.value(value)])),
                        row: Some(value).filter(|&it| listing.place(it).is_some()),
                        text: say!(listing, template, value, action),
                        formula: listing.code(value),
                        why: "SSA edges are followed from use to definition, until they reach the φ again.",
                        ..Step::default()
                    }
                }
            };
            if back.contains(&value) {
                let brings =
                    |&(edge, brought): &_| brought == value && loops[id].back_edges.contains(&edge);
                step.edges = f.incoming(phi).filter(brings).map(|it| it.0).collect();
            }
            if place + 1 == MAX_FOLLOWED && way.len() > MAX_FOLLOWED {
                step.text.extend(say!(listing, " More rows lie on the way to {phi}.", phi));
            }
            self.add(step);
        }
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

/// What the loop `inner` leaves in `value`.
pub(super) fn net_effect(listing: &Listing, value: Value, inner: Loop) -> Step {
    let solution = values::solution(listing, value, inner)
        .filter(|it| Maths::new(listing).has_closed_form(it.expr, inner));
    let exit =
        solution.and_then(|solution| values::exit_value(listing, value, solution, inner, None));
    let template = match listing.evolutions().trips(inner) {
        trips if trips.is_endless => "*Inner loop’s net effect.* {inner} never ends.",
        trips if trips.exact.is_some() || trips.bound.is_some() => {
            "*Inner loop’s net effect.* {inner} makes {trips}."
        }
        _ => "*Inner loop’s net effect.* The trips of {inner} are unknown.",
    };
    let own = match values::solution(listing, value, inner) {
        Some(_) => equation(listing, value, values::chain(listing, value, inner)),
        None => [vec![listing.value(value)], muted(plain(" has no chain"))].concat(),
    };
    let as_code = |run: Run| Run {
        font: if run.font == Font::Text { Font::Text } else { Font::Code },
        ..run
    };
    let leaving = exit
        .map(|exit| [muted(plain(" exits as ")), exit.into_iter().map(as_code).collect()].concat());
    Step {
        key: format!("inner/{}", to_text(&[listing.value(value)])),
        row: Some(value),
        edges: listing.loops[inner].exits.to_vec(),
        text: say!(listing, template, inner, trips = trips::caption(listing, inner)),
        formula: [own, leaving.unwrap_or_default()].concat(),
        why: "Seen from outside, a loop is one step: its chain, taken at its count.",
    }
}
