//! One instruction, checked against the types of its variables.

use phiscope_ir::{EdgeKind, Flags, Op, Span, Type, Value, Variable};

use super::{Lowerer, known_type};
use crate::bril::operations::{computation, literal};
use crate::bril::{Definition, Instruction, Word};
use crate::faults::{Result, fault};

const INT: Type = Type::Int(64);
/// Every cell of an allocation takes this many bytes.
const CELL: i64 = 8;

impl<'a> Lowerer<'a> {
    fn call(&mut self, it: &Instruction, ty: Type) -> Result<Value> {
        let op = &it.op.text[..];
        let (mut operands, flags) = match (op, &it.funcs[..]) {
            ("print", _) => (
                it.args.iter().map(|name| self.read(name, None)).collect::<Result<_>>()?,
                Flags::MAY_STOP,
            ),
            ("alloc", _) => (self.arguments(it, &["int"])?, Flags::NO_ALIAS | Flags::MAY_STOP),
            ("free", _) => {
                (self.arguments(it, &[self.pointer(it)?.0])?, Flags::WRITES | Flags::MAY_STOP)
            }
            (_, [name]) => {
                let types: Vec<_> =
                    self.callee(name)?.params.iter().map(|(_, ty)| &ty.text[..]).collect();
                (self.arguments(it, &types)?, Flags::WRITES | Flags::MAY_STOP)
            }
            _ => return fault(it.span, "expected one function to call"),
        };
        let (callee, _) = self.constant(Op::Global, Type::POINTER);
        // No function of the program can have a name with a space in it.
        let name = if op == "call" { it.funcs[0].text.clone() } else { format!("bril {op}") };
        self.code.f[callee].name = self.code.f.add_text(&name);
        operands.insert(0, (self.spelled(callee, if op == "call" { "" } else { op }), it.op.span));
        let call = self.code.pending(Op::Call, ty, it.span, &operands);
        self.code.f[call].flags = flags;
        Ok(call)
    }

