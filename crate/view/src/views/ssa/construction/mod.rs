//! SSA construction: definitions, frontiers, the placing of pis and phis, and renaming.

mod definitions;
mod flavors;
mod following;
mod pis;
mod placement;
mod renaming;
mod stacks;

use std::rc::Rc;

use phiscope_figure::{Card, Row};
use phiscope_ir::{Block, Op, Value};
use phiscope_transform::ssa::into_ssa_traced;

use super::why::Question;
use super::{FLAVOR, PIS, Unrenamed, extensible, too_many_joins, without_variables};
use crate::lesson::Chapter;
use crate::listing::{Line, Listing, Name, Picked, Token};
use crate::page::{self, Font, Tone};
use crate::panels::section;
use crate::scene::Scene;
use crate::topic::Topic;
use crate::views::dominance::{Dominance, FrontierSteps};
use flavors::Flavors;
use following::Only;

const NOTE_WIDTH: i32 = 170;

pub fn scene(topic: &Topic) -> Scene {
    let Unrenamed { function: unrenamed, dominators, remark } = Unrenamed::new(topic);
    if let Some(scene) = too_many_joins(topic, &unrenamed, &dominators) {
        return scene;
    }
    let mut function = unrenamed.clone();
    let (flavor, mut events) = (FLAVOR.value(topic), Vec::new());
    let flavors = Rc::new(Flavors::new(&function, &dominators, flavor));
    into_ssa_traced(&mut function, &dominators, flavor, &mut |event| events.push(event));
    let mut scene = extensible(topic, function, "SSA form");
    scene.panel.sections.extend(remark.map(|remark| section("", "", [remark])));
    let has_variables = !unrenamed.variables.is_empty();
    let [pis, joins] =
        [false, true].map(|of_joins| pis::Placing::new(&scene.listing, of_joins, flavors.clone()));
    if !has_variables && pis.steps() == 0 {
        scene.panel.sections.push(section("", "", [without_variables(topic)]));
        return scene;
    }
    scene.panel.choice = super::flavors(topic);
    let (followed, follow) = following::chosen(topic, &scene.listing);
    scene.panel.sections.extend(follow);
    let picked = topic.picked(&scene.listing);
    if let Some(Picked::Value(value)) = picked
        && scene.listing.added.get(value).is_some()
    {
        scene.panel.sections.push(pis::in_brief(&scene.listing, value));
    } else if picked.is_some() && has_variables {
        let question = Question::new(topic, &scene.listing, &unrenamed);
        scene.panel.sections.push(question.in_brief());
    }
    scene.make_room_for_notes(NOTE_WIDTH);
    show_as_unrenamed(&mut scene);
    let dominance = Dominance::new(&scene.listing, false);
    let definitions = definitions::Definitions::new(&scene.listing, &events);
    let placement =
        placement::Placement::new(&scene.listing, &events, dominance.clone(), flavors.clone());
    let events = renaming::with_pis(&scene.listing, events);
    let mut renaming =
        renaming::Renaming::new(&scene.listing, &events, dominance.clone(), flavors.clone());
    renaming.make_room(&scene.listing, &mut scene.figure.cards);
    if let Some(variable) = followed {
        renaming.follow(&scene.listing, variable);
        scene.add(Only::new(definitions, |it, step| it.variable(step) == followed));
        scene.add(Only::new(pis, |it, step| it.variable(&scene.listing, step) == followed));
        scene.add(Only::new(placement, |it, step| it.variable(step) == variable));
        scene.add(Only::new(joins, |it, step| it.variable(&scene.listing, step) == followed));
        scene.add(Only::new(renaming, |it, step| it.has_news(&scene.listing, step)));
    } else {
        if has_variables {
            scene.add(definitions);
            FrontierSteps::add_to(&mut scene, dominance);
        }
        scene.add(pis);
        scene.add(placement);
        scene.add(joins);
        scene.add(renaming);
    }
    explain(&mut scene);
    flavors.explain(&mut scene);
    scene.add(flavors::Summary { flavors, has_pis: PIS.value(topic) });
    scene
}

/// The rows of the pis and phis to come stay blank, so that no other row moves.
fn show_as_unrenamed(Scene { listing, figure, .. }: &mut Scene) {
    for (block, card) in listing.function.blocks.keys().zip(&mut figure.cards) {
        let row = |line: &Line| match is_placed(listing, line.instruction) {
            true => Row::default(),
            false => unrenamed_row(listing, line),
        };
        card.rows = listing.rows(block, &row);
    }
}

/// Whether the lesson adds this row.
fn is_placed(listing: &Listing, instruction: Value) -> bool {
    matches!(listing.function[instruction].op, Op::Phi(Some(_)))
        || listing.added.get(instruction).is_some()
}

fn is_placed_phi(listing: &Listing, instruction: Value) -> bool {
    is_placed(listing, instruction) && !listing.added.is_pi(instruction)
}

/// Fills in those of the blank rows that are `shown`.
fn reveal(
    listing: &Listing,
    flavors: &Flavors,
    block: Block,
    card: &mut Card,
    shown: impl Fn(Value) -> bool,
) {
    for (row, line) in card.rows.iter_mut().zip(listing.lines(block)) {
        if is_placed(listing, line.instruction) && shown(line.instruction) {
            *row = Row {
                color: flavors.color(listing, line.instruction),
                ..unrenamed_row(listing, line)
            };
        }
    }
}

fn unrenamed_row(listing: &Listing, line: &Line) -> Row {
    let text = line
        .tokens
        .iter()
        .map(|token| listing.run(&unrenamed(listing, line.instruction, token)))
        .collect();
    Row { text, ..listing.row(line) }
}

/// A variable in place of its version, and a value in place of its pi, in the row of `instruction`.
fn unrenamed(listing: &Listing, instruction: Value, token: &Token) -> Token {
    let original = |value| listing.added.original(value);
    let variable = match *token {
        Token::Incoming(..) if is_placed(listing, instruction) => {
            listing.variable_of(original(instruction))
        }
        Token::Read(read) => listing.variable_of(read),
        Token::Definition(value) | Token::Use(value) if !listing.is_read(value) => {
            listing.variable_of(original(value))
        }
        _ => None,
    };
    match (variable, token) {
        (Some(variable), _) => Token::Fixed(listing.name_run(Name::Variable(variable))),
        (_, &(Token::Definition(value) | Token::Use(value) | Token::Incoming(_, value)))
            if original(value) != value =>
        {
            Token::Use(original(value))
        }
        _ => token.clone(),
    }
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
