//! Random nests in C, with its conversions, pointers and bounds that live in memory.

use fastrand::Rng;

const TYPES: [&str; 9] =
    ["int", "int", "int", "int", "unsigned", "long", "unsigned long", "unsigned char", "short"];

struct Writer<'a> {
    rng: &'a mut Rng,
    /// The integers in scope.
    names: Vec<String>,
}

pub fn function(rng: &mut Rng) -> String {
    let mut writer = Writer { rng, names: ["n", "m", "u", "s", "r"].map(String::from).to_vec() };
    let (sum, rest) = (writer.pick(&TYPES), writer.pick(&TYPES));
    let guard = writer.pick(&[
        "",
        "",
        "",
        "if (n < 0) return 0;",
        "if (m <= 0) return 0;",
        "if (n > m) return 0;",
        "assert(n != 0);",
    ]);
    let nest = writer.looping(3);
    format!(
        "long f(int n, int m, unsigned u) {{\nint a[64] = {{0}}, b[4] = {{n, m}}, *q = u % 2 ? b : a;\n\
         {sum} s = 0; {rest} r = m;\n{guard}\n{nest}\nreturn s + (long)r;\n}}\n"
    )
}

pub fn input(rng: &mut Rng) -> Vec<u128> {
    let number = |_| match rng.u8(..12) {
        0 => (1u32 << 31).wrapping_add_signed(rng.i32(-4..4)),
        _ => rng.i32(-3..12) as u32,
    };
    (0..3).map(number).map(u128::from).collect()
}

impl Writer<'_> {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    /// The parameters and the counters come up more often than the sums.
    fn name(&mut self) -> String {
        let index = self.rng.usize(..self.names.len());
        self.names[if matches!(index, 3 | 4) && self.rng.u8(..4) > 0 { index - 3 } else { index }]
            .clone()
    }

    fn term(&mut self) -> String {
        let (x, y, small) = (self.name(), self.name(), self.rng.u8(1..6));
        match self.rng.u8(..24) {
            0..=7 => x,
            8..=11 => self.rng.i8(-1..12).to_string(),
            12 | 13 => format!("{x} + {small}"),
            14 => format!("{x} - {small}"),
            15 => format!("{small} * {x} + {y}"),
            16 => format!("{x} - {y}"),
            17 => format!("{x} * {y}"),
            18 => format!("({x} + {small}) / {}", self.rng.u8(1..5)),
            19 => format!("({x} < {y} ? {x} : {y})"),
            20 => format!("({x} & {})", self.pick(&["3", "7", "~1", "~3", "6"])),
            _ => self.pick(&["b[0]", "b[1]", "*q"]).into(),
        }
    }

    fn looping(&mut self, depth: u32) -> String {
        let (i, ty, start, end) =
            (format!("i{depth}"), self.pick(&TYPES), self.term(), self.term());
        let (small, step) = (self.rng.u8(2..5), self.name());
        let rising = self.pick(&["<", "<", "<", "<=", "!="]);
        let falling = self.pick(&[">", ">", ">=", ">=", "!="]);
        let head = match self.rng.u8(..20) {
            0..=3 => format!("for ({ty} {i} = 0; {i} {rising} {end}; {i}++)"),
            4 | 5 => format!("for ({ty} {i} = {start}; {i} {rising} {end}; {i}++)"),
            6 | 7 => format!("for ({ty} {i} = {start}; {i} {rising} {end}; {i} += {small})"),
            8 => format!("for ({ty} {i} = {start}; {i} {rising} {end}; {i} += {step})"),
            9 => format!("for ({ty} {i} = {end}; {i} {falling} 0; {i}--)"),
            10 => format!("for ({ty} {i} = {end}; {i} {falling} {start}; {i} -= {small})"),
            11 => format!(
                "for ({ty} {i} = {}; {i} {rising} {end}; {i} *= {small})",
                self.pick(&["1", "3", &start])
            ),
            12 => format!(
                "for ({ty} {i} = {end}; {i} {falling} {}; {i} {} {})",
                self.pick(&["0", "0", &start]),
                self.pick(&["/=", ">>="]),
                small - 1
            ),
            13 => format!(
                "for ({ty} {i} = {start}, j = {end}; {i} < j && {i} < {}; {i}++, j--)",
                self.term()
            ),
            14 => {
                format!("for ({ty} {i} = {start}; {i} < {end}; {i} += min({end} - {i}, {small}))")
            }
            15 => format!("for ({ty} {i} = {end}; {i}--;)"),
            16 => format!(
                "for ({ty} {i} = {start}; {i} {rising} {end} || {i} {rising} {}; {i}++)",
                self.term()
            ),
            17 => format!("for ({ty} {i} = {step} - 1; {i} < {step}; {i}--)"),
            _ => format!(
                "for (int *p = a + ({start}), {i} = 0; p {rising} a + ({end}); p += {}, {i}++)",
                small - 1
            ),
        };
        self.names.push(i);
        let body: Vec<String> = (0..self.rng.u8(1..4)).map(|_| self.statement(depth)).collect();
        self.names.pop();
        format!("{head} {{\n{}\n}}", body.join("\n"))
    }

    fn statement(&mut self, depth: u32) -> String {
        let (sum, x, y) = (self.pick(&["s", "r"]), self.term(), self.term());
        let counter = self.names.last().unwrap().clone();
        match self.rng.u8(..22) {
            0..=6 if depth > 1 => self.looping(depth - 1),
            7 => format!("if ({x} > {y}) {sum}++;"),
            8 => format!("if ({x} > {y}) {counter}++;"),
            9 => format!(
                "if ({counter} {} {x}) {};",
                self.pick(&["==", ">", ">="]),
                self.pick(&["break", "continue", "return s"])
            ),
            10 => format!("a[{counter} & 63] = {x};"),
            11 => format!("{}--;", self.pick(&["b[0]", "b[1]", "q[0]", "q[2]"])),
            12 => format!("{sum} = {} * {sum} + ({x});", self.rng.i8(-1..4)),
            13 => format!("{{ long t = s; s = r; r = t{}; }}", self.pick(&["", " + r"])),
            14 => format!("{sum} = {x};"),
            15 => format!("{sum} *= {x};"),
            _ => format!("{sum} += {x};"),
        }
    }
}
