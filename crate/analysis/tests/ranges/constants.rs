//! The ranges find all that sparse conditional constant propagation does (Wegman and Zadeck, 1991).

use std::collections::HashSet;

use cranelift_entity::SecondaryMap;
use fastrand::Rng;
use phiscope_analysis::Range;
use phiscope_ir::{BinaryOp, Block, Edge, EdgeKind, Function, Language, Op, Value};
use phiscope_run::{Datum, compute};

use crate::{llvm_loops, rounds, solved, tangles};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Cell {
    #[default]
    Unseen,
    Constant(Datum),
    Varying,
}

impl Cell {
    fn meet(self, other: Cell) -> Cell {
        match (self, other) {
            (Cell::Unseen, only) | (only, Cell::Unseen) => only,
            _ if self == other => self,
            _ => Cell::Varying,
        }
    }
}

/// It has no worklists, and goes over the whole function until nothing changes.
struct Propagator<'a> {
    f: &'a Function,
    cells: SecondaryMap<Value, Cell>,
    taken: HashSet<Edge>,
}

impl Propagator<'_> {
    fn new(f: &Function) -> Propagator<'_> {
        let mut this = Propagator { f, cells: SecondaryMap::new(), taken: HashSet::new() };
        for value in f.values.keys().filter(|&value| f[value].block.is_none()) {
            this.cells[value] =
                f.int(value).map_or(Cell::Varying, |it| Cell::Constant(Datum::Int(it)));
        }
        while this.sweep() {}
        this
    }

    fn runs(&self, block: Block) -> bool {
        block == Block::ENTRY || self.f[block].preds.iter().any(|edge| self.taken.contains(edge))
    }

    fn sweep(&mut self) -> bool {
        let mut changed = false;
        for (block, data) in &self.f.blocks {
            if !self.runs(block) {
                continue;
            }
            for &value in &data.instructions {
                let cell = self.cells[value].meet(self.evaluate(value));
                changed |= std::mem::replace(&mut self.cells[value], cell) != cell;
            }
            for &edge in &data.succs {
                changed |= self.is_chosen(edge) && self.taken.insert(edge);
            }
        }
        changed
    }

    fn is_chosen(&self, edge: Edge) -> bool {
        let (f, from) = (self.f, self.f[edge].from);
        let Some(&tested) = f.operands(f.terminator(from).unwrap()).first() else { return true };
        let Cell::Constant(Datum::Int(number)) = self.cells[tested] else {
            return self.cells[tested] != Cell::Unseen;
        };
        let is_case =
            |&edge: &Edge| matches!(f[edge].kind, EdgeKind::Case(it) if f.int(it) == Some(number));
        match f[edge].kind {
            EdgeKind::True => number != 0,
            EdgeKind::False => number == 0,
            EdgeKind::Default => !f[from].succs.iter().any(is_case),
            _ => is_case(&edge),
        }
    }

    fn evaluate(&self, value: Value) -> Cell {
        let f = self.f;
        let cells = Vec::from_iter(f.operands(value).iter().map(|&it| self.cells[it]));
        let int = |number| Cell::Constant(Datum::Int(number));
        let ones = f[value].ty.width().map_or(0, |width| width.unsigned_max());
        match (f[value].op, &cells[..]) {
            (Op::Phi(_), _) => (f.incoming(value).filter(|it| self.taken.contains(&it.0)))
                .fold(Cell::Unseen, |all, (_, operand)| all.meet(self.cells[operand])),
            (Op::Set(_), &[cell]) => cell,
            (Op::Select, &[Cell::Varying, yes, no]) => yes.meet(no),
            (Op::Select, &[Cell::Constant(test), yes, no]) => {
                if test == Datum::Int(0) {
                    no
                } else {
                    yes
                }
            }
            _ if cells.contains(&Cell::Unseen) => Cell::Unseen,
            (Op::Binary(BinaryOp::And | BinaryOp::Mul), _) if cells.contains(&int(0)) => int(0),
            (Op::Binary(BinaryOp::Or), _) if cells.contains(&int(ones)) => int(ones),
            _ => {
                let datum =
                    |cell: &Cell| if let Cell::Constant(it) = cell { Some(*it) } else { None };
                let operands: Option<Vec<Datum>> = cells.iter().map(datum).collect();
                match operands.map(|operands| compute(f, value, &operands)) {
                    Some(Ok(datum @ (Datum::Int(_) | Datum::Checked(..)))) => Cell::Constant(datum),
                    _ => Cell::Varying,
                }
            }
        }
    }
}

