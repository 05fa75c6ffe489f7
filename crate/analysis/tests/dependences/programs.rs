//! Random nests in C, over `int *a`, `int *b` and the parameters `n` and `m`.

use fastrand::Rng;

struct Writer<'r> {
    rng: &'r mut Rng,
    indices: Vec<String>,
    /// Only affine bounds and subscripts, in `int`, with no branch.
    is_plain: bool,
    ty: &'static str,
    /// How the nest's accesses are mostly written.
    style: u8,
}

pub fn nest(rng: &mut Rng, is_plain: bool) -> String {
    let types =
        ["int", "int", "int", "long", "unsigned", "unsigned long", "signed char", "unsigned char"];
    let ty = if is_plain { "int" } else { types[rng.usize(..types.len())] };
    let (style, depth) = (rng.u8(..if is_plain { 2 } else { 6 }), rng.u32(1..4));
    let mut writer = Writer { rng, indices: Vec::new(), is_plain, ty, style };
    let nests: Vec<String> =
        (0..1 + u8::from(writer.rng.u8(..8) == 0)).map(|_| writer.looping(depth)).collect();
    format!(
        "#define MIN(x, y) ((x) < (y) ? (x) : (y))\n#define MAX(x, y) ((x) > (y) ? (x) : (y))\n\
         void f({ty} n, {ty} m, int *a, int *b) {{\nint (*fixed)[64] = (int (*)[64])a;\n\
         int (*varying)[m + 40] = (int (*)[m + 40])a;\n{}\n}}\n",
        nests.join("\n")
    )
}

impl Writer<'_> {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn index(&mut self) -> String {
        if self.indices.is_empty() { "m".into() } else { self.pick(&self.indices.clone()) }
    }

    fn end(&mut self, is_upper: bool) -> String {
        let (small, index) = (self.rng.i8(..) % 3, self.index());
        let extreme = if is_upper == (self.rng.u8(..6) > 0) { "MIN" } else { "MAX" };
        match self.rng.u8(..if self.is_plain { 7 } else { 12 }) {
            0 | 1 if is_upper => self.pick(&["n", "m", "n - 1"]).into(),
            0 | 1 => self.pick(&["0", "1"]).into(),
            2..=4 => self.rng.i8(if is_upper { 2..9 } else { -1..3 }).to_string(),
            5 => format!("{index} + {small}"),
            6 => format!("{} * {index} + {small}", self.pick(&[-1, 2])),
            7 => format!("{extreme}({index} + {small}, {})", self.end(is_upper)),
            8 => format!("({index} + {small}) {}", self.pick(&["/ 2", "/ 3", ">> 1"])),
            9 if is_upper => self.pick(&["b[0]", "n * m", "n - m"]).into(),
            _ => if is_upper { "m" } else { "0" }.into(),
        }
    }

    fn looping(&mut self, depth: u32) -> String {
        let (ty, i) = (self.ty, format!("i{}", self.indices.len()));
        let (low, high, step) = (self.end(false), self.end(true), self.pick(&[1, 1, 1, 2, 3]));
        let (form, other) = (self.rng.u8(..if self.is_plain { 7 } else { 13 }), self.end(true));
        self.indices.push(i.clone());
        let count = self.rng.u8(1..3);
        let mut body: Vec<String> =
            (0..count - u8::from(depth > 1)).map(|_| self.statement()).collect();
        for _ in 0..u8::from(depth > 1) + u8::from(depth == 2 && self.rng.u8(..5) == 0) {
            body.insert(self.rng.usize(..=body.len()), self.looping(depth - 1));
        }
        self.indices.pop();
        let body = body.join("\n");
        let head = match form {
            0..=3 => format!("{i} = {low}; {i} < {high}; {i} += {step}"),
            4 => format!("{i} = {low}; {i} <= {high}; {i} += {step}"),
            5 => format!("{i} = {high}; {i} > {low}; {i} -= {step}"),
            6 => format!("{i} = {high}; {i} >= {low}; {i} -= {step}"),
            7 => format!("{i} = {low}; {i} < {high} && {i} <= {other}; {i} += {step}"),
            8 => format!("{i} = {low}; 2 * {i} < {high}; {i} += {step}"),
            9 => format!("{i} = 0; {i} != {high}; {i}++"),
            10 => format!("{i} = {high}; {i}-- > 0;"),
            11 => {
                return format!(
                    "{{ {ty} {i} = {low}; do {{\n{body}\n}} while (({i} += {step}) < {high}); }}"
                );
            }
            _ => format!("{i} = {low}; {i} < {high}; {i} += m"),
        };
        format!("for ({ty} {head}) {{\n{body}\n}}")
    }

    fn affine(&mut self) -> String {
        let mut terms = vec![self.pick(&[0, 0, 0, 1, -1, 2, 5]).to_string()];
        for _ in 0..self.pick(&[0, 1, 1, 1, 1, 2, 2]) {
            terms.push(format!("{} * {}", self.pick(&[1, 1, 1, 1, -1, 2, 3]), self.index()));
        }
        if !self.is_plain && self.rng.u8(..8) == 0 {
            terms.push(self.pick(&["n", "m", "-n", "b[1]"]).into());
        }
        terms.join(" + ")
    }

    fn element(&mut self) -> String {
        let (x, y, index) = (self.affine(), self.affine(), self.index());
        let style =
            if self.is_plain || self.rng.u8(..5) > 0 { self.style } else { self.rng.u8(..12) };
        match style {
            0 => format!("a[{x}]"),
            1 => format!("fixed[{x}][{y} + 32]"),
            2 => format!("a[({x}) * {} + {y}]", self.pick(&["m", "m", "m", "n", "(m + 1)", "8"])),
            3 => format!("a[({x}) * m + {index}]"),
            4 => format!("varying[{x}][{y} + 20]"),
            5 => format!("(({} *)a)[{x}]", self.pick(&["char", "short", "int", "long"])),
            6 => format!("b[{x}]"),
            7 => format!("a[({x}) {}]", self.pick(&["/ 2", "% 3", "& 3", ">> 1"])),
            8 => format!("a[(unsigned char)(64 * ({x}))]"),
            9 => format!("a[((unsigned long)({x}) << {}) + {y}]", self.pick(&[61, 62, 63])),
            10 => format!("*(int *)((char *)a + {x})"),
            _ => format!("a[{index} * ({x})]"),
        }
    }

    fn statement(&mut self) -> String {
        let assignment = format!("{} = {} & 7;", self.element(), self.element());
        let (x, y, test) = (self.index(), self.affine(), self.pick(&["<", "==", "!=", ">="]));
        match self.rng.u8(..12) {
            _ if self.is_plain => assignment,
            0 | 1 => format!("if ({x} {test} {y}) {assignment}"),
            2 => format!("if ({x} {test} {y}) {assignment} else {} = 1;", self.element()),
            3 => format!(
                "{assignment} if ({x} {test} {y}) {};",
                self.pick(&["break", "continue", "return"])
            ),
            4 => format!("if ({x} {test} {y}) break; {assignment}"),
            5 if self.rng.bool() => format!("{assignment} a += {};", self.pick(&["1", "-2", "m"])),
            _ => assignment,
        }
    }
}