    fn callee(&self, name: &Word) -> Result<&'a Definition> {
        let message = || format!("there is no function `@{}`", name.text);
        self.definitions
            .get(&name.text[..])
            .map_or_else(|| fault(name.span, message()), |&it| Ok(it))
    }

    pub(super) fn instruction(&mut self, it: &'a Instruction) -> Result<()> {
        let Some(dest) = &it.dest else { return self.effect(it) };
        it.ty.iter().try_for_each(|ty| known_type(ty).map(drop))?;
        let Some(ty) = self.stated_type(it) else {
            return fault(dest.span, format!("expected a type, as in `{}: int`", dest.text));
        };
        let (variable, _) = self.variable(dest, Some(ty))?;
        let (lowered, mut op) = (self.code.f[variable].ty, it.op.text.clone());
        let (value, found) = match &op[..] {
            "id" => (self.arguments(it, &[ty])?[0].0, ty),
            "undef" => (self.constant(Op::Undef, lowered).0, ty),
            "const" => {
                let text = it.value.as_ref().map_or("", |value| &value.text);
                let Some(constant) = literal(text, ty) else {
                    return fault(it.span, format!("expected a literal of type `{ty}`"));
                };
                op = format!("const {text}");
                let value = self.constant(constant, lowered).0;
                (self.spelled(value, text), ty)
            }
            "phi" | "get" => {
                op = "id".into();
                (self.merged(it, variable, ty)?, ty)
            }
            _ => self.operation(it, lowered, ty)?,
        };
        if found != ty {
            return fault(it.op.span, format!("expected `{ty}` from this, but it gives `{found}`"));
        }
        let mention = if op == "id" { self.code.f[value].span } else { it.span };
        let set = self.code.pending(Op::Set(variable), lowered, it.span, &[(value, mention)]);
        self.spelled(set, &format!("{ty} = {op}"));
        self.code.emit(set);
        Ok(())
    }

    /// The pending result, and its type.
    fn operation(
        &mut self,
        it: &Instruction,
        lowered: Type,
        ty: &'a str,
    ) -> Result<(Value, &'a str)> {
        let name = &it.op.text[..];
        let (op, mut operands, result) = match name {
            "alloc" => {
                return Ok((
                    self.call(it, lowered)?,
                    if lowered.is_pointer() { ty } else { "ptr" },
                ));
            }
            "call" => {
                let call = self.call(it, lowered)?;
                return Ok((
                    call,
                    self.callee(&it.funcs[0])?.result.as_ref().map_or("no value", |ty| &ty.text),
                ));
            }
            "load" => {
                let (pointer, pointee) = self.pointer(it)?;
                (Op::Load, self.arguments(it, &[pointer])?, pointee)
            }
            "ptradd" => {
                let (pointer, _) = self.pointer(it)?;
                (Op::Address, self.arguments(it, &[pointer, "int"])?, pointer)
            }
            _ => {
                let Some((op, types, result)) = computation(name) else {
                    return fault(
                        it.op.span,
                        format!("expected an operation that gives a value, but found `{name}`"),
                    );
                };
                (op, self.arguments(it, types)?, result)
            }
        };
        match name {
            "not" => operands.push(self.constant(Op::Int(-1), Type::BOOL)),
            "ptradd" => operands.push(self.constant(Op::Int(CELL), INT)),
            _ => {}
        }
        let value = self.code.pending(op, lowered, it.span, &operands);
        self.code.f[value].flags.set(Flags::NUW | Flags::STRICT, name == "int2char");
        let spelling = match (name, op) {
            ("and", _) => "&&",
            ("or", _) => "||",
            ("ptradd", _) => "+",
            (_, Op::Cast(_)) => name,
            _ => "",
        };
        Ok((self.spelled(value, spelling), result))
    }

    /// What a `phi` or a `get` reads.
    fn merged(&mut self, it: &Instruction, variable: Variable, ty: &str) -> Result<Value> {
        let shadow = self.shadows.of(&mut self.code.f, variable, ty);
        if it.args.len() != it.labels.len() {
            return fault(it.span, "expected a label for each argument");
        }
        if it.op.text == "phi" {
            let mut operands = Vec::new();
            for (name, label) in it.args.iter().zip(&it.labels) {
                self.target(label)?;
                // Tools write a name that nothing sets where a variable has no value.
                let is_set = self.variables.contains_key(&name.text[..]);
                let undefined = (self.constant(Op::Undef, self.code.f[variable].ty).0, name.span);
                operands.push((
                    label.text.clone(),
                    if is_set { self.read(name, Some(ty))? } else { undefined },
                ));
            }
            let get =
                self.code.pending(Op::Get(shadow), self.code.f[variable].ty, Span::default(), &[]);
            self.shadows.phis.push((get, operands));
            return Ok(get);
        }
        Ok(self.code.pending(Op::Get(shadow), self.code.f[variable].ty, Span::default(), &[]))
    }

    fn effect(&mut self, it: &'a Instruction) -> Result<()> {
        let (op, operands, exits) = match (&it.op.text[..], &it.labels[..], &it.args[..]) {
            ("nop", ..) => return Ok(()),
            ("print" | "free" | "call", ..) => {
                let call = self.call(it, Type::Void)?;
                self.code.f[call].flags |= Flags::STATEMENT;
                self.code.emit(call);
                return Ok(());
            }
            ("store", ..) => {
                let (pointer, pointee) = self.pointer(it)?;
                let operands = self.arguments(it, &[pointer, pointee])?;
                self.row(Op::Store, it.span, &[operands[1], operands[0]]);
                return Ok(());
            }
            ("set", _, [name, source]) => {
                let (variable, ty) = self.variable(name, None)?;
                let source = self.read(source, Some(ty))?;
                let shadow = self.shadows.of(&mut self.code.f, variable, ty);
                let set = self.shadows.set(&mut self.code.f, shadow, source, it.span);
                self.code.emit(set);
                return Ok(());
            }
            ("jmp", [to], []) => (Op::Jump, Vec::new(), vec![(self.target(to)?, EdgeKind::Plain)]),
            ("br", [yes, no], _) => {
                let exits =
                    vec![(self.target(yes)?, EdgeKind::True), (self.target(no)?, EdgeKind::False)];
                (Op::Branch, self.arguments(it, &["bool"])?, exits)
            }
            ("ret", ..) => {
                let result = self
                    .definition
                    .result
                    .as_ref()
                    .filter(|_| !it.args.is_empty())
                    .map(|ty| &ty.text[..]);
                (Op::Return, self.arguments(it, result.as_slice())?, Vec::new())
            }
            ("jmp", ..) => return fault(it.span, "expected `jmp .label`"),
            ("br", ..) => return fault(it.span, "expected `br condition .true .false`"),
            ("set", ..) => return fault(it.span, "expected `set shadow variable`"),
            ("speculate" | "commit" | "guard", ..) => {
                return fault(it.op.span, "Bril's extension for speculation cannot be read");
            }
            (name, ..) => {
                return fault(
                    it.op.span,
                    format!("expected an operation without a result, but found `{name}`"),
                );
            }
        };
        let terminator = self.code.pending(op, Type::Void, it.span, &operands);
        self.code.end(terminator, exits);
        Ok(())
    }
}
