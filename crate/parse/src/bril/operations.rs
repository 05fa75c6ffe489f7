//! Bril's types, its literals, and the operations that only compute a value.

use phiscope_ir::{BinaryOp, CastOp, FloatOp, FloatPredicate, Op, Predicate, Type};

const ESCAPES: [(char, &str); 8] = [
    ('\0', r"\0"),
    ('\x07', r"\a"),
    ('\x08', r"\b"),
    ('\t', r"\t"),
    ('\n', r"\n"),
    ('\x0b', r"\v"),
    ('\x0c', r"\f"),
    ('\r', r"\r"),
];

pub fn pointee(ty: &str) -> Option<&str> {
    ty.strip_prefix("ptr<")?.strip_suffix('>')
}

pub fn lower_type(ty: &str) -> Option<Type> {
    let innermost = std::iter::successors(Some(ty), |ty| pointee(ty)).last()?;
    let lowered = match innermost {
        "int" => Type::Int(64),
        "bool" => Type::BOOL,
        "float" => Type::Double,
        "char" => Type::CHARACTER,
        _ => return None,
    };
    Some(if innermost == ty { lowered } else { Type::POINTER })
}

pub fn spell_character(character: char) -> String {
    match ESCAPES.iter().find(|(escaped, _)| *escaped == character) {
        Some((_, escape)) => format!("'{escape}'"),
        None => format!("'{character}'"),
    }
}

pub fn literal(text: &str, ty: &str) -> Option<Op> {
    Some(match (ty, text) {
        ("int", _) => Op::Int(text.parse().ok()?),
        ("float", _) => Op::Float(text.parse().ok()?),
        ("bool", "true") => Op::Int(-1),
        ("bool", "false") => Op::Int(0),
        ("char", _) => {
            let inner = text.strip_prefix('\'')?.strip_suffix('\'')?;
            let escaped = ESCAPES.iter().find(|(_, escape)| *escape == inner).map(|&(it, _)| it);
            let code = escaped.or(inner.chars().next())?;
            Op::Int(Type::CHARACTER.width()?.signed(code.into()) as i64)
        }
        _ => return None,
    })
}

/// The operation, and the types of its arguments and of its result.
pub fn computation(name: &str) -> Option<(Op, &'static [&'static str], &'static str)> {
    use FloatPredicate as Outcome;
    let (ints, floats, chars, bools) = (&["int"; 2], &["float"; 2], &["char"; 2], &["bool"; 2]);
    Some(match name {
        "add" => (Op::Binary(BinaryOp::Add), ints, "int"),
        "sub" => (Op::Binary(BinaryOp::Sub), ints, "int"),
        "mul" => (Op::Binary(BinaryOp::Mul), ints, "int"),
        "div" => (Op::Binary(BinaryOp::SDiv), ints, "int"),
        "eq" => (Op::Compare(Predicate::Eq), ints, "bool"),
        "lt" => (Op::Compare(Predicate::Slt), ints, "bool"),
        "le" => (Op::Compare(Predicate::Sle), ints, "bool"),
        "gt" => (Op::Compare(Predicate::Sgt), ints, "bool"),
        "ge" => (Op::Compare(Predicate::Sge), ints, "bool"),
        "and" => (Op::Binary(BinaryOp::And), bools, "bool"),
        "or" => (Op::Binary(BinaryOp::Or), bools, "bool"),
        "not" => (Op::Binary(BinaryOp::Xor), &["bool"], "bool"),
        "fadd" => (Op::FloatArithmetic(FloatOp::Add), floats, "float"),
        "fsub" => (Op::FloatArithmetic(FloatOp::Sub), floats, "float"),
        "fmul" => (Op::FloatArithmetic(FloatOp::Mul), floats, "float"),
        "fdiv" => (Op::FloatArithmetic(FloatOp::Div), floats, "float"),
        "feq" => (Op::FloatCompare(Outcome::EQUAL), floats, "bool"),
        "flt" => (Op::FloatCompare(Outcome::LESS), floats, "bool"),
        "fle" => (Op::FloatCompare(Outcome::LESS | Outcome::EQUAL), floats, "bool"),
        "fgt" => (Op::FloatCompare(Outcome::GREATER), floats, "bool"),
        "fge" => (Op::FloatCompare(Outcome::GREATER | Outcome::EQUAL), floats, "bool"),
        "ceq" => (Op::Compare(Predicate::Eq), chars, "bool"),
        "clt" => (Op::Compare(Predicate::Ult), chars, "bool"),
        "cle" => (Op::Compare(Predicate::Ule), chars, "bool"),
        "cgt" => (Op::Compare(Predicate::Ugt), chars, "bool"),
        "cge" => (Op::Compare(Predicate::Uge), chars, "bool"),
        "char2int" => (Op::Cast(CastOp::ZExt), &["char"], "int"),
        "int2char" => (Op::Cast(CastOp::Trunc), &["int"], "char"),
        "float2bits" => (Op::Cast(CastOp::Bitcast), &["float"], "int"),
        "bits2float" => (Op::Cast(CastOp::Bitcast), &["int"], "float"),
        _ => return None,
    })
}
