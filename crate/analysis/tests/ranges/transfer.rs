//! Holds each transfer function against the interpreter, on every pair of ranges of three bits.

use phiscope_analysis::{Interval, Range, Sign};
use phiscope_ir::{Intrinsic, Language, Op, Predicate, Width};
use phiscope_run::{Datum, Machine, Options};

/// Each range that `ends` can bound, with those of `ends` that it holds.
fn ranges(ends: &[i128], width: Width) -> Vec<(Range, Vec<u128>)> {
    let half = |is_negative| {
        let ends = ends.iter().filter(move |&&end| (end < 0) == is_negative);
        let pairs = ends.clone().flat_map(move |&low| ends.clone().map(move |&high| (low, high)));
        let pairs = pairs.filter(|(low, high)| low <= high);
        let halves = pairs.map(|(low, high)| Range::wrapping(Interval::new(low, high), width));
        Vec::from_iter(halves.chain([Range::empty(width)]))
    };
    let members = |range: Range| {
        ends.iter().map(|&end| width.wrap(end as u128)).filter(|&it| range.contains(it)).collect()
    };
    let all = half(true).into_iter().flat_map(|a| half(false).into_iter().map(move |b| a.union(b)));
    all.map(|range| (range, members(range))).collect()
}

/// `instruction` may use `%a` and `%b`, whose type is `T`. `N` is a narrower type, and `W` a wider.
fn check_at(instruction: &str, bits: u32, ends: &[i128]) {
    let typed = |text: &str, letter, bits: u32| text.replace(letter, &format!("i{bits}"));
    let text = typed(&typed(&typed(instruction, 'T', bits), 'N', bits - 1), 'W', 64);
    let source = format!("define void @f(i{bits} %a, i{bits} %b) {{\n%r = {text}\nret void\n}}");
    let parsed = phiscope_parse::parse(&source, Language::Llvm);
    assert_eq!(parsed.diagnostics, [], "{source}");
    let (f, width) = (&parsed.module.functions[0], Width::new(bits).unwrap());
    let result = f.instructions().next().unwrap();
    let mut machine = Machine::new(&parsed.module, Options::default());
    let mut table = std::collections::BTreeMap::new();
    for (a, b) in ends.iter().flat_map(|&a| ends.iter().map(move |&b| (a, b))) {
        let ([a, b], mut last) = ([a, b].map(|it| width.wrap(it as u128)), Last(None));
        _ = machine.call(f, &[Datum::Int(a), Datum::Int(b)], &mut last);
        table.insert((a, b), last.0.filter(|it| it.0 == result).map(|it| it.1));
    }
    let (all, flags, mut checks) = (ranges(ends, width), f[result].flags, 0);
    for ((x, xs), (y, ys)) in all.iter().flat_map(|x| all.iter().map(move |y| (x, y))) {
        let second = f.operands(result).get(1).and_then(|&it| f.int(it));
        let range = match f[result].op {
            Op::Binary(op) => x.binary(op, *y, flags),
            Op::Compare(predicate) => x.compare(predicate, *y),
            Op::Cast(op) => x.cast(op, f[result].ty.width().unwrap(), flags),
            Op::Intrinsic(Intrinsic::Checked { op, signed }) => {
                x.overflows(op, *y, Sign::signed_if(signed))
            }
            Op::Intrinsic(which) => {
                x.intrinsic(which, second.map_or(*y, |it| Range::constant(it, Width::BOOL)))
            }
            op => panic!("{op:?} has no transfer function"),
        };
        for (&a, &b) in xs.iter().flat_map(|a| ys.iter().map(move |b| (a, b))) {
            let number = match table[&(a, b)] {
                Some(Datum::Int(number)) => number,
                Some(Datum::Checked(_, overflowed)) => overflowed.into(),
                _ => continue,
            };
            assert!(range.contains(number), "{text}: {a}, {b} of {x:?}, {y:?} is not in {range:?}");
            let is_exact = x.count() > 1 || y.count() > 1 || range.count() == 1;
            assert!(is_exact, "{text}: {a}, {b} gives {range:?}");
            checks += 1;
        }
    }
    assert!(checks > 1000, "{text} was not run");
}

struct Last(Option<(phiscope_ir::Value, Datum)>);

impl phiscope_run::Observer for Last {
    fn value(&mut self, value: phiscope_ir::Value, datum: Datum) {
        self.0 = Some((value, datum));
    }
}

/// At 64 bits the analysis's own arithmetic could overflow.
fn check(instruction: &str) {
    check_at(instruction, 3, &Vec::from_iter(-4..4));
    if !instruction.contains('W') {
        check_at(instruction, 64, &[i64::MIN.into(), -3, -1, 0, 63, i64::MAX.into()]);
    }
}

#[test]
fn binary_operations_hold_all_results_and_fold_constants() {
    for op in ["add", "sub", "mul", "shl"] {
        for flags in ["", "nsw", "nuw", "nuw nsw"] {
            check(&format!("{op} {flags} T %a, %b"));
        }
    }
    for op in ["udiv", "sdiv", "urem", "srem", "lshr", "ashr", "and", "or", "or disjoint", "xor"] {
        check(&format!("{op} T %a, %b"));
    }
}

#[test]
fn comparisons_and_casts_hold_all_results_and_fold_constants() {
    Predicate::ALL.iter().for_each(|it| check(&format!("icmp {} T %a, %b", it.name())));
    ["sext", "zext", "zext nneg"].iter().for_each(|op| check(&format!("{op} T %a to W")));
    ["inttoptr T %a to ptr", "bitcast T %a to T"].into_iter().for_each(check);
    ["", "nsw", "nuw", "nuw nsw"].iter().for_each(|it| check(&format!("trunc {it} T %a to N")));
}

#[test]
fn intrinsics_hold_all_results_and_fold_constants() {
    for name in ["smax", "smin", "umax", "umin", "uadd.sat", "usub.sat"] {
        check(&format!("call T @llvm.{name}.T(T %a, T %b)"));
    }
    for name in ["abs", "ctlz", "cttz"] {
        check(&format!("call T @llvm.{name}.T(T %a, i1 false)"));
        check(&format!("call T @llvm.{name}.T(T %a, i1 true)"));
    }
    check("call T @llvm.ctpop.T(T %a)");
    for name in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
        check(&format!("call {{T, i1}} @llvm.{name}.with.overflow.T(T %a, T %b)"));
    }
}

#[test]
fn a_test_keeps_each_number_that_passes_and_widening_loses_none() {
    let width = Width::new(3).unwrap();
    let all = ranges(&Vec::from_iter(-4..4), width);
    for ((x, xs), (y, ys)) in all.iter().flat_map(|x| all.iter().map(move |y| (x, y))) {
        for predicate in Predicate::ALL {
            let passing = xs.iter().filter(|&&a| ys.iter().any(|&b| predicate.holds(a, b, width)));
            let least =
                passing.fold(Range::empty(width), |all, &a| all.union(Range::constant(a, width)));
            assert_eq!(x.satisfying(predicate, *y), least, "{x:?} {predicate:?} {y:?}");
        }
        let grown = x.union(*y);
        assert_eq!(x.widened(grown).meet(grown), grown);
    }
}
