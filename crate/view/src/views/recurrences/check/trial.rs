//! Runs the function for a check, and finds inputs that give the reader something to see.

use phiscope_ir::{Op, Type, Value};
use phiscope_run::{Datum, Machine, Options, Stop};

use super::super::Focus;
use super::watch::{Sample, Watch};
use crate::evolution::naming::{self, input_name};
use crate::listing::Listing;
use crate::page::Field;
use crate::topic::Topic;
use crate::views::run::{arguments, example};

const STEPS: u64 = 100_000;
/// What a run gets while inputs are being looked for.
const SEARCH_STEPS: u64 = 4_000;
/// Each is tried for all the integer inputs at once, and then for one with the others small.
const NUMBERS: [&str; 4] = ["6", "12", "100", "54321"];
const SMALL: &str = "2";
const MAX_SINGLED_OUT: usize = 5;
/// Has a zero, so that a search or a filter has something to find.
const ARRAY: &str = "[5, 3, 8, 1, 0, 4; 50]";
/// The trips that are worth plotting.
const TELLING: std::ops::RangeInclusive<i128> = 4..=24;

pub struct Trial {
    pub entries: Vec<Vec<Sample>>,
    pub outcome: Result<Datum, Stop>,
}

pub struct Bench<'a> {
    topic: &'a Topic<'a>,
    listing: &'a Listing,
    focus: Focus,
    /// What the integer inputs are until the reader types: one is singled out, or all are.
    defaults: (Option<Value>, &'static str),
}

fn is_number(listing: &Listing, input: Value) -> bool {
    let ty = listing.function[input].ty;
    matches!(ty, Type::Int(8..)) && ty != Type::CHARACTER && !listing.uses.of(input).is_empty()
}

impl<'a> Bench<'a> {
    pub fn new(topic: &'a Topic<'a>, listing: &'a Listing, focus: Focus) -> Bench<'a> {
        let numbers = listing.function.inputs().filter(|&input| is_number(listing, input));
        let numbers: Vec<Value> = numbers.take(MAX_SINGLED_OUT).collect();
        let singled: Vec<_> =
            numbers.iter().copied().map(Some).filter(|_| numbers.len() > 1).collect();
        let bench = |defaults, focus| Bench { topic, listing, focus, defaults };
        let mut best = (-1, (None, NUMBERS[0]));
        for number in NUMBERS.into_iter().filter(|_| !numbers.is_empty()) {
            for defaults in [None].iter().chain(&singled).map(|&input| (input, number)) {
                let merit = bench(defaults, Focus::Loop(focus.id())).merit();
                if merit >= *TELLING.start() {
                    return bench(defaults, focus);
                }
                best = if merit > best.0 { (merit, defaults) } else { best };
            }
        }
        bench(best.1, focus)
    }

    /// The most trips that the loop makes on the default inputs, short of too many to plot.
    fn merit(&self) -> i128 {
        let (_, trial) = self.run(SEARCH_STEPS, &|input, _| self.default(input).into());
        let Some(Trial { entries, outcome }) = trial else { return -1 };
        let most = entries.iter().flatten().filter_map(|sample| sample.executed).max();
        match (most, outcome) {
            (Some(most), Ok(_)) if most <= *TELLING.end() => most,
            (Some(most), _) => most.min(*TELLING.start() - 2),
            (None, _) => -1,
        }
    }

    fn default(&self, input: Value) -> &'static str {
        let (ty, (singled, number)) = (self.listing.function[input].ty, self.defaults);
        match ty {
            Type::Pointer { .. } => ARRAY,
            _ if !is_number(self.listing, input) => example(ty),
            _ if singled.is_none_or(|it| it == input) => number,
            _ => SMALL,
        }
    }

    fn typed(&self, input: Value, control: &str) -> String {
        self.topic.typed(control).unwrap_or(self.default(input)).into()
    }

    /// There is no trial if an input is faulty.
    pub fn as_typed(&self) -> (Vec<Field>, Option<Trial>) {
        self.run(STEPS, &|input, control| self.typed(input, control))
    }

    fn run(&self, steps: u64, text: &dyn Fn(Value, &str) -> String) -> (Vec<Field>, Option<Trial>) {
        let (listing, f) = (self.listing, &self.listing.function);
        let options = Options { steps, skip_unknown_calls: true, ..Options::default() };
        let mut machine = Machine::new(self.topic.module, options);
        let (fields, arguments) = arguments(self.topic, listing, &mut machine, text);
        let trial = arguments.map(|arguments| {
            let mut watch = Watch::new(listing, self.focus);
            for global in self.symbols().into_iter().filter(|&it| f[it].op == Op::Global) {
                watch.values[global] = machine.global(f.name_of(global)).ok().map(u128::from);
            }
            let outcome = machine.call(f, &arguments, &mut watch);
            Trial { entries: watch.finish(), outcome }
        });
        (fields, trial)
    }

    /// The values that the prediction names.
    fn symbols(&self) -> Vec<Value> {
        let evolutions = self.listing.evolutions();
        let formulas = match self.focus {
            Focus::Value(value, _) => {
                let start = evolutions.recurrence(value).and_then(|it| it.start);
                evolutions.of(value).into_iter().chain(start).collect()
            }
            Focus::Loop(id) => naming::count_formulas(evolutions.trips(id)),
        };
        naming::symbols(&evolutions.algebra, formulas)
    }

    /// The name of the input that matters most to the loop, and its trips for `count` values of it.
    pub fn sweep(&self, count: i128) -> Option<(String, Vec<Sample>)> {
        let (listing, mut candidates) = (self.listing, self.symbols());
        candidates.retain(|&it| naming::is_input(listing, it) && is_number(listing, it));
        let swept =
            self.defaults.0.filter(|it| candidates.contains(it)).or(candidates.first().copied())?;
        let name = input_name(listing, swept);
        let last: i128 = self.typed(swept, &format!("input:{name}")).trim().parse().ok()?;
        let is_unsigned =
            naming::declared_sign(listing, swept) == phiscope_analysis::Sign::Unsigned;
        let first = last.checked_sub(count - 1)?.max(if is_unsigned { 0 } else { i128::MIN });
        let samples = (first..=last).filter_map(|at| {
            let text = |input, control: &str| match input == swept {
                true => at.to_string(),
                false => self.typed(input, control),
            };
            let (_, trial) = self.run(STEPS / count as u64, &text);
            Some(Sample { at, ..*trial?.entries.first()?.first()? })
        });
        let samples: Vec<Sample> = samples.collect();
        samples.last()?.executed.map(|_| (name, samples))
    }
}
