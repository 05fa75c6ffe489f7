//! The derivation of a trip count: each exit as if it stood alone, and then the first to be taken.

use phiscope_analysis::Loop;
use phiscope_analysis::evolution::{Count, Exit, Method, Outcome, Steady};
use phiscope_analysis::guards::Claim;
use phiscope_ir::{Language, Predicate};

use super::{Derivation, Step};
use crate::evolution::maths::{self, code, relation, relation_sign};
use crate::evolution::naming::{self, TRIPS};
use crate::evolution::{Formula, reasons, trips};
use crate::lesson::edge_key;
use crate::listing::Listing;
use crate::page::{Font, Prose, Run};
use crate::prose::{self, muted, plain, say};

/// Further exits are in the result, but get no steps.
const MAX_EXITS: usize = 12;

impl Derivation {
    pub(super) fn count(&mut self, listing: &Listing, id: Loop) {
        let (trips, caption) = (listing.evolutions().trips(id), trips::caption(listing, id));
        let is_sole = trips.exits.len() == 1;
        for exit in trips.exits.iter().take(MAX_EXITS) {
            self.test(listing, id, exit, is_sole);
            self.outcome(listing, id, exit, is_sole);
        }
        let shown = trips.exact.as_ref().or(trips.bound.as_ref());
        shown.into_iter().for_each(|count| self.premises(listing, id, count));

        let is_at_bottom = trips.exits.iter().all(|exit| exit.is_at_bottom);
        let may_stop = trips.is_endless && trips::assertion(listing, id).is_some();
        let (template, why) = match shown {
            _ if may_stop => ("No exit is ever taken.", "Only a failed assertion can stop it."),
            _ if trips.exits.is_empty() => ("No edge leaves {id}.", "Once entered, it never ends."),
            _ if trips.is_endless => ("No exit is ever taken.", "Once entered, it never ends."),
            None => ("No exit has a count.", "A run can still show how many trips it makes."),
            Some(_) if trips.exact.is_none() => {
                ("There is a bound, but no exact count.", "The loop may end sooner, but not later.")
            }
            Some(_) if !is_sole => (
                "The first of {exits} to fail ends the loop.",
                "So the count is the least of theirs.",
            ),
            Some(_) if is_at_bottom => (
                "The body runs once before the first test.",
                "So there is one trip more than there are back edges.",
            ),
            Some(_) => (
                "Each time that the test holds is one trip.",
                "So there are as many trips as back edges.",
            ),
        };
        let text = say!(listing, template, id, exits = prose::Count(trips.exits.len(), "test"));
        let summary = match shown {
            _ if may_stop => "{id} goes on until an assertion fails.",
            _ if trips.is_endless => "{id} never ends.",
            Some(_) => "{id} makes {caption}.",
            None => "The trips of {id} are unknown.",
        };
        self.summary = say!(listing, summary, id, caption);
        self.add(Step {
            key: "result".into(),
            text: say!(listing, "*Result.* {text}", text),
            formula: reasons::capitalised(caption),
            why,
            ..Step::default()
        });
    }

    fn test(&mut self, listing: &Listing, id: Loop, exit: &Exit, is_sole: bool) {
        let (f, algebra) = (&listing.function, &listing.evolutions().algebra);
        let (from, to) = (listing.label(f[exit.edge].from), listing.label(f[exit.edge].to));
        let title = if is_sole { "The test.".into() } else { format!("Exit {from} → {to}.") };
        let row = exit.test.map(|test| test.source).or(f.terminator(f[exit.edge].from));
        let held = exit.test.map(|test| match test.claim {
            Claim::Compare(predicate, a, b) => {
                let [a, b] = [a, b].map(|side| vec![naming::name(listing, side, true)]);
                code([a, sign(listing, predicate), b].concat())
            }
            Claim::Is(wanted) => {
                say!(listing, "{test} is {truth}", test = test.source, truth = wanted.to_string())
            }
            Claim::Fits(call) => say!(listing, "{it} does not overflow", it = listing.quote(call)),
        });
        let template = match held {
            Some(_) => "*{title}* {id} goes on while {held}.",
            None => "*{title}* {id} can be left at the end of {from}.",
        };
        let has_chain = |e| algebra.has_part(e, &|part| algebra.node(part).own_loop() == Some(id));
        let formula = exit.compared.filter(|&(a, _, b)| has_chain(a) || has_chain(b)).map(
            |(a, predicate, b)| {
                let maths = trips::maths(listing, id).in_code(Some(id));
                let reading =
                    phiscope_analysis::Sign::signed_if(predicate.with_sign(true) == predicate);
                let [a, b] = [a, b].map(|side| match algebra.as_const(side) {
                    Some(_) => maths.read(side, reading).prose(),
                    None => maths.of(side).as_argument(),
                });
                code([a, sign(listing, predicate), b].concat())
            },
        );
        self.add(Step {
            key: format!("test/{}", edge_key(listing, exit.edge)),
            row: row.filter(|&row| listing.place(row).is_some()),
            edges: vec![exit.edge],
            text: say!(listing, template, title, id, held, from),
            formula: formula.unwrap_or_default(),
            why: "With chains in place of names, the question is on which trip it first fails.",
        });
    }

