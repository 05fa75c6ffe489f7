//! Random nests of C loops whose values mostly have chains.

use proptest::prelude::*;
use proptest::sample::select;

const TYPES: [&str; 7] =
    ["int", "int", "unsigned", "unsigned", "unsigned char", "signed char", "long"];

/// `$` is a variable, `#` an operand, and `@` the innermost counter.
const STATEMENTS: [&str; 27] = [
    "$ += #",
    "$ += #",
    "$ -= #",
    "$ += # * #",
    "$ += @ * @ - #",
    "$ *= #",
    "$ *= @ + 2",
    "$ = 3 * $ + #",
    "$ = -2 * $ + @",
    "$ = # - $",
    "$ ^= 1",
    "$ >>= 1",
    "$ /= 3",
    "$ <<= 2",
    "$ = ($ + 1) % 3",
    "$ = ($ + 3) & 7",
    "$ = #",
    "{ long h = x; x = y; y = h; }",
    "if (a & @) $ += 2",
    "if (a & @) $ -= 1; else $ -= 3",
    "$ = $ + 2 < b ? $ + 2 : b",
    "use(# * # - #)",
    "use(# / 3 - (# >> 1))",
    "use(# % 5 * #)",
    "use((char)(# + #) * 2)",
    "use(# > # ? # : #)",
    "if (@ == #) break",
];

const HEADS: [&str; 16] = [
    "@ < #; @++",
    "@ < #; @++",
    "@ <= #; @++",
    "@ < #; @ += 3",
    "@ > #; @--",
    "@ >= #; @ -= 2",
    "@ != #; @++",
    "@ != #; @ += 2",
    "@ != #; @ -= 3",
    "@ < #; @ += b",
    "@ < #; @ *= 2",
    "@; @ >>= 1",
    "@ < # || @ < #; @++",
    "@ < (a & #); @++",
    "@ > 2; @ /= 4",
    "@ < # && @ < #; @++",
];

/// Fills in a template. Each `$` of it is the same variable.
fn filled(
    templates: &'static [&'static str],
    counter: &'static str,
    operands: &'static [&'static str],
) -> impl Strategy<Value = String> + Clone {
    let operands = prop::collection::vec(select(operands), 4);
    (select(templates), select(&["x", "y"][..]), operands).prop_map(
        move |(text, target, operands)| {
            let text = operands.iter().fold(text.to_owned(), |text, it| text.replacen('#', it, 1));
            text.replace('$', target).replace('@', counter)
        },
    )
}

fn nest(
    counter: &'static str,
    bounds: &'static [&'static str],
    inner: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    const OPERANDS: [&str; 10] = ["@", "@", "i", "a", "b", "x", "y", "2", "5", "(-3)"];
    let body = prop::collection::vec(filled(&STATEMENTS, counter, &OPERANDS), 1..4);
    let head = (select(&TYPES[..]), select(bounds), filled(&HEADS, counter, bounds));
    (head, body, inner, any::<bool>()).prop_map(
        move |((ty, start, head), body, inner, is_rotated)| {
            let (body, (test, step)) = (inner + &body.join("; "), head.split_once("; ").unwrap());
            match is_rotated {
                true => format!(
                    "{{ {ty} {counter} = {start}; do {{ {body}; {step}; }} while ({test}); }}\n"
                ),
                false => format!("for ({ty} {counter} = {start}; {head}) {{ {body}; }}\n"),
            }
        },
    )
}

pub fn functions() -> impl Strategy<Value = String> {
    let inner =
        nest("j", &["0", "1", "4", "a", "b", "i", "i", "2 * i + 1", "i / 2"], Just(String::new()));
    let outer = nest(
        "i",
        &["0", "0", "1", "9", "a", "b", "a + 4", "a / 2", "b / 3 * 3"],
        prop_oneof![Just(String::new()), inner],
    );
    let starts = prop::array::uniform2(select(&["0", "1", "200", "-7", "a", "b"][..]));
    (prop::array::uniform4(select(&TYPES[..])), starts, outer).prop_map(|([a, b, x, y], [p, q], outer)| {
        format!("void use(long);\nvoid f({a} a, {b} b) {{ {x} x = {p}; {y} y = {q};\n{outer}use(x); use(y); }}")
    })
}
