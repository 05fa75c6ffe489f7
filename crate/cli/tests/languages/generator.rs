//! Writes random C that has no undefined behaviour, and does not depend on the order of evaluation.
//!
//! Each expression knows a bound on its size, and an operand that might overflow is first reduced.
//! Side effects inside an expression go to counters that it does not otherwise mention.

const INTEGERS: [(&str, u32, bool); 10] = [
    ("_Bool", 1, false),
    ("char", 8, true),
    ("unsigned char", 8, false),
    ("short", 16, true),
    ("uint16_t", 16, false),
    ("int", 32, true),
    ("unsigned", 32, false),
    ("long", 64, true),
    ("long long", 64, true),
    ("size_t", 64, false),
];

const LITERALS: [(&str, u32, bool); 10] = [
    ("2147483647", 32, true),
    ("0x80000000", 32, false),
    ("2147483648", 64, true),
    ("4294967295u", 32, false),
    ("0777", 32, true),
    ("'\\377'", 32, true),
    ("5ull", 64, false),
    ("GREEN", 32, true),
    ("INT_MIN", 32, true),
    ("sizeof(struct pair[N])", 64, false),
];

/// Operators by how tightly they bind.
const LEVELS: [&str; 10] =
    ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"];
const TIGHT: usize = LEVELS.len();

#[derive(Clone)]
struct Expr {
    text: String,
    level: usize,
    /// Of its type, after promotion.
    bits: u32,
    is_signed: bool,
    /// Its size is at most two to this power.
    size: u32,
}

impl Expr {
    fn of_type(text: String, (_, bits, is_signed): (&str, u32, bool)) -> Expr {
        Expr {
            text,
            level: TIGHT,
            bits: bits.max(32),
            is_signed: is_signed || bits < 32,
            size: bits,
        }
    }

    fn at(&self, level: usize) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }

    fn reduced(self) -> Expr {
        if self.size <= 12 {
            self
        } else {
            Expr { text: format!("({} % 999)", self.at(9)), level: TIGHT, size: 10, ..self }
        }
    }

    fn with_type_of(&self, other: &Expr, text: String, level: usize, size: u32) -> Expr {
        let (bits, is_unsigned) = (self.bits, !self.is_signed).max((other.bits, !other.is_signed));
        Expr {
            text,
            level,
            bits,
            is_signed: !is_unsigned,
            size: if is_unsigned { bits } else { size },
        }
    }
}

#[derive(Default)]
struct Generator {
    state: u64,
    /// What can be assigned, with `#` for each index, and the place of its type in `INTEGERS`.
    places: Vec<(String, usize)>,
    /// Those that the expression in hand has not used.
    counters: Vec<&'static str>,
    functions: usize,
    names: usize,
    in_loop: bool,
}

pub fn program(seed: u64) -> String {
    let mut this = Generator { state: seed, ..Generator::default() };
    let mut out = String::from("#include <limits.h>\n#include <stdint.h>\n#include <stdio.h>\n");
    out += "#define N 3\n#define LEAST(a, b) ((a) < (b) ? (a) : (b))\nenum { RED = -2, GREEN };\n";
    let [a, b, c] = [(); 3].map(|()| this.below(INTEGERS.len()));
    let [a_name, b_name, c_name] = [a, b, c].map(|ty| INTEGERS[ty].0);
    out += &format!("struct pair {{ {a_name} a; {b_name} b[N]; }};\ntypedef {c_name} cell;\n");
    out += "struct pair g = { 1, { 2 } }, h[N] = { 3, 4, 5, 6, [2].b[1] = 7 };\ncell total;\nunsigned spare;\n";
    let globals = [("g.a", a), ("g.b[#]", b), ("h[#].b[#]", b), ("(h + #)->a", a), ("total", c)];
    let locals = [
        ("m[#][#]", c),
        ("*(p + #)", c),
        ("v[#][#]", c),
        ("s.a", a),
        ("q->b[#]", b),
        ("*r", c),
        ("w", c),
    ];
    this.places = globals.map(|(text, ty)| (text.into(), ty)).into();
    // These functions assign nothing that their callers see.
    for function in 0..2 {
        let (result, x, y) =
            (this.type_name(), this.below(INTEGERS.len()), this.below(INTEGERS.len()));
        this.places.extend([("x".into(), x), ("y".into(), y)]);
        let (test, early, late) = (this.expr(2).text, this.expr(2).text, this.expr(3).text);
        let header =
            format!("static {result} f{function}({} x, {} y)", INTEGERS[x].0, INTEGERS[y].0);
        out += &format!(
            "{header} {{ double d = x % 8; if ({test}) return {early}; return {late}; }}\n"
        );
        this.places.truncate(globals.len());
        this.functions += 1;
    }
    out += "int main(void) {\nint n = N, fuel = 12;\nunsigned e = 1; unsigned char o = 255;\ndouble d = 0.5;\n";
    out += "cell m[N][N] = { { 1, 2 }, 3, n }, *p = m[1], v[n][n + 1], w = 9, *r = &w;\n";
    out += "struct pair s = g, *q = &h[1];\n";
    out += "for (int i = 0; i < n; i++) for (int j = n; j >= 0; --j) v[i][j] = i - j;\n";
    this.places.extend(locals.map(|(text, ty)| (text.into(), ty)));
    for _ in 0..6 {
        out += &this.declaration();
    }
    for part in 0..4 {
        out += &format!("part{part}: {}", this.block(3));
    }
    for (place, _) in &this.places {
        out += &format!("printf(\"%ld \", (long){});\n", place.replace('#', "1"));
    }
    out + "printf(\"%u %d %u %.3f\\n\", e, o, spare, d);\nreturn (total ^ e) & 127;\n}\n"
}

