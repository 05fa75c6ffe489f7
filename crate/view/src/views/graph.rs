//! The Graph view: the function as it is, and what is known of whatever the reader clicks on.

use cranelift_entity::EntityRef;
use phiscope_figure::Mark;
use phiscope_ir::{Block, Reading};
use phiscope_transform::Flavor;

use crate::listing::{Listing, Name, Picked, phis};
use crate::page::{Content, ListItem, Section};
use crate::panels::{facts, hint, item, notation, section};
use crate::prose::{Count, muted, plain, say};
use crate::scene::Scene;
use crate::topic::{Control, Topic};

const IN_SSA: Control<bool> = Control {
    id: "form",
    label: "Form",
    options: &[("variables", "Variables", false), ("ssa", "SSA", true)],
};

/// The function with its variables or in SSA form, as the reader chooses.
pub fn either_form(topic: &Topic, title: &str) -> Scene {
    let f = &topic.function;
    let can_rename = f.reading == Reading::Whole && !f.variables.is_empty();
    let in_ssa = can_rename && IN_SSA.value(topic);
    let listing = if in_ssa { topic.in_ssa(Flavor::Pruned) } else { topic.with_variables() };
    let mut scene = Scene::new(topic, listing, title);
    scene.panel.choice = can_rename.then(|| IN_SSA.choice(topic));
    scene.footer.extend(notation(topic, &scene.listing).filter(|_| in_ssa));
    scene
}

pub fn scene(topic: &Topic) -> Scene {
    let mut scene = either_form(topic, "Graph");
    scene.panel.sections.push(overview(&scene.listing));
    let picked = topic.picked(&scene.listing);
    let about = match picked {
        Some(Picked::Block(block)) => pick_block(&mut scene, block),
        Some(Picked::Value(value)) => pick_name(&mut scene, Name::Value(value)),
        Some(Picked::Variable(variable)) => pick_name(&mut scene, Name::Variable(variable)),
        Some(Picked::Loop(id)) => {
            let header = scene.listing.loops[id].header;
            pick_block(&mut scene, header)
        }
        None => section(
            "",
            "",
            [hint(
                "Point at a name to see its definition and uses. Click a block or a row for more.",
            )],
        ),
    };
    scene.panel.sections.extend([about, block_list(&scene.listing, picked)]);
    scene
}

fn overview(listing: &Listing) -> Section {
    let f = &listing.function;
    let size = say!(
        listing,
        "{blocks}, {edges}",
        blocks = Count(f.blocks.len(), "block"),
        edges = Count(f.edges.len(), "edge")
    );
    let mut rows = vec![("Size", size)];
    let inputs: Vec<_> = f.inputs().collect();
    rows.extend((!inputs.is_empty()).then(|| ("Inputs", say!(listing, "{inputs}", inputs))));
    let variables: Vec<_> = f.variables.keys().collect();
    rows.extend(
        (!variables.is_empty()).then(|| ("Variables", say!(listing, "{variables}", variables))),
    );
    let phi_count = phis(f).count();
    rows.extend((phi_count > 0).then(|| ("φs", plain(phi_count.to_string()))));
    if f.reading != Reading::EdgesMissing {
        rows.push(("Loops", say!(listing, "{loops}", loops = Vec::from_iter(listing.loops.ids()))));
        let lost: Vec<_> =
            f.blocks.keys().filter(|&b| !listing.dominators.is_reachable(b)).collect();
        rows.extend((!lost.is_empty()).then(|| ("Unreachable", say!(listing, "{lost}", lost))));
    }
    section(&crate::listing::shorten(&f.name), f.pass.as_deref().unwrap_or_default(), [facts(rows)])
}

fn pick_block(scene: &mut Scene, block: Block) -> Section {
    let (listing, f) = (&scene.listing, &scene.listing.function);
    scene.focus = Some(block);
    scene.figure.cards[block.index()].mark = Mark::Current;
    for edge in f[block].preds.iter().chain(&f[block].succs) {
        scene.figure.edges[edge.index()].mark = Mark::Marked;
    }
    let rows = listing.lines(block).iter().map(|line| (listing.span(line.instruction), 0));
    scene.marks.extend(rows);
    let list = |mut blocks: Vec<Block>| {
        blocks.dedup();
        say!(listing, "{blocks}", blocks)
    };
    let mut rows = vec![
        ("Predecessors", list(f.predecessors(block).collect())),
        ("Successors", list(f.successors(block).collect())),
    ];
    if f.reading != Reading::EdgesMissing {
        rows.push((
            "Immediate dominator",
            say!(listing, "{it}", it = listing.dominators.idom(block)),
        ));
        rows.push(("Innermost loop", say!(listing, "{it}", it = listing.loops.innermost(block))));
    }
    section(&format!("Block {}", listing.label(block)), &listing.title(block), [facts(rows)])
}

fn pick_name(scene: &mut Scene, name: Name) -> Section {
    let listing = &scene.listing;
    let (definitions, users) = (listing.definitions(name), listing.users(name));
    let mut contents = vec![Content::Headline(vec![listing.name_prose(name)])];
    for (series, title, instructions) in [(1, "Defined", &definitions), (0, "Used", &users)] {
        for place in instructions.iter().filter_map(|&value| listing.place(value)) {
            scene.figure.cards[place.card].rows[place.row].color.get_or_insert(series.into());
        }
        scene.marks.extend(instructions.iter().map(|&value| (listing.span(value), series)));
        let row = |&value: &phiscope_ir::Value| match listing.function[value].block.expand() {
            Some(block) => ListItem {
                label: listing.code(value),
                ..item(listing.block(block), say!(listing, "{block}", block = listing.label(block)))
            },
            None => ListItem { label: plain("on entry"), ..ListItem::default() },
        };
        let heading = crate::page::Run::new(crate::page::Font::Text, title);
        contents
            .push(Content::Paragraph(vec![heading.tone(crate::page::Tone::Marked).series(series)]));
        contents.push(match instructions.is_empty() {
            true => hint("Nowhere."),
            false => Content::List(instructions.iter().map(row).collect()),
        });
    }
    scene.focus = definitions.iter().find_map(|&value| listing.function[value].block.expand());
    section("", "", contents)
}

fn block_list(listing: &Listing, picked: Option<Picked>) -> Section {
    let row = |block| ListItem {
        selected: picked == Some(Picked::Block(block)),
        ..item(listing.block(block), muted(plain(listing.title(block))))
    };
    section("Blocks", "", [Content::List(listing.function.blocks.keys().map(row).collect())])
}
