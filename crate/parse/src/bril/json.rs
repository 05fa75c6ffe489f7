//! Bril's JSON form. Each part is first taken as raw text, whose address gives its span.

use phiscope_ir::Span;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Definition, Instruction, Line, Word};
use crate::DEEPEST;
use crate::faults::{Faults, Result, fault, too_deep};

/// Any of Bril's objects: a program, a function, a parameter, an instruction or a pointer type.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Object<'s> {
    #[serde(borrow)]
    functions: Option<Vec<&'s RawValue>>,
    instrs: Vec<&'s RawValue>,
    args: Vec<&'s RawValue>,
    funcs: Vec<&'s RawValue>,
    labels: Vec<&'s RawValue>,
    name: Option<&'s RawValue>,
    label: Option<&'s RawValue>,
    op: Option<&'s RawValue>,
    dest: Option<&'s RawValue>,
    r#type: Option<&'s RawValue>,
    ptr: Option<&'s RawValue>,
    value: Option<&'s RawValue>,
}

struct Reader<'s>(&'s str);

/// `text` is the part of `source` from its first brace on.
pub fn read(source: &str, text: &str, faults: &mut Faults) -> Vec<Definition> {
    let reader = Reader(source);
    let functions = reader.decode::<Object>(text).and_then(|program| {
        program.functions.map_or_else(
            || fault(reader.span(&text[..1]), "expected `functions` in this object"),
            Ok,
        )
    });
    let functions = faults.note(functions).unwrap_or_default();
    let definition = |function: &RawValue| {
        let definition = reader.definition(function.get(), faults);
        faults.note(definition)
    };
    functions.into_iter().filter_map(definition).collect()
}

impl<'s> Reader<'s> {
    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.0.as_ptr().addr();
        (start..start + part.len()).into()
    }

    fn decode<T: Deserialize<'s>>(&self, part: &'s str) -> Result<T> {
        serde_json::from_str(part).or_else(|error| {
            let line = part.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(part);
            let place = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
            let message = error.to_string();
            let reason = message.rsplit_once(" at line").map_or(&message[..], |(reason, _)| reason);
            fault(
                self.span(&place[..place.ceil_char_boundary(1)]),
                format!("this is not Bril's JSON: {reason}"),
            )
        })
    }

    /// Names must be fit for the text form, in which they are written back.
    fn word(&self, raw: &'s RawValue) -> Result<Word> {
        let (text, span) = (self.decode::<String>(raw.get())?, self.span(raw.get()));
        if text.is_empty() || !text.chars().all(|c| c.is_ascii_alphanumeric() || "_%.".contains(c))
        {
            return fault(span, "expected a name of letters, digits, `_`, `%` and `.`");
        }
        if text.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return fault(span, "expected a name that starts with a letter, `_` or `%`");
        }
        Ok(Word { text, span })
    }

    fn words(&self, list: &[&'s RawValue]) -> Result<Vec<Word>> {
        list.iter().map(|raw| self.word(raw)).collect()
    }

    fn required(&self, raw: Option<&'s RawValue>, key: &str, object: &str) -> Result<&'s RawValue> {
        raw.map_or_else(|| fault(self.span(object), format!("expected `{key}` in this object")), Ok)
    }

    fn ty(&self, whole: &'s RawValue) -> Result<Word> {
        let (mut raw, mut depth) = (whole, 0);
        while raw.get().starts_with('{') {
            // Each level reads all that it holds, so this looks ahead.
            if depth == 0 && raw.get().matches('{').count() > DEEPEST {
                return fault(self.span(&raw.get()[..1]), too_deep("types"));
            }
            raw = self.required(self.decode::<Object>(raw.get())?.ptr, "ptr", raw.get())?;
            depth += 1;
        }
        let text = "ptr<".repeat(depth) + &self.word(raw)?.text + &">".repeat(depth);
        Ok(Word { text, span: self.span(whole.get()) })
    }

    fn definition(&self, text: &'s str, faults: &mut Faults) -> Result<Definition> {
        let function: Object = self.decode(text)?;
        let param = |raw: &&'s RawValue| {
            let (param, text) = (self.decode::<Object>(raw.get())?, raw.get());
            let name = self.word(self.required(param.name, "name", text)?)?;
            Ok((name, self.ty(self.required(param.r#type, "type", text)?)?))
        };
        let line = |raw: &&'s RawValue| {
            faults.note(self.line(raw.get())).unwrap_or(Line::Faulty(self.span(raw.get())))
        };
        Ok(Definition {
            name: self.word(self.required(function.name, "name", text)?)?,
            params: function.args.iter().map(param).collect::<Result<_>>()?,
            result: function.r#type.map(|raw| self.ty(raw)).transpose()?,
            lines: function.instrs.iter().map(line).collect(),
            span: self.span(text),
        })
    }

    fn line(&self, text: &'s str) -> Result<Line> {
        let it: Object = self.decode(text)?;
        if let Some(label) = it.label {
            return self.word(label).map(Line::Label);
        }
        Ok(Line::Instruction(Box::new(Instruction {
            op: self.word(self.required(it.op, "op", text)?)?,
            dest: it.dest.map(|raw| self.word(raw)).transpose()?,
            ty: it.r#type.map(|raw| self.ty(raw)).transpose()?,
            args: self.words(&it.args)?,
            funcs: self.words(&it.funcs)?,
            labels: self.words(&it.labels)?,
            value: it.value.map(|raw| self.literal(raw.get())),
            span: self.span(text),
        })))
    }

    /// As the text form spells it.
    fn literal(&self, raw: &'s str) -> Word {
        let character = self.decode::<char>(raw).ok().map(super::operations::spell_character);
        Word { text: character.unwrap_or_else(|| raw.into()), span: self.span(raw) }
    }
}
