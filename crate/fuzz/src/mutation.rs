//! Changes a text as a slip of the hand would, or an edit. Most changes put a token in the place of
//! one of its kind, so that the text still parses and the analyses get to see it.

use fastrand::Rng;

use crate::any;

/// Tokens that can stand for one another, apart by spaces.
const KINDS: [&str; 25] = [
    "0 1 2 3 4 7 8 16 31 32 63 64 100 127 128 255 256 65535 2147483647 2147483648 4294967295 \
     9223372036854775807 9223372036854775808 18446744073709551615 \
     170141183460469231731687303715884105727 -1 -2 -128 -2147483648 -9223372036854775808",
    "+ - * / % & | ^ << >>",
    "< <= > >= == != && ||",
    "= += -= *= /= %= &= |= ^= <<= >>= := ←",
    "++ -- ! ~",
    "int long short char unsigned bool float double void size_t uint8_t int64_t",
    "const static volatile restrict extern typedef struct union enum sizeof",
    "if while for do else switch case default then end repeat until",
    "break continue return goto",
    "printf scanf malloc free memset memcpy strlen abs min max assert read print phi φ π",
    "add sub mul sdiv udiv srem urem and or xor shl lshr ashr",
    "eq ne slt sle sgt sge ult ule ugt uge",
    "nsw nuw exact disjoint nneg samesign inbounds noalias mustprogress",
    "i1 i2 i8 i16 i32 i64 i65 i128 i129 ptr",
    "zext sext trunc ptrtoint inttoptr bitcast freeze",
    "undef poison null true false zeroinitializer",
    "br ret unreachable invoke indirectbr callbr resume select call",
    "alloca load store getelementptr extractvalue insertvalue",
    "smax smin umax umin",
    "lt gt le ge div not id",
    "fadd fsub fmul fdiv feq flt",
    "jmp nop alloc ptradd set get speculate commit guard",
    "( ) [ ] { } , ; : ?",
    "#define #if #ifdef #else #endif #include #pragma",
    "é 𝑥 ₁ \" ' \\ \r \t \u{a0} \u{feff} \0 /* */ // # . @ ... -> 0x 1e9 0u 1.5",
];

const OPERATORS: &str = "+-*/%&|^<>=!";

/// `donor` is another text in the same language.
pub fn mutate(text: &str, donor: &str, rng: &mut Rng) -> String {
    let is_by_line = rng.u8(..4) == 0;
    let split = if is_by_line { lines } else { tokens };
    let mut pieces = split(text);
    let places = Vec::from_iter((0..pieces.len()).filter(|&at| !pieces[at].trim().is_empty()));
    let Some(&at) = rng.choice(&places) else { return donor.into() };
    let other = *any(rng, &places);
    match rng.u8(..if is_by_line { 5 } else { 24 }) {
        0 => _ = pieces.remove(at),
        1 => pieces.insert(at, pieces[other]),
        2 => pieces.swap(at, other),
        3 => pieces[at] = rng.choice(split(donor)).unwrap_or_default(),
        4 => pieces.insert(at, rng.choice(split(donor)).unwrap_or_default()),
        5 | 6 => {
            let kind = *any(rng, &KINDS);
            pieces.insert(at, member(kind, rng));
        }
        _ => {
            let is_alike = |&&at: &&usize| !"()[]{},;:\"=".contains(pieces[at]);
            let Some(&at) = rng.choice(Vec::from_iter(places.iter().filter(is_alike))) else {
                return donor.into();
            };
            pieces[at] = alike(pieces[at], &pieces, rng);
        }
    }
    pieces.concat()
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Names with their sigils, numbers, operators and single characters.
fn tokens(mut text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || "_.".contains(c);
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let rest = &text[first.len_utf8()..];
        let rest = match first {
            '%' | '@' | '#' if rest.starts_with(is_word) => rest.trim_start_matches(is_word),
            _ if is_word(first) => rest.trim_start_matches(is_word),
            _ if OPERATORS.contains(first) => rest.trim_start_matches(|c| OPERATORS.contains(c)),
            _ => rest,
        };
        tokens.push(&text[..text.len() - rest.len()]);
        text = rest;
    }
    tokens
}

fn kind(token: &str) -> Option<&'static str> {
    let is_number = token.starts_with(|c: char| c.is_ascii_digit());
    KINDS.into_iter().find(|kind| is_number || kind.split(' ').any(|it| it == token))
}

fn member(kind: &'static str, rng: &mut Rng) -> &'static str {
    rng.choice(Vec::from_iter(kind.split(' '))).unwrap()
}

/// Another token of its kind. For a name that is another name in the text, or now and then a number.
fn alike<'a>(token: &'a str, tokens: &[&'a str], rng: &mut Rng) -> &'a str {
    if let Some(kind) = kind(token).or((rng.u8(..5) == 0).then_some(KINDS[0])) {
        return member(kind, rng);
    }
    let sigil = |it: &str| it.chars().next().filter(|first| !first.is_alphabetic());
    let mut others = (0..20).map(|_| *any(rng, tokens));
    others
        .find(|it| *it != token && sigil(it) == sigil(token) && kind(it).is_none())
        .unwrap_or(token)
}