    fn outcome(&mut self, listing: &Listing, id: Loop, exit: &Exit, is_sole: bool) {
        let key = format!("count/{}", edge_key(listing, exit.edge));
        let step = Step { key, edges: vec![exit.edge], ..Step::default() };
        match &exit.outcome {
            Outcome::Leaves(count, method) => {
                let (text, mut formula, why) = solve(listing, id, count, *method);
                if !is_sole {
                    let gives = if formula.is_empty() { "It allows " } else { " allows " };
                    formula
                        .extend([muted(plain(gives)), trips::counted(listing, id, count)].concat());
                }
                self.add(Step { text, formula, why, ..step });
            }
            Outcome::Never(_) => {
                let verdict = reasons::capitalised(trips::verdict(listing, id, exit));
                let text = say!(listing, "*Never taken.* {verdict}.", verdict);
                self.add(Step { text, why: "An exit that is never taken sets no limit.", ..step });
            }
            &Outcome::Unknown(obstacle, ref bound) => {
                self.add_obstacle(listing, obstacle, reasons::obstacle_in_full(listing, obstacle));
                let Some(bound) = bound else { return };
                let text = say!(listing, "*Still bounded.* Take the slowest that it can go.");
                let formula =
                    say!(listing, "At most {it}", it = trips::counted(listing, id, bound));
                self.add(Step {
                    text,
                    formula,
                    why: "The test fails by then at the latest.",
                    ..step
                });
            }
        }
    }

    fn premises(&mut self, listing: &Listing, id: Loop, count: &Count) {
        let (maths, premises) = (trips::maths(listing, id), &count.premises);
        for &condition in &premises.conditions {
            let template = match trips::never_ends_otherwise(count) {
                true => "*Condition.* Without it the loop never ends.",
                false => "*Condition.* The count needs it, and nothing proves it.",
            };
            self.add(Step {
                key: "condition".into(),
                text: say!(listing, template),
                formula: maths.condition(condition),
                why: "It must hold when the loop is entered.",
                ..Step::default()
            });
        }
        for &steady @ Steady { load, writer } in &premises.steady {
            let Some(writer) = writer else { continue };
            let doubt = reasons::steadiness(listing, steady);
            self.add(Step {
                key: "steady".into(),
                row: Some(writer),
                text: say!(listing, "*Condition.* {doubt}.", doubt),
                formula: say!(listing, "The count holds if {load} does not change", load),
                why: "Nothing shows that the two addresses differ.",
                ..Step::default()
            });
            self.obstacles.push(writer);
        }
        let grounds = reasons::grounds(listing, id, premises);
        if !grounds.is_empty() {
            self.add(Step {
                key: "grounds".into(),
                row: premises
                    .grounds
                    .iter()
                    .find_map(|&ground| reasons::wording(listing, ground).1),
                text: say!(listing, "*Rests on.* {it}.", it = reasons::clauses(&grounds)),
                why: "A compiler may rely on this without checking.",
                ..Step::default()
            });
        }
    }
}

/// As a row has it: LLVM IR marks an unsigned order.
fn sign(listing: &Listing, predicate: Predicate) -> Prose {
    let run = Run::new(Font::Code, relation_sign(predicate).trim_end());
    let is_marked =
        listing.function.language == Language::Llvm && predicate.with_sign(true) != predicate;
    [vec![if is_marked { run.subscript("u") } else { run }], plain(" ")].concat()
}

/// What is said of the method, its formula, and why it works.
fn solve(
    listing: &Listing,
    id: Loop,
    count: &Count,
    method: Method,
) -> (Prose, Prose, &'static str) {
    let (maths, t) = (trips::maths(listing, id), Formula::letter(TRIPS));
    match method {
        Method::AtOnce => (
            say!(listing, "*At once.* The test fails the first time."),
            Prose::new(),
            "So no back edge is taken.",
        ),
        Method::Closes { gap, pace } => {
            let (gap, pace) = (maths.of(gap), maths.of(pace));
            let template = "*The gap closes.* From {gap}, by {pace} a trip.";
            (
                say!(listing, template, gap = gap.prose(), pace = pace.prose()),
                relation(&(gap - pace * t), Predicate::Sgt, &0.into()),
                "The test holds while some gap is left, so the count is the gap over the pace, rounded up.",
            )
        }
        Method::Meets { distance, step, may_wrap } => {
            let mut formula = relation(&(maths.of(step) * t), Predicate::Eq, &maths.of(distance));
            if may_wrap {
                let modulus = naming::modulus(listing.evolutions().algebra.width(count.wrapped));
                formula.extend([muted(plain(" modulo ")), modulus.prose()].concat());
            }
            (
                say!(listing, "*The sides meet.* The steps must add up to the distance."),
                formula,
                match may_wrap {
                    true => {
                        "The counter may wrap on the way, so the equation is solved with the step’s inverse."
                    }
                    false => "The count is the distance over the step.",
                },
            )
        }
        Method::Parts => (
            say!(listing, "*The sides part.* They can be equal on the first trip only."),
            Prose::new(),
            "So one back edge is taken, or none.",
        ),
        Method::Shifts { span, shift } => (
            say!(
                listing,
                "*Count bits.* Each trip moves one side by {bits}.",
                bits = prose::Count(shift as usize, "bit")
            ),
            [maths::bits(maths.of(span)).prose(), muted(plain(" bits to go"))].concat(),
            "The count is the bits to go over the bits that a trip moves, rounded up.",
        ),
        Method::Latest => (
            say!(listing, "*The last to fail.* Any of several tests keeps the loop going."),
            Prose::new(),
            "Each stays failed once it fails, so the count is the greatest of theirs.",
        ),
        Method::Simulated => (
            say!(listing, "*Try it.* The test depends on constants alone."),
            Prose::new(),
            "So it can be worked out for one trip after another, until it fails.",
        ),
    }
}
