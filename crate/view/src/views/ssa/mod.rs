//! The SSA view: how the form is built, and the lessons around it.

mod chains;
mod closing;
mod construction;
mod leaving;
mod liveness;
mod why;

use phiscope_analysis::Dominators;
use phiscope_figure::{Run, Style};
use phiscope_ir::{Function, Language, Op, Value};
use phiscope_transform::Flavor;
use phiscope_transform::leave::into_variables;

use crate::Subject;
use crate::page::{Action, Choice, Content, ListItem, Prose};
use crate::panels::{notation, section};
use crate::prose::{plain, say, with_code};
use crate::scene::Scene;
use crate::topic::{Control, Topic};

const LESSON: Control<fn(&Topic) -> Scene> = Control {
    id: "lesson",
    label: "Lesson",
    options: &[
        ("construction", "Building SSA", construction::scene),
        ("liveness", "Liveness", liveness::scene),
        ("why", "Why this φ?", why::scene),
        ("chains", "Def-use chains", chains::scene),
        ("loop-closed", "Loop-closed SSA", closing::scene),
        ("leaving", "Leaving SSA", leaving::scene),
    ],
};

pub const FLAVOR: Control<Flavor> = Control {
    id: "flavor",
    label: "Flavour",
    options: &[
        ("pruned", "Pruned", Flavor::Pruned),
        ("minimal", "Minimal", Flavor::Minimal),
        ("semi-pruned", "Semi-pruned", Flavor::SemiPruned),
    ],
};

const PIS: Control<bool> =
    Control { id: "pis", label: "Pi nodes", options: &[("off", "Off", false), ("on", "On", true)] };

const TAKES_BACK: Control<bool> = Control {
    id: "phis",
    label: "The source’s own φs",
    options: &[("keep", "Keep", false), ("undo", "Undo", true)],
};

pub fn scene(topic: &Topic) -> Scene {
    let mut scene = match FLAVOR.value(topic) {
        Flavor::Pruned => None,
        _ => too_many_joins(topic, &topic.function, &topic.dominators),
    }
    .unwrap_or_else(|| LESSON.value(topic)(topic));
    scene.panel.menu = Some(LESSON.choice(topic));
    if has_own_phis(&topic.function) && topic.function.language != Language::Llvm {
        // A misspelt name passes for an input, so they are listed.
        let inputs: Vec<Value> = topic.function.inputs().collect();
        let template = match inputs.is_empty() {
            true => "The source’s φs are sound: each use is dominated by its one definition.",
            false => {
                "The source’s φs are sound: each use is dominated by its one definition, or is an input ({inputs})."
            }
        };
        let inputs: Vec<Prose> = inputs
            .iter()
            .map(|&it| with_code(&format!("`{}`", topic.function.name_of(it))))
            .collect();
        let text = say!(scene.listing, template, inputs);
        scene.panel.sections.insert(0, section("", "", [Content::Verdict { holds: true, text }]));
    }
    scene.footer.extend(notation(topic, &scene.listing));
    scene
}

/// `function` is in SSA form. Its pis are added if the reader has switched them on.
fn extensible(topic: &Topic, function: Function, title: &str) -> Scene {
    let listing = match PIS.value(topic) {
        true => {
            let dominators = Dominators::new(&function);
            let subject = Subject::of(function, dominators);
            let pis = subject.pis();
            topic.with_pis(subject, &pis)
        }
        false => topic.listing(function),
    };
    let mut scene = Scene::new(topic, listing, title);
    scene.panel.sections.push(section("", "", [Content::Choice(PIS.choice(topic))]));
    if scene.listing.added.placed().next().is_some() {
        scene.explain_text(with_code("`π`"), "A copy, of which a test is known to hold");
    }
    scene
}

/// Boxes a name that this step made.
fn fresh_if(run: Run, is_fresh: bool) -> Run {
    if is_fresh { Run { style: Style::Fresh, ..run } } else { run }
}

/// What stands in place of a lesson that would go through too many of the φs of `unrenamed`.
fn too_many_joins(topic: &Topic, unrenamed: &Function, dominators: &Dominators) -> Option<Scene> {
    if crate::limits::can_tell_of_phis(unrenamed, dominators) {
        return None;
    }
    let mut scene = Scene::new(topic, topic.in_ssa(Flavor::Pruned), "SSA form");
    scene.panel.choice = flavors(topic);
    scene.decline(
        "The definitions of this function’s variables meet in too many places to go through \
         them all. The graph shows the result, in pruned form.",
    );
    Some(scene)
}

/// A line of a list that turns to another lesson.
fn link_to(label: &str, lesson: &str) -> ListItem {
    let action = Action::Choose { control: LESSON.id.into(), value: lesson.into() };
    ListItem {
        label: plain(label),
        detail: plain("→"),
        action: Some(action),
        ..ListItem::default()
    }
}

/// From the most phis to the fewest.
fn flavors(topic: &Topic) -> Option<Choice> {
    let mut choice = FLAVOR.choice(topic);
    choice.options.rotate_left(1);
    Some(choice)
}

/// Phis that the source spells out, unlike those that a `&&` or a `?:` becomes.
fn has_own_phis(f: &Function) -> bool {
    crate::listing::phis(f).any(|phi| {
        f[phi].op == Op::Phi(None) && !f[phi].span.is_empty() && !f.name_of(phi).is_empty()
    })
}

/// A function for the lessons that start from variables.
struct Unrenamed {
    function: Function,
    dominators: Dominators,
    /// Tells, or asks, whether a source that came in SSA form is taken back to variables.
    remark: Option<Content>,
}

impl Unrenamed {
    fn new(topic: &Topic) -> Unrenamed {
        let (mut function, mut remark) = (topic.function.clone(), None);
        if has_own_phis(&function) {
            let is_all_ssa =
                !function.instructions().any(|it| matches!(function[it].op, Op::Set(_)));
            if is_all_ssa || TAKES_BACK.value(topic) {
                into_variables(&mut function);
            }
            remark = Some(match is_all_ssa {
                true => crate::panels::hint(
                    "The source is already in SSA form, so its φs have been taken back to variables.",
                ),
                false => Content::Choice(TAKES_BACK.choice(topic)),
            });
        }
        Unrenamed { dominators: Dominators::new(&function), function, remark }
    }
}

/// What stands in place of a lesson about variables.
fn without_variables(topic: &Topic) -> Content {
    let f = &topic.function;
    let has_slots = f.instructions().any(|value| matches!(f[value].op, Op::Slot { .. }));
    Content::Paragraph(plain(match has_slots {
        true => {
            "This function has no variable to rename. What it keeps on the stack is an array or a \
             struct, or has its address taken, and so stays in memory."
        }
        false => "This function has no variables: each of its values is already assigned once.",
    }))
}
