//! Calls, and the functions that the analyses know by name.

use phiscope_ir::{Flags, Intrinsic, Op, Span, Value};

use super::{Lowerer, Operand, Signature};
use crate::c::syntax::{Expr, ExprKind, Name};
use crate::c::types::{Kind, Type};

/// What a function that the program does not define may do.
fn effects(name: &str, signature: &Signature) -> Flags {
    let is_mathematics = "sqrt fabs floor ceil round trunc sin cos tan asin acos atan atan2 exp log log2 log10 \
                          cbrt tanh pow fmod fmin fmax hypot";
    let stem = name.strip_suffix('f').unwrap_or(name);
    match name {
        "malloc" | "calloc" => Flags::NO_ALIAS | Flags::MAY_STOP,
        "print" | "printf" | "puts" | "putchar" | "getchar" | "fflush" | "rand" | "read" => {
            Flags::MAY_STOP
        }
        "strlen" | "strcmp" | "strncmp" | "memcmp" | "toupper" | "tolower" | "isdigit"
        | "isalpha" | "isalnum" | "isspace" | "isupper" | "islower" => Flags::empty(),
        _ if signature.result.is_float() && is_mathematics.split(' ').any(|it| it == stem) => {
            Flags::empty()
        }
        _ => Flags::WRITES | Flags::MAY_STOP,
    }
}

impl<'s> Lowerer<'s, '_> {
    pub(super) fn call(&mut self, name: Name<'s>, arguments: &[Expr<'s>], span: Span) -> Operand {
        let is_defined = self.signatures.get(name.text).is_some_and(|it| it.is_defined);
        if let ("assert" | "assume" | "__builtin_assume", [claim], false) =
            (name.text, arguments, is_defined)
        {
            self.assume(name.text, claim, span);
            return self.nothing(span);
        }
        let arguments: Vec<_> = arguments.iter().map(|argument| self.value(argument)).collect();
        match (name.text, &arguments[..]) {
            _ if is_defined => {}
            ("min" | "max" | "MIN" | "MAX", [a, b]) if a.ty.is_number() && b.ty.is_number() => {
                return self.extreme(name, a.clone(), b.clone(), span);
            }
            ("abs" | "labs" | "llabs", [number]) if number.ty.is_number() => {
                let ty = if name.text == "abs" { Type::INT } else { Type::LONG };
                let (number, yes) =
                    (self.convert(number.clone(), &ty), self.integer(-1, Type::BOOL));
                let result = self.make(Op::Intrinsic(Intrinsic::Abs), ty, span, &[&number, &yes]);
                let result = self.flagged(result, Flags::STRICT);
                return self.spelled(result, name.text);
            }
            _ => {}
        }
        self.call_with(name, arguments, span)
    }

    pub(super) fn call_with(
        &mut self,
        name: Name<'s>,
        arguments: Vec<Operand>,
        span: Span,
    ) -> Operand {
        let undeclared = || Signature {
            result: Type::INT,
            parameters: Vec::new(),
            is_open: true,
            is_defined: false,
        };
        let signature = self.signatures.get(name.text).cloned().unwrap_or_else(undeclared);
        let (wanted, given) = (signature.parameters.len(), arguments.len());
        if given < wanted || given > wanted && !signature.is_open {
            let noun = if wanted == 1 { "argument" } else { "arguments" };
            return self.fault(
                span,
                format!("`{}` takes {wanted} {noun}, but this gives it {given}", name.text),
            );
        }
        let mut operands =
            vec![Operand { value: self.global(name.text), ty: Type::VOID, span: name.span }];
        for (place, argument) in arguments.into_iter().enumerate() {
            operands.push(match (signature.parameters.get(place), &argument.ty.kind) {
                (Some(ty), _) => self.convert(argument, ty),
                (None, Kind::Void) => self.mistyped(&argument, "a value"),
                (None, Kind::Float) => self.convert(argument, &Type::DOUBLE),
                (None, _) => self.promote(argument),
            });
        }
        let flags = if signature.is_defined {
            Flags::WRITES | Flags::MAY_STOP
        } else {
            effects(name.text, &signature)
        };
        let call =
            self.make(Op::Call, signature.result, span, &operands.iter().collect::<Vec<_>>());
        self.flagged(call, flags)
    }

    pub(super) fn end_if_no_return(&mut self, row: Value) {
        let f = &self.body.code.f;
        if f[row].op == Op::Call
            && let name @ ("exit" | "abort") = f.name_of(f.operands(row)[0])
            && !self.signatures[name].is_defined
        {
            self.body.code.end_implicitly(Op::Unreachable, Span::default(), &[]);
        }
    }

    fn extreme(&mut self, name: Name<'s>, a: Operand, b: Operand, span: Span) -> Operand {
        let (ty, is_max) = (a.ty.common(&b.ty), name.text.eq_ignore_ascii_case("max"));
        let (a, b) = (self.convert(a, &ty), self.convert(b, &ty));
        let which = match (ty.is_signed(), is_max) {
            _ if ty.is_float() => {
                let text = [["fmin", "fmax"], ["fminf", "fmaxf"]][usize::from(ty != Type::DOUBLE)]
                    [usize::from(is_max)];
                return self.call_with(Name { text, ..name }, vec![a, b], span);
            }
            (true, true) => Intrinsic::SMax,
            (true, false) => Intrinsic::SMin,
            (false, true) => Intrinsic::UMax,
            (false, false) => Intrinsic::UMin,
        };
        let result = self.make(Op::Intrinsic(which), ty, span, &[&a, &b]);
        self.spelled(result, name.text)
    }

    /// Each side of `&&` is a guard of its own.
    fn assume(&mut self, word: &str, claim: &Expr<'s>, span: Span) {
        let value = match claim.kind {
            ExprKind::Binary("&&", left, right) => {
                return [left, right].into_iter().for_each(|side| self.assume(word, side, span));
            }
            // As in `assert(n > 0 && "why")`.
            ExprKind::String(..) => return,
            _ => self.in_order(|this| this.claim(claim)),
        };
        let value = self.truth(value);
        let guard = self.make(Op::Intrinsic(Intrinsic::Assume), Type::VOID, span, &[&value]);
        let guard = self.spelled(guard, word);
        self.evaluate_only(guard);
    }

    fn claim(&mut self, claim: &Expr<'s>) -> Operand {
        match claim.kind {
            ExprKind::Binary(sign @ ("&&" | "||"), left, right) if self.is_harmless(right) => {
                let (left, right) = (self.claim(left), self.claim(right));
                self.without_branches(sign, left, right, claim.span)
            }
            _ => self.value(claim),
        }
    }
}
