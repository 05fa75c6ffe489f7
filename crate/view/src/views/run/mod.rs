//! The Run view: the interpreter walks the SSA form on the reader's inputs.

mod recording;
mod walk;

use phiscope_ir::{Function, Op, Type, Value};
use phiscope_run::{Datum, Machine, Options};
use phiscope_transform::Flavor;

use crate::evolution::naming::input_name;
use crate::listing::Listing;
use crate::page::{Content, Field};
use crate::panels::{hint, notation, section};
use crate::scene::Scene;
use crate::topic::Topic;
use recording::Recording;

const NOTE_WIDTH: i32 = 120;

pub fn scene(topic: &Topic) -> Scene {
    let mut scene = Scene::new(topic, topic.in_ssa(Flavor::Pruned), "Run");
    scene.ignore_picks();
    let (listing, f) = (&scene.listing, &scene.listing.function);
    let options = Options { skip_unknown_calls: true, ..Options::default() };
    let mut machine = Machine::new(topic.module, options);
    let typed =
        |input: Value, control: &str| topic.typed(control).unwrap_or(example(f[input].ty)).into();
    let (fields, arguments) = arguments(topic, listing, &mut machine, &typed);
    if !fields.is_empty() {
        scene.panel.sections.push(section("Inputs", "", [Content::Fields(fields)]));
    }
    let Some(arguments) = arguments else {
        scene.panel.sections.push(section(
            "",
            "",
            [hint("The run starts once each input has a value.")],
        ));
        return scene;
    };
    let mut recording = Recording::new(listing);
    let outcome = machine.call(f, &arguments, &mut recording);
    let walk = walk::Walk {
        inputs: f.inputs().collect(),
        trace: recording.trace,
        outcome,
        output: machine.output,
    };
    scene.footer.extend(notation(topic, listing));
    scene.make_room_for_notes(NOTE_WIDTH);
    scene.add(walk);
    scene
}

pub fn example(ty: Type) -> &'static str {
    match ty {
        Type::BOOL => "true",
        Type::CHARACTER => "a",
        Type::Float | Type::Double => "1.5",
        Type::Pointer { .. } => "[3, 1, 4, 1, 5; 20]",
        _ => "3",
    }
}

/// A field for each input that the function has a use for, and the arguments unless one is faulty.
/// `text` spells an input, given its control.
pub fn arguments(
    topic: &Topic,
    listing: &Listing,
    machine: &mut Machine,
    text: &dyn Fn(Value, &str) -> String,
) -> (Vec<Field>, Option<Vec<Datum>>) {
    let (f, mut fields) = (&listing.function, Vec::new());
    let argument = |input: Value| {
        if f[input].op == Op::Input && listing.uses.of(input).is_empty() {
            return Some(Datum::Undefined);
        }
        let label = input_name(listing, input);
        let control = format!("input:{label}");
        let (value, example) = (text(input, &control), example(f[input].ty));
        let datum = machine.argument(f, input, &value);
        let problem = datum.as_ref().err().map(|it| format!("Expected {it}.")).unwrap_or_default();
        let (numeric, placeholder) = (example == "3", example.into());
        fields.push(Field { control, label, value, numeric, placeholder, problem });
        datum.ok()
    };
    let arguments: Vec<_> = f.inputs().map(argument).collect();
    if topic.module.functions.iter().any(reads_text) {
        const EXAMPLE: &str = "3 1 4 1 5";
        let (control, label) = ("stdin".to_owned(), "Text to read".into());
        let value = topic.typed(&control).unwrap_or(EXAMPLE).to_owned();
        machine.input = Box::new(value.clone().into_bytes().into_iter());
        fields.push(Field { control, label, value, ..Field::default() });
    }
    (fields, arguments.into_iter().collect())
}

fn reads_text(f: &Function) -> bool {
    let mut globals = f.values.keys().filter(|&value| f[value].op == Op::Global);
    globals.any(|it| {
        matches!(f.name_of(it).rsplit('_').next(), Some("scanf" | "getchar"))
            || f.name_of(it) == "read"
    })
}
