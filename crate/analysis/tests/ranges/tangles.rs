//! Random C whose `goto`s make any graph, with tests of every form that gives a pi.

use fastrand::Rng;

const VARIABLES: [&str; 5] = ["a", "b", "x", "u", "c"];

fn pick(rng: &mut Rng, options: &[&str]) -> String {
    options[rng.usize(..options.len())].into()
}

fn atom(rng: &mut Rng) -> String {
    if rng.bool() { pick(rng, &VARIABLES) } else { rng.i32(-2..9).to_string() }
}

fn condition(rng: &mut Rng, depth: u32) -> String {
    if depth > 0 && rng.bool() {
        let (a, b) = (condition(rng, depth - 1), condition(rng, depth - 1));
        return format!(
            "{}({a} {} {b})",
            pick(rng, &["", "", "!"]),
            pick(rng, &["&&", "||", "&", "|"])
        );
    }
    let (left, offset) = (pick(rng, &VARIABLES), pick(rng, &["", "", "", " + 2", " - 3", "++"]));
    format!("({left}{offset} {} {})", pick(rng, &["<", "<=", ">", ">=", "==", "!="]), atom(rng))
}

/// It takes two `int`s.
pub fn function(rng: &mut Rng) -> String {
    let blocks = rng.usize(3..9);
    let mut text =
        "int f(int a, int b) {\nint x = 1; unsigned u = 0; signed char c = a;\n".to_owned();
    for block in 0..blocks {
        let label = |rng: &mut Rng| {
            rng.usize(if rng.clone().u8(..3) == 0 { 0 } else { block + 1 }..=blocks)
        };
        text += &format!("L{block}:\n");
        for _ in 0..rng.u8(1..4) {
            let variable = pick(rng, &VARIABLES);
            text += &match rng.u8(..10) {
                0 | 1 => format!("{variable} += {};\n", rng.i32(-2..4)),
                2 => {
                    let op = pick(rng, &["+", "-", "*", "/", "%", "&", "|", "^", ">>"]);
                    format!("{variable} = {} {op} {};\n", atom(rng), atom(rng))
                }
                3 => {
                    format!("{variable} = {} ? {} : {};\n", condition(rng, 1), atom(rng), atom(rng))
                }
                4 => format!(
                    "switch ({variable}) {{ case 0: case 2: goto L{}; case 1: x++; }}\n",
                    label(rng)
                ),
                5 => format!("if ({}) {variable} = {};\n", condition(rng, 2), atom(rng)),
                _ => format!("if ({}) goto L{};\n", condition(rng, 2), label(rng)),
            };
        }
    }
    text + &format!("L{blocks}: return a + b + x + u + c;\n}}\n")
}
