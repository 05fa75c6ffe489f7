//! Random affine nests in a function `kernel(n, m)`.
//!
//! Each statement has a comment such as `/*@ 2, i, j, 0, 0 @*/`, which a test turns into a call once
//! the nest has been transformed. As a call, it would have forbidden that.

use fastrand::Rng;
use phiscope_transform::nests::{Elementary, Matrix};

const INDICES: [&str; 4] = ["i", "j", "k", "l"];

pub const HEADER: &str = "#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))
unsigned A[72][72], B[256], total;
";

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Perfect,
    Imperfect,
    /// It touches no array, and so runs for parameters at the ends of their type.
    Far,
}

pub struct Program {
    /// Without the header.
    pub text: String,
    /// Whether each loop of a perfect nest counts up, as 1, or down, as −1.
    pub ways: Vec<i64>,
    pub ty: &'static str,
}

struct Generator {
    rng: Rng,
    shape: Shape,
    program: Program,
    declares_indices: bool,
    statements: usize,
    scalars: Vec<String>,
}

pub fn program(seed: u64, shape: Shape) -> Program {
    let mut rng = Rng::with_seed(seed);
    let types: &[&str] = match shape {
        Shape::Far => &["int", "int", "long", "unsigned", "unsigned long"],
        _ => &["int", "int", "int", "long"],
    };
    let program =
        Program { text: String::new(), ways: Vec::new(), ty: types[rng.usize(..types.len())] };
    let (declares_indices, depth) = (rng.bool(), *rng.choice(&[1, 2, 2, 2, 3, 3, 4]).unwrap());
    let mut this =
        Generator { rng, shape, program, declares_indices, statements: 0, scalars: Vec::new() };
    let nest =
        this.repetition(0, if shape == Shape::Imperfect { depth.clamp(2, 3) } else { depth });
    let ty = this.program.ty;
    let indices = if declares_indices { String::new() } else { format!("  {ty} i, j, k, l;\n") };
    let before = this.pick(&[
        "",
        "",
        "",
        "",
        "  n = n - 1;\n",
        "  if (m > 4) m = 4;\n  m--;\n",
        "  n = n / 2 + 1;\n",
    ]);
    let after = if declares_indices { "" } else { this.pick(&["", "", "", " + i"]) };
    this.program.text = format!(
        "void kernel({ty} n, {ty} m) {{\n  unsigned s = 1, x = 2;\n{indices}{before}{nest}  total += s{after};\n}}\n"
    );
    this.program
}

/// A few elementary steps, one after another.
pub fn matrix(rng: &mut Rng, depth: usize) -> Matrix {
    let mut matrix = Matrix::identity(depth);
    for _ in 0..rng.usize(1..=4) {
        let (a, b) = (rng.usize(..depth), rng.usize(..depth));
        let step = match rng.bool() {
            _ if a == b => Elementary::Reverse(a),
            true => Elementary::Interchange(a, b),
            false => Elementary::Skew {
                target: a,
                by: b,
                factor: *rng.choice(&[1, 1, -1, 2, -3]).unwrap(),
            },
        };
        matrix = matrix.then(step).unwrap_or(matrix);
    }
    matrix
}

