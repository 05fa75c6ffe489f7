//! Arguments as a person types them: `3`, `0.5`, `true`, `[1, 2, 3]` or `"text"`.

use cranelift_entity::EntityRef;
use phiscope_ir::{Function, Op, Type, Value};
use rustc_hash::FxHashSet;

use crate::memory::{Kind, size_of};
use crate::{Datum, Machine, Reason};

impl Machine<'_> {
    /// The datum that `text` spells for `input`, or what was expected instead. A pointer takes
    /// `null`, a string, or a list in which `[7; 100]` is a hundred sevens.
    pub fn argument(
        &mut self,
        function: &Function,
        input: Value,
        text: &str,
    ) -> Result<Datum, String> {
        let (ty, text) = (function[input].ty, text.trim());
        if !ty.is_pointer() {
            return scalar(text, ty);
        }
        let between = |open, close| text.strip_prefix(open)?.strip_suffix(close);
        let (element, items, copies) = if let Some(list) = between('[', ']') {
            let (list, copies) = list.split_once(';').unwrap_or((list, "1"));
            let element = element_type(function, input);
            let words = list.split([',', ' ', '[', ']']).filter(|word| !word.is_empty());
            let items = words.map(|word| scalar(word, element)).collect::<Result<_, _>>()?;
            (element, items, copies.trim().parse().or(Err("a count after `;`"))?)
        } else if let Some(string) = between('"', '"') {
            return self.string(string).or(Err("a string that fits in memory".into()));
        } else if matches!(text, "null" | "NULL" | "0") {
            return Ok(Datum::Int(0));
        } else {
            return Err("a list such as [1,2,3] or [0;100], a quoted string, or null".into());
        };
        self.array(element, items, copies).or(Err("a list that fits in memory".into()))
    }

    /// The address of a new string.
    pub fn string(&mut self, text: &str) -> Result<Datum, Reason> {
        let bytes = text.bytes().chain([0]).map(|byte| Datum::Int(byte.into()));
        self.array(Type::Int(8), bytes.collect(), 1)
    }

    /// The address of a new array that holds `items`, `copies` times over.
    pub fn array(
        &mut self,
        element: Type,
        items: Vec<Datum>,
        copies: usize,
    ) -> Result<Datum, Reason> {
        let (stride, count) = (size_of(element)?, items.len().saturating_mul(copies));
        let start = self.memory.allocate(count as u128 * stride as u128, Kind::Heap)?;
        for (index, &item) in items.iter().cycle().take(count).enumerate() {
            self.memory.store(start + (index * stride) as u64, item, element)?;
        }
        Ok(Datum::Int(start.into()))
    }
}

fn scalar(text: &str, ty: Type) -> Result<Datum, String> {
    let mut characters = text.chars();
    let bits = match (ty, text) {
        (Type::Float | Type::Double, _) => {
            return Ok(Datum::Float(ty.round(text.parse().or(Err("a number"))?)));
        }
        (Type::BOOL, "true" | "1") => 1,
        (Type::BOOL, "false" | "0") => 0,
        (Type::BOOL, _) => return Err("true or false".into()),
        (Type::CHARACTER, _) => match (characters.next(), characters.next()) {
            (Some(character), None) => character.into(),
            _ => return Err("one character".into()),
        },
        _ => {
            let width = ty.width().ok_or("a type that the interpreter can hold")?;
            let number = match text.strip_prefix("0x") {
                Some(digits) => i128::from_str_radix(digits, 16),
                None => text.parse(),
            };
            let fits = |&number: &i128| {
                width.signed(number as u128) == number
                    || width.wrap(number as u128) == number as u128
            };
            let expected = || format!("an integer of {} bits", width.bits());
            width.wrap(number.ok().filter(fits).ok_or_else(expected)? as u128)
        }
    };
    Ok(Datum::Int(bits))
}

/// The type that `function` first loads or stores through `pointer`, or else `int`.
fn element_type(function: &Function, pointer: Value) -> Type {
    let mut derived = FxHashSet::from_iter([pointer]);
    let mut variables: Vec<_> =
        function.variables.values().map(|data| data.initial == Some(pointer)).collect();
    let mut slots = Vec::new();
    for instruction in function.instructions() {
        let operands = function.operands(instruction);
        let uses_it = operands.iter().any(|operand| derived.contains(operand));
        let is_derived = match (function[instruction].op, operands) {
            (Op::Load, [_]) if uses_it => return function[instruction].ty,
            (Op::Store, [value, address]) if derived.contains(address) => {
                return function[*value].ty;
            }
            (Op::Store, &[_, slot]) if uses_it => {
                slots.push(slot);
                false
            }
            (Op::Load, [slot]) => slots.contains(slot),
            (Op::Get(variable), _) => variables[variable.index()],
            (Op::Set(variable), _) => {
                variables[variable.index()] |= uses_it;
                uses_it
            }
            _ => uses_it && function[instruction].ty.is_pointer(),
        };
        if is_derived {
            derived.insert(instruction);
        }
    }
    Type::Int(32)
}
