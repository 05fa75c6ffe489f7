//! Random loops in LLVM IR, with flags, casts, guards and several exits.

use fastrand::Rng;

const PREDICATES: [&str; 14] =
    ["eq", "ne", "ne", "ne", "ult", "ult", "ule", "ugt", "uge", "slt", "slt", "sle", "sgt", "sge"];
const OPERATIONS: [&str; 16] = [
    "add", "add", "sub", "sub", "mul", "mul", "shl", "lshr", "ashr", "udiv", "sdiv", "urem",
    "srem", "and", "or", "xor",
];

struct Writer<'a> {
    rng: &'a mut Rng,
    bits: u32,
    /// The width of each.
    parameters: &'a [u32],
    variables: Vec<u32>,
    lines: Vec<String>,
}

/// It works at `bits`, in places at a little more, and nests loops up to `depth` deep.
pub fn function(rng: &mut Rng, bits: u32, parameters: &[u32], depth: u32) -> String {
    let attribute = if rng.u8(..4) == 0 { "mustprogress" } else { "" };
    let mut writer = Writer { rng, bits, parameters, variables: Vec::new(), lines: Vec::new() };
    for _ in 0..2 {
        writer.new_variable(false);
    }
    for _ in 0..writer.rng.u8(..3) {
        writer.guard();
    }
    writer.looping(depth, "end");
    if writer.rng.u8(..5) == 0 {
        writer.looping(1, "end");
    }
    for variable in 0..2 {
        let (value, bits) = (writer.load(variable), writer.variables[variable]);
        writer.resized(value, bits, (3 * writer.bits).min(128));
    }
    let parameters: Vec<String> =
        parameters.iter().enumerate().map(|(n, bits)| format!("i{bits} %p{n}")).collect();
    let slots =
        writer.variables.iter().enumerate().map(|(n, bits)| format!("%x{n} = alloca i{bits}"));
    let body: Vec<String> = slots.chain(writer.lines).collect();
    format!(
        "define void @f({}) {attribute} {{\nentry:\n{}\nbr label %end\nend:\nret void\n}}\n",
        parameters.join(", "),
        body.join("\n")
    )
}

