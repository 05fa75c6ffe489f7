//! From Bril's instructions to IR.
//!
//! For the writer, the `Set` of each instruction is spelled as its text runs on from the colon, such
//! as `int = add`, and each parameter as its type.

mod instruction;

use phiscope_ir::{
    Block, Function, Language, Op, Reading, Span, Type, Value, Variable, VariableData,
};
use rustc_hash::FxHashMap;

use super::operations::{computation, literal, lower_type, pointee};
use super::{Definition, Instruction, Line, Word, ssa};
use crate::drafts::Drafts;
use crate::faults::{Faults, Result, fault};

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
}

fn known_type(ty: &Word) -> Result<Type> {
    let message = "expected `int`, `bool`, `float`, `char` or `ptr<…>`";
    lower_type(&ty.text).map_or_else(|| fault(ty.span, message), Ok)
}