impl Generator {
    /// SplitMix64.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e3779b97f4a7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d049bb133111eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    fn one_of<'a>(&mut self, words: &'a str) -> &'a str {
        let words: Vec<_> = words.split(' ').collect();
        words[self.below(words.len())]
    }

    fn type_name(&mut self) -> &'static str {
        INTEGERS[self.below(INTEGERS.len())].0
    }

    fn place(&mut self, depth: u32) -> (String, usize) {
        let index = self.below(self.places.len());
        let (mut text, ty) = self.places[index].clone();
        while text.contains('#') {
            let index = if depth == 0 {
                self.below(3).to_string()
            } else {
                format!("(unsigned){} % N", self.expr(depth - 1).at(TIGHT))
            };
            text = text.replacen('#', &index, 1);
        }
        (text, ty)
    }

    /// Its size is below 2³⁰.
    fn float(&mut self, depth: u32) -> String {
        let (left, right) =
            (self.expr(depth).reduced().at(TIGHT), self.one_of("d 0.1f 2.5 1e2 (float)d"));
        format!("({left} {} {right} / 3)", self.one_of("+ - *"))
    }

    fn expr(&mut self, depth: u32) -> Expr {
        let int = |text| Expr { size: 10, ..Expr::of_type(text, INTEGERS[5]) };
        match self.below(if depth == 0 { 4 } else { 18 }) {
            0 => int(format!(" {}", self.below(20) as i32 - 5)),
            1 => {
                let literal = LITERALS[self.below(LITERALS.len())];
                Expr::of_type(literal.0.into(), literal)
            }
            2..=4 => {
                let (text, ty) = self.place(depth);
                Expr::of_type(format!(" {text}"), INTEGERS[ty])
            }
            5 => {
                let ty = INTEGERS[self.below(INTEGERS.len())];
                Expr::of_type(format!("({}){}", ty.0, self.expr(depth - 1).at(TIGHT)), ty)
            }
            6 => match (self.one_of("- ~ ! +"), self.expr(depth - 1).reduced()) {
                ("!", operand) => int(format!("!{}", operand.at(TIGHT))),
                (sign, it) => it.with_type_of(&it, format!(" {sign} {}", it.at(TIGHT)), TIGHT, 13),
            },
            7 => {
                let [test, yes, no] = [(); 3].map(|()| self.expr(depth - 1));
                let text = format!("({} ? {} : {})", test.text, yes.text, no.text);
                yes.with_type_of(&no, text, TIGHT, yes.size.max(no.size))
            }
            8 if self.functions > 0 => {
                let (function, a, b) =
                    (self.below(self.functions), self.expr(depth - 1), self.expr(0));
                Expr::of_type(format!("(long)f{function}({}, {})", a.text, b.text), INTEGERS[7])
            }
            9 | 10 if !self.counters.is_empty() => {
                let index = self.below(self.counters.len());
                let (counter, other) =
                    (self.counters.swap_remove(index), self.expr(depth - 1).reduced());
                let form = self.one_of("@++ --@ @-- (@=$) (@*=$) (@++,@) (@--&&@) (@++?@:7)");
                Expr::of_type(
                    format!(
                        "(unsigned){}",
                        form.replace('$', &format!(" {}", other.text)).replace('@', counter)
                    ),
                    INTEGERS[6],
                )
            }
            11 if self.below(2) == 0 => {
                int(format!("({} < {})", self.float(depth - 1), self.float(0)))
            }
            11 => Expr::of_type(format!("(int){}", self.float(depth - 1)), INTEGERS[5]),
            _ => self.binary(depth - 1),
        }
    }

    fn binary(&mut self, depth: u32) -> Expr {
        let level = if self.below(3) == 0 { 8 + self.below(2) } else { self.below(TIGHT) };
        let (sign, mut left, mut right) =
            (self.one_of(LEVELS[level]), self.expr(depth), self.expr(depth));
        let size = |left: &Expr, right: &Expr| {
            if sign == "*" { left.size + right.size } else { left.size.max(right.size) + 1 }
        };
        let joint = left.with_type_of(&right, String::new(), 0, size(&left, &right));
        if level >= 8 && joint.is_signed && joint.size > joint.bits - 2 {
            (left, right) = (left.reduced(), right.reduced());
        }
        let (a, b) = (left.at(level), right.at(level + 1));
        let (text, size) = (format!("{a} {sign} {b}"), size(&left, &right));
        match sign {
            "/" | "%" => {
                left.with_type_of(&right, format!("{a} {sign} ({} | 1)", right.at(3)), level, size)
            }
            "<<" => left.with_type_of(
                &left,
                format!("({} & 0xffff) << ({} & 7)", left.at(4), right.at(5)),
                level,
                24,
            ),
            ">>" => {
                left.with_type_of(&left, format!("{a} >> ({} & 31)", right.at(5)), level, left.size)
            }
            _ if matches!(level, 0 | 1 | 5 | 6) => {
                Expr { text, level, bits: 32, is_signed: true, size: 1 }
            }
            _ => left.with_type_of(&right, text, level, size),
        }
    }

    /// A whole expression, which may use each counter once.
    fn full(&mut self) -> Expr {
        self.counters = vec!["e", "o", "spare"];
        self.expr(3)
    }

    fn declaration(&mut self) -> String {
        let (ty, value) = (self.below(INTEGERS.len()), self.full().text);
        self.names += 1;
        self.places.push((format!("x{}", self.names), ty));
        format!("{} x{} = {value};\n", INTEGERS[ty].0, self.names)
    }

    fn block(&mut self, depth: u32) -> String {
        let (outer, mut out) = (self.places.len(), String::from("{\n"));
        for _ in 0..=self.below(4) {
            out += &if self.below(8) == 0 { self.declaration() } else { self.statement(depth) };
        }
        self.places.truncate(outer);
        out + "}\n"
    }

    fn assignment(&mut self) -> String {
        let (value, (place, ty)) = (self.full(), self.place(1));
        let may_overflow = INTEGERS[ty].1 >= 32 && INTEGERS[ty].2;
        match self.one_of(if may_overflow { "= = ^= &= |= /=" } else { "= = += -= *= ^= %= ++ --" })
        {
            sign @ ("++" | "--") => format!("({place}){sign};\n"),
            sign @ ("/=" | "%=") => format!("{place} {sign} {} & 6 | 1;\n", value.at(4)),
            sign @ ("+=" | "-=" | "*=") => format!("{place} {sign} {};\n", value.reduced().text),
            sign => format!("{place} {sign} {};\n", value.text),
        }
    }

    fn repeated(&mut self, depth: u32) -> String {
        let outer = std::mem::replace(&mut self.in_loop, true);
        let (body, test) = (self.block(depth), self.full().at(2));
        self.in_loop = outer;
        match self.below(4) {
            0 => format!("for (int i = 0; i < LEAST(n, 2); i++) {body}"),
            1 => format!("{{ int i = N; while (i-- && {test}) {body} }}\n"),
            2 => format!("{{ int i = 0; do {body} while (!(++i >= N || {test})); }}\n"),
            _ => format!("for (int i = 0;; i += 2) {{ if (i > 3) break; {body} }}\n"),
        }
    }

    fn statement(&mut self, depth: u32) -> String {
        let test = self.full();
        match self.below(if depth == 0 { 10 } else { 17 }) {
            0 => format!("printf(\"%lx\\n\", (long){});\n", test.at(TIGHT)),
            1 if self.in_loop => format!("if ({}) {};\n", test.text, self.one_of("break continue")),
            2 => format!("if ({} && fuel-- > 0) goto part{};\n", test.at(2), self.below(4)),
            3 => format!(
                "{};\n",
                self.one_of(
                    "s=h[e%N] *q=e%2?s:g g=(struct\tpair){o,{e}} q=h+o%N p=m[e%N] r=e%2?&w:&total"
                )
            ),
            4 => format!("d = {} / 1e5 + d / 2;\n", self.float(1)),
            10 | 11 => format!("if ({}) {}", test.text, self.block(depth - 1)),
            12 => format!(
                "if ({}) {} else {}",
                test.text,
                self.block(depth - 1),
                self.statement(depth - 1)
            ),
            13 => {
                let labels = ["case 0", "case RED", "default", "case N - 1", "case 1"]
                    .into_iter()
                    .skip(self.below(4));
                let arms = labels.map(|label| {
                    format!("{label}: {}{}\n", self.block(depth - 1), self.one_of("break; ;"))
                });
                format!("switch ({} % 4) {{\n{}}}\n", test.at(9), arms.collect::<String>())
            }
            14..=16 => self.repeated(depth - 1),
            _ => self.assignment(),
        }
    }
}