impl Writer<'_> {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn emit(&mut self, instruction: String) -> String {
        let name = format!("%t{}", self.lines.len());
        self.lines.push(format!("{name} = {instruction}"));
        name
    }

    fn label(&mut self) -> String {
        self.lines.push(String::new());
        format!("b{}", self.lines.len())
    }

    fn start(&mut self, label: &str) {
        self.lines.push(format!("br label %{label}\n{label}:"));
    }

    fn load(&mut self, variable: usize) -> String {
        self.emit(format!("load i{}, ptr %x{variable}", self.variables[variable]))
    }

    fn store(&mut self, variable: usize, value: String) {
        self.lines.push(format!("store i{} {value}, ptr %x{variable}", self.variables[variable]));
    }

    fn new_variable(&mut self, may_hang_on_others: bool) -> usize {
        let bits =
            self.pick(&[self.bits, self.bits, self.bits, self.bits, self.bits, self.bits + 2]);
        let start = if may_hang_on_others { self.operand(bits) } else { self.invariant(bits) };
        self.variables.push(bits);
        self.store(self.variables.len() - 1, start);
        self.variables.len() - 1
    }

    fn resized(&mut self, value: String, from: u32, to: u32) -> String {
        let cast = match from.cmp(&to) {
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Less => self.pick(&["sext", "sext", "zext", "zext", "zext nneg"]),
            std::cmp::Ordering::Greater => {
                self.pick(&["trunc", "trunc", "trunc", "trunc nuw", "trunc nsw"])
            }
        };
        self.emit(format!("{cast} i{from} {value} to i{to}"))
    }

    fn constant(&mut self, bits: u32) -> String {
        let (half, any) = (1i128 << (bits - 1), self.rng.i128(0..1 << bits));
        let number =
            self.pick(&[0, 0, 0, 1, 1, 1, -1, -1, 2, 2, -2, 3, 4, half - 1, -half, any, any]);
        ((number + half).rem_euclid(2 * half) - half).to_string()
    }

    fn parameter(&mut self, bits: u32) -> String {
        let parameter = self.rng.usize(..self.parameters.len());
        self.resized(format!("%p{parameter}"), self.parameters[parameter], bits)
    }

    fn invariant(&mut self, bits: u32) -> String {
        if self.rng.bool() {
            return self.constant(bits);
        }
        let value = self.parameter(bits);
        if self.rng.u8(..4) == 0 { self.operation(value, bits) } else { value }
    }

    fn operand(&mut self, bits: u32) -> String {
        if self.rng.u8(..3) > 0 {
            return self.invariant(bits);
        }
        let variable = self.rng.usize(..self.variables.len());
        let value = self.load(variable);
        self.resized(value, self.variables[variable], bits)
    }

    fn binary(&mut self, operation: &str, a: &str, b: &str, bits: u32) -> String {
        let flags = match operation {
            "add" | "sub" | "mul" | "shl" => {
                self.pick(&["", "", "", "nsw", "nsw", "nsw", "nuw", "nuw nsw"])
            }
            "or" => self.pick(&["", "disjoint"]),
            _ => "",
        };
        self.emit(format!("{operation} {flags} i{bits} {a}, {b}"))
    }

    /// Something computed from `a`.
    fn operation(&mut self, a: String, bits: u32) -> String {
        let b = if self.variables.len() < 2 { self.constant(bits) } else { self.operand(bits) };
        match self.rng.u8(..16) {
            0 => {
                let name = self.pick(&["smax", "smin", "umax", "umin", "usub.sat", "uadd.sat"]);
                self.emit(format!("call i{bits} @llvm.{name}.i{bits}(i{bits} {a}, i{bits} {b})"))
            }
            1 => {
                let (predicate, other) = (self.pick(&PREDICATES), self.constant(bits));
                let test = self.emit(format!("icmp {predicate} i{bits} {a}, {b}"));
                let (yes, no) = self.pick(&[(&a, &b), (&b, &a), (&other, &a), (&a, &other)]);
                self.emit(format!("select i1 {test}, i{bits} {yes}, i{bits} {no}"))
            }
            2 => {
                let other = self.pick(&[bits - 1, bits - 2, bits + 3]);
                let there = self.resized(a, bits, other);
                self.resized(there, other, bits)
            }
            3 => {
                let operation = self.pick(&["sub", "sub", "shl", "lshr", "ashr"]);
                self.binary(operation, &b, &a, bits)
            }
            4..=7 => {
                let (operation, small) = (self.pick(&OPERATIONS), self.rng.u8(1..4).to_string());
                self.binary(operation, &a, &small, bits)
            }
            _ => {
                let operation = self.pick(&OPERATIONS);
                self.binary(operation, &a, &b, bits)
            }
        }
    }

    fn update(&mut self, variable: usize) {
        let (old, bits) = (self.load(variable), self.variables[variable]);
        let new = match self.rng.u8(..20) {
            0..=9 => {
                let (operation, step) = (
                    self.pick(&["add", "add", "sub"]),
                    self.pick(&["1", "1", "1", "-1", "2", "3", "4", "-2"]),
                );
                self.binary(operation, &old, step, bits)
            }
            10..=12 => {
                let (operation, step) = (self.pick(&["add", "add", "sub"]), self.operand(bits));
                self.binary(operation, &old, &step, bits)
            }
            13 => self.operand(bits),
            14 => {
                let (name, chunk) = (self.pick(&["umin", "smin"]), self.invariant(bits));
                let taken = self.emit(format!(
                    "call i{bits} @llvm.{name}.i{bits}(i{bits} {old}, i{bits} {chunk})"
                ));
                self.binary("sub", &old, &taken, bits)
            }
            15 | 16 => {
                let first = self.operation(old, bits);
                self.operation(first, bits)
            }
            _ => self.operation(old, bits),
        };
        self.store(variable, new);
    }

    fn comparison(&mut self, variable: usize) -> String {
        let (mut a, own) = (self.load(variable), self.variables[variable]);
        let bits = self.pick(&[own, own, own, own, own + 2]);
        a = self.resized(a, own, bits);
        if self.rng.u8(..6) == 0 {
            a = self.operation(a, bits);
        }
        if self.rng.u8(..30) == 0 {
            let (name, b) = (self.pick(&["sadd", "uadd", "ssub", "usub"]), self.constant(bits));
            let pair = self.emit(format!(
                "call {{i{bits}, i1}} @llvm.{name}.with.overflow.i{bits}(i{bits} {a}, i{bits} {b})"
            ));
            return self.emit(format!("extractvalue {{i{bits}, i1}} {pair}, 1"));
        }
        let b = match self.rng.u8(..12) {
            0 => self.operation(a.clone(), bits),
            1..=5 => self.parameter(bits),
            _ => self.operand(bits),
        };
        let predicate = self.pick(&PREDICATES);
        let (a, b) = if self.rng.u8(..4) == 0 { (b, a) } else { (a, b) };
        self.emit(format!("icmp {predicate} i{bits} {a}, {b}"))
    }

    fn condition(&mut self, variable: usize) -> String {
        let a = self.comparison(variable);
        if self.rng.u8(..4) > 0 {
            return a;
        }
        let any = self.rng.usize(..self.variables.len());
        let other = self.pick(&[variable, any]);
        let b = self.comparison(other);
        match self.rng.u8(..4) {
            0 => self.emit(format!("and i1 {a}, {b}")),
            1 => self.emit(format!("or i1 {a}, {b}")),
            2 => self.emit(format!("select i1 {a}, i1 {b}, i1 false")),
            _ => self.emit(format!("select i1 {a}, i1 true, i1 {b}")),
        }
    }

    fn guard(&mut self) {
        let (predicate, bits, next) = (self.pick(&PREDICATES), self.parameters[0], self.label());
        let (parameter, other) = (self.rng.usize(..self.parameters.len()), self.invariant(bits));
        let test = self.emit(format!("icmp {predicate} i{bits} %p{parameter}, {other}"));
        self.lines.push(match self.rng.u8(..4) {
            0 => format!("call void @llvm.assume(i1 {test})"),
            _ => format!("br i1 {test}, label %{next}, label %end\n{next}:"),
        });
    }

    fn exit(&mut self, variable: usize, out: &str) {
        let (next, bits) = (self.label(), self.variables[variable]);
        let line = if self.rng.u8(..15) == 0 {
            let (value, case) = (self.load(variable), self.constant(bits));
            let (default, special) =
                self.pick(&[(&next[..], out), (&next[..], out), (out, &next[..])]);
            format!("switch i{bits} {value}, label %{default} [ i{bits} {case}, label %{special} ]")
        } else {
            let test = self.condition(variable);
            if self.rng.u8(..10) == 0 {
                let (old, step) = (self.load(variable), self.resized(test.clone(), 1, bits));
                let new = self.binary("add", &old, &step, bits);
                self.store(variable, new);
            }
            let (yes, no) = self.pick(&[(&next[..], out), (&next[..], out), (out, &next[..])]);
            format!("br i1 {test}, label %{yes}, label %{no}")
        };
        self.lines.push(format!("{line}\n{next}:"));
    }

    fn looping(&mut self, depth: u32, far_out: &str) {
        let known = self.variables.len();
        let (counter, head, out, is_top_tested) =
            (self.new_variable(true), self.label(), self.label(), self.rng.bool());
        self.start(&head);
        if is_top_tested {
            self.exit(counter, &out);
        }
        for _ in 0..self.rng.u8(..4) {
            self.statement(depth, &out, far_out);
        }
        self.update(counter);
        if !is_top_tested {
            self.exit(counter, &out);
        }
        self.lines.push(format!("br label %{head}\n{out}:"));
        if self.rng.u8(..3) == 0 && self.variables[counter] == self.variables[known - 1] {
            let last = self.load(counter);
            self.store(known - 1, last);
        }
    }

    fn statement(&mut self, depth: u32, out: &str, far_out: &str) {
        let variable = self.rng.usize(..self.variables.len());
        match self.rng.u8(..12) {
            0..=2 if depth > 1 => self.looping(depth - 1, out),
            3 => {
                let out = self.pick(&[out, out, far_out]);
                self.exit(variable, out);
            }
            4 | 5 => {
                let (tested, yes, no, join) = (
                    self.rng.usize(..self.variables.len()),
                    self.label(),
                    self.label(),
                    self.label(),
                );
                let test = self.condition(tested);
                self.lines.push(format!("br i1 {test}, label %{yes}, label %{no}\n{yes}:"));
                self.update(variable);
                self.lines.push(format!("br label %{join}\n{no}:"));
                if self.rng.bool() {
                    self.update(variable);
                }
                self.start(&join);
            }
            _ => self.update(variable),
        }
    }
}
