//! Runs a function on inputs that a seed decides.

use fastrand::Rng;
use phiscope_ir::{Function, Language, Module, Op, Type, Value};
use phiscope_run::{Datum, Machine, Observer, Options, Stop};

use crate::any;

pub const STEPS: u64 = 1500;
const ITEMS: [u128; 8] = [3, 1, 4, 1, 5, 0, 2, 7];
/// How many bytes of each object are compared.
const BYTES_SEEN: u128 = 512;

/// A machine that is about to run a function.
pub struct Run<'a> {
    machine: Machine<'a>,
    module: &'a Module,
    f: &'a Function,
    arguments: Vec<Datum>,
    /// Where each array argument and each global starts.
    objects: Vec<u128>,
}

/// All that a run which returns leaves behind.
#[derive(PartialEq)]
pub struct Outcome {
    pub result: Datum,
    pub output: String,
    pub memory: Vec<Option<u128>>,
}

impl<'a> Run<'a> {
    pub fn new(module: &'a Module, f: &'a Function, seed: u64, steps: u64) -> Run<'a> {
        let options = Options { steps, memory: 1 << 20, skip_unknown_calls: true };
        let mut machine = Machine::new(module, options);
        machine.input = Box::new("3 -4 2 7 2.5 word".bytes());
        let mut objects = Vec::new();
        let argument = |(place, input): (usize, Value)| {
            // A printed form keeps the order of parameters, but of other inputs only their stems.
            let initial = f.name_of(input).bytes().next().filter(|_| f[input].op == Op::Input);
            let rng = &mut Rng::with_seed(seed ^ initial.map_or(place as u64, u64::from) << 32);
            match f[input].ty {
                Type::Pointer { .. } => {
                    let element = Type::Int(if f.language == Language::Bril { 64 } else { 32 });
                    let array = machine.array(element, ITEMS.map(Datum::Int).into(), 16).unwrap();
                    objects.extend(array.int());
                    array
                }
                Type::Float | Type::Double => Datum::Float(rng.i8(-4..9).into()),
                ty => Datum::Int(number(ty.width().map_or(1, |width| width.bits()), rng)),
            }
        };
        let arguments = f.inputs().enumerate().map(argument).collect();
        Run { machine, module, f, arguments, objects }
    }

    pub fn watch(mut self, observer: &mut impl Observer) -> Option<Stop> {
        self.machine.call(self.f, &self.arguments, observer).err()
    }

    pub fn outcome(mut self) -> Result<Outcome, Stop> {
        for global in self.module.globals.iter().filter(|global| !global.constant) {
            self.objects.extend(self.machine.global(&global.name).map(u128::from));
        }
        let result = self.machine.call(self.f, &self.arguments, &mut ())?;
        let bytes = |&start: &u128| {
            let load = |address| self.machine.load(Datum::Int(address), Type::Int(8)).ok();
            (start..start + BYTES_SEEN).map_while(load).map(|byte| byte.int().ok())
        };
        let memory = self.objects.iter().flat_map(bytes).collect();
        Ok(Outcome { result, output: String::from_utf8_lossy(&self.machine.output).into(), memory })
    }
}

/// Mostly small, and otherwise close to where a number of so many bits wraps.
fn number(bits: u32, rng: &mut Rng) -> u128 {
    let base = *any(rng, &[0, 0, 0, 0, 0, 4, 100, 1u128 << (bits.min(128) - 1)]);
    base.wrapping_add_signed(rng.i128(-3..9))
}
