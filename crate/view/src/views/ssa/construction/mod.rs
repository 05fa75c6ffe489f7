//! SSA construction: definitions, frontiers, phi placement and renaming.

mod definitions;
mod flavors;
mod placement;
mod renaming;
mod stacks;

use std::rc::Rc;

use phiscope_figure::{Row, Run};
use phiscope_ir::{Op, Value};
use phiscope_transform::ssa::into_ssa_traced;

use super::why::Question;
use super::{FLAVOR, Unrenamed, without_variables};
use crate::listing::{Line, Listing, Name, Token};
use crate::page::{self, Font, Tone};
use crate::panels::section;
use crate::scene::Scene;
use crate::topic::Topic;
use crate::views::dominance::{Dominance, FrontierSteps};
use flavors::Flavors;

const NOTE_WIDTH: i32 = 170;

pub fn scene(topic: &Topic) -> Scene {
    let Unrenamed { function: unrenamed, dominators, remark } = Unrenamed::new(topic);
    let mut function = unrenamed.clone();
    let (flavor, mut events) = (FLAVOR.value(topic), Vec::new());
    let flavors = Rc::new(Flavors::new(&function, &dominators, flavor));
    into_ssa_traced(&mut function, &dominators, flavor, &mut |event| events.push(event));
    let mut scene = Scene::new(topic, topic.listing(function), "SSA form");
    scene.panel.sections.extend(remark.map(|remark| section("", "", [remark])));
    if events.is_empty() {
        scene.panel.sections.push(section("", "", [without_variables(topic)]));
        return scene;
    }
    scene.panel.choice = super::flavors(topic);
    if topic.picked(&scene.listing).is_some() {
        let question = Question::new(topic, &scene.listing, &unrenamed);
        scene.panel.sections.push(question.in_brief());
    }
    scene.make_room_for_notes(NOTE_WIDTH);
    show_as_unrenamed(&mut scene);
    let dominance = Dominance::new(&scene.listing, false);
    scene.add(definitions::Definitions::new(&scene.listing, &events));
    scene.add(FrontierSteps::new(&scene.listing, dominance.clone()));
    scene.add(placement::Placement::new(&events, dominance.clone(), flavors.clone()));
    let renaming = renaming::Renaming::new(&scene.listing, &events, dominance, flavors.clone());
    renaming.make_room(&scene.listing, &mut scene.figure.cards);
    scene.add(renaming);
    explain(&mut scene);
    flavors.explain(&mut scene);
    scene.add(flavors::Summary(flavors));
    scene
}

/// The rows of the phis to come stay blank, so that no other row moves.
fn show_as_unrenamed(Scene { listing, figure, .. }: &mut Scene) {
    for (block, card) in listing.function.blocks.keys().zip(&mut figure.cards) {
        let row = |line: &Line| match is_placed(listing, line.instruction) {
            true => Row::default(),
            false => unrenamed_row(listing, line),
        };
        card.rows = listing.lines(block).iter().map(row).collect();
    }
}

fn is_placed(listing: &Listing, instruction: Value) -> bool {
    matches!(listing.function[instruction].op, Op::Phi(Some(_)))
}

fn unrenamed_row(listing: &Listing, line: &Line) -> Row {
    let text = line.tokens.iter().map(|token| unrenamed(listing, line, token)).collect();
    Row { text, ..listing.row(line) }
}

/// A variable in place of its version.
fn unrenamed(listing: &Listing, line: &Line, token: &Token) -> Run {
    let variable = match *token {
        Token::Incoming(..) if is_placed(listing, line.instruction) => {
            listing.variable_of(line.instruction)
        }
        Token::Read(read) => listing.variable_of(read),
        Token::Definition(value) | Token::Use(value) if !listing.is_read(value) => {
            listing.variable_of(value)
        }
        _ => None,
    };
    variable.map_or_else(|| listing.run(token), |it| listing.name_run(Name::Variable(it)))
}

fn explain(scene: &mut Scene) {
    let k = || page::Run::new(Font::Code, "k");
    scene.explain_text(vec![k().subscript("1")], "Renamed");
    scene.explain_text(vec![k().tone(Tone::Muted)], "Not renamed yet");
    let f = &scene.listing.function;
    let is_undefined =
        |&operand: &Value| f[operand].op == Op::Undef && f.name_of(operand).is_empty();
    if f.instructions().any(|user| f.operands(user).iter().any(is_undefined)) {
        scene.explain_text(vec![page::Run::new(Font::Code, "⊥")], "Undefined: never assigned");
    }
}
