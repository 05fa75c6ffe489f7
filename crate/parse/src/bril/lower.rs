//! From Bril's instructions to IR.
//!
//! For the writer, the `Set` of each instruction is spelled as its text runs on from the colon, such
//! as `int = add`, and each parameter as its type.

use phiscope_ir::{
    Block, EdgeKind, Flags, Function, Language, Op, Reading, Span, Type, Value, Variable,
    VariableData,
};
use rustc_hash::FxHashMap;

use super::operations::{computation, literal, lower_type, pointee};
use super::{Definition, Instruction, Line, Word, ssa};
use crate::drafts::Drafts;
use crate::faults::{Faults, Result, fault};

const INT: Type = Type::Int(64);
/// Every cell of an allocation takes this many bytes.
const CELL: i64 = 8;

type Mention = (Value, Span);

struct Lowerer<'a> {
    definitions: &'a FxHashMap<&'a str, &'a Definition>,
    definition: &'a Definition,
    code: Drafts,
    variables: FxHashMap<&'a str, (Variable, &'a str)>,
    labels: FxHashMap<&'a str, Block>,
    shadows: ssa::Shadows,
}

pub fn lower(definitions: &[Definition], faults: &mut Faults) -> Vec<Function> {
    let mut by_name = FxHashMap::default();
    for definition @ Definition { name, .. } in definitions {
        if by_name.insert(&name.text[..], definition).is_some() {
            faults.add(name.span, format!("`@{}` is already defined", name.text));
        }
    }
    definitions.iter().map(|definition| function(definition, &by_name, faults)).collect()
}

fn function(
    definition: &Definition,
    definitions: &FxHashMap<&str, &Definition>,
    faults: &mut Faults,
) -> Function {
    let mut f = Function::default();
    (f.name, f.span, f.language) = (definition.name.text.clone(), definition.span, Language::Bril);
    let params = definition.params.iter().map(|(name, ty)| format!("{}: {}", name.text, ty.text));
    let params = Some(params.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty());
    f.signature =
        format!("@{}{}", f.name, params.map(|list| format!("({list})")).unwrap_or_default());
    f.signature.extend(definition.result.iter().map(|ty| format!(": {}", ty.text)));
    let (variables, labels, shadows) = Default::default();
    let mut this =
        Lowerer { definitions, definition, code: Drafts::new(f), variables, labels, shadows };
    this.declare_all(faults);
    for line in &definition.lines {
        let (span, is_read) = match line {
            Line::Label(label) => (label.span, faults.note(this.start(label)).is_some()),
            Line::Instruction(it) => (it.span, faults.note(this.instruction(it)).is_some()),
            Line::Faulty(span) => (*span, false),
        };
        if !is_read {
            this.code.f.reading = Reading::EdgesMissing;
            this.row(Op::Unread, span, &[]);
        }
    }
    this.code.end_implicitly(Op::Return, Span::default(), &[]);
    let mut f = this.code.finish();
    this.shadows.settle(&mut f, faults);
    f
}

impl<'a> Lowerer<'a> {
    /// A variable has the type of its first assignment in the text.
    fn declare_all(&mut self, faults: &mut Faults) {
        for (name, ty) in &self.definition.params {
            let Some(lowered) = faults.note(known_type(ty)) else {
                self.code.f.reading = Reading::EdgesMissing;
                continue;
            };
            let (variable, f) = (self.declare(name, &ty.text, lowered), &mut self.code.f);
            let param = f.add_value(Op::Param, lowered, name.span);
            (f[param].name, f.spellings[param]) = (f[variable].name, f.add_text(&ty.text));
            f[variable].initial = Some(param);
            f.params.push(param);
        }
        for line in &self.definition.lines {
            match line {
                Line::Label(label) => {
                    _ = self.labels.entry(&label.text).or_insert_with(|| self.code.add(&label.text))
                }
                Line::Instruction(it) => {
                    if let (Some(dest), Some(ty)) = (&it.dest, self.stated_type(it))
                        && let Some(lowered) = lower_type(ty)
                    {
                        self.declare(dest, ty, lowered);
                    }
                }
                Line::Faulty(_) => {}
            }
        }
    }

