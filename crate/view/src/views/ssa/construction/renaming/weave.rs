//! Sets the names of extended SSA, which are an overlay, among the events of renaming.

use cranelift_entity::SecondaryMap;
use phiscope_analysis::pis::Site;
use phiscope_ir::{Block, Edge, Value};
use phiscope_transform::ssa::Event;

use crate::listing::Listing;

/// A pi that is named on an edge is filled there, as if it were a phi with one operand.
pub fn with_pis(listing: &Listing, events: Vec<Event>) -> Vec<Event> {
    let f = &listing.function;
    let mut fills = SecondaryMap::<Edge, Vec<Event>>::new();
    let mut pushed = SecondaryMap::<Block, Vec<Value>>::new();
    let mut fill = |phi, edge, version| fills[edge].push(Event::Filled { phi, edge, version });
    for (name, data) in listing.added.placed() {
        let edge = listing.named_on(name);
        if edge.is_none() || edge == listing.dominators.sole_way_in(f, data.site.block(f)) {
            pushed[data.site.block(f)].push(name);
        }
        edge.into_iter().for_each(|edge| fill(name, edge, name));
    }
    let joins = listing.added.placed().filter(|(_, data)| matches!(data.site, Site::Join(_)));
    let phis = events.iter().filter_map(|event| match *event {
        Event::Reached { phi, .. } => phi,
        _ => None,
    });
    for phi in joins.map(|(name, _)| name).chain(phis) {
        f.incoming(phi).for_each(|(edge, version)| fill(phi, edge, version));
    }

    let mut woven = Vec::with_capacity(events.len());
    let (mut open, mut popped) = (None::<Block>, Vec::new());
    for event in events {
        if let Event::Entered(_) | Event::Popped(_) | Event::Left(_) = event {
            let edges = open.take().into_iter().flat_map(|block| &f[block].succs);
            woven.extend(edges.flat_map(|&edge| &fills[edge]));
        }
        match event {
            Event::Entered(block) => {
                open = Some(block);
                woven.push(event);
                woven.extend(pushed[block].iter().copied().map(Event::Pushed));
            }
            Event::Filled { .. } => {}
            Event::Popped(version) => popped.push(version),
            Event::Left(block) => {
                if !pushed[block].is_empty() {
                    popped.extend(&pushed[block]);
                    popped.sort_by_cached_key(|&it| {
                        std::cmp::Reverse(listing.place(it).map(|at| at.row))
                    });
                }
                woven.extend(popped.drain(..).map(Event::Popped).chain([event]));
            }
            _ => woven.push(event),
        }
    }
    woven
}
