//! `phiscope run`

use std::io::{self, Read};

use clap::Args;
use phiscope_ir::{Diagnostic, Flags, Function, Language, Op, Type, Value};
use phiscope_run::{Datum, Machine, Options, Reason, Stop};
use phiscope_view::Subject;

use crate::input::Input;
use crate::{Failure, diagnostics, print};

const MEMORY: usize = 256 << 20;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The function to run [default: main, or the only one]
    #[arg(long)]
    function: Option<String>,
    /// Run the SSA form
    #[arg(long)]
    ssa: bool,
    /// Stop after this many instructions
    #[arg(long, default_value_t = 250_000_000)]
    steps: u64,
    /// Let a call to a function that is not defined do nothing
    #[arg(long)]
    skip_unknown_calls: bool,
    /// A value for each input, in order or by name: 3, n=3, 0.5, true, [1,2,3], [0;100], '"text"'
    #[arg(allow_negative_numbers = true)]
    values: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let source = arguments.input.read()?;
    let parsed = source.parse();
    diagnostics::show(&source, &parsed.diagnostics)?;
    let mut module = parsed.module;
    if arguments.ssa {
        module.functions =
            module.functions.into_iter().map(|it| Subject::new(it, true).function).collect();
    }
    let function = match (&arguments.function, &module.functions[..]) {
        (None, [only]) => only,
        (name, all) => &all[source.find(all, name.as_deref().unwrap_or("main"))?],
    };

    let Arguments { steps, skip_unknown_calls, .. } = *arguments;
    let mut machine = Machine::new(&module, Options { steps, memory: MEMORY, skip_unknown_calls });
    machine.input = Box::new(io::BufReader::new(io::stdin()).bytes().map_while(Result::ok));
    let values = values(&mut machine, function, &arguments.values).map_err(Failure::Refused)?;
    let outcome = match machine.call(function, &values, &mut ()) {
        Ok(datum) => result(function, datum),
        Err(Stop { reason: Reason::Exit(status), .. }) => Ok(Some(status.to_string())),
        Err(stop) => Err(Diagnostic { span: stop.span, message: stop.reason.to_string() }),
    };

    let mut output = machine.output;
    if let (Ok(Some(result)), Language::C | Language::Llvm) = (&outcome, source.language) {
        output.extend(output.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
        output.extend(result.bytes().chain([b'\n']));
    }
    print(|out| out.write_all(&output))?;
    if let (Ok(Some(result)), Language::Tac | Language::Bril) = (&outcome, source.language) {
        diagnostics::show_note(&format!("`{}` returns {result}", function.name));
    }
    diagnostics::show(&source, outcome.err().as_slice())
}

fn values(
    machine: &mut Machine,
    function: &Function,
    given: &[String],
) -> Result<Vec<Datum>, String> {
    let inputs: Vec<_> = function.inputs().collect();
    let names: Vec<_> = inputs.iter().map(|&input| function.name_of(input)).collect();

    let types: Vec<_> = function.params.iter().map(|&param| function[param].ty).collect();
    if function.name == "main" && types == [Type::Int(32), Type::POINTER] {
        return command_line(machine, given).map_err(|reason| reason.to_string());
    } else if given.len() != inputs.len() {
        let wanted = if names.is_empty() {
            "no values".into()
        } else {
            format!("a value for each of {}", names.join(", "))
        };
        return Err(format!("`{}` takes {wanted}, but was given {}", function.name, given.len()));
    }
    let named = |text| -> Option<(&str, &str)> {
        str::split_once(text, '=').filter(|(name, _)| names.contains(name))
    };
    let mut in_order = given.iter().filter(|text| named(text).is_none());
    let value = |(&input, name): (_, &&str)| {
        let by_name = given.iter().filter_map(|text| named(text)).find(|(it, _)| it == name);
        let text = by_name.map(|(_, text)| text).or_else(|| Some(in_order.next()?));
        let text = text.ok_or_else(|| format!("expected a value for `{name}`"))?;
        machine
            .argument(function, input, text)
            .map_err(|wanted| format!("expected {wanted} for `{name}`, but found `{text}`"))
    };
    inputs.iter().zip(&names).map(value).collect()
}

/// The `argc` and `argv` of a program that is called with `words`.
fn command_line(machine: &mut Machine, words: &[String]) -> Result<Vec<Datum>, Reason> {
    let words = ["main"].into_iter().chain(words.iter().map(String::as_str));
    let mut strings = words.map(|word| machine.string(word)).collect::<Result<Vec<_>, _>>()?;
    let count = Datum::Int(strings.len() as u128);
    strings.push(Datum::Int(0));
    Ok(vec![count, machine.array(Type::POINTER, strings, 1)?])
}

/// The returned value as text, unless the function is `void`.
fn result(f: &Function, datum: Datum) -> Result<Option<String>, Diagnostic> {
    let gives_value = |&it: &Value| f[it].op == Op::Return && !f.operands(it).is_empty();
    let Some(exit) = f.instructions().find(gives_value) else { return Ok(None) };
    let (ty, is_unsigned) = (f[f.operands(exit)[0]].ty, f[exit].flags.contains(Flags::UNSIGNED));
    let text = match (datum, ty) {
        (Datum::Float(number), Type::Float) => Ok(format!("{:?}", number as f32)),
        (Datum::Float(number), _) => Ok(format!("{number:?}")),
        (Datum::Int(bit), Type::BOOL) if f.language != Language::Bril => Ok(bit.to_string()),
        _ => phiscope_run::show(datum, ty, is_unsigned),
    };
    text.map(Some).map_err(|reason| Diagnostic {
        span: f[exit].span,
        message: format!("there is no result to show: {reason}"),
    })
}