    fn declare(&mut self, name: &'a Word, spelled: &'a str, ty: Type) -> Variable {
        let f = &mut self.code.f;
        let add = || {
            let (name, span) = (f.add_text(&name.text), name.span);
            (f.variables.push(VariableData { name, ty, span, initial: None, slot: None }), spelled)
        };
        self.variables.entry(&name.text).or_insert_with(add).0
    }

    /// The type of the result, which may be left for the operation to tell.
    fn stated_type(&self, it: &'a Instruction) -> Option<&'a str> {
        let first = || Some(self.variables.get(&it.args.first()?.text[..])?.1);
        it.ty.as_ref().map(|ty| &ty.text[..]).or_else(|| match &it.op.text[..] {
            "const" => ["int", "bool", "float", "char"].into_iter().find(|ty| {
                it.value.as_ref().is_some_and(|value| literal(&value.text, ty).is_some())
            }),
            "id" | "ptradd" | "phi" => first(),
            "load" => pointee(first()?),
            "call" => {
                Some(&self.definitions.get(&it.funcs.first()?.text[..])?.result.as_ref()?.text)
            }
            name => computation(name).map(|(_, _, result)| result),
        })
    }

    fn start(&mut self, label: &Word) -> Result<()> {
        let block = self.labels[&label.text[..]];
        if self.code.blocks[block].label.replace(label.span).is_some() {
            return fault(label.span, format!("there is already a label `.{}`", label.text));
        }
        self.code.start(block);
        Ok(())
    }

    fn target(&self, label: &Word) -> Result<Block> {
        let message = || format!("there is no label `.{}` in this function", label.text);
        self.labels
            .get(&label.text[..])
            .map_or_else(|| fault(label.span, message()), |&block| Ok(block))
    }

    fn variable(&self, name: &Word, wanted: Option<&str>) -> Result<(Variable, &'a str)> {
        match (self.variables.get(&name.text[..]), wanted) {
            (None, _) => fault(name.span, format!("nothing in this function sets `{}`", name.text)),
            (Some((_, ty)), Some(wanted)) if *ty != wanted => {
                fault(name.span, format!("expected `{wanted}`, but `{}` is `{ty}`", name.text))
            }
            (Some(&found), _) => Ok(found),
        }
    }

    fn read(&mut self, name: &Word, wanted: Option<&str>) -> Result<Mention> {
        let (variable, _) = self.variable(name, wanted)?;
        Ok((
            self.code.pending(Op::Get(variable), self.code.f[variable].ty, name.span, &[]),
            name.span,
        ))
    }

    fn arguments(&mut self, it: &Instruction, types: &[&str]) -> Result<Vec<Mention>> {
        if it.args.len() != types.len() {
            return fault(
                it.span,
                format!("expected {} arguments, but found {}", types.len(), it.args.len()),
            );
        }
        it.args.iter().zip(types).map(|(name, ty)| self.read(name, Some(ty))).collect()
    }

    /// The type of the first argument, and of what it points to.
    fn pointer(&self, it: &Instruction) -> Result<(&'a str, &'a str)> {
        let ty =
            it.args.first().map(|name| self.variable(name, None)).transpose()?.map(|(_, ty)| ty);
        ty.zip(ty.and_then(pointee))
            .map_or_else(|| fault(it.span, "expected a pointer as the first argument"), Ok)
    }

    fn spelled(&mut self, value: Value, spelling: &str) -> Value {
        self.code.f.spellings[value] = self.code.f.add_text(spelling);
        value
    }

    fn constant(&mut self, op: Op, ty: Type) -> Mention {
        (self.code.pending(op, ty, Span::default(), &[]), Span::default())
    }

    fn row(&mut self, op: Op, span: Span, operands: &[Mention]) {
        let row = self.code.pending(op, Type::Void, span, operands);
        self.code.emit(row);
    }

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

    fn instruction(&mut self, it: &'a Instruction) -> Result<()> {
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

fn known_type(ty: &Word) -> Result<Type> {
    let message = "expected `int`, `bool`, `float`, `char` or `ptr<…>`";
    lower_type(&ty.text).map_or_else(|| fault(ty.span, message), Ok)
}
