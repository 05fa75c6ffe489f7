//! A function that its author wrote in SSA form: its names are values, and not variables.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Flags, Function, Op, Reading, Value, Variable};

use crate::faults::Faults;

/// Makes each variable that `is_value` the one `Set` or phi that assigns it, or else its initial
/// value. Whether that dominates its uses is left for the verifier to say.
pub fn into_values(f: &mut Function, is_value: impl Fn(Variable) -> bool, faults: &mut Faults) {
    let instructions: Vec<Value> = f.instructions().collect();
    let mut definitions: SecondaryMap<Variable, Option<Value>> =
        f.variables.iter().map(|(variable, data)| (variable, data.initial)).collect();
    let mut is_ambiguous = SecondaryMap::<Variable, bool>::new();
    for &instruction in &instructions {
        let (variable, op) = match f[instruction].op {
            Op::Set(variable) if is_value(variable) => (variable, Op::Copy),
            Op::Phi(Some(variable)) => (variable, Op::Phi(None)),
            _ => continue,
        };
        (f[instruction].op, f[instruction].name) = (op, f[variable].name);
        if definitions[variable].replace(instruction).is_some() {
            let name = f.name_of(instruction);
            let message =
                format!("`{name}` already has a value, and SSA form assigns each name once");
            faults.add(f[instruction].span, message);
            is_ambiguous[variable] = true;
            f.reading = f.reading.max(Reading::InstructionsMissing);
        }
    }

    let mut kept = SecondaryMap::<Variable, Option<Variable>>::new();
    for (variable, data) in std::mem::take(&mut f.variables) {
        if !is_value(variable) {
            kept[variable] = Some(f.variables.push(data));
        } else if definitions[variable].is_none() || is_ambiguous[variable] {
            let undefined = f.add_value(Op::Undef, data.ty, data.span);
            f[undefined].name = data.name;
            definitions[variable] = Some(undefined);
        }
    }
    let mut replacements = SecondaryMap::<Value, Option<Value>>::new();
    for value in f.values.keys() {
        let (Op::Get(variable) | Op::Set(variable)) = &mut f[value].op else { continue };
        if let Some(renumbered) = kept[*variable] {
            *variable = renumbered;
            continue;
        }
        let (definition, span) = (definitions[*variable], f[value].span);
        f[value].op = Op::Copy;
        f.set_operands(value, definition.map(|definition| (definition, span)));
        // A name on a line of its own stays, as a use.
        if !f[value].flags.contains(Flags::STATEMENT) {
            replacements[value] = definition;
            f[value].block = None.into();
        }
    }
    for instruction in instructions {
        for operand in f.operands_mut(instruction) {
            *operand = replacements[*operand].unwrap_or(*operand);
        }
    }
    for block in f.blocks.values_mut() {
        block.instructions.retain(|&instruction| f.values[instruction].block.is_some());
    }
}