impl Generator {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.rng.usize(..options.len())]
    }

    fn offset(&mut self, term: &str) -> String {
        format!("{term}{}", self.pick(&["", "", "", " + 1", " - 1", " + 2", " - 2"]))
    }

    /// `side` is −1 for a lower bound and 1 for an upper one.
    fn bound(&mut self, level: usize, side: i64) -> String {
        let outer = INDICES[self.rng.usize(..level.max(1))];
        let (parameter, is_far) = (self.pick(&["n", "m"]), self.shape == Shape::Far);
        match self.rng.u8(..12) {
            0..3 if level > 0 => self.offset(outer),
            3 if level > 0 => format!("{parameter} - {outer}"),
            4 if level == 1 => self.pick(&["2 * i", "-i"]).into(),
            5 if level > 0 => {
                let (a, b) = (self.offset(outer), self.bound(0, side));
                format!("{}({a}, {b})", if side > 0 { "LEAST" } else { "MOST" })
            }
            6 => (side * self.rng.i64(0..5)).to_string(),
            7 if side > 0 => {
                format!("(({}) {})", self.offset(parameter), self.pick(&["/ 2", "/ 3", ">> 1"]))
            }
            _ if is_far => self.offset(if side > 0 { "n" } else { "m" }),
            _ if side > 0 => self.offset(parameter),
            _ => self.pick(&["0", "0", "1", "-2", "-m"]).into(),
        }
    }

    fn repetition(&mut self, level: usize, depth: usize) -> String {
        let (index, indent) = (INDICES[level], "  ".repeat(level + 1));
        let (lower, upper) = (self.bound(level, -1), self.bound(level, 1));
        let (rises, stride) = (self.rng.u8(..4) > 0, self.pick(&["1", "1", "1", "1", "2", "3"]));
        let ty =
            if self.declares_indices { format!("{} ", self.program.ty) } else { String::new() };
        let or_equal = self.pick(&["", "="]);
        let (start, test, step) = match rises {
            true => (
                format!("{ty}{index} = {lower}"),
                format!("{index} <{or_equal} {upper}"),
                format!("{index} += {stride}"),
            ),
            false => (
                format!("{ty}{index} = {upper}"),
                format!("{index} >{or_equal} {lower}"),
                format!("{index} -= {stride}"),
            ),
        };
        self.program.ways.push(if rises { 1 } else { -1 });
        let (known, mut body) = (self.scalars.len(), String::new());
        let is_imperfect = self.shape == Shape::Imperfect && level + 1 < depth;
        for copy in 0..if is_imperfect { self.rng.usize(1..=2) } else { 1 } {
            for _ in 0..if is_imperfect { self.rng.usize(..=2 - copy) } else { 0 } {
                body += &self.statement(level);
            }
            body += &if level + 1 < depth {
                self.repetition(level + 1, depth)
            } else {
                self.statement(level)
            };
        }
        if (is_imperfect || level + 1 == depth) && self.rng.u8(..3) == 0 {
            body += &self.statement(level);
        }
        self.scalars.truncate(known);
        match self.rng.u8(..8) {
            0 if !self.declares_indices || self.shape != Shape::Imperfect => {
                format!(
                    "{indent}{start};\n{indent}while ({test}) {{\n{body}{indent}  {step};\n{indent}}}\n"
                )
            }
            _ => format!("{indent}for ({start}; {test}; {step}) {{\n{body}{indent}}}\n"),
        }
    }

    fn element(&mut self, level: usize) -> String {
        let index = |this: &mut Self| {
            let index = INDICES[this.rng.usize(..=level)];
            this.offset(index)
        };
        match self.rng.u8(..4) {
            0 => format!("B[128 + {}]", index(self)),
            1 => format!(
                "B[128 + {} {} ({})]",
                index(self),
                self.pick(&["+", "-", "+ 2 *"]),
                index(self)
            ),
            2 => format!("A[36 + {}][36 + {}]", index(self), index(self)),
            _ => format!(
                "A[36 + {}][36 + {}]",
                self.offset(INDICES[level.saturating_sub(1)]),
                self.offset(INDICES[level])
            ),
        }
    }

    fn statement(&mut self, level: usize) -> String {
        self.statements += 1;
        let indices = [0, 1, 2, 3].map(|it| if it <= level { INDICES[it] } else { "0" });
        let visit = format!("/*@ {}, {} @*/", self.statements, indices.join(", "));
        let value = format!(
            "(unsigned){} * 7 + (unsigned){} + {}",
            INDICES[0], INDICES[level], self.statements
        );
        // An assignment that may sink, and so be repeated, is not counted.
        let unless_sunk = if self.shape == Shape::Imperfect { "" } else { &visit };
        let scalar = self.rng.choice(&self.scalars).cloned().unwrap_or_else(|| "5".into());
        let text = match self.rng.u8(..16) {
            _ if self.shape == Shape::Far => format!("s += {visit}{value};"),
            0 => format!("s += {visit}{value};"),
            1 => format!(
                "{} = {unless_sunk}{} * 3 + {value};",
                self.pick(&["s", "x"]),
                self.pick(&["s", "x", "2"])
            ),
            2 => format!("{} += {visit}{};", self.element(level), self.pick(&["s", "x"])),
            3..7 if self.shape == Shape::Imperfect => {
                let read = if self.rng.bool() { self.element(level) } else { scalar };
                self.scalars.push(format!("t{}", self.statements));
                format!("unsigned t{} = {read} + {value};", self.statements)
            }
            7 => format!("if ({} & 1) {} = {visit}{value};", INDICES[level], self.element(level)),
            8..11 => format!("{} = {visit}{scalar} + {value};", self.element(level)),
            _ => format!(
                "{} = {visit}{} * 3 + {scalar} + {value};",
                self.element(level),
                self.element(level)
            ),
        };
        format!("{}{text}\n", "  ".repeat(level + 2))
    }
}
