//! The Loops view: the forest of loops, and how it is found.

mod back_edges;
mod growth;
mod search;

use cranelift_entity::EntityRef;
use phiscope_analysis::{IrreducibleCycle, Loop, irreducible_cycles};
use phiscope_figure::{Figure, Glyph, Mark};
use phiscope_ir::{Block, Edge, Language, Reading};
use phiscope_transform::Flavor;
use rustc_hash::FxHashSet;

use super::graph::either_form;
use crate::Subject;
use crate::evolution::trips;
use crate::lesson::Moment;
use crate::listing::Listing;
use crate::page::{Content, ListItem, Prose, Section};
use crate::panels::{facts, item, section};
use crate::prose::{Count, Set, muted, plain, say, to_figure, to_text};
use crate::scene::Scene;
use crate::topic::Topic;

pub fn scene(topic: &Topic) -> Scene {
    let mut scene = either_form(topic, "Loops");
    let has_loops = scene.listing.loops.ids().len() > 0;
    let f = &topic.function;
    let is_bare_graph = || f.instructions().all(|it| f.operands(it).is_empty());
    let counted = (has_loops
        && f.reading == Reading::Whole
        && !(f.language == Language::Tac && is_bare_graph()))
    .then(|| topic.in_ssa(Flavor::Pruned));
    for (counted, id) in counted.iter().flat_map(|it| it.loops.ids().map(move |id| (it, id))) {
        scene.figure.regions[id.index()].detail = trips::chip(counted, id);
    }
    let (listing, regions) = (&scene.listing, scene.figure.regions.len());
    let block = topic.picked(listing).and_then(|picked| picked.block(listing));
    let picked = block.and_then(|block| listing.loops.innermost(block));
    if let Some(id) = picked {
        scene.figure.regions[id.index()].selected = true;
    }
    scene.focus = listing.loops.ids().next().map(|first| listing.loops[first].header);
    let result = result(listing, counted.as_ref(), picked);
    scene.add(search::Search::new(&scene.listing, regions));
    scene.add(back_edges::BackEdges::new(&scene.listing, regions));
    scene.add(growth::Growth::new(&scene.listing, regions));
    scene.frame_with(result, "Click a loop, or step forward to see how loops are found.");
    scene
}

/// In the other views a loop has a caption only if it is exact and short, and names no version:
/// there the versions may be numbered otherwise, or not exist yet.
pub fn add_brief_captions(topic: &Topic, figure: &mut Figure) {
    const MAX_CHARACTERS: usize = 28;
    // A larger function should not wait for an analysis that its view is not about.
    const MAX_LOOPS: usize = 12;
    const MAX_VALUES: usize = 1500;
    if figure.regions.len() > MAX_LOOPS || topic.function.values.len() > MAX_VALUES {
        return;
    }
    let listing =
        Listing::for_report(Subject::of(topic.renamed(Flavor::Pruned), topic.dominators.clone()));
    for id in listing.loops.ids().filter(|&id| listing.evolutions().trips(id).exact.is_some()) {
        let caption = trips::caption(&listing, id);
        if !names_version(&caption) && to_text(&caption).chars().count() <= MAX_CHARACTERS {
            figure.regions[id.index()].detail = to_figure(caption);
        }
    }
}

fn names_version(prose: &Prose) -> bool {
    to_text(prose).contains(|c| ('₀'..='₉').contains(&c))
}

