//! Holds phi placement against its definition, and each transformation to the verifier and to the
//! same run.

mod programs;

use std::collections::BTreeSet;

use phiscope_analysis::verify::violations;
use phiscope_analysis::{Dominators, Liveness, Loops, Uses};
use phiscope_ir::{Block, Function, Language, Module, Op, Value, Variable};
use phiscope_run::{Datum, Machine, Observer, Options, Reason};
use phiscope_transform::close_loops::close_loops;
use phiscope_transform::leave::{
    into_variables, propagate_copies, replace_phis, split_critical_edges,
};
use phiscope_transform::{Flavor, into_ssa, promote_slots};
use programs::{config, programs};
use proptest::prelude::*;

const FLAVORS: [Flavor; 3] = [Flavor::Minimal, Flavor::SemiPruned, Flavor::Pruned];

type Blocks = BTreeSet<Block>;

fn parse(source: &str) -> Function {
    let mut parsed = phiscope_parse::parse(source, Language::Llvm);
    assert_eq!(parsed.diagnostics, []);
    parsed.module.functions.remove(0)
}

fn after(f: &Function, transform: impl FnOnce(&mut Function, &Dominators)) -> Function {
    let mut result = f.clone();
    transform(&mut result, &Dominators::new(f));
    assert_eq!(violations(&result, &Dominators::new(&result)), []);
    result
}

struct Shown<'a>(&'a Function, Vec<Datum>);

impl Observer for Shown<'_> {
    fn value(&mut self, value: Value, datum: Datum) {
        if self.0[value].op == Op::Freeze {
            self.1.push(datum);
        }
    }
}

/// What a run shows, and whether it got to the end.
fn run(f: &Function, seed: u128) -> (Vec<Datum>, bool) {
    let (module, mut shown) = (Module::default(), Shown(f, Vec::new()));
    let mut machine = Machine::new(&module, Options { steps: 600, ..Options::default() });
    let stop = machine.call(f, &[Datum::Int(seed)], &mut shown).err();
    assert!(stop.as_ref().is_none_or(|stop| matches!(stop.reason, Reason::OutOfSteps)), "{stop:?}");
    (shown.1, stop.is_none())
}

#[track_caller]
fn assert_same_runs(before: &Function, after: &Function) {
    for seed in [1, 0x1234_5678, 0xdead_beef] {
        let ((mut want, ended), (mut found, ended_too)) = (run(before, seed), run(after, seed));
        if !(ended && ended_too) {
            want.truncate(found.len());
            found.truncate(want.len());
        }
        assert_eq!(found, want);
    }
}

/// The blocks that a path of one edge or more from `from` arrives at, going on from no `stop`.
fn arrivals(f: &Function, from: Block, stop: impl Fn(Block) -> bool) -> Blocks {
    let (mut seen, mut pending) = (Blocks::new(), Vec::from_iter(f.successors(from)));
    while let Some(block) = pending.pop() {
        if seen.insert(block) && !stop(block) {
            pending.extend(f.successors(block));
        }
    }
    seen
}

fn first_access(f: &Function, block: Block, variable: Variable) -> Option<Op> {
    let mut ops = f[block].instructions.iter().map(|&value| f[value].op);
    ops.find(|&op| op == Op::Get(variable) || op == Op::Set(variable))
}

fn is_live(f: &Function, block: Block, variable: Variable) -> bool {
    let access = |block| first_access(f, block, variable);
    let is_read = |block| access(block) == Some(Op::Get(variable));
    match access(block) {
        Some(_) => is_read(block),
        None => arrivals(f, block, |block| access(block).is_some()).into_iter().any(is_read),
    }
}

