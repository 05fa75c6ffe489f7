//! Where each name is defined and used.

use cranelift_entity::EntityRef;
use phiscope_analysis::uses::Use;
use phiscope_ir::{Op, Span, Value, Variable};

use super::Listing;
use super::written::split_result;
use crate::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    Value(Value),
    /// As it stands before renaming.
    Variable(Variable),
}

impl Listing {
    /// What `value` is called where it is defined.
    pub fn name(&self, value: Value) -> Name {
        match self.function[value].op {
            Op::Set(variable) if self.function.versions[value].is_none() => {
                Name::Variable(variable)
            }
            _ => Name::Value(value),
        }
    }

    /// The same, but the read of a variable stands for what it reads.
    pub fn name_read(&self, value: Value) -> Name {
        match self.function[value].op {
            Op::Get(variable) => Name::Variable(variable),
            Op::Copy if self.is_read(value) => Name::Value(self.function.operands(value)[0]),
            _ => self.name(value),
        }
    }

    /// Its `data-name`.
    pub fn id(&self, name: Name) -> u32 {
        match name {
            Name::Value(value) => value.as_u32(),
            Name::Variable(variable) => self.function.values.len() as u32 + variable.as_u32(),
        }
    }

    pub fn named(&self, id: u32) -> Option<Name> {
        let f = &self.function;
        match (id as usize).checked_sub(f.values.len()).map(Variable::new) {
            Some(variable) => f.variables.is_valid(variable).then_some(Name::Variable(variable)),
            None => {
                Some(Value::from_u32(id)).filter(|&value| self.has_name(value)).map(Name::Value)
            }
        }
    }

    /// The name with the shortest mention around `byte` of the source.
    pub fn name_at(&self, byte: u32) -> Option<Name> {
        let f = &self.function;
        let mentions =
            |user| f.operands(user).iter().copied().zip(f.mentions(user).iter().copied());
        let definitions = f.params.iter().copied().chain(f.instructions());
        let definitions = definitions.filter(|&v| self.defines(v)).map(|v| (v, f[v].span));
        let values = f.instructions().flat_map(mentions).chain(definitions);
        let names = (values.filter(|&(value, _)| {
            self.has_name(value) && (self.is_read(value) || !self.folded[value])
        }))
        .map(|(value, span)| (self.name_read(value), span))
        .chain(f.variables.iter().map(|(variable, data)| (Name::Variable(variable), data.span)));
        let around = names.filter(|(_, span)| (span.start..span.end).contains(&byte));
        around.min_by_key(|(_, span)| span.end - span.start).map(|(name, _)| name)
    }

    /// A value itself, or all that assigns a variable.
    pub fn definitions(&self, name: Name) -> Vec<Value> {
        match name {
            Name::Value(value) => vec![value],
            Name::Variable(variable) => (self.function[variable].initial.into_iter())
                .chain(self.accesses(variable).filter(|&value| !self.is_read(value)))
                .collect(),
        }
    }

    /// Where the source names what `definition` defines, or failing that its whole text.
    pub fn defining_span(&self, source: &Source, definition: Value) -> Span {
        let span = self.span(definition);
        split_result(source, span)
            .0
            .filter(|_| span == self.function[definition].span)
            .unwrap_or(span)
    }

    /// The instruction of each row that reads `name`.
    pub fn users(&self, name: Name) -> Vec<Value> {
        let readers: Vec<Value> = match name {
            Name::Value(value) => self.uses.of(value).iter().map(|using| using.user).collect(),
            Name::Variable(variable) => {
                self.accesses(variable).filter(|&v| self.is_read(v)).collect()
            }
        };
        let rows = |reader: Value| {
            let block = self.function[reader].block.unwrap();
            self.rows_with(reader).map(move |row| (block, row))
        };
        let mut rows = Vec::from_iter(readers.into_iter().flat_map(rows));
        rows.sort_unstable();
        rows.dedup();
        rows.into_iter().map(|(block, row)| self.lines(block)[row].instruction).collect()
    }

    pub fn use_spans(&self, name: Name) -> Vec<Span> {
        let f = &self.function;
        match name {
            Name::Value(value) => {
                let mention = |using: &Use| f.mentions(using.user)[using.index];
                self.uses.of(value).iter().map(mention).collect()
            }
            Name::Variable(variable) => {
                self.accesses(variable).filter(|&v| self.is_read(v)).map(|v| f[v].span).collect()
            }
        }
    }

    /// The instructions that read or assign `variable`.
    pub fn accesses(&self, variable: Variable) -> impl Iterator<Item = Value> {
        self.function.instructions().filter(move |&value| self.variable_of(value) == Some(variable))
    }
}