fn check(programs: u64, language: Language, write: impl Fn(&mut Rng) -> String) {
    let (mut constants, mut barred) = (0, 0);
    for seed in 0..programs * rounds() {
        let source = write(&mut Rng::with_seed(seed));
        let (_, f, _, ranges) = &solved(&source, language);
        let oracle = Propagator::new(f);
        for edge in f.edges.keys().filter(|edge| !oracle.taken.contains(edge)) {
            assert!(!ranges.can_take(edge), "seed {seed}: {:?} is open\n{source}", f[edge]);
            barred += 1;
        }
        for value in f.instructions() {
            if let (Cell::Constant(Datum::Int(number)), Some(range)) =
                (oracle.cells[value], ranges.of(value))
            {
                let (name, only) = (f.name_of(value), Range::constant(number, range.width()));
                assert_eq!(range.union(only), only, "seed {seed}: {value} `{name}`\n{source}");
                constants += u64::from(matches!(f[value].op, Op::Phi(_)));
            }
        }
    }
    assert!(constants.min(barred) > programs / 10, "{constants} phis, {barred} edges");
}

/// Any graph over variables that start as constants, with every operation that can be folded.
fn constant_rich(rng: &mut Rng) -> String {
    const BINARY: [&str; 13] = [
        "add", "sub", "mul", "shl", "udiv", "sdiv", "urem", "srem", "lshr", "ashr", "and", "or",
        "xor",
    ];
    let (bits, blocks) = ([4, 32, 64][rng.usize(..3)], rng.usize(2..9));
    let number =
        |rng: &mut Rng| [0, 1, -1, rng.i64(-8..8), rng.i64(..) >> (64 - bits)][rng.usize(..5)];
    let mut text = String::from("define void @f(T %p) {\n");
    for x in 0..4 {
        let start = if x == 0 { "%p".into() } else { number(rng).to_string() };
        text += &format!("%x{x} = alloca T\nstore T {start}, ptr %x{x}\n");
    }
    text += "br label %b0\n";
    for block in 0..blocks {
        let [x, y, z] = [(); 3].map(|()| rng.u8(..4));
        let [yes, no] = [block + 1, rng.usize(..=blocks)];
        let (op, constant) = (BINARY[rng.usize(..13)], number(rng));
        let test = ["eq", "ne", "slt", "uge"][rng.usize(..4)];
        let two = ["smax", "umin", "uadd.sat", "usub.sat"][rng.usize(..4)];
        let checked = ["umul", "smul", "uadd", "ssub"][rng.usize(..4)];
        let one = ["abs", "ctlz", "cttz"][rng.usize(..3)];
        let result = match rng.u8(..14) {
            0 => format!("%r# = call T @llvm.{two}.T(T %a#, T %b#.)"),
            1 => format!("%r# = call T @llvm.{one}.T(T %a#, i1 false)"),
            2 => format!(
                "%s# = call {{T, i1}} @llvm.{checked}.with.overflow.T(T %a#, T %b#.)\n\
                 %t# = extractvalue {{T, i1}} %s#, 1\n%r# = sext i1 %t# to T"
            ),
            3 => "%r# = select i1 %c#, T %a#, T %b#.".into(),
            5 => "%s# = trunc T %a# to i3\n%r# = zext i3 %s# to T".into(),
            6 => "%s# = inttoptr T %a# to ptr\n%r# = ptrtoint ptr %s# to T".into(),
            7 => "%r# = bitcast T %a# to T".into(),
            4 | 8 | 9 => format!("%r# = {op} T %a#, {constant}"),
            _ => format!("%r# = {op} T %a#, %b#."),
        };
        let end = match rng.u8(..4) {
            0 => format!("switch T %r#, label %b{yes} [T {constant}, label %b{no}]"),
            _ => format!("br i1 %c#, label %b{yes}, label %b{no}"),
        };
        let lines = format!(
            "b#:\n%a# = load T, ptr %x{x}\n%b#. = load T, ptr %x{y}\n%c# = icmp {test} T %a#, %b#.\n\
             {result}\nstore T %r#, ptr %x{z}\n{end}\n"
        );
        text += &lines.replace('#', &block.to_string());
    }
    (text + &format!("b{blocks}:\nret void\n}}\n")).replace('T', &format!("i{bits}"))
}

#[test]
fn no_constant_is_missed_through_any_operation() {
    check(1500, Language::Llvm, constant_rich);
}

#[test]
fn no_constant_is_missed_in_loops() {
    check(200, Language::Llvm, |rng| llvm_loops::function(rng, 8, &[8], 2));
}

#[test]
fn no_constant_is_missed_in_c() {
    check(300, Language::C, tangles::function);
}
