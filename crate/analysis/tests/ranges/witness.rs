//! Watches one run, and checks each result, and each operand under the name that the pis give it.

use cranelift_entity::SecondaryMap;
use phiscope_analysis::{Dominators, Pis, Ranges};
use phiscope_ir::{Edge, Function, Op, Value};
use phiscope_run::{Datum, Observer};

pub struct Witness<'a> {
    f: &'a Function,
    dominators: &'a Dominators,
    pis: &'a Pis,
    ranges: &'a Ranges,
    values: SecondaryMap<Value, Option<u128>>,
    pub fault: Option<String>,
    /// How often a pi that rules something out was put to the test.
    pub telling: u64,
}

impl<'a> Witness<'a> {
    pub fn new(
        f: &'a Function,
        dominators: &'a Dominators,
        pis: &'a Pis,
        ranges: &'a Ranges,
    ) -> Witness<'a> {
        let (values, fault) = Default::default();
        Witness { f, dominators, pis, ranges, values, fault, telling: 0 }
    }

    fn expect(&mut self, name: Value, number: Option<u128>) {
        let Some((range, number)) = self.ranges.of(name).zip(number) else { return };
        self.telling += u64::from(self.pis.get(name).is_some() && !range.is_full());
        if !range.contains(number) {
            let original = self.f.name_of(self.pis.original(name));
            self.fault.get_or_insert(format!("{name} `{original}` is {number}, outside {range:?}"));
        }
    }
}

impl Observer for Witness<'_> {
    fn edge(&mut self, edge: Edge) {
        if !self.ranges.can_take(edge) || !self.ranges.can_run(self.f[edge].to) {
            self.fault.get_or_insert(format!("{:?} is taken", self.f[edge]));
        }
        self.pis.on(edge).for_each(|pi| self.expect(pi, self.values[self.pis.original(pi)]));
    }

    fn value(&mut self, value: Value, datum: Datum) {
        let f = self.f;
        if !matches!(f[value].op, Op::Phi(_)) && !f.is_marker(value) {
            for (&operand, &name) in f.operands(value).iter().zip(self.pis.operands(f, value)) {
                self.expect(name, self.values[operand]);
                let seen = self.ranges.seen_by(f, self.dominators, value, name);
                if seen.zip(self.values[operand]).is_some_and(|(range, it)| !range.contains(it)) {
                    self.fault.get_or_insert(format!("{value} sees {name} outside {seen:?}"));
                }
            }
        }
        self.values[value] = datum.int().ok();
        self.expect(value, self.values[value]);
    }
}