/// `counted` is the same function in SSA form, unless nothing may be claimed about its values.
fn result(listing: &Listing, counted: Option<&Listing>, picked: Option<Loop>) -> Moment {
    let (f, loops) = (&listing.function, &listing.loops);
    let cycles = irreducible_cycles(f, &listing.dominators, loops);
    let mut moment = Moment { sentence: summary(listing, cycles.len()), ..Moment::default() };
    if let Some(shown) = picked.or(loops.ids().next()) {
        moment.sections.extend([forest(listing, counted, shown), about(listing, shown)]);
        moment.sections.extend(counted.map(|counted| {
            let mut facts = trips::facts(counted, shown);
            facts.iter_mut().flat_map(|it| &mut it.value).for_each(|run| run.pick = None);
            let is_elsewhere = listing.function.versions.is_empty()
                && facts.iter().any(|it| names_version(&it.value));
            let aside = if is_elsewhere {
                "subscripts as in SSA form"
            } else {
                "a trip is a run of the body"
            };
            section("How often it runs", aside, [Content::Facts(facts)])
        }));
    }
    if let Some(id) = picked {
        let data = &loops[id];
        let template =
            "{id} is entered only at its header {header}, and goes round by {back}. {leaving}";
        let leaving = match data.exits.len() {
            0 => plain("No edge leaves it."),
            _ => say!(listing, "It is left by {exits}.", exits = data.exits.to_vec()),
        };
        moment.sentence = say!(
            listing,
            template,
            id,
            header = data.header,
            back = data.back_edges.to_vec(),
            leaving
        );
        moment.legend = vec![
            (Glyph::MarkedEdge(Mark::Contrasted), "Back edge of this loop"),
            (Glyph::MarkedEdge(Mark::Marked), "Exit of this loop"),
        ];
        moment.blocks.push((data.header, Mark::Current));
        moment.edges.extend(data.exits.iter().map(|&edge| (edge, Mark::Marked)));
        moment.edges.extend(data.back_edges.iter().map(|&edge| (edge, Mark::Contrasted)));
    }
    const MAX_CYCLES: usize = 8;
    moment.sections.extend(cycles.iter().take(MAX_CYCLES).map(|cycle| irreducible(listing, cycle)));
    if picked.is_none() && !cycles.is_empty() {
        for cycle in &cycles {
            let inside: FxHashSet<Block> = cycle.blocks(loops).collect();
            let arrivals = cycle.entries.iter().flat_map(|&entry| &f[entry].preds);
            let is_way_in = |&&edge: &&Edge| {
                !inside.contains(&f[edge].from) && listing.dominators.is_reachable(f[edge].from)
            };
            moment.edges.extend(arrivals.filter(is_way_in).map(|&edge| (edge, Mark::Marked)));
        }
        moment.legend.push((Glyph::MarkedEdge(Mark::Marked), "A way into an irreducible cycle"));
    }
    moment
}

fn summary(listing: &Listing, cycles: usize) -> Prose {
    let loops = listing.loops.ids().len();
    let template = match (loops, cycles) {
        (0, 0) => "No cycle can be reached from the entry, so this function has no loop.",
        (_, 0) => {
            "This function has {loops}. A natural loop is a cycle with one way in, through a \
             header that dominates all its blocks."
        }
        (0, _) => {
            "This function has no natural loop, but {cycles}: with several ways in, no one block \
             can be the header."
        }
        _ => {
            "This function has {loops}, and {cycles}: with several ways in, no one block can be \
             the header."
        }
    };
    say!(
        listing,
        template,
        loops = Count(loops, "natural loop"),
        cycles = Count(cycles, "irreducible cycle")
    )
}

fn forest(listing: &Listing, counted: Option<&Listing>, shown: Loop) -> Section {
    let loops = &listing.loops;
    let line = |id: Loop| {
        let size =
            || muted(say!(listing, "{count}", count = Count(loops.blocks(id).len(), "block")));
        let mut detail = counted.map_or_else(size, |counted| trips::caption(counted, id));
        detail.iter_mut().for_each(|run| run.pick = None);
        ListItem {
            depth: loops[id].depth - 1,
            selected: id == shown,
            ..item(listing.loop_name(id), detail)
        }
    };
    section("Loop forest", "", [Content::List(loops.ids().map(line).collect())])
}

fn about(listing: &Listing, id: Loop) -> Section {
    let (f, data) = (&listing.function, &listing.loops[id]);
    let mut latches: Vec<Block> = data.back_edges.iter().map(|&edge| f[edge].from).collect();
    latches.dedup();
    let preheader = match (data.preheader(f), &data.entries[..]) {
        (Some(block), _) => say!(listing, "{block}", block),
        (None, &[only]) => say!(listing, "none: {from} also leads elsewhere", from = f[only].from),
        (None, entries) => {
            say!(listing, "none: it is entered by {entries}", entries = entries.to_vec())
        }
    };
    let exits = match data.exits.len() {
        0 => plain("none: no edge leaves it"),
        _ => say!(listing, "{exits}", exits = data.exits.to_vec()),
    };
    let rows = [
        ("Header", say!(listing, "{header}", header = data.header)),
        (if latches.len() == 1 { "Latch" } else { "Latches" }, say!(listing, "{latches}", latches)),
        ("Preheader", preheader),
        ("Exits", exits),
        ("Blocks", block_set(listing, listing.loops.blocks(id).to_vec())),
    ];
    section(&listing.loop_name(id).text, &format!("depth {}", data.depth), [facts(rows)])
}

fn irreducible(listing: &Listing, cycle: &IrreducibleCycle) -> Section {
    let rows = [
        ("Entries", say!(listing, "{entries}", entries = cycle.entries)),
        ("Blocks", block_set(listing, cycle.blocks(&listing.loops).collect())),
    ];
    section("Irreducible cycle", "not a natural loop", [facts(rows)])
}

fn block_set(listing: &Listing, mut blocks: Vec<Block>) -> Prose {
    blocks.sort_unstable();
    say!(listing, "{set}", set = Set::of(blocks, |block| block))
}