/// The blocks where paths from two different assignments first meet. The entry counts as one. By
/// Menger's theorem two such paths exist unless one edge or one other block cuts them all.
fn joins(f: &Function, live: &Blocks, variable: Variable) -> Blocks {
    let assigns =
        |block: Block| f[block].instructions.iter().any(|&v| f[v].op == Op::Set(variable));
    let sources: Blocks =
        live.iter().copied().filter(|&b| b == Block::ENTRY || assigns(b)).collect();
    let is_join = |&join: &Block| {
        f.blocks.keys().all(|cut| {
            let mut others = sources.iter().filter(|&&source| source != cut);
            others.any(|&source| arrivals(f, source, |b| b == cut || b == join).contains(&join))
        })
    };
    live.iter().copied().filter(is_join).collect()
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn phis_stand_where_assignments_meet(source in programs()) {
        let f = after(&parse(&source), promote_slots);
        let liveness = Liveness::traced(&f, Dominators::new(&f).search(), |_| {}).unwrap();
        let mut live = arrivals(&f, Block::ENTRY, |_| false);
        live.insert(Block::ENTRY);
        let forms = FLAVORS.map(|flavor| after(&f, |f, tree| into_ssa(f, tree, flavor)));
        for variable in f.variables.keys() {
            for &block in &live {
                prop_assert_eq!(liveness.is_live_in(block, variable), is_live(&f, block, variable));
            }
            let minimal = joins(&f, &live, variable);
            let crosses = live.iter().any(|&b| first_access(&f, b, variable) == Some(Op::Get(variable)));
            let semi_pruned = minimal.iter().copied().filter(|_| crosses).collect();
            let pruned = minimal.iter().copied().filter(|&b| is_live(&f, b, variable)).collect();
            for (ssa, want) in forms.iter().zip([minimal, semi_pruned, pruned]) {
                let phis = ssa.instructions().filter(|&v| ssa[v].op == Op::Phi(Some(variable)));
                prop_assert_eq!(phis.map(|phi| ssa[phi].block.unwrap()).collect::<Blocks>(), want);
            }
        }
    }

    #[test]
    fn each_transformation_keeps_the_run(source in programs(), flavor in 0..FLAVORS.len()) {
        let original = parse(&source);
        let promoted = after(&original, promote_slots);
        prop_assert!(promoted.instructions().all(|v| promoted[v].op != Op::Load));
        assert_same_runs(&original, &promoted);
        let renamed = after(&promoted, |f, tree| into_ssa(f, tree, FLAVORS[flavor]));
        for ssa in [after(&renamed, propagate_copies), renamed] {
            let closed = after(&ssa, |f, tree| assert!(close_loops(f, tree, &Loops::new(f, tree), |_| {})));
            let split = after(&closed, |f, _| _ = split_critical_edges(f));
            let left = after(&split, |f, _| replace_phis(f, |_| {}));
            let coalesced = after(&ssa, |f, _| into_variables(f));
            prop_assert_eq!(coalesced.blocks.len(), ssa.blocks.len());
            let again = after(&coalesced, |f, tree| into_ssa(f, tree, Flavor::Pruned));
            for form in [&ssa, &closed, &split, &left, &coalesced, &again] {
                assert_same_runs(&original, form);
            }
            for form in [&left, &coalesced] {
                prop_assert!(form.instructions().all(|v| !matches!(form[v].op, Op::Phi(_))));
            }
        }
    }

    #[test]
    fn no_use_escapes_a_closed_loop(source in programs()) {
        let mut f = after(&parse(&source), promote_slots);
        let tree = Dominators::new(&f);
        let loops = Loops::new(&f, &tree);
        into_ssa(&mut f, &tree, Flavor::Pruned);
        let old = f.values.len();
        close_loops(&mut f, &tree, &loops, |_| {});
        let uses = Uses::new(&f);
        for value in f.instructions() {
            let Some(id) = loops.innermost(f[value].block.unwrap()) else { continue };
            let escapes = |block| tree.is_reachable(block) && !loops.contains(id, block);
            prop_assert!(!uses.of(value).iter().map(|&using| using.block(&f)).any(escapes));
        }
        prop_assert!(f.values.keys().skip(old).all(|phi| !uses.of(phi).is_empty()));
    }
}
